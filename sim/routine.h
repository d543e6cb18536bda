/* routine.h: makes the same visit to many partitions at once.
 *
 * Hundreds of a broker's partitions are in the same state, so the rules take the same turns for each. A visit is
 * therefore written in two parts. Rules read and change only a partition's state and roles. All else (offsets, times,
 * totals, events) is in effects and questions, which rules reach through fl_do and fl_ask, and which loop over a batch.
 * The rules are rehearsed once for each state, and the steps that they take are kept as a routine. A batch of one
 * topic's partitions in that state then goes through those steps together, and splits where its answers differ.
 *
 * A partition with an unusual broker, a zombie or a reassignment goes through the same rules as a batch of one.
 * The swarm test checks that the results are the same with routines and without. */
#pragma once

#include "sim/visit.h"

enum { FL_BATCH_MAX = 64 };

typedef struct {
    fl_partition *partition;
    fl_replica *replicas;
} fl_member;

typedef struct {
    const fl_visit *common; /* its state, roles, topic and sets of slots hold for every member */
    const fl_member *members;
    size_t count;
} fl_batch;

/* One bit for each member. */
typedef uint64_t fl_answers;

/* Neither may change a partition's state or roles. */
typedef void fl_effect(const fl_batch *batch, int argument);
typedef fl_answers fl_question(const fl_batch *batch, int argument);
#define FL_EFFECT FL_INLINE_ALL static void
#define FL_QUESTION FL_INLINE_ALL static fl_answers

void fl_do(fl_visit *visit, fl_effect *effect, int argument);
bool fl_ask(fl_visit *visit, fl_question *question, int argument);

/* The loop's own copy of what the members share, which the compiler can then keep in registers. */
typedef struct {
    fl_visit visit;
    fl_partition_state state;
    fl_roles roles;
    const fl_member *next, *end;
    fl_answers bit;
} fl_cursor;

static inline fl_cursor fl_cursor_of(const fl_batch *batch) {
    const fl_visit *common = batch->common;
    return (fl_cursor){*common, *common->state, *common->roles, batch->members, batch->members + batch->count, 1};
}

static inline bool fl_cursor_load(fl_cursor *cursor) {
    if (cursor->next == cursor->end) {
        return false;
    }
    fl_visit *visit = &cursor->visit;
    visit->partition = cursor->next->partition;
    visit->replicas = cursor->next++->replicas;
    visit->nodes = &visit->sim->slot_nodes[visit->partition->first_slot];
    visit->index = (int32_t)(visit->partition - visit->sim->partitions);
    visit->state = &cursor->state;
    visit->roles = &cursor->roles;
    return true;
}

#define FL_EACH_VISIT(name, batch)                                                                   \
    for (fl_cursor name##_cursor = fl_cursor_of(batch); name##_cursor.end; name##_cursor.end = NULL) \
        for (const fl_visit *const name = &name##_cursor.visit; fl_cursor_load(&name##_cursor); name##_cursor.bit <<= 1)

/* This member's bit, within FL_EACH_VISIT. */
#define FL_YES(name) name##_cursor.bit

static inline fl_visit fl_visit_alone(const fl_visit *visit) {
    fl_visit alone = *visit;
    visit->partition->roles = *visit->roles;
    alone.state = &visit->partition->state;
    alone.roles = &visit->partition->roles;
    return alone;
}

/* A copy to hand to a function that is not inlined, which would otherwise force the cursor into memory. */
#define FL_ASIDE(visit) ((const fl_visit[]){fl_visit_alone(visit)})

void fl_for_each(const fl_batch *batch, void (*action)(const fl_visit *visit));

/* What a visit comes to do. `rules`, which may be NULL, is given the slot of the replica listed. */
typedef struct {
    void (*rules)(fl_visit *visit, int slot, int variant);
    int variant;
} fl_errand;

/* No partition may be listed twice. */
void fl_run_errand(fl_sim *sim, const fl_held_replica *replicas, size_t count, fl_errand errand);

/* To all of a broker's partitions. */
void fl_run_broker_errand(fl_sim *sim, int32_t node, fl_errand errand);

fl_routines *fl_routines_new(void);
void fl_routines_free(fl_routines *routines);
