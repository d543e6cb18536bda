/* finding.c: which differences to believe.
 * Among many comparisons some interval misses 0 by luck, so each measure's are judged together by Holm's method: the
 * cluster's as one family, and all the groups' as another. A family holds a false finding at most one time in twenty.
 * For a criterion, the cluster's family is every two policies of a world, so that their order plays no part. */
#include <gsl/gsl_cdf.h>
#include <math.h>

#include "analysis/compare/frontier.h"

#define POWER 0.8

/* A partition's unavailability in one trial is not better or worse for less than this. */
#define NEGLIGIBLE_S 0.05

const fl_criterion fl_criteria[FL_CRITERION_COUNT] = {
    {FL_METRIC_UNWRITABLE, FALSE, "time unavailable", "The time that the average partition takes no writes"},
    {FL_METRIC_UNREADABLE, FALSE, "time unreadable", "The time that the average partition cannot be read"},
    {FL_METRIC_FAILED, FALSE, "records not written", "The number of records that producers give up on"},
    {FL_MEASURE_P_LOSS, TRUE, "chance of loss", "The chance of losing any acknowledged record"},
    {FL_METRIC_LOST, TRUE, "records lost", "The average number of records lost"},
    {FL_MEASURE_P_WIPE, TRUE, "chance of a wipe", "The chance that a partition loses nearly all that it holds"},
};

const fl_criterion fl_harms[FL_HARM_COUNT] = {
    {FL_MEASURE_CANNOT_READ, FALSE, "time unable to read", "The time that a consumer group cannot read"},
    {FL_MEASURE_CANNOT_COMMIT, FALSE, "time unable to commit", "The time that a consumer group cannot commit"},
    {FL_MEASURE_REPROCESSED, TRUE, "records read again", "The number of records that consumers read again"},
    {FL_MEASURE_SKIPPED, TRUE, "records skipped", "The number of records that consumers skip"},
    {FL_METRIC_HANGING_TRANSACTIONS, TRUE, "hanging transactions",
     "The number of transactions that hang until an operator ends them"},
};

const char *const fl_finding_names[FL_FINDING_COUNT] = {
    [FL_FINDING_SAME] = "same",   [FL_FINDING_CLOSE] = "close",   [FL_FINDING_UNCLEAR] = "unclear",
    [FL_FINDING_LOWER] = "lower", [FL_FINDING_HIGHER] = "higher",
};

static const fl_estimate unknown = {.mean = NAN, .low = NAN, .high = NAN, .p_value = NAN};

static size_t pairs_before(int policy) {
    return (size_t)policy * (size_t)MAX(policy - 1, 0) / 2;
}

/* The later policy minus the earlier; NULL unless they are of one world and the measure is a criterion's. */
static fl_gap *pair_of(const fl_comparison *comparison, int policy, int other, int measure) {
    if (policy == other || comparison->policies[policy].world != comparison->policies[other].world) {
        return NULL;
    }
    size_t pair = pairs_before(MAX(policy, other)) + (size_t)MIN(policy, other);
    FL_EACH_CRITERION(criterion) {
        if (criterion->measure == measure) {
            return &comparison->pairs[pair * FL_CRITERION_COUNT + (size_t)(criterion - fl_criteria)];
        }
    }
    return NULL;
}

static fl_result *unknown_results(size_t count) {
    fl_result *results = g_new(fl_result, count);
    for (size_t i = 0; i < count; i++) {
        results[i] = (fl_result){unknown, {.difference = unknown, .trials_needed = NAN}};
    }
    return results;
}

void fl_comparison_lay_out(fl_comparison *comparison) {
    const fl_gap no_gap = {.difference = unknown, .trials_needed = NAN};
    comparison->results = unknown_results(fl_row_count(comparison) * FL_MEASURE_COUNT);
    comparison->consumer_results = unknown_results((size_t)comparison->policy_count *
                                                   (size_t)(comparison->consumer_count + 1) * FL_CONSUMER_METRIC_COUNT);
    comparison->misses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    size_t count = pairs_before(comparison->policy_count) * FL_CRITERION_COUNT;
    comparison->pairs = g_new(fl_gap, count);
    for (size_t i = 0; i < count; i++) {
        comparison->pairs[i] = no_gap;
    }
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        const fl_world *world = &comparison->worlds[comparison->policies[policy].world];
        comparison->policies[policy].baseline = world->size > 1 ? world->first : 0;
    }
}

static fl_estimate negated(fl_estimate difference) {
    fl_estimate opposite = difference;
    opposite.mean = 0 - difference.mean;
    opposite.low = 0 - difference.high;
    opposite.high = 0 - difference.low;
    return opposite;
}

/* Where `later` minus `earlier` is held, or NULL if nothing asks for it. */
static fl_gap *home_of(const fl_comparison *comparison, int later, int earlier, int group, int measure) {
    fl_gap *pair = group == FL_WHOLE_CLUSTER ? pair_of(comparison, later, earlier, measure) : NULL;
    if (!pair && later != earlier && comparison->policies[later].baseline == earlier) {
        return &fl_result_of(comparison, later, group, measure)->gap;
    }
    return pair;
}

void fl_comparison_pair(fl_comparison *comparison, int policy, int other, int group, int measure,
                        fl_estimate difference) {
    fl_gap *gap = home_of(comparison, MAX(policy, other), MIN(policy, other), group, measure);
    if (gap) {
        gap->difference = policy > other ? difference : negated(difference);
    }
}

