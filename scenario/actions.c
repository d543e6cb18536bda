/* actions.c: what an operator's reassign, elect and set apply to. */
#include <string.h>

#include "scenario/draft.h"
#include "scenario/topic_names.h"

static gboolean read_move(fl_draft *draft, const fl_yaml *key, fl_move *move, GError **error) {
    uint16_t nodes[FL_SLOTS_MAX];
    int count;
    if (!fl_read_partition(draft, key, "assignment", &move->partition, error) ||
        !fl_read_replicas(draft, key + 1, key->text, nodes, &count, error)) {
        return FALSE;
    }
    for (int i = 0; i < count; i++) {
        int slot = fl_claim_slot(draft, move->partition, nodes[i]);
        if (slot == FL_NO_SLOT) {
            return fl_fail_at(key, error, "%s would visit more than the limit of %d brokers in one trial; move it less",
                              fl_show(key).text, FL_SLOTS_MAX);
        }
        move->replicas = fl_list_append(move->replicas, slot);
    }
    return TRUE;
}

gboolean fl_build_reassign(fl_fault_draft built, GError **error) {
    const fl_setting *plan = fl_get_of_fault(built.values, "assignment");
    if (!plan || plan->node->kind != FL_YAML_MAP || plan->node->count == 0) {
        return fl_fail_at(fl_place_of(plan, built.entry->node), error,
                          "reassign has no partition to move; write "
                          "assignment: {orders/0: [4, 2, 3]}, or plan: FILE.json");
    }
    g_autofree fl_move *moves = g_new0(fl_move, plan->node->count);
    g_autoptr(GHashTable) moved = g_hash_table_new(NULL, NULL);
    size_t count = 0;
    FL_EACH_KEY(key, plan->node) {
        if (!read_move(built.draft, key, &moves[count], error)) {
            return FALSE;
        }
        if (!g_hash_table_add(moved, GINT_TO_POINTER(moves[count++].partition))) {
            return fl_fail_at(key, error, "the partition %s is moved twice; remove one", fl_show(key).text);
        }
    }
    built.fault->reassign.move_count = (int32_t)count;
    built.fault->reassign.moves =
        fl_pool_take(built.draft->loader->pool, g_steal_pointer(&moves), count * sizeof *moves);
    built.fault->reassign.throttle = fl_get_of_fault(built.values, "throttle")->value.number;
    return TRUE;
}

gboolean fl_read_topics(fl_loader *loader, const fl_yaml *patterns, GArray *topics, GError **error) {
    FL_EACH_ITEM(pattern, patterns) {
        guint before = topics->len;
        if (!fl_need_name(pattern, "topic", error) ||
            !fl_roster_match(loader, &loader->topics, pattern, pattern->text, topics, error)) {
            return FALSE;
        }
        if (topics->len == before) {
            return fl_roster_fail(&loader->topics, pattern, pattern->text, error);
        }
    }
    fl_sort_without_repeats(topics);
    return topics->len > 0 || fl_fail_at(patterns, error, "topics is empty; name some, or remove it to mean all");
}

gboolean fl_build_elect(fl_fault_draft built, GError **error) {
    fl_draft *draft = built.draft;
    const fl_setting *named = fl_get_of_fault(built.values, "partitions"),
                     *patterns = fl_get_of_fault(built.values, "topics");
    g_autoptr(GArray) topics = g_array_new(FALSE, FALSE, sizeof(int32_t)), partitions = g_array_copy(topics);
    if (patterns && !fl_read_topics(draft->loader, patterns->node, topics, error)) {
        return FALSE;
    }
    for (guint i = 0; i < topics->len; i++) {
        const fl_topic *topic = &draft->cluster->topics[g_array_index(topics, int32_t, i)];
        for (int32_t partition = topic->first_partition; partition < topic->first_partition + topic->partition_count;
             partition++) {
            g_array_append_val(partitions, partition);
        }
    }
    if (named) {
        FL_EACH_ITEM(item, named->node) {
            int32_t partition;
            if (!fl_read_partition(draft, item, "partitions", &partition, error)) {
                return FALSE;
            }
            g_array_append_val(partitions, partition);
        }
        if (partitions->len == 0) {
            return fl_fail_at(named->node, error, "partitions is empty; name some, or remove it to mean all");
        }
    }
    fl_sort_without_repeats(partitions);
    built.fault->elect.unclean = fl_get_of_fault(built.values, "type")->value.integer;
    built.fault->elect.partition_count = (int32_t)partitions->len;
    built.fault->elect.partitions = fl_pool_take_array(draft->loader->pool, partitions);
    return TRUE;
}

