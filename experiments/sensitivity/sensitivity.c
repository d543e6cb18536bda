#include "experiments/sensitivity/sensitivity.h"

#include <math.h>

#include "experiments/sensitivity/judged.h"
#include "experiments/sensitivity/take.h"
#include "experiments/whatif/variant.h"
#include "sim/base/words.h"

/* A figure that goes to nothing counts as moving this many times. */
static const double ratio_max = 1000;

/* How much of the way from a break-even point to each end its first confirmation lies. */
static const double first_step = 0.3;

enum { BISECTIONS = 6, FLIPS_CONFIRMED_MAX = 4 };

typedef struct {
    fl_sensitivity *found;
    fl_session session;
    fl_take *take;
    uint64_t draws;
    GError *error; /* a failure to play; a value that the scenario refuses is none */
} analysis;

static void set_stage(analysis *self, const char *doing, const char *path) {
    g_autofree char *stage = g_strconcat(doing, " ", path, NULL);
    self->session.stage = g_intern_string(stage);
}

/* Takes `assumed`, which is by path. */
static fl_study *load_assuming(const fl_sensitivity *found, json_t *assumed, uint64_t seed, GError **error) {
    g_autofree char *seed_text = g_strdup_printf("%" G_GUINT64_FORMAT, seed);
    json_t *parts = json_pack("{ss}", "seed", seed_text), *policies = fl_map_in(parts, "policies");
    for (const fl_policy *policy = found->study->policies; policy < found->study->policies + found->study->policy_count;
         policy++) {
        json_object_set_new(policies, policy->name, fl_overrides_with(policy, assumed));
    }
    json_decref(assumed);
    return fl_load_variant(found->tree, parts, error);
}

static json_t *assuming(json_t *assumed, const fl_input *input, double share) {
    g_autofree char *text = fl_range_value(&input->range, share);
    json_object_set_new(assumed, input->range.path, fl_value_tree(text));
    return assumed;
}

/* The placement's ends are two other seeds. */
static fl_study *load_at(const fl_sensitivity *found, const fl_input *input, double share, GError **error) {
    return input->range.key ? load_assuming(found, assuming(json_object(), input, share), found->study->seed, error)
                            : load_assuming(found, json_object(), found->study->seed + 1 + (share > 0), error);
}

/* An input that bears on no fault in particular bears on all. */
static gboolean bears_on(const fl_input *input, const fl_fault *fault) {
    return g_str_equal(input->range.path, "cluster.writeback") ? fl_type_of(fault)->loses_cache
                                                               : fl_is_of_fault(input, fault->name);
}

static fl_take *take_at(analysis *self, const fl_input *input, double share, GError **refusal) {
    const fl_study *study = self->found->study;
    g_autoptr(fl_study) variant = self->error ? NULL : load_at(self->found, input, share, refusal);
    if (!variant) {
        return NULL;
    }
    if (fl_is_rate(input) && study->sampling) {
        return fl_take_reweighed(self->take, variant);
    }
    g_autofree gboolean *faults = g_new(gboolean, study->policies->fault_count);
    gboolean of_faults = FALSE;
    for (int32_t fault = 0; fault < study->policies->fault_count; fault++) {
        of_faults |= faults[fault] = bears_on(input, &study->policies->faults[fault]);
    }
    return fl_take_replayed(self->take, variant, of_faults ? faults : NULL, self->found->question.group, &self->session,
                            &self->error);
}

static fl_end end_of(const fl_sensitivity *found, const fl_take *take) {
    fl_comparison *comparison = fl_take_comparison(take);
    return (fl_end){comparison, fl_stance_of(comparison, &found->question)};
}

static void measure_swing(const fl_sensitivity *found, fl_hinge *hinge, const fl_take *low, const fl_take *high) {
    g_autoptr(fl_summary) both = fl_take_summary(low, high);
    int count = found->study->policy_count, group = found->question.group;
    for (fl_risk which = 0; which < FL_RISK_COUNT; which++) {
        int measure = fl_risk_measures[which];
        hinge->ratios[which] = 1;
        for (int policy = 0; policy < count; policy++) {
            double a = fl_summary_estimate(both, policy, group, measure).mean;
            double b = fl_summary_estimate(both, count + policy, group, measure).mean;
            /* New weights on the same episodes leave nothing to luck in which way a figure moves. */
            if (a != b && ((fl_is_rate(hinge->input) && found->study->sampling) ||
                           fl_summary_of(both, (fl_quantity){count + policy, policy, group, measure}).p_value <
                               FL_SIGNIFICANCE)) {
                hinge->ratios[which] = fmax(hinge->ratios[which], fmin(fmax(a / b, b / a), ratio_max));
            }
        }
        hinge->swing += log(hinge->ratios[which]);
    }
}

