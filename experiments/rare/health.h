/* health.h: how long each fault keeps the cluster unhealthy, and how much of the time it is healthy. */
#pragma once

#include "experiments/rare/pilot.h"

/* Fills in the plan's aftermaths, windows and healthy shares. Refuses a cluster that is too seldom healthy. */
gboolean fl_measure_health(fl_pilot *pilot, GError **error);