/* Adds to `patches`, and returns the topic's first settings with these changes. */
static fl_topic_config patch_topic(const fl_cluster *cluster, int32_t index, const GPtrArray *changes, bool named,
                                   GArray *patches) {
    fl_topic_config config = cluster->topics[index].config;
    for (guint i = 0; i < changes->len; i++) {
        const fl_setting *change = changes->pdata[i];
        fl_patch patch = {index, change->key->field - 1, change->value.integer};
        if (named || patch.offset != offsetof(fl_topic_config, acks) ||
            !fl_is_internal_topic(cluster->topics[index].name)) {
            g_array_append_val(patches, patch);
            memcpy((char *)&config + patch.offset, &patch.value, sizeof patch.value);
        }
    }
    return config;
}

gboolean fl_build_set(fl_fault_draft built, GError **error) {
    fl_loader *loader = built.draft->loader;
    const fl_setting *config = fl_get_of_fault(built.values, "config"),
                     *patterns = fl_get_of_fault(built.values, "topics");
    if (!config || config->node->kind != FL_YAML_MAP || config->node->count == 0) {
        return fl_fail_at(fl_place_of(config, built.entry->node), error,
                          "set has nothing to change; write config: {min.insync.replicas: 1}");
    }
    g_autoptr(GArray) topics = g_array_new(FALSE, FALSE, sizeof(int32_t));
    if (patterns && !fl_read_topics(loader, patterns->node, topics, error)) {
        return FALSE;
    }
    fl_values changes = {0};
    fl_values_apply(&changes, config->changes);
    if (!fl_check_segment_bytes(built.draft, fl_get(&changes, "segment.bytes"), error)) {
        return FALSE;
    }
    g_autoptr(GPtrArray) given = g_ptr_array_new();
    FL_EACH_TABLE_KEY(key) {
        const fl_setting *change = changes.of[key - fl_keys];
        if (!change) {
            continue;
        }
        if (!(key->section & FL_AT_TOPIC_CONFIG) || !key->field || key->type == FL_KEY_DISTRIBUTION) {
            return fl_fail_at(change->node, error,
                              "set changes Kafka's topic and producer settings, and %s is not one; "
                              "give it in a policy",
                              key->name);
        }
        fl_remark_on_setting(built.draft, change);
        g_ptr_array_add(given, (gpointer)change);
    }
    g_autoptr(GArray) patches = g_array_new(FALSE, TRUE, sizeof(fl_patch));
    for (guint i = 0; i < (patterns ? topics->len : (guint)built.draft->cluster->topic_count); i++) {
        int32_t index = patterns ? g_array_index(topics, int32_t, i) : (int32_t)i;
        guint earlier = patches->len;
        fl_topic_config patched = patch_topic(built.draft->cluster, index, given, patterns != NULL, patches);
        if (fl_compacts_tiers(&patched) && !fl_compacts_tiers(&built.draft->cluster->topics[index].config)) {
            g_array_set_size(patches, earlier);
            fl_warn(loader, config->node, "",
                    "Kafka refuses compaction with tiered storage, so this leaves such topics as they are");
        }
        fl_remark_on_topic_config(built.draft, &changes, &patched);
        if (patched.delivery_timeout_ms < patched.request_timeout_ms) {
            fl_warn(loader, config->node, "",
                    "this leaves delivery.timeout.ms below request.timeout.ms, which Kafka's producer refuses, unless "
                    "an earlier set has changed the other");
        }
    }
    built.fault->set.patch_count = (int32_t)patches->len;
    built.fault->set.patches = fl_pool_take_array(loader->pool, patches);
    return TRUE;
}
