#include "experiments/run/catalogue.h"

#include <jansson.h>
#include <string.h>

#include "analysis/store/schema.h"
#include "analysis/store/states.h"
#include "experiments/run/fingerprint.h"
#include "experiments/sampling/plan.h"

/* The settings that kafka-topics --describe lists for a topic when they are not at Kafka's default. */
typedef struct {
    const char *name;
    size_t offset;
    int64_t fallback;
    gboolean is_switch;
} shown_setting;

static const shown_setting shown_settings[] = {
    {"min.insync.replicas", offsetof(fl_topic_config, min_insync_replicas), 1, FALSE},
    {"flush.ms", offsetof(fl_topic_config, flush_ms), INT64_MAX, FALSE},
    {"segment.bytes", offsetof(fl_topic_config, segment_bytes), 1 << 30, FALSE},
    {"retention.ms", offsetof(fl_topic_config, retention_ms), 7 * FL_DAY / FL_MILLISECOND, FALSE},
    {"flush.messages", offsetof(fl_topic_config, flush_messages), INT64_MAX, FALSE},
    {"unclean.leader.election.enable", offsetof(fl_topic_config, unclean_leader_election_enable), FALSE, TRUE},
    {"retention.bytes", offsetof(fl_topic_config, retention_bytes), FL_UNLIMITED, FALSE},
    {"segment.ms", offsetof(fl_topic_config, segment_ms), 7 * FL_DAY / FL_MILLISECOND, FALSE},
};

static json_t *setting_value(const shown_setting *setting, int64_t value) {
    return setting->is_switch ? json_boolean(value) : json_integer(value);
}

