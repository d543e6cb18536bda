/* company.h: which other episodes of its life must be played with a steered one. The rest cannot change what it costs,
 * and leaving them out is what makes an episode cheap. */
#pragma once

#include "experiments/sampling/life.h"

/* Sets one flag for each of the life's episodes. */
void fl_choose_company(const fl_life *life, size_t target, gboolean *played);

/* Trouble ran on from `first` to `end`. Returns the end of those episodes that, as targets, would meet it too. Damage
 * that no schedule foretells, such as lost metadata, is unknown to the later ones, so they take no share of its weight.
 */
size_t fl_end_of_company(const fl_life *life, size_t first, size_t end);
