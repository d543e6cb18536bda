/* layout.c: which brokers hold each partition. */
#include <string.h>

#include "scenario/bounds.h"
#include "scenario/draft.h"

typedef struct {
    fl_draft *draft;
    int32_t index;
    const fl_entry *entry;
    const fl_setting *partitions, *factor;
} topic_layout;

static gboolean check_room(const topic_layout *topic, const fl_yaml *node, int64_t partitions, int64_t replicas,
                           GError **error) {
    const fl_draft *draft = topic->draft;
    double total = (double)(draft->partitions->len + partitions);
    if (total > FL_PARTITIONS_MAX) {
        return fl_fail_at(node, error, "this makes %.0f partitions, and the limit is %d; use fewer", total,
                          FL_PARTITIONS_MAX);
    }
    return fl_check_study_size(draft, node, total, FL_STUDY_PARTITIONS_MAX, "partitions", error) &&
           fl_check_study_size(draft, node, (double)(draft->slots->len + replicas), FL_STUDY_REPLICAS_MAX, "replicas",
                               error);
}

static gboolean prepare_placer(const topic_layout *topic, int64_t factor, GError **error) {
    fl_draft *draft = topic->draft;
    const fl_cluster *cluster = draft->cluster;
    bool rack_blind = fl_get(&draft->values, "cluster.placement")->value.integer;
    if (!draft->placer) {
        draft->placer = fl_placer_new(cluster, rack_blind, draft->loader->study->seed);
    }
    const fl_yaml *place = fl_place_of(topic->factor, topic->entry->node);
    int32_t pool = fl_placer_pool(draft->placer);
    if (factor > pool) {
        return fl_fail_at(place, error,
                          "topic %s needs %d replicas but there are %d brokers%s; add brokers or lower "
                          "replication.factor",
                          fl_quote(topic->entry->name).text, (int)factor, pool,
                          pool < cluster->broker_count ? " up" : "");
    }
    const fl_setting *down = fl_get(&draft->values, "cluster.down");
    if (draft->imported && down && fl_yaml_length(down->node) > 0 && !topic->entry->implied) {
        fl_warn(draft->loader, down->node, "",
                "a topic with no assignment, such as %s, is placed away from the brokers that are down; to ask what "
                "stopping one would do, use check --down",
                fl_quote(topic->entry->name).text);
    }
    if (cluster->mode == FL_ZOOKEEPER && !rack_blind && draft->rackless_broker != FL_NO_NODE) {
        for (int32_t broker = 0; broker < cluster->broker_count; broker++) {
            if (cluster->racks[cluster->nodes[broker].rack].name) {
                return fl_fail_at(place, error,
                                  "in ZooKeeper mode Kafka places no topic while only some brokers have a "
                                  "rack; give broker %d one, or set cluster.placement to rack_blind",
                                  cluster->nodes[draft->rackless_broker].id);
            }
        }
    }
    return TRUE;
}

static void add_partition(const topic_layout *topic, guint first_slot, int replica_count) {
    GArray *partitions = topic->draft->partitions;
    g_array_set_size(partitions, partitions->len + 1);
    fl_partition_layout *partition = fl_draft_partition(topic->draft, (int32_t)partitions->len - 1);
    partition->topic = topic->index;
    partition->first_slot = (int32_t)first_slot;
    partition->replica_count = partition->slot_count = (uint8_t)replica_count;
}

static gboolean place(const topic_layout *topic, int64_t count, int64_t factor, GError **error) {
    fl_draft *draft = topic->draft;
    if (!prepare_placer(topic, factor, error) ||
        !check_room(topic, fl_place_of(topic->partitions, topic->entry->node), count, count * factor, error)) {
        return FALSE;
    }
    draft->has_placed_topics |= factor < draft->cluster->broker_count;
    guint first = draft->slots->len;
    g_array_set_size(draft->slots, first + (guint)(count * factor));
    fl_place_topic(draft->placer, topic->entry->name, (int32_t)count, (int)factor,
                   &g_array_index(draft->slots, uint16_t, first));
    for (int64_t i = 0; i < count; i++) {
        add_partition(topic, first + (guint)(i * factor), (int)factor);
    }
    return TRUE;
}

/* `factor` is 0 to keep each partition's own. */
static gboolean assign(const topic_layout *topic, const fl_yaml *assignment, int factor, GError **error) {
    fl_draft *draft = topic->draft;
    int64_t replicas = factor ? (int64_t)factor * assignment->count : assignment->span - 1 - assignment->count;
    if (!check_room(topic, assignment, assignment->count, replicas, error)) {
        return FALSE;
    }
    bool placing = false;
    FL_EACH_ITEM(row, assignment) {
        uint16_t nodes[FL_SLOTS_MAX];
        int count;
        if (!fl_read_replicas(draft, row, "assignment", nodes, &count, error)) {
            return FALSE;
        }
        if (count < factor && !placing) {
            if (!prepare_placer(topic, factor, error)) {
                return FALSE;
            }
            fl_placer_begin(draft->placer, topic->entry->name);
            placing = true;
        }
        for (; count < factor; count++) {
            nodes[count] = fl_place_another(draft->placer, nodes, count);
        }
        count = factor ? factor : count;
        add_partition(topic, draft->slots->len, count);
        g_array_append_vals(draft->slots, nodes, (guint)count);
    }
    return TRUE;
}

