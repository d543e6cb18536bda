#include "analysis/explain/incident.h"

#include <string.h>

#include "analysis/store/schema.h"
#include "sim/base/words.h"

/* Each keeps an answer within seconds. */
enum { SPARE_TRIALS_PLAYED = 20, POLICIES_PLAYED_MAX = 12 };

static const fl_extract no_events = {.until = -1};

#define COLUMNS                                                                                                    \
    "id, trial, policy, kind, fault, start_clock, start_s, end_s, cause, partitions, lost, unwritable_s, weight, " \
    "end_clock"

char *fl_say_moment(double seconds, const char *clock) {
    if (clock) {
        return g_strdelimit(g_strndup(clock, sizeof "2026-03-01T10:00:05" - 1), "T", ' ');
    }
    int64_t whole = (int64_t)seconds;
    g_autofree char *days = whole >= 86400 ? g_strdup_printf("%" G_GINT64_FORMAT "d ", whole / 86400) : g_strdup("");
    return g_strdup_printf("%s%02d:%02d:%02d", days, (int)(whole / 3600 % 24), (int)(whole / 60 % 60),
                           (int)(whole % 60));
}

char *fl_say_how_steered(fl_db *db, int64_t trial) {
    g_autoptr(sqlite3_stmt) stratum =
        fl_db_prepare(db,
                      "SELECT faults, duration_s / rate / %lld FROM run, strata JOIN counted_rows ON stratum = id"
                      " WHERE trial = %lld AND rate > 0",
                      FL_YEAR / FL_SECOND, trial);
    if (!fl_db_step(db, stratum)) {
        return fl_is_weighted(db) ? g_strdup("This trial was steered: it shows how this can happen, not how often.")
                                  : NULL;
    }
    double years = sqlite3_column_double(stratum, 1);
    return g_strdup_printf("This case was sought out. Those like it (%s) come about %s, and not all are as bad.",
                           fl_column_text(stratum, 0),
                           years > 1 ? fl_say("once in %s years", fl_say_number(years).text).text
                                     : fl_say("%s times a year", fl_say_number(1 / years).text).text);
}

static fl_stored_incident *read_incident(sqlite3_stmt *row) {
    fl_stored_incident *incident = g_new(fl_stored_incident, 1);
    *incident = (fl_stored_incident){.id = sqlite3_column_int64(row, 0),
                                     .trial = sqlite3_column_int64(row, 1),
                                     .policy = g_strdup(fl_column_text(row, 2)),
                                     .kind = g_strdup(fl_column_text(row, 3)),
                                     .fault = g_strdup(fl_column_text(row, 4)),
                                     .when = fl_say_moment(sqlite3_column_double(row, 6), fl_column_text(row, 5)),
                                     .when_over = fl_say_moment(sqlite3_column_double(row, 7), fl_column_text(row, 13)),
                                     .start_s = sqlite3_column_double(row, 6),
                                     .end_s = sqlite3_column_double(row, 7),
                                     .cause = sqlite3_column_int64(row, 8),
                                     .partitions = sqlite3_column_int64(row, 9),
                                     .lost = sqlite3_column_int64(row, 10),
                                     .unwritable_s = sqlite3_column_double(row, 11),
                                     .weight = sqlite3_column_double(row, 12)};
    return incident;
}

void fl_stored_incident_free(fl_stored_incident *incident) {
    g_free(incident->policy);
    g_free(incident->kind);
    g_free(incident->fault);
    g_free(incident->when);
    g_free(incident->when_over);
    g_free(incident);
}

fl_db *fl_trial_source(fl_results results, const char *policy, int64_t trial, fl_extract extract, fl_db **scratch,
                       GError **error) {
    fl_stored_trial stored;
    if (!fl_find_trial(results.db, policy, trial, &stored, error)) {
        return NULL;
    }
    if (stored.recorded >= (extract.until < 0 ? FL_RECORD_INCIDENTS : FL_RECORD_EVENTS)) {
        return results.db;
    }
    return *scratch = results.play(results.db, &stored, extract, error);
}

