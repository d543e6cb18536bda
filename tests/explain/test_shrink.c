/* Shrunk scenarios: small, short, and giving the same incident when they are run. */
#include "tests/support/program.h"

#define EVERYTHING FAULTLINE_SOURCE_DIR "/tests/explain/everything.yaml"

#define NOISE                                                                           \
    "  - {name: gc, kind: pause, broker: {each: [4, 5, 6]}, mtbf: 10d, for: 20s}\n"     \
    "  - {name: reboot, kind: crash, broker: {each: [4, 5, 6]}, mtbf: 30d, for: 10m}\n" \
    "duration: 1y\n"

/* Leaves the shrunk scenario's results in small.db. */
static const char *shrink(const char *scenario) {
    fl_write_file("big.yaml", scenario);
    fl_shell(0, "faultline run big.yaml -o big.db --record totals && faultline explain big.db --shrink -o small.yaml"
                " && faultline run small.yaml -o small.db");
    return fl_shell(0, "cat small.yaml").out;
}

static void a_year_shrinks_to_the_two_faults_behind_an_unclean_election(void **state) {
    (void)state;
    shrink("cluster: {brokers: 6, racks: 3}\n"
           "topics:\n"
           "  - {name: other, assignment: [[4, 5, 6], [5, 6, 4]], rate: 100/s}\n"
           "  - {name: orders, assignment: [[4, 5, 6], [1, 2], [2, 3]], rate: 300/s,\n"
           "     config: {unclean.leader.election.enable: true}}\n"
           "faults:\n"
           "  - {name: early, kind: crash, broker: 1, at: 50d, for: 1h}\n"
           "  - {name: follower, kind: crash, broker: 2, at: 100d, for: 5h}\n"
           "  - {name: leader, kind: crash, broker: 1, at: 2403h, for: 1d}\n" NOISE);
    assert_string_equal(fl_rows("small.db", "SELECT fault FROM faults"), "follower\nleader");
    assert_string_equal(fl_rows("small.db", "SELECT topic, replicas, rate FROM partitions"), "orders|[1,2]|100.0");
    assert_string_equal(fl_rows("small.db", "SELECT broker FROM brokers"), "1\n2");
    assert_between(fl_number("small.db", "SELECT duration_s FROM run"), 60, 120);
    fl_shell(0, "faultline run small.yaml -o many.db --trials 50");
    assert_string_equal(fl_rows("many.db", "SELECT min(lost) > 0, min(unclean_elections) FROM trials"), "1|1");
    fl_shell(0, "faultline run small.yaml -o clean.db --set unclean.leader.election.enable=false");
    assert_string_equal(fl_rows("clean.db", "SELECT lost FROM trials"), "0");
}

static void a_wait_that_the_incident_needs_is_kept(void **state) {
    (void)state;
    const char *small = shrink("cluster: {brokers: 6, racks: 3}\n"
                               "config: {operator.unclean.election.delay: {uniform: [8m, 9m]}}\n"
                               "topics: [{name: orders, assignment: [[1, 2]], rate: 100/s}]\n"
                               "faults:\n"
                               "  - {kind: crash, broker: 2, at: 100d, for: 2h}\n"
                               "  - {kind: crash, broker: 1, at: 2401h, for: 1d}\n" NOISE);
    assert_contains(small, "{uniform: [8m, 9m]}");
    assert_string_equal(fl_rows("small.db", "SELECT reason FROM events WHERE kind = 'unclean_election'"), "operator");
    assert_between(fl_number("small.db", "SELECT duration_s FROM run"), 8 * 60, 15 * 60);
}

