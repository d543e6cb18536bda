#include "analysis/statistics/series.h"

#include <string.h>

enum { ALL_PAIRED_MAX = 32 };

/* Of one policy or pair, and one scope. */
typedef struct {
    fl_sample *samples[FL_MEASURE_COUNT];
} row;

struct fl_series {
    int policy_count, scope_count;
    size_t row_count;
    int64_t count;
    row **rows;
    double *latest; /* what later policies are paired with */
};

static const fl_metric_info *info_of(int measure) {
    return fl_is_of_consumers(measure) ? &fl_consumer_metric_infos[fl_consumer_metric_of(measure)]
                                       : &fl_metric_infos[measure];
}

const char *fl_measure_name(int measure) {
    return measure == FL_MEASURE_P_LOSS ? "p_loss" : measure == FL_MEASURE_P_WIPE ? "p_wipe" : info_of(measure)->name;
}

int fl_measure_named(const char *name) {
    int measure = name ? FL_ANY_MEASURE_COUNT - 1 : FL_NO_MEASURE;
    while (measure > FL_NO_MEASURE && g_ascii_strcasecmp(name, fl_measure_name(measure)) != 0) {
        measure--;
    }
    return measure;
}

gboolean fl_is_share(int measure) {
    return !fl_is_chance(measure) && info_of(measure)->unit == FL_UNIT_SHARE;
}

gboolean fl_is_running_count(int measure) {
    return !fl_is_chance(measure) && info_of(measure)->unit == FL_UNIT_COUNT && measure != FL_MEASURE_MAX_LAG;
}

static int paired_count(int policy_count) {
    return policy_count <= ALL_PAIRED_MAX ? MAX(policy_count - 1, 1) : 1;
}

static gboolean is_judged(int measure) {
    return fl_is_chance(measure) || measure == FL_METRIC_UNWRITABLE || measure == FL_METRIC_UNREADABLE ||
           measure == FL_METRIC_FAILED || measure == FL_METRIC_LOST || measure == FL_METRIC_HANGING_TRANSACTIONS;
}

gboolean fl_is_paired(int policy_count, fl_quantity quantity) {
    return quantity.against < quantity.policy &&
           (quantity.against == 0 || (quantity.against < paired_count(policy_count) && is_judged(quantity.measure)));
}

fl_series *fl_series_new(int policy_count, int group_count) {
    fl_series *series = g_new0(fl_series, 1);
    series->policy_count = policy_count;
    series->scope_count = group_count + 1;
    series->row_count = (size_t)(paired_count(policy_count) + 1) * policy_count * series->scope_count;
    series->rows = g_new0(row *, series->row_count);
    series->latest = g_new(double, (size_t)paired_count(policy_count) * series->scope_count * FL_MEASURE_COUNT);
    return series;
}

void fl_series_free(fl_series *series) {
    for (size_t index = 0; index < series->row_count; index++) {
        for (int measure = 0; series->rows[index] && measure < FL_MEASURE_COUNT; measure++) {
            g_free(series->rows[index]->samples[measure]);
        }
        g_free(series->rows[index]);
    }
    g_free(series->rows);
    g_free(series->latest);
    g_free(series);
}

static row **row_of(const fl_series *series, fl_quantity quantity) {
    size_t column = (size_t)(quantity.against + 1) * series->policy_count + quantity.policy;
    return &series->rows[column * series->scope_count + quantity.group + 1];
}

static void add_nonzero(fl_series *series, fl_quantity quantity, double value) {
    if (value != 0) {
        row **own = row_of(series, quantity);
        *own = *own ? *own : g_new0(row, 1);
        fl_sample **sample = &(*own)->samples[quantity.measure];
        *sample = *sample ? *sample : g_new0(fl_sample, 1);
        fl_sample_add(*sample, value);
    }
}

static double *latest_of(const fl_series *series, int policy, int group) {
    return &series->latest[((size_t)policy * series->scope_count + group + 1) * FL_MEASURE_COUNT];
}

void fl_series_add(fl_series *series, int policy, int group, const double values[FL_MEASURE_COUNT]) {
    int paired = paired_count(series->policy_count);
    for (int against = FL_ALONE; against < MIN(policy, paired); against++) {
        const double *other = against == FL_ALONE ? NULL : latest_of(series, against, group);
        for (int measure = 0; measure < FL_MEASURE_COUNT; measure++) {
            if (against <= 0 || is_judged(measure)) {
                add_nonzero(series, (fl_quantity){policy, against, group, measure},
                            values[measure] - (other ? other[measure] : 0));
            }
        }
    }
    if (policy < paired) {
        memcpy(latest_of(series, policy, group), values, FL_MEASURE_COUNT * sizeof *values);
    }
    series->count += policy == series->policy_count - 1 && group == series->scope_count - 2;
}

int64_t fl_series_count(const fl_series *series) {
    return series->count;
}

gboolean fl_series_is_zero(const fl_series *series, fl_quantity quantity) {
    const row *own = *row_of(series, quantity);
    return !own || !own->samples[quantity.measure];
}

fl_sample fl_series_sample(const fl_series *series, fl_quantity quantity) {
    fl_sample sample = {0};
    if (!fl_series_is_zero(series, quantity)) {
        sample = *(*row_of(series, quantity))->samples[quantity.measure];
    }
    fl_sample_add_zeros(&sample, series->count - sample.moments.count);
    return sample;
}
