/* compare_grid.h: the figures of a comparison, laid out to fit the page. */
#pragma once

#include <stdio.h>

#include "analysis/compare/comparison.h"

enum { FL_PAGE_WIDTH = 100 };

/* What the figures printed so far leave to be explained. */
typedef struct {
    gboolean unseen, thin;
} fl_footnotes;

/* Policies stand side by side if they fit, and otherwise one below another, with the main figures only. */
void fl_print_figures(FILE *out, const fl_comparison *comparison, int group, fl_footnotes *footnotes);
