#include "analysis/statistics/lives.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "analysis/statistics/strata.h"

/* Sums are worked out on this many steps up to the level. */
enum { STEPS = 96, BISECTIONS = 16 };

static const double smallest_share = 1e-15;

static const double *values_of(const GArray *array) {
    return (const double *)(const void *)array->data;
}

fl_lives fl_lives_new(gboolean is_longest, const int64_t *counts, int stratum_count) {
    return (fl_lives){.is_longest = is_longest,
                      .whole = g_array_new(FALSE, FALSE, sizeof(double)),
                      .common = g_array_new(FALSE, FALSE, sizeof(double)),
                      .episodes = g_array_new(FALSE, FALSE, sizeof(fl_weighted_value)),
                      .counts = counts,
                      .stratum_count = stratum_count,
                      .months = g_array_new(FALSE, TRUE, sizeof(double))};
}

void fl_lives_clear(fl_lives *lives) {
    g_array_unref(lives->whole);
    g_array_unref(lives->common);
    g_array_unref(lives->episodes);
    g_array_unref(lives->months);
}

void fl_lives_add(fl_lives *lives, fl_weighted_value part) {
    if (part.stratum == 0) {
        g_array_append_val(lives->common, part.value);
    } else if (part.value > 0 && part.stratum > 0 && part.stratum < lives->stratum_count &&
               lives->counts[part.stratum] > 0) {
        g_array_append_val(lives->episodes, part);
    }
}

fl_lives fl_periods_of(const fl_lives *lives, int months, double duration_s) {
    fl_lives periods = fl_lives_new(FALSE, lives->counts, lives->stratum_count);
    for (guint trial = 0; trial < lives->months->len; trial += (guint)lives->months_a_trial) {
        for (int first = 0; first + months <= lives->months_a_trial; first += months) {
            double seconds = 0;
            for (int month = first; month < first + months; month++) {
                seconds += values_of(lives->months)[trial + (guint)month];
            }
            g_array_append_val(periods.common, seconds);
        }
    }
    for (guint i = 0; i < lives->episodes->len; i++) {
        fl_weighted_value episode = g_array_index(lives->episodes, fl_weighted_value, i);
        episode.weight *= (double)(months * FL_MONTH) / FL_SECOND / duration_s;
        episode.value *= duration_s;
        g_array_append_val(periods.episodes, episode);
    }
    return periods;
}

static double rate_of(const fl_lives *lives, const fl_weighted_value *episode) {
    return episode->weight / (double)lives->counts[episode->stratum];
}

/* Gives the chance that the episodes of a life add up to more than each step, by Panjer's recursion. */
static void sum_episodes(const fl_lives *lives, double level, double beyond[STEPS + 1]) {
    double rates[STEPS + 2] = {0}, too_large = 0, small = 0;
    for (guint i = 0; i < lives->episodes->len; i++) {
        const fl_weighted_value *episode = &g_array_index(lives->episodes, fl_weighted_value, i);
        if (episode->value > level) {
            too_large += rate_of(lives, episode);
        } else if (!lives->is_longest) { /* shared between two steps, so that the mean stays */
            double steps = episode->value / level * STEPS, past = steps - floor(steps);
            rates[(int)steps] += rate_of(lives, episode) * (1 - past);
            rates[(int)steps + 1] += rate_of(lives, episode) * past;
            small += rate_of(lives, episode) * (steps < 1 ? past : 1);
        }
    }
    double exactly[STEPS + 1] = {exp(-small)}, left = -expm1(-small);
    for (int step = 0; step <= STEPS; step++) {
        for (int size = 1; size <= step; size++) {
            exactly[step] += size * rates[size] * exactly[step - size] / step;
        }
        left -= step > 0 ? exactly[step] : 0;
        left = left > smallest_share * small ? left : 0; /* rounding would drown a rarer chance */
        beyond[step] = -expm1(-too_large) + exp(-too_large) * left;
    }
}

/* The chance of going beyond the level, for a life that already has `value`. */
static double beyond_after(const fl_lives *lives, const double beyond[STEPS + 1], double level, double value) {
    return value > level
               ? 1
               : beyond[lives->is_longest || value == 0 ? STEPS : (int)lround((level - value) / level * STEPS)];
}

/* From the chance that episodes go beyond each step, to the chance that they and a common part do. */
static void add_common(const fl_lives *lives, double level, const double beyond[STEPS + 1], double all[STEPS + 1]) {
    double shares[STEPS + 2] = {lives->common->len == 0};
    for (guint i = 0; i < lives->common->len; i++) {
        double value = values_of(lives->common)[i];
        shares[value > level                     ? STEPS + 1
               : lives->is_longest || value == 0 ? 0
                                                 : (int)lround(value / level * STEPS)] += 1.0 / lives->common->len;
    }
    for (int step = 0; step <= STEPS; step++) {
        all[step] = 0;
        for (int own = 0; own <= STEPS + 1; own++) {
            all[step] += shares[own] * (own > step ? 1 : beyond[step - own]);
        }
    }
}

static double composed_mean(const fl_lives *lives, double level, double beyond[STEPS + 1], double all[STEPS + 1]) {
    sum_episodes(lives, level, beyond);
    add_common(lives, level, beyond, all);
    return fmin(all[STEPS], 1);
}

