/* draft.h: one policy's cluster and faults, while they are built from its layers of settings. */
#pragma once

#include "scenario/loader.h"
#include "sim/cluster/placement.h"

/* For each topic, consumer group or fault, the overrides that name it: a list of fl_setting, in the order given. */
typedef struct {
    GSList **lists;
    int32_t count;
} fl_addressed;

typedef struct {
    fl_loader *loader;
    fl_policy *policy;
    fl_cluster *cluster; /* the policy's */
    fl_values values;    /* those for all topics */
    fl_addressed for_topics, for_consumers, for_faults;
    bool imported; /* it starts from the imported state */

    GHashTable *nodes_by_id; /* to one more than the index; likewise the next two, by name */
    GHashTable *racks_by_name, *zones_by_name;
    bool has_default_voter_ids;
    int32_t rackless_broker; /* the first, or FL_NO_NODE */

    fl_placer *placer;
    GArray *partitions, *slots, *starts; /* become the cluster's */
    bool slots_moved;                    /* some partition's were moved to the end, to make room for more */
    bool unhealthy;                      /* some broker or partition starts so */
    bool has_recurring_faults, has_placed_topics;
    GHashTable *leavers;     /* the ids that some fault removes */
    int32_t *spare_ids;      /* for each broker, if any wants a spare */
    const fl_yaml *new_id;   /* where one was first asked for */
    json_t *sides;           /* the `from` of each cut that gives one, by path */
    double records, strikes; /* expected in one trial */
} fl_draft;

/* draft.c */
gboolean fl_build_policy(fl_loader *loader, const fl_variant *variant, fl_policy *policy, GError **error);

/* `values`, with an entry's own settings and the overrides that name it. */
void fl_values_narrow(fl_values *values, const fl_entry *entry, const GSList *addressed);

/* Fails if `count` of something in each policy passes the limit for a study. */
gboolean fl_check_study_size(const fl_draft *draft, const fl_yaml *node, double count, int limit, const char *things,
                             GError **error);

/* config.c */
gboolean fl_build_cluster_config(fl_draft *draft, GError **error);
gboolean fl_build_topic_config(fl_draft *draft, const fl_values *values, fl_topic_config *config, GError **error);
gboolean fl_build_consumer_config(fl_draft *draft, fl_values *values, fl_client client, fl_consumer_config *config,
                                  GError **error);
gboolean fl_check_segment_bytes(fl_draft *draft, const fl_setting *setting, GError **error);
void fl_remark_on_topic_config(fl_draft *draft, const fl_values *values, const fl_topic_config *config);
bool fl_compacts_tiers(const fl_topic_config *config); /* which Kafka refuses */
char *fl_topic_config_json(fl_draft *draft, const fl_values *values, const fl_topic_config *config);
char *fl_settings_json(fl_draft *draft);
void fl_remark_on_setting(fl_draft *draft, const fl_setting *setting); /* if this version would not obey it */

/* nodes.c */
gboolean fl_build_nodes(fl_draft *draft, GError **error);
int32_t fl_node_with_id(const fl_draft *draft, int32_t id); /* or FL_NO_NODE */
gboolean fl_read_broker(const fl_draft *draft, const fl_yaml *node, const char *subject, int32_t *broker,
                        GError **error);

/* A list of distinct brokers, at least one. */
gboolean fl_read_replicas(const fl_draft *draft, const fl_yaml *list, const char *subject, uint16_t nodes[FL_SLOTS_MAX],
                          int *count, GError **error);

/* topics.c */
gboolean fl_build_topics(fl_draft *draft, GError **error);
gboolean fl_read_partition(const fl_draft *draft, const fl_yaml *node, const char *subject, int32_t *partition,
                           GError **error); /* orders/0 */

/* consumers.c. An internal topic takes no producer setting that is for everyone, and an implied one no traffic. */
void fl_values_of_internal_topic(fl_draft *draft, const fl_entry *entry, fl_values *values);
gboolean fl_find_transaction_coordinator(fl_draft *draft, fl_topic *topics, int32_t index, const fl_setting *id,
                                         GError **error);
gboolean fl_build_consumers(fl_draft *draft, GError **error);