/* The second disk goes a minute after the first is back: too soon only because of all that there is to copy. */
static void a_longer_fault_stands_in_for_a_slow_catch_up(void **state) {
    (void)state;
    const char *small = shrink("cluster: {brokers: 2, bandwidth: 10MB/s}\nstart: {logs: empty}\n"
                               "topics: [{name: orders, partitions: 40, replication.factor: 2, rate: 1000/s}]\n"
                               "faults:\n"
                               "  - {kind: disk_loss, broker: 2, at: 1h, for: 10s}\n"
                               "  - {kind: disk_loss, broker: 1, at: 3680s, for: 10s}\n"
                               "duration: 2h\n");
    assert_contains(small, "logs: empty");
    assert_string_equal(fl_rows("small.db", "SELECT count(*), max(duration_s) < 600 FROM partitions, run"), "1|1");
    assert_string_equal(fl_rows("small.db", "SELECT DISTINCT reason FROM events WHERE kind = 'loss'"), "disk_loss");
}

/* Each crash is over in a second, and the recovery of the logs takes minutes. */
static void an_outage_that_runs_on_through_other_partitions_shrinks_to_one(void **state) {
    (void)state;
    shrink("cluster: {brokers: 12, racks: 3}\n"
           "config: {min.insync.replicas: 2}\n"
           "topics: [{name: orders, partitions: 600, replication.factor: 3, rate: 10000/s}]\n"
           "faults: [{kind: crash, broker: each, mtbf: 6h, for: 1s}]\n"
           "duration: 5d\n");
    assert_string_equal(fl_rows("small.db", "SELECT count(*) FROM partitions"), "1");
    assert_between(fl_number("small.db", "SELECT count(*) FROM faults"), 2, 4);
    assert_between(fl_number("small.db", "SELECT longest_outage_s FROM trials"), 20, 300);
}

static void a_neighbour_is_kept_if_it_decides_the_log_directory(void **state) {
    (void)state;
    shrink("cluster: {brokers: 1, log_dirs: 2}\n"
           "topics: [{name: orders, partitions: 9, rate: 90/s}]\n"
           "faults: [{kind: dir_failure, broker: 1, dir: 1, at: 1d, for: 1h}]\n"
           "duration: 2d\n");
    assert_string_equal(fl_rows("small.db", "SELECT count(*) FROM partitions"), "2");
    assert_true(fl_number("small.db", "SELECT lost FROM trials") > 0);
}

static void a_cut_around_a_rack_stays_one_fault_and_names_stay_text(void **state) {
    (void)state;
    shrink("cluster: {racks: {\"서울: #1\": [1, 2], all: [3], b: [4, 5, 6]}, controllers: {racks: [b]}}\n"
           "config: {acks: 1, metadata.max.age.ms: 86400000}\n"
           "topics: [{name: orders, assignment: [[1, 2, 3]], rate: 100/s}]\n"
           "faults:\n"
           "  - {name: \"[x]: \\\"y\\\"\", kind: isolate, rack: \"서울: #1\", at: 9d, for: 1h, from: [brokers, "
           "controllers]}\n"
           "duration: 1y\n");
    assert_string_equal(fl_rows("small.db", "SELECT fault FROM faults"), "[x]: \"y\"");
    assert_string_equal(fl_rows("small.db", "SELECT rack FROM brokers"), "서울: #1\n서울: #1\nall");
    assert_true(fl_number("small.db", "SELECT lost FROM trials") > 0);
}

static void actions_and_an_imported_state_are_carried_over(void **state) {
    (void)state;
    shrink("cluster: {brokers: 6, racks: 3, down: [2]}\n"
           "start: imported\n"
           "topics:\n"
           "  - {name: other, assignment: [[4, 5, 6]], rate: 1/s}\n"
           "  - {name: orders, assignment: [[5, 6], [1, 2]], numbers: [3, 7], sizes: [1MB, 1MB], rate: 100/s}\n"
           "faults:\n"
           "  - {name: leader, kind: crash, broker: 1, at: 1h, for: 9h}\n"
           "  - {name: repair, kind: stop, broker: 2, at: 2h, for: 1s}\n"
           "  - {name: idle, kind: elect, type: unclean, partitions: [other/0], at: 150m}\n"
           "  - {name: allow, kind: set, config: {unclean.leader.election.enable: true}, topics: [orders], at: 3h}\n"
           "duration: 1d\n");
    assert_string_equal(fl_rows("small.db", "SELECT fault FROM faults"), "leader\nrepair\nallow");
    assert_string_equal(fl_rows("small.db", "SELECT isr FROM partitions"), "[1]");
    assert_true(fl_number("small.db", "SELECT lost FROM trials") > 0);
}

