/* The check command, on clusters small enough to work out by hand. */
#include <string.h>

#include "tests/support/json.h"

#define SAMPLES FAULTLINE_SOURCE_DIR "/tests/import/samples/"
#define SIX "cluster: {racks: {a: [1, 4], b: [2, 5], c: [3, 6]}}\nconfig: {min.insync.replicas: 2}\n"
#define ORDERS "{name: orders, assignment: [[1, 2, 3], [5, 6, 4], [3, 4, 2]], sizes: [1GB, 2GB, 4GB], rate: 0/s}"
#define SOUND SIX "topics: [" ORDERS "]\n"

static const char *check(int status, const char *scenario, const char *options) {
    fl_write_file("s.yaml", scenario);
    return fl_shell(status, "faultline check s.yaml --format json %s", options).out;
}

/* `entries` is JSON with ' for ". */
static const char *judge_plan(int status, const char *scenario, const char *entries, const char *options) {
    g_autofree char *plan = g_strdup_printf("{'version':1,'partitions':[%s]}", entries);
    fl_write_file("plan.json", g_strdelimit(plan, "'", '"'));
    return check(status, scenario, fl_format_text("--plan plan.json %s", options));
}
#define MOVE(partition, ...) "{'topic':'orders','partition':" #partition ",'replicas':[" #__VA_ARGS__ "]}"

static void a_sound_cluster_survives_any_broker_or_rack(void **state G_GNUC_UNUSED) {
    const char *answer = check(0, SOUND, "");
    assert_json(answer, "survey",
                "{'broker':{'cases':6,'harmful':0},'rack':{'cases':3,'harmful':0},'zone':{'cases':0,'harmful':0},"
                "'pair':{'cases':15,'harmful':8}}");
    assert_json(answer, "outages|9",
                "{'kind':'pair','down':[2,3],'quorum':'holds','offline':0,'unwritable':2,"
                "'unreadable':2,'unclean':0,'lost_with_disks':0}");
    assert_json(answer, "findings", "[]");
    assert_json(answer, "batches|*|brokers", "[[1,4],[2,5],[3,6]]");
    assert_contains(fl_shell(0, "faultline check s.yaml").out, "0 of 6 brokers, 0 of 3 racks, 8 of 15 pairs");
    assert_contains(fl_shell(0, "faultline check s.yaml --format csv").out, "\npair,\"2,3\",holds,0,2,2,0,0\n");
}

static void down_names_the_partitions_in_the_way(void **state G_GNUC_UNUSED) {
    assert_json(check(0, SOUND, "--down 1,4"), "unwritable", "[]");
    assert_json(check(0, SOUND, "--down b"), "down", "[2,5,1002]");
    const char *answer = check(3, SOUND, "--down 1,2 --down 3");
    assert_json(answer, "offline", "['orders/0']");
    assert_json(answer, "unwritable", "['orders/0','orders/2']");
    assert_json(answer, "lost_with_disks", "['orders/0']");
    assert_json(answer, "in_turn|*|brokers", "[[1],[2],[3]]");
    assert_contains(fl_shell(3, "faultline check s.yaml --down 2,3").out, "orders/2");
    answer = check(0, SOUND, "--down 2,3 --set acks=1");
    assert_json(answer, "unreadable", "['orders/0','orders/2']");
    assert_json(check(0, SOUND, "--down 2,3 --set acks=1 --set cluster.version=3.6"), "unreadable", "[]");
    assert_contains(fl_shell(2, "faultline check s.yaml --down 7").err, "no broker, controller, rack or zone '7'");
    fl_shell(2, "faultline check s.yaml --down ''");
}

