/* `run` and `replay`: the same rows however they are reached, the size limit, and refusals. */
#include <string.h>

#include "tests/support/program.h"

#define RUN "faultline run '" STORMY "' --plain "
#define METRICS                                                                                      \
    "SELECT policy, trial, offline, unwritable, unreadable, longest_outage_s, acked, failed, lost, " \
    "elections, unclean_elections, changes, events FROM trials ORDER BY 1, 2"

static void the_contract_tables_agree_with_each_other(void **state) {
    (void)state;
    fl_output output = fl_shell(0, RUN "-o a.db");
    assert_contains(output.out, "unclean");
    assert_contains(output.err, "faultline explain a.db");
    assert_string_equal(fl_shell(0, "ls").out, "a.db\n");
    assert_string_equal(fl_rows("a.db", "SELECT count(*), min(trial), min(weight), min(recorded) FROM trials"),
                        "24|0|1.0|events");
    assert_true(fl_number("a.db", "SELECT sum(lost) FROM trials") > 0);
    const char *equal[][2] = {
        {"sum(events) FROM trials", "count(*) FROM events"},
        {"sum(lost) FROM trials", "sum(lost) FROM incidents"},
        {"sum(lost) FROM trials", "sum(records) FROM losses"},
        {"sum(lost) FROM trials", "sum(lost) FROM group_trials"},
        {"sum(lost) FROM trials", "sum(records) FROM events WHERE kind = 'loss'"},
        {"sum(elections) FROM trials", "count(*) FROM events WHERE kind LIKE '%election'"},
        {"count(cause) FROM events", "count(*) FROM events e JOIN events c ON c.policy = e.policy "
                                     "AND c.trial = e.trial AND c.seq = e.cause AND c.time_s <= e.time_s"},
        {"count(*) FROM events WHERE leader IS NOT NULL", "count(*) FROM events, json_each(isr) WHERE value = leader"},
        {"round(avg(lost), 3) FROM trials WHERE policy = 'unclean'",
         "round(mean, 3) FROM estimates WHERE policy = 'unclean' AND metric = 'lost'"},
        {"round(sum(iif(policy = 'clean', -offline, offline)) / 12, 9) FROM trials",
         "round(mean, 9) FROM differences WHERE baseline = 'clean' AND metric = 'offline'"},
        {"round(avg(failed), 3) FROM group_trials WHERE policy = 'clean' AND topic_group = 'payments'",
         "round(mean, 3) FROM group_estimates WHERE policy = 'clean' AND topic_group = 'payments' AND metric = "
         "'failed'"},
        {"2 * 10", "count(*) FROM partitions"},
        {"2 * 4", "count(*) FROM brokers WHERE rack LIKE 'rack-_'"},
    };
    for (size_t pair = 0; pair < G_N_ELEMENTS(equal); pair++) {
        assert_string_equal(fl_rows("a.db", "SELECT %s", equal[pair][0]), fl_rows("a.db", "SELECT %s", equal[pair][1]));
    }
}

static void policies_meet_the_same_faults(void **state) {
    (void)state;
    fl_shell(0, RUN "-o a.db");
    const char *faults = "SELECT trial, time_s, fault, broker FROM events WHERE kind = 'fault' AND policy =";
    assert_true(strlen(fl_rows("a.db", "%s 'clean'", faults)) > 1000);
    assert_string_equal(fl_rows("a.db", "%s 'clean'", faults), fl_rows("a.db", "%s 'unclean'", faults));
}

static void rows_do_not_depend_on_threads(void **state) {
    (void)state;
    fl_shell(0,
             RUN "--trials 60 --jobs 1 -o 1.db && " RUN "--trials 60 --jobs 7 -o 7.db && " RUN "--seed 2 -o other.db");
    fl_assert_same_results("1.db", "7.db");
    assert_string_not_equal(fl_rows("1.db", METRICS " LIMIT 12"), fl_rows("other.db", METRICS " LIMIT 12"));
}

static void metrics_do_not_depend_on_what_is_recorded(void **state) {
    (void)state;
    fl_shell(0, "for level in events incidents totals; do " RUN "--record $level -o $level.db || exit; done");
    fl_assert_same_rows("events.db", "incidents.db", METRICS "; SELECT * FROM incidents; SELECT * FROM losses");
    fl_assert_same_rows("events.db", "totals.db", METRICS "; SELECT * FROM estimates; SELECT * FROM group_differences");
    assert_string_equal(fl_rows("incidents.db", "SELECT count(*) FROM events"), "0");
    assert_string_equal(fl_rows("totals.db", "SELECT count(*) FROM incidents"), "0");
}

