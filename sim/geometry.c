#include "sim/geometry.h"

#include <stdlib.h>

static void choose_dirs(fl_sim *sim, int32_t node) {
    int64_t placed = 0;
    FL_EACH_HELD(held, &sim->holdings, node) {
        sim->dirs[held->first_slot + held->slot] = fl_dir_of(sim->cluster, placed++);
    }
}

static fl_time round_trip(const fl_sim *sim, int32_t a, int32_t b) {
    if (fl_node_within(sim->cluster, a, FL_SCOPE_ZONE) != fl_node_within(sim->cluster, b, FL_SCOPE_ZONE)) {
        return sim->config.zone_latency;
    }
    return sim->cluster->nodes[a].rack != sim->cluster->nodes[b].rack ? sim->config.rack_latency : sim->config.latency;
}

static bool is_follower(const fl_cluster *cluster, const fl_held_replica *held) {
    return held->slot > 0 && held->slot < cluster->partitions[held->partition].replica_count;
}

/* `fetched` is all zero, and is left so. */
static void time_fetches(fl_sim *sim, int32_t node, int32_t *fetched) {
    const fl_cluster *cluster = sim->cluster;
    FL_EACH_HELD(held, &sim->holdings, node) {
        fetched[fl_slot_node(cluster, held->partition, 0)] += is_follower(cluster, held);
    }
    FL_EACH_HELD(held, &sim->holdings, node) {
        int32_t leader = fl_slot_node(cluster, held->partition, 0);
        int64_t on_thread = fl_max(fetched[leader] - 1, 0) / sim->config.num_replica_fetchers + 1;
        sim->replicas[held->first_slot + held->slot].fetch_cycle =
            (float)(round_trip(sim, node, leader) + on_thread * sim->config.fetch_per_partition);
    }
    FL_EACH_HELD(held, &sim->holdings, node) {
        fetched[fl_slot_node(cluster, held->partition, 0)] = 0;
    }
}

static void add_traffic(fl_sim *sim, int32_t index) {
    const fl_cluster *cluster = sim->cluster;
    const fl_partition_layout *layout = &cluster->partitions[index];
    double traffic = layout->rate / FL_SECOND * cluster->topics[layout->topic].record_size;
    int32_t leader = fl_slot_node(cluster, index, 0);
    sim->topics[layout->topic].total_rate += layout->rate / FL_SECOND;
    sim->nodes[leader].outflow += traffic * (layout->replica_count - 1);
    for (int slot = 0; slot < layout->replica_count; slot++) {
        int32_t node = fl_slot_node(cluster, index, slot);
        sim->nodes[node].traffic += traffic;
        for (fl_scope scope = FL_SCOPE_RACK; scope <= FL_SCOPE_ZONE; scope++) {
            int32_t within = fl_node_within(cluster, node, scope);
            sim->uplinks[scope][within].traffic += within != fl_node_within(cluster, leader, scope) ? traffic : 0;
        }
    }
}

/* A record is committed once the slowest follower has it and has said so in its next fetch. */
static float time_commit(fl_sim *sim, int32_t index) {
    const fl_partition_layout *layout = &sim->cluster->partitions[index];
    fl_replica *replicas = &sim->replicas[layout->first_slot];
    float slowest = 0;
    for (int slot = 1; slot < layout->replica_count; slot++) {
        slowest = (float)fl_greater(slowest, replicas[slot].fetch_cycle);
    }
    replicas[0].fetch_cycle = slowest;
    return layout->replica_count > 1 ? slowest + (float)sim->config.latency : 0;
}

/* A spare will stand where its twin did. */
static void mirror(fl_sim *sim, int32_t spare) {
    int32_t twin = fl_twin_of(sim->cluster, spare);
    sim->nodes[spare].outflow = sim->nodes[twin].outflow;
    FL_EACH_HELD(held, &sim->holdings, spare) {
        fl_replica *replicas = &sim->replicas[held->first_slot];
        replicas[held->slot].fetch_cycle = replicas[fl_slot_on(sim->cluster, held->partition, twin)].fetch_cycle;
    }
}

void fl_geometry_build(fl_sim *sim) {
    const fl_cluster *cluster = sim->cluster;
    int32_t *fetched = fl_allocate((size_t)cluster->broker_count, sizeof *fetched);
    for (int32_t node = 0; node < cluster->broker_count; node++) {
        choose_dirs(sim, node);
        time_fetches(sim, node, fetched);
    }
    free(fetched);
    for (int32_t index = 0; index < cluster->partition_count; index++) {
        add_traffic(sim, index);
        sim->partitions[index].commit_lag = time_commit(sim, index);
        fl_topic_run *topic = &sim->topics[cluster->partitions[index].topic];
        topic->commit_lag_sum += sim->partitions[index].commit_lag;
        topic->longest_commit_lag = fl_max(topic->longest_commit_lag, (fl_time)sim->partitions[index].commit_lag);
    }
    for (int32_t node = fl_original_brokers(cluster); node < cluster->broker_count; node++) {
        mirror(sim, node);
    }
    for (int32_t topic = 0; topic < cluster->topic_count; topic++) {
        sim->topics[topic].key = fl_purpose(cluster->topics[topic].name);
    }
    for (int32_t node = 0; node < cluster->node_count; node++) {
        sim->nodes[node].healthy_traffic = sim->nodes[node].traffic;
        if (cluster->nodes[node].voter) {
            sim->voters[sim->voter_count++] = node;
        }
    }
}
