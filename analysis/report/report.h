/* report.h: a run as one HTML page that needs no other file and no network.
 * Every figure and sentence is in the markup, so it reads without scripts; they only draw the charts. */
#pragma once

#include "analysis/compare/requirement.h"
#include "analysis/report/worst.h"

/* `replay` is asked for the worst trials, if their events were not kept. A failure is left in `db`. */
GString *fl_report_html(fl_db *db, const fl_comparison *comparison, fl_requirements requirements, fl_replayer *replay);
