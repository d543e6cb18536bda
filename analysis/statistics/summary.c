#include "analysis/statistics/summary.h"

#include <math.h>
#include <string.h>

/* Trials that expect fewer of a stratum's episodes than this may well have met none. */
enum { SELDOM_MET = 3 };

struct fl_summary {
    fl_summary_shape shape;
    fl_series *trials;
    fl_metrics *steady; /* without trials, for each policy and scope: what one episode says of records and latency */
};

static const fl_estimate unknown = {.mean = NAN, .low = NAN, .high = NAN, .p_value = NAN};

fl_summary *fl_summary_new(fl_summary_shape shape) {
    fl_summary *summary = g_new(fl_summary, 1);
    *summary = (fl_summary){shape, fl_series_new(shape.policy_count, shape.group_count),
                            g_new0(fl_metrics, (size_t)shape.policy_count * (shape.group_count + 1))};
    return summary;
}

void fl_summary_free(fl_summary *summary) {
    if (summary) {
        g_clear_pointer(&summary->shape.strata, fl_strata_free);
        fl_series_free(summary->trials);
        g_free(summary->steady);
        g_free(summary);
    }
}

static double *steady_of(const fl_summary *summary, int policy, int group) {
    return summary->steady[(size_t)policy * (summary->shape.group_count + 1) + group + 1].values;
}

void fl_summary_add(fl_summary *summary, int policy, const fl_outcome *whole, const fl_counted *counted) {
    if (counted) {
        fl_strata_add(summary->shape.strata, policy, counted);
    }
    for (int group = FL_WHOLE_CLUSTER; group < summary->shape.group_count; group++) {
        const double *metrics = group == FL_WHOLE_CLUSTER ? whole->total.values : whole->groups[group].values;
        double values[FL_MEASURE_COUNT], *steady = steady_of(summary, policy, group);
        if (!counted || counted->stratum == 0) {
            memcpy(values, metrics, sizeof(fl_metrics));
            values[FL_MEASURE_P_LOSS] = metrics[FL_METRIC_LOST] > 0;
            values[FL_MEASURE_P_WIPE] = metrics[FL_METRIC_WIPES] > 0;
            fl_series_add(summary->trials, policy, group, values);
        }
        steady[FL_METRIC_ACKED] = fmax(steady[FL_METRIC_ACKED], metrics[FL_METRIC_ACKED] + metrics[FL_METRIC_FAILED]);
        steady[FL_METRIC_ELECTIONS] = fmax(steady[FL_METRIC_ELECTIONS], metrics[FL_METRIC_ELECTIONS]);
        steady[FL_METRIC_COMMIT_LATENCY_MS] =
            fmax(steady[FL_METRIC_COMMIT_LATENCY_MS], metrics[FL_METRIC_COMMIT_LATENCY_MS]);
    }
}

static gboolean has_tried_all(const fl_strata *strata) {
    for (int stratum = fl_strata_count(strata) - 1; stratum > 0; stratum--) {
        if (fl_series_count(fl_series_of_stratum(strata, stratum)) < 2) {
            return FALSE;
        }
    }
    return TRUE;
}

const fl_strata *fl_summary_strata(const fl_summary *summary) {
    const fl_strata *strata = summary->shape.strata;
    return strata && (!summary->shape.with_trials || has_tried_all(strata)) ? strata : NULL;
}

static double ceiling_of(const fl_summary *summary, int measure) {
    if (measure == FL_METRIC_LONGEST_OUTAGE_S) {
        return (double)summary->shape.duration / FL_SECOND;
    }
    return fl_is_chance(measure) || fl_is_share(measure) ? 1 : INFINITY;
}

/* How large a measure could be in a trial, when it was 0 in all of them: everything that was at stake. */
static double at_stake(const fl_summary *summary, fl_quantity quantity) {
    const double *steady = steady_of(summary, quantity.policy, quantity.group);
    switch (quantity.measure) {
    case FL_METRIC_COMMIT_LATENCY_MS:
        return 0; /* the settings fix it, and no fault moves it */
    case FL_METRIC_ELECTIONS:
    case FL_METRIC_UNCLEAN_ELECTIONS:
    case FL_METRIC_LAST_KNOWN_ELECTIONS:
    case FL_METRIC_CHANGES:
    case FL_METRIC_WIPES:
    case FL_METRIC_HANGING_TRANSACTIONS:
        return fmax(1, steady[FL_METRIC_ELECTIONS]);
    default:
        return isinf(ceiling_of(summary, quantity.measure)) ? steady[FL_METRIC_ACKED]
                                                            : ceiling_of(summary, quantity.measure);
    }
}

/* How far a metric moves when it moves: its deviation if it varies evenly, the size of an event if it is mostly 0. */
static double swing(const fl_moments *moments) {
    return moments->squares > 0
               ? fmax(sqrt(moments->squares / (double)moments->count), fabs(moments->cubes) / moments->squares)
               : 0;
}

static fl_quantity alone(fl_quantity quantity, int policy) {
    return (fl_quantity){policy, FL_ALONE, quantity.group, quantity.measure};
}

