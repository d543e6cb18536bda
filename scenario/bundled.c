#include "scenario/bundled.h"

#include <stdbool.h>
#include <string.h>

#include "scenario/input/text.h"

static const char extension[] = ".yaml", studies[] = "", profiles[] = "profiles";

static char *find_folder(void) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *beside = g_path_get_dirname(program ? program : "");
    char *folder = g_canonicalize_filename("share/faultline", program ? beside : NULL);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        g_free(folder);
        folder = g_canonicalize_filename("../share/faultline", program ? beside : NULL);
    }
    return folder;
}

gboolean fl_has_bundle(GError **error) {
    g_autofree char *folder = find_folder();
    gboolean found = g_file_test(folder, G_FILE_TEST_IS_DIR);
    if (!found) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "the bundled studies and profiles are not in %s; install the program with cmake --install, or link "
                    "to it, in place of copying it",
                    folder);
    }
    return found;
}

static gint compare_names(gconstpointer left, gconstpointer right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static GStrv names_in(const char *inner) {
    g_autofree char *share = find_folder(), *folder = g_build_filename(share, inner, NULL);
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *file; listing && (file = g_dir_read_name(listing));) {
        if (g_str_has_suffix(file, extension)) {
            g_ptr_array_add(names, g_strndup(file, strlen(file) - strlen(extension)));
        }
    }
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

GStrv fl_bundled_studies(void) {
    return names_in(studies);
}

GStrv fl_bundled_profiles(void) {
    return names_in(profiles);
}

/* NULL if there is none of this name. */
static char *path_in(const char *inner, const char *name) {
    g_auto(GStrv) names = names_in(inner);
    g_autofree char *share = find_folder(), *file = g_strconcat(name, extension, NULL);
    return g_strv_contains((const char *const *)names, name) ? g_build_filename(share, inner, file, NULL) : NULL;
}

static char *list_of(const char *inner) {
    g_auto(GStrv) names = names_in(inner);
    return g_strjoinv(", ", names);
}

char *fl_find_scenario(const char *name, GError **error) {
    bool exists = g_str_equal(name, "-") || g_file_test(name, G_FILE_TEST_EXISTS);
    char *path = exists && !g_file_test(name, G_FILE_TEST_IS_DIR) ? g_strdup(name) : path_in(studies, name);
    if (!path) {
        g_autofree char *list = list_of(studies);
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "cannot read %s: %s; name a scenario file%s%s", name,
                    exists ? "it is a folder" : "there is no such file", *list ? ", or one of these studies: " : "",
                    list);
    }
    return path;
}

char *fl_find_bundled_profile(const char *name, GError **error) {
    char *path = path_in(profiles, name);
    if (!path && fl_has_bundle(error)) {
        g_autofree char *list = list_of(profiles);
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "there is no file %s; name one, or one of these profiles: %s",
                    name, list);
    }
    return path;
}

char *fl_bundled_text(const char *name, GError **error) {
    g_autofree char *study = path_in(studies, name), *profile = path_in(profiles, name);
    if (!study && !profile) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "there is no study or profile named %s; see faultline list", name);
        return NULL;
    }
    return fl_read_text(study ? study : profile, error);
}

char *fl_bundled_summary(const char *text) {
    const char *start = text + strspn(text, "# "), *end = start;
    while (*end && *end != '\n' && !(strchr(".?", *end) && end[1] == ' ')) {
        end++;
    }
    return g_strndup(start, (gsize)(end - start) + (*end == '.' || *end == '?'));
}
