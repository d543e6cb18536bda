#include "sim/broker/replication.h"

#include "sim/broker/backoff.h"
#include "sim/broker/catch_up.h"
#include "sim/broker/high_watermark.h"
#include "sim/log/log.h"
#include "sim/log/page_cache.h"
#include "sim/measure/incidents.h"
#include "sim/state/arrivals.h"
#include "sim/state/links.h"

static const fl_time notice = 500 * FL_MILLISECOND; /* a slow follower falls behind this long before a record comes */

void fl_become_caught_up(const fl_visit *visit, int slot) {
    if (fl_set_has(visit->roles->catching_up, slot)) {
        fl_catch_up_stop(visit, slot);
    }
    visit->roles->caught_up |= fl_slot_bit(slot);
}

/* Fixes where the follower's log ends: at what its last fetch brought. */
static void stop_following(const fl_visit *visit, int slot) {
    fl_replica *follower = &visit->replicas[slot];
    int64_t committed = visit->replicas[follower->source].high_watermark;
    if (fl_set_has(visit->roles->catching_up, slot)) {
        fl_catch_up_stop(visit, slot);
    } else {
        int64_t fetched = fl_log_end_before(visit, follower->source, follower->fetch_cycle);
        follower->end = fl_max(follower->end, fl_max(fetched, committed));
        /* The leader knows nothing of fetches from a zombie. */
        if (!fl_set_has(visit->roles->leading & ~fl_slot_bit(follower->source), visit->state->leader)) {
            follower->caught_up_at = visit->sim->now;
        }
        visit->roles->caught_up &= ~fl_slot_bit(slot);
    }
    follower->high_watermark = fl_min(follower->end, committed);
}

/* Partition.makeFollower, and the first fetch. */
static void start_following(fl_visit *visit, int slot) {
    int8_t leader = fl_view(visit, slot)->leader;
    if (leader == visit->state->leader) {
        visit->roles->unheard &= ~fl_slot_bit(slot);
    }
    fl_log_align(visit, slot, leader);
    visit->replicas[slot].source = leader;
    if (visit->replicas[leader].end - visit->replicas[slot].end <= fl_one_fetch(visit, slot)) {
        fl_become_caught_up(visit, slot);
    } else {
        fl_catch_up_start(visit, slot);
    }
}

static void step_down(const fl_visit *visit, int leader) {
    FL_EACH_SLOT(slot, fl_followers_of(visit, leader, fl_following(visit))) {
        stop_following(visit, (int)slot);
    }
    if (leader == visit->state->leader) {
        visit->roles->proposed_isr = 0;
    }
    visit->roles->leading &= ~fl_slot_bit(leader);
}

/* Partition.makeLeader: each member of the ISR gets the whole lag time, and nothing is expected of the others. */
static void make_leader(fl_visit *visit, int leader) {
    fl_slot_set isr = visit->state->isr;
    if (leader == visit->state->leader) {
        for (int slot = 0; slot < visit->slot_count; slot++) {
            visit->replicas[slot].caught_up_at = fl_set_has(isr, slot) ? visit->sim->now : -FL_NEVER;
        }
        visit->replicas[leader].caught_up_at = -FL_NEVER;
        visit->roles->unheard = isr & ~fl_slot_bit(leader);
        visit->lingering &= isr;
        visit->elected = true;
        if (fl_log_lacks_acked(visit, leader)) {
            fl_note_doomed_records(visit);
        }
    }
    visit->replicas[leader].source = (int8_t)leader;
    visit->replicas[leader].epoch_start = visit->replicas[leader].end;
    visit->roles->leading |= fl_slot_bit(leader);
}

bool fl_fetch_gets_through(const fl_visit *visit, int slot, int leader) {
    if (!(visit->unusual & (fl_slot_bit(slot) | fl_slot_bit(leader)))) {
        return true;
    }
    int32_t from = visit->nodes[slot];
    int32_t to = visit->nodes[leader];
    bool new_connection = visit->replicas[slot].source != leader || fl_set_has(fl_following(visit), slot);
    return fl_brokers_linked(visit->sim, from, to) && (new_connection || fl_old_connection_works(visit->sim, from, to));
}

