/* topic.h: one topic, as a trial goes. */
#pragma once

#include "sim/cluster/retention.h"
#include "sim/state/partition.h"

/* Clocks count microseconds of traffic at the mean rate. */
typedef struct {
    double reading[2]; /* what has reached the buffer, for blocked partitions and for flowing ones */
    double pace;       /* how fast the latter runs now */
} fl_clocks;

/* One topic's producers, and its running totals. What most visits need comes first. */
typedef struct {
    fl_time now;   /* all below is as of this time */
    double demand; /* the clock of what applications have offered */
    fl_clocks clocks;
    double slope[2];
    int32_t troubled[FL_STATUS_KINDS]; /* partitions */
    int32_t held_connections;
    bool has_diverted;     /* records have gone elsewhere from a held connection */
    bool may_back_up;      /* the buffer can fill, or records can go elsewhere */
    bool has_applications; /* consumers read it, its producers are transactional, or it has coordinators */
    bool transactional, internal;
    bool keeps_sizes; /* it is compacted or trimmed, so each partition has a retention of its own */
    bool dirty;
    double record_size, per_byte;
    int64_t changes, elections;
    fl_election_policy policy;
    fl_retention retention;

    double total_rate, blocked_rate;     /* records a microsecond */
    int32_t blocked_count, asking_count; /* partitions; the latter's errors make it ask for metadata */
    double capacity, buffered;           /* records */
    double admitted;                     /* the share of new records that gets into the buffer */
    double waiting, refused;             /* clocks of records that wait in send(), and that failed there */
    double kept;                         /* how much of a long-blocked partition's clock is still in the buffer */
    double most_kept;                    /* what `kept` grows towards: records that have expired do not come back */
    fl_time expiring_from;
    double troubled_time[FL_STATUS_KINDS];
    fl_time longest_outage, longest_in_lap;
    uint64_t key; /* names it in random draws, wherever it stands in the scenario */
    fl_topic_config config;

    fl_time refresh_origin;
    fl_time refreshed_at;     /* when its partitions that are `rerouting` last heard with another */
    int32_t rerouting_count;  /* partitions */
    int64_t unanswered_as_of; /* fl_sim.health_updates when none of its targets was last found to answer, or 0 */
    fl_time diverted_until;   /* when blocked partitions were last passed over, if they are not now */
    fl_time diverted_since;   /* while they are passed over */
    int64_t wipes, unclean_elections, last_known_elections;
    int64_t sent, expired, lost, lost_readable, duplicates;
    int32_t transaction_stalls; /* partitions, and the coordinator, that hold up its transactions */
    int64_t hanging_transactions;
    int64_t refusals_told; /* in events */
    double commit_lag_sum;
    fl_time longest_commit_lag;
} fl_topic_run;

static inline bool fl_has_trouble(const fl_topic_run *topic) {
    return topic->troubled[FL_KIND_UNWRITABLE] | topic->troubled[FL_KIND_UNREADABLE];
}
