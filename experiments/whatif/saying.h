/* saying.h: the figures of a play, each with its own unit, for a table's cell or for JSON. */
#pragma once

#include "analysis/compare/figure.h"
#include "analysis/report/chapter.h"

typedef enum { FL_RISK_TIME, FL_RISK_CHANCE, FL_RISK_LOST, FL_RISK_COUNT } fl_risk;

extern const int fl_risk_measures[FL_RISK_COUNT];

/* "12.5 min", "3.1%" or "45.9k". */
fl_words fl_say_figure(const fl_comparison *comparison, int measure, double value);

/* "a year", or "in 30 days". */
fl_words fl_say_per(const fl_comparison *comparison);

/* A grid with a column for each risk, between two others. `last` may be NULL. */
fl_grid *fl_add_risk_grid(fl_chapter *chapter, const fl_comparison *comparison, const char *first, const char *last);

void fl_add_estimate(fl_grid *grid, const fl_comparison *comparison, int measure, const fl_estimate *estimate);
json_t *fl_estimate_json(const fl_estimate *estimate);
