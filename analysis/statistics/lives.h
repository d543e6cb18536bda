/* lives.h: how one metric varies from one life of the cluster to the next, which its mean does not say.
 * A life is the common part of some trial, and on top of that the weighted episodes, each striking at its own rate. */
#pragma once

#include <glib.h>

#include "analysis/statistics/interval.h"

typedef struct {
    int32_t stratum;
    double weight, value;
} fl_weighted_value;

typedef struct {
    gboolean is_longest;   /* a life has the largest of its episodes' values, and not their sum */
    GArray *whole;         /* of double: each trial's value */
    GArray *common;        /* likewise, without its uncommon episodes */
    GArray *episodes;      /* of fl_weighted_value, those above 0 */
    const int64_t *counts; /* the episodes of each stratum; NULL for trials alone */
    int stratum_count;
    GArray *months; /* of double: for some trials, the seconds that the common part adds to each month */
    int months_a_trial;
} fl_lives;

/* With no values. It borrows `counts`. */
fl_lives fl_lives_new(gboolean is_longest, const int64_t *counts, int stratum_count);
void fl_lives_clear(fl_lives *lives);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fl_lives, fl_lives_clear)

/* Adds the common part of a trial, or an episode. */
void fl_lives_add(fl_lives *lives, fl_weighted_value part);

/* Of a share of the time: periods of so many months, as lives of their own whose values are seconds. Each has what a
 * trial's common episodes did in it, and the weighted episodes at the rate that it has of them. */
fl_lives fl_periods_of(const fl_lives *lives, int months, double duration_s);

/* The chance that a life's value is above `level`. */
fl_estimate fl_chance_beyond(const fl_lives *lives, double level);

/* The level that one life in so many exceeds. With trials alone, it is one that a trial had. */
double fl_level_of_one_in(const fl_lives *lives, int one_in);

/* The mean of a life's largest value. It needs trials and episodes both. */
fl_estimate fl_mean_of_longest(const fl_lives *lives);

double fl_worst_trial(const fl_lives *lives);
double fl_largest_value(const fl_lives *lives); /* of a trial or an episode */
