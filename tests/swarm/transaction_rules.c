/* transaction_rules.c: a transaction needs its coordinator and every busy partition, and readers wait for it. */
#include "tests/swarm/watch.h"

static const char stall_rule[] = "no transaction commits while its coordinator or a partition is stalled";
static const char resume_rule[] = "transactions resume once nothing holds them";
static const char load_rule[] = "a new coordinator first replays its partition";
static const char hang_rule[] = "a hanging transaction lasts until its repair";
static const char stable_rule[] = "read_committed stops at an open transaction";
static const char reader_rule[] = "a group reads on once nothing holds it";

static const fl_topic *topic_of(const fl_visit *now) {
    return &now->sim->cluster->topics[now->partition->topic];
}

static bool is_unwritable(const fl_visit *now) {
    return now->roles->status & FL_UNWRITABLE;
}

/* How many of a topic's partitions have traffic and pass `test`. */
static int count_busy(const fl_picture *picture, const fl_topic *topic,
                      bool test(const fl_picture *, const fl_visit *)) {
    const fl_visit *first = &picture->partitions[topic->first_partition];
    int count = 0;
    for (const fl_visit *now = first; now < first + topic->partition_count; now++) {
        count += now->partition->rate > 0 && test(picture, now);
    }
    return count;
}

static bool is_stalled(const fl_picture *picture, const fl_visit *now) {
    (void)picture;
    return is_unwritable(now);
}

static bool is_hindered(const fl_picture *picture, const fl_visit *now) {
    return !fl_is_unhindered(now) || now->roles->retrying || fl_waits_behind_another(picture, now);
}

/* Whether a client may still be waiting for a broker that gives it no error. */
static bool may_mislead(const fl_visit *now) {
    bool any = now->roles->leading & ~fl_slot_bit(now->state->leader);
    FL_EACH_SLOT(slot, fl_all_slots(now)) {
        const fl_broker *broker = &now->sim->nodes[now->nodes[slot]];
        any |= broker->silent_since != FL_NEVER || now->sim->now <= broker->last_silence.resent_at;
    }
    return any;
}

/* A client that nothing else holds gets through at its next attempt, once it has left any broker that misled it. */
static void await_client(fl_watch *watch, const char *rule, fl_client_wait *wait, bool waiting, const fl_visit *server,
                         fl_client client, fl_time misled_for) {
    fl_deadline deadline = {rule, server->index, FL_NO_NODE};
    fl_wait_at_most(watch, deadline, &wait->in_all, waiting, misled_for + fl_longest_backoff(client));
    fl_wait_at_most(watch, deadline, &wait->told, waiting && !may_mislead(server), fl_longest_backoff(client));
}

static bool has_open_transaction(const fl_picture *picture, const fl_topic *topic) {
    return topic->transactional &&
           (is_unwritable(&picture->partitions[topic->coordinator]) || count_busy(picture, topic, is_stalled));
}

/* `since` is the time of the last step. */
static void check_producer(fl_watch *watch, int32_t index, fl_time since) {
    const fl_picture *picture = &watch->before;
    const fl_topic *topic = &watch->policy->cluster.topics[index];
    const fl_visit *coordinator = &picture->partitions[topic->coordinator];
    const fl_partition_watch *state = &watch->partitions[topic->coordinator];
    fl_topic_watch *seen = &watch->topics[index];
    const char *held_by = has_open_transaction(picture, topic) ? stall_rule
                          : since < state->loads_until         ? load_rule
                          : since < seen->hangs_until          ? hang_rule
                                                               : NULL;
    for (int32_t i = topic->first_partition; held_by && i < topic->first_partition + topic->partition_count; i++) {
        FL_REQUIRE(is_unwritable(&picture->partitions[i]), watch, i, held_by, "it takes writes");
    }
    fl_time free_at = MAX(watch->loads_done_by, seen->hangs_until);
    seen->resuming.in_all.renewed = MAX(seen->resuming.in_all.renewed, free_at);
    seen->resuming.told.renewed = MAX(seen->resuming.told.renewed, free_at);
    /* As of the last step: a hindrance may have run out just now. */
    bool waiting = count_busy(picture, topic, is_stalled) && !count_busy(&watch->after, topic, is_hindered) &&
                   !coordinator->roles->status;
    seen->longest_timeout =
        MAX(seen->longest_timeout, fl_from_ms(picture->sim->topics[index].config.request_timeout_ms));
    await_client(watch, resume_rule, &seen->resuming, waiting, coordinator, topic->client,
                 MAX(seen->longest_timeout, FL_LONGEST_DIAL));
}

