#include "sim/clients/traffic.h"

#include <math.h>

#include "sim/measure/events.h"

static const double librdkafka_queue = 100000; /* queue.buffering.max.messages */

enum { BLOCKED, FLOWING };

static double delivery_timeout(const fl_topic_run *topic) {
    return (double)fl_from_ms(topic->config.delivery_timeout_ms);
}

static void mark_dirty(fl_sim *sim, fl_topic_run *topic) {
    if (topic->may_back_up && !topic->dirty) {
        topic->dirty = true;
        *FL_PUSH(sim->dirty_topics) = (int32_t)(topic - sim->topics);
    }
}

void fl_topic_configure(fl_sim *sim, int32_t index) {
    fl_topic_run *topic = &sim->topics[index];
    const fl_topic *layout = &sim->cluster->topics[index];
    const fl_topic_config *config = &topic->config;
    int replicas = fl_set_size(sim->partitions[layout->first_partition].state.assigned);
    topic->policy = fl_election_policy_of(sim->cluster, config, replicas);
    topic->record_size = layout->record_size;
    topic->per_byte = 1 / layout->record_size;
    topic->retention = fl_retention_of(config, layout->record_size);
    topic->keeps_sizes = topic->retention.compacted || layout->trimmed;
    double room = (double)config->buffer_memory / layout->record_size;
    topic->capacity =
        (double)layout->producers * (layout->client == FL_CLIENT_LIBRDKAFKA ? fl_lesser(room, librdkafka_queue) : room);
    topic->kept = topic->most_kept = delivery_timeout(topic);
    topic->may_back_up |= !layout->keyed || topic->total_rate * delivery_timeout(topic) > topic->capacity;
    if (topic->blocked_count) {
        mark_dirty(sim, topic);
    }
}

void fl_topic_advance(const fl_sim *sim, fl_topic_run *topic) {
    for (int kind = 0; kind < FL_STATUS_KINDS; kind++) {
        topic->troubled_time[kind] += topic->troubled[kind] * (double)(sim->now - topic->now);
    }
    double offered = fl_greater(sim->demand - topic->demand, 0);
    topic->clocks.reading[BLOCKED] += topic->slope[BLOCKED] * offered;
    topic->clocks.reading[FLOWING] += topic->slope[FLOWING] * offered;
    if (topic->blocked_count) {
        double most = fl_lesser(topic->capacity, topic->blocked_rate * delivery_timeout(topic));
        topic->buffered = fl_lesser(topic->buffered + topic->blocked_rate * topic->slope[BLOCKED] * offered, most);
        topic->kept = fl_lesser(topic->kept + topic->slope[BLOCKED] * offered, topic->most_kept);
        double waiting = topic->waiting + (1 - topic->admitted) * offered;
        topic->waiting = fl_lesser(waiting, (double)fl_from_ms(topic->config.max_block_ms) * sim->intensity);
        topic->refused += waiting - topic->waiting;
    }
    topic->demand += offered;
    topic->clocks.pace = topic->slope[FLOWING] * sim->intensity;
    topic->now = sim->now;
}

fl_topic_run *fl_topic_now(fl_sim *sim, int32_t index) {
    fl_topic_run *topic = &sim->topics[index];
    if (topic->now != sim->now) {
        fl_topic_advance(sim, topic);
    }
    return topic;
}

void fl_change_clocks(const fl_visit *visit) {
    bool flowing = visit->roles->flowing;
    const double *reading = visit->topic->clocks.reading;
    visit->partition->phase += visit->partition->rate * (reading[flowing] - reading[!flowing]);
    visit->roles->flowing = !flowing;
}

void fl_traffic_block(fl_sim *sim, fl_topic_run *topic, fl_load load) {
    if (!topic->blocked_count) {
        topic->expiring_from = sim->now + fl_from_ms(topic->config.delivery_timeout_ms);
    }
    topic->blocked_count += load.count;
    topic->blocked_rate += load.rate;
    mark_dirty(sim, topic);
}

int64_t fl_refused_records(const fl_topic_run *topic) {
    return llround(topic->total_rate * topic->refused);
}

FL_RARE void fl_tell_refusals(const fl_visit *visit) {
    int64_t untold = fl_refused_records(visit->topic) - visit->topic->refusals_told;
    if (untold > 0) {
        visit->topic->refusals_told += untold;
        fl_emit_partition(visit, FL_EVENT_EXPIRY, FL_REASON_BUFFER_FULL, FL_NO_SLOT, untold);
    }
}

void fl_traffic_unblock(fl_sim *sim, fl_topic_run *topic, fl_load load, double backlog) {
    topic->blocked_count -= load.count;
    topic->blocked_rate = topic->blocked_count ? fl_greater(topic->blocked_rate - load.rate, 0) : 0;
    topic->buffered = topic->blocked_count ? fl_greater(topic->buffered - backlog, 0) : 0;
    mark_dirty(sim, topic);
}

/* Lets `clock` of the records that wait in send() into the buffer. */
static void admit_waiting(fl_topic_run *topic, double clock) {
    topic->waiting -= clock;
    topic->kept += topic->slope[BLOCKED] * clock;
    topic->clocks.reading[BLOCKED] += topic->slope[BLOCKED] * clock;
    topic->clocks.reading[FLOWING] += topic->slope[FLOWING] * clock;
    topic->buffered += topic->blocked_rate * topic->slope[BLOCKED] * clock;
}

void fl_traffic_plan(fl_sim *sim, int32_t index) {
    fl_topic_run *topic = fl_topic_now(sim, index);
    double open_rate = topic->total_rate - topic->blocked_rate;
    bool diverted = !sim->cluster->topics[index].keyed && topic->blocked_count && open_rate > topic->total_rate * 1e-9;
    topic->diverted_until = topic->slope[BLOCKED] == 0 ? sim->now : topic->diverted_until;
    topic->diverted_since = topic->most_kept == 0 ? topic->diverted_since : sim->now;
    topic->dirty = false;
    topic->admitted = 1;
    topic->slope[BLOCKED] = diverted ? 0 : 1;
    topic->slope[FLOWING] = diverted ? topic->total_rate / open_rate : 1;
    topic->most_kept = diverted ? 0 : delivery_timeout(topic);

    fl_time due = FL_NEVER;
    if (topic->blocked_rate * topic->most_kept <= topic->capacity) {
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
            topic->most_kept = topic->capacity / topic->blocked_rate;
            topic->admitted = expiring ? topic->most_kept / delivery_timeout(topic) : 0;
            topic->slope[BLOCKED] = topic->slope[FLOWING] = topic->admitted;
            due = expiring ? FL_NEVER : topic->expiring_from;
        }
    }
    topic->kept = topic->blocked_count ? fl_lesser(topic->kept, topic->most_kept) : topic->most_kept;
    topic->clocks.pace = topic->slope[FLOWING] * sim->intensity;
    fl_schedule(sim, fl_timer_of_topic(sim, index), due);
}
