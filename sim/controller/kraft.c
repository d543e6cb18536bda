/* kraft.c: registration, heartbeats, fencing and controlled shutdown in KRaft mode (KIP-631). */
#include "sim/controller/controller.h"
#include "sim/controller/election_tasks.h"
#include "sim/node/membership.h"
#include "sim/node/network.h"
#include "sim/node/out_of_touch.h"
#include "sim/node/process.h"
#include "sim/node/quorum.h"
#include "sim/state/health.h"
#include "sim/state/links.h"

static const fl_time fence_gap = 10 * FL_MILLISECOND;
static const fl_time first_retry = 100 * FL_MILLISECOND;
static const fl_time shutdown_recheck = 50 * FL_MILLISECOND;
static const fl_time raft_request_timeout = 2 * FL_SECOND; /* controller.quorum.request.timeout.ms */
enum { SHUTDOWNS_PER_LATE_PEER = 20 };                     /* 3 of 57 in our drills */

static fl_time heartbeat_interval(const fl_sim *sim) {
    return fl_max(fl_from_ms(sim->config.broker_heartbeat_interval_ms), 1);
}

static fl_time session_timeout(const fl_sim *sim) {
    return fl_from_ms(sim->config.broker_session_timeout_ms);
}

static fl_time session_end(const fl_sim *sim, const fl_broker *broker) {
    return broker->last_heartbeat + session_timeout(sim);
}

static bool awaits_fencing(const fl_broker *broker) {
    return !broker->fenced && !broker->heartbeating && broker->record == FL_NO_RECORD;
}

/* When the controller notices that a session has ended. */
static fl_time fence_time(const fl_sim *sim, fl_time end) {
    if (!fl_has_rule(sim->rules, FL_RULE_PERIODIC_TASKS)) {
        return fl_max(end + 1, sim->now);
    }
    fl_time after = fl_max(end, fl_max(sim->now, sim->fence_origin) - 1);
    return fl_tick_after(sim->fence_origin, fl_max(session_timeout(sim) / 8, 1), after);
}

/* The first attempt to register at or after `time`. A process that is refused for too long exits, and is restarted. */
static fl_time next_registration(const fl_sim *sim, const fl_broker *broker, fl_time time) {
    fl_time patience = fl_max(fl_from_ms(sim->config.initial_broker_registration_timeout_ms), 1);
    fl_time cycle = patience + fl_quantile(&sim->config.startup, 0.5);
    fl_time up_at = fl_tick_before(broker->up_at, cycle, time);
    fl_time attempt = fl_tick_after(up_at, heartbeat_interval(sim), time - 1);
    if (!fl_has_rule(sim->rules, FL_RULE_STEADY_RETRY)) {
        fl_time longest = session_timeout(sim) / (fl_has_rule(sim->rules, FL_RULE_HALF_SESSION_BACKOFF) ? 2 : 1);
        attempt = up_at;
        for (fl_time backoff = first_retry; attempt < time; backoff = fl_min(2 * backoff, FL_NEVER)) {
            attempt += fl_min(backoff, fl_max(longest, first_retry));
        }
    }
    return attempt - up_at <= patience ? attempt : up_at + cycle;
}

static bool has_news(const fl_broker *broker) {
    return !broker->heartbeating || broker->stale || broker->has_proposals || broker->phase == FL_STOPPING ||
           (broker->phase >= FL_READY && (broker->fenced || broker->offline_dirs != broker->reported_dirs));
}

static fl_time next_contact(const fl_sim *sim, const fl_broker *broker) {
    if (broker->record != FL_NO_RECORD) {
        return FL_NEVER;
    }
    if (broker->stale && sim->now < broker->heard_from && broker->hears_from < broker->heard_from) {
        return fl_max(broker->hears_from, sim->now);
    }
    if (broker->phase != FL_REGISTERING) {
        fl_time due = broker->heard_from > broker->last_heartbeat && broker->heard_from >= sim->now
                          ? broker->heard_from
                          : fl_next_heartbeat(sim, broker, heartbeat_interval(sim));
        return has_news(broker) ? due : FL_NEVER;
    }
    /* DUPLICATE_BROKER_REGISTRATION, while the last process's session lives. */
    fl_time free_at = broker->has_session ? fl_max(session_end(sim, broker) + 1, sim->now) : sim->now;
    return next_registration(sim, broker, fl_max(free_at, broker->heard_from));
}

