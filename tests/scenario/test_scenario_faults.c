#include "tests/support/load.h"

#define SIX_BROKERS                                                  \
    "cluster: {racks: {/x/a: [1, 4], /x/b: [2, 5], /y/c: [3, 6]}}\n" \
    "topics: [{name: a, assignment: [[1, 2], [2, 3]], rate: 1/s}, {name: b, assignment: [[3, 1]], rate: 1/s}]\n"

static fl_study *with_faults(const char *faults, const char *override) {
    return fl_load(REQUEST(fl_format_text(SIX_BROKERS "faults: [%s]", faults), override ? override : "seed=1"));
}

static const char *target(const char *keys, const char *override) {
    g_autoptr(fl_study) study = with_faults(fl_format_text("{at: 1m, for: 1m, %s}", keys), override);
    const fl_target *found = &study->policies->faults->target;
    const char *const scopes[] = {"nodes", "racks", "zones"}, *const picks[] = {"all", "each", "random", "active",
                                                                                "leader"};
    const char *text = fl_format_text("%s %d of %s", picks[found->pick], found->count, scopes[found->scope]);
    for (int32_t i = 0; i < found->member_count; i++) {
        text = fl_format_text("%s %d", text, found->members[i]);
    }
    return text;
}

static void a_target_is_an_id_a_list_or_a_way_to_pick(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"broker: 2", "all 1 of nodes 1"},
        {"broker: [3, 1, 3]", "all 1 of nodes 2 0"},
        {"broker: each", "each 1 of nodes 0 1 2 3 4 5"},
        {"broker: {random: [1, 2, 6]}, count: 2", "random 2 of nodes 0 1 5"},
        {"controller: all", "all 1 of nodes 6 7 8"},
        {"controller: [1, 1003]", "all 1 of nodes 6 8"},
        {"controller: active", "active 1 of nodes"},
        {"node: all", "all 1 of nodes 0 1 2 3 4 5 6 7 8"},
        {"rack: /y/c", "all 1 of racks 2"},
        {"rack: random", "random 1 of racks 0 1 2"},
        {"zone: [/y, x]", "all 1 of zones 1 0"},
        {"leader_of: b/0", "leader 1 of nodes"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_string_equal(target(fl_format_text("kind: crash, %s", cases[i][0]), NULL), cases[i][1]);
    }
    assert_string_equal(target("kind: crash, controller: 2", "cluster.controllers.combined=true"), "all 1 of nodes 1");
    assert_string_equal(target("name: f, kind: crash, broker: random, count: 2", "faults.f.rack=each"),
                        "each 1 of racks 0 1 2");
    assert_string_equal(target("kind: rolling_restart", NULL), "all 1 of nodes 0 1 2 3 4 5");
    assert_string_equal(target("kind: rolling_restart, zone: x", NULL), "all 1 of nodes 0 1 3 4");
}

static void a_fault_comes_once_by_the_calendar_or_at_random(void **state) {
    (void)state;
    g_autoptr(fl_study) study = with_faults(
        "{kind: stop, broker: 1, at: 90s, until: 2m}, {kind: stop, broker: 1, every: 7d, for: forever},"
        "{kind: stop, broker: 1, at: 1h, every: 7d, for: 1m}, {name: f, kind: stop, broker: 1, at: 1h, for: 1m}",
        "faults.f.mtbf=30d");
    const fl_fault *faults = study->policies->faults;
    assert_true(faults[0].at == 90 * FL_SECOND && !faults[0].every &&
                fl_quantile(&faults[0].duration, 0.1) == 30 * FL_SECOND);
    assert_true(faults[1].at == 7 * FL_DAY && faults[1].every == 7 * FL_DAY &&
                fl_quantile(&faults[1].duration, 0.1) == FL_NEVER);
    assert_true(faults[2].at == FL_HOUR && faults[2].every == 7 * FL_DAY && !faults[2].random);
    assert_true(faults[3].random && faults[3].mtbf.kind == FL_EXPONENTIAL && faults[3].mtbf.scale == 30 * FL_DAY);
}

