#include "experiments/sampling/course.h"

#include <math.h>

#include "analysis/store/schema.h"
#include "experiments/sampling/pilots.h"
#include "experiments/sampling/rounds.h"

/* With no goal, episodes go on until they have reached the usual precision and the least of these bounds, or until they
 * reach the greatest. Work is for each policy. They also keep up with a long run of trials. */
static const double usual_precision = 0.1, least_work = 8e6, most_work = 6e7, share_of_trials = 0.25;
enum { LEAST_EPISODES = 2500, MOST_EPISODES = 20000, POLICIES_PAID_FOR = 8 };

/* A goal is tested at round counts of trials, a tenth apart at most from a thousand on. Beside episodes, the first
 * comes after this much work. */
enum { PLAIN_STEP = 100, SMALL_STEP = 5, FIRST_TRIALS_MAX = 1000 };
static const double first_trials_work = 5e6;

struct fl_course {
    const fl_study *study;
    fl_course_limits limits;
    const fl_sampling *plan;
    fl_summary *summary;
    fl_strata *strata; /* the summary's */
    fl_course_counts counts;
    GArray *round;
    int64_t round_end; /* in episodes */
};

fl_summary_shape fl_shape_of_summary(const fl_study *study, int policy_count) {
    const fl_sampling *plan = study->sampling;
    int group_count = study->policies[0].cluster.group_count;
    g_autofree fl_family *families = g_new(fl_family, plan ? plan->stratum_count : 0);
    for (int32_t stratum = 0; plan && stratum < plan->stratum_count; stratum++) {
        families[stratum] = plan->strata[stratum].family;
    }
    return (fl_summary_shape){
        .policy_count = policy_count,
        .group_count = group_count,
        .duration = study->duration,
        .hides_overlaps = plan ? !plan->steers_all : fl_has_random_faults(study),
        .strata = plan ? fl_strata_new(policy_count, group_count, families, plan->stratum_count) : NULL,
        .with_trials = !plan || plan->with_trials,
    };
}

fl_course *fl_course_new(const fl_study *study, fl_course_limits limits) {
    const fl_summary_shape shape = fl_shape_of_summary(study, study->policy_count);
    fl_course *course = g_new(fl_course, 1);
    *course = (fl_course){.study = study,
                          .limits = limits,
                          .plan = study->sampling,
                          .summary = fl_summary_new(shape),
                          .strata = shape.strata,
                          .round = g_array_new(FALSE, FALSE, sizeof(int32_t))};
    return course;
}

void fl_course_free(fl_course *course) {
    fl_summary_free(course->summary);
    g_array_unref(course->round);
    g_free(course);
}

static void plan_round_if_due(fl_course *course) {
    if (course->counts.episodes == course->round_end) {
        fl_plan_round(course->study, course->plan, course->strata, course->round);
        course->round_end += course->round->len;
    }
}

void fl_course_add(fl_course *course, int policy, const fl_outcome *whole, const fl_counted *counted) {
    gboolean is_episode = counted && counted->stratum > 0;
    if (is_episode && policy == 0) {
        plan_round_if_due(course);
    }
    fl_summary_add(course->summary, policy, whole, counted);
    *(is_episode ? &course->counts.episodes : &course->counts.trials) += policy == course->study->policy_count - 1;
}

static gboolean has_trials(const fl_course *course) {
    return !course->plan || course->plan->with_trials;
}

double fl_course_room_for_episodes(const fl_course *course) {
    double most = 2.0 * MOST_EPISODES + (double)course->study->trials;
    return course->plan && has_trials(course) ? fmin(most * course->limits.episode_bytes, course->limits.room) : 0;
}

static gboolean play_trials(fl_course *course, int64_t end, fl_round *round) {
    *round = (fl_round){.first = course->counts.trials, .end = end};
    course->counts.trials_foreseen = fl_max(course->counts.trials_foreseen, end);
    return end > course->counts.trials;
}

static gboolean play_episodes(fl_course *course, int64_t most, fl_round *round) {
    int64_t done = course->counts.episodes, base = has_trials(course) ? FL_FIRST_EPISODE : 0;
    if (done >= most || course->plan->stratum_count < 2) {
        return FALSE;
    }
    plan_round_if_due(course);
    *round = (fl_round){base + done, base + fl_min(course->round_end, most),
                        &g_array_index(course->round, int32_t, course->round->len - (course->round_end - done))};
    course->counts.episodes_foreseen = fl_max(course->counts.episodes_foreseen, round->end - base);
    return round->end > round->first;
}

static gboolean is_amid_round(const fl_course *course) {
    return course->counts.episodes == 0 || course->counts.episodes < course->round_end;
}

/* Two of each stratum come first, and no estimate can do without them. */
static int64_t episodes_that_fit(const fl_course *course, double room) {
    return fl_max((int64_t)fmin(room / course->limits.episode_bytes, FL_FIRST_EPISODE),
                  INT64_C(2) * (course->plan->stratum_count - 1));
}

