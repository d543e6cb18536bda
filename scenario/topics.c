/* topics.c: builds each topic, and finds its partitions by their numbers. */
#include <stdlib.h>
#include <string.h>

#include "scenario/bounds.h"
#include "scenario/draft.h"
#include "scenario/topic_names.h"
#include "scenario/units.h"
#include "sim/cluster/retention.h"

/* A list with one item for each partition; NULL if there is none, or if it was written for another layout. */
static gboolean find_list(const fl_values *values, const char *name, const fl_topic *topic, bool as_given,
                          const fl_setting **found, GError **error) {
    const fl_setting *setting = fl_get(values, name);
    bool fits =
        setting && setting->node->kind == FL_YAML_LIST && (int64_t)setting->node->count == topic->partition_count;
    *found = fits ? setting : NULL;
    return fits || !setting || (!as_given && setting->rank == FL_RANK_OWN) ||
           fl_fail_at(setting->node, error, "%s must be a list with one item for each of the %d partitions", name,
                      topic->partition_count);
}

static gboolean read_numbers(fl_pool *pool, const fl_yaml *list, fl_topic *topic, GError **error) {
    g_autofree int32_t *numbers = g_new(int32_t, list->count);
    size_t count = 0;
    FL_EACH_ITEM(item, list) {
        if (!fl_read_id(item, "numbers", &numbers[count], error)) {
            return FALSE;
        }
        if (count > 0 && numbers[count] <= numbers[count - 1]) {
            return fl_fail_at(item, error, "numbers: %d follows %d; list the partitions in rising order",
                              numbers[count], numbers[count - 1]);
        }
        count++;
    }
    topic->numbers = fl_pool_take(pool, g_steal_pointer(&numbers), count * sizeof *numbers);
    return TRUE;
}

static gboolean read_sizes(fl_pool *pool, const fl_yaml *list, fl_topic *topic, GError **error) {
    g_autofree double *sizes = g_new(double, list->count);
    size_t count = 0;
    FL_EACH_ITEM(item, list) {
        if (!fl_need_scalar(item, "sizes", error)) {
            return FALSE;
        }
        if (!fl_parse_size(item->text, &sizes[count++], error)) {
            return fl_blame(item, "sizes", error);
        }
    }
    topic->sizes = fl_pool_take(pool, g_steal_pointer(&sizes), count * sizeof *sizes);
    return TRUE;
}

static void remark_on_min_isr(fl_draft *draft, const fl_topic *topic, const fl_values *values) {
    int replicas = fl_draft_partition(draft, topic->first_partition)->replica_count;
    if (topic->config.min_insync_replicas > replicas) {
        bool capped = fl_has_rule(fl_rules_of(draft->cluster->version, draft->cluster->mode), FL_RULE_MIN_ISR_HOLDS_HW);
        fl_warn(draft->loader, fl_get(values, "min.insync.replicas")->node, capped ? "capped" : "",
                "min.insync.replicas is above the replication factor of %s, which is %d, so %s",
                fl_quote(topic->name).text, replicas,
                capped ? "Kafka takes it as that" : "Kafka refuses every write with acks=all");
    }
}

/* Not an error, since a plain key in a policy may mean every topic that can be tiered. */
static void remark_on_tiering(fl_draft *draft, const fl_topic *topic, const fl_values *values) {
    if (fl_compacts_tiers(&topic->config)) {
        fl_warn(draft->loader, fl_get(values, "remote.storage.enable")->node, "compacted",
                "Kafka refuses compaction with tiered storage, so a topic such as %s is taken as compacted and not "
                "tiered",
                fl_quote(topic->name).text);
    }
}

/* In Kafka a topic's own setting beats the broker's, so an operator would not expect this. */
static void remark_on_replaced_settings(fl_loader *loader, const fl_entry *entry, const fl_values *values) {
    for (guint i = 0; fl_roster_size(&loader->topics) > 1 && !entry->implied && i < entry->own->len; i++) {
        const fl_setting *own = entry->own->pdata[i], *chosen = values->of[own->key - fl_keys];
        if (own->key->section == FL_IN_TOPIC_CONFIG && chosen->rank > FL_RANK_OWN && !chosen->members &&
            own->key->type != FL_KEY_DISTRIBUTION && chosen->value.integer != own->value.integer) {
            fl_warn(loader, chosen->node, own->key->name,
                    "%s also replaces the value that a topic such as %s has of its own, as a broker's setting would "
                    "not; to keep that, add topics.%s.%s beside it",
                    own->key->name, fl_quote(entry->name).text, entry->name, own->key->name);
        }
    }
}

