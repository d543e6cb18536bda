#include "experiments/rare/sampling.h"

#include <math.h>

#include "experiments/rare/crowding.h"
#include "experiments/rare/health.h"
#include "experiments/rare/refusals.h"
#include "experiments/rare/tuning.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_spell_plan, fl_spell_plan_free)

enum { FIELD_COUNT = 6 };

typedef struct {
    const char *name;
    double *values;
    size_t count;
} field;

static field field_of(fl_spell_plan *plan, int nth) {
    const field fields[FIELD_COUNT] = {
        {"healthy", plan->healthy, (size_t)plan->policy_count * FL_HEALTH_BINS},
        {"crowding", plan->crowding, (size_t)plan->policy_count * (size_t)(1 + plan->group_count)},
        {"aftermaths_us", plan->aftermaths_us, (size_t)plan->fault_count},
        {"longest_us", plan->longest_us, (size_t)plan->fault_count},
        {"untuned_share", &plan->untuned_share, 1},
        {"chances", plan->chances, fl_chance_count(plan)},
    };
    return fields[nth];
}

static fl_spell_plan *blank_plan(const fl_study *study) {
    const fl_policy *baseline = &study->policies[0];
    return fl_spell_plan_new(study->duration, study->policy_count, baseline->fault_count,
                             baseline->cluster.group_count);
}

static char *write_plan(fl_spell_plan *plan) {
    json_auto_t *object = json_object();
    for (int nth = 0; nth < FIELD_COUNT; nth++) {
        field own = field_of(plan, nth);
        json_t *array = json_array();
        for (size_t i = 0; i < own.count; i++) {
            json_array_append_new(array, json_real(own.values[i]));
        }
        json_object_set_new(object, own.name, array);
    }
    return json_dumps(object, JSON_COMPACT);
}

fl_spell_plan *fl_read_sampling(const fl_study *study) {
    fl_spell_plan *plan = blank_plan(study);
    json_auto_t *object = json_loads(study->sampling, 0, NULL);
    for (int nth = 0; nth < FIELD_COUNT; nth++) {
        field own = field_of(plan, nth);
        const json_t *array = json_object_get(object, own.name);
        for (size_t i = 0; i < own.count; i++) {
            own.values[i] = fmax(json_number_value(json_array_get(array, i)), 0);
        }
    }
    return plan;
}

fl_summary *fl_summary_for(const fl_study *study) {
    fl_summary *summary = fl_summary_new(study->policy_count, study->policies[0].cluster.group_count, study->duration);
    if (study->sampling) {
        g_autoptr(fl_spell_plan) plan = fl_read_sampling(study);
        fl_summary_expect_spells(summary, plan->crowding, study->policy_count);
    }
    return summary;
}

gboolean fl_plan_sampling(fl_study *study, int jobs, GError **error) {
    if (!fl_check_spells_possible(study, error)) {
        return FALSE;
    }
    g_autoptr(fl_spell_plan) plan = blank_plan(study);
    g_auto(fl_pilot) pilot = fl_pilot_new(study, plan, jobs);
    if (!fl_measure_health(&pilot, error)) {
        return FALSE;
    }
    fl_tune(&pilot);
    if (!fl_measure_crowding(&pilot, error)) {
        return FALSE;
    }
    study->sampling = write_plan(plan);
    return TRUE;
}
