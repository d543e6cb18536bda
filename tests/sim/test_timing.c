/* What needs a clock or a count: the timed decision cases, and figures that can be worked out by hand.
 * Timers are at random phases, so each bound must hold in every one of many trials, and be nearly reached in some. */
#include "tests/support/program.h"

#define THREE "cluster: {brokers: 3, racks: 3, commit_delay: 0s, change_per_partition: 0s"
#define ORDERS "topics: [{name: orders, assignment: [[1, 2, 3]], rate: 1000/s, record.size: 100B}]\n"

static void play(int trials, const char *scenario) {
    fl_write_file("s.yaml", scenario);
    fl_shell(0, "faultline run s.yaml -o s.db --force --trials %d", trials);
}

static double first(const char *condition) {
    return fl_number("s.db", "SELECT min(time_s) FROM events WHERE %s", condition);
}

static double last(const char *condition) {
    return fl_number("s.db", "SELECT max(time_s) FROM events WHERE %s", condition);
}

static double mean(const char *metric) {
    return fl_number("s.db", "SELECT avg(%s) FROM trials", metric);
}

/* Cases 30 and 31. */
static void a_session_ends_nine_seconds_after_the_last_heartbeat_however_fast_the_restart(void **state) {
    (void)state;
    play(300, THREE "}\n" ORDERS "faults: [{kind: crash, broker: 1, at: 10s, for: 1m}]\nduration: 1m");
    assert_between(first("kind = 'fence'"), 17, 17.4);
    assert_between(last("kind = 'fence'"), 19.8, 20.125);
    play(300, THREE ", startup: 1s}\n" ORDERS "faults: [{kind: crash, broker: 1, at: 10s, for: 2s}]\nduration: 1m");
    assert_between(first("kind = 'register'"), 17, 17.4);
    assert_between(fl_number("s.db", "SELECT min(elections) FROM trials"), 1, 1);
    play(300, THREE ", version: '3.9'}\n" ORDERS "faults: [{kind: crash, broker: 1, at: 10s, for: 1m}]\nduration: 1m");
    assert_between(first("kind = 'fence'"), 17, 17.1);
    assert_between(last("kind = 'fence'"), 18.9, 19.001);
}

/* Case 32. */
static void a_new_controller_gives_a_dead_broker_a_whole_session(void **state) {
    (void)state;
    play(50, THREE "}\n" ORDERS "duration: 1m\nfaults: [{kind: crash, broker: 1, at: 15s, for: 1m},"
                   " {kind: crash, controller: active, at: 18s, for: 1m}]");
    const char *pairs = "events f JOIN events c USING (trial)"
                        " WHERE f.kind = 'fence' AND c.kind = 'controller_active' AND c.time_s > 0";
    assert_between(fl_number("s.db", "SELECT min(f.time_s - c.time_s) FROM %s", pairs), 9, 10.125);
    assert_between(fl_number("s.db", "SELECT max(f.time_s - c.time_s) FROM %s", pairs), 9, 10.125);
    assert_between(last("kind = 'controller_active'"), 19.5, 20);
}

/* The dial's timeout is 10 s, give or take a fifth. A crashed controller's host refuses at once. */
static void an_isr_change_waits_for_a_former_controller_that_is_silent(void **state) {
    (void)state;
    const char *waits = "events e JOIN events u USING (trial) WHERE e.kind = 'isr_expand' AND u.kind = 'unfence'";
#define UNTIL_KIND                                                                  \
    THREE "}\n" ORDERS "duration: 2m\nconfig: {broker.session.timeout.ms: 18000}\n" \
          "faults: [{kind: stop, broker: 3, at: 3s, for: 30s}, {controller: active, at: 10s, for: 1h, kind: "
    play(200, UNTIL_KIND "power_loss}]");
    assert_between(fl_number("s.db", "SELECT min(e.time_s - u.time_s) FROM %s", waits), 8, 8.5);
    assert_between(fl_number("s.db", "SELECT max(e.time_s - u.time_s) FROM %s", waits), 11.5, 12.5);
    play(200, UNTIL_KIND "crash}]");
    assert_between(fl_number("s.db", "SELECT max(e.time_s - u.time_s) FROM %s", waits), 0, 0.5);
}

