#include "analysis/store/consumers.h"

#include <string.h>

#include "analysis/store/estimates.h"

enum { METRICS = FL_CONSUMER_METRIC_COUNT };

/* For each group, a byte with a bit for each metric that is above 0, and then those as floats. */
void fl_write_consumer_part(fl_db *db, const fl_part *part, const fl_counted *counted) {
    int32_t count = part->cluster->consumer_count;
    if (count == 0) {
        return;
    }
    g_autofree uint8_t *packed = g_malloc(count * (1 + METRICS * sizeof(float)));
    uint8_t *next = packed;
    for (int32_t group = 0; group < count; group++) {
        uint8_t *present = next++;
        *present = 0;
        for (int metric = 0; metric < METRICS; metric++) {
            float value = (float)counted->part.consumers[group].values[metric];
            if (value > 0) {
                *present |= 1 << metric;
                memcpy(next, &value, sizeof value);
                next += sizeof value;
            }
        }
    }
    g_autoptr(sqlite3_stmt) insert = fl_db_prepare(db, "INSERT INTO consumer_part_rows VALUES (%lld, %d, %d, ?1, ?2)",
                                                   part->trial, part->policy, counted->stratum);
    if (insert) {
        sqlite3_bind_double(insert, 1, counted->weight);
        sqlite3_bind_blob(insert, 2, packed, (int)(next - packed), SQLITE_STATIC);
        fl_db_step(db, insert);
    }
}

int fl_stored_consumer_count(fl_db *db) {
    return (int)fl_db_integer(db, 0, "SELECT count(*) FROM consumer_groups");
}

/* A row begins with its trial, stratum and weight. */
enum { FIRST_VALUE = 3 };

struct fl_consumer_rows {
    fl_db *db;
    sqlite3_stmt *rows;
    gboolean packed, ended;
    int count;
    fl_consumer_metrics *scopes;
    fl_consumer_part part;
};

static fl_consumer_rows *rows_of(fl_db *db, sqlite3_stmt *statement, gboolean packed) {
    int count = fl_stored_consumer_count(db);
    fl_consumer_rows *rows = g_new(fl_consumer_rows, 1);
    *rows = (fl_consumer_rows){.db = db,
                               .rows = statement,
                               .packed = packed,
                               .count = count,
                               .scopes = g_new0(fl_consumer_metrics, 1 + count)};
    return rows;
}

fl_consumer_rows *fl_consumer_trials_of(fl_db *db, int policy) {
    return rows_of(
        db,
        fl_db_prepare(db,
                      "SELECT trial, %d, 1, cannot_read, cannot_commit, behind, reprocessed, skipped, max_lag"
                      " FROM consumer_trial_rows WHERE policy_id = %d ORDER BY trial, group_id",
                      FL_WHOLE_LIFE, policy),
        FALSE);
}

fl_consumer_rows *fl_consumer_parts_of(fl_db *db, int policy) {
    return rows_of(
        db,
        fl_db_prepare(
            db, "SELECT trial, stratum, weight, metrics FROM consumer_part_rows WHERE policy_id = %d ORDER BY trial",
            policy),
        TRUE);
}

void fl_consumer_rows_free(fl_consumer_rows *rows) {
    sqlite3_finalize(rows->rows);
    g_free(rows->scopes);
    g_free(rows);
}

static gboolean read_packed(fl_consumer_rows *rows, fl_consumer_metrics *each) {
    if (!fl_db_step(rows->db, rows->rows)) {
        return FALSE;
    }
    const uint8_t *next = sqlite3_column_blob(rows->rows, FIRST_VALUE);
    size_t left = (size_t)sqlite3_column_bytes(rows->rows, FIRST_VALUE);
    memset(each, 0, (size_t)rows->count * sizeof *each);
    for (int group = 0; group < rows->count && left > 0; group++) {
        unsigned present = *next++ & ((1U << METRICS) - 1);
        left--;
        for (float value; present && left >= sizeof value; present &= present - 1) {
            memcpy(&value, next, sizeof value);
            next += sizeof value;
            left -= sizeof value;
            each[group].values[__builtin_ctz(present)] = value;
        }
    }
    return TRUE;
}

static gboolean read_each_group(fl_consumer_rows *rows, fl_consumer_metrics *each) {
    for (int group = 0; group < rows->count; group++) {
        if (!fl_db_step(rows->db, rows->rows)) {
            return FALSE;
        }
        for (int metric = 0; metric < METRICS; metric++) {
            each[group].values[metric] = sqlite3_column_double(rows->rows, FIRST_VALUE + metric);
        }
    }
    return rows->count > 0;
}

const fl_consumer_part *fl_next_consumer_row(fl_consumer_rows *rows) {
    rows->ended = rows->ended || !(rows->packed ? read_packed : read_each_group)(rows, rows->scopes + 1);
    if (rows->ended) {
        return NULL;
    }
    rows->scopes[0] = fl_all_consumers(rows->scopes + 1, rows->count);
    rows->part =
        (fl_consumer_part){sqlite3_column_int(rows->rows, 1), sqlite3_column_double(rows->rows, 2), rows->scopes};
    return &rows->part;
}

int64_t fl_trial_of_consumer_row(const fl_consumer_rows *rows) {
    return sqlite3_column_int64(rows->rows, 0);
}

static void add_rows(fl_consumer_samples *samples, fl_db *db, fl_consumer_rows *(*open)(fl_db *, int), int policy,
                     int baseline) {
    g_autoptr(fl_consumer_rows) own = open(db, policy), other = baseline == policy ? NULL : open(db, baseline);
    for (const fl_consumer_part *part; (part = fl_next_consumer_row(own));) {
        fl_consumer_samples_add(samples, part, other ? fl_next_consumer_row(other) : NULL);
    }
}

void fl_write_consumer_estimates(fl_db *db, const fl_summary *summary, int policy, int baseline) {
    g_autoptr(fl_consumer_samples) samples = fl_consumer_samples_new(summary, 1 + fl_stored_consumer_count(db));
    add_rows(samples, db, fl_consumer_trials_of, policy, baseline);
    add_rows(samples, db, fl_consumer_parts_of, policy, baseline);
    g_autoptr(fl_estimate_tables) tables = fl_estimate_tables_new(db);
    g_autoptr(sqlite3_stmt) scopes =
        fl_db_prepare(db, "SELECT -1, total(rate * duration_s) FROM consumer_groups, run"
                          " UNION ALL SELECT id, rate * duration_s FROM consumer_groups, run ORDER BY 1");
    for (int group = FL_WHOLE_CLUSTER; fl_db_step(db, scopes); group++) {
        for (int measure = FL_MEASURE_COUNT; measure < FL_ANY_MEASURE_COUNT; measure++) {
            for (gboolean paired = FALSE; paired <= (baseline != policy); paired++) {
                fl_insert_estimate(
                    tables, (fl_quantity){policy, paired ? baseline : FL_ALONE, group, measure},
                    fl_consumer_estimate(samples, group + 1, measure, paired, sqlite3_column_double(scopes, 1)));
            }
        }
    }
}
