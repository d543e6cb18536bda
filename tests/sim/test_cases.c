/* Cases that the model once got wrong, each with its right value. They are model-labelled, unless said to be observed.
 */
#include <sys/times.h>
#include <unistd.h>

#include "tests/support/program.h"

#define CASES FAULTLINE_SOURCE_DIR "/tests/sim/cases/"

static void play(const char *name, const char *options) {
    fl_shell(0, "faultline run '" CASES "%s.yaml' -o s.db --force %s", name, options);
}

static void play_text(const char *scenario, const char *options) {
    fl_write_file("s.yaml", scenario);
    fl_shell(0, "faultline run s.yaml -o s.db --force %s", options);
}

static double mean(const char *metric) {
    return fl_number("s.db", "SELECT avg(%s) FROM trials", metric);
}

static void a_fault_costs_the_same_on_the_first_day_as_after_two_weeks(void **state) {
    (void)state;
    play("empty-logs", "");
    assert_between(mean("longest_outage_s") / 60, 34.6, 34.8);
    assert_between(mean("failed"), 43.5e6, 44.5e6);
    play("empty-logs", "--set faults.f.at=14d");
    assert_between(mean("longest_outage_s") / 60, 34.6, 34.8);
    play("empty-logs", "--set start.logs=empty");
    assert_between(mean("longest_outage_s"), 75, 85);
}

#define ONE_BROKER \
    "cluster: {brokers: 1, writeback: 30s}\ntopics: [{name: t, partitions: 200, rate: 200/s}]\nduration: 1h\n"

static void an_aged_log_holds_its_retention_and_part_of_a_segment(void **state) {
    (void)state;
    const char *disk = ONE_BROKER "faults: [{kind: disk_loss, broker: 1, at: 0s, for: 1m}]";
    play_text(disk, "--set retention.ms=3600000 --set segment.ms=3600000");
    assert_between(mean("lost") / 200, 3600 * 1.42, 3600 * 1.58);
    assert_between(mean("wipes"), 200, 200);
    play_text(disk, "--set retention.ms=-1");
    assert_between(mean("lost") / 200, 365 * 86400 - 1, 365 * 86400);
}

static void an_aged_log_has_a_page_cache_from_the_start_and_losing_that_is_no_wipe(void **state) {
    (void)state;
    const char *power = ONE_BROKER "faults: [{kind: power_loss, broker: 1, at: 10s, for: 1m}]";
    play_text(power, "");
    assert_between(mean("lost") / 200, 29, 31);
    play_text(power, "--set start.logs=empty");
    assert_between(mean("lost") / 200, 9.5, 10.5);
    assert_between(mean("wipes"), 0, 0);
}

/* Observed on Kafka 3.9.1: 31.6 s. */
static void a_new_zookeeper_controller_leaves_live_brokers_in_their_isrs(void **state) {
    (void)state;
    play("zk-first-back", "--set cluster.startup=1s --set start.logs=empty --trials 20");
    assert_between(mean("longest_outage_s"), 31, 33);
    assert_between(fl_number("s.db", "SELECT count(*) FROM events WHERE topic IS NOT NULL AND leader IS NOT 1"), 0, 0);
}

#define ZOOKEEPER(brokers)                                                      \
    "cluster: {version: '3.9', mode: zookeeper, startup: 1s, brokers: " brokers \
    "}\nstart: {logs: empty}\nduration: 10m\n"

static void a_new_zookeeper_controller_counts_all_live_brokers_before_it_elects(void **state) {
    (void)state;
    play_text(ZOOKEEPER("3") "config: {unclean.leader.election.enable: true}\n"
                             "topics: [{name: t, assignment: [[1, 3]]}]\n"
                             "faults: [{kind: stop, broker: 1, at: 10s, until: 100s}, {kind: stop, broker: 3, at: 30s, "
                             "until: 100s},"
                             " {kind: crash, broker: 2, at: 60s, for: forever}]",
              "--trials 20 --set cluster.failover_per_partition=1s");
    assert_between(mean("unclean_elections"), 0, 0);
    assert_between(mean("longest_outage_s"), 55, 75);
}

/* Scala 2.13 visits 5 before 4. */
static void of_an_isr_that_dies_together_the_last_in_hash_order_stays(void **state) {
    (void)state;
    play_text(ZOOKEEPER("[1, 4, 5]") "topics: [{name: t, assignment: [[4, 5]]}]\n"
                                     "faults: [{kind: crash, broker: [4, 5], at: 10s, for: forever}, {kind: crash, "
                                     "broker: 1, at: 10s, for: 1m}]",
              "--trials 10");
    assert_string_equal(
        fl_rows("s.db", "SELECT DISTINCT isr FROM (SELECT isr, max(seq) FROM events WHERE topic = 't' GROUP BY trial)"),
        "[4]");
}

