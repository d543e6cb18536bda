/* model.h: the state that the model's files share. Outside sim/, only the invariant checker reads it.
 *
 * Three views are kept apart: what is true (processes, logs), what the controller has committed (fl_partition.state)
 * and what a broker has been told (fl_view). Nothing ticks while nothing changes: offsets are linear in time and
 * are brought up to date when a partition is next visited (node/update.h). */
#pragma once

#include "sim/cluster/holdings.h"
#include "sim/engine/timers.h"
#include "sim/state/applications.h"
#include "sim/state/connection.h"
#include "sim/state/node.h"
#include "sim/state/partition.h"
#include "sim/state/topic.h"

/* Keeps a rare path out of the hot functions, which inline all else. */
#define FL_RARE __attribute__((noinline, cold))
#define FL_INLINE_ALL __attribute__((flatten))

typedef struct fl_page_cache fl_page_cache;
typedef struct fl_stretch fl_stretch;
typedef struct fl_membership fl_membership;

enum {
    FL_TIMER_QUORUM,
    FL_TIMER_FAILOVER,
    FL_TIMER_SESSIONS,
    FL_TIMER_REBALANCE,
    FL_TIMER_UNCLEAN,
    FL_TIMER_ALARM,
    FL_TIMER_CONNECTIONS,
    FL_CLUSTER_TIMERS
};

/* Each node's timers follow the cluster's, and then come the topics'. */
typedef enum {
    FL_TIMER_PROCESS,
    FL_TIMER_HEARTBEAT,
    FL_TIMER_COMMIT,
    FL_TIMER_WAKE,
    FL_TIMER_CATCH_UP,
    FL_TIMER_RETRANSMIT,
    FL_TIMER_FETCH_RETRANSMIT,
    FL_TIMER_DIR_REPORT,
    FL_TIMER_DISK_SPACE,
    FL_TIMER_DISK_GROWTH,
    FL_TIMER_SUPERVISOR,
    FL_NODE_TIMERS
} fl_node_timer;

enum { FL_EVENT_BATCH = 1024 };

struct fl_sim { // NOLINT(clang-analyzer-optin.performance.Padding): there is one, and it is grouped for reading
    fl_time now;
    double demand, intensity; /* the daily curve's integral, and its value */
    fl_cause cause;
    int64_t seq;
    fl_rules rules;
    fl_recording recording;
    fl_stream stream;
    uint64_t salt; /* of fl_race */

    const fl_cluster *cluster;
    fl_cluster_config config;
    const fl_membership *membership;
    fl_partition *partitions;
    fl_partition_notes *notes;
    fl_topic_run *topics;
    fl_broker *nodes;
    fl_holdings holdings;
    fl_connections connections;
    fl_applications applications;
    fl_health *health;
    int32_t *sending;         /* for each broker, the followers that catch up from it */
    fl_flow *throttled_flows; /* those under a throttle, by receiver and then sender; made when first needed */
    int64_t health_updates;   /* over all trials */
    int32_t abnormal;         /* nodes whose health is not the normal one */

    /* One for each slot of each partition. */
    fl_replica *replicas;
    const uint16_t *slot_nodes;
    uint8_t *dirs;
    fl_log_notes *logs;
    fl_partition_state *views;  /* made when a broker first falls out of touch */
    fl_page_cache *page_caches; /* or NULL */
    int64_t *forks;             /* for each pair of slots, the offset at which their lines of history part */

    FL_ARRAY(fl_stretch) stretches; /* of all page caches */
    int32_t spare_stretch;
    bool disks_may_fill; /* under the first settings */
    bool watches_disks;  /* in this trial, whose settings may have changed */
    bool metadata_lost;
    fl_time longest_writeback;
    fl_time *at_risk_from;     /* for each node: see fl_expect_power_cuts */
    fl_time caches_from;       /* the earliest of those */
    FL_ARRAY(int32_t) visited; /* partitions, in this trial */
    bool starts_unwritable;    /* before Kafka 3.7, min ISR could be more than a healthy partition has */

    FL_ARRAY(fl_held_replica) due; /* room to list the replicas that are to be visited together */
    FL_ARRAY(int32_t) noted;       /* partitions that a lower layer wants visited (fl_note_for_visit) */

    fl_timers timers;
    fl_timers alarms; /* one for each partition, made when first needed; FL_TIMER_ALARM follows the earliest */
    fl_cause *timer_causes;

    int32_t voters[FL_VOTERS_MAX], voter_count;
    int32_t quorum_leader, incumbent; /* the incumbent led last, and leads on if it is back before an election */
    int32_t controller;               /* the node that can commit, or FL_NO_NODE */
    int32_t elected;                  /* with ZooKeeper, the broker that holds /controller */
    bool new_controller;              /* it has not been active yet */
    int32_t former_controller;
    fl_time controller_lost_at; /* or -FL_NEVER */
    fl_time activated_at, fence_origin, rebalance_origin, balanced_at, busy_until;
    int32_t leaderless, off_preferred; /* partitions */
    double operator_draw;
    int32_t with_elr;      /* partitions */
    bool election_pending; /* a partition without a leader may have a candidate that no election has seen */
    FL_ARRAY(fl_held_replica) imbalanced;

    fl_cuts *cuts[FL_SCOPE_COUNT];
    int32_t cut_count; /* partings included */
    FL_ARRAY(fl_parting) partings;
    fl_uplink *uplinks[FL_SCOPE_COUNT];
    FL_ARRAY(fl_slowdown) slowdowns;
    FL_ARRAY(int32_t) receivers, dirty_topics;
    bool replan;