static void replay_gives_what_recording_gave(void **state) {
    (void)state;
    const char *options[] = {"", "--outages"};
    for (size_t option = 0; option < G_N_ELEMENTS(options); option++) {
        fl_shell(0, RUN "%s -o all.db --force && " RUN "%s --record totals -o some.db --force", options[option],
                 options[option]);
        fl_shell(0, "faultline replay some.db --policy unclean --trial 9 && faultline replay some.db --trial 2");
        assert_contains(fl_shell(0, "faultline replay some.db --policy unclean --trial 9").err, "already");
        assert_string_equal(
            fl_rows("some.db", "SELECT policy, trial FROM trials WHERE recorded = 'events' ORDER BY 2, 1"),
            "clean|2\nunclean|2\nunclean|9");
        const char *views[] = {"events", "gauges", "incidents", "losses JOIN incidents ON id = incident"};
        for (size_t view = 0; view < G_N_ELEMENTS(views); view++) {
            fl_assert_same_rows("all.db", "some.db",
                                fl_format_text("SELECT * FROM %s WHERE trial = 2 OR (trial = 9 AND policy = 'unclean') "
                                               "ORDER BY 1, 2, 3, 4",
                                               views[view]));
        }
        assert_int_equal(fl_number("some.db", "SELECT count(*) FROM events WHERE kind = 'outage'") > 0, option);
    }
    assert_contains(fl_shell(2, "faultline replay some.db --trial 12").err, "trials 0 to 11");
    assert_contains(fl_shell(2, "faultline replay some.db --policy dirty").err, "'clean', 'unclean'");
}

static void the_size_limit_keeps_less_of_later_trials(void **state) {
    (void)state;
    assert_contains(fl_shell(0, RUN "--trials 1000 --max-size 2MB -o a.db").err, "--max-size");
    fl_shell(0, RUN "--trials 1000 --max-size 2MB --jobs 3 -o b.db && " RUN "--trials 1000 --record totals -o c.db");
    assert_between(g_ascii_strtod(fl_shell(0, "wc -c <a.db").out, NULL), 1.35e6, 2e6);
    assert_string_equal(fl_rows("a.db", "SELECT recorded, count(*) = 2 * (max(trial) - min(trial) + 1) FROM trials "
                                        "GROUP BY 1 ORDER BY min(trial)"),
                        "events|1\nincidents|1\ntotals|1");
    assert_string_equal(fl_rows("a.db", "SELECT count(*) FROM event_rows"),
                        fl_rows("a.db", "SELECT sum(events) FROM trials WHERE recorded = 'events'"));
    fl_assert_same_results("a.db", "b.db");
    fl_assert_same_rows("a.db", "c.db", METRICS);
    assert_contains(fl_shell(0, "faultline sql a.db 'SELECT count(*) FROM events'").err, "only some trials");
    assert_contains(fl_shell(0, "faultline sql a.db 'SELECT count(*) FROM losses'").err, "only some trials");
    assert_string_equal(fl_shell(0, "faultline sql a.db 'SELECT count(*) FROM trials'").err, "");
}

static void a_trial_larger_than_the_limit_leaves_no_events(void **state) {
    (void)state;
    fl_shell(0, RUN "--trials 2 --set duration=1y --max-size 2MB -o a.db");
    assert_true(fl_number("a.db", "SELECT min(events) FROM trials") > 20000);
    assert_string_equal(fl_rows("a.db", "SELECT count(*) FROM event_rows"), "0");
    assert_between(g_ascii_strtod(fl_shell(0, "wc -c <a.db").out, NULL), 0, 2e6);
}

static void the_file_is_enough_to_run_again(void **state) {
    (void)state;
    fl_shell(0, RUN "--seed 77 --set acks=1 --trials 3 -o a.db && faultline sql a.db scenario >again.yaml");
    fl_shell(0, "faultline run again.yaml --plain && faultline run again.yaml --plain");
    fl_assert_same_results("a.db", "again.db");
    fl_assert_same_results("a.db", "again-2.db");
}

static void bad_input_writes_nothing(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"--jobs 0", "--jobs"},
        {"--trials many", "many"},
        {"--record all", "totals"},
        {"--max-size 2", "--max-size"},
        {"--set acsk=1", "acks"},
        {"--format xml", "json"},
        {"--resume --force", "only one"},
        {"--resume", "-o"},
        {"--cluster missing.yaml", "missing.yaml"},
        {"-o no/such/a.db", "no/such"},
        {"-o .", "not a plain file"},
        {"extra", "unexpected"},
        {"--set replication.factor=9", "replica"},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        fl_output output = fl_shell(2, RUN "%s", cases[index][0]);
        assert_contains(output.err, cases[index][1]);
        assert_string_equal(output.out, "");
        assert_string_equal(fl_shell(0, "ls -A").out, "");
    }
}