/* Java's hashCode of "a", "b" and "c" is 97, 98 and 99, so their coordinators are partitions 1, 2 and 0 of three. */
static void down_names_the_groups_and_producers_that_stall(void **state G_GNUC_UNUSED) {
    const char *scenario =
        SIX "topics: [" ORDERS ", {name: pay, assignment: [[4, 5, 3]], config: {transactional.id: a}},"
            " {name: __consumer_offsets, assignment: [[4, 5, 6], [2, 3, 4], [1]]},"
            " {name: __transaction_state, assignment: [[4, 5, 6], [1, 6, 2], [4, 5, 6]]}]\n"
            "consumers: [{group: a, topics: [pay]}, {group: b, topics: [orders], client: librdkafka},"
            " {group: c, topics: [orders, pay]}]\n";
    const char *answer = check(3, scenario, "--down 2,3");
    assert_json(
        answer, "stalls|0",
        "{'client':'group','name':'a','cannot':['commit'],'partitions':0,'coordinator':'__consumer_offsets/1'}");
    assert_json(answer, "stalls|*|cannot", "[['commit'],['read'],['read']]");
    assert_json(answer, "stalls|*|partitions", "[0,2,2]");
    answer = check(3, scenario, "--down 1");
    assert_json(answer, "stalls",
                "[{'client':'group','name':'b','cannot':['read','commit'],'partitions':3,'coordinator':'__consumer_"
                "offsets/2'}]");
    assert_json(check(3, scenario, "--down 1 --set consumers.b.client=java"), "stalls|*|cannot", "[['commit']]");
    assert_json(check(3, scenario, "--down 2,6"), "stalls",
                "[{'client':'producer','name':'pay','cannot':['transact'],'partitions':0,'coordinator':'__transaction_"
                "state/1'}]");
    assert_json(check(0, scenario, "--down 5"), "stalls", "[]");
    assert_contains(fl_shell(3, "faultline check s.yaml --down 2,3").out,
                    "2 consumer groups would stop reading some partitions: b, c.");
    answer = check(0, SOUND "consumers: [{group: a, topics: [orders]}]\n", "--down 1");
    assert_contains(fl_json_at(answer, "assumed|__consumer_offsets"), "made up");
}

static void losing_the_quorum_is_a_no(void **state G_GNUC_UNUSED) {
    const char *combined =
        "cluster: {brokers: 4, controllers: {count: 3, combined: true}}\ntopics: [{name: t, assignment: [[4]]}]\n";
    const char *answer = check(3, combined, "--down 1,2");
    assert_json(answer, "quorum", "'lost'");
    assert_json(answer, "unwritable", "[]");
    assert_json(answer, "batches|*|brokers", "[[1],[2],[3],[4]]");
    assert_json(answer, "batches|3|blocked", "true");
}

static void it_starts_from_the_cluster_as_it_is(void **state G_GNUC_UNUSED) {
    fl_shell(0, "faultline import " SAMPLES "describe/v4.1-elr-crlf.txt -o s.yaml");
    const char *answer = fl_shell(0, "faultline check s.yaml --down 12 --format json").out;
    assert_json(answer, "offline", "['ledger.snapshots/0','scratch/0']");
    assert_json(answer, "in_the_way", "[]");
    answer = fl_shell(3, "faultline check s.yaml --down 15 --format json").out;
    assert_json(answer, "in_the_way", "['ledger.entries/3','ledger.snapshots/2']");

    fl_shell(0, "faultline import " SAMPLES "describe/v2.8-reassigning.txt -o s.yaml --force");
    fl_shell(0, "sed -i 's/^    assignment: ..1, 2., .2, 3..$/&\\n    state: {0: {isr: [1]}}/' s.yaml");
    assert_json(fl_shell(3, "faultline check s.yaml --down 1 --format json").out, "unclean", "['depot-stock/0']");
}

static void nothing_assumed_is_a_finding(void **state G_GNUC_UNUSED) {
    fl_shell(0, "faultline import " SAMPLES "kcat/metadata.json -o s.yaml");
    const char *answer = fl_shell(0, "faultline check s.yaml --format json").out;
    assert_json(answer, "survey|rack|cases", "0");
    assert_json(answer, "outages|0|quorum", "'unknown'");
    assert_json(answer, "not_judged|shared-rack", "'racks are unknown'");
    assert_contains(fl_json_at(answer, "rests_on|outages"), "'acks','min.insync.replicas'");
    const char *kinds = fl_json_at(answer, "findings|*|kind");
    assert_null(strstr(kinds, "min-isr"));
    assert_null(strstr(kinds, "quorum"));
    assert_contains(fl_shell(0, "faultline check s.yaml").out, "Capacity is left out");
    answer = fl_shell(0, "faultline check s.yaml --set min.insync.replicas=1 --show findings --format csv").out;
    assert_contains(answer, "min-isr-one:sensor-frames,min-isr-one,sensor-frames,,acks,");
    fl_shell(0, "faultline import " SAMPLES "kcat/metadata.json --rack a=0 --rack b=1,2 -o racked.yaml");
    assert_json(fl_shell(0, "faultline check racked.yaml --down a --format json").out, "down", "[0]");
}

