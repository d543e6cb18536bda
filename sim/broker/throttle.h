/* throttle.h: how fast the replicas that a reassignment adds are copied, as ReplicationQuotaManager holds both ends.
 * A sender shares equally among them what its throttle and its link have left. A receiver shares its own throttle
 * equally too, and passes on what a follower's sender cannot supply. */
#pragma once

#include <math.h>

#include "sim/state/model.h"

/* A plan stands until one of its rates has changed by 2%. */
static inline bool fl_rate_differs(double rate, double planned) {
    return rate != planned && !(fabs(rate - planned) <= 0.02 * fl_lesser(fabs(rate), fabs(planned)));
}

/* As fl_count_laggard, for the totals of throttles. */
void fl_count_throttled(fl_sim *sim, int32_t node, const fl_laggard *laggard, int change);

/* Sets the speed of each throttled follower of a broker whose fetcher is up to date, within `room` for them all.
 * Returns how much of that they take. */
double fl_share_throttle(fl_sim *sim, int32_t node, double room);

/* Whether those speeds no longer fit the broker's throttle, or its senders'. */
bool fl_throttles_changed(const fl_sim *sim, int32_t node);
