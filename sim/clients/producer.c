#include "sim/clients/producer.h"

#include <math.h>

#include "sim/broker/high_watermark.h"
#include "sim/clients/batches.h"
#include "sim/clients/connections.h"
#include "sim/clients/keyless.h"
#include "sim/clients/routing.h"
#include "sim/clients/traffic.h"
#include "sim/clients/transactions.h"
#include "sim/log/log.h"
#include "sim/measure/events.h"
#include "sim/measure/incidents.h"
#include "sim/metadata/min_isr.h"

/* send.buffer.bytes: what a socket takes before it notices that nobody answers. */
static const double socket_buffer_bytes = 128 * 1024;

void fl_producer_append(const fl_visit *visit) {
    if (visit->roles->flowing) {
        fl_partition *partition = visit->partition;
        int64_t arrived = fl_max((int64_t)fl_arrived(visit), partition->sent);
        visit->replicas[visit->roles->writer].end += arrived - partition->sent;
        partition->sent = arrived;
    }
}

/* Moves the start of the unanswered tail past what the writer has acknowledged. */
static void acknowledge(const fl_visit *visit, int slot) {
    fl_partition *partition = visit->partition;
    fl_replica *writer = &visit->replicas[slot];
    int64_t acked = fl_waits_for_isr(visit) ? writer->high_watermark : writer->end;
    writer->acked = fl_max(writer->acked, acked);
    partition->tail_start = fl_max(partition->tail_start, acked);
    partition->tail_end = writer->end;
}

/* With acks=0, records count as acknowledged until the producer learns that its broker is gone. */
FL_RARE static void note_in_transit(const fl_visit *visit) {
    const fl_sim *sim = visit->sim;
    const fl_topic *topic = &sim->cluster->topics[visit->partition->topic];
    double span = (double)sim->config.latency;
    if (sim->nodes[visit->nodes[visit->roles->writer]].silent_since != FL_NEVER) {
        double sockets =
            (double)topic->producers * (double)fl_min(topic->partition_count, fl_original_brokers(sim->cluster));
        span = fl_lesser(socket_buffer_bytes * sockets / (visit->topic->total_rate * topic->record_size),
                         (double)fl_from_ms(visit->topic->config.request_timeout_ms));
    }
    fl_notes(visit)->in_transit = (float)span;
}

void fl_producer_take_back(const fl_visit *visit) {
    acknowledge(visit, visit->roles->writer);
    visit->partition->sent -= visit->partition->tail_end - visit->partition->tail_start;
    fl_change_clocks(visit);
}

void fl_producer_stop(fl_visit *visit) {
    fl_producer_take_back(visit);
    fl_traffic_block(visit->sim, visit->topic, (fl_load){1, visit->partition->rate});
    if (visit->topic->config.acks == 0) {
        note_in_transit(visit);
    }
    visit->aimed = 0;
}

FL_RARE static void lose_in_transit(const fl_visit *visit) {
    fl_partition *partition = visit->partition;
    fl_partition_notes *notes = fl_notes(visit);
    double blocked = visit->roles->status & FL_UNWRITABLE ? (double)(visit->sim->now - partition->unwritable_since) : 0;
    double later = fl_greater(blocked - notes->in_transit, 0);
    int64_t lost = (int64_t)(fl_arrived(visit) - partition->rate * later * visit->sim->intensity) - partition->sent;
    lost = fl_min(lost, (int64_t)(partition->rate * notes->in_transit) + 1);
    if (notes->in_transit > 0 && lost > 0) {
        partition->sent += lost;
        fl_record_loss(visit, visit->roles->writer, partition->tail_end, lost, 0, FL_REASON_IN_TRANSIT);
    }
    notes->in_transit = 0;
}

FL_RARE static void fail(const fl_visit *visit, int64_t records, fl_reason reason) {
    visit->topic->expired += records;
    fl_emit_partition(visit, FL_EVENT_EXPIRY, reason, FL_NO_SLOT, records);
}

static bool unwritable_for(const fl_visit *visit, int64_t timeout_ms) {
    return visit->roles->status & FL_UNWRITABLE &&
           visit->sim->now - visit->partition->unwritable_since > fl_from_ms(timeout_ms);
}

/* ProducerBatch.hasReachedDeliveryTimeout. What had no answer as the outage began is older than that, by a commit. */
static bool may_be_overdue(const fl_visit *visit) {
    const fl_partition *partition = visit->partition;
    fl_time in_flight = fl_waits_for_isr(visit) ? (fl_time)partition->commit_lag : 0;
    return visit->roles->status & FL_UNWRITABLE && visit->sim->now - partition->unwritable_since + in_flight >=
                                                       fl_from_ms(visit->topic->config.delivery_timeout_ms);
}

