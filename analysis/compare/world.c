#include "analysis/compare/world.h"

#include <fnmatch.h>
#include <jansson.h>

#include "sim/base/words.h"

/* As globs over an override's path. A topic's own keys may have a topic's or a group's path before them. */
static const char *const assumed_paths[] = {
    "failure_scale",
    "profile",
    "profile.*",
    "start",
    "start.*",
    "cluster.down",
    "cluster.*bandwidth",
    "cluster.*latency",
    "cluster.startup",
    "cluster.uptime",
    "cluster.disk_full_delay",
    "cluster.restart_loop_delay",
    "cluster.recovery",
    "cluster.coordinator_load",
    "cluster.client_redeploy",
    "cluster.writeback",
    "cluster.commit_delay",
    "cluster.daily.*",
    "cluster.*_per_partition",
    "consumers.*.headroom",
    "consumers.*.members",
};
static const char *const assumed_of_topics[] = {"rate",    "record.size", "skew",    "idle",  "producers", "client",
                                                "members", "headroom",    "weights", "sizes", "trimmed",   "state"};

gboolean fl_is_accident(const char *kind) {
    return !g_strv_contains((const char *[]){"rolling_restart", "reassign", "cancel_reassignment", "elect", "set",
                                             "add_broker", "remove_broker", NULL},
                            kind);
}

static char **read_accidents(fl_db *db) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(sqlite3_stmt) faults = fl_db_prepare(db, "SELECT ifnull(fault, ''), ifnull(kind, '') FROM faults");
    while (fl_db_step(db, faults)) {
        if (fl_is_accident(fl_column_text(faults, 1))) {
            g_strv_builder_add(names, fl_column_text(faults, 0));
        }
    }
    return g_strv_builder_end(names);
}

/* The path is faults.NAME.KEY, where NAME may be a glob. */
static gboolean names_an_accident(char **accidents, const char *path) {
    const char *name = path + strlen("faults.");
    const char *dot = strrchr(name, '.');
    g_autofree char *pattern = g_strndup(name, dot ? (gsize)(dot - name) : strlen(name));
    while (*accidents && !g_str_equal(pattern, *accidents) && fnmatch(pattern, *accidents, 0) != 0) {
        accidents++;
    }
    return *accidents != NULL;
}

gboolean fl_is_assumed(char **accidents, const char *path) {
    if (g_str_has_prefix(path, "faults.")) {
        /* How a broker is replaced is the operator's choice, whatever killed it. */
        return !g_strv_contains((const char *[]){".new_id", ".delay", ".throttle", NULL}, strrchr(path, '.')) &&
               names_an_accident(accidents, path);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(assumed_paths); i++) {
        if (g_pattern_match_simple(assumed_paths[i], path)) {
            return TRUE;
        }
    }
    gboolean addressed = g_str_has_prefix(path, "topics.") || g_str_has_prefix(path, "groups.");
    for (size_t i = 0; i < G_N_ELEMENTS(assumed_of_topics); i++) {
        g_autofree char *ending = g_strconcat(".", assumed_of_topics[i], NULL);
        if (g_str_equal(path, assumed_of_topics[i]) ||
            (addressed && g_str_has_suffix(path, ending) && !g_str_has_suffix(path, ".throttled.rate"))) {
            return TRUE;
        }
    }
    return FALSE;
}

/* Returns an object with a key for each assumption that some policy overrides. */
static json_t *find_assumptions(fl_db *db, json_t *overrides) {
    g_auto(GStrv) accidents = read_accidents(db);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    json_t *assumptions = json_object();
    for (size_t policy = 0; policy < json_array_size(overrides); policy++) {
        const char *path;
        json_t *value;
        json_object_foreach(json_array_get(overrides, policy), path, value) {
            if (g_hash_table_add(seen, (gpointer)path) && fl_is_assumed(accidents, path)) {
                json_object_set(assumptions, path, value);
            }
        }
    }
    return assumptions;
}

/* Takes the assumptions out of `overrides`, and returns what each is for this policy: null if the scenario's own value
 * stands and is not stored. */
static json_t *take_assumptions(json_t *assumptions, json_t *overrides, const char *settings_text) {
    json_t *settings = json_object_size(assumptions) ? json_loads(settings_text, 0, NULL) : NULL;
    json_t *own = json_object();
    const char *path;
    json_t *unused;
    json_object_foreach(assumptions, path, unused) {
        json_t *value = json_object_get(settings, path);
        value = value ? value : json_object_get(overrides, path);
        json_object_set(own, path, value ? value : json_null());
        json_object_del(overrides, path);
    }
    json_decref(settings);
    return own;
}

/* The first of `objects` that equals this one. */
static int first_equal(json_t *objects, int index) {
    int first = 0;
    while (!json_equal(json_array_get(objects, (size_t)first), json_array_get(objects, (size_t)index))) {
        first++;
    }
    return first;
}

