/* catch_up.h: followers that are more than one fetch behind: where each is, and what it aims at. bandwidth.h says how
 * fast they go. */
#pragma once

#include "sim/visit.h"

/* How many records behind its leader the follower may be, and still reach the log end with its next fetch. */
int64_t fl_one_fetch(const fl_visit *visit, int slot);

void fl_start_chasing(fl_visit *visit, int slot);
void fl_stop_chasing(fl_visit *visit, int slot);

/* Records a microsecond. */
double fl_chase_speed(const fl_visit *visit, int slot);

/* Brings the log ends of the partition's chasing followers up to now. */
void fl_catch_up_read(fl_visit *visit);

/* Sets what each aims at, after the partition has changed. */
void fl_catch_up_aim(fl_visit *visit);

/* Handles FL_TIMER_CATCH_UP. */
void fl_catch_up_arrive(fl_sim *sim, int32_t node);
