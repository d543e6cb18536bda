#include "sim/broker/bandwidth.h"

#include <math.h>
#include <stdlib.h>

#include "sim/broker/throttle.h"
#include "sim/measure/events.h"

static const double batch_share = 0.02;
static const fl_time batch_time = 100 * FL_MILLISECOND;
static const fl_time new_replica_time = 250 * FL_MILLISECOND; /* the least in which a reassignment adds one */
static const fl_time lag_report_time = FL_MINUTE;
static const fl_time daily_step = 15 * FL_MINUTE;
static const uint32_t arrival_jitter = FL_MILLISECOND; /* so that brokers which finish together do so in any order */

fl_fetcher *fl_fetcher_now(const fl_sim *sim, fl_fetcher *fetcher) {
    if (fetcher->now != sim->now) {
        fetcher->served[FL_UNTHROTTLED] += fetcher->speed[FL_UNTHROTTLED] * (double)(sim->now - fetcher->now);
        fetcher->served[FL_THROTTLED] += fetcher->speed[FL_THROTTLED] * (double)(sim->now - fetcher->now);
        fetcher->clock += sim->demand - fetcher->demand;
        fetcher->demand = sim->demand;
        fetcher->now = sim->now;
    }
    return fetcher;
}

FL_RARE void fl_fetcher_open(fl_sim *sim, int32_t node) {
    fl_fetcher *fetcher = &sim->nodes[node].fetcher;
    *fetcher = (fl_fetcher){.laggards = fetcher->laggards,
                            .arrivals = fetcher->arrivals,
                            .now = sim->now,
                            .opened_at = sim->now,
                            .demand = sim->demand,
                            .receiving = true,
                            .cause = sim->cause};
    *FL_PUSH(sim->receivers) = node;
}

void fl_count_laggard(fl_sim *sim, int32_t node, const fl_laggard *laggard, int change) {
    fl_fetcher *fetcher = &sim->nodes[node].fetcher;
    fetcher->takers[laggard->quota] += change;
    fetcher->traffic += change * (double)laggard->traffic;
    sim->sending[laggard->sender] += change;
    if (laggard->quota == FL_THROTTLED) {
        fl_count_throttled(sim, node, laggard, change);
    }
    /* Slow followers fall behind one by one, and those that only fall further behind need no plan. */
    bool all_slow =
        laggard->quota == FL_OWN_SPEED && !fetcher->takers[FL_UNTHROTTLED] && !fetcher->takers[FL_THROTTLED];
    fetcher->replan |= !all_slow || laggard->drift <= 0 || fetcher->takers[FL_OWN_SPEED] <= 1 ||
                       sim->now > fetcher->planned_at + lag_report_time;
    sim->replan = true;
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

/* Throttled followers need no such pool, as each is held to its own sender. */
static double spare_of_senders(const fl_sim *sim) {
    double spare = 0;
    bool pooled = false;
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        if (sim->sending[node]) {
            spare += sim->config.bandwidth / FL_SECOND - sim->nodes[node].outflow * sim->intensity;
            pooled |= sim->sending[node] > sim->nodes[node].throttled_followers;
        }
    }
    return pooled ? spare : INFINITY;
}

static void set_speeds(fl_sim *sim, int32_t node) {
    fl_fetcher *fetcher = &sim->nodes[node].fetcher;
    double unthrottled = fetcher->takers[FL_UNTHROTTLED];
    double throttled = fetcher->takers[FL_THROTTLED];
    double total = fl_greater(fetcher->planned_spare + fetcher->traffic * sim->intensity, 0);
    double for_throttled = throttled ? fl_share_throttle(sim, node, total * throttled / (unthrottled + throttled)) : 0;
    fetcher->speed[FL_UNTHROTTLED] = (total - for_throttled) / fl_greater(unthrottled, 1);
}

static double bytes_to_go(const fl_fetcher *fetcher, const fl_laggard *laggard) {
    return laggard->behind - laggard->share * fetcher->served[laggard->quota] + laggard->drift * fetcher->clock;
}

static float end_of_batch(const fl_sim *sim, const fl_fetcher *fetcher, float first) {
    return first +
           (float)fl_greater((double)batch_time, ((double)(sim->now - fetcher->opened_at) + first) * batch_share);
}

/* A fetcher's lines as they will stand when a batch that begins after `first` has ended. */
typedef struct {
    double clock, served[FL_QUOTAS];
} horizon;

