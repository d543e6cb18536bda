/* consumers.h: estimates for consumer groups: one policy's, and its paired differences from another. There may be
 * thousands of groups, so these are made once every trial and episode has been played, from what was kept of them.
 * A scope is all the groups together, or one. Together, a share of the time is the average group's, records are summed,
 * and a lag is the greatest. */
#pragma once

#include "analysis/statistics/summary.h"

fl_consumer_metrics fl_all_consumers(const fl_consumer_metrics *each, int count);

/* For each of a trial's first months, each group has two floats: the seconds in which it could not read, and commit. */
enum { FL_MONTHLY_METRICS = 2, FL_CONSUMER_MONTHS_MAX = 120 };

static inline int fl_consumer_month_count(fl_time duration) {
    return (int)MIN(duration / FL_MONTH, FL_CONSUMER_MONTHS_MAX);
}

static inline size_t fl_consumer_month_at(int consumer_count, int month, int group) {
    return ((size_t)month * (size_t)consumer_count + (size_t)group) * FL_MONTHLY_METRICS;
}

/* `group` may be FL_WHOLE_CLUSTER. */
double fl_consumer_month(const float *months, int consumer_count, int month, int group, fl_consumer_metric metric);

/* In place of a stratum: a whole trial, and not its common part. */
enum { FL_WHOLE_LIFE = -1 };

typedef struct {
    int32_t stratum;
    double weight;
    const fl_consumer_metrics *scopes; /* all together first */
} fl_consumer_part;

typedef struct fl_consumer_samples fl_consumer_samples;

/* Borrows the summary, which is complete. */
fl_consumer_samples *fl_consumer_samples_new(const fl_summary *summary, int scope_count);
void fl_consumer_samples_free(fl_consumer_samples *samples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_consumer_samples, fl_consumer_samples_free)

/* `other` is the other policy's share of the same trial or episode, or NULL if no differences are wanted. Whole trials
 * come before episodes. */
void fl_consumer_samples_add(fl_consumer_samples *samples, const fl_consumer_part *own, const fl_consumer_part *other);

/* `records` is how many the scope's groups have to read in a trial. */
fl_estimate fl_consumer_estimate(const fl_consumer_samples *samples, int scope, int measure, gboolean is_difference,
                                 double records);