static void incidents_of_every_kind_come_again_when_run(void **state) {
    (void)state;
    fl_shell(0, "faultline run " EVERYTHING " --trials 1 -o a.db");
    g_auto(GStrv) ids = g_strsplit(
        fl_rows("a.db", "SELECT max(id) FROM incidents WHERE policy IN ('operator', 'zookeeper') GROUP BY kind, fault"),
        "\n", -1);
    assert_true(g_strv_length(ids) > 12);
    for (char **id = ids; *id; id++) {
        fl_shell(0, "faultline explain a.db --incident %s --shrink >s.yaml && faultline run s.yaml -o s.db --force",
                 *id);
        const char *harm =
            fl_number("a.db", "SELECT lost FROM incidents WHERE id = %s", *id) > 0 ? "lost" : "unwritable + unreadable";
        assert_true(fl_number("s.db", "SELECT %s FROM trials", harm) > 0);
        assert_between(fl_number("s.db", "SELECT count(*) FROM faults"), 1, 8);
    }
}

#define APPLICATIONS(orders, offsets, state)                                                             \
    "cluster: {brokers: 6, racks: 3, client_redeploy: 1s}\n"                                             \
    "topics:\n"                                                                                          \
    "  - {name: other, assignment: [[4, 5, 6], [5, 6, 4]], rate: 10/s}\n"                                \
    "  - {name: orders, assignment: [" orders "], rate: 200/s, config: {transactional.id: shop}}\n"      \
    "  - {name: __consumer_offsets, assignment: [" offsets "], rate: 1/s}\n"                             \
    "  - {name: __transaction_state, assignment: [" state "], rate: 1/s}\n"                              \
    "consumers:\n"                                                                                       \
    "  - {group: a, topics: [other, orders], client: librdkafka, config: {session.timeout.ms: 20000}}\n" \
    "  - {group: b, topics: orders, config: {isolation.level: read_committed}}\n"

#define SPREAD "[4, 5, 6], [5, 6, 4]"

static const char *shrink_for(const char *metric) {
    return fl_shell(0,
                    "faultline explain big.db --shrink --metric %s -o small.yaml --force"
                    " && faultline run small.yaml -o small.db --force >/dev/null && cat small.yaml",
                    metric)
        .out;
}

static double of_group(const char *metric) {
    return fl_number("small.db", "SELECT %s FROM consumer_trials", metric);
}

/* 'a' hashes to 97, and so to the second of two partitions. One member takes 3 s to join again, and skips those. */
static void a_group_that_loses_its_offsets_is_kept(void **state) {
    (void)state;
    const char *small = shrink(APPLICATIONS(
        SPREAD, "[4, 5, 6], [1]", SPREAD) "faults:\n"
                                          "  - {name: wipe, kind: disk_loss, broker: 1, at: 100d, for: 10s}\n" NOISE);
    assert_string_equal(fl_rows("small.db", "SELECT consumer_group, fault FROM consumer_groups, faults"), "a|wipe");
    assert_string_equal(fl_rows("small.db", "SELECT count(*) FROM partitions"), "2");
    assert_contains(small, "client: librdkafka");
    assert_contains(small, "session.timeout.ms: 20000");
    assert_null(strstr(small, "transactional.id"));
    assert_true(of_group("skipped") > 0 && fl_number("small.db", "SELECT lost FROM trials") > 0);
}

