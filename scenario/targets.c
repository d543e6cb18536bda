/* targets.c: whom a fault hits. */
#include "scenario/draft.h"
#include "scenario/units.h"

typedef enum { BROKER, CONTROLLER, NODE, RACK, ZONE, LEADER_OF } target_key;
static const char *const target_keys[] = {"broker", "controller", "node", "rack", "zone", "leader_of", NULL};

gboolean fl_need_racks(fl_fault_draft built, const fl_yaml *node, GError **error) {
    const fl_draft *draft = built.draft;
    return draft->rackless_broker == FL_NO_NODE ||
           fl_fail_at(node, error,
                      "this fault needs the racks, and broker %d's is unknown; give cluster.racks, or leave "
                      "the fault out with --set 'faults.%s.enabled=false'",
                      draft->cluster->nodes[draft->rackless_broker].id, built.entry->name);
}

static const char *place_name(const fl_cluster *cluster, target_key key, int32_t index) {
    return key == RACK ? cluster->racks[index].name : cluster->zones[index];
}

/* The name of the rack itself, or of its zone; NULL if that is unknown. */
static const char *place_of_rack(const fl_cluster *cluster, target_key key, int32_t rack) {
    return place_name(cluster, key, key == RACK ? rack : cluster->racks[rack].zone);
}

static void add_everyone(const fl_cluster *cluster, target_key key, GArray *members) {
    const int32_t counts[] = {cluster->broker_count, cluster->node_count, cluster->node_count, cluster->rack_count,
                              cluster->zone_count};
    for (int32_t index = 0; index < counts[key]; index++) {
        if (key == CONTROLLER ? cluster->nodes[index].voter
            : key < RACK      ? fl_original_of(cluster, index) == index
                              : place_name(cluster, key, index) != NULL) {
            g_array_append_val(members, index);
        }
    }
}

static gboolean read_place(const fl_draft *draft, target_key key, const fl_yaml *item, const char *hint, int32_t *index,
                           GError **error) {
    if (!fl_need_name(item, target_keys[key], error)) {
        return FALSE;
    }
    GHashTable *by_name = key == RACK ? draft->racks_by_name : draft->zones_by_name;
    gpointer found = g_hash_table_lookup(by_name, item->text);
    if (!found && key == ZONE && *item->text == '/' && item->text[1]) {
        found = g_hash_table_lookup(by_name, item->text + 1);
    }
    *index = GPOINTER_TO_INT(found) - 1;
    if (found) {
        return TRUE;
    }
    fl_nearest nearest = {.wanted = item->text};
    for (int32_t i = 0; i < (key == RACK ? draft->cluster->rack_count : draft->cluster->zone_count); i++) {
        if (place_name(draft->cluster, key, i)) {
            fl_nearest_offer(&nearest, place_name(draft->cluster, key, i));
        }
    }
    return nearest.best ? fl_fail_at(item, error, "there is no %s named %s; the nearest is %s%s", target_keys[key],
                                     fl_show(item).text, fl_quote(nearest.best).text, hint)
                        : fl_fail_at(item, error, "there is no %s named %s; give cluster.%ss", target_keys[key],
                                     fl_show(item).text, target_keys[key]);
}

gboolean fl_read_rack(const fl_draft *draft, const fl_yaml *name, int32_t *rack, GError **error) {
    return read_place(draft, RACK, name, "", rack, error);
}