fl_estimate fl_difference_of_trials(const fl_sample *differences, const fl_sample *own, fl_bounds bounds) {
    return fl_estimate_difference(differences, bounds.ceiling,
                                  own->nonzero > 0 ? swing(&own->moments) : bounds.at_stake);
}

static fl_bounds bounds_of(const fl_summary *summary, fl_quantity quantity) {
    return (fl_bounds){ceiling_of(summary, quantity.measure), at_stake(summary, quantity)};
}

static fl_estimate from_trials(const fl_summary *summary, fl_quantity quantity) {
    const fl_sample sample = fl_series_sample(summary->trials, quantity);
    const fl_bounds bounds = bounds_of(summary, quantity);
    if (quantity.against == FL_ALONE) {
        return fl_is_chance(quantity.measure) ? fl_estimate_chance(&sample)
                                              : fl_estimate_mean(&sample, bounds.ceiling, bounds.at_stake);
    }
    if (fl_is_chance(quantity.measure)) {
        return fl_estimate_chance_difference(&sample);
    }
    const fl_sample own = fl_series_sample(summary->trials, alone(quantity, quantity.policy));
    return fl_difference_of_trials(&sample, &own, bounds);
}

/* Where the policies' own values did vary, a difference is as unsure as one episode is. */
fl_estimate fl_none_in_strata(double rate_unseen, const fl_estimate *own, fl_bounds bounds) {
    double bound = fmin(rate_unseen, 1) * bounds.at_stake;
    if (!own) {
        return (fl_estimate){.high = bound, .p_value = NAN};
    }
    bound = own->nonzero > 0 ? fmin(own->mean, bounds.ceiling) * fl_chance_unseen(own->nonzero) : bound;
    return (fl_estimate){.low = -bound + 0.0, .high = bound, .p_value = 1};
}

static fl_estimate none_seen(const fl_summary *summary, const fl_strata *strata, fl_quantity quantity) {
    const fl_estimate own = fl_strata_sum(strata, alone(quantity, quantity.policy), 0);
    return fl_none_in_strata(fl_strata_rate_unseen(strata), quantity.against == FL_ALONE ? NULL : &own,
                             bounds_of(summary, quantity));
}

/* Whole trials give a chance exactly, and where loss is common they give it better. */
static gboolean trials_know_better(const fl_summary *summary, const fl_strata *strata, fl_quantity quantity) {
    fl_estimate exact = from_trials(summary, quantity), composed = fl_strata_chance(strata, quantity);
    gboolean refuted = exact.nonzero >= FL_SEEN_ENOUGH && (composed.low > exact.high || composed.high < exact.low);
    return exact.nonzero > 0 && (refuted || composed.nonzero == 0 || exact.mean == 1 ||
                                 exact.high - exact.low < composed.high - composed.low);
}

static fl_estimate chance_alone(const fl_summary *summary, const fl_strata *strata, fl_quantity quantity) {
    if (trials_know_better(summary, strata, quantity)) {
        fl_estimate exact = from_trials(summary, quantity);
        /* That a few trials all lost says little, but a loss is at least as likely as the episodes make it. */
        exact.low = exact.mean == 1 ? fmax(exact.low, fl_strata_least_chance(strata, quantity)) : exact.low;
        return exact;
    }
    fl_estimate chance = fl_strata_chance(strata, quantity);
    return chance.nonzero > 0 ? chance : none_seen(summary, strata, quantity);
}

static fl_estimate chance_difference(const fl_summary *summary, const fl_strata *strata, fl_quantity quantity) {
    const fl_quantity own = alone(quantity, quantity.policy), other = alone(quantity, quantity.against);
    int exact = trials_know_better(summary, strata, own) + trials_know_better(summary, strata, other);
    if (exact == 2) {
        return from_trials(summary, quantity);
    }
    if (exact == 1) {
        return fl_unpaired_difference(chance_alone(summary, strata, own), chance_alone(summary, strata, other));
    }
    fl_estimate gap = fl_strata_chance(strata, quantity);
    return gap.nonzero > 0 ? gap : none_seen(summary, strata, quantity);
}

static fl_estimate summed(const fl_summary *summary, const fl_strata *strata, fl_quantity quantity) {
    fl_estimate sum = fl_strata_sum(strata, quantity, 0);
    if (sum.nonzero == 0) {
        return none_seen(summary, strata, quantity);
    }
    sum.high = fmax(fmin(sum.high, ceiling_of(summary, quantity.measure)), sum.mean);
    return sum;
}

/* Records acknowledged are those offered, less those that failed. */
static fl_estimate acked(const fl_summary *summary, const fl_strata *strata, fl_quantity quantity) {
    double offered = steady_of(summary, quantity.policy, quantity.group)[FL_METRIC_ACKED];
    offered -= quantity.against == FL_ALONE ? 0 : steady_of(summary, quantity.against, quantity.group)[FL_METRIC_ACKED];
    quantity.measure = FL_METRIC_FAILED;
    fl_estimate failed = summed(summary, strata, quantity);
    return (fl_estimate){offered - failed.mean, offered - failed.high, offered - failed.low,
                         offered == 0 || quantity.against == FL_ALONE ? failed.p_value : FL_P_VALUE_MIN,
                         offered == 0 ? failed.nonzero : MAX(failed.nonzero, fl_series_count(summary->trials) + 1)};
}