/* layout.c. A topic is `as_given` unless an override has had its assignment or its count of partitions replaced. */
gboolean fl_lay_out_topic(fl_draft *draft, int32_t index, const fl_values *values, bool *as_given, GError **error);
int fl_slot_of(const fl_draft *draft, int32_t partition, int32_t node); /* or FL_NO_SLOT */
int fl_claim_slot(fl_draft *draft, int32_t partition, int32_t node);    /* FL_NO_SLOT if all are taken */
fl_cluster fl_cluster_so_far(const fl_draft *draft); /* borrows the partitions that have been laid out */
void fl_finish_layout(fl_draft *draft);

/* start.c; `values` is NULL for a topic whose imported state no longer applies */
gboolean fl_build_start(fl_draft *draft, const fl_topic *topic, const fl_values *values, GError **error);
void fl_remark_on_unused_state(fl_draft *draft, const fl_setting *state); /* or `cluster.down`; or NULL */

/* traffic.c; `weights` may be NULL */
gboolean fl_share_traffic(fl_draft *draft, const fl_entry *entry, const fl_topic *topic, const fl_values *values,
                          const fl_setting *weights, GError **error);
int64_t fl_count_producers(fl_draft *draft, const fl_topic *topic, const fl_values *values);
gboolean fl_check_traffic(fl_draft *draft, GError **error);

/* faults.c, targets.c and actions.c */
typedef struct {
    fl_draft *draft;
    const fl_entry *entry;
    const fl_values *values;
    fl_fault *fault;
} fl_fault_draft;
gboolean fl_build_faults(fl_draft *draft, GError **error);
gboolean fl_build_target(fl_fault_draft built, GError **error);
const fl_setting *fl_written_batches(fl_fault_draft built); /* NULL if there are none, or a later target wins */
gboolean fl_read_named_side(fl_fault_draft built, const fl_yaml *map, GError **error);
gboolean fl_read_rack(const fl_draft *draft, const fl_yaml *name, int32_t *rack, GError **error);
gboolean fl_need_racks(fl_fault_draft built, const fl_yaml *node, GError **error);
gboolean fl_build_reassign(fl_fault_draft built, GError **error);
gboolean fl_build_elect(fl_fault_draft built, GError **error);
gboolean fl_build_rolling_restart(fl_fault_draft built, GError **error);
gboolean fl_read_topics(fl_loader *loader, const fl_yaml *patterns, GArray *topics, GError **error);
gboolean fl_build_set(fl_fault_draft built, GError **error);

/* turnover.c. Brokers that a fault adds, and then spares, join the nodes before any fault is built. */
gboolean fl_note_leavers(fl_fault_draft built, GError **error);
gboolean fl_add_new_brokers(fl_fault_draft built, GError **error);
gboolean fl_want_spares(fl_fault_draft built, GError **error);
gboolean fl_add_spares(fl_draft *draft, GError **error);
gboolean fl_build_replacement(fl_fault_draft built, GError **error);
gboolean fl_build_resize(fl_fault_draft built, GError **error);
gboolean fl_give_spares_slots(fl_draft *draft, GError **error); /* once all others have theirs */

/* resizing.c: which replicas go where, as brokers are added and removed. */
gboolean fl_plan_resizes(fl_draft *draft, fl_fault *faults, int32_t count, GError **error);

/* Of keys that exclude each other, the one given last, or NULL. Two from one place are an error. */
gboolean fl_one_of(fl_fault_draft built, const char *const *names, const fl_setting **chosen, GError **error);

static inline fl_partition_layout *fl_draft_partition(const fl_draft *draft, int32_t partition) {
    return &g_array_index(draft->partitions, fl_partition_layout, partition);
}

static inline uint16_t *fl_draft_slots(const fl_draft *draft, int32_t partition) {
    return &g_array_index(draft->slots, uint16_t, fl_draft_partition(draft, partition)->first_slot);
}

/* Where to point a message about a setting that may have been left at its default. */
static inline const fl_yaml *fl_place_of(const fl_setting *setting, const fl_yaml *otherwise) {
    return fl_is_given(setting) ? setting->node : otherwise;
}