fl_stored_incident *fl_find_incident(fl_results results, int64_t id, GError **error) {
    g_autoptr(fl_db) scratch = NULL;
    fl_db *db = results.db;
    int64_t policies = MAX(fl_db_integer(db, 1, "SELECT count(*) FROM policies"), 1), part = id / FL_INCIDENT_IDS;
    g_autofree char *policy = fl_db_text(db, "SELECT policy FROM policies WHERE id = %lld", part % policies);
    if (fl_db_integer(db, 0, "SELECT 1 FROM trial_rows WHERE trial = %lld", part / policies)) {
        db = fl_trial_source(results, policy, part / policies, no_events, &scratch, error);
        if (!db) {
            return NULL;
        }
        g_autoptr(sqlite3_stmt) row = fl_db_prepare(db, "SELECT " COLUMNS " FROM incidents WHERE id = %lld", id);
        if (fl_db_step(db, row)) {
            return read_incident(row);
        }
    }
    if (fl_db_ok(db, error)) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "%s has no incident %" G_GINT64_FORMAT "; leave out --incident to list the worst, with their ids",
                    results.db->path, id);
    }
    return NULL;
}

/* One way of being the worst. No incident exceeds its trial's `bound`. */
typedef struct {
    const char *among, *order, *bound, *metric;
    double (*size)(const fl_stored_incident *incident);
} ranking;

static double records_lost(const fl_stored_incident *incident) {
    return (double)incident->lost * (incident->trial >= FL_FIRST_EPISODE ? 1 : incident->weight);
}

static double time_unwritable(const fl_stored_incident *incident) {
    return incident->unwritable_s * (incident->trial >= FL_FIRST_EPISODE ? 1 : incident->weight);
}

static const ranking by_loss = {"lost > 0", "lost", "lost", "lost", records_lost};
static const ranking by_outage = {
    "TRUE", "unwritable_s",
    "iif(unwritable + unreadable + lost > 0, 1e-9 + unwritable * (SELECT duration_s FROM run)"
    " * (SELECT sum(partitions) FROM topics WHERE topics.policy = trials.policy), 0)",
    "unwritable", time_unwritable};

static gint compare_incidents(gconstpointer left, gconstpointer right, gpointer by) {
    const fl_stored_incident *a = *(fl_stored_incident *const *)left, *b = *(fl_stored_incident *const *)right;
    double size_a = ((const ranking *)by)->size(a), size_b = ((const ranking *)by)->size(b);
    return size_a != size_b ? (size_a < size_b) - (size_a > size_b) : (a->id > b->id) - (a->id < b->id);
}

static gboolean same_incident(gconstpointer left, gconstpointer right) {
    return ((const fl_stored_incident *)left)->id == ((const fl_stored_incident *)right)->id;
}

static gboolean add_stored(fl_db *db, const ranking *by, const char *scope, int64_t count, GPtrArray *worst,
                           GError **error) {
    /* With no scope, all weights are equal, and the packed table is far quicker to search than its view. */
    g_autoptr(sqlite3_stmt) rows = fl_db_prepare(
        db,
        "SELECT " COLUMNS " FROM incidents WHERE id IN (SELECT id FROM %s WHERE %s AND %s ORDER BY %s%s DESC, id"
        " LIMIT %lld)",
        scope ? "incidents" : "incident_rows", scope ? scope : "TRUE", by->among, scope ? "weight * " : "", by->order,
        count);
    while (fl_db_step(db, rows)) {
        fl_stored_incident *incident = read_incident(rows);
        if (g_ptr_array_find_with_equal_func(worst, incident, same_incident, NULL)) {
            fl_stored_incident_free(incident);
        } else {
            g_ptr_array_add(worst, incident);
        }
    }
    g_ptr_array_sort_with_data(worst, compare_incidents, (gpointer)by);
    g_ptr_array_set_size(worst, (gint)MIN(worst->len, count));
    return fl_db_ok(db, error);
}

