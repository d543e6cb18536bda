#include "sim/node/process.h"

#include "sim/clients/routing.h"
#include "sim/log/log.h"
#include "sim/measure/events.h"
#include "sim/node/membership.h"
#include "sim/node/quorum.h"
#include "sim/node/walks.h"
#include "sim/state/health.h"
#include "sim/state/links.h"

/* Processes that start together come up, and open their logs, in any order. */
static const uint32_t startup_jitter = 100 * FL_MILLISECOND, load_jitter = 200 * FL_MILLISECOND;
/* A cold JVM adds to the latter. In our drills that differed more between runs than within one. */
static const uint32_t longest_warm_up = 800 * FL_MILLISECOND;
static const fl_time thaw_time = 100 * FL_MILLISECOND;
static const fl_time shutdown_deadline = 5 * FL_MINUTE;

static bool takes_part(fl_health health) {
    return (health >> FL_LANE_SERVING | health >> FL_LANE_FETCHING) & 1;
}

void fl_node_changed(fl_sim *sim, int32_t node) {
    fl_health before = sim->health[node];
    bool held_clients = sim->applications.clienteles && sim->nodes[node].silent_since != FL_NEVER;
    fl_update_health(sim, node);
    if (sim->cluster->nodes[node].voter) {
        fl_quorum_review(sim);
    }
    if (fl_is_broker(sim, node)) {
        sim->membership->review(sim, node);
        /* A broker that serves nothing matters only to clients that still wait for it. */
        fl_health either = before | sim->health[node];
        if (takes_part(either) || held_clients || sim->alarms.heap.count ||
            fl_timers_due(&sim->timers, fl_timer_of_node(node, FL_TIMER_WAKE)) < FL_NEVER) {
            bool gone = !takes_part(sim->health[node]) && !(either >> FL_LANE_UNUSUAL & 1);
            (gone ? fl_visit_departing : fl_visit_broker)(sim, node, NULL, NULL);
        }
    }
}

static void start_if_free(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    if (broker->phase == FL_DOWN && !broker->holds) {
        broker->phase = FL_STARTING;
        fl_time startup = broker->starts_at_once ? 0 : fl_draw_time(sim, &sim->config.startup, FL_DRAW_STARTUP, node);
        fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_PROCESS),
                    sim->now + startup + fl_jitter(sim, node, sim->now, startup_jitter));
        bool lifted = broker->deadline_lifted_at && sim->now >= broker->deadline_lifted_at;
        if (fl_is_broker(sim, node) && !lifted) {
            fl_schedule(
                sim, fl_timer_of_node(node, FL_TIMER_SUPERVISOR),
                sim->now + fl_max(fl_draw_time(sim, &sim->config.startup_deadline, FL_DRAW_DEADLINE, node), FL_SECOND));
        }
        fl_node_changed(sim, node);
    }
}

void fl_process_miss_deadline(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    if (!broker->deadline_lifted_at) {
        broker->deadline_lifted_at =
            sim->now + fl_draw_time(sim, &sim->config.restart_loop_delay, FL_DRAW_RESTART_LOOP, node);
    }
    fl_emit(sim, FL_EVENT_DEADLINE_MISSED, FL_REASON_NONE, node);
    fl_process_exit(sim, node, false);
}

void fl_process_serve(fl_sim *sim, int32_t node) {
    sim->nodes[node].phase = FL_SERVING;
    sim->nodes[node].deadline_lifted_at = 0;
    fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_SUPERVISOR), FL_NEVER);
}

void fl_process_skip_startup(fl_sim *sim, int32_t node) {
    sim->nodes[node].starts_at_once = sim->nodes[node].holds == 1;
}

void fl_process_hold(fl_sim *sim, int32_t node) {
    sim->nodes[node].holds++;
}

void fl_process_release(fl_sim *sim, int32_t node) {
    sim->nodes[node].holds--;
    start_if_free(sim, node);
}

void fl_process_join(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    fl_emit(sim, FL_EVENT_JOINED, FL_REASON_NONE, node);
    broker->absent = false;
    broker->fresh_dirs = 0;
    broker->disk_doublings = 0;
    broker->deadline_lifted_at = 0;
    fl_process_release(sim, node);
}

void fl_process_retire(fl_sim *sim, int32_t node) {
    fl_emit(sim, FL_EVENT_RETIRED, FL_REASON_NONE, node);
    sim->nodes[node].absent = true;
    fl_process_hold(sim, node);
    fl_process_stop(sim, node);
}

