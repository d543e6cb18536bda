#include "tests/support/study.h"

#include <math.h>

enum { PARTITIONS_SHOWN = 200 };

static void show_distribution(GString *out, const char *name, const fl_distribution *shown) {
    g_string_append_printf(out, " %s=%d:%g:%g:%g", name, shown->kind, shown->scale / FL_SECOND, shown->shape,
                           shown->low);
    for (size_t i = 0; i < shown->sample_count; i++) {
        g_string_append_printf(out, ",%g", (double)shown->samples[i] / FL_SECOND);
    }
}

static void show_slots(GString *out, const fl_cluster *cluster, int32_t partition, const char *name,
                       fl_slot_list list) {
    g_string_append_printf(out, " %s=[", name);
    for (; list; list = fl_list_rest(list)) {
        g_string_append_printf(out, "%d%s", cluster->nodes[fl_slot_node(cluster, partition, fl_list_first(list))].id,
                               fl_list_rest(list) ? "," : "");
    }
    g_string_append_c(out, ']');
}

static void show_partition(GString *out, const fl_cluster *cluster, int32_t partition) {
    const fl_partition_layout *layout = &cluster->partitions[partition];
    g_string_append_printf(out, "%s/%d", cluster->topics[layout->topic].name, fl_partition_number(cluster, partition));
    show_slots(out, cluster, partition, "slots", fl_list_of_first(layout->slot_count));
    g_string_append_printf(out, " replicas=%d rate=%g", layout->replica_count, layout->rate);
    if (cluster->start) {
        const fl_partition_start *start = &cluster->start[partition];
        show_slots(out, cluster, partition, "leader", fl_list_append(0, start->leader));
        show_slots(out, cluster, partition, "isr", start->isr);
        show_slots(out, cluster, partition, "elr", fl_list_filter(fl_list_of_first(FL_SLOTS_MAX), start->elr));
        show_slots(out, cluster, partition, "last", fl_list_append(0, start->last_known_leader));
    }
    g_string_append_c(out, '\n');
}

static void show_fault(GString *out, const fl_cluster *cluster, const fl_fault *fault) {
    const fl_target *target = &fault->target;
    g_string_append_printf(out, "fault %s: %s enabled=%d scope=%d pick=%d count=%d partition=%d members=", fault->name,
                           fl_fault_types[fault->kind]->name, fault->enabled, target->scope, target->pick,
                           target->count, target->partition);
    for (int32_t i = 0; i < target->member_count; i++) {
        g_string_append_printf(out, "%d,", target->members[i]);
    }
    g_string_append_printf(out, " at=%.6f every=%.6f", (double)fault->at / FL_SECOND, (double)fault->every / FL_SECOND);
    show_distribution(out, "mtbf", &fault->mtbf);
    show_distribution(out, "for", &fault->duration);
    show_distribution(out, "stagger", &fault->stagger);
    show_distribution(out, "spread", &fault->spread);
    g_string_append_printf(out, " %u %g %d %d %d %d %d %g %g %d %d %d", fault->isolate.from, fault->slow.speed,
                           fault->slow.partition, fault->dir_failure.dir, fault->dir_failure.wiped,
                           fault->rolling_restart.batch_count, fault->rolling_restart.wait_for_isr,
                           (double)fault->rolling_restart.delay, fault->reassign.throttle, fault->elect.unclean,
                           fault->elect.partition_count, fault->set.patch_count);
    for (int32_t i = 0; i < fault->reassign.move_count; i++) {
        show_slots(out, cluster, fault->reassign.moves[i].partition, "to", fault->reassign.moves[i].replicas);
    }
    g_string_append_c(out, '\n');
}

static const char *or_none(const char *name) {
    return name ? name : "none";
}

