/* Default runs, which draw on whole trials and weighted episodes. validate.py measures the same at full size. */
#include <math.h>

#include "tests/support/program.h"

#define HIDDEN FAULTLINE_SOURCE_DIR "/tests/sampling/hidden/"
#define DISASTER "faultline run '" HIDDEN "disaster.yaml' "
#define PAIR "topics: [{name: t, assignment: [[1, 2]], rate: 1/s, record.size: 10B}]\nrecord: totals\ntrials: 20\n"

static double estimate(const char *path, const char *column, const char *metric) {
    return fl_number(path, "SELECT %s FROM estimates WHERE metric = '%s' LIMIT 1", column, metric);
}

/* Twenty trials would see none of these. Each is worked out as if detection and copying took no time. */
static void exact_chances_are_found_whatever_the_faults_remember(void **state) {
    (void)state;
    const double year_h = 8760, scale = 20, dead = -expm1(-pow(1 / scale, 2));
    const struct {
        const char *cluster, *faults;
        double exact;
    } cases[] = {
        /* Either disk dies in the other's 10 hours away: twice that, times the squared hazard 2t / scale^2. */
        {"", "{kind: disk_loss, broker: each, mtbf: {weibull: {scale: 20y, shape: 2}}, for: 10h}",
         2 * 10 / year_h * 4 / 3 / pow(scale, 4)},
        {"", "{kind: disk_loss, broker: each, mtbf: {weibull: {scale: 20y, shape: 2}}, for: forever}", dead * dead},
        {"", "{kind: disk_loss, broker: each, mtbf: 100y, for: forever}", pow(expm1(-0.01), 2)},
        {"", "{kind: stop, broker: 2, at: 1d, every: 100d, for: 10h}, {kind: disk_loss, broker: 1, mtbf: 50y, for: 1m}",
         4 * 10 / year_h / 50},
        {"", "{kind: crash, broker: 2, at: 73d, for: forever}, {kind: disk_loss, broker: 1, mtbf: 1000y, for: 1m}",
         0.8e-3},
        {"", "{kind: disk_loss, broker: random, mtbf: 10y, for: 1m, stagger: 10h}", 0.1 * 0.1 * 10 / year_h / 2},
        {"",
         "{kind: crash, broker: 2, mtbf: 10y, for: 1m, never_back: 10%}, {kind: disk_loss, broker: 1, mtbf: 100y, for: "
         "1m}",
         0.01 * 0.01 / 2},
        {", down: [2]}\nstart: {state: imported", "{kind: disk_loss, broker: 1, mtbf: 1000y, for: 1m}", 1e-3},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        fl_write_file("s.yaml", fl_format_text("cluster: {brokers: 2%s}\n" PAIR "faults: [%s]\n", cases[i].cluster,
                                               cases[i].faults));
        fl_shell(0, "faultline run s.yaml --precision 4%% -o a.db --force");
        print_message("%s\n", cases[i].faults);
        assert_between(estimate("a.db", "mean", "p_loss") / cases[i].exact, 0.92, 1.08);
        assert_between(estimate("a.db", "mean", "p_wipe") / cases[i].exact, 0.9, 1.1);
    }
}

/* An only replica's move stays open after its new broker is elected, so the next replacement keeps that id. */
static void a_replacement_that_never_ends_bears_on_the_rest_of_the_trial(void **state) {
    (void)state;
    const char *run = "faultline run '" HIDDEN "replaced.yaml' --set replication.factor=1";
    fl_shell(0, "%s --plain --trials 10000 -o plain.db && %s --precision 4%% -o a.db", run, run);
    assert_between(estimate("a.db", "mean", "unwritable") / estimate("plain.db", "mean", "unwritable"), 0.94, 1.06);
}

