#include "tests/support/coverage.h"

#include <glib.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

static double normal(const fl_population *population, gsl_rng *rng) {
    return population->mean_drawn + gsl_ran_gaussian_ziggurat(rng, population->shape);
}

static double exponential(const fl_population *population, gsl_rng *rng) {
    return gsl_ran_exponential(rng, population->mean_drawn);
}

static double poisson(const fl_population *population, gsl_rng *rng) {
    return gsl_ran_poisson(rng, population->mean_drawn);
}

static double lognormal(const fl_population *population, gsl_rng *rng) {
    double sigma = population->shape;
    return population->mean_drawn * exp(gsl_ran_gaussian_ziggurat(rng, sigma) - sigma * sigma / 2);
}

static double pareto(const fl_population *population, gsl_rng *rng) {
    double alpha = population->shape;
    return gsl_ran_pareto(rng, alpha, population->mean_drawn * (alpha - 1) / alpha);
}

/* Small losses, and now and then one that is `shape` times as large and makes up most of the mean. */
static double hidden_disaster(const fl_population *population, gsl_rng *rng) {
    return gsl_ran_exponential(rng, gsl_rng_uniform(rng) < 1 / population->shape ? 9 * population->shape : 1);
}

static double constant(const fl_population *population, gsl_rng *rng) {
    (void)rng;
    return population->mean_drawn;
}

const fl_population fl_hard_populations[] = {
    {"normal", FL_OF_VALUES, normal, 10, 100, 1, 0, NULL},
    {"exponential", FL_OF_VALUES, exponential, 0, 1, 1, 0, NULL},
    {"Poisson, mean 2", FL_OF_VALUES, poisson, 0, 2, 1, 0, NULL},
    {"Poisson, mean 0.02", FL_OF_VALUES, poisson, 0, 0.02, 1, 0, NULL},
    {"lognormal, sigma 1", FL_OF_VALUES, lognormal, 1, 1e6, 1, 0, NULL},
    {"lognormal, sigma 2", FL_OF_VALUES, lognormal, 2, 1e6, 1, 0, NULL},
    {"90% zero, lognormal 2", FL_OF_VALUES, lognormal, 2, 1e9, 0.1, 0, NULL},
    {"99% zero, lognormal 1", FL_OF_VALUES, lognormal, 1, 1e9, 0.01, 0, NULL},
    {"99% zero, lognormal 2", FL_OF_VALUES, lognormal, 2, 1e9, 0.01, 0, NULL},
    {"90% zero, lognormal 3", FL_OF_VALUES, lognormal, 3, 1e9, 0.1, 0, NULL},
    {"Pareto, alpha 2.5", FL_OF_VALUES, pareto, 2.5, 1, 1, 0, NULL},
    {"Pareto, alpha 1.5", FL_OF_VALUES, pareto, 1.5, 1, 1, 0, NULL},
    {"90% zero, Pareto 1.2", FL_OF_VALUES, pareto, 1.2, 1, 0.1, 0, NULL},
    {"1 in 1,000 holds 90% of the mean", FL_OF_VALUES, hidden_disaster, 1000, 9.999, 1, 0, NULL},
    {"paired: normal", FL_OF_DIFFERENCES, normal, 1, 0.3, 1, 0, NULL},
    {"paired: 5% up, 5% down, lognormal 2", FL_OF_DIFFERENCES, lognormal, 2, 1e9, 0.05, 0.05, NULL},
    {"paired: 9% up, 1% down, lognormal 2", FL_OF_DIFFERENCES, lognormal, 2, 1e9, 0.09, 0.01, NULL},
    {"paired: 10% down, lognormal 1", FL_OF_DIFFERENCES, lognormal, 1, 1e9, 0, 0.1, NULL},
    {"paired p_loss: 2% up, 2% down", FL_OF_CHANCE_DIFFERENCES, constant, 0, 1, 0.02, 0.02, NULL},
    {"paired p_loss: 30% up, 1% down", FL_OF_CHANCE_DIFFERENCES, constant, 0, 1, 0.3, 0.01, NULL},
};
const size_t fl_hard_population_count = G_N_ELEMENTS(fl_hard_populations);

const fl_population *fl_hard_population(const char *name) {
    for (size_t i = 0; i < fl_hard_population_count; i++) {
        if (strcmp(fl_hard_populations[i].name, name) == 0) {
            return &fl_hard_populations[i];
        }
    }
    return NULL;
}

static fl_sample draw_sample(const fl_population *population, int trials, gsl_rng *rng) {
    fl_sample sample = {0};
    for (int i = 0; i < trials; i++) {
        double u = gsl_rng_uniform(rng);
        double value = u < population->positive + population->negative ? population->draw(population, rng) : 0;
        fl_sample_add(&sample, u < population->positive ? value : -value);
    }
    return sample;
}

static fl_estimate estimate_of(const fl_population *population, const fl_sample *sample) {
    if (population->kind == FL_OF_CHANCE_DIFFERENCES) {
        return fl_estimate_chance_difference(sample);
    }
    return population->kind == FL_OF_VALUES ? fl_estimate_mean(sample, INFINITY, 0)
                                            : fl_estimate_difference(sample, INFINITY, 0);
}

fl_coverage fl_measure_coverage(const fl_population *population, int trials, int runs) {
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_taus2);
    gsl_rng_set(rng, g_str_hash(population->name) + (unsigned)trials);
    double truth = population->mean_drawn * (population->positive - population->negative);
    g_autofree double *widths = g_new(double, runs);
    int counted = 0;
    int covered = 0;
    for (int run = 0; run < runs; run++) {
        fl_sample sample = draw_sample(population, trials, rng);
        if (sample.nonzero > 0) {
            fl_estimate estimate = estimate_of(population, &sample);
            double standard_error = sqrt(sample.moments.squares / (trials - 1) / trials);
            covered += estimate.low <= truth && truth <= estimate.high;
            widths[counted++] = standard_error > 0 ? (estimate.high - estimate.low) / 2 / (1.96 * standard_error) : 1;
        }
    }
    gsl_rng_free(rng);
    return (fl_coverage){.covered = counted > 0 ? (double)covered / counted : NAN,
                         .all_zero = 1 - (double)counted / runs,
                         .half_width = gsl_stats_median(widths, 1, (size_t)counted)};
}