static void show_policy(GString *out, const fl_policy *policy) {
    const fl_cluster *cluster = &policy->cluster;
    g_string_append_printf(out, "policy %s %s %s\n", policy->name, policy->overrides, policy->settings);
    for (int32_t i = 0; i < cluster->node_count; i++) {
        const fl_node *node = &cluster->nodes[i];
        const fl_rack *rack = &cluster->racks[node->rack];
        g_string_append_printf(out, "%s %d rack=%s zone=%s%s%s\n", i < cluster->broker_count ? "broker" : "controller",
                               node->id, or_none(rack->name), or_none(cluster->zones[rack->zone]),
                               node->voter ? " voter" : "", node->down ? " down" : "");
    }
    for (int32_t i = 0; i < cluster->topic_count; i++) {
        const fl_topic *topic = &cluster->topics[i];
        g_string_append_printf(out, "topic %s partitions=%d size=%g producers=%d keyed=%d %s\n", topic->name,
                               topic->partition_count, topic->record_size, (int)topic->producers, topic->keyed,
                               policy->topic_settings[i]);
    }
    for (int32_t i = 0; i < MIN(cluster->partition_count, PARTITIONS_SHOWN); i++) {
        show_partition(out, cluster, i);
    }
    for (int32_t i = 0; i < cluster->group_count; i++) {
        g_string_append_printf(out, "group %s topics=%d\n", cluster->groups[i].name, cluster->groups[i].topic_count);
    }
    for (int32_t i = 0; i < policy->fault_count; i++) {
        show_fault(out, cluster, &policy->faults[i]);
    }
}

char *fl_study_text(const fl_study *study) {
    GString *out = g_string_new(NULL);
    g_autofree char *start = study->start ? g_date_time_format_iso8601(study->start) : NULL;
    g_string_append_printf(
        out, "duration=%.6f trials=%" G_GINT64_FORMAT " seed=%" G_GUINT64_FORMAT " record=%d start=%s\n",
        (double)study->duration / FL_SECOND, study->trials, study->seed, study->record, or_none(start));
    for (guint i = 0; i < study->caveats->len; i++) {
        g_string_append_printf(out, "caveat %s\n", (char *)study->caveats->pdata[i]);
    }
    for (int32_t i = 0; i < study->policy_count; i++) {
        show_policy(out, &study->policies[i]);
    }
    return g_string_free(out, FALSE);
}

#define REQUIRE(promise)     \
    do {                     \
        if (!(promise)) {    \
            return #promise; \
        }                    \
    } while (0)

static const char *partition_flaw(const fl_cluster *cluster, int32_t partition) {
    const fl_partition_layout *layout = &cluster->partitions[partition];
    const fl_topic *topic = &cluster->topics[layout->topic];
    REQUIRE(partition >= topic->first_partition && partition < topic->first_partition + topic->partition_count);
    REQUIRE(layout->replica_count > 0 && layout->replica_count <= layout->slot_count &&
            layout->slot_count <= FL_SLOTS_MAX);
    REQUIRE(layout->first_slot == (partition ? layout[-1].first_slot + layout[-1].slot_count : 0));
    REQUIRE(isfinite(layout->rate) && layout->rate >= 0);
    for (int slot = 0; slot < layout->slot_count; slot++) {
        REQUIRE(fl_slot_node(cluster, partition, slot) < cluster->broker_count);
        for (int other = 0; other < slot; other++) {
            REQUIRE(fl_slot_node(cluster, partition, slot) != fl_slot_node(cluster, partition, other));
        }
    }
    if (cluster->start) {
        const fl_partition_start *start = &cluster->start[partition];
        fl_slot_set in_sync = fl_list_set(start->isr);
        REQUIRE((in_sync | start->elr) >> layout->replica_count == 0 && (in_sync & start->elr) == 0);
        REQUIRE(in_sync || cluster->config.eligible_leader_replicas_version);
        REQUIRE(start->leader == FL_NO_SLOT || fl_set_has(in_sync, start->leader));
        REQUIRE(start->leader == FL_NO_SLOT || !cluster->nodes[fl_slot_node(cluster, partition, start->leader)].down);
    }
    return NULL;
}