/* Case 33. */
static void without_a_quorum_one_dead_follower_stops_acks_all(void **state) {
    (void)state;
    play(1, THREE "}\n" ORDERS "duration: 1000s\nfaults: [{kind: crash, controller: all, at: 10s, for: forever},"
                  " {kind: crash, broker: 3, at: 100s, for: forever}]");
    assert_between(mean("changes"), 0, 0);
    assert_between(mean("offline"), 0, 0);
    assert_between(mean("unwritable"), 0.8999, 0.9001);
    assert_between(mean("failed"), 780000, 780165); /* all but the last delivery.timeout.ms, in whole batches */
}

/* Case 14. */
static void unclean_election_enabled_while_offline_waits_for_the_periodic_task(void **state) {
    (void)state;
    play(200, "cluster: {brokers: 2, racks: 2}\nconfig: {eligible.leader.replicas.version: 0}\nduration: 10m\n"
              "topics: [{name: orders, assignment: [[1, 2]], rate: 1/s}]\n"
              "faults: [{kind: stop, broker: 2, at: 10s, for: 30s}, {kind: stop, broker: 1, at: 30s, for: forever},"
              " {kind: set, config: {unclean.leader.election.enable: true}, at: 100s}]");
    assert_between(mean("unclean_elections"), 1, 1);
    assert_between(first("kind = 'unclean_election'"), 100.001, 110);
    assert_between(last("kind = 'unclean_election'"), 390, 400);
}

static void an_operator_with_no_delay_forces_the_election_at_once(void **state) {
    (void)state;
    play(1, "cluster: {brokers: 2, racks: 2}\nconfig: {operator.unclean.election.delay: 0s}\nduration: 2m\n"
            "topics: [{name: orders, assignment: [[1, 2]], rate: 1/s}]\n"
            "faults: [{kind: isolate, broker: 2, from: [brokers], at: 0s, for: forever},"
            " {kind: stop, broker: 1, at: 100s, for: forever}]");
    assert_between(first("reason = 'operator'"), 100, 100.1);
}

/* Case 34. */
static void a_zookeeper_mode_controller_raises_the_leader_epoch_when_it_shrinks_an_isr(void **state) {
    (void)state;
    play(1, THREE ", version: '3.9', mode: zookeeper}\n" ORDERS
                  "faults: [{kind: crash, broker: 3, at: 10s, for: forever}]\nduration: 1m");
    assert_string_equal(fl_rows("s.db", "SELECT kind, leader, isr, leader_epoch FROM events WHERE topic IS NOT NULL"),
                        "isr_shrink|1|[1,2]|1");
}

/* Case 35. Broker 1 is preferred for 100 partitions, and a restart costs it those that have a second replica. */
static double leaders_moved_back(int replicated) {
    g_autoptr(GString) text = g_string_new("cluster: {brokers: 2, racks: 2, version: '3.9', mode: zookeeper}\n"
                                           "faults: [{kind: stop, broker: 1, at: 10s, for: 10s}]\nduration: 20m\n"
                                           "topics:\n");
    for (int i = 0; i < 100; i++) {
        g_string_append_printf(text, "- {name: t%d, rate: 1/s, assignment: [%s]}\n", i,
                               i < replicated ? "[1, 2]" : "[1]");
    }
    play(1, text->str);
    return fl_number("s.db", "SELECT count(*) FROM events WHERE reason = 'preferred'");
}

static void a_zookeeper_mode_rebalance_needs_more_than_ten_percent(void **state) {
    (void)state;
    assert_between(leaders_moved_back(10), 0, 0);
    assert_between(leaders_moved_back(11), 11, 11);
}

