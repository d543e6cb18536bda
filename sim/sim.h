/* sim.h: one simulated cluster, driven from outside. Faults act on it through node/ and controller/admin.h,
 * between fl_sim_begin and fl_sim_end. */
#pragma once

#include "sim/cluster/cluster.h"
#include "sim/cluster/record.h"

/* Borrows `cluster`. Page caches are tracked only if `power_may_fail`. */
fl_sim *fl_sim_new(const fl_cluster *cluster, bool power_may_fail);
void fl_sim_free(fl_sim *sim);

/* Starts a trial at time 0. */
void fl_sim_reset(fl_sim *sim, fl_stream stream, const fl_recording *recording);

/* When the cluster next does something by itself, or FL_NEVER once it is at rest. */
fl_time fl_sim_next(const fl_sim *sim);
void fl_sim_step(fl_sim *sim);

/* Whether it is at rest with nothing amiss: no partition is in trouble, and no follower is still behind. */
bool fl_sim_is_healthy(const fl_sim *sim);

/* How many partitions are offline, unwritable or unreadable. */
int32_t fl_sim_troubled(const fl_sim *sim);

/* Every voter has lost its disk, which nothing mends. */
bool fl_sim_has_lost_metadata(const fl_sim *sim);

/* Opens and closes a step taken from outside. `now` is no later than fl_sim_next. */
void fl_sim_begin(fl_sim *sim, fl_time now, fl_cause cause);
void fl_sim_end(fl_sim *sim);

fl_time fl_sim_now(const fl_sim *sim);

/* Ends the trial at `end`, which is no later than fl_sim_next. */
const fl_outcome *fl_sim_finish(fl_sim *sim, fl_time end);

/* The metrics from the last lap, or the reset, until `now`, which is no later than fl_sim_next. It changes nothing in
 * the trial. Shares are of `duration`, so that laps add up to the totals of a trial that long, once the last has been
 * taken after fl_sim_finish. The exceptions: `acked` and the commit latency are 0, and the longest outage counts from
 * its own start, so that the longest of all laps is the trial's. Records that are past their delivery timeout count as
 * `failed` at once, and a later lap takes back the few that get through after all. Incidents are all the trial's so
 * far. The result is valid until the next lap, and leaves that of fl_sim_finish as it is. */
const fl_outcome *fl_sim_lap(fl_sim *sim, fl_time now, fl_time duration);

/* Ends the trial as fl_sim_finish does, but gives only the last lap, and costs only as much as the faults reached. */
const fl_outcome *fl_sim_finish_lap(fl_sim *sim, fl_time end, fl_time duration);
