#include "sim/clients/routing.h"

#include "sim/broker/high_watermark.h"
#include "sim/clients/applications.h"
#include "sim/clients/batches.h"
#include "sim/clients/connections.h"
#include "sim/clients/retries.h"
#include "sim/metadata/min_isr.h"
#include "sim/state/links.h"

static const fl_time librdkafka_socket_timeout = 60 * FL_SECOND; /* socket.timeout.ms */

static const fl_topic *layout_of(const fl_visit *visit) {
    return &visit->sim->cluster->topics[visit->partition->topic];
}

/* The one broker, besides its leaders, that a producer keeps a connection to for metadata. */
static int32_t metadata_node(const fl_sim *sim, int32_t topic) {
    int32_t brokers = fl_original_brokers(sim->cluster);
    return fl_incumbent(sim, (int32_t)fl_race(sim, sim->topics[topic].key, (uint32_t)brokers));
}

static bool answers(const fl_sim *sim, int32_t node) {
    return node != FL_NO_NODE && sim->nodes[node].silent_since == FL_NEVER && sim->nodes[node].phase >= FL_SERVING;
}

/* In an outage every partition of a wide topic asks this, so a search that finds none is not repeated. Whatever watches
 * a trial searches regardless, and the swarm holds the two ways against each other. */
static bool has_live_connection(const fl_visit *visit) {
    const fl_sim *sim = visit->sim;
    const fl_topic *topic = layout_of(visit);
    if (answers(sim, metadata_node(sim, visit->partition->topic))) {
        return true;
    }
    if (visit->topic->unanswered_as_of == sim->health_updates && !sim->recording.observer) {
        return false;
    }
    for (int32_t index = topic->first_partition; index < topic->first_partition + topic->partition_count; index++) {
        if (answers(sim, fl_slot_node(sim->cluster, index, sim->partitions[index].roles.target))) {
            return true;
        }
    }
    visit->topic->unanswered_as_of = sim->health_updates;
    return false;
}

static fl_time request_timeout(const fl_visit *visit) {
    const fl_topic_config *config = &visit->topic->config;
    return layout_of(visit)->client == FL_CLIENT_JAVA
               ? fl_from_ms(config->request_timeout_ms)
               : fl_min(librdkafka_socket_timeout, fl_from_ms(config->delivery_timeout_ms));
}

/* The note of any partition of the topic whose records already wait for this silence of the target's, or NULL. */
static const fl_unanswered *unanswered_on_connection(const fl_visit *visit, fl_time silent_since) {
    const fl_sim *sim = visit->sim;
    const fl_connection *connection = fl_connection_to(visit, visit->roles->target);
    const fl_connection_layout *layout =
        connection ? &sim->connections.layouts[connection - sim->connections.all] : NULL;
    for (int32_t i = 0; layout && i < layout->count; i++) {
        int32_t other = sim->connections.partitions[layout->first + i];
        const fl_unanswered *note = &sim->notes[other].unanswered;
        if (sim->partitions[other].visited && note->silent_since == silent_since &&
            note->slot == sim->partitions[other].roles.target &&
            fl_slot_node(sim->cluster, other, note->slot) == visit->nodes[visit->roles->target]) {
            return note;
        }
    }
    return NULL;
}

/* NetworkClient.handleTimedOutRequests counts from when a request was sent, and it may have waited for a follower
 * before its broker fell silent. A producer that turns to a silent broker has no request there, and only dials; so
 * does one that was being refused connections. */
