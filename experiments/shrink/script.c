#include "experiments/shrink/script.h"

#include <math.h>

#include "scenario/loader.h"
#include "scenario/settings.h"
#include "scenario/writer.h"
#include "sim/cluster/coordinators.h"

typedef struct {
    const fl_script *script;
    const fl_cluster *cluster;
    int32_t *numbers; /* for each partition, its new number + 1, or 0 if it is left out */
    int32_t *kept;    /* for each topic, how many of its partitions are left */
    bool *in_play;    /* for each node */
    int topic_count;
    guint partition_count;
} stage;

static json_t *text_of(const char *format, double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return json_string(g_ascii_formatd(text, sizeof text, format, number));
}

static json_t *quantity(double number, const char *unit) {
    json_auto_t *digits = text_of("%.9g", number);
    return json_sprintf("%s%s", json_string_value(digits), unit);
}

/* Seconds, where they are whole, so that a script's times can be compared at a glance. */
static json_t *time_of(fl_time time) {
    return time % FL_SECOND == 0 && time < FL_HOUR ? json_sprintf("%ds", (int)(time / FL_SECOND))
                                                   : json_string(fl_time_text(time).text);
}

static json_t *list_at(json_t *object, const char *key) {
    if (!json_object_get(object, key)) {
        json_object_set_new(object, key, json_array());
    }
    return json_object_get(object, key);
}

static json_t *id_of(const stage *set, int32_t partition, int slot) {
    return slot == FL_NO_SLOT ? json_string("none")
                              : json_integer(set->cluster->nodes[fl_slot_node(set->cluster, partition, slot)].id);
}

static json_t *ids_of(const stage *set, int32_t partition, fl_slot_list slots) {
    json_t *ids = json_array();
    for (; slots; slots = fl_list_rest(slots)) {
        json_array_append_new(ids, id_of(set, partition, fl_list_first(slots)));
    }
    return ids;
}

static json_t *name_of(const stage *set, int32_t partition) {
    const fl_topic *topic = &set->cluster->topics[set->cluster->partitions[partition].topic];
    return json_sprintf("%s/%d", topic->name, set->numbers[partition] - 1);
}

bool fl_reads_topic(const fl_consumer_group *group, int32_t topic) {
    return bsearch(&topic, group->topics, (size_t)group->topic_count, sizeof topic, fl_compare_indexes) != NULL;
}

GArray *fl_script_partitions(const fl_script *script) {
    const fl_cluster *cluster = &script->policy->cluster;
    GArray *all = g_array_copy(script->partitions);
    bool read = false;
    for (guint i = 0; script->group && i < script->partitions->len; i++) {
        read |= fl_reads_topic(script->group, cluster->partitions[g_array_index(all, int32_t, i)].topic);
    }
    if (script->group) {
        g_array_append_val(all, script->group->coordinator);
        g_array_append_vals(all, &cluster->topics[script->group->topics[0]].first_partition, !read);
    }
    for (guint i = 0; script->transactions && i < all->len; i++) {
        const fl_topic *topic = &cluster->topics[cluster->partitions[g_array_index(all, int32_t, i)].topic];
        g_array_append_vals(all, &topic->coordinator, topic->transactional);
    }
    fl_sort_without_repeats(all);
    return all;
}

static void cast(stage *set) {
    const fl_cluster *cluster = set->cluster;
    const fl_script *script = set->script;
    g_autoptr(GArray) partitions = fl_script_partitions(script);
    set->partition_count = partitions->len;
    for (guint i = 0; i < partitions->len; i++) {
        int32_t partition = g_array_index(partitions, int32_t, i);
        set->numbers[partition] = ++set->kept[cluster->partitions[partition].topic];
        set->topic_count += set->numbers[partition] == 1;
        for (int slot = 0; slot < cluster->partitions[partition].slot_count; slot++) {
            set->in_play[fl_slot_node(cluster, partition, slot)] = true;
        }
    }
    for (int32_t node = 0; node < cluster->node_count; node++) {
        set->in_play[node] |= script->every_broker || cluster->nodes[node].voter;
        for (guint i = 0; i < script->strikes->len && !set->in_play[node]; i++) {
            const fl_scripted_strike *strike = &g_array_index(script->strikes, fl_scripted_strike, i);
            set->in_play[node] = strike->member == fl_node_within(cluster, node, strike->scope);
        }
    }
}

