/* tuning.h: turns the plan's chances towards the choices that led to loss, by the cross-entropy method. Every policy's
 * and group's chance of loss, and records lost, has a say; the less well one is known, the more. */
#pragma once

#include "experiments/rare/pilot.h"

/* Leaves in the pilot the spells that it learnt from. */
void fl_tune(fl_pilot *pilot);
