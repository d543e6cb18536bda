#include "experiments/whatif/witness.h"

#include "analysis/compare/service.h"
#include "analysis/statistics/consumers.h"

/* What is kept of one part: its weight, and then values for the whole trial and for what it counts for. */
typedef struct {
    int32_t stratum; /* FL_WHOLE_LIFE where there are no episodes */
    double weight;
} part;

enum { WHOLE, COUNTED, SIDES };

struct fl_witness {
    const fl_study *study;
    fl_requirements requirements;
    int months;
    GArray *groups; /* of int: FL_WHOLE_CLUSTER and then those that are named; none if there are no consumers */
    GArray *parts;
    GArray *consumers; /* of fl_consumer_metrics: for each part, side and group */
    GArray *levels;    /* of double: for each part and requirement, both sides and then the months; 0 but for a level */
};

static int group_at(const fl_witness *witness, guint scope) {
    return g_array_index(witness->groups, int, scope);
}

fl_witness *fl_witness_new(const fl_study *study, fl_requirements requirements) {
    fl_witness *witness = g_new(fl_witness, 1);
    *witness = (fl_witness){.study = study,
                            .requirements = requirements,
                            .groups = g_array_new(FALSE, FALSE, sizeof(int)),
                            .parts = g_array_new(FALSE, FALSE, sizeof(part)),
                            .consumers = g_array_new(FALSE, TRUE, sizeof(fl_consumer_metrics)),
                            .levels = g_array_new(FALSE, TRUE, sizeof(double))};
    g_array_append_vals(witness->groups, &(int){FL_WHOLE_CLUSTER}, study->policies->cluster.consumer_count > 0);
    for (const fl_requirement *one = requirements.items; one < requirements.items + requirements.count; one++) {
        g_array_append_vals(witness->groups, &one->group,
                            fl_is_of_consumers(one->measure) && one->group != FL_WHOLE_CLUSTER);
        witness->months = one->period ? fl_consumer_month_count(study->duration) : witness->months;
    }
    return witness;
}

fl_witness *fl_witness_copy(const fl_witness *witness) {
    fl_witness *copy = g_memdup2(witness, sizeof *witness);
    copy->groups = g_array_copy(witness->groups);
    copy->parts = g_array_copy(witness->parts);
    copy->consumers = g_array_copy(witness->consumers);
    copy->levels = g_array_copy(witness->levels);
    return copy;
}

void fl_witness_free(fl_witness *witness) {
    g_array_unref(witness->groups);
    g_array_unref(witness->parts);
    g_array_unref(witness->consumers);
    g_array_unref(witness->levels);
    g_free(witness);
}

static guint consumers_at(const fl_witness *witness, guint index, int side) {
    return (index * SIDES + (guint)side) * witness->groups->len;
}

static guint level_at(const fl_witness *witness, guint index, int requirement) {
    return (index * (guint)witness->requirements.count + (guint)requirement) * (guint)(SIDES + witness->months);
}

static fl_consumer_metrics of_consumers(const fl_witness *witness, const fl_outcome *outcome, int group) {
    return group == FL_WHOLE_CLUSTER
               ? fl_all_consumers(outcome->consumers, witness->study->policies->cluster.consumer_count)
               : outcome->consumers[group];
}

static double value_for(const fl_witness *witness, const fl_requirement *level, const fl_outcome *outcome) {
    if (fl_is_of_consumers(level->measure)) {
        return of_consumers(witness, outcome, level->group).values[fl_consumer_metric_of(level->measure)];
    }
    return (level->group == FL_WHOLE_CLUSTER ? &outcome->total : &outcome->groups[level->group])
        ->values[level->measure];
}

static void see_months(const fl_witness *witness, const fl_requirement *level, const fl_counted *counted,
                       double *months) {
    for (int month = 0; month < witness->months; month++) {
        months[month] =
            fl_is_of_consumers(level->measure) && counted->consumer_month_size
                ? fl_consumer_month(counted->consumer_months, witness->study->policies->cluster.consumer_count, month,
                                    level->group, fl_consumer_metric_of(level->measure))
                : 0;
    }
    for (const fl_month_part *own = counted->months; own < counted->months + counted->month_count; own++) {
        if (own->group == level->group && own->metric == level->measure && own->month < witness->months) {
            months[own->month] = own->seconds;
        }
    }
}

