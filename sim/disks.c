#include "sim/disks.h"

#include "sim/log.h"
#include "sim/membership.h"
#include "sim/page_cache.h"
#include "sim/process.h"

enum { ALL_DIRS = -1, METADATA_DIR = 0 };

/* The replicas neither lead nor follow by now. */
static void cut_logs(fl_sim *sim, int32_t node, int dir, fl_reason reason) {
    fl_broker *broker = &sim->nodes[node];
    if (reason == FL_REASON_DISK_LOSS && fl_has_rule(sim->rules, FL_RULE_DIRECTORY_IDS)) {
        broker->fresh_dirs |= dir == ALL_DIRS ? UINT64_MAX : UINT64_C(1) << dir;
    }
    for (int32_t i = 0; i < broker->replica_count; i++) {
        fl_held_replica held = broker->replicas[i];
        if (dir == ALL_DIRS || sim->dirs[sim->partitions[held.partition].first_slot + held.slot] == dir) {
            fl_visit visit;
            fl_visit_begin(&visit, sim, held.partition);
            bool wiped = reason != FL_REASON_POWER_LOSS;
            fl_log_cut(&visit, held.slot, wiped ? 0 : fl_durable_end(&visit, held.slot, broker->flushed_at), reason);
            fl_visit_end(&visit);
        }
    }
}

void fl_lose_power(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    broker->unpowered = true;
    fl_process_exit(sim, node, false);
    cut_logs(sim, node, ALL_DIRS, FL_REASON_POWER_LOSS);
    broker->flushed_at = sim->now;
}

void fl_lose_disks(fl_sim *sim, int32_t node) {
    fl_process_exit(sim, node, false);
    sim->nodes[node].clean_exit = false;
    cut_logs(sim, node, ALL_DIRS, FL_REASON_DISK_LOSS);
}

static bool cannot_run(const fl_sim *sim, const fl_broker *broker) {
    int failed = 0;
    for (int dir = 0; dir < sim->config.log_dirs; dir++) {
        failed += broker->dir_faults[dir] > 0;
    }
    return failed == sim->config.log_dirs || (failed && !fl_has_rule(sim->rules, FL_RULE_SEVERAL_LOG_DIRS)) ||
           (sim->cluster->mode == FL_KRAFT && broker->dir_faults[METADATA_DIR]);
}

void fl_dir_fail(fl_sim *sim, int32_t node, int dir, bool wiped) {
    fl_broker *broker = &sim->nodes[node];
    bool held = cannot_run(sim, broker);
    broker->dir_faults[dir]++;
    broker->offline_dirs |= UINT64_C(1) << dir;
    broker->clean_exit = false;
    if (!held && cannot_run(sim, broker)) {
        fl_process_hold(sim, node);
    }
    if (cannot_run(sim, broker) ||
        (broker->logs != FL_LOGS_CLOSED && __builtin_popcountll(broker->offline_dirs) == sim->config.log_dirs)) {
        fl_process_exit(sim, node, false);
    } else if (broker->phase >= FL_SERVING) {
        fl_node_changed(sim, node);
        fl_hurry_heartbeat(sim, node);
        if (sim->cluster->mode == FL_KRAFT && broker->offline_dirs != broker->reported_dirs) {
            fl_time deadline = sim->now + fl_from_ms(sim->config.log_dir_failure_timeout_ms);
            fl_schedule_by(sim, fl_timer_of_node(node, FL_TIMER_DIR_REPORT), deadline);
        }
    } else {
        fl_node_changed(sim, node);
    }
    if (wiped) {
        cut_logs(sim, node, dir, FL_REASON_DISK_LOSS);
    }
}

void fl_dir_repair(fl_sim *sim, int32_t node, int dir) {
    fl_broker *broker = &sim->nodes[node];
    bool held = cannot_run(sim, broker);
    broker->dir_faults[dir]--;
    if (held && !cannot_run(sim, broker)) {
        fl_process_release(sim, node);
    } else if (!broker->dir_faults[dir] && broker->logs != FL_LOGS_CLOSED) {
        fl_process_stop(sim, node);
    }
}