/* The worst incident is the loss on broker 3. 'a' reads 20 s again, less up to a heartbeat, plus up to a commit. */
static void a_metric_picks_the_incident_and_the_group(void **state) {
    (void)state;
    shrink(APPLICATIONS("[3], [2]", "[4, 5, 6], [1]",
                        SPREAD) "faults:\n"
                                "  - {name: coordinator, kind: crash, broker: 1, at: 50d, for: 1h}\n"
                                "  - {name: data, kind: crash, broker: 2, at: 70d, for: 5h}\n"
                                "  - {name: wipe, kind: disk_loss, broker: 3, at: 100d, for: 1m}\n" NOISE);
    assert_string_equal(fl_rows("small.db", "SELECT fault, (SELECT count(*) FROM consumer_groups) FROM faults"),
                        "wipe|0");
    shrink_for("reprocessed");
    assert_string_equal(fl_rows("small.db", "SELECT consumer_group, fault FROM consumer_groups, faults"),
                        "a|coordinator");
    assert_between(of_group("reprocessed") / fl_number("small.db", "SELECT rate FROM consumer_groups"), 17, 25);
    assert_between(fl_number("small.db", "SELECT duration_s FROM run"), 45, 180);
    shrink_for("b.cannot_read");
    assert_string_equal(fl_rows("small.db", "SELECT consumer_group, fault FROM consumer_groups, faults"), "b|data");
    assert_true(of_group("cannot_read") > 0);
    assert_contains(fl_shell(2, "faultline explain big.db --shrink --metric b.skipped").err, "nothing to shrink");
    assert_contains(fl_shell(2, "faultline explain big.db --shrink --metric c.skipped").err, "no consumer group 'c'");
    assert_contains(fl_shell(2, "faultline explain big.db --shrink --metric lost").err, "must be hanging_transactions");
}

static void transactions_are_kept_if_one_hangs_or_their_coordinator_stalls_a_reader(void **state) {
    (void)state;
    const char *small =
        shrink(APPLICATIONS("[4, 5, 6], [1, 2]", SPREAD,
                            "[3], [3]") "config: {unclean.leader.election.enable: true}\nfaults:\n"
                                        "  - {name: state, kind: crash, broker: 3, at: 50d, for: 9d}\n"
                                        "  - {name: follower, kind: crash, broker: 2, at: 100d, for: 5h}\n"
                                        "  - {name: leader, kind: crash, broker: 1, at: 2403h, for: 1d}\n" NOISE);
    for (int round = 0; round < 2; round++) {
        assert_contains(round ? shrink_for("hanging_transactions") : small, "transactional.id");
        assert_string_equal(fl_rows("small.db", "SELECT fault FROM faults"), "follower\nleader");
        assert_string_equal(fl_rows("small.db", "SELECT hanging_transactions, count(*) FROM trials, partitions"),
                            "1|2");
    }
    assert_contains(shrink_for("b.cannot_read"), "read_committed");
    assert_string_equal(fl_rows("small.db", "SELECT fault, count(*) FROM faults, partitions"), "state|3");
    assert_true(of_group("cannot_read") > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_year_shrinks_to_the_two_faults_behind_an_unclean_election),
        folder_test(a_wait_that_the_incident_needs_is_kept),
        folder_test(a_longer_fault_stands_in_for_a_slow_catch_up),
        folder_test(an_outage_that_runs_on_through_other_partitions_shrinks_to_one),
        folder_test(a_neighbour_is_kept_if_it_decides_the_log_directory),
        folder_test(a_cut_around_a_rack_stays_one_fault_and_names_stay_text),
        folder_test(actions_and_an_imported_state_are_carried_over),
        folder_test(a_group_that_loses_its_offsets_is_kept),
        folder_test(a_metric_picks_the_incident_and_the_group),
        folder_test(transactions_are_kept_if_one_hangs_or_their_coordinator_stalls_a_reader),
        folder_test(incidents_of_every_kind_come_again_when_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
