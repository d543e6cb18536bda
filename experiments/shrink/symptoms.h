/* symptoms.h: which harm to applications a shrunk scenario is to keep. */
#pragma once

#include "experiments/shrink/shrink.h"
#include "experiments/shrink/trace.h"

/* The trial that had most of it; failing any, the episode that adds most to its mean. */
gboolean fl_find_worst_trial(fl_db *db, const fl_complaint *complaint, fl_stored_trial *found, GError **error);

/* The largest that answers the complaint, or NULL. */
const fl_symptom *fl_worst_symptom(const fl_trace *trace, const fl_complaint *complaint);

/* The gravest that the traced partition had a part in, in this incident, and that its own outage does not tell; or
 * NULL. */
const fl_symptom *fl_gravest_symptom(const fl_trace *trace, int32_t incident);

/* Whether the topic's partitions could have a part in it. */
bool fl_bears_on(const fl_cluster *cluster, int32_t topic, const fl_symptom *symptom);
