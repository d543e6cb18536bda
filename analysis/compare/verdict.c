#include "analysis/compare/verdict.h"

#include <math.h>

#include "analysis/compare/figure.h"

const char *const fl_ground_words[FL_FINDING_COUNT] = {
    [FL_FINDING_SAME] = "same",    [FL_FINDING_CLOSE] = "close",  [FL_FINDING_UNCLEAR] = "unclear",
    [FL_FINDING_LOWER] = "better", [FL_FINDING_HIGHER] = "worse",
};

typedef enum { AVAILABILITY, DURABILITY, ASPECT_COUNT } aspect;

static const struct {
    int measure;
    aspect aspect;
    const char *subject;
} criteria[] = {
    {FL_METRIC_UNWRITABLE, AVAILABILITY, "time unavailable"},
    {FL_METRIC_UNREADABLE, AVAILABILITY, "time unreadable"},
    {FL_METRIC_FAILED, AVAILABILITY, "records not written"},
    {FL_MEASURE_P_LOSS, DURABILITY, "chance of loss"},
    {FL_METRIC_LOST, DURABILITY, "records lost"},
};

/* What the findings on one aspect come to. */
typedef struct {
    gboolean better, worse, close, unclear, substantial;
} standing;

/* What follows an amount of `measure`, to give its unit and period. */
static fl_words unit_of(const fl_comparison *comparison, int measure) {
    gboolean yearly = fl_is_yearly(comparison);
    if (measure == FL_MEASURE_P_LOSS) {
        return yearly && fl_lasts_a_year(comparison) ? fl_say(" a year")
                                                     : fl_say(" in %s", fl_say_period(comparison->duration_s).text);
    }
    if (fl_metric_infos[measure].unit == FL_UNIT_SHARE) {
        return fl_say("%s", yearly ? " minutes a partition-year" : " a partition");
    }
    return fl_say("%s", yearly ? " a year" : "");
}

/* A gap between two chances is in percentage points, lest it be read as a ratio. */
static fl_words say_gap(const fl_comparison *comparison, int measure, double gap) {
    return measure == FL_MEASURE_P_LOSS ? fl_say_number(100 * gap) : fl_say_measure(comparison, measure, gap);
}

static void append_gap(GString *text, const fl_comparison *comparison, int measure, const fl_estimate *gap) {
    double sign = gap->mean < 0 ? -1 : 1;
    g_string_append_printf(text, "%s by %s%s", sign < 0 ? "down" : "up",
                           say_gap(comparison, measure, sign * gap->mean).text,
                           measure == FL_MEASURE_P_LOSS ? " points" : unit_of(comparison, measure).text);
    fl_words near = say_gap(comparison, measure, sign * (sign < 0 ? gap->high : gap->low));
    fl_words far = say_gap(comparison, measure, sign * (sign < 0 ? gap->low : gap->high));
    if (!g_str_equal(near.text, far.text) && comparison->trials > 1) {
        g_string_append_printf(text, " (%s to %s)", near.text, far.text);
    }
}

static void append_ratio(GString *text, const fl_comparison *comparison, int measure, double value, double baseline) {
    double ratio = baseline > 0 ? value / baseline : NAN;
    if (measure == FL_MEASURE_P_LOSS) {
        g_string_append_printf(text, ", from %s to %s%s", baseline > 0 ? fl_say_percent(baseline).text : "none seen",
                               value > 0 ? fl_say_percent(value).text : "none seen", unit_of(comparison, measure).text);
    } else if (ratio >= 2) {
        g_string_append_printf(text, ", %s times as much", fl_say_number(ratio).text);
    } else if (ratio > 0 && fabs(ratio - 1) >= 1e-5) {
        g_string_append_printf(text, ", or %s", fl_say_percent(fabs(ratio - 1)).text);
    }
}

static void append_doubt(GString *text, const fl_comparison *comparison, int measure, const fl_result *result) {
    const fl_estimate *gap = &result->difference;
    g_string_append_printf(text, "cannot tell (%s%s to %s%s%s)", gap->low > 0 ? "+" : "",
                           say_gap(comparison, measure, gap->low).text, gap->high > 0 ? "+" : "",
                           say_gap(comparison, measure, gap->high).text,
                           measure == FL_MEASURE_P_LOSS ? " points" : unit_of(comparison, measure).text);
    if (gap->low > 0 || gap->high < 0) {
        g_string_append_printf(text, " among %d comparisons", result->rivals);
    }
    if (isfinite(result->trials_needed)) {
        g_string_append_printf(text, "; about %s trials might tell", fl_say_roughly(result->trials_needed).text);
    }
}

