#include "sim/clients/keyless.h"

#include <math.h>

#include "sim/clients/batches.h"

/* BuiltInPartitioner.nextPartition picks anew after each batch. Against a stalled partition's weight of 1, each of the
 * `open` ones has 1 more for each batch in that queue. This is the queue after `picks`, while none expires. */
static double queue_after(double picks, double partitions, double open) {
    return 2 * picks / (partitions + sqrt(partitions * partitions + 2 * open * picks));
}

FL_RARE int64_t fl_stranded_records(const fl_visit *visit) {
    const fl_topic_run *topic = visit->topic;
    const fl_topic *layout = &visit->sim->cluster->topics[visit->partition->topic];
    const fl_partition_notes *notes = fl_notes(visit);
    fl_time timeout = fl_max(fl_from_ms(topic->config.delivery_timeout_ms), 1);
    fl_time since = fl_max(visit->partition->unwritable_since, fl_max(notes->stranded_at, topic->diverted_since));
    /* A partition without a leader is never picked. */
    fl_time until =
        fl_min(visit->sim->now - timeout,
               notes->leaderless_at >= visit->partition->unwritable_since ? notes->leaderless_at : FL_NEVER);
    if (layout->keyed || topic->most_kept > 0 || !(visit->roles->status & FL_UNWRITABLE) || until <= since) {
        return 0;
    }
    double partitions = layout->partition_count;
    double batch = fl_batch_records(topic) * (double)layout->producers;
    double pace = partitions * visit->partition->rate * visit->sim->intensity / batch;
    /* librdkafka pays no heed to queues. */
    double open = layout->client == FL_CLIENT_JAVA ? partitions - topic->blocked_count : 0;
    double first = queue_after(pace * (double)fl_min(until - since, timeout), partitions, open);
    /* From then on the queue is steady, and is replaced once in each timeout. */
    double steady = queue_after(pace * (double)timeout, partitions, 2 * open);
    return (int64_t)(batch * (first + steady * (double)fl_max(until - since - timeout, 0) / (double)timeout));
}
