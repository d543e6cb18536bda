/* Brokers that are replaced, added and removed, and cuts with a named other side. The stories have their timelines. */
#include "tests/support/load.h"

#define TWELVE                                                               \
    "cluster: {brokers: 12, racks: 3}\nduration: 1d\nstart: {logs: empty}\n" \
    "topics: [{name: t, partitions: 120, replication.factor: 3, rate: 1200/s}]\n"
#define FAULTS(list) SMALL "faults: [" list "]\n"

static void play(const char *scenario) {
    fl_write_file("s.yaml", scenario);
    fl_shell(0, "faultline run s.yaml -o s.db --force --plain");
}

#define LAST_REPLICAS                                                                                               \
    "(SELECT partition, value AS broker, key AS place FROM (SELECT partition, replicas FROM ("                      \
    "  SELECT partition, replicas, -1 AS seq FROM partitions UNION ALL SELECT partition, replicas, seq FROM events" \
    "  WHERE topic IS NOT NULL) GROUP BY partition HAVING seq = max(seq)), json_each(replicas))"

/* Each count of replicas, and the brokers that end with it. */
static const char *loads(void) {
    return fl_rows("s.db", "SELECT held, group_concat(broker) FROM (SELECT broker, count(*) AS held FROM " LAST_REPLICAS
                           " GROUP BY broker ORDER BY broker) GROUP BY held");
}

static double fewest_racks(void) {
    return fl_number("s.db", "SELECT min(racks) FROM (SELECT count(DISTINCT rack) AS racks FROM " LAST_REPLICAS
                             " JOIN nodes ON node = broker GROUP BY partition)");
}

static void new_brokers_get_an_even_share_within_their_racks(void **state G_GNUC_UNUSED) {
    play(TWELVE "faults: [{kind: add_broker, broker: [21, 22, 23], at: 1h, throttle: 5MB/s}]");
    assert_string_equal(loads(), "24|1,2,3,4,5,6,7,8,9,10,11,12,21,22,23");
    assert_true(fewest_racks() == 3);
    assert_between(fl_number("s.db", "SELECT count(*) FROM " LAST_REPLICAS " WHERE place = 0 AND broker > 20"), 14, 34);
    assert_string_equal(fl_rows("s.db", "SELECT lost, failed, longest_outage_s < 4.1 FROM trials"), "0|0|1");
    assert_contains(fl_shell(0, "faultline describe s.db --at 30m --summary").out, "12 of 12 live");
    assert_contains(fl_shell(0, "faultline describe s.db --at 5h --summary").out, "15 of 15 live");
    play(TWELVE "faults: [{kind: add_broker, broker: 21, rack: rack-2, at: 1h}]");
    assert_string_equal(loads(), "24|2,5,8,11,21\n30|1,3,4,6,7,9,10,12");
    play(TWELVE "faults: [{kind: add_broker, broker: 21, at: 1h, rebalance: false}]");
    assert_string_equal(loads(), "30|1,2,3,4,5,6,7,8,9,10,11,12");
}

static void a_new_broker_takes_the_rack_of_one_that_leaves(void **state G_GNUC_UNUSED) {
    for (int hour = 1; hour <= 9; hour += 8) {
        play(fl_format_text(
            TWELVE "faults: [{kind: add_broker, broker: 21, at: %dh}, {kind: remove_broker, broker: 6, at: 5h}]",
            hour));
        assert_string_equal(fl_rows("s.db", "SELECT rack FROM nodes WHERE node = 21"), "rack-3");
        assert_string_equal(loads(), "30|1,2,3,4,5,7,8,9,10,11,12,21");
    }
}

static void a_removed_broker_is_drained_and_then_left_alone(void **state G_GNUC_UNUSED) {
    play(TWELVE "faults: [{kind: remove_broker, broker: [1, 2], at: 1h}, {kind: crash, broker: all, at: 9h, for: 1m}]");
    assert_string_equal(loads(), "30|3,6,9,12\n40|4,5,7,8,10,11");
    assert_true(fewest_racks() == 3);
    assert_string_equal(fl_rows("s.db", "SELECT count(*) FROM events WHERE kind = 'fault' AND time_s > 7200"), "10");
    assert_contains(fl_shell(0, "faultline describe s.db --at 1d --summary").out, "10 of 10 live");
    assert_string_equal(fl_rows("s.db", "SELECT fenced_brokers FROM gauges ORDER BY seq DESC LIMIT 1"), "0");
    /* Asked for together, the second waits until the first has asked for its moves. */
    play(TWELVE "faults: [{kind: add_broker, broker: 21, at: 1h}, {kind: remove_broker, broker: 1, at: 1h}]");
    assert_string_equal(loads(), "30|2,3,4,5,6,7,8,9,10,11,12,21");
}