static gboolean is_placed_by_chance(const fl_sensitivity *found, const fl_input *placement) {
    g_autoptr(fl_study) other = load_at(found, placement, 0, NULL);
    const fl_cluster *own = &found->study->policies->cluster;
    return other && memcmp(own->slot_nodes, other->policies->cluster.slot_nodes,
                           MIN(own->slot_count, other->policies->cluster.slot_count) * sizeof *own->slot_nodes) != 0;
}

static void vary(analysis *self, const fl_input *input) {
    fl_sensitivity *found = self->found;
    fl_hinge hinge = {.input = input};
    fl_take *takes[2];
    for (int end = 0; end < 2; end++) {
        g_autoptr(GError) refusal = NULL;
        takes[end] = take_at(self, input, end, &refusal);
        if (takes[end]) {
            hinge.ends[end] = end_of(found, takes[end]);
            hinge.may_flip |= fl_flipped_point(&found->stance, &hinge.ends[end].stance) >= 0;
        } else if (refusal) {
            g_ptr_array_add(found->notes,
                            g_strdup_printf("%s was not tried at %s: %s.", input->range.path,
                                            end ? input->range.high : input->range.low, refusal->message));
        }
    }
    measure_swing(found, &hinge, takes[0] ? takes[0] : self->take, takes[1] ? takes[1] : self->take);
    g_clear_pointer(&takes[0], fl_take_free);
    g_clear_pointer(&takes[1], fl_take_free);
    g_array_append_val(found->hinges, hinge);
}

/* Takes `study`, which may be NULL. The stance has no points if it was. */
static fl_stance play_afresh(analysis *self, fl_study *study) {
    g_autoptr(fl_comparison) comparison =
        study && !self->error
            ? fl_play(study, &self->session, (fl_play_request){.share = 1, .draw = ++self->draws}, &self->error)
            : NULL;
    fl_study_free(study);
    return comparison ? fl_stance_of(comparison, &self->found->question) : (fl_stance){0};
}

static gboolean is_on_side(analysis *self, const fl_input *input, double share, int point, int side) {
    g_autoptr(fl_take) take = take_at(self, input, share, NULL);
    fl_end there = take ? end_of(self->found, take) : (fl_end){0};
    fl_comparison_free(there.comparison);
    return take && there.stance.points[point].side == side;
}

static double bisect(analysis *self, const fl_input *input, int point, double holds, double flipped) {
    for (int step = 0; step < BISECTIONS; step++) {
        double middle = (holds + flipped) / 2;
        *(is_on_side(self, input, middle, point, self->found->stance.points[point].side) ? &holds : &flipped) = middle;
    }
    return (holds + flipped) / 2;
}

/* Looks near `from`, and then at `to`, for a share at which fresh episodes show the point to have flipped, or not to
 * have. Returns its value, or NULL. */
static char *confirm(analysis *self, const fl_input *input, int point, double from, double to, fl_point *flipped) {
    const double shares[] = {from + first_step * (to - from), to};
    for (size_t i = 0; i < G_N_ELEMENTS(shares); i++) {
        const fl_stance stance = play_afresh(self, load_at(self->found, input, shares[i], NULL));
        const fl_point *own = &stance.points[point];
        if (own->sure && (own->side != self->found->stance.points[point].side) == (flipped != NULL)) {
            *(flipped ? flipped : &(fl_point){0}) = *own;
            return fl_range_value(&input->range, shares[i]);
        }
    }
    return NULL;
}

/* The end at which it surely flips, or -1. */
static int flipping_end(const fl_sensitivity *found, const fl_hinge *hinge, int *point) {
    for (int end = 0; hinge->input->range.key && end < 2; end++) {
        *point = hinge->ends[end].comparison ? fl_flipped_point(&found->stance, &hinge->ends[end].stance) : -1;
        if (*point >= 0 && hinge->ends[end].stance.points[*point].sure) {
            return end;
        }
    }
    return -1;
}

static void find_break_even(analysis *self, fl_hinge *hinge, int end, int point) {
    const fl_input *input = hinge->input;
    const fl_end *other = &hinge->ends[!end];
    double holds =
        other->comparison && other->stance.points[point].side == self->found->stance.points[point].side ? !end : 0.5;
    set_stage(self, "break-even of", input->range.path);
    double even = bisect(self, input, point, holds, end);
    set_stage(self, "confirming", input->range.path);
    fl_flip *flip = &hinge->flip;
    *flip = (fl_flip){.end = end, .at = fl_range_value(&input->range, even)};
    flip->flipped_at = confirm(self, input, point, even, end, &flip->after);
    flip->holds_at = flip->flipped_at ? confirm(self, input, point, even, holds, NULL) : NULL;
    hinge->flips = flip->holds_at != NULL;
}

static gint most_important_first(gconstpointer left, gconstpointer right) {
    const fl_hinge *a = left, *b = right;
    return a->flips != b->flips ? b->flips - a->flips : (a->swing < b->swing) - (a->swing > b->swing);
}

