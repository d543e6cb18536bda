/* nodes.c: the brokers and their racks. */
#include <string.h>

#include "scenario/site.h"

int32_t fl_node_with_id(const fl_draft *draft, int32_t id) {
    return fl_index_in(draft->nodes_by_id, GINT_TO_POINTER(id));
}

fl_node *fl_site_add_node(fl_site *built, int32_t id, int32_t rack) {
    g_array_set_size(built->nodes, built->nodes->len + 1);
    g_hash_table_insert(built->draft->nodes_by_id, GINT_TO_POINTER(id), GUINT_TO_POINTER(built->nodes->len));
    fl_node *node = fl_site_node(built, (int32_t)built->nodes->len - 1);
    node->id = id;
    node->rack = rack;
    return node;
}

int32_t fl_site_rack_named(fl_site *built, const char *name) {
    int32_t index = fl_index_in(built->draft->racks_by_name, name);
    if (index < 0) {
        index = (int32_t)built->racks->len;
        g_array_set_size(built->racks, built->racks->len + 1);
        char *kept = fl_pool_text(built->draft->loader->pool, name);
        fl_site_rack(built, index)->name = *name ? kept : NULL;
        fl_site_rack(built, index)->zone = FL_NO_ZONE;
        g_hash_table_insert(built->draft->racks_by_name, kept, GINT_TO_POINTER(index + 1));
    }
    return index;
}

gboolean fl_too_many(const fl_yaml *node, const char *things, GError **error) {
    return fl_fail_at(node, error, "this makes more than the limit of %d %s; use fewer", FL_NODES_MAX, things);
}

gboolean fl_read_count(const fl_setting *setting, int32_t *count, GError **error) {
    const char *name = setting->key->name;
    return fl_read_id(setting->node, name, count, error) &&
           (*count > 0 || fl_fail_at(setting->node, error, "%s is 0; write 1 or more", name)) &&
           (*count <= FL_NODES_MAX || fl_too_many(setting->node, strrchr(name, '.') + 1, error));
}

gboolean fl_site_read_rack(fl_site *built, const fl_yaml *name, int32_t *rack, GError **error) {
    if (!fl_need_name(name, "rack", error)) {
        return FALSE;
    }
    *rack = fl_site_rack_named(built, name->text);
    return built->racks->len <= FL_NODES_MAX || fl_too_many(name, "racks", error);
}