static void each_weakness_is_found_alone(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {SIX "topics: [{name: t, assignment: [[1, 2, 3], [4, 1, 2]]}]", "['shared-rack:t']"},
        {SIX "topics: [{name: t, assignment: [[1, 2, 3, 4]]}]", "[]"},
        {SIX "topics: [{name: t, assignment: [[1, 2, 3]], config: {min.insync.replicas: 3}}]",
         "['min-isr-too-high:t']"},
        {SIX "topics: [{name: t, assignment: [[1, 2, 3]], config: {min.insync.replicas: 1}}]", "['min-isr-one:t']"},
        {SIX "topics: [{name: t, assignment: [[1, 2]], config: {min.insync.replicas: 1, acks: 1}}]",
         "['few-replicas:t']"},
        {SIX "topics: [" ORDERS ", {name: __consumer_offsets, assignment: [[2, 1]]}]",
         "['weak-internal-topic:__consumer_offsets','min-isr-too-high:__consumer_offsets','few-replicas:__consumer_"
         "offsets']"},
        {SIX "topics: [{name: t, assignment: [[1, 2, 3]], state: {0: {isr: [1, 2]}}}]", "['under-replicated:t']"},
        {SIX "topics: [{name: t, assignment: [[1, 2, 3], [1, 3, 2], [1, 2, 3]]}]", "['skewed-leaders:cluster']"},
        {SIX
         "topics: [{name: t, assignment: [[1, 2, 3], [2, 3, 1], [3, 1, 2]], state: {1: {leader: 1}, 2: {leader: 1}}}]",
         "['leaders-not-preferred:cluster']"},
        {SIX "topics: [{name: t, assignment: [[1, 2, 3]], rate: 60MB/s, config: {retention.ms: 1000}}]",
         "['no-bandwidth:1','no-bandwidth:2']"},
        {SIX "topics: [{name: t, assignment: [[1, 2, 3]], rate: 1KB/s, config: {segment.ms: 10000}}]",
         "['too-many-segments:1','too-many-segments:2','too-many-segments:3']"},
        {"cluster: {racks: {a: [1], b: [2], c: [3]}, controllers: {racks: [a, a, b]}}\nconfig: {min.insync.replicas: "
         "2}\n"
         "topics: [{name: t, assignment: [[1, 2, 3]]}]",
         "['fragile-quorum:rack:a']"},
        {"cluster: {racks: {/x/a: [1], /x/b: [2], /y/c: [3], /z/d: [4]}, controllers: {ids: [1, 3, 4]}}\n"
         "config: {min.insync.replicas: 2}\ntopics: [{name: t, assignment: [[1, 2, 3], [2, 3, 4]]}]",
         "['shared-zone:t']"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_json(check(0, cases[i][0], ""), "findings|*|id", cases[i][1]);
    }
    assert_json(check(0, cases[0][0], ""), "findings|0|partitions", "[1]");
    assert_contains(fl_shell(0, "faultline check s.yaml").out, "Remedy: Set broker.rack");
}

static void capacity_is_rate_by_retention_by_replicas(void **state G_GNUC_UNUSED) {
    const char *scenario =
        "cluster: {brokers: 3}\ntopics: [{name: t, partitions: 3, replication.factor: 3, rate: 100GB/d}]\n";
    const char *answer = check(0, scenario, "");
    assert_json(answer, "disk_bytes", "2100000000000");
    assert_json(answer, "capacity|*|disk_bytes", "[700000000000,700000000000,700000000000]");
    assert_json(answer, "capacity|0|memory_maps", "1308"); /* 218 segments for each of 3 replicas */
    assert_json(answer, "capacity|0|descriptors", "658");  /* and 4 connections */
    assert_json(answer, "capacity|0|replication_in_bytes_per_s", "771605");
    assert_json(answer, "capacity|0|refill_s", "7082");
    assert_contains(fl_shell(0, "faultline check s.yaml").out, "2.10 TB of disk in all");
    assert_json(check(0, scenario, "--set retention.bytes=1000"), "disk_bytes", "9000");
    assert_json(check(0, scenario, "--set retention.ms=-1"), "disk_bytes", "null");
    assert_json(check(0, scenario, "--set partitions=3000"), "clients|0",
                "{'topic':'t','partitions':3000,'producer_batches_bytes':49152000,'buffer_memory_bytes':33554432,"
                "'consumer_fetches_bytes':157286400}");
}

