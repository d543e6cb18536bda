/* visit.h: every change to a partition happens in a visit.
 * fl_visit_begin brings its offsets up to now under the roles that held until now. The caller then changes what it
 * came to change, and fl_visit_end works out all that follows: who leads and follows, who joins the ISR, where the
 * producer sends, what is unavailable, and when to look again. A visit that changes nothing is harmless. */
#pragma once

#include "sim/model.h"

typedef struct fl_recorder fl_recorder;

typedef struct fl_visit {
    fl_sim *sim;
    fl_topic_run *topic;
    fl_partition *partition;
    fl_replica *replicas;
    const uint16_t *nodes; /* by slot */
    int32_t index;
    int slot_count;
    int errand_slot; /* in a routine, the slot that is on one broker for the whole batch; or FL_NO_SLOT */

    /* The partition's own, except in a routine (routine.h). */
    fl_partition_state *state;
    fl_roles *roles;
    fl_recorder *recorder;
    const struct fl_visit *common;

    /* How each replica's broker stands now. */
    fl_slot_set serving, fetching, usable;
    fl_slot_set unusual;                              /* cut off, slow, stale or with a failed directory */
    fl_slot_set stale, slow, no_clients, no_producer; /* each within `unusual` */
    fl_slot_set aimed;     /* followers that began to chase a flowing partition in this visit */
    fl_slot_set lingering; /* gone with their directory, while a leader still expects them back in the ISR */
} fl_visit;

void fl_visit_begin(fl_visit *visit, fl_sim *sim, int32_t partition);
void fl_visit_end(fl_visit *visit);

/* fl_visit_begin is these two steps. */
void fl_visit_survey(fl_visit *visit, fl_sim *sim, int32_t partition);
void fl_visit_pass_time(fl_visit *visit);

/* Visits all of a broker's partitions, after a change to the broker alone. */
void fl_refresh_broker(fl_sim *sim, int32_t node);
void fl_refresh_partition(fl_sim *sim, int32_t partition);

/* Handles FL_TIMER_WAKE. */
void fl_wake_partitions(fl_sim *sim, int32_t node);

/* Asks for another visit by `time`. One timer for `slot`'s broker serves all that ask for the same reason.
 * The rule then sets `watched`. */
void fl_visit_wake(const fl_visit *visit, fl_time time, int slot);

static inline fl_traits fl_traits_of(const fl_sim *sim, const fl_partition *partition) {
    const uint16_t *nodes = &sim->slot_nodes[partition->first_slot];
    fl_traits traits = 0;
    for (size_t slot = partition->slot_count; slot-- > 0;) {
        traits = 2 * traits + sim->traits[nodes[slot]];
    }
    return traits;
}

static inline fl_partition_notes *fl_notes(const fl_visit *visit) {
    return &visit->sim->notes[visit->index];
}

static inline fl_slot_set fl_all_slots(const fl_visit *visit) {
    return (fl_slot_set)((1U << visit->slot_count) - 1);
}

static inline fl_slot_set fl_following(const fl_visit *visit) {
    return visit->roles->trailing | visit->roles->chasing;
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
    return fl_set_has(visit->stale, slot) ? &visit->sim->views[visit->partition->first_slot + slot] : visit->state;
}
