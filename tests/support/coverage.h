/* coverage.h: how often the intervals hold the true mean of distributions that are hard for them. */
#pragma once

#include <gsl/gsl_rng.h>

#include "analysis/statistics/interval.h"

typedef struct fl_population fl_population;

struct fl_population {
    const char *name;
    enum { FL_OF_VALUES, FL_OF_DIFFERENCES, FL_OF_CHANCE_DIFFERENCES } kind;
    double (*draw)(const fl_population *, gsl_rng *);
    double shape;
    double mean_drawn;
    double positive, negative; /* the chances that a trial is a draw, or a draw negated; otherwise it is 0 */
    const double *values;      /* real trials to draw from; `shape` counts them */
};

typedef struct {
    double covered;    /* of the runs that were not all zero: those are reported in words, and hold by construction */
    double all_zero;   /* the share of runs */
    double half_width; /* the median, over that of a normal interval from the same trials */
} fl_coverage;

extern const fl_population fl_hard_populations[];
extern const size_t fl_hard_population_count;

const fl_population *fl_hard_population(const char *name);
fl_coverage fl_measure_coverage(const fl_population *population, int trials, int runs);
