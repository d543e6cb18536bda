#include "sim/catch_up.h"

#include <math.h>

#include "sim/events.h"
#include "sim/isr.h"
#include "sim/log.h"
#include "sim/process.h"
#include "sim/replication.h"

static const double one_fetch_bytes = 16 * 1024;
static const double arrived_within = 1e-3; /* records */
static const double batch_share = 0.02;
static const fl_time batch_time = 50 * FL_MILLISECOND;
static const fl_time daily_step = 15 * FL_MINUTE;

static double record_size(const fl_visit *visit) {
    return visit->sim->cluster->topics[visit->partition->topic].record_size;
}

bool fl_within_one_fetch(const fl_visit *visit, int slot) {
    const fl_replica *follower = &visit->replicas[slot];
    int64_t gap = visit->replicas[follower->source].end - follower->end;
    return (double)gap * record_size(visit) <= (fl_set_has(visit->slow, slot) ? 0 : one_fetch_bytes);
}

/* Moves a broker's followers on to now, so that its list may change. */
static fl_broker *open_plan(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    if (broker->planned_at != sim->now) {
        double elapsed = (double)(sim->now - broker->planned_at);
        for (fl_chase *chase = broker->chases.items; chase != broker->chases.items + broker->chases.count; chase++) {
            chase->position += chase->speed * elapsed;
            chase->gap -= (chase->speed - chase->goal_speed * broker->planned_intensity) * elapsed;
        }
        broker->planned_at = sim->now;
    }
    broker->replan = sim->replan = true;
    return broker;
}

void fl_chase_begin(const fl_visit *visit, int slot) {
    fl_sim *sim = visit->sim;
    int32_t node = visit->nodes[slot];
    fl_replica *follower = &visit->replicas[slot];
    fl_broker *broker = open_plan(sim, node);
    if (!broker->receiving) {
        broker->receiving = true;
        broker->chased_by = sim->cause;
        *FL_PUSH(sim->receivers) = node;
    }
    follower->chase = (int32_t)broker->chases.count;
    *FL_PUSH(broker->chases) = (fl_chase){.position = (double)follower->end,
                                          .record_size = (float)record_size(visit),
                                          .traffic = (float)(visit->partition->rate * record_size(visit)),
                                          .partition = visit->index,
                                          .sender = visit->nodes[follower->source],
                                          .slot = (int8_t)slot};
    sim->senders += sim->nodes[visit->nodes[follower->source]].sending++ == 0;
    visit->partition->chasing |= fl_slot_bit(slot);
}

void fl_chase_end(const fl_visit *visit, int slot) {
    fl_sim *sim = visit->sim;
    fl_broker *broker = open_plan(sim, visit->nodes[slot]);
    fl_chase *chase = fl_chase_of(visit, slot);
    sim->senders -= --sim->nodes[chase->sender].sending == 0;
    const fl_chase *last = &broker->chases.items[--broker->chases.count];
    if (chase != last) {
        *chase = *last;
        sim->replicas[sim->partitions[chase->partition].first_slot + chase->slot].chase = visit->replicas[slot].chase;
    }
    visit->partition->chasing &= ~fl_slot_bit(slot);
}

void fl_catch_up_read(const fl_visit *visit) {
    FL_EACH_SLOT(slot, visit->partition->chasing) {
        const fl_chase *chase = fl_chase_of(visit, (int)slot);
        fl_replica *follower = &visit->replicas[slot];
        double elapsed = (double)(visit->sim->now - visit->sim->nodes[visit->nodes[slot]].planned_at);
        double position = chase->position + chase->speed * elapsed + arrived_within;
        follower->end = (int64_t)fl_lesser(position, (double)visit->replicas[follower->source].end);
    }
}

static bool has_growing_source(const fl_visit *visit, int slot) {
    const fl_partition *partition = visit->partition;
    return partition->flowing && partition->rate > 0 && visit->replicas[slot].source == partition->writer;
}

static void aim(const fl_visit *visit, int slot) {
    const fl_partition *partition = visit->partition;
    const fl_replica *follower = &visit->replicas[slot];
    fl_log_skip_aged(visit, slot, follower->source);
    open_plan(visit->sim, visit->nodes[slot]);
    fl_chase *chase = fl_chase_of(visit, slot);
    int64_t end = visit->replicas[follower->source].end;
    int64_t entry = fl_isr_entry_offset(visit, slot);
    chase->to_end = entry <= follower->end;
    chase->position = fl_lesser(fl_greater(chase->position, (double)follower->end), (double)end);
    chase->gap = (double)(chase->to_end ? end : entry) - chase->position;
    chase->goal_speed = chase->to_end && has_growing_source(visit, slot) ? partition->rate : 0;
    chase->throttled = fl_set_has(partition->state.adding, slot);
    chase->speed_limit = fl_set_has(visit->slow, slot)
                             ? (float)(partition->rate * fl_speed_of(visit->sim, visit->nodes[slot], visit->index))
                             : INFINITY;
}

FL_RARE static void fall_behind(const fl_visit *visit) {
    fl_partition *partition = visit->partition;
    FL_EACH_SLOT(slot, partition->trailing & visit->slow) {
        if (has_growing_source(visit, (int)slot)) {
            fl_stop_following(visit, (int)slot);
            fl_chase_begin(visit, (int)slot);
            partition->watermark = fl_watermark_of(visit, partition->writer);
        }
    }
}

void fl_catch_up_aim(const fl_visit *visit) {
    if (visit->slow) {
        fall_behind(visit);
    }
    FL_EACH_SLOT(slot, visit->partition->chasing) {
        aim(visit, (int)slot);
    }
}