/* A voter that the scenario gave no id may be named by its place, so one fault fits dedicated and combined ones. */
static gboolean read_node(const fl_draft *draft, target_key key, const fl_yaml *item, int32_t *index, GError **error) {
    const fl_cluster *cluster = draft->cluster;
    int32_t id;
    if (!fl_read_id(item, target_keys[key], &id, error)) {
        return FALSE;
    }
    *index = fl_node_with_id(draft, id);
    if (*index != FL_NO_NODE && (key == NODE || cluster->nodes[*index].voter)) {
        return TRUE;
    }
    if (key == CONTROLLER && draft->has_default_voter_ids && id > 0 &&
        id <= cluster->node_count - cluster->broker_count) {
        *index = cluster->broker_count + id - 1;
        return TRUE;
    }
    g_autoptr(GString) voters = g_string_new(NULL);
    for (int32_t node = 0; node < cluster->node_count; node++) {
        if (cluster->nodes[node].voter) {
            g_string_append_printf(voters, "%s%d", voters->len ? ", " : "", cluster->nodes[node].id);
        }
    }
    return fl_fail_at(item, error, "there is no %s %d; use %sone of the controllers, which are %s", target_keys[key],
                      id, key == NODE ? "a broker or " : "", voters->str);
}

static gboolean read_member(const fl_draft *draft, target_key key, const fl_yaml *item, const char *hint,
                            int32_t *index, GError **error) {
    return key == BROKER ? fl_read_broker(draft, item, "broker", index, error)
           : key < RACK  ? read_node(draft, key, item, index, error)
                         : read_place(draft, key, item, hint, index, error);
}

static gboolean read_members(const fl_draft *draft, target_key key, const fl_yaml *list, GArray *members,
                             GError **error) {
    FL_EACH_ITEM(item, list) {
        int64_t id;
        if (key < RACK && item->kind == FL_YAML_TEXT && !fl_parse_integer(item->text, &id, NULL)) {
            return fl_fail_at(item, error, "%s: found %s; write an id, a list such as [1, 2], each, random%s or all",
                              target_keys[key], fl_show(item).text, key == CONTROLLER ? ", active" : "");
        }
        int32_t index = 0;
        if (!read_member(draft, key, item, ", or write each, random or all", &index, error)) {
            return FALSE;
        }
        g_array_append_val(members, index);
    }
    return members->len > 0 ||
           fl_fail_at(list, error, "%s names nobody; write an id or name, a list, each, random or all",
                      target_keys[key]);
}

static fl_scope scope_of(target_key key) {
    return key == RACK ? FL_SCOPE_RACK : key == ZONE ? FL_SCOPE_ZONE : FL_SCOPE_NODE;
}

/* Marks the nodes that one key of an isolate's `from` names. */
static gboolean mark_named(const fl_draft *draft, const fl_yaml *word, bool *named, GError **error) {
    static const fl_word keys[] = {
        {"broker", BROKER}, {"controller", CONTROLLER}, {"node", NODE}, {"rack", RACK}, {"zone", ZONE}, {NULL, 0}};
    const fl_cluster *cluster = draft->cluster;
    int64_t key;
    if (!fl_read_choice(word, "from", keys, &key, error)) {
        return FALSE;
    }
    FL_EACH_ITEM(item, word + 1) {
        int32_t member = 0;
        if (!read_member(draft, (target_key)key, item, "", &member, error)) {
            return FALSE;
        }
        for (int32_t node = 0; node < cluster->node_count; node++) {
            named[node] |= fl_node_within(cluster, fl_original_of(cluster, node), scope_of((target_key)key)) == member;
        }
    }
    return TRUE;
}

gboolean fl_read_named_side(fl_fault_draft built, const fl_yaml *map, GError **error) {
    const fl_cluster *cluster = built.draft->cluster;
    const fl_target *target = &built.fault->target;
    size_t count = (size_t)cluster->node_count;
    g_autofree bool *named = g_new0(bool, count);
    FL_EACH_KEY(word, map) {
        if (!mark_named(built.draft, word, named, error)) {
            return FALSE;
        }
    }
    bool outside = false;
    for (int32_t node = 0; node < cluster->node_count; node++) {
        outside |= named[node] && (target->member_count != 1 || fl_node_within(cluster, fl_original_of(cluster, node),
                                                                               target->scope) != target->members[0]);
    }
    built.fault->isolate.from = FL_FROM_NAMED;
    built.fault->isolate.named =
        fl_pool_take(built.draft->loader->pool, g_steal_pointer(&named), count * sizeof *named);
    return outside || fl_fail_at(map, error,
                                 "from names no node outside the target, so nothing would be cut; name the "
                                 "other side, as in from: {rack: eu-b}");
}

