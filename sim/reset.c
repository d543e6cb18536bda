/* reset.c: the state in which a trial starts. Every periodic timer is at a random phase. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/clients/applications.h"
#include "sim/clients/connections.h"
#include "sim/clients/producer.h"
#include "sim/clients/traffic.h"
#include "sim/measure/events.h"
#include "sim/metadata/next_election.h"
#include "sim/node/disk_space.h"
#include "sim/node/membership.h"
#include "sim/node/quorum.h"
#include "sim/node/update.h"
#include "sim/sim.h"
#include "sim/state/health.h"
#include "sim/state/start.h"

/* Far enough back for any periodic timer to have a phase. */
static fl_time sometime_before(uint64_t word) {
    return -1 - (fl_time)(fl_unit(word) * (double)FL_YEAR);
}

static void reset_node(fl_sim *sim, int32_t index) {
    fl_broker *node = &sim->nodes[index];
    bool absent = sim->cluster->nodes[index].absent, down = sim->cluster->nodes[index].down || absent;
    uint64_t words[4];
    fl_random_words(sim->stream, FL_DRAW_NODE_PHASES, (uint64_t)sim->cluster->nodes[index].id, 0, words);
    *node = (fl_broker){
        .phase = down ? FL_DOWN : FL_SERVING,
        .holds = absent,
        .absent = absent,
        .logs = down ? FL_LOGS_CLOSED : FL_LOGS_OPEN,
        .up_at = -1 - fl_quantile(&sim->config.uptime, fl_unit(words[0])),
        .flushed_at = sim->cluster->starts_empty ? 0 : -FL_YEAR,
        .silent_since = FL_NEVER,
        .fenced = down,
        .has_session = !down,
        .heartbeating = !down,
        .heartbeat_origin = sometime_before(words[1]),
        .last_heartbeat = -FL_YEAR,
        .altered_at = -FL_NEVER,
        .lost_by = sim->cause,
        .sleepers = {.items = node->sleepers.items, .capacity = node->sleepers.capacity},
        .fetcher.laggards = {.items = node->fetcher.laggards.items, .capacity = node->fetcher.laggards.capacity},
        .fetcher.arrivals = {.items = node->fetcher.arrivals.items, .capacity = node->fetcher.arrivals.capacity},
        .traffic = node->healthy_traffic,
        .healthy_traffic = node->healthy_traffic,
        .outflow = node->outflow,
        .throttle = INFINITY};
    fl_update_health(sim, index);
    sim->sending[index] = 0;
    sim->at_risk_from[index] = FL_NEVER;
}

static void reset_topic(fl_sim *sim, int32_t index) {
    const fl_topic *layout = &sim->cluster->topics[index];
    uint64_t key = sim->topics[index].key;
    uint64_t phase = (uint64_t)fl_race(sim, key + FL_DRAW_TOPIC_PHASES, UINT32_MAX) << 32;
    sim->topics[index] = (fl_topic_run){.slope = {1, 1},
                                        .config = layout->config,
                                        .transactional = layout->transactional,
                                        .internal = layout->internal,
                                        .has_applications = sim->topics[index].has_applications,
                                        .total_rate = sim->topics[index].total_rate,
                                        .commit_lag_sum = sim->topics[index].commit_lag_sum,
                                        .longest_commit_lag = sim->topics[index].longest_commit_lag,
                                        .admitted = 1,
                                        .clocks.pace = sim->intensity,
                                        .key = key,
                                        .refresh_origin = sometime_before(phase)};
    sim->lapped[index] = (fl_metrics){0};
    fl_topic_configure(sim, index);
}

/* Takes a partition from the healthy state to the one that was imported. */
static void import_partition(fl_sim *sim, int32_t index) {
    fl_visit visit;
    fl_visit_survey(&visit, sim, index);
    fl_partition *partition = visit.partition;
    const fl_partition_state *state = &partition->state;
    partition->tail_start = visit.replicas[0].end;
    fl_producer_stop(&visit);
    partition->roles = (fl_roles){.target = state->leader};
    sim->with_elr += state->elr != 0;
    sim->off_preferred += state->leader != 0;
    if (state->leader == FL_NO_SLOT) {
        fl_note_leaderless(&visit);
        fl_note_candidate(sim);
    }
    fl_visit_end(&visit);
}

