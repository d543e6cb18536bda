#include "experiments/sensitivity/telling.h"

#include <math.h>

#include "analysis/compare/verdict.h"
#include "experiments/whatif/saying.h"

/* An input that moves no figure this many times is only named. */
static const double worth_a_row = 1.1;

#define EACH_HINGE(hinge, found)                                        \
    for (const fl_hinge *(hinge) = (const void *)(found)->hinges->data; \
         (hinge) < (const fl_hinge *)(const void *)(found)->hinges->data + (found)->hinges->len; (hinge)++)

static char *list_inputs(const fl_sensitivity *found, gboolean (*is_listed)(const fl_hinge *)) {
    GString *text = g_string_new(NULL);
    EACH_HINGE(hinge, found) {
        if (is_listed(hinge)) {
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", hinge->input->range.path);
        }
    }
    return g_string_free(text, FALSE);
}

static gboolean flips(const fl_hinge *hinge) {
    return hinge->flips;
}

static gboolean is_in_doubt(const fl_hinge *hinge) {
    return hinge->may_flip && !hinge->flips;
}

static gboolean is_minor(const fl_hinge *hinge) {
    return !hinge->may_flip && hinge->swing < log(worth_a_row);
}

static gboolean has_sure_point(const fl_stance *stance) {
    for (int i = 0; i < stance->count; i++) {
        if (stance->points[i].sure) {
            return TRUE;
        }
    }
    return FALSE;
}

char *fl_say_firmness(const fl_sensitivity *found) {
    if (!has_sure_point(&found->stance)) {
        return g_strdup(found->stance.count
                            ? "The verdict is unclear as it is; a higher --effort may settle it."
                            : "With one policy there is no verdict to flip; give another, or --require.");
    }
    g_autofree char *sure = list_inputs(found, flips), *doubtful = list_inputs(found, is_in_doubt);
    GString *text = g_string_new(NULL);
    if (*sure) {
        g_string_append_printf(text, "The verdict hinges on %s.", sure);
    } else if (!*doubtful && found->corner == FL_CORNER_HOLDS) {
        g_string_append(text,
                        "The verdict holds over every range, even with all inputs at their most adverse at once.");
    } else {
        g_string_append(text, *doubtful ? "No one input was shown to flip the verdict."
                                        : "The verdict holds over each range, taken one at a time.");
    }
    if (*doubtful) {
        g_string_append_printf(text, " It may %sflip with %s.", *sure ? "also " : "", doubtful);
    }
    if (found->corner == FL_CORNER_FLIPS) {
        g_autofree char *point = fl_say_point(found->comparison, &found->corner_point);
        g_string_append_printf(text, " With all inputs at their most adverse at once, it flips: %s.", point);
    } else if (found->corner == FL_CORNER_UNCLEAR) {
        g_string_append(text, " With all inputs at their most adverse at once, it is unclear.");
    }
    return g_string_free(text, FALSE);
}

static double rate_in(const fl_sensitivity *found, const fl_comparison *comparison, int policy) {
    return comparison ? fl_exchange_rate(comparison, policy, found->question.group).mean : NAN;
}

static void add_exchange_rate(fl_chapter *chapter, const fl_sensitivity *found, int policy) {
    double now = rate_in(found, found->comparison, policy), ends[] = {now, now};
    const char *paths[] = {NULL, NULL};
    if (isnan(now)) {
        return;
    }
    EACH_HINGE(hinge, found) {
        for (int end = 0; end < 2 && (hinge->ratios[FL_RISK_TIME] > 1 || hinge->ratios[FL_RISK_LOST] > 1); end++) {
            double rate = rate_in(found, hinge->ends[end].comparison, policy);
            if (rate < ends[0] || rate > ends[1]) {
                ends[rate > now] = rate;
                paths[rate > now] = hinge->input->range.path;
            }
        }
    }
    gboolean riskier =
        fl_result_of(found->comparison, policy, found->question.group, FL_METRIC_LOST)->gap.difference.mean > 0;
    g_autofree char *over = g_strdup_printf(" Over the ranges, that runs from %s (%s) to %s (%s).",
                                            fl_say_roughly(fmax(ends[0], 1)).text, paths[0] ? paths[0] : "as it is",
                                            fl_say_roughly(fmax(ends[1], 1)).text, paths[1] ? paths[1] : "as it is");
    fl_chapter_say(chapter, FL_BLOCK_TEXT,
                   "'%s' pays only if a minute with every partition down costs %s than %s records.%s",
                   found->comparison->policies[policy].name, riskier ? "more" : "less",
                   fl_say_roughly(fmax(now, 1)).text, paths[0] || paths[1] ? over : "");
}

