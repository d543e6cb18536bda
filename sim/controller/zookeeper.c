/* zookeeper.c: sessions, the controller that is a broker, and controlled shutdown in ZooKeeper mode.
 * A broker is live while its ephemeral node exists; "fenced" here means that the controller has acted on its absence.
 * A new controller first reads every partition, so a failover grows with their number. */
#include <stdlib.h>

#include "sim/controller/controller.h"
#include "sim/controller/election_tasks.h"
#include "sim/node/membership.h"
#include "sim/node/out_of_touch.h"
#include "sim/node/process.h"
#include "sim/node/quorum.h"
#include "sim/state/health.h"
#include "sim/state/links.h"

static const fl_time tick_time = 2 * FL_SECOND;
static const fl_time reconnect_interval = FL_SECOND;
static const fl_time shutdown_backoff = 5 * FL_SECOND;
static const fl_time controller_socket_timeout = 30 * FL_SECOND;
static const int32_t shutdown_tries = 3;

static fl_time session_timeout(const fl_sim *sim) {
    return fl_from_ms(sim->config.zookeeper_session_timeout_ms);
}

static fl_time ping_interval(const fl_sim *sim) {
    return fl_max(session_timeout(sim) / 3, 1);
}

static fl_time expiry_time(const fl_sim *sim, const fl_broker *broker) {
    fl_time end = fl_max(broker->last_heartbeat + session_timeout(sim), sim->now - 1);
    return fl_tick_after(sim->fence_origin, tick_time, end);
}

static bool may_expire(const fl_broker *broker) {
    return broker->has_session && !broker->heartbeating;
}

static bool hears_controller(const fl_sim *sim, int32_t node) {
    const fl_broker *broker = &sim->nodes[node];
    return sim->controller != FL_NO_NODE && !broker->pauses && broker->has_session && !broker->session_lost &&
           fl_brokers_linked(sim, node, sim->controller);
}

static void elect_controller(fl_sim *sim) {
    double first = 1;
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        if (sim->nodes[node].heartbeating) {
            uint64_t id = (uint64_t)sim->cluster->nodes[node].id;
            double place = fl_uniform(sim->stream, FL_DRAW_CONTROLLER, id, (uint64_t)sim->now);
            sim->elected = place < first ? node : sim->elected;
            first = fl_lesser(first, place);
        }
    }
    fl_time reading = sim->config.commit_delay + sim->cluster->partition_count * sim->config.failover_per_partition;
    fl_schedule(sim, FL_TIMER_FAILOVER, sim->elected == FL_NO_NODE ? FL_NEVER : sim->now + reading);
    sim->new_controller = true;
}

/* Where a broker's id falls in a Scala HashMap: by the five-bit groups of its hash, lowest first. */
static uint64_t hash_order(int32_t id) {
    uint32_t hash = (uint32_t)id;
    hash += ~(hash << 9);
    hash ^= hash >> 14;
    hash += hash << 4;
    hash ^= hash >> 10;
    uint64_t order = 0;
    for (int shift = 0; shift < 35; shift += 5) {
        order = order << 5 | (hash >> shift & 31);
    }
    return order;
}

static int by_value(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* KafkaController.onBrokerFailure. ZkReplicaStateMachine takes the brokers in hash order, and where all of an ISR are
 * dead the last of them stays in it. Those that share their first group come after those that do not. */
static void fail_dead_brokers(fl_sim *sim) {
    uint64_t dead[FL_NODES_MAX];
    size_t count = 0;
    int32_t in_group[32] = {0};
    for (int32_t node = 0; sim->controller != FL_NO_NODE && node < sim->cluster->broker_count; node++) {
        if (sim->nodes[node].session_lost && sim->nodes[node].record == FL_NO_RECORD) {
            uint64_t order = hash_order(sim->cluster->nodes[node].id);
            in_group[order >> 30]++;
            dead[count++] = order * FL_NODES_MAX + (uint64_t)node;
        }
    }
    for (size_t i = 0; i < count; i++) {
        dead[i] |= (uint64_t)(in_group[dead[i] / FL_NODES_MAX >> 30] > 1) << 63;
    }
    qsort(dead, count, sizeof *dead, by_value);
    fl_cause cause = sim->cause;
    for (size_t i = 0; i < count; i++) {
        sim->cause = sim->nodes[dead[i] % FL_NODES_MAX].lost_by;
        fl_controller_decide(sim, (int32_t)(dead[i] % FL_NODES_MAX), FL_FENCE);
    }
    sim->cause = cause;
}

/* KafkaController.initializeControllerContext: whoever has a session now is live, however many it has lost before. So a
 * broker that is back by then keeps its ISRs and leads on, even with a shorter log. Those that it does not reach must
 * be known before any partition changes. */
static void find_live_brokers(fl_sim *sim) {
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        fl_broker *broker = &sim->nodes[node];
        broker->found_dead = broker->session_lost &= !broker->has_session;
        broker->shutting_down &= !broker->has_session;
        fl_update_health(sim, node);
        if (!hears_controller(sim, node)) {
            fl_metadata_freeze(sim, node);
        }
    }
}

