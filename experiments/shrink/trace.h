/* trace.h: what the shrinker needs to know of a trial: its faults, and what became of one partition. */
#pragma once

#include "analysis/statistics/series.h"
#include "experiments/run/parcel.h"
#include "experiments/shrink/script.h"

/* What makes an incident the same one. */
typedef struct {
    fl_incident_kind kind;
    fl_time start, end;
    fl_reason loss;     /* how the partition's records went, if it lost any */
    fl_reason election; /* and, if they were cut to match a leader, how that leader was chosen */
} fl_signature;

/* One harm that applications came to in an incident. */
typedef struct {
    int32_t incident;
    int measure;       /* one of consumers, or FL_METRIC_HANGING_TRANSACTIONS */
    int32_t group;     /* or FL_WHOLE_CLUSTER for a transaction */
    int32_t partition; /* the group's coordinator, or where the transaction hung */
    double amount;     /* seconds, records or transactions */
} fl_symptom;

typedef struct {
    fl_time time;
    int32_t node;
    guint64 plot; /* before it */
} fl_drop;

/* How far a strike lasts. One partition loads and catches up far sooner than a whole broker's; a longer fault can
 * stand in for that load. */
typedef enum { FL_UNTIL_IT_ENDED, FL_UNTIL_UNFENCED, FL_UNTIL_IN_SYNC, FL_EXTENT_COUNT } fl_extent;

typedef struct {
    fl_scripted_strike strike;
    fl_time ends[FL_EXTENT_COUNT];
} fl_traced_strike;

typedef struct {
    const fl_policy *policy;
    int32_t partition;

    GArray *strikes;   /* of fl_traced_strike */
    GArray *incidents; /* of fl_signature, one for each of the trial's */
    guint64 plot;      /* a hash of the partition's changes, in order, but for preferred elections */
    guint64 subplot;   /* and of what befell the others and the applications, in any order */
    GArray *symptoms;  /* of fl_symptom */

    GHashTable *open_strikes; /* a fault event's seq, to its strike's index + 1 */
    guint *returning;         /* for each node, the index + 1 of the strike from which it is coming back */
    GArray *losses;           /* of fl_signature, one for each of the partition's loss events */
    GHashTable *elections;    /* the seq of a cause, to the reason of the partition's election that followed from it */
    guint last_ended;         /* the index + 1 of a strike */
    GArray *hangings;         /* of fl_event */
    fl_drop last_drop;        /* of a lagging follower */
    int64_t event_count;
} fl_trace;

void fl_trace_init(fl_trace *trace, const fl_policy *policy, int32_t partition);
void fl_trace_clear(fl_trace *trace);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fl_trace, fl_trace_clear)

/* Fills the trace from one trial. */
fl_consumer fl_trace_consumer(fl_trace *trace);

/* Of fl_scripted_strike: those that began by `until`. */
GArray *fl_traced_strikes(const fl_trace *trace, fl_extent extent, fl_time until);
