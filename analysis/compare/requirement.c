#include "analysis/compare/requirement.h"

#include <math.h>

#include "analysis/compare/figure.h"

/* Past this many plain trials, steering them is the better advice. */
#define PLAIN_TRIALS_MAX 1e6

const char *const fl_answer_names[FL_ANSWER_COUNT] = {
    [FL_MET] = "met",
    [FL_UNDECIDED] = "undecided",
    [FL_MISSED] = "missed",
};

static gboolean satisfies(const fl_requirement *requirement, double value) {
    if (value == requirement->limit) {
        return requirement->or_equal;
    }
    return requirement->above ? value > requirement->limit : value < requirement->limit;
}

static const fl_estimate *estimate_for(const fl_comparison *comparison, int policy, const fl_requirement *requirement) {
    return &fl_result_of(comparison, policy, requirement->group, requirement->measure)->value;
}

static fl_answer answer_one(const fl_comparison *comparison, int policy, const fl_requirement *requirement) {
    const fl_estimate *estimate = estimate_for(comparison, policy, requirement);
    /* A script is asked what it did, and has no rarer faults to allow for. Its races still leave a chance open. */
    gboolean of_chance = requirement->measure == FL_MEASURE_P_LOSS && requirement->limit > 0;
    if (!comparison->random_faults && (comparison->trials == 1 || (estimate->mean == 0 && !of_chance))) {
        return satisfies(requirement, estimate->mean) ? FL_MET : FL_MISSED;
    }
    /* One loss seen settles a demand for none; and no number of trials that saw nothing is proof of nothing. */
    if (requirement->limit == 0 && !requirement->above) {
        return estimate->mean > 0 ? FL_MISSED : FL_UNDECIDED;
    }
    gboolean low = satisfies(requirement, estimate->low);
    gboolean high = satisfies(requirement, estimate->high);
    if (isnan(estimate->low) || isnan(estimate->high) || low != high || (estimate->high == 0 && comparison->weighted)) {
        return FL_UNDECIDED;
    }
    return low ? FL_MET : FL_MISSED;
}

fl_answer fl_answer_of(const fl_comparison *comparison, int policy, fl_requirements requirements) {
    fl_answer worst = comparison->trials > 0 ? FL_MET : FL_UNDECIDED;
    for (int i = 0; comparison->trials > 0 && i < requirements.count; i++) {
        fl_answer answer = answer_one(comparison, policy, &requirements.items[i]);
        worst = MAX(worst, answer);
    }
    return worst;
}

static gboolean is_preferred(const fl_comparison *comparison, int policy, int other) {
    double saving = comparison->policies[other].storage_bytes - comparison->policies[policy].storage_bytes;
    if (saving != 0) {
        return saving > 0;
    }
    return fl_result_of(comparison, policy, FL_WHOLE_CLUSTER, FL_METRIC_UNWRITABLE)->value.mean <
           fl_result_of(comparison, other, FL_WHOLE_CLUSTER, FL_METRIC_UNWRITABLE)->value.mean;
}

int fl_cheapest_meeting(const fl_comparison *comparison, fl_requirements requirements) {
    int best = -1;
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        if (fl_answer_of(comparison, policy, requirements) == FL_MET &&
            (best < 0 || is_preferred(comparison, policy, best))) {
            best = policy;
        }
    }
    return best;
}

gboolean fl_requirements_met(const fl_comparison *comparison, fl_requirements requirements, GError **error) {
    if (requirements.count > 0 && fl_cheapest_meeting(comparison, requirements) < 0) {
        g_set_error(error, FL_ERROR, FL_ERROR_UNMET, "no policy is shown to meet every requirement");
        return FALSE;
    }
    return TRUE;
}

static char *say_choice(const fl_comparison *comparison, fl_requirements requirements, int best) {
    int undecided = 0;
    int as_cheap = -1;
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        fl_answer answer = fl_answer_of(comparison, policy, requirements);
        undecided += answer == FL_UNDECIDED;
        as_cheap +=
            answer == FL_MET && comparison->policies[policy].storage_bytes == comparison->policies[best].storage_bytes;
    }
    if (best < 0) {
        return g_strdup(undecided ? "No policy is shown to meet every requirement."
                                  : "No policy meets every requirement.");
    }
    return g_strdup_printf("'%s' is the cheapest policy that meets every requirement%s, at %s of storage%s.",
                           comparison->policies[best].name,
                           comparison->random_faults ? " with confidence" : " under these scripted faults",
                           fl_say_bytes(comparison->policies[best].storage_bytes).text,
                           as_cheap > 0 ? fl_say(", and the most available of the %d at that cost", as_cheap + 1).text
                                        : "");
}

