#include "analysis/store/trials.h"

#include "analysis/store/schema.h"

fl_tally fl_read_tally(fl_db *db) {
    g_autoptr(sqlite3_stmt) run =
        fl_db_prepare(db, "SELECT trials_planned, trials_done, trials_with_events, trials_with_incidents FROM run");
    if (!fl_db_step(db, run)) {
        return (fl_tally){0};
    }
    return (fl_tally){sqlite3_column_int64(run, 0), sqlite3_column_int64(run, 1), sqlite3_column_int64(run, 2),
                      sqlite3_column_int64(run, 3)};
}

gboolean fl_is_weighted(fl_db *db) {
    return fl_db_integer(db, 0, "SELECT method = 'rare' FROM run") != 0;
}

static void read_metrics(sqlite3_stmt *row, int first_column, fl_metrics *metrics) {
    for (int metric = 0; metric < FL_METRIC_COUNT; metric++) {
        metrics->values[metric] = sqlite3_column_double(row, first_column + metric);
    }
}

static gboolean refuse_policy(fl_db *db, const char *policy, GError **error) {
    g_autofree char *names =
        fl_db_text(db, "SELECT group_concat(quote(policy), ', ') FROM (SELECT policy FROM policies ORDER BY id)");
    if (fl_db_ok(db, error)) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "%s has no policy '%s'; it has %s", db->path, policy, names);
    }
    return FALSE;
}

static gboolean refuse_trial(fl_db *db, int64_t trial, GError **error) {
    int64_t done = fl_read_tally(db).trials_done;
    g_autofree char *held = done > 1 ? g_strdup_printf("trials 0 to %" G_GINT64_FORMAT, done - 1)
                                     : g_strdup(done ? "only trial 0" : "none yet");
    if (fl_db_ok(db, error)) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "%s has no trial %" G_GINT64_FORMAT "; it has %s", db->path, trial,
                    held);
    }
    return FALSE;
}

gboolean fl_find_trial(fl_db *db, const char *policy, int64_t trial, fl_stored_trial *found, GError **error) {
    int index = policy ? (int)fl_db_integer(db, -1, "SELECT id FROM policies WHERE policy = %Q", policy) : 0;
    if (index < 0) {
        return refuse_policy(db, policy, error);
    }
    g_autofree char *metrics = fl_schema_each_metric(", %s");
    g_autoptr(sqlite3_stmt) row = fl_db_prepare(
        db, "SELECT recorded, first_event, events%s FROM trial_rows WHERE trial = %lld AND policy_id = %d", metrics,
        trial, index);
    if (!fl_db_step(db, row)) {
        return refuse_trial(db, trial, error);
    }
    *found = (fl_stored_trial){.trial = trial,
                               .policy = index,
                               .recorded = sqlite3_column_int(row, 0),
                               .first_event = sqlite3_column_int64(row, 1),
                               .event_count = sqlite3_column_int64(row, 2)};
    read_metrics(row, 3, &found->total);
    return TRUE;
}

void fl_summarise_trials(fl_db *db, fl_summary *summary) {
    int64_t group_count = fl_db_integer(db, 0, "SELECT count(*) FROM topic_groups");
    g_autofree char *metrics = fl_schema_each_metric(", %s");
    g_autoptr(sqlite3_stmt) totals =
        fl_db_prepare(db, "SELECT policy_id, weight%s FROM trial_rows ORDER BY trial, 1", metrics);
    g_autoptr(sqlite3_stmt) group_totals =
        fl_db_prepare(db, "SELECT policy_id%s FROM group_trial_rows ORDER BY trial, 1, group_id", metrics);
    g_autofree fl_metrics *groups = g_new0(fl_metrics, group_count);
    while (fl_db_step(db, totals)) {
        fl_metrics total;
        read_metrics(totals, 2, &total);
        for (int group = 0; group < group_count && fl_db_step(db, group_totals); group++) {
            read_metrics(group_totals, 1, &groups[group]);
        }
        fl_summary_add(summary, sqlite3_column_int(totals, 0), sqlite3_column_double(totals, 1), &total, groups);
    }
}
