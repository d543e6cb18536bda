#include "sim/state/health.h"

#include "sim/state/links.h"

void fl_update_health(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    unsigned cut_from = fl_cut_from(sim, node);
    bool serving = broker->phase >= FL_SERVING && !broker->pauses;
    bool usable = !broker->fenced && !broker->shutting_down && !broker->session_lost;
    bool fetching = serving ? broker->phase != FL_STOPPING || usable : broker->follows_early && !broker->pauses;
    bool unusual = cut_from || broker->stale || broker->retransmitting || broker->stuck.any || broker->slow_faults ||
                   broker->offline_dirs || broker->reported_dirs || broker->haunts;
    sim->health_updates++;
    sim->abnormal -= sim->health[node] != FL_NORMAL_HEALTH;
    sim->health[node] = (fl_health)serving << FL_LANE_SERVING | (fl_health)fetching << FL_LANE_FETCHING |
                        (fl_health)usable << FL_LANE_USABLE | (fl_health)unusual << FL_LANE_UNUSUAL;
    sim->abnormal += sim->health[node] != FL_NORMAL_HEALTH;
    bool silent = broker->power_cuts || (broker->pauses && broker->phase > FL_STARTING) || cut_from & FL_FROM_CLIENTS ||
                  broker->retransmitting;
    broker->silent_since = silent ? fl_min(broker->silent_since, sim->now) : FL_NEVER;
}

double fl_speed_of(const fl_sim *sim, int32_t node, int32_t partition, bool leading) {
    double speed = 1;
    for (size_t i = 0; i < sim->slowdowns.count; i++) {
        const fl_slowdown *slowdown = &sim->slowdowns.items[i];
        if (slowdown->node == node && (slowdown->leading || !leading) &&
            (slowdown->partition == FL_NO_PARTITION || slowdown->partition == partition)) {
            speed = fl_lesser(speed, slowdown->speed);
        }
    }
    return speed;
}
