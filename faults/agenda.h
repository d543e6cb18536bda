/* agenda.h: what the faults will do next, and the state that they share in one trial. */
#pragma once

#include "faults/fault.h"
#include "sim/engine/timers.h"
#include "sim/sim.h"

typedef enum {
    FL_TASK_OCCUR,   /* a fault's schedule comes round */
    FL_TASK_BEGIN,   /* a fault begins, off any schedule, for a time and on a member that are already chosen */
    FL_TASK_STRIKE,  /* it reaches one member of its target */
    FL_TASK_RECOVER, /* it ends there */
    FL_TASK_ROLL,    /* a rolling restart takes its next step */
    FL_TASK_GATE,    /* it waits until its batch may stop */
    FL_TASK_REJOIN,  /* it waits until its batch is back in sync */
    FL_TASK_WAKE,    /* those that wait are looked at, as one may give up now */
    FL_TASK_ACT,     /* an operator's action waits for a controller */
    FL_TASK_REPLACE, /* a broker's replacement waits until no other fault keeps the machine down */
    FL_TASK_JOIN,    /* new brokers have yet to serve */
    FL_TASK_MOVE,    /* their replicas are moved, at a time and then once there is a controller */
    FL_TASK_DRAIN,   /* a broker that is to be removed still has replicas */
} fl_task_kind;

struct fl_task {
    fl_task_kind kind;
    int32_t fault;
    int32_t member; /* a node, rack or zone; in a rolling restart, a batch */
    int32_t detail; /* the directory that failed */
    struct {
        int32_t node, replica;
    } looked_at;  /* in a batch that is waited for */
    uint64_t key; /* for random draws: the schedule's target */
    uint64_t occurrence;
    fl_time duration;
    fl_cause cause;
};

/* The strike on a node that ends last. */
typedef struct {
    fl_time until;
    int32_t fault; /* or FL_NO_FAULT */
} fl_last_strike;

struct fl_agenda {
    fl_sim *sim;
    const fl_cluster *cluster;
    const fl_fault *faults;
    int32_t fault_count;
    uint64_t *purposes;      /* one for each fault */
    bool *rolling;           /* likewise: a rolling restart is under way */
    fl_last_strike *strikes; /* one for each node */
    bool resizing;           /* brokers have been added, and their moves not yet asked for */
    fl_stream stream;

    fl_timers timers;
    fl_timers power_cuts;      /* the same timers, but set only for tasks that may cut power */
    bool cuts_changed;         /* since the model was last told of them */
    fl_time *next_cuts;        /* room for one for each node */
    FL_ARRAY(fl_task) tasks;   /* by timer */
    FL_ARRAY(int32_t) idle;    /* timers */
    FL_ARRAY(fl_task) waiting; /* for the cluster, not for a time */
};

/* Borrows the cluster and the faults, and owns a model of the cluster. */
fl_agenda fl_agenda_new(const fl_cluster *cluster, const fl_fault *faults, int32_t fault_count);
void fl_agenda_free(fl_agenda *agenda);

/* Forgets the last trial, and draws from `stream` from now on. */
void fl_agenda_clear(fl_agenda *agenda, fl_stream stream);

/* Tells the model when each broker may next lose power, if that has changed. */
void fl_agenda_foretell_cuts(fl_agenda *agenda);

/* A task that is due at FL_NEVER or later is dropped. */
void fl_agenda_add(fl_agenda *agenda, fl_time due, const fl_task *task);
fl_task fl_agenda_pop(fl_agenda *agenda);

typedef enum {
    FL_FOR_GAP,
    FL_FOR_DURATION,
    FL_FOR_MEMBER,
    FL_FOR_SPREAD,
    FL_FOR_STAGGER,
    FL_FOR_DIR,
    FL_FOR_RETURN,
    FL_FOR_REPLACEMENT
} fl_fault_draw;

/* A uniform number that depends only on the trial, the fault's name, the task's key and occurrence, and these. */
double fl_task_uniform(const fl_agenda *agenda, const fl_task *task, fl_fault_draw draw, uint64_t about);
fl_time fl_task_time(const fl_agenda *agenda, const fl_task *task, const fl_distribution *distribution,
                     fl_fault_draw draw, uint64_t about);

/* Names a node, rack or zone in a draw, alike in every policy. */
uint64_t fl_member_key(const fl_cluster *cluster, fl_scope scope, int32_t member);