static void add_nodes(const stage *set, json_t *out) {
    const fl_cluster *cluster = set->cluster;
    json_auto_t *racks = json_object(), *zones = json_object(), *voters = json_object(), *voter_racks = json_object();
    g_autofree bool *zoned = g_new0(bool, cluster->rack_count);
    for (int32_t index = 0; index < cluster->node_count; index++) {
        const fl_node *node = &cluster->nodes[index];
        const fl_rack *rack = &cluster->racks[node->rack];
        if (!set->in_play[index] || fl_original_of(cluster, index) != index) {
            continue;
        }
        if (rack->name) {
            json_array_append_new(list_at(index < cluster->broker_count ? racks : voter_racks, rack->name),
                                  json_integer(node->id));
        } else if (index < cluster->broker_count) {
            json_array_append_new(list_at(out, "brokers"), json_integer(node->id));
        }
        if (rack->name && cluster->zones[rack->zone] && !zoned[node->rack]) {
            zoned[node->rack] = true;
            json_array_append_new(list_at(zones, cluster->zones[rack->zone]), json_string(rack->name));
        }
        if (node->voter) {
            json_array_append_new(list_at(voters, "ids"), json_integer(node->id));
        }
        if (node->down) {
            json_array_append_new(list_at(out, "down"), json_integer(node->id));
        }
    }
    if (json_object_size(racks)) {
        json_object_set(out, "racks", racks);
    }
    if (json_object_size(zones)) {
        json_object_set(out, "zones", zones);
    }
    if (json_object_size(voter_racks)) {
        json_object_set(voters, "racks", voter_racks);
    }
    json_object_set(out, "controllers", voters);
}

/* A cluster that says nothing but its version and mode, and then `more`. */
static fl_study *load_defaults(const json_t *settings, const char *more) {
    g_autofree char *text = g_strdup_printf("{cluster: {version: \"%s\", mode: %s, brokers: 1}, topics: [{name: t}]%s}",
                                            json_string_value(json_object_get(settings, "cluster.version")),
                                            json_string_value(json_object_get(settings, "cluster.mode")), more);
    return fl_study_load(&(fl_study_request){.path = "defaults", .text = text}, NULL);
}

static json_t *default_settings(const json_t *settings) {
    g_autoptr(fl_study) study = load_defaults(settings, "");
    return study ? json_loads(study->policies[0].settings, 0, NULL) : json_object();
}

static void add_differences(json_t *out, json_t *settings, const json_t *usual, fl_section sections) {
    const char *name;
    json_t *value;
    json_object_foreach(settings, name, value) {
        const fl_key *key = fl_key_find(name, sections, NULL);
        if (key && key->field && !json_equal(value, json_object_get(usual, name))) {
            json_object_set(out, name + (sections == FL_IN_CLUSTER ? strlen("cluster.") : 0), value);
        }
    }
}

static void add_state(const stage *set, int32_t partition, json_t *states) {
    const fl_partition_start *start = &set->cluster->start[partition];
    fl_slot_list elr = fl_list_filter(fl_list_of_first(FL_SLOTS_MAX), start->elr);
    json_auto_t *number = json_sprintf("%d", set->numbers[partition] - 1);
    json_object_set_new(states, json_string_value(number),
                        json_pack("{so so so so}", "leader", id_of(set, partition, start->leader), "isr",
                                  ids_of(set, partition, start->isr), "elr", ids_of(set, partition, elr),
                                  "last_known_leader", id_of(set, partition, start->last_known_leader)));
}

