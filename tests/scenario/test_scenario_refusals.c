#include "scenario/bounds.h"
#include "tests/support/load.h"

#define FAULT(keys) SMALL "faults:\n  - {" keys "}\n"
#define TOPIC(keys) THREE_BROKERS "topics:\n  - {name: t, " keys "}\n"

static void expect_refusals(const char *const cases[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_contains(fl_refusal(JUST(cases[i][0])), cases[i][1]);
    }
}

static void an_unknown_key_gets_the_nearest_one_or_its_place(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {SMALL "trails: 5", "test.yaml:3: unknown key 'trails'; did you mean 'trials'?"},
        {SMALL "config:\n  min.insync.replica: 2",
         "test.yaml:4: unknown key 'min.insync.replica'; did you mean 'min.insync.replicas'?"},
        {SMALL "config: {log.retention.hour: 2}", "did you mean 'log.retention.hours'?"},
        {SMALL "acks: 1", "unknown key 'acks'; it belongs under config"},
        {"cluster: {brokers: 3, controlers: {count: 1}}\n" ONE_TOPIC, "did you mean 'cluster.controllers'?"},
        {"cluster: {brokers: 3, acks: 1}\n" ONE_TOPIC, "it belongs under config"},
        {TOPIC("replication_factor: 3"), "did you mean 'replication.factor'?"},
        {TOPIC("min.insync.replicas: 2"), "it belongs under config"},
        {TOPIC("config: {replica.lag.time.max.ms: 5}"), "it belongs under the top-level config"},
        {FAULT("kind: crash, brokr: 1"), "test.yaml:4: unknown key 'brokr'; did you mean 'broker'?"},
        {FAULT("kind: crash, mttr: 1m"), "did you mean 'for'?"},
        {FAULT("type: crash, broker: 1"), "this fault has no kind; add kind:"},
        {FAULT("kind: crash, broker: 1,2"), "write a list as in [1, 2]"},
        {FAULT("kind: crash, at: 1m, broker: 1-3"), "a list such as [1, 2]"},
        {FAULT("kind:crash"), "with a space after the colon"},
        {TOPIC("config: {min.isr: 2}"), "did you mean 'min.insync.replicas'?"},
        {TOPIC("replicas: 3"), "did you mean 'replication.factor'?"},
        {FAULT("kind: crash, duration: 1m"), "did you mean 'for'?"},
        {SMALL "policies: {a: {unclean: true}}", "did you mean 'unclean.leader.election.enable'?"},
        {SMALL "policies: {a: {bandwidth: 1GB/s}}", "did you mean 'cluster.bandwidth'?"},
        {SMALL "policies: {a: {topics.order.rate: 1/s}}", "there is no topic named 'order'; the nearest is 'orders'"},
        {SMALL "policies: {a: {topics.orders.rat: 1/s}}", "unknown key 'rat'; did you mean 'rate'?"},
        {SMALL "policies: {a: {groups: {logs: {acks: 1}}}}", "there is no group named 'logs'; add it under groups"},
        {FAULT("name: pdu, kind: stop") "sweep: {faults.pud.for: [1m]}",
         "there is no fault named 'pud'; the nearest is 'pdu'"},
    };
    expect_refusals(cases, G_N_ELEMENTS(cases));
    assert_string_equal(fl_refusal(REQUEST(SMALL, "ack=1")),
                        "the command line: unknown key 'ack'; did you mean 'acks'?");
    assert_contains(fl_refusal(REQUEST(SMALL, "acks")), "write KEY=VALUE");
}

