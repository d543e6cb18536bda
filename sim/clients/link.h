/* link.h: how a consumer, or a client of a coordinator, finds a partition's leader. Each wait asks for a visit. */
#pragma once

#include "sim/state/visit.h"

static inline fl_clientele *fl_clientele_of(const fl_visit *visit) {
    return &visit->sim->applications.clienteles[visit->index];
}

/* Whether `time` has come. If not, the partition is visited then. */
static inline bool fl_has_come(const fl_visit *visit, fl_time time) {
    if (time > visit->sim->now) {
        fl_visit_wake(visit, time, visit->roles->writer);
    }
    return time <= visit->sim->now;
}

typedef struct {
    fl_client client;
    fl_time request_timeout;
    fl_time metadata_max_age; /* FL_NEVER towards a coordinator, which answers with errors once it is a zombie */
} fl_patience;

/* Whether the broker in `slot` is not silent, and no client can still be waiting for TCP from when it was. */
static inline bool fl_answers_every_client(const fl_visit *visit, int slot) {
    const fl_broker *broker = &visit->sim->nodes[visit->nodes[slot]];
    return broker->silent_since == FL_NEVER && broker->last_silence.resent_at <= visit->sim->now;
}

/* Whether the client gets through to the partition's leader now. Its `since` is set. */
bool fl_link_reaches_leader(const fl_visit *visit, fl_link *link, fl_patience patience);

/* Has the clients of each partition of a topic looked at again, before this step ends. */
void fl_unsettle_topic(fl_sim *sim, int32_t topic);

/* Whether an application was deployed anew in the `span` microseconds before now. */
bool fl_was_redeployed(const fl_visit *visit, uint64_t key, double span);