static json_t *describe_topic(const stage *set, const fl_topic *topic) {
    const fl_cluster *cluster = set->cluster;
    json_t *out = json_pack("{ss}", "name", topic->name);
    json_auto_t *weights = json_array(), *states = json_object();
    double rate = 0;
    bool even = true;
    for (int32_t index = 0; index < topic->partition_count; index++) {
        int32_t partition = topic->first_partition + index;
        const fl_partition_layout *layout = &cluster->partitions[partition];
        if (!set->numbers[partition]) {
            continue;
        }
        json_array_append_new(list_at(out, "assignment"),
                              ids_of(set, partition, fl_list_of_first(layout->replica_count)));
        json_array_append_new(weights, text_of("%.9g", layout->rate));
        even &= json_equal(json_array_get(weights, 0), json_array_get(weights, json_array_size(weights) - 1));
        rate += layout->rate;
        if (cluster->start) {
            add_state(set, partition, states);
        }
        if (topic->sizes) {
            json_array_append_new(list_at(out, "sizes"), quantity(topic->sizes[index], "B"));
        }
    }
    json_object_set_new(out, "rate", quantity(rate, "/s"));
    if (topic->trimmed) {
        json_object_set_new(out, "trimmed", json_true());
    }
    json_object_set_new(out, "record.size", quantity(topic->record_size, "B"));
    json_object_update_new(
        out,
        json_pack("{sO* sO* so* so*}", "weights", even ? NULL : weights, "state", cluster->start ? states : NULL,
                  "keyed", topic->keyed ? NULL : json_false(), "producers",
                  topic->producers > 1 || rate * topic->record_size > 1e6 ? json_integer(topic->producers) : NULL));
    if (topic->client == FL_CLIENT_LIBRDKAFKA) {
        json_object_set_new(out, "client", json_string("librdkafka"));
    }
    return out;
}

/* The first name that Kafka's hash gives to the same coordinator, among the partitions that are left. */
static json_t *name_for_coordinator(const stage *set, const char *stem, int32_t coordinator) {
    int32_t kept = set->kept[set->cluster->partitions[coordinator].topic];
    json_t *name = json_string(stem);
    for (int nth = 1; fl_coordinator_partition(json_string_value(name), kept) != set->numbers[coordinator] - 1; nth++) {
        json_decref(name);
        name = json_sprintf("%s-%d", stem, nth);
    }
    return name;
}

static json_t *describe_group(const stage *set, const fl_consumer_group *group, const json_t *settings) {
    const char *client = group->client == FL_CLIENT_LIBRDKAFKA ? "librdkafka" : NULL;
    json_t *out = json_pack("{so s[] sI so* ss*}", "group", name_for_coordinator(set, group->name, group->coordinator),
                            "topics", "members", (json_int_t)group->members, "headroom",
                            group->headroom == 1 ? NULL : text_of("%.9g", group->headroom), "client", client);
    for (const int32_t *topic = group->topics; topic < group->topics + group->topic_count; topic++) {
        if (set->kept[*topic]) {
            json_array_append_new(list_at(out, "topics"), json_string(set->cluster->topics[*topic].name));
        }
    }
    g_autofree char *consumers =
        g_strdup_printf(", consumers: [{group: g, topics: t, client: %s}]", client ? client : "java");
    g_autoptr(fl_study) usual = load_defaults(settings, consumers);
    json_auto_t *config = json_object();
    FL_EACH_TABLE_KEY(key) {
        if (usual && key->section == FL_IN_CONSUMER_CONFIG && key->field) {
            fl_value own = {0};
            memcpy(&own.integer, (const char *)&group->config + key->field - 1, sizeof own.integer);
            if (memcmp(&own.integer, (const char *)&usual->policies->cluster.consumers->config + key->field - 1,
                       sizeof own.integer) != 0) {
                json_object_set_new(config, key->name, fl_value_json(key, &own, NULL));
            }
        }
    }
    if (json_object_size(config)) {
        json_object_set(out, "config", config);
    }
    return json_pack("[o]", out);
}

