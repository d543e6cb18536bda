/* alarms.h: the visits that partitions have asked for with fl_visit_wake, as for a leader's check of its ISR. */
#pragma once

#include "sim/state/model.h"

/* Handle FL_TIMER_WAKE and FL_TIMER_ALARM. */
void fl_wake_partitions(fl_sim *sim, int32_t node);
void fl_ring_alarms(fl_sim *sim);
