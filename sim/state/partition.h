/* partition.h: one partition and its replicas, as a trial goes. */
#pragma once

#include "sim/cluster/partition_state.h"
#include "sim/cluster/record.h"

typedef struct {
    int64_t end;            /* the log end offset; only a lower bound while the replica follows a leader */
    int64_t high_watermark; /* likewise */
    int64_t acked;          /* records below this offset are known to have been acknowledged */
    int64_t epoch_start;    /* where the log ended when this replica last became leader */
    fl_time caught_up_at;   /* Kafka's lastCaughtUpTime; not kept while caught up */
    float fetch_cycle;      /* microseconds */
    uint32_t laggard : 24;  /* while catching up, its place in its broker's list */
    int8_t source;          /* the slot of the leader that it follows, or last followed or was */
} fl_replica;

/* What the high watermark of a leader does. */
typedef enum {
    FL_WATERMARK_HELD,   /* under min ISR, or a member of the ISR does not fetch */
    FL_WATERMARK_BEHIND, /* it follows a member that is catching up */
    FL_WATERMARK_STEADY,
} fl_watermark;

/* A status has a bit for each kind of trouble. What is offline is unreadable too. */
enum { FL_KIND_OFFLINE, FL_KIND_UNWRITABLE, FL_KIND_UNREADABLE, FL_STATUS_KINDS };
enum {
    FL_OFFLINE = 1 << FL_KIND_OFFLINE,
    FL_UNWRITABLE = 1 << FL_KIND_UNWRITABLE,
    FL_UNREADABLE = 1 << FL_KIND_UNREADABLE
};

/* What a partition's replicas and its producer are doing. */
typedef struct {
    fl_slot_set leading;      /* replicas that act as leader: two or more, with a zombie */
    fl_slot_set caught_up;    /* followers one fetch cycle behind their leader */
    fl_slot_set catching_up;  /* followers further behind */
    fl_slot_set unheard;      /* those that have not fetched from this leader yet */
    fl_slot_set proposed_isr; /* an AlterPartition that has not reached a controller, or 0 */
    int8_t target;            /* the replica that the producer sends to, or FL_NO_SLOT */
    int8_t writer;            /* the one that last appended its records */
    uint8_t status;
    uint8_t watermark; /* the target's */
    bool flowing;      /* `writer` appends the producer's records */
    bool watched : 1;  /* `wake_at` and `wake_slot` hold */
    bool parked : 1;   /* the target holds back its answers until its followers have the records */
    bool retrying : 1; /* the producer has had an error, and has not got through since */
    bool refused : 1;  /* its last was NOT_ENOUGH_REPLICAS */
    bool stalls_transactions : 1;
    bool backing_off : 1; /* the followers do not fetch until `fetch_at` */
    bool jamming : 1;     /* its batches hold up the connection to the replica `jammed` */
    bool rerouting : 1;   /* the producer has yet to learn of a new leader */
} fl_roles;

/* Two cache lines. What few visits need is in fl_partition_notes. */
typedef struct {
    fl_partition_state state;
    double rate, phase; /* floor(phase + rate x its topic's clock) records have reached the producer's buffer */
    int32_t topic, first_slot;

    int64_t sent;                 /* records that have left the buffer: appended, or failed */
    int64_t tail_start, tail_end; /* the offsets in `writer`'s log that await an answer */
    fl_time unwritable_since, wake_at;
    float commit_lag; /* microseconds from append to commit */

    fl_roles roles;
    int8_t wake_slot; /* the replica whose broker's timer covers `wake_at` */
    uint8_t slot_count : 4;
    bool visited : 1; /* in this trial (start.h) */
    bool has_alarm : 1;
    bool forked : 1;      /* some logs have diverged */
    bool imbalanced : 1;  /* listed for the next preferred leader rebalance */
    fl_slot_set outdated; /* of the replicas on stale brokers, those that have missed a change and so have a view */
} fl_partition;

_Static_assert(sizeof(fl_partition) == 128, "a partition fills two cache lines");

/* The producer's oldest request to a silent broker. */
typedef struct {
    fl_time silent_since; /* with `slot`, which silence this is about */
    fl_time sent_at;      /* for a producer that is only dialling, as if one had just timed out */
    int8_t slot;
} fl_unanswered;

typedef struct {
    fl_unanswered unanswered;
    fl_time reroute_at;                        /* the producer's next metadata refresh, while `rerouting` */
    fl_time refused_at;                        /* while `refused` */
    fl_time parked_at;                         /* while `parked`, without idempotence */
    fl_time force_at;                          /* when the operator forces an election, while there is no leader */
    fl_time leaderless_at;                     /* when it last lost its leader */
    fl_time stranded_at;                       /* when keyless records that expired were last counted */
    fl_time fetch_at;                          /* while `backing_off` */
    fl_time elected_at;                        /* kept only while followers race to join the ISR */
    fl_time queued_at;                         /* when it was last parked behind another's request */
    fl_time proposed_at;                       /* of `proposed_isr` */
    double diverted;                           /* its connection's, as far as `phase` allows for it */
    const struct fl_connection *queued_behind; /* so that fl_connections.queued does not list it again */
    float in_transit;                          /* microseconds of traffic that acks=0 sent to a broker already gone */
    int32_t incident;                          /* the last that counted this partition; these two count from 1 */
    int32_t doomed_in;     /* the incident in which a leader was elected without acknowledged records, or 0 */
    int32_t wiped_in;      /* the last incident in which it was wiped, or 0 */
    int32_t carried_after; /* fl_connections.joins as it last became writable, in an incident */
    int32_t first_pair;    /* into fl_sim.forks */
    int8_t jammed;         /* while `jamming` */
    bool has_caches;       /* in this trial */
    bool seen;             /* only within fl_thin_sleepers */
    fl_cause doomed_by, woken_by;
} fl_partition_notes;

typedef struct {
    int64_t start;        /* offsets below this one have aged out, if retention does not say so already */
    int64_t remote_start; /* the same for the remote store too; never above `start` */
    int32_t line_epoch;   /* the leader epoch that last extended this log's line of history, among diverged logs */
    uint32_t left_isr_s;  /* in seconds, which wrap round; kept only for an elector */
} fl_log_notes;