static gboolean varies(json_t *assumed, const char *path) {
    for (size_t policy = 1; policy < json_array_size(assumed); policy++) {
        if (!json_equal(json_object_get(json_array_get(assumed, 0), path),
                        json_object_get(json_array_get(assumed, policy), path))) {
            return TRUE;
        }
    }
    return FALSE;
}

static char *name_world(json_t *own, GPtrArray *varied) {
    GString *name = g_string_new(NULL);
    for (guint i = 0; i < varied->len; i++) {
        json_t *value = json_object_get(own, varied->pdata[i]);
        g_string_append_printf(name, "%s%s", i ? ", " : "", (const char *)varied->pdata[i]);
        if (json_is_null(value)) {
            g_string_append(name, " as in the scenario");
        } else if (json_is_number(value)) {
            g_string_append_printf(name, "=%.15g", json_number_value(value));
        } else {
            g_autofree char *dump = json_dumps(value, JSON_ENCODE_ANY);
            g_string_append_printf(name, "=%s", json_is_string(value) ? json_string_value(value) : dump);
        }
    }
    return g_string_free(name, FALSE);
}

void fl_find_worlds(fl_db *db, fl_comparison *comparison) {
    json_t *chosen = json_array();
    json_t *assumed = json_array();
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        json_t *overrides = json_loads(comparison->policies[policy].overrides, 0, NULL);
        json_array_append_new(chosen, overrides ? overrides : json_object());
    }
    json_t *assumptions = find_assumptions(db, chosen);
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        json_array_append_new(assumed, take_assumptions(assumptions, json_array_get(chosen, (size_t)policy),
                                                        comparison->policies[policy].settings));
    }
    g_autoptr(GPtrArray) varied = g_ptr_array_new();
    const char *path;
    json_t *unused;
    json_object_foreach(assumptions, path, unused) {
        if (varies(assumed, path)) {
            g_ptr_array_add(varied, (gpointer)path);
        }
    }
    comparison->worlds = g_new0(fl_world, comparison->policy_count);
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        fl_candidate *own = &comparison->policies[policy];
        int first = first_equal(assumed, policy);
        own->choice = first_equal(chosen, policy);
        own->world = first < policy ? comparison->policies[first].world : comparison->world_count++;
        if (first == policy) {
            comparison->worlds[own->world] =
                (fl_world){.name = name_world(json_array_get(assumed, (size_t)policy), varied), .first = policy};
        }
        comparison->worlds[own->world].size++;
    }
    g_ptr_array_add(varied, NULL);
    comparison->varied = g_strjoinv(" and ", (char **)varied->pdata);
    json_decref(assumptions);
    json_decref(assumed);
    json_decref(chosen);
}

gboolean fl_world_decides(const fl_comparison *comparison, int world) {
    for (int other = 0; other < comparison->world_count; other++) {
        if (comparison->worlds[other].size > comparison->worlds[world].size) {
            return FALSE;
        }
    }
    return TRUE;
}

int fl_first_deciding_world(const fl_comparison *comparison) {
    int world = 0;
    while (!fl_world_decides(comparison, world)) {
        world++;
    }
    return world;
}

int fl_counterpart(const fl_comparison *comparison, int policy, int world) {
    const fl_candidate *policies = comparison->policies;
    if (policies[policy].world == world) {
        return policy;
    }
    for (int other = comparison->worlds[world].first; other < comparison->policy_count; other++) {
        if (policies[other].world == world && policies[other].choice == policies[policy].choice) {
            return other;
        }
    }
    return -1;
}

char *fl_cut_swept(GString *name, const char *path) {
    g_autofree char *lead = g_strdup_printf(", %s=", path);
    const char *start = g_strrstr(name->str, lead);
    if (!start) {
        return NULL;
    }
    const char *value = start + strlen(lead);
    const char *end = value;
    for (int depth = 0; *end && (depth > 0 || *end != ','); end++) {
        depth += (*end == '[' || *end == '{') - (*end == ']' || *end == '}');
    }
    char *text = g_strndup(value, (gsize)(end - value));
    g_string_erase(name, start - name->str, end - start);
    return text;
}

char *fl_say_choice(const fl_comparison *comparison, int policy) {
    g_auto(GStrv) varied = g_strsplit(comparison->varied, " and ", -1);
    GString *name = g_string_new(comparison->policies[policy].name);
    for (char **path = varied; *path; path++) {
        g_free(fl_cut_swept(name, *path));
    }
    g_string_append_c(g_string_prepend_c(name, '\''), '\'');
    if (comparison->policy_count > FL_FEW_POLICIES && comparison->world_count == 1) {
        g_string_prepend(name, fl_say("#%d ", policy + 1).text);
    }
    return g_string_free(name, FALSE);
}
