/* keyless.h: records without a key go to partitions that take them (traffic.h), but only once some have queued for a
 * partition that does not. Those fail if it stays so. */
#pragma once

#include "sim/state/visit.h"

/* How many of them have expired in this outage, and are not counted yet. */
int64_t fl_stranded_records(const fl_visit *visit);
