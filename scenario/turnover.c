/* turnover.c: brokers that are added, removed, or replaced under a new id, and the spares that the last takes. */
#include "scenario/site.h"

enum { NO_SPARE = -1, ANY_ID = -2 };

static const fl_setting *get(fl_fault_draft built, const char *name) {
    return fl_get_of_fault(built.values, name);
}

/* They go after the last broker, so only the dedicated controllers move. */
static gboolean insert_brokers(fl_draft *draft, const GArray *brokers, const fl_yaml *place, GError **error) {
    fl_cluster *cluster = draft->cluster;
    if (cluster->node_count + brokers->len > FL_NODES_MAX) {
        return fl_too_many(place, "nodes", error);
    }
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(fl_node));
    g_array_append_vals(nodes, cluster->nodes, (guint)cluster->node_count);
    g_array_insert_vals(nodes, (guint)cluster->broker_count, brokers->data, brokers->len);
    for (guint node = (guint)cluster->broker_count; node < nodes->len; node++) {
        g_hash_table_insert(draft->nodes_by_id, GINT_TO_POINTER(g_array_index(nodes, fl_node, node).id),
                            GUINT_TO_POINTER(node + 1));
    }
    cluster->broker_count += (int32_t)brokers->len;
    cluster->node_count = (int32_t)nodes->len;
    cluster->nodes = fl_pool_take_array(draft->loader->pool, nodes);
    return TRUE;
}

static gboolean need_ids(fl_fault_draft built, GError **error) {
    const fl_setting *ids = get(built, "broker");
    bool listed = ids && fl_yaml_length(ids->node) > 0 && ids->node->kind != FL_YAML_MAP &&
                  !(ids->node->kind == FL_YAML_TEXT && g_ascii_isalpha(*ids->node->text));
    return listed || fl_fail_at(fl_place_of(ids, built.entry->node), error,
                                "%s needs its brokers by id; write broker: 7, or broker: [7, 8, 9]",
                                fl_type_of(built.fault)->name);
}

/* A bad id is refused when the fault is built. */
gboolean fl_note_leavers(fl_fault_draft built, GError **error) {
    if (!built.fault->enabled || built.fault->kind != FL_FAULT_REMOVE_BROKER) {
        return TRUE;
    }
    if (!need_ids(built, error)) {
        return FALSE;
    }
    FL_EACH_ITEM(item, get(built, "broker")->node) {
        int32_t id;
        if (fl_read_id(item, "broker", &id, NULL)) {
            g_hash_table_add(built.draft->leavers, GINT_TO_POINTER(id));
        }
    }
    return TRUE;
}

/* Of the racks that keep brokers, the first with the fewest; `counts` has those of each rack. */
static int32_t smallest_rack(const fl_cluster *cluster, const int32_t *counts) {
    int32_t smallest = cluster->nodes[0].rack;
    for (int32_t rack = 0; rack < cluster->rack_count; rack++) {
        smallest = counts[rack] && (!counts[smallest] || counts[rack] < counts[smallest]) ? rack : smallest;
    }
    return smallest;
}

gboolean fl_add_new_brokers(fl_fault_draft built, GError **error) {
    if (!built.fault->enabled || built.fault->kind != FL_FAULT_ADD_BROKER) {
        return TRUE;
    }
    if (!need_ids(built, error)) {
        return FALSE;
    }
    fl_draft *draft = built.draft;
    const fl_cluster *cluster = draft->cluster;
    const fl_yaml *ids = get(built, "broker")->node, *racks = get(built, "rack") ? get(built, "rack")->node : NULL;
    if (racks && fl_yaml_length(racks) != 1 && fl_yaml_length(racks) != fl_yaml_length(ids)) {
        return fl_fail_at(racks, error, "rack must name one rack, or one for each new broker");
    }
    g_autofree int32_t *counts = g_new0(int32_t, cluster->rack_count);
    for (int32_t broker = 0; broker < cluster->broker_count; broker++) {
        counts[cluster->nodes[broker].rack] +=
            !g_hash_table_contains(draft->leavers, GINT_TO_POINTER(cluster->nodes[broker].id));
    }
    g_autoptr(GArray) brokers = g_array_new(FALSE, TRUE, sizeof(fl_node));
    const fl_yaml *rack = racks ? fl_yaml_first(racks) : NULL;
    FL_EACH_ITEM(item, ids) {
        fl_node *node = &g_array_index(g_array_set_size(brokers, brokers->len + 1), fl_node, brokers->len - 1);
        node->absent = true;
        node->rack = smallest_rack(cluster, counts);
        if (!fl_read_id(item, "broker", &node->id, error) || (rack && !fl_read_rack(draft, rack, &node->rack, error))) {
            return FALSE;
        }
        if (!g_hash_table_insert(draft->nodes_by_id, GINT_TO_POINTER(node->id), NULL)) {
            return fl_fail_at(item, error, "the id %d is taken; give the new broker one that no other node has",
                              node->id);
        }
        counts[node->rack]++;
        rack = rack && fl_yaml_length(racks) > 1 ? fl_yaml_after(rack) : rack;
    }
    return insert_brokers(draft, brokers, ids, error);
}