static void every_distribution_has_the_mean_written_and_scales_with_failure_scale(void **state) {
    (void)state;
    const char *const of_ten_days[] = {
        "10d",
        "{fixed: 10d}",
        "{exponential: 10d}",
        "{exponential: {mean: 10d}}",
        "{uniform: [5d, 15d]}",
        "{weibull: {mean: 10d, shape: 0.7}}",
        "{weibull: {scale: 5d, shape: 0.5}}",
        "{lognormal: {mean: 10d, sigma: 1}}",
        "{lognormal: {median: 6.0653066d, sigma: 1}}",
        "{gamma: {mean: 10d, shape: 3}}",
        "{gamma: {scale: 2d, shape: 5}}",
        "{empirical: [25d, 1d, 4d]}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(of_ten_days); i++) {
        g_autoptr(fl_study) study =
            with_faults(fl_format_text("{kind: crash, broker: 1, mtbf: %s, for: %s}", of_ten_days[i], of_ten_days[i]),
                        "failure_scale=4");
        assert_between(fl_mean_us(&study->policies->faults->duration) / FL_DAY, 9.9999, 10.0001);
        assert_between(fl_mean_us(&study->policies->faults->mtbf) / FL_DAY, 2.4999, 2.5001);
        assert_contains(study->caveats->pdata[0], "Every failure rate is 4 times");
    }
    g_autoptr(fl_study) calm = with_faults("{kind: crash, broker: 1, mtbf: 1d, for: 1m}", "failure_scale=0");
    assert_false(calm->policies->faults->enabled);
}

static void an_unnamed_fault_keeps_its_name_when_others_go(void **state) {
    (void)state;
    const char *often = "{kind: crash, broker: each, mtbf: 1d, for: 1m}",
               *seldom = "{for: {exponential: 1h}, mtbf: 1y, broker: each, kind: crash}";
    g_autoptr(fl_study) all = with_faults(fl_format_text("%s, %s, %s", often, seldom, often), NULL),
                        one = with_faults(seldom, NULL);
    assert_string_equal(one->policies->faults->name, "crash broker each mtbf 1y for exponential 1h");
    assert_string_equal(all->policies->faults[1].name, one->policies->faults->name);
    assert_string_equal(all->policies->faults[2].name, "crash broker each mtbf 1d for 1m #2");
}

static void a_fault_that_is_switched_off_need_not_fit_the_cluster(void **state) {
    (void)state;
    const char *text =
        "cluster: {brokers: 3}\n" ONE_TOPIC "faults: [{name: pdu, kind: power_loss, rack: each, mtbf: 1y, for: 1h}]";
    assert_contains(fl_refusal(JUST(text)),
                    "test.yaml:3: this fault needs the racks, and broker 1's is unknown; give "
                    "cluster.racks, or leave the fault out with --set 'faults.pdu.enabled=false'");
    assert_contains(fl_loaded(REQUEST(text, "faults.pdu.enabled=false")), "fault pdu: power_loss enabled=0");
}

static void each_kind_has_its_own_keys(void **state) {
    (void)state;
    g_autoptr(fl_study) study = with_faults("{kind: isolate, broker: 1, from: clients, at: 1m, for: 1m},"
                                            "{kind: isolate, broker: 1, at: 1m, for: 1m},"
                                            "{kind: slow, broker: 3, partition: a/1, speed: 10%, at: 1m, for: 1m},"
                                            "{kind: dir_failure, broker: 1, dir: 1, wiped: no, at: 1m, for: 1m},"
                                            "{kind: rolling_restart, by: rack, wait_for_isr: false, delay: 2m, at: 1m},"
                                            "{kind: elect, type: unclean, topics: b, partitions: a/1, at: 1m},"
                                            "{kind: elect, at: 1m},"
                                            "{kind: set, topics: [b], config: {log.retention.hours: 1}, at: 1m}",
                                            "cluster.log_dirs=2");
    const fl_fault *faults = study->policies->faults;
    assert_true(faults[0].isolate.from == FL_FROM_CLIENTS && faults[1].isolate.from == 7);
    assert_true(faults[2].slow.partition == 1 && faults[2].slow.speed == 0.1);
    assert_true(faults[3].dir_failure.dir == 1 && !faults[3].dir_failure.wiped);
    assert_true(faults[4].rolling_restart.by_rack && !faults[4].rolling_restart.wait_for_isr &&
                faults[4].rolling_restart.delay == 2 * FL_MINUTE);
    assert_true(faults[5].elect.unclean && faults[5].elect.partition_count == 2 && faults[5].elect.partitions[0] == 1);
    assert_true(!faults[6].elect.unclean && !faults[6].elect.partitions);
    const fl_patch *patch = faults[7].set.patches;
    assert_true(faults[7].set.patch_count == 1 && patch->topic == 1 && patch->value == 3600000);
    assert_int_equal(patch->offset, offsetof(fl_topic_config, retention_ms));
    assert_int_equal(study->warnings->len, 0);
}

