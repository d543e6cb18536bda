/* series.h: a sample of every measure, for each policy and for the differences within pairs of policies, for the
 * cluster and for each group. Most are all zero, and those take no memory or time. */
#pragma once

#include <glib.h>

#include "analysis/statistics/sample.h"
#include "sim/cluster/record.h"

/* What is estimated: each fl_metric, and then the chances of any loss and of a wipe. After those come consumer groups'
 * metrics, which no series holds (see consumers.h). With one of those, a `group` is a consumer group. */
enum {
    FL_NO_MEASURE = -1,
    FL_MEASURE_P_LOSS = FL_METRIC_COUNT,
    FL_MEASURE_P_WIPE,
    FL_MEASURE_COUNT,
    FL_MEASURE_CANNOT_READ = FL_MEASURE_COUNT + FL_CONSUMER_CANNOT_READ,
    FL_MEASURE_CANNOT_COMMIT = FL_MEASURE_COUNT + FL_CONSUMER_CANNOT_COMMIT,
    FL_MEASURE_BEHIND = FL_MEASURE_COUNT + FL_CONSUMER_BEHIND,
    FL_MEASURE_REPROCESSED = FL_MEASURE_COUNT + FL_CONSUMER_REPROCESSED,
    FL_MEASURE_SKIPPED = FL_MEASURE_COUNT + FL_CONSUMER_SKIPPED,
    FL_MEASURE_MAX_LAG = FL_MEASURE_COUNT + FL_CONSUMER_MAX_LAG,
    FL_ANY_MEASURE_COUNT = FL_MEASURE_COUNT + FL_CONSUMER_METRIC_COUNT
};

enum { FL_WHOLE_CLUSTER = -1, FL_ALONE = -1 };

const char *fl_measure_name(int measure);
int fl_measure_named(const char *name); /* in any case; or FL_NO_MEASURE */

static inline gboolean fl_is_chance(int measure) {
    return measure == FL_MEASURE_P_LOSS || measure == FL_MEASURE_P_WIPE;
}

static inline gboolean fl_is_of_consumers(int measure) {
    return measure >= FL_MEASURE_COUNT;
}

static inline fl_consumer_metric fl_consumer_metric_of(int measure) {
    return (fl_consumer_metric)(measure - FL_MEASURE_COUNT);
}

/* Of the time; and a count that grows with the length of a trial. */
gboolean fl_is_share(int measure);
gboolean fl_is_running_count(int measure);

/* One policy's values or, unless `against` is FL_ALONE, those less an earlier policy's. */
typedef struct {
    int policy, against;
    int group; /* or FL_WHOLE_CLUSTER */
    int measure;
} fl_quantity;

/* Every policy is paired with the baseline. In a study of a few dozen or fewer, so are every two on what is judged. */
gboolean fl_is_paired(int policy_count, fl_quantity quantity);

typedef struct fl_series fl_series;

fl_series *fl_series_new(int policy_count, int group_count);
void fl_series_free(fl_series *series);

/* Give each policy from 0, and for each the cluster and then every group. */
void fl_series_add(fl_series *series, int policy, int group, const double values[FL_MEASURE_COUNT]);

/* How many times every policy has been added. */
int64_t fl_series_count(const fl_series *series);

gboolean fl_series_is_zero(const fl_series *series, fl_quantity quantity);
fl_sample fl_series_sample(const fl_series *series, fl_quantity quantity);