void fl_process_exit(fl_sim *sim, int32_t node, bool graceful) {
    fl_broker *broker = &sim->nodes[node];
    if (broker->phase > FL_STARTING) {
        fl_emit(sim, FL_EVENT_EXIT, graceful ? FL_REASON_CLEAN : FL_REASON_UNCLEAN, node);
        if (fl_is_broker(sim, node) && broker->phase >= FL_SERVING && !broker->power_cuts &&
            !(fl_cut_from(sim, node) & FL_FROM_CLIENTS)) {
            fl_producers_disconnect(sim, node);
            fl_refresh_noted(sim);
        }
        fl_quorum_note_exit(sim, node, graceful);
        if (fl_is_broker(sim, node)) {
            sim->membership->exiting(sim, node, graceful);
        }
    }
    /* The clean shutdown file is deleted as the logs open, and holds the epoch of a registration. */
    if (broker->logs != FL_LOGS_CLOSED) {
        broker->clean_exit = graceful && !broker->offline_dirs && (broker->clean_exit || broker->phase >= FL_READY);
    }
    if (broker->logs == FL_LOGS_OPEN && graceful) {
        broker->flushed_at = sim->now;
    }
    broker->phase = FL_DOWN;
    broker->logs = FL_LOGS_CLOSED;
    broker->follows_early = broker->stale = broker->has_proposals = false;
    broker->alter_fails_at = 0;
    fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_PROCESS), FL_NEVER);
    broker->starts_at_once = false;
    fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_DIR_REPORT), FL_NEVER);
    fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_SUPERVISOR), FL_NEVER);
    fl_node_changed(sim, node);
    start_if_free(sim, node);
}

void fl_process_stop(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    if (broker->phase == FL_STOPPING) {
        return;
    }
    if (broker->phase != FL_SERVING || !fl_is_broker(sim, node) || !sim->config.controlled_shutdown_enable) {
        fl_process_exit(sim, node, true);
        return;
    }
    broker->phase = FL_STOPPING;
    broker->shutdown_tries = 0;
    broker->retry_at = sim->now + fl_jitter(sim, node, sim->now, FL_MILLISECOND);
    fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_PROCESS), sim->now + shutdown_deadline);
    if (broker->fenced || broker->session_lost) {
        fl_node_changed(sim, node); /* It is in no ISR, so it stops fetching now. */
    }
    fl_hurry_heartbeat(sim, node);
}

void fl_process_pause(fl_sim *sim, int32_t node, int change) {
    fl_broker *broker = &sim->nodes[node];
    broker->pauses += change;
    bool thaws = !broker->pauses && broker->phase >= FL_SERVING && fl_is_broker(sim, node);
    /* It reads the news within milliseconds, long before it could take a producer's whole backlog. */
    if (thaws) {
        broker->retransmitting = true;
        fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_RETRANSMIT), sim->now + thaw_time);
    }
    fl_node_changed(sim, node);
    if (thaws) {
        fl_note_disk_use(sim, node);
        fl_hurry_heartbeat(sim, node);
    }
}

void fl_process_load(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    const fl_cluster_config *config = &sim->config;
    double threads = (double)config->num_recovery_threads_per_data_dir * (double)config->log_dirs;
    double time = fl_held_count(&sim->holdings, node) * (double)config->load_per_partition / threads;
    if (!broker->clean_exit) {
        double bytes = 0;
        FL_EACH_HELD(held, &sim->holdings, node) {
            bytes += fl_recovery_bytes(sim, *held);
        }
        time += bytes / config->recovery * FL_SECOND;
    }
    broker->offline_dirs = 0;
    for (int dir = 0; dir < config->log_dirs; dir++) {
        broker->offline_dirs |= (uint64_t)(broker->dir_faults[dir] > 0) << dir;
    }
    broker->logs = FL_LOGS_OPENING;
    fl_update_health(sim, node);
    fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_PROCESS),
                sim->now + (broker->starts_at_once ? 0 : fl_from_us(time)) +
                    fl_skewed_jitter(sim, 0, 0, longest_warm_up) + fl_jitter(sim, node, sim->now, load_jitter));
}

void fl_process_advance(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    if (broker->phase == FL_STOPPING) {
        fl_process_exit(sim, node, true);
    } else if (broker->logs == FL_LOGS_OPENING) {
        broker->logs = FL_LOGS_OPEN;
        broker->flushed_at = sim->now;
        fl_note_disk_use(sim, node);
        sim->membership->loaded(sim, node);
    } else {
        fl_emit(sim, FL_EVENT_START, FL_REASON_NONE, node);
        broker->up_at = sim->now;
        broker->phase = FL_SERVING;
        if (fl_is_broker(sim, node)) {
            sim->membership->started(sim, node);
        }
        fl_node_changed(sim, node);
    }
}

bool fl_leads_any(const fl_sim *sim, int32_t node, int replicas) {
    FL_EACH_HELD(held, &sim->holdings, node) {
        const fl_partition_state *state = &sim->partitions[held->partition].state;
        if (state->leader == held->slot && fl_list_size(state->replicas) >= replicas) {
            return true;
        }
    }
    return false;
}
