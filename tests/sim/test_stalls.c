/* Stalls that drills on real Kafka brought to light, worked out by hand. */
#include "tests/support/trials.h"

#define CLUSTER "cluster: {brokers: 5, racks: 5, startup: 1s}\nstart: {logs: empty}\n"

static double share_of_trials(const char *condition) {
    return fl_number("s.db", "SELECT avg(%s) FROM trials", condition);
}

static void play_with_outages(int trials, const char *scenario) {
    fl_write_file("s.yaml", scenario);
    fl_shell(0, "faultline run s.yaml -o s.db --force --trials %d --record events --outages", trials);
}

/* The share of all trials in which this partition had an outage that ended between those times. */
static double share_ending(int partition, double from_s, double to_s) {
    return fl_number("s.db",
                     "SELECT count(*) * 1.0 / (SELECT count(*) FROM trials) FROM events"
                     " WHERE kind = 'outage' AND partition = %d AND time_s BETWEEN %g AND %g",
                     partition, from_s, to_s);
}

#define PAIR(rate)                                                                                \
    "duration: 100s\n"                                                                            \
    "topics: [{name: orders, assignment: [[1, 2], [1, 3]], rate: " rate ", record.size: 100B}]\n" \
    "config: {min.insync.replicas: 2, auto.leader.rebalance.enable: false}\n"

/* Before 3.7 the high watermark moves on as broker 2 is fenced, and the request gets an error. */
static void a_request_that_outlives_its_isr_holds_its_connection_until_it_times_out(void **state) {
    (void)state;
    play_with_outages(10, CLUSTER PAIR("200/s") "faults: [{kind: crash, broker: 2, at: 10s, for: forever}]");
    assert_between(share_ending(1, 40, 40), 1, 1);
    play_with_outages(10, CLUSTER PAIR("200/s") "faults: [{kind: crash, broker: 2, at: 10s, for: 15s}]");
    assert_between(share_ending(1, 26, 28), 1, 1);
    play_with_outages(10, "cluster: {brokers: 3, racks: 3, version: '3.6'}\n" PAIR(
                              "200/s") "faults: [{kind: crash, broker: 2, at: 10s, for: forever}]");
    assert_between(share_ending(1, 17, 19.2), 1, 1);
}

/* 200 requests a second, or 10, against a window of 6.5 ms: 73% and 6%. */
static void a_clean_stop_catches_a_busy_producers_request_too(void **state) {
    (void)state;
    play_with_outages(300, CLUSTER PAIR("2000/s") "faults: [{kind: stop, broker: 2, at: 10s, for: forever}]");
    assert_between(share_ending(1, 40, 40.1), 0.65, 0.81);
    play_with_outages(300, CLUSTER PAIR("20/s") "faults: [{kind: stop, broker: 2, at: 10s, for: forever}]");
    assert_between(share_ending(1, 40, 40.1), 0.02, 0.11);
}

/* Partition 2 has a new leader by 21 s. One time in five, the producer asks broker 1 who that is. */
static void a_metadata_request_can_wait_behind_such_a_request(void **state) {
    (void)state;
    play_with_outages(400, CLUSTER "duration: 100s\n"
                                   "config: {min.insync.replicas: 2}\n"
                                   "topics: [{name: orders, assignment: [[1, 2], [1, 3], [2, 4, 5]], rate: 300/s}]\n"
                                   "faults: [{kind: crash, broker: 2, at: 10s, for: forever}]");
    assert_between(share_ending(2, 40, 41.3), 0.14, 0.26);
    assert_between(share_ending(2, 40, 41.3) + share_ending(2, 17, 21.5), 0.999, 1.001);
}

#define FORKED(rate)   \
    "duration: 100s\n" \
    "topics: [{name: orders, assignment: [[2, 1], [1, 2, 3], [1, 4, 5]], rate: " rate "}]\n"

/* By 60 s broker 3 lacks 3 s of partition 1. That log then stands still until broker 4 is fenced, 7 s or more later. */
static void a_slow_follower_gains_on_a_log_whose_connection_is_held(void **state) {
    (void)state;
    play_with_outages(10, CLUSTER FORKED("300/s") "faults: [{kind: crash, broker: 4, at: 60s, for: forever},\n"
                                                  "  {kind: slow, broker: 3, speed: 95%, at: 0s, for: forever}]");
    assert_between(fl_number("s.db", "SELECT count(*) FROM events WHERE kind = 'isr_expand' AND partition = 1"
                                     " AND time_s BETWEEN 63 AND 63.5"),
                   10, 10);
}

