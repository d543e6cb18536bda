#include "analysis/store/counted.h"

#include "analysis/store/schema.h"
#include "analysis/store/trials.h"

enum { ROWS_READ = 100000, TRIALS_READ_MIN = 60 };

static void read_metrics(sqlite3_stmt *row, int first_column, fl_metrics *metrics) {
    for (int metric = 0; metric < FL_METRIC_COUNT; metric++) {
        metrics->values[metric] = sqlite3_column_double(row, first_column + metric);
    }
}

static void read_counted(fl_db *db, sqlite3_stmt *rows, int group_count, fl_metrics *groups, uint8_t *firsts,
                         fl_counted *counted) {
    *counted = (fl_counted){.firsts = firsts, .part.groups = groups};
    for (int group = FL_WHOLE_CLUSTER; group < group_count && fl_db_step(db, rows); group++) {
        if (group == FL_WHOLE_CLUSTER) {
            counted->stratum = sqlite3_column_int(rows, 0);
            counted->weight = sqlite3_column_double(rows, 1);
            counted->work = sqlite3_column_double(rows, 2);
        }
        firsts[group + 1] = (uint8_t)sqlite3_column_int(rows, 3);
        read_metrics(rows, 4, group == FL_WHOLE_CLUSTER ? &counted->part.total : &groups[group]);
    }
}

void fl_read_outcomes(fl_db *db, fl_outcome_taker *take, void *context) {
    int group_count = fl_stored_scope_count(db) - 1;
    gboolean steered = fl_db_integer(db, 0, "SELECT sampling IS NOT NULL FROM run") != 0;
    g_autofree char *metrics = fl_schema_each_metric(", %s");
    g_autoptr(sqlite3_stmt) totals = fl_db_prepare(db, "SELECT policy_id%s FROM trial_rows ORDER BY trial, 1", metrics);
    g_autoptr(sqlite3_stmt) group_totals =
        fl_db_prepare(db, "SELECT policy_id%s FROM group_trial_rows ORDER BY trial, 1, group_id", metrics);
    g_autoptr(sqlite3_stmt) parts = fl_db_prepare(
        db, "SELECT stratum, weight, work, firsts%s FROM counted_rows ORDER BY trial, policy_id, group_id", metrics);
    g_autofree fl_metrics *groups = g_new0(fl_metrics, 2 * (size_t)group_count + 1);
    g_autofree uint8_t *firsts = g_new0(uint8_t, group_count + 1);
    while (fl_db_step(db, totals)) {
        fl_counted counted = {0};
        if (steered) {
            read_counted(db, parts, group_count, groups + group_count, firsts, &counted);
        }
        fl_outcome whole = {.groups = groups};
        read_metrics(totals, 1, &whole.total);
        for (int group = 0; counted.stratum == 0 && group < group_count && fl_db_step(db, group_totals); group++) {
            read_metrics(group_totals, 1, &groups[group]);
        }
        take(context, sqlite3_column_int(totals, 0), counted.stratum > 0 ? &counted.part : &whole,
             steered ? &counted : NULL);
    }
}

void fl_write_strata(fl_db *db, const fl_strata *strata, int64_t trials_done) {
    g_autoptr(sqlite3_stmt) update = fl_db_prepare(
        db, "UPDATE strata SET episodes = ?2, rate = ?3, scale = %lld.0 / nullif(?2, 0) WHERE id = ?1", trials_done);
    for (int stratum = 1; update && stratum < fl_strata_count(strata); stratum++) {
        fl_stratum_size size = fl_size_of_stratum(strata, stratum);
        sqlite3_bind_int(update, 1, stratum);
        sqlite3_bind_int64(update, 2, size.count);
        sqlite3_bind_double(update, 3, size.rate);
        fl_db_step(db, update);
        sqlite3_reset(update);
    }
}

