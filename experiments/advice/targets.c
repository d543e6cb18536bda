#include "experiments/advice/targets.h"

#include <math.h>

#include "experiments/advice/audition.h"

enum { PLAYS_MAX = 40 };

typedef struct {
    const fl_subject *subject;
    fl_session session;
    GArray *met;
    GHashTable *tried; /* the bytes of each set */
    fl_changes nearest;
    double shortfall; /* of that one */
    GError *error;
} search;

/* The logarithm of how many times over their limits the figures are. */
static double shortfall_of(const fl_comparison *comparison, fl_requirements requirements) {
    double sum = 0;
    for (int i = 0; i < requirements.count; i++) {
        sum += fmax(fl_overshoot(comparison, 0, &requirements.items[i]), 0);
    }
    return sum;
}

static gboolean try_set(search *self, const fl_changes *changes) {
    if (self->error || g_hash_table_size(self->tried) >= PLAYS_MAX ||
        !g_hash_table_add(self->tried, g_bytes_new(changes, sizeof *changes))) {
        return FALSE;
    }
    g_autofree char *stage = g_strdup_printf("trying set %u", g_hash_table_size(self->tried));
    self->session.stage = g_intern_string(stage);
    g_autoptr(fl_study) study = fl_load_changed(self->subject, changes, &self->error);
    g_autoptr(fl_comparison) comparison =
        study ? fl_play(study, &self->session, (fl_play_request){.share = 1}, &self->error) : NULL;
    if (!comparison) {
        return FALSE;
    }
    double shortfall = shortfall_of(comparison, self->session.requirements);
    if (shortfall < self->shortfall * (1 - 10 * FL_SLIGHT)) { /* a dearer set must come clearly nearer */
        self->shortfall = shortfall;
        self->nearest = *changes;
    }
    gboolean meets = fl_answer_of(comparison, 0, self->session.requirements) == FL_MET;
    g_array_append_vals(self->met, changes, meets);
    return meets;
}

/* A group stalls for good if its records are gone, and reads again if its coordinator is away for long. */
static unsigned aims_of(int measure) {
    if (fl_is_of_consumers(measure)) {
        return FL_FOR_DURABILITY | FL_FOR_AVAILABILITY;
    }
    return fl_is_chance(measure) || measure == FL_METRIC_LOST || measure == FL_METRIC_LOST_READABLE ||
                   measure == FL_METRIC_WIPES || measure == FL_METRIC_HANGING_TRANSACTIONS ||
                   measure == FL_METRIC_UNCLEAN_ELECTIONS
               ? FL_FOR_DURABILITY
               : FL_FOR_AVAILABILITY;
}

/* The candidates that some requirement could have a use for. */
static fl_changes relevant(const search *self, const fl_changes *candidates) {
    fl_changes useful = {0};
    for (int i = 0; i < self->session.requirements.count; i++) {
        const fl_requirement *requirement = &self->session.requirements.items[i];
        fl_class_set classes =
            fl_is_of_consumers(requirement->measure) && requirement->group != FL_WHOLE_CLUSTER
                ? fl_classes_of_consumer(self->subject, &self->subject->cluster->consumers[requirement->group])
                : fl_classes_in(self->subject, requirement->group);
        FL_EACH_REMEDY(remedy) {
            const fl_remedy_type *type = &fl_remedy_types[remedy];
            if (type->aims & aims_of(requirement->measure)) {
                useful.of[remedy] |= candidates->of[remedy] & (type->suits ? classes : ~(fl_class_set)0);
            }
        }
    }
    return useful;
}

/* Counting in binary over the optional remedies goes from the cheapest choice of them to the dearest. */
static gboolean find_generous_set(search *self, const fl_changes *useful) {
    for (unsigned options = 0; options < 1U << (FL_REMEDY_COUNT - FL_FIRST_OPTIONAL); options++) {
        fl_changes changes = *useful;
        for (fl_remedy remedy = FL_FIRST_OPTIONAL; remedy < FL_REMEDY_COUNT; remedy++) {
            changes.of[remedy] *= options >> (remedy - FL_FIRST_OPTIONAL) & 1;
        }
        if (!(changes.of[FL_REMEDY_OPERATOR] && changes.of[FL_REMEDY_ALLOW_UNCLEAN]) && try_set(self, &changes)) {
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean try_without(search *self, fl_remedy remedy, fl_class_set classes) {
    fl_changes changes = g_array_index(self->met, fl_changes, self->met->len - 1);
    changes.of[remedy] &= ~classes;
    return try_set(self, &changes);
}

static void prune(search *self) {
    const fl_changes generous = g_array_index(self->met, fl_changes, 0);
    for (int remedy = FL_REMEDY_COUNT - 1; remedy >= 0; remedy--) {
        if (!try_without(self, remedy, generous.of[remedy]) && fl_remedy_types[remedy].suits) {
            FL_EACH_CLASS(index, generous.of[remedy]) {
                try_without(self, remedy, FL_CLASS(index));
            }
        }
    }
}

GArray *fl_sets_for_targets(const fl_subject *subject, const fl_changes *candidates, const fl_session *session,
                            GError **error) {
    g_autoptr(GArray) met = g_array_new(FALSE, FALSE, sizeof(fl_changes));
    g_autoptr(GHashTable) tried =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    search self = {.subject = subject, .session = *session, .met = met, .tried = tried, .shortfall = INFINITY};
    const fl_changes useful = relevant(&self, candidates);
    if (!try_set(&self, &(fl_changes){0}) && find_generous_set(&self, &useful)) {
        prune(&self);
    }
    if (self.error) {
        g_propagate_error(error, self.error);
        return NULL;
    }
    g_array_append_vals(met, &self.nearest, met->len == 0);
    return g_steal_pointer(&met);
}
