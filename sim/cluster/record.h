/* record.h: what a trial leaves behind: events, incidents and metrics. */
#pragma once

#include <stddef.h>

#include "sim/cluster/slots.h"
#include "sim/engine/time.h"

typedef enum { FL_RECORD_TOTALS, FL_RECORD_INCIDENTS, FL_RECORD_EVENTS } fl_record_level;

/* Stored databases hold these numbers: add kinds and reasons at the end only. */
typedef enum {
    /* Change records. `node` is the broker that the change is about, if any; the state is that after the change. */
    FL_EVENT_ELECTION,
    FL_EVENT_UNCLEAN_ELECTION,
    FL_EVENT_OFFLINE,    /* the partition lost its leader and got no other */
    FL_EVENT_ISR_SHRINK, /* `records` is how far behind the follower was, when its leader removed it */
    FL_EVENT_ISR_EXPAND,
    FL_EVENT_ELR_CHANGE,
    FL_EVENT_REASSIGNMENT,
    /* Other events of one partition; `records` counts those affected, and the state is the controller's. */
    FL_EVENT_TRUNCATION,
    FL_EVENT_LOSS,
    FL_EVENT_EXPIRY, /* the producer gave up on records */
    FL_EVENT_OUTAGE, /* only on request: a spell unwritable just ended; `records` is its length in microseconds */
    /* Events of a node or the cluster. */
    FL_EVENT_FAULT,    /* `fault` began on `node`; an action has no node */
    FL_EVENT_RECOVERY, /* `fault` ended on `node` */
    FL_EVENT_EXIT,
    FL_EVENT_START,
    FL_EVENT_REGISTER,
    FL_EVENT_CONTROLLED_SHUTDOWN,
    FL_EVENT_FENCE,
    FL_EVENT_UNFENCE,
    FL_EVENT_DIR_OFFLINE,       /* the controller heard of a failed log directory */
    FL_EVENT_CONTROLLER_ACTIVE, /* `node` is the active controller; every trial opens with one */
    FL_EVENT_CONTROLLER_LOST,
    FL_EVENT_LAG, /* `records` is how far all of `node`'s fetching replicas are behind, together */
    /* Of a rolling restart. The first two name the node that it waits for and, if one is in the way, the partition. */
    FL_EVENT_ROLL_BLOCKED,
    FL_EVENT_ROLL_ABANDONED,
    FL_EVENT_ROLL_DONE,
    FL_EVENT_DISK_FULL,
    FL_EVENT_DISK_GROWN,
    FL_EVENT_METADATA_LOST,   /* `node` was the last voter to have it */
    FL_EVENT_DEADLINE_MISSED, /* a supervisor is about to kill `node`, which is still starting */
    /* Of a partition whose leader, `node`, is a coordinator or holds a transaction's records. */
    FL_EVENT_GROUP_REJOIN, /* a group's members had lost their partitions, and join again */
    FL_EVENT_HANGING_TRANSACTION,
    FL_EVENT_WRITTEN_OFF, /* `node` had stayed down, and is given up with its disks */
    FL_EVENT_RETIRED,     /* `node` leaves the cluster */
    FL_EVENT_JOINED,      /* `node` is new to it, and begins to start */
    FL_EVENT_KIND_COUNT
} fl_event_kind;

enum { FL_EVENT_LAST_CHANGE = FL_EVENT_REASSIGNMENT };

typedef enum {
    FL_REASON_NONE,
    FL_REASON_FENCED,
    FL_REASON_SHUTDOWN,
    FL_REASON_UNFENCED,
    FL_REASON_CLEAN,   /* an exit, or the registration after it */
    FL_REASON_UNCLEAN, /* likewise */
    FL_REASON_DIR_FAILURE,
    FL_REASON_LAGGING,   /* the leader removed a follower; only these count in IsrShrinksPerSec */
    FL_REASON_CAUGHT_UP, /* the leader added one */
    FL_REASON_PREFERRED,
    FL_REASON_ELR, /* elected from the eligible leader replicas */
    FL_REASON_LAST_KNOWN_LEADER,
    FL_REASON_UNCLEAN_ENABLED,
    FL_REASON_OPERATOR,
    FL_REASON_LONGEST_LOG,
    FL_REASON_REASSIGNED,
    FL_REASON_CONFIG,
    FL_REASON_DIVERGED, /* a follower cut its log to match its leader's */
    FL_REASON_POWER_LOSS,
    FL_REASON_DISK_LOSS,
    FL_REASON_RETENTION,     /* a follower had fallen behind its leader's log start */
    FL_REASON_LEADER_LACKS,  /* at the end of the trial, only replicas that diverged had the records */
    FL_REASON_IN_TRANSIT,    /* sent with acks=0 to a broker that never appended them */
    FL_REASON_METADATA_LOST, /* a broker restarted into a cluster that no longer knows its topics */
    FL_REASON_POLICY,        /* elected within the bounds on loss, or by a program's own policy */
    FL_REASON_BUFFER_FULL,   /* send() refused them, whichever of the topic's partitions they were for */
    FL_REASON_OFFSETS_LOST,
    FL_REASON_STRANDED, /* keyless records that had queued for the partition */
    FL_REASON_COUNT
} fl_reason;

enum { FL_NO_PARTITION = -1, FL_NO_FAULT = -1, FL_NO_CAUSE = -1 };

/* What an event follows from. */
typedef struct {
    int64_t seq;   /* or FL_NO_CAUSE */
    int32_t fault; /* the fault at the root of the chain, or FL_NO_FAULT */
} fl_cause;

