/* What consumer groups and transactions meet, worked out by hand. Broker 1 holds the records, and 2 and 3 the state. */
#include "tests/support/trials.h"

#define CLUSTER(more) "cluster: {brokers: 3, racks: 3, startup: 0s" more "}\nduration: 1000s\nstart: {logs: empty}\n"
#define TOPICS(replicas)                                            \
    "topics: [{name: orders, assignment: [[1], [1]], rate: 100/s}," \
    " {name: __consumer_offsets, assignment: [" replicas "], rate: 1/s}]\n"
#define GROUPS                                                                                         \
    "consumers: [{group: java, topics: orders}, {group: rdkafka, topics: orders, client: librdkafka}," \
    " {group: earliest, topics: orders, members: 2, config: {auto.offset.reset: earliest}}]\n"

static double of(const char *group, const char *metric) {
    return fl_number("s.db", "SELECT mean FROM consumer_estimates WHERE consumer_group = '%s' AND metric = '%s'", group,
                     metric);
}

/* The session ends 42 to 45 s in, and the last commit was up to 5 s before it began. */
static void without_its_coordinator_java_reads_on_and_librdkafka_stops_after_a_session(void **state) {
    (void)state;
    fl_play_trials(20, CLUSTER("") TOPICS("[2]") GROUPS "faults: [{kind: crash, broker: 2, at: 100s, for: 200s}]");
    assert_between(of("java", "cannot_commit"), 0.200, 0.202);
    assert_between(of("java", "cannot_read") + of("java", "reprocessed"), 0, 0);
    assert_between(of("rdkafka", "cannot_read"), 0.158, 0.172);
    assert_between(of("rdkafka", "reprocessed"), 4400, 4800);
}

/* With 100% of headroom, 50 s of traffic takes 50 s to work off. */
static void a_stalled_group_works_off_its_lag(void **state) {
    (void)state;
    fl_play_trials(5, CLUSTER("") TOPICS("[2]") GROUPS "faults: [{kind: crash, broker: 1, at: 100s, for: 50s}]");
    assert_between(of("java", "cannot_read"), 0.050, 0.052);
    assert_between(of("java", "behind"), 0.050, 0.052);
    assert_between(of("java", "max_lag"), 5000, 5200);
    assert_between(of("java", "cannot_commit"), 0, 0);
    assert_contains(fl_shell(0, "faultline compare s.db").out, "cannot commit");
    assert_contains(fl_shell(0, "faultline explain s.db").out, "rdkafka");
}

/* Broker 2 leads on as a zombie, and is elected again before it has heard any news. It has kept every commit. */
static void a_zombie_that_is_elected_again_loses_no_offsets(void **state) {
    (void)state;
    fl_play_trials(5, CLUSTER(", mode: zookeeper, version: '3.7'") TOPICS("[2]") GROUPS
                   "faults: [{kind: isolate, broker: 2, from: [brokers, controllers], at: 4s, for: 60s},"
                   " {kind: crash, broker: [1, 3], at: 55s, for: 5m}]");
    assert_between(fl_number("s.db", "SELECT count(*) FROM events WHERE reason = 'offsets_lost'"), 0, 0);
    assert_between(of("java", "skipped"), 0, 0);
}

/* It is back with nothing, and elected when broker 3 returns. One member rejoins in 3 s. */
static void lost_offsets_make_a_group_skip_or_read_all_again(void **state) {
    (void)state;
    fl_play_trials(
        5, CLUSTER("") TOPICS("[2]") GROUPS
        "faults: [{kind: disk_loss, broker: 2, at: 100s, for: 30s}, {kind: crash, broker: 3, at: 1s, for: 149s}]");
    assert_between(of("java", "skipped"), 300, 300);
    assert_between(of("earliest", "reprocessed"), 13000, 15200);
    assert_between(of("earliest", "skipped") + of("java", "reprocessed"), 0, 0);
}

#define UNCLEAN                                        \
    "config: {unclean.leader.election.enable: true}\n" \
    "faults: [{kind: stop, broker: 3, at: 100s, for: 150s}, {kind: stop, broker: 2, at: 200s, for: forever}]\n"

/* 100 s of commits are lost, and it has read on for 50 s more. */
static void lost_commits_are_read_again_only_if_the_group_has_rebalanced_since(void **state) {
    (void)state;
    fl_play_trials(5, CLUSTER(", client_redeploy: 100y") TOPICS("[2, 3]") GROUPS UNCLEAN);
    assert_between(of("java", "reprocessed"), 0, 0);
    fl_play_trials(5, CLUSTER(", client_redeploy: 1s") TOPICS("[2, 3]") GROUPS UNCLEAN);
    assert_between(of("java", "reprocessed"), 14900, 15700);
}

#define TRANSACTIONS(records, state)                                                                          \
    "topics: [{name: orders, assignment: [" records "], rate: 100/s, config: {transactional.id: t}},"         \
    " {name: __transaction_state, assignment: [" state "]}, {name: __consumer_offsets, assignment: [[1]]}]\n" \
    "consumers: [{group: all, topics: orders},"                                                               \
    " {group: committed, topics: orders, config: {isolation.level: read_committed}}]\n"

static void a_transactional_producer_stops_with_its_coordinator(void **state) {
    (void)state;
    fl_play_trials(5, CLUSTER("") TRANSACTIONS("[1]", "[2]") "faults: [{kind: crash, broker: 2, at: 100s, for: 50s}]");
    assert_between(fl_trial_mean("unwritable") * 3, 0.100, 0.103);
    assert_between(of("committed", "cannot_read"), 0.050, 0.052);
    assert_between(of("all", "cannot_read"), 0, 0);
}

static void an_unclean_election_can_leave_a_transaction_hanging(void **state) {
    (void)state;
    fl_play_trials(5, CLUSTER(", client_redeploy: 1s, client_repair: 300s") TRANSACTIONS("[2, 3]", "[1]") UNCLEAN);
    assert_between(fl_trial_mean("hanging_transactions"), 1, 1);
    assert_between(of("committed", "cannot_read") - of("all", "cannot_read"), 0.298, 0.301);
    fl_play_trials(300, CLUSTER(", client_repair: 300s") TRANSACTIONS("[1]", "[2, 3]") UNCLEAN);
    assert_between(fl_trial_mean("hanging_transactions"), 0.25, 0.42);
}

/* 30 days hold 3 crashes of 100 s, on average. */
static void episodes_give_the_same_estimate(void **state) {
    (void)state;
    fl_play_trials(200, "cluster: {brokers: 3, racks: 3, startup: 0s, recovery: 1TB/s}\nduration: 30d\n" TOPICS("[2]")
                            GROUPS "faults: [{kind: crash, broker: 1, mtbf: 10d, for: 100s}]");
    assert_true(fl_number("s.db", "SELECT count(*) FROM consumer_part_rows") >= 200);
    assert_between(of("java", "cannot_read") * 30 * 86400, 260, 345);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(without_its_coordinator_java_reads_on_and_librdkafka_stops_after_a_session),
        folder_test(a_stalled_group_works_off_its_lag),
        folder_test(a_zombie_that_is_elected_again_loses_no_offsets),
        folder_test(lost_offsets_make_a_group_skip_or_read_all_again),
        folder_test(lost_commits_are_read_again_only_if_the_group_has_rebalanced_since),
        folder_test(a_transactional_producer_stops_with_its_coordinator),
        folder_test(an_unclean_election_can_leave_a_transaction_hanging),
        folder_test(episodes_give_the_same_estimate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
