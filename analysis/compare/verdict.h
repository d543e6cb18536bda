/* verdict.h: what a comparison shows, in sentences. Names are as the user wrote them, not yet made safe to print. */
#pragma once

#include "analysis/compare/comparison.h"

/* For every measure that a verdict rests on, lower is better. */
extern const char *const fl_ground_words[FL_FINDING_COUNT];

typedef struct {
    fl_finding finding;
    char *text;
} fl_ground;

typedef struct {
    char *headline;
    GArray *grounds; /* of fl_ground */
    char *exchange;  /* or NULL */
} fl_verdict;

/* How `policy` fares against the baseline; for the baseline itself, what the faults cost it. Needs a trial. */
fl_verdict fl_verdict_of(const fl_comparison *comparison, int policy, int group);
void fl_verdict_clear(fl_verdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fl_verdict, fl_verdict_clear)

/* Records lost for each minute of unavailability that the average partition is spared, between `policy` and the
 * baseline. NaN unless one is shown to be more available and loses more. The ends are the least and the most that the
 * two differences' intervals allow. */
fl_estimate fl_exchange_rate(const fl_comparison *comparison, int policy, int group);
