/* take.h: every episode's outcome, kept so that the same episodes can be weighed anew, or played again under
 * another assumption and paired with the first playing. */
#pragma once

#include "experiments/whatif/play.h"

typedef struct fl_take fl_take;

/* Plays the study, as fl_play does, and borrows it. */
fl_take *fl_take_new(fl_study *study, const fl_session *session, GError **error);
void fl_take_free(fl_take *take);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_take, fl_take_free)

/* A copy in which each fault strikes as often as in `variant`. It plays nothing, and needs a study with a plan. */
fl_take *fl_take_reweighed(const fl_take *take, const fl_study *variant);

/* A copy in which episodes are played again under `variant`, which has the same policies, groups and faults. Given
 * `faults`, a flag for each, it plays only the episodes that were steered to one that is flagged. Overlaps that added
 * next to nothing to any figure of `group` keep their outcomes. */
fl_take *fl_take_replayed(const fl_take *take, fl_study *variant, const gboolean *faults, int group,
                          const fl_session *session, GError **error);

/* Its policies are the first take's and then, if it is given, the second's. */
fl_summary *fl_take_summary(const fl_take *first, const fl_take *second);

fl_comparison *fl_take_comparison(const fl_take *take);
