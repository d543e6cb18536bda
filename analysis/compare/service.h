/* service.h: service levels, such as 99.95% a month. A mean over the year hides the bad month, so each gets the chance
 * that a period misses it, beside the share of its budget that the average period uses. */
#pragma once

#include "analysis/compare/requirement.h"
#include "analysis/statistics/lives.h"

double fl_period_s(const fl_requirement *level);

/* Gives the comparison one policy's chance of missing the level; or says why these lives cannot tell it. */
gboolean fl_measure_service_level(fl_comparison *comparison, int policy, const fl_requirement *level,
                                  const fl_lives *lives, GError **error);

/* Likewise for every policy of a stored run. */
gboolean fl_read_service_level(fl_db *db, fl_comparison *comparison, const fl_requirement *level, GError **error);

/* That chance for each policy; NULL for any other target, or until it is measured. */
const fl_estimate *fl_misses_of(const fl_comparison *comparison, const fl_requirement *level);

/* 1 is the whole budget. */
fl_estimate fl_budget_used(const fl_comparison *comparison, int policy, const fl_requirement *level);

fl_grid *fl_service_grid(const fl_comparison *comparison, const fl_requirement *level);
