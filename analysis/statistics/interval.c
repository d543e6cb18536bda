#include "analysis/statistics/interval.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

#define TAIL_CHANCE (FL_SIGNIFICANCE / 2)
#define Z_SCORE 1.959963984540054

/* Three moments say nothing of a tail further out than this. */
#define P_VALUE_MIN 1e-9

/* Chosen by measured coverage (tests/bench/coverage.c). A tail counts as heavy until the values show otherwise. */
#define PRIOR_HEAVINESS 1.0
#define PRIOR_WEIGHT 2.0
#define REACH 1.25
#define HEAVINESS_MAX 2.0

/* With more successes and failures than this, three moments give the exact interval to four digits of its width. */
enum { EXACT_COUNT_MAX = 1000, BISECTIONS = 60 };

/* The distribution of the mean under the Bayesian bootstrap, which weighs the values by a flat Dirichlet. */
typedef struct {
    double mean, deviation, skewness;
} posterior;

static posterior posterior_with(const fl_sample *sample, double phantom) {
    fl_moments all = sample->moments;
    fl_moments_add(&all, phantom);
    double n = (double)all.count;
    double deviation = sqrt(all.squares / (n * (n + 1)));
    double third = 2 * all.cubes / (n * (n + 1) * (n + 2));
    return (posterior){all.mean, deviation, deviation > 0 ? third / deviation / deviation / deviation : 0};
}

/* Wilson and Hilferty's cube turns a normal score into the quantile of a gamma with the same three moments. */
static double quantile(posterior p, double score) {
    double k = p.skewness / 6;
    double u = score - k;
    return p.mean + p.deviation * (u + k * u * u + k * k * u * u * u / 3);
}

/* The inverse: the normal score at which the quantile is 0. */
static double score_of_zero(posterior p) {
    if (p.deviation == 0) {
        return copysign(INFINITY, -p.mean);
    }
    double k = p.skewness / 6;
    double standard = -p.mean / p.deviation;
    double root = cbrt(1 + 3 * k * standard);
    return k + 3 * standard / (root * root + root + 1);
}

/* A value beyond tail[0], the further the heavier the tail is by Hill's estimator. Values are measured from the
 * sample's other extreme, `origin`; those that lie there, as the zeros of a rare loss do, say nothing of the tail. */
static double beyond(const double *tail, int64_t count, double origin) {
    double evidence = PRIOR_WEIGHT * PRIOR_HEAVINESS;
    double weight = PRIOR_WEIGHT;
    for (int i = 1; i < FL_TAIL_SIZE && i < count && tail[i] > origin; i++) {
        evidence += i * log((tail[i - 1] - origin) / (tail[i] - origin));
        weight++;
    }
    return origin + (tail[0] - origin) * exp(REACH * fmin(evidence / weight, HEAVINESS_MAX));
}

static double smallest(const fl_sample *sample) {
    return -sample->lower_tail[0];
}

static double largest(const fl_sample *sample) {
    return sample->upper_tail[0];
}

static double phantom_above(const fl_sample *sample) {
    return beyond(sample->upper_tail, sample->moments.count, smallest(sample));
}

static double phantom_below(const fl_sample *sample) {
    return -beyond(sample->lower_tail, sample->moments.count, -largest(sample));
}

/* Gives the ends to an estimate. A constant's mean is that constant, whatever rounding did to the sum. */
static fl_estimate with_ends(const fl_sample *sample, double low, double high, double p_value) {
    int64_t count = sample->moments.count;
    fl_estimate estimate = {.mean = NAN, .low = NAN, .high = NAN, .p_value = NAN, .nonzero = sample->nonzero};
    if (count > 0) {
        estimate.mean = largest(sample) == smallest(sample) ? largest(sample) : sample->sum / (double)count;
    }
    if (count > 1) {
        estimate.low = fmin(low, estimate.mean) + 0.0; /* never -0 */
        estimate.high = fmax(high, estimate.mean) + 0.0;
        estimate.p_value = p_value;
    }
    return estimate;
}

static fl_estimate between_phantoms(const fl_sample *sample, double below, double above, gboolean is_difference) {
    posterior lower = posterior_with(sample, below);
    posterior upper = posterior_with(sample, above);
    double one_sided = fmin(gsl_cdf_ugaussian_P(score_of_zero(lower)), gsl_cdf_ugaussian_Q(score_of_zero(upper)));
    return with_ends(sample, fmax(quantile(lower, -Z_SCORE), below), fmin(quantile(upper, Z_SCORE), above),
                     is_difference ? CLAMP(2 * one_sided, P_VALUE_MIN, 1) : NAN);
}

double fl_chance_unseen(int64_t trials) {
    return trials > 0 ? -expm1(log(TAIL_CHANCE) / (double)trials) : 1;
}

fl_estimate fl_estimate_mean(const fl_sample *values, double ceiling, double unseen) {
    if (values->nonzero == 0) {
        return with_ends(values, 0, unseen * fl_chance_unseen(values->moments.count), NAN);
    }
    return between_phantoms(values, fmax(phantom_below(values), 0), fmin(phantom_above(values), ceiling), FALSE);
}

fl_estimate fl_estimate_difference(const fl_sample *differences, double ceiling, double unseen) {
    if (differences->nonzero == 0) {
        double bound = unseen * fl_chance_unseen(differences->moments.count);
        return with_ends(differences, -bound, bound, 1);
    }
    double below = phantom_below(differences);
    double above = phantom_above(differences);
    /* A few differences of one sign do not rule out the other: as in a sign test, it takes six. */
    double typical = differences->absolute_sum / (double)differences->nonzero;
    if (smallest(differences) <= 0) {
        below = fmin(below, -typical);
    }
    if (largest(differences) >= 0) {
        above = fmax(above, typical);
    }
    return between_phantoms(differences, fmax(below, -ceiling), fmin(above, ceiling), TRUE);
}

/* The chance at which `count` or more of `trials` is as unlikely as the interval allows.
 * GSL's own inverse of the beta distribution fails to converge for many trials. */
static double exact_low(double count, double trials) {
    double low = 0;
    double high = count / trials;
    for (int i = 0; count > 0 && i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(gsl_cdf_beta_P(middle, count, trials - count + 1) < TAIL_CHANCE ? &low : &high) = middle;
    }
    return low;
}

fl_estimate fl_estimate_chance(const fl_sample *outcomes) {
    double trials = (double)outcomes->moments.count;
    double count = (double)outcomes->nonzero;
    if (count == 0) {
        return fl_estimate_mean(outcomes, 1, 1);
    }
    if (fmin(count, trials - count) > EXACT_COUNT_MAX) {
        return between_phantoms(outcomes, 0, 1, FALSE);
    }
    return with_ends(outcomes, exact_low(count, trials), 1 - exact_low(trials - count, trials), NAN);
}

fl_estimate fl_estimate_chance_difference(const fl_sample *differences) {
    return differences->nonzero == 0 ? fl_estimate_difference(differences, 1, 1)
                                     : between_phantoms(differences, -1, 1, TRUE);
}