/* The `draw`th of the nodes in `among` that are up, counting round. */
static int32_t pick_running(const fl_sim *sim, const int32_t *among, int32_t count, uint64_t draw) {
    int32_t first = (int32_t)(fl_unit(draw) * count);
    for (int32_t i = 0; i < count; i++) {
        int32_t node = among ? among[(first + i) % count] : (first + i) % count;
        if (fl_is_running(&sim->nodes[node])) {
            return node;
        }
    }
    return FL_NO_NODE;
}

static void reset_controller(fl_sim *sim) {
    uint64_t words[4];
    fl_random_words(sim->stream, FL_DRAW_PHASES, 0, 0, words);
    sim->salt = words[0];
    sim->activated_at = sim->fence_origin = sim->rebalance_origin = sim->balanced_at = sometime_before(words[1]);
    sim->busy_until = 0;
    sim->quorum_leader = sim->incumbent = pick_running(sim, sim->voters, sim->voter_count, words[2]);
    bool zookeeper = sim->cluster->mode == FL_ZOOKEEPER;
    sim->elected = zookeeper ? pick_running(sim, NULL, sim->cluster->broker_count, words[3]) : FL_NO_NODE;
    sim->controller = zookeeper ? sim->elected : sim->quorum_leader;
    sim->with_elr = sim->leaderless = sim->off_preferred = 0;
    sim->controller_lost_at = -FL_NEVER;
    sim->new_controller = sim->election_pending = false;
    sim->imbalanced.count = 0;
}

static void clear_queues(fl_sim *sim) {
    const fl_cluster *cluster = sim->cluster;
    const int32_t members[] = {cluster->node_count, cluster->rack_count, cluster->zone_count};
    for (fl_scope scope = 0; sim->cut_count && scope < FL_SCOPE_COUNT; scope++) {
        memset(sim->cuts[scope], 0, (size_t)members[scope] * sizeof(fl_cuts));
    }
    free(sim->throttled_flows);
    sim->throttled_flows = NULL;
    sim->cut_count = sim->troubled = 0;
    sim->partings.count = sim->slowdowns.count = sim->receivers.count = sim->dirty_topics.count = 0;
    sim->incidents.count = sim->losses.count = sim->batched = 0;
    sim->replan = sim->finished = sim->incident_open = false;
    sim->connections.listed.count = sim->connections.queued.count = 0;
    sim->connections.joins = 0;
    fl_timers_cancel_all(&sim->timers);
    fl_timers_cancel_all(&sim->alarms);
}

/* All that is not a partition. */
static void begin_trial(fl_sim *sim, fl_stream stream, const fl_recording *recording) {
    const fl_cluster *cluster = sim->cluster;
    sim->stream = stream;
    sim->recording = *recording;
    sim->seq = 0;
    sim->caches_from = FL_NEVER;
    sim->metadata_lost = sim->watches_disks = false;
    sim->stretches.count = sim->spare_stretch = 0;
    clear_queues(sim);
    fl_sim_begin(sim, 0, (fl_cause){FL_NO_CAUSE, FL_NO_FAULT});
    for (int32_t node = 0; node < cluster->node_count; node++) {
        reset_node(sim, node);
    }
    reset_controller(sim);
    for (int32_t topic = 0; topic < cluster->topic_count; topic++) {
        reset_topic(sim, topic);
    }
    fl_emit(sim, FL_EVENT_CONTROLLER_ACTIVE, FL_REASON_NONE, sim->controller);
    fl_quorum_review(sim);
    if (sim->quorum_leader == FL_NO_NODE) {
        fl_review_all_brokers(sim); /* Every voter may have been imported as down. */
    }
}

void fl_sim_reset(fl_sim *sim, fl_stream stream, const fl_recording *recording) {
    const fl_cluster *cluster = sim->cluster;
    fl_applications_reset(sim);
    for (size_t i = 0; i < sim->visited.count; i++) {
        fl_partition_restore(sim, sim->visited.items[i]);
        fl_connections_restore(sim, sim->visited.items[i]);
    }
    sim->visited.count = 0;
    begin_trial(sim, stream, recording);
    for (int32_t index = 0; (cluster->start || sim->starts_unwritable) && index < cluster->partition_count; index++) {
        (cluster->start ? import_partition : fl_refresh_partition)(sim, index);
    }
    if (sim->disks_may_fill) {
        fl_watch_disks(sim);
    }
    fl_sim_end(sim);
}
