/* visit.h: every change to a partition happens in a visit.
 * fl_visit_begin brings its offsets up to now under the roles that held until now. The caller then changes what it
 * came to change, and fl_visit_end works out all that follows: who leads and follows, who joins the ISR, where the
 * producer sends, what is unavailable, and when to look again. A visit that changes nothing is harmless. */
#pragma once

#include "sim/model.h"

typedef struct {
    fl_sim *sim;
    fl_partition *partition;
    fl_replica *replicas;
    const uint16_t *nodes; /* by slot */
    fl_topic_run *topic;
    int32_t index;

    /* How each replica's broker stands now. */
    fl_slot_set serving, fetching, usable;
    fl_slot_set unusual;                 /* paused, cut off, slow, stale or with a failed directory */
    fl_slot_set stale, slow, no_clients; /* each within `unusual` */

    fl_time wake_at;
    int wake_slot;
} fl_visit;

void fl_visit_begin(fl_visit *visit, fl_sim *sim, int32_t partition);
void fl_visit_end(fl_visit *visit);

/* Visits all of a broker's partitions, after a change to the broker alone. */
void fl_refresh_broker(fl_sim *sim, int32_t node);
void fl_refresh_partition(fl_sim *sim, int32_t partition);

/* Handles FL_TIMER_WAKE. */
void fl_wake_partitions(fl_sim *sim, int32_t node);

/* Asks for another visit by `time`. One timer for `slot`'s broker serves all that ask for the same reason. */
static inline void fl_visit_wake(fl_visit *visit, fl_time time, int slot) {
    if (time < visit->wake_at) {
        visit->wake_at = time;
        visit->wake_slot = slot;
    }
}

static inline fl_partition_notes *fl_notes(const fl_visit *visit) {
    return &visit->sim->notes[visit->index];
}

static inline fl_slot_set fl_all_slots(const fl_visit *visit) {
    return (fl_slot_set)((1U << visit->partition->slot_count) - 1);
}

static inline fl_slot_set fl_following(const fl_partition *partition) {
    return partition->trailing | partition->chasing;
}

/* Those of `among`, all followers, that fetch from `leader`. */
static inline fl_slot_set fl_followers_of(const fl_visit *visit, int leader, fl_slot_set among) {
    if (visit->partition->leading == fl_slot_bit(leader)) {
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
    return fl_set_has(visit->stale, slot) ? &visit->sim->views[visit->partition->first_slot + slot]
                                          : &visit->partition->state;
}

/* The `position`th replica of a broker, in a loop over them all: starts to load what later turns will need. */
static inline fl_held_replica fl_held_by(const fl_sim *sim, const fl_broker *broker, int32_t position) {
    enum { FAR = 12, NEAR = 6 };
    if (position + FAR < broker->replica_count) {
        const char *far = (const char *)&sim->partitions[broker->replicas[position + FAR].partition];
        __builtin_prefetch(far);
        __builtin_prefetch(far + 64);
        int32_t first_slot = sim->partitions[broker->replicas[position + NEAR].partition].first_slot;
        const char *near = (const char *)&sim->replicas[first_slot];
        __builtin_prefetch(near);
        __builtin_prefetch(near + 64);
        __builtin_prefetch(near + 128);
        __builtin_prefetch(&sim->slot_nodes[first_slot]);
    }
    return broker->replicas[position];
}
