/* shrink.h: reduces a stored trial to a short scripted scenario that still gives one of its incidents.
 * The same loss is one of the same partition, by the same mechanism. The same outage is that partition's, of the
 * same kind and nearly as long, until the idle time is cut. Up to then, no one fault or partition can be left out,
 * unless `unfinished`. Transactions are kept if the incident needs them, and so is one consumer group, if that
 * partition made it skip, read again or stop committing. */
#pragma once

#include "analysis/explain/story.h"

typedef struct {
    char *scenario;
    int64_t incident;
    int faults_before, faults, partitions_before, partitions;
    double duration_s;
    int hits, seeds; /* how many of the seeds tried give the incident; the scenario has one that does */
    gboolean unfinished, has_group, has_transactions;
} fl_shrunk;

/* `shrunk->scenario` is for g_free. */
gboolean fl_shrink(fl_db *db, const fl_stored_incident *incident, const fl_story *story, fl_shrunk *shrunk,
                   GError **error);

/* A harm to applications, and where to look for the worst of it. */
typedef struct {
    int measure; /* one of consumers, or FL_METRIC_HANGING_TRANSACTIONS */
    int group;   /* or FL_WHOLE_CLUSTER, for whichever came to most harm */
    fl_incident_search search;
    int64_t incident; /* or 0 */
} fl_complaint;

/* Likewise, but keeps that harm, whatever becomes of any partition. */
gboolean fl_shrink_complaint(fl_db *db, const fl_complaint *complaint, fl_shrunk *shrunk, GError **error);
