/* producer_rules.c: how long a producer keeps its records, and stays with a broker that no longer leads. */
#include "tests/swarm/watch.h"

static const fl_time librdkafka_socket_timeout = 60 * FL_SECOND;

static const char delivery_rule[] = "a record waits for the delivery timeout";
static const char silence_rule[] = "a producer leaves a silent broker after its timeout";
static const char refresh_rule[] = "a producer leaves a zombie at its next refresh";

static fl_deadline about(const char *rule, const fl_visit *now) {
    return (fl_deadline){rule, now->index, FL_NO_NODE};
}

fl_time fl_longest_backoff(fl_client client) {
    return (client == FL_CLIENT_JAVA ? 1200 : 12000) * FL_MILLISECOND;
}

static fl_time timeout_of_request(const fl_visit *now) {
    const fl_topic_config *config = &now->topic->config;
    return now->sim->cluster->topics[now->partition->topic].client == FL_CLIENT_JAVA
               ? fl_from_ms(config->request_timeout_ms)
               : MIN(librdkafka_socket_timeout, fl_from_ms(config->delivery_timeout_ms));
}

/* Such a producer turns to no other broker while a request is unanswered. */
static bool is_idempotent(const fl_visit *now) {
    return now->topic->config.acks == FL_ACKS_ALL && now->topic->config.enable_idempotence;
}

static fl_time silent_since(const fl_visit *now, int slot) {
    return slot == FL_NO_SLOT ? FL_NEVER : now->sim->nodes[now->nodes[slot]].silent_since;
}

/* With other brokers in trouble too, a producer may lose more time in dialling those. */
void fl_producer_pass_time(fl_watch *watch, int32_t partition) {
    const fl_visit *now = &watch->before.partitions[partition];
    fl_partition_watch *seen = &watch->partitions[partition];
    bool astray = now->roles->target != FL_NO_SLOT && now->roles->target != now->state->leader && !seen->retuned;
    fl_time since = silent_since(now, now->roles->target);
    fl_wait_at_most(watch, about(refresh_rule, now), &seen->with_zombie, astray && since == FL_NEVER,
                    fl_from_ms(now->topic->config.metadata_max_age_ms) +
                        (is_idempotent(now) ? fl_from_ms(now->topic->config.request_timeout_ms) : 0));
    bool waits = astray && since != FL_NEVER;
    seen->may_dial_others = waits && (seen->may_dial_others || now->sim->abnormal > 1);
    fl_time left = waits ? since + timeout_of_request(now) - seen->with_silent.renewed : 0;
    fl_wait_at_most(watch, about(silence_rule, now), &seen->with_silent, waits && !seen->may_dial_others,
                    left >= 0 && seen->targeted_at <= since && seen->unwritable_since >= since
                        ? left
                        : MAX(FL_LONGEST_DIAL, timeout_of_request(now)));
}

static void check_backlog(fl_watch *watch, const fl_visit *before, const fl_visit *after) {
    const fl_partition_watch *seen = &watch->partitions[after->index];
    int64_t sent = after->partition->sent - before->partition->sent - seen->news.expired - seen->news.lost_in_transit;
    double timeout = (double)fl_from_ms(after->topic->config.delivery_timeout_ms);
    double most = after->partition->rate * (1 + after->sim->config.daily_swing) * timeout + 2;
    FL_REQUIRE((double)sent <= most, watch, after->index, delivery_rule,
               "%" PRId64 " were still sent, where %.0f arrive in that time", sent, most);
}

void fl_producer_follow_step(fl_watch *watch, int32_t partition) {
    const fl_visit *before = &watch->before.partitions[partition];
    const fl_visit *after = &watch->after.partitions[partition];
    const fl_topic_config *config = &after->topic->config;
    const fl_topic_config *former = &before->topic->config;
    fl_partition_watch *seen = &watch->partitions[partition];
    seen->retuned |= config->delivery_timeout_ms != former->delivery_timeout_ms ||
                     config->request_timeout_ms != former->request_timeout_ms ||
                     config->metadata_max_age_ms != former->metadata_max_age_ms;
    if (seen->retuned) {
        return;
    }
    if (is_idempotent(before) && !is_idempotent(after)) {
        seen->with_zombie.renewed = watch->now; /* Only a refresh from now on frees it. */
    }
    if (seen->news.expired) {
        /* A record's time counts from its sending, so from before the outage if it was in flight then. */
        fl_time in_flight = config->acks == FL_ACKS_ALL ? (fl_time)after->partition->commit_lag : 0;
        fl_wait_at_least(watch, about(delivery_rule, after), fl_wait_from(seen->unwritable_since - in_flight),
                         fl_from_ms(config->delivery_timeout_ms));
    }
    if (!before->roles->flowing && after->roles->flowing && !after->topic->may_back_up) {
        check_backlog(watch, before, after);
    }
    int8_t target = before->roles->target;
    if (after->roles->target == target) {
        return;
    }
    seen->with_zombie = seen->with_silent = fl_wait_from(watch->now);
    fl_time since = silent_since(before, target);
    bool only_dialled = seen->targeted_at > since;
    seen->targeted_at = watch->now;
    if (since != FL_NEVER && since == silent_since(after, target) && is_idempotent(after) && !only_dialled &&
        !after->sim->cluster->topics[after->partition->topic].internal) {
        /* Its request may have been waiting for a follower before the silence. */
        fl_wait_at_least(watch, about(silence_rule, after), fl_wait_from(MIN(since, seen->unwritable_since)),
                         MIN(timeout_of_request(after), fl_from_ms(config->request_timeout_ms)));
    }
}