static bool has_arrived(const fl_broker *broker, const fl_chase *chase) {
    double goal_speed = chase->goal_speed * broker->planned_intensity;
    return chase->gap <= arrived_within && (chase->speed > goal_speed || goal_speed == 0);
}

FL_INLINE_ALL void fl_catch_up_arrive(fl_sim *sim, int32_t node) {
    fl_broker *broker = open_plan(sim, node);
    /* From the back, because a follower that leaves the list is replaced by the last. */
    for (size_t i = broker->chases.count; i-- > 0;) {
        fl_chase *chase = &broker->chases.items[i];
        if (!has_arrived(broker, chase)) {
            continue;
        }
        fl_visit visit;
        fl_visit_begin(&visit, sim, chase->partition);
        const fl_replica *follower = &visit.replicas[chase->slot];
        if (chase->to_end || follower->end == visit.replicas[follower->source].end) {
            fl_start_trailing(&visit, chase->slot);
        }
        fl_visit_end(&visit);
    }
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

static void share_bandwidth(const fl_sim *sim, fl_broker *broker) {
    fl_chase *chases = broker->chases.items;
    size_t count = broker->chases.count;
    size_t throttled = 0;
    double traffic = 0;
    for (size_t i = 0; i < count; i++) {
        throttled += chases[i].throttled;
        traffic += chases[i].traffic;
    }
    double total = fl_greater(fl_lesser(broker->planned_spare + traffic * sim->intensity, broker->planned_supply), 0);
    double shares[2] = {total / (double)count, total / (double)count};
    if (throttled && shares[true] * (double)throttled > broker->throttle) {
        shares[true] = broker->throttle / (double)throttled;
        shares[false] = (total - broker->throttle) / (double)fl_max((int64_t)(count - throttled), 1);
    }
    for (size_t i = 0; i < count; i++) {
        chases[i].speed =
            fl_lesser(shares[chases[i].throttled] / chases[i].record_size, chases[i].speed_limit * sim->intensity);
    }
    broker->planned_intensity = sim->intensity;
}

static double time_left(const fl_broker *broker, const fl_chase *chase) {
    double gain = chase->speed - chase->goal_speed * broker->planned_intensity;
    return has_arrived(broker, chase) ? 0 : gain > 0 ? chase->gap / gain : INFINITY;
}

static void plan(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    share_bandwidth(sim, broker);
    double first = INFINITY;
    double lag = 0;
    for (size_t i = 0; i < broker->chases.count; i++) {
        fl_chase *chase = &broker->chases.items[i];
        chase->time_left = time_left(broker, chase);
        first = fl_lesser(first, chase->time_left);
        lag += fl_greater(chase->gap, 0);
    }
    double batch_end = first + fl_greater((double)batch_time, first * batch_share);
    double last = first;
    for (size_t i = 0; i < broker->chases.count; i++) {
        double left = broker->chases.items[i].time_left;
        last = fl_greater(last, left <= batch_end ? left : 0);
    }
    fl_time wait = fl_min(fl_from_us(last) + 1, sim->config.daily_swing > 0 ? daily_step : FL_NEVER);
    fl_emit_lag(sim, node, (int64_t)lag);
    fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_CATCH_UP), sim->now + wait);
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
        fl_broker *broker = &sim->nodes[node];
        if (broker->chases.count) {
            sim->receivers.items[kept++] = node;
        } else {
            broker->receiving = broker->replan = false;
            fl_emit_lag(sim, node, 0);
            fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_CATCH_UP), FL_NEVER);
        }
    }
    sim->receivers.count = kept;
}

void fl_catch_up_plan(fl_sim *sim) {
    drop_finished_receivers(sim);
    count_receivers(sim, 1);
    for (size_t i = 0; i < sim->receivers.count; i++) {
        int32_t node = sim->receivers.items[i];
        fl_broker *broker = &sim->nodes[node];
        double spare = spare_bandwidth(sim, node);
        double supply = sim->config.bandwidth / FL_SECOND * fl_lesser(sim->senders / (double)sim->receivers.count, 1);
        bool shifted = fabs(spare - broker->planned_spare) > batch_share * fabs(spare) ||
                       fabs(supply - broker->planned_supply) > batch_share * supply;
        if (broker->replan || shifted) {
            open_plan(sim, node);
            broker->planned_spare = spare;
            broker->planned_supply = supply;
            broker->replan = false;
            sim->cause = broker->chased_by;
            plan(sim, node);
        }
    }
    count_receivers(sim, -1);
    sim->replan = false;
}

void fl_slow_begin(fl_sim *sim, fl_slowdown slowdown) {
    *FL_PUSH(sim->slowdowns) = slowdown;
    sim->nodes[slowdown.node].slow_faults++;
    fl_node_changed(sim, slowdown.node);
}

void fl_slow_end(fl_sim *sim, fl_slowdown slowdown) {
    fl_slowdown *found = sim->slowdowns.items;
    while (found->node != slowdown.node || found->partition != slowdown.partition || found->speed != slowdown.speed) {
        found++;
    }
    *found = sim->slowdowns.items[--sim->slowdowns.count];
    sim->nodes[slowdown.node].slow_faults--;
    fl_node_changed(sim, slowdown.node);
}

double fl_speed_of(const fl_sim *sim, int32_t node, int32_t partition) {
    double speed = 1;
    for (size_t i = 0; i < sim->slowdowns.count; i++) {
        const fl_slowdown *slowdown = &sim->slowdowns.items[i];
        if (slowdown->node == node && (slowdown->partition == FL_NO_PARTITION || slowdown->partition == partition)) {
            speed = fl_lesser(speed, slowdown->speed);
        }
    }
    return speed;
}