static bool awaits_admission(const fl_broker *broker) {
    return broker->phase == FL_READY || (broker->fenced && broker->phase == FL_SERVING);
}

/* KafkaController.onControllerFailover: all live brokers count before the first election. */
static void admit_live_brokers(fl_sim *sim) {
    fl_cause cause = sim->cause;
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        const fl_broker *broker = &sim->nodes[node];
        if (awaits_admission(broker) && hears_controller(sim, node) && broker->offline_dirs == broker->reported_dirs) {
            fl_controller_admit(sim, node);
            sim->cause = cause;
        }
    }
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        if (sim->nodes[node].was_away && sim->nodes[node].has_session) {
            fl_controller_offer_leaderships(sim, node);
        }
    }
}

static void activate(fl_sim *sim) {
    bool fresh = sim->new_controller;
    sim->controller = sim->elected;
    sim->new_controller = false;
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        fl_broker *broker = &sim->nodes[node];
        broker->was_away = awaits_admission(broker) || broker->fenced || broker->session_lost || broker->shutting_down;
    }
    if (fresh) {
        find_live_brokers(sim);
    }
    fl_controller_activate(sim, sim->elected, fresh);
    fail_dead_brokers(sim);
    if (fresh) {
        admit_live_brokers(sim);
    }
    fl_review_all_brokers(sim);
    fl_elect_all_overdue(sim);
}

static void review_controller(fl_sim *sim) {
    if (sim->elected != FL_NO_NODE && !sim->nodes[sim->elected].has_session) {
        sim->elected = FL_NO_NODE;
    }
    bool works = sim->elected != FL_NO_NODE && sim->nodes[sim->elected].heartbeating &&
                 fl_timers_due(&sim->timers, FL_TIMER_FAILOVER) == FL_NEVER;
    if (sim->controller != FL_NO_NODE && !works) {
        fl_controller_lose(sim);
    } else if (sim->controller == FL_NO_NODE && works) {
        activate(sim);
    }
    if (sim->elected == FL_NO_NODE) {
        elect_controller(sim);
    }
}

static void decide(fl_sim *sim, int32_t node) {
    const fl_broker *broker = &sim->nodes[node];
    fl_cause cause = sim->cause;
    if (broker->session_lost) {
        sim->cause = broker->lost_by;
        fl_controller_decide(sim, node, FL_FENCE);
    } else if (broker->has_session && broker->phase >= FL_READY && hears_controller(sim, node)) {
        if (broker->offline_dirs != broker->reported_dirs) {
            fl_controller_decide(sim, node, FL_DIRS_OFFLINE);
        } else if (awaits_admission(broker)) {
            fl_controller_decide(sim, node, FL_UNFENCE);
        }
    }
    sim->cause = cause;
}

static fl_time next_contact(const fl_sim *sim, int32_t node) {
    const fl_broker *broker = &sim->nodes[node];
    fl_time due = FL_NEVER;
    if (broker->phase == FL_STOPPING && !broker->pauses && broker->record == FL_NO_RECORD) {
        due = fl_max(broker->retry_at, sim->now);
    }
    if ((broker->stale || broker->has_proposals) && hears_controller(sim, node)) {
        due = sim->now;
    }
    if (broker->heartbeating || !fl_reaches_quorum(sim, node) || broker->phase == FL_LOADING) {
        return due;
    }
    if (broker->phase != FL_REGISTERING) {
        return fl_min(due, fl_next_heartbeat(sim, broker, fl_min(reconnect_interval, ping_interval(sim))));
    }
    /* While the last process's node exists, this one fails with NodeExists and is restarted. */
    fl_time cycle = fl_max(fl_quantile(&sim->config.startup, 0.5), reconnect_interval);
    return broker->has_session ? FL_NEVER : fl_tick_after(broker->heartbeat_origin, cycle, sim->now - 1);
}

