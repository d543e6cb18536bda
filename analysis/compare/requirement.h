/* requirement.h: which policies meet an operator's targets, and which of those is cheapest.
 * A target is met only if the whole 95% interval lies on its side of the limit, and missed only if it lies beyond. */
#pragma once

#include "analysis/compare/grid.h"

typedef struct {
    const char *text; /* as the user wrote it */
    int group, measure;
    gboolean above, or_equal; /* the value must be above the limit, rather than below it */
    double limit;
    enum { FL_AS_NUMBER, FL_AS_PERCENT, FL_AS_TIME, FL_AS_YEARLY_TIME } written; /* answers are given likewise */
} fl_requirement;

typedef struct {
    const fl_requirement *items;
    int count;
} fl_requirements;

/* From best to worst; a policy stands as its worst does. */
typedef enum { FL_MET, FL_UNDECIDED, FL_MISSED, FL_ANSWER_COUNT } fl_answer;

extern const char *const fl_answer_names[FL_ANSWER_COUNT];

fl_answer fl_answer_of(const fl_comparison *comparison, int policy, fl_requirements requirements);

/* The policy with the least storage of those that meet every target, then the most available; -1 if none meets them. */
int fl_cheapest_meeting(const fl_comparison *comparison, fl_requirements requirements);

/* Fails with FL_ERROR_UNMET if there are targets and no policy meets them. */
gboolean fl_requirements_met(const fl_comparison *comparison, fl_requirements requirements, GError **error);

/* Sentences: the choice, and then where more trials could change it. */
char **fl_requirements_advice(const fl_comparison *comparison, fl_requirements requirements);

fl_grid *fl_requirements_grid(const fl_comparison *comparison, fl_requirements requirements);
