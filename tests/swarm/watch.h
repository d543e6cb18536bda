/* watch.h: what the checker knows of one trial, shared by its groups of rules. */
#pragma once

#include <inttypes.h>
#include <stdatomic.h>

#include "faults/trial.h"
#include "tests/swarm/checker.h"
#include "tests/swarm/history.h"
#include "tests/swarm/picture.h"
#include "tests/swarm/wait.h"

/* What one step's events say of a partition. */
typedef struct {
    fl_slot_set diverged, damaged, deleted; /* replicas that were cut, by why */
    fl_slot_set unpowered;                  /* those whose machine lost power, cut or not */
    fl_slot_set skipped;                    /* those that had fallen behind retention */
    fl_slot_set lagged;                     /* those that their leader removed from the ISR */
    fl_reason elected;                      /* why its last election was held */
    bool left_isr;                          /* that election was held because a broker left the ISR */
    fl_slot_list joiners, joined;           /* those that joined the ISR, in order, and under which leaders */
    bool replaced_after_join;               /* its leader, after a join that may have let writes resume */
    bool outage_ended;                      /* though another may have begun */
    bool hung;                              /* a transaction began to hang */
    int leaderships;                        /* that began */
    int64_t lost, expired, lost_in_transit;
} fl_step_news;

typedef struct {
    fl_record_tree history;
    fl_shadow_log logs[FL_SLOTS_MAX];
    fl_step_news news;
    fl_event last_change; /* or the state at the start */

    struct {
        int32_t epoch, tenure;
        int64_t high_watermark;
    } led[FL_SLOTS_MAX]; /* when each replica was last seen leading */

    /* A leader came and went within one step, and may have appended a backlog that no picture shows. From then on the
     * partition's logs and acknowledgements go unchecked. */
    bool lost_track;

    fl_shadow_log committed; /* through the last record that was acknowledged */
    int64_t unanswered_from; /* in the writer's log, while records flow */
    int64_t acked, refused, stranded, expired, lost_in_transit, aged_below;
    bool at_risk;       /* it has had acks other than all, or an unclean election */
    bool had_stray_elr; /* Kafka puts in the ELR even replicas that a reassignment removes, if too few are left */
    fl_slot_set damaged;

    int fewest_copies; /* the least that min ISR has been, in effect */

    GArray *growth[FL_SLOTS_MAX]; /* where each log has ended; only if the power may fail */

    fl_time unwritable_since;
    size_t troubled_in; /* the last incident in which it was seen in trouble, from 1 */
    fl_wait lagging[FL_SLOTS_MAX], proposing;
    fl_time in_step_at[FL_SLOTS_MAX]; /* Kafka's lastCaughtUpTime is no earlier */
    fl_wait leaderless, off_preferred, with_unclean_candidate;
    fl_wait with_zombie, with_silent; /* its producer */
    bool may_dial_others;
    bool retuned;        /* a `set` has changed its producer's timeouts */
    fl_time targeted_at; /* when its producer last turned to another replica */
    fl_wait overtaken;   /* by other partitions on its connection */
    fl_wait outlived;    /* its ISR, by a request */
    struct {
        int64_t kept, seen; /* its tail's start in the model, and in the picture */
    } last_queued;
    int64_t first_tail;

    int8_t loaded_by;                 /* the replica that coordinates, if it is of an internal topic */
    fl_time loads_until, hangs_until; /* at least, as a coordinator; and its last stable offset */
} fl_partition_watch;

/* A consumer or a transactional producer that nothing holds any more: in all, and since no broker could mislead it. */
typedef struct {
    fl_wait in_all, told;
} fl_client_wait;

/* A topic's transactional producer. */
typedef struct {
    fl_client_wait resuming;
    fl_time hangs_until, longest_timeout;
    int64_t hangs; /* so far, on its partitions or its coordinator */
} fl_topic_watch;