static void review(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    if (!fl_reaches_quorum(sim, node)) {
        fl_stop_heartbeats(sim, broker, ping_interval(sim));
    } else if (broker->phase == FL_LOADING && broker->logs == FL_LOGS_CLOSED) {
        fl_process_load(sim, node); /* KafkaServer.startup connects to ZooKeeper first. */
    }
    if (node == sim->elected) {
        review_controller(sim);
    }
    if (broker->pauses || (sim->controller != FL_NO_NODE && !hears_controller(sim, node))) {
        fl_metadata_freeze(sim, node);
    }
    if (may_expire(broker) && sim->quorum_leader != FL_NO_NODE) {
        fl_schedule_by(sim, FL_TIMER_SESSIONS, expiry_time(sim, broker));
    }
    if (sim->controller != FL_NO_NODE && broker->record == FL_NO_RECORD) {
        decide(sim, node);
    }
    fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_HEARTBEAT), next_contact(sim, node));
}

/* KafkaServer.doControlledShutdown: the broker keeps the leaderships that it cannot hand over, tries a few times, and
 * then stops anyway. */
static void ask_to_stop(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    if (broker->shutdown_tries++ == shutdown_tries) {
        fl_process_exit(sim, node, true);
        return;
    }
    bool backs_off = broker->shutdown_tries < shutdown_tries || !fl_has_rule(sim->rules, FL_RULE_NO_LAST_BACKOFF);
    const fl_broker *asked = sim->elected == FL_NO_NODE ? NULL : &sim->nodes[sim->elected];
    bool unanswered = asked && (asked->pauses || asked->power_cuts || !fl_brokers_linked(sim, node, sim->elected));
    broker->retry_at = sim->now + (unanswered ? controller_socket_timeout : 0) + (backs_off ? shutdown_backoff : 0);
    if (hears_controller(sim, node) && !broker->fenced) {
        fl_controller_decide(sim, node, FL_SHUT_DOWN);
    }
}

static void heartbeat(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    bool refused = broker->phase == FL_LOADING || (broker->phase == FL_REGISTERING && broker->has_session);
    if (fl_reaches_quorum(sim, node) && !broker->heartbeating && !refused) {
        broker->heartbeating = broker->has_session = true;
        broker->last_heartbeat = sim->now;
        broker->phase = broker->phase == FL_REGISTERING ? FL_READY : broker->phase;
        review_controller(sim);
    }
    if (hears_controller(sim, node)) {
        fl_metadata_exchange(sim, node);
    }
    if (broker->phase == FL_STOPPING && broker->record == FL_NO_RECORD && sim->now >= broker->retry_at) {
        ask_to_stop(sim, node);
    }
    review(sim, node);
}

static void end_session(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    broker->has_session = false;
    broker->session_lost = !broker->fenced;
    if (broker->record == FL_UNFENCE) {
        broker->record = FL_NO_RECORD;
        fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_COMMIT), FL_NEVER);
    }
    fl_update_health(sim, node);
}

/* Brokers that are found dead together are handled together, so none of them is elected. */
static void expire_sessions(fl_sim *sim) {
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        if (may_expire(&sim->nodes[node]) && expiry_time(sim, &sim->nodes[node]) <= sim->now) {
            end_session(sim, node);
        }
    }
    review_controller(sim);
    fail_dead_brokers(sim);
    fl_review_all_brokers(sim);
}

static void committed(fl_sim *sim, int32_t node, fl_broker_record record) {
    if (record == FL_SHUT_DOWN && sim->nodes[node].phase == FL_STOPPING && !fl_leads_any(sim, node, 2)) {
        fl_process_exit(sim, node, true);
    }
}

static void quorum_changed(fl_sim *sim, bool fresh) {
    fl_schedule(sim, FL_TIMER_SESSIONS, FL_NEVER);
    for (int32_t node = 0; fresh && node < sim->cluster->broker_count; node++) {
        sim->nodes[node].last_heartbeat = sim->now;
    }
    fl_review_all_brokers(sim);
}

static void started(fl_sim *sim, int32_t node) {
    sim->nodes[node].phase = FL_LOADING;
    sim->nodes[node].reported_dirs = 0;
}

static void loaded(fl_sim *sim, int32_t node) {
    sim->nodes[node].phase = FL_REGISTERING;
    fl_hurry_heartbeat(sim, node);
}

static void exiting(fl_sim *sim, int32_t node, bool graceful) {
    bool closes_session = graceful && sim->nodes[node].heartbeating;
    fl_stop_heartbeats(sim, &sim->nodes[node], ping_interval(sim));
    if (closes_session) {
        end_session(sim, node);
    }
}

const fl_membership fl_zookeeper_membership = {.review = review,
                                               .quorum_changed = quorum_changed,
                                               .committed = committed,
                                               .started = started,
                                               .loaded = loaded,
                                               .exiting = exiting,
                                               .heartbeat = heartbeat,
                                               .expire_sessions = expire_sessions,
                                               .finish_failover = review_controller};
