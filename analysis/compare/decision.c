#include "analysis/compare/decision.h"

#include <math.h>

#include "analysis/compare/figure.h"
#include "analysis/compare/frontier.h"
#include "analysis/compare/verdict.h"
#include "analysis/compare/world.h"

enum { OPTIONS_MAX = 4 };

/* Proposals that no Kafka release has, as they stand in a policy's overrides. */
static const char *const unreleased[] = {"unclean.recovery.strategy\":\"balanced",
                                         "unclean.recovery.strategy\":\"aggr"};

static gboolean is_unreleased(const fl_candidate *policy) {
    for (size_t i = 0; i < G_N_ELEMENTS(unreleased); i++) {
        if (strstr(policy->overrides, unreleased[i])) {
            return TRUE;
        }
    }
    return FALSE;
}

static fl_finding finding_on(const fl_comparison *comparison, int policy, int measure) {
    return fl_finding_of(comparison, policy, FL_WHOLE_CLUSTER, measure);
}

static double mean_of(const fl_comparison *comparison, int policy, int measure) {
    return fl_value_of(comparison, policy, FL_WHOLE_CLUSTER, measure)->mean;
}

static fl_words say_everyday(const fl_comparison *comparison, int measure, double value) {
    if (value == 0) {
        return fl_say("%s", fl_has_ranges(comparison) ? "none seen" : "none");
    }
    return fl_spell_measure(comparison, measure, value);
}

static char *say_effect(const fl_comparison *comparison, int policy, const fl_criterion *criterion) {
    int measure = criterion->measure;
    double from = mean_of(comparison, comparison->policies[policy].baseline, measure);
    double to = mean_of(comparison, policy, measure);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s from %s to %s%s", criterion->everyday, to < from ? "falls" : "rises",
                    say_everyday(comparison, measure, from).text, say_everyday(comparison, measure, to).text,
                    fl_is_yearly(comparison) ? " a year" : "");
    if (from > 0 && to > 0 && !fl_is_chance(measure)) {
        g_string_append_printf(text, to >= 2 * from ? ", %s times as much" : ", by %s",
                               (to >= 2 * from ? fl_say_number(to / from) : fl_say_share(fabs(to / from - 1))).text);
    }
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

/* What a policy costs whether or not anything fails. */
static void add_running_costs(const fl_comparison *comparison, int policy, GStrvBuilder *gains, GStrvBuilder *costs) {
    const fl_candidate *own = &comparison->policies[policy], *baseline = &comparison->policies[own->baseline];
    const struct {
        const char *subject;
        double from, to;
        fl_words (*say)(double);
    } prices[] = {
        {"Storage", baseline->storage_bytes, own->storage_bytes, fl_say_bytes},
        {"The number of machines", (double)baseline->machines, (double)own->machines, fl_say_roughly},
        {"The wait for a record to be committed", mean_of(comparison, own->baseline, FL_METRIC_COMMIT_LATENCY_MS) / 1e3,
         mean_of(comparison, policy, FL_METRIC_COMMIT_LATENCY_MS) / 1e3, fl_say_time},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(prices); i++) {
        gboolean falls = prices[i].to < prices[i].from;
        if (fabs(prices[i].to - prices[i].from) > FL_SLIGHT * prices[i].from) {
            g_autofree char *text =
                g_strdup_printf("%s %s from %s to %s.", prices[i].subject, falls ? "falls" : "rises",
                                prices[i].say(prices[i].from).text, prices[i].say(prices[i].to).text);
            g_strv_builder_add(falls ? gains : costs, text);
        }
    }
    if (is_unreleased(own) && !is_unreleased(baseline)) {
        g_strv_builder_add(costs, "It needs a feature that no Kafka release has.");
    }
}

typedef struct {
    GStrvBuilder *gains, *costs, *doubts;
} balance;

static void add_effect(const fl_comparison *comparison, int policy, const fl_criterion *criterion, balance sides) {
    fl_finding finding = finding_on(comparison, policy, criterion->measure);
    if (fl_is_decided(finding)) {
        g_autofree char *effect = say_effect(comparison, policy, criterion);
        g_strv_builder_add(finding == FL_FINDING_LOWER ? sides.gains : sides.costs, effect);
    } else if (finding == FL_FINDING_UNCLEAR) {
        g_strv_builder_add(sides.doubts, criterion->subject);
    }
}

