#include "experiments/advice/remedies.h"

#include "experiments/whatif/variant.h"

enum { USUAL_REPLICAS = 3, USUAL_MIN_ISR = 2, USUAL_VOTERS = 3 };

static void set(fl_outlook *outlook, int32_t topic, const char *key, json_t *value) {
    json_t **settings = &outlook->topic_settings[topic];
    *settings = *settings ? *settings : json_object();
    json_object_set_new(*settings, key, value);
}

static void set_min_isr(fl_outlook *outlook, int32_t topic, const fl_traits *traits, int min_isr) {
    if (min_isr != traits->min_isr) {
        set(outlook, topic, "min.insync.replicas", json_integer(min_isr));
    }
}

/* Returns the fewest that a partition then has. */
static int set_replicas(fl_outlook *outlook, int32_t topic, int count) {
    int fewest = FL_SLOTS_MAX;
    const fl_topic *own = &outlook->subject->cluster->topics[topic];
    for (int32_t i = 0; i < own->partition_count; i++) {
        fl_add_replicas(outlook->layout, own->first_partition + i, count);
        fewest = MIN(fewest, outlook->layout->partitions[own->first_partition + i].count);
    }
    return fewest;
}

static int usual_replicas(const fl_subject *subject) {
    return MIN(USUAL_REPLICAS, subject->usable_count);
}

static gboolean has_few_replicas(const fl_subject *subject, const fl_traits *traits) {
    return !traits->internal && traits->replicas < usual_replicas(subject);
}

static gboolean is_weak_internal(const fl_subject *subject, const fl_traits *traits) {
    return traits->internal && (traits->replicas < usual_replicas(subject) ||
                                (traits->replicas >= USUAL_REPLICAS && traits->min_isr < USUAL_MIN_ISR));
}

static void make_usual(fl_outlook *outlook, int32_t topic, const fl_traits *traits) {
    if (set_replicas(outlook, topic, usual_replicas(outlook->subject)) >= USUAL_REPLICAS) {
        set_min_isr(outlook, topic, traits, USUAL_MIN_ISR);
    } else {
        outlook->lacks_room |= outlook->subject->usable_count >= USUAL_REPLICAS;
    }
}

static gboolean has_no_slack(G_GNUC_UNUSED const fl_subject *subject, const fl_traits *traits) {
    return traits->replicas >= USUAL_REPLICAS && traits->min_isr >= traits->replicas;
}

static void lower_min_isr(fl_outlook *outlook, int32_t topic, const fl_traits *traits) {
    set_min_isr(outlook, topic, traits, traits->replicas - 1);
}

static gboolean has_min_isr_one(G_GNUC_UNUSED const fl_subject *subject, const fl_traits *traits) {
    return !traits->internal && traits->replicas >= USUAL_REPLICAS && traits->min_isr < USUAL_MIN_ISR;
}

static gboolean has_weak_acks(G_GNUC_UNUSED const fl_subject *subject, const fl_traits *traits) {
    return traits->acks != FL_ACKS_ALL;
}

static void wait_for_all(fl_outlook *outlook, int32_t topic, G_GNUC_UNUSED const fl_traits *traits) {
    set(outlook, topic, "acks", json_string("all"));
}

static gboolean is_crowded(G_GNUC_UNUSED const fl_subject *subject, const fl_traits *traits) {
    return traits->crowded;
}

static void spread(fl_outlook *outlook, int32_t topic, G_GNUC_UNUSED const fl_traits *traits) {
    const fl_topic *own = &outlook->subject->cluster->topics[topic];
    for (int32_t i = 0; i < own->partition_count; i++) {
        fl_spread_replicas(outlook->layout, own->first_partition + i);
    }
}

static gboolean has_room_for_fourth(const fl_subject *subject, const fl_traits *traits) {
    return traits->replicas <= USUAL_REPLICAS && subject->usable_count > USUAL_REPLICAS;
}

/* The first three are left to their own remedies: if this added them too, those would look useless beside it. */
static void add_fourth(fl_outlook *outlook, int32_t topic, G_GNUC_UNUSED const fl_traits *traits) {
    if (set_replicas(outlook, topic, 0) >= USUAL_REPLICAS) {
        outlook->lacks_room |= set_replicas(outlook, topic, USUAL_REPLICAS + 1) <= USUAL_REPLICAS;
    }
}

