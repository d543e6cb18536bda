#include "experiments/advice/classes.h"

#include "experiments/whatif/variant.h"

/* With more classes than this, groups no longer divide them. */
enum { FEW_CLASSES = 16 };

static fl_traits traits_of(const fl_subject *subject, const fl_layout *layout, int32_t index) {
    const fl_topic *topic = &subject->cluster->topics[index];
    const fl_topic_config *config = &topic->config;
    fl_traits traits = {.replicas = FL_SLOTS_MAX,
                        .min_isr = (int)fl_min(config->min_insync_replicas, FL_SLOTS_MAX),
                        .acks = (int)config->acks,
                        .unclean = config->unclean_leader_election_enable &&
                                   fl_has_rule(subject->rules, FL_RULE_UNCLEAN_ELECTION),
                        .flushed = config->flush_messages == 1,
                        .internal = topic->internal,
                        .stateful = topic->internal || topic->transactional || config->cleanup_policy & FL_COMPACT};
    for (int32_t partition = topic->first_partition; partition < topic->first_partition + topic->partition_count;
         partition++) {
        traits.replicas = MIN(traits.replicas, layout->partitions[partition].count);
        traits.crowded = traits.crowded || fl_is_crowded(layout, partition);
    }
    return traits;
}

static char *describe(fl_traits traits, const GString *groups) {
    return g_strdup_printf("%s%s%sRF %d, min ISR %d, acks=%s%s%s%s", groups ? groups->str : "", groups ? ": " : "",
                           traits.internal   ? "internal, "
                           : traits.stateful ? "holds state, "
                                             : "",
                           traits.replicas, traits.min_isr,
                           traits.acks == FL_ACKS_ALL ? "all"
                           : traits.acks              ? "1"
                                                      : "0",
                           traits.unclean ? ", unclean" : "", traits.flushed ? ", flushed" : "",
                           traits.crowded ? ", shares racks" : "");
}

static void clear_class(void *data) {
    fl_class *class = data;
    g_free(class->description);
    g_clear_pointer(&class->topics, g_array_unref);
}

static GString **groups_of_topics(const fl_cluster *cluster, gboolean by_group) {
    GString **names = g_new0(GString *, cluster->topic_count);
    for (int32_t group = 0; by_group && group < cluster->group_count; group++) {
        for (int32_t i = 0; i < cluster->groups[group].topic_count; i++) {
            GString **own = &names[cluster->groups[group].topics[i]];
            *own = g_string_append(*own ? g_string_append(*own, " and ") : g_string_new(NULL),
                                   cluster->groups[group].name);
        }
    }
    return names;
}

static GArray *classify(const fl_subject *subject, const fl_layout *layout, gboolean by_group) {
    const fl_cluster *cluster = subject->cluster;
    GArray *classes = g_array_new(FALSE, FALSE, sizeof(fl_class));
    g_array_set_clear_func(classes, clear_class);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree GString **groups = groups_of_topics(cluster, by_group);
    for (int32_t index = 0; index < cluster->topic_count; index++) {
        const fl_topic *topic = &cluster->topics[index];
        fl_traits traits = traits_of(subject, layout, index);
        g_autofree char *description = describe(traits, groups[index]);
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(known, description));
        if (!number) {
            const fl_class class = {.description = g_steal_pointer(&description),
                                    .traits = traits,
                                    .topics = g_array_new(FALSE, FALSE, sizeof(int32_t))};
            number = g_array_append_val(classes, class)->len;
            g_hash_table_insert(known, class.description, GUINT_TO_POINTER(number));
        }
        fl_class *class = &g_array_index(classes, fl_class, number - 1);
        g_array_append_val(class->topics, index);
        class->partitions += topic->partition_count;
        for (int32_t i = 0; i < topic->partition_count; i++) {
            class->rate += cluster->partitions[topic->first_partition + i].rate;
        }
        if (groups[index]) {
            g_string_free(groups[index], TRUE);
        }
    }
    return classes;
}

static gint largest_first(gconstpointer left, gconstpointer right) {
    return ((const fl_class *)right)->partitions - ((const fl_class *)left)->partitions;
}

