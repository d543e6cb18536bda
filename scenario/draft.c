#include "scenario/draft.h"

#include "scenario/units.h"
#include "sim/cluster/retention.h"

static void clear_addressed(fl_addressed *addressed) {
    for (int32_t i = 0; i < addressed->count; i++) {
        g_slist_free(addressed->lists[i]);
    }
    g_free(addressed->lists);
}

static void clear_draft(fl_draft *draft) {
    clear_addressed(&draft->for_topics);
    clear_addressed(&draft->for_consumers);
    clear_addressed(&draft->for_faults);
    g_hash_table_unref(draft->nodes_by_id);
    g_hash_table_unref(draft->racks_by_name);
    g_hash_table_unref(draft->zones_by_name);
    g_clear_pointer(&draft->placer, fl_placer_free);
    g_array_unref(draft->partitions);
    g_array_unref(draft->slots);
    g_array_unref(draft->starts);
    g_free(draft->spare_ids);
    json_decref(draft->sides);
    g_hash_table_unref(draft->leavers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fl_draft, clear_draft)

static fl_addressed new_addressed(const fl_roster *roster) {
    return (fl_addressed){g_new0(GSList *, fl_roster_size(roster)), fl_roster_size(roster)};
}

static void note_outcome(const fl_values *values, fl_setting *setting) {
    bool won = values->of[setting->key - fl_keys] == setting;
    setting->won |= won;
    setting->lost |= !won;
}

static fl_addressed *addressed_by(fl_draft *draft, const fl_key *key) {
    const fl_roster *roster = fl_roster_for(draft->loader, key);
    return roster == &draft->loader->faults   ? &draft->for_faults
           : roster == &draft->loader->topics ? &draft->for_topics
                                              : &draft->for_consumers;
}

/* Backwards, since a list grows at its front. */
static void address(fl_draft *draft, const GPtrArray *layers) {
    for (guint l = layers->len; l-- > 0;) {
        const fl_layer *layer = layers->pdata[l];
        for (guint s = layer->len; s-- > 0;) {
            fl_setting *setting = layer->pdata[s];
            if (!setting->members) {
                note_outcome(&draft->values, setting);
            }
            GSList **lists = addressed_by(draft, setting->key)->lists;
            for (guint m = 0; setting->members && m < setting->members->len; m++) {
                GSList **list = &lists[g_array_index(setting->members, int32_t, m)];
                *list = g_slist_prepend(*list, setting);
            }
        }
    }
}

void fl_values_narrow(fl_values *values, const fl_entry *entry, const GSList *addressed) {
    fl_values_apply(values, entry->own);
    for (const GSList *link = addressed; link; link = link->next) {
        fl_values_choose(values, link->data);
    }
    for (const GSList *link = addressed; link; link = link->next) {
        note_outcome(values, link->data);
    }
}

gboolean fl_check_study_size(const fl_draft *draft, const fl_yaml *node, double count, int limit, const char *things,
                             GError **error) {
    guint policies = draft->loader->variants->len;
    return count * policies <= limit ||
           fl_fail_at(node, error, "%.0f %s in each of %u policies pass the limit of %d in one study; split the study",
                      count, things, policies, limit);
}

static json_t *describe_layer(json_t *object, const fl_layer *layer) {
    for (guint i = 0; i < layer->len; i++) {
        const fl_setting *setting = layer->pdata[i];
        const fl_key *key = setting->key;
        fl_value value = setting->value;
        if (key->type == FL_KEY_INTEGER && setting->path) {
            fl_parse_integer(setting->node->text, &value.integer, NULL); /* a synonym keeps its own unit */
        }
        json_object_set_new(object, setting->path ? setting->path : key->name,
                            setting->changes ? describe_layer(json_object(), setting->changes)
                                             : fl_value_json(key, &value, setting->node));
    }
    return object;
}

static char *overrides_json(fl_pool *pool, const GPtrArray *layers) {
    json_t *object = json_object();
    for (guint i = 1; i < layers->len; i++) { /* the first is --set, which is every policy's */
        describe_layer(object, layers->pdata[i]);
    }
    return fl_pool_json(pool, object);
}

static void build_groups(fl_draft *draft) {
    const fl_loader *loader = draft->loader;
    g_autoptr(GArray) groups = g_array_new(FALSE, TRUE, sizeof(fl_topic_group));
    for (int32_t i = 0; i < fl_roster_size(&loader->groups); i++) {
        const fl_entry *entry = fl_roster_at(&loader->groups, i);
        if (entry->members->len) {
            g_autoptr(GArray) topics = g_array_copy(entry->members);
            fl_topic_group *group = &g_array_index(g_array_set_size(groups, groups->len + 1), fl_topic_group,
                                                   draft->cluster->group_count++);
            group->name = entry->name;
            group->topic_count = (int32_t)topics->len;
            group->topics = fl_pool_take_array(loader->pool, topics);
        }
    }
    draft->cluster->groups = fl_pool_take_array(loader->pool, groups);
}

gboolean fl_build_policy(fl_loader *loader, const fl_variant *variant, fl_policy *policy, GError **error) {
    g_auto(fl_draft) draft = {
        .loader = loader,
        .policy = policy,
        .cluster = &policy->cluster,
        .for_topics = new_addressed(&loader->topics),
        .for_consumers = new_addressed(&loader->consumers),
        .for_faults = new_addressed(&loader->faults),
        .nodes_by_id = g_hash_table_new(NULL, NULL),
        .racks_by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .zones_by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .partitions = g_array_new(FALSE, TRUE, sizeof(fl_partition_layout)),
        .slots = g_array_new(FALSE, FALSE, sizeof(uint16_t)),
        .starts = g_array_new(FALSE, TRUE, sizeof(fl_partition_start)),
        .sides = json_object(),
        .leavers = g_hash_table_new(NULL, NULL),
    };
    fl_values_apply(&draft.values, loader->base);
    for (guint i = 0; i < variant->layers->len; i++) {
        fl_values_apply(&draft.values, variant->layers->pdata[i]);
    }
    address(&draft, variant->layers);
    policy->name = variant->name;
    policy->overrides = overrides_json(loader->pool, variant->layers);
    if (!fl_build_cluster_config(&draft, error)) {
        return FALSE;
    }
    policy->cluster.starts_empty = fl_get(&draft.values, "start.logs")->value.integer;
    bool inspected = loader->request->as_it_stands;
    draft.imported = inspected || fl_get(&draft.values, "start.state")->value.integer;
    if (!fl_build_nodes(&draft, error) || !fl_build_topics(&draft, error) || !fl_build_consumers(&draft, error) ||
        !(inspected || (fl_check_traffic(&draft, error) && fl_build_faults(&draft, error)))) {
        return FALSE;
    }
    fl_finish_layout(&draft);
    if (draft.has_recurring_faults && fl_disks_may_fill(&policy->cluster)) {
        fl_caveat(loader, "",
                  "Logs can outgrow cluster.disk with no fault at all, and a full disk stops its broker; `faultline "
                  "check` says when, and judges moves with --plan or --remove.");
    }
    build_groups(&draft);
    policy->settings = fl_settings_json(&draft);
    return TRUE;
}
