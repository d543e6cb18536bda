/* advice.h: what to change in a cluster, from candidates that are made up from it and then played.
 * Invariant: no figure that is shown comes from the episodes that first picked the change. */
#pragma once

#include "experiments/advice/audition.h"

/* A minute with all of a group's partitions down is as bad as losing this many records. */
typedef struct {
    int group; /* or FL_WHOLE_CLUSTER */
    double records;
} fl_minute_cost;

/* What unclean election is to one class. */
typedef struct {
    double minute_cost;
    double break_even; /* the cost of a minute above which it pays; infinite if it spares none, and NaN if not tried */
    gboolean allowed;  /* once the advice is taken */
    gboolean
        suits_weak_acks; /* at today's acks, it loses fewer records than the class sends in the time that it spares */
} fl_unclean_case;

typedef struct {
    fl_subject *subject;
    fl_requirements requirements;
    fl_answer answer; /* to them, once the advice is taken */
    fl_changes changes;
    GArray *advised, *offered; /* of fl_effect, by risk removed */
    fl_changes idle;           /* candidates that were not shown to help */
    fl_changes doubtful;       /* those that looked worth it, but might owe that to luck */
    GPtrArray *notes;
    fl_unclean_case unclean[FL_CLASSES_MAX];
    fl_audition *outcome; /* of the changes together */
} fl_advice;

/* Advises on the study's first policy. Later costs win. Borrows the session's requirements. */
fl_advice *fl_advise(const fl_study *study, const fl_session *session, const fl_minute_cost *costs, int cost_count,
                     GError **error);
void fl_advice_free(fl_advice *advice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_advice, fl_advice_free)

/* What a change costs, once the cheaper ones that are advised are made; so the prices add up. */
fl_price fl_price_in(const fl_advice *advice, const fl_effect *effect);
