#include "sim/producer.h"

#include "sim/acks.h"
#include "sim/events.h"
#include "sim/incidents.h"
#include "sim/log.h"
#include "sim/replication.h"
#include "sim/traffic.h"

/* send.buffer.bytes: what a socket takes before it notices that nobody answers. */
static const double socket_buffer_bytes = 128 * 1024;

static bool waits_for_isr(const fl_visit *visit) {
    return visit->topic->config.acks == FL_ACKS_ALL;
}

void fl_producer_append(const fl_visit *visit) {
    fl_partition *partition = visit->partition;
    if (partition->flowing) {
        int64_t arrived = fl_max((int64_t)fl_arrived(visit), partition->sent);
        visit->replicas[partition->writer].end += arrived - partition->sent;
        partition->sent = arrived;
    }
}

/* Moves the start of the unanswered tail past what the writer has acknowledged. */
static void acknowledge(const fl_visit *visit) {
    fl_partition *partition = visit->partition;
    fl_replica *writer = &visit->replicas[partition->writer];
    int64_t acked = waits_for_isr(visit) ? writer->high_watermark : writer->end;
    writer->acked = fl_max(writer->acked, acked);
    partition->tail_start = fl_max(partition->tail_start, acked);
    partition->tail_end = writer->end;
}

/* With acks=0, records count as acknowledged until the producer learns that its broker is gone. */
FL_RARE static void note_in_transit(const fl_visit *visit) {
    const fl_sim *sim = visit->sim;
    const fl_topic *topic = &sim->cluster->topics[visit->partition->topic];
    double span = (double)sim->config.latency;
    if (sim->nodes[visit->nodes[visit->partition->writer]].silent_since != FL_NEVER) {
        double sockets = (double)topic->producers * (double)fl_min(topic->partition_count, sim->cluster->broker_count);
        span = fl_lesser(socket_buffer_bytes * sockets / (visit->topic->total_rate * topic->record_size),
                         (double)fl_from_ms(visit->topic->config.request_timeout_ms));
    }
    fl_notes(visit)->in_transit = (float)span;
}

void fl_producer_stop(const fl_visit *visit) {
    fl_partition *partition = visit->partition;
    acknowledge(visit);
    partition->sent -= partition->tail_end - partition->tail_start;
    partition->flowing = false;
    fl_traffic_block(visit);
    if (visit->topic->config.acks == 0) {
        note_in_transit(visit);
    }
}

FL_RARE static void lose_in_transit(const fl_visit *visit) {
    fl_partition *partition = visit->partition;
    fl_partition_notes *notes = fl_notes(visit);
    double blocked = partition->status & FL_UNWRITABLE ? (double)(visit->sim->now - partition->unwritable_since) : 0;
    double later = fl_greater(blocked - notes->in_transit, 0);
    int64_t lost = (int64_t)(fl_arrived(visit) - partition->rate * later * visit->sim->intensity) - partition->sent;
    lost = fl_min(lost, (int64_t)(partition->rate * notes->in_transit) + 1);
    if (notes->in_transit > 0 && lost > 0) {
        partition->sent += lost;
        fl_record_loss(visit, partition->writer, partition->tail_end, lost, FL_REASON_IN_TRANSIT);
    }
    notes->in_transit = 0;
}

FL_RARE static void fail(const fl_visit *visit, int64_t records) {
    visit->topic->expired += records;
    fl_emit_partition(visit, FL_EVENT_EXPIRY, FL_REASON_NONE, FL_NO_SLOT, records);
}

static bool unwritable_for(const fl_visit *visit, int64_t timeout_ms) {
    const fl_partition *partition = visit->partition;
    return partition->status & FL_UNWRITABLE && visit->sim->now - partition->unwritable_since > fl_from_ms(timeout_ms);
}

/* Gives up on a blocked partition's records that are older than delivery.timeout.ms. Returns how many. */
static int64_t expire(const fl_visit *visit) {
    fl_partition *partition = visit->partition;
    if (visit->topic->config.acks == 0) {
        lose_in_transit(visit);
    }
    if (!unwritable_for(visit, visit->topic->config.delivery_timeout_ms)) {
        return 0;
    }
    double kept = partition->rate * visit->topic->kept * visit->sim->intensity;
    int64_t expired = fl_max((int64_t)fl_greater(fl_arrived(visit) - kept, 0) - partition->sent, 0);
    if (expired) {
        partition->sent += expired;
        fail(visit, expired);
    }
    return expired;
}

/* A follower that lags inside the ISR can delay answers past delivery.timeout.ms although appends go on. */
FL_RARE static void expire_tail(const fl_visit *visit) {
    fl_partition *partition = visit->partition;
    acknowledge(visit);
    double timeout = (double)fl_from_ms(visit->topic->config.delivery_timeout_ms);
    int64_t late = partition->tail_end - partition->tail_start - fl_arrived_within(visit, timeout);
    if (late > 0 && unwritable_for(visit, visit->topic->config.delivery_timeout_ms)) {
        partition->tail_start += late;
        fail(visit, late);
    }
}

