/* summary.h: every estimate of a run: each policy's means, and its paired differences from others, for the cluster and
 * for each group of topics. Memory does not grow with trials or episodes.
 * Invariant: the same trials and the same episodes, each added in the same order, give the same bits. */
#pragma once

#include "analysis/statistics/strata.h"

typedef struct {
    int policy_count, group_count;
    fl_time duration;
    gboolean hides_overlaps; /* some faults overlap only by chance, so that a mean loss has no upper end */
    fl_strata *strata;       /* taken over; NULL for trials alone */
    gboolean with_trials;
} fl_summary_shape;

typedef struct fl_summary fl_summary;

fl_summary *fl_summary_new(fl_summary_shape shape);
void fl_summary_free(fl_summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_summary, fl_summary_free)

/* Adds one policy's share of a trial or an episode. Give every policy, from 0. `counted` is NULL without strata. */
void fl_summary_add(fl_summary *summary, int policy, const fl_outcome *whole, const fl_counted *counted);

/* NULL unless the estimates draw on them, which with trials takes two episodes of each stratum. */
const fl_strata *fl_summary_strata(const fl_summary *summary);

/* This may be called between any two trials or episodes. What is unknown is NaN, and an open end is infinite.
 * A difference must be one that fl_is_paired allows. */
fl_estimate fl_summary_of(const fl_summary *summary, fl_quantity quantity);

/* Whether more trials would narrow the estimate by more than more episodes would. */
gboolean fl_summary_wants_trials(const fl_summary *summary, fl_quantity quantity);

static inline fl_estimate fl_summary_estimate(const fl_summary *summary, int policy, int group, int measure) {
    return fl_summary_of(summary, (fl_quantity){policy, FL_ALONE, group, measure});
}

/* The rest is for estimates that are made beside a summary, from the same trials and episodes. */

int64_t fl_summary_trials(const fl_summary *summary); /* the whole ones */

/* The most that a value can be, and how large it could be in a trial if it was 0 in all of them. */
typedef struct {
    double ceiling, at_stake;
} fl_bounds;

fl_estimate fl_difference_of_trials(const fl_sample *differences, const fl_sample *own, fl_bounds bounds);

/* For when no stratum showed anything. `own` is the policy's own sum if this is a difference, and otherwise NULL. */
fl_estimate fl_none_in_strata(double rate_unseen, const fl_estimate *own, fl_bounds bounds);

/* Opens the ends that overlaps which were never played could move. */
fl_estimate fl_allow_for_unplayed(const fl_summary *summary, fl_estimate estimate, int measure, gboolean is_difference);
