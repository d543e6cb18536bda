/* snapshot.h: a cluster as its controller saw it at one moment of a stored trial. */
#pragma once

#include "analysis/store/trials.h"

/* Lists of brokers are ids joined by commas, as Kafka prints them. */
typedef struct {
    int leader; /* an id, or -1 */
    const char *replicas, *isr, *elr, *last_known_leader, *adding, *removing;
    int isr_size;
    int replication_factor; /* leaves out replicas that are being added */
} fl_shown_state;

typedef struct {
    int number;
    const fl_shown_state *state;
} fl_shown_partition;

typedef struct {
    const char *name;
    const char *configs; /* name=value, joined by commas */
    int min_isr;
    const fl_shown_partition *partitions;
    int partition_count;
} fl_shown_topic;

/* The filters of kafka-topics --describe, a bit for each. */
typedef enum { FL_UNDER_REPLICATED, FL_UNDER_MIN_ISR, FL_AT_MIN_ISR, FL_UNAVAILABLE, FL_FILTER_COUNT } fl_filter;

typedef struct {
    fl_shown_topic *topics; /* by name */
    int topic_count;
    gboolean zookeeper;
    int active_controller; /* an id, or -1 */
    int broker_count;
    GArray *fenced; /* of int: ids, rising */

    fl_shown_partition *partitions;
    GHashTable *states;
    GStringChunk *texts;
} fl_snapshot;

/* After every event at or before `at`. The trial's events must be in `db`. */
fl_snapshot *fl_snapshot_take(fl_db *db, const fl_stored_trial *trial, fl_time at, GError **error);
void fl_snapshot_free(fl_snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_snapshot, fl_snapshot_free)

/* The filters that would list this partition. */
unsigned fl_filters_met(const fl_snapshot *snapshot, const fl_shown_topic *topic, const fl_shown_state *state);
