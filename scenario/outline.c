/* outline.c: reads the scenario, the file of --cluster and the command line, and settles which parts are in force. */
#include <string.h>
#include <sys/stat.h>

#include "scenario/bounds.h"
#include "scenario/bundled.h"
#include "scenario/input/text.h"
#include "scenario/profile.h"

/* Takes out what a web page or a chat window leaves in pasted text: no-break spaces, and the ``` lines around it. */
static void tidy(char *text) {
    char *to = text + strcspn(text, "`\302");
    for (const char *from = to; *from;) {
        if (*from == '\302' && from[1] == '\240') {
            *to++ = ' ';
            from += 2;
        } else if (*from == '`' && (to == text || to[-1] == '\n') && g_str_has_prefix(from, "```")) {
            from += strcspn(from, "\n");
        } else {
            *to++ = *from++;
        }
    }
    *to = '\0';
}

static bool is_database(const char *path) {
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic];
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rb") : NULL; /* a pipe is read only once */
    bool found = file && fread(start, sizeof start, 1, file) == 1 && memcmp(start, magic, sizeof magic) == 0;
    if (file) {
        (void)fclose(file);
    }
    return found;
}

static char *read_file(const char *path, GError **error) {
    const off_t limit = FL_SCENARIO_MEGABYTES_MAX * (off_t)1000000;
    if (is_database(path)) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "%s holds results; give the scenario that was run, which `faultline sql DB scenario` prints",
                    fl_shown_path(path));
        return NULL;
    }
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size <= limit) {
        g_autofree char *text = fl_read_text(path, error);
        if (!text) {
            return NULL;
        }
        if ((off_t)strlen(text) <= limit) {
            tidy(text);
            return g_steal_pointer(&text);
        }
    }
    g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                "%s is over the limit of %d MB; check that it is the right file, or split the study",
                fl_shown_path(path), FL_SCENARIO_MEGABYTES_MAX);
    return NULL;
}

const fl_yaml *fl_read_document(fl_loader *loader, const char *path, const char *text, GError **error) {
    g_autofree char *read = text ? NULL : read_file(path, error);
    if (read && g_str_has_prefix(read + strspn(read, " \t\r\n"), "Topic:")) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "%s is the output of kafka-topics; make a scenario of it with faultline import FILE -o SCENARIO",
                    fl_shown_path(path));
        return NULL;
    }
    fl_document *document = fl_loader_document(loader, fl_shown_path(path));
    if ((!text && !read) || !fl_document_parse(document, text ? text : read, true, error)) {
        return NULL;
    }
    const fl_yaml *root = fl_document_root(document);
    if (root->kind != FL_YAML_MAP) {
        fl_fail_at(root, error,
                   "found %s, where a scenario has keys such as cluster, topics and faults; to make one "
                   "from the output of Kafka's tools, use faultline import",
                   root->kind == FL_YAML_TEXT ? "plain text" : fl_show(root).text);
        return NULL;
    }
    FL_EACH_KEY(key, root) {
        if (!fl_key_find(key->text, FL_AT_TOP, NULL) && !fl_key_has_children(key->text, FL_AT_TOP)) {
            g_autofree char *advice = fl_key_advice(key->text, FL_AT_TOP);
            fl_fail_at(key, error, "unknown key %s; %s", fl_quote(key->text).text, advice);
            return NULL;
        }
    }
    return root;
}

bool fl_describes_cluster(const char *name) {
    static const char *const parts[] = {"cluster", "config", "topics", "groups", "consumers", "assumed", NULL};
    return g_strv_contains(parts, name) || g_str_has_prefix(name, "cluster.");
}

/* A study's own cluster goes as a whole, so that none of its settings is taken for the other's. Groups are only globs,
 * and a study with no topics wrote its parts for whatever cluster it meets: these stay unless the other has its own. */
static void choose_parts(fl_loader *loader, const fl_yaml *other) {
    bool has_own_cluster = fl_yaml_find(loader->root, "topics") != NULL;
    if (other) {
        FL_EACH_KEY(key, other) {
            if (fl_describes_cluster(key->text)) {
                g_ptr_array_add(loader->parts, (gpointer)key);
            }
        }
    }
    FL_EACH_KEY(key, loader->root) {
        if (loader->request->as_it_stands && (g_str_equal(key->text, "policies") || g_str_equal(key->text, "sweep"))) {
            continue;
        }
        if (!other || !fl_describes_cluster(key->text) ||
            (!fl_yaml_find(other, key->text) && (!has_own_cluster || g_str_equal(key->text, "groups")))) {
            g_ptr_array_add(loader->parts, (gpointer)key);
        } else if (!has_own_cluster) {
            fl_warn(loader, key, key->text,
                    "%s has no effect, since --cluster brings its own; to change that one, use "
                    "overrides",
                    key->text);
        }
    }
}

