#include "analysis/compare/requirement.h"

#include <math.h>

#include "analysis/compare/figure.h"
#include "analysis/compare/frontier.h"
#include "analysis/compare/service.h"
#include "analysis/compare/world.h"

/* Past this many plain trials, steering is the better advice. */
#define PLAIN_TRIALS_MAX 1e6

const char *const fl_answer_names[FL_ANSWER_COUNT] = {
    [FL_MET] = "met",
    [FL_UNDECIDED] = "undecided",
    [FL_MISSED] = "missed",
};

/* A service level is judged as a limit on the chance of missing it. */
static fl_requirement as_judged(const fl_requirement *requirement) {
    if (!requirement->period) {
        return *requirement;
    }
    return (fl_requirement){.measure = FL_MEASURE_P_LOSS,
                            .limit = requirement->tolerance,
                            .written = FL_AS_PERCENT,
                            .text = requirement->text};
}

static gboolean satisfies(const fl_requirement *requirement, double value) {
    if (value == requirement->limit) {
        return requirement->or_equal;
    }
    return requirement->above ? value > requirement->limit : value < requirement->limit;
}

static const fl_estimate *estimate_for(const fl_comparison *comparison, int policy, const fl_requirement *requirement) {
    static const fl_estimate unknown = {.mean = NAN, .low = NAN, .high = NAN};
    if (requirement->period) {
        const fl_estimate *misses = fl_misses_of(comparison, requirement);
        return misses ? &misses[policy] : &unknown;
    }
    return fl_value_of(comparison, policy, requirement->group, requirement->measure);
}

static fl_answer answer_one(const fl_comparison *comparison, int policy, const fl_requirement *given) {
    const fl_estimate *estimate = estimate_for(comparison, policy, given);
    const fl_requirement judged = as_judged(given), *requirement = &judged;
    if (isnan(estimate->mean)) {
        return FL_UNDECIDED;
    }
    /* A script is asked what it did, and has no rarer faults to allow for. Its races still leave a chance open. */
    gboolean of_chance = fl_is_chance(requirement->measure) && requirement->limit > 0;
    if (!comparison->random_faults && (comparison->trials == 1 || (estimate->mean == 0 && !of_chance))) {
        return satisfies(requirement, estimate->mean) ? FL_MET : FL_MISSED;
    }
    /* One loss seen settles a demand for none; and no number of trials that saw nothing is proof of nothing. */
    if (requirement->limit == 0 && !requirement->above) {
        return estimate->mean > 0 ? FL_MISSED : FL_UNDECIDED;
    }
    gboolean low = satisfies(requirement, estimate->low);
    gboolean high = satisfies(requirement, estimate->high);
    if (isnan(estimate->low) || isnan(estimate->high) || low != high ||
        (estimate->high == 0 && (comparison->weighted || comparison->episodes))) {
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

/* The worst answer that the policy's choice gets in a world that decides. */
static fl_answer answer_everywhere(const fl_comparison *comparison, int policy, fl_requirements requirements) {
    fl_answer worst = FL_MET;
    for (int world = 0; world < comparison->world_count && worst != FL_MISSED; world++) {
        if (fl_world_decides(comparison, world)) {
            int there = fl_counterpart(comparison, policy, world);
            fl_answer answer = there < 0 ? FL_UNDECIDED : fl_answer_of(comparison, there, requirements);
            worst = MAX(worst, answer);
        }
    }
    return worst;
}

/* The storage of `policy`'s choice in the world of `other`. */
static double storage_there(const fl_comparison *comparison, int policy, int other) {
    return comparison->policies[fl_counterpart(comparison, policy, comparison->policies[other].world)].storage_bytes;
}

/* In some world that decides, with none showing the opposite. Both choices must be in them all. */
static gboolean is_shown_higher(const fl_comparison *comparison, int policy, int other, int measure) {
    gboolean found[FL_FINDING_COUNT] = {0};
    for (int world = 0; world < comparison->world_count; world++) {
        if (fl_world_decides(comparison, world)) {
            int theirs = fl_counterpart(comparison, other, world);
            fl_gap gap = fl_gap_between(comparison, fl_counterpart(comparison, policy, world), theirs, measure);
            found[fl_weigh(comparison, measure, &gap,
                           fl_value_of(comparison, theirs, FL_WHOLE_CLUSTER, measure)->mean)] = TRUE;
        }
    }
    return found[FL_FINDING_HIGHER] && !found[FL_FINDING_LOWER];
}

/* Takes `policies`, and returns those that are not shown to be higher than another; or all, if each is. */
static GArray *drop_higher(const fl_comparison *comparison, GArray *policies, int measure) {
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < policies->len; i++) {
        gboolean higher = FALSE;
        for (guint j = 0; j < policies->len && !higher; j++) {
            higher =
                is_shown_higher(comparison, g_array_index(policies, int, i), g_array_index(policies, int, j), measure);
        }
        if (!higher) {
            g_array_append_val(kept, g_array_index(policies, int, i));
        }
    }
    g_array_unref(kept->len ? policies : g_steal_pointer(&kept));
    return kept ? kept : policies;
}

/* Of the worlds that decide, the one in which costs and ties are settled: the same in any order of the study. */
static int reference_world(const fl_comparison *comparison) {
    int reference = fl_first_deciding_world(comparison);
    for (int world = reference; world < comparison->world_count; world++) {
        if (fl_world_decides(comparison, world) &&
            g_strcmp0(comparison->worlds[world].name, comparison->worlds[reference].name) < 0) {
            reference = world;
        }
    }
    return reference;
}

/* The policies of the reference world whose choices meet every target at the least storage. */
static GArray *find_cheapest(const fl_comparison *comparison, fl_requirements requirements) {
    GArray *cheapest = g_array_new(FALSE, FALSE, sizeof(int));
    int world = reference_world(comparison);
    double least = INFINITY;
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        const fl_candidate *own = &comparison->policies[policy];
        /* Sums of the same sizes differ in their last bits. */
        if (own->world == world && own->storage_bytes <= least * (1 + 1e-9) &&
            answer_everywhere(comparison, policy, requirements) == FL_MET) {
            if (own->storage_bytes < least * (1 - 1e-9)) {
                g_array_set_size(cheapest, 0);
                least = own->storage_bytes;
            }
            g_array_append_val(cheapest, policy);
        }
    }
    return cheapest;
}