static void add_flips(fl_chapter *chapter, const fl_sensitivity *found) {
    EACH_HINGE(hinge, found) {
        if (hinge->flips) {
            const fl_flip *flip = &hinge->flip;
            g_autofree char *after = fl_say_point(found->comparison, &flip->after);
            fl_chapter_say(chapter, FL_BLOCK_ITEM,
                           "- With %s %s about %s, %s. Fresh episodes show that at %s, and not at %s.",
                           hinge->input->range.path, flip->end ? "above" : "below", flip->at, after, flip->flipped_at,
                           flip->holds_at);
        }
    }
}

/* A drawn time is told by its mean. */
static fl_words say_end(const fl_range *range, int end) {
    gboolean drawn = range->key && (range->key->type == FL_KEY_DISTRIBUTION || range->key->type == FL_KEY_MEAN);
    return fl_say("%s", drawn ? fl_rounded_time_text(fl_mean_us(&range->ends[end].distribution)).text
                        : end ? range->high
                              : range->low);
}

static fl_words say_at(const fl_sensitivity *found, const fl_comparison *comparison, int policy, int measure) {
    return comparison ? fl_say_figure(comparison, measure,
                                      fl_value_of(comparison, policy, found->question.group, measure)->mean)
                      : fl_say("-");
}

static void add_row(fl_grid *grid, const fl_sensitivity *found, const fl_hinge *hinge) {
    const fl_input *input = hinge->input;
    fl_grid_add(grid, input->range.path,
                fl_say("(%s to %s)%s", say_end(&input->range, 0).text, say_end(&input->range, 1).text,
                       input->by_default ? " *" : "")
                    .text);
    for (fl_risk which = 0; which < FL_RISK_COUNT; which++) {
        fl_words spans[2] = {{""}, {""}};
        for (int policy = 0; policy < MIN(found->study->policy_count, 2) && hinge->ratios[which] > 1 + FL_SLIGHT;
             policy++) {
            int measure = fl_risk_measures[which];
            spans[policy] = fl_say("%s to %s", say_at(found, hinge->ends[0].comparison, policy, measure).text,
                                   say_at(found, hinge->ends[1].comparison, policy, measure).text);
        }
        fl_grid_add(grid, *spans[0].text ? spans[0].text : "-", spans[1].text);
    }
    if (has_sure_point(&found->stance)) {
        fl_grid_add(grid, hinge->flips ? "flips" : hinge->may_flip ? "may flip" : "holds", "");
    }
}

static void add_table(fl_chapter *chapter, const fl_sensitivity *found) {
    const fl_comparison *comparison = found->comparison;
    fl_grid *grid = fl_add_risk_grid(chapter, comparison, "Input\nand its range",
                                     has_sure_point(&found->stance) ? "Verdict" : NULL);
    fl_grid_add(grid, "(as it is)", "");
    for (fl_risk which = 0; which < FL_RISK_COUNT; which++) {
        int measure = fl_risk_measures[which];
        if (comparison->policy_count > 1) {
            fl_grid_add(grid, say_at(found, comparison, 0, measure).text, say_at(found, comparison, 1, measure).text);
        } else {
            fl_add_estimate(grid, comparison, measure, fl_value_of(comparison, 0, found->question.group, measure));
        }
    }
    if (has_sure_point(&found->stance)) {
        fl_grid_add(grid, "", "");
    }
    EACH_HINGE(hinge, found) {
        if (!is_minor(hinge)) {
            add_row(grid, found, hinge);
        }
    }
}