    int32_t troubled; /* partitions */
    bool incident_open;
    FL_ARRAY(fl_incident) incidents;
    FL_ARRAY(fl_loss) losses;
    fl_metrics *topic_metrics, *group_metrics;
    fl_metrics *lapped;      /* each topic's sums as of the last lap */
    fl_metrics *lap_metrics; /* the topics', then the groups' */
    bool finished;
    fl_outcome outcome, lap;
    size_t batched;
    fl_event batch[FL_EVENT_BATCH];
};

/* The model's own random streams. A fault's purpose is a hash of its name. */
typedef enum {
    FL_DRAW_PHASES,
    FL_DRAW_NODE_PHASES,
    FL_DRAW_TOPIC_PHASES,
    FL_DRAW_RECORD_PHASES,
    FL_DRAW_QUORUM,
    FL_DRAW_CONTROLLER,
    FL_DRAW_OPERATOR,
    FL_DRAW_WRITEBACK,
    FL_DRAW_DISK_GROWTH,
    FL_DRAW_DEADLINE,
    FL_DRAW_RESTART_LOOP,
    FL_DRAW_STARTUP,
} fl_draw;

static inline int32_t fl_timer_of_node(int32_t node, fl_node_timer timer) {
    return FL_CLUSTER_TIMERS + node * FL_NODE_TIMERS + (int32_t)timer;
}

static inline int32_t fl_timer_of_topic(const fl_sim *sim, int32_t topic) {
    return fl_timer_of_node(sim->cluster->node_count, 0) + topic;
}

/* What the timer leads to will name the present cause. FL_NEVER cancels it. */
static inline void fl_schedule(fl_sim *sim, int32_t timer, fl_time due) {
    if (due != fl_timers_due(&sim->timers, timer)) {
        sim->timer_causes[timer] = sim->cause;
        fl_timers_set(&sim->timers, timer, due);
    }
}

static inline void fl_schedule_by(fl_sim *sim, int32_t timer, fl_time due) {
    if (due < fl_timers_due(&sim->timers, timer)) {
        fl_schedule(sim, timer, due);
    }
}

/* Has a broker's disk looked at, now that it may fill sooner than was thought. */
static inline void fl_note_disk_use(fl_sim *sim, int32_t node) {
    if (sim->watches_disks) {
        fl_schedule_by(sim, fl_timer_of_node(node, FL_TIMER_DISK_SPACE), sim->now);
    }
}

/* A number below `limit` that settles a race too small for a draw of its own. */
static inline uint32_t fl_race(const fl_sim *sim, uint64_t key, uint32_t limit) {
    uint64_t hash = (sim->salt ^ key) * UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    return (uint32_t)((hash >> 32) * limit >> 32);
}

/* Names a partition in random draws. The low 32 bits are free to add to. */
static inline uint64_t fl_partition_key(const fl_sim *sim, int32_t index) {
    int32_t topic = sim->partitions[index].topic;
    return sim->topics[topic].key + ((uint64_t)fl_number_in_topic(&sim->cluster->topics[topic], index) << 32);
}

/* The broker's directories that were replaced, and that the controller has yet to learn of. */
static inline uint64_t fl_fresh_dirs(const fl_sim *sim, int32_t node) {
    return sim->now < sim->nodes[node].fresh_until && !sim->nodes[node].haunts ? sim->nodes[node].fresh_dirs : 0;
}

/* A delay below `most` that is this node's own for what began at `since`. */
static inline fl_time fl_jitter(const fl_sim *sim, int32_t node, fl_time since, uint32_t most) {
    return fl_race(sim, (uint64_t)since << 16 ^ (uint64_t)sim->cluster->nodes[node].id, most);
}

/* The same, but more often short than long: its median is 29% of `most`. */
static inline fl_time fl_skewed_jitter(const fl_sim *sim, int32_t node, fl_time since, uint32_t most) {
    return fl_min(fl_jitter(sim, node, since, most), fl_jitter(sim, node, ~since, most));
}

/* A length of time that is this node's own, for what happens now. */
static inline fl_time fl_draw_time(const fl_sim *sim, const fl_distribution *distribution, fl_draw draw, int32_t node) {
    bool fixed = distribution->kind == FL_FIXED;
    uint64_t id = (uint64_t)sim->cluster->nodes[node].id;
    return fl_quantile(distribution, fixed ? 0.5 : fl_uniform(sim->stream, draw, id, (uint64_t)sim->now));
}

static inline bool fl_is_broker(const fl_sim *sim, int32_t node) {
    return node < sim->cluster->broker_count;
}

/* The node, or the twin that has replaced it. */
static inline int32_t fl_incumbent(const fl_sim *sim, int32_t node) {
    return sim->nodes[node].absent ? fl_twin_of(sim->cluster, node) : node;
}

static inline bool fl_is_running(const fl_broker *node) {
    return node->phase > FL_STARTING && !node->pauses;
}

/* What must hold whatever the scenario, checked in every build. A failure names the trial and ends the program. */
#define FL_ASSERT(sim, condition) ((condition) ? (void)0 : fl_assertion_failed(sim, #condition, __FILE__, __LINE__))
_Noreturn void fl_assertion_failed(const fl_sim *sim, const char *condition, const char *file, int line);

/* Asks that a partition be visited before this step ends. */
static inline void fl_note_for_visit(fl_sim *sim, int32_t partition) {
    *FL_PUSH(sim->noted) = partition;
}

/* Moves the clock and the daily curve, which is 1 + swing x cos(time of day - peak). */
void fl_set_time(fl_sim *sim, fl_time now);