static void a_zookeeper_mode_shutdown_gives_up_after_its_third_try(void **state) {
    (void)state;
    const char *stop = ZOOKEEPER(
        "2") "topics: [{name: t, assignment: [[1, 2]]}]\n"
             "faults: [{kind: stop, broker: 2, at: 1s, for: forever}, {kind: stop, broker: 1, at: 100s, for: forever}]";
    play_text(stop, "");
    assert_between(fl_number("s.db", "SELECT max(time_s) FROM events WHERE kind = 'exit'"), 110, 110.2);
    play_text(stop, "--set cluster.version=3.0");
    assert_between(fl_number("s.db", "SELECT max(time_s) FROM events WHERE kind = 'exit'"), 115, 115.2);
}

static void log_recovery_waits_for_zookeeper(void **state) {
    (void)state;
    play_text(ZOOKEEPER("1") "topics: [{name: t, assignment: [[1]], sizes: [500MB]}]\n"
                             "faults: [{kind: crash, broker: 1, at: 10s, for: 10s}, {kind: crash, controller: all, at: "
                             "10s, until: 200s}]",
              "--set cluster.recovery=5MB/s");
    assert_between(fl_number("s.db", "SELECT min(time_s) FROM events WHERE kind = 'unfence'"), 300, 306);
}

/* Observed on Kafka 4.4.0: the cut ends at 22 s, the follower fetches at 27.3 s, and so it leaves the ISR. */
static void a_fetch_across_a_healed_cut_waits_for_tcp(void **state) {
    (void)state;
    play("cut-then-late-follower", "--set start.logs=empty --set duration=35s --trials 100");
    assert_between(fl_number("s.db", "SELECT count(DISTINCT trial) FROM events WHERE reason = 'lagging'"), 10, 90);
    assert_between(fl_number("s.db", "SELECT min(time_s) FROM events WHERE reason = 'caught_up'"), 26.6, 27.3);
}

static void brokers_that_stop_together_do_so_in_any_order(void **state) {
    (void)state;
    for (int zookeeper = 0; zookeeper < 2; zookeeper++) {
        play("two-stop-together",
             zookeeper ? "--trials 100 --set cluster.version=3.9 --set cluster.mode=zookeeper" : "--trials 100");
        assert_between(fl_number("s.db", "SELECT avg(broker = 1) FROM (SELECT broker, min(seq) FROM events"
                                         " WHERE kind IN ('fence', 'controlled_shutdown') GROUP BY trial)"),
                       0.3, 0.7);
    }
}

static void sessions_that_began_together_end_in_any_order(void **state) {
    (void)state;
    play_text(
        "cluster: {version: '3.9', brokers: 2}\ntopics: [{name: t, assignment: [[1, 2]]}]\nduration: 1m\n"
        "faults: [{kind: crash, broker: all, at: 1s, for: 1h}, {kind: crash, controller: active, at: 1s, for: 1h}]",
        "--trials 100");
    assert_between(fl_number("s.db", "SELECT avg(broker = 1) FROM (SELECT broker, min(seq) FROM events"
                                     " WHERE kind = 'fence' GROUP BY trial)"),
                   0.3, 0.7);
}

static void a_follower_that_copies_nothing_stops_readers_as_one_that_is_cut_off_does(void **state) {
    (void)state;
    play("slow-unreadable", "");
    assert_string_equal(
        fl_rows("s.db",
                "SELECT round(unwritable * 3600, 1), round(unreadable * 3600, 1) FROM trials WHERE policy <> 'pause'"),
        "31.6|31.6\n31.6|31.6");
}

static void a_throttle_binds_the_leader_too(void **state) {
    (void)state;
    play("throttle", "");
    assert_between(fl_number("s.db", "SELECT max(time_s) / 60 FROM events WHERE reason = 'caught_up'"), 100, 102);
}

/* Broker 1 gives each of its four followers 2.5 MB/s, which leaves broker 3 with 7.5 MB/s for its other one. */
static void each_new_replica_is_held_to_its_own_sender(void **state) {
    (void)state;
    const char *scenario =
        "cluster: {brokers: 6}\nduration: 2h\nconfig: {retention.ms: -1}\n"
        "topics: [{name: t, assignment: [[1], [1], [1], [1], [2]], rate: 0/s, sizes: [10GB, 10GB, 10GB, 10GB, 10GB]}]\n"
        "faults: [{name: m, kind: reassign, assignment: {t/0: [3], t/1: [4], t/2: [5], t/3: [6], t/4: [3]}, at: 0s}]";
    const char *limits[] = {"--set faults.m.throttle=10MB/s", "--set cluster.bandwidth=10MB/s"};
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        play_text(scenario, limits[i]);
        assert_string_equal(fl_rows("s.db", "SELECT group_concat(end) FROM (SELECT CAST(time_s AS INT) AS end"
                                            " FROM events WHERE reason = 'caught_up' ORDER BY partition)"),
                            "4000,4000,4000,4000,1333");
    }
}

