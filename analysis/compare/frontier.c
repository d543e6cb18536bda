#include "analysis/compare/frontier.h"

#include <math.h>

/* More than twice FL_SLIGHT, so that what a rival gains outweighs all that it may concede, and no ring of policies can
 * each beat the next. */
#define WORTH_HAVING 0.05

const char *const fl_frontier_names[FL_FRONTIER_COUNT] = {
    [FL_FRONTIER_YES] = "yes",
    [FL_FRONTIER_UNCLEAR] = "unclear",
    [FL_FRONTIER_NO] = "no",
};

static const int measures[] = {FL_METRIC_UNWRITABLE, FL_MEASURE_P_LOSS, FL_METRIC_LOST};

typedef enum { BETTER, AS_GOOD, UNKNOWN, WORSE, RANK_COUNT } rank;

static rank rank_of_known(double rival, double own) {
    if (rival > own * (1 + FL_SLIGHT)) {
        return WORSE;
    }
    return rival < own * (1 - WORTH_HAVING) ? BETTER : AS_GOOD;
}

static rank rank_of(const fl_comparison *comparison, int rival, int policy, int measure) {
    const fl_estimate *theirs = &fl_result_of(comparison, rival, FL_WHOLE_CLUSTER, measure)->value;
    const fl_estimate *own = &fl_result_of(comparison, policy, FL_WHOLE_CLUSTER, measure)->value;
    gboolean apart = theirs->high < own->low || own->high < theirs->low;
    /* The same faults gave the same figure, time after time. */
    gboolean level =
        MIN(theirs->nonzero, own->nonzero) >= FL_THIN_BELOW && fabs(theirs->mean - own->mean) <= FL_SLIGHT * own->mean;
    /* Only differences from the baseline are paired, and then they have the last word. */
    fl_finding finding = rival && policy ? FL_FINDING_NONE
                                         : fl_result_of(comparison, rival + policy, FL_WHOLE_CLUSTER, measure)->finding;
    if (fl_is_decided(finding) || (finding != FL_FINDING_UNCLEAR && (apart || level)) || !comparison->random_faults) {
        return rank_of_known(theirs->mean, own->mean);
    }
    return rank_of_known(theirs->mean, own->mean) == WORSE ? WORSE : UNKNOWN;
}

static fl_frontier standing_against(const fl_comparison *comparison, int rival, int policy) {
    gboolean ranks[RANK_COUNT] = {0};
    ranks[rank_of_known(comparison->policies[rival].storage_bytes, comparison->policies[policy].storage_bytes)] = TRUE;
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++) {
        ranks[rank_of(comparison, rival, policy, measures[i])] = TRUE;
    }
    if (ranks[WORSE] || !ranks[BETTER]) {
        return FL_FRONTIER_YES;
    }
    return ranks[UNKNOWN] ? FL_FRONTIER_UNCLEAR : FL_FRONTIER_NO;
}

static gboolean are_twins(const fl_comparison *comparison, int first, int second) {
    gboolean same = comparison->policies[first].storage_bytes == comparison->policies[second].storage_bytes;
    for (size_t i = 0; same && i < G_N_ELEMENTS(measures); i++) {
        same = fl_result_of(comparison, first, FL_WHOLE_CLUSTER, measures[i])->value.mean ==
               fl_result_of(comparison, second, FL_WHOLE_CLUSTER, measures[i])->value.mean;
    }
    return same;
}

void fl_mark_frontier(fl_comparison *comparison) {
    fl_candidate *policies = comparison->policies;
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        while (policies[policy].twin < policy && !are_twins(comparison, policies[policy].twin, policy)) {
            policies[policy].twin++;
        }
    }
    for (int policy = 0; fl_has_frontier(comparison) && policy < comparison->policy_count; policy++) {
        for (int rival = 0; rival < comparison->policy_count && policies[policy].frontier != FL_FRONTIER_NO; rival++) {
            fl_frontier standing = standing_against(comparison, rival, policy);
            if (standing > policies[policy].frontier) {
                policies[policy].frontier = standing;
                policies[policy].rival = rival;
            }
        }
    }
    /* It is more use to name a rival that is not beaten itself. */
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        fl_candidate *own = &policies[policy];
        for (int rival = 0; own->frontier != FL_FRONTIER_YES && rival < comparison->policy_count; rival++) {
            if (policies[rival].frontier < policies[own->rival].frontier &&
                standing_against(comparison, rival, policy) == own->frontier) {
                own->rival = rival;
            }
        }
    }
}
