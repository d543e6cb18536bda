/* errand.h: visits a list of partitions, by gathering those that are in the same situation into batches. */
#pragma once

#include "sim/routine.h"

/* No partition may be listed twice. */
void fl_run_errand(fl_sim *sim, const fl_held_replica *replicas, size_t count, fl_errand errand);

/* To all of a broker's partitions. */
void fl_run_broker_errand(fl_sim *sim, int32_t node, fl_errand errand);

/* Release it with free. */
fl_gatherer *fl_gatherer_new(void);
