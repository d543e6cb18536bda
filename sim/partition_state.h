/* partition_state.h: what the controller has committed for one partition, and how it decides the next state.
 * Models PartitionChangeBuilder and the AlterPartition checks, with eligible leader replicas (KIP-966). ZooKeeper
 * mode takes the same steps with ELR off. Nothing here reads a clock, a log or a broker.
 * Invariant: a partition's leader, when it has one, is in the ISR. */
#pragma once

#include "sim/cluster.h"
#include "sim/record.h"

typedef struct {
    fl_slot_list replicas;
    fl_slot_set assigned, isr, elr, adding, removing;
    fl_slot_set last_known_elr; /* dropped from the ELR after an unclean exit; read only by balanced recovery */
    int8_t leader, last_known_leader;
    bool recovering;
    uint8_t zero; /* in place of padding, so that states compare as bytes */
    /* No decision depends on the rest. */
    fl_slot_list isr_order;
    int32_t leader_epoch, partition_epoch;
} fl_partition_state;

/* The settings that a topic's decisions depend on. */
typedef struct {
    fl_rules rules;
    int min_isr; /* capped at the replica count of partition 0, as the controller does */
    bool elr, unclean;
    fl_recovery_strategy recovery;
} fl_election_policy;

typedef enum {
    FL_ELECT_IF_NEEDED, /* unclean only if the topic allows it */
    FL_ELECT_CLEAN,
    FL_ELECT_PREFERRED,
    FL_ELECT_FORCED, /* an operator's unclean election */
} fl_election;

typedef struct {
    fl_slot_set usable;  /* unfenced, not shutting down, and with their log directory online */
    fl_slot_set leaving; /* to leave the ISR */
    int8_t joining;      /* to join it, or FL_NO_SLOT */
    bool unclean_exit;   /* those leaving may have lost data, so they leave the ELR too */
    bool from_leader;    /* an AlterPartition, which also ends recovery */
    bool bump_epoch;     /* raise the leader epoch if the ISR shrinks, as a ZooKeeper-mode controller does */
    fl_election election;
    fl_slot_list by_log_length; /* needed only with a recovery strategy */
} fl_proposal;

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

fl_partition_state fl_initial_state(const fl_cluster *cluster, int32_t partition);
fl_election_policy fl_election_policy_of(const fl_cluster *cluster, const fl_topic_config *config,
                                         int first_partition_replicas);

/* Takes `state` to its successor: at most one change record. */
fl_decision fl_decide(fl_partition_state *state, const fl_proposal *proposal, const fl_election_policy *policy);

/* Starts moving to `target`. `by_broker_id` holds every slot; the replicas to remove are listed in that order. */
fl_decision fl_decide_reassignment(fl_partition_state *state, fl_slot_list target, fl_slot_list by_broker_id,
                                   const fl_proposal *proposal, const fl_election_policy *policy);

/* Whether the controller accepts `isr` from a leader that last heard of the partition as `sent_from`. */
fl_alter_error fl_check_alter(const fl_partition_state *state, const fl_partition_state *sent_from, fl_slot_set isr,
                              fl_slot_set usable);