static gboolean name_racks(fl_site *built, const fl_setting *racks, GError **error) {
    int32_t count, rack;
    if (racks->node->kind == FL_YAML_TEXT) {
        if (!fl_read_count(racks, &count, error)) {
            return FALSE;
        }
        for (rack = 1; rack <= count; rack++) {
            g_autofree char *name = g_strdup_printf("rack-%d", rack);
            fl_site_rack_named(built, name);
        }
        return TRUE;
    }
    bool map = racks->node->kind == FL_YAML_MAP;
    for (const fl_yaml *name = racks->node + 1; name < fl_yaml_after(racks->node); name = fl_yaml_after(name + map)) {
        if (!fl_site_read_rack(built, name, &rack, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean add_brokers(fl_site *built, const fl_yaml *ids, const char *subject, int32_t rack, bool may_repeat,
                            GError **error) {
    FL_EACH_ITEM(item, ids) {
        int32_t id;
        if (!fl_read_id(item, subject, &id, error)) {
            return FALSE;
        }
        if (fl_node_with_id(built->draft, id) == FL_NO_NODE) {
            fl_site_add_node(built, id, rack);
        } else if (!may_repeat) {
            return fl_fail_at(item, error, "%s lists broker %d twice; remove one", subject, id);
        }
        if (built->nodes->len > FL_NODES_MAX) {
            return fl_too_many(item, "nodes", error);
        }
    }
    return TRUE;
}

static gboolean add_mapped_brokers(fl_site *built, const fl_yaml *map, bool keep_racks, GError **error) {
    FL_EACH_KEY(name, map) {
        if (!add_brokers(built, name + 1, "cluster.racks",
                         keep_racks ? fl_site_rack_named(built, name->text) : FL_NO_RACK, false, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

static gint compare_ids(gconstpointer left, gconstpointer right) {
    int32_t a = ((const fl_node *)left)->id, b = ((const fl_node *)right)->id;
    return (a > b) - (a < b);
}

/* The brokers come from a map of racks and a list beside it. An override of either key alone keeps what it can of the
 * other: a new count is dealt round the old racks, and new racks get the old brokers. */
static gboolean build_brokers(fl_site *built, GError **error) {
    fl_draft *draft = built->draft;
    const fl_setting *brokers = fl_get(&draft->values, "cluster.brokers"),
                     *racks = fl_get(&draft->values, "cluster.racks");
    const fl_setting *map = fl_is_map(racks) ? racks : draft->loader->written_racks;
    if (!fl_is_map(map) || fl_rank_of(brokers) > map->rank) {
        map = NULL;
    } else if (brokers && brokers->rank < map->rank && brokers->node->kind == FL_YAML_TEXT) {
        brokers = NULL;
    }
    if ((racks && !name_racks(built, racks, error)) ||
        (map && !add_mapped_brokers(built, map->node, map == racks, error))) {
        return FALSE;
    }
    built->broker_racks = (int32_t)built->racks->len;
    int32_t count = 0;
    if (brokers && !(brokers->node->kind == FL_YAML_TEXT
                         ? fl_read_count(brokers, &count, error)
                         : add_brokers(built, brokers->node, "cluster.brokers", FL_NO_RACK, map != NULL, error))) {
        return FALSE;
    }
    if (map && count && count != (int32_t)built->nodes->len) {
        return fl_fail_at(brokers->node, error,
                          "cluster.brokers is %d, but cluster.racks lists %u; remove cluster.brokers", count,
                          built->nodes->len);
    }
    for (int32_t id = 1; !map && id <= count; id++) {
        fl_site_add_node(built, id, FL_NO_RACK);
    }
    if (built->nodes->len == 0) {
        const fl_yaml *cluster = fl_loader_part(draft->loader, "cluster");
        return fl_fail_at(cluster->source ? cluster : draft->loader->root, error,
                          "there are no brokers; write cluster: {brokers: 3, racks: 3}, or use --cluster FILE");
    }
    bool dealt = built->broker_racks > 0 && map != racks;
    for (int32_t index = 0; dealt && !map && index < (int32_t)built->nodes->len; index++) {
        fl_site_node(built, index)->rack = index % built->broker_racks; /* in the order written */
    }
    g_array_sort(built->nodes, compare_ids);
    draft->rackless_broker = FL_NO_NODE;
    for (int32_t index = 0; index < (int32_t)built->nodes->len; index++) {
        fl_node *node = fl_site_node(built, index);
        g_hash_table_insert(draft->nodes_by_id, GINT_TO_POINTER(node->id), GINT_TO_POINTER(index + 1));
        if (node->rack == FL_NO_RACK) {
            node->rack = dealt ? index % built->broker_racks : fl_site_rack_named(built, "");
            draft->rackless_broker = dealt || draft->rackless_broker != FL_NO_NODE ? draft->rackless_broker : index;
        }
    }
    draft->cluster->broker_count = (int32_t)built->nodes->len;
    return TRUE;
}

static gboolean mark_down(fl_draft *draft, GError **error) {
    const fl_setting *down = fl_get(&draft->values, "cluster.down");
    if (!down || !draft->imported) {
        fl_remark_on_unused_state(draft, down);
        return TRUE;
    }
    FL_EACH_ITEM(item, down->node) {
        int32_t broker;
        if (!fl_read_broker(draft, item, "cluster.down", &broker, error)) {
            return FALSE;
        }
        draft->unhealthy = draft->cluster->nodes[broker].down = true;
    }
    return TRUE;
}

static void warn_without_effect(fl_draft *draft, const char *name, int32_t count, const char *things) {
    const fl_setting *setting = fl_get(&draft->values, name);
    if (count < 2 && fl_is_given(setting)) {
        fl_warn(draft->loader, setting->node, name, "%s has no effect on a cluster without several %s", name, things);
    }
}

gboolean fl_build_nodes(fl_draft *draft, GError **error) {
    g_autoptr(GArray) nodes = g_array_new(FALSE, TRUE, sizeof(fl_node)),
                      racks = g_array_new(FALSE, TRUE, sizeof(fl_rack));
    g_autoptr(GArray) zones = g_array_new(FALSE, FALSE, sizeof(char *));
    fl_site built = {draft, nodes, racks, zones, 0};
    fl_cluster *cluster = draft->cluster;
    if (!build_brokers(&built, error) || !fl_build_voters(&built, error) || !fl_build_zones(&built, error)) {
        return FALSE;
    }
    cluster->nodes = fl_site_node(&built, 0);
    if (!mark_down(draft, error)) {
        return FALSE;
    }
    cluster->node_count = (int32_t)nodes->len;
    cluster->rack_count = (int32_t)racks->len;
    cluster->zone_count = (int32_t)zones->len;
    cluster->nodes = fl_pool_take_array(draft->loader->pool, nodes);
    cluster->racks = fl_pool_take_array(draft->loader->pool, racks);
    cluster->zones = fl_pool_take_array(draft->loader->pool, zones);
    const fl_setting *housing = fl_get(&draft->values, "cluster.controllers.racks");
    if (housing && fl_rank_of(fl_get(&draft->values, "cluster.racks")) > housing->rank) {
        fl_warn(draft->loader, housing->node, "",
                "the controllers stay in these racks although an override changes the brokers'; override "
                "cluster.controllers.racks too to move them");
    }
    warn_without_effect(draft, "cluster.rack_latency", cluster->rack_count, "racks");
    warn_without_effect(draft, "cluster.rack_bandwidth", cluster->rack_count, "racks");
    warn_without_effect(draft, "cluster.placement", cluster->rack_count, "racks");
    warn_without_effect(draft, "cluster.zone_latency", cluster->zone_count, "zones");
    warn_without_effect(draft, "cluster.zone_bandwidth", cluster->zone_count, "zones");
    return TRUE;
}

gboolean fl_read_broker(const fl_draft *draft, const fl_yaml *node, const char *subject, int32_t *broker,
                        GError **error) {
    const fl_cluster *cluster = draft->cluster;
    int32_t id, named = fl_original_brokers(cluster);
    if (!fl_read_id(node, subject, &id, error)) {
        return FALSE;
    }
    *broker = fl_node_with_id(draft, id);
    return (*broker != FL_NO_NODE && *broker < cluster->broker_count) ||
           fl_fail_at(node, error,
                      "%s: there is no broker %d; use one of the %d brokers, whose ids run from %d to %d, or add it to "
                      "cluster",
                      subject, id, named, cluster->nodes[0].id, cluster->nodes[named - 1].id);
}

gboolean fl_read_replicas(const fl_draft *draft, const fl_yaml *list, const char *subject, uint16_t nodes[FL_SLOTS_MAX],
                          int *count, GError **error) {
    *count = 0;
    if (list->kind != FL_YAML_LIST || list->count == 0 || list->count > FL_SLOTS_MAX) {
        return fl_fail_at(list, error, "%s: each partition needs its own list of 1 to %d brokers, as in [3, 1, 2]",
                          subject, FL_SLOTS_MAX);
    }
    FL_EACH_ITEM(item, list) {
        int32_t broker;
        if (!fl_read_broker(draft, item, subject, &broker, error)) {
            return FALSE;
        }
        for (int i = 0; i < *count; i++) {
            if (nodes[i] == broker) {
                return fl_fail_at(item, error, "%s: broker %s comes twice in one partition; use another", subject,
                                  item->text);
            }
        }
        nodes[(*count)++] = (uint16_t)broker;
    }
    return TRUE;
}
