#include "experiments/advice/telling.h"

#include <math.h>

#include "analysis/compare/service.h"
#include "experiments/whatif/saying.h"

enum { TOPICS_NAMED = 2 };

/* Names the first few. */
static char *say_topics(const fl_subject *subject, fl_class_set classes) {
    json_auto_t *names = fl_topics_of(subject, classes);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < MIN(json_array_size(names), TOPICS_NAMED); i++) {
        g_string_append_printf(text, "%s%s", i ? ", " : "", json_string_value(json_array_get(names, i)));
    }
    if (json_array_size(names) > TOPICS_NAMED) {
        g_string_append_printf(text, " and %s more", fl_say_whole((int64_t)json_array_size(names) - TOPICS_NAMED).text);
    }
    return g_string_free(text, FALSE);
}

static char *say_classes(const fl_subject *subject, fl_class_set classes) {
    if (classes == fl_all_classes(subject) && subject->topics_left_out == 0) {
        return g_strdup("all topics");
    }
    GString *text = g_string_new(NULL);
    g_autofree char *topics = say_topics(subject, classes);
    const char *lead = classes & (classes - 1) ? "; classes " : "; class ";
    g_string_append(text, topics);
    FL_EACH_CLASS(index, classes) {
        g_string_append_printf(text, "%s%s", lead, subject->classes[index].letter);
        lead = ", ";
    }
    return g_string_free(text, FALSE);
}

static void list(GString *text, const char *item) {
    g_string_append_printf(text, "%s%s", text->len ? "; " : "", item);
}

static char *say_price(fl_price price, double latency_ms, const char *burden) {
    GString *text = g_string_new(NULL);
    if (price.storage >= 1) {
        list(text, fl_say("%s more storage", fl_say_bytes(price.storage).text).text);
    }
    if (price.copied >= 1) {
        list(text, fl_say("%s to copy", fl_say_bytes(price.copied).text).text);
    }
    if (price.machines > 0) {
        list(text, fl_say_count(price.machines, "more machine").text);
    }
    if (latency_ms > 0) {
        list(text, fl_say("%s more for each write", fl_say_time(latency_ms / 1e3).text).text);
    }
    if (burden) {
        list(text, burden);
    }
    return g_string_free(text, FALSE);
}

static void add_risk_cell(fl_grid *grid, const fl_comparison *comparison, int measure, const fl_risk_change *risk) {
    fl_words without = fl_say_figure(comparison, measure, risk->without.mean);
    if (fl_is_decided(risk->finding)) {
        fl_grid_add(grid,
                    fl_say("%s -> %s", without.text, fl_say_figure(comparison, measure, risk->with.mean).text).text,
                    risk->finding == FL_FINDING_HIGHER ? "worse" : "");
    } else {
        fl_grid_add(grid, without.text, "no change shown");
    }
}

static fl_grid *add_consumer_grid(fl_chapter *chapter, const fl_comparison *comparison, const char *first) {
    static const char *const titles[FL_CONSUMER_RISK_COUNT] = {"Cannot read", "Cannot commit", "Records read again",
                                                               "Records skipped"};
    fl_grid *grid = fl_chapter_grid(chapter, 1, (const char *[]){first, NULL});
    for (; grid->columns <= FL_CONSUMER_RISK_COUNT; grid->columns++) {
        fl_grid_add(grid, titles[grid->columns - 1], fl_say_per(comparison).text);
    }
    return grid;
}

static void add_effects_on_consumers(fl_chapter *chapter, const fl_comparison *comparison, const GArray *effects,
                                     int first_number) {
    fl_grid *grid = NULL;
    for (guint i = 0; i < effects->len; i++) {
        const fl_effect *effect = &g_array_index(effects, fl_effect, i);
        const fl_risk_change *risks = effect->consumer_risks;
        gboolean shown = FALSE;
        for (int which = 0; which < FL_CONSUMER_RISK_COUNT; which++) {
            shown |= fl_is_decided(risks[which].finding);
        }
        if (!shown) {
            continue;
        }
        grid = grid ? grid : add_consumer_grid(chapter, comparison, "For consumers");
        fl_grid_add(grid, fl_say("%u. %s", first_number + i, fl_remedy_types[effect->remedy].name).text, "");
        for (int which = 0; which < FL_CONSUMER_RISK_COUNT; which++) {
            add_risk_cell(grid, comparison, fl_consumer_risk_measures[which], &risks[which]);
        }
    }
}

