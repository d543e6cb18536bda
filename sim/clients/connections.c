#include "sim/clients/connections.h"

#include <math.h>
#include <stdlib.h>

#include "sim/clients/batches.h"
#include "sim/measure/incidents.h"
#include "sim/metadata/min_isr.h"

static const double linger = 5 * FL_MILLISECOND; /* linger.ms: a producer sends no more often than this */
static const double news_skew = 5 * FL_MILLISECOND;

/* Numbers the connections topic by topic. */
static void number_connections(fl_connections *connections, const fl_cluster *cluster) {
    int32_t *latest = fl_allocate((size_t)cluster->node_count, sizeof *latest); /* one more than its last slot */
    for (int32_t topic = 0; topic < cluster->topic_count; topic++) {
        const fl_partition_layout *first = &cluster->partitions[cluster->topics[topic].first_partition];
        const fl_partition_layout *last = first + cluster->topics[topic].partition_count - 1;
        for (int32_t slot = first->first_slot; slot < last->first_slot + last->slot_count; slot++) {
            int32_t earlier = latest[cluster->slot_nodes[slot]] - 1;
            latest[cluster->slot_nodes[slot]] = slot + 1;
            if (earlier >= first->first_slot && connections->of_slot[earlier] == FL_NO_CONNECTION) {
                connections->of_slot[earlier] = connections->count++;
            }
            connections->of_slot[slot] =
                earlier >= first->first_slot ? connections->of_slot[earlier] : FL_NO_CONNECTION;
        }
    }
    free(latest);
}

static void list_partitions(fl_connections *connections, const fl_cluster *cluster) {
    for (int32_t slot = 0; slot < cluster->slot_count; slot++) {
        if (connections->of_slot[slot] != FL_NO_CONNECTION) {
            connections->layouts[connections->of_slot[slot]].count++;
        }
    }
    int32_t end = 0;
    for (int32_t index = 0; index < connections->count; index++) {
        connections->layouts[index].first = end += connections->layouts[index].count;
    }
    connections->partitions = fl_allocate((size_t)end, sizeof *connections->partitions);
    for (int32_t index = cluster->partition_count; index-- > 0;) {
        const fl_partition_layout *partition = &cluster->partitions[index];
        for (int slot = 0; slot < partition->slot_count; slot++) {
            int32_t own = connections->of_slot[partition->first_slot + slot];
            if (own != FL_NO_CONNECTION) {
                fl_connection_layout *layout = &connections->layouts[own];
                connections->partitions[--layout->first] = index;
                layout->preferred.count += slot == 0;
                layout->preferred.rate += slot == 0 ? partition->rate / FL_SECOND : 0;
            }
        }
    }
}

void fl_connections_build(fl_sim *sim) {
    const fl_cluster *cluster = sim->cluster;
    fl_connections *connections = &sim->connections;
    connections->of_slot = fl_allocate((size_t)cluster->slot_count, sizeof *connections->of_slot);
    number_connections(connections, cluster);
    connections->all = fl_allocate((size_t)connections->count, sizeof *connections->all);
    connections->layouts = fl_allocate((size_t)connections->count, sizeof *connections->layouts);
    list_partitions(connections, cluster);
    for (int32_t partition = 0; partition < cluster->partition_count; partition++) {
        fl_connections_restore(sim, partition);
    }
}

void fl_connections_free(fl_connections *connections) {
    free(connections->all);
    free(connections->layouts);
    free(connections->of_slot);
    free(connections->partitions);
    free(connections->queued.items);
    free(connections->listed.items);
}

void fl_connections_restore(fl_sim *sim, int32_t partition) {
    fl_connections *connections = &sim->connections;
    const fl_partition_layout *layout = &sim->cluster->partitions[partition];
    for (int32_t slot = layout->first_slot; slot < layout->first_slot + layout->slot_count; slot++) {
        int32_t index = connections->of_slot[slot];
        if (index != FL_NO_CONNECTION) {
            connections->all[index] =
                (fl_connection){.carried = connections->layouts[index].preferred, .topic = layout->topic};
        }
    }
}