/* What a broker sent into a cut is resent by TCP, or on a new connection. The heartbeat channel is patient for half a
 * session (NodeToControllerChannelManager). */
FL_RARE static void mind_cut(fl_sim *sim, int32_t node, bool in_contact) {
    fl_broker *broker = &sim->nodes[node];
    fl_time since = broker->cut_off_at;
    bool cut = !in_contact && fl_is_running(broker) && sim->quorum_leader != FL_NO_NODE;
    broker->cut_off_at = !cut ? 0 : since ? since : fl_max(sim->now, 1);
    broker->heard_from = 0;
    if (cut && !since && broker->heartbeating) {
        broker->unsent_at = fl_tick_after(broker->heartbeat_origin, heartbeat_interval(sim), sim->now);
        broker->orphan_at = FL_NEVER;
    }
    if (in_contact) {
        fl_time sent_at = fl_tick_after(broker->heartbeat_origin, heartbeat_interval(sim), since);
        broker->hears_from = fl_time_of_getting_through(sim, node, since, raft_request_timeout);
        broker->heard_from = fl_time_of_getting_through(sim, node, sent_at, session_timeout(sim) / 2);
        bool held = broker->unsent_at && broker->unsent_at < sim->now;
        broker->orphan_at = held ? fl_time_of_orphan(sim, node, broker->unsent_at) : 0;
    }
}

/* A heartbeat that went into a cut outlives its process, if its host stays up. */
FL_RARE static fl_time next_orphan(const fl_sim *sim, int32_t node) {
    const fl_broker *broker = &sim->nodes[node];
    bool passes = broker->phase == FL_DOWN && broker->record == FL_NO_RECORD && sim->controller != FL_NO_NODE &&
                  !broker->power_cuts && fl_reaches_voter(sim, node, sim->controller) &&
                  sim->activated_at < broker->unsent_at;
    return passes ? fl_time_of_orphan(sim, node, broker->unsent_at) : FL_NEVER;
}

/* BrokerHeartbeatManager.calculateNextBrokerState takes it for a live broker's. */
static void hear_orphan(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    broker->unsent_at = 0;
    broker->has_session = true;
    broker->last_heartbeat = sim->now;
    if (broker->fenced) {
        broker->haunts = true;
        fl_controller_decide(sim, node, FL_UNFENCE);
    }
}

/* After any change to a broker. Once it is out of contact its heartbeats stop, and its session begins to run out. */
static void review(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    bool in_contact = fl_reaches_quorum(sim, node);
    if (broker->cut_off_at || (!in_contact && (sim->cut_count || broker->heard_from))) {
        mind_cut(sim, node, in_contact);
    }
    if (!in_contact) {
        fl_stop_heartbeats(sim, broker, heartbeat_interval(sim));
        if (broker->pauses || sim->controller != FL_NO_NODE) {
            fl_metadata_freeze(sim, node);
        }
    } else if (broker->logs == FL_LOGS_CLOSED) {
        fl_process_load(sim, node); /* It reads the metadata log, and acts on it, whether or not it is registered. */
    }
    if (awaits_fencing(broker) && sim->controller != FL_NO_NODE) {
        fl_schedule_by(sim, FL_TIMER_SESSIONS, fence_time(sim, session_end(sim, broker)));
    }
    fl_time due = in_contact ? next_contact(sim, broker) : broker->unsent_at ? next_orphan(sim, node) : FL_NEVER;
    fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_HEARTBEAT), due);
}

/* Every active broker must report that it has seen the leaders move, so a dead one holds a shutdown back. So does one
 * that was just unfenced: BrokerHeartbeatManager.register forgets its report. */
static bool all_peers_report(const fl_sim *sim) {
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        const fl_broker *peer = &sim->nodes[node];
        bool is_new = peer->admitted_at && sim->now < peer->admitted_at + heartbeat_interval(sim);
        if (!peer->fenced && !peer->shutting_down && (!peer->heartbeating || is_new)) {
            return false;
        }
    }
    return true;
}

/* A peer whose heartbeat just misses the news reports an interval later. */
static bool has_late_peer(fl_sim *sim, int32_t node) {
    return sim->nodes[node].shutdown_tries++ == 0 && sim->cluster->broker_count > 1 &&
           fl_jitter(sim, node, sim->now, SHUTDOWNS_PER_LATE_PEER) == 0;
}

