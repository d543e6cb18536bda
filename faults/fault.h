/* fault.h: one entry of a scenario's `faults`, resolved against one policy's cluster: what happens, to whom and when.
 */
#pragma once

#include "sim/cluster/cluster.h"

typedef enum {
    FL_FAULT_STOP,
    FL_FAULT_CRASH,
    FL_FAULT_POWER_LOSS,
    FL_FAULT_DISK_LOSS,
    FL_FAULT_DIR_FAILURE,
    FL_FAULT_SLOW,
    FL_FAULT_PAUSE,
    FL_FAULT_ISOLATE,
    FL_FAULT_ROLLING_RESTART,
    FL_FAULT_REASSIGN,
    FL_FAULT_ELECT,
    FL_FAULT_SET,
    FL_FAULT_CANCEL_REASSIGNMENT,
    FL_FAULT_ADD_BROKER,
    FL_FAULT_REMOVE_BROKER,
    FL_FAULT_KIND_COUNT
} fl_fault_kind;

typedef enum {
    FL_PICK_ALL,       /* all members together: an id, a list or `all` */
    FL_PICK_EACH,      /* each member on a schedule of its own */
    FL_PICK_RANDOM,    /* `count` members, drawn each time */
    FL_PICK_ACTIVE,    /* the active controller, if there is one */
    FL_PICK_LEADER_OF, /* the leader of `partition`, if it has one */
} fl_pick;

typedef struct {
    fl_scope scope; /* what the members are */
    fl_pick pick;
    int32_t *members; /* indexes of nodes, racks or zones, without repeats; none for an action */
    int32_t member_count;
    int32_t count; /* 1, or more for a burst; at most member_count */
    int32_t partition;
} fl_target;

enum { FL_RANDOM_DIR = -1 };

/* One replica goes from one broker to another, and the partition's others stay. */
typedef struct {
    fl_slot_list replicas; /* after it, if all has gone to plan */
    int32_t partition;
    int16_t from, to;
} fl_handover;

typedef struct {
    char *name; /* keys the fault's random numbers: the same in every policy, and different from every other's */
    fl_fault_kind kind;
    bool enabled;
    fl_target target;

    /* When: at `at` alone, if `every` is 0; at `at` and each `every` after it; or, if `random`, by `mtbf`. */
    fl_time at, every;
    bool random;
    fl_distribution mtbf;
    fl_distribution duration; /* `for`; in a rolling restart, how long each broker is kept down */
    fl_distribution stagger;  /* a separate delay to each node's return */
    fl_distribution spread;   /* a separate delay to each member's start, for a burst */
    double never_back;        /* the chance that a node which it strikes stays down */
    bool seen_back;           /* its end is when the node served again, not when it began to start */

    struct {
        fl_distribution after; /* from its end until a node that stayed down is written off and replaced; or never */
        bool new_id;           /* a broker that has lost its disks is replaced by its twin */
        fl_time delay;         /* from when that serves until the replicas are moved, under `reassign.throttle` */
    } replacement;
    struct {
        unsigned from;
        bool *named; /* with FL_FROM_NAMED: for each node */
    } isolate;
    struct {
        double speed;      /* the share of a partition's traffic that the replica still copies; from 0 to below 1 */
        int32_t partition; /* the one slow replica's, or FL_NO_PARTITION for all of the broker's */
        bool leading;      /* it is slow as a leader too */
    } slow;
    struct {
        int32_t dir; /* from 0, or FL_RANDOM_DIR */
        bool wiped;  /* the directory comes back empty */
    } dir_failure;
    struct {
        int32_t batch_count;
        int32_t *batch_ends; /* the target's members are in order, and each batch ends at this place among them */
        int32_t *batch_of;   /* for each node; or -1 */
        bool *ignored;       /* for each topic: no wait minds it; or NULL */
        fl_time give_up;     /* the longest that a wait lasts */
        bool gated;          /* a batch waits until every partition can spare it */
        bool wait_for_isr;   /* the next goes once the last is back in all its ISRs, and `delay` later */
        fl_time delay;       /* without wait_for_isr, counted from the end of the last one's stop */
    } rolling_restart;
    struct {
        fl_move *moves;
        int32_t move_count;
        double throttle; /* bytes a second into each broker, or INFINITY */
    } reassign;
    struct {
        int32_t *brokers; /* that are added or removed */
        int32_t broker_count;
        bool rebalances;        /* those that are added get a share of the replicas */
        fl_handover *handovers; /* under `reassign.throttle` */
        int32_t handover_count;
    } resize;
    struct {
        bool unclean;        /* otherwise preferred */
        int32_t *partitions; /* NULL for all */
        int32_t partition_count;
    } elect; /* a cancellation names its partitions here too */
    struct {
        fl_patch *patches;
        int32_t patch_count;
    } set;
} fl_fault;

typedef struct fl_agenda fl_agenda;
typedef struct fl_task fl_task;

/* All that others need to know of a kind of fault. Each is defined in its own file, in kinds/. */
typedef struct {
    const char *name;
    bool has_target;   /* an operator's request to the controller has none */
    bool has_length;   /* it lasts for its `for`; the others take as long as they take */
    bool restarts;     /* the node's process ends and starts again, so even a length of 0 does something */
    bool brokers_only; /* it acts on replicas, and passes over a dedicated controller */
    bool surrounds;    /* it strikes a rack or zone as one, and not node by node */
    bool loses_cache;  /* it can destroy what was not yet written back */
    bool loses_disk;   /* it can destroy whole logs */
    bool lasting;      /* it changes the cluster for good */
    bool resizes;      /* it adds or removes brokers, once any earlier one that does has asked for its moves */

    /* With a length: on the task's member, which is a node unless the kind surrounds. `begin` may note in the task's
     * `detail` what `end` needs; where the kind surrounds, that holds the member's scope. */
    void (*begin)(fl_agenda *agenda, fl_task *task);
    void (*end)(fl_agenda *agenda, const fl_task *task);

    /* With neither length nor target: carries it out, unless it must wait for a controller. */
    bool (*needs_controller)(const fl_fault *fault); /* NULL if it always does */
    void (*act)(fl_agenda *agenda, const fl_fault *fault);
} fl_fault_type;

extern const fl_fault_type *const fl_fault_types[FL_FAULT_KIND_COUNT];

static inline const fl_fault_type *fl_type_of(const fl_fault *fault) {
    return fl_fault_types[fault->kind];
}

/* Whether it may leave a node down that is then written off and replaced. */
static inline bool fl_may_write_off(const fl_fault *fault) {
    return fault->never_back > 0 && fl_quantile(&fault->replacement.after, 1e-9) < FL_NEVER;
}
