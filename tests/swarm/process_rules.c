/* process_rules.c: how long a process takes to start, to open its logs, to stop, and to give up. */
#include "sim/log/log.h"
#include "tests/swarm/watch.h"

static const fl_time startup_jitter = 100 * FL_MILLISECOND, load_jitter = FL_SECOND;
static const fl_time longest_shutdown = 5 * FL_MINUTE;

static const char start_rule[] = "a process takes its startup time";
static const char load_rule[] = "logs take their time to open and recover";
static const char stop_rule[] = "a shutdown waits 5 minutes for the controller";
static const char supervisor_rule[] = "a supervisor kills a starting broker at its deadline";
static const char dir_rule[] = "a broker exits if it cannot report a failed directory in time";

static fl_deadline about(const char *rule, int32_t node) {
    return (fl_deadline){rule, FL_NO_PARTITION, node};
}

static fl_time load_time(const fl_sim *sim, int32_t node) {
    const fl_cluster_config *config = &sim->config;
    double threads = (double)(config->num_recovery_threads_per_data_dir * config->log_dirs);
    double time = 0;
    FL_EACH_HELD(held, &sim->holdings, node) {
        time += (double)config->load_per_partition / threads;
        time += sim->nodes[node].clean_exit ? 0 : fl_recovery_bytes(sim, *held) / config->recovery * FL_SECOND;
    }
    return sim->nodes[node].starts_at_once ? 0 : fl_from_us(time);
}

/* A process that starts once someone has lifted the deadline has none. */
static void check_supervisor_kills(fl_watch *watch, const fl_sim *sim, int32_t node) {
    fl_node_watch *seen = &watch->nodes[node];
    fl_phase phase = sim->nodes[node].phase;
    seen->first_killed_at = phase >= FL_SERVING ? 0 : seen->first_killed_at;
    bool lifted =
        seen->first_killed_at &&
        seen->supervised.renewed >= seen->first_killed_at + fl_quantile(&sim->config.restart_loop_delay, 1e-9);
    fl_wait_at_most(watch, about(supervisor_rule, node), &seen->supervised,
                    fl_is_broker(sim, node) && phase > FL_DOWN && phase < FL_SERVING,
                    lifted ? FL_NEVER : fl_quantile(&sim->config.startup_deadline, 1 - 1e-9));
}

static void check_kill(fl_watch *watch, const fl_cluster_config *config, int32_t node) {
    fl_node_watch *seen = &watch->nodes[node];
    fl_wait_at_least(watch, about(supervisor_rule, node), seen->supervised,
                     fl_quantile(&config->startup_deadline, 1e-9));
    seen->first_killed_at = seen->first_killed_at ? seen->first_killed_at : watch->now;
    FL_REQUIRE(seen->supervised.began <= seen->first_killed_at + fl_quantile(&config->restart_loop_delay, 1 - 1e-9),
               watch, FL_NO_PARTITION, supervisor_rule, "the deadline should have been lifted");
    seen->supervised = fl_wait_from(watch->now);
}

void fl_process_pass_time(fl_watch *watch, int32_t node) {
    const fl_cluster_config *config = &watch->before.sim->config;
    const fl_broker *broker = &watch->before.sim->nodes[node];
    fl_node_watch *seen = &watch->nodes[node];
    fl_wait_at_most(watch, about(start_rule, node), &seen->starting, broker->phase == FL_STARTING,
                    (broker->starts_at_once ? 0 : fl_quantile(&config->startup, 1 - 1e-9)) + startup_jitter);
    fl_wait_at_most(watch, about(load_rule, node), &seen->loading, broker->logs == FL_LOGS_OPENING,
                    seen->load_time + load_jitter + 1);
    check_supervisor_kills(watch, watch->before.sim, node);
    fl_wait_at_most(watch, about(stop_rule, node), &seen->stopping, broker->phase == FL_STOPPING, longest_shutdown);
    fl_wait_at_most(watch, about(dir_rule, node), &seen->unreported_dir, seen->has_unreported_dir,
                    fl_from_ms(config->log_dir_failure_timeout_ms));
}

/* A process that no fault has just struck ends only for these reasons. */
static void check_own_exit(fl_watch *watch, const fl_broker *was, int32_t node) {
    const fl_sim *sim = watch->after.sim;
    const fl_node_watch *seen = &watch->nodes[node];
    if (seen->news.exited == FL_REASON_UNCLEAN) {
        fl_wait_at_least(watch, about(dir_rule, node), seen->unreported_dir,
                         fl_from_ms(sim->config.log_dir_failure_timeout_ms));
    } else if (sim->cluster->mode == FL_KRAFT && was->phase == FL_STOPPING && !sim->nodes[node].fenced) {
        fl_wait_at_least(watch, about(stop_rule, node), seen->stopping, longest_shutdown);
    }
}

void fl_process_follow_step(fl_watch *watch, int32_t node) {
    const fl_sim *sim = watch->after.sim;
    const fl_broker *was = &watch->before.sim->nodes[node];
    const fl_broker *is = &sim->nodes[node];
    fl_node_watch *seen = &watch->nodes[node];
    if (seen->news.started) {
        fl_wait_at_least(watch, about(start_rule, node), seen->starting,
                         was->starts_at_once ? 0 : fl_quantile(&sim->config.startup, 1e-9));
        seen->started_at = watch->now;
    }
    if (was->logs == FL_LOGS_OPENING && is->logs == FL_LOGS_OPEN) {
        fl_wait_at_least(watch, about(load_rule, node), seen->loading, seen->load_time - 1);
    } else if (was->logs != FL_LOGS_OPENING && is->logs == FL_LOGS_OPENING) {
        seen->load_time = load_time(sim, node);
    }
    if (seen->news.missed_deadline) {
        check_kill(watch, &sim->config, node);
    }
    if (seen->news.struck) {
        seen->supervised.renewed = watch->now;
        seen->starting.renewed = seen->retransmitting.renewed = seen->stuck.renewed = watch->now;
    } else if (seen->news.exited) {
        check_own_exit(watch, was, node);
    }
    seen->has_unreported_dir |= seen->news.dir_failed && was->phase >= FL_SERVING;
    seen->has_unreported_dir &= fl_has_rule(sim->rules, FL_RULE_DIR_FAILURE_TIMEOUT) && is->phase >= FL_SERVING &&
                                is->offline_dirs != is->reported_dirs;
}
