/* frontier.h: which policies no other beats on unavailability, loss and storage at once.
 * Loss counts twice, as a chance and as an amount: a rare disaster that every policy shares can hide, in the amount,
 * that one of them loses a little every week. */
#pragma once

#include "analysis/compare/comparison.h"

/* Sets each policy's frontier, rival and twin. Needs the findings. */
void fl_mark_frontier(fl_comparison *comparison);
