/* What producers meet, worked out by hand. */
#include "tests/support/trials.h"

/* Broker 3 dies at 10 s, and with no controller it is never fenced. It follows only partition 0. */
#define STUCK                                                        \
    "cluster: {brokers: 3, racks: 3}\nduration: 110s\n"              \
    "faults: [{kind: crash, controller: all, at: 1s, for: forever}," \
    " {kind: crash, broker: 3, at: 10s, for: forever}]\n"            \
    "topics: [{name: other, assignment: [[1, 2]], rate: 100/s},"     \
    " {name: wide, assignment: [[1, 3], [1, 2], [1, 2], [2, 1]], record.size: 100B, "

static double unwritable_s(void) {
    return fl_trial_mean("unwritable") * 5 * 110;
}

static void a_stalled_partition_holds_up_its_topics_others_on_that_leader(void **state) {
    (void)state;
    fl_play_trials(1, STUCK "rate: 400/s}]");
    assert_between(unwritable_s(), 299.99, 300.01);
    fl_play_trials(1, STUCK "rate: 400/s, config: {delivery.timeout.ms: 40000}}]");
    assert_between(fl_trial_mean("failed"), 3 * 6000, 3 * (6000 + 164));
}

static void nothing_queues_behind_a_request_that_is_answered_or_never_sent(void **state) {
    (void)state;
    fl_play_trials(1, STUCK "rate: 400/s, config: {acks: 1}}]");
    assert_between(unwritable_s(), 0, 0);
    fl_play_trials(1, STUCK "rate: 400/s, weights: [0, 1, 1, 1]}]");
    assert_between(unwritable_s(), 99.99, 100.01);
}

/* Each of 20 producers sends to the stalled partition once in 40 s, so on average it is held from 20 s in. */
static void a_connection_is_held_only_once_its_producer_sends_to_the_stalled_partition(void **state) {
    (void)state;
    fl_play_trials(2000, STUCK "rate: 2/s, producers: 20}]");
    assert_between(unwritable_s(), 100 + 2 * 80 - 2, 100 + 2 * 80 + 2);
}

#define THREE "cluster: {brokers: 3, racks: 3, startup: 0s}\nduration: 5m\n"
#define ORDERS "topics: [{name: orders, assignment: [[1, 2, 3]], rate: 100/s, record.size: 100B"

/* Of the time from the last election until writes resume. */
static double delay(const char *aggregate) {
    return fl_number("s.db",
                     "SELECT %s(10 + longest_outage_s - (SELECT max(time_s) FROM events e WHERE e.trial = t.trial AND"
                     " kind LIKE '%%election' AND time_s < 10.001 + longest_outage_s)) FROM trials t",
                     aggregate);
}

static void after_errors_java_retries_each_second_and_librdkafka_reconnects_each_ten(void **state) {
    (void)state;
    fl_play_trials(300, THREE ORDERS "}]\nfaults: [{kind: crash, broker: 1, at: 10s, for: forever}]");
    assert_between(delay("avg"), 0.43, 0.57);
    assert_between(delay("max"), 1, 1.2);
    fl_play_trials(300, THREE "topics: [{name: orders, assignment: [[1]], rate: 100/s, client: librdkafka}]\n"
                              "faults: [{kind: crash, broker: 1, at: 10s, for: 100s}]");
    assert_between(delay("avg"), 4.3, 5.7);
}

static void a_silent_leader_costs_a_timeout_and_then_a_dial_if_it_still_leads(void **state) {
    (void)state;
    const char *const cut = "}]\nfaults: [{kind: power_loss, broker: 1, at: 10s, for: forever}]";
    fl_play_trials(20, fl_format_text(THREE ORDERS "%s", cut));
    assert_between(fl_trial_mean("longest_outage_s"), 30, 30);
    fl_play_trials(20, fl_format_text(THREE ORDERS ", client: librdkafka, config: {enable.idempotence: true}%s", cut));
    assert_between(fl_trial_mean("longest_outage_s"), 60, 60);
    fl_play_trials(200, fl_format_text(THREE ORDERS ", config: {request.timeout.ms: 5000}%s", cut));
    assert_between(fl_trial_mean("longest_outage_s"), 14.5, 15.2); /* less a little, for the periodic refresh */
}

/* The outage lasts just the timeout. The records that were in flight as it began, less than a batch, are older. */
static void a_batch_that_was_in_flight_expires_by_its_own_age(void **state) {
    (void)state;
    fl_play_trials(5, "cluster: {brokers: 3, racks: 3, rack_latency: 100ms}\nduration: 1m\n" ORDERS
                      ", config: {delivery.timeout.ms: 30000}}]\n"
                      "faults: [{kind: power_loss, broker: 1, at: 10s, for: forever}]");
    assert_between(fl_trial_mean("longest_outage_s"), 30, 30);
    assert_between(fl_trial_mean("failed"), 163, 164);
}

