/* verdict.h: what a comparison shows, in sentences. Names are as the user wrote them, not yet made safe to print. */
#pragma once

#include "analysis/compare/comparison.h"

typedef struct {
    fl_finding finding; /* for every measure that a verdict rests on, lower is better */
    char *text;
} fl_ground;

typedef struct {
    char *headline;
    GArray *grounds; /* of fl_ground */
} fl_verdict;

/* How `policy` fares against the baseline; for the baseline itself, what the faults cost it. Needs a trial. */
fl_verdict fl_verdict_of(const fl_comparison *comparison, int policy, int group);
void fl_verdict_clear(fl_verdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fl_verdict, fl_verdict_clear)

/* All that a reader must know before acting on any verdict of this run, the study's own caveats included. */
char **fl_verdict_caveats(const fl_comparison *comparison);

/* A sentence that says how far the run got, or NULL if it finished. */
char *fl_verdict_partial(const fl_comparison *comparison);
