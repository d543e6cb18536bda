#include "scenario/input/plan.h"

#include <jansson.h>

bool fl_plan_scan_title(const char **at, fl_plan_title *title) {
    bool current = fl_scan(at, "Current partition replica assignment");
    if (!current && !fl_scan(at, "Proposed partition reassignment configuration")) {
        return false;
    }
    fl_scan(at, ":");
    *title = current ? FL_PLAN_CURRENT : FL_PLAN_PROPOSED;
    return true;
}

bool fl_is_plan(const fl_json *document) {
    return fl_json_is(fl_json_get(document, "partitions"), '[');
}

static void clear_entry(void *entry) {
    g_free(((fl_plan_entry *)entry)->topic);
}

GArray *fl_plan_new(void) {
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(fl_plan_entry));
    g_array_set_clear_func(entries, clear_entry);
    return entries;
}

/* Returns what is wrong with the entry's replicas, or NULL. */
static char *read_replicas(const fl_json *item, fl_plan_entry *entry) {
    const fl_json *replicas = fl_json_get(item, "replicas"), *log_dirs = fl_json_get(item, "log_dirs");
    size_t count = fl_json_length(replicas);
    if (count == 0 || count > FL_SLOTS_MAX) {
        return g_strdup_printf("\"replicas\" must list 1 to %d broker ids", FL_SLOTS_MAX);
    }
    if (log_dirs && !fl_json_is(log_dirs, 'n') && fl_json_length(log_dirs) != count) {
        return g_strdup("\"log_dirs\" must be as long as \"replicas\", or be left out");
    }
    for (size_t i = 0; i < count; i++) {
        if (!fl_json_id(replicas + 1 + i, &entry->replicas[i])) {
            return g_strdup_printf("replica %zu is not a broker id; write a whole number, without quotes or a point",
                                   i + 1);
        }
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (entry->replicas[earlier] == entry->replicas[i]) {
                return g_strdup_printf("broker %d is listed twice, which Kafka refuses; list it once",
                                       entry->replicas[i]);
            }
        }
    }
    entry->replica_count = (int)count;
    return NULL;
}

static fl_place place_of(const fl_json *item, const fl_json *document, fl_place place) {
    for (const char *at = document->text; at < item->text; at++) {
        place.line += *at == '\n';
    }
    return place;
}

GArray *fl_plan_entries(const fl_json *document, fl_place place, GError **error) {
    g_autoptr(GArray) entries = fl_plan_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t i = 0;
    FL_EACH_JSON(item, fl_json_get(document, "partitions")) {
        i++;
        fl_plan_entry entry = {0};
        g_autofree char *topic = fl_json_string(fl_json_get(item, "topic"));
        if (!topic || !*topic || !fl_json_id(fl_json_get(item, "partition"), &entry.partition)) {
            fl_fail_in(place_of(item, document, place), error,
                       "entry %zu of \"partitions\" needs a \"topic\" name and a \"partition\" number, without quotes "
                       "or a point",
                       i);
            return NULL;
        }
        g_autofree char *problem = read_replicas(item, &entry);
        if (!problem && !g_hash_table_add(seen, g_strdup_printf("%d %s", entry.partition, topic))) {
            problem = g_strdup("it is listed twice, which Kafka refuses; keep one entry");
        }
        if (problem) {
            fl_fail_in(place_of(item, document, place), error, "topic %s, partition %d: %s", topic, entry.partition,
                       problem);
            return NULL;
        }
        entry.topic = g_steal_pointer(&topic);
        g_array_append_val(entries, entry);
    }
    return g_steal_pointer(&entries);
}

GArray *fl_plan_read(const char *path, GError **error) {
    g_auto(fl_source) source = {0};
    if (!fl_source_open(&source, path, error)) {
        return NULL;
    }
    g_autofree fl_json *plan = NULL;
    fl_place plan_place = source.place;
    fl_plan_title title = FL_PLAN_UNTITLED, plan_title = FL_PLAN_UNTITLED;
    while (fl_source_next(&source)) {
        const char *at = source.line;
        fl_place place = source.place;
        fl_plan_scan_title(&at, &title);
        if (!fl_source_at_json(&source, at)) {
            continue;
        }
        g_autofree fl_json *document = fl_source_json(&source, at, error);
        if (!document) {
            return NULL;
        }
        if (!fl_is_plan(document) || (plan_title == FL_PLAN_PROPOSED && title == FL_PLAN_CURRENT)) {
            continue;
        }
        if (plan && (title != FL_PLAN_PROPOSED || plan_title == FL_PLAN_PROPOSED)) {
            fl_fail_in(place, error, "a second plan follows the one on line %d; keep only the one that you mean",
                       plan_place.line);
            return NULL;
        }
        g_free(plan);
        plan = g_steal_pointer(&document);
        plan_place = place;
        plan_title = title;
        title = FL_PLAN_UNTITLED;
    }
    if (title == FL_PLAN_PROPOSED) {
        fl_fail_in(source.place, error, "no JSON follows the Proposed heading; save the command's whole output");
        return NULL;
    }
    if (!plan) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "%s: no reassignment was found; expected JSON such as "
                    "{\"version\":1,\"partitions\":[{\"topic\":\"orders\",\"partition\":0,\"replicas\":[1,2,3]}]}",
                    source.place.path);
        return NULL;
    }
    return fl_plan_entries(plan, plan_place, error);
}

fl_plan_entry *fl_plan_add(GArray *entries, const fl_cluster *cluster, int32_t partition) {
    const fl_plan_entry entry = {.topic = g_strdup(cluster->topics[cluster->partitions[partition].topic].name),
                                 .partition = fl_partition_number(cluster, partition)};
    g_array_append_val(entries, entry);
    return &g_array_index(entries, fl_plan_entry, entries->len - 1);
}

GString *fl_plan_text(const GArray *entries) {
    GString *text = g_string_new("{\"version\": 1, \"partitions\": [");
    for (guint i = 0; i < entries->len; i++) {
        const fl_plan_entry *entry = &g_array_index(entries, fl_plan_entry, i);
        json_t *ids = json_array();
        for (int replica = 0; replica < entry->replica_count; replica++) {
            json_array_append_new(ids, json_integer(entry->replicas[replica]));
        }
        json_auto_t *move =
            json_pack("{ss si so}", "topic", entry->topic, "partition", entry->partition, "replicas", ids);
        g_autofree char *line = json_dumps(move, 0);
        g_string_append_printf(text, "%s\n  %s", i ? "," : "", line);
    }
    return g_string_append(text, "\n]}\n");
}