/* With their faults made common, trials see what these scenarios hide. The two intervals, each doubled, must meet. */
static void every_estimate_agrees_with_plain_trials(void **state) {
    (void)state;
    const char *names[] = {"ageing", "calendar", "disaster", "forever", "imported", "masked", "replaced"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *run = fl_format_text("faultline run '" HIDDEN "%s.yaml' --set failure_scale=5 --force", names[i]);
        fl_shell(0, "%s --plain --trials 2000 --seed 7 -o plain.db && %s --trials 50 -o a.db", run, run);
        assert_string_equal(
            fl_rows("a.db", "ATTACH 'plain.db' AS plain; SELECT policy, metric, own.mean, other.mean FROM estimates own"
                            " JOIN plain.estimates other USING (policy, metric) WHERE other.nonzero >= 10"
                            " AND metric NOT IN ('commit_latency_ms', 'acked') AND (2 * own.low - own.mean > 2 * "
                            "other.high - other.mean"
                            " OR 2 * own.high - own.mean < 2 * other.low - other.mean)"),
            "");
        assert_between(estimate("a.db", "mean", "elections") / estimate("plain.db", "mean", "elections"), 0.9, 1.1);
    }
}

/* Nothing shows until the broker next restarts, 10 days later on average; from then on its partition is gone. With
 * r = 1/200 and m = 10/365, the chance is r (1 - m), and the share of the year r (1/2 - m + m^2). */
static void what_follows_lost_metadata_is_counted(void **state) {
    (void)state;
    fl_write_file("s.yaml",
                  "cluster: {brokers: 1, controllers: 1, startup: 0s}\nrecord: totals\ntrials: 20\n"
                  "topics: [{name: t, assignment: [[1]], rate: 1/s, record.size: 10B}]\n"
                  "faults: [{kind: disk_loss, controller: all, mtbf: 200y, for: 1m},"
                  " {kind: stop, broker: 1, mtbf: 10d, for: 1s}, {kind: pause, broker: 1, mtbf: 2y, for: 1s}]\n");
    const char *methods[] = {"", "--rare --trials 3000"};
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++) {
        fl_shell(0, "faultline run s.yaml %s -o a.db --force", methods[i]);
        assert_between(estimate("a.db", "mean", "p_loss") * 200 / 0.9726, 0.9, 1.1);
        assert_between(estimate("a.db", "mean", "unwritable") * 200 / 0.4734, 0.9, 1.1);
    }
}

/* Once its partner is dead, nearly every power cut loses records: many losses in few lives. */
static void losses_that_follow_one_lasting_fault_count_as_one_chance(void **state) {
    (void)state;
    fl_write_file("s.yaml",
                  "cluster: {brokers: 2}\n" PAIR "faults: [{kind: crash, broker: 1, mtbf: 125y, for: forever},"
                  " {kind: power_loss, broker: 2, mtbf: 2d, for: 5m}]\n");
    fl_shell(0, "faultline run s.yaml -o a.db");
    assert_between(estimate("a.db", "mean", "p_loss") * 125, 0.9, 1.1);
    /* Half a year has 91 cuts, and each loses the 5 to 35 s that were not yet written back. */
    assert_between(estimate("a.db", "mean", "lost") * 125 / 91, 5, 35);
}

static void a_study_with_nothing_to_steer_resumes_and_reaches_a_precision(void **state) {
    (void)state;
    fl_write_file("s.yaml", "cluster: {brokers: 2}\n" PAIR
                            "faults: [{kind: crash, broker: 1, mtbf: {uniform: [27d, 33d]}, for: 5m}]\n");
    fl_shell(0, "faultline run s.yaml -o a.db && faultline run s.yaml --trials 22 -o a.db --resume && faultline run "
                "s.yaml --trials 22 -o b.db");
    fl_assert_same_results("a.db", "b.db");
    assert_contains(fl_shell(0, "faultline run s.yaml --set acks=1 --set rate=1000/s --precision 10%% -o c.db").err,
                    "Reached the precision");
}

static void a_run_that_had_no_time_for_pilots_is_resumed_with_them(void **state) {
    (void)state;
    fl_shell(0, DISASTER "--precision 20%% --time-limit 0s -o a.db && " DISASTER
                         "--precision 20%% -o a.db --resume && " DISASTER "--precision 20%% -o b.db");
    fl_assert_same_results("a.db", "b.db");
}

