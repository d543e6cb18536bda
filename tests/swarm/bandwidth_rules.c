/* bandwidth_rules.c: followers catch up no faster than links and throttles allow, and no slower than they leave room
 * for. */
#include <math.h>

#include "tests/swarm/watch.h"

static const double stale_share = 0.02; /* a plan stands until its rates change by this much */

/* Bytes since the last step. Each replica's count is off by up to a record. */
typedef struct {
    double bytes, rounding;
} transfer;

typedef struct {
    transfer received, throttled_in, throttled_out;
    bool held_back; /* some follower here is throttled, or has reached its leader */
} broker_transfers;

static void add(transfer *sum, double records, double record_size) {
    sum->bytes += records * record_size;
    sum->rounding += record_size;
}

/* `was` is the same partition as the last step left it. A slow follower takes none of its broker's bandwidth. */
static void add_partition(broker_transfers *brokers, const fl_visit *was, const fl_visit *now) {
    FL_EACH_SLOT(slot, now->roles->catching_up & ~now->slow) {
        const fl_replica *follower = &now->replicas[slot];
        broker_transfers *receiver = &brokers[now->nodes[slot]];
        double records = (double)(follower->end - was->replicas[slot].end);
        bool throttled = fl_set_has(now->state->adding, (int)slot);
        add(&receiver->received, records, now->topic->record_size);
        if (throttled) {
            add(&receiver->throttled_in, records, now->topic->record_size);
            add(&brokers[now->nodes[follower->source]].throttled_out, records, now->topic->record_size);
        }
        receiver->held_back |= throttled || follower->end + 1 >= now->replicas[follower->source].end;
    }
}

static void require_within(fl_watch *watch, int32_t node, const char *rule, transfer moved, double limit) {
    FL_REQUIRE(!(moved.bytes - moved.rounding > limit * (1 + stale_share)), watch, FL_NO_PARTITION, rule,
               "node %d moved %.0f bytes, and may move %.0f", watch->policy->cluster.nodes[node].id, moved.bytes,
               limit);
}

/* Bytes a second that any receiver has, even if one link carries every copy of all the traffic at its peak. */
static double least_share(const fl_sim *sim) {
    const fl_cluster *cluster = sim->cluster;
    double traffic = 0;
    for (const fl_partition_layout *at = cluster->partitions; at < cluster->partitions + cluster->partition_count;
         at++) {
        traffic += at->rate * cluster->topics[at->topic].record_size * at->slot_count * (1 + sim->config.daily_swing);
    }
    double narrowest = MIN(sim->config.bandwidth, MIN(sim->config.rack_bandwidth, sim->config.zone_bandwidth));
    return (narrowest - traffic) / (double)sim->receivers.count;
}

void fl_check_bandwidth(fl_watch *watch, fl_time elapsed) {
    const fl_sim *sim = watch->before.sim;
    if (!sim->receivers.count || !elapsed) {
        return;
    }
    g_autofree broker_transfers *brokers = g_new0(broker_transfers, sim->cluster->broker_count);
    for (int32_t index = 0; index < sim->cluster->partition_count; index++) {
        add_partition(brokers, &watch->after.partitions[index], &watch->before.partitions[index]);
    }
    double seconds = (double)elapsed / FL_SECOND;
    double least = least_share(sim) * seconds * (1 - stale_share);
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        transfer received = brokers[node].received;
        double throttle = sim->nodes[node].throttle * (double)elapsed;
        require_within(watch, node, "a follower catches up within its bandwidth", received,
                       sim->config.bandwidth * seconds);
        require_within(watch, node, "a throttle binds the receiver", brokers[node].throttled_in, throttle);
        require_within(watch, node, "a throttle binds the sender", brokers[node].throttled_out, throttle);
        FL_REQUIRE(!received.rounding || brokers[node].held_back || received.bytes + received.rounding >= least, watch,
                   FL_NO_PARTITION, "a follower catches up with what is spare", "node %d fetched %.0f bytes of %.0f",
                   sim->cluster->nodes[node].id, received.bytes, least);
    }
}
