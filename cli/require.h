/* require.h: the value of --require, such as payments.p_loss<1e-6. */
#pragma once

#include "analysis/compare/requirement.h"

/* Returns an fl_requirement for each of `texts`, which may be NULL and is borrowed. */
GArray *fl_parse_requirements(char **texts, const fl_comparison *comparison, GError **error);

/* Likewise, and measures each service level from the results. */
GArray *fl_read_requirements(char **texts, fl_db *db, fl_comparison *comparison, GError **error);