FL_RARE void fl_note_unanswered(const fl_visit *visit, int former) {
    const fl_sim *sim = visit->sim;
    int8_t target = visit->roles->target;
    fl_time silent_since = sim->nodes[visit->nodes[target]].silent_since;
    fl_unanswered *note = &fl_notes(visit)->unanswered;
    if (target == former && note->slot == target && note->silent_since == silent_since) {
        return;
    }
    fl_time sent_at = silent_since;
    if (target != former && silent_since < sim->now) {
        const fl_unanswered *other = unanswered_on_connection(visit, silent_since);
        bool connected = metadata_node(sim, visit->partition->topic) == visit->nodes[target];
        sent_at = other ? other->sent_at : connected ? sim->now : sim->now - request_timeout(visit) - 1;
    } else if (visit->roles->retrying && !visit->roles->refused &&
               sim->nodes[visit->nodes[target]].phase < FL_SERVING && layout_of(visit)->client == FL_CLIENT_JAVA) {
        sent_at += fl_max(fl_longest_dial(sim, visit->topic->key ^ (uint64_t)silent_since) - request_timeout(visit), 0);
    } else if (visit->roles->status & FL_UNWRITABLE && !visit->roles->retrying && target == former) {
        const fl_connection *connection = fl_connection_to(visit, target);
        fl_time held_from = connection && connection->held ? connection->held_from : 0;
        fl_time since = fl_max(held_from, visit->partition->unwritable_since);
        sent_at = since < silent_since ? fl_tick_before(since, request_timeout(visit), silent_since) : silent_since;
    }
    *note = (fl_unanswered){silent_since, sent_at, target};
}

/* When the producer gives up on a silent target, and has heard from another broker who leads. */
static fl_time time_out_of_silence(const fl_visit *visit, fl_time sent_at) {
    const fl_sim *sim = visit->sim;
    fl_client client = layout_of(visit)->client;
    fl_time timed_out = sent_at + request_timeout(visit);
    if (timed_out <= sim->now && client == FL_CLIENT_JAVA && sim->abnormal > 1 && !has_live_connection(visit)) {
        timed_out +=
            fl_time_lost_dialling(sim, visit->topic->key ^ (uint64_t)sent_at, visit->nodes[visit->roles->target]);
    }
    /* One that is already retrying another partition asks again and again. */
    if (visit->topic->asking_count || timed_out >= sim->now) {
        return timed_out;
    }
    /* A paused broker's host takes the connection, and it is ApiVersions that times out. */
    int32_t node = visit->nodes[visit->roles->target];
    bool only_paused =
        sim->nodes[node].pauses && !sim->nodes[node].power_cuts && !(fl_cut_from(sim, node) & FL_FROM_CLIENTS);
    return only_paused && client == FL_CLIENT_JAVA ? fl_tick_after(timed_out, request_timeout(visit), sim->now - 1)
                                                   : fl_next_dial_timeout(sim, client, timed_out);
}

/* When the producer will learn that its target no longer leads. An error makes it ask at once; a silent broker or a
 * zombie gives none. */
FL_RARE static fl_time reroute_time(const fl_visit *visit, fl_time unanswered_since) {
    const fl_sim *sim = visit->sim;
    const fl_partition *partition = visit->partition;
    const fl_topic_config *config = &visit->topic->config;
    fl_partition_notes *notes = fl_notes(visit);
    bool silent = unanswered_since != FL_NEVER;
    if (!visit->roles->rerouting || notes->reroute_at < sim->now) {
        fl_time max_age = fl_max(fl_from_ms(config->metadata_max_age_ms), 1);
        notes->reroute_at = fl_tick_after(visit->topic->refresh_origin, max_age, sim->now);
    }
    if (visit->topic->asking_count) {
        notes->reroute_at = fl_min(notes->reroute_at, sim->now + FL_RETRY_BACKOFF);
    }
    if (!silent && !fl_set_has(visit->roles->leading, visit->roles->target)) {
        /* The wait ends in an error. Its backlog must not reach a new leader that the same fault is about to strike. */
        notes->reroute_at = fl_min(notes->reroute_at, sim->now + FL_RETRY_BACKOFF);
    } else if (!silent) {
        bool stalled = fl_waits_for_isr(visit) && fl_watermark_of(visit, visit->roles->target) == FL_WATERMARK_HELD &&
                       !fl_refuses_writes(fl_view(visit, visit->roles->target), config, sim->rules);
        if (stalled) {
            unanswered_since = visit->roles->status & FL_UNWRITABLE ? partition->unwritable_since : sim->now;
        }
    }
    /* A new leader refuses an idempotent producer's batches while earlier ones are still in flight to the old. */
    bool in_order = fl_is_idempotent(visit) && unanswered_since != FL_NEVER;
    fl_time timed_out = silent ? time_out_of_silence(visit, unanswered_since)
                               : unanswered_since + fl_from_ms(config->request_timeout_ms);
    if (silent && timed_out < sim->now) {
        /* Another partition's error has made it ask. The answer comes after whatever else that fault strikes. */
        return notes->reroute_at = fl_min(notes->reroute_at, sim->now + FL_RETRY_BACKOFF);
    }
    return fl_min(in_order && (!silent || sim->now <= unanswered_since + fl_from_ms(config->request_timeout_ms))
                      ? FL_NEVER
                      : notes->reroute_at,
                  timed_out);
}

