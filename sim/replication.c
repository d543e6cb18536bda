#include "sim/replication.h"

#include "sim/acks.h"
#include "sim/catch_up.h"
#include "sim/incidents.h"
#include "sim/log.h"
#include "sim/network.h"
#include "sim/producer.h"
#include "sim/routine.h"
#include "sim/traffic.h"

/* Who should lead and follow. */
typedef struct {
    fl_slot_set leading, following;
} roles;

fl_slot_set fl_maximal_isr(const fl_visit *visit, int leader) {
    return fl_view(visit, leader)->isr | (leader == visit->state->leader ? visit->roles->proposed_isr : 0);
}

fl_watermark fl_watermark_of(const fl_visit *visit, int leader) {
    fl_slot_set awaited =
        (fl_maximal_isr(visit, leader) | (visit->lingering & visit->state->assigned)) & ~fl_slot_bit(leader);
    if (awaited & ~fl_followers_of(visit, leader, fl_following(visit)) ||
        fl_holds_high_watermark(fl_view(visit, leader), &visit->topic->config, visit->sim->rules)) {
        return FL_WATERMARK_HELD;
    }
    return awaited & visit->roles->chasing ? FL_WATERMARK_BEHIND : FL_WATERMARK_STEADY;
}

static bool grows(const fl_visit *visit, int leader) {
    return visit->roles->flowing && visit->roles->writer == leader;
}

/* Where a leader's log ended `span` microseconds ago. */
static int64_t end_before(const fl_visit *visit, int leader, bool growing, float span) {
    return visit->replicas[leader].end - (growing ? fl_arrived_within(visit, span) : 0);
}

static void raise_to(fl_replica *leader, int64_t copied) {
    leader->high_watermark = fl_max(leader->high_watermark, copied);
}

void fl_follow_log_end(const fl_visit *visit, int leader, bool growing) {
    raise_to(&visit->replicas[leader], end_before(visit, leader, growing, visit->partition->commit_lag));
}

FL_EFFECT(follow_log_end, batch, leader) {
    bool growing = grows(batch->common, leader);
    FL_EACH_VISIT(visit, batch) {
        fl_follow_log_end(visit, leader, growing);
    }
}

FL_EFFECT(follow_slowest, batch, leader) {
    fl_slot_set awaited = batch->common->roles->chasing & fl_maximal_isr(batch->common, leader);
    FL_EACH_VISIT(visit, batch) {
        int64_t copied = end_before(visit, leader, grows(visit, leader), visit->partition->commit_lag);
        FL_EACH_SLOT(slot, awaited) {
            copied = fl_min(copied, visit->replicas[slot].end);
        }
        raise_to(&visit->replicas[leader], copied);
    }
}

void fl_advance_high_watermark(fl_visit *visit) {
    if (visit->roles->watermark != FL_WATERMARK_HELD) {
        fl_do(visit, visit->roles->watermark == FL_WATERMARK_STEADY ? follow_log_end : follow_slowest,
              visit->roles->target);
    }
}

void fl_start_trailing(fl_visit *visit, int slot) {
    if (fl_set_has(visit->roles->chasing, slot)) {
        fl_stop_chasing(visit, slot);
    }
    visit->roles->trailing |= fl_slot_bit(slot);
}

FL_EFFECT(take_high_watermark, batch, slot) {
    FL_EACH_VISIT(visit, batch) {
        fl_replica *follower = &visit->replicas[slot];
        follower->high_watermark = fl_min(follower->end, visit->replicas[follower->source].high_watermark);
    }
}

FL_EFFECT(take_last_fetch, batch, slot) {
    int8_t leader = batch->members->replicas[slot].source;
    bool growing = grows(batch->common, leader);
    FL_EACH_VISIT(visit, batch) {
        fl_replica *follower = &visit->replicas[slot];
        int64_t fetched = end_before(visit, leader, growing, follower->fetch_cycle);
        follower->high_watermark = visit->replicas[leader].high_watermark;
        follower->end = fl_max(follower->end, fl_max(fetched, follower->high_watermark));
        follower->caught_up_at = visit->sim->now;
    }
}

void fl_stop_following(fl_visit *visit, int slot) {
    if (fl_set_has(visit->roles->chasing, slot)) {
        fl_stop_chasing(visit, slot);
        fl_do(visit, take_high_watermark, slot);
    } else {
        fl_do(visit, take_last_fetch, slot);
        visit->roles->trailing &= ~fl_slot_bit(slot);
    }
}

/* Returns whether that one fetch takes the follower to its leader's log end. */
FL_QUESTION(fetch_first, batch, slot) {
    int8_t leader = fl_view(batch->common, slot)->leader;
    int64_t reach = fl_one_fetch(batch->common, slot);
    fl_answers answers = 0;
    FL_EACH_VISIT(visit, batch) {
        fl_log_align(visit, slot, leader);
        visit->replicas[slot].source = leader;
        if (visit->replicas[leader].end - visit->replicas[slot].end <= reach) {
            answers |= FL_YES(visit, batch);
        }
    }
    return answers;
}

