/* availability.h: whether a partition is offline, unwritable or unreadable, and for how long it has been. */
#pragma once

#include "sim/state/visit.h"

void fl_availability_update(const fl_visit *visit);

/* Closes an outage that is still open at the end of the trial. */
void fl_availability_finish(const fl_visit *visit);

/* Some of a topic's partitions have been unwritable for `length`, until now. */
void fl_count_outages(fl_sim *sim, fl_topic_run *topic, int32_t partitions, fl_time length);
