/* update.h: every change to a partition happens in a visit.
 * fl_visit_begin brings its offsets up to now under the roles that held until now. The caller then changes what it
 * came to change, and fl_visit_end works out all that follows: who leads and follows, who joins the ISR, where the
 * producer sends, what is unavailable, and when to look again. A visit that changes nothing is harmless. */
#pragma once

#include "sim/state/visit.h"

void fl_visit_begin(fl_visit *visit, fl_sim *sim, int32_t partition);
void fl_visit_end(fl_visit *visit);

/* Visits that change nothing themselves, after a change elsewhere. */
void fl_refresh_partition(fl_sim *sim, int32_t partition);
void fl_refresh_noted(fl_sim *sim);
