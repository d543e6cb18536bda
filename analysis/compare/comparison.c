#include "analysis/compare/comparison.h"

#include <jansson.h>
#include <math.h>

#include "analysis/compare/rolls.h"
#include "analysis/compare/world.h"
#include "analysis/store/trials.h"

int fl_index_of_name(char **names, const char *name) {
    for (int index = 0; names && names[index]; index++) {
        if (g_str_equal(names[index], name)) {
            return index;
        }
    }
    return -1;
}

static double read_real(sqlite3_stmt *row, int column) {
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NAN : sqlite3_column_double(row, column);
}

static void read_run(fl_db *db, fl_comparison *comparison) {
    g_autoptr(sqlite3_stmt) row = fl_db_prepare(
        db, "SELECT ifnull(scenario_path, ''), ifnull(seed, ''), duration_s, random_faults, trials_planned,"
            " trials_done, complete, (SELECT count(*) FROM brokers WHERE policy = p.policy),"
            " method = 'rare', recurring_faults"
            " FROM run, policies p WHERE p.id = 0");
    if (fl_db_step(db, row)) {
        *comparison = (fl_comparison){.scenario_path = g_strdup(fl_column_text(row, 0)),
                                      .seed = g_strdup(fl_column_text(row, 1)),
                                      .duration_s = sqlite3_column_double(row, 2),
                                      .random_faults = sqlite3_column_int(row, 3) != 0,
                                      .recurring_faults = sqlite3_column_int(row, 9) != 0,
                                      .trials_planned = sqlite3_column_int64(row, 4),
                                      .trials = sqlite3_column_int64(row, 5),
                                      .complete = sqlite3_column_int(row, 6) != 0,
                                      .brokers = sqlite3_column_int64(row, 7),
                                      .weighted = sqlite3_column_int(row, 8) != 0};
    }
    comparison->groups = fl_db_texts(db, "SELECT topic_group FROM topic_groups ORDER BY id");
    comparison->caveats = fl_db_texts(db, "SELECT value FROM run, json_each(run.caveats)");
    comparison->unfinished_rolls = fl_unfinished_rolls(db);
    comparison->drawn = fl_db_text(db, "SELECT group_concat(what, '; ') FROM drawn");
    comparison->episodes = fl_draws_on_episodes(db) && !comparison->weighted ? fl_read_tally(db).episodes_done : 0;
    comparison->group_count = (int)g_strv_length(comparison->groups);
    comparison->consumers = fl_db_texts(db, "SELECT consumer_group FROM consumer_groups ORDER BY id");
    comparison->consumer_count = (int)g_strv_length(comparison->consumers);
}

/* A setting that is negative has no limit. */
static double limit_in(const json_t *settings, const char *key, double otherwise) {
    const json_t *value = json_object_get(settings, key);
    return json_is_number(value) && json_number_value(value) >= 0 ? json_number_value(value) : otherwise;
}

/* A topic that keeps its records for ever is costed at what one trial writes. */
static void add_up_topics(fl_db *db, double duration_s, fl_candidate *policy) {
    g_autoptr(sqlite3_stmt) topics = fl_db_prepare(
        db, "SELECT partitions, replication_factor, rate * record_size, settings FROM topics WHERE policy = %Q",
        policy->name);
    g_autofree char *parsed = NULL; /* most topics have the settings of the one before */
    double kept_s = duration_s;
    double kept_bytes = INFINITY;
    double known_bytes = NAN; /* of a topic that is compacted, trimmed or tiered */
    while (fl_db_step(db, topics)) {
        if (g_strcmp0(parsed, fl_column_text(topics, 3)) != 0) {
            g_free(parsed);
            parsed = g_strdup(fl_column_text(topics, 3));
            json_t *settings = json_loads(parsed, 0, NULL);
            kept_s = limit_in(settings, "retention.ms", 1e3 * duration_s) / 1e3;
            kept_bytes = limit_in(settings, "retention.bytes", INFINITY);
            known_bytes = limit_in(settings, "kept_bytes", NAN);
            json_decref(settings);
        }
        policy->partitions += sqlite3_column_int64(topics, 0);
        double retained =
            fmin(sqlite3_column_double(topics, 2) * kept_s, sqlite3_column_double(topics, 0) * kept_bytes);
        policy->storage_bytes += sqlite3_column_double(topics, 1) * (isnan(known_bytes) ? retained : known_bytes);
    }
}