static void unclean_elections_are_told_apart_by_their_cause(void **state) {
    (void)state;
    const char *outage =
        "cluster: {brokers: 2}\ntopics: [{name: t, assignment: [[1, 2]]}]\nduration: 20m\n"
        "faults: [{kind: stop, broker: 2, at: 10s, for: 1m}, {kind: crash, broker: 1, at: 30s, for: 5m}]";
    play_text(outage, "");
    assert_string_equal(fl_rows("s.db", "SELECT unclean_elections, last_known_elections FROM trials"), "1|1");
    play_text(outage, "--set unclean.leader.election.enable=true");
    assert_string_equal(fl_rows("s.db", "SELECT unclean_elections, last_known_elections FROM trials"), "1|0");
}

/* Each partition falls behind at a moment of its own, which once cost a pass over all the others. */
static void a_slow_broker_costs_in_proportion_to_its_partitions(void **state) {
    (void)state;
    double seconds[2];
    for (int large = 0; large < 2; large++) {
        struct tms before, after;
        times(&before);
        play("slow-quadratic",
             large ? "--record totals --set partitions=300000" : "--record totals --set partitions=30000");
        times(&after);
        seconds[large] = (double)(after.tms_cutime - before.tms_cutime + 5) / (double)sysconf(_SC_CLK_TCK);
    }
    assert_between(seconds[1] / seconds[0], 0, 30);
}

static void replicas_of_one_size_fill_their_disks_together(void **state) {
    (void)state;
    play("disk-full", "--set start.logs=empty");
    assert_string_equal(
        fl_rows("s.db", "SELECT count(*), round(min(time_s)), round(max(time_s)) FROM events WHERE kind = 'exit'"),
        "3|20000.0|20000.0");
    assert_contains(fl_shell(0, "faultline explain s.db").out, "disk was full");
    play("disk-full", "--set start.logs=empty --set retention.ms=3600000");
    assert_between(mean("unwritable"), 0, 0);
}

static void a_move_can_fill_a_disk(void **state) {
    (void)state;
    play_text("cluster: {brokers: 2, disk: 15GB}\nconfig: {retention.ms: -1}\nduration: 1h\n"
              "topics: [{name: t, assignment: [[1], [2]], rate: 0/s, sizes: [10GB, 10GB]}]\n"
              "faults: [{name: move, kind: reassign, assignment: {t/0: [2]}, throttle: 10MB/s, at: 100s}]",
              "");
    assert_string_equal(fl_rows("s.db", "SELECT broker, round(time_s), fault FROM events WHERE kind = 'disk_full'"),
                        "2|600.0|move");
}

static void a_leader_whose_disk_stalls_keeps_its_partitions_and_takes_no_writes(void **state) {
    (void)state;
    play("slow-leader", "");
    assert_between(mean("longest_outage_s"), 1800, 1802);
    assert_between(mean("unreadable") * 3600, 1800, 1802);
    assert_between(mean("elections"), 0, 0);
    play("slow-leader", "--set 'faults.*.leading=false'");
    assert_between(mean("unwritable"), 0, 0);
}

static void with_every_voters_disk_the_topics_are_gone(void **state) {
    (void)state;
    play("metadata-lost", "");
    assert_between(mean("wipes"), 3, 3);
    assert_between(mean("longest_outage_s"), 2950, 2970);
    assert_contains(fl_shell(0, "faultline explain s.db").out, "last copy of the cluster's metadata");
}

static double refill_s(const char *topic) {
    play_text(fl_format_text(
                  "cluster: {brokers: 2, startup: 0s}\ntopics: [{name: t, assignment: [[1, 2]], rate: 1MB/s, %s}]\n"
                  "faults: [{kind: disk_loss, broker: 2, at: 100d, for: 1m}]\nduration: 110d",
                  topic),
              "");
    return fl_number("s.db", "SELECT max(time_s) - 100 * 86400 - 60 FROM events WHERE kind = 'isr_expand'");
}

/* At 99 MB/s. */
static void only_what_is_on_disk_is_copied(void **state) {
    (void)state;
    assert_between(refill_s("sizes: [2GB]"), 6100, 6130);
    assert_between(refill_s("sizes: [2GB], config: {cleanup.policy: compact}"), 20, 21);
    assert_between(refill_s("sizes: [200MB], trimmed: true"), 2, 3);
    assert_between(refill_s("config: {remote.storage.enable: true, local.retention.ms: 3600000}"), 36, 48);
}