/* Of the records that had no answer, how many the target already holds and will not append again. */
static int64_t deduplicate(const fl_visit *visit, int64_t expired) {
    const fl_partition *partition = visit->partition;
    const fl_topic_config *config = &visit->topic->config;
    if (partition->tail_end <= partition->tail_start) {
        return 0;
    }
    int64_t held_to = fl_min(partition->tail_end, fl_common_prefix(visit, partition->writer, partition->target));
    int64_t present = fl_max(held_to - partition->tail_start - expired, 0);
    bool retried = partition->target != partition->writer || unwritable_for(visit, config->request_timeout_ms);
    if (retried && !config->enable_idempotence) {
        visit->topic->duplicates += present;
        return 0;
    }
    return present;
}

static void resume(const fl_visit *visit) {
    fl_partition *partition = visit->partition;
    int64_t present = deduplicate(visit, expire(visit));
    int64_t backlog = (int64_t)fl_arrived(visit) - partition->sent;
    partition->sent += present;
    partition->writer = partition->target;
    partition->tail_start = visit->replicas[partition->writer].end - present;
    partition->flowing = true;
    fl_log_claim(visit, partition->writer);
    fl_traffic_unblock(visit, backlog);
    fl_producer_append(visit);
}

/* When the producer will learn that its target no longer leads. An error makes it ask at once; a silent broker or a
 * zombie gives none. */
static fl_time reroute_time(const fl_visit *visit) {
    const fl_sim *sim = visit->sim;
    fl_partition *partition = visit->partition;
    const fl_topic_config *config = &visit->topic->config;
    if (partition->target == FL_NO_SLOT) {
        return sim->now;
    }
    fl_time unanswered_since = sim->nodes[visit->nodes[partition->target]].silent_since;
    if (unanswered_since == FL_NEVER) {
        if (!fl_set_has(partition->leading, partition->target)) {
            return sim->now;
        }
        bool stalled = waits_for_isr(visit) && fl_watermark_of(visit, partition->target) == FL_WATERMARK_HELD &&
                       !fl_refuses_writes(fl_view(visit, partition->target), config, sim->rules);
        if (stalled) {
            unanswered_since = partition->status & FL_UNWRITABLE ? partition->unwritable_since : sim->now;
        }
    }
    fl_partition_notes *notes = fl_notes(visit);
    if (!partition->rerouting) {
        partition->rerouting = true;
        fl_time max_age = fl_max(fl_from_ms(config->metadata_max_age_ms), 1);
        notes->reroute_at = fl_tick_after(visit->topic->refresh_origin, max_age, sim->now);
    }
    return fl_min(notes->reroute_at, unanswered_since + fl_from_ms(config->request_timeout_ms));
}

static void find_target(fl_visit *visit) {
    fl_partition *partition = visit->partition;
    if (partition->target != partition->state.leader) {
        fl_time reroute_at = reroute_time(visit);
        if (reroute_at > visit->sim->now) {
            fl_visit_wake(visit, reroute_at, partition->target);
            return;
        }
        partition->target = partition->state.leader;
    }
    partition->rerouting = false;
}

void fl_producer_route(fl_visit *visit) {
    fl_partition *partition = visit->partition;
    if (partition->watermark == FL_WATERMARK_BEHIND && partition->flowing) {
        expire_tail(visit);
    }
    find_target(visit);
    int8_t target = partition->target;
    bool leads = fl_set_has(partition->leading, target);
    partition->watermark = leads ? fl_watermark_of(visit, target) : FL_WATERMARK_HELD;
    bool accepts = leads && !fl_set_has(visit->no_clients, target) &&
                   !(waits_for_isr(visit) && partition->watermark == FL_WATERMARK_HELD) &&
                   !fl_refuses_writes(fl_view(visit, target), &visit->topic->config, visit->sim->rules);
    if (partition->flowing && (!accepts || partition->writer != target)) {
        fl_producer_stop(visit);
    }
    if (accepts && !partition->flowing) {
        resume(visit);
    }
}

void fl_producer_finish(const fl_visit *visit) {
    fl_partition *partition = visit->partition;
    fl_topic_run *topic = visit->topic;
    if (!partition->flowing) {
        expire(visit);
    } else if (partition->watermark == FL_WATERMARK_BEHIND) {
        expire_tail(visit);
    } else {
        acknowledge(visit);
    }
    topic->sent += partition->sent - (partition->flowing ? partition->tail_end - partition->tail_start : 0);
    double arrived = fl_arrived(visit);
    topic->refused_records += (int64_t)(arrived + partition->rate * topic->refused) - (int64_t)arrived;
}
