#include "analysis/compare/verdict.h"

#include <math.h>

#include "analysis/compare/disasters.h"

static const char *const judgements[FL_FINDING_COUNT] = {
    [FL_FINDING_SAME] = "same",    [FL_FINDING_CLOSE] = "close",  [FL_FINDING_UNCLEAR] = "unclear",
    [FL_FINDING_LOWER] = "better", [FL_FINDING_HIGHER] = "worse",
};

/* One policy beside its baseline, for the cluster or for a group. */
typedef struct {
    const fl_comparison *comparison;
    int policy, baseline, group;
} pairing;

static const fl_gap *gap_in(pairing p, int measure) {
    return &fl_result_of(p.comparison, p.policy, p.group, measure)->gap;
}

static fl_finding finding_in(pairing p, int measure) {
    return fl_finding_of(p.comparison, p.policy, p.group, measure);
}

static double own_mean(pairing p, int measure) {
    return fl_value_of(p.comparison, p.policy, p.group, measure)->mean;
}

static double baseline_mean(pairing p, int measure) {
    return fl_value_of(p.comparison, p.baseline, p.group, measure)->mean;
}

/* A gap between two chances is in percentage points, lest it be read as a ratio. */
static fl_words say_gap(pairing p, int measure, double gap, double like) {
    return fl_is_chance(measure) ? fl_say_number(100 * gap) : fl_say_amount(p.comparison, measure, gap, like);
}

static fl_words say_gap_unit(pairing p, int measure, double like) {
    return fl_is_chance(measure) ? fl_say(" points") : fl_say_unit(p.comparison, measure, like);
}

/* Points say nothing of chances as small as these. */
static gboolean is_between_remote_chances(pairing p, int measure) {
    return fl_is_chance(measure) && fmax(own_mean(p, measure), baseline_mean(p, measure)) < 1e-4;
}

static void append_both_chances(GString *text, pairing p, int measure) {
    double from = baseline_mean(p, measure), to = own_mean(p, measure);
    g_string_append_printf(text, "from %s to %s%s", from > 0 ? fl_say_chance(from).text : "none seen",
                           to > 0 ? fl_say_chance(to).text : "none seen", fl_say_unit(p.comparison, measure, 0).text);
}

static void append_change(GString *text, pairing p, int measure) {
    const fl_estimate *gap = &gap_in(p, measure)->difference;
    gboolean down = gap->mean < 0;
    g_string_append(text, down ? "down " : "up ");
    if (is_between_remote_chances(p, measure)) {
        append_both_chances(text, p, measure);
        return;
    }
    g_string_append_printf(text, "by %s%s", say_gap(p, measure, fabs(gap->mean), gap->mean).text,
                           say_gap_unit(p, measure, gap->mean).text);
    double farthest = down ? -gap->low : gap->high;
    fl_words near = say_gap(p, measure, down ? -gap->high : gap->low, gap->mean);
    fl_words far = say_gap(p, measure, farthest, gap->mean);
    if (fl_has_ranges(p.comparison) && !g_str_equal(near.text, far.text)) {
        g_string_append_printf(text, " (%s)", fl_say_span(near, far, isinf(farthest)).text);
    }
    double ratio = baseline_mean(p, measure) > 0 ? own_mean(p, measure) / baseline_mean(p, measure) : NAN;
    if (fl_is_chance(measure)) {
        append_both_chances(g_string_append(text, ", "), p, measure);
    } else if (ratio >= 2) {
        g_string_append_printf(text, ", %s times as much", fl_say_number(ratio).text);
    } else if (ratio > 0) {
        g_string_append_printf(text, ", or %s", fl_say_share(fabs(ratio - 1)).text);
    }
}

