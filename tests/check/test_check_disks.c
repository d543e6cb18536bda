/* What check makes of cluster.disk, and of topics that do not grow by rate x retention. */
#include <math.h>

#include "tests/support/json.h"

static const char *check(int status, const char *scenario, const char *options) {
    fl_write_file("s.yaml", scenario);
    return fl_shell(status, "faultline check s.yaml --format json %s", options).out;
}

static void replicas_of_one_size_fill_together(void **state G_GNUC_UNUSED) {
    const char *scenario = "cluster: {version: '3.9', brokers: 3, disk: 100GB}\nconfig: {min.insync.replicas: 2}\n"
                           "topics: [{name: taps, partitions: 6, replication.factor: 3, rate: 5MB/s}]\n";
    const char *answer = check(3, scenario, "--set start.logs=empty --fail-on disk-fills");
    assert_json(answer, "capacity|*|full_in_s", "[20000,20000,20000]");
    assert_json(answer, "failing", "['disk-fills:1','disk-fills:2','disk-fills:3']");
    fl_output said = fl_shell(0, "faultline check s.yaml --set start.logs=empty");
    assert_contains(said.out, "The first disk of 100 GB to fill is broker 1's, in 5.56 h.");
    assert_string_equal(said.err, "");
    assert_contains(fl_shell(0, "faultline check s.yaml").out, "whose logs do not fit as it is");
    assert_contains(fl_shell(0, "faultline check s.yaml --set cluster.disk=4TB").out, "no disk of 4.00 TB ever fills");
    assert_json(check(0, "{cluster: {brokers: 1}, topics: [{name: t, rate: 1/s}]}", ""), "not_judged|disk-fills",
                "'cluster.disk is not given'");
}

/* A week of 1 KB/s is one segment, of which the measured size already holds what waits to be deleted. */
static void a_cluster_that_was_measured_in_a_steady_state_does_not_grow(void **state G_GNUC_UNUSED) {
    const char *scenario = "cluster: {brokers: 1, disk: 650MB}\nduration: 30d\n"
                           "topics: [{name: t, sizes: [604.8MB], rate: 1KB/s}]\n";
    assert_json(check(0, scenario, ""), "capacity|0|full_in_s", "null");
    fl_shell(0, "faultline run s.yaml -o s.db");
    assert_between(fl_number("s.db", "SELECT count(*) FROM events WHERE kind = 'disk_full'"), 0, 0);
}

/* Logs that stop growing at different times, some at once, in one directory or several. */
static void the_time_to_full_is_that_of_a_run(void **state G_GNUC_UNUSED) {
    static const char *const settings[] = {"retention.ms: -1", "retention.ms: 7200000", "retention.bytes: 20000000000",
                                           "cleanup.policy: compact",
                                           "remote.storage.enable: true, local.retention.ms: 3600000"};
    for (guint32 seed = 0; seed < 12; seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, "cluster: {brokers: 1, disk: 400GB, log_dirs: %u}\nduration: 30d\ntopics:\n",
                        1 + seed % 3);
        for (int topic = 0; topic < 10; topic++) {
            g_string_append_printf(text, "  - {name: t%d, sizes: [%dGB], rate: %dMB/s, config: {%s}}\n", topic,
                                   g_rand_int_range(dice, 1, 4), g_rand_int_range(dice, 1, 4),
                                   settings[topic ? g_rand_int_range(dice, 0, G_N_ELEMENTS(settings)) : 0]);
        }
        double foretold = g_ascii_strtod(fl_json_at(check(0, text->str, ""), "capacity|0|full_in_s"), NULL);
        fl_shell(0, "faultline run s.yaml -o s.db --force");
        assert_between(fl_number("s.db", "SELECT min(time_s) FROM events WHERE kind = 'disk_full'"), 0.99 * foretold,
                       1.01 * foretold);
    }
}

static void compacted_trimmed_and_tiered_topics_keep_their_local_size(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"sizes: [2GB], config: {cleanup.policy: compact}", "2000000000"},
        {"sizes: [90MB], trimmed: true, config: {retention.ms: -1}", "90000000"},
        {"config: {remote.storage.enable: true, local.retention.ms: 3600000}", "3600000000"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *answer = check(0,
                                   fl_format_text("cluster: {brokers: 2, disk: 5GB}\n"
                                                  "topics: [{name: t, assignment: [[1, 2]], rate: 1MB/s, %s}]\n",
                                                  cases[i][0]),
                                   "");
        assert_json(answer, "capacity|0|disk_bytes", cases[i][1]);
        assert_json(answer, "capacity|0|full_in_s", "null");
        assert_json(answer, "capacity|0|refill_s",
                    fl_format_text("%.0f", ceil(g_ascii_strtod(cases[i][1], NULL) / 99e6)));
    }
}