static void find_classes(fl_subject *subject) {
    g_autoptr(fl_layout) layout = fl_layout_new(subject->cluster, subject->usable);
    subject->lopsided = fl_is_lopsided(layout);
    g_autoptr(GArray) classes = classify(subject, layout, TRUE);
    if (classes->len > FEW_CLASSES) {
        g_array_unref(classes);
        classes = classify(subject, layout, FALSE);
    }
    g_array_sort(classes, largest_first);
    for (guint index = 0; index < classes->len; index++) {
        fl_class *class = &g_array_index(classes, fl_class, index);
        if (index >= FL_CLASSES_MAX) {
            subject->topics_left_out += (int32_t) class->topics->len;
            continue;
        }
        class->letter[0] = (G_CSET_A_2_Z G_CSET_a_2_z)[index];
        subject->classes[subject->class_count++] = *class;
        *class = (fl_class){0};
    }
}

static fl_study *load_baseline(const fl_study *study, json_t *tree, const char *state, GError **error) {
    json_object_set_new(tree, "start.state", json_string(state));
    const fl_policy *baseline = &study->policies[0];
    json_t *overrides = fl_overrides_with(baseline, NULL);
    json_object_del(overrides, "start.state");
    return fl_load_variant(tree, json_pack("{s{so}}", "policies", baseline->name, overrides), error);
}

static void find_usable(fl_subject *subject, const fl_study *as_imported) {
    const fl_cluster *cluster = subject->cluster;
    gboolean any_racked = FALSE;
    for (int32_t broker = 0; broker < cluster->broker_count; broker++) {
        any_racked |= cluster->racks[cluster->nodes[broker].rack].name != NULL;
    }
    subject->usable = g_new(bool, cluster->broker_count);
    for (int32_t broker = 0; broker < cluster->broker_count; broker++) {
        subject->usable[broker] = !cluster->nodes[broker].absent &&
                                  !(as_imported && as_imported->policies->cluster.nodes[broker].down) &&
                                  (!any_racked || cluster->racks[cluster->nodes[broker].rack].name);
        subject->usable_count += subject->usable[broker];
    }
}

fl_subject *fl_subject_new(const fl_study *study, GError **error) {
    g_autoptr(fl_subject) subject = g_new0(fl_subject, 1);
    subject->tree = fl_scenario_tree(study);
    g_autoptr(fl_study) as_imported = load_baseline(study, subject->tree, "imported", NULL);
    subject->study = load_baseline(study, subject->tree, "healthy", error);
    if (!subject->study) {
        return NULL;
    }
    subject->cluster = &subject->study->policies->cluster;
    subject->rules = fl_rules_of(subject->cluster->version, subject->cluster->mode);
    find_usable(subject, as_imported);
    find_classes(subject);
    return g_steal_pointer(&subject);
}

void fl_subject_free(fl_subject *subject) {
    for (int index = 0; index < subject->class_count; index++) {
        clear_class(&subject->classes[index]);
    }
    fl_study_free(subject->study);
    json_decref(subject->tree);
    g_free(subject->usable);
    g_free(subject);
}

static fl_class_set classes_of_topics(const fl_subject *subject, const int32_t *topics, int32_t count) {
    fl_class_set found = 0;
    FL_EACH_CLASS(index, fl_all_classes(subject)) {
        for (int32_t i = 0; i < count && !(found & FL_CLASS(index)); i++) {
            gboolean has = g_array_binary_search(subject->classes[index].topics, &topics[i], fl_compare_indexes, NULL);
            found |= has ? FL_CLASS(index) : 0;
        }
    }
    return found;
}

fl_class_set fl_classes_in(const fl_subject *subject, int group) {
    const fl_topic_group *groups = subject->cluster->groups;
    return group < 0 ? fl_all_classes(subject)
                     : classes_of_topics(subject, groups[group].topics, groups[group].topic_count);
}

fl_class_set fl_classes_of_consumer(const fl_subject *subject, const fl_consumer_group *group) {
    const fl_cluster *cluster = subject->cluster;
    if (cluster->consumer_count == 0) {
        return 0;
    }
    return classes_of_topics(subject, &cluster->partitions[cluster->consumers->coordinator].topic, 1) |
           (group ? classes_of_topics(subject, group->topics, group->topic_count) : 0);
}

json_t *fl_topics_of(const fl_subject *subject, fl_class_set classes) {
    json_t *names = json_array();
    FL_EACH_CLASS(index, classes) {
        const GArray *topics = subject->classes[index].topics;
        for (guint i = 0; i < topics->len; i++) {
            json_array_append_new(names, json_string(subject->cluster->topics[g_array_index(topics, int32_t, i)].name));
        }
    }
    return names;
}
