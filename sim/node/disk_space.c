#include "sim/node/disk_space.h"

#include "sim/log/log.h"
#include "sim/measure/events.h"
#include "sim/node/disks.h"
#include "sim/node/update.h"

static const fl_time least_wait = 100 * FL_MILLISECOND, longest_idle_wait = FL_MINUTE;

/* Bytes, and bytes a microsecond at most. */
typedef struct {
    double used, inflow;
    double held_up; /* what would flow in, if its partitions took writes */
} dir_use;

void fl_watch_disks(fl_sim *sim) {
    sim->watches_disks = isfinite(sim->config.disk);
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        fl_note_disk_use(sim, node);
    }
}

static void measure(fl_sim *sim, int32_t node, dir_use dirs[FL_LOG_DIRS_MAX]) {
    uint64_t receiving = 0;
    FL_EACH_HELD(held, &sim->holdings, node) {
        fl_visit visit;
        fl_visit_begin(&visit, sim, held->partition);
        unsigned dir = sim->dirs[held->first_slot + held->slot];
        fl_log_size size = fl_log_size_of(&visit, held->slot);
        dirs[dir].used += size.bytes;
        if (size.can_grow && fl_set_has(visit.state->assigned, held->slot)) {
            /* Keyless records may turn to it, but no more than its topic has. */
            double rate =
                fl_lesser(visit.partition->rate * fl_greater(visit.topic->slope[true], 1), visit.topic->total_rate);
            bool written = visit.roles->flowing && fl_set_has(visit.roles->leading | fl_following(&visit), held->slot);
            *(written ? &dirs[dir].inflow : &dirs[dir].held_up) +=
                rate * visit.topic->record_size * (1 + sim->config.daily_swing);
            receiving |= (uint64_t)fl_set_has(visit.roles->catching_up, held->slot) << dir;
        }
    }
    const fl_fetcher *fetcher = &sim->nodes[node].fetcher;
    double copying = fetcher->takers[FL_UNTHROTTLED] ? INFINITY
                     : fetcher->takers[FL_THROTTLED] ? sim->nodes[node].throttle
                                                     : 0;
    for (int dir = 0; dir < sim->config.log_dirs; dir++) {
        dirs[dir].inflow += receiving >> dir & 1 ? fl_lesser(copying, sim->config.bandwidth / FL_SECOND) : 0;
    }
}

/* LogDirFailureChannel, after an IOException. */
static void fill(fl_sim *sim, int32_t node, int dir) {
    fl_broker *broker = &sim->nodes[node];
    sim->cause = broker->fetcher.receiving ? broker->fetcher.cause : (fl_cause){FL_NO_CAUSE, FL_NO_FAULT};
    fl_emit(sim, FL_EVENT_DISK_FULL, FL_REASON_NONE, node);
    fl_schedule_by(sim, fl_timer_of_node(node, FL_TIMER_DISK_GROWTH),
                   sim->now + fl_draw_time(sim, &sim->config.disk_full_delay, FL_DRAW_DISK_GROWTH, node));
    broker->full_dirs |= UINT64_C(1) << dir;
    fl_dir_fail(sim, node, dir, false);
}

void fl_check_disk_space(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    if (broker->logs != FL_LOGS_OPEN || broker->pauses) {
        return;
    }
    dir_use dirs[FL_LOG_DIRS_MAX] = {0};
    measure(sim, node, dirs);
    double capacity = ldexp(sim->config.disk, broker->disk_doublings) / (double)sim->config.log_dirs;
    fl_time wait = FL_NEVER;
    bool written = false;
    for (int dir = 0; dir < sim->config.log_dirs && broker->logs == FL_LOGS_OPEN; dir++) {
        double room = capacity - dirs[dir].used;
        if (broker->offline_dirs >> dir & 1) {
            continue;
        }
        if (room < (dirs[dir].inflow + dirs[dir].held_up) * (double)least_wait) {
            fill(sim, node, dir);
        } else if (dirs[dir].inflow + dirs[dir].held_up > 0) {
            wait = fl_min(wait, fl_from_us(room / (dirs[dir].inflow + dirs[dir].held_up)));
            written |= dirs[dir].inflow >= dirs[dir].held_up;
        }
    }
    /* A nearly full disk may wait long for its partitions to take writes again. */
    broker->disk_idle_for = written ? 0 : fl_min(2 * broker->disk_idle_for + least_wait, longest_idle_wait);
    wait = fl_max(wait, fl_max(least_wait, broker->disk_idle_for));
    fl_schedule_by(sim, fl_timer_of_node(node, FL_TIMER_DISK_SPACE), sim->now + wait);
}

void fl_grow_disk(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    fl_emit(sim, FL_EVENT_DISK_GROWN, FL_REASON_NONE, node);
    broker->disk_doublings++;
    for (; broker->full_dirs; broker->full_dirs &= broker->full_dirs - 1) {
        fl_dir_repair(sim, node, __builtin_ctzll(broker->full_dirs));
    }
}