/* Whether the producer has yet to learn that its target no longer leads. */
static bool stays_with(const fl_visit *visit, int target) {
    fl_time silent_since = visit->sim->nodes[visit->nodes[target]].silent_since;
    if (silent_since == FL_NEVER && fl_set_has(visit->serving, target) && fl_waits_in_jam(visit)) {
        return true; /* It sends nothing there, and so gets no error. */
    }
    if (silent_since == FL_NEVER && !fl_set_has(visit->roles->leading, target) && !visit->roles->rerouting) {
        return false;
    }
    if (visit->topic->internal) {
        return false; /* Its leader is its producer. */
    }
    if (silent_since != FL_NEVER) {
        fl_note_unanswered(visit, target);
    }
    fl_time reroute_at = reroute_time(visit, silent_since == FL_NEVER ? FL_NEVER : fl_notes(visit)->unanswered.sent_at);
    if (reroute_at > visit->sim->now) {
        fl_visit_wake(visit, reroute_at, target);
    }
    return reroute_at > visit->sim->now;
}

/* RecordAccumulator.drainBatchesForOneNode stops at a partition whose earlier batches are still in flight to a silent
 * broker. So once an idempotent producer has heard who leads it now, that leader gets nothing from it at all. */
FL_RARE static void jam_new_leader(const fl_visit *visit) {
    const fl_sim *sim = visit->sim;
    const fl_roles *roles = visit->roles;
    const fl_partition_notes *notes = fl_notes(visit);
    bool stuck = roles->rerouting && fl_is_idempotent(visit) && layout_of(visit)->client == FL_CLIENT_JAVA &&
                 visit->partition->rate > 0 && sim->nodes[visit->nodes[roles->target]].silent_since != FL_NEVER &&
                 sim->now < notes->unanswered.sent_at + request_timeout(visit);
    bool heard = roles->jamming || notes->reroute_at == sim->now || visit->topic->asking_count;
    fl_jam_connection(visit, stuck && heard ? visit->state->leader : FL_NO_SLOT);
    if (stuck) {
        fl_visit_wake(visit, heard ? notes->unanswered.sent_at + request_timeout(visit) : notes->reroute_at,
                      roles->target);
    }
}

/* NetworkClient.leastLoadedNode may pick a zombie, which tells the producer nothing new. */
static void hear_news(fl_sim *sim, int32_t index) {
    const fl_partition *partition = &sim->partitions[index];
    int32_t node = fl_slot_node(sim->cluster, index, partition->roles.target);
    fl_time key = (fl_time)sim->topics[partition->topic].key ^ sim->now;
    if (!answers(sim, node) || fl_jitter(sim, node, key, (uint32_t)fl_max(fl_original_brokers(sim->cluster), 2))) {
        sim->notes[index].reroute_at = fl_min(sim->notes[index].reroute_at, sim->now + FL_RETRY_BACKOFF);
        fl_note_for_visit(sim, index);
    }
}

/* Metadata.update: the answer that names one partition's new leader names the whole topic's. */
FL_RARE static void refresh_topic(const fl_visit *visit) {
    fl_sim *sim = visit->sim;
    const fl_topic *topic = layout_of(visit);
    if (visit->topic->refreshed_at == sim->now || visit->partition->rate == 0) {
        return;
    }
    visit->topic->refreshed_at = sim->now;
    for (int32_t index = topic->first_partition; index < topic->first_partition + topic->partition_count; index++) {
        if (sim->partitions[index].roles.rerouting) {
            hear_news(sim, index);
        }
    }
}