static void the_disaster_is_in_the_mean_and_is_named(void **state) {
    (void)state;
    fl_shell(0, DISASTER "-o a.db");
    double lost = estimate("a.db", "mean", "lost");
    assert_true(lost > 10 * fl_number("a.db", "SELECT avg(lost) FROM trials WHERE policy = 'clean'"));
    assert_between(estimate("a.db", "high", "lost") / lost, 1.05, 1.5);
    assert_between(estimate("a.db", "mean", "p_wipe"), 3e-4, 2e-3);
    assert_string_equal(fl_rows("a.db", "SELECT name FROM breakdowns WHERE policy = 'clean' AND dimension = 'cause'"
                                        " ORDER BY lost DESC LIMIT 1"),
                        "site + disk");
    const char *sums[] = {
        "(SELECT avg(lost) FROM common_parts WHERE policy = 'clean') + sum(weight * lost) FROM episodes WHERE",
        "sum(lost) FROM breakdowns WHERE dimension = 'cause' AND",
        "sum(lost) FROM breakdowns WHERE dimension = 'topic' AND",
        "sum(lost) FROM breakdowns WHERE dimension = 'loss_size' AND"};
    for (size_t i = 0; i < G_N_ELEMENTS(sums); i++) {
        assert_between(fl_number("a.db", "SELECT %s policy = 'clean'", sums[i]) / lost, 0.999999, 1.000001);
    }
    const char *beyond = "SELECT mean FROM loss_chances WHERE policy = 'clean' AND records =";
    assert_true(fl_number("a.db", "%s 0", beyond) == estimate("a.db", "mean", "p_loss"));
    assert_between(fl_number("a.db", "%s 1e7", beyond) / estimate("a.db", "mean", "p_wipe"), 0.8, 1.25);
}

static void bad_years_are_those_of_many_plain_trials(void **state) {
    (void)state;
    fl_shell(0, DISASTER "--trials 20 -o a.db && " DISASTER "--plain --trials 6000 --seed 9 -o plain.db");
    const char *metrics[] = {"unwritable", "longest_outage_s", "lost"};
    for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++) {
        const char *rows = fl_shell(0, "faultline compare a.db --format json").out;
        double level = fl_number("a.db",
                                 "SELECT value ->> 'p95' FROM json_each('%s') WHERE value ->> 'policy' = 'unclean'"
                                 " AND value ->> 'metric' = '%s'",
                                 rows, metrics[i]);
        assert_between(
            fl_number("plain.db", "SELECT avg(%s > %g) FROM trials WHERE policy = 'unclean'", metrics[i], level), 0.035,
            0.065);
    }
    assert_between(estimate("a.db", "mean", "longest_outage_s") / estimate("plain.db", "mean", "longest_outage_s"),
                   0.93, 1.07);
    assert_between(estimate("a.db", "(high - low) / mean", "longest_outage_s"), 0.01, 0.2);
    const char *beyond = "SELECT mean FROM loss_chances WHERE policy = 'unclean' AND records = 1e5";
    assert_between(fl_number("a.db", "%s", beyond) / fl_number("plain.db", "%s", beyond), 0.75, 1.3);
}

static void trials_are_the_same_with_episodes_as_without(void **state) {
    (void)state;
    fl_shell(0,
             DISASTER "--trials 5 --record events -o a.db && " DISASTER "--trials 5 --record events --plain -o b.db");
    fl_assert_same_rows("a.db", "b.db", "SELECT * FROM trials; SELECT * FROM events; SELECT * FROM incidents");
}