void fl_witness_see(fl_witness *witness, guint index, const fl_outcome *whole, const fl_counted *counted) {
    if (index == witness->parts->len) {
        g_array_set_size(witness->parts, index + 1);
        g_array_set_size(witness->consumers, consumers_at(witness, index + 1, 0));
        g_array_set_size(witness->levels, level_at(witness, index + 1, 0));
    }
    g_array_index(witness->parts, part, index) =
        counted ? (part){counted->stratum, counted->weight} : (part){FL_WHOLE_LIFE, 1};
    const fl_outcome *sides[SIDES] = {whole, counted ? &counted->part : whole};
    for (int side = 0; side < SIDES; side++) {
        for (guint scope = 0; scope < witness->groups->len; scope++) {
            g_array_index(witness->consumers, fl_consumer_metrics, consumers_at(witness, index, side) + scope) =
                of_consumers(witness, sides[side], group_at(witness, scope));
        }
    }
    for (int i = 0; i < witness->requirements.count; i++) {
        const fl_requirement *level = &witness->requirements.items[i];
        double *values = &g_array_index(witness->levels, double, level_at(witness, index, i));
        for (int side = 0; level->period && side < SIDES; side++) {
            values[side] = value_for(witness, level, sides[side]);
        }
        if (level->period && counted) {
            see_months(witness, level, counted, values + SIDES);
        }
    }
}

void fl_witness_reweigh(fl_witness *witness, guint index, double weight) {
    g_array_index(witness->parts, part, index).weight = weight;
}

static fl_consumer_part consumer_part(const fl_witness *witness, guint index, int side) {
    const part *own = &g_array_index(witness->parts, part, index);
    return (fl_consumer_part){
        side == WHOLE ? FL_WHOLE_LIFE : own->stratum, side == WHOLE ? 1 : own->weight,
        &g_array_index(witness->consumers, fl_consumer_metrics, consumers_at(witness, index, side))};
}

static double records_of(const fl_witness *witness, int group) {
    const fl_cluster *cluster = &witness->study->policies->cluster;
    double rate = 0;
    for (int one = 0; one < cluster->consumer_count; one++) {
        rate += group == FL_WHOLE_CLUSTER || group == one ? cluster->consumers[one].rate : 0;
    }
    return rate * (double)witness->study->duration / FL_SECOND;
}

static void testify_of_consumers(const fl_witness *witness, const fl_summary *summary, fl_comparison *comparison,
                                 int policy) {
    g_autoptr(fl_consumer_samples) samples = fl_consumer_samples_new(summary, (int)witness->groups->len);
    for (guint first = 0; first < witness->parts->len; first += (guint)comparison->policy_count) {
        int32_t stratum = g_array_index(witness->parts, part, first).stratum;
        for (int side = stratum > 0 ? COUNTED : WHOLE; side <= (stratum < 0 ? WHOLE : COUNTED); side++) {
            const fl_consumer_part own = consumer_part(witness, first + (guint)policy, side),
                                   other = consumer_part(witness, first, side);
            fl_consumer_samples_add(samples, &own, policy > 0 ? &other : NULL);
        }
    }
    for (guint scope = 0; scope < witness->groups->len; scope++) {
        int group = group_at(witness, scope);
        double records = records_of(witness, group);
        for (int measure = FL_MEASURE_COUNT; measure < FL_ANY_MEASURE_COUNT; measure++) {
            fl_result_of(comparison, policy, group, measure)->value =
                fl_consumer_estimate(samples, (int)scope, measure, FALSE, records);
            fl_comparison_pair(comparison, policy, 0, group, measure,
                               fl_consumer_estimate(samples, (int)scope, measure, TRUE, records));
        }
    }
}

static gboolean testify_of_level(const fl_witness *witness, const fl_summary *summary, fl_comparison *comparison,
                                 int policy, int requirement, GError **error) {
    const fl_strata *strata = fl_summary_strata(summary);
    int stratum_count = strata ? fl_strata_count(strata) : 0;
    g_autofree int64_t *counts = g_new(int64_t, stratum_count);
    for (int stratum = 0; stratum < stratum_count; stratum++) {
        counts[stratum] = fl_size_of_stratum(strata, stratum).count;
    }
    g_auto(fl_lives) lives = fl_lives_new(FALSE, counts, stratum_count);
    lives.months_a_trial = witness->months;
    for (guint index = (guint)policy; index < witness->parts->len; index += (guint)comparison->policy_count) {
        const part *own = &g_array_index(witness->parts, part, index);
        const double *values = &g_array_index(witness->levels, double, level_at(witness, index, requirement));
        g_array_append_vals(lives.whole, &values[WHOLE], own->stratum <= 0);
        g_array_append_vals(lives.months, values + SIDES, own->stratum == 0 ? (guint)witness->months : 0);
        fl_lives_add(&lives, (fl_weighted_value){own->stratum, own->weight, values[COUNTED]});
    }
    return fl_measure_service_level(comparison, policy, &witness->requirements.items[requirement], &lives, error);
}

gboolean fl_witness_testify(const fl_witness *witness, const fl_summary *summary, fl_comparison *comparison,
                            GError **error) {
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        if (witness->groups->len) {
            testify_of_consumers(witness, summary, comparison, policy);
        }
        for (int i = 0; i < witness->requirements.count; i++) {
            if (witness->requirements.items[i].period &&
                !testify_of_level(witness, summary, comparison, policy, i, error)) {
                return FALSE;
            }
        }
    }
    return TRUE;
}
