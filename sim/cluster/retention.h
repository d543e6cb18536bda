/* retention.h: how much of a log a topic's settings keep, and how large its segments grow. Rates are means. */
#pragma once

#include <math.h>

#include "sim/cluster/cluster.h"

/* Times are microseconds. What has no limit is at least FL_NEVER, or infinite. */
typedef struct {
    double time, records; /* the least log that retention leaves on a broker */
    double step;          /* the most records that are deleted at once: a segment, or 1 where a log keeps its size */
    double segment_time, segment_records; /* the most that a segment holds */
    bool compacted, tiered;
} fl_retention;

fl_retention fl_retention_of(const fl_topic_config *config, double record_size);

/* The same for one partition, given its topic's. One that is compacted or trimmed stays at the size that it was given,
 * or else at one segment; but it holds at least a minute's traffic. */
fl_retention fl_partition_retention(const fl_cluster *cluster, int32_t partition, fl_retention of_topic);

/* The same for the whole log, of which a tiered one keeps only the end on brokers. */
fl_retention fl_whole_retention(const fl_cluster *cluster, int32_t partition, fl_topic_config config);

/* UnifiedLog.deleteOldSegments, at `rate` records a microsecond. An idle partition keeps what it was imported with. */
static inline double fl_retained_records(const fl_retention *retention, double rate) {
    return rate > 0 ? fl_lesser(rate * retention->time, retention->records) : INFINITY;
}

/* LogSegment.shouldRoll: by size or by age. */
static inline double fl_segment_records(const fl_retention *retention, double rate) {
    return fl_greater(fl_lesser(retention->segment_records, rate * retention->segment_time), 1);
}

static inline double fl_deleted_together(const fl_retention *retention, double rate) {
    return fl_lesser(fl_segment_records(retention, rate), retention->step);
}

/* The mean that a log settles at, with the part of a segment that waits to be deleted. Where a topic's sizes were
 * measured, its rate commonly comes from them, and so already stands for that part. */
static inline double fl_settled_records(const fl_topic *topic, const fl_retention *retention, double rate) {
    return fl_retained_records(retention, rate) + (topic->sizes ? 0 : fl_deleted_together(retention, rate) / 2);
}

/* The bytes at which a replica settles under its topic's settings. Where those set no limit, or nothing is written, it
 * is the size that the scenario gives; and without one, INFINITY or 0. */
double fl_retained_bytes(const fl_cluster *cluster, int32_t partition);

/* The records that a partition holds as a trial starts, remote ones too. Retention deletes whole segments, so an aged
 * log holds `part` of one more, from 0 to 1. One that is kept for longer than a year has run for a year. */
double fl_first_records(const fl_cluster *cluster, int32_t partition, double part);

/* A replica's bytes under its topic's first settings. One that starts too large for them is taken not to shrink. */
typedef struct {
    double first, most, per_second;
} fl_growth;

fl_growth fl_growth_of(const fl_cluster *cluster, int32_t partition);

static inline double fl_bytes_after(fl_growth growth, double seconds) {
    return fl_lesser(growth.first + growth.per_second * seconds, growth.most);
}

/* Whether some broker's disk can fill under the topics' first settings, if it came to hold all that may move to it. */
bool fl_disks_may_fill(const fl_cluster *cluster);