static void read_policies(fl_db *db, fl_comparison *comparison) {
    g_autoptr(sqlite3_stmt) rows =
        fl_db_prepare(db, "SELECT ifnull(policy, ''), ifnull(overrides, '{}'), ifnull(settings, '{}'), machines"
                          " FROM policies LEFT JOIN (SELECT policy, count(*) AS machines FROM nodes"
                          " WHERE is_broker OR is_voter GROUP BY policy)"
                          " USING (policy) ORDER BY id");
    GArray *policies = g_array_new(FALSE, FALSE, sizeof(fl_candidate));
    while (fl_db_step(db, rows)) {
        fl_candidate policy = {.name = g_strdup(fl_column_text(rows, 0)),
                               .overrides = g_strdup(fl_column_text(rows, 1)),
                               .settings = g_strdup(fl_column_text(rows, 2)),
                               .machines = sqlite3_column_int64(rows, 3)};
        add_up_topics(db, comparison->duration_s, &policy);
        g_array_append_val(policies, policy);
    }
    comparison->policy_count = (int)policies->len;
    comparison->policies = (void *)g_array_free(policies, FALSE);
}

/* An interval that has one end and not the other is open there. */
static fl_estimate read_estimate(sqlite3_stmt *row, int column) {
    double low = read_real(row, column + 1);
    double high = read_real(row, column + 2);
    return (fl_estimate){.mean = read_real(row, column),
                         .low = isnan(low) && !isnan(high) ? -INFINITY : low,
                         .high = isnan(high) && !isnan(low) ? INFINITY : high,
                         .nonzero = sqlite3_column_int64(row, column + 3),
                         .p_value = read_real(row, column + 4)};
}

static gboolean is_policy(const fl_comparison *comparison, int policy) {
    return policy >= 0 && policy < comparison->policy_count;
}

/* Each row is a policy, a group, a metric, an estimate and any baseline. */
static void take_estimates(fl_db *db, fl_comparison *comparison, sqlite3_stmt *rows) {
    while (fl_db_step(db, rows)) {
        int policy = sqlite3_column_int(rows, 0);
        int group = sqlite3_column_int(rows, 1);
        int measure = fl_measure_named(fl_column_text(rows, 2));
        int other = sqlite3_column_int(rows, 8);
        if (!is_policy(comparison, policy) || !is_policy(comparison, other) || group < FL_WHOLE_CLUSTER ||
            measure == FL_NO_MEASURE || group >= fl_group_count_for(comparison, measure)) {
            continue;
        }
        if (sqlite3_column_type(rows, 8) != SQLITE_NULL) {
            fl_comparison_pair(comparison, policy, other, group, measure, read_estimate(rows, 3));
        } else {
            fl_result_of(comparison, policy, group, measure)->value = read_estimate(rows, 3);
        }
    }
}

static void read_estimates(fl_db *db, fl_comparison *comparison) {
    g_autoptr(sqlite3_stmt) rows = fl_db_prepare(
        db,
        "SELECT p.id, iif(topic_group IS NULL, %d, ifnull(g.id, -2)), metric, mean, low, high, nonzero, p_value, b.id"
        " FROM (SELECT policy, NULL AS baseline, NULL AS topic_group, metric, mean, low, high, nonzero, NULL AS "
        "p_value FROM estimates"
        "  UNION ALL SELECT policy, NULL, topic_group, metric, mean, low, high, nonzero, NULL FROM group_estimates"
        "  UNION ALL SELECT policy, baseline, NULL, metric, mean, low, high, nonzero, p_value FROM differences"
        "  UNION ALL SELECT * FROM group_differences UNION ALL SELECT * FROM pair_differences) e"
        " JOIN policies p USING (policy) LEFT JOIN policies b ON b.policy = baseline LEFT JOIN topic_groups g USING "
        "(topic_group)",
        FL_WHOLE_CLUSTER);
    take_estimates(db, comparison, rows);
    g_autoptr(sqlite3_stmt) of_consumers = fl_db_prepare(
        db,
        "SELECT p.id, g.id, metric, mean, low, high, nonzero, p_value, b.id FROM (SELECT * FROM consumer_differences"
        "  UNION ALL SELECT policy, NULL, consumer_group, metric, mean, low, high, nonzero, NULL FROM "
        "consumer_estimates)"
        " JOIN policies p USING (policy) LEFT JOIN policies b ON b.policy = baseline"
        " JOIN consumer_groups g USING (consumer_group)");
    take_estimates(db, comparison, of_consumers);
}

