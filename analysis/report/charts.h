/* charts.h: what report.js needs to draw a comparison, in the units that the tables use. */
#pragma once

#include <jansson.h>

#include "analysis/compare/shares.h"

/* Each policy's unavailability against `measure`, which is lost or p_loss, with both intervals. */
json_t *fl_chart_frontier(const fl_comparison *comparison, int measure);

/* Incidents by outage length or by loss size; NULL if there were none. */
json_t *fl_chart_sizes(const fl_comparison *comparison, const fl_breakdown *breakdown, fl_dimension dimension);

/* The parts of unavailability, or of loss, that each cause accounts for; NULL if there was none. */
json_t *fl_chart_causes(const fl_shares *causes, int measure);