static void a_bad_value_gets_its_line_its_cause_and_a_remedy(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {SMALL "duration: 10 parsecs", "test.yaml:3: duration: '10 parsecs' is not a time in a known unit; write"},
        {SMALL "config: {acks: 2}", "acks: found '2'; write all, -1, 0 or 1"},
        {SMALL "config: {retention.ms: 1h}", "Kafka's settings take none; write 3600000"},
        {SMALL "config: {min.insync.replicas: 0}", "it must be 1 to 2147483647"},
        {SMALL "config: {broker.session.timeout.ms: 2000}", "test.yaml:3: every session would expire"},
        {SMALL "config: {delivery.timeout.ms: 5}", "below request.timeout.ms"},
        {SMALL "cluster.version: 5.0", "it must be 2.8 to 4.4"},
        {SMALL "cluster.mode: zookeeper", "Kafka 4.4 has no ZooKeeper mode; set cluster.version to 3.9"},
        {SMALL "policies: {a: {duration: 1h}}", "duration must be the same in every policy"},
        {SMALL "sweep: {acks: [1, 1]}", "the sweep gives 'default, acks=1' twice"},
        {SMALL "sweep: {acks: 1}", "needs a list of values"},
        {SMALL "sweep: {replication.factor: [3, 4]}",
         "lower replication.factor (in the policy 'default, replication.factor=4')"},
        {TOPIC("replication.factor: 4"),
         "test.yaml:3: topic 't' needs 4 replicas but there are 3 brokers; add brokers or lower"},
        {TOPIC("assignment: [[1, 2], [1, 4]]"), "there is no broker 4"},
        {TOPIC("assignment: [[1, 1]]"), "broker 1 comes twice"},
        {TOPIC("assignment: [1, 2, 3]"), "as in [[3, 1, 2], [1, 2, 3]]"},
        {TOPIC("assignment: [[1, 2]], replication.factor: 3"), "the assignment makes it 2"},
        {TOPIC("partitions: 2, weights: [1]"), "one item for each of the 2 partitions"},
        {TOPIC("rate: 100"), "write records as in 2000/s"},
        {TOPIC("assignment: [[1, 2]], state: {0: {leader: 1, isr: [2]}}") "start: imported",
         "the leader is not in the ISR"},
        {TOPIC("rate: 1/s") "  - {name: t}", "test.yaml:4: the topic on line 3 is named 't' too"},
        {"cluster: {racks: {a: [1], b: [1]}}\n" ONE_TOPIC, "lists broker 1 twice"},
        {"cluster: {brokers: 2, controllers: {combined: true}}\n" ONE_TOPIC,
         "3 combined controllers need as many brokers"},
        {ONE_TOPIC, "test.yaml:1: there are no brokers"},
    };
    expect_refusals(cases, G_N_ELEMENTS(cases));
}

static void a_fault_that_cannot_happen_is_refused(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {FAULT("kind: crash, broker: 9, at: 1m, for: 1m"),
         "test.yaml:4: broker: there is no broker 9; use one of the 3"},
        {FAULT("kind: crash, broker: 1, at: -5s, for: 1m"), "test.yaml:4: at: '-5s' is negative"},
        {FAULT("kind: crash, broker: eech, at: 1m"), "write an id, a list such as [1, 2], each, random or all"},
        {FAULT("kind: crash, rack: rack1, at: 1m"), "the nearest is 'rack-1'"},
        {FAULT("kind: crash, zone: each, at: 1m"), "write rack in place of zone"},
        {FAULT("kind: crash, controller: 7, at: 1m"), "which are 1001, 1002, 1003"},
        {FAULT("kind: crash, leader_of: orders/1, at: 1m"), "has no partition 1"},
        {FAULT("kind: crash, at: 1m"), "this fault has no target"},
        {FAULT("kind: crash, broker: 1"), "this fault has no time"},
        {FAULT("kind: crash, broker: 1, rack: each, at: 1m"), "cannot have both broker and rack"},
        {FAULT("kind: crash, broker: 1, at: 1m, mtbf: 1d"), "cannot have both at and mtbf"},
        {FAULT("kind: crash, broker: each, count: 2, at: 1m"), "nothing is drawn"},
        {FAULT("kind: crash, broker: random, count: 4, at: 1m"), "only 3 to draw from"},
        {FAULT("kind: crash, broker: 1, at: 1m, speed: 10%"), "kind crash has no key speed"},
        {FAULT("kind: crash, broker: 1, at: 1m, for: {normal: 1m}"), "write fixed, exponential, uniform"},
        {FAULT("kind: crash, broker: 1, at: 1m, for: {weibull: 1m}"), "as in {weibull: {mean: 1y, shape: 0.7}}"},
        {FAULT("kind: crash, broker: 1, at: 1m, for: {uniform: [2m, 1m]}"), "write the lower first"},
        {FAULT("name: a, kind: elect, at: 1m") "  - {name: a, kind: elect, mtbf: 1d}",
         "test.yaml:5: the fault on line 4 is named 'a' too"},
        {FAULT("kind: melt"), "write stop, crash, power_loss"},
        {FAULT("kind: pause, broker: 1, at: 1m"), "this fault has no length"},
        {FAULT("kind: slow, controller: 1, at: 1m, for: 1m"), "a dedicated controller has none"},
        {FAULT("kind: dir_failure, broker: 1, dir: 1, at: 1m, for: 1m"), "raise cluster.log_dirs"},
        {FAULT("kind: rolling_restart, broker: each, at: 1m"), "write all or a list"},
        {FAULT("kind: reassign, plan: absent.json, at: 1m"), "there is no file absent.json"},
        {FAULT("kind: set, at: 1m, config: {num.replica.fetchers: 2}"), "give it in a policy"},
        {FAULT("kind: stop, broker: 1, at: 2026-01-01 09:00") "start: 2026-01-01 10:00", "is before the trial starts"},
    };
    expect_refusals(cases, G_N_ELEMENTS(cases));
}