static void a_plan_shows_what_it_costs(void **state G_GNUC_UNUSED) {
    const char *answer =
        judge_plan(0, SOUND, MOVE(0, 4, 2, 3) "," MOVE(1, 5, 6, 1) "," MOVE(2, 3, 4, 2), "--throttle 10MB/s");
    assert_json(answer, "plan",
                "{'partitions':2,'stuck_partitions':0,'new_replicas':2,'moved_bytes':3000000000,"
                "'peak_disk_bytes':7000000000,'throttle_bytes_per_s':10000000,'time_s':200}");
    assert_json(answer, "moves|0|broker", "4");
    assert_json(answer, "moves|0|disk_after_bytes", "5000000000");
    assert_contains(fl_shell(0, "faultline check s.yaml --plan plan.json --throttle 10000000").out,
                    "3.00 GB in about 200 s");
    /* The leader's two followers and the new replica each take 3 MB/s of the throttle. */
    assert_json(judge_plan(0, SOUND, MOVE(0, 4, 2, 3), "--throttle 10MB/s --set rate=9MB/s"), "plan|time_s", "1000");
    const char *endless = judge_plan(3, SOUND, MOVE(0, 4, 2, 3), "--throttle 9MB/s --set rate=9MB/s");
    assert_json(endless, "plan|time_s", "null");
    assert_json(endless, "ok", "false");
    assert_json(endless, "worse", "[]");
}

/* A plan's time is a closed form, for speed. The limit is in turn the throttle, a rack's link and a broker's.
 * There is one leader, since a run pools what several can send and so may finish sooner than any of them could. */
static void a_plan_takes_about_as_long_as_in_a_run(void **state G_GNUC_UNUSED) {
    for (guint32 seed = 0; seed < 24; seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        g_autoptr(GString) layout = g_string_new(NULL), sizes = g_string_new(NULL), moves = g_string_new(NULL);
        for (int p = 0, count = g_rand_int_range(dice, 1, 40); p < count; p++) {
            int b = g_rand_int_range(dice, 0, 2) * 3 + 2, c = g_rand_int_range(dice, 0, 2) * 3 + 3;
            g_string_append_printf(layout, "[1, %d, %d], ", b, c);
            g_string_append_printf(sizes, "%dGB, ", g_rand_int_range(dice, 5, 20));
            g_string_append_printf(moves, "%s{'topic':'t','partition':%d,'replicas':[1,%d,%d]}", p ? "," : "", p, b,
                                   9 - c);
        }
        const char *throttle = seed % 3 ? "1GB/s" : "10MB/s";
        const char *scenario = fl_format_text(
            "cluster: {racks: {a: [1, 4], b: [2, 5], c: [3, 6]}, rack_bandwidth: %s}\nduration: 10d\n"
            "topics: [{name: t, assignment: [%s], sizes: [%s], rate: 1MB/s, config: {retention.ms: -1}}]\n"
            "faults: [{kind: reassign, plan: plan.json, throttle: %s, at: 0s}]\n",
            seed % 3 == 1 ? "20MB/s" : "unlimited", layout->str, sizes->str, throttle);
        const char *answer = judge_plan(0, scenario, moves->str, fl_format_text("--throttle %s", throttle));
        double planned = g_ascii_strtod(fl_json_at(answer, "plan|time_s"), NULL);
        fl_shell(0, "faultline run s.yaml -o s.db --force");
        assert_between(fl_number("s.db", "SELECT max(time_s) FROM events WHERE kind = 'isr_expand'"), 0.85 * planned,
                       1.15 * planned);
    }
}

