#include "kafka/check/removal.h"

#include <string.h>

#include "scenario/input/plan.h"
#include "scenario/writer.h"

static fl_study *load_with_removal(const fl_study *study, const char *const *ids, GError **error) {
    g_autoptr(GString) text = g_string_new("faults:\n  - kind: remove_broker\n    at: 0s\n    broker:\n");
    for (; *ids; ids++) {
        fl_write_text(g_string_append(text, "      - "), *ids);
        g_string_append_c(text, '\n');
    }
    g_string_append_printf(text, "start.state: imported\nduration: 1s\n%s", study->resolved);
    g_autoptr(GError) refusal = NULL;
    fl_study *loaded = fl_study_load(&(fl_study_request){.path = "the removal", .text = text->str}, &refusal);
    if (!loaded) {
        const char *after_place = strstr(refusal->message, ": ");
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "--remove: %s", after_place ? after_place + 2 : refusal->message);
    }
    return loaded;
}

GArray *fl_plan_removal(const fl_study *study, const char *const *ids, GError **error) {
    g_autoptr(fl_study) removing = load_with_removal(study, ids, error);
    if (!removing) {
        return NULL;
    }
    const fl_cluster *cluster = &removing->policies->cluster;
    const fl_fault *fault = removing->policies->faults;
    g_autofree fl_slot_list *wanted = g_new0(fl_slot_list, cluster->partition_count);
    for (int32_t i = 0; i < fault->resize.handover_count; i++) {
        wanted[fault->resize.handovers[i].partition] = fault->resize.handovers[i].replicas;
    }
    GArray *entries = fl_plan_new();
    for (int32_t partition = 0; partition < cluster->partition_count; partition++) {
        if (wanted[partition]) {
            fl_plan_entry *entry = fl_plan_add(entries, cluster, partition);
            for (fl_slot_list left = wanted[partition]; left; left = fl_list_rest(left)) {
                entry->replicas[entry->replica_count++] =
                    cluster->nodes[fl_slot_node(cluster, partition, fl_list_first(left))].id;
            }
        }
    }
    return entries;
}
