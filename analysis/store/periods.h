/* periods.h: the lives that a service level is judged on, with their months. */
#pragma once

#include "analysis/store/counted.h"

/* Of a share of the time that has months, for one group. Its lives are the result's FL_WHOLE_CLUSTER if the measure is
 * of consumers. */
fl_stored_lives *fl_read_monthly_lives(fl_db *db, int group, int measure);