static void ask_to_stop(fl_sim *sim, int32_t node) {
    const fl_broker *broker = &sim->nodes[node];
    if (broker->fenced) {
        fl_process_exit(sim, node, true);
    } else if (!broker->shutting_down) {
        fl_controller_decide(sim, node, fl_leads_any(sim, node, 1) ? FL_SHUT_DOWN : FL_FENCE);
    } else if (!has_late_peer(sim, node) && all_peers_report(sim)) {
        fl_controller_decide(sim, node, FL_FENCE);
    }
}

static void heartbeat(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    if (broker->phase == FL_DOWN || sim->now < broker->heard_from) {
        (broker->phase == FL_DOWN ? hear_orphan : fl_metadata_exchange)(sim, node);
        review(sim, node);
        return;
    }
    broker->heartbeat_origin = sim->now == broker->heard_from ? sim->now : broker->heartbeat_origin;
    broker->heartbeating = broker->has_session = broker->phase != FL_REGISTERING;
    broker->last_heartbeat = broker->heartbeating ? sim->now : broker->last_heartbeat;
    fl_metadata_exchange(sim, node);
    if (broker->phase == FL_REGISTERING) {
        fl_controller_decide(sim, node, FL_REGISTER);
    } else if (broker->phase == FL_STOPPING) {
        ask_to_stop(sim, node);
    } else if (broker->phase >= FL_READY && broker->offline_dirs != broker->reported_dirs) {
        fl_controller_decide(sim, node, FL_DIRS_OFFLINE);
    } else if (broker->phase >= FL_READY && broker->fenced) {
        fl_controller_decide(sim, node, FL_UNFENCE);
    }
    review(sim, node);
}

/* Kafka 4 keeps sessions in hash order and fences one broker in each run; before that, the oldest went first, and
 * sessions that a new controller began together in any order. */
static double fencing_rank(const fl_sim *sim, int32_t node) {
    fl_time last = sim->nodes[node].last_heartbeat;
    fl_time tie = fl_jitter(sim, node, last, UINT32_MAX);
    return (fl_has_rule(sim->rules, FL_RULE_PERIODIC_TASKS) ? 0 : (double)(last - sim->now)) + (double)tie * 0x1p-32;
}

static void expire_sessions(fl_sim *sim) {
    int32_t chosen = FL_NO_NODE;
    fl_time next_end = FL_NEVER;
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        if (!awaits_fencing(&sim->nodes[node])) {
            continue;
        }
        int32_t spared = node;
        if (session_end(sim, &sim->nodes[node]) < sim->now &&
            (chosen == FL_NO_NODE || fencing_rank(sim, node) < fencing_rank(sim, chosen))) {
            spared = chosen;
            chosen = node;
        }
        next_end = spared == FL_NO_NODE ? next_end : fl_min(next_end, session_end(sim, &sim->nodes[spared]));
    }
    if (chosen != FL_NO_NODE) {
        sim->cause = sim->nodes[chosen].lost_by;
        sim->fence_origin = sim->now + fence_gap;
        fl_controller_decide(sim, chosen, FL_FENCE);
        review(sim, chosen);
    }
    fl_schedule(sim, FL_TIMER_SESSIONS, next_end == FL_NEVER ? FL_NEVER : fence_time(sim, next_end));
}

static void committed(fl_sim *sim, int32_t node, fl_broker_record record) {
    fl_broker *broker = &sim->nodes[node];
    if (record == FL_REGISTER) {
        broker->reported_dirs = 0;
        broker->unsent_at = 0;
        broker->haunts = false;
        fl_update_health(sim, node);
        broker->heartbeating = broker->has_session = true;
        broker->phase = broker->logs == FL_LOGS_OPEN ? FL_READY : FL_LOADING;
        broker->last_heartbeat = sim->now;
        fl_hurry_heartbeat(sim, node);
    } else if (record == FL_SHUT_DOWN && broker->heartbeating) {
        /* It asks again at once, too soon for its peers to have reported, and then at the usual interval. */
        broker->heartbeat_origin = sim->now + shutdown_recheck + heartbeat_interval(sim);
    } else if (record == FL_DIRS_OFFLINE && broker->fenced) {
        fl_hurry_heartbeat(sim, node);
    } else if (record == FL_FENCE) {
        broker->has_session &= fl_has_rule(sim->rules, FL_RULE_SESSION_OUTLIVES_FENCE);
        if (broker->phase == FL_STOPPING && broker->heartbeating) {
            fl_process_exit(sim, node, true);
        }
    }
}

