/* crowding.h: if spells with loss came independently, -log(chance of no loss) would be their mean number. Two things
 * keep them apart, and so add to it: a window holds one at most, and none begins while another is under way. What they
 * add, as a share of that number, is the crowding. It is next to nothing when loss is rare. */
#pragma once

#include "experiments/rare/pilot.h"

/* Fills in the plan's crowding from the pilot's spells. Refuses where it is too large for a pilot to measure well. */
gboolean fl_measure_crowding(const fl_pilot *pilot, GError **error);
