/* partition_state.h: what the controller has committed for one partition, as in Kafka's PartitionRegistration.
 * Invariant: a partition's leader, when it has one, is in the ISR. */
#pragma once

#include "sim/cluster/cluster.h"

typedef struct {
    fl_slot_list replicas;
    fl_slot_set assigned, isr, elr, adding, removing;
    fl_slot_set last_known_elr; /* dropped from the ELR after an unclean exit; read only by balanced recovery */
    int8_t leader, last_known_leader;
    bool recovering;
    fl_slot_list isr_order;
    int32_t leader_epoch, partition_epoch;
} fl_partition_state;

/* The settings that a topic's decisions depend on. */
typedef struct {
    fl_rules rules;
    int min_isr; /* capped at the replica count of partition 0, as the controller does */
    bool zookeeper, elr, unclean;
    bool weighs; /* it looks at the candidates, by one of the following */
    fl_recovery_strategy recovery;
    int64_t max_lost_records;
    fl_time max_lost_time;
    const fl_elector *elector;
} fl_election_policy;

static inline bool fl_is_off_preferred(const fl_partition_state *state) {
    return state->leader != fl_list_first(state->replicas);
}

fl_partition_state fl_initial_state(const fl_cluster *cluster, int32_t partition);
fl_election_policy fl_election_policy_of(const fl_cluster *cluster, const fl_topic_config *config,
                                         int first_partition_replicas);