int fl_cheapest_meeting(const fl_comparison *comparison, fl_requirements requirements) {
    g_autoptr(GArray) safest =
        drop_higher(comparison, drop_higher(comparison, find_cheapest(comparison, requirements), FL_METRIC_LOST),
                    FL_MEASURE_P_LOSS);
    int first_world = fl_first_deciding_world(comparison);
    int best = -1;
    for (guint i = 0; i < safest->len; i++) {
        int policy = g_array_index(safest, int, i);
        if (fl_counterpart(comparison, policy, first_world) == comparison->worlds[first_world].first) {
            return comparison->worlds[first_world].first;
        }
        best = best < 0 || fl_order_policies(comparison, policy, best) < 0 ? policy : best;
    }
    return best < 0 ? best : fl_counterpart(comparison, best, first_world);
}

static gboolean is_of_loss(int measure) {
    return fl_is_chance(measure) || measure == FL_METRIC_LOST || measure == FL_METRIC_LOST_READABLE;
}

gboolean fl_loses_more_unasked(const fl_comparison *comparison, int policy, fl_requirements requirements) {
    int baseline = comparison->worlds[comparison->policies[policy].world].first;
    for (int i = 0; i < requirements.count; i++) {
        if (is_of_loss(requirements.items[i].measure)) {
            return FALSE;
        }
    }
    return comparison->policies[policy].storage_bytes < comparison->policies[baseline].storage_bytes &&
           answer_everywhere(comparison, baseline, requirements) == FL_MET &&
           (is_shown_higher(comparison, policy, baseline, FL_METRIC_LOST) ||
            is_shown_higher(comparison, policy, baseline, FL_MEASURE_P_LOSS));
}

gboolean fl_requirements_met(const fl_comparison *comparison, fl_requirements requirements, GError **error) {
    if (requirements.count > 0 && fl_cheapest_meeting(comparison, requirements) < 0) {
        g_set_error(error, FL_ERROR, FL_ERROR_UNMET, "no policy is shown to meet every requirement");
        return FALSE;
    }
    return TRUE;
}