static void the_lag_rule_acts_after_thirty_to_forty_five_seconds_unless_the_partition_is_idle(void **state) {
    (void)state;
    play(200,
         THREE "}\nfaults: [{kind: isolate, broker: 3, from: [brokers], at: 10s, for: forever}]\nduration: 2m\n"
               "topics: [{name: busy, assignment: [[1, 3]], rate: 10/s}, {name: idle, assignment: [[1, 3]], rate: 0/s},"
               " {name: keyless, assignment: [[1, 3], [1, 2]], rate: 10/s, keyed: false}]");
    assert_between(first("kind = 'isr_shrink'"), 40, 40.5);
    assert_between(last("kind = 'isr_shrink'"), 54.5, 55);
    assert_string_equal(fl_rows("s.db", "SELECT topic, count(*) FROM events WHERE kind = 'isr_shrink' GROUP BY 1"),
                        "busy|200\nkeyless|200");
}

static void a_cut_off_follower_costs_an_idle_partition_the_lag_time_unless_min_isr_needs_it(void **state) {
    (void)state;
    play(1, THREE "}\nfaults: [{kind: isolate, broker: 3, from: [brokers], at: 10s, for: 1h}]\nduration: 2h\n"
                  "topics: [{name: idle, assignment: [[1, 2, 3]], rate: 0/s}]\nsweep: {min.insync.replicas: [2, 3]}");
    assert_between(fl_number("s.db", "SELECT min(longest_outage_s) FROM trials"), 30, 30.001);
    assert_between(fl_number("s.db", "SELECT max(longest_outage_s) FROM trials"), 3600, 3601);
    assert_between(mean("changes"), 0, 0);
}

/* 10 MB/s fills 32 MiB in 3.4 s; send() then blocks for 60 s before records fail, for the healthy partition too. */
static void a_full_buffer_fails_keyed_records_and_keyless_ones_go_elsewhere(void **state) {
    (void)state;
    play(1, "cluster: {brokers: 2, racks: 2, startup: 0s, recovery: 1000GB/s}\nduration: 5m\n"
            "topics: [{name: orders, assignment: [[1], [2]], rate: 20000/s, record.size: 1KB, producers: 1}]\n"
            "faults: [{kind: crash, broker: 1, at: 10s, for: 100s}]\nsweep: {keyed: [true, false]}");
    double outage = fl_number("s.db", "SELECT max(longest_outage_s) FROM trials");
    double expected = 20000 * (outage - 32 * 1048576 / 1e7 - 60);
    assert_between(fl_number("s.db", "SELECT max(failed) FROM trials"), expected - 10, expected + 10);
    assert_between(fl_number("s.db", "SELECT min(failed) FROM trials"), 0, 0);
    assert_between(mean("acked + failed"), 6000000 - 2, 6000000 + 2);
}

/* 32 MiB holds 16.8 s of two partitions' traffic. The second keeps no more for coming back a moment after the first. */
static void records_that_have_expired_stay_expired_when_the_buffer_empties(void **state) {
    (void)state;
    play(1,
         "cluster: {brokers: 2, racks: 2, recovery: 1000GB/s}\nconfig: {max.block.ms: 0, producers: 1}\nduration: 10m\n"
         "topics: [{name: orders, assignment: [[1], [2]], rate: 2000/s}]\n"
         "faults: [{kind: stop, broker: all, at: 10s, for: 400s}]");
    assert_between(
        fl_number("s.db", "SELECT max(records) - min(records) FROM events WHERE kind = 'expiry' AND reason IS NULL"), 0,
        200);
}

/* 100 s behind on 20 MB/s. The leader's 100 MB/s has 60 to spare beside its two followers' live traffic. */
static void catching_up_takes_the_backlog_over_the_spare_bandwidth(void **state) {
    (void)state;
    play(1, THREE ", startup: 0s}\ntopics: [{name: orders, assignment: [[1, 2, 3]], rate: 20000/s}]\n"
                  "faults: [{kind: stop, broker: 3, at: 10s, for: 100s}]\nduration: 5m");
    double behind = first("kind = 'unfence'") - 10;
    assert_between(first("kind = 'isr_expand'") - first("kind = 'unfence'"), behind * 20 / 60, behind * 20 / 60 + 0.01);
}