static const char *fault_flaw(const fl_cluster *cluster, const fl_fault *fault) {
    const fl_target *target = &fault->target;
    const int32_t sizes[] = {cluster->node_count, cluster->rack_count, cluster->zone_count};
    for (int32_t i = 0; i < target->member_count; i++) {
        REQUIRE(target->members[i] >= 0 && target->members[i] < sizes[target->scope]);
    }
    bool has_members = fault->enabled && fl_type_of(fault)->has_target && target->pick <= FL_PICK_RANDOM;
    REQUIRE(target->count >= 1 && (!has_members || target->count <= target->member_count));
    REQUIRE(fault->at >= 0 && fault->at < FL_NEVER && fault->every >= 0);
    REQUIRE(!fault->enabled || !fault->random || fl_mean_us(&fault->mtbf) > 0);
    REQUIRE(fl_quantile(&fault->duration, 0.5) >= 0);
    for (int32_t i = 0; i < fault->reassign.move_count; i++) {
        const fl_move *move = &fault->reassign.moves[i];
        REQUIRE(move->replicas && fl_list_set(move->replicas) >> cluster->partitions[move->partition].slot_count == 0);
    }
    for (int32_t i = 0; i < fault->set.patch_count; i++) {
        REQUIRE(fault->set.patches[i].topic < cluster->topic_count);
        REQUIRE(fault->set.patches[i].offset < offsetof(fl_topic_config, operator_delay));
    }
    return NULL;
}

static const char *policy_flaw(const fl_policy *policy, const fl_policy *baseline) {
    const fl_cluster *cluster = &policy->cluster;
    REQUIRE(cluster->broker_count > 0 && cluster->node_count <= FL_NODES_MAX && cluster->partition_count > 0);
    REQUIRE(policy->fault_count == baseline->fault_count && cluster->group_count == baseline->cluster.group_count);
    int voters = 0;
    for (int32_t i = 0; i < cluster->node_count; i++) {
        const fl_node *node = &cluster->nodes[i];
        REQUIRE(node->rack >= 0 && node->rack < cluster->rack_count);
        REQUIRE(cluster->racks[node->rack].zone >= 0 && cluster->racks[node->rack].zone < cluster->zone_count);
        REQUIRE(i < cluster->broker_count ? i == 0 || node[-1].id < node->id || node->absent : node->voter);
        voters += node->voter;
    }
    REQUIRE(voters > 0 && voters <= FL_VOTERS_MAX);
    const char *flaw = NULL;
    for (int32_t i = 0; !flaw && i < cluster->partition_count; i++) {
        flaw = partition_flaw(cluster, i);
    }
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t i = 0; !flaw && i < policy->fault_count; i++) {
        REQUIRE(g_hash_table_add(names, policy->faults[i].name));
        REQUIRE(g_str_equal(policy->faults[i].name, baseline->faults[i].name));
        flaw = fault_flaw(cluster, &policy->faults[i]);
    }
    return flaw;
}

char *fl_study_flaw(const fl_study *study) {
    for (int32_t i = 0; i < study->policy_count; i++) {
        const char *flaw = policy_flaw(&study->policies[i], study->policies);
        if (flaw) {
            return g_strdup_printf("in the policy %s, it is not so that %s", study->policies[i].name, flaw);
        }
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(fl_study) again = fl_study_load(&(fl_study_request){.text = study->resolved}, &error);
    if (!again) {
        return g_strdup_printf("the resolved scenario is refused: %s\n%s", error->message, study->resolved);
    }
    g_autofree char *text = fl_study_text(study), *text_again = fl_study_text(again);
    if (!g_str_equal(text, text_again)) {
        return g_strdup_printf("the resolved scenario gives another study:\n%s\n%s", text, text_again);
    }
    return g_str_equal(study->resolved, again->resolved)
               ? NULL
               : g_strdup_printf("resolving twice changes the text:\n%s\n%s", study->resolved, again->resolved);
}
