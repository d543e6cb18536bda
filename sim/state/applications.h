/* applications.h: consumer groups and transactional producers, as a trial goes. */
#pragma once

#include "sim/cluster/record.h"
#include "sim/engine/array.h"

typedef enum { FL_READER, FL_MEMBER, FL_TRANSACTOR } fl_client_role;

/* One client's tie to the leader of one partition: to fetch from it, or as its group's or transactions' coordinator. */
typedef struct {
    fl_time since;      /* it has had no service since then; or FL_NEVER */
    fl_time held_until; /* it needs an operator, who comes then */
    int32_t owner;      /* its consumer group or, of a transactor, its topic */
    int32_t generation; /* of a reader: its group's, when it last took up a position */
    uint8_t role;
    int8_t source; /* the replica that it takes for the leader, or FL_NO_SLOT */
    bool retrying; /* it has had an error, and has not got through since */
} fl_link;

/* What all the clients of one partition have in common. */
typedef struct {
    int64_t served_to; /* the highest high watermark that they have met */
    fl_time ready_at;  /* a coordinator loads until then; elsewhere, a transaction hangs */
    int32_t first_link, link_count;
    int8_t leader; /* the replica that has taken up leading, until its process ends; or FL_NO_SLOT */
    int8_t source; /* if not FL_NO_SLOT, every link's: they have followed the leader together, and do not say so yet */
    bool coordinates; /* some link is no reader's */
    bool unsettled;   /* some client has no service, or news from elsewhere */
    bool refreshed;   /* a broker has closed its connections, so that they have asked who leads */
} fl_clientele;

typedef struct {
    const fl_link *coordinator;
    fl_time committed_at;  /* what its coordinator has of its positions is as of then; kept while it cannot commit */
    fl_time rebalanced_at; /* or -FL_NEVER */
    fl_time rejoined_at;   /* while `paused`: when its members will have their partitions again */
    int32_t generation;
    bool paused;       /* its members have given up their partitions */
    bool expelled;     /* they must join again, and go back to what is committed */
    bool offsets_lost; /* nothing is */

    fl_time now; /* of `blocked_time` */
    int32_t blocked;
    double blocked_time; /* summed over its partitions */

    /* The records that it is working off, which fall evenly from `lag` at `lag_at` to none at `caught_up_at`. */
    double lag;
    fl_time lag_at, caught_up_at;
    int32_t lagging; /* partitions */

    fl_consumer_metrics totals; /* times are microseconds here */
    double max_lag_in_lap;
    size_t impact; /* one more than the index of its latest */
} fl_group_run;

typedef struct {
    fl_clientele *clienteles; /* one for each partition, or NULL if there is no such client */
    fl_link *links;
    fl_group_run *groups;
    fl_time *loading_until; /* for each broker's two threads: that of groups, and that of transactions */
    fl_consumer_metrics *metrics, *lapped, *lap_metrics;
    FL_ARRAY(fl_consumer_impact) impacts;
} fl_applications;