static void a_plan_is_read_beside_the_scenario_and_gives_slots_to_new_brokers(void **state) {
    (void)state;
    fl_shell(0, "mkdir ops");
    fl_write_file("ops/plan.json",
                  "{\"version\":1,\"partitions\":[{\"topic\":\"a\",\"partition\":0,\"replicas\":[5,2,6]}]}");
    fl_write_file("ops/move.yaml", SIX_BROKERS "faults:\n"
                                               "  - {kind: reassign, plan: plan.json, throttle: 5MB/s, at: 1m}\n"
                                               "  - {kind: reassign, assignment: {a/0: [4, 5]}, at: 1h}\n");
    const char *text = fl_loaded((fl_study_request){.path = "ops/move.yaml"});
    assert_contains(text, "a/0 slots=[1,2,5,6,4] replicas=2 rate=0.5\na/1 slots=[2,3] ");
    assert_contains(text, "5e+06 0 0 0 to=[5,2,6]\n");
    assert_contains(text, "inf 0 0 0 to=[4,5]\n");
    assert_contains(fl_refusal((fl_study_request){.path = "ops/move.yaml",
                                                  .overrides = (const char *[]){"cluster.brokers=5", NULL}}),
                    "ops/move.yaml:4: ops/plan.json: a/0: there is no broker 6");
}

static const char *history(const char *csv, const char *more) {
    fl_write_file("incidents.csv", csv);
    return fl_format_text(SIX_BROKERS "history: incidents.csv\n%s", more);
}

static const char clean_csv[] = "name,start,end,kind,broker\n"
                                "disk,2026-03-14 10:00:00,2026-03-14 10:42:00,disk_loss,1\n"
                                "patch,2026-03-14 11:00:00,2026-03-14 11:05:00,stop,\"2,3\"\n"
                                "patch,2026-03-14 12:00:00,2026-03-14 12:05:00,stop,4\n";

static void history_sets_the_clock_and_the_duration(void **state) {
    (void)state;
    g_autoptr(fl_study) study =
        fl_load(JUST(history(clean_csv, "policies: {as_was: , unpatched: {faults.patch.enabled: false}}")));
    g_autofree char *start = g_date_time_format_iso8601(study->start);
    assert_string_equal(start, "2026-03-14T09:50:00Z");
    assert_int_equal(study->duration, 195 * FL_MINUTE);
    const fl_fault *faults = study->policies[0].faults, *without = study->policies[1].faults;
    assert_true(faults[0].kind == FL_FAULT_DISK_LOSS && faults[0].at == 10 * FL_MINUTE &&
                faults[0].duration.scale == 42 * FL_MINUTE);
    assert_true(faults[1].target.member_count == 2 && faults[1].enabled && faults[2].enabled);
    assert_true(without[0].enabled && !without[1].enabled && !without[2].enabled);

    const char *text = fl_loaded(JUST(history(clean_csv, "start: 2026-03-14T09:00:00+09:00")));
    assert_contains(text, "start=2026-03-14T09:00:00+09\n");
    assert_contains(text, " at=3600.000000 ");
}

