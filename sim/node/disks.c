#include "sim/node/disks.h"

#include "sim/log/log.h"
#include "sim/log/page_cache.h"
#include "sim/node/membership.h"
#include "sim/node/network.h"
#include "sim/node/process.h"
#include "sim/node/quorum.h"
#include "sim/node/walks.h"

enum { ALL_DIRS = -1, METADATA_DIR = 0 };

typedef struct {
    int dir; /* or ALL_DIRS */
    fl_reason reason;
} damage;

/* The replica neither leads nor follows by now. */
static void cut_log(fl_visit *visit, int slot, const void *detail) {
    const damage *done = detail;
    const fl_sim *sim = visit->sim;
    if (done->dir == ALL_DIRS || sim->dirs[visit->partition->first_slot + slot] == done->dir) {
        fl_time flushed_at = sim->nodes[visit->nodes[slot]].flushed_at;
        int64_t end = done->reason == FL_REASON_POWER_LOSS ? fl_durable_end(visit, slot, flushed_at) : 0;
        fl_log_cut(visit, slot, end, done->reason);
    }
}

static void cut_logs(fl_sim *sim, int32_t node, int dir, fl_reason reason) {
    if (reason == FL_REASON_DISK_LOSS && fl_has_rule(sim->rules, FL_RULE_DIRECTORY_IDS)) {
        fl_broker *broker = &sim->nodes[node];
        broker->fresh_dirs = fl_fresh_dirs(sim, node) | (dir == ALL_DIRS ? UINT64_MAX : UINT64_C(1) << dir);
        broker->fresh_until = FL_NEVER;
    }
    fl_visit_broker(sim, node, cut_log, &(damage){dir, reason});
    if (reason == FL_REASON_DISK_LOSS && (dir == ALL_DIRS || (dir == METADATA_DIR && sim->cluster->mode == FL_KRAFT))) {
        fl_quorum_note_disk_loss(sim, node);
    }
}

void fl_orphan_logs(fl_sim *sim, int32_t node) {
    if (sim->metadata_lost && sim->nodes[node].phase == FL_STARTING) {
        cut_logs(sim, node, ALL_DIRS, FL_REASON_METADATA_LOST);
    }
}

void fl_lose_power(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    broker->power_cuts++;
    fl_process_exit(sim, node, false);
    cut_logs(sim, node, ALL_DIRS, FL_REASON_POWER_LOSS);
    broker->flushed_at = sim->now;
}

void fl_restore_power(fl_sim *sim, int32_t node) {
    if (--sim->nodes[node].power_cuts == 0) {
        if (fl_is_broker(sim, node)) {
            fl_await_retransmission(sim, node);
        }
        fl_node_changed(sim, node);
    }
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
        if (fl_has_rule(sim->rules, FL_RULE_DIR_FAILURE_TIMEOUT) && broker->offline_dirs != broker->reported_dirs) {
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