static gboolean build_topic(fl_draft *draft, int32_t index, fl_topic *topic, char **settings,
                            const fl_setting **transactional_id, GError **error) {
    const fl_entry *entry = fl_roster_at(&draft->loader->topics, index);
    fl_pool *pool = draft->loader->pool;
    fl_values values = draft->values;
    topic->internal = fl_is_internal_topic(entry->name);
    if (topic->internal) {
        fl_values_of_internal_topic(draft, entry, &values);
    }
    fl_values_narrow(&values, entry, draft->for_topics.lists[index]);
    remark_on_replaced_settings(draft->loader, entry, &values);
    topic->client = (fl_client)fl_get(&values, "client")->value.integer;
    fl_values_for_client(draft->loader, &values, FL_IN_PRODUCER_CONFIG, topic->client);
    *transactional_id = fl_get(&values, "transactional.id");
    topic->transactional = *transactional_id != NULL;
    topic->name = entry->name;
    topic->first_partition = (int32_t)draft->partitions->len;
    topic->record_size = fl_get(&values, "record.size")->value.number;
    topic->trimmed = fl_get(&values, "trimmed")->value.integer;
    topic->keyed = fl_get(&values, "keyed")->value.integer;
    bool as_given = false;
    if (!fl_build_topic_config(draft, &values, &topic->config, error) ||
        !fl_lay_out_topic(draft, index, &values, &as_given, error)) {
        return FALSE;
    }
    *settings = fl_topic_config_json(draft, &values, &topic->config);
    topic->partition_count = (int32_t)draft->partitions->len - topic->first_partition;
    topic->producers = fl_count_producers(draft, topic, &values);
    remark_on_min_isr(draft, topic, &values);
    remark_on_tiering(draft, topic, &values);
    if (!draft->imported) {
        fl_remark_on_unused_state(draft, fl_get(&values, "state"));
    }
    if ((topic->trimmed || topic->config.cleanup_policy & FL_COMPACT) && !fl_get(&values, "sizes") &&
        !fl_is_internal_topic(entry->name)) {
        fl_caveat(draft->loader, "",
                  "Compacted or trimmed topics that have no sizes are taken to hold one segment a partition.");
    }
    const fl_setting *numbers, *sizes, *weights;
    return find_list(&values, "numbers", topic, as_given, &numbers, error) &&
           find_list(&values, "sizes", topic, as_given, &sizes, error) &&
           find_list(&values, "weights", topic, as_given, &weights, error) &&
           (!numbers || read_numbers(pool, numbers->node, topic, error)) &&
           (!sizes || read_sizes(pool, sizes->node, topic, error)) &&
           fl_share_traffic(draft, entry, topic, &values, weights, error) &&
           (!draft->imported || fl_build_start(draft, topic, as_given ? &values : NULL, error));
}

/* Results are costed by rate and retention, which say nothing of the size of these. */
static char *with_kept_bytes(const fl_draft *draft, fl_topic *topics, int32_t index, char *settings) {
    const fl_topic *topic = &topics[index];
    if (!topic->trimmed && !(topic->config.cleanup_policy & FL_COMPACT) && !topic->config.remote_storage_enable) {
        return settings;
    }
    fl_cluster built = fl_cluster_so_far(draft);
    built.topics = topics;
    double bytes = 0;
    for (int32_t i = 0; i < topic->partition_count; i++) {
        bytes += fl_retained_bytes(&built, topic->first_partition + i);
    }
    if (isinf(bytes)) {
        return settings;
    }
    json_t *object = json_loads(settings, 0, NULL);
    json_object_set_new(object, "kept_bytes", json_real(bytes));
    return fl_pool_json(draft->loader->pool, object);
}

gboolean fl_build_topics(fl_draft *draft, GError **error) {
    fl_loader *loader = draft->loader;
    int32_t count = fl_roster_size(&loader->topics);
    if (!fl_check_study_size(draft, fl_loader_part(loader, "topics"), count, FL_STUDY_TOPICS_MAX, "topics", error)) {
        return FALSE;
    }
    g_autofree fl_topic *topics = g_new0(fl_topic, count);
    g_autofree char **settings = g_new(char *, count);
    g_autofree const fl_setting **ids = g_new(const fl_setting *, count);
    for (int32_t index = 0; index < count; index++) {
        if (!build_topic(draft, index, &topics[index], &settings[index], &ids[index], error)) {
            return FALSE;
        }
        settings[index] = with_kept_bytes(draft, topics, index, settings[index]);
    }
    for (int32_t index = 0; index < count; index++) {
        if (ids[index] && !fl_find_transaction_coordinator(draft, topics, index, ids[index], error)) {
            return FALSE;
        }
    }
    draft->cluster->topic_count = count;
    draft->cluster->topics = fl_pool_take(loader->pool, g_steal_pointer(&topics), (size_t)count * sizeof *topics);
    draft->policy->topic_settings =
        fl_pool_take(loader->pool, g_steal_pointer(&settings), (size_t)count * sizeof *settings);
    if (!draft->unhealthy) {
        g_array_set_size(draft->starts, 0);
    }
    return TRUE;
}

int32_t fl_find_partition(const fl_topic *topic, int32_t number) {
    if (!topic->numbers) {
        return number < topic->partition_count ? topic->first_partition + number : FL_NO_PARTITION;
    }
    const int32_t *found =
        bsearch(&number, topic->numbers, (size_t)topic->partition_count, sizeof number, fl_compare_indexes);
    return found ? topic->first_partition + (int32_t)(found - topic->numbers) : FL_NO_PARTITION;
}

gboolean fl_read_partition(const fl_draft *draft, const fl_yaml *node, const char *subject, int32_t *partition,
                           GError **error) {
    const char *slash = node->kind == FL_YAML_TEXT ? strrchr(node->text, '/') : NULL;
    guint64 number;
    if (!slash || !g_ascii_string_to_unsigned(slash + 1, 10, 0, INT32_MAX, &number, NULL)) {
        return fl_fail_at(node, error, "%s: found %s; name a partition as in orders/0", subject, fl_show(node).text);
    }
    g_autofree char *name = g_strndup(node->text, (gsize)(slash - node->text));
    int32_t topic = fl_roster_find(&draft->loader->topics, name);
    if (topic < 0) {
        return fl_roster_fail(&draft->loader->topics, node, name, error);
    }
    *partition = fl_find_partition(&draft->cluster->topics[topic], (int32_t)number);
    return *partition != FL_NO_PARTITION ||
           fl_fail_at(node, error, "%s: topic %s has no partition %d; use one of its %d, which count from 0", subject,
                      fl_quote(name).text, (int)number, draft->cluster->topics[topic].partition_count);
}