static void a_mean_loss_that_nothing_steered_has_no_upper_end(void **state) {
    (void)state;
    fl_shell(0, DISASTER "--plain -o a.db");
    assert_true(isinf(estimate("a.db", "high", "lost")) && estimate("a.db", "high", "p_loss") < 1);
    assert_string_equal(fl_rows("a.db", "SELECT low, high FROM differences WHERE metric = 'lost'"), "-Inf|Inf");
    const char *crowded =
        "faults: [{kind: disk_loss, broker: each, mtbf: 2d, for: 1d}, {kind: pause, broker: 1, every: 30s, for: 1s}]";
    const char *fixed = "faults: [{kind: disk_loss, broker: each, mtbf: {uniform: [9d, 10d]}, for: {exponential: 1d}}]";
    fl_write_file("s.yaml", fl_format_text("cluster: {brokers: 2}\n" PAIR "duration: 20d\n%s\n", crowded));
    assert_contains(fl_shell(0, "faultline run s.yaml --trials 3 -o b.db").err, "no episodes were steered");
    fl_write_file("s.yaml", fl_format_text("cluster: {brokers: 2}\n" PAIR "%s\n", fixed));
    fl_shell(0, "faultline run s.yaml -o c.db");
    assert_true(isinf(estimate("b.db", "high", "lost")) && isinf(estimate("c.db", "high", "lost")));
}

static void rows_do_not_depend_on_threads_or_breaks(void **state) {
    (void)state;
    fl_shell(0, DISASTER "--jobs 1 -o one.db && " DISASTER "--jobs 5 -o five.db");
    fl_assert_same_results("one.db", "five.db");
    fl_shell(0, DISASTER "--trials 7 -o parts.db && " DISASTER "-o parts.db --resume");
    fl_assert_same_results("one.db", "parts.db");
    assert_contains(fl_shell(2, DISASTER "--plain -o parts.db --resume").err, "without --plain");
}

static void a_precision_holds_for_every_figure(void **state) {
    (void)state;
    assert_contains(fl_shell(0, DISASTER "--precision 4%% -o a.db").err, "Reached the precision");
    assert_between(
        fl_number("a.db",
                  "SELECT max((high - low) / 2 / mean / iif(metric = 'lost', 2.5, iif(metric = 'p_loss', 1, 0.5)))"
                  " FROM estimates WHERE metric IN ('lost', 'p_loss', 'unwritable')"),
        0.03, 0.04);
}

static void an_episode_is_explained_replayed_and_shrunk(void **state) {
    (void)state;
    fl_shell(0, DISASTER "-o a.db");
    const char *told = fl_shell(0, "faultline explain a.db --policy clean").out;
    assert_contains(told, "policy 'clean', episode 1000");
    assert_contains(told, "lost its disks");
    const char *episode =
        fl_rows("a.db", "SELECT episode FROM episodes WHERE policy = 'clean' ORDER BY weight * lost DESC LIMIT 1");
    fl_shell(0, "faultline replay a.db --trial %s && faultline describe a.db --trial %s --at 1d", episode, episode);
    assert_string_equal(fl_rows("a.db", "SELECT sum(records) FROM events WHERE policy = 'clean' AND kind = 'loss'"),
                        fl_rows("a.db", "SELECT lost FROM episodes WHERE policy = 'clean' AND episode = %s", episode));
    fl_shell(0, "faultline explain a.db --trial %s --policy clean --shrink -o s.yaml && faultline run s.yaml -o s.db",
             episode);
    assert_true(fl_number("s.db", "SELECT lost FROM trials") > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(exact_chances_are_found_whatever_the_faults_remember),
        folder_test(a_replacement_that_never_ends_bears_on_the_rest_of_the_trial),
        folder_test(every_estimate_agrees_with_plain_trials),
        folder_test(what_follows_lost_metadata_is_counted),
        folder_test(losses_that_follow_one_lasting_fault_count_as_one_chance),
        folder_test(a_study_with_nothing_to_steer_resumes_and_reaches_a_precision),
        folder_test(a_run_that_had_no_time_for_pilots_is_resumed_with_them),
        folder_test(the_disaster_is_in_the_mean_and_is_named),
        folder_test(bad_years_are_those_of_many_plain_trials),
        folder_test(trials_are_the_same_with_episodes_as_without),
        folder_test(a_mean_loss_that_nothing_steered_has_no_upper_end),
        folder_test(rows_do_not_depend_on_threads_or_breaks),
        folder_test(a_precision_holds_for_every_figure),
        folder_test(an_episode_is_explained_replayed_and_shrunk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
