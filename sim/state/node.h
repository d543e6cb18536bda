/* node.h: one broker or controller, and the links around it, as a trial goes. */
#pragma once

#include "sim/cluster/holdings.h"
#include "sim/cluster/record.h"
#include "sim/engine/array.h"

/* What limits a follower that is catching up. A slow one takes none of its broker's bandwidth. */
typedef enum { FL_UNTHROTTLED, FL_THROTTLED, FL_OWN_SPEED, FL_QUOTAS } fl_quota;

/* A follower that is catching up. Both lines are in terms of its broker's fl_fetcher, so time passes at no cost:
 *   offset = origin + (share x served + own_speed x clock) / record size
 *   bytes to go = behind - share x served + drift x clock */
typedef struct {
    double origin, behind;
    float own_speed, drift, traffic; /* bytes a microsecond; traffic is the partition's mean */
    float escort;                    /* under a throttle, what the sender spends of it on followers that are in sync */
    float share;                     /* of its quota's speed: 1, unless a throttled sender has less to give */
    float per_byte;                  /* records */
    fl_held_replica replica;
    uint16_t sender;
    uint8_t quota;
    bool to_end; /* otherwise it aims at the offset from which it may join the ISR */
} fl_laggard;

typedef struct {
    fl_held_replica replica;
    float time_left; /* as of the last plan */
} fl_arrival;

/* The throttled followers on one broker that catch up from another. */
typedef struct {
    int32_t followers;
    float planned_limit; /* for each of them */
} fl_flow;

/* A broker's followers that are catching up. */
typedef struct {
    FL_ARRAY(fl_laggard) laggards;
    FL_ARRAY(fl_arrival) arrivals; /* of those that may be in the next batch */
    fl_time now;
    double demand, clock;     /* the daily curve's integral at `now`, and since the list was last empty */
    double served[FL_QUOTAS]; /* the bytes that a follower under each quota has had since then */
    double speed[FL_QUOTAS];
    int32_t takers[FL_QUOTAS];
    double traffic;
    fl_time opened_at, planned_at;
    double planned_spare, planned_throttle;
    bool receiving, replan;
    fl_cause cause;
} fl_fetcher;

typedef enum {
    FL_DOWN,
    FL_STARTING, /* the process is not up yet */
    FL_REGISTERING,
    FL_LOADING, /* it waits for its logs */
    FL_READY,   /* it waits to be unfenced */
    FL_SERVING,
    FL_STOPPING,
} fl_phase;

typedef enum { FL_LOGS_CLOSED, FL_LOGS_OPENING, FL_LOGS_OPEN } fl_logs;

/* What the controller has decided about a broker, and is about to commit. */
typedef enum { FL_NO_RECORD, FL_REGISTER, FL_UNFENCE, FL_SHUT_DOWN, FL_FENCE, FL_DIRS_OFFLINE } fl_broker_record;

/* A cut around this broker, its rack or its zone has healed, but the fetches across it have yet to be sent again. */
typedef struct {
    bool any;
    fl_scope scope;
    fl_time since;     /* the cut began */
    const bool *named; /* for each node, whether it was on the other side; NULL if all were */
} fl_stuck_fetches;

/* The last time that a broker's packets were dropped, and when TCP next sends a request that went out as that began. */
typedef struct {
    fl_time since, resent_at;
} fl_silence;

