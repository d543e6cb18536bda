#include "sim/replication.h"

#include "sim/acks.h"
#include "sim/catch_up.h"
#include "sim/incidents.h"
#include "sim/log.h"
#include "sim/network.h"
#include "sim/producer.h"
#include "sim/traffic.h"

/* Who should lead and follow. */
typedef struct {
    fl_slot_set leading, following;
} roles;

fl_slot_set fl_maximal_isr(const fl_visit *visit, int leader) {
    const fl_partition *partition = visit->partition;
    return fl_view(visit, leader)->isr | (leader == partition->state.leader ? partition->proposed_isr : 0);
}

fl_watermark fl_watermark_of(const fl_visit *visit, int leader) {
    const fl_partition *partition = visit->partition;
    fl_slot_set awaited = fl_maximal_isr(visit, leader) & ~fl_slot_bit(leader);
    if (awaited & ~fl_followers_of(visit, leader, fl_following(partition)) ||
        fl_holds_high_watermark(fl_view(visit, leader), &visit->topic->config, visit->sim->rules)) {
        return FL_WATERMARK_HELD;
    }
    return awaited & partition->chasing ? FL_WATERMARK_BEHIND : FL_WATERMARK_STEADY;
}

/* Where a leader's log ended `span` microseconds ago. */
static int64_t end_before(const fl_visit *visit, int leader, float span) {
    const fl_partition *partition = visit->partition;
    bool grows = partition->flowing && partition->writer == leader;
    return visit->replicas[leader].end - (grows ? fl_arrived_within(visit, span) : 0);
}

void fl_advance_high_watermark(const fl_visit *visit) {
    const fl_partition *partition = visit->partition;
    if (partition->watermark == FL_WATERMARK_HELD) {
        return;
    }
    int64_t copied = end_before(visit, partition->target, partition->commit_lag);
    if (partition->watermark == FL_WATERMARK_BEHIND) {
        FL_EACH_SLOT(slot, partition->chasing & fl_maximal_isr(visit, partition->target)) {
            copied = fl_min(copied, visit->replicas[slot].end);
        }
    }
    fl_replica *leader = &visit->replicas[partition->target];
    leader->high_watermark = fl_max(leader->high_watermark, copied);
}

void fl_start_trailing(const fl_visit *visit, int slot) {
    fl_partition *partition = visit->partition;
    if (fl_set_has(partition->chasing, slot)) {
        fl_chase_end(visit, slot);
    }
    partition->trailing |= fl_slot_bit(slot);
}

void fl_stop_following(const fl_visit *visit, int slot) {
    fl_partition *partition = visit->partition;
    fl_replica *follower = &visit->replicas[slot];
    int64_t committed = visit->replicas[follower->source].high_watermark;
    if (fl_set_has(partition->chasing, slot)) {
        fl_chase_end(visit, slot);
    } else {
        int64_t fetched = end_before(visit, follower->source, visit->sim->fetch_cycles[partition->first_slot + slot]);
        follower->end = fl_max(follower->end, fl_max(fetched, committed));
        follower->caught_up_at = visit->sim->now;
        partition->trailing &= ~fl_slot_bit(slot);
    }
    follower->high_watermark = fl_min(follower->end, committed);
}

static void start_following(const fl_visit *visit, int slot, int leader) {
    fl_log_align(visit, slot, leader);
    visit->replicas[slot].source = (int8_t)leader;
    if (leader == visit->partition->state.leader) {
        visit->partition->unheard &= ~fl_slot_bit(slot);
    }
    if (fl_within_one_fetch(visit, slot)) {
        fl_start_trailing(visit, slot);
    } else {
        fl_chase_begin(visit, slot);
    }
}

void fl_step_down(const fl_visit *visit, int leader) {
    fl_partition *partition = visit->partition;
    FL_EACH_SLOT(slot, fl_followers_of(visit, leader, fl_following(partition))) {
        fl_stop_following(visit, (int)slot);
    }
    if (partition->flowing && partition->writer == leader) {
        fl_producer_stop(visit);
    }
    if (leader == partition->state.leader) {
        partition->proposed_isr = 0;
    }
    partition->leading &= ~fl_slot_bit(leader);
}

static void take_office(const fl_visit *visit, int leader) {
    fl_partition *partition = visit->partition;
    partition->leading |= fl_slot_bit(leader);
    visit->replicas[leader].epoch_start = visit->replicas[leader].end;
    if (leader != partition->state.leader) {
        return;
    }
    partition->unheard = partition->state.isr;
    FL_EACH_SLOT(slot, partition->state.isr) {
        visit->replicas[slot].caught_up_at = visit->sim->now;
    }
    if (fl_log_lacks_acked(visit, leader)) {
        fl_note_doomed_records(visit);
    }
}

FL_RARE static roles roles_by_view(const fl_visit *visit) {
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
FL_RARE static void delete_strays(const fl_visit *visit) {
    FL_EACH_SLOT(slot, fl_all_slots(visit) & ~visit->partition->state.assigned & ~visit->stale) {
        fl_log_cut(visit, (int)slot, 0, FL_REASON_REASSIGNED);
    }
}

void fl_replication_arrange(const fl_visit *visit) {
    const fl_partition *partition = visit->partition;
    roles wanted = {.leading = fl_slot_bit(partition->state.leader) & visit->serving};
    wanted.following = wanted.leading ? visit->fetching & partition->state.assigned & ~wanted.leading : 0;
    fl_slot_set misled = 0;
    if (visit->unusual || partition->leading & (partition->leading - 1)) {
        wanted = roles_by_view(visit);
        FL_EACH_SLOT(slot, fl_following(partition)) {
            misled |= (fl_slot_set)((visit->replicas[slot].source != fl_view(visit, (int)slot)->leader) << slot);
        }
    }
    FL_EACH_SLOT(slot, partition->leading & ~wanted.leading) {
        fl_step_down(visit, (int)slot);
    }
    FL_EACH_SLOT(slot, fl_following(partition) & (~wanted.following | misled)) {
        fl_stop_following(visit, (int)slot);
    }
    FL_EACH_SLOT(slot, wanted.leading & ~partition->leading) {
        take_office(visit, (int)slot);
    }
    FL_EACH_SLOT(slot, wanted.following & ~fl_following(partition)) {
        start_following(visit, (int)slot, fl_view(visit, (int)slot)->leader);
    }
    if (partition->state.assigned != fl_all_slots(visit)) {
        delete_strays(visit);
    }
}
