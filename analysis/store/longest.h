/* longest.h: the longest outage of a trial is no sum over its episodes, so a summary has it from trials alone. Once the
 * episodes are stored, lives can be put together from them, and those give it far better. */
#pragma once

#include "analysis/store/counted.h"

/* Rewrites its rows among the estimates and differences, where that makes them surer. */
void fl_refine_longest_outage(fl_db *db, const fl_summary *summary, const fl_stored_lives *stored);
