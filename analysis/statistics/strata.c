#include "analysis/statistics/strata.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* A family that has used all its chances leaves no room to say how sure that is. */
static const double used_max = 0.999;

typedef struct {
    fl_series *series;
    fl_family family;
    double work;
    double *weights; /* summed, for each policy */
} held;

struct fl_strata {
    int policy_count, group_count, count, family_count;
    held all[];
};

fl_strata *fl_strata_new(int policy_count, int group_count, const fl_family *families, int stratum_count) {
    fl_strata *strata = g_malloc0(sizeof *strata + stratum_count * sizeof(held));
    *strata = (fl_strata){policy_count, group_count, stratum_count, 1};
    for (int index = 0; index < stratum_count; index++) {
        strata->all[index] =
            (held){fl_series_new(policy_count, group_count), families[index], 0, g_new0(double, policy_count)};
        strata->family_count = MAX(strata->family_count, families[index].id + 1);
    }
    return strata;
}

void fl_strata_free(fl_strata *strata) {
    for (int index = 0; index < strata->count; index++) {
        fl_series_free(strata->all[index].series);
        g_free(strata->all[index].weights);
    }
    g_free(strata);
}

void fl_strata_add(fl_strata *strata, int policy, const fl_counted *counted) {
    held *own = &strata->all[CLAMP(counted->stratum, 0, strata->count - 1)];
    own->work += counted->work;
    own->weights[policy] += counted->weight;
    for (int group = FL_WHOLE_CLUSTER; group < strata->group_count; group++) {
        const fl_metrics *metrics = group == FL_WHOLE_CLUSTER ? &counted->part.total : &counted->part.groups[group];
        double values[FL_MEASURE_COUNT];
        for (int metric = 0; metric < FL_METRIC_COUNT; metric++) {
            values[metric] = counted->weight * metrics->values[metric];
        }
        values[FL_METRIC_ACKED] = values[FL_METRIC_COMMIT_LATENCY_MS] = 0; /* no sums over episodes */
        values[FL_MEASURE_P_LOSS] = counted->firsts[group + 1] & FL_FIRST_LOSS ? counted->weight : 0;
        values[FL_MEASURE_P_WIPE] = counted->firsts[group + 1] & FL_FIRST_WIPE ? counted->weight : 0;
        fl_series_add(own->series, policy, group, values);
    }
}

int fl_strata_count(const fl_strata *strata) {
    return strata->count;
}

const fl_series *fl_series_of_stratum(const fl_strata *strata, int stratum) {
    return strata->all[stratum].series;
}

fl_stratum_size fl_size_of_stratum(const fl_strata *strata, int stratum) {
    fl_stratum_size size = {.count = fl_series_count(strata->all[stratum].series), .work = strata->all[stratum].work};
    for (int policy = 0; size.count > 0 && policy < strata->policy_count; policy++) {
        size.rate = fmax(size.rate, strata->all[stratum].weights[policy] / (double)size.count);
    }
    return size;
}

/* `slopes` scales each family, or is NULL. */
static fl_estimate sum_with(const fl_strata *strata, fl_quantity quantity, int first, const double *slopes) {
    g_autofree fl_term *terms = g_new(fl_term, strata->count);
    int count = 0;
    for (int index = first; index < strata->count; index++) {
        const held *own = &strata->all[index];
        if (!fl_series_is_zero(own->series, quantity)) {
            terms[count++] = (fl_term){fl_series_sample(own->series, quantity), slopes ? slopes[own->family.id] : 1,
                                       index == 0 && fl_is_chance(quantity.measure) ? 1 : INFINITY};
        }
    }
    return fl_estimate_sum(terms, count, quantity.against != FL_ALONE);
}

fl_estimate fl_strata_sum(const fl_strata *strata, fl_quantity quantity, int first) {
    return sum_with(strata, quantity, first, NULL);
}

/* Returns -log of the chance of none, and gives how fast that grows with each family's mean. */
static double hazard_of(const fl_strata *strata, fl_quantity quantity, double *slopes) {
    g_autofree fl_family *families = g_new0(fl_family, strata->family_count);
    g_autofree double *means = g_new0(double, strata->family_count);
    for (const held *own = strata->all; own < strata->all + strata->count; own++) {
        if (!fl_series_is_zero(own->series, quantity)) {
            families[own->family.id] = own->family;
            means[own->family.id] += fl_series_sample(own->series, quantity).moments.mean;
        }
    }
    double hazard = 0;
    for (int id = 0; id < strata->family_count; id++) {
        double chances = families[id].chances, used = chances > 0 ? fmin(means[id] / chances, used_max) : 0;
        hazard += chances > 0 ? -chances * log1p(-used) : means[id];
        slopes[id] = 1 / (1 - used);
    }
    return hazard;
}

