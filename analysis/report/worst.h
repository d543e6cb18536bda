/* worst.h: the part of a report that shows the run's largest loss and its longest outage. */
#pragma once

#include "analysis/report/html.h"

/* Returns a temporary database that holds the events of one trial of `db`, or NULL with the reason. */
typedef fl_db *fl_replayer(fl_db *db, const char *policy, int64_t trial, GError **error);

void fl_html_worst_incidents(fl_html *html, fl_db *db, const fl_comparison *comparison, fl_replayer *replay);