static bool read_pick(const fl_yaml *word, fl_pick *pick) {
    *pick = fl_yaml_is(word, "each") ? FL_PICK_EACH : fl_yaml_is(word, "random") ? FL_PICK_RANDOM : FL_PICK_ALL;
    return *pick != FL_PICK_ALL || fl_yaml_is(word, "all");
}

/* Whether two or more known racks, or zones, hold brokers. `stray` is set to a broker that is in none. */
static bool has_several(const fl_cluster *cluster, target_key key, int32_t *stray) {
    const char *first = NULL;
    bool several = false;
    *stray = FL_NO_NODE;
    for (int32_t broker = 0; broker < cluster->broker_count; broker++) {
        const char *name = place_of_rack(cluster, key, cluster->nodes[broker].rack);
        first = first ? first : name;
        several |= name && !g_str_equal(name, first);
        *stray = name ? *stray : broker;
    }
    return several;
}

/* A cluster that shows no two racks is taken to stand in one: to leave the fault out would hide its risk. */
static void fall_back(fl_fault_draft built, target_key key, bool tries_racks, GArray *members) {
    const fl_cluster *cluster = built.draft->cluster;
    fl_target *target = &built.fault->target;
    int32_t stray;
    key = tries_racks && !has_several(cluster, key, &stray) ? RACK : key;
    bool several = has_several(cluster, key, &stray);
    target->pick = several ? FL_PICK_EACH : FL_PICK_ALL;
    target->scope = !several ? FL_SCOPE_NODE : key == RACK ? FL_SCOPE_RACK : FL_SCOPE_ZONE;
    add_everyone(cluster, several ? key : NODE, members);
    if (several && stray != FL_NO_NODE) {
        fl_caveat(built.draft->loader, target_keys[key],
                  "Brokers in no known %s, such as %d, are spared the faults of one.", target_keys[key],
                  cluster->nodes[stray].id);
    } else if (key == RACK && stray != FL_NO_NODE) {
        fl_caveat(built.draft->loader, "",
                  "The racks are unknown, so the faults of a rack or zone hit every node. Give cluster.racks if the "
                  "brokers stand apart.");
    }
}

static gboolean read_target(fl_fault_draft built, target_key key, const fl_yaml *node, GArray *members,
                            GError **error) {
    const fl_cluster *cluster = built.draft->cluster;
    fl_target *target = &built.fault->target;
    if (key == LEADER_OF) {
        target->pick = FL_PICK_LEADER_OF;
        return fl_read_partition(built.draft, node, "leader_of", &target->partition, error);
    }
    if (key == CONTROLLER && fl_yaml_is(node, "active")) {
        target->pick = FL_PICK_ACTIVE;
        return TRUE;
    }
    target->scope = scope_of(key);
    if (key >= RACK && !fl_need_racks(built, node, error)) {
        return FALSE;
    }
    for (int32_t broker = 0; key == ZONE && broker < cluster->broker_count; broker++) {
        const fl_rack *rack = &cluster->racks[cluster->nodes[broker].rack];
        if (!cluster->zones[rack->zone]) {
            return fl_fail_at(node, error,
                              "this fault needs the zones, and the rack %s is in none; give cluster.zones, or, "
                              "if each rack is a zone, write rack in place of zone",
                              fl_quote(rack->name).text);
        }
    }
    if (read_pick(node, &target->pick)) {
        add_everyone(cluster, key, members);
        return TRUE;
    }
    if (node->kind == FL_YAML_MAP && (node->count != 1 || !read_pick(node + 1, &target->pick))) {
        return fl_fail_at(node, error, "%s: to pick among some, write {each: [1, 2]} or {random: [1, 2]}",
                          target_keys[key]);
    }
    return read_members(built.draft, key, node->kind == FL_YAML_MAP ? node + 2 : node, members, error);
}

