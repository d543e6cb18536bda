#include "experiments/rare/health.h"

#include <math.h>

#include "analysis/statistics/sample.h"
#include "experiments/rare/refusals.h"
#include "faults/schedule.h"
#include "faults/spell_calendar.h"

enum { TRIES_MIN = 32, SPELLS_MIN = 128, SPELLS_MAX = 65536 };

/* With less, spells grow long and the estimates lean too hard on the measured share. */
static const double healthy_min = 0.75;

/* The standard error to reach, as a share of the healthy share. FL_WEIGHTED_TOLERANCE allows for it. */
static const double error_max = 0.003;

/* A fault is allowed this many times the longest that it was seen to take. */
static const double longest_margin = 2;

/* Aiming does nothing for a spell's length, so these spells seldom do. */
static const double unaimed_odds = 100;

static void measure_faults(fl_pilot *pilot, int index, fl_stream stream) {
    const fl_policy *policy = &pilot->study->policies[index];
    fl_spell_plan *plan = pilot->plan;
    fl_spell_plan *blank = fl_spell_plan_new(plan->duration, 1, plan->fault_count, plan->group_count);
    fl_spells *spells = fl_spells_new(&policy->cluster, policy->faults, blank, 0);
    for (int32_t fault = 0; fault < plan->fault_count; fault++) {
        const fl_fault *own = &policy->faults[fault];
        bool happens = fl_occurrence_count(own, plan->duration) > 0 || fl_is_at_random(own);
        int tries = fl_is_at_random(own) && fl_picks_one(own) ? MAX(TRIES_MIN, own->target.member_count) : TRIES_MIN;
        double sum = 0;
        for (int nth = 0; happens && nth < tries; nth++) {
            double took = (double)fl_spells_measure(spells, (fl_stream){stream.seed, stream.trial + nth}, fault, nth);
            sum += took;
            plan->longest_us[fault] = fmax(plan->longest_us[fault], longest_margin * took);
        }
        plan->aftermaths_us[fault] = fmax(plan->aftermaths_us[fault], sum / tries);
    }
    fl_spells_free(spells);
    fl_spell_plan_free(blank);
}

/* Roughly how many of a random fault's occurrences the cluster is healing from, on average. */
static double load_of(const fl_pilot *pilot, int policy, int32_t index) {
    const fl_fault *fault = &pilot->study->policies[policy].faults[index];
    if (!fl_is_at_random(fault)) {
        return 0;
    }
    double span = pilot->plan->aftermaths_us[index] + (fl_has_duration(fault) ? fl_mean_us(&fault->duration) : 0);
    return fmin(span, (double)pilot->plan->duration / 2) * fl_schedule_count(fault) / fl_mean_us(&fault->mtbf);
}

static gboolean refuse_unhealthy(const fl_pilot *pilot, int policy, double healthy, GError **error) {
    int32_t worst = 0;
    for (int32_t fault = 1; fault < pilot->plan->fault_count; fault++) {
        worst = load_of(pilot, policy, fault) > load_of(pilot, policy, worst) ? fault : worst;
    }
    const fl_policy *own = &pilot->study->policies[policy];
    return fl_refuse_rare(
        pilot->study, own, error,
        "needs a cluster that is healthy at least %.0f%% of the time, and this one is so about %.0f%% of the time, "
        "most of all because of '%s'; leave that fault out",
        100 * healthy_min, floor(100 * healthy), own->faults[worst].name);
}

/* Spells would last as long as whole trials, so this is settled before any is played. */
static gboolean check_load(const fl_pilot *pilot, GError **error) {
    for (int policy = 0; policy < pilot->study->policy_count; policy++) {
        double load = 0;
        for (int32_t fault = 0; fault < pilot->plan->fault_count; fault++) {
            load += load_of(pilot, policy, fault);
        }
        if (load > 1) {
            return refuse_unhealthy(pilot, policy, exp(-load), error);
        }
    }
    return TRUE;
}