/* An event's `seq` is its position in the trial, from 0. It is the same whatever is recorded. */
typedef struct {
    fl_time time;
    int64_t cause; /* the seq of the event that led to this one, or FL_NO_CAUSE */
    int64_t records;
    fl_slot_list replicas, isr;
    int32_t
        partition; /* or FL_NO_PARTITION, and then only time, cause, records, fault, node, kind and reason are set */
    int32_t leader_epoch;
    int32_t fault; /* the index of the fault at the root of the chain of causes, or FL_NO_FAULT */
    int16_t node;  /* or FL_NO_NODE */
    fl_slot_set elr, adding, removing;
    int8_t leader, last_known_leader; /* slots, or FL_NO_SLOT */
    uint8_t kind, reason;
} fl_event;

/* Receives a trial's events in order, a batch at a time. The batch is valid only during the call. */
typedef void fl_event_sink(void *context, const fl_event *events, size_t count);

typedef struct fl_sim fl_sim;
typedef void fl_observer(void *context, fl_sim *sim);

typedef struct {
    fl_record_level level;
    bool outages;
    fl_event_sink *sink;
    fl_observer *observer;
    void *context;
} fl_recording;

/* From mildest to worst; an incident takes the worst that happened in it. */
typedef enum {
    FL_INCIDENT_UNREADABLE,
    FL_INCIDENT_UNWRITABLE,
    FL_INCIDENT_OFFLINE,
    FL_INCIDENT_LOSS,
    FL_INCIDENT_KIND_COUNT
} fl_incident_kind;

/* A spell in which some partition was offline, unwritable or unreadable, or in which records left a log. */
typedef struct {
    fl_time start, end;
    int64_t cause; /* the seq of the event that began it */
    int32_t fault; /* the fault behind its first loss, or else behind that event; or FL_NO_FAULT */
    fl_incident_kind kind;
    int32_t partitions; /* not counted at FL_RECORD_TOTALS */
    int64_t lost;
    double unwritable_s; /* summed over partitions */
} fl_incident;

typedef struct {
    int32_t incident; /* an index into the trial's incidents */
    int32_t partition;
    int64_t first_offset, last_offset, records;
    fl_time time; /* when the last copy went */
} fl_loss;

typedef enum {
    FL_METRIC_OFFLINE,
    FL_METRIC_UNWRITABLE,
    FL_METRIC_UNREADABLE,
    FL_METRIC_LONGEST_OUTAGE_S,
    FL_METRIC_ACKED,
    FL_METRIC_FAILED,
    FL_METRIC_LOST,
    FL_METRIC_ELECTIONS,
    FL_METRIC_UNCLEAN_ELECTIONS,
    FL_METRIC_CHANGES,
    FL_METRIC_LOST_READABLE,
    FL_METRIC_DUPLICATES,
    FL_METRIC_COMMIT_LATENCY_MS,
    FL_METRIC_WIPES,
    FL_METRIC_LAST_KNOWN_ELECTIONS,
    FL_METRIC_HANGING_TRANSACTIONS,
    FL_METRIC_COUNT
} fl_metric;

typedef enum { FL_UNIT_SHARE, FL_UNIT_COUNT, FL_UNIT_TIME } fl_metric_unit;

typedef struct {
    const char *name;
    fl_metric_unit unit; /* a share lies in [0, 1]; a count is whole; nothing is negative */
    const char *meaning;
} fl_metric_info;

typedef struct {
    double values[FL_METRIC_COUNT];
} fl_metrics;

typedef enum {
    FL_CONSUMER_CANNOT_READ,
    FL_CONSUMER_CANNOT_COMMIT,
    FL_CONSUMER_BEHIND,
    FL_CONSUMER_REPROCESSED,
    FL_CONSUMER_SKIPPED,
    FL_CONSUMER_MAX_LAG,
    FL_CONSUMER_METRIC_COUNT
} fl_consumer_metric;

typedef struct {
    double values[FL_CONSUMER_METRIC_COUNT];
} fl_consumer_metrics;

/* What one incident did to one consumer group, with seconds in place of shares. */
typedef struct {
    int32_t incident, group;
    fl_consumer_metrics metrics;
} fl_consumer_impact;

/* Owned by the simulation, and valid until it is reset. */
typedef struct {
    fl_metrics total;
    const fl_metrics *groups;             /* one for each of the cluster's groups */
    const fl_metrics *topics;             /* and for each topic */
    const fl_consumer_metrics *consumers; /* and for each consumer group */
    const fl_consumer_impact *impacts;
    size_t impact_count; /* none at FL_RECORD_TOTALS */
    const fl_incident *incidents;
    size_t incident_count;
    const fl_loss *losses;
    size_t loss_count; /* none at FL_RECORD_TOTALS */
    int64_t event_count;
    double weight; /* 1, but for a spell that was steered towards loss */
} fl_outcome;

extern const fl_metric_info fl_metric_infos[FL_METRIC_COUNT];
extern const fl_metric_info fl_consumer_metric_infos[FL_CONSUMER_METRIC_COUNT];
extern const char *const fl_event_kind_names[FL_EVENT_KIND_COUNT];
extern const char *const fl_reason_names[FL_REASON_COUNT]; /* NULL for FL_REASON_NONE */
extern const char *const fl_incident_kind_names[FL_INCIDENT_KIND_COUNT];
extern const char *const fl_record_level_names[FL_RECORD_EVENTS + 1];