static fl_option option_of(const fl_comparison *comparison, int policy) {
    g_autoptr(GStrvBuilder) gains = g_strv_builder_new(), costs = g_strv_builder_new(), doubts = g_strv_builder_new();
    const balance sides = {gains, costs, doubts};
    FL_EACH_CRITERION(criterion) {
        int measure = criterion->measure;
        gboolean repeats = measure == FL_METRIC_UNREADABLE && finding_on(comparison, policy, measure) ==
                                                                  finding_on(comparison, policy, FL_METRIC_UNWRITABLE);
        if (!repeats && (!fl_is_chance(measure) || fl_has_ranges(comparison))) {
            add_effect(comparison, policy, criterion, sides);
        }
    }
    FL_EACH_HARM(harm) {
        add_effect(comparison, policy, harm, sides);
    }
    add_running_costs(comparison, policy, gains, costs);
    return (fl_option){policy, fl_say_choice(comparison, policy), g_strv_builder_end(gains), g_strv_builder_end(costs),
                       g_strv_builder_end(doubts)};
}

static void clear_option(void *data) {
    fl_option *option = data;
    g_free(option->title);
    g_strfreev(option->gains);
    g_strfreev(option->costs);
    g_strfreev(option->doubts);
}

static fl_decision no_decision(void) {
    fl_decision decision = {.advised = -1, .options = g_array_new(FALSE, FALSE, sizeof(fl_option))};
    g_array_set_clear_func(decision.options, clear_option);
    return decision;
}

static void offer(fl_decision *decision, const fl_comparison *comparison, int policy) {
    if (decision->options->len == OPTIONS_MAX) {
        decision->options_left_out++;
        return;
    }
    fl_option option = option_of(comparison, policy);
    g_array_append_val(decision->options, option);
}

static char *say_advice(const fl_comparison *comparison, int policy, const char *rest) {
    g_autofree char *name = fl_say_choice(comparison, policy);
    return g_strconcat(comparison->policies[policy].baseline == policy ? "Keep " : "Change to ", name, rest, NULL);
}

static gboolean gains_anything(const fl_comparison *comparison, int policy) {
    fl_option option = option_of(comparison, policy);
    gboolean gains = *option.gains != NULL;
    clear_option(&option);
    return gains;
}

/* Those that nothing beats come first. */
static int by_merit(gconstpointer a, gconstpointer b, gpointer data) {
    const fl_comparison *comparison = data;
    int first = *(const int *)a, second = *(const int *)b;
    int standing = (int)comparison->policies[first].frontier - (int)comparison->policies[second].frontier;
    return standing ? standing : fl_order_policies(comparison, first, second);
}

/* The policies that gain something over the world's baseline, but for those that another of them beats or repeats. */
static GArray *find_contenders(const fl_comparison *comparison, int world) {
    g_autoptr(GArray) gainers = g_array_new(FALSE, FALSE, sizeof(int));
    for (int policy = comparison->worlds[world].first + 1; policy < comparison->policy_count; policy++) {
        if (comparison->policies[policy].world == world && gains_anything(comparison, policy)) {
            g_array_append_val(gainers, policy);
        }
    }
    g_array_sort_with_data(gainers, by_merit, (gpointer)comparison);
    GArray *contenders = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < gainers->len; i++) {
        int policy = g_array_index(gainers, int, i);
        gboolean needless = FALSE;
        for (guint j = 0; j < contenders->len; j++) {
            int other = g_array_index(contenders, int, j);
            needless |= !is_unreleased(&comparison->policies[other]) &&
                        (comparison->policies[other].twin == comparison->policies[policy].twin ||
                         fl_standing_against(comparison, other, policy) == FL_FRONTIER_NO);
        }
        if (!needless) {
            g_array_append_val(contenders, policy);
        }
    }
    return contenders;
}