static void append_doubt(GString *text, pairing p, int measure) {
    const fl_gap *gap = gap_in(p, measure);
    double low = gap->difference.low, high = gap->difference.high, like = fmax(high, -low);
    g_string_append(text, "cannot tell (");
    if (is_between_remote_chances(p, measure)) {
        append_both_chances(text, p, measure);
    } else if (!isfinite(low) || !isfinite(high)) {
        g_string_append_printf(text, "%s seen in place of %s%s, but the range is open",
                               fl_say_amount(p.comparison, measure, own_mean(p, measure), like).text,
                               fl_say_amount(p.comparison, measure, baseline_mean(p, measure), like).text,
                               fl_say_unit(p.comparison, measure, like).text);
    } else {
        g_string_append_printf(text, "%s%s to %s%s%s", low > 0 ? "+" : "", say_gap(p, measure, low, like).text,
                               high > 0 ? "+" : "", say_gap(p, measure, high, like).text,
                               say_gap_unit(p, measure, like).text);
    }
    g_string_append_c(text, ')');
    if ((low > 0 || high < 0) && gap->rivals > 1) {
        g_string_append_printf(text, " among %d comparisons", gap->rivals);
    }
    if (isfinite(gap->trials_needed)) {
        g_string_append_printf(text, "; %s", fl_say_effort(p.comparison, gap->trials_needed).text);
    }
}

static void append_nearness(GString *text, pairing p, int measure) {
    const fl_estimate *gap = &gap_in(p, measure)->difference;
    double most = fmax(fabs(gap->mean), fmax(gap->high, -gap->low));
    double share = most / baseline_mean(p, measure);
    if (share <= FL_SLIGHT || !fl_is_share(measure)) {
        g_string_append_printf(text, "within %s of each other", fl_say_share(isinf(most) ? FL_NEGLIGIBLE : share).text);
    } else {
        g_string_append_printf(text, "within %s%s of each other", say_gap(p, measure, most, most).text,
                               say_gap_unit(p, measure, most).text);
    }
}

static char *ground_text(pairing p, const fl_criterion *criterion) {
    int measure = criterion->measure;
    fl_finding finding = finding_in(p, measure);
    gboolean ranged = fl_has_ranges(p.comparison);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: ", criterion->subject);
    if (finding == FL_FINDING_UNCLEAR) {
        append_doubt(text, p, measure);
    } else if (finding == FL_FINDING_CLOSE) {
        append_nearness(text, p, measure);
    } else if (finding != FL_FINDING_SAME) {
        append_change(text, p, measure);
    } else if (own_mean(p, measure) == 0) {
        g_string_append(text, ranged ? "none seen under either" : "none under either");
    } else if (fl_is_chance(measure)) {
        g_string_append(text,
                        measure == FL_MEASURE_P_LOSS ? "both lost records in the same trials" : "the same under both");
    } else {
        g_string_append(text, ranged ? "the same in every trial" : "the same");
    }
    return g_string_free(text, FALSE);
}

/* Leaves out a measure that would only repeat another. */
static gboolean is_worth_saying(pairing p, int measure) {
    fl_finding finding = finding_in(p, measure);
    if (finding == FL_FINDING_NONE) {
        return FALSE;
    }
    if (fl_is_chance(measure)) {
        return fl_has_ranges(p.comparison) && !(finding == FL_FINDING_SAME && own_mean(p, measure) == 0);
    }
    return measure != FL_METRIC_UNREADABLE || finding != finding_in(p, FL_METRIC_UNWRITABLE);
}

/* The measure that "available", or "durable", stands for in a headline: one whose finding the table bears out. */
static int lead_measure(pairing p, gboolean of_loss) {
    if (!of_loss) {
        return FL_METRIC_UNWRITABLE;
    }
    double agreement = gap_in(p, FL_METRIC_LOST)->difference.mean * gap_in(p, FL_MEASURE_P_LOSS)->difference.mean;
    return !fl_is_decided(finding_in(p, FL_METRIC_LOST)) && agreement > 0 ? FL_MEASURE_P_LOSS : FL_METRIC_LOST;
}

