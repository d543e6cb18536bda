#include "tests/support/load.h"

static const char *nodes(const char *cluster, const char *override) {
    return fl_loaded(REQUEST(fl_format_text("cluster: {%s}\ntopics: [{name: t, rate: 1/s}]", cluster), override));
}

static void brokers_and_controllers_are_dealt_round_the_racks(void **state) {
    (void)state;
    assert_contains(nodes("brokers: 3, racks: 2", "seed=1"),
                    "broker 1 rack=rack-1 zone=none\nbroker 2 rack=rack-2 zone=none\nbroker 3 rack=rack-1 zone=none\n"
                    "controller 1001 rack=rack-1 zone=none voter\ncontroller 1002 rack=rack-2 zone=none voter\n"
                    "controller 1003 rack=rack-1 zone=none voter\ntopic");
    assert_contains(
        nodes("racks: {a: [1002, 0], b: [7]}, controllers: {count: 2, combined: true}", "seed=1"),
        "broker 0 rack=a zone=none voter\nbroker 7 rack=b zone=none voter\nbroker 1002 rack=a zone=none\ntopic");
    assert_contains(nodes("brokers: [1001, 1002]", "seed=1"), "controller 2001 rack=none");
}

static void voters_keep_their_ids_until_an_override_contradicts_them(void **state) {
    (void)state;
    const char *mixed = "brokers: 3, racks: [a, b], controllers: {ids: [2, 50, 51], racks: {witness: [51]}}";
    const char *as_written = "broker 2 rack=b zone=none voter\nbroker 3 rack=a zone=none\n"
                             "controller 50 rack=a zone=none voter\ncontroller 51 rack=witness zone=none voter\n";
    assert_contains(nodes(mixed, "seed=1"), as_written);
    assert_contains(nodes(mixed, "cluster.controllers.count=3"), as_written);
    assert_contains(nodes(mixed, "cluster.controllers.combined=true"), "broker 3 rack=a zone=none voter\ntopic");
    assert_contains(nodes(mixed, "cluster.controllers.count=1"),
                    "zone=none\ncontroller 1001 rack=a zone=none voter\ntopic");
}

static void an_override_of_brokers_or_racks_keeps_the_other(void **state) {
    (void)state;
    const char *mapped = "racks: {a: [5, 6], b: [7]}";
    assert_contains(nodes(mapped, "cluster.racks=3"),
                    "broker 5 rack=rack-1 zone=none\nbroker 6 rack=rack-2 zone=none\nbroker 7 rack=rack-3");
    assert_contains(nodes(mapped, "cluster.brokers=2"),
                    "broker 1 rack=a zone=none\nbroker 2 rack=b zone=none\ncontroller");
    assert_contains(nodes("brokers: [5, 6]", "cluster.racks={a: [5], b: [6]}"),
                    "broker 5 rack=a zone=none\nbroker 6 rack=b");
    assert_contains(nodes("brokers: [5, 6]", "cluster.racks={a: [5]}"),
                    "broker 5 rack=a zone=none\nbroker 6 rack=none");
}

static void zones_come_from_rack_names_a_count_or_a_map(void **state) {
    (void)state;
    assert_contains(nodes("racks: {/ams/hall-1/row-3: [1], /solo: [2]}", "seed=1"),
                    "zone=ams/hall-1\nbroker 2 rack=/solo zone=none");
    assert_contains(nodes("brokers: 3, racks: 3, zones: 2", "seed=1"),
                    "rack=rack-2 zone=zone-2\nbroker 3 rack=rack-3 zone=zone-1");
    assert_contains(nodes("brokers: 2, racks: [a, b], zones: {x: [a, b]}", "seed=1"),
                    "rack=a zone=x\nbroker 2 rack=b zone=x");
}

static const char *rates(const char *keys) {
    g_autoptr(fl_study) study =
        fl_load(JUST(fl_format_text(THREE_BROKERS "topics: [{name: t, partitions: 4, %s}]", keys)));
    const fl_partition_layout *partitions = study->policies->cluster.partitions;
    return fl_format_text("%g %g %g %g", partitions[0].rate, partitions[1].rate, partitions[2].rate,
                          partitions[3].rate);
}

static void a_topics_rate_is_shared_among_its_partitions(void **state) {
    (void)state;
    assert_string_equal(rates("rate: 100/s"), "25 25 25 25");
    assert_string_equal(rates("rate: 100/s, skew: 1"), "48 24 16 12");
    assert_string_equal(rates("rate: 100/s, idle: 50%"), "50 50 0 0");
    assert_string_equal(rates("rate: 100/s, weights: [0, 1, 1, 2]"), "0 25 25 50");
    assert_string_equal(rates("rate: 1MB/s, record.size: 500B"), "500 500 500 500");
    assert_string_equal(rates("rate: 0/s"), "0 0 0 0");
}

