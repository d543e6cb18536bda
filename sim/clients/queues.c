#include "sim/clients/queues.h"

#include "sim/clients/availability.h"
#include "sim/clients/connections.h"
#include "sim/clients/producer.h"
#include "sim/clients/traffic.h"
#include "sim/log/page_cache.h"
#include "sim/measure/events.h"
#include "sim/measure/incidents.h"

typedef void carried_rule(const fl_visit *visit, const fl_connection *connection);

FL_RARE static void for_each_carried(fl_sim *sim, const fl_connection *connection, carried_rule *rule) {
    const fl_connections *connections = &sim->connections;
    int32_t index = (int32_t)(connection - connections->all);
    const fl_connection_layout *layout = &connections->layouts[index];
    for (int32_t i = layout->first; i < layout->first + layout->count; i++) {
        const fl_partition *partition = &sim->partitions[connections->partitions[i]];
        if (!(partition->roles.status & FL_UNWRITABLE) &&
            connections->of_slot[partition->first_slot + partition->roles.writer] == index) {
            fl_visit visit;
            fl_visit_survey(&visit, sim, connections->partitions[i]);
            rule(&visit, connection);
        }
    }
}

static void note_for_visit(const fl_visit *visit, const fl_connection *connection) {
    (void)connection;
    fl_note_for_visit(visit->sim, visit->index);
}

static void tell_outage(const fl_visit *visit, const fl_connection *connection) {
    fl_emit_partition(visit, FL_EVENT_OUTAGE, FL_REASON_NONE, FL_NO_SLOT, visit->sim->now - connection->held_from);
}

static void hold(fl_sim *sim, fl_connection *connection) {
    fl_topic_run *topic = fl_topic_now(sim, connection->topic);
    connection->held = true;
    connection->stopped = topic->clocks;
    topic->held_connections++;
    if (connection->carried.count) {
        topic->troubled[FL_KIND_UNWRITABLE] += connection->carried.count;
        sim->troubled += connection->carried.count;
        fl_traffic_block(sim, topic, connection->carried);
        if (sim->recording.level != FL_RECORD_TOTALS) {
            fl_carried_join_incident(sim, connection);
        }
    }
}

static void tell_refusals(const fl_visit *visit, const fl_connection *connection) {
    (void)connection;
    fl_tell_refusals(visit);
}

static void release(fl_sim *sim, fl_connection *connection) {
    fl_topic_run *topic = fl_topic_now(sim, connection->topic);
    connection->held = false;
    topic->held_connections--;
    if (!connection->carried.count) {
        return;
    }
    double waited = topic->clocks.reading[false] - connection->stopped.reading[false];
    if (!sim->cluster->topics[connection->topic].keyed) {
        connection->diverted += topic->clocks.reading[true] - connection->stopped.reading[true] - waited;
        topic->has_diverted = true;
    }
    if (topic->refused > 0 && fl_refused_records(topic) > topic->refusals_told) {
        for_each_carried(sim, connection, tell_refusals);
    }
    topic->troubled[FL_KIND_UNWRITABLE] -= connection->carried.count;
    sim->troubled -= connection->carried.count;
    fl_traffic_unblock(sim, topic, connection->carried, connection->carried.rate * waited);
    fl_count_outages(sim, topic, connection->carried.count, sim->now - connection->held_from);
    if (sim->recording.outages && sim->now > connection->held_from) {
        for_each_carried(sim, connection, tell_outage);
    }
}

/* Until then its partitions' records only wait. Afterwards some fail or are sent twice, which each must work out. */
static fl_time harmless_until(const fl_sim *sim, const fl_connection *connection) {
    const fl_topic_run *topic = &sim->topics[connection->topic];
    const fl_topic_config *config = &topic->config;
    fl_time patience = fl_from_ms(config->delivery_timeout_ms) - topic->longest_commit_lag;
    return connection->held_from +
           (config->enable_idempotence ? patience : fl_min(patience, fl_from_ms(config->request_timeout_ms)));
}