static void read_loss_chances(fl_db *db, fl_comparison *comparison) {
    comparison->loss_chances = g_new0(GArray *, fl_row_count(comparison));
    g_autoptr(sqlite3_stmt) rows = fl_db_prepare(
        db,
        "SELECT p.id, ifnull(g.id, %d), mean, low, high, nonzero, NULL FROM loss_chances JOIN policies p USING (policy)"
        " LEFT JOIN topic_groups g USING (topic_group) ORDER BY records",
        FL_WHOLE_CLUSTER);
    while (fl_db_step(db, rows)) {
        size_t row = fl_row_of(comparison, sqlite3_column_int(rows, 0), sqlite3_column_int(rows, 1));
        if (row < fl_row_count(comparison)) {
            GArray **chances = &comparison->loss_chances[row];
            const fl_estimate chance = read_estimate(rows, 2);
            *chances = g_array_append_val(*chances ? *chances : g_array_new(FALSE, FALSE, sizeof chance), chance);
        }
    }
}

static gboolean is_whole(const fl_comparison *comparison) {
    for (size_t row = 0; comparison->trials > 0 && row < fl_row_count(comparison); row++) {
        if (isnan(comparison->results[row * FL_MEASURE_COUNT + FL_MEASURE_P_LOSS].value.mean)) {
            return FALSE;
        }
    }
    return comparison->duration_s > 0;
}

fl_comparison *fl_comparison_load(fl_db *db, GError **error) {
    g_autoptr(fl_comparison) comparison = g_new0(fl_comparison, 1);
    fl_db_exec(db, "SAVEPOINT one_moment");
    read_run(db, comparison);
    read_policies(db, comparison);
    fl_find_worlds(db, comparison);
    fl_comparison_lay_out(comparison);
    read_estimates(db, comparison);
    read_loss_chances(db, comparison);
    if (!fl_db_ok(db, error)) {
        return NULL;
    }
    if (!is_whole(comparison)) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "%s: some of the run's rows are missing, as if the file had been edited; run the study again",
                    db->path);
        return NULL;
    }
    fl_comparison_judge(comparison);
    return g_steal_pointer(&comparison);
}

void fl_comparison_free(fl_comparison *comparison) {
    if (comparison) {
        g_free(comparison->scenario_path);
        g_free(comparison->seed);
        for (int policy = 0; policy < comparison->policy_count; policy++) {
            g_free(comparison->policies[policy].name);
            g_free(comparison->policies[policy].label);
            g_free(comparison->policies[policy].overrides);
            g_free(comparison->policies[policy].settings);
        }
        for (int world = 0; world < comparison->world_count; world++) {
            g_free(comparison->worlds[world].name);
        }
        g_free(comparison->worlds);
        g_free(comparison->varied);
        g_free(comparison->pairs);
        g_free(comparison->drawn);
        for (size_t row = 0; comparison->loss_chances && row < fl_row_count(comparison); row++) {
            g_clear_pointer(&comparison->loss_chances[row], g_array_unref);
        }
        g_free(comparison->loss_chances);
        g_free(comparison->policies);
        g_strfreev(comparison->groups);
        g_strfreev(comparison->caveats);
        g_strfreev(comparison->unfinished_rolls);
        g_free(comparison->results);
        g_free(comparison->consumer_results);
        g_strfreev(comparison->consumers);
        g_clear_pointer(&comparison->misses, g_hash_table_unref);
        g_free(comparison);
    }
}