static void add_effects(fl_chapter *chapter, const fl_advice *advice, const GArray *effects, int first_number) {
    const fl_comparison *comparison = advice->outcome->comparison;
    for (guint i = 0; i < effects->len; i++) {
        const fl_effect *effect = &g_array_index(effects, fl_effect, i);
        const fl_remedy_type *type = &fl_remedy_types[effect->remedy];
        g_autofree char *classes = say_classes(advice->subject, effect->classes);
        g_autofree char *price = say_price(fl_price_in(advice, effect), effect->latency_ms, type->burden);
        fl_chapter_say(chapter, FL_BLOCK_ITEM, "%u. %s (%s)%s%s.", first_number + i, type->title, classes,
                       *price ? ". It costs " : "", price);
    }
    fl_grid *grid = fl_add_risk_grid(chapter, comparison, "Change", "Risk removed\nof the cluster's");
    for (guint i = 0; i < effects->len; i++) {
        const fl_effect *effect = &g_array_index(effects, fl_effect, i);
        fl_grid_add(grid, fl_say("%u. %s", first_number + i, fl_remedy_types[effect->remedy].name).text, "");
        for (fl_risk which = 0; which < FL_RISK_COUNT; which++) {
            add_risk_cell(grid, comparison, fl_risk_measures[which], &effect->risks[which]);
        }
        fl_grid_add(
            grid, fl_say("%.2g%%", MIN(100 * effect->removed.mean, 99)).text,
            fl_say("(%.2g to %.2g)", CLAMP(100 * effect->removed.low, -99, 99), MIN(100 * effect->removed.high, 99))
                .text);
    }
    add_effects_on_consumers(chapter, comparison, effects, first_number);
}

static void add_consumer_totals(fl_chapter *chapter, const fl_audition *outcome) {
    fl_grid *grid = add_consumer_grid(chapter, outcome->comparison, "");
    for (int policy = outcome->today; policy >= 0; policy--) {
        fl_grid_add(grid, policy == outcome->today ? "Consumers, today" : "Consumers, after", "");
        for (int which = 0; which < FL_CONSUMER_RISK_COUNT; which++) {
            int measure = fl_consumer_risk_measures[which];
            fl_add_estimate(grid, outcome->comparison, measure,
                            fl_value_of(outcome->comparison, policy, FL_WHOLE_CLUSTER, measure));
        }
    }
}

static void add_totals(fl_chapter *chapter, const fl_advice *advice) {
    const fl_comparison *comparison = advice->outcome->comparison;
    fl_grid *grid = fl_add_risk_grid(chapter, comparison, "", NULL);
    for (int group = FL_WHOLE_CLUSTER; group < advice->subject->cluster->group_count; group++) {
        for (int policy = advice->outcome->today; policy >= 0; policy--) {
            g_autofree char *name = g_strconcat(group < 0 ? "The cluster" : comparison->groups[group],
                                                policy == advice->outcome->today ? ", today" : ", after", NULL);
            fl_grid_add(grid, name, "");
            for (fl_risk which = 0; which < FL_RISK_COUNT; which++) {
                fl_add_estimate(grid, comparison, fl_risk_measures[which],
                                fl_value_of(comparison, policy, group, fl_risk_measures[which]));
            }
        }
    }
}

