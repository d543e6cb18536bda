/* finding.c: which differences to believe.
 * Among many comparisons some interval misses 0 by luck, so each measure's are judged together by Holm's method: the
 * cluster's as one family, and all the groups' as another. A family holds a false finding at most one time in twenty.
 */
#include <gsl/gsl_cdf.h>
#include <math.h>

#include "analysis/compare/frontier.h"

#define POWER 0.8

const char *const fl_finding_names[FL_FINDING_COUNT] = {
    [FL_FINDING_SAME] = "same",   [FL_FINDING_CLOSE] = "close",   [FL_FINDING_UNCLEAR] = "unclear",
    [FL_FINDING_LOWER] = "lower", [FL_FINDING_HIGHER] = "higher",
};

static fl_finding by_sign(const fl_result *result) {
    return result->difference.mean < 0 ? FL_FINDING_LOWER : FL_FINDING_HIGHER;
}

/* Supposes that the interval's side towards the limit shrinks with the root of the trials; or, if nothing was seen and
 * nothing will be, with the trials themselves. */
double fl_trials_to_clear(const fl_estimate *estimate, double limit, int64_t trials, double level) {
    double gap = estimate->mean - limit;
    if (gap == 0) {
        return NAN;
    }
    double margin = gap > 0 ? estimate->mean - estimate->low : estimate->high - estimate->mean;
    if (estimate->nonzero == 0) {
        return 1.1 * (double)trials * margin / fabs(gap);
    }
    double error = margin / gsl_cdf_ugaussian_Qinv(FL_SIGNIFICANCE / 2);
    double ratio = error * (gsl_cdf_ugaussian_Qinv(level / 2) + gsl_cdf_ugaussian_Pinv(POWER)) / gap;
    return (double)trials * fmax(ratio * ratio, 2);
}

/* A few small differences say nothing of a large one that has not been drawn yet. */
static gboolean is_slight_at_most(const fl_result *result) {
    const fl_estimate *gap = &result->difference;
    return gap->nonzero >= FL_THIN_BELOW && fmax(gap->high, -gap->low) <= FL_SLIGHT * (result->value.mean - gap->mean);
}

static int by_p_value(gconstpointer a, gconstpointer b) {
    double first = (*(fl_result *const *)a)->difference.p_value;
    double second = (*(fl_result *const *)b)->difference.p_value;
    return (first > second) - (first < second);
}

static void judge_family(fl_comparison *comparison, int measure, int first_group, int end_group) {
    g_autoptr(GPtrArray) family = g_ptr_array_new();
    for (int policy = 1; policy < comparison->policy_count; policy++) {
        for (int group = first_group; group < end_group; group++) {
            fl_result *result = fl_result_of(comparison, policy, group, measure);
            if (isnan(result->difference.mean)) {
                result->finding = FL_FINDING_NONE;
            } else if (result->difference.nonzero == 0) {
                result->finding = FL_FINDING_SAME;
            } else if (comparison->trials == 1) {
                result->finding = by_sign(result);
            } else {
                g_ptr_array_add(family, result);
            }
        }
    }
    g_ptr_array_sort(family, by_p_value);
    guint undecided = family->len; /* it stops falling at the first doubt, so all after that stay in doubt too */
    for (guint i = 0; i < family->len; i++) {
        fl_result *result = family->pdata[i];
        double level = FL_SIGNIFICANCE / undecided;
        result->rivals = (int)family->len;
        if (result->difference.p_value < level) {
            result->finding = by_sign(result);
            undecided--;
        } else if (is_slight_at_most(result)) {
            result->finding = FL_FINDING_CLOSE;
        } else {
            result->finding = FL_FINDING_UNCLEAR;
            result->trials_needed = fl_trials_to_clear(&result->difference, 0, comparison->trials, level);
        }
    }
}

void fl_comparison_judge(fl_comparison *comparison) {
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        fl_candidate *own = &comparison->policies[policy];
        own->label = comparison->policy_count > FL_FEW_POLICIES ? g_strdup_printf("#%d", policy + 1)
                                                                : g_strdup_printf("'%s'", own->name);
    }
    for (int measure = 0; comparison->trials > 0 && measure < FL_MEASURE_COUNT; measure++) {
        judge_family(comparison, measure, FL_WHOLE_CLUSTER, 0);
        judge_family(comparison, measure, 0, comparison->group_count);
    }
    fl_mark_frontier(comparison);
}