static void a_plan_fails_only_for_what_it_makes_worse(void **state G_GNUC_UNUSED) {
    const char *flawed = SIX "topics: [{name: orders, assignment: [[1, 4, 2], [2, 3, 1], [3, 1, 2]]}]\n";
    assert_json(judge_plan(0, flawed, MOVE(1, 5, 3, 1), ""), "findings|*|change", "['same']");
    assert_json(judge_plan(0, flawed, MOVE(0, 1, 3, 2), ""), "findings|*|change", "['better']");
    assert_json(judge_plan(3, flawed, MOVE(0, 1, 3, 2) "," MOVE(1, 2, 5, 1), ""), "worse", "['shared-rack:orders']");
    assert_json(judge_plan(3, SOUND, MOVE(0, 1, 2), ""), "worse", "['min-isr-too-high:orders','few-replicas:orders']");
    assert_json(judge_plan(3, flawed, MOVE(1, 1, 3, 2) "," MOVE(2, 1, 3, 2), ""), "worse",
                "['skewed-leaders:cluster']");
    const char *answer = judge_plan(3, flawed, MOVE(1, 5, 3, 1), "--set cluster.down=5");
    assert_json(answer, "worse", "['under-replicated:orders']");
    assert_json(answer, "plan|stuck_partitions", "1");
    const char *single = SIX "topics: [{name: orders, assignment: [[1], [2]], config: {min.insync.replicas: 1}}]\n";
    judge_plan(0, single, MOVE(0, 1, 2), "");
}

static void a_plan_must_fit(void **state G_GNUC_UNUSED) {
    judge_plan(2, SOUND, MOVE(3, 1, 2, 3), "");
    judge_plan(2, SOUND, MOVE(0, 1, 2, 7), "");
    judge_plan(2, SOUND, MOVE(0, 1, 2, 1001), "");
    judge_plan(2, SOUND, MOVE(0, 1, 2, 2), "");
    judge_plan(2, SOUND, "{'topic':'other','partition':0,'replicas':[1]}", "");

    const char *both = SAMPLES "reassignment/generate-output.txt";
    fl_shell(
        0,
        "faultline import %s -o small.yaml && faultline import %s -o grown.yaml --rack a=1,4 --rack b=2,5 --rack c=3",
        both, both);
    assert_contains(fl_shell(2, "faultline check small.yaml --plan %s", both).err, "broker 4, which the cluster lacks");
    assert_json(fl_shell(3, "faultline check grown.yaml --plan %s --format json", both).out, "worse",
                "['shared-rack:seat-holds']");
}

static void only_the_worst_pairs_of_a_very_large_cluster_are_kept(void **state G_GNUC_UNUSED) {
    fl_write_file("s.yaml", "cluster: {brokers: 700}\ntopics: [{name: t, assignment: [[699, 700]]}]\n");
    assert_string_equal(fl_shell(0, "faultline check s.yaml --format csv | sed -n '702p; $='").out,
                        "pair,\"699,700\",holds,1,1,1,0,1\n100701\n");
}

static void batches_that_leave_a_broker_out_are_not_called_the_whole_cluster(void **state) {
    (void)state;
    check(0, SIX "topics: [" ORDERS ", {name: lone, assignment: [[1]]}]", "--down 4");
    assert_contains(fl_shell(0, "faultline check s.yaml --down 4").out, "Only some brokers can restart in 3 batches");
    assert_contains(fl_shell(3, "faultline check s.yaml --down 1001,1002").out, "No. With 1001, 1002 down:\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_sound_cluster_survives_any_broker_or_rack),
        folder_test(down_names_the_partitions_in_the_way),
        folder_test(down_names_the_groups_and_producers_that_stall),
        folder_test(losing_the_quorum_is_a_no),
        folder_test(it_starts_from_the_cluster_as_it_is),
        folder_test(nothing_assumed_is_a_finding),
        folder_test(each_weakness_is_found_alone),
        folder_test(capacity_is_rate_by_retention_by_replicas),
        folder_test(a_plan_shows_what_it_costs),
        folder_test(a_plan_takes_about_as_long_as_in_a_run),
        folder_test(a_plan_fails_only_for_what_it_makes_worse),
        folder_test(a_plan_must_fit),
        folder_test(only_the_worst_pairs_of_a_very_large_cluster_are_kept),
        folder_test(batches_that_leave_a_broker_out_are_not_called_the_whole_cluster),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