char *fl_say_unmet(const fl_comparison *comparison, fl_requirements requirements) {
    gboolean undecided = FALSE;
    int somewhere = -1;
    for (int policy = comparison->policy_count - 1; policy >= 0; policy--) {
        undecided |= answer_everywhere(comparison, policy, requirements) == FL_UNDECIDED;
        somewhere = fl_answer_of(comparison, policy, requirements) == FL_MET ? policy : somewhere;
    }
    const char *none = undecided ? "No policy is shown to meet every requirement" : "No policy meets every requirement";
    if (somewhere < 0) {
        return g_strconcat(none, ".", NULL);
    }
    g_autofree char *name = fl_say_choice(comparison, somewhere);
    return g_strdup_printf("%s whatever is assumed. %s does with %s, but that cannot be chosen.", none, name,
                           comparison->worlds[comparison->policies[somewhere].world].name);
}

static char *say_choice(const fl_comparison *comparison, fl_requirements requirements, int best) {
    if (best < 0) {
        return fl_say_unmet(comparison, requirements);
    }
    g_autoptr(GArray) as_cheap = find_cheapest(comparison, requirements);
    g_autofree char *name = fl_say_choice(comparison, best);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s is the cheapest policy that meets every requirement%s, at %s of storage", name,
                    comparison->random_faults ? " with confidence" : " under these scripted faults",
                    fl_say_bytes(comparison->policies[best].storage_bytes).text);
    if (as_cheap->len > 1) {
        g_string_append_printf(text, ". Of the %u at that cost, %s", as_cheap->len,
                               comparison->policies[best].baseline == best
                                   ? "it is the baseline, and no other is shown to lose less"
                                   : "it loses least");
    }
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

static char *say_doubt(const fl_comparison *comparison, int policy, const fl_requirement *given) {
    const fl_estimate *estimate = estimate_for(comparison, policy, given);
    const fl_requirement judged = as_judged(given), *requirement = &judged;
    double trials = fl_trials_to_clear(estimate, requirement->limit, comparison->trials, FL_SIGNIFICANCE);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s may %s %s: ", comparison->policies[policy].label,
                    satisfies(requirement, estimate->mean) ? "meet" : "yet meet", requirement->text);
    if (isnan(estimate->mean)) {
        g_string_append(text, "this run has no estimate of it.");
    } else if (requirement->limit == 0) {
        g_string_append(text, "no number of trials can prove a zero, so set a small limit instead.");
    } else if (isinf(estimate->high)) {
        g_string_append_printf(text, "its range has no upper end%s.",
                               comparison->episodes || comparison->weighted ? "" : "; run without --plain");
    } else if (!isfinite(trials) || trials <= 0) {
        g_string_append(text, "more trials are needed.");
    } else {
        gboolean steer = is_of_loss(given->measure) && trials > PLAIN_TRIALS_MAX && comparison->recurring_faults &&
                         !comparison->weighted && !comparison->episodes;
        g_string_append_printf(text, "%s%s.", fl_say_effort(comparison, trials).text,
                               steer ? ", or run without --plain" : "");
    }
    return g_string_free(text, FALSE);
}

/* Limits are for one trial, as the database's figures are, while the page scales those to a year. */
static char *say_span(const fl_comparison *comparison, const fl_requirement *requirement) {
    int measure = requirement->measure;
    if (!fl_is_yearly(comparison) || fl_lasts_a_year(comparison) ||
        (!fl_is_chance(measure) && !fl_is_running_count(measure))) {
        return NULL;
    }
    double yearly = fl_scale_measure(comparison, measure, requirement->limit);
    return g_strdup_printf("%s is a limit for one trial of %s, and comes to %s a year.", requirement->text,
                           fl_say_period(comparison->duration_s).text,
                           (fl_is_chance(measure) ? fl_say_chance : fl_say_number)(yearly).text);
}

