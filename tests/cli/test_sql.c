/* `sql`: the named queries, the cookbook of docs/sql.md, and that nothing is ever changed. */
#include <string.h>

#include "analysis/store/queries.h"
#include "sim/cluster/record.h"
#include "tests/support/program.h"

#define RUN "faultline run '" STORMY "' "

static const char *manual(void) {
    return fl_shell(0, "cat '" FAULTLINE_SOURCE_DIR "/docs/sql.md'").out;
}

static const char *trial_with_loss(void) {
    return fl_format_text("--policy unclean --trial %s",
                          fl_rows("a.db", "SELECT min(trial) FROM trials WHERE policy = 'unclean' AND lost > 0"));
}

static void each_named_query_is_listed_and_gives_rows(void **state) {
    (void)state;
    fl_shell(0, RUN "-o a.db && " RUN "--record totals -o totals.db");
    const char *list = fl_shell(0, "faultline sql").out;
    for (const fl_named_query *query = fl_named_queries; query->name; query++) {
        assert_contains(list, query->summary);
        assert_contains(manual(), fl_format_text("| `%s` |", query->name));
        const char *arguments =
            fl_format_text("%s %s --format json", query->name, query->of_one_trial ? trial_with_loss() : "");
        const char *rows = fl_shell(0, "faultline sql a.db %s", arguments).out;
        assert_contains(rows, "{");
        if (query->of_one_trial) {
            assert_string_equal(fl_shell(0, "faultline sql totals.db %s", arguments).out, rows);
        }
    }
}

static double total_of(const char *query, int column) {
    return g_ascii_strtod(fl_shell(0,
                                   "faultline sql a.db %s --policy unclean --format csv | "
                                   "awk -F, 'NR > 1 {s += $%d} END {printf \"%%.12g\", s}'",
                                   query, column)
                              .out,
                          NULL);
}

static void means_cover_every_trial_and_follow_its_weight(void **state) {
    (void)state;
    fl_shell(0, RUN "--plain --record totals -o a.db");
    double lost = fl_number("a.db", "SELECT avg(lost) FROM trials WHERE policy = 'unclean'");
    double unwritable_s = fl_number("a.db", "SELECT avg(unwritable) * 10 * 86400 FROM trials WHERE policy = 'unclean'");
    assert_between(total_of("causes", 5) / lost, 0.999999, 1.000001);
    assert_between(total_of("topics", 4) / lost, 0.999999, 1.000001);
    assert_between(total_of("outage-lengths", 4) / unwritable_s, 0.999999, 1.000001);
    fl_rows("a.db", "UPDATE trial_rows SET weight = 1.0 / (1 + trial)");
    double chance = fl_number("a.db", "SELECT avg(weight * (lost > 0)) FROM trials WHERE policy = 'unclean'");
    const char *any_loss =
        fl_shell(0, "faultline sql a.db loss-sizes --format csv | grep ^unclean,1, | cut -d, -f4").out;
    assert_between(g_ascii_strtod(any_loss, NULL) / chance, 0.999999, 1.000001);
}

static void the_cookbook_works(void **state) {
    (void)state;
    fl_shell(0, RUN "--outages -o a.db");
    g_auto(GStrv) blocks = g_strsplit(manual(), "```sql\n", -1);
    assert_true(g_strv_length(blocks) > 8);
    for (char **block = blocks + 1; *block; block++) {
        *strstr(*block, "```") = '\0';
        if (!*fl_rows("a.db", "%s", *block)) {
            fail_msg("no rows from %s", *block);
        }
    }
}