static int64_t overdue_records(const fl_visit *visit) {
    const fl_partition *partition = visit->partition;
    if (!may_be_overdue(visit)) {
        return 0;
    }
    double kept = partition->rate * visit->topic->kept * visit->sim->intensity;
    /* A batch expires whole, by the age of its first record, and takes records until it is full or expires. */
    double overdue = floor(fl_greater(fl_arrived(visit) - kept, 0)) - (double)partition->sent;
    double batch = fl_greater(floor(fl_lesser(fl_batch_records(visit->topic), kept)), 1);
    int64_t backlog = (int64_t)fl_arrived(visit) - partition->sent;
    return fl_max(fl_min((int64_t)(ceil(overdue / batch) * batch), backlog), 0);
}

/* Stranded records were counted as sent to other partitions, and stay in those logs. */
int64_t fl_failing_records(const fl_visit *visit) {
    return may_be_overdue(visit) ? overdue_records(visit) + fl_stranded_records(visit) : 0;
}

/* Gives up on those records, and returns how many left this partition's backlog. */
static int64_t expire(const fl_visit *visit) {
    if (visit->topic->config.acks == 0) {
        lose_in_transit(visit);
    }
    int64_t expired = overdue_records(visit);
    int64_t stranded = fl_failing_records(visit) - expired;
    if (expired) {
        visit->partition->sent += expired;
        fail(visit, expired, FL_REASON_NONE);
    }
    if (stranded) {
        fl_notes(visit)->stranded_at = visit->sim->now;
        fail(visit, stranded, FL_REASON_STRANDED);
    }
    return expired;
}

/* A follower that lags inside the ISR can delay answers past delivery.timeout.ms although appends go on. */
FL_RARE static void expire_tail(const fl_visit *visit) {
    fl_partition *partition = visit->partition;
    acknowledge(visit, visit->roles->writer);
    double timeout = (double)fl_from_ms(visit->topic->config.delivery_timeout_ms);
    int64_t late = partition->tail_end - partition->tail_start - fl_arrived_within(visit, timeout);
    if (late > 0 && may_be_overdue(visit)) {
        partition->tail_start += late;
        fail(visit, late, FL_REASON_NONE);
    }
}

/* Of the records that had no answer, how many the target already holds and will not append again. */
FL_RARE static int64_t deduplicate(const fl_visit *visit, int64_t expired) {
    const fl_partition *partition = visit->partition;
    const fl_topic_config *config = &visit->topic->config;
    int64_t held_to = fl_min(partition->tail_end, fl_common_prefix(visit, visit->roles->writer, visit->roles->target));
    int64_t present = fl_max(held_to - partition->tail_start - expired, 0);
    bool retried = visit->roles->target != visit->roles->writer || unwritable_for(visit, config->request_timeout_ms);
    if (retried && !fl_is_idempotent(visit)) {
        visit->topic->duplicates += present;
        return 0;
    }
    return present;
}

/* Starts the flow to the target, with all that has waited for it. */
static void send_backlog(fl_visit *visit) {
    fl_partition *partition = visit->partition;
    const fl_topic_config *config = &visit->topic->config;
    int8_t target = visit->roles->target;
    int64_t expired = config->acks == 0 || may_be_overdue(visit) ? expire(visit) : 0;
    int64_t present = partition->tail_end > partition->tail_start ? deduplicate(visit, expired) : 0;
    int64_t backlog = fl_max((int64_t)fl_arrived(visit) - partition->sent, present);
    partition->tail_start = visit->replicas[target].end - present;
    partition->sent += backlog;
    fl_log_extend(visit, target, backlog - present);
    if (!(visit->roles->status & FL_UNWRITABLE)) {
        fl_connection_carry(visit, visit->roles->writer, -1);
        fl_connection_carry(visit, target, 1);
    }
    visit->roles->writer = target;
    visit->resumed = backlog > present;
    if (visit->topic->refused > 0) {
        fl_tell_refusals(visit);
    }
    fl_change_clocks(visit);
    fl_traffic_unblock(visit->sim, visit->topic, (fl_load){1, partition->rate}, (double)backlog);
}