static fl_estimate chance_from_hazard(double hazard, fl_estimate sum) {
    return (fl_estimate){.mean = -expm1(-hazard) + 0.0,
                         .low = -expm1(-fmax(hazard - (sum.mean - sum.low), 0)) + 0.0,
                         .high = -expm1(-hazard - (sum.high - sum.mean)) + 0.0,
                         .p_value = NAN,
                         .nonzero = sum.nonzero};
}

/* The p-value that the interval's side towards 0 implies. */
static double p_value_of(fl_estimate estimate) {
    double margin = estimate.mean > 0 ? estimate.mean - estimate.low : estimate.high - estimate.mean;
    double score = gsl_cdf_ugaussian_Qinv(FL_SIGNIFICANCE / 2) * fabs(estimate.mean) / margin;
    return estimate.mean == 0 ? 1 : fmax(2 * gsl_cdf_ugaussian_Q(score), FL_P_VALUE_MIN);
}

fl_estimate fl_unpaired_difference(fl_estimate own, fl_estimate other) {
    fl_estimate gap = {.mean = own.mean - other.mean, .nonzero = MAX(own.nonzero, other.nonzero)};
    gap.low = gap.mean - hypot(own.mean - own.low, other.high - other.mean);
    gap.high = gap.mean + hypot(own.high - own.mean, other.mean - other.low);
    gap.p_value = p_value_of(gap);
    return gap;
}

/* The chances are a = 1 - exp(-A) and b = 1 - exp(-B), so a - b = exp(-B) x (1 - exp(-(A - B))). */
static fl_estimate chance_difference(const fl_strata *strata, fl_quantity quantity) {
    g_autofree double *slopes = g_new(double, strata->family_count);
    g_autofree double *other_slopes = g_new(double, strata->family_count);
    const fl_quantity other = {quantity.against, FL_ALONE, quantity.group, quantity.measure};
    const fl_quantity alone = {quantity.policy, FL_ALONE, quantity.group, quantity.measure};
    double own_hazard = hazard_of(strata, alone, slopes);
    double other_hazard = hazard_of(strata, other, other_slopes);
    fl_estimate level = sum_with(strata, other, 0, other_slopes);
    const fl_estimate own = chance_from_hazard(own_hazard, sum_with(strata, alone, 0, slopes));
    const fl_estimate baseline = chance_from_hazard(other_hazard, level);
    for (int id = 0; id < strata->family_count; id++) {
        slopes[id] = fmax(slopes[id], other_slopes[id]);
    }
    fl_estimate paired = sum_with(strata, quantity, 0, slopes);
    double spared = exp(-other_hazard), apart = own_hazard - other_hazard;
    fl_estimate gap = {.mean = spared * -expm1(-apart) + 0.0, .nonzero = paired.nonzero};
    double from_level = fabs(gap.mean) * (level.high - level.low) / 2;
    double low = spared * -expm1(-apart + (paired.mean - paired.low));
    double high = spared * -expm1(-apart - (paired.high - paired.mean));
    /* Where one side loses many times a trial, that count may be far less sure than its chance. So the difference
     * goes no further than the two chances' own ends allow. */
    gap.low = fmax(gap.mean - hypot(gap.mean - low, from_level), own.low - baseline.high);
    gap.high = fmin(gap.mean + hypot(high - gap.mean, from_level), own.high - baseline.low);
    gap.p_value = p_value_of(gap);
    return gap;
}

fl_estimate fl_strata_chance(const fl_strata *strata, fl_quantity quantity) {
    if (quantity.against != FL_ALONE) {
        return chance_difference(strata, quantity);
    }
    g_autofree double *slopes = g_new(double, strata->family_count);
    double hazard = hazard_of(strata, quantity, slopes);
    return chance_from_hazard(hazard, sum_with(strata, quantity, 0, slopes));
}

double fl_strata_least_chance(const fl_strata *strata, fl_quantity quantity) {
    return -expm1(-fl_strata_sum(strata, quantity, 1).low);
}

double fl_strata_rate_unseen(const fl_strata *strata) {
    double most = 0;
    for (int index = 0; index < strata->count; index++) {
        fl_stratum_size size = fl_size_of_stratum(strata, index);
        most = fmax(most, size.rate * fl_chance_unseen(size.count));
    }
    return most;
}
