/* cluster.h: one policy's cluster, as the scenario resolved it. The model only reads it, so threads share it.
 * Nodes, racks, topics and partitions are named by their index in these arrays. */
#pragma once

#include "sim/cluster/config.h"
#include "sim/cluster/slots.h"

enum { FL_NODES_MAX = 4096, FL_VOTERS_MAX = 15, FL_PARTITIONS_MAX = 10000000, FL_NO_NODE = -1 };

/* Brokers come first, by rising id; then any that are added later, and then any spares, which are brokers too.
 * Dedicated controllers (in ZooKeeper mode, ZooKeeper servers) follow. */
typedef struct {
    int32_t id;
    int32_t rack; /* brokers with no known rack share one whose name is NULL */
    bool voter;   /* a member of the KRaft quorum or the ZooKeeper ensemble */
    bool down;    /* down and fenced at the start, until a fault on it ends; only with an imported state */
    bool absent;  /* no part of the cluster until it joins */
} fl_node;

typedef struct {
    char *name;
    int32_t zone; /* racks outside any zone share one whose name is NULL */
} fl_rack;

typedef struct {
    char *name;
    int32_t first_partition, partition_count;
    double record_size; /* bytes */
    int64_t producers;  /* equal producers, each with a buffer; 1 by default */
    bool keyed;         /* keyed records wait for their partition and keyless ones go elsewhere; true by default */
    bool trimmed;       /* applications delete the records that they have read */
    int32_t *numbers;   /* each partition's number, rising, if only some were imported; NULL for 0, 1, 2, ... */
    double *sizes;      /* each partition's bytes on disk, as imported; or NULL */
    fl_client client;   /* its producers' */
    bool internal;      /* its leaders write to it themselves, as coordinators */
    bool transactional;
    int32_t coordinator; /* if so, the partition that holds the state of its transactions */
    fl_topic_config config;
} fl_topic;

typedef struct {
    int32_t topic;
    int32_t first_slot;    /* into fl_cluster.slot_nodes */
    uint8_t replica_count; /* the first slots are the assignment, in replica order */
    uint8_t slot_count;    /* any more are brokers that a reassignment may add */
    double rate;           /* mean records a second; zero for an idle partition */
} fl_partition_layout;

/* A partition as it was imported. */
typedef struct {
    fl_slot_list isr;
    fl_slot_set elr;
    int8_t leader, last_known_leader; /* slots, or FL_NO_SLOT */
} fl_partition_start;

typedef struct {
    char *name;
    int32_t *topics;
    int32_t topic_count;
} fl_topic_group;

typedef struct {
    char *name;
    int32_t *topics; /* rising */
    int32_t topic_count, partition_count;
    int32_t coordinator; /* the partition that holds its offsets */
    fl_client client;
    int64_t members;
    double rate;     /* mean records a second, of all that it reads */
    double headroom; /* how much more than their mean traffic its members can read, as a share of it */
    fl_consumer_config config;
} fl_consumer_group;

/* What a controller could know of a replica that is out of sync, by asking its broker. */
typedef struct {
    int32_t partition, node;
    int64_t log_end;
    int64_t records_behind;  /* that some leader had acknowledged or committed, and which it lacks */
    fl_time time_behind;     /* those, at the partition's mean rate */
    fl_time out_of_sync_for; /* to the second; kept only for an elector */
} fl_contender;

/* A program's own policy, in place of unclean.leader.election.enable. Returns an index, or -1 to wait. */
typedef struct {
    int (*choose)(void *context, const fl_contender *candidates, int count);
    void *context;
} fl_elector;

typedef struct {
    int version; /* an FL_VERSION */
    fl_mode mode;
    fl_cluster_config config;
    const fl_elector *elector; /* or NULL */

    fl_node *nodes;
    int32_t node_count, broker_count, spare_count;
    int32_t *twins; /* for each node, as fl_twin_of; NULL without spares */
    fl_rack *racks;
    int32_t rack_count;
    char **zones;
    int32_t zone_count;

    fl_topic *topics;
    int32_t topic_count;
    fl_partition_layout *partitions; /* topic by topic */
    int32_t partition_count;
    uint16_t *slot_nodes;
    int32_t slot_count;
    fl_partition_start *start; /* one for each partition, or NULL to start healthy */
    bool starts_empty;         /* logs without `sizes` do; otherwise they are as after long running */

    fl_topic_group *groups;
    int32_t group_count;
    fl_consumer_group *consumers;
    int32_t consumer_count;
} fl_cluster;

/* A rack or zone stands for every node in it, dedicated controllers included. */
typedef enum { FL_SCOPE_NODE, FL_SCOPE_RACK, FL_SCOPE_ZONE, FL_SCOPE_COUNT } fl_scope;

/* Whom an isolated node cannot reach. In ZooKeeper mode, FL_FROM_CONTROLLERS means ZooKeeper. */
enum { FL_FROM_BROKERS = 1, FL_FROM_CONTROLLERS = 2, FL_FROM_CLIENTS = 4, FL_FROM_NAMED = 8, FL_FROM_KINDS = 4 };

typedef struct {
    int32_t partition;
    fl_slot_list replicas; /* the target assignment */
} fl_move;

/* Stores `value` in the int64_t at `offset` of one topic's fl_topic_config. */
typedef struct {
    int32_t topic;
    size_t offset;
    int64_t value;
} fl_patch;

/* The index of the node itself, of its rack or of its zone. */
static inline int32_t fl_node_within(const fl_cluster *cluster, int32_t node, fl_scope scope) {
    int32_t rack = cluster->nodes[node].rack;
    return scope == FL_SCOPE_NODE ? node : scope == FL_SCOPE_RACK ? rack : cluster->racks[rack].zone;
}

/* A broker that may be replaced under a new id has a spare in its rack, with a slot beside each of its own. The two
 * take turns. Returns the other of the two, or else the node itself. */
static inline int32_t fl_twin_of(const fl_cluster *cluster, int32_t node) {
    return cluster->twins ? cluster->twins[node] : node;
}

/* Spares follow these. */
static inline int32_t fl_original_brokers(const fl_cluster *cluster) {
    return cluster->broker_count - cluster->spare_count;
}

/* Of a node and its twin, the one that the scenario names. */
static inline int32_t fl_original_of(const fl_cluster *cluster, int32_t node) {
    return (int32_t)fl_min(node, fl_twin_of(cluster, node));
}

static inline int32_t fl_slot_node(const fl_cluster *cluster, int32_t partition, int slot) {
    return slot == FL_NO_SLOT ? FL_NO_NODE : cluster->slot_nodes[cluster->partitions[partition].first_slot + slot];
}

/* The node's slot in the partition, or FL_NO_SLOT. */
static inline int fl_slot_on(const fl_cluster *cluster, int32_t partition, int32_t node) {
    int slot = cluster->partitions[partition].slot_count - 1;
    while (slot > FL_NO_SLOT && fl_slot_node(cluster, partition, slot) != node) {
        slot--;
    }
    return slot;
}

/* The number that Kafka knows the partition by, within its topic. */
static inline int32_t fl_number_in_topic(const fl_topic *topic, int32_t partition) {
    int32_t index = partition - topic->first_partition;
    return topic->numbers ? topic->numbers[index] : index;
}

static inline int32_t fl_partition_number(const fl_cluster *cluster, int32_t partition) {
    return fl_number_in_topic(&cluster->topics[cluster->partitions[partition].topic], partition);
}