static gboolean spares_applications(const fl_comparison *comparison, int policy) {
    gboolean spares = FALSE;
    FL_EACH_HARM(harm) {
        spares |= finding_on(comparison, policy, harm->measure) == FL_FINDING_LOWER;
    }
    return spares;
}

/* It is shown to be safer, more available or kinder to applications, and costs nothing that the run can see. */
static gboolean wins_outright(const fl_comparison *comparison, int policy) {
    fl_option option = option_of(comparison, policy);
    gboolean free = *option.costs == NULL, sure = *option.doubts == NULL;
    clear_option(&option);
    return free && (fl_standing_against(comparison, policy, comparison->policies[policy].baseline) == FL_FRONTIER_NO ||
                    (sure && spares_applications(comparison, policy)));
}

static gboolean has_break_even(const fl_comparison *comparison, int policy) {
    return !isnan(fl_exchange_rate(comparison, policy, FL_WHOLE_CLUSTER).mean) &&
           fl_is_decided(finding_on(comparison, policy, FL_METRIC_LOST)) &&
           !is_unreleased(&comparison->policies[policy]);
}

/* Of a trade between loss and availability, the side that loses less; of any other, the baseline. */
static int safer_side(const fl_comparison *comparison, int policy) {
    return has_break_even(comparison, policy) && finding_on(comparison, policy, FL_METRIC_LOST) == FL_FINDING_LOWER
               ? policy
               : comparison->policies[policy].baseline;
}

static char *say_trade(const fl_comparison *comparison, int policy) {
    if (has_break_even(comparison, policy)) {
        fl_estimate rate = fl_exchange_rate(comparison, policy, FL_WHOLE_CLUSTER);
        fl_words low = fl_spell_number(rate.low), high = fl_spell_number(rate.high);
        g_autofree char *further = fl_say_further_price(comparison, policy);
        g_autofree char *condition = g_strdup_printf(
            ", unless one minute with every partition down is worse for you than losing %s records.%s%s",
            fl_spell_number(rate.mean).text,
            fl_has_ranges(comparison) && !g_str_equal(low.text, high.text)
                ? fl_say(" Allowing for luck, that is %s.", fl_say_span(low, high, isinf(rate.high)).text).text
                : "",
            further);
        return say_advice(comparison, safer_side(comparison, policy), condition);
    }
    g_autofree char *name = fl_say_choice(comparison, policy);
    g_autofree char *condition = g_strdup_printf(", unless what %s gains is worth its cost to you.", name);
    return say_advice(comparison, safer_side(comparison, policy), condition);
}

fl_decision fl_decision_in(const fl_comparison *comparison, int world) {
    fl_decision decision = no_decision();
    int baseline = comparison->worlds[world].first;
    if (comparison->worlds[world].size == 1) {
        g_autofree char *unavailability = fl_say_unavailability(comparison, baseline, FL_WHOLE_CLUSTER);
        g_autofree char *loss = fl_say_loss(comparison, baseline, FL_WHOLE_CLUSTER);
        decision.headline = g_strjoin(" ", unavailability, loss, NULL);
        return decision;
    }
    if (!fl_can_rank(comparison)) {
        decision.headline = g_strdup("One trial cannot decide this. Run more before you choose.");
        return decision;
    }
    g_autoptr(GArray) contenders = find_contenders(comparison, world);
    for (guint i = 0; i < contenders->len && !decision.firm; i++) {
        int policy = g_array_index(contenders, int, i);
        if (wins_outright(comparison, policy)) {
            decision.advised = policy;
            decision.firm = TRUE;
            decision.headline = say_advice(comparison, policy, ". It does better, at no cost that this run can see.");
            offer(&decision, comparison, policy);
        }
    }
    for (guint i = 0; i < contenders->len; i++) {
        if (g_array_index(contenders, int, i) != decision.advised) {
            offer(&decision, comparison, g_array_index(contenders, int, i));
        }
    }
    if (contenders->len == 0) {
        decision.advised = baseline;
        decision.firm = TRUE;
        decision.headline = say_advice(comparison, baseline, ". No other policy was shown to do better in any way.");
    } else if (!decision.firm) {
        decision.advised = contenders->len == 1 ? safer_side(comparison, g_array_index(contenders, int, 0)) : baseline;
        decision.headline = contenders->len == 1 ? say_trade(comparison, g_array_index(contenders, int, 0))
                                                 : say_advice(comparison, baseline,
                                                              ", unless a trade-off suits you better. No other "
                                                              "policy was shown to gain at no cost.");
    }
    return decision;
}