static void check_plans_the_removal_that_a_run_plays(void **state G_GNUC_UNUSED) {
    play(TWELVE "faults: [{kind: remove_broker, broker: [1, 2], at: 0s}]");
    const char *played = fl_rows("s.db", "SELECT * FROM " LAST_REPLICAS);
    const char *answer =
        fl_shell(3, "faultline check s.yaml --remove 1,2 -o plan.json --set start.logs=aged --set cluster.disk=200GB")
            .out;
    assert_contains(answer, "adds 60 replicas");
    assert_contains(answer, "does not fit disks of 200 GB");
    play(TWELVE "faults: [{kind: reassign, plan: plan.json, at: 0s}]");
    assert_string_equal(fl_rows("s.db", "SELECT * FROM " LAST_REPLICAS), played);
    assert_contains(fl_shell(2, "faultline check s.yaml --remove 13").err, "there is no broker 13");
    assert_contains(fl_shell(2, "faultline check s.yaml --remove '1]\n#'").err, "--remove: ");
    assert_contains(fl_shell(2, "faultline check s.yaml --remove 1,2,3,4,5,6,7,8,9,10").err, "too few brokers");
}

/* 30 logs of an hour, at 10 kB/s each, through a throttle of 1 MB/s of which they spend 0.3 on keeping up. */
static void a_replacement_takes_as_long_as_its_throttle_says(void **state G_GNUC_UNUSED) {
    play(TWELVE
         "faults: [{kind: disk_loss, broker: 5, at: 30m, for: 1190s, new_id: true, delay: 10m, throttle: 1MB/s}]");
    assert_string_equal(loads(), "30|1,2,3,4,6,7,8,9,10,11,12,13");
    double ended = fl_number("s.db", "SELECT max(time_s) FROM events WHERE kind = 'isr_expand'");
    assert_between((ended - 3600) / (30 * 10e3 * 3600 / 0.7e6), 1, 1.03);
    assert_contains(fl_shell(0, "faultline describe s.db --at 70m").out, "Adding Replicas: 13\tRemoving Replicas: 5");
}

static void faults_meet_a_replacement_as_they_met_the_old_machine(void **state G_GNUC_UNUSED) {
    play(THREE_BROKERS ONE_TOPIC
         "duration: 1y\npolicies: {same: , new: {faults.disk.new_id: true}}\nfaults:\n"
         "  - {name: disk, kind: disk_loss, broker: each, mtbf: 30d, for: 10m}\n"
         "  - {name: pdu, kind: power_loss, rack: each, mtbf: 20d, for: 1m, stagger: {exponential: 1m}}\n"
         "  - {name: gc, kind: pause, broker: random, mtbf: 5d, for: 1m}\n");
    static const char strikes[] = "SELECT time_s, kind, fault, (broker - 1) %% 3 FROM events WHERE policy = '%s'"
                                  " AND kind IN ('fault', 'recovery') AND broker < 1000 ORDER BY 1, 2, 3, 4";
    assert_string_equal(fl_rows("s.db", strikes, "new"), fl_rows("s.db", strikes, "same"));
    assert_true(fl_number("s.db", "SELECT count(*) FROM events WHERE kind = 'joined'") > 20);
    assert_string_equal(fl_rows("s.db", "SELECT under_replicated, fenced_brokers FROM gauges WHERE policy = 'new'"
                                        " ORDER BY seq DESC LIMIT 1"),
                        "0|0");
}

