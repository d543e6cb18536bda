#include "experiments/run/evaluate.h"

#include <math.h>

#include "experiments/run/workers.h"

enum { PATIENCE_US = 50000 };

typedef struct {
    const fl_evaluation *request;
    fl_course *course;
    int policy_count;
    int64_t parts_left;
} evaluation;

static void take_outcome(void *context, const fl_outcome *outcome, const fl_counted *counted) {
    evaluation *self = context;
    int policy = self->policy_count - 1 - (int)(--self->parts_left % self->policy_count);
    fl_course_add(self->course, policy, outcome, counted);
    if (self->request->observe) {
        self->request->observe(self->request->watch.context, policy, outcome, counted);
    }
}

/* It stops only between trials, since a summary wants every policy of each. */
static gboolean play_round(evaluation *self, fl_workers *workers, const fl_round *round) {
    fl_workers_assign(workers, &(fl_assignment){round->first, round->end, 1, 1, FL_RECORD_TOTALS, FALSE},
                      round->strata);
    for (self->parts_left = (round->end - round->first) * self->policy_count; self->parts_left > 0;) {
        gboolean stopping = !fl_watch_round(&self->request->watch, round, fl_course_counted(self->course)) ||
                            fl_is_overdue(&self->request->watch);
        g_autoptr(GString) parcel = fl_workers_take(workers, PATIENCE_US);
        for (size_t offset = 0; !stopping || self->parts_left % self->policy_count;) {
            if (!parcel || offset == parcel->len) {
                break;
            }
            fl_parcel_read(parcel, &offset, &(fl_consumer){.outcome = take_outcome, .context = self});
        }
        if (stopping && self->parts_left % self->policy_count == 0) {
            return FALSE;
        }
    }
    return TRUE;
}

fl_course *fl_evaluate(fl_study *study, const fl_evaluation *request, GError **error) {
    if (!study->sampling && !fl_prepare_method(study, request->method, request->jobs, &request->watch, error)) {
        return NULL;
    }
    g_autoptr(fl_workers) workers = fl_workers_start(study, request->jobs, error);
    if (!workers) {
        return NULL;
    }
    evaluation self = {request, fl_course_new(study, (fl_course_limits){request->goal, INFINITY, 1, 1}),
                       study->policy_count, 0};
    for (fl_round round; fl_course_next(self.course, &round);) {
        if (!play_round(&self, workers, &round)) {
            break;
        }
    }
    return self.course;
}
