#include "analysis/store/snapshot.h"

#include <jansson.h>
#include <string.h>

#include "analysis/store/event_rows.h"
#include "analysis/store/schema.h"

typedef struct {
    fl_db *db;
    fl_snapshot *snapshot;
    char *policy;
    int64_t *state_ids; /* for each partition */
    int partition_count;
    GHashTable *fenced;
    json_t *changed; /* for each topic that a `set` has reached, the settings that it changed */
} reading;

static void read_start(reading *read, int policy) {
    fl_db *db = read->db;
    int64_t layout = fl_db_integer(db, 0, "SELECT layout FROM policies WHERE id = %d", policy) << FL_PARTITION_BITS;
    g_autoptr(GArray) partitions = g_array_new(FALSE, FALSE, sizeof(fl_shown_partition));
    g_autoptr(GArray) state_ids = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(sqlite3_stmt) rows =
        fl_db_prepare(db, "SELECT partition, state FROM partition_rows WHERE id > %lld AND id < %lld + (1 << %d)",
                      layout, layout, FL_PARTITION_BITS);
    while (fl_db_step(db, rows)) {
        g_array_append_vals(partitions, &(fl_shown_partition){.number = sqlite3_column_int(rows, 0)}, 1);
        g_array_append_vals(state_ids, &(int64_t){sqlite3_column_int64(rows, 1)}, 1);
    }
    read->partition_count = (int)partitions->len;
    read->snapshot->partitions = g_array_steal(partitions, NULL);
    read->state_ids = g_array_steal(state_ids, NULL);

    g_autoptr(sqlite3_stmt) brokers =
        fl_db_prepare(db, "SELECT broker, starts_down FROM brokers WHERE policy = %Q", read->policy);
    for (; fl_db_step(db, brokers); read->snapshot->broker_count++) {
        if (sqlite3_column_int(brokers, 1)) {
            g_hash_table_add(read->fenced, GINT_TO_POINTER(sqlite3_column_int(brokers, 0)));
        }
    }
    read->snapshot->zookeeper =
        fl_db_integer(db, 0, "SELECT mode = 'zookeeper' FROM policies WHERE id = %d", policy) != 0;
}

static void change_settings(reading *read, int64_t fault) {
    g_autoptr(sqlite3_stmt) changes =
        fl_db_prepare(read->db,
                      "SELECT topic, json_group_object(name, json(value)) FROM config_changes JOIN faults USING (fault)"
                      "WHERE policy = %Q AND id = %lld GROUP BY topic",
                      read->policy, fault);
    while (fl_db_step(read->db, changes)) {
        json_t *settings = json_loads(fl_column_text(changes, 1), 0, NULL);
        json_object_update_missing(settings, json_object_get(read->changed, fl_column_text(changes, 0)));
        json_object_set_new(read->changed, fl_column_text(changes, 0), settings);
    }
}

static void follow_events(reading *read, const fl_stored_trial *trial, fl_time at) {
    g_autoptr(sqlite3_stmt) rows = fl_event_rows(read->db, trial, trial->event_count, FL_EVERY_PARTITION);
    g_autoptr(GHashTable) retired = g_hash_table_new(NULL, NULL);
    for (fl_event_row event; fl_next_event_row(read->db, rows, &event) && event.time <= at;) {
        if ((int)event.kind <= FL_EVENT_LAST_CHANGE && event.partition >= 0 &&
            event.partition < read->partition_count) {
            read->state_ids[event.partition] = event.state;
        } else if (event.kind == FL_EVENT_FENCE && !g_hash_table_contains(retired, GINT_TO_POINTER(event.broker))) {
            g_hash_table_add(read->fenced, GINT_TO_POINTER(event.broker));
        } else if (event.kind == FL_EVENT_JOINED) {
            read->snapshot->broker_count++;
            g_hash_table_remove(retired, GINT_TO_POINTER(event.broker));
            g_hash_table_add(read->fenced, GINT_TO_POINTER(event.broker));
        } else if (event.kind == FL_EVENT_RETIRED) {
            read->snapshot->broker_count--;
            g_hash_table_add(retired, GINT_TO_POINTER(event.broker));
            g_hash_table_remove(read->fenced, GINT_TO_POINTER(event.broker));
        } else if (event.kind == FL_EVENT_UNFENCE) {
            g_hash_table_remove(read->fenced, GINT_TO_POINTER(event.broker));
        } else if (event.kind == FL_EVENT_CONTROLLER_ACTIVE || event.kind == FL_EVENT_CONTROLLER_LOST) {
            read->snapshot->active_controller = event.kind == FL_EVENT_CONTROLLER_ACTIVE ? event.broker : -1;
        } else if (event.kind == FL_EVENT_FAULT && event.broker == FL_NO_BROKER) {
            change_settings(read, event.fault);
        }
    }
}

static const char *keep(fl_snapshot *snapshot, const char *text) {
    return g_string_chunk_insert(snapshot->texts, text ? text : "");
}

