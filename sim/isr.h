/* isr.h: the ISR changes that a leader proposes (AlterPartition).
 * A follower joins once it has reached the high watermark and the start of the leader's epoch. It is removed at the
 * leader's first periodic check after it has been behind for replica.lag.time.max.ms (KIP-16). A proposal commits at
 * once if a controller can be reached; until then it blocks any other. */
#pragma once

#include "sim/visit.h"

/* Adds the followers that have caught up. Returns whether the roles may have changed. */
bool fl_isr_expand(fl_visit *visit);

/* Removes those that have lagged too long, if the leader checks now. */
void fl_isr_shrink(fl_visit *visit);

/* Until when a follower that has stopped counts as caught up. */
fl_time fl_lag_deadline(const fl_visit *visit, int slot);

/* Asks for a visit when a follower may next have lagged too long. */
void fl_isr_watch(fl_visit *visit);

/* Whether a follower may join short of the log end, as it may while the high watermark is held; and from where. */
bool fl_isr_admits_early(const fl_visit *visit, int slot);
int64_t fl_isr_entry_offset(const fl_visit *visit, int slot);

/* The leader has reached a controller again, and sends what it had proposed. */
void fl_isr_resubmit(fl_visit *visit, int leader);
