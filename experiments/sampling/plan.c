#include "experiments/sampling/plan.h"

const int fl_figure_measures[FL_SAMPLED_COUNT] = {[FL_SAMPLED_P_LOSS] = FL_MEASURE_P_LOSS,
                                                  [FL_SAMPLED_UNWRITABLE] = FL_METRIC_UNWRITABLE,
                                                  [FL_SAMPLED_LOST] = FL_METRIC_LOST};

static int scope_count(const fl_study *study) {
    return 1 + study->policies[0].cluster.group_count;
}

static int common_count(const fl_study *study) {
    return study->policy_count * scope_count(study) * FL_SAMPLED_COUNT;
}

double *fl_common_part(const fl_sampling *plan, const fl_study *study, int policy, int group) {
    return &plan->common[(size_t)(policy * scope_count(study) + group + 1) * FL_SAMPLED_COUNT];
}

fl_sampling *fl_sampling_new(const fl_study *study, gboolean with_trials) {
    fl_sampling *plan = g_atomic_rc_box_new0(fl_sampling);
    plan->with_trials = with_trials;
    plan->source_count = study->policies[0].fault_count + 1;
    plan->settling = g_new0(fl_settling, plan->source_count);
    plan->weighty = g_new0(int32_t, plan->source_count);
    plan->standing = g_new0(int32_t, study->policy_count);
    plan->common = g_new0(double, common_count(study));
    return plan;
}

static void clear_plan(void *data) {
    fl_sampling *plan = data;
    g_free(plan->settling);
    g_free(plan->weighty);
    g_free(plan->standing);
    g_free(plan->common);
    g_free(plan->strata);
}

void fl_sampling_unref(fl_sampling *plan) {
    g_atomic_rc_box_release_full(plan, clear_plan);
}

void fl_share_sampling(fl_study *study, fl_sampling *plan) {
    G_GNUC_UNUSED g_autoptr(fl_sampling) earlier = study->sampling;
    study->sampling = plan ? g_atomic_rc_box_acquire(plan) : NULL;
    study->release_sampling = fl_sampling_unref;
}

static json_t *integers(const int32_t *values, int count) {
    json_t *array = json_array();
    for (int i = 0; i < count; i++) {
        json_array_append_new(array, json_integer(values[i]));
    }
    return array;
}

char *fl_sampling_to_json(const fl_sampling *plan, const fl_study *study) {
    json_t *settling = json_array(), *common = json_array(), *strata = json_array();
    for (const fl_settling *own = plan->settling; own < plan->settling + plan->source_count; own++) {
        json_array_append_new(settling, json_pack("[ff]", own->fixed_us, own->per_duration));
    }
    for (int i = 0; i < common_count(study); i++) {
        json_array_append_new(common, json_real(plan->common[i]));
    }
    for (const fl_stratum *own = plan->strata; own < plan->strata + plan->stratum_count; own++) {
        json_array_append_new(strata, json_pack("[offif]", integers(own->sources, own->count), own->suspicion,
                                                own->work, own->family.id, own->family.chances));
    }
    json_auto_t *all = json_pack("{sb sb sf so so so so so}", "with_trials", plan->with_trials, "steers_all",
                                 plan->steers_all, "trial_work", plan->trial_work, "settling", settling, "standing",
                                 integers(plan->standing, study->policy_count), "common", common, "strata", strata,
                                 "weighty", integers(plan->weighty, plan->source_count));
    return json_dumps(all, JSON_COMPACT);
}

static double number_at(const json_t *array, size_t index) {
    double number = json_number_value(json_array_get(array, index));
    return MAX(number, 0);
}

static fl_stratum read_stratum(const json_t *stored, int32_t source_count) {
    const json_t *sources = json_array_get(stored, 0);
    fl_stratum stratum = {.count = (int)MIN(json_array_size(sources), FL_CHAIN_MAX),
                          .suspicion = number_at(stored, 1),
                          .work = number_at(stored, 2),
                          .family = {(int)MIN(number_at(stored, 3), source_count + 1), number_at(stored, 4)}};
    for (int i = 0; i < stratum.count; i++) {
        stratum.sources[i] = (int32_t)MIN(number_at(sources, i), source_count - 1);
    }
    return stratum;
}

fl_sampling *fl_sampling_from_json(const char *text, const fl_study *study) {
    json_auto_t *all = json_loads(text, 0, NULL);
    fl_sampling *plan = fl_sampling_new(study, json_is_true(json_object_get(all, "with_trials")));
    plan->steers_all = json_is_true(json_object_get(all, "steers_all"));
    plan->trial_work = json_number_value(json_object_get(all, "trial_work"));
    for (int32_t source = 0; source < plan->source_count; source++) {
        const json_t *own = json_array_get(json_object_get(all, "settling"), source);
        plan->weighty[source] = number_at(json_object_get(all, "weighty"), source) > 0;
        plan->settling[source] = (fl_settling){number_at(own, 0), number_at(own, 1)};
    }
    for (int policy = 0; policy < study->policy_count; policy++) {
        plan->standing[policy] = (int32_t)MIN(number_at(json_object_get(all, "standing"), policy), FL_PARTITIONS_MAX);
    }
    for (int i = 0; i < common_count(study); i++) {
        plan->common[i] = number_at(json_object_get(all, "common"), i);
    }
    const json_t *strata = json_object_get(all, "strata");
    plan->stratum_count = (int32_t)MAX(json_array_size(strata), 1);
    plan->strata = g_new(fl_stratum, plan->stratum_count);
    for (int32_t i = 0; i < plan->stratum_count; i++) {
        plan->strata[i] = read_stratum(json_array_get(strata, i), plan->source_count);
    }
    return plan;
}

char *fl_stratum_name(const fl_study *study, const fl_stratum *stratum) {
    const fl_policy *baseline = &study->policies[0];
    GString *name = g_string_new(NULL);
    for (int i = 0; i < stratum->count; i++) {
        int32_t source = stratum->sources[i];
        g_string_append_printf(name, "%s%s", i ? " + " : "",
                               source < baseline->fault_count ? baseline->faults[source].name : "(the start)");
    }
    return g_string_free(name, FALSE);
}