static void read_states(reading *read) {
    fl_snapshot *snapshot = read->snapshot;
    g_autoptr(sqlite3_stmt) query = fl_db_prepare(
        read->db,
        "SELECT coalesce(leader, -1), trim(replicas, '[]'), trim(isr, '[]'), trim(elr, '[]'), last_known_leader,"
        "  trim(adding, '[]'), trim(removing, '[]'), isr_size, replication_factor FROM states WHERE id = ?");
    for (int partition = 0; partition < read->partition_count && query; partition++) {
        void *id = GSIZE_TO_POINTER(read->state_ids[partition]);
        fl_shown_state *state = g_hash_table_lookup(snapshot->states, id);
        if (!state) {
            sqlite3_bind_int64(query, 1, read->state_ids[partition]);
            fl_db_step(read->db, query);
            state = g_new(fl_shown_state, 1);
            *state = (fl_shown_state){
                .leader = sqlite3_column_int(query, 0),
                .replicas = keep(snapshot, fl_column_text(query, 1)),
                .isr = keep(snapshot, fl_column_text(query, 2)),
                .elr = keep(snapshot, fl_column_text(query, 3)),
                .last_known_leader = keep(snapshot, fl_column_text(query, 4)),
                .adding = keep(snapshot, fl_column_text(query, 5)),
                .removing = keep(snapshot, fl_column_text(query, 6)),
                .isr_size = sqlite3_column_int(query, 7),
                .replication_factor = sqlite3_column_int(query, 8),
            };
            sqlite3_reset(query);
            g_hash_table_insert(snapshot->states, id, state);
        }
        snapshot->partitions[partition].state = state;
    }
}

static const char *configs_text(fl_snapshot *snapshot, json_t *configs) {
    g_autoptr(GString) text = g_string_new(NULL);
    const char *name;
    json_t *value;
    json_object_foreach(configs, name, value) {
        g_autofree char *shown = json_dumps(value, JSON_ENCODE_ANY);
        g_string_append_printf(text, "%s%s=%s", text->len ? "," : "", name, shown);
    }
    return keep(snapshot, text->str);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const fl_shown_topic *)a)->name, ((const fl_shown_topic *)b)->name);
}

static void read_topics(reading *read) {
    fl_snapshot *snapshot = read->snapshot;
    g_autoptr(sqlite3_stmt) rows = fl_db_prepare(
        read->db, "SELECT topic, partitions, min_isr, configs FROM topics WHERE policy = %Q ORDER BY rowid",
        read->policy);
    g_autoptr(GArray) topics = g_array_new(FALSE, FALSE, sizeof(fl_shown_topic));
    for (int first = 0; fl_db_step(read->db, rows);) {
        json_auto_t *configs = json_loads(fl_column_text(rows, 3), 0, NULL);
        json_object_update(configs, json_object_get(read->changed, fl_column_text(rows, 0)));
        json_t *min_isr = json_object_get(configs, "min.insync.replicas");
        const fl_shown_topic topic = {
            .name = keep(snapshot, fl_column_text(rows, 0)),
            .configs = configs_text(snapshot, configs),
            .min_isr = min_isr ? (int)json_integer_value(min_isr) : sqlite3_column_int(rows, 2),
            .partitions = read->partition_count ? &snapshot->partitions[first] : NULL,
            .partition_count = CLAMP(sqlite3_column_int(rows, 1), 0, read->partition_count - first),
        };
        g_array_append_val(topics, topic);
        first += topic.partition_count;
    }
    g_array_sort(topics, by_name);
    snapshot->topic_count = (int)topics->len;
    snapshot->topics = g_array_steal(topics, NULL);
}

static int by_id(const void *a, const void *b) {
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

static void list_fenced(void *id, void *unused, void *fenced) {
    (void)unused;
    g_array_append_vals(fenced, &(int){GPOINTER_TO_INT(id)}, 1);
}

fl_snapshot *fl_snapshot_take(fl_db *db, const fl_stored_trial *trial, fl_time at, GError **error) {
    g_autoptr(fl_snapshot) snapshot = g_new(fl_snapshot, 1);
    *snapshot = (fl_snapshot){.active_controller = -1,
                              .fenced = g_array_new(FALSE, FALSE, sizeof(int)),
                              .states = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                              .texts = g_string_chunk_new(4096)};
    g_autofree char *policy = fl_db_text(db, "SELECT policy FROM policies WHERE id = %d", trial->policy);
    g_autoptr(GHashTable) fenced = g_hash_table_new(NULL, NULL);
    reading read = {.db = db, .snapshot = snapshot, .policy = policy, .fenced = fenced, .changed = json_object()};
    read_start(&read, trial->policy);
    follow_events(&read, trial, at);
    read_states(&read);
    read_topics(&read);
    g_hash_table_foreach(fenced, list_fenced, snapshot->fenced);
    g_array_sort(snapshot->fenced, by_id);
    json_decref(read.changed);
    g_free(read.state_ids);
    return fl_db_ok(db, error) ? g_steal_pointer(&snapshot) : NULL;
}

void fl_snapshot_free(fl_snapshot *snapshot) {
    g_free(snapshot->topics);
    g_array_unref(snapshot->fenced);
    g_free(snapshot->partitions);
    g_hash_table_unref(snapshot->states);
    g_string_chunk_free(snapshot->texts);
    g_free(snapshot);
}

unsigned fl_filters_met(const fl_snapshot *snapshot, const fl_shown_topic *topic, const fl_shown_state *state) {
    gboolean leaderless = state->leader < 0;
    gboolean fenced = g_array_binary_search(snapshot->fenced, &state->leader, by_id, NULL);
    return (state->isr_size < state->replication_factor) << FL_UNDER_REPLICATED |
           (leaderless || state->isr_size < topic->min_isr) << FL_UNDER_MIN_ISR |
           (state->isr_size == topic->min_isr) << FL_AT_MIN_ISR | (leaderless || fenced) << FL_UNAVAILABLE;
}