/* The first topic's settings go to `config`, and the others' differences from those are their own. */
static json_t *describe_topics(const stage *set, const json_t *defaults, json_t *config) {
    json_t *topics = json_array();
    json_auto_t *first = NULL;
    for (int32_t index = 0; index < set->cluster->topic_count; index++) {
        if (!set->kept[index]) {
            continue;
        }
        const fl_topic *layout = &set->cluster->topics[index];
        json_t *topic = describe_topic(set, layout);
        json_auto_t *settings = json_loads(set->script->policy->topic_settings[index], 0, NULL), *own = json_object();
        add_differences(first ? own : config, settings, first ? first : defaults,
                        first && layout->internal ? FL_IN_TOPIC_CONFIG : FL_AT_TOPIC_CONFIG);
        first = first ? first : json_incref(settings);
        if (layout->transactional && set->script->transactions) {
            json_object_set_new(own, "transactional.id", name_for_coordinator(set, layout->name, layout->coordinator));
        }
        if (json_object_size(own)) {
            json_object_set(topic, "config", own);
        }
        json_array_append_new(topics, topic);
    }
    return topics;
}

static void add_target(const stage *set, const fl_scripted_strike *strike, json_t *out) {
    const fl_cluster *cluster = set->cluster;
    if (strike->scope == FL_SCOPE_NODE) {
        json_object_set_new(out, strike->member < cluster->broker_count ? "broker" : "controller",
                            json_integer(cluster->nodes[strike->member].id));
    } else {
        /* In a list, since a rack may be called "all". */
        bool rack = strike->scope == FL_SCOPE_RACK;
        json_object_set_new(
            out, rack ? "rack" : "zone",
            json_pack("[s]", rack ? cluster->racks[strike->member].name : cluster->zones[strike->member]));
    }
}

static void add_throttle(const fl_fault *fault, json_t *out) {
    if (isfinite(fault->reassign.throttle)) {
        json_object_set_new(out, "throttle", quantity(fault->reassign.throttle, "B/s"));
    }
}

static void add_replacement(const fl_fault *fault, const fl_scripted_strike *strike, json_t *out) {
    if (strike->written_off) {
        json_object_update_new(out, json_pack("{ss ss}", "never_back", "100%", "replace_after", "0s"));
    }
    if (fault->replacement.new_id && strike->end < FL_NEVER && (strike->written_off || fl_type_of(fault)->loses_disk)) {
        json_object_update_new(out, json_pack("{sb so}", "new_id", true, "delay", time_of(fault->replacement.delay)));
        add_throttle(fault, out);
    }
}

static bool add_named_side(const stage *set, const fl_fault *fault, json_t *out) {
    json_t *ids = json_array();
    for (int32_t node = 0; node < set->cluster->node_count; node++) {
        if (fault->isolate.named[node] && set->in_play[node] && fl_original_of(set->cluster, node) == node) {
            json_array_append_new(ids, json_integer(set->cluster->nodes[node].id));
        }
    }
    json_object_set_new(out, "from", json_pack("{so}", "node", ids));
    return json_array_size(ids) > 0;
}

/* These add the keys of their own kind, and return whether the fault touches anything that is left. */
static bool add_outage(const stage *set, const fl_fault *fault, json_t *out) {
    if (fault->isolate.named) {
        return add_named_side(set, fault, out);
    }
    static const char *const sides[] = {"brokers", "controllers", "clients"};
    for (unsigned side = 0; fault->kind == FL_FAULT_ISOLATE && side < G_N_ELEMENTS(sides); side++) {
        if (fault->isolate.from >> side & 1) {
            json_array_append_new(list_at(out, "from"), json_string(sides[side]));
        }
    }
    if (fault->kind == FL_FAULT_DIR_FAILURE) {
        json_object_set_new(out, "wiped", json_boolean(fault->dir_failure.wiped));
        json_object_set_new(out, "dir",
                            fault->dir_failure.dir == FL_RANDOM_DIR ? json_string("random")
                                                                    : json_integer(fault->dir_failure.dir));
    }
    if (fault->seen_back) {
        json_object_set_new(out, "seen_back", json_true());
    }
    if (fault->kind != FL_FAULT_SLOW) {
        return true;
    }
    if (!fault->slow.leading) {
        json_object_set_new(out, "leading", json_false());
    }
    json_object_set_new(out, "speed", text_of("%.9g", fault->slow.speed));
    return fault->slow.partition == FL_NO_PARTITION ||
           (set->numbers[fault->slow.partition] &&
            json_object_set_new(out, "partition", name_of(set, fault->slow.partition)) == 0);
}