__attribute__((noinline)) static fl_wanted_roles roles_by_view(const fl_visit *visit) {
    fl_wanted_roles wanted = {0};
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
            fl_fetch_gets_through(visit, (int)slot, own->leader)) {
            wanted.following |= fl_slot_bit((int)slot);
        }
    }
    return wanted;
}

/* Whether a cut, or fetches that wait after one, may keep some of the replicas apart. */
static bool may_be_parted(const fl_visit *visit) {
    bool stuck = false;
    FL_EACH_SLOT(slot, visit->unusual) {
        stuck |= visit->sim->nodes[visit->nodes[slot]].stuck.any;
    }
    return stuck || visit->sim->cut_count;
}

fl_wanted_roles fl_give_up_roles(fl_visit *visit) {
    fl_wanted_roles wanted = {.leading = fl_slot_bit(visit->state->leader) & visit->serving};
    wanted.following = wanted.leading ? visit->fetching & visit->state->assigned & ~wanted.leading : 0;
    fl_slot_set misled = 0;
    if (visit->outdated || (visit->unusual && may_be_parted(visit))) {
        wanted = roles_by_view(visit);
        FL_EACH_SLOT(slot, fl_following(visit)) {
            misled |= (fl_slot_set)((visit->replicas[slot].source != fl_view(visit, (int)slot)->leader) << slot);
        }
    }
    if (visit->roles->backing_off && fl_followers_back_off(visit)) {
        wanted.following = 0;
    }
    FL_EACH_SLOT(slot, visit->roles->leading & (visit->deposed | ~wanted.leading)) {
        step_down(visit, (int)slot);
    }
    visit->deposed = 0;
    FL_EACH_SLOT(slot, fl_following(visit) & (~wanted.following | misled)) {
        stop_following(visit, (int)slot);
    }
    return wanted;
}

void fl_take_up_roles(fl_visit *visit, fl_wanted_roles wanted) {
    FL_EACH_SLOT(slot, wanted.leading & ~visit->roles->leading) {
        make_leader(visit, (int)slot);
    }
    FL_EACH_SLOT(slot, wanted.following & ~fl_following(visit)) {
        start_following(visit, (int)slot);
    }
    /* A broker deletes a replica once it hears that a reassignment has taken it away. */
    FL_EACH_SLOT(slot, fl_all_slots(visit) & ~visit->state->assigned & ~visit->stale) {
        fl_log_cut(visit, (int)slot, 0, FL_REASON_REASSIGNED);
    }
}

void fl_slow_followers_fall_behind(fl_visit *visit) {
    FL_EACH_SLOT(slot, visit->roles->caught_up & visit->slow) {
        if (!fl_is_growing(visit, visit->replicas[slot].source) || visit->partition->rate == 0) {
            continue;
        }
        fl_time quiet_for = visit->resumed ? 0 : fl_until_next_record(visit);
        if (quiet_for > 2 * notice) {
            fl_visit_wake(visit, visit->sim->now + quiet_for - notice, (int)slot);
        } else {
            stop_following(visit, (int)slot);
            fl_catch_up_start(visit, (int)slot);
            visit->roles->watermark = fl_watermark_of(visit, visit->roles->writer);
        }
    }
}

__attribute__((noinline)) void fl_note_log_growth(const fl_visit *visit) {
    const fl_roles *roles = visit->roles;
    double pace = roles->flowing ? visit->partition->rate * visit->topic->clocks.pace : 0;
    FL_EACH_SLOT(slot, fl_page_caches_begin(visit)) {
        int from = fl_set_has(roles->caught_up, (int)slot) ? visit->replicas[slot].source : (int)slot;
        double speed = fl_set_has(roles->catching_up, (int)slot) ? fl_catch_up_speed(visit, (int)slot)
                       : from == roles->writer                   ? pace
                                                                 : 0;
        int64_t end = visit->replicas[from].end;
        int64_t reach = fl_set_has(roles->catching_up, (int)slot) ? (int64_t)fl_catch_up_reach(visit, (int)slot) : end;
        if (reach > end) {
            fl_page_cache_grow_to_meet(visit, (int)slot, reach, speed, end,
                                       visit->replicas[slot].source == roles->writer ? pace : 0);
        } else {
            fl_page_cache_grow(visit, (int)slot, end, speed);
        }
    }
}
