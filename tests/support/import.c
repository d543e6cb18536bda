#include "tests/support/import.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "kafka/check/batches.h"
#include "kafka/check/findings.h"
#include "kafka/check/reassignment.h"
#include "kafka/check/survey.h"
#include "kafka/import/imported.h"
#include "scenario/input/plan.h"
#include "scenario/study.h"

static void check_cluster(const char *scenario, const char *path, int64_t partitions) {
    g_autoptr(GError) error = NULL;
    g_autoptr(fl_study) study =
        fl_study_load(&(fl_study_request){.path = "imported", .text = scenario, .as_it_stands = true}, &error);
    if (!study) {
        g_error("%s\n%s", error->message, scenario);
    }
    const fl_cluster *cluster = &study->policies->cluster;
    g_assert(partitions == FL_NOT_SAID || cluster->partition_count == partitions);
    partitions = cluster->partition_count;
    g_autoptr(fl_present) present = fl_present_new(cluster, fl_assumptions_of(study->assumed), NULL);
    g_autofree fl_broker_load *loads = fl_broker_loads(present);
    g_auto(fl_findings) findings = fl_findings_of(present, loads);
    g_auto(fl_batches) batches = fl_batches_of(present, NULL);
    g_auto(fl_survey) pairs = fl_survey_of(present, FL_EACH_PAIR);
    g_assert(findings.weaknesses && batches.count <= cluster->broker_count && pairs.most_unwritable <= partitions);

    g_autoptr(GArray) entries = fl_plan_read(path, &error);
    g_autoptr(fl_reassignment) plan = entries ? fl_reassignment_new(present, loads, entries, 1e6, &error) : NULL;
    g_assert(plan ? plan->partitions <= partitions : error->code == FL_ERROR_INPUT);
}

static int64_t partitions_with_replicas(const fl_inventory *inventory) {
    int64_t count = 0;
    for (guint t = 0; t < inventory->topics->len; t++) {
        FL_EACH_ROW(row, (const fl_found_topic *)inventory->topics->pdata[t]) {
            count += row->replica_count > 0;
        }
    }
    return count;
}

/* The name is the same each time, since GLib keeps the name of every YAML source for good. */
static char *save(const char *role, const char *bytes, size_t size) {
    char *path = g_strdup_printf("%s/faultline-%d-%s", g_get_tmp_dir(), getpid(), role);
    gboolean saved = g_file_set_contents_full(
        path, bytes, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL);
    g_assert(saved);
    return path;
}

char *fl_import_bytes(const void *bytes, size_t size) {
    const char *feed = size ? memchr(bytes, '\f', size) : NULL;
    size_t first_size = feed ? (size_t)(feed - (const char *)bytes) : size;
    g_autofree char *path = save("input", bytes, first_size),
                    *overlay = feed ? save("overlay", feed + 1, size - first_size - 1) : NULL;

    g_autoptr(GError) error = NULL;
    g_autoptr(fl_inventory) inventory = fl_inventory_read((const char *[]){path, NULL}, NULL, &error);
    int64_t partitions = inventory ? partitions_with_replicas(inventory) : 0;
    g_autoptr(fl_supplement) supplement =
        inventory ? fl_supplement_read(&(fl_supplement_request){.overlay_path = overlay}, inventory, &error) : NULL;
    g_autoptr(fl_imported) imported = supplement ? fl_imported_new(inventory, supplement, &error) : NULL;
    if (imported) {
        check_cluster(imported->text->str, path, overlay || inventory->planned ? FL_NOT_SAID : partitions);
    }
    g_unlink(path);
    if (overlay) {
        g_unlink(overlay);
    }
    g_assert(imported ? !error : error && error->code == FL_ERROR_INPUT);
    GString *result = g_string_new(imported ? imported->text->str : "refused: ");
    g_string_append(result, imported ? "" : error->message);
    for (guint i = 0; inventory && i < inventory->warnings->len; i++) {
        g_string_append_printf(result, "# %s\n", (const char *)inventory->warnings->pdata[i]);
    }
    g_string_replace(result, path, "FILE", 0);
    return g_string_free(result, FALSE);
}
