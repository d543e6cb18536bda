#include "analysis/statistics/weighted.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* Between means this close, the chance is nearly a straight line in them. */
static const double straight_within = 0.05;

/* The p-value that the interval's side towards 0 implies. */
static double p_value_of(fl_estimate estimate) {
    double margin = estimate.mean > 0 ? estimate.mean - estimate.low : estimate.high - estimate.mean;
    double score = gsl_cdf_ugaussian_Qinv(FL_SIGNIFICANCE / 2) * fabs(estimate.mean) / margin;
    return estimate.mean == 0 ? 1 : 2 * gsl_cdf_ugaussian_Q(score);
}

fl_estimate fl_allow_for_weights(fl_estimate estimate, double level) {
    if (estimate.nonzero == 0 || isnan(estimate.low)) {
        return estimate;
    }
    double allowance = FL_WEIGHTED_TOLERANCE * level;
    estimate.low = estimate.mean - hypot(estimate.mean - estimate.low, allowance);
    estimate.high = estimate.mean + hypot(estimate.high - estimate.mean, allowance);
    if (isnan(estimate.p_value)) {
        estimate.low = fmax(estimate.low, 0);
    } else {
        estimate.p_value = fmax(estimate.p_value, p_value_of(estimate));
    }
    return estimate;
}

fl_estimate fl_chance_of_any(fl_estimate spells) {
    return (fl_estimate){.mean = -expm1(-spells.mean),
                         .low = -expm1(-spells.low),
                         .high = -expm1(-spells.high),
                         .p_value = NAN,
                         .nonzero = spells.nonzero};
}

fl_estimate fl_chance_of_any_difference(fl_estimate own, fl_estimate baseline, fl_estimate difference) {
    fl_estimate a = fl_chance_of_any(own);
    fl_estimate b = fl_chance_of_any(baseline);
    fl_estimate gap = difference;
    gap.mean = a.mean - b.mean;
    if (fmax(-difference.low, difference.high) < straight_within || difference.nonzero == 0) {
        double slope = exp(-fmin(own.mean, baseline.mean));
        gap.low = fmax(gap.mean - slope * (difference.mean - difference.low), -1);
        gap.high = fmin(gap.mean + slope * (difference.high - difference.mean), 1);
    } else if (!isnan(difference.low)) {
        /* As if the two were independent, which is too wide if anything. */
        gap.low = gap.mean - hypot(a.mean - a.low, b.high - b.mean);
        gap.high = gap.mean + hypot(a.high - a.mean, b.mean - b.low);
    }
    if (!isnan(difference.p_value)) {
        gap.p_value = fmax(difference.p_value, p_value_of(gap));
    }
    /* Two chances that are both certain do not differ, however their spells did. */
    gap.nonzero = a.low == 1 && b.low == 1 ? 0 : gap.nonzero;
    return gap;
}