/* Broker 1 only follows partition 0, so that never waits. */
static void a_full_buffer_is_told_of_a_partition_that_waited(void **state) {
    (void)state;
    play_with_outages(10, CLUSTER FORKED("300/s") "config: {buffer.memory: 100000, max.block.ms: 0}\n"
                                                  "faults: [{kind: crash, broker: 4, at: 10s, for: forever}]");
    assert_between(fl_number("s.db", "SELECT min(partition) FROM events WHERE reason = 'buffer_full'"), 1, 2);
}

/* Broker 2 is unfenced by 30 s, and TCP resends its fetch 25.4 to 30 s after the cut began. */
static void the_high_watermark_waits_for_an_unfenced_follower_that_was_caught_up_lately(void **state) {
    (void)state;
#define HEALED                                                                          \
    CLUSTER                                                                             \
    "duration: 100s\n"                                                                  \
    "topics: [{name: orders, assignment: [[1, 2, 3]], rate: 50/s, record.size: 10B}]\n" \
    "faults: [{kind: isolate, broker: 2, at: 10s, for: 18s}]\n"
    play_with_outages(20, HEALED);
    assert_between(share_ending(0, 35.4, 40.1), 1, 1);
    play_with_outages(20, HEALED "config: {replica.lag.time.max.ms: 15000}");
    assert_between(share_ending(0, 21, 100), 0, 0);
}

static void at_one_handover_in_four_the_followers_back_off_for_a_second(void **state) {
    (void)state;
    fl_play_trials(400, CLUSTER "duration: 1m\n"
                                "topics: [{name: orders, assignment: [[1, 2, 3]], rate: 50/s}]\n"
                                "faults: [{kind: stop, broker: 1, at: 10s, for: forever}]");
    assert_between(share_of_trials("longest_outage_s = 1"), 0.18, 0.32);
    assert_between(share_of_trials("longest_outage_s NOT IN (0, 1)"), 0, 0);
    fl_play_trials(400, CLUSTER "duration: 10m\ntopics: [{name: orders, assignment: [[1, 2, 3]], rate: 50/s}]\n"
                                "faults: [{kind: stop, broker: 1, at: 10s, for: 1m}]");
    assert_between(600 * fl_trial_mean("unwritable"), 0.4, 0.6); /* The rebalance hands it back. */
}

/* Adding a replica brings no new leader epoch, and half a megabyte does not pass a quota of one. */
static void a_throttled_move_ends_in_a_pause_of_up_to_four_seconds(void **state) {
    (void)state;
    const char *const move = CLUSTER "duration: 1m\n"
                                     "topics: [{name: orders, assignment: [[1, 2]], rate: 50/s}]\n"
                                     "faults: [{kind: reassign, at: 10s, assignment: {orders/0: %s}]";
    fl_play_trials(200, fl_format_text(move, "[1, 3]}, throttle: 200KB/s"));
    assert_between(fl_trial_mean("longest_outage_s"), 1.7, 2.3);
    fl_play_trials(20, fl_format_text(move, "[1, 2, 3]}, throttle: 200KB/s"));
    assert_between(fl_trial_mean("longest_outage_s"), 0, 0);
    fl_play_trials(20, fl_format_text(move, "[1, 3]}, throttle: 1MB/s"));
    assert_between(fl_trial_mean("longest_outage_s"), 0, 0);
    fl_play_trials(20, fl_format_text(move, "[1, 3]}"));
    assert_between(fl_trial_mean("longest_outage_s"), 0, 0);
}

/* Under min ISR from 10 s to the end, partition 0 keeps its leader. In the 50 s that count, the producer picks 610
 * times. Java's queue is then 33 batches of 16.4 records, and librdkafka's is half of all. */
static void keyless_records_that_have_queued_for_a_stalled_partition_fail(void **state) {
    (void)state;
    const char *const keyless =
        CLUSTER "duration: 180s\n"
                "config: {min.insync.replicas: 2, delivery.timeout.ms: 120000}\n"
                "topics: [{name: clicks, assignment: [[1, 2], [3, 1]], rate: 200/s, record.size: 1KB,"
                " keyed: false, client: %s}]\nfaults: [{kind: stop, broker: 2, at: 10s, for: forever}]";
    fl_play_trials(1, fl_format_text(keyless, "java"));
    assert_between(fl_trial_mean("failed"), 535, 545);
    assert_between(fl_trial_mean("acked") + fl_trial_mean("failed"), 35998, 36000);
    fl_play_trials(1, fl_format_text(keyless, "librdkafka"));
    assert_between(fl_trial_mean("failed"), 4990, 5000);
}

