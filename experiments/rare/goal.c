#include "experiments/rare/goal.h"

#include <math.h>

#include "analysis/store/writer.h"

enum { FIRST_STEP = 100 };

/* A few weighted spells can look far surer than they are. */
enum { FIRST_WEIGHTED_CHECKPOINT = 4000 };

int64_t fl_goal_trials_max(const fl_study *study, int64_t max_size) {
    int64_t trial_bytes = study->policy_count * fl_totals_bytes(study->policies[0].cluster.group_count);
    return fl_max(max_size / 2 / trial_bytes, FIRST_STEP);
}

/* Checkpoints are round numbers: from a thousand on, a tenth apart at most. */
static int64_t checkpoint_after(const fl_study *study, int64_t trials) {
    int64_t step = FIRST_STEP;
    while (trials / 100 >= step) {
        step *= 10;
    }
    return fl_max(trials - trials % step + step, study->sampling ? FIRST_WEIGHTED_CHECKPOINT : 0);
}

gboolean fl_is_checkpoint(const fl_study *study, int64_t trials) {
    return trials > 0 && checkpoint_after(study, trials - 1) == trials;
}

static double precision_of(const fl_summary *summary, int policy, int group) {
    fl_estimate chance = fl_summary_estimate(summary, policy, group, FL_MEASURE_P_LOSS);
    if (chance.mean > 0 && !isnan(chance.high)) {
        return (chance.high - chance.low) / 2 / chance.mean;
    }
    /* Topics that nothing is written to have nothing to lose. */
    return fl_summary_estimate(summary, policy, group, FL_METRIC_ACKED).mean == 0 ? 0 : INFINITY;
}

double fl_goal_review(fl_goal *goal, const fl_study *study, const fl_summary *summary, int64_t trials) {
    goal->reached = -1;
    for (int policy = 0; policy < study->policy_count; policy++) {
        for (int group = FL_WHOLE_CLUSTER; group < study->policies[0].cluster.group_count; group++) {
            double precision = precision_of(summary, policy, group);
            if (precision > goal->reached) {
                goal->reached = precision;
                goal->policy = policy;
                goal->group = group;
            }
        }
    }
    if (goal->reached <= goal->precision && fl_is_checkpoint(study, trials)) {
        return (double)trials;
    }
    return fmax((double)checkpoint_after(study, trials), (double)trials * pow(goal->reached / goal->precision, 2));
}