/* Two times in three it has no live connection; it then dials broker 2, for 10 or 30 s, half of the time. */
static void a_producer_with_no_live_connection_may_dial_another_silent_broker(void **state) {
    (void)state;
    fl_play_trials(600, THREE ORDERS "}]\nfaults: [{kind: power_loss, broker: [1, 2], at: 10s, for: forever}]");
    assert_between(fl_number("s.db", "SELECT avg(longest_outage_s > 31) FROM trials"), 0.24, 0.39);
}

/* A batch of 164 records fills in 16.4 s, so they expire at 30, 46.4 and 62.8 s. */
static void after_an_expiry_one_idempotent_producer_in_four_waits_for_the_next(void **state) {
    (void)state;
#define EXPIRING                                                                            \
    THREE "topics: [{name: orders, assignment: [[2, 1]], rate: 10/s, record.size: 100B}]\n" \
          "faults: [{kind: stop, broker: 1, at: 10s, for: 40s}]\n"                          \
          "config: {min.insync.replicas: 2, request.timeout.ms: 10000, delivery.timeout.ms: 20000"
    const char *const share = "SELECT avg(longest_outage_s BETWEEN 52.7 AND 52.9) FROM trials";
    fl_play_trials(400, EXPIRING "}");
    assert_between(fl_number("s.db", "%s", share), 0.18, 0.32);
    fl_play_trials(50, EXPIRING ", enable.idempotence: false}");
    assert_between(fl_number("s.db", "%s", share), 0, 0);
}

/* Records queued for partition 0 before the producer turned away, so it does not matter that it turns back at 13 s. */
static void a_follower_that_keyless_records_have_queued_for_leaves_the_isr_on_time(void **state) {
    (void)state;
    fl_play_trials(20,
                   "cluster: {brokers: 4, racks: 4}\nduration: 1m\n"
                   "config: {replica.lag.time.max.ms: 4000, broker.session.timeout.ms: 60000}\n"
                   "topics: [{name: clicks, assignment: [[1, 3], [2, 4]], rate: 0.02/s, keyed: false}]\n"
                   "faults: [{kind: pause, broker: 3, at: 10s, for: 1m}, {kind: pause, broker: 4, at: 13s, for: 1m}]");
    assert_between(
        fl_number("s.db", "SELECT count(*) FROM events WHERE kind = 'isr_shrink' AND time_s BETWEEN 14 AND 16"), 20,
        20);
}

#define BUSY                                                                          \
    THREE "topics: [{name: orders, assignment: [[1], [2], [2], [3]], rate: 4MB/s}]\n" \
          "faults: [{kind: crash, broker: 1, at: 10s, for: forever}]\n"

/* Four buffers hold 134 s of the dead partition's records, and one holds 34 s. */
static void by_default_one_dead_partition_in_four_fails_only_its_own_records(void **state) {
    (void)state;
    fl_play_trials(1, BUSY);
    assert_between(fl_trial_mean("failed"), 170000, 170016);
    assert_contains(fl_shell(0, "faultline compare s.db").out, "Assumed: topics have a producer");
    fl_play_trials(1, BUSY "config: {producers: 1}");
    assert_true(fl_trial_mean("failed") > 400000);
    assert_true(fl_number("s.db", "SELECT sum(records) FROM events WHERE kind = 'expiry'") == fl_trial_mean("failed"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_stalled_partition_holds_up_its_topics_others_on_that_leader),
        folder_test(nothing_queues_behind_a_request_that_is_answered_or_never_sent),
        folder_test(a_connection_is_held_only_once_its_producer_sends_to_the_stalled_partition),
        folder_test(after_errors_java_retries_each_second_and_librdkafka_reconnects_each_ten),
        folder_test(a_silent_leader_costs_a_timeout_and_then_a_dial_if_it_still_leads),
        folder_test(a_batch_that_was_in_flight_expires_by_its_own_age),
        folder_test(a_producer_with_no_live_connection_may_dial_another_silent_broker),
        folder_test(after_an_expiry_one_idempotent_producer_in_four_waits_for_the_next),
        folder_test(a_follower_that_keyless_records_have_queued_for_leaves_the_isr_on_time),
        folder_test(by_default_one_dead_partition_in_four_fails_only_its_own_records),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
