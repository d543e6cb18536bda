/* routine.h: makes the same visit to many partitions at once.
 *
 * Hundreds of a broker's partitions are in the same state, so the rules take the same turns for each. A visit is
 * therefore written in two parts. Rules read and change only a partition's state and roles. All else (offsets, times,
 * totals, events) is in effects and questions, which rules reach through fl_do and fl_ask, and which loop over a batch.
 * The rules are rehearsed once for each state, and the steps that they take are kept as a routine. A batch of
 * partitions in that state then goes through those steps together, and splits where its answers differ.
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
    bool mixed; /* except that they are of several topics, which have the same shape */
} fl_batch;

/* One bit for each member. */
typedef uint64_t fl_answers;

/* Neither may change a partition's state or roles. */
typedef void fl_effect(const fl_batch *batch, int argument);
typedef fl_answers fl_question(const fl_batch *batch, int argument);

/* Small topics have too few partitions on a broker to fill a batch, so they share one. Its members are taken one by
 * one, but in a loop that is compiled for just that. Calls whichever of the two is given. */
static inline __attribute__((always_inline)) fl_answers fl_by_topic(const fl_batch *batch, int argument,
                                                                    fl_effect *effect, fl_question *question) {
    if (!batch->mixed) {
        return effect ? (effect(batch, argument), 0) : question(batch, argument);
    }
    fl_visit common = *batch->common;
    fl_answers answers = 0;
    for (size_t i = 0; i < batch->count; i++) {
        common.topic = &common.sim->topics[batch->members[i].partition->topic];
        const fl_batch one = {&common, &batch->members[i], 1, false};
        answers |= (effect ? (effect(&one, argument), 0) : question(&one, argument)) << i;
    }
    return answers;
}

/* Each defines `name`, and is followed by its body for a batch of one topic. */
#define FL_EFFECT(name, batch, argument)                                                                       \
    static inline __attribute__((always_inline)) void name##_of_topic(const fl_batch *(batch), int(argument)); \
    FL_INLINE_ALL static void name(const fl_batch *any, int value) {                                           \
        fl_by_topic(any, value, name##_of_topic, NULL);                                                        \
    }                                                                                                          \
    static inline void name##_of_topic(const fl_batch *(batch), int(argument))
#define FL_QUESTION(name, batch, argument)                                                                           \
    static inline __attribute__((always_inline)) fl_answers name##_of_topic(const fl_batch *(batch), int(argument)); \
    FL_INLINE_ALL static fl_answers name(const fl_batch *any, int value) {                                           \
        return fl_by_topic(any, value, NULL, name##_of_topic);                                                       \
    }                                                                                                                \
    static inline fl_answers name##_of_topic(const fl_batch *(batch), int(argument))

void fl_do(fl_visit *visit, fl_effect *effect, int argument);
bool fl_ask(fl_visit *visit, fl_question *question, int argument);

static inline bool fl_load_member(fl_visit *visit, const fl_batch *batch, const fl_member *member,
                                  const fl_member *end) {
    if (member == end) {
        return false;
    }
    visit->partition = member->partition;
    visit->replicas = member->replicas;
    visit->nodes = &visit->sim->slot_nodes[member->partition->first_slot];
    visit->index = (int32_t)(member->partition - visit->sim->partitions);
    visit->common = batch->common;
    return true;
}

/* `name` is a copy of the common visit that the compiler keeps in registers, as long as all that takes it is inlined.
 */
#define FL_EACH_VISIT(name, batch)                                                                            \
    for (fl_visit name##_copy = *(batch)->common, *(name) = &name##_copy; name; (name) = NULL)                \
        for (const fl_member *name##_member = (batch)->members, *name##_end = name##_member + (batch)->count; \
             fl_load_member(name, batch, name##_member, name##_end); name##_member++)

/* Within FL_EACH_VISIT: this member's bit, and a visit to it for a function that is not inlined. */
#define FL_YES(name, batch) (UINT64_C(1) << (name##_member - (batch)->members))
#define FL_ASIDE(visit) ((const fl_visit[]){fl_visit_member((visit)->common, (visit)->partition)})

fl_visit fl_visit_member(const fl_visit *common, fl_partition *partition);

void fl_for_each(const fl_batch *batch, void (*action)(const fl_visit *visit));

/* What a visit comes to do. `rules`, which may be NULL, is given the slot of the replica listed. */
typedef struct {
    void (*rules)(fl_visit *visit, int slot, int variant);
    int variant;
    bool joins_isr; /* it only lets that replica join the ISR, for which a healthy partition's offsets are not needed */
    bool one_broker; /* holds all the replicas listed */
    bool ends_trial; /* so nothing follows from it */
} fl_errand;

/* Makes the whole visit, after fl_visit_survey. */
void fl_follow_rules(fl_visit *visit, fl_errand errand, int slot);

/* The part of a partition's state that rules read. */
enum { FL_STATE_SIZE = offsetof(fl_partition_state, isr_order) };

/* All that the rules may read. */
typedef struct {
    uint64_t state[FL_STATE_SIZE / sizeof(uint64_t)], roles[sizeof(fl_roles) / sizeof(uint64_t)];
    fl_traits traits;
    uint64_t occasion;
    void (*rules)(fl_visit *visit, int slot, int variant);
} fl_situation;

typedef struct {
    fl_situation situation;
    int32_t start; /* a step that does nothing, and holds the first state; 0 if this entry is free */
    int32_t batch; /* the caller's: from 1, while one is being gathered */
} fl_routine;

/* `partition` is in that situation. The routine lasts until fl_routines_trim, which forgets all if there are many. */
fl_routine *fl_routine_for(fl_routines *routines, const fl_situation *now, const fl_partition *partition);
void fl_routines_trim(fl_routines *routines);

void fl_routine_run(fl_sim *sim, const fl_routine *routine, fl_errand errand, int slot, fl_member *members,
                    size_t count);

fl_routines *fl_routines_new(void);
void fl_routines_free(fl_routines *routines);