/* What the changes together are shown to do to the cluster, gains first. */
static char *say_outcome(const fl_advice *advice) {
    static const char *const subjects[FL_RISK_COUNT] = {
        [FL_RISK_TIME] = "unavailability", [FL_RISK_CHANCE] = "the chance of loss", [FL_RISK_LOST] = "records lost"};
    const fl_comparison *comparison = advice->outcome->comparison;
    GString *text = g_string_new(NULL);
    for (int rises = FALSE; rises <= TRUE; rises++) {
        const char *lead = !rises ? " cuts " : text->len ? "; it raises " : " raises ";
        for (fl_risk which = 0; which < FL_RISK_COUNT; which++) {
            int measure = fl_risk_measures[which];
            const fl_result *today = fl_result_of(comparison, advice->outcome->today, FL_WHOLE_CLUSTER, measure);
            double before = today->value.mean, after = fl_value_of(comparison, 0, FL_WHOLE_CLUSTER, measure)->mean;
            if (today->gap.difference.p_value <= FL_SIGNIFICANCE && fabs(after - before) > FL_SLIGHT * before &&
                (after > before) == rises) {
                g_string_append_printf(text, "%s%s from %s to %s", lead, subjects[which],
                                       fl_say_figure(comparison, measure, before).text,
                                       fl_say_figure(comparison, measure, after).text);
                lead = ", and ";
            }
        }
    }
    if (text->len) {
        g_string_prepend(
            g_string_append_c(text, '.'),
            fl_say(" In %s, that", fl_is_yearly(comparison) ? "a year" : fl_say_period(comparison->duration_s).text)
                .text);
    }
    return g_string_free(text, FALSE);
}

static gboolean has_doubtful(const fl_advice *advice) {
    return memcmp(&advice->doubtful, &(fl_changes){0}, sizeof advice->doubtful) != 0;
}

static char *say_headline(const fl_advice *advice) {
    guint count = advice->advised->len;
    if (advice->answer != FL_MET) {
        return g_strconcat("No set of changes was shown to meet every requirement.",
                           count ? " These came nearest." : "", NULL);
    }
    if (count == 0 && has_doubtful(advice)) {
        return g_strdup("Change nothing yet. A remedy may help, but these episodes were too few to show it.");
    }
    if (count == 0) {
        return g_strconcat("Change nothing. ",
                           advice->requirements.count ? "The cluster meets every requirement."
                           : advice->offered->len
                               ? "No usual remedy was shown to be worth it; what is left is a trade-off."
                               : "No remedy was shown to help.",
                           NULL);
    }
    g_autofree char *price = say_price(fl_price_of(advice->subject, &advice->changes), 0, NULL);
    g_autofree char *outcome = say_outcome(advice);
    return g_strdup_printf("Make %s%s.%s%s%s%s", fl_say_count(count, "change").text,
                           advice->requirements.count ? ", the cheapest set found that meets every requirement" : "",
                           outcome, *price ? " It takes " : "", price, *price ? "." : "");
}

static void add_answer(fl_grid *grid, const fl_comparison *comparison, int policy, const fl_requirement *requirement) {
    const fl_estimate *misses = fl_misses_of(comparison, requirement);
    g_autofree char *remark =
        misses ? g_strdup_printf("(missed: %s a %s; budget: %s)", fl_say_chance(misses[policy].mean).text,
                                 requirement->period,
                                 fl_say_share(fl_budget_used(comparison, policy, requirement).mean).text)
               : g_strdup("");
    fl_grid_add(grid, fl_answer_names[fl_answer_of(comparison, policy, (fl_requirements){requirement, 1})], remark);
}

static void add_requirements(fl_chapter *chapter, const fl_advice *advice) {
    const fl_comparison *comparison = advice->outcome->comparison;
    fl_grid *grid = fl_chapter_grid(chapter, 1, (const char *[]){"Requirement", "Today", "After", NULL});
    for (int i = 0; i < advice->requirements.count; i++) {
        const fl_requirements one = {&advice->requirements.items[i], 1};
        fl_grid_add(grid, one.items->text, "");
        add_answer(grid, comparison, advice->outcome->today, one.items);
        add_answer(grid, comparison, 0, one.items);
    }
}

static fl_words say_why(const fl_advice *advice, int index) {
    const fl_unclean_case *own = &advice->unclean[index];
    if (advice->subject->classes[index].traits.stateful) {
        return fl_say("it holds state");
    }
    if (isnan(own->break_even)) {
        return fl_say("%s",
                      fl_has_rule(advice->subject->rules, FL_RULE_UNCLEAN_ELECTION) ? "" : "this Kafka ignores it");
    }
    return isfinite(own->break_even) ? fl_say("pays above %s", fl_say_roughly(fmax(own->break_even, 1)).text)
                                     : fl_say("no gain shown");
}

