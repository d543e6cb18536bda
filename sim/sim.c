#include "sim/sim.h"

#include <stdlib.h>

#include "sim/broker/bandwidth.h"
#include "sim/clients/applications.h"
#include "sim/clients/connections.h"
#include "sim/clients/queues.h"
#include "sim/clients/traffic.h"
#include "sim/controller/controller.h"
#include "sim/controller/election_tasks.h"
#include "sim/geometry.h"
#include "sim/log/page_cache.h"
#include "sim/measure/incidents.h"
#include "sim/metadata/min_isr.h"
#include "sim/node/alarms.h"
#include "sim/node/disk_space.h"
#include "sim/node/disks.h"
#include "sim/node/membership.h"
#include "sim/node/network.h"
#include "sim/node/process.h"
#include "sim/node/quorum.h"
#include "sim/node/walks.h"
#include "sim/state/start.h"

#define ALLOCATE(pointer, count) ((pointer) = fl_allocate((size_t)(count), sizeof *(pointer)))

fl_sim *fl_sim_new(const fl_cluster *cluster, bool power_may_fail) {
    fl_sim *sim = fl_allocate(1, sizeof *sim);
    sim->cluster = cluster;
    sim->config = cluster->config;
    sim->rules = fl_rules_of(cluster->version, cluster->mode);
    sim->membership = cluster->mode == FL_KRAFT ? &fl_kraft_membership : &fl_zookeeper_membership;
    sim->slot_nodes = cluster->slot_nodes;
    sim->disks_may_fill = fl_disks_may_fill(cluster);

    ALLOCATE(sim->partitions, cluster->partition_count);
    ALLOCATE(sim->notes, cluster->partition_count);
    ALLOCATE(sim->topics, cluster->topic_count);
    ALLOCATE(sim->topic_metrics, cluster->topic_count);
    ALLOCATE(sim->group_metrics, cluster->group_count);
    ALLOCATE(sim->lapped, cluster->topic_count);
    ALLOCATE(sim->lap_metrics, cluster->topic_count + cluster->group_count);
    ALLOCATE(sim->nodes, cluster->node_count);
    ALLOCATE(sim->sending, cluster->node_count);
    ALLOCATE(sim->health, cluster->node_count);
    ALLOCATE(sim->at_risk_from, cluster->node_count);
    sim->abnormal = cluster->node_count;
    ALLOCATE(sim->replicas, cluster->slot_count);
    ALLOCATE(sim->dirs, cluster->slot_count);
    ALLOCATE(sim->logs, cluster->slot_count);
    sim->holdings = fl_holdings_new(cluster);
    fl_connections_build(sim);
    fl_applications_build(sim);
    if (power_may_fail) {
        ALLOCATE(sim->page_caches, cluster->slot_count);
        sim->longest_writeback = fl_quantile(&sim->config.writeback, 1 - 1e-9) + 1;
    }
    int32_t pairs = 0;
    for (int32_t index = 0; index < cluster->partition_count; index++) {
        sim->notes[index].first_pair = pairs;
        fl_partition_restore(sim, index);
        const fl_topic *topic = &cluster->topics[cluster->partitions[index].topic];
        sim->starts_unwritable |= fl_refuses_writes(&sim->partitions[index].state, &topic->config, sim->rules);
        pairs += fl_pair_count(cluster->partitions[index].slot_count);
    }
    ALLOCATE(sim->forks, pairs);
    const int32_t members[] = {cluster->node_count, cluster->rack_count, cluster->zone_count};
    for (fl_scope scope = 0; scope < FL_SCOPE_COUNT; scope++) {
        ALLOCATE(sim->cuts[scope], members[scope]);
        ALLOCATE(sim->uplinks[scope], members[scope]);
    }
    int32_t timers = fl_timer_of_topic(sim, cluster->topic_count);
    ALLOCATE(sim->timer_causes, timers);
    for (int32_t timer = 0; timer < timers; timer++) {
        fl_timers_add(&sim->timers);
    }
    fl_geometry_build(sim);
    return sim;
}

void fl_sim_free(fl_sim *sim) {
    for (int32_t node = 0; node < sim->cluster->node_count; node++) {
        free(sim->nodes[node].fetcher.laggards.items);
        free(sim->nodes[node].fetcher.arrivals.items);
        free(sim->nodes[node].sleepers.items);
    }
    for (fl_scope scope = 0; scope < FL_SCOPE_COUNT; scope++) {
        free(sim->cuts[scope]);
        free(sim->uplinks[scope]);
    }
    fl_timers_free(&sim->timers);
    fl_timers_free(&sim->alarms);
    fl_holdings_free(&sim->holdings);
    fl_applications_free(&sim->applications);
    fl_connections_free(&sim->connections);
    void *owned[] = {sim->noted.items,
                     sim->partitions,
                     sim->notes,
                     sim->topics,
                     sim->topic_metrics,
                     sim->group_metrics,
                     sim->lapped,
                     sim->lap_metrics,
                     sim->nodes,
                     sim->health,
                     sim->at_risk_from,
                     sim->sending,
                     sim->throttled_flows,
                     sim->replicas,
                     sim->dirs,
                     sim->logs,
                     sim->page_caches,
                     sim->stretches.items,
                     sim->forks,
                     sim->views,
                     sim->timer_causes,
                     sim->imbalanced.items,
                     sim->visited.items,
                     sim->due.items,
                     sim->slowdowns.items,
                     sim->partings.items,
                     sim->receivers.items,
                     sim->dirty_topics.items,
                     sim->incidents.items,
                     sim->losses.items,
                     sim};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) {
        free(owned[i]);
    }
}

