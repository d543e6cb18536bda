/* opening.h: the first screen of a report: what to do, what that gains and costs, and how sure it is. */
#pragma once

#include "analysis/compare/shares.h"
#include "analysis/report/report.h"

/* Returns the policy that the reader is most likely to run: the one advised, or else the baseline. */
int fl_html_opening(fl_html *html, const fl_report_request *request, const fl_shares *topics);