static void check_reader(fl_watch *watch, const fl_visit *now, int32_t index, bool open, fl_time since) {
    const fl_link *link = &now->sim->applications.links[index];
    const fl_consumer_group *group = &watch->policy->cluster.consumers[link->owner];
    bool reads = link->since == FL_NEVER;
    bool waits_for_commits = group->config.isolation_level == FL_READ_COMMITTED;
    fl_time hangs_until = waits_for_commits ? watch->partitions[now->index].hangs_until : 0;
    FL_REQUIRE(!reads || !waits_for_commits || !open, watch, now->index, stable_rule, "%s reads on", group->name);
    FL_REQUIRE(!reads || since >= hangs_until, watch, now->index, hang_rule, "%s reads on", group->name);
    watch->unread_time[link->owner] += reads ? 0 : (double)(watch->now - since);

    fl_client_wait *wait = &watch->readers[index];
    bool held = now->roles->status & FL_UNREADABLE || (waits_for_commits && open) ||
                now->sim->applications.groups[link->owner].paused || group->config.auto_offset_reset == FL_RESET_NONE;
    wait->in_all.renewed = MAX(wait->in_all.renewed, hangs_until);
    wait->told.renewed = MAX(wait->told.renewed, hangs_until);
    await_client(watch, reader_rule, wait, !reads && !held, now, group->client,
                 fl_from_ms(group->config.metadata_max_age_ms));
}

void fl_transactions_pass_time(fl_watch *watch, fl_time since) {
    const fl_picture *picture = &watch->before;
    const fl_applications *all = &picture->sim->applications;
    for (int32_t index = 0; all->clienteles && index < watch->policy->cluster.topic_count; index++) {
        const fl_topic *topic = &watch->policy->cluster.topics[index];
        if (topic->transactional) {
            check_producer(watch, index, since);
        }
        bool open = has_open_transaction(picture, topic);
        for (int32_t i = topic->first_partition; i < topic->first_partition + topic->partition_count; i++) {
            const fl_clientele *clientele = &all->clienteles[i];
            for (int32_t link = clientele->first_link; link < clientele->first_link + clientele->link_count; link++) {
                if (all->links[link].role == FL_READER) {
                    check_reader(watch, &picture->partitions[i], link, open, since);
                }
            }
        }
    }
}

/* It replays all that compaction and retention have left. One broker's partitions take turns. */
static void begin_load(fl_watch *watch, const fl_visit *after) {
    fl_kept kept = fl_kept_of(after, true);
    double records = (double)after->replicas[after->state->leader].end;
    double each = after->topic->record_size / after->sim->config.coordinator_load * FL_SECOND;
    watch->partitions[after->index].loads_until = watch->now + (fl_time)(MAX(MIN(records, kept.least) - 1, 0) * each);
    watch->loads_done_by = MAX(watch->loads_done_by, watch->now) + (fl_time)(MIN(records, kept.most + 1) * each) + 1;
}

static void begin_hang(fl_watch *watch, const fl_visit *after) {
    const fl_cluster *cluster = &watch->policy->cluster;
    fl_partition_watch *seen = &watch->partitions[after->index];
    fl_time repaired_at = watch->now + cluster->config.client_repair;
    bool possible = topic_of(after)->transactional;
    seen->hangs_until = possible ? repaired_at : 0;
    for (int32_t index = 0; index < cluster->topic_count; index++) {
        if (cluster->topics[index].transactional && cluster->topics[index].coordinator == after->index &&
            after->sim->topics[index].hanging_transactions > watch->topics[index].hangs) {
            watch->topics[index].hangs++;
            watch->topics[index].hangs_until = repaired_at;
            possible = cluster->version >= FL_VERSION(4, 0, 0);
        }
    }
    FL_REQUIRE(possible && (seen->at_risk || seen->had_stray_elr || seen->damaged || seen->lost_track), watch,
               after->index, "a transaction hangs only where committed records were lost", "one hangs here");
}

void fl_transactions_follow_step(fl_watch *watch, int32_t partition) {
    const fl_visit *after = &watch->after.partitions[partition];
    fl_partition_watch *seen = &watch->partitions[partition];
    int8_t leader = after->state->leader;
    /* A process that is only paused keeps what it has loaded. */
    if (leader == FL_NO_SLOT || after->sim->nodes[after->nodes[leader]].phase < FL_SERVING) {
        seen->loaded_by = FL_NO_SLOT;
    } else if (topic_of(after)->internal && fl_set_has(after->roles->leading, leader) && seen->loaded_by != leader &&
               fl_view(after, leader)->leader_epoch == after->state->leader_epoch) {
        seen->loaded_by = leader;
        begin_load(watch, after);
    }
    if (seen->news.hung) {
        begin_hang(watch, after);
    }
}
