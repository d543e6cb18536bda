/* connection_rules.c: a request that waits for a follower holds up its connection, and TCP resends what a cut lost. */
#include "sim/clients/batches.h"
#include "sim/metadata/min_isr.h"
#include "tests/swarm/watch.h"

static const fl_time first_retransmission = 240 * FL_MILLISECOND, replica_socket_timeout = 30 * FL_SECOND;

static bool has_outlived_isr(const fl_visit *now) {
    int8_t target = now->roles->target;
    return now->roles->parked && fl_set_has(now->roles->leading & ~now->no_producer, target) &&
           fl_refuses_writes(fl_view(now, target), &now->topic->config, now->sim->rules) &&
           fl_holds_high_watermark(fl_view(now, target), &now->topic->config, now->sim->rules);
}

/* The broker that has taken the producer's request and cannot answer yet, or FL_NO_NODE. */
static int32_t held_by(const fl_visit *now) {
    int8_t target = now->roles->target;
    if (has_outlived_isr(now)) {
        return now->nodes[target];
    }
    if (now->topic->config.acks != FL_ACKS_ALL || now->partition->rate == 0 || now->roles->retrying ||
        !fl_set_has(now->roles->leading & ~now->no_producer, target) ||
        fl_refuses_writes(fl_view(now, target), &now->topic->config, now->sim->rules)) {
        return FL_NO_NODE;
    }
    return now->roles->watermark == FL_WATERMARK_STEADY ? FL_NO_NODE : now->nodes[target];
}

/* The new leader of a partition whose batches are stuck at a silent broker, or FL_NO_NODE. */
static int32_t jammed_by(const fl_visit *now) {
    int8_t target = now->roles->target;
    int8_t leader = now->state->leader;
    bool stuck = now->roles->jamming && target != leader && target != FL_NO_SLOT && leader != FL_NO_SLOT &&
                 now->sim->nodes[now->nodes[target]].silent_since != FL_NEVER;
    return stuck ? now->nodes[leader] : FL_NO_NODE;
}

static const fl_topic *topic_of(const fl_visit *now) {
    return &now->sim->cluster->topics[now->partition->topic];
}

bool fl_waits_behind_another(const fl_picture *picture, const fl_visit *now) {
    const fl_visit *first = &picture->partitions[topic_of(now)->first_partition];
    for (const fl_visit *other = first; other < first + topic_of(now)->partition_count; other++) {
        int32_t node = now->nodes[now->state->leader];
        if (other != now && (held_by(other) == node || jammed_by(other) == node)) {
            return true;
        }
    }
    return false;
}

/* A producer that has lost a leader may have asked for the next behind a request that waits, until that times out. */
bool fl_refresh_may_wait(const fl_picture *picture, const fl_visit *now) {
    const fl_visit *first = &picture->partitions[topic_of(now)->first_partition];
    bool any_waits = false;
    for (const fl_visit *other = first; other < first + topic_of(now)->partition_count; other++) {
        any_waits |= other->roles->parked || other->roles->jamming;
    }
    return any_waits && now->roles->retrying && now->roles->writer != now->roles->target && now->roles->watched &&
           now->partition->wake_at <= now->sim->now + fl_from_ms(now->topic->config.request_timeout_ms);
}

static bool is_overtaken(const fl_picture *picture, const fl_visit *now) {
    int32_t node = topic_of(now)->internal ? FL_NO_NODE : held_by(now);
    const fl_visit *first = &picture->partitions[topic_of(now)->first_partition];
    for (const fl_visit *other = first; node != FL_NO_NODE && other < first + topic_of(now)->partition_count; other++) {
        if (!(other->roles->status & FL_UNWRITABLE) && other->nodes[other->roles->writer] == node) {
            return true;
        }
    }
    return false;
}

/* Each producer sends to a partition once it has a record for it, or a batch of keyless ones. */
static fl_time longest_between_requests(const fl_visit *now) {
    double records = (double)topic_of(now)->producers * (topic_of(now)->keyed ? 1 : fl_batch_records(now->topic));
    return fl_from_us(records / (now->partition->rate * (1 - now->sim->config.daily_swing))) + FL_SECOND / 2;
}

/* The model does not visit a partition that is only held up and released, so it never enters the answers that came
 * before the wait. The pictures did, and must go on from there. */
void fl_recall_queueing(fl_watch *watch, const fl_picture *picture) {
    for (int32_t index = 0; index < watch->policy->cluster.partition_count; index++) {
        fl_partition *shown = picture->partitions[index].partition;
        const fl_partition *live = &watch->live->partitions[index];
        fl_partition_watch *seen = &watch->partitions[index];
        seen->first_tail = watch->steps == 1 ? shown->tail_start : seen->first_tail;
        if (shown->roles.flowing && shown->tail_start == seen->last_queued.kept) {
            shown->tail_start = MAX(shown->tail_start, seen->last_queued.seen);
        } else if (picture == &watch->after) {
            bool only_in_picture = !shown->roles.flowing && live->roles.flowing;
            seen->last_queued.kept = !only_in_picture ? -1 : live->visited ? live->tail_start : seen->first_tail;
            seen->last_queued.seen = shown->tail_start;
        }
    }
}

void fl_connections_pass_time(fl_watch *watch, int32_t partition) {
    const fl_visit *now = &watch->before.partitions[partition];
    bool overtaken = is_overtaken(&watch->before, now);
    fl_wait_at_most(watch, (fl_deadline){"a request that waits holds up its connection", partition, FL_NO_NODE},
                    &watch->partitions[partition].overtaken, overtaken, overtaken ? longest_between_requests(now) : 0);
    fl_wait_at_most(watch, (fl_deadline){"a request that outlives its ISR times out", partition, FL_NO_NODE},
                    &watch->partitions[partition].outlived,
                    has_outlived_isr(now) && !watch->partitions[partition].retuned,
                    fl_from_ms(now->topic->config.request_timeout_ms));
}

/* The wait between tries doubles, so the next comes before the silence is twice as long. */
void fl_retransmissions_pass_time(fl_watch *watch, int32_t node) {
    const fl_broker *broker = &watch->before.sim->nodes[node];
    fl_node_watch *seen = &watch->nodes[node];
    fl_deadline resent = {"what a cut lost is sent again in time", FL_NO_PARTITION, node};
    fl_time silence = seen->retransmitting.renewed - broker->silent_since;
    fl_wait_at_most(watch, resent, &seen->retransmitting, broker->retransmitting, silence + first_retransmission);
    fl_time cut = seen->stuck.renewed - broker->stuck.since;
    fl_wait_at_most(watch, resent, &seen->stuck, broker->stuck.any,
                    MIN(cut + first_retransmission, replica_socket_timeout - cut));
}