static char *say_doubt(const fl_comparison *comparison, int policy, const fl_requirement *requirement) {
    const fl_estimate *estimate = estimate_for(comparison, policy, requirement);
    double trials = fl_trials_to_clear(estimate, requirement->limit, comparison->trials, FL_SIGNIFICANCE);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s may %s %s: ", comparison->policies[policy].label,
                    satisfies(requirement, estimate->mean) ? "meet" : "yet meet", requirement->text);
    if (isnan(estimate->mean)) {
        g_string_append(text, "this run has no estimate of it.");
    } else if (requirement->limit == 0) {
        g_string_append(text, "no number of trials can prove a zero, so set a small limit instead.");
    } else if (!isfinite(trials) || trials <= 0) {
        g_string_append(text, "more trials are needed.");
    } else {
        gboolean of_loss = requirement->measure == FL_MEASURE_P_LOSS || requirement->measure == FL_METRIC_LOST;
        g_string_append_printf(text, "about %s trials might tell%s.", fl_say_roughly(trials).text,
                               of_loss && trials > PLAIN_TRIALS_MAX && !comparison->weighted ? ", or run with --rare"
                                                                                             : "");
    }
    return g_string_free(text, FALSE);
}

/* Limits are for one trial, as the database's figures are, while the page scales those to a year. */
static char *say_span(const fl_comparison *comparison, const fl_requirement *requirement) {
    int measure = requirement->measure;
    if (!fl_is_yearly(comparison) || fl_lasts_a_year(comparison) ||
        (measure != FL_MEASURE_P_LOSS && fl_metric_infos[measure].unit != FL_UNIT_COUNT)) {
        return NULL;
    }
    double yearly = fl_scale_measure(comparison, measure, requirement->limit);
    return g_strdup_printf("%s is a limit for one trial of %s, and comes to %s a year.", requirement->text,
                           fl_say_period(comparison->duration_s).text,
                           (measure == FL_MEASURE_P_LOSS ? fl_say_percent : fl_say_number)(yearly).text);
}

char **fl_requirements_advice(const fl_comparison *comparison, fl_requirements requirements) {
    int best = fl_cheapest_meeting(comparison, requirements);
    GPtrArray *advice = g_ptr_array_new();
    g_ptr_array_add(advice, say_choice(comparison, requirements, best));
    for (int i = 0; i < requirements.count; i++) {
        char *span = say_span(comparison, &requirements.items[i]);
        if (span) {
            g_ptr_array_add(advice, span);
        }
    }
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        gboolean matters = fl_answer_of(comparison, policy, requirements) == FL_UNDECIDED &&
                           (best < 0 || is_preferred(comparison, policy, best));
        for (int i = 0; matters && i < requirements.count; i++) {
            if (answer_one(comparison, policy, &requirements.items[i]) == FL_UNDECIDED) {
                g_ptr_array_add(advice, say_doubt(comparison, policy, &requirements.items[i]));
            }
        }
    }
    g_ptr_array_add(advice, NULL);
    return (char **)g_ptr_array_free(advice, FALSE);
}

static fl_words say_as_written(const fl_requirement *requirement, double value) {
    switch (requirement->written) {
    case FL_AS_PERCENT:
        return fl_say_percent(value);
    case FL_AS_TIME:
        return fl_say_time(value);
    case FL_AS_YEARLY_TIME:
        return fl_say_time(value * (double)FL_YEAR / FL_SECOND);
    default:
        return fl_say_number(value);
    }
}

fl_grid *fl_requirements_grid(const fl_comparison *comparison, fl_requirements requirements) {
    fl_grid *grid = fl_grid_new(requirements.count + 1);
    fl_grid_add(grid, "", "");
    for (int i = 0; i < requirements.count; i++) {
        fl_grid_add(grid, requirements.items[i].text, "");
    }
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        fl_grid_add_policy(grid, comparison, policy);
        for (int i = 0; i < requirements.count; i++) {
            const fl_estimate *estimate = estimate_for(comparison, policy, &requirements.items[i]);
            const fl_requirement *wanted = &requirements.items[i];
            fl_words range = isnan(estimate->high) ? fl_say("(%s)", say_as_written(wanted, estimate->mean).text)
                                                   : fl_say("(%s to %s)", say_as_written(wanted, estimate->low).text,
                                                            say_as_written(wanted, estimate->high).text);
            fl_grid_add(grid, fl_answer_names[answer_one(comparison, policy, &requirements.items[i])],
                        isnan(estimate->mean) ? "" : range.text);
        }
    }
    return grid;
}
