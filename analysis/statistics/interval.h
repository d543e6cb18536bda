/* interval.h: 95% intervals for a mean, on data that may be skewed, heavy-tailed and mostly zero.
 * The method is the Bayesian bootstrap with one trial more than was run: a phantom, beyond the most extreme value seen,
 * that stands for what the trials may have missed. docs/statistics.md gives the reasons and the measured coverage.
 * Invariant: low <= mean <= high, or both ends are NaN because there are fewer than two trials. */
#pragma once

#include "analysis/statistics/sample.h"

#define FL_SIGNIFICANCE 0.05

typedef struct {
    double mean, low, high;
    double p_value; /* of a difference: two-sided, against no difference, and below 0.05 when the interval excludes 0 */
    int64_t nonzero; /* the trials in which the value was not 0 */
} fl_estimate;

/* The mean of values in [0, ceiling]; `ceiling` may be infinite.
 * If every value was 0, the interval allows for rare trials of size `unseen`. */
fl_estimate fl_estimate_mean(const fl_sample *values, double ceiling, double unseen);

/* The mean of paired differences between two such values, with `unseen` likewise. */
fl_estimate fl_estimate_difference(const fl_sample *differences, double ceiling, double unseen);

/* A chance, from values that are 0 or 1, by Clopper and Pearson's exact method. */
fl_estimate fl_estimate_chance(const fl_sample *outcomes);

/* The difference of two chances, from paired differences that are -1, 0 or 1: only discordant pairs move it. */
fl_estimate fl_estimate_chance_difference(const fl_sample *differences);

/* The most that the chance of something can be, at this confidence, when none of `trials` showed it. */
double fl_chance_unseen(int64_t trials);
