/* requirement.h: which policies meet an operator's targets, and which of those is cheapest.
 * A target is met only if the whole 95% interval lies on its side of the limit, and missed only if it lies beyond. */
#pragma once

#include "analysis/compare/grid.h"

typedef struct {
    const char *text; /* as the user wrote it */
    int group, measure;
    gboolean above, or_equal; /* the value must be above the limit, rather than below it */
    double limit;
    enum {
        FL_AS_NUMBER,
        FL_AS_PERCENT,
        FL_AS_TIME,
        FL_AS_YEARLY_TIME,
        FL_AS_UPTIME
    } written; /* answers are given likewise */

    /* Of a service level, whose limit on a share of the time is for each period; see service.h. */
    const char *period; /* "month", or NULL for any other target */
    int months;
    double tolerance; /* the chance of missing a period that still counts as meeting it */
} fl_requirement;

typedef struct {
    const fl_requirement *items;
    int count;
} fl_requirements;

/* From best to worst; a policy stands as its worst does. */
typedef enum { FL_MET, FL_UNDECIDED, FL_MISSED, FL_ANSWER_COUNT } fl_answer;

extern const char *const fl_answer_names[FL_ANSWER_COUNT];

fl_answer fl_answer_of(const fl_comparison *comparison, int policy, fl_requirements requirements);

/* Of the choices that meet every target in every world that decides, the one with the least storage. At one cost, none
 * is taken that is shown to lose more than another, and then a tie stays with the baseline. Returns its policy in the
 * first such world, or -1. */
int fl_cheapest_meeting(const fl_comparison *comparison, fl_requirements requirements);

/* Whether it saves storage by losing more than a baseline that meets the targets too, while no target limits loss. */
gboolean fl_loses_more_unasked(const fl_comparison *comparison, int policy, fl_requirements requirements);

/* The sentence for when there is no such choice. */
char *fl_say_unmet(const fl_comparison *comparison, fl_requirements requirements);

/* Fails with FL_ERROR_UNMET if there are targets and no policy meets them. */
gboolean fl_requirements_met(const fl_comparison *comparison, fl_requirements requirements, GError **error);

/* The target in words that anyone may read. */
char *fl_say_requirement(const fl_comparison *comparison, const fl_requirement *requirement);

/* Sentences: the choice, and then where more trials could change it. */
char **fl_requirements_advice(const fl_comparison *comparison, fl_requirements requirements);

fl_grid *fl_requirements_grid(const fl_comparison *comparison, fl_requirements requirements);