/* What an assignment says of the count or the factor holds, unless an override says otherwise. */
static gboolean settle(const fl_setting *setting, const fl_setting *assignment, int64_t *value, GError **error) {
    if (setting->rank == assignment->rank && setting->value.integer != *value) {
        return fl_fail_at(setting->node, error, "%s is %d, but the assignment makes it %d; remove one of them",
                          setting->key->name, (int)setting->value.integer, (int)*value);
    }
    *value = setting->rank > assignment->rank ? setting->value.integer : *value;
    return TRUE;
}

gboolean fl_lay_out_topic(fl_draft *draft, int32_t index, const fl_values *values, bool *as_given, GError **error) {
    topic_layout topic = {draft, index, fl_roster_at(&draft->loader->topics, index), fl_get(values, "partitions"),
                          fl_get(values, "replication.factor")};
    const fl_setting *assignment = fl_get(values, "assignment"), *placement = fl_get(values, "cluster.placement");
    if (!assignment) {
        if (!fl_is_given(topic.factor) && draft->cluster->broker_count > 1) {
            fl_warn(draft->loader, topic.entry->node, "",
                    "topic %s has one replica, which is Kafka's default; give replication.factor",
                    fl_quote(topic.entry->name).text);
        }
        *as_given = topic.partitions->rank <= FL_RANK_OWN;
        return place(&topic, topic.partitions->value.integer, topic.factor->value.integer, error);
    }
    const fl_yaml *rows = assignment->node;
    if (rows->kind != FL_YAML_LIST || rows->count == 0 || rows[1].kind != FL_YAML_LIST || rows[1].count == 0 ||
        rows[1].count > FL_SLOTS_MAX) {
        return fl_fail_at(rows, error, "assignment must list 1 to %d brokers for each partition, as in %s",
                          FL_SLOTS_MAX, assignment->key->example);
    }
    int64_t count = rows->count, factor = rows[1].count;
    if (!settle(topic.partitions, assignment, &count, error) || !settle(topic.factor, assignment, &factor, error)) {
        return FALSE;
    }
    const fl_setting *replacing = count != rows->count                 ? topic.partitions
                                  : placement->rank > assignment->rank ? placement
                                                                       : NULL;
    *as_given = !replacing && assignment->rank == FL_RANK_OWN;
    if (replacing) {
        fl_warn(draft->loader, replacing->node, replacing->key->name,
                "with this %s, a topic's assignment is set aside and the topic is placed anew", replacing->key->name);
        return place(&topic, count, factor, error);
    }
    if (placement->value.integer) {
        fl_warn(draft->loader, placement->node, "",
                "cluster.placement has no effect on a topic with an assignment; "
                "give it in a policy to place such topics anew");
    }
    return assign(&topic, rows, topic.factor->rank > assignment->rank ? (int)factor : 0, error);
}

int fl_slot_of(const fl_draft *draft, int32_t partition, int32_t node) {
    const uint16_t *nodes = fl_draft_slots(draft, partition);
    int slot = fl_draft_partition(draft, partition)->slot_count - 1;
    while (slot > FL_NO_SLOT && nodes[slot] != node) {
        slot--;
    }
    return slot;
}

int fl_claim_slot(fl_draft *draft, int32_t partition, int32_t node) {
    fl_partition_layout *layout = fl_draft_partition(draft, partition);
    int slot = fl_slot_of(draft, partition, node);
    if (slot != FL_NO_SLOT || layout->slot_count == FL_SLOTS_MAX) {
        return slot;
    }
    uint16_t nodes[FL_SLOTS_MAX];
    memcpy(nodes, fl_draft_slots(draft, partition), layout->slot_count * sizeof *nodes);
    nodes[layout->slot_count++] = (uint16_t)node;
    layout->first_slot = (int32_t)draft->slots->len;
    g_array_append_vals(draft->slots, nodes, layout->slot_count);
    draft->slots_moved = true;
    return layout->slot_count - 1;
}

static void close_gaps(fl_draft *draft) {
    GArray *packed = g_array_new(FALSE, FALSE, sizeof(uint16_t));
    for (int32_t partition = 0; partition < (int32_t)draft->partitions->len; partition++) {
        fl_partition_layout *layout = fl_draft_partition(draft, partition);
        guint first = packed->len;
        g_array_append_vals(packed, fl_draft_slots(draft, partition), layout->slot_count);
        layout->first_slot = (int32_t)first;
    }
    g_array_unref(draft->slots);
    draft->slots = packed;
}

fl_cluster fl_cluster_so_far(const fl_draft *draft) {
    fl_cluster cluster = *draft->cluster;
    cluster.partition_count = (int32_t)draft->partitions->len;
    cluster.partitions = (void *)draft->partitions->data;
    return cluster;
}

void fl_finish_layout(fl_draft *draft) {
    if (draft->slots_moved) {
        close_gaps(draft);
    }
    fl_cluster *cluster = draft->cluster;
    fl_pool *pool = draft->loader->pool;
    cluster->partition_count = (int32_t)draft->partitions->len;
    cluster->slot_count = (int32_t)draft->slots->len;
    cluster->partitions = fl_pool_take_array(pool, draft->partitions);
    cluster->slot_nodes = fl_pool_take_array(pool, draft->slots);
    cluster->start = fl_pool_take_array(pool, draft->starts);
}
