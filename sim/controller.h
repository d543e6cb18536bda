/* controller.h: commits change records, and turns a decision about a broker into changes of its partitions.
 * A decision takes effect after the commit delay, plus a cost for each partition, in the order in which decisions
 * were made. Every broker that is in touch acts on it at that moment (metadata.h has the others). */
#pragma once

#include "sim/visit.h"

/* Decides on `proposal`, whose `usable` and `by_log_length` it fills in, and commits the result if anything changed.
 * `slot` is the replica that the change is about, and `records` goes into the event. */
void fl_commit(const fl_visit *visit, fl_proposal *proposal, fl_reason reason, int slot, int64_t records);

void fl_commit_reassignment(const fl_visit *visit, fl_slot_list target);

/* Empties the ELR, as a change of min.insync.replicas does. */
void fl_commit_elr_reset(const fl_visit *visit);

/* A broker has one record on its way at a time. */
void fl_controller_decide(fl_sim *sim, int32_t node, fl_broker_record record);

/* Handles FL_TIMER_COMMIT. */
void fl_controller_apply(fl_sim *sim, int32_t node);

/* `fresh` unless the last controller merely carries on. */
void fl_controller_activate(fl_sim *sim, int32_t node, bool fresh);

/* What it had decided but not committed is forgotten. */
void fl_controller_lose(fl_sim *sim);
