/* plan_review.h: whether a reassignment should go ahead: the findings and the outages, before it and after. */
#pragma once

#include "kafka/check/reassignment.h"
#include "kafka/check/survey.h"
#include "kafka/check/waivers.h"

typedef enum { FL_TREND_WORSE, FL_TREND_WAIVED, FL_TREND_BETTER, FL_TREND_SAME, FL_TREND_COUNT } fl_trend;

typedef struct {
    const fl_weakness *before, *after; /* one may be NULL */
    fl_trend trend;                    /* waived is worse, with a waiver */
} fl_weakness_change;

enum { FL_BEFORE, FL_AFTER };

typedef struct {
    fl_reassignment *plan;
    fl_present *after;
    fl_findings findings[2];
    fl_survey surveys[2][FL_SURVEY_KIND_COUNT];
    /* Every finding of either, as an fl_weakness_change, by trend. A topic's finding is worse if it is worse for any
     * partition that the plan changes, whatever it mends elsewhere. */
    GArray *changes;
} fl_plan_review;

/* `entries` and `throttle` are as for fl_reassignment_new; `waivers` may be NULL. */
fl_plan_review *fl_plan_review_new(const fl_present *before, GArray *entries, double throttle, fl_waivers *waivers,
                                   GError **error);
void fl_plan_review_free(fl_plan_review *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_plan_review, fl_plan_review_free)

static inline const fl_weakness *fl_latest(const fl_weakness_change *change) {
    return change->after ? change->after : change->before;
}
