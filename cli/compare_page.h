/* compare_page.h: a comparison as people read it on a terminal. */
#pragma once

#include <stdio.h>

#include "analysis/compare/requirement.h"
#include "analysis/compare/shares.h"
#include "analysis/compare/tails.h"

/* Any part but the comparison may be NULL or empty, and is then left out. */
typedef struct {
    const fl_comparison *comparison;
    gboolean brief;
    const fl_tails *tails;
    const fl_shares *causes, *topics;
    fl_requirements requirements;
} fl_page;

void fl_print_page(FILE *out, const fl_page *page);

/* One breakdown, in full. */
void fl_print_shares(FILE *out, const fl_shares *shares);
