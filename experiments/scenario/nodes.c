/* nodes.c: the brokers and voters, and their racks and zones. */
#include <string.h>

#include "experiments/scenario/draft.h"

enum { NO_RACK = -1, NO_ZONE = -1, VOTER_ID_STEP = 1000 };

typedef struct {
    fl_draft *draft;
    GArray *nodes, *racks, *zones;
    int32_t broker_racks; /* the first racks, round which nodes are dealt */
} site;

static fl_node *node_at(const site *built, int32_t index) {
    return &g_array_index(built->nodes, fl_node, index);
}

static fl_rack *rack_at(const site *built, int32_t index) {
    return &g_array_index(built->racks, fl_rack, index);
}

static int32_t index_in(GHashTable *table, gconstpointer key) {
    return GPOINTER_TO_INT(g_hash_table_lookup(table, key)) - 1;
}

int32_t fl_node_with_id(const fl_draft *draft, int32_t id) {
    return index_in(draft->nodes_by_id, GINT_TO_POINTER(id));
}

static fl_node *add_node(site *built, int32_t id, int32_t rack) {
    g_array_set_size(built->nodes, built->nodes->len + 1);
    g_hash_table_insert(built->draft->nodes_by_id, GINT_TO_POINTER(id), GUINT_TO_POINTER(built->nodes->len));
    fl_node *node = node_at(built, (int32_t)built->nodes->len - 1);
    node->id = id;
    node->rack = rack;
    return node;
}

/* These two find or add. No real name is empty, so that stands for NULL. */
static int32_t rack_named(site *built, const char *name) {
    int32_t index = index_in(built->draft->racks_by_name, name);
    if (index < 0) {
        index = (int32_t)built->racks->len;
        g_array_set_size(built->racks, built->racks->len + 1);
        char *kept = fl_pool_text(built->draft->loader->pool, name);
        rack_at(built, index)->name = *name ? kept : NULL;
        rack_at(built, index)->zone = NO_ZONE;
        g_hash_table_insert(built->draft->racks_by_name, kept, GINT_TO_POINTER(index + 1));
    }
    return index;
}

static int32_t zone_named(site *built, const char *name) {
    int32_t index = index_in(built->draft->zones_by_name, name);
    if (index < 0) {
        index = (int32_t)built->zones->len;
        char *kept = fl_pool_text(built->draft->loader->pool, name), *shown = *name ? kept : NULL;
        g_array_append_val(built->zones, shown);
        g_hash_table_insert(built->draft->zones_by_name, kept, GINT_TO_POINTER(index + 1));
    }
    return index;
}

static gboolean too_many(const fl_yaml *node, const char *things, GError **error) {
    return fl_fail_at(node, error, "this makes more than the limit of %d %s; use fewer", FL_NODES_MAX, things);
}

static gboolean read_count(const fl_setting *setting, int32_t *count, GError **error) {
    const char *name = setting->key->name;
    return fl_read_id(setting->node, name, count, error) &&
           (*count > 0 || fl_fail_at(setting->node, error, "%s is 0; write 1 or more", name)) &&
           (*count <= FL_NODES_MAX || too_many(setting->node, strrchr(name, '.') + 1, error));
}

static gboolean read_rack(site *built, const fl_yaml *name, int32_t *rack, GError **error) {
    if (!fl_need_name(name, "rack", error)) {
        return FALSE;
    }
    *rack = rack_named(built, name->text);
    return built->racks->len <= FL_NODES_MAX || too_many(name, "racks", error);
}