static bool may_strike(const fl_cluster *cluster, const fl_target *target, int32_t broker) {
    bool listed = target->pick == FL_PICK_LEADER_OF || (target->pick == FL_PICK_ACTIVE && cluster->mode != FL_KRAFT);
    for (int32_t i = 0; !listed && i < target->member_count; i++) {
        listed = target->members[i] == fl_node_within(cluster, broker, target->scope);
    }
    return listed;
}

static bool can_lose_disks(fl_fault_draft built) {
    return built.fault->kind == FL_FAULT_DISK_LOSS || (get(built, "never_back")->value.number > 0 &&
                                                       !fl_is_never(&get(built, "replace_after")->value.distribution));
}

static gboolean read_new_id(fl_fault_draft built, int32_t *id, GError **error) {
    const fl_yaml *node = get(built, "new_id")->node;
    if (node->kind == FL_YAML_TEXT && g_ascii_isdigit(*node->text)) {
        return fl_read_id(node, "new_id", id, error);
    }
    fl_value on = {0};
    gboolean read = fl_value_read(&(fl_key){.name = "new_id", .type = FL_KEY_SWITCH}, NULL, node, NULL, &on, NULL);
    *id = on.integer ? ANY_ID : NO_SPARE;
    return read || fl_fail_at(node, error, "new_id: found %s; write true, false or an id", fl_show(node).text);
}

/* Later faults may name the broker by it at once. */
static gboolean choose_id(fl_fault_draft built, int32_t id, GError **error) {
    fl_draft *draft = built.draft;
    const fl_target *target = &built.fault->target;
    const fl_yaml *place = get(built, "new_id")->node;
    if (target->scope != FL_SCOPE_NODE || target->member_count != 1 ||
        draft->cluster->nodes[target->members[0]].voter) {
        return fl_fail_at(place, error,
                          "one new id needs one broker that is no voter; name that, or write new_id: true");
    }
    int32_t broker = target->members[0], known = draft->spare_ids[broker];
    if (known >= 0 && known != id && draft->cluster->nodes[broker].id != id) {
        return fl_fail_at(place, error,
                          "broker %d already has the spare id %d, and the two take turns; write new_id: true",
                          draft->cluster->nodes[broker].id, known);
    }
    if (known < 0 && !g_hash_table_insert(draft->nodes_by_id, GINT_TO_POINTER(id), GINT_TO_POINTER(broker + 1))) {
        return fl_fail_at(place, error, "the id %d is taken; give one that no other node has", id);
    }
    draft->spare_ids[broker] = known < 0 ? id : known;
    return TRUE;
}