/* What one step's events say of a node. */
typedef struct {
    bool struck;    /* a fault began or ended on it, or its disk or its supervisor stepped in */
    bool committed; /* the controller committed a record about it */
    bool started, dir_failed, disk_grown, missed_deadline;
    fl_reason exited; /* or FL_REASON_NONE */
} fl_node_news;

typedef struct {
    fl_node_news news;
    fl_time started_at, shrank_at; /* the latter is when it last removed a follower */
    fl_time in_contact_since;
    fl_time heard_at; /* its session was renewed then, or later */
    fl_wait silent, unfenced_while_silent, registering, ready, record;
    fl_wait starting, loading, stopping, unreported_dir;
    fl_wait retransmitting, stuck; /* a producer's request, and fetches */
    fl_wait full, supervised;
    fl_time load_time;
    fl_time first_killed_at; /* in a restart loop; otherwise 0 */
    int disk_doublings;
    bool wiped, lately_wiped; /* of its metadata: ever, and since the quorum last had a leader */
    bool has_unreported_dir;
} fl_node_watch;

typedef struct {
    int32_t last_leader; /* of the quorum; FL_NO_NODE once it has exited */
    bool resigned;
    fl_time lost_at, majority_at; /* the latter is when it first had one again, or FL_NEVER */
    fl_wait electing, failover;
    fl_time elected_at, activated_at, rebalanced_at; /* the first is with ZooKeeper */
    const fl_fault *action;                          /* that an operator took in this step, or NULL */
    bool activated, node_events;                     /* in this step: a controller, and any node */
} fl_controller_watch;

typedef struct {
    bool has_news;
    fl_event_kind news;       /* a batch's stop, or one of the roll's own events */
    int32_t stopped, batches; /* so far */
    bool blocked, rejoining;  /* what it waits for */
    fl_time first_rejoined_at;
    fl_wait let_through, rejoined, held;
} fl_roll_watch;

struct fl_watch {
    const fl_policy *policy;
    fl_time duration;
    const fl_sim *live;
    fl_picture before, after; /* the step; both as of its time */
    fl_partition_watch *partitions;
    fl_topic_watch *topics;
    fl_client_wait *readers; /* by link */
    fl_time loads_done_by;   /* every coordinator's so far */
    fl_node_watch *nodes;
    fl_controller_watch controller;
    fl_roll_watch *rolls; /* by fault */
    GArray *events;
    GArray *troubled; /* for each incident, how many partitions were seen in trouble */
    int64_t steps;
    fl_time now;

    double troubled_time[FL_STATUS_KINDS];
    double *unread_time; /* by consumer group, summed over its partitions */
    fl_time longest_outage;
    int32_t untracked; /* partitions */
    bool healed, saw_zombie, loss_is_inexact;

    fl_breach breach;
    atomic_bool broken;
};

/* Keeps only the first breach. `partition` may be FL_NO_PARTITION. */
void fl_watch_fail(fl_watch *watch, int32_t partition, const char *rule, const char *format, ...) G_GNUC_PRINTF(4, 5);

#define FL_REQUIRE(condition, watch, ...) ((condition) ? (void)0 : fl_watch_fail(watch, __VA_ARGS__))

/* event_rules.c: an fl_event_sink that checks each event, and notes its news. */
void fl_watch_events(void *context, const fl_event *events, size_t count);

/* state_rules.c: what holds between any two steps, and what holds of a cluster at rest. */
void fl_check_state(fl_watch *watch, int32_t partition);
void fl_check_healed(fl_watch *watch);
bool fl_is_unhindered(const fl_visit *now);

/* Rules of time come in pairs: what held from the last step until now, and what the present step may end.
 * isr_rules.c, election_rules.c, session_rules.c, process_rules.c and quorum_rules.c have one pair each. */