static fl_estimate latency(const fl_summary *summary, fl_quantity quantity) {
    double value = steady_of(summary, quantity.policy, quantity.group)[quantity.measure];
    value -= quantity.against == FL_ALONE ? 0 : steady_of(summary, quantity.against, quantity.group)[quantity.measure];
    return (fl_estimate){value, value, value,
                         quantity.against == FL_ALONE ? NAN
                         : value == 0                 ? 1
                                                      : FL_P_VALUE_MIN,
                         value != 0};
}

/* The longest of a trial's outages is no sum over its episodes, so trials give it. The episodes that they would seldom
 * meet can add no more than their own sum. */
static fl_estimate longest_outage(const fl_summary *summary, const fl_strata *strata, fl_quantity quantity) {
    fl_estimate longest = from_trials(summary, quantity);
    for (int stratum = 1; stratum < fl_strata_count(strata); stratum++) {
        if (fl_size_of_stratum(strata, stratum).rate * (double)fl_series_count(summary->trials) < SELDOM_MET) {
            double more = fl_series_sample(fl_series_of_stratum(strata, stratum), quantity).moments.mean;
            *(more > 0 ? &longest.high : &longest.low) += more;
        }
    }
    longest.p_value =
        longest.low <= 0 && longest.high >= 0 && longest.p_value < FL_SIGNIFICANCE ? FL_SIGNIFICANCE : longest.p_value;
    return longest;
}

static fl_estimate from_strata(const fl_summary *summary, const fl_strata *strata, fl_quantity quantity) {
    gboolean with_trials = summary->shape.with_trials;
    switch (quantity.measure) {
    case FL_METRIC_LONGEST_OUTAGE_S:
        return with_trials ? longest_outage(summary, strata, quantity) : unknown;
    case FL_METRIC_COMMIT_LATENCY_MS:
        return with_trials ? from_trials(summary, quantity) : latency(summary, quantity);
    case FL_METRIC_ACKED:
        return acked(summary, strata, quantity);
    case FL_MEASURE_P_LOSS:
    case FL_MEASURE_P_WIPE:
        return (quantity.against == FL_ALONE ? chance_alone : chance_difference)(summary, strata, quantity);
    default:
        return summed(summary, strata, quantity);
    }
}

static fl_estimate left_open(fl_estimate estimate, gboolean is_difference) {
    if (!isnan(estimate.high)) {
        estimate.high = INFINITY;
        estimate.low = is_difference ? -INFINITY : estimate.low;
        estimate.p_value = is_difference ? 1 : NAN;
    }
    return estimate;
}

static gboolean comes_mostly_of_disasters(int measure) {
    return measure == FL_METRIC_LOST || measure == FL_METRIC_LOST_READABLE || measure == FL_MEASURE_REPROCESSED ||
           measure == FL_MEASURE_SKIPPED || measure == FL_MEASURE_MAX_LAG;
}

fl_estimate fl_allow_for_unplayed(const fl_summary *summary, fl_estimate estimate, int measure,
                                  gboolean is_difference) {
    gboolean untried = summary->shape.strata && !has_tried_all(summary->shape.strata);
    if (untried && !summary->shape.with_trials) { /* and no trials to stand in */
        estimate = left_open(estimate, is_difference);
        double ceiling = ceiling_of(summary, measure);
        estimate.high = estimate.high > ceiling ? ceiling : estimate.high;
        estimate.low = estimate.low < -ceiling ? -ceiling : estimate.low;
        return estimate;
    }
    /* With none seen, the upper end already allows for losing everything. */
    return comes_mostly_of_disasters(measure) && estimate.nonzero > 0 && (untried || summary->shape.hides_overlaps)
               ? left_open(estimate, is_difference)
               : estimate;
}

fl_estimate fl_summary_of(const fl_summary *summary, fl_quantity quantity) {
    const fl_strata *strata = fl_summary_strata(summary);
    return fl_allow_for_unplayed(summary,
                                 strata ? from_strata(summary, strata, quantity) : from_trials(summary, quantity),
                                 quantity.measure, quantity.against != FL_ALONE);
}

int64_t fl_summary_trials(const fl_summary *summary) {
    return fl_series_count(summary->trials);
}

gboolean fl_summary_wants_trials(const fl_summary *summary, fl_quantity quantity) {
    const fl_strata *strata = fl_summary_strata(summary);
    if (!strata || (fl_is_chance(quantity.measure) && trials_know_better(summary, strata, quantity))) {
        return TRUE;
    }
    fl_estimate all = fl_strata_sum(strata, quantity, 0), episodes = fl_strata_sum(strata, quantity, 1);
    return all.high - all.low > G_SQRT2 * (episodes.high - episodes.low);
}