static bool add_moves(const stage *set, const fl_fault *fault, json_t *out) {
    json_t *moves = json_object();
    for (int32_t i = 0; i < fault->reassign.move_count; i++) {
        fl_move move = fault->reassign.moves[i];
        if (set->numbers[move.partition]) {
            json_auto_t *name = name_of(set, move.partition);
            json_object_set_new(moves, json_string_value(name), ids_of(set, move.partition, move.replicas));
        }
    }
    /* A broker that is added or removed is there all along, and only its moves are kept. */
    for (int32_t i = 0; i < fault->resize.handover_count; i++) {
        fl_handover handover = fault->resize.handovers[i];
        if (set->numbers[handover.partition]) {
            json_auto_t *name = name_of(set, handover.partition);
            json_object_set_new(moves, json_string_value(name), ids_of(set, handover.partition, handover.replicas));
        }
    }
    json_object_set_new(out, "assignment", moves);
    add_throttle(fault, out);
    return json_object_size(moves) > 0;
}

static bool add_election(const stage *set, const fl_fault *fault, json_t *out) {
    if (fault->kind == FL_FAULT_ELECT) {
        json_object_set_new(out, "type", json_string(fault->elect.unclean ? "unclean" : "preferred"));
    }
    json_auto_t *names = json_array();
    for (int32_t i = 0; fault->elect.partitions && i < fault->elect.partition_count; i++) {
        if (set->numbers[fault->elect.partitions[i]]) {
            json_array_append_new(names, name_of(set, fault->elect.partitions[i]));
        }
    }
    if (json_array_size(names) && json_array_size(names) < set->partition_count) {
        json_object_set(out, "partitions", names);
    }
    return !fault->elect.partitions || json_array_size(names);
}

/* A `set` action gives each of its topics the same settings. */
static bool add_settings(const stage *set, const fl_fault *fault, json_t *out) {
    json_auto_t *config = json_object(), *topics = json_array(), *seen = json_object();
    for (int32_t i = 0; i < fault->set.patch_count; i++) {
        const fl_patch *patch = &fault->set.patches[i];
        const char *topic = set->cluster->topics[patch->topic].name;
        if (set->kept[patch->topic]) {
            const fl_key *key = fl_key_find(fl_setting_name_at(patch->offset), FL_AT_TOPIC_CONFIG, NULL);
            json_object_set_new(config, key->name, fl_value_json(key, &(fl_value){.integer = patch->value}, NULL));
            if (!json_object_get(seen, topic)) {
                json_object_set_new(seen, topic, json_true());
                json_array_append_new(topics, json_string(topic));
            }
        }
    }
    json_object_set(out, "config", config);
    if (json_array_size(topics) < (size_t)set->topic_count) {
        json_object_set(out, "topics", topics);
    }
    return json_array_size(topics) > 0;
}

static json_t *describe_faults(const stage *set) {
    json_t *faults = json_array();
    for (guint i = 0; i < set->script->strikes->len; i++) {
        const fl_scripted_strike *strike = &g_array_index(set->script->strikes, fl_scripted_strike, i);
        const fl_fault *fault = &set->script->policy->faults[strike->fault];
        g_autofree char *unnamed = g_strconcat(fl_fault_types[fault->kind]->name, " ", NULL);
        fl_fault_kind kind = fault->kind == FL_FAULT_ROLLING_RESTART ? FL_FAULT_STOP
                             : fl_type_of(fault)->resizes            ? FL_FAULT_REASSIGN
                                                                     : fault->kind;
        json_auto_t *out = json_pack("{ss* ss}", "name", g_str_has_prefix(fault->name, unnamed) ? NULL : fault->name,
                                     "kind", fl_fault_types[kind]->name);
        if (strike->member != FL_NO_NODE) {
            add_target(set, strike, out);
        }
        json_object_set_new(out, "at", time_of(strike->start));
        if (strike->member != FL_NO_NODE) {
            json_object_set_new(out, "for",
                                strike->end < FL_NEVER ? time_of(strike->end - strike->start) : json_string("forever"));
            add_replacement(fault, strike, out);
        }
        if ((kind == FL_FAULT_REASSIGN                                        ? add_moves
             : kind == FL_FAULT_ELECT || kind == FL_FAULT_CANCEL_REASSIGNMENT ? add_election
             : kind == FL_FAULT_SET                                           ? add_settings
                                                                              : add_outage)(set, fault, out)) {
            json_array_append(faults, out);
        }
    }
    return faults;
}

