#include "sim/bandwidth.h"

#include <math.h>

#include "sim/events.h"

static const double batch_share = 0.02;
static const fl_time batch_time = 100 * FL_MILLISECOND;
static const fl_time new_replica_time = 250 * FL_MILLISECOND; /* the least in which a reassignment adds one */
static const fl_time daily_step = 15 * FL_MINUTE;
static const uint32_t arrival_jitter = FL_MILLISECOND; /* so that brokers which finish together do so in any order */

fl_intake *fl_intake_now(const fl_sim *sim, fl_intake *intake) {
    if (intake->now != sim->now) {
        intake->served[FL_SHARE_FREE] += intake->speed[FL_SHARE_FREE] * (double)(sim->now - intake->now);
        intake->served[FL_SHARE_THROTTLED] += intake->speed[FL_SHARE_THROTTLED] * (double)(sim->now - intake->now);
        intake->clock += sim->demand - intake->demand;
        intake->demand = sim->demand;
        intake->now = sim->now;
    }
    return intake;
}

FL_RARE void fl_intake_open(fl_sim *sim, int32_t node) {
    fl_intake *intake = &sim->nodes[node].intake;
    *intake = (fl_intake){.chases = intake->chases,
                          .now = sim->now,
                          .opened_at = sim->now,
                          .demand = sim->demand,
                          .receiving = true,
                          .cause = sim->cause};
    *FL_PUSH(sim->receivers) = node;
}

/* The bytes a microsecond that a broker has beyond the live traffic of its replicas; below 0 if that is too much. */
static double spare_bandwidth(const fl_sim *sim, int32_t node) {
    const fl_cluster_config *config = &sim->config;
    double spare = config->bandwidth / FL_SECOND - sim->nodes[node].traffic * sim->intensity;
    const double limits[] = {[FL_SCOPE_RACK] = config->rack_bandwidth, [FL_SCOPE_ZONE] = config->zone_bandwidth};
    for (fl_scope scope = FL_SCOPE_RACK; scope <= FL_SCOPE_ZONE; scope++) {
        const fl_uplink *uplink = &sim->uplinks[scope][fl_node_within(sim->cluster, node, scope)];
        spare = fl_lesser(spare, (limits[scope] / FL_SECOND - uplink->traffic * sim->intensity) / uplink->receivers);
    }
    return spare;
}

static double spare_of_senders(const fl_sim *sim) {
    double spare = 0;
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        if (sim->sending[node]) {
            spare += sim->config.bandwidth / FL_SECOND - sim->nodes[node].outflow * sim->intensity;
        }
    }
    return spare;
}

static void set_speeds(const fl_sim *sim, fl_broker *broker) {
    fl_intake *intake = &broker->intake;
    double unthrottled = intake->takers[FL_SHARE_FREE];
    double throttled = intake->takers[FL_SHARE_THROTTLED];
    double total = fl_greater(intake->planned_spare + intake->traffic * sim->intensity, 0);
    double for_throttled = fl_lesser(total * throttled / fl_greater(unthrottled + throttled, 1), broker->throttle);
    intake->speed[FL_SHARE_THROTTLED] = for_throttled / fl_greater(throttled, 1);
    intake->speed[FL_SHARE_FREE] = (total - for_throttled) / fl_greater(unthrottled, 1);
}

/* Sets each follower's time left. Returns the least, and adds up how many records they lack. */
static float time_arrivals(const fl_sim *sim, fl_intake *intake, double *lag) {
    float first = INFINITY;
    double records = 0;
    const fl_intake now = *intake;
    double intensity = sim->intensity;
    for (fl_chase *chase = now.chases.items; chase != now.chases.items + now.chases.count; chase++) {
        double gap = chase->behind - now.served[chase->share] + chase->drift * now.clock;
        double gain = now.speed[chase->share] - chase->drift * intensity;
        float left = gain > 0 ? (float)(gap / gain) : gain == 0 && gap <= 0 ? 0 : INFINITY;
        chase->time_left = left;
        first = left < first ? left : first;
        records += gap * chase->per_byte;
    }
    *lag = fl_greater(records, 0);
    return first > 0 ? first : 0;
}

static void plan(fl_sim *sim, int32_t node) {
    fl_intake *intake = fl_intake_now(sim, &sim->nodes[node].intake);
    set_speeds(sim, &sim->nodes[node]);
    double lag = 0;
    float last = time_arrivals(sim, intake, &lag);
    float batch_end =
        last + (float)fl_greater((double)batch_time, ((double)(sim->now - intake->opened_at) + last) * batch_share);
    for (size_t i = 0; i < intake->chases.count; i++) {
        float left = intake->chases.items[i].time_left;
        last = left <= batch_end && left > last ? left : last;
    }
    fl_time wait = fl_from_us(last) + 1 + fl_jitter(sim, node, sim->now, arrival_jitter);
    wait = fl_max(wait, intake->takers[FL_SHARE_THROTTLED] ? intake->opened_at + new_replica_time - sim->now : 0);
    intake->planned_at = sim->now;
    intake->replan = false;
    sim->cause = intake->cause;
    fl_emit_lag(sim, node, (int64_t)lag);
    fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_CATCH_UP),
                sim->now + fl_min(wait, sim->config.daily_swing > 0 ? daily_step : FL_NEVER));
}

static void count_receivers(fl_sim *sim, int change) {
    for (size_t i = 0; i < sim->receivers.count; i++) {
        for (fl_scope scope = FL_SCOPE_RACK; scope <= FL_SCOPE_ZONE; scope++) {
            sim->uplinks[scope][fl_node_within(sim->cluster, sim->receivers.items[i], scope)].receivers += change;
        }
    }
}

static void drop_finished_receivers(fl_sim *sim) {
    size_t kept = 0;
    for (size_t i = 0; i < sim->receivers.count; i++) {
        int32_t node = sim->receivers.items[i];
        fl_intake *intake = &sim->nodes[node].intake;
        if (intake->chases.count) {
            sim->receivers.items[kept++] = node;
        } else {
            intake->receiving = false;
            fl_emit_lag(sim, node, 0);
            fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_CATCH_UP), FL_NEVER);
        }
    }
    sim->receivers.count = kept;
}

void fl_bandwidth_plan(fl_sim *sim) {
    drop_finished_receivers(sim);
    count_receivers(sim, 1);
    double supply = sim->receivers.count ? spare_of_senders(sim) / (double)sim->receivers.count : 0;
    for (size_t i = 0; i < sim->receivers.count; i++) {
        int32_t node = sim->receivers.items[i];
        fl_intake *intake = &sim->nodes[node].intake;
        double spare = fl_lesser(spare_bandwidth(sim, node), supply);
        if (intake->replan || fabs(spare - intake->planned_spare) > batch_share * fabs(spare)) {
            intake->planned_spare = spare;
            plan(sim, node);
        }
    }
    count_receivers(sim, -1);
    sim->replan = false;
}
