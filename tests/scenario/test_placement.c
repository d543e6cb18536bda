#include "tests/support/load.h"

#define ZOOKEEPER "cluster.mode=zookeeper", "cluster.version=3.9"

static fl_study *placed(const char *cluster, int partitions, int factor, bool zookeeper) {
    const char *text = fl_format_text("cluster: {%s}\ntopics: [{name: t, partitions: %d, replication.factor: %d}]",
                                      cluster, partitions, factor);
    return fl_load(zookeeper ? REQUEST(text, ZOOKEEPER) : JUST(text));
}

static int racks_used(const fl_cluster *cluster, int32_t partition) {
    unsigned racks = 0;
    for (int slot = 0; slot < cluster->partitions[partition].replica_count; slot++) {
        racks |= 1U << cluster->nodes[fl_slot_node(cluster, partition, slot)].rack;
    }
    return __builtin_popcount(racks);
}

static int held_by(const fl_cluster *cluster, int32_t broker, int slots) {
    int held = 0;
    for (int32_t partition = 0; partition < cluster->partition_count; partition++) {
        for (int slot = 0; slot < slots; slot++) {
            held += fl_slot_node(cluster, partition, slot) == broker;
        }
    }
    return held;
}

static void every_partition_uses_as_many_racks_as_it_can(void **state) {
    (void)state;
    for (int zookeeper = 0; zookeeper < 2; zookeeper++) {
        for (int brokers = 1; brokers <= 9; brokers++) {
            for (int racks = 1; racks <= MIN(brokers, 4); racks++) {
                for (int factor = 1; factor <= MIN(brokers, 5); factor++) {
                    g_autoptr(fl_study) study =
                        placed(fl_format_text("brokers: %d, racks: %d", brokers, racks), 30, factor, zookeeper);
                    for (int32_t partition = 0; partition < 30; partition++) {
                        assert_int_equal(racks_used(&study->policies->cluster, partition), MIN(racks, factor));
                    }
                }
            }
        }
    }
}

static void kraft_evens_out_racks_and_zookeeper_mode_evens_out_leaders(void **state) {
    (void)state;
    const char *uneven = "racks: {small: [1], large: [2, 3, 4]}";
    g_autoptr(fl_study) kraft = placed(uneven, 400, 1, false), zookeeper = placed(uneven, 400, 1, true);
    assert_int_equal(held_by(&kraft->policies->cluster, 0, 1), 200);
    for (int32_t broker = 0; broker < 4; broker++) {
        assert_int_equal(held_by(&zookeeper->policies->cluster, broker, 1), 100);
    }
    g_autoptr(fl_study) even = placed("brokers: 30, racks: 3", 3000, 3, false);
    for (int32_t broker = 0; broker < 30; broker++) {
        assert_int_equal(held_by(&even->policies->cluster, broker, 3), 300);
    }
}

static int replica_sets(const fl_cluster *cluster) {
    g_autoptr(GHashTable) sets = g_hash_table_new(NULL, NULL);
    for (int32_t partition = 0; partition < cluster->partition_count; partition++) {
        unsigned set = 0;
        for (int slot = 0; slot < 3; slot++) {
            set |= 1U << fl_slot_node(cluster, partition, slot);
        }
        g_hash_table_add(sets, GUINT_TO_POINTER(set));
    }
    return (int)g_hash_table_size(sets);
}

/* The number of distinct sets decides how likely three failures are to share a partition. Each of 100 shuffles gives
 * 10 of the 1,000 possible sets, which makes 1,000 x (1 - 0.99^100) = 634 on average. */
static void kraft_repeats_its_stripes_until_it_shuffles(void **state) {
    (void)state;
    g_autoptr(fl_study) one_round = placed("brokers: 30, racks: 3", 30, 3, false);
    g_autoptr(fl_study) many = placed("brokers: 30, racks: 3", 3000, 3, false);
    assert_int_equal(replica_sets(&one_round->policies->cluster), 10);
    assert_between(replica_sets(&many->policies->cluster), 590, 680);
}

/* With no racks, follower k of a partition is 1 + (shift + k) mod (n - 1) after its leader, and the shift grows by one
 * every n partitions. */
static void zookeeper_mode_follows_its_formula(void **state) {
    (void)state;
    g_autoptr(fl_study) study = placed("brokers: 5", 20, 3, true);
    const fl_cluster *cluster = &study->policies->cluster;
    int start = fl_slot_node(cluster, 0, 0), shift = (fl_slot_node(cluster, 0, 1) - start + 4) % 5;
    for (int partition = 0; partition < 20; partition++) {
        int leader = (start + partition) % 5;
        assert_int_equal(fl_slot_node(cluster, partition, 0), leader);
        for (int k = 0; k < 2; k++) {
            assert_int_equal(fl_slot_node(cluster, partition, k + 1),
                             (leader + 1 + (shift + partition / 5 + k) % 4) % 5);
        }
    }
}

