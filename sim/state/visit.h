/* visit.h: one partition with all that its rules need at hand. node/update.h begins and ends a visit. */
#pragma once

#include "sim/state/model.h"

typedef struct {
    fl_sim *sim;
    fl_topic_run *topic;
    fl_partition *partition;
    fl_partition_state *state;
    fl_roles *roles;
    fl_replica *replicas;  /* by slot */
    const uint16_t *nodes; /* likewise */
    int32_t index;
    int slot_count;

    /* How each replica's broker stands now. */
    fl_slot_set serving, fetching, usable;
    fl_slot_set unusual;                              /* cut off, slow, stale or with a failed directory */
    fl_slot_set stale, slow, no_clients, no_producer; /* each within `unusual` */
    fl_slot_set outdated;                             /* within `stale` */
    fl_slot_set lingering;                            /* out of the ISR, while their leader still expects them back */

    /* What the visit has changed so far. */
    fl_slot_set deposed; /* leaders that have heard of a new leader epoch, and have yet to step down */
    fl_slot_set aimed;   /* followers that began to catch up with a flowing partition */
    bool woken;          /* it is a visit that the partition asked for */
    bool waited;         /* it had asked for one, whether or not this is it */
    bool elected;        /* its leader has taken up leading */
    bool resumed;        /* the producer sent records that had waited */
    bool delayed;        /* the target takes the producer's requests, and answers only once its followers have them */
} fl_visit;

/* Fills in a visit, and leaves the offsets as they were. */
void fl_visit_survey(fl_visit *visit, fl_sim *sim, int32_t partition);

/* Drops the repeats from a broker's sleepers, which pile up while its timer is far off. */
void fl_thin_sleepers(fl_sim *sim, int32_t node);

/* Asks for another visit by `time`. Most are called off long before, so at first one timer for `slot`'s broker serves
 * all. Only a partition that is woken gets an alarm of its own. */
static inline void fl_visit_wake(const fl_visit *visit, fl_time time, int slot) {
    fl_partition *partition = visit->partition;
    if (!visit->roles->watched || time < partition->wake_at) {
        visit->roles->watched = true;
        partition->wake_at = time;
        partition->wake_slot = (int8_t)slot;
        if (!visit->woken && time < FL_NEVER) {
            fl_sim *sim = visit->sim;
            int32_t node = visit->nodes[slot];
            if (sim->nodes[node].sleepers.count > 8 * (size_t)fl_held_count(&sim->holdings, node)) {
                fl_thin_sleepers(sim, node);
            }
            *FL_PUSH(sim->nodes[node].sleepers) = visit->index;
            fl_schedule_by(sim, fl_timer_of_node(node, FL_TIMER_WAKE), time);
        }
    }
}

/* Until when a follower that has stopped counts as caught up. */
static inline fl_time fl_lag_deadline(const fl_visit *visit, int slot) {
    return visit->replicas[slot].caught_up_at + fl_from_ms(visit->sim->config.replica_lag_time_max_ms);
}

static inline fl_partition_notes *fl_notes(const fl_visit *visit) {
    return &visit->sim->notes[visit->index];
}

/* The producer's, to the broker in `slot`; or NULL. */
static inline fl_connection *fl_connection_to(const fl_visit *visit, int slot) {
    int32_t index = visit->sim->connections.of_slot[visit->partition->first_slot + slot];
    return index == FL_NO_CONNECTION ? NULL : &visit->sim->connections.all[index];
}

static inline fl_slot_set fl_all_slots(const fl_visit *visit) {
    return (fl_slot_set)((1U << visit->slot_count) - 1);
}

static inline fl_slot_set fl_following(const fl_visit *visit) {
    return visit->roles->caught_up | visit->roles->catching_up;
}

/* Those of `among`, all followers, that fetch from `leader`. */
static inline fl_slot_set fl_followers_of(const fl_visit *visit, int leader, fl_slot_set among) {
    if (visit->roles->leading == fl_slot_bit(leader)) {
        return among;
    }
    fl_slot_set followers = 0;
    FL_EACH_SLOT(slot, among) {
        followers |= (fl_slot_set)((visit->replicas[slot].source == leader) << slot);
    }
    return followers;
}

/* The partition as the broker in `slot` last heard of it. */
static inline const fl_partition_state *fl_view(const fl_visit *visit, int slot) {
    return fl_set_has(visit->outdated, slot) ? &visit->sim->views[visit->partition->first_slot + slot] : visit->state;
}

/* Whether the producer's records are being appended to this leader's log. */
static inline bool fl_is_growing(const fl_visit *visit, int leader) {
    return visit->roles->flowing && visit->roles->writer == leader;
}
