/* consumers.h: what applications see: consumer groups that stall, read again or skip, and transactions that hang. */
#pragma once

#include "analysis/compare/grid.h"

/* Whether the run has estimates for consumer groups; and whether it has those or a transaction that hung. */
gboolean fl_has_consumers(const fl_comparison *comparison);
gboolean fl_has_applications(const fl_comparison *comparison);

/* All groups together: every figure, with a column for each policy; or the main ones, with a row for each. */
fl_grid *fl_applications_side_by_side(const fl_comparison *comparison);
fl_grid *fl_applications_listed(const fl_comparison *comparison);

/* The groups that fare worst in each way, under each policy, in about so many rows. NULL unless there are several
 * groups, and some came to harm. */
fl_grid *fl_worst_consumers_grid(const fl_comparison *comparison, int rows);
char *fl_worst_consumers_title(const fl_comparison *comparison, const fl_grid *grid);

/* What those grids' words mean. */
char *fl_note_applications(const fl_comparison *comparison);

/* What applications go through under one policy, in sentences that anyone may read. */
char **fl_say_applications(const fl_comparison *comparison, int policy);
