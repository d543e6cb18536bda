/* bandwidth.h: how fast followers catch up.
 * A broker's followers take equal shares of what its live traffic leaves, and of what its rack and zone have to spare.
 * On the sending side only the total is limited: all receivers together get no more than all senders have to spare.
 * The replicas that a reassignment adds are also held to throttle.h.
 * One timer for each broker finishes followers in batches, late by at most 2% of their time or 0.1 s. */
#pragma once

#include "sim/state/model.h"

/* Brings it up to now, and returns it. */
fl_fetcher *fl_fetcher_now(const fl_sim *sim, fl_fetcher *fetcher);

/* Before its first follower is listed. */
void fl_fetcher_open(fl_sim *sim, int32_t node);

/* Adds a follower to its broker's and its leader's totals if `change` is 1, and takes it out if -1. */
void fl_count_laggard(fl_sim *sim, int32_t node, const fl_laggard *laggard, int change);

/* Shares out bandwidth anew wherever something changed, at the end of a step. */
void fl_bandwidth_plan(fl_sim *sim);