gboolean fl_want_spares(fl_fault_draft built, GError **error) {
    fl_draft *draft = built.draft;
    const fl_cluster *cluster = draft->cluster;
    const fl_setting *new_id = get(built, "new_id");
    int32_t id = NO_SPARE;
    if (built.fault->enabled && fl_is_given(new_id) && !read_new_id(built, &id, error)) {
        return FALSE;
    }
    if (id == NO_SPARE || !can_lose_disks(built)) {
        return TRUE;
    }
    if (!fl_build_target(built, error)) {
        return FALSE;
    }
    if (!draft->spare_ids) {
        draft->spare_ids = g_new(int32_t, cluster->broker_count);
        for (int32_t broker = 0; broker < cluster->broker_count; broker++) {
            draft->spare_ids[broker] = NO_SPARE;
        }
        draft->new_id = new_id->node;
    }
    if (id != ANY_ID) {
        return choose_id(built, id, error);
    }
    bool any = false, voter = false;
    for (int32_t broker = 0; broker < cluster->broker_count; broker++) {
        bool struck = may_strike(cluster, &built.fault->target, broker);
        voter |= struck && cluster->nodes[broker].voter;
        any |= struck && !cluster->nodes[broker].voter;
        if (struck && !cluster->nodes[broker].voter && draft->spare_ids[broker] == NO_SPARE) {
            draft->spare_ids[broker] = ANY_ID;
        }
    }
    if (voter || !any) {
        fl_warn(draft->loader, new_id->node, built.entry->name,
                "new_id has no effect on a voter, which comes back under its own id");
    }
    return TRUE;
}

static int32_t next_free_id(const fl_draft *draft, int32_t id) {
    do {
        id = id < INT32_MAX ? id + 1 : 0;
    } while (fl_node_with_id(draft, id) != FL_NO_NODE);
    return id;
}

gboolean fl_add_spares(fl_draft *draft, GError **error) {
    if (!draft->spare_ids) {
        return TRUE;
    }
    fl_cluster *cluster = draft->cluster;
    g_autoptr(GArray) spares = g_array_new(FALSE, TRUE, sizeof(fl_node));
    int32_t first = cluster->broker_count, id = 0;
    for (int32_t broker = 0; broker < first; broker++) {
        id = MAX(id, cluster->nodes[broker].id);
    }
    for (int32_t broker = 0; broker < first; broker++) {
        if (draft->spare_ids[broker] != NO_SPARE) {
            fl_node *spare = &g_array_index(g_array_set_size(spares, spares->len + 1), fl_node, spares->len - 1);
            id = draft->spare_ids[broker] == ANY_ID ? next_free_id(draft, id) : id;
            spare->id = draft->spare_ids[broker] == ANY_ID ? id : draft->spare_ids[broker];
            spare->rack = cluster->nodes[broker].rack;
            spare->absent = true;
        }
    }
    if (!spares->len || !insert_brokers(draft, spares, draft->new_id, error)) {
        return !spares->len;
    }
    int32_t *twins = g_new(int32_t, cluster->node_count);
    for (int32_t node = 0; node < cluster->node_count; node++) {
        twins[node] = node;
    }
    for (int32_t broker = 0, spare = first; broker < first; broker++) {
        if (draft->spare_ids[broker] != NO_SPARE) {
            /* In a fault, either id stands for whichever of the two is there. */
            g_hash_table_insert(draft->nodes_by_id, GINT_TO_POINTER(cluster->nodes[spare].id),
                                GINT_TO_POINTER(broker + 1));
            twins[spare] = broker;
            twins[broker] = spare++;
        }
    }
    cluster->spare_count = (int32_t)spares->len;
    cluster->twins = fl_pool_take(draft->loader->pool, twins, (size_t)cluster->node_count * sizeof *twins);
    return TRUE;
}

gboolean fl_give_spares_slots(fl_draft *draft, GError **error) {
    const fl_cluster *cluster = draft->cluster;
    for (int32_t partition = 0; cluster->twins && partition < (int32_t)draft->partitions->len; partition++) {
        for (int slot = 0, own = fl_draft_partition(draft, partition)->slot_count; slot < own; slot++) {
            if (fl_claim_slot(draft, partition, fl_twin_of(cluster, fl_draft_slots(draft, partition)[slot])) ==
                FL_NO_SLOT) {
                return fl_fail_at(draft->new_id, error,
                                  "with new ids, a partition of %s could visit more than the limit of %d brokers; "
                                  "use fewer replicas or moves, or remove new_id",
                                  fl_quote(cluster->topics[fl_draft_partition(draft, partition)->topic].name).text,
                                  FL_SLOTS_MAX);
            }
        }
    }
    return TRUE;
}

static void remark_on_idle_key(fl_fault_draft built, const char *name, bool idle, const char *without) {
    const fl_setting *setting = get(built, name);
    g_autofree char *subject = g_strconcat(built.entry->name, " ", name, NULL);
    if (idle && fl_is_given(setting)) {
        fl_warn(built.draft->loader, setting->node, subject, "%s has no effect on the fault %s without %s", name,
                fl_quote(built.entry->name).text, without);
    }
}

