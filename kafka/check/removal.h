/* removal.h: the reassignment that would drain some brokers, as the fault remove_broker plans it. */
#pragma once

#include "scenario/study.h"

/* `study` keeps its cluster, and `ids` ends with NULL. Returns a list of fl_plan_entry. */
GArray *fl_plan_removal(const fl_study *study, const char *const *ids, GError **error);