static void a_log_of_a_given_size_must_be_copied_until_it_ages_out(void **state) {
    (void)state;
    const struct {
        const char *rate, *at;
        double least_s, most_s;
    } cases[] = {
        {"0/s", "10s", 1000, 1000.01}, {"1/s", "10s", 999.9, 1000.1}, {"1/s", "84h", 500, 510}, {"1/s", "8d", 6, 13}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        play(1, fl_format_text(THREE "}\ntopics: [{name: orders, assignment: [[1, 2, 3]], sizes: [100GB], rate: %s}]\n"
                                     "faults: [{kind: disk_loss, broker: 3, at: %s, for: 10s}]\nduration: 9d",
                               cases[i].rate, cases[i].at));
        assert_between(first("kind = 'isr_expand'") - first("kind = 'unfence'"), cases[i].least_s, cases[i].most_s);
    }
}

static void a_sole_controller_that_thaws_renews_only_the_sessions_of_the_living(void **state) {
    (void)state;
    play(50, "cluster: {brokers: 3, controllers: {count: 1}}\n" ORDERS "duration: 5m\n"
             "faults: [{kind: crash, broker: 1, at: 60s, for: 1h}, {kind: pause, controller: 1, at: 60.1s, for: 2m}]");
    assert_between(last("kind = 'fence' AND broker = 1"), 180.1, 181.4);
    assert_between(fl_number("s.db", "SELECT count(*) FROM events WHERE kind = 'fence' AND broker > 1"), 20, 50);
}

/* A new connection's SYNs are at most 16 s apart. */
static void tcp_retransmits_at_least_every_two_minutes_and_then_gives_up(void **state) {
    (void)state;
    const struct {
        const char *cut;
        double most_s;
    } cases[] = {{"400s", 520}, {"1h", 3616}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        play(50, fl_format_text(THREE "}\n" ORDERS "config: {request.timeout.ms: 100000000}\nduration: 3h\n"
                                      "faults: [{kind: isolate, broker: 1, from: [clients], at: 1m, for: %s}]",
                                cases[i].cut));
        assert_between(fl_number("s.db", "SELECT max(longest_outage_s) FROM trials"), cases[i].most_s - 50,
                       cases[i].most_s);
    }
}

static void a_slow_follower_delays_nothing_until_a_record_comes(void **state) {
    (void)state;
    play(100, THREE "}\ntopics: [{name: orders, assignment: [[1, 2, 3]], rate: 1/h}]\n"
                    "faults: [{kind: slow, broker: 3, at: 10s, for: 2h}]\nduration: 3h");
    assert_between(fl_number("s.db", "SELECT min(longest_outage_s) FROM trials"), 30, 32);
    assert_between(fl_number("s.db", "SELECT max(longest_outage_s) FROM trials"), 43, 45);
    assert_between(last("kind = 'isr_shrink'"), 3400, 3656);
}

static double lost_to_power_cut(const char *config, const char *more_faults) {
    play(300, fl_format_text("cluster: {brokers: 1, racks: 1, writeback: 30s}\nconfig: {%s}\nduration: 5m\n"
                             "topics: [{name: orders, assignment: [[1]], rate: 100/s}]\nstart: {logs: empty}\n"
                             "faults: [{kind: power_loss, broker: 1, at: 195s, for: 10s}, %s]",
                             config, more_faults));
    return mean("lost");
}

