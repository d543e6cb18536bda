/* consumer_metrics.h: what each consumer group has been through, in all and in each incident. */
#pragma once

#include "sim/state/model.h"

/* One more of the group's partitions cannot be read, or one fewer. */
void fl_count_blocked(fl_sim *sim, int32_t group, int change);

/* Adds to a metric, or raises FL_CONSUMER_MAX_LAG, for trouble that began at `since`. Times are microseconds; that of
 * FL_CONSUMER_CANNOT_READ is one partition's. */
void fl_count_for_group(fl_sim *sim, int32_t group, fl_consumer_metric metric, double amount, fl_time since);

/* Each group's metrics until now, as shares of `duration`; and what they have grown by since the last lap. The time to
 * work off a lag counts at once, and the end of the trial takes back what lies beyond it. */
const fl_consumer_metrics *fl_measure_consumers(fl_sim *sim, fl_time duration);
const fl_consumer_metrics *fl_lap_consumers(fl_sim *sim, fl_time duration);