/* A rolling restart takes a list of brokers, in the order given. */
static void list_brokers(const fl_cluster *cluster, fl_target *target, GArray *members) {
    guint places = members->len;
    for (guint i = 0; i < places; i++) {
        for (int32_t broker = 0; broker < fl_original_brokers(cluster); broker++) {
            int32_t rack = cluster->nodes[broker].rack;
            if (g_array_index(members, int32_t, i) ==
                (target->scope == FL_SCOPE_RACK ? rack : cluster->racks[rack].zone)) {
                g_array_append_val(members, broker);
            }
        }
    }
    g_array_remove_range(members, 0, places);
    target->scope = FL_SCOPE_NODE;
}

static void drop_repeats(GArray *members) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint kept = 0;
    for (guint i = 0; i < members->len; i++) {
        int32_t member = g_array_index(members, int32_t, i);
        if (g_hash_table_add(seen, GINT_TO_POINTER(member))) {
            g_array_index(members, int32_t, kept++) = member;
        }
    }
    g_array_set_size(members, kept);
}

/* Whether the setting gives ids or names, and no way to pick among them. */
static bool names_members(const fl_setting *setting) {
    fl_pick pick;
    return setting && setting->node->kind != FL_YAML_MAP && !read_pick(setting->node, &pick) &&
           !fl_yaml_is(setting->node, "active");
}

static gboolean check_within(fl_fault_draft built, target_key key, target_key wider, GError **error) {
    const fl_cluster *cluster = built.draft->cluster;
    const fl_yaml *places = fl_get_of_fault(built.values, target_keys[wider])->node;
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(int32_t));
    if (!read_members(built.draft, key, fl_get_of_fault(built.values, target_keys[key])->node, members, error)) {
        return FALSE;
    }
    for (guint i = 0; i < members->len; i++) {
        int32_t member = g_array_index(members, int32_t, i), rack = key == RACK ? member : cluster->nodes[member].rack;
        const char *name = place_of_rack(cluster, wider, rack);
        bool named = !name; /* the cluster does not say */
        FL_EACH_ITEM(place, places) {
            named = named || (place->kind == FL_YAML_TEXT &&
                              g_str_equal(place->text + (wider == ZONE && *place->text == '/'), name));
        }
        if (!named) {
            return fl_fail_at(places, error,
                              "a %s of this fault is in the %s %s, not in %s; correct one, or write two faults",
                              target_keys[key], target_keys[wider], fl_quote(name).text, fl_show(places).text);
        }
    }
    return TRUE;
}

/* A rack or zone beside named nodes, or a zone beside named racks, only says where they are. */
static gboolean choose_target(fl_fault_draft built, const fl_setting **who, GError **error) {
    fl_values values = *built.values;
    for (target_key key = BROKER; key < ZONE; key++) {
        const fl_setting *narrow = fl_get_of_fault(&values, target_keys[key]);
        for (target_key wider = MAX(key + 1, RACK); names_members(narrow) && wider <= ZONE; wider++) {
            const fl_setting *wide = fl_get_of_fault(&values, target_keys[wider]);
            if (names_members(wide) && wide->rank == narrow->rank) {
                if (!check_within(built, key, wider, error)) {
                    return FALSE;
                }
                values.of[wide->key - fl_keys] = NULL;
            }
        }
    }
    built.values = &values;
    return fl_one_of(built, target_keys, who, error);
}

const fl_setting *fl_written_batches(fl_fault_draft built) {
    const fl_setting *batches = fl_get_of_fault(built.values, "batches");
    for (const char *const *key = target_keys; batches && *key; key++) {
        batches = fl_rank_of(fl_get_of_fault(built.values, *key)) > batches->rank ? NULL : batches;
    }
    return batches;
}