static void a_power_cut_loses_what_was_appended_since_the_last_write_to_disk(void **state) {
    (void)state;
    assert_between(lost_to_power_cut("", ""), 2999, 3001);
    assert_between(lost_to_power_cut("flush.messages: 1", ""), 0, 0);
    /* Half of what lies between flushes, although the log ends at a multiple of it. */
    assert_between(lost_to_power_cut("flush.messages: 500", ""), 220, 280);
    assert_between(lost_to_power_cut("segment.ms: 15000", ""), 660, 840);
    assert_between(lost_to_power_cut("flush.messages: 19400", ""), 95, 101);
    assert_between(lost_to_power_cut("segment.ms: 1", ""), 1, 1);
    assert_between(lost_to_power_cut("log.flush.scheduler.interval.ms: 1000, flush.ms: 2000", ""), 1, 200);
    /* A backlog is appended at once; a crash leaves the page cache at risk, and a stop does not. */
    assert_between(lost_to_power_cut("", "{kind: pause, broker: 1, at: 100s, for: 90s}"), 9499, 9501);
    assert_between(lost_to_power_cut("", "{kind: crash, broker: 1, at: 185s, for: 1m}"), 1999, 2001);
    assert_between(lost_to_power_cut("", "{kind: stop, broker: 1, at: 185s, for: 1m}"), 0, 0);
}

static void traffic_follows_the_daily_curve(void **state) {
    (void)state;
    play(1, "cluster: {brokers: 1, racks: 1, daily: {swing: 50%, peak: 6h}}\nduration: 12h\n"
            "topics: [{name: orders, assignment: [[1]], rate: 100/s}]");
    double expected = 100 * 43200 * (1 + 0.5 * 2 / G_PI);
    assert_between(mean("acked"), expected - 1, expected + 1);
}

static void a_thousand_partitions_on_a_fetcher_add_twenty_milliseconds(void **state) {
    (void)state;
    play(1, "cluster: {brokers: 2, racks: 2}\ntopics: [{name: orders, partitions: 2000, replication.factor: 2}]\n"
            "sweep: {num.replica.fetchers: [1, 4]}\nduration: 1s");
    assert_between(fl_number("s.db", "SELECT max(commit_latency_ms) FROM trials"), 21.49, 21.51);
    assert_between(fl_number("s.db", "SELECT min(commit_latency_ms) FROM trials"), 6.49, 6.51);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_session_ends_nine_seconds_after_the_last_heartbeat_however_fast_the_restart),
        folder_test(a_new_controller_gives_a_dead_broker_a_whole_session),
        folder_test(an_isr_change_waits_for_a_former_controller_that_is_silent),
        folder_test(without_a_quorum_one_dead_follower_stops_acks_all),
        folder_test(unclean_election_enabled_while_offline_waits_for_the_periodic_task),
        folder_test(an_operator_with_no_delay_forces_the_election_at_once),
        folder_test(a_zookeeper_mode_controller_raises_the_leader_epoch_when_it_shrinks_an_isr),
        folder_test(a_zookeeper_mode_rebalance_needs_more_than_ten_percent),
        folder_test(the_lag_rule_acts_after_thirty_to_forty_five_seconds_unless_the_partition_is_idle),
        folder_test(a_cut_off_follower_costs_an_idle_partition_the_lag_time_unless_min_isr_needs_it),
        folder_test(a_full_buffer_fails_keyed_records_and_keyless_ones_go_elsewhere),
        folder_test(records_that_have_expired_stay_expired_when_the_buffer_empties),
        folder_test(catching_up_takes_the_backlog_over_the_spare_bandwidth),
        folder_test(a_log_of_a_given_size_must_be_copied_until_it_ages_out),
        folder_test(a_sole_controller_that_thaws_renews_only_the_sessions_of_the_living),
        folder_test(tcp_retransmits_at_least_every_two_minutes_and_then_gives_up),
        folder_test(a_slow_follower_delays_nothing_until_a_record_comes),
        folder_test(a_power_cut_loses_what_was_appended_since_the_last_write_to_disk),
        folder_test(traffic_follows_the_daily_curve),
        folder_test(a_thousand_partitions_on_a_fetcher_add_twenty_milliseconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
