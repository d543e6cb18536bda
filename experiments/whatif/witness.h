/* witness.h: what a play with no database keeps of each trial and episode, for the figures that a summary lacks: those
 * of all consumer groups together, of the groups that requirements name, and of service levels. */
#pragma once

#include "analysis/compare/requirement.h"
#include "scenario/study.h"

typedef struct fl_witness fl_witness;

/* Borrows both. */
fl_witness *fl_witness_new(const fl_study *study, fl_requirements requirements);
fl_witness *fl_witness_copy(const fl_witness *witness);
void fl_witness_free(fl_witness *witness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_witness, fl_witness_free)

/* Takes what fl_summary_add does. `index` counts those calls; a part that is given again replaces the earlier. */
void fl_witness_see(fl_witness *witness, guint index, const fl_outcome *whole, const fl_counted *counted);
void fl_witness_reweigh(fl_witness *witness, guint index, double weight);

/* Adds those figures to a comparison that is not yet judged. Fails if the trials cannot tell a service level. */
gboolean fl_witness_testify(const fl_witness *witness, const fl_summary *summary, fl_comparison *comparison,
                            GError **error);