/* Kafka 4.4.0 elected such an empty broker, which then deleted every uploaded segment. A day holds 86.4 million. */
static void uploaded_segments_go_with_the_last_replica(void **state) {
    (void)state;
    play_text("cluster: {brokers: 1}\nduration: 1h\nconfig: {retention.ms: 86400000, segment.bytes: 100000000}\n"
              "topics: [{name: t, rate: 1000/s, config: {remote.storage.enable: true, local.retention.ms: 60000}}]\n"
              "faults: [{kind: disk_loss, broker: 1, at: 1m, for: 1m}]",
              "");
    assert_between(mean("lost"), 86.4e6, 86.5e6);
    assert_between(mean("wipes"), 1, 1);
}

static void a_deadline_shorter_than_recovery_loops_until_it_is_lifted(void **state) {
    (void)state;
    play_text("cluster: {brokers: 1, recovery: 1MB/s, startup_deadline: 5m}\nduration: 3h\n"
              "topics: [{name: t, sizes: [10GB]}]\nfaults: [{kind: crash, broker: 1, at: 0s, for: 0s}]",
              "");
    assert_between(fl_number("s.db", "SELECT count(*) FROM events WHERE kind = 'deadline_missed'"), 13, 13);
    assert_between(mean("longest_outage_s"), 3900 + 10 + 536, 3900 + 10 + 540);
}

static void a_share_of_machines_stays_dead(void **state) {
    (void)state;
    play_text("cluster: {brokers: 20}\nduration: 1h\ntopics: [{name: t}]\n"
              "faults: [{kind: power_loss, broker: all, at: 1m, for: 1m, never_back: 25%}]",
              "--trials 50");
    assert_between(fl_number("s.db", "SELECT count(*) FROM events WHERE kind = 'start'"), 700, 800);
}

static void a_run_says_how_its_trial_ended_badly(void **state) {
    (void)state;
    assert_contains(fl_shell(0, "faultline run " CASES "stuck-move.yaml -o s.db").out, "ended with 1 move unfinished.");
    fl_write_file("s.yaml", "cluster: {brokers: 2}\ntopics: [{name: t, assignment: [[1, 2]]}]\nduration: 1h\n"
                            "faults: [{kind: stop, broker: 2, at: 1m, for: forever}]");
    assert_contains(fl_shell(0, "faultline run s.yaml -o s.db --force").out, "out of sync in 1 partition.");
    assert_contains(fl_shell(0, "faultline run " CASES "disk-full.yaml --set start.logs=empty -o s.db --force").out,
                    "a disk first filled at 5.56 h");
    assert_contains(fl_shell(0, "faultline run " CASES "metadata-lost.yaml -o s.db --force").out,
                    "the cluster's metadata was lost at");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_fault_costs_the_same_on_the_first_day_as_after_two_weeks),
        folder_test(an_aged_log_holds_its_retention_and_part_of_a_segment),
        folder_test(an_aged_log_has_a_page_cache_from_the_start_and_losing_that_is_no_wipe),
        folder_test(a_new_zookeeper_controller_leaves_live_brokers_in_their_isrs),
        folder_test(a_new_zookeeper_controller_counts_all_live_brokers_before_it_elects),
        folder_test(of_an_isr_that_dies_together_the_last_in_hash_order_stays),
        folder_test(a_zookeeper_mode_shutdown_gives_up_after_its_third_try),
        folder_test(log_recovery_waits_for_zookeeper),
        folder_test(a_fetch_across_a_healed_cut_waits_for_tcp),
        folder_test(brokers_that_stop_together_do_so_in_any_order),
        folder_test(sessions_that_began_together_end_in_any_order),
        folder_test(a_follower_that_copies_nothing_stops_readers_as_one_that_is_cut_off_does),
        folder_test(a_throttle_binds_the_leader_too),
        folder_test(each_new_replica_is_held_to_its_own_sender),
        folder_test(unclean_elections_are_told_apart_by_their_cause),
        folder_test(a_slow_broker_costs_in_proportion_to_its_partitions),
        folder_test(replicas_of_one_size_fill_their_disks_together),
        folder_test(a_move_can_fill_a_disk),
        folder_test(a_leader_whose_disk_stalls_keeps_its_partitions_and_takes_no_writes),
        folder_test(with_every_voters_disk_the_topics_are_gone),
        folder_test(only_what_is_on_disk_is_copied),
        folder_test(uploaded_segments_go_with_the_last_replica),
        folder_test(a_deadline_shorter_than_recovery_loops_until_it_is_lifted),
        folder_test(a_share_of_machines_stays_dead),
        folder_test(a_run_says_how_its_trial_ended_badly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
