#include "experiments/advice/files.h"

#include "experiments/advice/script.h"
#include "experiments/whatif/variant.h"
#include "scenario/input/plan.h"

static GString *write_plan(const fl_layout *changed, const fl_layout *wanted) {
    const fl_cluster *cluster = changed->cluster;
    g_autoptr(GArray) entries = fl_plan_new();
    for (int32_t partition = 0; partition < cluster->partition_count; partition++) {
        if (fl_is_moved(changed, partition)) {
            const fl_replica_list *replicas = &wanted->partitions[partition];
            fl_plan_entry *entry = fl_plan_add(entries, cluster, partition);
            for (; entry->replica_count < replicas->count; entry->replica_count++) {
                entry->replicas[entry->replica_count] = cluster->nodes[replicas->nodes[entry->replica_count]].id;
            }
        }
    }
    return fl_plan_text(entries);
}

static GString *write_reassignment(const fl_outlook *outlook) {
    return write_plan(outlook->layout, outlook->layout);
}

static GString *write_rollback(const fl_outlook *outlook) {
    g_autoptr(fl_layout) today = fl_layout_new(outlook->subject->cluster, outlook->subject->usable);
    return write_plan(outlook->layout, today);
}

static void change_entry(const fl_outlook *outlook, int32_t topic, json_t *entry) {
    if (outlook->topic_settings[topic]) {
        json_object_update(fl_map_in(entry, "config"), outlook->topic_settings[topic]);
    }
    json_t *assignment = fl_new_assignment(outlook, topic);
    if (assignment) {
        json_object_set_new(entry, "assignment", assignment);
        for (const char *const *key = (const char *[]){"partitions", "num.partitions", "replication.factor",
                                                       "default.replication.factor", "state", NULL};
             *key; key++) {
            json_object_del(entry, *key);
            json_object_del(json_object_get(entry, "config"), *key);
        }
    }
}

/* Changes stand where an import would put them. Overrides beat that, so beside any they are overrides too. */
static GString *write_after(const fl_outlook *outlook) {
    const fl_subject *subject = outlook->subject;
    json_auto_t *tree = json_deep_copy(subject->tree);
    json_t *overrides = fl_map_in(tree, "overrides"), *entries = json_object_get(tree, "topics"), *value;
    json_object_update_new(overrides, fl_overrides_with(subject->study->policies, NULL));
    gboolean overridden = json_object_size(overrides) > 0;
    for (int32_t topic = 0; topic < subject->cluster->topic_count; topic++) {
        json_t *entry = json_array_get(entries, (size_t)topic);
        if (json_is_object(entry)) {
            change_entry(outlook, topic, entry);
        }
        if (overridden || !json_is_object(entry)) {
            fl_override_topic(outlook, topic, overrides);
        }
    }
    const char *path;
    json_object_foreach(outlook->settings, path, value) {
        gboolean of_kafka = !g_str_has_prefix(path, "cluster.");
        if (of_kafka) {
            json_object_set(fl_map_in(tree, "config"), path, value);
        }
        if (overridden || !of_kafka) {
            json_object_set(overrides, path, value);
        }
    }
    if (json_object_size(overrides) == 0) {
        json_object_del(tree, "overrides");
    }
    /* So that a run of it can be compared with one of today. */
    json_object_set_new(tree, "policies", json_pack("{s{}}", subject->study->policies->name));
    return g_string_prepend(fl_scenario_text(tree), "# The cluster once faultline's advice has been taken.\n");
}

const fl_advice_file fl_advice_files[FL_ADVICE_FILE_COUNT] = {
    {"commands.sh", fl_write_script},
    {"reassignment.json", write_reassignment},
    {"rollback.json", write_rollback},
    {"after.yaml", write_after},
};