static gboolean name_racks(site *built, const fl_setting *racks, GError **error) {
    int32_t count, rack;
    if (racks->node->kind == FL_YAML_TEXT) {
        if (!read_count(racks, &count, error)) {
            return FALSE;
        }
        for (rack = 1; rack <= count; rack++) {
            g_autofree char *name = g_strdup_printf("rack-%d", rack);
            rack_named(built, name);
        }
        return TRUE;
    }
    bool map = racks->node->kind == FL_YAML_MAP;
    for (const fl_yaml *name = racks->node + 1; name < fl_yaml_after(racks->node); name = fl_yaml_after(name + map)) {
        if (!read_rack(built, name, &rack, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean add_brokers(site *built, const fl_yaml *ids, const char *subject, int32_t rack, bool may_repeat,
                            GError **error) {
    FL_EACH_ITEM(item, ids) {
        int32_t id;
        if (!fl_read_id(item, subject, &id, error)) {
            return FALSE;
        }
        if (fl_node_with_id(built->draft, id) == FL_NO_NODE) {
            add_node(built, id, rack);
        } else if (!may_repeat) {
            return fl_fail_at(item, error, "%s lists broker %d twice; remove one", subject, id);
        }
        if (built->nodes->len > FL_NODES_MAX) {
            return too_many(item, "nodes", error);
        }
    }
    return TRUE;
}

static gboolean add_mapped_brokers(site *built, const fl_yaml *map, bool keep_racks, GError **error) {
    FL_EACH_KEY(name, map) {
        if (!add_brokers(built, name + 1, "cluster.racks", keep_racks ? rack_named(built, name->text) : NO_RACK, false,
                         error)) {
            return FALSE;
        }
    }
    return TRUE;
}

static gint compare_ids(gconstpointer left, gconstpointer right) {
    int32_t a = ((const fl_node *)left)->id, b = ((const fl_node *)right)->id;
    return (a > b) - (a < b);
}

static bool is_map(const fl_setting *setting) {
    return setting && setting->node->kind == FL_YAML_MAP;
}

/* The brokers come from a map of racks and a list beside it. An override of either key alone keeps what it can of the
 * other: a new count is dealt round the old racks, and new racks get the old brokers. */
static gboolean build_brokers(site *built, GError **error) {
    fl_draft *draft = built->draft;
    const fl_setting *brokers = fl_get(&draft->values, "cluster.brokers"),
                     *racks = fl_get(&draft->values, "cluster.racks");
    const fl_setting *map = is_map(racks) ? racks : draft->loader->written_racks;
    if (!is_map(map) || fl_rank_of(brokers) > map->rank) {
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
                         ? read_count(brokers, &count, error)
                         : add_brokers(built, brokers->node, "cluster.brokers", NO_RACK, map != NULL, error))) {
        return FALSE;
    }
    if (map && count && count != (int32_t)built->nodes->len) {
        return fl_fail_at(brokers->node, error,
                          "cluster.brokers is %d, but cluster.racks lists %u; remove cluster.brokers", count,
                          built->nodes->len);
    }
    for (int32_t id = 1; !map && id <= count; id++) {
        add_node(built, id, NO_RACK);
    }
    if (built->nodes->len == 0) {
        const fl_yaml *cluster = fl_loader_part(draft->loader, "cluster");
        return fl_fail_at(cluster->source ? cluster : draft->loader->root, error,
                          "there are no brokers; write cluster: {brokers: 3, racks: 3}, or use --cluster FILE");
    }
    g_array_sort(built->nodes, compare_ids);
    bool dealt = built->broker_racks > 0 && map != racks;
    draft->rackless_broker = FL_NO_NODE;
    for (int32_t index = 0; index < (int32_t)built->nodes->len; index++) {
        fl_node *node = node_at(built, index);
        g_hash_table_insert(draft->nodes_by_id, GINT_TO_POINTER(node->id), GINT_TO_POINTER(index + 1));
        if (node->rack == NO_RACK) {
            node->rack = dealt ? index % built->broker_racks : rack_named(built, "");
            draft->rackless_broker = dealt || draft->rackless_broker != FL_NO_NODE ? draft->rackless_broker : index;
        }
    }
    draft->cluster->broker_count = (int32_t)built->nodes->len;
    return TRUE;
}

static void combine_voters(site *built, int64_t count) {
    while (count > 0) {
        g_autofree bool *taken = g_new0(bool, built->racks->len);
        for (int32_t index = 0; index < built->draft->cluster->broker_count && count > 0; index++) {
            fl_node *node = node_at(built, index);
            if (!node->voter && !taken[node->rack]) {
                taken[node->rack] = node->voter = true;
                count--;
            }
        }
    }
}

static void dedicate_voters(site *built, int64_t count) {
    int32_t highest = node_at(built, built->draft->cluster->broker_count - 1)->id;
    int32_t id = highest < INT32_MAX - 2 * VOTER_ID_STEP ? (highest / VOTER_ID_STEP + 1) * VOTER_ID_STEP : 0;
    while (count > 0) {
        if (fl_node_with_id(built->draft, ++id) == FL_NO_NODE) {
            add_node(built, id, NO_RACK)->voter = true;
            count--;
        }
    }
    built->draft->has_default_voter_ids = true;
}

/* Reads `ids`, and says how many of them are brokers. */
static gboolean read_voter_ids(const site *built, const fl_yaml *list, int32_t *ids, int *brokers, GError **error) {
    uint32_t count = 0;
    if (fl_yaml_length(list) == 0 || fl_yaml_length(list) > FL_VOTERS_MAX) {
        return fl_fail_at(list, error, "cluster.controllers.ids has %u ids; list 1 to %d", fl_yaml_length(list),
                          FL_VOTERS_MAX);
    }
    FL_EACH_ITEM(item, list) {
        if (!fl_read_id(item, "cluster.controllers.ids", &ids[count], error)) {
            return FALSE;
        }
        for (uint32_t i = 0; i < count; i++) {
            if (ids[i] == ids[count]) {
                return fl_fail_at(item, error, "cluster.controllers.ids lists %d twice; remove one", ids[i]);
            }
        }
        *brokers += fl_node_with_id(built->draft, ids[count++]) != FL_NO_NODE;
    }
    return TRUE;
}

/* Ids hold until a later count or `combined` contradicts them. */
static gboolean build_voters(site *built, GError **error) {
    const fl_values *values = &built->draft->values;
    const fl_setting *listed = fl_get(values, "cluster.controllers.ids"),
                     *count = fl_get(values, "cluster.controllers.count");
    const fl_setting *combined = fl_get(values, "cluster.controllers.combined");
    int64_t voters = count->value.integer;
    bool on_brokers = combined->value.integer;
    if (listed) {
        int32_t ids[FL_VOTERS_MAX] = {0};
        int length = (int)fl_yaml_length(listed->node), brokers = 0;
        if (!read_voter_ids(built, listed->node, ids, &brokers, error)) {
            return FALSE;
        }
        const fl_setting *against =
            fl_later(voters != length ? count : NULL, brokers != (on_brokers ? length : 0) ? combined : NULL);
        if (fl_rank_of(against) == listed->rank) {
            return fl_fail_at(against->node, error, "%s contradicts the ids, of which %d in %d are brokers; remove it",
                              against->key->name, brokers, length);
        }
        if (fl_rank_of(against) < listed->rank) {
            for (int i = 0; i < length; i++) {
                int32_t broker = fl_node_with_id(built->draft, ids[i]);
                (broker == FL_NO_NODE ? add_node(built, ids[i], NO_RACK) : node_at(built, broker))->voter = true;
            }
            return TRUE;
        }
        voters = count->rank >= listed->rank ? voters : length;
        on_brokers = combined->rank >= listed->rank ? on_brokers : brokers == length;
    }
    if (on_brokers && voters > built->draft->cluster->broker_count) {
        return fl_fail_at(
            fl_later(combined, count)->node, error,
            "%d combined controllers need as many brokers, and there are %d; lower cluster.controllers.count",
            (int)voters, built->draft->cluster->broker_count);
    }
    (on_brokers ? combine_voters : dedicate_voters)(built, voters);
    return TRUE;
}

static gboolean map_voters(site *built, const fl_setting *racks, GError **error) {
    const fl_values *values = &built->draft->values;
    const fl_setting *change =
        fl_later(fl_get(values, "cluster.controllers.count"), fl_get(values, "cluster.controllers.combined"));
    FL_EACH_KEY(name, racks->node) {
        FL_EACH_ITEM(item, name + 1) {
            int32_t id;
            if (!fl_read_id(item, racks->key->name, &id, error)) {
                return FALSE;
            }
            int32_t node = fl_node_with_id(built->draft, id);
            if (node >= built->draft->cluster->broker_count) {
                if (!read_rack(built, name, &node_at(built, node)->rack, error)) {
                    return FALSE;
                }
            } else if (change->rank <= racks->rank) {
                return fl_fail_at(item, error,
                                  "%d is not a dedicated controller; list it in cluster.controllers.ids, "
                                  "or, if it is a broker, give its rack in cluster.racks",
                                  id);
            }
        }
    }
    return TRUE;
}

static gboolean house_voters(site *built, GError **error) {
    const fl_setting *racks = fl_get(&built->draft->values, "cluster.controllers.racks");
    if (is_map(racks) && !map_voters(built, racks, error)) {
        return FALSE;
    }
    const fl_yaml *list = racks && !is_map(racks) && fl_yaml_length(racks->node) ? racks->node : NULL;
    const fl_yaml *name = list ? fl_yaml_first(list) : NULL;
    for (int32_t index = built->draft->cluster->broker_count, turn = 0; index < (int32_t)built->nodes->len;
         index++, turn++) {
        int32_t *rack = &node_at(built, index)->rack;
        if (list) {
            if (!read_rack(built, name, rack, error)) {
                return FALSE;
            }
            name = name + 1 < fl_yaml_after(list) ? name + 1 : fl_yaml_first(list);
        } else if (*rack == NO_RACK) {
            *rack = built->broker_racks ? turn % built->broker_racks : rack_named(built, "");
        }
    }
    return built->nodes->len <= FL_NODES_MAX || too_many(fl_later(fl_get(&built->draft->values, "cluster.brokers"),
                                                                  fl_get(&built->draft->values, "cluster.racks"))
                                                             ->node,
                                                         "nodes, with the controllers", error);
}

static gboolean map_zones(site *built, const fl_yaml *map, GError **error) {
    FL_EACH_KEY(zone, map) {
        FL_EACH_ITEM(name, zone + 1) {
            if (!fl_need_name(zone, "zone", error) || !fl_need_name(name, "rack", error)) {
                return FALSE;
            }
            int32_t rack = index_in(built->draft->racks_by_name, name->text);
            if (rack < 0 || rack_at(built, rack)->zone != NO_ZONE) {
                return fl_fail_at(name, error, "cluster.zones: the rack %s %s", fl_show(name).text,
                                  rack < 0 ? "is not in cluster.racks; add it there" : "comes twice; remove one");
            }
            rack_at(built, rack)->zone = zone_named(built, zone->text);
        }
    }
    return TRUE;
}

static gboolean build_zones(site *built, GError **error) {
    const fl_setting *zones = fl_get(&built->draft->values, "cluster.zones");
    int32_t count = 0;
    if (zones && !(is_map(zones) ? map_zones(built, zones->node, error) : read_count(zones, &count, error))) {
        return FALSE;
    }
    if (zones && count > built->broker_racks) {
        return fl_fail_at(zones->node, error, "%d zones need as many racks, and there are %d; set cluster.racks", count,
                          built->broker_racks);
    }
    for (int32_t index = 0; index < (int32_t)built->racks->len; index++) {
        fl_rack *rack = rack_at(built, index);
        const char *slash = rack->name && *rack->name == '/' ? strrchr(rack->name + 1, '/') : NULL;
        g_autofree char *name = count && index < built->broker_racks ? g_strdup_printf("zone-%d", index % count + 1)
                                : slash ? g_strndup(rack->name + 1, (gsize)(slash - rack->name - 1))
                                        : g_strdup("");
        rack->zone = rack->zone == NO_ZONE ? zone_named(built, name) : rack->zone;
    }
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
    site built = {draft, nodes, racks, zones, 0};
    fl_cluster *cluster = draft->cluster;
    if (!build_brokers(&built, error) || !build_voters(&built, error) || !house_voters(&built, error) ||
        !build_zones(&built, error)) {
        return FALSE;
    }
    cluster->nodes = node_at(&built, 0);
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
    int32_t id;
    if (!fl_read_id(node, subject, &id, error)) {
        return FALSE;
    }
    *broker = fl_node_with_id(draft, id);
    return (*broker != FL_NO_NODE && *broker < cluster->broker_count) ||
           fl_fail_at(node, error,
                      "%s: there is no broker %d; use one of the %d brokers, whose ids run from %d to %d, or add it to "
                      "cluster",
                      subject, id, cluster->broker_count, cluster->nodes[0].id,
                      cluster->nodes[cluster->broker_count - 1].id);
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