static gboolean read_batches(fl_fault_draft built, const fl_setting *batches, const fl_setting *who, GError **error) {
    if (who && who->rank == batches->rank) {
        return fl_fail_at(who->node, error, "batches already says which nodes restart; remove %s", who->key->name);
    }
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(int32_t));
    FL_EACH_ITEM(batch, batches->node) {
        int64_t id;
        FL_EACH_ITEM(item, batch) {
            if (!fl_yaml_is_scalar(item) || !fl_parse_integer(item->text, &id, NULL)) {
                return fl_fail_at(item, error, "batches: found %s; write lists of ids, as in %s", fl_show(item).text,
                                  batches->key->example);
            }
        }
        if (fl_yaml_length(batch) == 0) {
            return fl_fail_at(batch, error, "batches: one is empty; remove it");
        }
        if (!read_members(built.draft, NODE, batch, members, error)) {
            return FALSE;
        }
    }
    guint listed = members->len;
    drop_repeats(members);
    if (members->len < listed || !listed) {
        return fl_fail_at(batches->node, error, "batches must name some nodes, and each only once");
    }
    built.fault->target.member_count = (int32_t)members->len;
    built.fault->target.members = fl_pool_take_array(built.draft->loader->pool, members);
    return TRUE;
}

gboolean fl_build_target(fl_fault_draft built, GError **error) {
    fl_target *target = &built.fault->target;
    bool rolling = built.fault->kind == FL_FAULT_ROLLING_RESTART;
    const fl_setting *who, *count = fl_get_of_fault(built.values, "count");
    if (!choose_target(built, &who, error)) {
        return FALSE;
    }
    if (fl_written_batches(built)) {
        return read_batches(built, fl_written_batches(built), who, error);
    }
    if (!who && !rolling) {
        return fl_fail_at(built.entry->node, error,
                          "this fault has no target; add broker, controller, node, rack, zone "
                          "or leader_of, as in broker: each");
    }
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(int32_t));
    target_key key = BROKER;
    while (who && !g_str_equal(target_keys[key], who->key->name)) {
        key++;
    }
    const fl_setting *fallback = fl_get_of_fault(built.values, "fallback");
    if (!who) {
        add_everyone(built.draft->cluster, BROKER, members);
    } else if (fallback && (key == RACK || key == ZONE) && fl_yaml_is(who->node, "each")) {
        fall_back(built, key, fallback->value.integer, members);
    } else if (fallback && fallback->rank >= who->rank) {
        return fl_fail_at(fallback->node, error, "fallback goes with rack: each or zone: each; remove it");
    } else if (!read_target(built, key, who->node, members, error)) {
        return FALSE;
    }
    guint listed = members->len;
    drop_repeats(members);
    if (rolling && members->len < listed) {
        fl_warn(built.draft->loader, fl_place_of(who, built.entry->node), built.entry->name,
                "the rolling restart %s lists a %s twice, and restarts it only the first time; write a second fault",
                fl_quote(built.entry->name).text, target_keys[key]);
    }
    if (rolling && target->scope != FL_SCOPE_NODE) {
        list_brokers(built.draft->cluster, target, members);
    }
    if (rolling && (target->pick != FL_PICK_ALL || members->len == 0)) {
        return fl_fail_at(fl_place_of(who, built.entry->node), error,
                          "a rolling restart goes through given brokers in turn; write all or a list, "
                          "and by: rack to take each rack's together");
    }
    target->member_count = (int32_t)members->len;
    target->members = fl_pool_take_array(built.draft->loader->pool, members);
    target->count = target->pick == FL_PICK_RANDOM ? (int32_t)count->value.integer : 1;
    if (target->pick != FL_PICK_RANDOM && who && count->rank >= who->rank) {
        return fl_fail_at(count->node, error,
                          "count says how many to draw, and nothing is drawn; write %s: random, or remove it",
                          key == LEADER_OF ? "broker" : target_keys[key]);
    }
    return target->pick != FL_PICK_RANDOM || target->count <= target->member_count ||
           fl_fail_at(count->node, error, "count is %d, and there are only %d to draw from; lower it", target->count,
                      target->member_count);
}