/* Brokers 1 and 2 swap a replica of 4 GB, so each holds both for a while. */
static void a_plan_whose_peak_does_not_fit_fails(void **state G_GNUC_UNUSED) {
    const char *scenario =
        "cluster: {brokers: 2, disk: 9GB}\nconfig: {retention.bytes: 4400000000, segment.bytes: 10000000}\n"
        "topics: [{name: t, assignment: [[1], [2]], sizes: [4GB, 4GB], rate: 2MB/s}]\n";
    fl_write_file("p.json", "{\"partitions\":[{\"topic\":\"t\",\"partition\":0,\"replicas\":[2]},"
                            "{\"topic\":\"t\",\"partition\":1,\"replicas\":[1]}]}");
    assert_json(check(0, scenario, "--plan p.json"), "overfull", "[]");
    const char *answer = check(3, scenario, "--plan p.json --set cluster.disk=7GB");
    assert_json(answer, "overfull", "[1,2]");
    assert_json(answer, "ok", "false");
    assert_json(answer, "worse", "[]");
    /* In the 40 s of a quick move the two logs gain 81 MB, and in the 444 s of a slow one 800 MB. */
    check(0, scenario, "--plan p.json --set cluster.disk=8.5GB");
    assert_contains(fl_shell(3, "faultline check s.yaml --plan p.json --set cluster.disk=8.5GB --throttle 10MB/s").err,
                    "the plan overfills broker 1 (8.80 GB), broker 2 (8.80 GB)\n");
}

/* Dealt by count, 1 and 2 could each get one of the two logs of 4 GB, though 1 already holds 5 GB. */
static void a_removal_gives_large_logs_to_the_brokers_with_room(void **state G_GNUC_UNUSED) {
    const char *scenario =
        "cluster: {brokers: 3, disk: 8.5GB}\n"
        "topics: [{name: t, assignment: [[1], [2], [3], [3]], sizes: [5GB, 0, 4GB, 4GB], rate: 0/s}]\n";
    const char *answer = check(0, scenario, "--remove 3 --ignore-topics t");
    assert_json(answer, "overfull", "[]");
    assert_json(answer, "plan|peak_disk_bytes", "8000000000");
    assert_contains(fl_shell(3, "faultline check s.yaml --remove 3 --set cluster.disk=7GB").out, "add disk or brokers");
}

static void a_made_up_placement_is_said_to_avoid_brokers_that_are_down(void **state G_GNUC_UNUSED) {
    fl_write_file("s.yaml", "{cluster: {brokers: 4}, topics: [{name: t, partitions: 4, replication.factor: 2}]}");
    fl_output said = fl_shell(0, "faultline check s.yaml --set cluster.down=3 --remove 3");
    assert_contains(said.out, "changes 0 partitions");
    assert_contains(said.err, "is placed away from the brokers that are down");
}

static void an_upgrade_keeps_how_the_logs_start(void **state G_GNUC_UNUSED) {
    const char *scenario = "cluster: {brokers: 3, disk: 100GB}\nstart: {logs: empty}\n"
                           "topics: [{name: taps, partitions: 6, replication.factor: 3, rate: 5MB/s}]\n";
    assert_json(check(0, scenario, "--upgrade"), "ok", "true");
    assert_contains(fl_json_at(check(3, scenario, "--upgrade --set start.logs=aged"), "upgrade|obstacle"),
                    "the disk of broker");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(replicas_of_one_size_fill_together),
        folder_test(a_cluster_that_was_measured_in_a_steady_state_does_not_grow),
        folder_test(the_time_to_full_is_that_of_a_run),
        folder_test(compacted_trimmed_and_tiered_topics_keep_their_local_size),
        folder_test(a_plan_whose_peak_does_not_fit_fails),
        folder_test(a_removal_gives_large_logs_to_the_brokers_with_room),
        folder_test(a_made_up_placement_is_said_to_avoid_brokers_that_are_down),
        folder_test(an_upgrade_keeps_how_the_logs_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