static void the_manual_names_every_column_kind_and_reason(void **state) {
    (void)state;
    fl_shell(0, RUN "-o a.db");
    const char *schema = fl_shell(0, "faultline sql a.db schema --format csv | tail -n +2").out;
    g_auto(GStrv) names = g_strsplit_set(schema, ", \"\n", -1);
    const char *text = manual();
    for (char **name = names; *name; name++) {
        assert_contains(text, **name ? fl_format_text("`%s`", *name) : "");
    }
    for (int kind = 0; kind < FL_EVENT_KIND_COUNT; kind++) {
        assert_contains(text, fl_format_text("`%s`", fl_event_kind_names[kind]));
    }
    for (int reason = FL_REASON_NONE + 1; reason < FL_REASON_COUNT; reason++) {
        assert_contains(text, fl_format_text("`%s`", fl_reason_names[reason]));
    }
}

static void look_ups_scan_no_large_table(void **state) {
    (void)state;
    fl_shell(0, RUN "-o a.db");
    const char *queries[] = {
        "* FROM events WHERE policy = 'clean' AND trial = 3 ORDER BY seq",
        "* FROM gauges WHERE policy = 'clean' AND trial = 3",
        "* FROM incidents WHERE policy = 'clean' AND trial = 3",
        "* FROM incidents JOIN losses ON incident = id WHERE id = 5",
    };
    for (size_t index = 0; index < G_N_ELEMENTS(queries); index++) {
        assert_null(strstr(fl_rows("a.db", "EXPLAIN QUERY PLAN SELECT %s", queries[index]), "SCAN"));
    }
    assert_contains(fl_rows("a.db", "EXPLAIN QUERY PLAN SELECT c.kind FROM events e JOIN events c "
                                    "ON c.policy = e.policy AND c.trial = e.trial AND c.seq = e.cause"),
                    "SEARCH q USING INTEGER PRIMARY KEY (rowid=?)");
}

static void parameters_are_values(void **state) {
    (void)state;
    fl_shell(0, RUN "--plain -o a.db");
    assert_string_equal(fl_shell(0, "faultline sql a.db 'SELECT :policy AS p, :trial + 1 AS t; -- done' --policy clean "
                                    "--trial 010 --format csv")
                            .out,
                        "p,t\nclean,11\n");
    assert_string_equal(fl_shell(0, "faultline sql a.db history --topic logs --partition 2 --format csv | "
                                    "cut -d, -f3,4 | uniq")
                            .out,
                        "topic,partition\nlogs,2\n");
}

static void all_but_reading_is_refused(void **state) {
    (void)state;
    fl_shell(0, RUN "--plain -o a.db && cp a.db before.db");
    const char *cases[][2] = {
        {"'DELETE FROM estimates'", "only reads"},
        {"'DELETE FROM estimates RETURNING *'", "only reads"},
        {"'PRAGMA journal_mode = WAL'", "only reads"},
        {"'PRAGMA user_version = 9'", "only reads"},
        {"\"ATTACH 'b.db' AS b\"", "only reads"},
        {"\"VACUUM INTO 'b.db'\"", "only reads"},
        {"'SELECT 1; DROP TABLE run'", "one statement"},
        {"'SELECT lots FROM trials'", "schema"},
        {"\"SELECT json('{')\"", "JSON"},
        {"'SELECT :other'", ":policy"},
        {"''", "empty"},
        {"worst", "no query named"},
        {"policies --trial 1", "no effect"},
        {"history --topic nope", "no such topic"},
        {"history --topic logs --partition 4", "no such topic and partition"},
        {"causes --policy nope", "'clean'"},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        fl_output output = fl_shell(2, "faultline sql a.db %s", cases[index][0]);
        assert_contains(output.err, cases[index][1]);
        assert_string_equal(output.out, "");
    }
    assert_string_equal(fl_shell(0, "cmp a.db before.db && ls").out, "a.db\nbefore.db\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(each_named_query_is_listed_and_gives_rows),
        folder_test(means_cover_every_trial_and_follow_its_weight),
        folder_test(the_cookbook_works),
        folder_test(the_manual_names_every_column_kind_and_reason),
        folder_test(look_ups_scan_no_large_table),
        folder_test(parameters_are_values),
        folder_test(all_but_reading_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
