/* laps.h: sums the laps of one trial that count towards the estimates. */
#pragma once

#include "analysis/statistics/consumers.h"
#include "sim/cluster/cluster.h"

typedef struct fl_laps fl_laps;

/* An earlier lap adds nothing, but a loss in it is the trial's first. */
typedef enum { FL_LAP_IGNORED, FL_LAP_EARLIER, FL_LAP_COUNTED } fl_lap_role;

/* In a cluster that is `never_untroubled`, the model sees one long incident, so each lap stands for one instead. */
fl_laps *fl_laps_new(const fl_cluster *cluster, fl_time duration, gboolean never_untroubled);
void fl_laps_free(fl_laps *laps);

/* Only a whole trial has months. */
void fl_laps_clear(fl_laps *laps, gboolean with_months);

/* `span` gives the lap's start, the end of its trouble and its first fault. */
void fl_laps_add(fl_laps *laps, const fl_outcome *lap, const fl_incident *span, fl_lap_role role);

/* Sets the `part` and `firsts` of `counted`, until the next clear. `outcome` is the trial's, or NULL if none was
 * played. For an episode, `faultless` has the metrics of a life with no fault, for the cluster and then each group. */
void fl_laps_close(fl_laps *laps, const fl_outcome *outcome, const fl_metrics *faultless, fl_counted *counted);
