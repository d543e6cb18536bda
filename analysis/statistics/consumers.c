#include "analysis/statistics/consumers.h"

#include <math.h>

enum { METRICS = FL_CONSUMER_METRIC_COUNT };
G_STATIC_ASSERT(FL_CONSUMER_CANNOT_READ == 0 && FL_CONSUMER_CANNOT_COMMIT == 1);

/* With more scopes times strata than this, each group's episodes are one sample, in which each is scaled so that the
 * mean is the sum of the strata's. That counts the differences between strata as chance, and so errs wide. */
enum { STRATIFIED_MAX = 4000, POOL = 1 };

typedef struct {
    fl_sample own[METRICS], differences[METRICS];
} scope_samples;

typedef struct {
    scope_samples *scopes;
    int64_t count;
} stratum_samples;

struct fl_consumer_samples {
    const fl_summary *summary;
    int scope_count, stratified_scopes, stratum_count;
    int64_t episodes;
    double rate_unseen;
    stratum_samples whole, *strata;
    double (*most_lag)[2]; /* for each scope: of any whole trial, under each of the two policies */
};

fl_consumer_metrics fl_all_consumers(const fl_consumer_metrics *each, int count) {
    fl_consumer_metrics all = {0};
    double most_lag = 0;
    for (int group = 0; group < count; group++) {
        for (int metric = 0; metric < METRICS; metric++) {
            all.values[metric] += each[group].values[metric];
        }
        most_lag = MAX(most_lag, each[group].values[FL_CONSUMER_MAX_LAG]);
    }
    for (int metric = 0; count > 0 && metric < METRICS; metric++) {
        all.values[metric] /= fl_is_share(FL_MEASURE_COUNT + metric) ? count : 1;
    }
    all.values[FL_CONSUMER_MAX_LAG] = most_lag;
    return all;
}

double fl_consumer_month(const float *months, int consumer_count, int month, int group, fl_consumer_metric metric) {
    int first = MAX(group, 0), end = group == FL_WHOLE_CLUSTER ? consumer_count : group + 1;
    double sum = 0;
    for (int one = first; one < end; one++) {
        sum += months[fl_consumer_month_at(consumer_count, month, one) + metric];
    }
    return sum / (end - first);
}

fl_consumer_samples *fl_consumer_samples_new(const fl_summary *summary, int scope_count) {
    const fl_strata *strata = fl_summary_strata(summary);
    int stratum_count = strata ? fl_strata_count(strata) : 0;
    fl_consumer_samples *samples = g_new(fl_consumer_samples, 1);
    *samples =
        (fl_consumer_samples){.summary = summary,
                              .scope_count = scope_count,
                              .stratified_scopes = scope_count * stratum_count <= STRATIFIED_MAX ? scope_count : 1,
                              .stratum_count = stratum_count,
                              .rate_unseen = strata ? fl_strata_rate_unseen(strata) : 0,
                              .whole = {g_new0(scope_samples, scope_count), fl_summary_trials(summary)},
                              .strata = g_new(stratum_samples, stratum_count),
                              .most_lag = g_malloc0_n(scope_count, sizeof *samples->most_lag)};
    for (int stratum = 0; stratum < stratum_count; stratum++) {
        samples->strata[stratum] =
            (stratum_samples){g_new0(scope_samples, stratum <= POOL ? scope_count : samples->stratified_scopes),
                              fl_size_of_stratum(strata, stratum).count};
        samples->episodes += stratum > 0 ? samples->strata[stratum].count : 0;
    }
    return samples;
}

void fl_consumer_samples_free(fl_consumer_samples *samples) {
    for (int stratum = 0; stratum < samples->stratum_count; stratum++) {
        g_free(samples->strata[stratum].scopes);
    }
    g_free(samples->strata);
    g_free(samples->most_lag);
    g_free(samples->whole.scopes);
    g_free(samples);
}

static gboolean is_pooled(const fl_consumer_samples *samples, int scope, int stratum) {
    return scope >= samples->stratified_scopes && stratum >= POOL;
}

/* A greatest lag is no sum over episodes. Trials give it up to the most that they saw. Beyond that it is rare, so there
 * an episode counts for its excess. */
static double take_value(const fl_consumer_part *part, int scope, int metric, double *most_lag) {
    double value = part->scopes[scope].values[metric];
    if (metric != FL_CONSUMER_MAX_LAG) {
        return part->weight * value;
    }
    if (part->stratum == FL_WHOLE_LIFE) {
        *most_lag = MAX(*most_lag, value);
        return value;
    }
    return part->stratum > 0 && value > *most_lag ? part->weight * (value - *most_lag) : 0;
}

