/* counted.h: what each trial and episode counts for in the estimates, and the strata that they belong to. */
#pragma once

#include "analysis/statistics/lives.h"
#include "analysis/statistics/summary.h"
#include "analysis/store/db.h"

/* As fl_summary_add. */
typedef void fl_outcome_taker(void *context, int policy, const fl_outcome *whole, const fl_counted *counted);

/* Gives the metrics of every stored trial and then of every episode, in order. */
void fl_read_outcomes(fl_db *db, fl_outcome_taker *take, void *context);

/* Brings the table of strata up to date. */
void fl_write_strata(fl_db *db, const fl_strata *strata, int64_t trials_done);

/* Some metrics' lives for each policy: those of the cluster, and then of each group. */
typedef struct {
    int policy_count, scope_count, metric_count;
    int places[FL_ANY_MEASURE_COUNT]; /* of each among those metrics */
    int64_t trials;                   /* those read: they are independent, so a long run's first are a fair sample */
    int64_t *counts;
    fl_lives *lives;
} fl_stored_lives;

/* With no values yet. */
fl_stored_lives *fl_stored_lives_new(fl_db *db, const int *metrics, int metric_count, int scope_count);
void fl_stored_lives_free(fl_stored_lives *stored);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_stored_lives, fl_stored_lives_free)

/* Of topics' metrics, in one pass over the file. */
fl_stored_lives *fl_read_lives(fl_db *db, const int *metrics, int metric_count);

fl_lives *fl_lives_of(const fl_stored_lives *stored, int policy, int group, int metric);
