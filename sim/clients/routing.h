/* routing.h: which replica a producer takes for a partition's leader, and when it next tries one that has failed it.
 * A broker is silent while clients get no answer from it, not even a reset: it is paused, cut off or without power. */
#pragma once

#include "sim/state/visit.h"

static inline bool fl_waits_for_isr(const fl_visit *visit) {
    return visit->topic->config.acks == FL_ACKS_ALL;
}

static inline bool fl_is_idempotent(const fl_visit *visit) {
    return visit->topic->config.enable_idempotence && fl_waits_for_isr(visit);
}

/* Sets the target: the leader, unless the producer has yet to learn of it. */
void fl_find_target(const fl_visit *visit);

/* Notes when the oldest request to a silent target was sent. `former` was the target before this visit. */
void fl_note_unanswered(const fl_visit *visit, int former);

/* Whether a producer that has had errors tries again at this moment. If not, the partition is visited when it does. */
bool fl_retries_now(const fl_visit *visit);

/* A broker is about to close its connections. Each producer that has one then asks who leads its partitions. */
void fl_producers_disconnect(fl_sim *sim, int32_t node);
