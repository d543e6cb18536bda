/* commit.h: commits one partition's change record, and counts it. Brokers act on it as the visit ends. */
#pragma once

#include "sim/metadata/partition_change.h"
#include "sim/state/visit.h"

/* Decides on `proposal`, to which it adds what is known of the replicas, and commits the result if anything changed.
 * `slot` is the replica that the change is about. */
void fl_change_partition(fl_visit *visit, fl_proposal *proposal, fl_reason reason, int slot);

void fl_commit_reassignment(fl_visit *visit, fl_slot_list target);
void fl_commit_cancellation(fl_visit *visit);

/* Empties the ELR, as a change of min.insync.replicas does. */
void fl_commit_elr_reset(fl_visit *visit);
