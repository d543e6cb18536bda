#include "sim/broker/throttle.h"

static fl_flow *flows_into(const fl_sim *sim, int32_t node) {
    return &sim->throttled_flows[(size_t)node * (size_t)sim->cluster->broker_count];
}

FL_RARE void fl_count_throttled(fl_sim *sim, int32_t node, const fl_laggard *laggard, int change) {
    size_t brokers = (size_t)sim->cluster->broker_count;
    if (!sim->throttled_flows) {
        sim->throttled_flows = fl_allocate(brokers * brokers, sizeof *sim->throttled_flows);
    }
    fl_broker *sender = &sim->nodes[laggard->sender];
    flows_into(sim, node)[laggard->sender].followers += change;
    bool any = (sender->throttled_followers += change) > 0;
    sender->throttle_spent = any ? sender->throttle_spent + change * (double)laggard->escort : 0;
    sender->throttled_traffic = any ? sender->throttled_traffic + change * (double)laggard->traffic : 0;
}

/* The most that a sender gives each throttled follower. */
static double limit_of(const fl_sim *sim, int32_t node) {
    const fl_broker *sender = &sim->nodes[node];
    double others = fl_greater(sender->outflow - sender->throttled_traffic, sender->throttle_spent);
    double left = fl_lesser(sender->throttle - sender->throttle_spent * sim->intensity,
                            sim->config.bandwidth / FL_SECOND - others * sim->intensity);
    return fl_greater(left, 0) / sender->throttled_followers;
}

/* The speed at which the followers, each held to its flow's limit, take all of `room`; or the highest limit. */
static double fair_speed(const fl_flow *flows, int32_t count, double room) {
    for (double speed = 0;;) {
        double left = room, highest = 0;
        int32_t takers = 0;
        for (const fl_flow *flow = flows; flow < flows + count; flow++) {
            bool limited = flow->planned_limit <= speed;
            left -= limited ? flow->followers * (double)flow->planned_limit : 0;
            takers += limited ? 0 : flow->followers;
            highest = fl_greater(highest, flow->planned_limit);
        }
        if (!takers || left / takers <= speed) {
            return fl_lesser(speed, highest);
        }
        speed = left / takers;
    }
}

/* It stays where it is. */
static void set_share(const fl_sim *sim, const fl_fetcher *fetcher, fl_laggard *laggard, float share) {
    double bytes = ((double)laggard->share - share) * fetcher->served[FL_THROTTLED];
    laggard->origin += bytes * sim->topics[sim->partitions[laggard->replica.partition].topic].per_byte;
    laggard->behind -= bytes;
    laggard->share = share;
}

FL_RARE double fl_share_throttle(fl_sim *sim, int32_t node, double room) {
    fl_fetcher *fetcher = &sim->nodes[node].fetcher;
    fl_flow *flows = flows_into(sim, node);
    for (int32_t sender = 0; sender < sim->cluster->broker_count; sender++) {
        flows[sender].planned_limit = flows[sender].followers ? (float)limit_of(sim, sender) : 0;
    }
    fetcher->planned_throttle = sim->nodes[node].throttle;
    double speed = fair_speed(flows, sim->cluster->broker_count, fl_lesser(room, fetcher->planned_throttle)), taken = 0;
    fetcher->speed[FL_THROTTLED] = speed;
    for (fl_laggard *laggard = fetcher->laggards.items; laggard < fetcher->laggards.items + fetcher->laggards.count;
         laggard++) {
        if (laggard->quota == FL_THROTTLED) {
            float limit = flows[laggard->sender].planned_limit;
            set_share(sim, fetcher, laggard, limit < speed ? (float)(limit / speed) : 1);
            taken += laggard->share * speed;
        }
    }
    return fl_lesser(taken, room);
}

bool fl_throttles_changed(const fl_sim *sim, int32_t node) {
    const fl_fetcher *fetcher = &sim->nodes[node].fetcher;
    const fl_flow *flows = flows_into(sim, node);
    bool changed = fl_rate_differs(sim->nodes[node].throttle, fetcher->planned_throttle);
    for (int32_t sender = 0; !changed && sender < sim->cluster->broker_count; sender++) {
        if (flows[sender].followers) {
            double limit = limit_of(sim, sender), planned = flows[sender].planned_limit;
            changed = fl_lesser(limit, planned) <= fetcher->speed[FL_THROTTLED] && fl_rate_differs(limit, planned);
        }
    }
    return changed;
}
