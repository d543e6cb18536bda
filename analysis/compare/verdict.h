/* verdict.h: what a comparison shows, in sentences. Names are as the user wrote them, not yet made safe to print. */
#pragma once

#include "analysis/compare/comparison.h"

typedef struct {
    fl_finding finding;
    const char *word; /* "better"; or, of a what-if, "lower" */
    char *text;
    gboolean needed; /* the headline rests on it, and a table of the main figures does not show it */
} fl_ground;

typedef struct {
    char *headline;
    GArray *grounds; /* of fl_ground */
    char *exchange;  /* or NULL */
} fl_verdict;

/* How `policy` fares against its baseline; for a baseline itself, what the faults cost it. Needs a trial. */
fl_verdict fl_verdict_of(const fl_comparison *comparison, int policy, int group);
void fl_verdict_clear(fl_verdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fl_verdict, fl_verdict_clear)

/* Whether a page gives its verdict: every policy's that has a baseline, or the only one's. */
static inline gboolean fl_has_verdict(const fl_comparison *comparison, int policy) {
    return comparison->policies[policy].baseline != policy || comparison->policy_count == 1;
}

/* The sentences that say what the faults cost a policy. */
char *fl_say_unavailability(const fl_comparison *comparison, int policy, int group);
char *fl_say_loss(const fl_comparison *comparison, int policy, int group);

/* Records lost for each minute of unavailability that the average partition is spared, between `policy` and its
 * baseline. NaN unless they are of one world, and one is shown to be more available and loses more. The ends are the
 * least and the most that the two differences' intervals allow. */
fl_estimate fl_exchange_rate(const fl_comparison *comparison, int policy, int group);

/* What else each of those minutes is shown to cost, as a sentence that begins with a space; or "". */
char *fl_say_further_price(const fl_comparison *comparison, int policy);