static void results_are_replaced_only_on_request_and_by_a_run_that_starts(void **state) {
    (void)state;
    fl_shell(0, RUN "-o a.db && cp a.db old.db && cp '" STORMY "' own.yaml");
    assert_contains(fl_shell(2, RUN "-o a.db").err, "--force");
    fl_shell(2, RUN "-o a.db --force --set acks=7");
    fl_shell(1, "ulimit -f 64; " RUN "-o a.db --force");
    fl_shell(2, "faultline run own.yaml -o own.yaml --force");
    fl_shell(0, "cmp a.db old.db && cmp own.yaml '" STORMY "'");
    fl_shell(0, RUN "-o a.db --force --trials 2");
    assert_string_equal(fl_rows("a.db", "SELECT count(*) FROM trials"), "4");
    assert_string_equal(fl_shell(0, "ls -A").out, "a.db\nold.db\nown.yaml\n");
}

static void results_are_not_taken_for_a_scenario(void **state) {
    (void)state;
    fl_shell(0, RUN "--trials 1 -o a.db");
    const char *commands[] = {"run", "check", "advise", "sensitivity"};
    for (size_t index = 0; index < G_N_ELEMENTS(commands); index++) {
        assert_contains(fl_shell(2, "faultline %s a.db", commands[index]).err, "a.db holds results");
    }
    fl_shell(0, "faultline sql a.db scenario | faultline check /dev/stdin");
}

static void a_program_that_was_copied_says_what_it_lacks(void **state) {
    (void)state;
    fl_shell(0, "mkdir bin && cp \"$(command -v faultline)\" bin/copy && ln -s \"$(command -v faultline)\" bin/link");
    assert_contains(fl_shell(2, "bin/copy list").err, "cmake --install");
    assert_contains(fl_shell(2, "bin/copy run '" STORMY "' --profile cloud").err, "cmake --install");
    assert_contains(fl_shell(0, "bin/link list").out, "cloud");
}

static void policies_that_never_differ_take_one_line(void **state) {
    (void)state;
    fl_write_file("s.yaml", "cluster: {brokers: 1}\ntopics: [{name: a}]\npolicies: {one: , two: }\ntrials: 5\n"
                            "faults: [{kind: crash, broker: 1, mtbf: 30d, for: 1m}]");
    assert_contains(fl_shell(0, "faultline run s.yaml --plain").out, "available and durable in every trial.\n\n");
}

static void odd_file_names_are_just_names(void **state) {
    (void)state;
    const char *names[] = {":memory:", "file:a.db?mode=memory", "50% #1 결과.db"};
    for (size_t index = 0; index < G_N_ELEMENTS(names); index++) {
        fl_shell(0, RUN "--trials 1 -o '%s' && test -s '%s'", names[index], names[index]);
        assert_contains(fl_shell(0, "faultline sql '%s' 'SELECT 40 + count(*) FROM trials'", names[index]).out, "42");
    }
}

static void each_command_has_help_with_an_example(void **state) {
    (void)state;
    const char *commands[] = {"run", "sql", "describe", "replay"};
    for (size_t index = 0; index < G_N_ELEMENTS(commands); index++) {
        assert_contains(fl_shell(0, "faultline %s --help", commands[index]).out,
                        fl_format_text("Examples:\n  faultline %s ", commands[index]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(the_contract_tables_agree_with_each_other),
        folder_test(policies_meet_the_same_faults),
        folder_test(rows_do_not_depend_on_threads),
        folder_test(metrics_do_not_depend_on_what_is_recorded),
        folder_test(replay_gives_what_recording_gave),
        folder_test(the_size_limit_keeps_less_of_later_trials),
        folder_test(a_trial_larger_than_the_limit_leaves_no_events),
        folder_test(the_file_is_enough_to_run_again),
        folder_test(bad_input_writes_nothing),
        folder_test(results_are_replaced_only_on_request_and_by_a_run_that_starts),
        folder_test(results_are_not_taken_for_a_scenario),
        folder_test(a_program_that_was_copied_says_what_it_lacks),
        folder_test(policies_that_never_differ_take_one_line),
        folder_test(odd_file_names_are_just_names),
        folder_test(each_command_has_help_with_an_example),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
