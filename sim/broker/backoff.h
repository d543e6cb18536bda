/* backoff.h: a new leader epoch can make followers wait for replica.fetch.backoff.ms before they fetch again, and the
 * high watermark waits with them. Left out where a failure moved the leader. */
#pragma once

#include "sim/state/visit.h"

/* A leader that was `former` may just have handed over. */
void fl_back_off_at_handover(const fl_visit *visit, int former);

/* A reassignment that `added` these replicas has ended, with a new leader epoch. */
void fl_back_off_if_throttled(const fl_visit *visit, fl_slot_set added);

/* Those of `ready` that have fetched since they or their leader were admitted. Asks for a visit for the rest. */
fl_slot_set fl_fetched_since_admission(const fl_visit *visit, fl_slot_set ready);

/* Whether followers that were `backing_off` still are. If so, the partition is visited when they fetch. */
bool fl_followers_back_off(const fl_visit *visit);