static void add_notes(fl_chapter *chapter, const fl_sensitivity *found) {
    const fl_comparison *comparison = found->comparison;
    g_autofree char *minor = list_inputs(found, is_minor), *played = fl_say_played(found->study);
    if (*minor) {
        fl_chapter_say(chapter, FL_BLOCK_NOTE, "Not shown to move the figures by 10%%: %s.", minor);
    }
    for (guint i = 0; i < found->notes->len; i++) {
        fl_chapter_say(chapter, FL_BLOCK_NOTE, "%s", (const char *)found->notes->pdata[i]);
    }
    gboolean two = comparison->policy_count > 1, of_group = found->question.group != FL_WHOLE_CLUSTER;
    fl_chapter_say(
        chapter, FL_BLOCK_NOTE,
        "Figures are of '%s'%s%s%s%s%s, at each end of the range, over the same %s; a dash is no change shown. "
        "Drawn times are given by their means. A range with * is a default: give your own under `ranges`.",
        comparison->policies[0].name, two ? " and then of '" : "", two ? comparison->policies[1].name : "",
        two ? "'" : "", of_group ? ", for the group " : "", of_group ? comparison->groups[found->question.group] : "",
        played);
}

fl_chapter *fl_sensitivity_chapter(const fl_sensitivity *found) {
    fl_chapter *chapter = fl_chapter_new("hinges", "What the answer hinges on");
    g_autofree char *firmness = fl_say_firmness(found), *stance = fl_say_stance(found->comparison, &found->stance);
    fl_chapter_say(chapter, FL_BLOCK_HEADLINE, "%s", firmness);
    if (*stance) {
        fl_chapter_say(chapter, FL_BLOCK_TEXT, "As the scenario stands, %s.", stance);
    }
    add_flips(chapter, found);
    for (int policy = 1; policy < found->study->policy_count; policy++) {
        add_exchange_rate(chapter, found, policy);
    }
    add_table(chapter, found);
    add_notes(chapter, found);
    return chapter;
}

static json_t *end_json(const fl_sensitivity *found, const fl_end *end, const char *value) {
    g_autofree char *verdict = end->comparison ? fl_say_stance(end->comparison, &end->stance) : NULL;
    json_t *all = json_pack("{ss ss?}", "value", value, "verdict", verdict), *policies = json_object();
    for (int policy = 0; policy < found->study->policy_count; policy++) {
        json_t *figures = json_object();
        for (fl_risk which = 0; which < FL_RISK_COUNT; which++) {
            int measure = fl_risk_measures[which];
            json_object_set_new(
                figures, fl_measure_name(measure),
                fl_json_number(end->comparison
                                   ? fl_value_of(end->comparison, policy, found->question.group, measure)->mean
                                   : NAN));
        }
        json_object_set_new(figures, "exchange_rate",
                            fl_json_number(policy ? rate_in(found, end->comparison, policy) : NAN));
        json_object_set_new(policies, found->study->policies[policy].name, figures);
    }
    json_object_set_new(all, "policies", policies);
    return all;
}

json_t *fl_sensitivity_json(const fl_sensitivity *found) {
    json_t *rows = json_array();
    EACH_HINGE(hinge, found) {
        const fl_input *input = hinge->input;
        const fl_flip flip = hinge->flips ? hinge->flip : (fl_flip){0};
        json_array_append_new(
            rows, json_pack("{ss ss? sb sf ss? ss? ss? ss? so so}", "input", input->range.path, "now", input->now,
                            "default_range", input->by_default, "swing", exp(hinge->swing), "verdict",
                            !has_sure_point(&found->stance) ? NULL
                            : hinge->flips                  ? "flips"
                            : hinge->may_flip               ? "may flip"
                                                            : "holds",
                            "break_even", flip.at, "holds_at", flip.holds_at, "flipped_at", flip.flipped_at, "low",
                            end_json(found, &hinge->ends[0], input->range.low), "high",
                            end_json(found, &hinge->ends[1], input->range.high)));
    }
    return rows;
}