static char *json_text(json_t *taken) {
    char *text = json_dumps(taken, JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(taken);
    return text;
}

static char *string_array(const GPtrArray *strings) {
    json_t *array = json_array();
    for (unsigned index = 0; index < strings->len; index++) {
        g_autofree char *valid = g_utf8_make_valid(strings->pdata[index], -1);
        json_array_append_new(array, json_string(valid));
    }
    return json_text(array);
}

static char *shown_configs(const fl_cluster *cluster, const fl_topic_config *config) {
    json_t *object = json_object();
    for (const shown_setting *setting = shown_settings; setting < shown_settings + G_N_ELEMENTS(shown_settings);
         setting++) {
        int64_t value = G_STRUCT_MEMBER(int64_t, config, setting->offset);
        /* With ELR on, Kafka itself sets min ISR for the whole cluster. */
        if (value != setting->fallback || (setting->offset == offsetof(fl_topic_config, min_insync_replicas) &&
                                           cluster->config.eligible_leader_replicas_version)) {
            json_object_set_new(object, setting->name, setting_value(setting, value));
        }
    }
    return json_text(object);
}

/* What the study leaves to chance. */
enum { TIMES, TARGETS, LENGTHS, SPREADS, DIRECTORIES, WRITEBACK, OPERATOR, DRAW_COUNT };

static const char *const draw_names[DRAW_COUNT] = {
    [TIMES] = "when faults strike",          [TARGETS] = "where faults strike",
    [LENGTHS] = "how long faults last",      [SPREADS] = "each node's delay (spread or stagger)",
    [DIRECTORIES] = "which directory fails", [WRITEBACK] = "how much a power cut loses (cluster.writeback)",
    [OPERATOR] = "the operator's delay",
};

/* Each returns a bit for each of those. */
static unsigned draws_of(const fl_cluster *cluster, const fl_fault *fault) {
    return (unsigned)fault->random << TIMES |
           (fault->target.pick == FL_PICK_RANDOM && fault->target.count < fault->target.member_count) << TARGETS |
           (fault->duration.kind != FL_FIXED) << LENGTHS |
           (fault->stagger.kind != FL_FIXED || fault->spread.kind != FL_FIXED) << SPREADS |
           (fault->kind == FL_FAULT_DIR_FAILURE && fault->dir_failure.dir == FL_RANDOM_DIR &&
            cluster->config.log_dirs > 1)
               << DIRECTORIES |
           (fault->kind == FL_FAULT_POWER_LOSS && cluster->config.writeback.kind != FL_FIXED) << WRITEBACK;
}

static unsigned draws_in(const fl_study *study) {
    unsigned draws = 0;
    for (const fl_policy *policy = study->policies; policy < study->policies + study->policy_count; policy++) {
        for (int nth = 0; nth < policy->fault_count; nth++) {
            draws |= policy->faults[nth].enabled ? draws_of(&policy->cluster, &policy->faults[nth]) : 0;
        }
        for (int32_t topic = 0; topic < policy->cluster.topic_count; topic++) {
            draws |= (policy->cluster.topics[topic].config.operator_delay.kind != FL_FIXED) << OPERATOR;
        }
    }
    return draws;
}

static void write_run(fl_db *db, const fl_study *study, const fl_sampling *plan) {
    g_autofree char *model = fl_model_fingerprint();
    g_autofree char *start = study->start ? g_date_time_format_iso8601(study->start) : NULL;
    g_autofree char *caveats = string_array(study->caveats);
    g_autofree char *warnings = string_array(study->warnings);
    unsigned draws = draws_in(study);
    for (int draw = 0; draw < DRAW_COUNT; draw++) {
        if (draws >> draw & 1) {
            fl_db_exec(db, "INSERT INTO drawn VALUES (%Q)", draw_names[draw]);
        }
    }
    g_autofree char *sampling = plan ? fl_sampling_to_json(plan, study) : NULL;
    fl_db_exec(db,
               "INSERT INTO run (version, model, scenario, seed, duration_s, start, random_faults, recurring_faults,"
               "  method, caveats, warnings, record, trials_planned, trials_done, complete, trials_with_events,"
               "  trials_with_incidents, sampling)"
               "VALUES (%Q, %Q, %Q, '%llu', %lld / 1e6, %Q, %d, %d, %Q, %Q, %Q, %Q, %lld, 0, 0, 0, 0, %Q)",
               FAULTLINE_VERSION, model, study->resolved, study->seed, study->duration, start, draws != 0,
               draws >> TIMES & 1,
               !plan               ? "plain"
               : plan->with_trials ? "episodes"
                                   : "rare",
               caveats, warnings, fl_record_level_names[study->record], study->trials, sampling);
}

static void write_strata(fl_db *db, const fl_study *study, const fl_sampling *plan) {
    for (int32_t stratum = 1; plan && stratum < plan->stratum_count; stratum++) {
        g_autofree char *name = fl_stratum_name(study, &plan->strata[stratum]);
        fl_db_exec(db, "INSERT INTO strata VALUES (%d, %Q, 0, 0, NULL)", stratum, name);
    }
}

static void write_faults_and_groups(fl_db *db, const fl_policy *baseline) {
    g_autoptr(fl_inserter) faults = fl_inserter_new(db, "faults", 3);
    for (int index = 0; index < baseline->fault_count; index++) {
        const fl_fault *fault = &baseline->faults[index];
        fl_insert(faults,
                  (fl_cell[]){fl_integer(index), fl_text(fault->name), fl_text(fl_fault_types[fault->kind]->name)});
    }
    const fl_cluster *cluster = &baseline->cluster;
    for (int index = 0; index < cluster->consumer_count; index++) {
        const fl_consumer_group *group = &cluster->consumers[index];
        fl_db_exec(db, "INSERT INTO consumer_groups VALUES (%d, %Q, %d, %.15g)", index, group->name,
                   fl_partition_number(cluster, group->coordinator), group->rate);
    }
    for (int index = 0; index < cluster->group_count; index++) {
        const fl_topic_group *group = &cluster->groups[index];
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (int member = 0; member < group->topic_count; member++) {
            g_ptr_array_add(names, cluster->topics[group->topics[member]].name);
        }
        g_autofree char *topics = string_array(names);
        fl_db_exec(db, "INSERT INTO topic_groups VALUES (%d, %Q, %Q)", index, group->name, topics);
    }
}

static void write_nodes(fl_inserter *nodes, const fl_policy *policy) {
    const fl_cluster *cluster = &policy->cluster;
    for (int index = 0; index < cluster->node_count; index++) {
        const fl_node *node = &cluster->nodes[index];
        const fl_rack *rack = &cluster->racks[node->rack];
        fl_insert(nodes, (fl_cell[]){fl_text(policy->name), fl_integer(node->id), fl_text(rack->name),
                                     fl_text(cluster->zones[rack->zone]),
                                     fl_integer(index < cluster->broker_count && !node->absent),
                                     fl_integer(node->voter), fl_integer(node->down)});
    }
}

static void write_topics(fl_inserter *topics, const fl_policy *policy) {
    const fl_cluster *cluster = &policy->cluster;
    for (int index = 0; index < cluster->topic_count; index++) {
        const fl_topic *topic = &cluster->topics[index];
        const fl_partition_layout *partitions = &cluster->partitions[topic->first_partition];
        double rate = 0;
        for (int partition = 0; partition < topic->partition_count; partition++) {
            rate += partitions[partition].rate;
        }
        g_autofree char *configs = shown_configs(cluster, &topic->config);
        fl_insert(topics,
                  (fl_cell[]){fl_text(policy->name), fl_text(topic->name), fl_integer(topic->partition_count),
                              fl_integer(partitions[0].replica_count), fl_integer(topic->config.min_insync_replicas),
                              fl_real(rate), fl_real(topic->record_size), fl_text(policy->topic_settings[index]),
                              fl_text(configs)});
    }
}

static void write_config_changes(fl_inserter *changes, const fl_policy *policy, const fl_fault *fault) {
    for (int nth = 0; nth < fault->set.patch_count; nth++) {
        const fl_patch *patch = &fault->set.patches[nth];
        for (size_t index = 0; index < G_N_ELEMENTS(shown_settings); index++) {
            const shown_setting *setting = &shown_settings[index];
            if (setting->offset == patch->offset) {
                g_autofree char *value = json_text(setting_value(setting, patch->value));
                fl_insert(changes, (fl_cell[]){fl_text(policy->name), fl_text(fault->name),
                                               fl_text(policy->cluster.topics[patch->topic].name),
                                               fl_text(setting->name), fl_text(value)});
            }
        }
    }
}

static gboolean same_partition(const fl_cluster *a, const fl_cluster *b, int32_t partition) {
    const fl_partition_layout *in_a = &a->partitions[partition], *in_b = &b->partitions[partition];
    const fl_event first_a = fl_first_state(a, partition), first_b = fl_first_state(b, partition);
    gboolean same = in_a->topic == in_b->topic && in_a->slot_count == in_b->slot_count && in_a->rate == in_b->rate &&
                    g_str_equal(a->topics[in_a->topic].name, b->topics[in_b->topic].name) &&
                    fl_partition_number(a, partition) == fl_partition_number(b, partition) &&
                    first_a.replicas == first_b.replicas && first_a.isr == first_b.isr && first_a.elr == first_b.elr &&
                    first_a.leader == first_b.leader && first_a.last_known_leader == first_b.last_known_leader;
    for (int slot = 0; same && slot < in_a->slot_count; slot++) {
        same = a->nodes[fl_slot_node(a, partition, slot)].id == b->nodes[fl_slot_node(b, partition, slot)].id;
    }
    return same;
}

/* Most policies leave the partitions alone, and share the rows of the first policy that has the same ones. */
static int layout_of(const fl_study *study, int policy) {
    const fl_cluster *own = &study->policies[policy].cluster;
    for (int earlier = 0; earlier < policy; earlier++) {
        const fl_cluster *other = &study->policies[earlier].cluster;
        gboolean same = own->partition_count == other->partition_count;
        for (int32_t partition = 0; same && partition < own->partition_count; partition++) {
            same = same_partition(own, other, partition);
        }
        if (same) {
            return earlier;
        }
    }
    return policy;
}

static void write_partitions(fl_inserter *partitions, fl_states *states, const fl_cluster *cluster, int layout) {
    fl_states_select(states, cluster, layout);
    for (int32_t index = 0; index < cluster->partition_count; index++) {
        const fl_partition_layout *partition = &cluster->partitions[index];
        const fl_event first = fl_first_state(cluster, index);
        fl_insert(partitions, (fl_cell[]){fl_integer(((int64_t)layout << FL_PARTITION_BITS) + index + 1),
                                          fl_text(cluster->topics[partition->topic].name),
                                          fl_integer(fl_partition_number(cluster, index)), fl_real(partition->rate),
                                          fl_integer(fl_state_id(states, &first))});
    }
}

static char *version_text(int version) {
    return g_strdup_printf("%d.%d.%d", version / 10000, version / 100 % 100, version % 100);
}

void fl_write_catalogue(fl_db *db, const fl_study *study) {
    const fl_sampling *plan = study->sampling;
    fl_schema_create(db, study->policy_count, study->start, plan != NULL);
    write_run(db, study, plan);
    write_strata(db, study, plan);
    write_faults_and_groups(db, &study->policies[0]);
    g_autoptr(fl_inserter) policies = fl_inserter_new(db, "policies", 7);
    g_autoptr(fl_inserter) nodes = fl_inserter_new(db, "nodes", 7);
    g_autoptr(fl_inserter) topics = fl_inserter_new(db, "topics", 9);
    g_autoptr(fl_inserter) changes = fl_inserter_new(db, "config_changes", 5);
    g_autoptr(fl_inserter) partitions = fl_inserter_new(db, "partition_rows", 5);
    g_autoptr(fl_inserter) state_rows = fl_inserter_new(db, "states", FL_STATE_COLUMNS);
    g_autoptr(fl_states) states = fl_states_new(db, state_rows);
    for (int index = 0; index < study->policy_count; index++) {
        const fl_policy *policy = &study->policies[index];
        int layout = layout_of(study, index);
        g_autofree char *version = version_text(policy->cluster.version);
        fl_insert(policies, (fl_cell[]){fl_integer(index), fl_text(policy->name), fl_text(version),
                                        fl_text(policy->cluster.mode == FL_KRAFT ? "kraft" : "zookeeper"),
                                        fl_text(policy->overrides), fl_text(policy->settings), fl_integer(layout)});
        write_nodes(nodes, policy);
        write_topics(topics, policy);
        for (int nth = 0; nth < policy->fault_count; nth++) {
            const fl_fault *fault = &policy->faults[nth];
            write_config_changes(changes, policy, fault);
        }
        if (layout == index) {
            write_partitions(partitions, states, &policy->cluster, layout);
        }
    }
}
