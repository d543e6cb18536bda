/* isr.h: the ISR changes that a leader proposes (AlterPartition).
 * A follower joins once it has reached the high watermark and the start of the leader's epoch. It is removed at the
 * leader's first periodic check after it has been behind for replica.lag.time.max.ms (KIP-16). A proposal commits at
 * once if a controller can be reached; until then it blocks any other.
 * replication.c keeps lastCaughtUpTime, and fl_lag_deadline reads it.
 * A fenced broker is removed by the controller instead (controller.c). */
#pragma once

#include "sim/state/visit.h"

/* Partition.maybeExpandIsr: adds a follower that has caught up. Returns whether the roles may have changed. */
bool fl_isr_expand(fl_visit *visit);

/* Partition.maybeShrinkIsr: removes those that have lagged too long, if the leader checks now. */
void fl_isr_shrink(fl_visit *visit);

/* Asks for a visit when a follower may next have lagged too long, or a proposal may go. */
void fl_isr_schedule_shrink(const fl_visit *visit);

/* The leader has reached a controller again, and sends what it had proposed. */
void fl_isr_resubmit(fl_visit *visit, int leader);

/* Sends a proposal that waited for a silent controller (alter_channel.h), if it may go now. */
void fl_isr_resend(fl_visit *visit);