/* A leader that did not answer had appended what was in flight all the same, and each timeout sent it again. */
FL_RARE static void repeat_timed_out(const fl_visit *visit) {
    const double most_in_flight = 5; /* max.in.flight.requests.per.connection */
    const fl_partition *partition = visit->partition;
    fl_time parked_at = fl_max(fl_notes(visit)->parked_at, partition->unwritable_since);
    fl_time timeouts = (visit->sim->now - parked_at) / fl_from_ms(visit->topic->config.request_timeout_ms);
    double producers = (double)visit->sim->cluster->topics[partition->topic].producers;
    double batch = fl_batch_records(visit->topic) * producers;
    double backlog = partition->rate * (double)(parked_at - partition->unwritable_since);
    double in_flight = fl_lesser(backlog + most_in_flight * producers, most_in_flight * batch);
    in_flight = fl_lesser(in_flight, fl_arrived(visit) - (double)partition->sent);
    visit->topic->duplicates +=
        timeouts ? (int64_t)fl_greater(in_flight, (double)timeouts * fl_lesser(in_flight, batch)) : 0;
}

/* Whether the producer is between two attempts. Errors make it back off; silence does not. */
static bool backs_off(const fl_visit *visit, bool reached, int former) {
    fl_roles *roles = visit->roles;
    bool silent =
        roles->target != FL_NO_SLOT && visit->sim->nodes[visit->nodes[roles->target]].silent_since != FL_NEVER;
    if (silent) {
        fl_note_unanswered(visit, former);
    }
    bool asked = roles->retrying && !roles->refused;
    bool retrying = reached ? !fl_retries_now(visit) : !silent && !visit->topic->internal;
    if (!reached) {
        bool refused = fl_set_has(roles->leading & ~visit->no_producer, roles->target);
        if (refused && !(roles->refused && roles->retrying)) {
            fl_notes(visit)->refused_at = visit->sim->now;
        }
        roles->refused = refused;
    }
    /* NOT_ENOUGH_REPLICAS is no InvalidMetadataException. */
    visit->topic->asking_count += (retrying && !roles->refused) - asked;
    return roles->retrying = retrying;
}

void fl_producer_route(fl_visit *visit) {
    if (visit->roles->watermark == FL_WATERMARK_BEHIND && visit->roles->flowing) {
        expire_tail(visit);
    }
    int8_t former = visit->roles->target;
    fl_find_target(visit);
    int8_t target = visit->roles->target;
    bool leads = fl_set_has(visit->roles->leading, target);
    visit->roles->watermark = leads ? fl_watermark_of(visit, target) : FL_WATERMARK_HELD;
    bool reached = leads && !fl_set_has(visit->no_producer, target) &&
                   !fl_refuses_writes(fl_view(visit, target), &visit->topic->config, visit->sim->rules);
    if (!reached || visit->roles->retrying) {
        reached &= !backs_off(visit, reached, former);
    }
    bool delayed = reached && fl_waits_for_isr(visit) && visit->roles->watermark != FL_WATERMARK_STEADY;
    bool outlives = !reached && visit->roles->refused && target == former && fl_request_outlives_isr(visit);
    if (visit->roles->parked && (!delayed || target != former) && !outlives) {
        fl_unpark_requests(visit, former);
        if (target == former && !fl_is_idempotent(visit) && !visit->roles->flowing) {
            repeat_timed_out(visit);
        }
    }
    bool accepts = delayed ? visit->roles->watermark == FL_WATERMARK_BEHIND : reached && !fl_joins_queue(visit);
    if (visit->topic->transactional && fl_transactions_stall(visit, !accepts || delayed)) {
        accepts &= delayed;
    }
    visit->delayed = delayed;
    if (visit->roles->flowing && (!accepts || visit->roles->writer != target)) {
        fl_producer_stop(visit);
    }
    if (accepts && !visit->roles->flowing) {
        send_backlog(visit);
    }
}

void fl_producer_await_answers(const fl_visit *visit) {
    const fl_roles *roles = visit->roles;
    if (roles->watermark != FL_WATERMARK_STEADY && (visit->delayed || roles->flowing) && fl_waits_for_isr(visit) &&
        !roles->parked && visit->partition->rate > 0 && !visit->topic->internal) {
        fl_park_requests(visit);
        if (!fl_is_idempotent(visit)) {
            fl_notes(visit)->parked_at = visit->sim->now;
        }
    }
}

void fl_producer_finish(const fl_visit *visit) {
    const fl_partition *partition = visit->partition;
    if (!visit->roles->flowing) {
        expire(visit);
        fl_tell_refusals(visit);
    } else {
        if (visit->roles->watermark == FL_WATERMARK_BEHIND) {
            expire_tail(visit);
        }
        acknowledge(visit, visit->roles->writer);
        visit->topic->sent -= partition->tail_end - partition->tail_start;
    }
    visit->topic->sent += partition->sent;
}
