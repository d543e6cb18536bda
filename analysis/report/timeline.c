#include "analysis/report/timeline.h"

#include <math.h>

#include "analysis/report/html.h"

/* A fault that began more events before the window than are read, and outlasts it, is not drawn. */
enum { EVENTS_BEFORE = 200000, EVENTS_WITHIN = 800000, SPANS_MAX = 3000, MARKS_MAX = 1500, SLICES = 300 };

typedef struct {
    fl_db *db;
    const fl_moment *moment;
    char *trial; /* the condition that picks its rows */
    double from_s, to_s;
    double read_to_s; /* earlier than to_s if the window has more events than are read */
    int64_t first_seq, last_seq;
} window;

static double offset_of(const window *w, double time_s) {
    return time_s - w->moment->start_s;
}

static void find_events(window *w) {
    const char *last_before = "SELECT seq FROM gauges WHERE %s AND time_s < %!.17g ORDER BY seq DESC LIMIT 1";
    w->first_seq = fl_db_integer(w->db, 0, last_before, w->trial, w->from_s);
    w->last_seq = fl_db_integer(w->db, G_MAXINT64, "SELECT seq FROM gauges WHERE %s AND time_s > %!.17g LIMIT 1",
                                w->trial, w->to_s);
    g_autoptr(sqlite3_stmt) end = fl_db_prepare(w->db, "SELECT time_s FROM events WHERE %s AND seq = %lld", w->trial,
                                                w->first_seq + EVENTS_WITHIN);
    w->read_to_s = fl_db_step(w->db, end) ? fmin(w->to_s, sqlite3_column_double(end, 0)) : w->to_s;
}

static json_t *read_nodes(const window *w) {
    json_t *nodes = json_array();
    g_autoptr(sqlite3_stmt) rows =
        fl_db_prepare(w->db,
                      "SELECT node, rack, is_broker OR NOT is_voter AS broker FROM nodes WHERE policy = %Q"
                      " ORDER BY length(rack), rack, NOT broker, node",
                      w->moment->policy);
    while (fl_db_step(w->db, rows)) {
        json_array_append_new(nodes, json_pack("[i, o, b]", sqlite3_column_int(rows, 0),
                                               fl_json_text(fl_column_text(rows, 1)), sqlite3_column_int(rows, 2)));
    }
    return nodes;
}

/* A span is [node, fault or null for fenced, start, end]; either end is null if it lies beyond the events read. */
static void add_edge(const window *w, json_t *spans, json_t *open, sqlite3_stmt *row, gboolean begins) {
    const char *fault = g_str_has_suffix(fl_column_text(row, 0), "fence") ? NULL : fl_column_text(row, 3);
    int node = sqlite3_column_int(row, 2);
    double time_s = sqlite3_column_double(row, 1);
    g_autofree char *key = g_strdup_printf("%d %d%s", node, !fault, fault ? fault : "");
    json_t *span = json_incref(json_object_get(open, key));
    if (!span) {
        span = json_pack("[i, o, o, n]", node, fault ? fl_json_text(fault) : json_null(),
                         fl_json_number(begins ? offset_of(w, time_s) : NAN));
    }
    if (begins) {
        json_object_set(open, key, span);
    } else {
        json_object_del(open, key);
        json_array_set_new(span, 3, fl_json_number(offset_of(w, time_s)));
        if (time_s >= w->from_s && json_array_size(spans) < SPANS_MAX) {
            json_array_append(spans, span);
        }
    }
    json_decref(span);
}

/* A mark is [node, kind, time, partitions, records], and stands for all that are alike in one slice of the window. */
static void add_mark(const window *w, json_t *marks, sqlite3_stmt *row) {
    const char *kind = fl_column_text(row, 0);
    double time_s = sqlite3_column_double(row, 1);
    int node = sqlite3_column_int(row, g_str_equal(kind, "loss") && sqlite3_column_type(row, 2) != SQLITE_NULL ? 2 : 4);
    int slice = (int)((time_s - w->from_s) / (w->to_s - w->from_s) * SLICES / 3);
    g_autofree char *key = g_strdup_printf("%d %d %s", node, slice, kind);
    json_t *mark = json_object_get(marks, key);
    if (!mark && json_object_size(marks) < MARKS_MAX) {
        mark = json_pack("[i, s, f, i, i]", node, kind, offset_of(w, time_s), 0, 0);
        json_object_set_new(marks, key, mark);
    }
    if (mark) {
        json_integer_set(json_array_get(mark, 3), json_integer_value(json_array_get(mark, 3)) + 1);
        json_integer_set(json_array_get(mark, 4),
                         json_integer_value(json_array_get(mark, 4)) + sqlite3_column_int64(row, 5));
    }
}

