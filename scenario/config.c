/* config.c: the settings that the model reads, stored by their rows, and checked against each other and the version. */
#include <string.h>

#include "scenario/draft.h"

void fl_remark_on_setting(fl_draft *draft, const fl_setting *setting) {
    const fl_key *key = setting->key;
    const fl_cluster *cluster = draft->cluster;
    bool kraft = cluster->mode == FL_KRAFT;
    if (kraft ? key->zookeeper_only : key->kraft_only) {
        fl_warn(draft->loader, setting->node, key->name, "%s is ignored in %s mode", key->name,
                kraft ? "KRaft" : "ZooKeeper");
    } else if (key->needs && key->needs & ~fl_rules_of(cluster->version, cluster->mode)) {
        int since = fl_rule_since((fl_rule)__builtin_ctz(key->needs), cluster->mode);
        fl_warn(draft->loader, setting->node, key->name, "%s is ignored by Kafka %s in %s mode, which obeys it from %s",
                key->name, fl_release_text(cluster->version).text, kraft ? "KRaft" : "ZooKeeper",
                fl_release_text(since).text);
    } else if (key->section == FL_IN_TOPIC_CONFIG &&
               key->field == 1 + offsetof(fl_topic_config, unclean_recovery_strategy) &&
               setting->value.integer != FL_RECOVERY_NONE) {
        fl_caveat(draft->loader, "",
                  "unclean.recovery.strategy is a proposal (KIP-966) that no Kafka release has shipped.");
    } else if (g_str_has_prefix(key->name, "unclean.election.max.lost.") && setting->value.integer != FL_UNLIMITED) {
        fl_caveat(draft->loader, "", "unclean.election.max.lost.* is a policy of ours, which no Kafka release has.");
    } else if (setting->rank > FL_RANK_OWN && g_str_equal(key->name, "num.recovery.threads.per.data.dir")) {
        fl_warn(draft->loader, setting->node, key->name,
                "%s speeds only the opening of logs here; what it does for the scan after an unclean exit depends on "
                "your disks, so change cluster.recovery with it",
                key->name);
    }
}

static size_t field_size(const fl_key *key) {
    return key->type == FL_KEY_DISTRIBUTION ? sizeof(fl_distribution) : sizeof(int64_t);
}

static void store(fl_draft *draft, const fl_values *values, fl_section sections, void *config) {
    FL_EACH_TABLE_KEY(key) {
        if (key->section & sections && key->field) {
            const fl_setting *setting = values->of[key - fl_keys];
            memcpy((char *)config + key->field - 1, &setting->value, field_size(key));
            if (fl_is_given(setting)) {
                fl_remark_on_setting(draft, setting);
            }
        }
    }
}

/* From the stored value, which the checks below may have changed. */
static void describe(json_t *object, const fl_values *values, fl_section sections, const void *config) {
    FL_EACH_TABLE_KEY(key) {
        const fl_setting *setting = values->of[key - fl_keys];
        if (key->section & sections && setting && key->type != FL_KEY_SHAPE && !key->same_in_all) {
            fl_value value = setting->value;
            if (key->field) {
                memcpy(&value, (const char *)config + key->field - 1, field_size(key));
            }
            json_object_set_new(object, key->name, fl_value_json(key, &value, setting->node));
        }
    }
}

/* The model keeps the wish for idempotence, since a `set` action may change acks; this says what is in force. */
static void describe_topic_config(json_t *object, const fl_values *values, fl_topic_config config) {
    config.enable_idempotence &= config.acks == FL_ACKS_ALL;
    describe(object, values, FL_AT_TOPIC_CONFIG, &config);
}

static const fl_setting *early_setting(fl_draft *draft, const char *name) {
    const fl_setting *given = fl_get(&draft->values, name);
    return given ? given
                 : fl_default(draft->loader, fl_key_find(name, FL_IN_CLUSTER, NULL), FL_VERSION_NEWEST, FL_KRAFT);
}

static fl_time time_of_day(GDateTime *time) {
    return g_date_time_get_hour(time) * FL_HOUR + g_date_time_get_minute(time) * FL_MINUTE +
           g_date_time_get_second(time) * FL_SECOND;
}