fl_decision fl_decision_under(const fl_comparison *comparison, fl_requirements requirements) {
    fl_decision decision = no_decision();
    decision.advised = fl_cheapest_meeting(comparison, requirements);
    decision.firm = decision.advised >= 0;
    if (!decision.firm) {
        decision.headline = fl_say_unmet(comparison, requirements);
        return decision;
    }
    int baseline = comparison->policies[decision.advised].baseline;
    if (baseline == decision.advised || fl_is_what_if(comparison, decision.advised)) {
        decision.headline =
            say_advice(comparison, baseline, ". It meets every target, and no cheaper policy is shown to.");
        return decision;
    }
    offer(&decision, comparison, decision.advised);
    gboolean saves =
        comparison->policies[decision.advised].storage_bytes < comparison->policies[baseline].storage_bytes;
    if (fl_loses_more_unasked(comparison, decision.advised, requirements)) {
        g_autofree char *name = fl_say_choice(comparison, decision.advised);
        decision.headline = g_strdup_printf(
            "Set a target for loss before you choose. %s is the cheapest that meets these, but it loses more.", name);
    } else if (fl_answer_of(comparison, baseline, requirements) == FL_MET && !saves) {
        decision.headline = say_advice(comparison, decision.advised, ". It meets every target, and loses less.");
    } else {
        decision.headline =
            say_advice(comparison, decision.advised, ". It is the cheapest policy that meets every target.");
    }
    return decision;
}

void fl_decision_clear(fl_decision *decision) {
    g_free(decision->headline);
    g_array_unref(decision->options);
}

char *fl_say_decision(const fl_comparison *comparison) {
    int first = fl_first_deciding_world(comparison), worlds = 0;
    g_auto(fl_decision) decision = fl_decision_in(comparison, first);
    gboolean agreed = TRUE, firm = TRUE;
    for (int world = first; world < comparison->world_count; world++) {
        if (fl_world_decides(comparison, world)) {
            g_auto(fl_decision) own = fl_decision_in(comparison, world);
            worlds++;
            firm &= own.firm;
            agreed &= own.advised >= 0 && decision.advised >= 0 &&
                      comparison->policies[own.advised].choice == comparison->policies[decision.advised].choice;
        }
    }
    if (worlds == 1 || (comparison->worlds[first].size > 1 && !fl_can_rank(comparison))) {
        return g_strdup(decision.headline);
    }
    if (comparison->worlds[first].size == 1) {
        return g_strdup_printf("There is no choice to make here: these figures show the effect of %s.",
                               comparison->varied);
    }
    if (!agreed) {
        return g_strdup_printf(
            "The advice differs with %s, which is assumed and cannot be chosen. Find out which value is yours.",
            comparison->varied);
    }
    g_autofree char *rest = firm ? g_strdup_printf(". That holds for every %s that was tried.", comparison->varied)
                                 : g_strdup_printf(", unless a trade-off suits you better. Its terms depend on %s, "
                                                   "which is assumed and cannot be chosen.",
                                                   comparison->varied);
    return say_advice(comparison, decision.advised, rest);
}

char *fl_say_confidence(const fl_comparison *comparison) {
    if (!comparison->random_faults) {
        return g_strdup("This is what one script of faults does. It says nothing of how often that happens, or of "
                        "other faults.");
    }
    if (!fl_has_ranges(comparison)) {
        return g_strdup("Not at all: this is a single trial, and another could show the opposite.");
    }
    return g_strdup_printf("%s The figures come from a simulation, and are only as good as the failures that it "
                           "assumes.",
                           fl_has_frontier(comparison)
                               ? "Every policy met the same failures, and a gain or a loss is stated only where luck "
                                 "would explain it less than 1 time in 20."
                               : "Each range allows for luck, and holds the true figure 19 times in 20.");
}
