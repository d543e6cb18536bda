#include "kafka/check/reassignment.h"

#include <math.h>

#include "scenario/document.h"
#include "scenario/input/plan.h"
#include "scenario/study.h"
#include "sim/cluster/retention.h"

/* Sets each named partition's entry in `targets`, and turns the entries' broker ids into indexes. */
static gboolean fit(const fl_cluster *cluster, GArray *entries, const fl_plan_entry **targets, GError **error) {
    g_autoptr(GHashTable) topics = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t t = 0; t < cluster->topic_count; t++) {
        g_hash_table_insert(topics, cluster->topics[t].name, &cluster->topics[t]);
    }
    for (guint i = 0; i < entries->len; i++) {
        fl_plan_entry *entry = &g_array_index(entries, fl_plan_entry, i);
        const fl_topic *topic = g_hash_table_lookup(topics, entry->topic);
        int32_t partition = topic ? fl_find_partition(topic, entry->partition) : FL_NO_PARTITION;
        if (partition == FL_NO_PARTITION) {
            g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                        "it moves partition %d of topic %s, but the cluster has no such %s; import the cluster again",
                        entry->partition, fl_quote(entry->topic).text, topic ? "partition" : "topic");
            return FALSE;
        }
        for (int slot = 0; slot < entry->replica_count; slot++) {
            int32_t broker = fl_find_node(cluster, entry->replicas[slot]);
            if (broker == FL_NO_NODE || broker >= cluster->broker_count) {
                g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                            "it puts %s/%d on broker %d, which the cluster lacks; if that broker is new and empty, "
                            "import a list of brokers too, or name it with --rack",
                            entry->topic, entry->partition, entry->replicas[slot]);
                return FALSE;
            }
            entry->replicas[slot] = broker;
        }
        targets[partition] = entry;
    }
    return TRUE;
}

static int slot_of(const fl_cluster *cluster, int32_t partition, int32_t broker) {
    int slot = cluster->partitions[partition].replica_count - 1;
    while (slot != FL_NO_SLOT && fl_slot_node(cluster, partition, slot) != broker) {
        slot--;
    }
    return slot;
}

/* A replica that stays keeps its standing. A new one is in sync if it is up and has a leader to copy from. */
static void move(fl_reassignment *plan, const fl_present *before, int32_t p) {
    const fl_cluster *old = before->cluster, *new = &plan->cluster;
    const fl_partition_state *state = &before->partitions[p].state;
    fl_partition_start start = {.leader = FL_NO_SLOT, .last_known_leader = FL_NO_SLOT};
    int added = 0, copied = 0;
    double bytes = fl_replica_bytes(old, p), rate = fl_bytes_per_second(old, p);
    plan->moved[p] = new->partitions[p].replica_count != old->partitions[p].replica_count;
    for (int slot = 0; slot < new->partitions[p].replica_count; slot++) {
        int32_t broker = fl_slot_node(new, p, slot);
        int was = slot_of(old, p, broker);
        bool copies = was == FL_NO_SLOT && !old->nodes[broker].down && state->leader != FL_NO_SLOT;
        plan->moved[p] |= was != slot;
        start.isr = copies || fl_set_has(state->isr, was) ? fl_list_append(start.isr, slot) : start.isr;
        start.elr |= fl_set_has(state->elr, was) ? fl_slot_bit(slot) : 0;
        start.leader = (int8_t)(was != FL_NO_SLOT && was == state->leader ? slot : start.leader);
        start.last_known_leader =
            (int8_t)(was != FL_NO_SLOT && was == state->last_known_leader ? slot : start.last_known_leader);
        plan->brokers[broker].disk_after += bytes;
        if (was == FL_NO_SLOT) {
            added++;
            copied += copies;
            plan->brokers[broker].added++;
            plan->brokers[broker].bytes_in += bytes;
            plan->brokers[broker].traffic_in += rate;
        }
    }
    for (int slot = 0; slot < old->partitions[p].replica_count; slot++) {
        int32_t broker = fl_slot_node(old, p, slot);
        plan->brokers[broker].disk_before += bytes;
        plan->brokers[broker].removed += plan->moved[p] && slot_of(new, p, broker) == FL_NO_SLOT;
    }
    if (start.leader == FL_NO_SLOT && state->leader != FL_NO_SLOT) {
        start.leader = (int8_t)fl_list_first(start.isr);
    }
    if (added && state->leader != FL_NO_SLOT) {
        fl_broker_move *leader = &plan->brokers[fl_slot_node(old, p, state->leader)];
        leader->bytes_out += added * bytes;
        leader->traffic_out += rate * (added + fl_set_size(state->isr) - 1);
    }
    new->start[p] = start;
    plan->partitions += plan->moved[p];
    plan->stuck += plan->moved[p] && (copied < added || start.leader == FL_NO_SLOT);
    plan->added += added;
    plan->bytes += added ? added * bytes : 0;
}

