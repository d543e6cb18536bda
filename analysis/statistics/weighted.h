/* weighted.h: from estimates over weighted spells to estimates for a trial. docs/rare-losses.md has the method. */
#pragma once

#include "analysis/statistics/interval.h"

/* The weights rest on a measured healthy share, and p_loss on an approximation. More spells improve neither, so each
 * interval allows for this much error, as a share of the estimate. */
#define FL_WEIGHTED_TOLERANCE 0.01

/* `level` is the mean itself or, for a difference, the larger of the two means. */
fl_estimate fl_allow_for_weights(fl_estimate estimate, double level);

/* The chance of at least one spell with loss, from the mean number of them. */
fl_estimate fl_chance_of_any(fl_estimate spells);

/* The difference of two such chances, from the two mean numbers and their paired difference. */
fl_estimate fl_chance_of_any_difference(fl_estimate own, fl_estimate baseline, fl_estimate difference);