/* Spells with no links, begun mostly by the faults that take most time. */
static void steer_by_load(fl_pilot *pilot) {
    fl_spell_plan *plan = pilot->plan;
    double *firsts = &plan->chances[fl_first_dial(plan).first];
    double total = 0;
    for (int32_t fault = 0; fault < plan->fault_count; fault++) {
        firsts[fault] = 0;
        for (int policy = 0; policy < plan->policy_count; policy++) {
            firsts[fault] = fmax(firsts[fault], load_of(pilot, policy, fault));
        }
        total += firsts[fault];
    }
    for (int32_t fault = 0; fault < plan->fault_count; fault++) {
        firsts[fault] += total > 0 ? 0.2 * total / plan->fault_count : 1;
        plan->chances[fl_dial_of(plan, fault, 0, FL_CHOOSE_MORE).first + true] = 0;
        plan->chances[fl_dial_of(plan, fault, 0, FL_CHOOSE_AIM).first + FL_AIM_NOWHERE] = unaimed_odds;
    }
}

typedef struct {
    double share, error; /* the error as a share of the share */
    double bins[FL_HEALTH_BINS];
} health;

/* A bin's time outside the windows is either healthy or in a spell, and spells begin in proportion to the healthy
 * share where they begin. That gives each bin's share from those before it. */
static health health_of(const fl_pilot *pilot, int policy) {
    const fl_spell_plan *plan = pilot->plan;
    fl_calendar calendar = fl_calendar_new(pilot->study->policies[policy].faults, plan);
    double open = fmax((double)fl_open_time(&calendar, 0, plan->duration), 1);
    double taken[1 + FL_HEALTH_BINS][FL_HEALTH_BINS] = {0}; /* by the bin of the start, from -1, and in which bin */
    fl_moments loads = {0};
    for (guint nth = 0; nth < fl_pilot_count(pilot); nth++) {
        const fl_pilot_spell *played = fl_pilot_spell_of(pilot, policy, nth);
        fl_time start = played->spell.start;
        fl_moments_add(&loads, played->weight * (double)fl_open_time(&calendar, start, played->spell.end) / open);
        for (int bin = 0; bin < FL_HEALTH_BINS; bin++) {
            fl_time within = fl_open_time(&calendar, fl_max(start, fl_bin_end(plan, bin - 1)),
                                          fl_min(played->spell.end, fl_bin_end(plan, bin)));
            taken[1 + fl_health_bin(plan, start)][bin] += played->weight * (double)within / fl_pilot_count(pilot);
        }
    }
    health found = {.share = 1 / (1 + loads.mean)};
    found.error = sqrt(loads.squares) / (double)loads.count * found.share;
    for (int bin = 0; bin < FL_HEALTH_BINS; bin++) {
        double length = (double)fl_open_time(&calendar, fl_bin_end(plan, bin - 1), fl_bin_end(plan, bin));
        double left = length - taken[0][bin];
        for (int earlier = 0; earlier < bin; earlier++) {
            left -= found.bins[earlier] * taken[1 + earlier][bin];
        }
        found.bins[bin] = length > 0 ? fmax(left / (length + taken[1 + bin][bin]), 0.01) : found.share;
    }
    fl_calendar_free(&calendar);
    return found;
}

gboolean fl_measure_health(fl_pilot *pilot, GError **error) {
    fl_spell_plan *plan = pilot->plan;
    fl_stream stream = fl_pilot_streams(pilot, FL_NODES_MAX);
    for (int policy = 0; policy < plan->policy_count; policy++) {
        measure_faults(pilot, policy, stream);
    }
    if (!check_load(pilot, error)) {
        return FALSE;
    }
    steer_by_load(pilot);
    g_autofree health *found = g_new(health, plan->policy_count);
    for (bool settled = false; !settled;) {
        fl_pilot_play(pilot, MAX(fl_pilot_count(pilot) / 2, SPELLS_MIN));
        settled = true;
        for (int policy = 0; policy < plan->policy_count; policy++) {
            found[policy] = health_of(pilot, policy);
            bool known = found[policy].error <= error_max || fl_pilot_count(pilot) >= SPELLS_MAX;
            if (found[policy].share * (known ? 1 : 1 + 4 * found[policy].error) < healthy_min) {
                return refuse_unhealthy(pilot, policy, found[policy].share, error);
            }
            settled &= known;
        }
    }
    for (int policy = 0; policy < plan->policy_count; policy++) {
        memcpy(&plan->healthy[policy * FL_HEALTH_BINS], found[policy].bins, sizeof found[policy].bins);
    }
    return TRUE;
}