/* A sole voter that thaws finds sessions over. Its check races with the queued heartbeats, and fences one broker if it
 * wins, as it did in 2 of our 3 drills. */
static void thaw(fl_sim *sim) {
    if (fl_jitter(sim, sim->controller, sim->now, 3)) {
        expire_sessions(sim);
    }
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        fl_broker *broker = &sim->nodes[node];
        if (broker->outlived_quorum) {
            broker->last_heartbeat = sim->now;
            fl_hurry_heartbeat(sim, node);
        }
    }
}

static void quorum_changed(fl_sim *sim, bool fresh) {
    if (sim->quorum_leader == FL_NO_NODE) {
        for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
            sim->nodes[node].outlived_quorum = sim->nodes[node].heartbeating;
        }
        fl_controller_lose(sim);
        fl_schedule(sim, FL_TIMER_SESSIONS, FL_NEVER);
        fl_review_all_brokers(sim);
        return;
    }
    /* Sessions live in memory: every unfenced broker, dead or alive, gets a new one. */
    for (int32_t node = 0; fresh && node < sim->cluster->broker_count; node++) {
        sim->nodes[node].has_session = !sim->nodes[node].fenced;
        sim->nodes[node].last_heartbeat = sim->now;
        sim->fence_origin = sim->now + 1; /* The task starts just after the sessions do. */
    }
    /* Those that it cannot reach must be known before it changes anything. */
    sim->controller = sim->quorum_leader;
    fl_review_all_brokers(sim);
    fl_controller_activate(sim, sim->quorum_leader, fresh);
    fl_elect_all_overdue(sim);
    if (!fresh && sim->voter_count == 1) {
        thaw(sim);
    }
}

/* RequestManager.findReadyBootstrapServer: a new process asks voters at random who leads, and waits for each that is
 * silent. */
FL_RARE static fl_time time_lost_on_silent_voters(const fl_sim *sim, int32_t node) {
    fl_time lost = 0;
    for (int32_t tried = 1; tried < sim->voter_count; tried++, lost += raft_request_timeout) {
        int32_t voter = sim->voters[fl_jitter(sim, node, sim->now + tried, (uint32_t)sim->voter_count)];
        if (!sim->nodes[voter].power_cuts && !sim->nodes[voter].pauses && fl_reaches_voter(sim, node, voter)) {
            break;
        }
    }
    return lost;
}

static void started(fl_sim *sim, int32_t node) {
    sim->nodes[node].phase = FL_REGISTERING;
    fl_time lost = sim->cluster->nodes[node].voter ? 0 : time_lost_on_silent_voters(sim, node);
    if (lost) {
        sim->nodes[node].heard_from = sim->now + lost;
    }
}

static void loaded(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    if (broker->phase == FL_LOADING) {
        broker->phase = FL_READY;
        fl_hurry_heartbeat(sim, node);
    } else if (broker->record != FL_REGISTER) {
        if (fl_fresh_dirs(sim, node) && sim->controller != FL_NO_NODE && fl_reaches_quorum(sim, node)) {
            fl_controller_assign_dirs(sim, node);
        }
        broker->follows_early = true;
        broker->admitted_at = sim->now;
        fl_node_changed(sim, node);
    }
}

static void exiting(fl_sim *sim, int32_t node, bool graceful) {
    (void)graceful;
    fl_broker *broker = &sim->nodes[node];
    fl_stop_heartbeats(sim, broker, heartbeat_interval(sim));
    if (broker->power_cuts || broker->unsent_at > sim->now || broker->orphan_at <= sim->now) {
        broker->unsent_at = 0;
    }
    if (broker->record == FL_REGISTER && !broker->fenced) {
        fl_controller_decide(sim, node, FL_FENCE); /* Its last session is over, or it could not have registered. */
    } else if (broker->record == FL_REGISTER) {
        broker->record = FL_NO_RECORD;
        fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_COMMIT), FL_NEVER);
    }
}

const fl_membership fl_kraft_membership = {.review = review,
                                           .quorum_changed = quorum_changed,
                                           .committed = committed,
                                           .started = started,
                                           .loaded = loaded,
                                           .exiting = exiting,
                                           .heartbeat = heartbeat,
                                           .expire_sessions = expire_sessions};
