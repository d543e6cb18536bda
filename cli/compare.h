/* compare.h: the policies of a run side by side, and the verdict. */
#pragma once

#include "cli/table.h"

/* Prints the comparison of the run stored at `path`, as `faultline compare` does, but for tails and breakdowns. */
gboolean fl_print_comparison(FILE *out, const char *path, fl_format format, GError **error);
