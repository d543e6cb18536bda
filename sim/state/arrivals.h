/* arrivals.h: how many records have reached a partition, read from the clocks that clients/traffic.h runs. */
#pragma once

#include "sim/state/visit.h"

/* The records that have reached the buffer for this partition, with the fraction towards the next. */
static inline double fl_arrived(const fl_visit *visit) {
    const fl_partition *partition = visit->partition;
    return partition->phase + partition->rate * visit->topic->clocks.reading[visit->roles->flowing];
}

/* The least time until more than `sent` records have arrived, whatever the daily curve does, unless more are diverted.
 */
static inline fl_time fl_until_next_record(const fl_visit *visit) {
    double missing = (double)(visit->partition->sent + 1) - fl_arrived(visit);
    return fl_from_us(missing / (visit->partition->rate * (1 + visit->sim->config.daily_swing)));
}

/* How many of a flowing partition's records arrived in the last `span` microseconds. */
static inline int64_t fl_arrived_within(const fl_visit *visit, double span) {
    const fl_partition *partition = visit->partition;
    double then = visit->topic->clocks.reading[true] - visit->topic->clocks.pace * span;
    return partition->sent - (int64_t)(partition->phase + partition->rate * then);
}