static char *ground_text(const fl_comparison *comparison, int policy, int group, size_t criterion) {
    int measure = criteria[criterion].measure;
    const fl_result *result = fl_result_of(comparison, policy, group, measure);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: ", criteria[criterion].subject);
    if (result->finding == FL_FINDING_UNCLEAR) {
        append_doubt(text, comparison, measure, result);
    } else if (result->finding == FL_FINDING_CLOSE) {
        double gap = fmax(result->difference.high, -result->difference.low);
        g_string_append_printf(text, "within %s of each other",
                               fl_say_percent(gap / fl_result_of(comparison, 0, group, measure)->value.mean).text);
    } else if (result->finding != FL_FINDING_SAME) {
        append_gap(text, comparison, measure, &result->difference);
        append_ratio(text, comparison, measure, result->value.mean,
                     fl_result_of(comparison, 0, group, measure)->value.mean);
    } else if (result->value.nonzero == 0) {
        g_string_append(text, comparison->trials > 1 ? "none seen under either" : "none under either");
    } else if (measure == FL_MEASURE_P_LOSS) {
        g_string_append(text, "both lost records in the same trials");
    } else {
        g_string_append(text, comparison->trials > 1 ? "the same in every trial" : "the same");
    }
    return g_string_free(text, FALSE);
}

/* Leaves out a measure that would only repeat another. */
static gboolean is_worth_saying(const fl_comparison *comparison, int policy, int group, int measure) {
    const fl_result *result = fl_result_of(comparison, policy, group, measure);
    if (result->finding == FL_FINDING_NONE) {
        return FALSE;
    }
    if (measure == FL_MEASURE_P_LOSS) {
        gboolean none_lost = result->finding == FL_FINDING_SAME && result->value.nonzero == 0;
        return comparison->trials > 1 && !none_lost;
    }
    return measure != FL_METRIC_UNREADABLE ||
           result->finding != fl_result_of(comparison, policy, group, FL_METRIC_UNWRITABLE)->finding;
}

static gboolean is_decided(standing s) {
    return s.better || s.worse;
}

static fl_words say_standing(standing s, aspect which) {
    const char *quality = which == AVAILABILITY ? "available" : "durable";
    if (s.better && s.worse) {
        return fl_say("more %s in one way and less in another", quality);
    }
    return fl_say("%s%s %s", s.substantial ? "" : "slightly ", s.better ? "more" : "less", quality);
}

static char *headline(const fl_comparison *comparison, int policy, const standing *standings) {
    static const char *const nouns[] = {[AVAILABILITY] = "availability", [DURABILITY] = "durability"};
    const char *name = comparison->policies[policy].label;
    const char *baseline = comparison->policies[0].label;
    standing available = standings[AVAILABILITY];
    standing durable = standings[DURABILITY];
    gboolean one_trial = comparison->trials == 1;
    const char *is = one_trial ? "was" : "is";
    if (is_decided(available) && is_decided(durable)) {
        gboolean trade = (available.better || durable.better) && (available.worse || durable.worse);
        return g_strdup_printf("%s%s %s %s than %s, %s %s.", trade ? "A trade-off: " : "", name, is,
                               say_standing(available, AVAILABILITY).text, baseline, trade ? "but" : "and",
                               say_standing(durable, DURABILITY).text);
    }
    if (is_decided(available) || is_decided(durable)) {
        aspect decided = is_decided(available) ? AVAILABILITY : DURABILITY;
        aspect other = is_decided(available) ? DURABILITY : AVAILABILITY;
        const char *rest = standings[other].unclear ? "The trials cannot tell them apart on"
                           : standings[other].close ? "They are nearly equal in"
                           : one_trial              ? "They did not differ in"
                                                    : "No trial showed a difference in";
        return g_strdup_printf("%s %s %s than %s. %s %s.", name, is, say_standing(standings[decided], decided).text,
                               baseline, rest, nouns[other]);
    }
    if (available.unclear || durable.unclear) {
        return g_strdup_printf("These %s trials cannot tell %s from %s.", fl_say_whole(comparison->trials).text, name,
                               baseline);
    }
    if (available.close || durable.close) {
        return g_strdup_printf("%s and %s are nearly equal in availability and durability.", name, baseline);
    }
    return g_strdup_printf("%s and %s were equally available and durable%s.", name, baseline,
                           one_trial ? "" : " in every trial");
}

static void append_loss(GString *text, const fl_comparison *comparison, int group) {
    const fl_estimate *lost = &fl_result_of(comparison, 0, group, FL_METRIC_LOST)->value;
    const fl_estimate *p_loss = &fl_result_of(comparison, 0, group, FL_MEASURE_P_LOSS)->value;
    fl_figure chance = fl_figure_of(comparison, 0, group, FL_MEASURE_P_LOSS, FL_VIEW_PLAIN);
    fl_words period = unit_of(comparison, FL_MEASURE_P_LOSS);
    if (comparison->trials == 1) {
        fl_words amount = fl_say_measure(comparison, FL_METRIC_LOST, lost->mean);
        g_string_append_printf(text, "Acknowledged records lost: %s.", lost->nonzero ? amount.text : "none");
    } else if (p_loss->nonzero == 0) {
        g_string_append(text, "No trial lost a record");
        if (*chance.range.text) {
            g_string_append_printf(text, ", which puts the chance of loss %s%s", chance.range.text, period.text);
        }
        g_string_append_c(text, '.');
    } else {
        g_string_append_printf(text, "The chance of loss is %s%s (%s); when there is any, it averages %s records.",
                               chance.value.text, period.text, chance.range.text,
                               fl_say_number(lost->mean / p_loss->mean).text);
    }
}

