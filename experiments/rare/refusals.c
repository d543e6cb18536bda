#include "experiments/rare/refusals.h"

#include <math.h>

#include "analysis/statistics/weighted.h"
#include "faults/schedule.h"
#include "faults/spell_calendar.h"

enum { FAULTS_MAX = 100, OCCURRENCES_MAX = 100000 };

static G_GNUC_PRINTF(4, 5) gboolean
    refuse(const fl_study *study, const fl_policy *policy, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gboolean named = policy && study->policy_count > 1;
    g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "--rare %s, or run without --rare%s%s%s", cause,
                named ? " (in the policy '" : "", named ? policy->name : "", named ? "')" : "");
    return FALSE;
}

static gboolean check_fault(const fl_study *study, const fl_policy *policy, const fl_fault *fault, GError **error) {
    if (!fl_is_at_random(fault) && !fl_occurrence_count(fault, study->duration)) {
        return TRUE;
    }
    if (fault->random && fault->mtbf.kind != FL_EXPONENTIAL) {
        return refuse(study, policy, error,
                      "needs faults that are as likely at any moment, and the mtbf of '%s' is not exponential; give it "
                      "as a plain time",
                      fault->name);
    }
    if (fault->kind == FL_FAULT_SET || fault->kind == FL_FAULT_REASSIGN) {
        return refuse(study, policy, error,
                      "needs a cluster that always heals to the same state, and '%s' changes its %s for good; make "
                      "the change a policy",
                      fault->name, fault->kind == FL_FAULT_SET ? "settings" : "replicas");
    }
    if (fl_mean_us(&fault->duration) >= (double)FL_NEVER) {
        return refuse(study, policy, error, "needs faults that end, and '%s' lasts forever; give it a length",
                      fault->name);
    }
    if (fl_occurrence_count(fault, study->duration) > OCCURRENCES_MAX) {
        return refuse(study, policy, error,
                      "takes up to %d occurrences of a fault on the calendar, and '%s' has more; shorten `duration`",
                      OCCURRENCES_MAX, fault->name);
    }
    return TRUE;
}

static gboolean check_start(const fl_study *study, const fl_policy *policy, GError **error) {
    if (policy->cluster.start) {
        return refuse(study, policy, error,
                      "needs a cluster that starts healthy, and this one was imported while it was not; remove "
                      "cluster.down and each topic's `state`");
    }
    fl_trial *quiet = fl_trial_new(&policy->cluster, NULL, 0);
    const fl_outcome *outcome = fl_trial_run(quiet, &(fl_trial_request){.duration = study->duration});
    int32_t topic = 0;
    while (topic < policy->cluster.topic_count && outcome->topics[topic].values[FL_METRIC_UNWRITABLE] == 0) {
        topic++;
    }
    fl_trial_free(quiet);
    return topic == policy->cluster.topic_count ||
           refuse(study, policy, error,
                  "needs a cluster that starts healthy, and the topic '%s' refuses writes with no fault at all; lower "
                  "its min.insync.replicas",
                  policy->cluster.topics[topic].name);
}

gboolean fl_check_spells_possible(const fl_study *study, GError **error) {
    if (study->policies[0].fault_count > FAULTS_MAX) {
        return refuse(study, NULL, error, "takes up to %d faults, and the scenario has %d; merge those that are alike",
                      FAULTS_MAX, study->policies[0].fault_count);
    }
    gboolean any_random = FALSE;
    for (const fl_policy *policy = study->policies; policy < study->policies + study->policy_count; policy++) {
        for (const fl_fault *fault = policy->faults; fault < policy->faults + policy->fault_count; fault++) {
            if (!check_fault(study, policy, fault, error)) {
                return FALSE;
            }
            any_random |= fl_is_at_random(fault);
        }
        if (!check_start(study, policy, error)) {
            return FALSE;
        }
    }
    return any_random ||
           refuse(study, NULL, error, "steers faults that come at random, and the scenario has none; give one an mtbf");
}

/* Two things keep spells with loss apart: a window holds one at most, and none begins while another is under way.
 * Each adds to -log(chance of no loss), which is otherwise the number of such spells. */
static gboolean check_group(const fl_pilot *pilot, int index, const fl_calendar *calendar, int group, GError **error) {
    const fl_policy *policy = &pilot->study->policies[index];
    g_autofree double *by_first = g_new0(double, policy->fault_count);
    double spells = 0;
    double time_share = 0;
    for (guint nth = 0; nth < fl_pilot_count(pilot); nth++) {
        const fl_pilot_spell *played = fl_pilot_spell_of(pilot, index, nth);
        if (played->lost[group] > 0) {
            double share = played->weight / fl_pilot_count(pilot);
            by_first[played->spell.first_fault] += share;
            spells += share;
            time_share += share * (double)fl_open_time(calendar, played->spell.start, played->spell.end) /
                          (double)pilot->plan->duration;
        }
    }
    double excess = spells * time_share;
    double largest = excess;
    const char *culprit = NULL;
    for (int32_t fault = 0; fault < policy->fault_count; fault++) {
        double windows = (double)calendar->openings[fault].count;
        double chance = windows > 0 ? fmin(by_first[fault] / windows, 0.999) : 0;
        double own = -windows * (log1p(-chance) + chance);
        culprit = own > largest ? policy->faults[fault].name : culprit;
        largest = fmax(largest, own);
        excess += own;
    }
    if (expm1(-spells - excess) >= expm1(-spells) * (1 + FL_WEIGHTED_TOLERANCE)) {
        return TRUE;
    }
    return culprit ? refuse(pilot->study, policy, error,
                            "would understate the chance of loss, since '%s' is on the calendar and often loses data; "
                            "leave that fault out",
                            culprit)
                   : refuse(pilot->study, policy, error,
                            "would understate the chance of loss, since loss is common and a repair takes much of the "
                            "duration; lengthen `duration`");
}

gboolean fl_check_losses_independent(const fl_pilot *pilot, GError **error) {
    gboolean ok = TRUE;
    for (int policy = 0; ok && policy < pilot->plan->policy_count; policy++) {
        fl_calendar calendar = fl_calendar_new(pilot->study->policies[policy].faults, pilot->plan);
        for (int group = 0; ok && group <= pilot->plan->group_count; group++) {
            ok = check_group(pilot, policy, &calendar, group, error);
        }
        fl_calendar_free(&calendar);
    }
    return ok;
}