static void append_values(json_t *array, json_t *object, size_t size_max) {
    for (void *at = json_object_iter(object); at && json_array_size(array) < size_max;
         at = json_object_iter_next(object, at)) {
        json_array_append(array, json_object_iter_value(at));
    }
    json_decref(object);
}

static void read_events(const window *w, json_t *spans, json_t *marks) {
    json_t *open = json_object();
    json_t *merged = json_object();
    g_autoptr(sqlite3_stmt) rows = fl_db_prepare(
        w->db,
        "SELECT kind, time_s, broker, fault, leader, records FROM events WHERE %s"
        " AND seq BETWEEN %lld AND %lld AND time_s <= %!.17g"
        " AND kind IN ('fault', 'recovery', 'fence', 'unfence', 'unclean_election', 'loss')",
        w->trial, w->first_seq - EVENTS_BEFORE, fl_min(w->last_seq, w->first_seq + EVENTS_WITHIN), w->to_s);
    while (fl_db_step(w->db, rows)) {
        const char *kind = fl_column_text(rows, 0);
        if (g_str_equal(kind, "unclean_election") || g_str_equal(kind, "loss")) {
            if (sqlite3_column_double(rows, 1) >= w->from_s) {
                add_mark(w, merged, rows);
            }
        } else if (sqlite3_column_type(rows, 2) != SQLITE_NULL) {
            add_edge(w, spans, open, rows, g_str_equal(kind, "fault") || g_str_equal(kind, "fence"));
        }
    }
    append_values(spans, open, 2 * SPANS_MAX);
    append_values(marks, merged, MARKS_MAX);
}

typedef struct {
    int led;    /* partitions, as the controller has it */
    int struck; /* pauses and isolations that have not ended */
    gboolean down;
} broker;

/* Who leads what, followed through the events. */
typedef struct {
    GHashTable *brokers; /* by id */
    GHashTable *leaders; /* from "topic/partition" to its broker, or NULL */
    int unnoticed;       /* partitions whose leader is down or struck */
} leadership;

static broker *broker_in(leadership *state, sqlite3_stmt *row, int column) {
    if (sqlite3_column_type(row, column) == SQLITE_NULL) {
        return NULL;
    }
    gpointer id = GINT_TO_POINTER(sqlite3_column_int(row, column));
    if (!g_hash_table_contains(state->brokers, id)) {
        g_hash_table_insert(state->brokers, id, g_new0(broker, 1));
    }
    return g_hash_table_lookup(state->brokers, id);
}

static int unnoticed_on(const broker *one) {
    return one->down || one->struck > 0 ? one->led : 0;
}

static void add_led(leadership *state, broker *leader, int change) {
    if (leader) {
        state->unnoticed -= unnoticed_on(leader);
        leader->led += change;
        state->unnoticed += unnoticed_on(leader);
    }
}

/* The row holds a partition's name or NULL, its leader, a broker, and the kind of event. */
static void follow(leadership *state, sqlite3_stmt *row) {
    const char *partition = fl_column_text(row, 0), *kind = fl_column_text(row, 3);
    broker *one = broker_in(state, row, partition ? 1 : 2);
    if (partition) {
        add_led(state, g_hash_table_lookup(state->leaders, partition), -1);
        add_led(state, one, 1);
        g_hash_table_insert(state->leaders, g_strdup(partition), one);
    } else if (one) {
        state->unnoticed -= unnoticed_on(one);
        one->struck = MAX(one->struck + g_str_equal(kind, "fault") - g_str_equal(kind, "recovery"), 0);
        one->down = g_str_equal(kind, "exit") || (one->down && !g_str_equal(kind, "unfence"));
        state->unnoticed += unnoticed_on(one);
    }
}

/* Rows are [time, partitions whose leader is down, paused or cut off]. Kafka has no such gauge: until the broker is
 * fenced, its own show nothing. Each slice of the window gives its peak, and then its last value. */