static gboolean is_unflushed(G_GNUC_UNUSED const fl_subject *subject, const fl_traits *traits) {
    return !traits->flushed;
}

static void flush(fl_outlook *outlook, int32_t topic, G_GNUC_UNUSED const fl_traits *traits) {
    set(outlook, topic, "flush.messages", json_integer(1));
}

static gboolean is_unclean(G_GNUC_UNUSED const fl_subject *subject, const fl_traits *traits) {
    return traits->unclean;
}

static gboolean could_be_forced(G_GNUC_UNUSED const fl_subject *subject, const fl_traits *traits) {
    return !traits->unclean && !traits->stateful;
}

static gboolean could_be_unclean(const fl_subject *subject, const fl_traits *traits) {
    return could_be_forced(subject, traits) && fl_has_rule(subject->rules, FL_RULE_UNCLEAN_ELECTION);
}

static void switch_unclean(fl_outlook *outlook, int32_t topic, const fl_traits *traits) {
    set(outlook, topic, "unclean.leader.election.enable", json_boolean(!traits->unclean));
}

static void force_late(fl_outlook *outlook, int32_t topic, G_GNUC_UNUSED const fl_traits *traits) {
    set(outlook, topic, "operator.unclean.election.delay", json_string("30m"));
}

static gboolean lacks_elr(const fl_subject *subject) {
    return fl_has_rule(subject->rules, FL_RULE_ELR) && !subject->cluster->config.eligible_leader_replicas_version;
}

static void enable_elr(fl_outlook *outlook) {
    json_object_set_new(outlook->settings, "eligible.leader.replicas.version", json_integer(1));
}

static gboolean is_lopsided(const fl_subject *subject) {
    return subject->lopsided;
}

static void even_out(fl_outlook *outlook) {
    fl_even_out(outlook->layout);
}

static int count_voters(const fl_cluster *cluster, fl_scope scope, int32_t place) {
    int voters = 0;
    for (int32_t node = 0; node < cluster->node_count; node++) {
        voters += cluster->nodes[node].voter && (place < 0 || fl_node_within(cluster, node, scope) == place);
    }
    return voters;
}

static fl_replica_list far_apart(const fl_subject *subject, int count) {
    g_autoptr(fl_layout) layout = fl_layout_new(subject->cluster, subject->usable);
    return fl_brokers_apart(layout, count);
}

/* Whether one place holds half of the voters or more, although they could stand in three. */
static gboolean voters_crowd(const fl_subject *subject, fl_scope scope) {
    const fl_cluster *cluster = subject->cluster;
    fl_replica_list apart = far_apart(subject, USUAL_VOTERS);
    gboolean crowded = FALSE, avoidable = apart.count == USUAL_VOTERS;
    for (int i = 0; avoidable && i < apart.count; i++) {
        avoidable = fl_node_within(cluster, apart.nodes[i], scope) !=
                    fl_node_within(cluster, apart.nodes[(i + 1) % apart.count], scope);
    }
    for (int32_t place = 0; place < (scope == FL_SCOPE_RACK ? cluster->rack_count : cluster->zone_count); place++) {
        crowded |= 2 * count_voters(cluster, scope, place) >= count_voters(cluster, scope, -1);
    }
    return crowded && avoidable;
}

static gboolean has_fragile_quorum(const fl_subject *subject) {
    const fl_cluster *cluster = subject->cluster;
    json_t *assumed = subject->study->assumed;
    if (json_object_get(assumed, "cluster.controllers") ||
        (cluster->node_count == cluster->broker_count && subject->usable_count < USUAL_VOTERS)) {
        return FALSE;
    }
    return count_voters(cluster, FL_SCOPE_NODE, -1) < USUAL_VOTERS ||
           (!json_object_get(assumed, "cluster.controllers.racks") &&
            (voters_crowd(subject, FL_SCOPE_RACK) || voters_crowd(subject, FL_SCOPE_ZONE)));
}

