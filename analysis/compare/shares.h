/* shares.h: how much of each policy's unavailability and loss each cause, or each topic, accounts for. */
#pragma once

#include "analysis/compare/grid.h"
#include "analysis/statistics/breakdown.h"

typedef struct {
    int item;
    const char *name;
    const fl_portion *sums;
    double incidents, lost;        /* a trial's mean */
    double unwritable;             /* a cause's part of the metric; for a topic, the metric of its own partitions */
    double of_unwritable, of_lost; /* parts of the policy's total, from 0 to 1 */
} fl_share;

typedef struct {
    const fl_comparison *comparison;
    fl_dimension dimension; /* cause or topic */
    char **names;
    GArray **policies; /* for each, the fl_share of every item that counted at all, largest first */
} fl_shares;

fl_shares *fl_shares_load(fl_db *db, const fl_comparison *comparison, const fl_breakdown *breakdown,
                          fl_dimension dimension);
void fl_shares_free(fl_shares *shares);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_shares, fl_shares_free)

/* Whether any policy has more than one share, so that a breakdown tells something. */
gboolean fl_shares_differ(const fl_shares *shares);

/* At most `rows_max` rows for each policy, the last of them for all that is left. */
fl_grid *fl_shares_grid(const fl_shares *shares, int rows_max);