static void lay_out(fl_reassignment *plan, const fl_present *before, const fl_plan_entry *const *targets) {
    const fl_cluster *old = before->cluster;
    fl_cluster *new = &plan->cluster;
    *new = *old;
    new->partitions = g_memdup2(old->partitions, (size_t)old->partition_count * sizeof *old->partitions);
    new->slot_count = 0;
    for (int32_t p = 0; p < old->partition_count; p++) {
        fl_partition_layout *layout = &new->partitions[p];
        layout->first_slot = new->slot_count;
        layout->slot_count = layout->replica_count =
            targets[p] ? (uint8_t)targets[p]->replica_count : layout->replica_count;
        new->slot_count += layout->slot_count;
    }
    new->slot_nodes = g_new(uint16_t, new->slot_count);
    new->start = g_new(fl_partition_start, old->partition_count);
    for (int32_t p = 0; p < old->partition_count; p++) {
        for (int slot = 0; slot < new->partitions[p].replica_count; slot++) {
            new->slot_nodes[new->partitions[p].first_slot + slot] =
                (uint16_t)(targets[p] ? targets[p]->replicas[slot] : fl_slot_node(old, p, slot));
        }
        move(plan, before, p);
    }
}

static double copy_time(double bytes, double spare) {
    return bytes == 0 ? 0 : spare > 0 ? bytes / spare : INFINITY;
}

/* The brokers of a rack or zone share its link. */
static void time_uplinks(fl_reassignment *plan, const fl_broker_load *loads, fl_scope scope) {
    const fl_cluster *cluster = &plan->cluster;
    g_autofree fl_broker_move *places =
        g_new0(fl_broker_move, scope == FL_SCOPE_RACK ? cluster->rack_count : cluster->zone_count);
    for (int32_t broker = 0; broker < cluster->broker_count; broker++) {
        fl_broker_move *place = &places[fl_node_within(cluster, broker, scope)];
        place->bytes_in += plan->brokers[broker].bytes_in;
        place->traffic_in += plan->brokers[broker].traffic_in;
    }
    for (int32_t broker = 0; broker < cluster->broker_count; broker++) {
        const fl_broker_move *place = &places[fl_node_within(cluster, broker, scope)];
        fl_broker_move *own = &plan->brokers[broker];
        if (own->bytes_in > 0) {
            own->seconds =
                fmax(own->seconds, copy_time(place->bytes_in, loads[broker].uplink_spare[scope] - place->traffic_in));
        }
    }
}

/* Kafka throttles each broker both ways, and counts the moving partitions' live traffic against the throttle. */
static void time_moves(fl_reassignment *plan, const fl_broker_load *loads, double throttle) {
    double bandwidth = plan->cluster.config.bandwidth;
    time_uplinks(plan, loads, FL_SCOPE_RACK);
    time_uplinks(plan, loads, FL_SCOPE_ZONE);
    for (int32_t broker = 0; broker < plan->cluster.broker_count; broker++) {
        fl_broker_move *own = &plan->brokers[broker];
        double in = fmin(throttle, bandwidth - loads[broker].replication_in) - own->traffic_in;
        double out =
            fmin(throttle - own->traffic_out, bandwidth - fmax(loads[broker].replication_out, own->traffic_out));
        own->seconds = fmax(own->seconds, fmax(copy_time(own->bytes_in, in), copy_time(own->bytes_out, out)));
        own->disk_peak = own->disk_before + own->bytes_in;
        plan->disk_peak = fmax(plan->disk_peak, own->disk_peak);
        plan->seconds = fmax(plan->seconds, own->seconds);
    }
    plan->seconds = plan->stuck ? INFINITY : plan->seconds;
}

static void need_disks(fl_reassignment *plan, const fl_cluster *old) {
    const fl_cluster *new = &plan->cluster;
    for (int32_t p = 0; isfinite(old->config.disk) && p < old->partition_count; p++) {
        double bytes = fl_bytes_after(fl_growth_of(old, p), isfinite(plan->seconds) ? plan->seconds : 0);
        for (int slot = 0; slot < old->partitions[p].replica_count; slot++) {
            plan->brokers[fl_slot_node(old, p, slot)].disk_needed += bytes;
        }
        for (int slot = 0; slot < new->partitions[p].replica_count; slot++) {
            int32_t broker = fl_slot_node(new, p, slot);
            plan->brokers[broker].disk_needed += slot_of(old, p, broker) == FL_NO_SLOT ? bytes : 0;
        }
    }
}

fl_reassignment *fl_reassignment_new(const fl_present *before, const fl_broker_load *loads, GArray *entries,
                                     double throttle, GError **error) {
    const fl_cluster *cluster = before->cluster;
    g_autofree const fl_plan_entry **targets = g_new0(const fl_plan_entry *, cluster->partition_count);
    if (!fit(cluster, entries, targets, error)) {
        return NULL;
    }
    fl_reassignment *plan = g_new0(fl_reassignment, 1);
    plan->moved = g_new0(bool, cluster->partition_count);
    plan->brokers = g_new0(fl_broker_move, cluster->broker_count);
    lay_out(plan, before, targets);
    time_moves(plan, loads, throttle);
    need_disks(plan, cluster);
    return plan;
}

void fl_reassignment_free(fl_reassignment *reassignment) {
    g_free(reassignment->cluster.partitions);
    g_free(reassignment->cluster.slot_nodes);
    g_free(reassignment->cluster.start);
    g_free(reassignment->moved);
    g_free(reassignment->brokers);
    g_free(reassignment);
}