/* Whether the headline has a clause for it: the lead has, and so has any other that says something else. */
static gboolean is_in_headline(pairing p, const fl_criterion *criterion) {
    int measure = criterion->measure, lead = lead_measure(p, criterion->of_loss);
    fl_finding finding = finding_in(p, measure);
    return fl_is_decided(finding) && (fl_has_ranges(p.comparison) || !fl_is_chance(measure)) &&
           (measure == lead || finding != finding_in(p, lead));
}

typedef struct {
    gboolean needs_is; /* it is an adjective */
    fl_words words;
} clause;

static clause clause_for(pairing p, const fl_criterion *criterion) {
    int measure = criterion->measure;
    gboolean lower = finding_in(p, measure) == FL_FINDING_LOWER;
    gboolean past = !fl_has_ranges(p.comparison);
    const char *slightly =
        fabs(gap_in(p, measure)->difference.mean) < FL_SLIGHT * baseline_mean(p, measure) ? "slightly " : "";
    gboolean disputed =
        fl_is_decided(finding_in(p, FL_MEASURE_P_LOSS)) && finding_in(p, FL_MEASURE_P_LOSS) != finding_in(p, measure);
    if (measure == FL_METRIC_LOST && disputed && !past) {
        return (clause){FALSE, fl_say("loses %s%s records", slightly, lower ? "fewer" : "more")};
    }
    if (measure == lead_measure(p, criterion->of_loss)) {
        return (clause){
            TRUE, fl_say("%s%s %s", slightly, lower ? "more" : "less", criterion->of_loss ? "durable" : "available")};
    }
    switch (measure) {
    case FL_METRIC_UNREADABLE:
        return (clause){TRUE, fl_say("unreadable for %s%s", slightly, lower ? "less time" : "longer")};
    case FL_METRIC_FAILED:
        return (clause){FALSE, fl_say("%s %s%s writes", past ? "failed" : "fails", slightly, lower ? "fewer" : "more")};
    case FL_MEASURE_P_WIPE:
        return (clause){FALSE, fl_say("wipes a partition %s%s often", slightly, lower ? "less" : "more")};
    default:
        return (clause){FALSE, fl_say("loses records %s%s often", slightly, lower ? "less" : "more")};
    }
}

/* What is said of availability, or of durability, when the headline has no clause for it. */
static const char *say_undecided(pairing p, gboolean of_loss) {
    gboolean close = FALSE;
    FL_EACH_CRITERION(criterion) {
        fl_finding finding = finding_in(p, criterion->measure);
        gboolean missing =
            finding == FL_FINDING_NONE && criterion->measure != FL_MEASURE_P_WIPE; /* format 1 has none */
        if (criterion->of_loss == of_loss && (finding == FL_FINDING_UNCLEAR || missing)) {
            return NULL;
        }
        close |= criterion->of_loss == of_loss && finding == FL_FINDING_CLOSE;
    }
    return close                         ? "They are nearly equal in"
           : fl_has_ranges(p.comparison) ? "No trial showed a difference in"
                                         : "They did not differ in";
}

static char *say_no_difference(pairing p) {
    const char *name = p.comparison->policies[p.policy].label, *baseline = p.comparison->policies[p.baseline].label;
    gboolean close = FALSE;
    FL_EACH_CRITERION(criterion) {
        close |= finding_in(p, criterion->measure) == FL_FINDING_CLOSE;
    }
    if (!say_undecided(p, FALSE) || !say_undecided(p, TRUE)) {
        fl_words trials = fl_say("These %s trials", fl_say_whole(p.comparison->trials).text);
        return g_strdup_printf("%s cannot tell %s from %s.", p.comparison->episodes ? "This run" : trials.text, name,
                               baseline);
    }
    if (close) {
        return g_strdup_printf("%s and %s are nearly equal in availability and durability.", name, baseline);
    }
    return g_strdup_printf("%s and %s were equally available and durable%s.", name, baseline,
                           fl_has_ranges(p.comparison) ? " in every trial" : "");
}