static bool sets_key(const char *argument, const char *name) {
    return g_str_has_prefix(argument, name) && argument[strlen(name)] == '=';
}

static bool is_set_in(const char *const *arguments, const char *name) {
    while (*arguments && !sets_key(*arguments, name)) {
        arguments++;
    }
    return *arguments != NULL;
}

static gboolean gather_overrides(fl_loader *loader, GError **error) {
    static const char *const none[] = {NULL};
    const char *const *arguments = loader->request->overrides ? loader->request->overrides : none;
    const fl_yaml *written = fl_loader_part(loader, "overrides");
    if (!fl_need_map(written, "overrides", "{acks: 1}", error)) {
        return FALSE;
    }
    fl_document *document = fl_loader_document(loader, "the command line");
    fl_document_open(document, FL_YAML_MAP);
    FL_EACH_KEY(key, written) {
        if (!is_set_in(arguments, key->text)) {
            fl_document_add_copy(document, key);
            fl_document_add_copy(document, key + 1);
        }
    }
    for (; *arguments; arguments++) {
        g_autofree char *argument = g_utf8_make_valid(*arguments, -1);
        char *equals = strchr(argument, '=');
        if (!equals) {
            g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "--set %s has no value; write KEY=VALUE, as in acks=1",
                        fl_quote(argument).text);
            return FALSE;
        }
        *equals = '\0';
        if (!is_set_in(arguments + 1, argument)) {
            fl_document_add(document, argument);
            if (!fl_document_add_argument(document, g_strstrip(equals + 1), error)) {
                return FALSE;
            }
        }
    }
    fl_document_close(document);
    loader->overrides = fl_document_root(document);
    return TRUE;
}

static gboolean read_settings(fl_loader *loader, GError **error) {
    for (guint i = 0; i < loader->parts->len; i++) {
        const fl_yaml *key = loader->parts->pdata[i];
        fl_layer_reader reader = {loader->base, FL_RANK_FILE, FL_IN_STUDY | FL_IN_CLUSTER};
        if (g_str_equal(key->text, "config")) {
            reader.sections = FL_AT_CONFIG;
        } else if (fl_key_find(key->text, FL_IN_FILE, NULL) && !g_str_equal(key->text, "cluster")) {
            continue;
        }
        if (!fl_layer_add(loader, reader, key, key + 1, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean read_history(fl_loader *loader, GError **error) {
    const fl_yaml *node = fl_loader_part(loader, "history");
    const char *given = loader->request->history_path;
    if (!given && node->kind == FL_YAML_NULL) {
        return TRUE;
    }
    g_autofree char *path = given ? g_strdup(given) : fl_path_named_by(node, "history", error);
    g_autofree char *csv = path ? read_file(path, error) : NULL;
    loader->history = csv ? fl_read_history(loader, path, csv, error) : NULL;
    return loader->history != NULL;
}

gboolean fl_read_outline(fl_loader *loader, GError **error) {
    const fl_study_request *request = loader->request;
    g_autofree char *path =
        request->text ? g_strdup(request->path ? request->path : "scenario") : fl_find_scenario(request->path, error);
    loader->root = path ? fl_read_document(loader, path, request->text, error) : NULL;
    if (!loader->root) {
        return FALSE;
    }
    const fl_yaml *other = NULL;
    if (request->cluster_path) {
        g_autofree char *cluster_path = fl_find_scenario(request->cluster_path, error);
        other = cluster_path ? fl_read_document(loader, cluster_path, NULL, error) : NULL;
        if (!other) {
            return FALSE;
        }
    }
    choose_parts(loader, other);
    if (fl_yaml_length(fl_loader_part(loader, "topics")) == 0) {
        return fl_fail_at(other ? other : loader->root, error, "there are no topics; add cluster and topics%s",
                          other ? "" : ", or take them from another file with --cluster FILE");
    }
    return fl_apply_profile(loader, error) && gather_overrides(loader, error) && read_settings(loader, error) &&
           read_history(loader, error);
}