fl_gap fl_gap_between(const fl_comparison *comparison, int policy, int other, int measure) {
    const fl_gap *pair = pair_of(comparison, policy, other, measure);
    fl_gap gap = pair ? *pair : (fl_gap){.difference = unknown, .trials_needed = NAN};
    if (policy < other) {
        gap.difference = negated(gap.difference);
        if (fl_is_decided(gap.finding)) {
            gap.finding = gap.finding == FL_FINDING_LOWER ? FL_FINDING_HIGHER : FL_FINDING_LOWER;
        }
    }
    return gap;
}

/* Policies that met the same faults vary together, so this is wider than it need be. */
static fl_estimate unpaired(const fl_estimate *own, const fl_estimate *other) {
    fl_estimate gap = fl_unpaired_difference(*own, *other);
    gap.nonzero = gap.mean == 0 && own->nonzero == other->nonzero ? 0 : gap.nonzero;
    return gap;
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

typedef struct {
    fl_gap *gap;
    double smaller; /* of the two figures */
} member;

static fl_finding by_sign(const fl_gap *gap) {
    return gap->difference.mean < 0 ? FL_FINDING_LOWER : FL_FINDING_HIGHER;
}

/* A few small differences say nothing of a large one that has not been drawn yet. */
static gboolean is_slight_at_most(const member *one) {
    const fl_estimate *gap = &one->gap->difference;
    return gap->nonzero >= FL_THIN_BELOW && fmax(gap->high, -gap->low) <= FL_SLIGHT * one->smaller;
}

static int by_p_value(gconstpointer a, gconstpointer b) {
    double first = fmin(((const member *)a)->gap->difference.p_value, 1);
    double second = fmin(((const member *)b)->gap->difference.p_value, 1);
    return (first > second) - (first < second);
}

/* Settles what needs no test, and adds the rest to `family`. */
static void enrol(const fl_comparison *comparison, GArray *family, int later, int earlier, int group, int measure) {
    fl_gap *gap = home_of(comparison, later, earlier, group, measure);
    if (!gap) {
        return;
    }
    const fl_estimate *own = fl_value_of(comparison, later, group, measure);
    const fl_estimate *other = fl_value_of(comparison, earlier, group, measure);
    if (isnan(gap->difference.mean)) {
        gap->difference = unpaired(own, other);
    }
    if (isnan(gap->difference.mean)) {
        gap->finding = FL_FINDING_NONE;
    } else if (gap->difference.nonzero == 0) {
        gap->finding = FL_FINDING_SAME;
    } else if (!fl_has_ranges(comparison)) {
        gap->finding = by_sign(gap);
    } else {
        const member one = {gap, fmin(own->mean, other->mean)};
        g_array_append_val(family, one);
    }
}

static void judge_family(fl_comparison *comparison, int measure, int first_group, int end_group) {
    g_autoptr(GArray) family = g_array_new(FALSE, FALSE, sizeof(member));
    for (int group = first_group; group < end_group; group++) {
        for (int later = 1; later < comparison->policy_count; later++) {
            int baseline = comparison->policies[later].baseline;
            for (int earlier = baseline; earlier < (group == FL_WHOLE_CLUSTER ? later : baseline + 1); earlier++) {
                enrol(comparison, family, later, earlier, group, measure);
            }
        }
    }
    g_array_sort(family, by_p_value);
    guint undecided = family->len; /* it stops falling at the first doubt, so all after that stay in doubt too */
    for (guint i = 0; i < family->len; i++) {
        const member *one = &g_array_index(family, member, i);
        fl_gap *gap = one->gap;
        double level = FL_SIGNIFICANCE / undecided;
        gap->rivals = (int)family->len;
        if (gap->difference.p_value < level) {
            gap->finding = by_sign(gap);
            undecided--;
        } else if (is_slight_at_most(one)) {
            gap->finding = FL_FINDING_CLOSE;
        } else {
            gap->finding = FL_FINDING_UNCLEAR;
            gap->trials_needed = fl_trials_to_clear(&gap->difference, 0, comparison->trials, level);
        }
    }
}

void fl_comparison_judge(fl_comparison *comparison) {
    for (int measure = 0; comparison->trials > 0 && measure < FL_ANY_MEASURE_COUNT; measure++) {
        judge_family(comparison, measure, FL_WHOLE_CLUSTER, 0);
        judge_family(comparison, measure, 0, fl_group_count_for(comparison, measure));
    }
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        fl_candidate *own = &comparison->policies[policy];
        own->label = comparison->policy_count > FL_FEW_POLICIES ? g_strdup_printf("#%d", policy + 1)
                                                                : g_strdup_printf("'%s'", own->name);
        FL_EACH_CRITERION(criterion) {
            const fl_gap *pair = pair_of(comparison, policy, own->baseline, criterion->measure);
            if (pair) {
                fl_result_of(comparison, policy, FL_WHOLE_CLUSTER, criterion->measure)->gap = *pair;
            }
        }
    }
    fl_mark_frontier(comparison);
}

fl_finding fl_weigh(const fl_comparison *comparison, int measure, const fl_gap *gap, double from) {
    double size = fabs(gap->difference.mean);
    gboolean negligible = size < FL_NEGLIGIBLE * fmin(from, from + gap->difference.mean) ||
                          (fl_is_share(measure) && size * comparison->duration_s < NEGLIGIBLE_S);
    return fl_is_decided(gap->finding) && negligible ? FL_FINDING_CLOSE : gap->finding;
}

fl_finding fl_finding_of(const fl_comparison *comparison, int policy, int group, int measure) {
    return fl_weigh(comparison, measure, &fl_result_of(comparison, policy, group, measure)->gap,
                    fl_value_of(comparison, comparison->policies[policy].baseline, group, measure)->mean);
}