gboolean fl_build_cluster_config(fl_draft *draft, GError **error) {
    fl_cluster *cluster = draft->cluster;
    fl_values *values = &draft->values;
    const fl_setting *version = early_setting(draft, "cluster.version"), *mode = early_setting(draft, "cluster.mode");
    cluster->version = (int)version->value.integer;
    cluster->mode = (fl_mode)mode->value.integer;
    fl_rules rules = fl_rules_of(cluster->version, cluster->mode);
    if (cluster->mode == FL_ZOOKEEPER && !fl_has_rule(rules, FL_RULE_ZOOKEEPER)) {
        return fl_fail_at(fl_later(mode, version)->node, error,
                          "Kafka %s has no ZooKeeper mode; set cluster.version to 3.9 or earlier",
                          fl_release_text(cluster->version).text);
    }
    fl_values_fill(draft->loader, values, FL_AT_OVERRIDE, cluster->version, cluster->mode);
    fl_cluster_config *config = &cluster->config;
    store(draft, values, FL_IN_CLUSTER | FL_IN_BROKER_CONFIG, config);
    config->eligible_leader_replicas_version &= fl_has_rule(rules, FL_RULE_ELR);
    if (draft->loader->study->start) {
        config->daily_peak = (config->daily_peak - time_of_day(draft->loader->study->start) + FL_DAY) % FL_DAY;
    }
    if (config->broker_heartbeat_interval_ms >= config->broker_session_timeout_ms) {
        const fl_setting *interval = fl_get(values, "broker.heartbeat.interval.ms");
        return fl_fail_at(fl_later(interval, fl_get(values, "broker.session.timeout.ms"))->node, error,
                          "every session would expire between heartbeats; make broker.heartbeat.interval.ms (%d) "
                          "shorter than broker.session.timeout.ms (%d)",
                          (int)config->broker_heartbeat_interval_ms, (int)config->broker_session_timeout_ms);
    }
    return TRUE;
}

/* What Kafka does by itself when one setting depends on another. */
static void reconcile(const fl_draft *draft, const fl_values *values, fl_topic_config *config) {
    if (fl_get(values, "transactional.id")) {
        config->acks = fl_is_given(fl_get(values, "acks")) ? config->acks : FL_ACKS_ALL;
        config->enable_idempotence |= !fl_is_given(fl_get(values, "enable.idempotence"));
    }
    config->remote_storage_enable &=
        fl_has_rule(fl_rules_of(draft->cluster->version, draft->cluster->mode), FL_RULE_TIERED_STORAGE);
    if (!fl_is_given(fl_get(values, "delivery.timeout.ms"))) {
        config->delivery_timeout_ms = fl_max(config->delivery_timeout_ms, config->request_timeout_ms);
    }
    if (!fl_is_given(fl_get(values, "flush.ms"))) {
        config->flush_ms = draft->cluster->config.log_flush_scheduler_interval_ms;
    }
}

/* LogConfig.validateRemoteStorageRequiresDeleteCleanupPolicy */
bool fl_compacts_tiers(const fl_topic_config *config) {
    return config->remote_storage_enable && config->cleanup_policy & FL_COMPACT;
}

void fl_remark_on_topic_config(fl_draft *draft, const fl_values *values, const fl_topic_config *config) {
    const fl_setting *strategy = fl_get(values, "unclean.recovery.strategy");
    if (config->unclean_recovery_strategy != FL_RECOVERY_NONE && strategy &&
        (config->unclean_election_max_lost_records >= 0 || config->unclean_election_max_lost_ms >= 0)) {
        fl_warn(draft->loader, strategy->node, "",
                "unclean.election.max.lost.* has no effect beside unclean.recovery.strategy");
    }
    if (config->enable_idempotence && config->acks != FL_ACKS_ALL &&
        fl_is_given(fl_get(values, "enable.idempotence"))) {
        fl_warn(draft->loader, fl_get(values, "enable.idempotence")->node, "",
                "enable.idempotence needs acks=all, and is taken as false with any other acks");
    }
    if (config->flush_ms < INT64_MAX && draft->cluster->config.log_flush_scheduler_interval_ms == INT64_MAX &&
        fl_is_given(fl_get(values, "flush.ms"))) {
        fl_warn(draft->loader, fl_get(values, "flush.ms")->node, "",
                "flush.ms has no effect unless log.flush.scheduler.interval.ms is set too");
    }
}