/* The end that leans the point most towards flipping. */
static int adverse_end(const fl_hinge *hinge, int point, int side) {
    if (!hinge->ends[0].comparison || !hinge->ends[1].comparison) {
        return !hinge->ends[0].comparison;
    }
    double low = hinge->ends[0].stance.points[point].lean, high = hinge->ends[1].stance.points[point].lean;
    return side ? side * high < side * low : fabs(high) > fabs(low);
}

static void try_corner(analysis *self, int point) {
    fl_sensitivity *found = self->found;
    json_t *assumed = json_object();
    int side = found->stance.points[point].side;
    for (guint i = 0; i < found->hinges->len; i++) {
        const fl_hinge *hinge = &g_array_index(found->hinges, fl_hinge, i);
        int end = adverse_end(hinge, point, side);
        if (hinge->input->range.key && hinge->ends[end].comparison) {
            assuming(assumed, hinge->input, end);
        }
    }
    const fl_stance there = play_afresh(self, load_assuming(found, assumed, found->study->seed, NULL));
    if (there.points[point].sure && there.points[point].side != side) {
        found->corner = FL_CORNER_FLIPS;
        found->corner_point = there.points[point];
    } else {
        found->corner = MAX(found->corner, there.points[point].sure ? FL_CORNER_HOLDS : FL_CORNER_UNCLEAR);
    }
}

static void look_for_flips(analysis *self) {
    fl_sensitivity *found = self->found;
    g_array_sort(found->hinges, most_important_first);
    int tried = 0, flips = 0;
    for (guint i = 0; i < found->hinges->len && tried < FLIPS_CONFIRMED_MAX; i++) {
        fl_hinge *hinge = &g_array_index(found->hinges, fl_hinge, i);
        int point, end = flipping_end(found, hinge, &point);
        if (end >= 0) {
            find_break_even(self, hinge, end, point);
            tried++;
            flips += hinge->flips;
        }
    }
    g_array_sort(found->hinges, most_important_first);
    self->session.stage = "all inputs at once";
    for (int point = 0; !flips && point < found->stance.count && found->corner != FL_CORNER_FLIPS; point++) {
        if (found->stance.points[point].sure) {
            try_corner(self, point);
        }
    }
}

static void clear_hinge(void *data) {
    fl_hinge *hinge = data;
    fl_comparison_free(hinge->ends[0].comparison);
    fl_comparison_free(hinge->ends[1].comparison);
    g_free(hinge->flip.at);
    g_free(hinge->flip.holds_at);
    g_free(hinge->flip.flipped_at);
}

fl_sensitivity *fl_sensitivity_of(const fl_study *study, char **policies, const fl_question *question,
                                  const fl_session *session, GError **error) {
    g_autoptr(fl_sensitivity) found = g_new(fl_sensitivity, 1);
    *found = (fl_sensitivity){.question = *question,
                              .hinges = g_array_new(FALSE, FALSE, sizeof(fl_hinge)),
                              .notes = g_ptr_array_new_with_free_func(g_free),
                              .tree = fl_scenario_tree(study),
                              .pool = fl_pool_new()};
    g_array_set_clear_func(found->hinges, clear_hinge);
    json_t *judged = fl_need_faults(study, error) ? fl_judged_policies(study, policies, found->notes, error) : NULL;
    found->study = judged ? fl_load_variant(found->tree, json_pack("{so}", "policies", judged), error) : NULL;
    analysis self = {.found = found, .session = *session};
    self.session.stage = "as it is";
    g_autoptr(fl_take) take = self.take = found->study ? fl_take_new(found->study, &self.session, error) : NULL;
    if (!take) {
        return NULL;
    }
    const char *thrift = fl_note_thrift(found->study, session);
    if (thrift) {
        g_ptr_array_add(found->notes, g_strdup(thrift));
    }
    const fl_end now = end_of(found, take);
    found->comparison = now.comparison;
    found->stance = now.stance;
    found->inputs = fl_inputs_of(found->study, found->pool);
    for (guint i = 0; i < found->inputs->len; i++) {
        const fl_input *input = &g_array_index(found->inputs, fl_input, i);
        set_stage(&self, fl_say("%u of %u,", i + 1, found->inputs->len).text, input->range.path);
        if (input->range.key || is_placed_by_chance(found, input)) {
            vary(&self, input);
        }
    }
    look_for_flips(&self);
    if (self.error) {
        g_propagate_error(error, self.error);
        return NULL;
    }
    return g_steal_pointer(&found);
}

void fl_sensitivity_free(fl_sensitivity *sensitivity) {
    g_array_unref(sensitivity->hinges);
    g_clear_pointer(&sensitivity->inputs, g_array_unref);
    g_ptr_array_unref(sensitivity->notes);
    fl_comparison_free(sensitivity->comparison);
    fl_study_free(sensitivity->study);
    json_decref(sensitivity->tree);
    fl_pool_free(sensitivity->pool);
    g_free(sensitivity);
}