static char *cost_of_faults(const fl_comparison *comparison, int group) {
    const fl_estimate *unwritable = &fl_result_of(comparison, 0, group, FL_METRIC_UNWRITABLE)->value;
    fl_words time = fl_say_measure(comparison, FL_METRIC_UNWRITABLE, unwritable->mean);
    fl_words uptime = fl_figure_of(comparison, 0, group, FL_METRIC_UNWRITABLE, FL_VIEW_UPTIME).value;
    GString *text = g_string_new(NULL);
    if (unwritable->mean == 0) {
        g_string_append(text, "No partition was ever unavailable. ");
    } else if (unwritable->mean > 0 && fl_is_yearly(comparison)) {
        g_string_printf(text, "The average partition is unavailable for %s minutes a year, which is %s nines. ",
                        time.text, uptime.text);
    } else if (unwritable->mean > 0) {
        g_string_printf(text, "The average partition was unavailable for %s, or %s of the time. ", time.text,
                        uptime.text);
    }
    append_loss(text, comparison, group);
    return g_string_free(text, FALSE);
}

fl_estimate fl_exchange_rate(const fl_comparison *comparison, int policy, int group) {
    const fl_result *time = fl_result_of(comparison, policy, group, FL_METRIC_UNWRITABLE);
    const fl_result *lost = fl_result_of(comparison, policy, group, FL_METRIC_LOST);
    if (!fl_is_decided(time->finding) || !(time->difference.mean * lost->difference.mean < 0)) {
        return (fl_estimate){.mean = NAN, .low = NAN, .high = NAN};
    }
    double minutes = -comparison->duration_s / 60;
    double corners[] = {lost->difference.low / time->difference.low, lost->difference.low / time->difference.high,
                        lost->difference.high / time->difference.low, lost->difference.high / time->difference.high};
    fl_estimate rate = {.mean = lost->difference.mean / time->difference.mean / minutes, .low = NAN, .high = NAN};
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++) {
        rate.low = fmin(rate.low, corners[i] / minutes);
        rate.high = fmax(rate.high, corners[i] / minutes);
    }
    return rate;
}

static char *exchange_text(const fl_comparison *comparison, int policy, int group) {
    fl_estimate rate = fl_exchange_rate(comparison, policy, group);
    if (isnan(rate.mean)) {
        return NULL;
    }
    gboolean saves = fl_result_of(comparison, policy, group, FL_METRIC_UNWRITABLE)->finding == FL_FINDING_LOWER;
    fl_words low = fl_say_number(rate.low);
    fl_words high = fl_say_number(rate.high);
    fl_words amount = fl_say("%s more records", fl_say_number(rate.mean).text);
    if (!fl_is_decided(fl_result_of(comparison, policy, group, FL_METRIC_LOST)->finding)) {
        amount = fl_say("at most %s more records", high.text);
    } else if (!isnan(rate.low) && !g_str_equal(low.text, high.text)) {
        amount = fl_say("%s (%s to %s)", amount.text, low.text, high.text);
    }
    return g_strdup_printf(
        "Exchange rate: %s loses %s for each minute of unavailability that it spares the average partition.",
        comparison->policies[saves ? policy : 0].label, amount.text);
}

fl_verdict fl_verdict_of(const fl_comparison *comparison, int policy, int group) {
    fl_verdict verdict = {.grounds = g_array_new(FALSE, FALSE, sizeof(fl_ground))};
    if (policy == 0) {
        verdict.headline = cost_of_faults(comparison, group);
        return verdict;
    }
    standing standings[ASPECT_COUNT] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(criteria); i++) {
        int measure = criteria[i].measure;
        const fl_result *result = fl_result_of(comparison, policy, group, measure);
        standing *s = &standings[criteria[i].aspect];
        s->better |= result->finding == FL_FINDING_LOWER;
        s->worse |= result->finding == FL_FINDING_HIGHER;
        s->close |= result->finding == FL_FINDING_CLOSE;
        s->unclear |= result->finding == FL_FINDING_UNCLEAR || result->finding == FL_FINDING_NONE;
        s->substantial |=
            fl_is_decided(result->finding) &&
            fabs(result->difference.mean) >= FL_SLIGHT * fl_result_of(comparison, 0, group, measure)->value.mean;
        if (is_worth_saying(comparison, policy, group, measure)) {
            fl_ground ground = {result->finding, ground_text(comparison, policy, group, i)};
            g_array_append_val(verdict.grounds, ground);
        }
    }
    verdict.headline = headline(comparison, policy, standings);
    verdict.exchange = exchange_text(comparison, policy, group);
    return verdict;
}

void fl_verdict_clear(fl_verdict *verdict) {
    for (guint i = 0; i < verdict->grounds->len; i++) {
        g_free(g_array_index(verdict->grounds, fl_ground, i).text);
    }
    g_array_unref(verdict->grounds);
    g_free(verdict->headline);
    g_free(verdict->exchange);
}