/* Where the version is only a guess, so small a segment speaks against the guess and not against the setting. */
gboolean fl_check_segment_bytes(fl_draft *draft, const fl_setting *setting, GError **error) {
    const fl_cluster *cluster = draft->cluster;
    const int least = 1 << 20;
    if (!setting || setting->value.integer >= least ||
        !fl_has_rule(fl_rules_of(cluster->version, cluster->mode), FL_RULE_MEBIBYTE_SEGMENTS)) {
        return TRUE;
    }
    fl_excerpt since = fl_release_text(fl_rule_since(FL_RULE_MEBIBYTE_SEGMENTS, cluster->mode));
    if (fl_is_given(fl_get(&draft->values, "cluster.version")) &&
        !json_object_get(draft->loader->study->assumed, "cluster.version")) {
        return fl_fail_at(setting->node, error, "from %s, Kafka refuses a segment.bytes (%d) below %d; raise it",
                          since.text, (int)setting->value.integer, least);
    }
    fl_warn(draft->loader, setting->node, "",
            "from %s, Kafka refuses a segment.bytes below %d; if yours is older, set cluster.version", since.text,
            least);
    return TRUE;
}

gboolean fl_build_topic_config(fl_draft *draft, const fl_values *values, fl_topic_config *config, GError **error) {
    store(draft, values, FL_AT_TOPIC_CONFIG, config);
    if (!fl_check_segment_bytes(draft, fl_get(values, "segment.bytes"), error)) {
        return FALSE;
    }
    if (config->delivery_timeout_ms < config->request_timeout_ms &&
        fl_is_given(fl_get(values, "delivery.timeout.ms")) &&
        fl_get(values, "client")->value.integer == FL_CLIENT_JAVA) {
        return fl_fail_at(fl_get(values, "delivery.timeout.ms")->node, error,
                          "Kafka's producer refuses a delivery.timeout.ms (%d) below request.timeout.ms (%d); raise "
                          "the one or lower the other",
                          (int)config->delivery_timeout_ms, (int)config->request_timeout_ms);
    }
    fl_remark_on_topic_config(draft, values, config);
    reconcile(draft, values, config);
    return TRUE;
}

gboolean fl_build_consumer_config(fl_draft *draft, fl_values *values, fl_client client, fl_consumer_config *config,
                                  GError **error) {
    fl_values_for_client(draft->loader, values, FL_IN_CONSUMER_CONFIG, client);
    store(draft, values, FL_IN_CONSUMER_CONFIG, config);
    const fl_setting *later =
        fl_later(fl_get_of_consumer(values, "session.timeout.ms"), fl_get_of_consumer(values, "heartbeat.interval.ms"));
    return config->heartbeat_interval_ms < config->session_timeout_ms ||
           fl_fail_at(later->node, error,
                      "Kafka's consumer refuses a heartbeat.interval.ms (%d) that is not below "
                      "session.timeout.ms (%d); lower the one or raise the other",
                      (int)config->heartbeat_interval_ms, (int)config->session_timeout_ms);
}

char *fl_topic_config_json(fl_draft *draft, const fl_values *values, const fl_topic_config *config) {
    g_autoptr(GBytes) bytes = g_bytes_new(config, sizeof *config);
    char *text = g_hash_table_lookup(draft->loader->topic_configs, bytes);
    if (!text) {
        json_t *object = json_object();
        describe_topic_config(object, values, *config);
        text = fl_pool_json(draft->loader->pool, object);
        g_hash_table_insert(draft->loader->topic_configs, g_steal_pointer(&bytes), text);
    }
    return text;
}

char *fl_settings_json(fl_draft *draft) {
    fl_topic_config config = {0};
    store(draft, &draft->values, FL_AT_TOPIC_CONFIG, &config);
    reconcile(draft, &draft->values, &config);
    json_t *object = json_object();
    describe(object, &draft->values, FL_IN_STUDY | FL_IN_CLUSTER | FL_IN_BROKER_CONFIG, &draft->cluster->config);
    describe_topic_config(object, &draft->values, config);
    const fl_cluster *cluster = draft->cluster;
    int voters = 0;
    for (int32_t node = 0; node < cluster->node_count; node++) {
        voters += cluster->nodes[node].voter;
    }
    json_object_set_new(object, "cluster.controllers.count", json_integer(voters));
    json_object_set_new(object, "cluster.controllers.combined",
                        json_boolean(cluster->node_count == cluster->broker_count));
    json_object_update(object, draft->sides);
    return fl_pool_json(draft->loader->pool, object);
}
