/* partition_change.h: how the controller decides a partition's next state.
 * Models PartitionChangeBuilder and the AlterPartition checks, with eligible leader replicas (KIP-966). ZooKeeper
 * mode takes the same steps with ELR off. Nothing here reads a clock, a log or a broker. */
#pragma once

#include "sim/metadata/election_policy.h"

typedef struct {
    bool changed, unclean;
    fl_reason basis; /* what allowed an election from outside the ISR, or FL_REASON_NONE */
} fl_decision;

typedef enum {
    FL_ALTER_OK,
    FL_ALTER_FENCED_LEADER_EPOCH,
    FL_ALTER_INVALID_UPDATE_VERSION,
    FL_ALTER_INELIGIBLE_REPLICA,
} fl_alter_error;

/* PartitionChangeBuilder.build: takes `state` to its successor, in at most one change record. */
fl_decision fl_build_partition_change(fl_partition_state *state, const fl_proposal *proposal,
                                      const fl_election_policy *policy);

/* Starts moving to `target`. `by_broker_id` holds every slot; KRaft lists the replicas to remove in that order. */
fl_decision fl_decide_reassignment(fl_partition_state *state, fl_slot_list target, fl_slot_list by_broker_id,
                                   const fl_proposal *proposal, const fl_election_policy *policy);

/* ReplicationControlManager.cancelPartitionReassignment: drops the replicas being added, and keeps the new order. It is
 * refused if only they are in sync, unless an unclean election can follow. */
fl_decision fl_decide_cancellation(fl_partition_state *state, fl_proposal proposal, const fl_election_policy *policy);

/* ReplicationControlManager.validateAlterPartitionData: whether the controller accepts `isr` from a leader that last
 * heard of the partition as `sent_from`. */
fl_alter_error fl_check_alter(const fl_partition_state *state, const fl_partition_state *sent_from, fl_slot_set isr,
                              fl_slot_set usable);