fl_stored_lives *fl_stored_lives_new(fl_db *db, const int *metrics, int metric_count, int scope_count) {
    fl_stored_lives *stored = g_new(fl_stored_lives, 1);
    *stored = (fl_stored_lives){.policy_count = (int)fl_db_integer(db, 0, "SELECT count(*) FROM policies"),
                                .scope_count = scope_count,
                                .metric_count = metric_count};
    int64_t count = (int64_t)stored->policy_count * scope_count;
    stored->trials = fl_is_weighted(db)
                         ? 0
                         : fl_min(fl_read_tally(db).trials_done, fl_max(TRIALS_READ_MIN, ROWS_READ / MAX(count, 1)));
    int stratum_count = fl_draws_on_episodes(db) ? 1 + (int)fl_db_integer(db, 0, "SELECT count(*) FROM strata") : 0;
    stored->counts = g_new0(int64_t, stratum_count);
    g_autoptr(sqlite3_stmt) strata = fl_db_prepare(db, "SELECT episodes FROM strata ORDER BY id");
    for (int stratum = 1; stratum < stratum_count && fl_db_step(db, strata); stratum++) {
        stored->counts[stratum] = sqlite3_column_int64(strata, 0);
    }
    stored->lives = g_new0(fl_lives, count * metric_count);
    for (int place = 0; place < metric_count; place++) {
        stored->places[metrics[place]] = place;
        for (int64_t index = 0; index < count; index++) {
            stored->lives[index * metric_count + place] =
                fl_lives_new(metrics[place] == FL_METRIC_LONGEST_OUTAGE_S, stored->counts, stratum_count);
        }
    }
    return stored;
}

void fl_stored_lives_free(fl_stored_lives *stored) {
    for (int64_t index = 0; index < (int64_t)stored->policy_count * stored->scope_count * stored->metric_count;
         index++) {
        fl_lives_clear(&stored->lives[index]);
    }
    g_free(stored->lives);
    g_free(stored->counts);
    g_free(stored);
}

static fl_lives *first_lives_of(const fl_stored_lives *stored, int policy, int group) {
    return &stored->lives[((size_t)policy * stored->scope_count + group + 1) * stored->metric_count];
}

fl_lives *fl_lives_of(const fl_stored_lives *stored, int policy, int group, int metric) {
    return first_lives_of(stored, policy, group) + stored->places[metric];
}

/* Each row is a policy, a group, a stratum or NULL for a whole trial, a weight and the metrics. */
static void add_rows(fl_db *db, fl_stored_lives *stored, sqlite3_stmt *rows) {
    while (fl_db_step(db, rows)) {
        int policy = sqlite3_column_int(rows, 0), group = sqlite3_column_int(rows, 1);
        gboolean known = policy >= 0 && policy < stored->policy_count && group >= FL_WHOLE_CLUSTER &&
                         group + 1 < stored->scope_count;
        gboolean whole = sqlite3_column_type(rows, 2) == SQLITE_NULL;
        for (int place = 0; known && place < stored->metric_count; place++) {
            fl_lives *lives = first_lives_of(stored, policy, group) + place;
            double value = sqlite3_column_double(rows, 4 + place);
            if (whole) {
                g_array_append_val(lives->whole, value);
            } else {
                fl_lives_add(lives,
                             (fl_weighted_value){sqlite3_column_int(rows, 2), sqlite3_column_double(rows, 3), value});
            }
        }
    }
}

fl_stored_lives *fl_read_lives(fl_db *db, const int *metrics, int metric_count) {
    fl_stored_lives *stored = fl_stored_lives_new(db, metrics, metric_count, fl_stored_scope_count(db));
    g_autoptr(GString) columns = g_string_new(NULL), any = g_string_new("FALSE");
    for (int place = 0; place < metric_count; place++) {
        g_string_append_printf(columns, ", %s", fl_measure_name(metrics[place]));
        g_string_append_printf(any, " OR %s > 0", fl_measure_name(metrics[place]));
    }
    g_autoptr(sqlite3_stmt) rows = fl_db_prepare(
        db,
        "SELECT policy_id, -1, NULL, 1%s FROM trial_rows WHERE trial < %lld UNION ALL"
        " SELECT policy_id, group_id, NULL, 1%s FROM group_trial_rows WHERE trial < %lld UNION ALL"
        " SELECT policy_id, group_id, stratum, weight%s FROM counted_rows WHERE %d AND iif(stratum, %s, trial < %lld)",
        columns->str, stored->trials, columns->str, stored->trials, columns->str, stored->counts != NULL, any->str,
        stored->trials);
    add_rows(db, stored, rows);
    return stored;
}