static horizon horizon_of_batch(const fl_sim *sim, const fl_fetcher *fetcher, float first) {
    double then = fl_greater(end_of_batch(sim, fetcher, first), (double)new_replica_time) + 2 * arrival_jitter;
    horizon by_then = {.clock = fetcher->clock + sim->intensity * then};
    for (fl_quota quota = 0; quota < FL_QUOTAS; quota++) {
        by_then.served[quota] = fetcher->served[quota] + fetcher->speed[quota] * then;
    }
    return by_then;
}

/* Lists the followers that may be in the next batch, and returns when the first of them arrives. The horizon closes in
 * as earlier ones are found, so that most cost only a comparison. */
static float time_arrivals(const fl_sim *sim, fl_fetcher *fetcher) {
    float first = INFINITY;
    horizon by_then = horizon_of_batch(sim, fetcher, (float)FL_NEVER);
    fetcher->arrivals.count = 0;
    const fl_laggard *from = fetcher->laggards.items;
    for (const fl_laggard *laggard = from + fetcher->laggards.count; laggard-- != from;) {
        if (laggard->behind + laggard->drift * by_then.clock > laggard->share * by_then.served[laggard->quota]) {
            continue;
        }
        double gap = bytes_to_go(fetcher, laggard);
        double gain = laggard->share * fetcher->speed[laggard->quota] - laggard->drift * sim->intensity;
        float left = gain > 0 ? (float)fl_greater(gap / gain, 0) : gain == 0 && gap <= 0 ? 0 : INFINITY;
        *FL_PUSH(fetcher->arrivals) = (fl_arrival){laggard->replica, left};
        if (left < first) {
            first = left;
            by_then = horizon_of_batch(sim, fetcher, first);
        }
    }
    return first;
}

static int64_t records_to_go(const fl_fetcher *fetcher) {
    double records = 0;
    for (size_t i = 0; i < fetcher->laggards.count; i++) {
        records += bytes_to_go(fetcher, &fetcher->laggards.items[i]) * fetcher->laggards.items[i].per_byte;
    }
    return (int64_t)fl_greater(records, 0);
}

static void plan(fl_sim *sim, int32_t node) {
    fl_fetcher *fetcher = fl_fetcher_now(sim, &sim->nodes[node].fetcher);
    set_speeds(sim, node);
    float last = time_arrivals(sim, fetcher);
    float batch_end = end_of_batch(sim, fetcher, last);
    for (size_t i = 0; i < fetcher->arrivals.count; i++) {
        float left = fetcher->arrivals.items[i].time_left;
        last = left <= batch_end && left > last ? left : last;
    }
    fl_time wait = fl_from_us(last) + 1 + fl_jitter(sim, node, sim->now, arrival_jitter);
    wait = fl_max(wait, fetcher->takers[FL_THROTTLED] ? fetcher->opened_at + new_replica_time - sim->now : 0);
    fetcher->planned_at = sim->now;
    fetcher->replan = false;
    sim->cause = fetcher->cause;
    fl_emit_lag(sim, node, sim->recording.level == FL_RECORD_EVENTS ? records_to_go(fetcher) : 0);
    fl_note_disk_use(sim, node);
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

/* In a large cluster these lists would otherwise come to a fifth of all memory. */
static void give_back_room(fl_fetcher *fetcher) {
    enum { WORTH_KEEPING = 512 };
    if (fetcher->laggards.capacity > WORTH_KEEPING) {
        free(fetcher->laggards.items);
        free(fetcher->arrivals.items);
        *fetcher = (fl_fetcher){0};
    }
}

static void drop_finished_receivers(fl_sim *sim) {
    size_t kept = 0;
    for (size_t i = 0; i < sim->receivers.count; i++) {
        int32_t node = sim->receivers.items[i];
        fl_fetcher *fetcher = &sim->nodes[node].fetcher;
        if (fetcher->laggards.count) {
            sim->receivers.items[kept++] = node;
        } else {
            fetcher->receiving = false;
            give_back_room(fetcher);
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
        fl_fetcher *fetcher = &sim->nodes[node].fetcher;
        double spare = fl_lesser(spare_bandwidth(sim, node), supply);
        if (fetcher->replan || fl_rate_differs(spare, fetcher->planned_spare) ||
            (fetcher->takers[FL_THROTTLED] && fl_throttles_changed(sim, node))) {
            fetcher->planned_spare = spare;
            plan(sim, node);
        }
    }
    count_receivers(sim, -1);
    sim->replan = false;
}