char **fl_requirements_advice(const fl_comparison *comparison, fl_requirements requirements) {
    int best = fl_cheapest_meeting(comparison, requirements);
    GPtrArray *advice = g_ptr_array_new();
    g_ptr_array_add(advice, say_choice(comparison, requirements, best));
    if (best >= 0 && fl_loses_more_unasked(comparison, best, requirements)) {
        g_ptr_array_add(advice, g_strdup_printf("But it loses more than %s, which meets them too, and no requirement "
                                                "limits loss. Add one, such as 'p_loss<1%%', before you choose it.",
                                                comparison->policies[comparison->policies[best].baseline].label));
    }
    for (int i = 0; i < requirements.count; i++) {
        char *span = say_span(comparison, &requirements.items[i]);
        if (span) {
            g_ptr_array_add(advice, span);
        }
    }
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        gboolean matters =
            fl_answer_of(comparison, policy, requirements) == FL_UNDECIDED &&
            fl_world_decides(comparison, comparison->policies[policy].world) &&
            (best < 0 || comparison->policies[policy].storage_bytes < storage_there(comparison, best, policy) ||
             comparison->policies[policy].baseline == policy);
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
        return fl_say_share(value);
    case FL_AS_TIME:
        return fl_say_time(value);
    case FL_AS_YEARLY_TIME:
        return fl_say_time(value * (double)FL_YEAR / FL_SECOND);
    case FL_AS_UPTIME:
        return fl_say_uptime(value);
    default:
        return fl_say_number(value);
    }
}

static fl_words say_range_as_written(const fl_requirement *requirement, const fl_estimate *estimate) {
    if (isnan(estimate->high)) {
        return say_as_written(requirement, estimate->mean);
    }
    if (requirement->written == FL_AS_UPTIME) {
        return fl_say_span(say_as_written(requirement, estimate->high), say_as_written(requirement, estimate->low),
                           FALSE);
    }
    if (requirement->written == FL_AS_NUMBER && estimate->low > 0 && estimate->low < 1e-4 && isfinite(estimate->high)) {
        return fl_say("%.1e to %.1e", estimate->low, estimate->high);
    }
    return fl_say_span(say_as_written(requirement, estimate->low), say_as_written(requirement, estimate->high),
                       isinf(estimate->high));
}

char *fl_say_requirement(const fl_comparison *comparison, const fl_requirement *requirement) {
    int measure = requirement->measure;
    const char *subject = fl_measure_name(measure);
    FL_EACH_CRITERION(criterion) {
        subject = criterion->measure == measure ? criterion->everyday : subject;
    }
    FL_EACH_HARM(harm) {
        subject = harm->measure == measure ? harm->everyday : subject;
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: %s", requirement->text, subject);
    if (requirement->group != FL_WHOLE_CLUSTER) {
        g_string_append_printf(text, fl_is_of_consumers(measure) ? ", for '%s'," : ", in the group '%s',",
                               fl_group_name_for(comparison, requirement->group, measure));
    } else if (fl_is_of_consumers(measure) && fl_is_share(measure) && comparison->consumer_count > 1) {
        g_string_append(text, ", on average over the groups,");
    }
    double span_s = requirement->period                                ? fl_period_s(requirement)
                    : fl_is_share(measure) && fl_is_yearly(comparison) ? (double)FL_YEAR / FL_SECOND
                                                                       : comparison->duration_s;
    double limit = requirement->limit;
    fl_words amount = fl_is_chance(measure)  ? fl_say_chance(limit)
                      : fl_is_share(measure) ? fl_spell_time(limit * span_s)
                                             : fl_spell_number(limit);
    g_string_append_printf(text, " must be %s %s in %s", requirement->above ? "over" : "under", amount.text,
                           fl_say_period(span_s).text);
    if (requirement->period) {
        g_string_append_printf(text, ", in all but %g%% of %ss", 100 * requirement->tolerance, requirement->period);
    } else if (fl_is_share(measure) && comparison->random_faults) {
        g_string_append(text, ", on average");
    }
    return g_string_free(g_string_append_c(text, '.'), FALSE);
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
            const fl_requirement wanted = as_judged(&requirements.items[i]);
            fl_words range = fl_say("(%s%s)", requirements.items[i].period ? "chance " : "",
                                    say_range_as_written(&wanted, estimate).text);
            fl_grid_add(grid, fl_answer_names[answer_one(comparison, policy, &requirements.items[i])],
                        isnan(estimate->mean) ? "" : range.text);
        }
    }
    return grid;
}