/* `terms` has what each trial and episode adds to the mean, and so gives its interval. */
static fl_estimate with_interval(const fl_lives *lives, double mean, fl_term *terms, double ceiling) {
    for (int stratum = 0; stratum < lives->stratum_count; stratum++) {
        fl_term *term = &terms[stratum];
        fl_sample_add_zeros(&term->sample, stratum > 0 ? lives->counts[stratum] - term->sample.moments.count : 0);
        term->scale = 1;
        term->ceiling = stratum == 0 ? ceiling : INFINITY;
    }
    fl_estimate sum = fl_estimate_sum(terms, lives->stratum_count, false);
    return (fl_estimate){mean, fmax(mean - (sum.mean - sum.low), 0), fmin(mean + (sum.high - sum.mean), ceiling), NAN,
                         sum.nonzero};
}

static fl_estimate composed(const fl_lives *lives, double level) {
    double beyond[STEPS + 1], all[STEPS + 1], chance = composed_mean(lives, level, beyond, all);
    g_autofree fl_term *terms = g_new0(fl_term, lives->stratum_count);
    for (guint i = 0; i < lives->common->len; i++) {
        double added = beyond_after(lives, beyond, level, values_of(lives->common)[i]) - beyond[STEPS];
        fl_sample_add(&terms[0].sample, fmax(added, 0));
    }
    for (guint i = 0; i < lives->episodes->len; i++) {
        const fl_weighted_value *episode = &g_array_index(lives->episodes, fl_weighted_value, i);
        double added = beyond_after(lives, all, level, episode->value) - all[STEPS];
        fl_sample_add(&terms[episode->stratum].sample, episode->weight * fmax(added, 0));
    }
    return with_interval(lives, chance, terms, 1);
}

static fl_estimate of_trials(const fl_lives *lives, double level) {
    fl_sample sample = {0};
    for (guint i = 0; i < lives->whole->len; i++) {
        if (values_of(lives->whole)[i] > level) {
            fl_sample_add(&sample, 1);
        }
    }
    fl_sample_add_zeros(&sample, lives->whole->len - sample.moments.count);
    return fl_estimate_chance(&sample);
}

/* Episodes are put together as if they struck independently. Trials need no such assumption, and overrule it. */
fl_estimate fl_chance_beyond(const fl_lives *lives, double level) {
    fl_estimate exact = of_trials(lives, level);
    if (!lives->counts) {
        return exact;
    }
    fl_estimate own = composed(lives, level);
    gboolean refuted = exact.nonzero >= FL_SEEN_ENOUGH && (own.mean < exact.low || own.mean > exact.high);
    gboolean wider = exact.nonzero > 0 && (own.high - own.low > exact.high - exact.low || own.low == 1);
    return refuted || wider || (own.mean == 0 && lives->whole->len > 1) ? exact : own;
}

double fl_worst_trial(const fl_lives *lives) {
    return lives->whole->len ? gsl_stats_max(values_of(lives->whole), 1, lives->whole->len) : 0;
}

double fl_largest_value(const fl_lives *lives) {
    double largest = fl_worst_trial(lives);
    for (guint i = 0; i < lives->episodes->len; i++) {
        largest = fmax(largest, g_array_index(lives->episodes, fl_weighted_value, i).value);
    }
    return largest;
}

double fl_level_of_one_in(const fl_lives *lives, int one_in) {
    guint trials = lives->whole->len;
    if (!lives->counts || trials / one_in >= FL_SEEN_ENOUGH) {
        g_autoptr(GArray) sorted = g_array_copy(lives->whole);
        return trials ? gsl_stats_select((double *)(void *)sorted->data, 1, trials, trials - 1 - trials / one_in) : NAN;
    }
    double beyond[STEPS + 1], all[STEPS + 1], high = fl_largest_value(lives);
    if (composed_mean(lives, 0, beyond, all) * one_in <= 1) {
        return 0;
    }
    while (composed_mean(lives, high, beyond, all) * one_in > 1) {
        high *= 2;
    }
    double low = high * smallest_share;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = sqrt(low * high);
        *(composed_mean(lives, middle, beyond, all) * one_in > 1 ? &low : &high) = middle;
    }
    return high;
}

static gint smallest_first(gconstpointer left, gconstpointer right) {
    const fl_weighted_value *a = left, *b = right;
    return (a->value > b->value) - (a->value < b->value);
}

/* Sums the chance of going beyond each level, from 0 up. A value adds to the mean what it is above all else. */
fl_estimate fl_mean_of_longest(const fl_lives *lives) {
    g_autoptr(GArray) all = g_array_copy(lives->episodes);
    double rate_beyond = 0;
    for (guint i = 0; i < all->len; i++) {
        rate_beyond += rate_of(lives, &g_array_index(all, fl_weighted_value, i));
    }
    for (guint i = 0; i < lives->common->len; i++) {
        const fl_weighted_value part = {.value = values_of(lives->common)[i]};
        g_array_append_val(all, part);
    }
    g_array_sort(all, smallest_first);
    g_autofree fl_term *terms = g_new0(fl_term, lives->stratum_count);
    double level = 0, above_episodes = 0, above_all = 0;
    for (guint i = 0, trials_within = 0; i < all->len; i++) {
        const fl_weighted_value *next = &g_array_index(all, fl_weighted_value, i);
        double spared = (next->value - level) * exp(-fmax(rate_beyond, 0));
        above_episodes += spared;
        above_all += spared * trials_within / lives->common->len;
        level = next->value;
        fl_sample_add(&terms[next->stratum].sample, next->stratum ? next->weight * above_all : above_episodes);
        rate_beyond -= next->stratum ? rate_of(lives, next) : 0;
        trials_within += next->stratum == 0;
    }
    return with_interval(lives, level - above_all, terms, INFINITY);
}
