#include "experiments/run/naming.h"

#include <glib.h>
#include <glib/gstdio.h>
#include <string.h>

char *fl_new_results_path(const char *scenario_path) {
    const char *folder = g_file_test("results", G_FILE_TEST_IS_DIR) ? "results/" : "";
    g_autofree char *stem = g_path_get_basename(g_str_equal(scenario_path, "-") ? "stdin" : scenario_path);
    char *extension = strrchr(stem, '.');
    if (extension && extension != stem) {
        *extension = '\0';
    }
    char *path = g_strdup_printf("%s%s.db", folder, stem);
    GStatBuf status;
    for (int number = 2; g_lstat(path, &status) == 0; number++) {
        g_free(path);
        path = g_strdup_printf("%s%s-%d.db", folder, stem, number);
    }
    return path;
}