/* Decision case 36. */
static void a_fenced_broker_comes_last_in_kraft_and_does_not_count_in_zookeeper_mode(void **state) {
    (void)state;
    const char *text =
        "cluster: {brokers: 3, down: [3]}\nstart: imported\ntopics: [{name: t, partitions: 9, replication.factor: 3}]";
    g_autoptr(fl_study) study = fl_load(JUST(text));
    const fl_cluster *cluster = &study->policies->cluster;
    for (int32_t partition = 0; partition < 9; partition++) {
        assert_int_equal(cluster->nodes[fl_slot_node(cluster, partition, 2)].id, 3);
        assert_int_equal(cluster->start[partition].isr, fl_list_of_first(2));
    }
    assert_contains(fl_refusal(REQUEST(text, ZOOKEEPER)), "needs 3 replicas but there are 2 brokers up");
}

static void only_kraft_places_on_a_cluster_with_some_racks(void **state) {
    (void)state;
    const char *text =
        "cluster: {racks: {a: [1, 2]}, brokers: [3]}\ntopics: [{name: t, partitions: 4, replication.factor: 2}]";
    g_autoptr(fl_study) study = fl_load(JUST(text));
    assert_int_equal(held_by(&study->policies->cluster, 2, 2), 4);
    assert_contains(fl_refusal(REQUEST(text, ZOOKEEPER)), "only some brokers have a rack; give broker 3 one");
}

static void a_placement_depends_on_the_seed_and_the_topic_alone(void **state) {
    (void)state;
    const char *cluster =
        "cluster: {brokers: 9, racks: 3}\nconfig: {num.partitions: 50, default.replication.factor: 3}\n";
    const char *alone = fl_format_text("%stopics: [{name: t}]\npolicies: {a: {acks: 1}, b: {acks: 0}}", cluster);
    g_autoptr(fl_study) first = fl_load(JUST(alone)), reseeded = fl_load(REQUEST(alone, "seed=2"));
    g_autoptr(fl_study) second = fl_load(JUST(fl_format_text("%stopics: [{name: before}, {name: t}]", cluster)));
    const uint16_t *nodes = first->policies[0].cluster.slot_nodes;
    assert_ptr_equal(nodes, first->policies[1].cluster.slot_nodes);
    assert_ptr_equal(first->policies[0].cluster.partitions, first->policies[1].cluster.partitions);
    assert_memory_equal(nodes, second->policies->cluster.slot_nodes + 150, 150 * sizeof *nodes);
    assert_memory_not_equal(nodes, second->policies->cluster.slot_nodes, 150 * sizeof *nodes);
    assert_memory_not_equal(nodes, reseeded->policies->cluster.slot_nodes, 150 * sizeof *nodes);
}

static void rack_blind_placement_lets_replicas_share_a_rack(void **state) {
    (void)state;
    g_autoptr(fl_study) study = placed("brokers: 30, racks: 3, placement: rack_blind", 9000, 3, false);
    int in_one_rack = 0;
    for (int32_t partition = 0; partition < 9000; partition++) {
        in_one_rack += racks_used(&study->policies->cluster, partition) == 1;
    }
    assert_between(in_one_rack / 9000.0, 0.075, 0.1); /* 9/29 x 8/28 */
}

static void a_changed_factor_keeps_the_first_replicas_and_adds_by_rack(void **state) {
    (void)state;
    g_autoptr(fl_study) study = fl_load(JUST("cluster: {brokers: 6, racks: 3}\n"
                                             "topics: [{name: t, assignment: [[4, 2], [1, 5], [2, 1], [5, 4]]}]\n"
                                             "sweep: {replication.factor: [1, 3, 6]}"));
    const uint16_t leaders[] = {3, 0, 1, 4};
    assert_memory_equal(study->policies[0].cluster.slot_nodes, leaders, sizeof leaders);
    const fl_cluster *three = &study->policies[1].cluster;
    for (int32_t partition = 0; partition < 4; partition++) {
        assert_int_equal(fl_slot_node(three, partition, 0), leaders[partition]);
        assert_int_equal(racks_used(three, partition), 3);
    }
    assert_int_equal(held_by(three, 2, 3), 2);
    assert_int_equal(study->policies[2].cluster.slot_count, 24);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(every_partition_uses_as_many_racks_as_it_can),
        folder_test(kraft_evens_out_racks_and_zookeeper_mode_evens_out_leaders),
        folder_test(kraft_repeats_its_stripes_until_it_shuffles),
        folder_test(zookeeper_mode_follows_its_formula),
        folder_test(a_fenced_broker_comes_last_in_kraft_and_does_not_count_in_zookeeper_mode),
        folder_test(only_kraft_places_on_a_cluster_with_some_racks),
        folder_test(a_placement_depends_on_the_seed_and_the_topic_alone),
        folder_test(rack_blind_placement_lets_replicas_share_a_rack),
        folder_test(a_changed_factor_keeps_the_first_replicas_and_adds_by_rack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
