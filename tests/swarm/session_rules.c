/* session_rules.c: a broker's session lasts its timeout, and the controller takes its time over each record. */
#include "sim/state/links.h"
#include "tests/swarm/watch.h"

static const fl_time zookeeper_tick = 2 * FL_SECOND;
static const fl_time fence_gap = 10 * FL_MILLISECOND;        /* between brokers that are fenced one at a time */
static const fl_time shutdown_recheck = 50 * FL_MILLISECOND; /* which puts off a stopping broker's next heartbeat */

static const char session_rule[] = "a session lasts its timeout";
static const char commit_rule[] = "a record takes the commit delay";

static fl_deadline about(const char *rule, int32_t node) {
    return (fl_deadline){rule, FL_NO_PARTITION, node};
}
static const fl_time longest_between_syns = 16 * FL_SECOND;

static bool is_kraft(const fl_sim *sim) {
    return sim->cluster->mode == FL_KRAFT;
}

static fl_time session_timeout(const fl_sim *sim) {
    return fl_from_ms(is_kraft(sim) ? sim->config.broker_session_timeout_ms : sim->config.zookeeper_session_timeout_ms);
}

static fl_time heartbeat_interval(const fl_sim *sim) {
    return is_kraft(sim) ? fl_from_ms(sim->config.broker_heartbeat_interval_ms) : session_timeout(sim) / 3;
}

/* A session, and the next look at sessions. */
static fl_time longest_session(const fl_sim *sim) {
    if (!is_kraft(sim)) {
        return session_timeout(sim) + zookeeper_tick;
    }
    fl_time period = fl_has_rule(sim->rules, FL_RULE_PERIODIC_TASKS) ? session_timeout(sim) / 8 : 0;
    return session_timeout(sim) + period + sim->cluster->broker_count * fence_gap;
}

/* Behind a record about every other broker. */
static fl_time longest_commit(const fl_sim *sim) {
    return sim->config.commit_delay + sim->cluster->slot_count * sim->config.change_per_partition;
}

static bool reaches_quorum(const fl_sim *sim, int32_t node) {
    return fl_is_running(&sim->nodes[node]) && sim->quorum_leader != FL_NO_NODE &&
           fl_reaches_voter(sim, node, sim->quorum_leader) && sim->now > sim->nodes[node].heard_from;
}

static bool is_in_contact(const fl_sim *sim, int32_t node) {
    return reaches_quorum(sim, node) && sim->nodes[node].phase >= (is_kraft(sim) ? FL_LOADING : FL_READY);
}

/* A broker that has been in contact for a whole interval has sent a heartbeat in it, unless it awaits a verdict. */
static void note_heartbeats(fl_watch *watch, const fl_sim *sim, int32_t node) {
    fl_node_watch *seen = &watch->nodes[node];
    const fl_broker *broker = &sim->nodes[node];
    if (!is_in_contact(sim, node) || (is_kraft(sim) && broker->record != FL_NO_RECORD)) {
        seen->in_contact_since = watch->now;
    } else if (watch->now - seen->in_contact_since > heartbeat_interval(sim)) {
        seen->heard_at = MAX(seen->heard_at, watch->now - heartbeat_interval(sim));
    }
}

/* A refused process tries again within a session, or gives up and is restarted. */
static void check_registration(fl_watch *watch, const fl_sim *sim, int32_t node) {
    const fl_broker *broker = &sim->nodes[node];
    fl_node_watch *seen = &watch->nodes[node];
    bool idle = reaches_quorum(sim, node) && broker->record == FL_NO_RECORD;
    fl_wait_at_most(watch, about("a new process registers once the old session is over", node), &seen->registering,
                    idle && broker->phase == FL_REGISTERING,
                    longest_session(sim) + session_timeout(sim) + fl_quantile(&sim->config.startup, 1 - 1e-9));
    fl_wait_at_most(watch, about("a heartbeat unfences a broker that is ready", node), &seen->ready,
                    is_kraft(sim) && idle && broker->phase >= FL_READY && broker->fenced,
                    heartbeat_interval(sim) + shutdown_recheck);
}

void fl_sessions_pass_time(fl_watch *watch, int32_t node) {
    const fl_sim *sim = watch->before.sim;
    const fl_broker *broker = &sim->nodes[node];
    fl_node_watch *seen = &watch->nodes[node];
    note_heartbeats(watch, sim, node);
    bool silent = sim->quorum_leader != FL_NO_NODE && !is_in_contact(sim, node);
    bool alive = is_kraft(sim) ? !broker->fenced && broker->record == FL_NO_RECORD : broker->has_session;
    fl_wait_at_most(watch, about(session_rule, node), &seen->silent, silent && alive, longest_session(sim));
    fl_wait_at_most(watch, about(commit_rule, node), &seen->record, broker->record != FL_NO_RECORD,
                    longest_commit(sim));
    fl_wait_at_most(watch, about("a silent broker is fenced in time", node), &seen->unfenced_while_silent,
                    silent && !broker->fenced && sim->controller != FL_NO_NODE,
                    longest_session(sim) + 2 * longest_commit(sim));
    FL_REQUIRE(broker->heard_from <= sim->now + longest_between_syns + session_timeout(sim) + heartbeat_interval(sim),
               watch, FL_NO_PARTITION, "a broker gets through soon after a cut", "%d does not",
               sim->cluster->nodes[node].id);
    check_registration(watch, sim, node);
}

/* Whether this step took the session for over, although the broker had not closed it. */
static bool session_expired(const fl_watch *watch, const fl_broker *was, const fl_broker *is, int32_t node) {
    if (!is_kraft(watch->after.sim)) {
        return was->has_session && !is->has_session && watch->nodes[node].news.exited != FL_REASON_CLEAN;
    }
    bool asked = is->phase == FL_STOPPING && is->heartbeating;
    bool decided = is->record != was->record && (is->record == FL_REGISTER || (is->record == FL_FENCE && !asked));
    return decided && !is->fenced;
}

void fl_sessions_follow_step(fl_watch *watch, int32_t node) {
    const fl_sim *sim = watch->after.sim;
    const fl_broker *was = &watch->before.sim->nodes[node];
    fl_node_watch *seen = &watch->nodes[node];
    if (was->unsent_at && was->phase == FL_DOWN && sim->nodes[node].last_heartbeat == watch->now) {
        /* A heartbeat has outlived its process. */
        seen->silent.renewed = seen->unfenced_while_silent.renewed = watch->now;
    }
    if (session_expired(watch, was, &sim->nodes[node], node)) {
        fl_wait_at_least(watch, about(session_rule, node), fl_wait_from(seen->heard_at), session_timeout(sim));
    }
    if (seen->news.committed && was->record != FL_NO_RECORD) {
        bool moves = (was->record == FL_FENCE || was->record == FL_SHUT_DOWN) && !was->fenced && !was->shutting_down;
        fl_time changes = moves ? fl_held_count(&sim->holdings, node) * sim->config.change_per_partition : 0;
        fl_wait_at_least(watch, about(commit_rule, node), seen->record, sim->config.commit_delay + changes);
    }
    if (seen->news.committed || was->record != sim->nodes[node].record) {
        seen->record = fl_wait_from(watch->now);
    }
    if (watch->controller.activated) {
        seen->record.renewed = watch->now;
    }
}