fl_time fl_sim_now(const fl_sim *sim) {
    return sim->now;
}

fl_time fl_sim_next(const fl_sim *sim) {
    return fl_timers_next(&sim->timers);
}

bool fl_sim_is_healthy(const fl_sim *sim) {
    return fl_sim_next(sim) == FL_NEVER && !sim->troubled && !sim->receivers.count;
}

bool fl_sim_has_lost_metadata(const fl_sim *sim) {
    return sim->metadata_lost;
}

int32_t fl_sim_troubled(const fl_sim *sim) {
    return sim->troubled;
}

void fl_sim_begin(fl_sim *sim, fl_time now, fl_cause cause) {
    sim->cause = cause;
    fl_set_time(sim, now);
}

static void plan_traffic(fl_sim *sim, int32_t topic) {
    fl_clocks before = fl_topic_now(sim, topic)->clocks;
    double slope = sim->topics[topic].slope[true];
    fl_traffic_plan(sim, topic);
    if (fl_caches_matter(sim)) {
        fl_note_topic_growth(sim, topic, before);
    }
    if (sim->watches_disks && sim->topics[topic].slope[true] > fl_greater(slope, 1)) {
        fl_watch_disks(sim); /* Keyless records have turned to the partitions that still take them. */
    }
}

void fl_sim_end(fl_sim *sim) {
    fl_refresh_noted(sim);
    for (size_t i = 0; i < sim->dirty_topics.count; i++) {
        plan_traffic(sim, sim->dirty_topics.items[i]);
    }
    sim->dirty_topics.count = 0;
    if (sim->replan) {
        fl_note_laggards_growth(sim);
        fl_bandwidth_plan(sim);
    }
    if (!sim->troubled) {
        fl_close_incident(sim);
    }
    if (sim->recording.observer) {
        sim->recording.observer(sim->recording.context, sim);
    }
}

static void fire_cluster_timer(fl_sim *sim, int32_t timer) {
    switch (timer) {
    case FL_TIMER_QUORUM:
        fl_quorum_elect(sim);
        break;
    case FL_TIMER_FAILOVER:
        sim->membership->finish_failover(sim);
        break;
    case FL_TIMER_SESSIONS:
        sim->membership->expire_sessions(sim);
        break;
    case FL_TIMER_ALARM:
        fl_ring_alarms(sim);
        break;
    case FL_TIMER_CONNECTIONS:
        fl_connections_review(sim);
        break;
    case FL_TIMER_REBALANCE:
        fl_rebalance(sim);
        break;
    default:
        fl_run_unclean_task(sim);
    }
}

static void fire_node_timer(fl_sim *sim, int32_t node, fl_node_timer timer) {
    switch (timer) {
    case FL_TIMER_PROCESS:
        fl_orphan_logs(sim, node);
        fl_process_advance(sim, node);
        break;
    case FL_TIMER_HEARTBEAT:
        sim->membership->heartbeat(sim, node);
        break;
    case FL_TIMER_COMMIT:
        fl_controller_apply(sim, node);
        break;
    case FL_TIMER_WAKE:
        fl_wake_partitions(sim, node);
        break;
    case FL_TIMER_CATCH_UP:
        fl_finish_catching_up(sim, node);
        break;
    case FL_TIMER_FETCH_RETRANSMIT:
        fl_network_retransmit_fetches(sim, node);
        break;
    case FL_TIMER_DISK_SPACE:
        fl_check_disk_space(sim, node);
        break;
    case FL_TIMER_DISK_GROWTH:
        fl_grow_disk(sim, node);
        break;
    case FL_TIMER_SUPERVISOR:
        fl_process_miss_deadline(sim, node);
        break;
    case FL_TIMER_RETRANSMIT:
        fl_network_retransmit(sim, node);
        break;
    default:
        fl_process_exit(sim, node, false); /* It could not report a failed directory in time. */
    }
}

void fl_sim_step(fl_sim *sim) {
    fl_time due = fl_sim_next(sim);
    FL_ASSERT(sim, due >= sim->now);
    int32_t timer = fl_timers_pop(&sim->timers);
    fl_sim_begin(sim, due, sim->timer_causes[timer]);
    if (timer < FL_CLUSTER_TIMERS) {
        fire_cluster_timer(sim, timer);
    } else if (timer < fl_timer_of_topic(sim, 0)) {
        timer -= FL_CLUSTER_TIMERS;
        fire_node_timer(sim, timer / FL_NODE_TIMERS, (fl_node_timer)(timer % FL_NODE_TIMERS));
    } else {
        plan_traffic(sim, timer - fl_timer_of_topic(sim, 0));
    }
    fl_sim_end(sim);
}