static void a_history_names_the_ids_that_were_used(void **state G_GNUC_UNUSED) {
    fl_write_file("h.csv", "start,end,kind,broker,new_id\n"
                           "2026-01-05 10:00,2026-01-05 10:30,disk_loss,2,17\n"
                           "2026-01-06 10:00,2026-01-06 10:30,crash,17,\n"
                           "2026-01-07 10:00,2026-01-07 10:30,disk_loss,17,yes\n"
                           "2026-01-08 10:00,2026-01-08 10:30,disk_loss,3,yes\n");
    play(SMALL "history: h.csv");
    assert_string_equal(
        fl_rows("s.db", "SELECT group_concat(kind || ' ' || broker) FROM events WHERE kind IN ('fault', 'joined')"),
        "fault 2,joined 17,fault 17,fault 17,joined 2,fault 3,joined 4");
    /* Spares ran no risk. */
    fl_write_file("cluster.yaml", SMALL);
    fl_shell(0, "cut -d, -f1-4 h.csv | sed s/,17$/,2/ >plain.csv && for h in h plain; do"
                " faultline fit $h.csv --cluster cluster.yaml --profile cloud --period 1y -o $h.yaml && grep mtbf "
                "$h.yaml >$h.txt || exit; done"
                " && diff h.txt plain.txt >&2");
}

static void a_run_says_that_a_drain_never_ended(void **state G_GNUC_UNUSED) {
    fl_write_file("s.yaml", TWELVE "faults: [{kind: remove_broker, broker: 1, at: 1h, throttle: 1KB/s}]");
    assert_contains(fl_shell(0, "faultline run s.yaml -o s.db").out, "ended with 30 moves unfinished.");
}

static void explain_tells_of_a_replacement_and_shrinks_it(void **state G_GNUC_UNUSED) {
    play("cluster: {brokers: 3, racks: 3}\ntopics: [{name: t, assignment: [[1, 2]], rate: 10/s}]\nduration: "
         "10d\nfaults:\n"
         "  - {name: first, kind: disk_loss, broker: 2, at: 1d, for: 1m, new_id: true}\n"
         "  - {name: away, kind: crash, broker: 1, at: 2d, for: 3h}\n"
         "  - {name: pdu, kind: power_loss, broker: 2, at: 49h, for: 1m, never_back: 100%, replace_after: 1h, new_id: "
         "true}\n"
         "  - {name: link, kind: isolate, broker: 1, from: {broker: 3}, at: 3d, for: 1h}\n"
         "overrides: {cluster.writeback: 0s}\n");
    const char *story = fl_shell(0, "faultline explain s.db | tr '\\n' ' ' | tr -s ' '").out;
    assert_contains(story, "Broker 4 had stayed down, and was written off with its disks.");
    assert_contains(story, "was replaced by broker 2, which was empty. There was no leader to copy from.");
    assert_contains(fl_shell(0, "faultline explain s.db --shrink -o small.yaml && cat small.yaml").out, "new_id: true");
    fl_shell(0, "faultline run small.yaml -o small.db");
    assert_string_equal(fl_rows("small.db", "SELECT group_concat(fault), (SELECT lost > 0 FROM trials) FROM faults"),
                        "away,pdu|1");
}

static void a_cut_between_zones_takes_the_controller_too(void **state G_GNUC_UNUSED) {
    play("cluster: {brokers: 3, racks: 3, zones: 3, controllers: {count: 1, racks: [rack-2]}}\n" ONE_TOPIC
         "duration: 5m\nfaults: [{kind: isolate, zone: zone-1, from: {zone: zone-2}, at: 1m, for: 2m}]");
    assert_string_equal(fl_rows("s.db", "SELECT broker FROM events WHERE kind = 'fence'"), "1");
}