void fl_find_target(const fl_visit *visit) {
    fl_roles *roles = visit->roles;
    int8_t leader = visit->state->leader;
    bool rerouting = roles->target != leader && roles->target != FL_NO_SLOT && stays_with(visit, roles->target);
    if (rerouting != roles->rerouting) {
        visit->topic->rerouting_count += rerouting ? 1 : -1;
        roles->rerouting = rerouting;
    }
    if (!rerouting && roles->target != leader) {
        if (visit->topic->rerouting_count) {
            refresh_topic(visit);
        }
        roles->target = leader;
        if (visit->sim->abnormal > 1 && leader != FL_NO_SLOT && answers(visit->sim, visit->nodes[leader])) {
            visit->topic->unanswered_as_of = 0;
        }
    }
    if (roles->rerouting || roles->jamming) {
        jam_new_leader(visit);
    }
}

/* Batches that a leader refuses have their sequence numbers, so Sender.failExpiredBatches leaves a gap in those. Unless
 * the producer has begun a new epoch by now, which is a race, the leader refuses the batch after the gap until that
 * expires too. */
FL_RARE static fl_time time_of_mending(const fl_visit *visit, fl_time first_expiry) {
    const fl_partition *partition = visit->partition;
    double timeout = (double)fl_from_ms(visit->topic->config.delivery_timeout_ms);
    double filling = fl_batch_records(visit->topic) * (double)layout_of(visit)->producers / partition->rate;
    fl_time span = (fl_time)fl_lesser(filling, timeout);
    uint64_t key = fl_partition_key(visit->sim, visit->index) ^ (uint64_t)first_expiry;
    return span > FL_SECOND && visit->sim->now - fl_notes(visit)->refused_at >= span && fl_race(visit->sim, key, 4) == 0
               ? fl_tick_after(first_expiry, span, visit->sim->now - 1)
               : FL_NEVER;
}

/* A leader that is gone names no successor, so the producer must ask another broker. */
static bool awaits_metadata(const fl_visit *visit) {
    return visit->topic->held_connections && layout_of(visit)->client == FL_CLIENT_JAVA &&
           visit->roles->writer != visit->roles->target && !fl_set_has(visit->serving, visit->roles->writer) &&
           fl_refresh_is_held_up(visit, metadata_node(visit->sim, visit->partition->topic),
                                 visit->partition->unwritable_since);
}

__attribute__((noinline)) bool fl_retries_now(const fl_visit *visit) {
    const fl_sim *sim = visit->sim;
    int8_t target = visit->roles->target;
    fl_time since = visit->partition->unwritable_since;
    fl_time first_expiry = since + fl_from_ms(visit->topic->config.delivery_timeout_ms);
    fl_time retry =
        sim->now > first_expiry && visit->roles->refused && fl_is_idempotent(visit) && visit->partition->rate > 0
            ? time_of_mending(visit, first_expiry)
            : FL_NEVER;
    if (retry == FL_NEVER) {
        retry = fl_next_retry(sim, layout_of(visit)->client, since, sim->nodes[visit->nodes[target]].up_at > since);
    }
    if (retry == sim->now && awaits_metadata(visit)) {
        return false;
    }
    if (retry > sim->now) {
        fl_visit_wake(visit, retry, visit->roles->writer);
    }
    return retry == sim->now;
}

static bool is_connected(const fl_sim *sim, int32_t topic, int32_t node) {
    const fl_topic *layout = &sim->cluster->topics[topic];
    for (int32_t index = layout->first_partition; index < layout->first_partition + layout->partition_count; index++) {
        if (fl_slot_node(sim->cluster, index, sim->partitions[index].roles.target) == node) {
            return true;
        }
    }
    return metadata_node(sim, topic) == node;
}

void fl_producers_disconnect(fl_sim *sim, int32_t node) {
    for (int32_t other = 0; sim->abnormal && other < sim->cluster->broker_count; other++) {
        const fl_broker *broker = &sim->nodes[other];
        int32_t topic = -1;
        bool connected = false;
        if (!broker->stale && broker->silent_since == FL_NEVER) {
            continue;
        }
        FL_EACH_HELD(held, &sim->holdings, other) {
            const fl_partition *partition = &sim->partitions[held->partition];
            if (sim->applications.clienteles && partition->state.leader != held->slot) {
                fl_applications_disconnect(sim, held->partition);
            }
            if (!partition->roles.rerouting || partition->roles.target != held->slot) {
                continue;
            }
            connected = partition->topic == topic ? connected : is_connected(sim, partition->topic, node);
            topic = partition->topic;
            if (connected) {
                hear_news(sim, held->partition);
            }
        }
    }
}