void fl_connection_carry(const fl_visit *visit, int slot, int change) {
    fl_connection *connection = fl_connection_to(visit, slot);
    if (connection) {
        connection->carried.count += change;
        connection->carried.rate += change * visit->partition->rate;
        if (visit->sim->recording.level != FL_RECORD_TOTALS && visit->sim->incident_open) {
            fl_incident_carry(visit, connection, change);
        }
        if (change > 0 && visit->topic->has_diverted) {
            fl_notes(visit)->diverted = connection->diverted;
        }
    }
}

void fl_queue_behind(const fl_visit *visit, const fl_connection *connection) {
    if (fl_notes(visit)->queued_behind != connection) {
        fl_notes(visit)->queued_behind = connection;
        *FL_PUSH(visit->sim->connections.queued) = (fl_queued){visit->index, connection};
    }
}

bool fl_joins_queue(const fl_visit *visit) {
    fl_connection *connection = visit->topic->held_connections ? fl_connection_to(visit, visit->roles->target) : NULL;
    if (!connection || !connection->held) {
        return false;
    }
    fl_queue_behind(visit, connection);
    return true;
}

/* How long until the producer next sends to this partition, to the nearest second. */
static fl_time until_next_request(const fl_visit *visit) {
    const fl_sim *sim = visit->sim;
    const fl_partition *partition = visit->partition;
    const fl_topic *layout = &sim->cluster->topics[partition->topic];
    double records = (double)layout->producers * (layout->keyed ? 1 : fl_batch_records(visit->topic));
    uint64_t key = fl_partition_key(sim, visit->index) ^ (uint64_t)sim->now;
    double wait = records / (partition->rate * sim->intensity) * fl_race(sim, key, UINT32_MAX) * 0x1p-32;
    fl_time waited = visit->roles->status & FL_UNWRITABLE ? sim->now - partition->unwritable_since : 0;
    return (fl_max(fl_from_us(wait) - waited, 0) + FL_SECOND / 2) / FL_SECOND * FL_SECOND;
}

static void block(fl_sim *sim, fl_connection *connection) {
    if (!connection->listed) {
        connection->listed = true;
        *FL_PUSH(sim->connections.listed) = connection;
    }
    if (!connection->parked++ && !connection->held) {
        connection->held_from = FL_NEVER;
    }
}

static void hold_by(fl_sim *sim, fl_connection *connection, fl_time time) {
    if (time < connection->held_from) {
        connection->held_from = time;
        fl_schedule_by(sim, FL_TIMER_CONNECTIONS, time);
    }
}

static void unblock(fl_sim *sim, fl_connection *connection) {
    if (connection && !--connection->parked) {
        fl_schedule_by(sim, FL_TIMER_CONNECTIONS, sim->now);
    }
}

/* SocketServer reads no request until it has answered the last. */
FL_RARE static void park_behind(const fl_visit *visit, fl_connection *connection) {
    connection->read_at = connection->behind++ ? connection->read_at : visit->sim->now - 1;
    fl_notes(visit)->queued_at = visit->sim->now;
}

static bool is_behind(const fl_visit *visit, const fl_connection *connection) {
    return connection->behind && fl_notes(visit)->queued_at > connection->read_at;
}

FL_RARE static void unpark_ahead(const fl_visit *visit, fl_connection *connection) {
    connection->behind -= is_behind(visit, connection);
    connection->behind = connection->parked - connection->jams - 1 > connection->behind ? connection->behind : 0;
    fl_notes(visit)->queued_at = 0;
}

void fl_park_requests(const fl_visit *visit) {
    fl_connection *connection = fl_connection_to(visit, visit->roles->target);
    visit->roles->parked = true;
    if (!connection) {
        return;
    }
    if (connection->held && connection->parked > connection->jams && connection->held_from < visit->sim->now) {
        park_behind(visit, connection);
    }
    block(visit->sim, connection);
    if (connection->held_from > visit->sim->now) {
        hold_by(visit->sim, connection, visit->sim->now + until_next_request(visit));
    }
}

void fl_unpark_requests(const fl_visit *visit, int slot) {
    fl_connection *connection = fl_connection_to(visit, slot);
    visit->roles->parked = false;
    if (connection && connection->behind) {
        unpark_ahead(visit, connection);
    }
    unblock(visit->sim, connection);
}

