#include "experiments/rare/refusals.h"

#include "faults/schedule.h"
#include "faults/spell_calendar.h"
#include "faults/trial.h"

enum { FAULTS_MAX = 100, OCCURRENCES_MAX = 100000 };

gboolean fl_refuse_rare(const fl_study *study, const fl_policy *policy, GError **error, const char *format, ...) {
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
        return fl_refuse_rare(
            study, policy, error,
            "needs faults that are as likely at any moment, and the mtbf of '%s' is not exponential; give it "
            "as a plain time",
            fault->name);
    }
    if (fault->kind == FL_FAULT_SET || fault->kind == FL_FAULT_REASSIGN) {
        return fl_refuse_rare(
            study, policy, error,
            "needs a cluster that always heals to the same state, and '%s' changes its %s for good; make "
            "the change a policy",
            fault->name, fault->kind == FL_FAULT_SET ? "settings" : "replicas");
    }
    if (fl_mean_us(&fault->duration) >= (double)FL_NEVER) {
        return fl_refuse_rare(study, policy, error, "needs faults that end, and '%s' lasts forever; give it a length",
                              fault->name);
    }
    if (fl_occurrence_count(fault, study->duration) > OCCURRENCES_MAX) {
        return fl_refuse_rare(
            study, policy, error,
            "takes up to %d occurrences of a fault on the calendar, and '%s' has more; shorten `duration`",
            OCCURRENCES_MAX, fault->name);
    }
    return TRUE;
}

static gboolean check_start(const fl_study *study, const fl_policy *policy, GError **error) {
    if (policy->cluster.start) {
        return fl_refuse_rare(
            study, policy, error,
            "needs a cluster that starts healthy, and this one starts as it was imported; add --set start=healthy");
    }
    fl_trial *quiet = fl_trial_new(&policy->cluster, NULL, 0);
    const fl_outcome *outcome = fl_trial_run(quiet, &(fl_trial_request){.duration = study->duration});
    int32_t topic = 0;
    while (topic < policy->cluster.topic_count && outcome->topics[topic].values[FL_METRIC_UNWRITABLE] == 0) {
        topic++;
    }
    fl_trial_free(quiet);
    return topic == policy->cluster.topic_count ||
           fl_refuse_rare(
               study, policy, error,
               "needs a cluster that starts healthy, and the topic '%s' refuses writes with no fault at all; lower "
               "its min.insync.replicas",
               policy->cluster.topics[topic].name);
}

gboolean fl_check_spells_possible(const fl_study *study, GError **error) {
    if (study->policies[0].fault_count > FAULTS_MAX) {
        return fl_refuse_rare(study, NULL, error,
                              "takes up to %d faults, and the scenario has %d; merge those that are alike", FAULTS_MAX,
                              study->policies[0].fault_count);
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
           fl_refuse_rare(study, NULL, error,
                          "steers faults that come at random, and the scenario has none; give one an mtbf");
}