void fl_isr_pass_time(fl_watch *watch, int32_t partition);
void fl_isr_follow_step(fl_watch *watch, int32_t partition);
void fl_elections_pass_time(fl_watch *watch, int32_t partition);
void fl_elections_follow_step(fl_watch *watch, int32_t partition);
void fl_sessions_pass_time(fl_watch *watch, int32_t node);
void fl_sessions_follow_step(fl_watch *watch, int32_t node);
void fl_process_pass_time(fl_watch *watch, int32_t node);
void fl_process_follow_step(fl_watch *watch, int32_t node);
void fl_quorum_pass_time(fl_watch *watch);
void fl_quorum_follow_step(fl_watch *watch);

/* transaction_rules.c. `since` is the time of the last step. */
void fl_transactions_pass_time(fl_watch *watch, fl_time since);
void fl_transactions_follow_step(fl_watch *watch, int32_t partition);

/* producer_rules.c. A client's waits include their jitter. */
#define FL_LONGEST_DIAL (36 * FL_SECOND)
fl_time fl_longest_backoff(fl_client client);
void fl_producer_pass_time(fl_watch *watch, int32_t partition);
void fl_producer_follow_step(fl_watch *watch, int32_t partition);

/* storage_rules.c. A log that has grown for long enough keeps from `least` to `most` records, on its broker or in all.
 */
typedef struct {
    double least, most, segment;
    bool tiered;
} fl_kept;

fl_kept fl_kept_of(const fl_visit *now, bool on_broker);
void fl_check_first_size(fl_watch *watch, const fl_visit *now);
void fl_storage_pass_time(fl_watch *watch, int32_t node);
void fl_storage_follow_step(fl_watch *watch, int32_t node);

/* roll_rules.c */
void fl_roll_pass_time(fl_watch *watch, int32_t fault);
void fl_roll_note_event(fl_watch *watch, const fl_event *event);
void fl_roll_follow_step(fl_watch *watch, int32_t fault);

/* isr_rules.c: min ISR, as it is in effect. */
int64_t fl_copies_needed(const fl_visit *now, const fl_partition_state *view);

/* connection_rules.c */
void fl_recall_queueing(fl_watch *watch, const fl_picture *picture);
void fl_connections_pass_time(fl_watch *watch, int32_t partition);
void fl_retransmissions_pass_time(fl_watch *watch, int32_t node);
bool fl_refresh_may_wait(const fl_picture *picture, const fl_visit *now);
bool fl_waits_behind_another(const fl_picture *picture, const fl_visit *now);

/* bandwidth_rules.c: between the last step's picture and the one that has been brought up to now. */
void fl_check_bandwidth(fl_watch *watch, fl_time elapsed);

/* log_rules.c: the shadow logs start as imported, grow until a step begins, and then follow what it did. */
void fl_logs_begin(fl_watch *watch, int32_t partition);
void fl_logs_grow(fl_watch *watch, int32_t partition);
void fl_logs_follow_step(fl_watch *watch, int32_t partition);

/* ledger_rules.c: acknowledgements and losses. `written` is the writer's log as the step began. */
void fl_ledger_follow_step(fl_watch *watch, int32_t partition, fl_shadow_log written);
void fl_ledger_finish(fl_watch *watch, int32_t partition);

/* power_rules.c: the ends are noted as each step begins, and again after its cuts are checked. */
void fl_note_log_ends(fl_watch *watch, const fl_picture *picture);
void fl_note_cut(fl_watch *watch, const fl_visit *now, int slot, int64_t end); /* that the same step may undo */
void fl_check_power_cuts(fl_watch *watch, int32_t partition);

/* outcome_rules.c: the metrics and incidents, against the checker's own sums. */
void fl_note_troubled(fl_watch *watch, int32_t partition);
void fl_check_outcome(fl_watch *watch, const fl_outcome *outcome);

/* repeat_rules.c: plays the trial again, unwatched. */
void fl_check_repeats(fl_watch *watch, fl_trial *trial, fl_trial_request request, fl_outcome first);

/* timeline.c */
void fl_write_timeline(const fl_watch *watch, GString *text);
