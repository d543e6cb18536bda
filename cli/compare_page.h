/* compare_page.h: a comparison as people read it on a terminal. */
#pragma once

#include <stdio.h>

#include "analysis/compare/requirement.h"
#include "analysis/compare/shares.h"
#include "analysis/compare/tails.h"

/* `tails` may be NULL. */
typedef struct {
    const fl_comparison *comparison;
    gboolean brief; /* leaves out the breakdowns */
    const fl_tails *tails;
    const fl_shares *causes, *topics;
    fl_requirements requirements;
} fl_page;

void fl_print_page(FILE *out, const fl_page *page);

/* What fl_change_load made of two runs. */
void fl_print_change(FILE *out, const fl_comparison *change);

/* One breakdown, in full. */
void fl_print_shares(FILE *out, const fl_shares *shares);