static void history_as_a_spreadsheet_saves_it_gives_the_same_study(void **state) {
    (void)state;
    const char *clean = fl_loaded(JUST(history(clean_csv, "")));
    const char *saved = "\uFEFFIncidents, first quarter;;;;\r\n;;;;\r\n"
                        " Name ;Start Time;END;Kind;Broker;\r\n"
                        "disk;2026/3/14 10:00;2026/3/14 10:42;Disk loss;1.0;\r\n"
                        ";;;;\r\n\r\n"
                        "\"patch\";2026-03-14T11:00:00Z;2026-03-14 11:05 AM; stop ;2 3\r\n"
                        "Name;Start Time;END;Kind;Broker\r\n"
                        "patch;2026-03-14 12:00 PM;2026-03-14 12:05;STOP;4";
    assert_string_equal(fl_loaded(JUST(history(saved, ""))), clean);
    assert_contains(fl_loaded(JUST(history("at,for,kind,rack,ticket\n1m,5m,crash,/x/a,\"two\nlines\"", ""))),
                    "warning incidents.csv:1: the column 'ticket' is no key of a fault");
}

static void a_date_with_its_year_last_is_read_if_the_file_shows_the_order(void **state) {
    (void)state;
    const char *const cases[][2] = {{"03/04/2026", "14/04/2026"},
                                    {"4/3/2026", "4/14/2026"},
                                    {"03.04.2026", "2026-04-14"},
                                    {"3 Apr 2026", "\"April 14, 2026\""}};
    const char *clean = fl_loaded(
        JUST(history("name,start,kind,broker,for\na,2026-04-03 10:00,stop,1,1m\na,2026-04-14 10:00,stop,1,1m", "")));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *csv =
            fl_format_text("```csv\nname,start,kind,broker,for\na,%s 10:00,stop,1,1m\nA.,%s 10:00,stop,1,1m\n```",
                           cases[i][0], cases[i][1]);
        assert_string_equal(fl_loaded(JUST(history(csv, ""))), clean);
    }
    assert_contains(fl_refusal(JUST(history("start,kind\n14/04/2026,stop\n04/14/2026,stop\n03/04/2026,stop", ""))),
                    "incidents.csv:4: at: '03/04/2026' is not a date");
}

static void a_bad_row_of_history_is_refused_by_its_line(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"when,what\n", "incidents.csv:1: no row names the columns kind and start"},
        {"start,kind\n", "there is no incident under the header"},
        {"start,time,kind\n", "incidents.csv:1: the column 'time' says what an earlier one does"},
        {"start,kind,broker\n\n03/04/2026 10:00,crash,1",
         "incidents.csv:3: at: '03/04/2026 10:00' is not a date and time that can be read in only one way"},
        {"start,kind,broker\n1m,crash,1,2", "incidents.csv:2: this row has more cells than the header"},
        {"start,kind,broker,note\n1m,crash,1,\"a\nb\"\n2m,crash,9", "incidents.csv:4: broker: there is no broker 9"},
        {"start,kind,broker\n1m,\"crash,1", "incidents.csv:2: a quote in this row is never closed"},
        {"start,end,kind,broker\n2026-03-14 10:00,2026-03-14 09:55,crash,1",
         "incidents.csv:2: this fault ends before it starts"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_contains(fl_refusal(JUST(history(cases[i][0], ""))), cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_target_is_an_id_a_list_or_a_way_to_pick),
        folder_test(a_fault_comes_once_by_the_calendar_or_at_random),
        folder_test(every_distribution_has_the_mean_written_and_scales_with_failure_scale),
        folder_test(an_unnamed_fault_keeps_its_name_when_others_go),
        folder_test(a_fault_that_is_switched_off_need_not_fit_the_cluster),
        folder_test(each_kind_has_its_own_keys),
        folder_test(a_plan_is_read_beside_the_scenario_and_gives_slots_to_new_brokers),
        folder_test(history_sets_the_clock_and_the_duration),
        folder_test(history_as_a_spreadsheet_saves_it_gives_the_same_study),
        folder_test(a_date_with_its_year_last_is_read_if_the_file_shows_the_order),
        folder_test(a_bad_row_of_history_is_refused_by_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