/* The clauses that go the way of the first come first, and then those against it. */
static char *headline(pairing p) {
    fl_finding first = FL_FINDING_NONE;
    gboolean told[2] = {FALSE, FALSE}, trade = FALSE, after_is = FALSE;
    g_autoptr(GString) text = g_string_new(p.comparison->policies[p.policy].label);
    for (int against = 0; against <= 1; against++) {
        FL_EACH_CRITERION(criterion) {
            fl_finding finding = finding_in(p, criterion->measure);
            if (!is_in_headline(p, criterion) || against != (first != FL_FINDING_NONE && finding != first)) {
                continue;
            }
            clause said = clause_for(p, criterion);
            const char *joint = first == FL_FINDING_NONE ? "" : against && !trade ? ", but" : ", and";
            const char *is = !said.needs_is || after_is ? "" : fl_has_ranges(p.comparison) ? " is" : " was";
            g_string_append_printf(text, "%s%s %s", joint, is, said.words.text);
            if (first == FL_FINDING_NONE) {
                g_string_append_printf(text, " than %s", p.comparison->policies[p.baseline].label);
                first = finding;
            }
            after_is = said.needs_is;
            trade |= against;
            told[criterion->of_loss] = TRUE;
        }
    }
    if (first == FL_FINDING_NONE) {
        return say_no_difference(p);
    }
    g_string_append_c(text, '.');
    for (gboolean of_loss = FALSE; of_loss <= TRUE; of_loss++) {
        const char *rest = say_undecided(p, of_loss);
        if (!told[of_loss]) {
            g_string_append_printf(text, " %s %s.", rest ? rest : "The trials cannot tell them apart on",
                                   of_loss ? "durability" : "availability");
        }
    }
    return g_strconcat(trade ? "A trade-off: " : "", text->str, NULL);
}

static char *what_if(pairing p) {
    const fl_candidate *own = &p.comparison->policies[p.policy], *baseline = &p.comparison->policies[p.baseline];
    return g_strdup_printf("What if %s? %s differs from %s in what is assumed%s, so this is no verdict.",
                           p.comparison->worlds[own->world].name, own->label, baseline->label,
                           own->choice == baseline->choice ? "" : " as well as in what is chosen");
}

static GString *append_range(GString *text, fl_figure figure) {
    if (*figure.range.text) {
        g_string_append_printf(text, " (%s)", figure.range.text);
    }
    return text;
}

char *fl_say_loss(const fl_comparison *comparison, int policy, int group) {
    const fl_estimate *lost = fl_value_of(comparison, policy, group, FL_METRIC_LOST);
    const fl_estimate *p_loss = fl_value_of(comparison, policy, group, FL_MEASURE_P_LOSS);
    fl_figure chance = fl_figure_of(comparison, policy, group, FL_MEASURE_P_LOSS, FL_VIEW_PLAIN);
    fl_words period = fl_say_unit(comparison, FL_MEASURE_P_LOSS, 0);
    if (!fl_has_ranges(comparison)) {
        fl_words amount = fl_say_measure(comparison, FL_METRIC_LOST, lost->mean);
        return g_strdup_printf("Acknowledged records lost: %s.", lost->nonzero ? amount.text : "none");
    }
    if (p_loss->nonzero == 0) {
        return *chance.range.text ? g_strdup_printf("No trial lost a record, which puts the chance of loss %s%s.",
                                                    chance.range.text, period.text)
                                  : g_strdup("No trial lost a record.");
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "The chance of loss is %s%s", chance.value.text, period.text);
    append_range(text, chance);
    fl_words usual = fl_say_usual_loss(comparison, policy, group);
    if (*usual.text) {
        g_string_append_printf(text, ", usually of %s records.", usual.text);
    } else {
        g_string_append_printf(text, "; when there is any, it averages %s records.",
                               fl_spell_number(lost->mean / p_loss->mean).text);
    }
    if (fl_value_of(comparison, policy, group, FL_MEASURE_P_WIPE)->mean > 0) {
        fl_figure wipe = fl_figure_of(comparison, policy, group, FL_MEASURE_P_WIPE, FL_VIEW_PLAIN);
        g_string_append_printf(text, " The chance that a partition loses nearly all that it holds is %s",
                               wipe.value.text);
        g_string_append_c(append_range(text, wipe), '.');
    }
    return g_string_free(text, FALSE);
}