static void what_cannot_be_done_is_refused_or_remarked_on(void **state G_GNUC_UNUSED) {
    const char *const refused[][2] = {
        {FAULTS("{kind: add_broker, broker: 3, at: 1m}"), "the id 3 is taken"},
        {FAULTS("{kind: add_broker, broker: [7, 7], at: 1m}"), "the id 7 is taken"},
        {FAULTS("{kind: add_broker, broker: each, at: 1m}"), "add_broker needs its brokers by id"},
        {FAULTS("{kind: add_broker, broker: 7, rack: rack-9, at: 1m}"), "there is no rack named 'rack-9'"},
        {FAULTS("{kind: add_broker, broker: 7, rack: [rack-1, rack-2], at: 1m}"), "one for each new broker"},
        {FAULTS("{kind: add_broker, broker: 7, mtbf: 1y}"), "has no key mtbf"},
        {FAULTS("{kind: remove_broker, at: 1m}"), "remove_broker needs its brokers by id"},
        {FAULTS("{kind: remove_broker, broker: 1, at: 1m}"), "too few brokers would be left for the 3 replicas"},
        {FAULTS("{kind: add_broker, broker: 7, at: 2m}, {kind: remove_broker, broker: 7, at: 1m}"),
         "broker 7 is not in the cluster at that time"},
        {FAULTS("{kind: add_broker, broker: 7, at: 2m}, {kind: reassign, assignment: {orders/0: [7]}, at: 1m}"),
         "broker 7 is not in the cluster at that time"},
        {FAULTS("{kind: remove_broker, broker: 1, at: 1m}") "overrides: {cluster.controllers.combined: true}",
         "broker 1 is a voter"},
        {FAULTS("{kind: disk_loss, broker: 1, at: 1m, for: forever, new_id: true}"), "so nothing is replaced"},
        {FAULTS("{kind: disk_loss, broker: 1, at: 1m, for: 1m, new_id: true, seen_back: true}"), "never seen back"},
        {FAULTS("{kind: disk_loss, broker: 1, at: 1m, for: 1m, new_id: 2}"), "the id 2 is taken"},
        {FAULTS("{kind: disk_loss, broker: each, at: 1m, for: 1m, new_id: 9}"), "one new id needs one broker"},
        {FAULTS("{kind: disk_loss, broker: 1, at: 1m, for: 1m, new_id: [9]}"), "write true, false or an id"},
        {FAULTS("{kind: disk_loss, broker: 1, at: 1m, for: 1m, new_id: 9}, {kind: disk_loss, broker: 9, at: 1h, for: "
                "1m, new_id: 10}"),
         "already has the spare id 9"},
        {FAULTS("{kind: add_broker, count: 2, at: 1m}"), "list the ids"},
        {FAULTS("{kind: isolate, broker: 1, from: rack-2, at: 1m, for: 1m}"), "from: {rack: eu-b}"},
        {FAULTS("{kind: pause, broker: 1, at: 1m, for: 1m, new_id: true}"), "has no key new_id"},
        {"cluster: {brokers: 8}\ntopics: [{name: t, replication.factor: 8}]\n"
         "faults: [{kind: disk_loss, broker: each, mtbf: 1y, for: 1m, new_id: true}]",
         "limit of 15 brokers"},
        {FAULTS("{kind: isolate, broker: 1, from: {broker: 1}, at: 1m, for: 1m}"), "nothing would be cut"},
        {FAULTS("{kind: isolate, broker: 1, from: {}, at: 1m, for: 1m}"), "nothing would be cut"},
        {FAULTS("{kind: isolate, broker: 1, from: {racks: rack-2}, at: 1m, for: 1m}"), "rack or zone"},
        {FAULTS("{kind: isolate, broker: 1, from: {zone: a}, at: 1m, for: 1m}"), "give cluster.zones"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        assert_contains(fl_refusal(JUST(refused[i][0])), refused[i][1]);
    }
    const char *const remarked[][2] = {
        {FAULTS("{kind: add_broker, broker: 7, at: 2m}, {kind: crash, broker: 7, at: 1m, for: 1s}"),
         "only added later"},
        {FAULTS("{kind: crash, broker: 1, at: 1m, for: 1m, new_id: true}"), "without never_back and replace_after"},
        {FAULTS("{kind: crash, broker: 1, at: 1m, for: 1m, replace_after: 1h}"), "replace_after has no effect"},
        {FAULTS("{kind: disk_loss, broker: 1, at: 1m, for: 1m, throttle: 1MB/s}"), "throttle has no effect"},
        {FAULTS("{kind: disk_loss, controller: 1, at: 1m, for: 1m, new_id: true}"), "no effect on a voter"},
        {FAULTS("{kind: disk_loss, broker: 1, at: 1m, for: 1m, new_id: true, throttle: 5KB/s}"), "may never catch up"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(remarked); i++) {
        assert_contains(fl_loaded(JUST(remarked[i][0])), remarked[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(new_brokers_get_an_even_share_within_their_racks),
        folder_test(a_new_broker_takes_the_rack_of_one_that_leaves),
        folder_test(a_removed_broker_is_drained_and_then_left_alone),
        folder_test(check_plans_the_removal_that_a_run_plays),
        folder_test(a_replacement_takes_as_long_as_its_throttle_says),
        folder_test(faults_meet_a_replacement_as_they_met_the_old_machine),
        folder_test(a_history_names_the_ids_that_were_used),
        folder_test(a_run_says_that_a_drain_never_ended),
        folder_test(explain_tells_of_a_replacement_and_shrinks_it),
        folder_test(a_cut_between_zones_takes_the_controller_too),
        folder_test(what_cannot_be_done_is_refused_or_remarked_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