/* TCP resends 12.6 to 15.1 s after the cut began, and the producers have given up by then. */
static void a_consumer_waits_for_tcp_by_its_own_timeout(void **state) {
    (void)state;
    fl_play_trials(50, CLUSTER "duration: 100s\n"
                               "config: {request.timeout.ms: 10000}\n"
                               "topics: [{name: orders, assignment: [[1]], rate: 50/s}]\n"
                               "consumers: [{group: billing, topics: orders}]\n"
                               "faults: [{kind: isolate, broker: 1, from: [clients], at: 10s, for: 9s}]");
    assert_between(fl_trial_mean("longest_outage_s"), 10, 10);
    assert_between(fl_number("s.db", "SELECT 100 * avg(cannot_read) FROM consumer_trials"), 13.4, 14.3);
}

/* Broker 3 is unfenced at about 21.2 s, between broker 1's first request to stop and its second. */
static void a_shutdown_waits_for_the_next_heartbeat_of_a_broker_that_was_just_unfenced(void **state) {
    (void)state;
    const char *const stops = CLUSTER "duration: 1m\n"
                                      "topics: [{name: orders, assignment: [[1, 2]], rate: 50/s}]\n"
                                      "faults: [{kind: crash, broker: 3, at: 1s, for: %ds},"
                                      " {kind: stop, broker: 1, at: 20s, for: forever}]";
    const char *const late = "SELECT avg(time_s > 24) FROM events WHERE kind = 'exit' AND broker = 1";
    fl_play_trials(20, fl_format_text(stops, 19));
    assert_between(fl_number("s.db", "%s", late), 1, 1);
    fl_play_trials(400, fl_format_text(stops, 15));
    assert_between(fl_number("s.db", "%s", late), 0.02, 0.09);
}

/* Whichever is unfenced first, by less than 0.3 s, either may be the first to join in each partition. */
static void followers_that_return_together_join_in_any_order(void **state) {
    (void)state;
    fl_play_trials(200,
                   CLUSTER "duration: 1m\ntopics: [{name: orders, assignment: [[1, 2, 3], [1, 2, 3]], rate: 2/s}]\n"
                           "faults: [{kind: crash, broker: [2, 3], at: 10s, for: 20s}]");
    const char *const split = "SELECT avg(firsts = 2) FROM (SELECT count(DISTINCT broker) AS firsts FROM events"
                              " WHERE kind = 'isr_expand' AND json_array_length(isr) = 2 GROUP BY trial)";
    assert_between(fl_number("s.db", "%s", split), 0.05, 0.2);
}

/* The request of 10 s still waits when its leader goes silent. */
static void a_request_times_out_by_when_it_was_sent(void **state) {
    (void)state;
    play_with_outages(20,
                      CLUSTER "duration: 100s\ntopics: [{name: orders, assignment: [[1, 2, 3], [4, 5]], rate: 100/s}]\n"
                              "faults: [{kind: crash, broker: 2, at: 10s, for: forever},"
                              " {kind: power_loss, broker: 1, at: 15s, for: forever}]");
    assert_between(share_ending(0, 40, 40), 1, 1);
}

/* Broker 1 hands over to one that lost power at 9 s. Four times in five the producer has no connection there. */
static void a_producer_that_turns_to_a_silent_broker_only_dials_it(void **state) {
    (void)state;
    play_with_outages(300,
                      CLUSTER "duration: 100s\ntopics: [{name: orders, assignment: [[1, 2, 3], [4, 5]], rate: 100/s}]\n"
                              "faults: [{kind: power_loss, broker: 2, at: 9s, for: forever},"
                              " {kind: stop, broker: 1, at: 12s, for: forever}]");
    assert_between(share_ending(0, 16, 24.2), 0.73, 0.87);
    assert_between(share_ending(0, 16, 24.2) + share_ending(0, 42, 42.1), 0.999, 1.001);
}