static void start_following(fl_visit *visit, int slot) {
    if (fl_view(visit, slot)->leader == visit->state->leader) {
        visit->roles->unheard &= ~fl_slot_bit(slot);
    }
    if (fl_ask(visit, fetch_first, slot)) {
        fl_start_trailing(visit, slot);
    } else {
        fl_start_chasing(visit, slot);
    }
}

void fl_step_down(fl_visit *visit, int leader) {
    FL_EACH_SLOT(slot, fl_followers_of(visit, leader, fl_following(visit))) {
        fl_stop_following(visit, (int)slot);
    }
    if (visit->roles->flowing && visit->roles->writer == leader) {
        fl_producer_stop(visit);
    }
    if (leader == visit->state->leader) {
        visit->roles->proposed_isr = 0;
    }
    visit->roles->leading &= ~fl_slot_bit(leader);
}

/* The controller's leader gives each member of the ISR the whole lag time, and expects nothing of the others. */
FL_EFFECT(open_epoch, batch, leader) {
    const fl_visit *common = batch->common;
    bool rightful = leader == common->state->leader;
    fl_time caught_up_at[FL_SLOTS_MAX] = {0};
    for (int slot = 0; slot < common->slot_count; slot++) {
        caught_up_at[slot] = fl_set_has(common->state->isr, slot) ? common->sim->now : -FL_NEVER;
    }
    FL_EACH_VISIT(visit, batch) {
        for (int slot = 0; rightful && slot < visit->slot_count; slot++) {
            visit->replicas[slot].caught_up_at = caught_up_at[slot];
        }
        visit->replicas[leader].epoch_start = visit->replicas[leader].end;
        visit->replicas[leader].caught_up_at = -FL_NEVER;
        if (rightful && fl_log_lacks_acked(visit, leader)) {
            fl_note_doomed_records(FL_ASIDE(visit));
        }
    }
}

static void take_office(fl_visit *visit, int leader) {
    fl_do(visit, open_epoch, leader);
    visit->roles->leading |= fl_slot_bit(leader);
    if (leader == visit->state->leader) {
        visit->roles->unheard = visit->state->isr & ~fl_slot_bit(leader);
        visit->lingering &= visit->state->isr;
    }
}

static roles roles_by_view(const fl_visit *visit) {
    roles wanted = {0};
    FL_EACH_SLOT(slot, visit->serving) {
        wanted.leading |= (fl_slot_set)((fl_view(visit, (int)slot)->leader == (int)slot) << slot);
    }
    FL_EACH_SLOT(slot, visit->fetching & ~wanted.leading) {
        const fl_partition_state *own = fl_view(visit, (int)slot);
        if (!fl_set_has(wanted.leading, own->leader)) {
            continue;
        }
        const fl_partition_state *leaders = fl_view(visit, own->leader);
        if (leaders->leader_epoch == own->leader_epoch && fl_set_has(own->assigned & leaders->assigned, (int)slot) &&
            fl_brokers_linked(visit->sim, visit->nodes[slot], visit->nodes[own->leader])) {
            wanted.following |= fl_slot_bit((int)slot);
        }
    }
    return wanted;
}

/* A broker deletes a replica once it hears that a reassignment has taken it away. */
FL_EFFECT(delete_strays, batch, strays) {
    FL_EACH_VISIT(visit, batch) {
        FL_EACH_SLOT(slot, (fl_slot_set)strays) {
            if (visit->replicas[slot].end) {
                fl_log_cut(FL_ASIDE(visit), (int)slot, 0, FL_REASON_REASSIGNED);
            }
        }
    }
}

void fl_replication_arrange(fl_visit *visit) {
    roles wanted = {.leading = fl_slot_bit(visit->state->leader) & visit->serving};
    wanted.following = wanted.leading ? visit->fetching & visit->state->assigned & ~wanted.leading : 0;
    fl_slot_set misled = 0;
    if (visit->unusual || visit->roles->leading & (visit->roles->leading - 1)) {
        wanted = roles_by_view(visit);
        FL_EACH_SLOT(slot, fl_following(visit)) {
            misled |= (fl_slot_set)((visit->replicas[slot].source != fl_view(visit, (int)slot)->leader) << slot);
        }
    }
    FL_EACH_SLOT(slot, visit->roles->leading & ~wanted.leading) {
        fl_step_down(visit, (int)slot);
    }
    FL_EACH_SLOT(slot, fl_following(visit) & (~wanted.following | misled)) {
        fl_stop_following(visit, (int)slot);
    }
    FL_EACH_SLOT(slot, wanted.leading & ~visit->roles->leading) {
        take_office(visit, (int)slot);
    }
    FL_EACH_SLOT(slot, wanted.following & ~fl_following(visit)) {
        start_following(visit, (int)slot);
    }
    fl_slot_set strays = fl_all_slots(visit) & ~visit->state->assigned & ~visit->stale;
    if (strays) {
        fl_do(visit, delete_strays, strays);
    }
}