static void spread_voters(fl_outlook *outlook) {
    const fl_cluster *cluster = outlook->subject->cluster;
    int before = count_voters(cluster, FL_SCOPE_NODE, -1), voters = MAX(before, USUAL_VOTERS);
    fl_replica_list apart = far_apart(outlook->subject, voters);
    gboolean combined = cluster->node_count == cluster->broker_count;
    json_auto_t *places = json_array();
    for (int i = 0; i < apart.count; i++) {
        const fl_node *node = &cluster->nodes[apart.nodes[i]];
        json_array_append_new(places, combined ? json_integer(node->id) : json_string(cluster->racks[node->rack].name));
    }
    if (json_array_size(places)) {
        json_object_set(outlook->settings, combined ? "cluster.controllers.ids" : "cluster.controllers.racks", places);
    }
    json_object_set_new(outlook->settings, "cluster.controllers.count", json_integer(combined ? apart.count : voters));
    outlook->machines_added = combined ? 0 : voters - before;
}

enum { FOR_BOTH = FL_FOR_AVAILABILITY | FL_FOR_DURABILITY };

const fl_remedy_type fl_remedy_types[FL_REMEDY_COUNT] = {
    [FL_REMEDY_ELR] = {"elr", "Turn on eligible leader replicas", .aims = FOR_BOTH, .suits_cluster = lacks_elr,
                       .change_cluster = enable_elr},
    [FL_REMEDY_FORBID_UNCLEAN] = {"forbid-unclean", "Forbid unclean election", .aims = FL_FOR_DURABILITY,
                                  .suits = is_unclean, .change_topic = switch_unclean},
    [FL_REMEDY_LOWER_MIN_ISR] = {"lower-min-isr", "Lower min ISR to one under the replicas",
                                 .aims = FL_FOR_AVAILABILITY, .suits = has_no_slack, .change_topic = lower_min_isr},
    [FL_REMEDY_RAISE_MIN_ISR] = {"raise-min-isr", "Raise min ISR to 2", .aims = FL_FOR_DURABILITY,
                                 .suits = has_min_isr_one, .change_topic = make_usual},
    [FL_REMEDY_ACKS] = {"acks-all", "Produce with acks=all", "a change to each producer", FL_FOR_DURABILITY,
                        .suits = has_weak_acks, .change_topic = wait_for_all},
    [FL_REMEDY_SPREAD] = {"spread-racks", "Spread replicas over the racks", .aims = FOR_BOTH, .suits = is_crowded,
                          .change_topic = spread},
    [FL_REMEDY_INTERNAL] = {"internal-topics", "Give internal topics 3 replicas and min ISR 2", .aims = FOR_BOTH,
                            .suits = is_weak_internal, .change_topic = make_usual},
    [FL_REMEDY_BALANCE] = {"balance-brokers", "Even out the brokers' load", .aims = FOR_BOTH,
                           .suits_cluster = is_lopsided, .change_cluster = even_out},
    [FL_REMEDY_CONTROLLERS] = {"controllers", "Run 3 or more controllers, each apart", "a change to the quorum",
                               FOR_BOTH, .suits_cluster = has_fragile_quorum, .change_cluster = spread_voters},
    [FL_REMEDY_REPLICAS] = {"add-replicas", "Keep 3 replicas, with min ISR 2", .aims = FOR_BOTH,
                            .suits = has_few_replicas, .change_topic = make_usual},
    [FL_REMEDY_FOURTH_REPLICA] = {"fourth-replica", "Keep 4 replicas", NULL, FOR_BOTH, .suits = has_room_for_fourth,
                                  .change_topic = add_fourth},
    [FL_REMEDY_FLUSH] = {"flush", "Flush every write to disk", "an fsync for each batch", FL_FOR_DURABILITY,
                         .suits = is_unflushed, .change_topic = flush},
    [FL_REMEDY_OPERATOR] = {"operator-election", "Force an unclean election after 30 minutes",
                            "lost records, and someone on call", FL_FOR_AVAILABILITY, .suits = could_be_forced,
                            .change_topic = force_late},
    [FL_REMEDY_ALLOW_UNCLEAN] = {"allow-unclean", "Allow unclean election", "lost records", FL_FOR_AVAILABILITY,
                                 .suits = could_be_unclean, .change_topic = switch_unclean},
};

fl_changes fl_candidates(const fl_subject *subject) {
    fl_changes all = {0};
    FL_EACH_REMEDY(remedy) {
        const fl_remedy_type *type = &fl_remedy_types[remedy];
        gboolean for_all = type->suits_cluster && type->suits_cluster(subject);
        FL_EACH_CLASS(index, fl_all_classes(subject)) {
            if (for_all || (type->suits && type->suits(subject, &subject->classes[index].traits))) {
                all.of[remedy] |= FL_CLASS(index);
            }
        }
    }
    return all;
}