/* The new replicas must take their partitions' traffic as well as their past. */
static void remark_on_low_throttle(fl_fault_draft built) {
    const fl_draft *draft = built.draft;
    const fl_cluster *cluster = draft->cluster;
    g_autofree double *traffic = g_new0(double, cluster->broker_count);
    for (int32_t partition = 0; partition < (int32_t)draft->partitions->len; partition++) {
        const fl_partition_layout *layout = fl_draft_partition(draft, partition);
        for (int slot = 0; slot < layout->replica_count; slot++) {
            traffic[fl_draft_slots(draft, partition)[slot]] +=
                layout->rate * cluster->topics[layout->topic].record_size;
        }
    }
    for (int32_t broker = 0; broker < cluster->broker_count; broker++) {
        if (traffic[broker] >= built.fault->reassign.throttle && may_strike(cluster, &built.fault->target, broker)) {
            fl_warn(draft->loader, get(built, "throttle")->node, built.entry->name,
                    "broker %d takes in %.3g MB/s, so under this throttle its replacement may never catch up",
                    cluster->nodes[broker].id, traffic[broker] / 1e6);
        }
    }
}

gboolean fl_build_replacement(fl_fault_draft built, GError **error) {
    fl_fault *fault = built.fault;
    int32_t id = NO_SPARE;
    if (!read_new_id(built, &id, error)) {
        return FALSE;
    }
    bool asked = id != NO_SPARE;
    fault->replacement.after = get(built, "replace_after")->value.distribution;
    fault->replacement.new_id = asked && can_lose_disks(built);
    fault->replacement.delay = get(built, "delay")->value.integer;
    fault->reassign.throttle = get(built, "throttle")->value.number;
    bool replaces = fault->replacement.new_id || !fl_is_never(&fault->replacement.after);
    if (replaces && fl_is_never(&fault->duration)) {
        return fl_fail_at(built.entry->node, error,
                          "this fault never ends, so nothing is replaced; write %s in place of for: forever",
                          fault->kind == FL_FAULT_DISK_LOSS ? "how long until the new broker starts"
                                                            : "for: 0s, never_back: 100%");
    }
    if (fault->replacement.new_id && fault->seen_back && fault->kind == FL_FAULT_DISK_LOSS) {
        return fl_fail_at(get(built, "seen_back")->node, error,
                          "a broker that is replaced under a new id is never seen back; remove seen_back");
    }
    remark_on_idle_key(built, "replace_after", fault->never_back == 0, "never_back");
    remark_on_idle_key(built, "new_id", asked && !fault->replacement.new_id, "never_back and replace_after");
    remark_on_idle_key(built, "delay", !asked, "new_id");
    remark_on_idle_key(built, "throttle", !asked, "new_id");
    if (fault->replacement.new_id && fl_is_given(get(built, "throttle"))) {
        remark_on_low_throttle(built);
    }
    return TRUE;
}

gboolean fl_build_resize(fl_fault_draft built, GError **error) {
    fl_fault *fault = built.fault;
    if (!need_ids(built, error)) {
        return FALSE;
    }
    g_autoptr(GArray) brokers = g_array_new(FALSE, FALSE, sizeof(int32_t));
    FL_EACH_ITEM(item, get(built, "broker")->node) {
        int32_t broker;
        if (!fl_read_broker(built.draft, item, "broker", &broker, error)) {
            return FALSE;
        }
        if (built.draft->cluster->nodes[broker].voter) {
            return fl_fail_at(item, error,
                              "broker %s is a voter, and the quorum cannot change; drain it with reassign, or give "
                              "cluster.controllers.ids without it",
                              item->text);
        }
        g_array_append_val(brokers, broker);
    }
    fl_sort_without_repeats(brokers);
    fault->resize.broker_count = (int32_t)brokers->len;
    fault->resize.brokers = fl_pool_take_array(built.draft->loader->pool, brokers);
    fault->resize.rebalances = get(built, "rebalance")->value.integer;
    fault->reassign.throttle = get(built, "throttle")->value.number;
    remark_on_idle_key(built, "throttle", !fault->resize.rebalances, "rebalance");
    return TRUE;
}