static void the_daily_peak_is_a_time_of_day(void **state) {
    (void)state;
    g_autoptr(fl_study) study =
        fl_load(REQUEST(SMALL, "cluster.daily={swing: 30%, peak: 6h}", "start=2026-03-01 22:00+09:00"));
    assert_int_equal(study->policies->cluster.config.daily_peak, 8 * FL_HOUR);
    assert_between(study->policies->cluster.config.daily_swing, 0.3, 0.3);
}

static const char imported[] =
    "cluster: {brokers: 4, down: [4]}\n"
    "topics:\n"
    "  - name: t\n"
    "    rate: 1GB/s\n"
    "    assignment: [[1, 2, 3], [4, 2, 1], [4], [3, 4]]\n"
    "    numbers: [0, 3, 5, 9]\n"
    "    sizes: [1KB, 2, 3, 4]\n"
    "    state: {0: {leader: 3, isr: [3, 1]}, 9: {leader: none, isr: [], elr: [4], last_known_leader: 4}}\n";

static void trials_start_healthy_unless_told_otherwise(void **state) {
    (void)state;
    g_autoptr(fl_study) study = fl_load(REQUEST(imported, "rate=4/s"));
    assert_contains(study->warnings->pdata[0], "test.yaml:1: trials start healthy");
    assert_true(!study->policies->cluster.start && !study->policies->cluster.nodes[3].down);
    assert_contains(fl_loaded(REQUEST(imported, "rate=4/s", "start=imported")),
                    "t/0 slots=[1,2,3] replicas=3 rate=1 leader=[3] isr=[3,1] elr=[] last=[]\n"
                    "t/3 slots=[4,2,1] replicas=3 rate=1 leader=[2] isr=[2,1] elr=[] last=[]\n"
                    "t/5 slots=[4] replicas=1 rate=1 leader=[] isr=[] elr=[4] last=[4]\n"
                    "t/9 slots=[3,4] replicas=2 rate=1 leader=[] isr=[] elr=[4] last=[4]\n");
    assert_contains(fl_loaded(REQUEST(imported, "rate=4/s", "start=imported", "eligible.leader.replicas.version=0")),
                    "t/9 slots=[3,4] replicas=2 rate=1 leader=[] isr=[4] elr=[] last=[]\n");
    assert_contains(fl_loaded(REQUEST(imported, "rate=4/s", "start=imported", "replication.factor=2")),
                    "t/0 slots=[1,2] replicas=2 rate=1 leader=[1] isr=[1] ");
}

static void a_cluster_can_be_inspected_as_it_stands(void **state) {
    (void)state;
    fl_study_request request =
        JUST(fl_format_text("%sfaults: [{kind: crash, rack: each, mtbf: 1y}]\nsweep: {acks: [0, 1]}", imported));
    assert_contains(fl_refusal(request), "could never stay in sync");
    request.as_it_stands = true;
    g_autoptr(fl_study) study = fl_load(request);
    const fl_cluster *cluster = &study->policies->cluster;
    assert_true(study->policy_count == 1 && study->policies->fault_count == 0);
    assert_true(cluster->start && cluster->nodes[3].down && cluster->topics->sizes[0] == 1000);
}

static void an_override_of_the_count_or_the_placement_sets_an_assignment_aside(void **state) {
    (void)state;
    const char *text = fl_loaded(REQUEST(imported, "rate=6/s", "start=imported", "partitions=6"));
    assert_contains(text, "topic t partitions=6");
    assert_contains(text, "t/4 slots=");
    assert_contains(text, "with this partitions, a topic's assignment is set aside");
    assert_contains(fl_loaded(REQUEST(SMALL, "cluster.placement=rack_blind")), "placed anew");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(brokers_and_controllers_are_dealt_round_the_racks),
        folder_test(voters_keep_their_ids_until_an_override_contradicts_them),
        folder_test(an_override_of_brokers_or_racks_keeps_the_other),
        folder_test(zones_come_from_rack_names_a_count_or_a_map),
        folder_test(a_topics_rate_is_shared_among_its_partitions),
        folder_test(the_daily_peak_is_a_time_of_day),
        folder_test(trials_start_healthy_unless_told_otherwise),
        folder_test(a_cluster_can_be_inspected_as_it_stands),
        folder_test(an_override_of_the_count_or_the_placement_sets_an_assignment_aside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