/* A slow follower gains on a log only once that has stopped, so its partitions are visited as they are held up. */
FL_RARE static void note_slow_followers(fl_sim *sim) {
    for (size_t i = 0; i < sim->slowdowns.count; i++) {
        FL_EACH_HELD(held, &sim->holdings, sim->slowdowns.items[i].node) {
            const fl_partition *partition = &sim->partitions[held->partition];
            int32_t index = sim->connections.of_slot[partition->first_slot + partition->roles.writer];
            if (!(partition->roles.status & FL_UNWRITABLE) && index != FL_NO_CONNECTION &&
                sim->connections.all[index].held) {
                fl_note_for_visit(sim, held->partition);
            }
        }
    }
}

/* Returns when to look at it again. */
static fl_time review(fl_sim *sim, fl_connection *connection) {
    if (!connection->held && connection->parked && connection->held_from <= sim->now) {
        hold(sim, connection);
    }
    if (!connection->held) {
        return connection->parked ? connection->held_from : FL_NEVER;
    }
    fl_time harmless = connection->carried.count ? harmless_until(sim, connection) : FL_NEVER;
    /* A page cache must know when its log stopped growing. */
    if (harmless <= sim->now || (connection->carried.count && fl_caches_matter(sim))) {
        for_each_carried(sim, connection, note_for_visit);
        return sim->now;
    }
    if (!connection->parked) {
        release(sim, connection);
        return FL_NEVER;
    }
    return harmless;
}

static void note_released(fl_sim *sim) {
    fl_connections *connections = &sim->connections;
    size_t kept = 0;
    for (size_t i = 0; i < connections->queued.count; i++) {
        fl_queued queued = connections->queued.items[i];
        if (queued.behind->held) {
            connections->queued.items[kept++] = queued;
        } else {
            sim->notes[queued.partition].queued_behind = NULL;
            fl_note_for_visit(sim, queued.partition);
        }
    }
    connections->queued.count = kept;
}

void fl_connections_review(fl_sim *sim) {
    fl_connections *connections = &sim->connections;
    fl_time next = FL_NEVER;
    size_t kept = 0;
    bool holds_more = false;
    for (size_t i = 0; i < connections->listed.count; i++) {
        fl_connection *connection = connections->listed.items[i];
        bool was_held = connection->held;
        next = fl_min(next, review(sim, connection));
        holds_more |= connection->held && !was_held;
        connection->listed = connection->parked || connection->held;
        connections->listed.items[kept] = connection;
        kept += connection->listed;
    }
    if (kept < connections->listed.count) {
        note_released(sim);
    }
    if (holds_more && sim->slowdowns.count) {
        note_slow_followers(sim);
    }
    connections->listed.count = kept;
    fl_schedule(sim, FL_TIMER_CONNECTIONS, next);
}

fl_connection *fl_hear_from_connection(const fl_visit *visit) {
    fl_connection *connection =
        visit->roles->status & FL_UNWRITABLE ? NULL : fl_connection_to(visit, visit->roles->writer);
    if (connection && visit->topic->has_diverted) {
        visit->partition->phase -= visit->partition->rate * (connection->diverted - fl_notes(visit)->diverted);
        fl_notes(visit)->diverted = connection->diverted;
    }
    return connection && connection->held ? connection : NULL;
}

void fl_stop_in_queue(const fl_visit *visit, fl_connection *connection) {
    fl_producer_take_back(visit);
    fl_connection_carry(visit, visit->roles->writer, -1);
    visit->sim->troubled -= visit->roles->status != 0;
    visit->roles->status |= FL_UNWRITABLE;
    visit->partition->unwritable_since = connection->held_from;
    fl_queue_behind(visit, connection);
}

void fl_connections_finish(fl_sim *sim) {
    for (size_t i = 0; i < sim->connections.listed.count; i++) {
        if (sim->connections.listed.items[i]->held) {
            for_each_carried(sim, sim->connections.listed.items[i], note_for_visit);
        }
    }
    sim->noted.count = 0;
}