/* Partition 0 is stuck on broker 1 until 40 s. Broker 4's exit makes the producer hear that broker 2 leads it. */
static void stuck_batches_hold_up_their_new_leader_once_the_producer_has_heard_of_it(void **state) {
    (void)state;
#define JAMMED                                                                                                       \
    CLUSTER "duration: 100s\ntopics: [{name: orders, assignment: [[1, 2], [2, 3], [4, 5]], rate: 150/s}]\n"          \
            "faults: [{kind: power_loss, broker: 1, at: 10s, for: forever}, {kind: crash, broker: 4, at: 25s, for: " \
            "forever}]\n"
    play_with_outages(20, JAMMED);
    assert_between(share_ending(1, 40, 40), 1, 1);
    play_with_outages(20, JAMMED "config: {enable.idempotence: false}");
    assert_between(share_ending(1, 0, 100), 0, 0);
}

/* The first dial begins 4.5 to 6.5 s into the cut, and the second 8 to 12 s later; its SYNs are 8 s apart by 42 s. */
static void a_broker_is_unfenced_only_once_tcp_gets_through_after_a_cut(void **state) {
    (void)state;
    fl_play_trials(200, CLUSTER "duration: 100s\ntopics: [{name: orders, assignment: [[1, 2]], rate: 50/s}]\n"
                                "faults: [{kind: isolate, broker: 2, from: [controllers], at: 10s, for: 30s}]");
    assert_between(fl_number("s.db", "SELECT avg(time_s) FROM events WHERE kind = 'unfence'"), 43, 45);
    assert_between(fl_number("s.db", "SELECT max(time_s) FROM events WHERE kind = 'unfence'"), 46, 47.6);
}

/* They are unfenced up to 0.3 s apart, and each one's directory is known by 0.1 s later. */
static void two_emptied_brokers_that_return_together_may_elect_nobody(void **state) {
    (void)state;
    fl_play_trials(200, CLUSTER "duration: 1m\ntopics: [{name: orders, assignment: [[1, 2]], rate: 50/s}]\n"
                                "config: {unclean.leader.election.enable: true, auto.leader.rebalance.enable: false}\n"
                                "faults: [{kind: disk_loss, broker: [1, 2], at: 10s, for: 20s}]");
    assert_between(share_of_trials("longest_outage_s = 50"), 0.06, 0.25);
}

static void a_zookeeper_mode_move_ends_in_steps(void **state) {
    (void)state;
    fl_play_trials(
        1, "cluster: {brokers: 3, racks: 3, mode: zookeeper, version: '3.9'}\nduration: 1m\nstart: {logs: empty}\n"
           "topics: [{name: orders, assignment: [[1, 2]], rate: 50/s}]\n"
           "faults: [{kind: reassign, at: 10s, assignment: {orders/0: [3, 2]}}]");
    assert_string_equal(fl_rows("s.db", "SELECT kind, leader, isr FROM events WHERE time_s > 10 AND topic IS NOT NULL"
                                        " AND kind != 'truncation' ORDER BY seq"),
                        "isr_expand|1|[1,2,3]\nelection|3|[1,2,3]\nreassignment|3|[2,3]");
}

static void one_time_in_three_an_emptied_broker_names_its_directory_in_time(void **state) {
    (void)state;
    fl_play_trials(400, CLUSTER "duration: 1m\ntopics: [{name: orders, assignment: [[1]], rate: 50/s}]\n"
                                "config: {auto.leader.rebalance.enable: false}\n"
                                "faults: [{kind: disk_loss, broker: 1, at: 10s, for: 20s}]");
    assert_between(share_of_trials("longest_outage_s < 50"), 0.26, 0.41);
}

#define ZOOKEEPER "cluster: {brokers: 3, racks: 3, mode: zookeeper, version: '3.9', startup: 1s}\nduration: 1m\n"

/* Broker 3 leads. The controller is broker 2, or else a successor, which takes broker 1 offline first. */
static void brokers_whose_zookeeper_sessions_end_together_are_never_elected(void **state) {
    (void)state;
    fl_play_trials(200, ZOOKEEPER "topics: [{name: orders, assignment: [[3, 1, 2]], rate: 50/s}]\n"
                                  "faults: [{kind: crash, broker: [1, 3], at: 10s, for: forever}]");
    assert_string_equal(fl_rows("s.db", "SELECT DISTINCT group_concat(ifnull(leader, '-') || isr, ' ') AS steps"
                                        " FROM events WHERE isr IS NOT NULL AND time_s > 10 GROUP BY trial"
                                        " HAVING max(time_s) - min(time_s) < 0.1 ORDER BY steps"),
                        "2[2]\n3[3,2] -[2] 2[2]");
}