static json_t *describe(const stage *set) {
    const fl_script *script = set->script;
    json_auto_t *settings = json_loads(script->policy->settings, 0, NULL), *defaults = default_settings(settings);
    json_t *cluster = json_pack("{sO sO*}", "version", json_object_get(settings, "cluster.version"), "mode",
                                set->cluster->mode == FL_KRAFT ? NULL : json_object_get(settings, "cluster.mode"));
    add_nodes(set, cluster);
    add_differences(cluster, settings, defaults, FL_IN_CLUSTER);
    if (script->writeback >= 0) {
        json_object_set_new(cluster, "writeback", time_of(script->writeback));
    }
    json_auto_t *config = json_object();
    add_differences(config, settings, defaults, FL_IN_BROKER_CONFIG);
    json_t *topics = describe_topics(set, defaults, config);
    bool imported = set->cluster->start || json_object_get(cluster, "down");
    json_auto_t *start = json_pack("{ss* ss*}", "state", imported ? "imported" : NULL, "logs",
                                   set->cluster->starts_empty ? "empty" : NULL);
    return json_pack("{so sO* so so* so sO* so sI}", "cluster", cluster, "config",
                     json_object_size(config) ? config : NULL, "topics", topics, "consumers",
                     script->group ? describe_group(set, script->group, settings) : NULL, "faults",
                     describe_faults(set), "start", json_object_size(start) ? start : NULL, "duration",
                     time_of(script->duration), "seed", (json_int_t)script->seed);
}

/* A policy's settings hold each of these as one line of YAML. */
static bool is_distribution(const char *name) {
    g_autofree char *in_cluster = g_strconcat("cluster.", name, NULL);
    const fl_key *key = fl_key_find(in_cluster, FL_IN_CLUSTER, NULL);
    key = key ? key : fl_key_find(name, FL_AT_CONFIG, NULL);
    return key && key->type == FL_KEY_DISTRIBUTION;
}

static void add_to_document(fl_document *document, json_t *value) {
    const char *key;
    size_t index;
    json_t *child;
    if (json_is_object(value)) {
        fl_document_open(document, FL_YAML_MAP);
        json_object_foreach(value, key, child) {
            fl_document_add(document, key);
            if (is_distribution(key) && json_is_string(child)) {
                fl_document_add_argument(document, json_string_value(child), NULL);
            } else {
                add_to_document(document, child);
            }
        }
        fl_document_close(document);
    } else if (json_is_array(value)) {
        fl_document_open(document, FL_YAML_LIST);
        json_array_foreach(value, index, child) {
            add_to_document(document, child);
        }
        fl_document_close(document);
    } else {
        g_autofree char *text = json_is_string(value) ? NULL : json_dumps(value, JSON_ENCODE_ANY);
        fl_document_add(document, text ? text : json_string_value(value));
    }
}

char *fl_script_write(const fl_script *script) {
    const fl_cluster *cluster = &script->policy->cluster;
    g_autofree int32_t *numbers = g_new0(int32_t, cluster->partition_count);
    g_autofree int32_t *kept = g_new0(int32_t, cluster->topic_count);
    g_autofree bool *in_play = g_new0(bool, cluster->node_count);
    stage set = {script, cluster, numbers, kept, in_play, 0, 0};
    cast(&set);
    json_auto_t *scenario = describe(&set);
    fl_document *document = fl_document_new("a shrunk scenario");
    add_to_document(document, scenario);
    fl_yaml_writer writer = {.out = g_string_new(NULL), .wraps = true};
    FL_EACH_KEY(key, fl_document_root(document)) {
        fl_write_entry(&writer, 0, key->text, key + 1);
    }
    fl_document_free(document);
    return g_string_free(writer.out, FALSE);
}
