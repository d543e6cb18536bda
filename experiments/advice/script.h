/* script.h: the changes as commands for Kafka's own tools, and the way back.
 * Invariant: min ISR falls before replicas move and rises only after, so no step stops a write. */
#pragma once

#include "experiments/advice/remedies.h"

GString *fl_write_script(const fl_outlook *outlook);

/* What to know before running it, or NULL. */
const char *fl_script_caution(const fl_outlook *outlook);