FL_RARE void fl_jam_connection(const fl_visit *visit, int slot) {
    fl_partition_notes *notes = fl_notes(visit);
    fl_connection *before = visit->roles->jamming ? fl_connection_to(visit, notes->jammed) : NULL;
    fl_connection *after = slot == FL_NO_SLOT ? NULL : fl_connection_to(visit, slot);
    if (before == after) {
        return;
    }
    if (before) {
        before->jams--;
        unblock(visit->sim, before);
    }
    if (after) {
        after->jams++;
        block(visit->sim, after);
        hold_by(visit->sim, after, visit->sim->now);
    }
    visit->roles->jamming = after != NULL;
    notes->jammed = (int8_t)slot;
}

bool fl_waits_in_jam(const fl_visit *visit) {
    const fl_connection *connection =
        visit->topic->held_connections ? fl_connection_to(visit, visit->roles->target) : NULL;
    return connection && connection->jams && fl_joins_queue(visit);
}

/* Even in a healthy partition a request waits for its commit, and a follower may stop a little before its leader hears
 * of that. In our drills this caught 5 of 8 busy producers, and 1 of 8 with ten records a second. */
static bool has_request_under_way(const fl_visit *visit) {
    const fl_sim *sim = visit->sim;
    const fl_partition *partition = visit->partition;
    const fl_topic *layout = &sim->cluster->topics[partition->topic];
    double requests = fl_lesser(partition->rate * sim->intensity / (double)layout->producers, 1 / linger);
    uint64_t key = visit->topic->key ^ (uint64_t)sim->now;
    double draw = (double)fl_jitter(sim, visit->nodes[visit->roles->target], (fl_time)key, UINT32_MAX) * 0x1p-32;
    return visit->roles->flowing && !layout->internal && draw < -expm1(-requests * (partition->commit_lag + news_skew));
}

/* DelayedProduce.tryComplete looks at the ISR's size only once the high watermark has passed the request. So where that
 * is held, the request waits until it times out, and its retry is refused. */
FL_RARE bool fl_request_outlives_isr(const fl_visit *visit) {
    const fl_roles *roles = visit->roles;
    const fl_connection *connection = fl_connection_to(visit, roles->target);
    const fl_topic_config *config = &visit->topic->config;
    if (!connection || config->acks != FL_ACKS_ALL ||
        !fl_holds_high_watermark(fl_view(visit, roles->target), config, visit->sim->rules)) {
        return false;
    }
    if (!roles->parked && has_request_under_way(visit)) {
        fl_park_requests(visit);
        fl_notes(visit)->parked_at = visit->sim->now;
    }
    fl_time refused_at = fl_notes(visit)->refused_at;
    if (!roles->parked || connection->held_from > refused_at) {
        return false;
    }
    fl_time timed_out = fl_tick_after(connection->held_from, fl_from_ms(config->request_timeout_ms), refused_at);
    if (is_behind(visit, connection) &&
        fl_notes(visit)->queued_at > timed_out - fl_from_ms(config->request_timeout_ms)) {
        return false;
    }
    if (timed_out > visit->sim->now) {
        fl_visit_wake(visit, timed_out, roles->target);
    }
    return timed_out > visit->sim->now;
}

static const fl_connection *connection_of_topic(const fl_sim *sim, const fl_topic *topic, int32_t node) {
    const fl_partition *first = &sim->partitions[topic->first_partition];
    const fl_partition *last = first + topic->partition_count - 1;
    for (int32_t slot = first->first_slot; slot < last->first_slot + last->slot_count; slot++) {
        if (sim->slot_nodes[slot] == node) {
            int32_t index = sim->connections.of_slot[slot];
            return index == FL_NO_CONNECTION ? NULL : &sim->connections.all[index];
        }
    }
    return NULL;
}

/* NetworkClient has one metadata request out at a time. It passes over a connection that is full, as a held one soon
 * is: so only one that was held after the asking began can catch it. */
FL_RARE bool fl_refresh_is_held_up(const fl_visit *visit, int32_t node, fl_time since) {
    const fl_sim *sim = visit->sim;
    const fl_connection *connection = connection_of_topic(sim, &sim->cluster->topics[visit->partition->topic], node);
    if (!connection || !connection->held || connection->held_from < since) {
        return false;
    }
    fl_time timed_out = connection->held_from + fl_from_ms(visit->topic->config.request_timeout_ms);
    if (timed_out > sim->now) {
        fl_queue_behind(visit, connection);
        fl_visit_wake(visit, timed_out, visit->roles->writer);
    }
    return timed_out > sim->now;
}
