#include "sim/traffic.h"

#include <gsl/gsl_math.h>

enum { BLOCKED, FLOWING };

void fl_traffic_tick(fl_sim *sim) {
    double swing = sim->config.daily_swing;
    sim->demand = (double)sim->now;
    sim->intensity = 1;
    if (swing > 0) {
        double per_us = 2 * M_PI / (double)FL_DAY;
        double angle = (double)((sim->now - sim->config.daily_peak) % FL_DAY) * per_us;
        double at_start = (double)(-sim->config.daily_peak % FL_DAY) * per_us;
        sim->demand += swing * (sin(angle) - sin(at_start)) / per_us;
        sim->intensity += swing * cos(angle);
    }
}

static double delivery_timeout(const fl_topic_run *topic) {
    return (double)fl_from_ms(topic->config.delivery_timeout_ms);
}

static void mark_dirty(fl_sim *sim, int32_t index) {
    if (!sim->topics[index].dirty) {
        sim->topics[index].dirty = true;
        *FL_PUSH(sim->dirty_topics) = index;
    }
}

void fl_topic_configure(fl_sim *sim, int32_t index) {
    fl_topic_run *topic = &sim->topics[index];
    const fl_topic *layout = &sim->cluster->topics[index];
    const fl_topic_config *config = &topic->config;
    int replicas = fl_set_size(sim->partitions[layout->first_partition].state.assigned);
    topic->policy = fl_election_policy_of(sim->cluster, config, replicas);
    topic->retained_time = (double)fl_from_ms(config->retention_ms);
    topic->retained_records =
        config->retention_bytes < 0 ? INFINITY : (double)config->retention_bytes / layout->record_size;
    topic->capacity = (double)config->buffer_memory * (double)layout->producers / layout->record_size;
    topic->kept = delivery_timeout(topic);
    topic->may_back_up |= !layout->keyed || topic->total_rate * delivery_timeout(topic) > topic->capacity;
    if (topic->blocked_count) {
        mark_dirty(sim, index);
    }
}

fl_topic_run *fl_topic_now(fl_sim *sim, int32_t index) {
    fl_topic_run *topic = &sim->topics[index];
    if (topic->now == sim->now) {
        return topic;
    }
    for (int kind = 0; kind < FL_STATUS_KINDS; kind++) {
        topic->troubled_time[kind] += topic->troubled[kind] * (double)(sim->now - topic->now);
    }
    double offered = fl_greater(sim->demand - topic->demand, 0);
    topic->clock[BLOCKED] += topic->slope[BLOCKED] * offered;
    topic->clock[FLOWING] += topic->slope[FLOWING] * offered;
    if (topic->blocked_count) {
        double most = fl_lesser(topic->capacity, topic->blocked_rate * delivery_timeout(topic));
        topic->buffered = fl_lesser(topic->buffered + topic->blocked_rate * topic->slope[BLOCKED] * offered, most);
        double waiting = topic->waiting + (1 - topic->admitted) * offered;
        topic->waiting = fl_lesser(waiting, (double)fl_from_ms(topic->config.max_block_ms) * sim->intensity);
        topic->refused += waiting - topic->waiting;
    }
    topic->demand += offered;
    topic->now = sim->now;
    return topic;
}

/* Moves a partition from the other clock to the one that it now reads, without a jump in its count. */
static void switch_clock(const fl_visit *visit) {
    fl_partition *partition = visit->partition;
    const double *clock = visit->topic->clock;
    partition->phase += partition->rate * (clock[!partition->flowing] - clock[partition->flowing]);
    if (visit->topic->may_back_up) {
        mark_dirty(visit->sim, partition->topic);
    }
}

void fl_traffic_block(const fl_visit *visit) {
    fl_topic_run *topic = visit->topic;
    if (topic->blocked_count++ == 0) {
        topic->expiring_from = visit->sim->now + fl_from_ms(topic->config.delivery_timeout_ms);
    }
    topic->blocked_rate += visit->partition->rate;
    switch_clock(visit);
}

void fl_traffic_unblock(const fl_visit *visit, int64_t backlog) {
    fl_topic_run *topic = visit->topic;
    bool last = --topic->blocked_count == 0;
    topic->blocked_rate = last ? 0 : fl_greater(topic->blocked_rate - visit->partition->rate, 0);
    topic->buffered = last ? 0 : fl_greater(topic->buffered - (double)backlog, 0);
    switch_clock(visit);
}

/* Lets `clock` of the records that wait in send() into the buffer. */
static void admit_waiting(fl_topic_run *topic, double clock) {
    topic->waiting -= clock;
    topic->clock[BLOCKED] += topic->slope[BLOCKED] * clock;
    topic->clock[FLOWING] += topic->slope[FLOWING] * clock;
    topic->buffered += topic->blocked_rate * topic->slope[BLOCKED] * clock;
}

void fl_traffic_plan(fl_sim *sim, int32_t index) {
    fl_topic_run *topic = fl_topic_now(sim, index);
    double open_rate = topic->total_rate - topic->blocked_rate;
    bool diverted = !sim->cluster->topics[index].keyed && topic->blocked_count && open_rate > topic->total_rate * 1e-9;
    topic->dirty = false;
    topic->admitted = 1;
    topic->slope[BLOCKED] = diverted ? 0 : 1;
    topic->slope[FLOWING] = diverted ? topic->total_rate / open_rate : 1;
    topic->kept = diverted ? 0 : delivery_timeout(topic);

    fl_time due = FL_NEVER;
    if (topic->blocked_rate * topic->kept <= topic->capacity) {
        admit_waiting(topic, topic->waiting); /* Expiry frees the buffer before it fills. */
    } else {
        double room = fl_greater(topic->capacity - topic->buffered, 0) / topic->blocked_rate;
        double left = room - topic->waiting;
        admit_waiting(topic, fl_lesser(room, topic->waiting));
        if (left > (double)FL_MILLISECOND) {
            due = sim->now + fl_from_us(left / sim->intensity);
        } else {
            /* Full: a record gets in only as another expires. */
            bool expiring = sim->now >= topic->expiring_from;
            topic->kept = topic->capacity / topic->blocked_rate;
            topic->admitted = expiring ? topic->kept / delivery_timeout(topic) : 0;
            topic->slope[BLOCKED] = topic->slope[FLOWING] = topic->admitted;
            due = expiring ? FL_NEVER : topic->expiring_from;
        }
    }
    fl_schedule(sim, fl_timer_of_topic(sim, index), due);
}