static json_t *read_unnoticed(const window *w) {
    g_autoptr(GHashTable) brokers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) leaders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    leadership state = {brokers, leaders, 0};
    g_autoptr(sqlite3_stmt) rows = fl_db_prepare(
        w->db,
        "SELECT topic || '/' || partition, leader, NULL, '', 0 FROM partitions WHERE policy = %Q"
        " UNION ALL SELECT topic || '/' || partition, leader, broker, kind, time_s FROM events WHERE %s"
        " AND seq BETWEEN %lld AND %lld AND time_s <= %!.17g"
        " AND (kind IN ('election', 'unclean_election', 'offline', 'exit', 'unfence') OR kind IN ('fault', 'recovery')"
        "  AND fault IN (SELECT fault FROM faults WHERE kind IN ('pause', 'isolate')))",
        w->moment->policy, w->trial, w->first_seq - EVENTS_BEFORE, fl_min(w->last_seq, w->first_seq + EVENTS_WITHIN),
        w->to_s);
    json_t *points = json_array();
    json_t *peak = NULL, *last = NULL;
    for (int slice = -1; fl_db_step(w->db, rows);) {
        follow(&state, rows);
        double time_s = sqlite3_column_double(rows, 4);
        int now = time_s < w->from_s ? 0 : 1 + (int)((time_s - w->from_s) / (w->to_s - w->from_s) * SLICES);
        double offset = offset_of(w, fmax(time_s, w->from_s));
        if (now != slice) {
            json_array_append_new(points, peak = json_pack("[f, i]", offset, 0));
            json_array_append_new(points, last = json_pack("[f, i]", offset, 0));
            slice = now;
        }
        if (slice == 0 || state.unnoticed > json_integer_value(json_array_get(peak, 1))) {
            json_integer_set(json_array_get(peak, 1), state.unnoticed);
        }
        json_real_set(json_array_get(last, 0), offset);
        json_integer_set(json_array_get(last, 1), state.unnoticed);
    }
    return points;
}

/* Rows are [time, under-replicated, under min ISR, offline, no controller]. Each slice of the window gives its peaks,
 * so that none is lost, and then its last values. */
static json_t *read_gauges(const window *w) {
    json_t *points = json_array();
    g_autoptr(sqlite3_stmt) rows = fl_db_prepare(
        w->db,
        "WITH g AS MATERIALIZED (SELECT seq, max(time_s, %!.17g) AS t, under_replicated AS a, under_min_isr AS b,"
        "  offline AS c, active_controller IS NULL AS d,"
        "  CAST((time_s - %!.17g) / %!.17g + 1 AS INTEGER) * (time_s >= %!.17g) AS slice"
        "  FROM gauges WHERE %s AND seq BETWEEN %lld AND %lld AND time_s <= %!.17g)"
        " SELECT min(t), max(a), max(b), max(c), max(d), min(seq) FROM g GROUP BY slice"
        " UNION SELECT t, a, b, c, d, max(seq) FROM g GROUP BY slice ORDER BY 6",
        w->from_s, w->from_s, (w->to_s - w->from_s) / SLICES, w->from_s, w->trial, w->first_seq, w->last_seq, w->to_s);
    while (fl_db_step(w->db, rows)) {
        json_array_append_new(points, json_pack("[f, i, i, i, i]", offset_of(w, sqlite3_column_double(rows, 0)),
                                                sqlite3_column_int(rows, 1), sqlite3_column_int(rows, 2),
                                                sqlite3_column_int(rows, 3), sqlite3_column_int(rows, 4)));
    }
    return points;
}

static void find_faults(fl_db *db, const char *trial, fl_moment *moment) {
    g_autoptr(sqlite3_stmt) row = fl_db_prepare(
        db, "SELECT min(time_s), max(time_s) FROM events WHERE %s AND fault IS NOT NULL AND reason IS NOT 'preferred'",
        trial);
    if (fl_db_step(db, row)) {
        moment->start_s = sqlite3_column_double(row, 0);
        moment->end_s = sqlite3_column_double(row, 1);
    }
}

json_t *fl_chart_timeline(fl_db *db, fl_moment moment, double duration_s) {
    char *trial = sqlite3_mprintf("policy = %Q AND trial = %lld", moment.policy, moment.trial);
    if (moment.whole_trial) {
        find_faults(db, trial, &moment);
    }
    double margin_s = fmax(30, (moment.end_s - moment.start_s) / 4);
    window w = {.db = db,
                .moment = &moment,
                .trial = trial,
                .from_s = fmax(0, moment.start_s - margin_s),
                .to_s = fmin(duration_s, moment.end_s + margin_s)};
    find_events(&w);
    json_t *spans = json_array();
    json_t *marks = json_array();
    read_events(&w, spans, marks);
    json_t *chart =
        json_pack("{s:f, s:f, s:f, s:o, s:o, s:o, s:o, s:o, s:o}", "from", offset_of(&w, w.from_s), "to",
                  offset_of(&w, w.to_s), "read", offset_of(&w, w.read_to_s), "end",
                  moment.whole_trial ? json_null() : json_real(offset_of(&w, moment.end_s)), "nodes", read_nodes(&w),
                  "spans", spans, "marks", marks, "gauges", read_gauges(&w), "unnoticed", read_unnoticed(&w));
    sqlite3_free(w.trial);
    return chart;
}
