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
    const fl_estimate *theirs = fl_value_of(comparison, rival, FL_WHOLE_CLUSTER, measure);
    const fl_estimate *own = fl_value_of(comparison, policy, FL_WHOLE_CLUSTER, measure);
    fl_gap gap = fl_gap_between(comparison, rival, policy, measure);
    fl_finding finding = fl_weigh(comparison, measure, &gap, own->mean);
    if (finding == FL_FINDING_CLOSE) {
        return AS_GOOD;
    }
    rank seen = rank_of_known(theirs->mean, own->mean);
    if (fl_is_decided(finding) || seen == WORSE || !comparison->random_faults) {
        return seen;
    }
    /* Two policies that were seldom seen to lose are not thereby equally safe. */
    gboolean often = MIN(theirs->nonzero, own->nonzero) >= FL_THIN_BELOW;
    return often && (finding == FL_FINDING_SAME || gap.difference.high <= FL_SLIGHT * own->mean) ? AS_GOOD : UNKNOWN;
}

fl_frontier fl_standing_against(const fl_comparison *comparison, int rival, int policy) {
    if (rival == policy || comparison->policies[rival].world != comparison->policies[policy].world) {
        return FL_FRONTIER_YES;
    }
    gboolean ranks[RANK_COUNT] = {0};
    ranks[rank_of_known(comparison->policies[rival].storage_bytes, comparison->policies[policy].storage_bytes)] = TRUE;
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++) {
        ranks[rank_of(comparison, rival, policy, measures[i])] = TRUE;
    }
    /* Most runs see no wipe, so it counts only where a difference is shown. */
    if (fl_is_decided(fl_gap_between(comparison, rival, policy, FL_MEASURE_P_WIPE).finding)) {
        ranks[rank_of(comparison, rival, policy, FL_MEASURE_P_WIPE)] = TRUE;
    }
    if (ranks[WORSE] || !ranks[BETTER]) {
        return FL_FRONTIER_YES;
    }
    return ranks[UNKNOWN] ? FL_FRONTIER_UNCLEAR : FL_FRONTIER_NO;
}

static gboolean are_twins(const fl_comparison *comparison, int first, int second) {
    gboolean same = comparison->policies[first].world == comparison->policies[second].world &&
                    comparison->policies[first].storage_bytes == comparison->policies[second].storage_bytes;
    for (size_t i = 0; same && i < G_N_ELEMENTS(measures); i++) {
        same = fl_result_of(comparison, first, FL_WHOLE_CLUSTER, measures[i])->value.mean ==
               fl_result_of(comparison, second, FL_WHOLE_CLUSTER, measures[i])->value.mean;
    }
    FL_EACH_HARM(harm) {
        double own = fl_value_of(comparison, first, FL_WHOLE_CLUSTER, harm->measure)->mean;
        same = same && !islessgreater(own, fl_value_of(comparison, second, FL_WHOLE_CLUSTER, harm->measure)->mean);
    }
    return same;
}

int fl_order_policies(const fl_comparison *comparison, int first, int second) {
    static const int keys[] = {FL_METRIC_LOST, FL_MEASURE_P_LOSS, FL_METRIC_UNWRITABLE};
    const fl_candidate *a = &comparison->policies[first], *b = &comparison->policies[second];
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        double own = fl_value_of(comparison, first, FL_WHOLE_CLUSTER, keys[i])->mean;
        double other = fl_value_of(comparison, second, FL_WHOLE_CLUSTER, keys[i])->mean;
        if (own < other || own > other) {
            return own < other ? -1 : 1;
        }
    }
    if (a->storage_bytes != b->storage_bytes) {
        return a->storage_bytes < b->storage_bytes ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

/* It is more use to name a rival that is not beaten itself. */
static int best_rival(const fl_comparison *comparison, int policy) {
    const fl_candidate *policies = comparison->policies;
    int best = -1;
    for (int rival = 0; rival < comparison->policy_count; rival++) {
        if (fl_standing_against(comparison, rival, policy) == policies[policy].frontier &&
            (best < 0 || policies[rival].frontier < policies[best].frontier ||
             (policies[rival].frontier == policies[best].frontier && fl_order_policies(comparison, rival, best) < 0))) {
            best = rival;
        }
    }
    return best;
}

void fl_mark_frontier(fl_comparison *comparison) {
    fl_candidate *policies = comparison->policies;
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        while (policies[policy].twin < policy && !are_twins(comparison, policies[policy].twin, policy)) {
            policies[policy].twin++;
        }
        for (int rival = 0; fl_has_frontier(comparison) && rival < comparison->policy_count; rival++) {
            fl_frontier standing = fl_standing_against(comparison, rival, policy);
            policies[policy].frontier = MAX(policies[policy].frontier, standing);
        }
    }
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        if (policies[policy].frontier != FL_FRONTIER_YES) {
            policies[policy].rival = best_rival(comparison, policy);
        }
    }
}
