/* high_watermark.h: how far a leader has committed, and whom it waits for.
 * Invariant: a leader's high watermark never falls, and lies within its log. */
#pragma once

#include "sim/state/visit.h"

/* PartitionState.maximalIsr: a pending change counts only where it adds. */
static inline fl_slot_set fl_maximal_isr(const fl_visit *visit, int leader) {
    return fl_view(visit, leader)->isr | (leader == visit->state->leader ? visit->roles->proposed_isr : 0);
}

/* ReplicaState.isCaughtUp: such a follower is in sync however long ago it fetched. */
static inline bool fl_is_at_log_end(const fl_visit *visit, int slot) {
    return !fl_set_has(visit->roles->unheard, slot) &&
           visit->replicas[slot].end == visit->replicas[visit->state->leader].end;
}

fl_watermark fl_watermark_of(const fl_visit *visit, int leader);

/* Partition.maybeIncrementLeaderHW, for the producer's target, up to now. */
void fl_advance_high_watermark(const fl_visit *visit);

/* Where a leader's log ended `span` microseconds ago. */
int64_t fl_log_end_before(const fl_visit *visit, int leader, float span);

/* Partition.isFollowerInSync: the offset from which a follower may join the ISR. */
int64_t fl_isr_entry_offset(const fl_visit *visit, int slot);

/* Whether that offset stands still, so that a follower may reach it well short of the log end. */
bool fl_isr_admits_early(const fl_visit *visit, int slot);