static gboolean add_of_trial(fl_results results, const ranking *by, sqlite3_stmt *row, int64_t count, GPtrArray *worst,
                             GError **error) {
    g_autoptr(fl_db) scratch = NULL;
    const char *policy = fl_column_text(row, 0);
    int64_t trial = sqlite3_column_int64(row, 1);
    fl_db *source = fl_trial_source(results, policy, trial, no_events, &scratch, error);
    g_autofree char *scope =
        fl_db_text(results.db, "SELECT 'policy = ' || quote(%Q) || ' AND trial = %lld'", policy, trial);
    return source && add_stored(source, by, scope, count, worst, error);
}

/* The largest episodes are absurdly unlikely. Each combination of faults that is much of a policy's mean shows the one
 * that adds most to it. */
static gboolean add_episodes(fl_results results, const ranking *by, const char *scope, int64_t count, GPtrArray *worst,
                             GError **error) {
    g_autoptr(sqlite3_stmt) episodes = fl_db_prepare(
        results.db,
        "SELECT policy, trial FROM (SELECT policy, trial, max(weight * value) AS most, sum(weight * value) AS part,"
        "  value FROM (SELECT policy, episode AS trial, faults, weight, %s AS value FROM episodes) WHERE %s AND trial "
        ">= %d"
        "  GROUP BY policy, faults) JOIN estimates USING (policy)"
        " WHERE metric = %Q AND most > 0 AND (part > 0.02 * mean OR %d) ORDER BY part / mean DESC, trial LIMIT %lld",
        by->metric, scope ? scope : "TRUE", FL_FIRST_EPISODE, by->metric, scope && strstr(scope, " AND trial = "),
        (count + 1) / 2);
    while (fl_db_step(results.db, episodes)) {
        if (!add_of_trial(results, by, episodes, count, worst, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

/* The run noted which trial had each policy's largest loss. Returns the largest of those, or 0 if it noted none. */
static double add_noted(fl_results results, const char *scope, int64_t count, GPtrArray *worst, GError **error) {
    g_autoptr(sqlite3_stmt) noted =
        fl_db_prepare(results.db,
                      "SELECT policy, trial, lost FROM largest_loss_rows JOIN policies ON id = policy_id WHERE %s"
                      " ORDER BY lost DESC, trial, id LIMIT 1",
                      scope ? scope : "TRUE");
    if (!fl_db_step(results.db, noted)) {
        return 0;
    }
    return add_of_trial(results, &by_loss, noted, count, worst, error) ? sqlite3_column_double(noted, 2) : -1;
}

static GPtrArray *rank(fl_results results, const ranking *by, const char *scope, fl_incident_search search,
                       gboolean *exact, GError **error) {
    int64_t count = search.count;
    fl_db *db = results.db;
    g_autoptr(GPtrArray) worst = g_ptr_array_new_with_free_func((GDestroyNotify)fl_stored_incident_free);
    if (!add_stored(db, by, scope, count, worst, error) ||
        (!search.whole_trials && !add_episodes(results, by, scope, count, worst, error))) {
        return NULL;
    }
    double largest = by == &by_loss && search.trial < 0 ? add_noted(results, scope, count, worst, error) : 0;
    if (largest < 0) {
        return NULL;
    }
    int64_t played_max = count + SPARE_TRIALS_PLAYED;
    g_autoptr(sqlite3_stmt) trials = fl_db_prepare(
        db,
        "SELECT policy, trial, weight * %s AS bound FROM trials WHERE recorded = 'totals' AND %s AND bound > 0"
        " AND trial >= (SELECT trials_with_incidents FROM run) ORDER BY bound DESC, trial LIMIT %lld",
        by->bound, scope ? scope : "TRUE", played_max + 1);
    for (int64_t played = 0; fl_db_step(db, trials); played++) {
        double bound = MIN(sqlite3_column_double(trials, 2), largest > 0 ? largest : G_MAXDOUBLE);
        if (worst->len == count && bound <= by->size(worst->pdata[count - 1])) {
            break;
        }
        if (played == played_max) {
            *exact = FALSE;
            break;
        }
        if (!add_of_trial(results, by, trials, count, worst, error)) {
            return NULL;
        }
    }
    return fl_db_ok(db, error) ? g_steal_pointer(&worst) : NULL;
}

GPtrArray *fl_worst_incidents(fl_results results, fl_incident_search search, gboolean *exact, GError **error) {
    g_autofree char *scope = NULL;
    if (search.policy || search.trial >= 0 || fl_is_weighted(results.db)) {
        scope = fl_db_text(results.db, "SELECT iif(%d, 'policy = ' || quote(%Q), 'TRUE') || iif(%lld < 0, '', %Q)",
                           search.policy != NULL, search.policy, search.trial,
                           fl_say(" AND trial = %" G_GINT64_FORMAT, search.trial).text);
    }
    *exact = TRUE;
    fl_incident_search half = search;
    half.count = (search.count + 1) / 2;
    g_autoptr(GPtrArray) worst = rank(results, &by_loss, scope, half, exact, error);
    if (!worst || worst->len == search.count) {
        return g_steal_pointer(&worst);
    }
    g_autoptr(GPtrArray) outages = rank(results, &by_outage, scope, search, exact, error);
    while (outages && outages->len && worst->len < search.count) {
        fl_stored_incident *incident = g_ptr_array_steal_index(outages, 0);
        if (g_ptr_array_find_with_equal_func(worst, incident, same_incident, NULL)) {
            fl_stored_incident_free(incident);
        } else {
            g_ptr_array_add(worst, incident);
        }
    }
    return outages ? g_steal_pointer(&worst) : NULL;
}

static void clear_fate(void *fate) {
    g_free(((fl_fate *)fate)->policy);
}

GArray *fl_fates(fl_results results, const fl_stored_incident *incident, double from_s, double to_s, GError **error) {
    g_autoptr(GArray) fates = g_array_new(FALSE, FALSE, sizeof(fl_fate));
    g_array_set_clear_func(fates, clear_fate);
    g_autoptr(sqlite3_stmt) policies = fl_db_prepare(
        results.db,
        "WITH faulting AS (SELECT id, policy, (SELECT group_concat(key || '=' || value) FROM json_each(overrides)"
        "  WHERE key GLOB 'faults.*' OR key = 'failure_scale') AS altered FROM policies)"
        "SELECT policy, altered IS NOT (SELECT altered FROM faulting WHERE policy = %Q), recorded = 0"
        " FROM faulting JOIN trial_rows ON policy_id = id WHERE trial = %lld ORDER BY id",
        incident->policy, incident->trial);
    for (int played = 0; fl_db_step(results.db, policies);) {
        const char *policy = fl_column_text(policies, 0);
        played += sqlite3_column_int(policies, 2);
        if (played > POLICIES_PLAYED_MAX && !g_str_equal(policy, incident->policy)) {
            continue;
        }
        g_autoptr(fl_db) scratch = NULL;
        fl_db *source = fl_trial_source(results, policy, incident->trial, no_events, &scratch, error);
        if (!source) {
            return NULL;
        }
        g_autoptr(sqlite3_stmt) sums =
            fl_db_prepare(source,
                          "SELECT sum(lost), total(end_s - start_s), total(unwritable_s) FROM incidents"
                          " WHERE policy = %Q AND trial = %lld AND end_s >= %.6f - 1e-7 AND start_s <= %.6f + 1e-7",
                          policy, incident->trial, from_s, to_s);
        if (fl_db_step(source, sums)) {
            const fl_fate fate = {g_strdup(policy), sqlite3_column_int(policies, 1), sqlite3_column_int64(sums, 0),
                                  sqlite3_column_double(sums, 1), sqlite3_column_double(sums, 2)};
            g_array_append_val(fates, fate);
        }
        if (!fl_db_ok(source, error)) {
            return NULL;
        }
    }
    return fl_db_ok(results.db, error) ? g_steal_pointer(&fates) : NULL;
}