static void add_classes(fl_chapter *chapter, const fl_advice *advice) {
    const fl_subject *subject = advice->subject;
    fl_chapter_say(chapter, FL_BLOCK_HEADING, "Classes of topics, and which should allow unclean election");
    fl_grid *grid = fl_chapter_grid(chapter, 1, (const char *[]){"", "Today", "Partitions", "Unclean election", NULL});
    gboolean any_priced = FALSE, any_until = FALSE;
    FL_EACH_CLASS(index, fl_all_classes(subject)) {
        const fl_class *class = &subject->classes[index];
        g_autofree char *topics = say_topics(subject, FL_CLASS(index));
        fl_grid_add(grid, class->letter, "");
        fl_grid_add(grid, class->description, topics);
        fl_grid_add(grid, fl_say_whole(class->partitions).text, "");
        fl_grid_add(grid,
                    advice->unclean[index].allowed           ? "allow"
                    : advice->unclean[index].suits_weak_acks ? "allow, until acks=all"
                                                             : "forbid",
                    say_why(advice, index).text);
        any_priced |= isfinite(advice->unclean[index].break_even);
        any_until |= advice->unclean[index].suits_weak_acks && !advice->unclean[index].allowed;
    }
    if (any_until) {
        fl_chapter_say(chapter, FL_BLOCK_NOTE,
                       "Allow, until acks=all: these producers accept loss already, and unclean election saves more of "
                       "their records than it loses. The commands do not turn it on.");
    }
    if (any_priced) {
        fl_chapter_say(chapter, FL_BLOCK_NOTE,
                       "Pays above N: unclean election pays only if a minute with the whole class down is worse than "
                       "losing N of its records. Give your own price with --minute-cost.");
    }
}

static void note_remedies(fl_chapter *chapter, const fl_subject *subject, const fl_changes *changes, const char *lead) {
    g_autoptr(GString) text = g_string_new(NULL);
    FL_EACH_REMEDY(remedy) {
        if (changes->of[remedy]) {
            g_autofree char *classes = say_classes(subject, changes->of[remedy]);
            list(text, fl_remedy_types[remedy].name);
            g_string_append_printf(text, " (%s)", classes);
        }
    }
    if (text->len) {
        fl_chapter_say(chapter, FL_BLOCK_NOTE, "%s: %s.", lead, text->str);
    }
}

static void add_notes(fl_chapter *chapter, const fl_advice *advice) {
    const fl_subject *subject = advice->subject;
    note_remedies(chapter, subject, &advice->doubtful, "May help, which a higher --effort would tell");
    note_remedies(chapter, subject, &advice->idle,
                  advice->outcome->thrift ? "Tried, on too few episodes to rule out a gain"
                                          : "Tried, and not shown to help");
    if (subject->lopsided && !advice->changes.of[FL_REMEDY_BALANCE]) {
        fl_chapter_say(chapter, FL_BLOCK_NOTE,
                       "The brokers' load is uneven. Only what that costs in failures is weighed here, and not what it "
                       "costs in speed.");
    }
    if (advice->outcome->thrift) {
        fl_chapter_say(chapter, FL_BLOCK_NOTE, "%s", advice->outcome->thrift);
    }
    if (subject->topics_left_out) {
        fl_chapter_say(chapter, FL_BLOCK_NOTE, "Only the %d largest classes are advised on, which leaves out %s.",
                       FL_CLASSES_MAX, fl_say_count(subject->topics_left_out, "topic").text);
    }
    for (guint i = 0; i < advice->notes->len; i++) {
        fl_chapter_say(chapter, FL_BLOCK_NOTE, "%s", (const char *)advice->notes->pdata[i]);
    }
    fl_chapter_say(
        chapter, FL_BLOCK_NOTE,
        "This starts from the policy '%s', with every broker up. A change's figures are for its own topics, without "
        "and with it, once the advised changes are made. They come from %s that had no part in picking it. "
        "Ranges are 95%%. Unavailable: the time that the average partition takes no writes.",
        subject->study->policies->name, advice->outcome->played);
}