fl_outlook *fl_outlook_of(const fl_subject *subject, const fl_changes *changes) {
    fl_outlook *outlook = g_new(fl_outlook, 1);
    *outlook = (fl_outlook){subject,
                            fl_layout_new(subject->cluster, subject->usable),
                            g_new0(json_t *, subject->cluster->topic_count),
                            json_object(),
                            0,
                            FALSE};
    FL_EACH_REMEDY(remedy) {
        const fl_remedy_type *type = &fl_remedy_types[remedy];
        if (type->change_cluster && changes->of[remedy]) {
            type->change_cluster(outlook);
        }
        FL_EACH_CLASS(index, type->change_topic ? changes->of[remedy] : 0) {
            const fl_class *class = &subject->classes[index];
            for (guint i = 0; i < class->topics->len; i++) {
                type->change_topic(outlook, g_array_index(class->topics, int32_t, i), &class->traits);
            }
        }
    }
    return outlook;
}

void fl_outlook_free(fl_outlook *outlook) {
    for (int32_t topic = 0; topic < outlook->subject->cluster->topic_count; topic++) {
        json_decref(outlook->topic_settings[topic]);
    }
    g_free(outlook->topic_settings);
    json_decref(outlook->settings);
    fl_layout_free(outlook->layout);
    g_free(outlook);
}

static json_t *replica_ids(const fl_layout *layout, int32_t partition) {
    json_t *ids = json_array();
    for (int slot = 0; slot < layout->partitions[partition].count; slot++) {
        json_array_append_new(ids, json_integer(layout->cluster->nodes[layout->partitions[partition].nodes[slot]].id));
    }
    return ids;
}

json_t *fl_new_assignment(const fl_outlook *outlook, int32_t topic) {
    const fl_topic *own = &outlook->subject->cluster->topics[topic];
    gboolean moved = FALSE;
    for (int32_t i = 0; i < own->partition_count; i++) {
        moved |= fl_is_moved(outlook->layout, own->first_partition + i);
    }
    json_t *assignment = moved ? json_array() : NULL;
    for (int32_t i = 0; moved && i < own->partition_count; i++) {
        json_array_append_new(assignment, replica_ids(outlook->layout, own->first_partition + i));
    }
    return assignment;
}

void fl_override_topic(const fl_outlook *outlook, int32_t topic, json_t *overrides) {
    json_auto_t *keys = outlook->topic_settings[topic] ? json_copy(outlook->topic_settings[topic]) : json_object();
    json_t *value = fl_new_assignment(outlook, topic);
    if (value) { /* the factor too, lest one that is overridden already contradict it */
        json_object_set_new(keys, "replication.factor",
                            json_integer((json_int_t)json_array_size(json_array_get(value, 0))));
        json_object_set_new(keys, "assignment", value);
    }
    const char *key;
    json_object_foreach(keys, key, value) {
        g_autofree char *path = g_strdup_printf("topics.%s.%s", outlook->subject->cluster->topics[topic].name, key);
        json_object_del(overrides, path);
        json_object_set(overrides, path, value);
    }
}

json_t *fl_policy_for(const fl_subject *subject, const fl_changes *changes) {
    g_autoptr(fl_outlook) outlook = fl_outlook_of(subject, changes);
    json_t *overrides = fl_overrides_with(subject->study->policies, outlook->settings);
    for (int32_t topic = 0; topic < subject->cluster->topic_count; topic++) {
        fl_override_topic(outlook, topic, overrides);
    }
    return overrides;
}

fl_price fl_price_of(const fl_subject *subject, const fl_changes *changes) {
    const fl_cluster *cluster = subject->cluster;
    g_autoptr(fl_outlook) outlook = fl_outlook_of(subject, changes);
    fl_price price = {.machines = outlook->machines_added};
    for (int32_t partition = 0; partition < cluster->partition_count; partition++) {
        double bytes = fl_bytes_to_copy(cluster, partition);
        price.storage +=
            bytes * (outlook->layout->partitions[partition].count - cluster->partitions[partition].replica_count);
        price.copied += bytes * fl_new_replicas(outlook->layout, partition);
    }
    return price;
}