/* A node at run time; a dedicated controller uses only the first part. */
typedef struct {
    fl_phase phase;
    int32_t holds, pauses; /* faults that keep it down, and that freeze it */
    int32_t power_cuts;
    bool absent; /* it has yet to join, or has retired; this holds it down too */
    fl_logs logs;
    bool clean_exit;
    bool retransmitting;  /* clients can reach it again, but a producer's stuck request has yet to get through */
    bool follows_early;   /* it fetches although its registration is still refused */
    fl_time up_at;        /* its periodic checks count from here */
    fl_time flushed_at;   /* nothing older is in its page cache */
    fl_time silent_since; /* since when clients have had no answer, not even a reset; or FL_NEVER */

    fl_silence last_silence;
    fl_stuck_fetches stuck;
    int32_t slow_faults;
    uint16_t dir_faults[FL_LOG_DIRS_MAX];
    uint64_t offline_dirs, reported_dirs;
    uint64_t full_dirs;
    int32_t disk_doublings;
    fl_time disk_idle_for;      /* how long its disk was last left alone, while nothing was written to it */
    bool lacks_metadata;        /* a voter whose disk was lost, until it has met a leader */
    bool starts_at_once;        /* the time that it takes to start is part of the fault that has just ended */
    fl_time deadline_lifted_at; /* in a restart loop; otherwise 0 */
    fl_time fresh_until;        /* when it learns of them, once the broker is unfenced */
    uint64_t fresh_dirs;        /* replaced, which the controller has yet to learn */

    bool fenced, shutting_down, has_session, session_lost, heartbeating;
    bool outlived_quorum;  /* it was heartbeating when the quorum was last lost */
    bool haunts;           /* it is unfenced on the word of a process that has ended */
    bool found_dead;       /* by a new ZooKeeper-mode controller */
    bool was_away;         /* fenced, failed or stopping when that controller took over */
    bool stale;            /* it acts on old metadata */
    bool within_threshold; /* too few of its partitions are led elsewhere for a ZooKeeper-mode rebalance */
    bool has_proposals;    /* of ISR changes, which no controller has seen */
    fl_broker_record record;
    int32_t shutdown_tries;
    fl_time heartbeat_origin, last_heartbeat; /* the latter is not kept while heartbeating */
    fl_time admitted_at;                      /* when it was last unfenced, or began to follow early; 0 at first */
    fl_time cut_off_at;                       /* from the quorum's leader, while it is; otherwise 0 */
    fl_time hears_from, heard_from; /* after such a cut: when its fetch of metadata, and its heartbeat, get through */
    fl_time unsent_at;              /* of a heartbeat that went into such a cut, and that TCP still holds; or 0 */
    fl_time orphan_at;              /* when that one gets through, once a running broker's cut has healed */
    fl_time retry_at;               /* of a ZooKeeper-mode controlled shutdown */
    fl_time altered_at;             /* when it last proposed an ISR change */
    fl_time alter_fails_at;         /* when one that it sent to a silent controller times out */
    fl_cause lost_by;               /* why its heartbeats stopped */

    FL_ARRAY(int32_t) sleepers; /* partitions that have asked its timer to wake them; some no longer need it */
    fl_fetcher fetcher;
    double traffic, healthy_traffic; /* bytes a microsecond, of all its replicas */
    double outflow;                  /* likewise, to the followers of the partitions that prefer it */
    double throttle;                 /* likewise, each way, for replicas that are being added */
    double throttled_traffic;        /* of the followers that catch up from it under one */
    double throttle_spent;           /* of that, on sending those partitions to followers in sync */
    int32_t throttled_followers;     /* that catch up from it */
} fl_broker;

/* What all of a broker's replicas have in common: one bit in each 16-bit lane, so that shifting it by a slot and
 * summing over a partition's brokers gives four sets of slots at once. */
typedef uint64_t fl_health;
enum { FL_LANE_SERVING = 0, FL_LANE_FETCHING = 16, FL_LANE_USABLE = 32, FL_LANE_UNUSUAL = 48 };

#define FL_NORMAL_HEALTH \
    ((fl_health)1 << FL_LANE_SERVING | (fl_health)1 << FL_LANE_FETCHING | (fl_health)1 << FL_LANE_USABLE)

/* The cuts around one node, rack or zone. */
typedef struct {
    int32_t faults[FL_FROM_KINDS];
    unsigned from;
    fl_time parted_at; /* from other brokers, while it is */
} fl_cuts;

/* A cut between one node, rack or zone and some named nodes outside it. */
typedef struct {
    fl_scope scope;
    int32_t member;
    const bool *named; /* for each node */
    fl_time since;
} fl_parting;

/* A rack or zone, as a limit on catching up. Rates are bytes a microsecond. */
typedef struct {
    double traffic; /* into it from outside, in the healthy cluster */
    int32_t receivers;
} fl_uplink;

typedef struct {
    int32_t node, partition;
    double speed;
    bool leading; /* it is slow as a leader too */
} fl_slowdown;
