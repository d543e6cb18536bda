/* catch_up.h: followers that are more than one fetch behind: where each is, and what it aims at. bandwidth.h says how
 * fast they go. */
#pragma once

#include "sim/state/visit.h"

/* How many records behind its leader the follower may be, and still reach the log end with its next fetch. */
int64_t fl_one_fetch(const fl_visit *visit, int slot);

void fl_catch_up_start(fl_visit *visit, int slot);
void fl_catch_up_stop(const fl_visit *visit, int slot);

/* Where its log would end by now, if its leader's had not. */
double fl_catch_up_reach(const fl_visit *visit, int slot);

/* Records a microsecond. */
double fl_catch_up_speed(const fl_visit *visit, int slot);

/* Brings their log ends up to now. */
void fl_catch_up_read(const fl_visit *visit);

/* Sets what each aims at, after the partition has changed. */
void fl_catch_up_aim(const fl_visit *visit);

/* Whether a follower whose time has come is at the log end, and not only where it may join the ISR. */
bool fl_catch_up_is_done(const fl_visit *visit, int slot);
