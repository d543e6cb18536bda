/* retries.h: when a client tries again. Each schedule follows from when the trouble began, so nothing is kept, and the
 * answer is the first attempt at or after now. */
#pragma once

#include "sim/state/visit.h"

#define FL_RETRY_BACKOFF (100 * FL_MILLISECOND) /* retry.backoff.ms */

/* ExponentialBackoff, after errors that began at `since`. `reconnects` if the same broker was down meanwhile. */
fl_time fl_next_retry(const fl_sim *sim, fl_client client, fl_time since, bool reconnects);

/* When a client whose request to a silent broker timed out at `timed_out` next asks who leads. */
fl_time fl_next_dial_timeout(const fl_sim *sim, fl_client client, fl_time timed_out);

/* ClusterConnectionStates: refused connections lengthen a Java client's patience as timeouts do. */
fl_time fl_longest_dial(const fl_sim *sim, uint64_t key);

/* How long a Java client with no connection to a live broker dials silent ones, other than `leader`, for metadata. */
fl_time fl_time_lost_dialling(const fl_sim *sim, uint64_t key, int32_t leader);
