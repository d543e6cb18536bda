#include "analysis/store/periods.h"

#include "analysis/store/consumers.h"
#include "analysis/store/trials.h"

enum { MONTHS_READ = 100000 };

static void make_room_for_months(const fl_stored_lives *stored, int group, int measure, int64_t trials, int months) {
    for (int policy = 0; policy < stored->policy_count; policy++) {
        fl_lives *lives = fl_lives_of(stored, policy, group, measure);
        lives->months_a_trial = months;
        g_array_set_size(lives->months, (guint)(fl_min(trials, fl_max(MONTHS_READ / MAX(months, 1), 1)) * months));
    }
}

static fl_stored_lives *read_of_topics(fl_db *db, int group, int measure, fl_time duration) {
    fl_stored_lives *stored = fl_read_lives(db, &measure, 1);
    int months = (int)(duration / FL_MONTH);
    make_room_for_months(stored, group, measure,
                         fl_db_integer(db, 0, "SELECT count(*) FROM month_rows WHERE month < 0"), months);
    g_autoptr(sqlite3_stmt) rows = fl_db_prepare(
        db,
        "SELECT policy_id, trial * %d + month, seconds FROM month_rows WHERE metric = %d AND group_id = %d"
        " AND month BETWEEN 0 AND %d AND trial >= 0 AND policy_id BETWEEN 0 AND %d",
        months, measure, group, months - 1, stored->policy_count - 1);
    while (fl_db_step(db, rows)) {
        GArray *seconds = fl_lives_of(stored, sqlite3_column_int(rows, 0), group, measure)->months;
        if (sqlite3_column_int64(rows, 1) < seconds->len) {
            g_array_index(seconds, double, sqlite3_column_int64(rows, 1)) = sqlite3_column_double(rows, 2);
        }
    }
    return stored;
}

static void read_consumer_months(fl_db *db, fl_lives *lives, int policy, int group, int measure) {
    int count = fl_stored_consumer_count(db);
    size_t size = fl_consumer_month_at(count, lives->months_a_trial, 0) * sizeof(float);
    g_autoptr(sqlite3_stmt) rows =
        fl_db_prepare(db, "SELECT seconds FROM consumer_month_rows WHERE policy_id = %d AND length(seconds) = %lld",
                      policy, (int64_t)size);
    for (guint next = 0; next < lives->months->len && fl_db_step(db, rows);) {
        g_autofree float *months = g_memdup2(sqlite3_column_blob(rows, 0), size); /* which need not be aligned */
        for (int month = 0; month < lives->months_a_trial; month++) {
            g_array_index(lives->months, double, next++) =
                fl_consumer_month(months, count, month, group, fl_consumer_metric_of(measure));
        }
    }
}

static void read_consumer_values(fl_db *db, fl_lives *lives, int policy, int group, int measure, int64_t trials) {
    g_autoptr(fl_consumer_rows) whole = fl_consumer_trials_of(db, policy), parts = fl_consumer_parts_of(db, policy);
    for (const fl_consumer_part *part; lives->whole->len < trials && (part = fl_next_consumer_row(whole));) {
        g_array_append_vals(lives->whole, &part->scopes[group + 1].values[fl_consumer_metric_of(measure)], 1);
    }
    for (const fl_consumer_part *part; lives->counts && (part = fl_next_consumer_row(parts));) {
        fl_lives_add(lives, (fl_weighted_value){part->stratum, part->weight,
                                                part->scopes[group + 1].values[fl_consumer_metric_of(measure)]});
    }
}

static fl_stored_lives *read_of_consumers(fl_db *db, int group, int measure, fl_time duration) {
    fl_stored_lives *stored = fl_stored_lives_new(db, &measure, 1, 1);
    make_room_for_months(stored, FL_WHOLE_CLUSTER, measure,
                         fl_db_integer(db, 0, "SELECT count(*) FROM consumer_month_rows WHERE policy_id = 0"),
                         fl_consumer_month_count(duration));
    for (int policy = 0; policy < stored->policy_count; policy++) {
        fl_lives *lives = fl_lives_of(stored, policy, FL_WHOLE_CLUSTER, measure);
        read_consumer_values(db, lives, policy, group, measure, stored->trials);
        read_consumer_months(db, lives, policy, group, measure);
    }
    return stored;
}

fl_stored_lives *fl_read_monthly_lives(fl_db *db, int group, int measure) {
    fl_time duration =
        fl_db_integer(db, 0, "SELECT max(min(duration_s * 1e6, %lld), 0) FROM run", (int64_t)FL_DURATION_MAX);
    return (fl_is_of_consumers(measure) ? read_of_consumers : read_of_topics)(db, group, measure, duration);
}
