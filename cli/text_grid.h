/* text_grid.h: a grid of figures, laid out in columns for a terminal. */
#pragma once

#include <stdio.h>

#include "analysis/compare/grid.h"

/* Remarks stand beside their texts or, if `stacked`, beneath them. Prints nothing, and returns FALSE, if that would be
 * wider than `width_max`. */
gboolean fl_print_grid(FILE *out, const fl_grid *grid, gboolean stacked, int width_max);