fl_chapter *fl_advice_chapter(const fl_advice *advice) {
    fl_chapter *chapter = fl_chapter_new("advice", "What to change");
    g_autofree char *headline = say_headline(advice);
    fl_chapter_say(chapter, FL_BLOCK_HEADLINE, "%s", headline);
    if (advice->advised->len) {
        add_effects(chapter, advice, advice->advised, 1);
    }
    add_totals(chapter, advice);
    if (advice->subject->cluster->consumer_count > 0) {
        add_consumer_totals(chapter, advice->outcome);
    }
    if (advice->requirements.count) {
        add_requirements(chapter, advice);
    }
    if (advice->offered->len) {
        fl_chapter_say(chapter, FL_BLOCK_HEADING, "Trade-offs, which are not advised unless a requirement needs them");
        add_effects(chapter, advice, advice->offered, (int)advice->advised->len + 1);
    }
    add_classes(chapter, advice);
    add_notes(chapter, advice);
    return chapter;
}

static json_t *risk_json(const fl_risk_change *risk) {
    return json_pack("{so so so ss?}", "without", fl_estimate_json(&risk->without), "with",
                     fl_estimate_json(&risk->with), "change", fl_estimate_json(&risk->change), "finding",
                     fl_finding_names[risk->finding]);
}

static json_t *effects_json(const fl_advice *advice, const GArray *effects) {
    json_t *rows = json_array();
    for (guint i = 0; i < effects->len; i++) {
        const fl_effect *effect = &g_array_index(effects, fl_effect, i);
        const fl_remedy_type *type = &fl_remedy_types[effect->remedy];
        const fl_price price = fl_price_in(advice, effect);
        json_t *row = json_pack("{ss ss so so so so si so}", "remedy", type->name, "title", type->title, "topics",
                                fl_topics_of(advice->subject, effect->classes), "risk_removed",
                                fl_estimate_json(&effect->removed), "storage_bytes", fl_json_number(price.storage),
                                "copied_bytes", fl_json_number(price.copied), "machines", price.machines, "latency_ms",
                                fl_json_number(effect->latency_ms));
        for (fl_risk which = 0; which < FL_RISK_COUNT; which++) {
            json_object_set_new(row, fl_measure_name(fl_risk_measures[which]), risk_json(&effect->risks[which]));
        }
        for (int which = 0; advice->subject->cluster->consumer_count > 0 && which < FL_CONSUMER_RISK_COUNT; which++) {
            json_object_set_new(row, fl_measure_name(fl_consumer_risk_measures[which]),
                                risk_json(&effect->consumer_risks[which]));
        }
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *totals_json(const fl_comparison *comparison, int policy) {
    json_t *totals = json_object();
    for (fl_risk which = 0; which < FL_RISK_COUNT; which++) {
        int measure = fl_risk_measures[which];
        json_object_set_new(totals, fl_measure_name(measure),
                            fl_estimate_json(fl_value_of(comparison, policy, FL_WHOLE_CLUSTER, measure)));
    }
    for (int which = 0; comparison->consumer_count > 0 && which < FL_CONSUMER_RISK_COUNT; which++) {
        int measure = fl_consumer_risk_measures[which];
        json_object_set_new(totals, fl_measure_name(measure),
                            fl_estimate_json(fl_value_of(comparison, policy, FL_WHOLE_CLUSTER, measure)));
    }
    return totals;
}

json_t *fl_advice_json(const fl_advice *advice) {
    json_t *classes = json_array();
    FL_EACH_CLASS(index, fl_all_classes(advice->subject)) {
        const fl_class *class = &advice->subject->classes[index];
        const fl_unclean_case *own = &advice->unclean[index];
        json_array_append_new(classes,
                              json_pack("{ss ss so sb sb so}", "class", class->letter, "today", class->description,
                                        "topics", fl_topics_of(advice->subject, FL_CLASS(index)), "allow_unclean",
                                        own->allowed, "allow_until_acks_all", own->suits_weak_acks, "break_even",
                                        fl_json_number(own->break_even)));
    }
    g_autofree char *headline = say_headline(advice);
    const fl_audition *outcome = advice->outcome;
    return json_pack("{ss ss? so so so so so}", "headline", headline, "requirements",
                     advice->requirements.count ? fl_answer_names[advice->answer] : NULL, "changes",
                     effects_json(advice, advice->advised), "trade_offs", effects_json(advice, advice->offered),
                     "today", totals_json(outcome->comparison, outcome->today), "after",
                     totals_json(outcome->comparison, 0), "classes", classes);
}