/* How many times as many episodes as there are would be enough, with no goal. */
static double episodes_lacking(const fl_course *course) {
    const fl_study *study = course->study;
    double work = fl_work_of_episodes(course->strata), count = (double)course->counts.episodes;
    double paid = MIN(study->policy_count, POLICIES_PAID_FOR);
    double for_precision = pow(fl_precision_of_episodes(study, course->plan, course->strata) / usual_precision, 2);
    double least = fmin(least_work * paid / work, LEAST_EPISODES / count);
    double most = fmin(most_work * paid / work, MOST_EPISODES / count);
    double for_trials = share_of_trials * course->plan->trial_work * (double)study->trials / work;
    return fmax(fmax(least, fmin(for_precision, most)), for_trials);
}

static gboolean next_of_fixed_run(fl_course *course, fl_round *round) {
    if (!has_trials(course)) {
        course->counts.episodes_foreseen = course->study->trials;
        return play_episodes(course, course->study->trials, round);
    }
    if (play_trials(course, course->study->trials, round)) {
        return TRUE;
    }
    if (!course->plan || course->study->trials < 2) { /* one trial is a story, and has no interval */
        return FALSE;
    }
    int64_t most = episodes_that_fit(course, course->limits.room);
    if (!is_amid_round(course)) {
        double lacking = episodes_lacking(course);
        course->counts.episodes_foreseen = (int64_t)fmin(lacking * (double)course->counts.episodes, (double)most);
        most = lacking > 1 ? most : 0;
    }
    return play_episodes(course, most, round);
}

static int64_t checkpoint_from(const fl_course *course, int64_t trials) {
    int64_t step = course->plan && trials < PLAIN_STEP ? SMALL_STEP : PLAIN_STEP;
    while (trials / 100 >= step) {
        step *= 10;
    }
    int64_t first = PLAIN_STEP;
    if (course->plan) {
        double affordable = first_trials_work * course->study->policy_count / course->plan->trial_work;
        first = (int64_t)CLAMP(affordable, SMALL_STEP, FIRST_TRIALS_MAX);
        first -= first % (first < PLAIN_STEP ? SMALL_STEP : PLAIN_STEP);
    }
    return fl_max((trials + step - 1) / step * step, first);
}

static gboolean next_towards_goal(fl_course *course, fl_round *round) {
    fl_course_counts *counts = &course->counts;
    const fl_course_limits *limits = &course->limits;
    fl_goal *goal = limits->goal;
    double trials_room = limits->room - (double)counts->episodes * limits->episode_bytes;
    int64_t trials_max = fl_max((int64_t)fmin(trials_room / limits->trial_bytes, FL_FIRST_EPISODE), SMALL_STEP);
    int64_t episodes_max =
        course->plan ? episodes_that_fit(course, limits->room - (double)counts->trials * limits->trial_bytes) : 0;
    double excess = fl_goal_review(goal, course->study, course->summary);
    if ((has_trials(course) &&
         play_trials(course, fl_min(checkpoint_from(course, counts->trials), trials_max), round)) ||
        (course->plan && is_amid_round(course) && play_episodes(course, episodes_max, round))) {
        return TRUE;
    }
    /* A few episodes can look far surer than they are. */
    gboolean early = course->plan && course->plan->stratum_count > 1 &&
                     counts->episodes < fl_min(LEAST_EPISODES, episodes_max) &&
                     fl_work_of_episodes(course->strata) < least_work * course->study->policy_count;
    goal->ending = excess <= 1 && !early ? FL_GOAL_MET : FL_GOAL_OUT_OF_ROOM;
    if (goal->ending == FL_GOAL_MET) {
        return FALSE;
    }
    double growth = fmin(excess * excess, 1e3);
    if (!course->plan || course->plan->stratum_count < 2 ||
        (has_trials(course) && !early && fl_summary_wants_trials(course->summary, goal->loosest))) {
        counts->trials_foreseen = (int64_t)fmin((double)counts->trials * growth, (double)trials_max);
        return play_trials(course, fl_min(checkpoint_from(course, counts->trials + 1), trials_max), round);
    }
    counts->episodes_foreseen = (int64_t)fmin((double)counts->episodes * growth, (double)episodes_max);
    return play_episodes(course, episodes_max, round);
}

gboolean fl_course_next(fl_course *course, fl_round *round) {
    return course->limits.goal ? next_towards_goal(course, round) : next_of_fixed_run(course, round);
}

const fl_summary *fl_course_summary(const fl_course *course) {
    return course->summary;
}

const fl_strata *fl_course_strata(const fl_course *course) {
    return course->strata;
}

const fl_sampling *fl_course_plan(const fl_course *course) {
    return course->plan;
}

fl_course_counts fl_course_counted(const fl_course *course) {
    return course->counts;
}
