#include "analysis/compare/rolls.h"

#include "analysis/store/schema.h"
#include "sim/base/words.h"
#include "sim/cluster/record.h"

enum { MOST_TOLD = 8 };

static char *say_roll(sqlite3_stmt *row, gboolean several_policies, gboolean several_trials) {
    const char *kind = fl_column_text(row, 2), *partition = fl_column_text(row, 5);
    int node = sqlite3_column_int(row, 4);
    fl_words when = fl_say_time(sqlite3_column_double(row, 3));
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s rolling restart '%s' ", several_trials ? "In trial 0, the" : "The",
                    fl_column_text(row, 1));
    if (several_policies) {
        g_string_append_printf(text, "of policy '%s' ", fl_column_text(row, 0));
    }
    if (g_str_equal(kind, fl_event_kind_names[FL_EVENT_ROLL_BLOCKED])) {
        g_string_append_printf(text, "never finished: from %s it was blocked by %s, which could not spare broker %d.",
                               when.text, partition, node);
    } else if (!g_str_equal(kind, fl_event_kind_names[FL_EVENT_ROLL_ABANDONED])) {
        g_string_append_printf(text, "never finished: it got as far as node %d, which it stopped at %s.", node,
                               when.text);
    } else if (partition) {
        g_string_append_printf(text, "gave up at %s, blocked by %s on broker %d.", when.text, partition, node);
    } else {
        g_string_append_printf(text, "gave up at %s, as node %d was not back.", when.text, node);
    }
    return g_string_free(text, FALSE);
}

/* A script can end badly although every partition was always available. */
static void add_bad_endings(fl_db *db, gboolean several_policies, gboolean several_trials, GPtrArray *sentences) {
    g_autoptr(sqlite3_stmt) rows = fl_db_prepare(
        db,
        "SELECT policy, (SELECT under_replicated FROM (SELECT under_replicated, max(seq) FROM gauges g"
        "   WHERE g.policy = p.policy AND trial = 0)),"
        " CASE WHEN EXISTS (SELECT 1 FROM faults WHERE kind IN ('reassign', 'remove_broker'))"
        "   OR EXISTS (SELECT 1 FROM nodes WHERE NOT is_broker AND NOT is_voter) THEN (SELECT count(*) FROM"
        "  (SELECT adding, removing, max(seq) FROM events e WHERE e.policy = p.policy AND trial = 0 AND topic IS NOT "
        "NULL"
        "   GROUP BY topic, partition) WHERE json_array_length(adding) + json_array_length(removing) > 0) END"
        " FROM run CROSS JOIN policies p WHERE NOT run.recurring_faults ORDER BY p.id LIMIT %d",
        MOST_TOLD);
    while (fl_db_step(db, rows)) {
        int64_t behind = sqlite3_column_int64(rows, 1), moving = sqlite3_column_int64(rows, 2);
        if (!behind && !moving) {
            continue;
        }
        GString *text = g_string_new(several_trials ? "Trial 0 " : "The trial ");
        if (several_policies) {
            g_string_append_printf(text, "of policy '%s' ", fl_column_text(rows, 0));
        }
        g_string_append(text, "ended with ");
        if (moving) {
            g_string_append_printf(text, "%s unfinished%s", fl_say_count(moving, "move").text, behind ? ", and " : ".");
        }
        if (behind) {
            g_string_append_printf(text, "replicas out of sync in %s.", fl_say_count(behind, "partition").text);
        }
        g_ptr_array_add(sentences, g_string_free(text, FALSE));
    }
}