char *fl_say_unavailability(const fl_comparison *comparison, int policy, int group) {
    double share = fl_value_of(comparison, policy, group, FL_METRIC_UNWRITABLE)->mean;
    fl_words time = fl_say_amount(comparison, FL_METRIC_UNWRITABLE, share, share);
    fl_words uptime = fl_figure_of(comparison, policy, group, FL_METRIC_UNWRITABLE, FL_VIEW_UPTIME).value;
    if (!(share > 0)) {
        return g_strdup(share == 0 ? "No partition was ever unavailable." : "");
    }
    if (!fl_is_yearly(comparison)) {
        return g_strdup_printf("The average partition was unavailable for %s, or %s of the time.", time.text,
                               uptime.text);
    }
    return g_strdup_printf("The average partition is unavailable for %s %s a year, which is %s nines.", time.text,
                           fl_scale_measure(comparison, FL_METRIC_UNWRITABLE, share) < 1 ? "seconds" : "minutes",
                           uptime.text);
}

static fl_estimate exchange_rate_of(const fl_comparison *comparison, int policy, int group, int measure) {
    const fl_estimate *time = &fl_result_of(comparison, policy, group, FL_METRIC_UNWRITABLE)->gap.difference;
    const fl_estimate *lost = &fl_result_of(comparison, policy, group, measure)->gap.difference;
    if (fl_is_what_if(comparison, policy) || !(time->mean * lost->mean < 0) ||
        !fl_is_decided(fl_finding_of(comparison, policy, group, FL_METRIC_UNWRITABLE))) {
        return (fl_estimate){.mean = NAN, .low = NAN, .high = NAN};
    }
    double minutes = -comparison->duration_s / 60;
    double corners[] = {lost->low / time->low, lost->low / time->high, lost->high / time->low, lost->high / time->high};
    fl_estimate rate = {.mean = lost->mean / time->mean / minutes, .low = NAN, .high = NAN};
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++) {
        rate.low = fmin(rate.low, corners[i] / minutes);
        rate.high = fmax(rate.high, corners[i] / minutes);
    }
    return rate;
}

fl_estimate fl_exchange_rate(const fl_comparison *comparison, int policy, int group) {
    return exchange_rate_of(comparison, policy, group, FL_METRIC_LOST);
}

/* "a", "a and b", "a, b and c". Takes `items`. */
static char *say_all(GPtrArray *items) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < items->len; i++) {
        g_string_append_printf(text, "%s%s",
                               i == 0               ? ""
                               : i + 1 < items->len ? ", "
                                                    : " and ",
                               (char *)items->pdata[i]);
    }
    g_ptr_array_unref(items);
    return g_string_free(text, FALSE);
}

char *fl_say_further_price(const fl_comparison *comparison, int policy) {
    GPtrArray *prices = g_ptr_array_new_with_free_func(g_free);
    FL_EACH_HARM(harm) {
        double rate = exchange_rate_of(comparison, policy, FL_WHOLE_CLUSTER, harm->measure).mean;
        if (harm->of_loss && !isnan(rate) &&
            fl_is_decided(fl_finding_of(comparison, policy, FL_WHOLE_CLUSTER, harm->measure))) {
            g_ptr_array_add(prices, g_strdup_printf("%s %s", fl_spell_number(rate).text, harm->subject));
        }
    }
    g_autofree char *all = say_all(prices);
    return *all ? g_strdup_printf(" Each minute that is spared also costs applications %s.", all) : g_strdup("");
}

static char *say_harms(pairing p, fl_finding finding) {
    GPtrArray *harms = g_ptr_array_new_with_free_func(g_free);
    FL_EACH_HARM(harm) {
        if (finding_in(p, harm->measure) == finding) {
            const char *way = finding == FL_FINDING_HIGHER ? "more" : fl_is_share(harm->measure) ? "less" : "fewer";
            g_ptr_array_add(harms, g_strdup_printf("%s %s", way, harm->subject));
        }
    }
    return say_all(harms);
}

