/* shrink.h: reduces a stored trial to a short scripted scenario that still gives one of its incidents.
 * The same loss is one of the same partition, by the same mechanism. The same outage is that partition's, of the
 * same kind and nearly as long, until the idle time is cut. Up to then, no one fault or partition can be left out,
 * unless `unfinished`. */
#pragma once

#include "analysis/explain/story.h"

typedef struct {
    char *scenario;
    int faults_before, faults, partitions_before, partitions;
    double duration_s;
    int hits, seeds; /* how many of the seeds tried give the incident; the scenario has one that does */
    gboolean unfinished;
} fl_shrunk;

/* `shrunk->scenario` is for g_free. */
gboolean fl_shrink(fl_db *db, const fl_stored_incident *incident, const fl_story *story, fl_shrunk *shrunk,
                   GError **error);
