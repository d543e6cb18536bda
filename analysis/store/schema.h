/* schema.h: format 2 of a results file. Tables named *_rows hold numbers, in the order in which they are written, and
 * have no index; views of the same names give them back with names. Policies, faults, topics and groups are numbered
 * from 0, as in the study. */
#pragma once

#include "analysis/store/db.h"
#include "sim/cluster/record.h"

/* event_rows.what packs, from the lowest bit: the kind, the reason, the partition's index + 1 and the fault's + 1.
 * Two more columns each hold a pair of numbers, since SQLite's time goes by the column: cause_broker is how many events
 * back the cause lies and the broker's id + 1, each 0 for none; epoch_state is the leader epoch and an id in `states`.
 * partition_rows.id is the layout, shifted past a partition's index + 1. */
#define FL_EVENT_ROW "time_us, what, cause_broker, epoch_state, records"
enum {
    FL_CODE_BITS = 6,
    FL_PARTITION_BITS = 24,
    FL_REASON_SHIFT = FL_CODE_BITS,
    FL_PARTITION_SHIFT = FL_REASON_SHIFT + FL_CODE_BITS,
    FL_FAULT_SHIFT = FL_PARTITION_SHIFT + FL_PARTITION_BITS,
    FL_PAIR_SHIFT = 32,
};

/* Each policy's share of each trial owns this many incident ids, so an id does not depend on what else is recorded. */
enum { FL_INCIDENT_IDS = 10000000 };

static inline int64_t fl_incident_id(int64_t trial, int policy, int policy_count, int32_t index) {
    return (trial * policy_count + policy) * FL_INCIDENT_IDS + 1 + index;
}

/* Beside whole trials, episodes are stored as trials from this number on. With --rare, they are the trials. */
enum { FL_FIRST_EPISODE = 100000000 };

/* What Kafka's dashboards show. The first three are reported by leaders; shrinks and expansions are running counts. */
typedef enum {
    FL_GAUGE_UNDER_REPLICATED,
    FL_GAUGE_UNDER_MIN_ISR,
    FL_GAUGE_AT_MIN_ISR,
    FL_GAUGE_OFFLINE,
    FL_GAUGE_NOT_PREFERRED,
    FL_GAUGE_ISR_SHRINKS,
    FL_GAUGE_ISR_EXPANDS,
    FL_GAUGE_FENCED_BROKERS,
    FL_GAUGE_ACTIVE_CONTROLLER, /* a node's id, or -1 */
    FL_GAUGE_FOLLOWER_LAG,
    FL_GAUGE_COUNT
} fl_gauge;

/* Creates every table and view. `start` is the clock time of time 0, or NULL. */
void fl_schema_create(fl_db *db, int policy_count, GDateTime *start, gboolean with_episodes);

/* Format 1 lacks the tables of episodes, and any later metrics. Empty ones stand in for those tables while the file is
 * open, so that it is read as any other and stays as it is. */
void fl_schema_stand_in(fl_db *db);

/* `format`, with each metric's name for its one %s, all run together. */
char *fl_schema_each_metric(const char *format);