void fl_consumer_samples_add(fl_consumer_samples *samples, const fl_consumer_part *own, const fl_consumer_part *other) {
    gboolean whole = own->stratum == FL_WHOLE_LIFE;
    if (!whole &&
        (own->stratum < 0 || own->stratum >= samples->stratum_count || !samples->strata[own->stratum].count)) {
        return;
    }
    const stratum_samples *stratum = whole ? &samples->whole : &samples->strata[own->stratum];
    for (int scope = 0; scope < samples->scope_count; scope++) {
        gboolean pooled = is_pooled(samples, scope, own->stratum);
        scope_samples *into = &(pooled ? &samples->strata[POOL] : stratum)->scopes[scope];
        double scale = pooled ? (double)samples->episodes / (double)stratum->count : 1;
        for (int metric = 0; metric < METRICS; metric++) {
            double value = take_value(own, scope, metric, &samples->most_lag[scope][0]);
            double difference = other ? value - take_value(other, scope, metric, &samples->most_lag[scope][1]) : 0;
            if (value != 0) {
                fl_sample_add(&into->own[metric], scale * value);
            }
            if (difference != 0) {
                fl_sample_add(&into->differences[metric], scale * difference);
            }
        }
    }
}

static fl_sample sample_of(const scope_samples *scope, int measure, gboolean is_difference, int64_t count) {
    fl_sample sample = (is_difference ? scope->differences : scope->own)[fl_consumer_metric_of(measure)];
    fl_sample_add_zeros(&sample, count - sample.moments.count);
    return sample;
}

static fl_estimate sum_of(const fl_consumer_samples *samples, int scope, int measure, gboolean is_difference) {
    int count = is_pooled(samples, scope, samples->stratum_count - 1) ? POOL + 1 : samples->stratum_count;
    g_autofree fl_term *terms = g_new(fl_term, count);
    for (int stratum = 0; stratum < count; stratum++) {
        const stratum_samples *own = &samples->strata[stratum];
        int64_t size = is_pooled(samples, scope, stratum) ? samples->episodes : own->count;
        terms[stratum] = (fl_term){sample_of(&own->scopes[scope], measure, is_difference, size), 1, INFINITY};
    }
    return fl_estimate_sum(terms, count, is_difference);
}

static fl_estimate from_trials(const fl_consumer_samples *samples, int scope, int measure, gboolean is_difference,
                               fl_bounds bounds) {
    const scope_samples *whole = &samples->whole.scopes[scope];
    const fl_sample own = sample_of(whole, measure, FALSE, samples->whole.count);
    const fl_sample differences = sample_of(whole, measure, TRUE, samples->whole.count);
    return is_difference ? fl_difference_of_trials(&differences, &own, bounds)
                         : fl_estimate_mean(&own, bounds.ceiling, bounds.at_stake);
}

static fl_estimate greatest_lag(const fl_consumer_samples *samples, int scope, gboolean is_difference,
                                fl_estimate excess) {
    double most = fmax(samples->most_lag[scope][0], is_difference ? samples->most_lag[scope][1] : 0);
    const fl_estimate within = from_trials(samples, scope, FL_MEASURE_MAX_LAG, is_difference, (fl_bounds){most, most});
    if (excess.nonzero == 0) {
        return within;
    }
    fl_estimate sum =
        fl_unpaired_difference(within, (fl_estimate){-excess.mean, -excess.high, -excess.low, NAN, excess.nonzero});
    sum.p_value = is_difference ? sum.p_value : NAN;
    return sum;
}

static fl_estimate from_strata(const fl_consumer_samples *samples, int scope, int measure, gboolean is_difference,
                               fl_bounds bounds) {
    fl_estimate sum = sum_of(samples, scope, measure, is_difference);
    if (measure == FL_MEASURE_MAX_LAG &&
        (sum.nonzero > 0 || samples->most_lag[scope][0] + samples->most_lag[scope][1] > 0)) {
        return greatest_lag(samples, scope, is_difference, sum);
    }
    if (sum.nonzero == 0) {
        const fl_estimate own = sum_of(samples, scope, measure, FALSE);
        return fl_none_in_strata(samples->rate_unseen, is_difference ? &own : NULL, bounds);
    }
    sum.high = fmax(fmin(sum.high, bounds.ceiling), sum.mean);
    return sum;
}

fl_estimate fl_consumer_estimate(const fl_consumer_samples *samples, int scope, int measure, gboolean is_difference,
                                 double records) {
    const fl_bounds bounds = fl_is_share(measure) ? (fl_bounds){1, 1} : (fl_bounds){INFINITY, records};
    fl_estimate estimate =
        (samples->stratum_count ? from_strata : from_trials)(samples, scope, measure, is_difference, bounds);
    return fl_allow_for_unplayed(samples->summary, estimate, measure, is_difference);
}