/* Partition 0's request times out at 40 s, and partition 1's at 45 s. */
static void one_partitions_refresh_frees_the_others_from_a_silent_broker(void **state) {
    (void)state;
#define TWO_SILENT                                                                                          \
    CLUSTER "duration: 100s\ntopics: [{name: orders, assignment: [[1, 3], [2, 4], [5, 4]], rate: 150/s}]\n" \
            "faults: [{kind: power_loss, broker: 1, at: 10s, for: forever},"                                \
            " {kind: power_loss, broker: 2, at: 15s, for: forever}]\n"
    play_with_outages(20, TWO_SILENT "config: {acks: 1, metadata.max.age.ms: 864000000}");
    assert_between(share_ending(1, 40.1, 40.1), 1, 1);
    play_with_outages(20, TWO_SILENT "config: {metadata.max.age.ms: 864000000}");
    assert_between(share_ending(1, 45, 45), 1, 1);
}

/* Broker 1 refuses connections from 10 s, and is silent from 12 s. The dial then lasts 24 to 30 s. */
static void refused_connections_lengthen_the_next_dial(void **state) {
    (void)state;
    play_with_outages(50, CLUSTER "duration: 100s\ntopics: [{name: orders, assignment: [[1, 2], [3, 2]], rate: 50/s}]\n"
                                  "config: {acks: 1, request.timeout.ms: 10000, metadata.max.age.ms: 864000000}\n"
                                  "faults: [{kind: crash, broker: 1, at: 10s, for: forever},"
                                  " {kind: power_loss, broker: 1, at: 12s, for: forever}]");
    assert_between(share_ending(0, 36, 42), 1, 1);
}

/* Partition 0's request is answered by 29 s. Partition 1's was behind it, and is then refused at once. */
static void only_the_request_that_the_broker_has_read_outlives_its_isr(void **state) {
    (void)state;
    play_with_outages(20, CLUSTER "duration: 100s\nconfig: {min.insync.replicas: 2}\n"
                                  "topics: [{name: orders, assignment: [[1, 2], [1, 3], [1, 4]], rate: 300/s}]\n"
                                  "faults: [{kind: crash, broker: 2, at: 10s, for: 16s},"
                                  " {kind: crash, broker: 3, at: 13s, for: forever}]");
    assert_between(share_ending(2, 27, 29), 1, 1);
}

/* The heartbeat of 10 to 12 s is sent again 51 to 61 s later. A power cut would have taken it. */
static void a_heartbeat_that_went_into_a_cut_unfences_a_dead_broker(void **state) {
    (void)state;
    const char *const cut = CLUSTER "duration: 100s\ntopics: [{name: orders, assignment: [[1, 2]], rate: 50/s}]\n"
                                    "faults: [{kind: isolate, broker: 2, from: [controllers], at: 10s, for: 35s},"
                                    " {kind: %s, broker: 2, at: 30s, for: forever}]";
    const char *const unfenced = "SELECT count(*) FROM events WHERE kind = 'unfence' AND time_s BETWEEN %d AND %d";
    fl_play_trials(20, fl_format_text(cut, "crash"));
    assert_between(fl_number("s.db", unfenced, 61, 74), 20, 20);
    fl_play_trials(20, fl_format_text(cut, "power_loss"));
    assert_between(fl_number("s.db", unfenced, 0, 100), 0, 0);
}

static void a_sole_controller_that_resumes_may_fence_nobody(void **state) {
    (void)state;
    fl_play_trials(300, "cluster: {brokers: 3, controllers: 1}\nduration: 1m\n"
                        "topics: [{name: orders, assignment: [[1, 2, 3]], rate: 50/s}]\n"
                        "faults: [{kind: pause, controller: 1, at: 10s, for: 20s}]");
    assert_between(fl_number("s.db", "SELECT count(*) / 300.0 FROM events WHERE kind = 'fence'"), 0.58, 0.75);
}

/* One voter in three is silent, and costs 2 s each time that it is asked. */
static void a_starting_broker_may_ask_a_silent_voter_first(void **state) {
    (void)state;
    fl_play_trials(300, CLUSTER "duration: 1m\ntopics: [{name: orders, assignment: [[1, 2]], rate: 50/s}]\n"
                                "faults: [{kind: power_loss, controller: 1, at: 1s, for: forever},"
                                " {kind: crash, broker: 2, at: 10s, for: 20s}]");
    assert_between(fl_number("s.db", "SELECT avg(time_s > 33) FROM events WHERE kind = 'register'"), 0.25, 0.42);
}