/* No fault of the script names these, and they explain its figures. */
static void add_mishaps(fl_db *db, gboolean several_policies, gboolean several_trials, GPtrArray *sentences) {
    static const char *const mishaps[FL_EVENT_KIND_COUNT] = {[FL_EVENT_DISK_FULL] = "a disk first filled",
                                                             [FL_EVENT_METADATA_LOST] =
                                                                 "the last copy of the cluster's metadata was lost",
                                                             [FL_EVENT_DEADLINE_MISSED] = "a restart loop began"};
    g_autoptr(sqlite3_stmt) rows = fl_db_prepare(
        db,
        "SELECT p.policy, e.what & %d AS code, e.time_us / 1e6, (e.cause_broker & %u) - 1, min(e.rowid)"
        " FROM run CROSS JOIN policies p CROSS JOIN trial_rows t ON t.policy_id = p.id AND t.trial = 0"
        " CROSS JOIN event_rows e ON e.rowid >= t.first_event AND e.rowid < t.first_event + t.events"
        " WHERE NOT run.recurring_faults AND code IN (%d, %d, %d) GROUP BY p.id, code ORDER BY 5 LIMIT %d",
        (1 << FL_CODE_BITS) - 1, UINT32_MAX, FL_EVENT_DISK_FULL, FL_EVENT_METADATA_LOST, FL_EVENT_DEADLINE_MISSED,
        MOST_TOLD);
    while (fl_db_step(db, rows)) {
        GString *text = g_string_new(several_trials ? "In trial 0" : "In the trial");
        if (several_policies) {
            g_string_append_printf(text, " of policy '%s'", fl_column_text(rows, 0));
        }
        g_string_append_printf(text, ", %s at %s, on node %d.", mishaps[sqlite3_column_int(rows, 1)],
                               fl_say_time(sqlite3_column_double(rows, 2)).text, sqlite3_column_int(rows, 3));
        g_ptr_array_add(sentences, g_string_free(text, FALSE));
    }
}

char **fl_unfinished_rolls(fl_db *db) {
    GPtrArray *sentences = g_ptr_array_new();
    gboolean several_policies = fl_db_integer(db, 0, "SELECT count(*) FROM policies") > 1;
    gboolean several_trials = fl_db_integer(db, 0, "SELECT trials_done FROM run") > 1;
    /* A file that has no kind for a finished restart cannot tell one that is not. */
    g_autoptr(sqlite3_stmt) rows =
        fl_db_prepare(db,
                      "WITH last AS MATERIALIZED (SELECT p.policy, max(e.rowid) - t.first_event AS seq"
                      "  FROM run CROSS JOIN policies p CROSS JOIN trial_rows t ON t.policy_id = p.id AND t.trial = 0"
                      "  CROSS JOIN event_rows e ON e.rowid >= t.first_event AND e.rowid < t.first_event + t.events"
                      "  WHERE NOT run.recurring_faults"
                      "   AND EXISTS (SELECT 1 FROM faults WHERE kind = 'rolling_restart')"
                      "   AND EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'events' AND instr(sql, 'roll_done'))"
                      "   AND e.what & %d IN (%d, %d, %d, %d)"
                      "   AND (e.what >> %d) - 1 IN (SELECT id FROM faults WHERE kind = 'rolling_restart')"
                      "  GROUP BY p.id, e.what >> %d)"
                      " SELECT e.policy, fault, kind, time_s, broker, topic || '/' || partition"
                      " FROM last CROSS JOIN events e ON e.policy = last.policy AND e.trial = 0 AND e.seq = last.seq"
                      " WHERE kind <> 'roll_done' LIMIT %d",
                      (1 << FL_CODE_BITS) - 1, FL_EVENT_FAULT, FL_EVENT_ROLL_BLOCKED, FL_EVENT_ROLL_ABANDONED,
                      FL_EVENT_ROLL_DONE, FL_FAULT_SHIFT, FL_FAULT_SHIFT, MOST_TOLD);
    while (fl_db_step(db, rows)) {
        g_ptr_array_add(sentences, say_roll(rows, several_policies, several_trials));
    }
    add_mishaps(db, several_policies, several_trials, sentences);
    add_bad_endings(db, several_policies, several_trials, sentences);
    g_ptr_array_add(sentences, NULL);
    return (char **)g_ptr_array_free(sentences, FALSE);
}