/* Consumers are judged for the whole cluster alone, since their groups are not those of topics. */
static void add_harms(pairing p, fl_verdict *verdict, gboolean judged) {
    FL_EACH_HARM(harm) {
        fl_finding finding = finding_in(p, harm->measure);
        if (finding != FL_FINDING_NONE && !(finding == FL_FINDING_SAME && own_mean(p, harm->measure) == 0)) {
            const fl_ground ground = {finding, (judged ? judgements : fl_finding_names)[finding], ground_text(p, harm),
                                      FALSE};
            g_array_append_val(verdict->grounds, ground);
        }
    }
    g_autofree char *better = say_harms(p, FL_FINDING_LOWER), *worse = say_harms(p, FL_FINDING_HIGHER);
    if (judged && (*better || *worse)) {
        g_autofree char *of_topics = verdict->headline;
        verdict->headline =
            g_strdup_printf("%s For applications, %s means %s%s%s.", of_topics, p.comparison->policies[p.policy].label,
                            better, *better && *worse ? "; but " : "", worse);
    }
}

static char *exchange_text(pairing p) {
    fl_estimate rate = fl_exchange_rate(p.comparison, p.policy, p.group);
    gboolean shown = fl_is_decided(gap_in(p, FL_METRIC_LOST)->finding);
    if (isnan(rate.mean) || (!shown && isinf(rate.high))) {
        return NULL;
    }
    gboolean saves = finding_in(p, FL_METRIC_UNWRITABLE) == FL_FINDING_LOWER;
    fl_words low = fl_say_number(rate.low);
    fl_words high = fl_say_number(rate.high);
    fl_words amount = fl_say("%s more records", fl_say_number(rate.mean).text);
    if (!shown) {
        amount = fl_say("at most %s more records", high.text);
    } else if (!isnan(rate.low) && !g_str_equal(low.text, high.text)) {
        amount = fl_say("%s (%s)", amount.text, fl_say_span(low, high, isinf(rate.high)).text);
    }
    g_autofree char *further =
        p.group == FL_WHOLE_CLUSTER ? fl_say_further_price(p.comparison, p.policy) : g_strdup("");
    return g_strdup_printf(
        "Exchange rate: %s loses %s for each minute of unavailability that it spares the average partition.%s",
        p.comparison->policies[saves ? p.policy : p.baseline].label, amount.text, further);
}

fl_verdict fl_verdict_of(const fl_comparison *comparison, int policy, int group) {
    pairing p = {comparison, policy, comparison->policies[policy].baseline, group};
    fl_verdict verdict = {.grounds = g_array_new(FALSE, FALSE, sizeof(fl_ground))};
    if (p.baseline == policy) {
        g_autofree char *unavailability = fl_say_unavailability(comparison, policy, group);
        g_autofree char *loss = fl_say_loss(comparison, policy, group);
        verdict.headline = g_strchug(g_strconcat(unavailability, " ", loss, NULL));
        return verdict;
    }
    gboolean judged = !fl_is_what_if(comparison, policy);
    FL_EACH_CRITERION(criterion) {
        int measure = criterion->measure;
        if (is_worth_saying(p, measure)) {
            fl_finding finding = finding_in(p, measure);
            gboolean untabled = measure == FL_METRIC_UNREADABLE || measure == FL_METRIC_FAILED;
            fl_ground ground = {finding, (judged ? judgements : fl_finding_names)[finding], ground_text(p, criterion),
                                judged && untabled && is_in_headline(p, criterion)};
            g_array_append_val(verdict.grounds, ground);
        }
    }
    verdict.headline = judged ? headline(p) : what_if(p);
    verdict.exchange = exchange_text(p);
    if (group == FL_WHOLE_CLUSTER) {
        add_harms(p, &verdict, judged);
    }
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