/* With ZooKeeper any broker takes it, so it does not wait for a dead controller's session to end. */
static void a_new_setting_needs_a_broker_to_pass_it_on(void **state) {
    (void)state;
#define RAISED                                                     \
    "topics: [{name: orders, assignment: [[1, 2]], rate: 50/s}]\n" \
    "faults: [{name: raise, kind: set, at: 11s, config: {min.insync.replicas: 2}}, "
    const char *const acted = "SELECT %s(time_s) FROM events WHERE kind = 'fault' AND time_s > 10";
    fl_play_trials(20, CLUSTER "duration: 1m\n" RAISED
                               "{kind: isolate, broker: all, from: [controllers], at: 10s, for: 20s}]");
    assert_between(fl_number("s.db", acted, "min"), 30, 40);
    fl_play_trials(20, ZOOKEEPER RAISED "{kind: crash, broker: [1, 2], at: 10s, for: forever}]");
    assert_between(fl_number("s.db", acted, "max"), 11, 11);
}

/* The checks of a broker that started 4 s before the trial come at 11, 26 and 41 s. */
static void uptime_sets_the_lag_checks_and_each_restart_draws_its_length(void **state) {
    (void)state;
    fl_play_trials(40, "cluster: {brokers: 3, uptime: 4s, startup: {empirical: [1s, 5s]}}\nduration: 1m\n"
                       "topics: [{name: orders, assignment: [[1, 2]], rate: 50/s}]\n"
                       "faults: [{kind: isolate, broker: 2, from: [brokers], at: 1s, for: forever},"
                       " {kind: crash, broker: 3, at: 10s, for: 10s}]");
    assert_string_equal(fl_rows("s.db", "SELECT DISTINCT kind, round(time_s) FROM events"
                                        " WHERE kind IN ('start', 'isr_shrink') ORDER BY 2"),
                        "start|21.0\nstart|25.0\nisr_shrink|41.0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_request_that_outlives_its_isr_holds_its_connection_until_it_times_out),
        folder_test(a_clean_stop_catches_a_busy_producers_request_too),
        folder_test(a_metadata_request_can_wait_behind_such_a_request),
        folder_test(a_slow_follower_gains_on_a_log_whose_connection_is_held),
        folder_test(a_full_buffer_is_told_of_a_partition_that_waited),
        folder_test(the_high_watermark_waits_for_an_unfenced_follower_that_was_caught_up_lately),
        folder_test(at_one_handover_in_four_the_followers_back_off_for_a_second),
        folder_test(a_throttled_move_ends_in_a_pause_of_up_to_four_seconds),
        folder_test(keyless_records_that_have_queued_for_a_stalled_partition_fail),
        folder_test(a_consumer_waits_for_tcp_by_its_own_timeout),
        folder_test(a_shutdown_waits_for_the_next_heartbeat_of_a_broker_that_was_just_unfenced),
        folder_test(followers_that_return_together_join_in_any_order),
        folder_test(a_request_times_out_by_when_it_was_sent),
        folder_test(a_producer_that_turns_to_a_silent_broker_only_dials_it),
        folder_test(stuck_batches_hold_up_their_new_leader_once_the_producer_has_heard_of_it),
        folder_test(a_broker_is_unfenced_only_once_tcp_gets_through_after_a_cut),
        folder_test(two_emptied_brokers_that_return_together_may_elect_nobody),
        folder_test(a_zookeeper_mode_move_ends_in_steps),
        folder_test(one_time_in_three_an_emptied_broker_names_its_directory_in_time),
        folder_test(brokers_whose_zookeeper_sessions_end_together_are_never_elected),
        folder_test(one_partitions_refresh_frees_the_others_from_a_silent_broker),
        folder_test(refused_connections_lengthen_the_next_dial),
        folder_test(only_the_request_that_the_broker_has_read_outlives_its_isr),
        folder_test(a_heartbeat_that_went_into_a_cut_unfences_a_dead_broker),
        folder_test(a_sole_controller_that_resumes_may_fence_nobody),
        folder_test(a_starting_broker_may_ask_a_silent_voter_first),
        folder_test(a_new_setting_needs_a_broker_to_pass_it_on),
        folder_test(uptime_sets_the_lag_checks_and_each_restart_draws_its_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
