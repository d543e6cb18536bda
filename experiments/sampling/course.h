/* course.h: what a run plays next, and when it has played enough. Trials and episodes are each a fixed sequence; this
 * decides only how far to go along each, from counts and results and never from the clock. */
#pragma once

#include "experiments/sampling/goal.h"
#include "experiments/sampling/plan.h"

/* Trials or episodes that can be played at once, by number. */
typedef struct {
    int64_t first, end;
    const int32_t *strata; /* each episode's; NULL for trials */
} fl_round;

typedef struct {
    fl_goal *goal; /* in place of the study's count of trials, and left as the run ended; or NULL */
    double room;   /* the bytes that the totals of episodes, and with a goal those of trials too, may fill */
    double trial_bytes, episode_bytes;
} fl_course_limits;

/* For what the study plays, with room for so many policies. */
fl_summary_shape fl_shape_of_summary(const fl_study *study, int policy_count);

typedef struct fl_course fl_course;

/* Borrows the study. */
fl_course *fl_course_new(const fl_study *study, fl_course_limits limits);
void fl_course_free(fl_course *course);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_course, fl_course_free)

/* About how much of the room the episodes of a run with no goal will take. */
double fl_course_room_for_episodes(const fl_course *course);

/* As fl_summary_add. Give the trials in order, and the episodes in order; those of an earlier run come first. */
void fl_course_add(fl_course *course, int policy, const fl_outcome *whole, const fl_counted *counted);

/* FALSE once the run is complete. The round is valid until all of it has been added. */
gboolean fl_course_next(fl_course *course, fl_round *round);

const fl_summary *fl_course_summary(const fl_course *course);
const fl_strata *fl_course_strata(const fl_course *course); /* NULL if it plays trials alone */
const fl_sampling *fl_course_plan(const fl_course *course); /* likewise */

typedef struct {
    int64_t trials, episodes;
    int64_t trials_foreseen, episodes_foreseen; /* in all, as of the last round; no fewer than the end of that */
} fl_course_counts;

fl_course_counts fl_course_counted(const fl_course *course);