static void traffic_that_followers_could_never_copy_is_refused(void **state) {
    (void)state;
    const char *text = TOPIC("assignment: [[1, 2, 3]], rate: 60MB/s");
    assert_contains(fl_refusal(JUST(text)),
                    "replication out of broker 1 is 120 MB/s, and cluster.bandwidth is 100MB/s, so "
                    "followers could never stay in sync; raise cluster.bandwidth");
    assert_contains(fl_refusal(REQUEST(text, "cluster.bandwidth=1GB/s", "cluster.rack_bandwidth=50MB/s")),
                    "into a rack is 60 MB/s");
    assert_contains(fl_loaded(REQUEST(text, "cluster.bandwidth=130MB/s", "cluster.daily.swing=20%")),
                    "at the daily peak");
}

static void text_that_is_not_one_yaml_map_is_refused(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"", "test.yaml:1: found nothing, where a scenario has keys"},
        {"Topic orders", "use faultline import"},
        {"cluster:\n\tbrokers: 3", "test.yaml:2: this is not valid YAML"},
        {"cluster:\n\tbrokers: 3", "indent with spaces, not tabs"},
        {SMALL "seed: 1\nseed: 2", "test.yaml:4: the key 'seed' is given twice, first on line 3"},
        {SMALL "---\n" SMALL, "test.yaml:4: a second YAML document"},
        {SMALL "groups: {a: *pay}", "put quotes round text with a *"},
        {SMALL "notes: &a [*a]", "inside its own anchor"},
        {SMALL "notes: \"a\\0b\"", "NUL"},
        {THREE_BROKERS "topics: {name: t}", "topics must be a list"},
    };
    expect_refusals(cases, G_N_ELEMENTS(cases));
}

static const char *repeated(const char *part, int count) {
    g_autoptr(GString) text = g_string_new(NULL);
    while (count-- > 0) {
        g_string_append(text, part);
    }
    return fl_format_text("%s", text->str);
}

static void each_limit_is_stated(void **state) {
    (void)state;
    const char *bomb = "a0: &a0 [x, x]\n";
    for (int level = 1; level < 12; level++) {
        bomb =
            fl_format_text("%sa%d: &a%d [%s]\n", bomb, level, level, repeated(fl_format_text("*a%d, ", level - 1), 9));
    }
    const char *const cases[][2] = {
        {"cluster: {brokers: 5000}\n" ONE_TOPIC, "limit of 4096 brokers"},
        {"cluster: {brokers: 4096}\n" ONE_TOPIC, "limit of 4096 nodes, with the controllers"},
        {TOPIC("partitions: 10000001"), "it must be 1 to 10000000"},
        {TOPIC("partitions: 9000000") "sweep: {acks: [0, 1, all]}",
         "9000000 partitions in each of 3 policies pass the limit"},
        {"cluster: {brokers: 20}\ntopics: [{name: t, partitions: 5000000, replication.factor: 15}]",
         "75000000 replicas"},
        {TOPIC("replication.factor: 16"), "it must be 1 to 15"},
        {TOPIC("rate: 1e9/s") "duration: 1000y", "lower rate or duration"},
        {SMALL "duration: 1001y", "it must be 1us to 1000y"},
        {FAULT("kind: crash, broker: each, mtbf: 1ms, for: 1h") "duration: 10y",
         "test.yaml:4: faults would strike some 9.5e+11 times"},
        {FAULT("kind: crash, broker: each, mtbf: 1d, for: 1h") "failure_scale: 1e6", "faults would strike"},
        {FAULT("kind: elect, every: 1s"), "faults would strike"},
        {fl_format_text(SMALL "sweep: {acks: [%s], rate: [%s]}", repeated("1, ", 40), repeated("1/s, ", 40)),
         "make 1600 policies, and the limit is 1024"},
        {fl_format_text("notes: %s", repeated("[", 40000)), "nested more than 16 deep"},
        {fl_format_text("faults: [%s]", repeated("{}, ", FL_FAULTS_MAX + 1)),
         "'faults' has more than the limit of 100000 entries"},
        {bomb, "aliases repeat more than the limit"},
        {fl_format_text(THREE_BROKERS "topics: [{name: %s}]", repeated("x", 256)), "limit of 255 bytes"},
    };
    expect_refusals(cases, G_N_ELEMENTS(cases));
    fl_shell(0, "truncate -s %dM huge.yaml", FL_SCENARIO_MEGABYTES_MAX);
    assert_contains(fl_refusal((fl_study_request){.path = "huge.yaml"}), "over the limit of 128 MB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(an_unknown_key_gets_the_nearest_one_or_its_place),
        folder_test(a_bad_value_gets_its_line_its_cause_and_a_remedy),
        folder_test(a_fault_that_cannot_happen_is_refused),
        folder_test(traffic_that_followers_could_never_copy_is_refused),
        folder_test(text_that_is_not_one_yaml_map_is_refused),
        folder_test(each_limit_is_stated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
