#include "sim/routine.h"

#include <stdlib.h>
#include <string.h>

enum { TABLE_BITS = 12, TABLE_SIZE = 1 << TABLE_BITS, STEPS_MAX = 1 << 15, NO_STEP = 0 };

/* With neither an effect nor a question, the visit's end. Its epochs count from 0 at the routine's start. */
typedef struct {
    fl_partition_state state;
    fl_roles roles;
    fl_effect *effect;
    fl_question *question;
    int32_t argument;
    int32_t next[2]; /* by the answer */
    bool changes_state;
} step;

struct fl_routines {
    FL_ARRAY(step) steps;
    size_t routine_count;
    fl_routine table[TABLE_SIZE];
};

/* A rehearsal, which goes as far as the first question that has no answer yet. */
struct fl_recorder {
    fl_routines *routines;
    int32_t last; /* or NO_STEP once it is over */
    bool answer;
    const bool *answers, *answers_end;
};

/* A batch on its way through a routine. */
typedef struct {
    fl_sim *sim;
    fl_errand errand;
    int slot;
    int32_t start;
    fl_visit common;
    bool answers[4 * FL_SLOTS_MAX * FL_SLOTS_MAX];
} journey;

fl_routines *fl_routines_new(void) {
    fl_routines *routines = fl_allocate(1, sizeof *routines);
    (void)FL_PUSH(routines->steps); /* NO_STEP */
    return routines;
}

void fl_routines_free(fl_routines *routines) {
    if (routines) {
        free(routines->steps.items);
        free(routines);
    }
}

static int32_t add_step(fl_routines *routines, step added) {
    *FL_PUSH(routines->steps) = added;
    return (int32_t)routines->steps.count - 1;
}

static void record(const fl_visit *visit, fl_effect *effect, fl_question *question, int argument) {
    fl_recorder *recorder = visit->recorder;
    fl_routines *routines = recorder->routines;
    if (recorder->last == NO_STEP) {
        return;
    }
    int32_t next = routines->steps.items[recorder->last].next[recorder->answer];
    if (next == NO_STEP) {
        bool changes = memcmp(&routines->steps.items[recorder->last].state, visit->state, sizeof *visit->state) != 0;
        next = add_step(routines,
                        (step){*visit->state, *visit->roles, effect, question, argument, {NO_STEP, NO_STEP}, changes});
        routines->steps.items[recorder->last].next[recorder->answer] = next;
    }
    bool answered = question && recorder->answers != recorder->answers_end;
    recorder->last = question && !answered ? NO_STEP : next;
    recorder->answer = answered && *recorder->answers++;
}

void fl_do(fl_visit *visit, fl_effect *effect, int argument) {
    if (visit->recorder) {
        record(visit, effect, NULL, argument);
    } else {
        effect(&(fl_batch){visit, &(fl_member){visit->partition, visit->replicas}, 1, false}, argument);
    }
}

bool fl_ask(fl_visit *visit, fl_question *question, int argument) {
    if (visit->recorder) {
        record(visit, NULL, question, argument);
        return visit->recorder->answer;
    }
    return question(&(fl_batch){visit, &(fl_member){visit->partition, visit->replicas}, 1, false}, argument);
}

FL_OUTLINED fl_visit fl_visit_member(const fl_visit *common, fl_partition *partition) {
    fl_visit visit = *common;
    partition->roles = *common->roles;
    visit.state = &partition->state;
    visit.roles = &partition->roles;
    fl_member member = {partition, &common->sim->replicas[partition->first_slot]};
    fl_load_member(&visit, &(fl_batch){.common = common}, &member, NULL);
    return visit;
}

FL_OUTLINED void fl_for_each(const fl_batch *batch, void (*action)(const fl_visit *visit)) {
    FL_EACH_VISIT(visit, batch) {
        action(FL_ASIDE(visit));
    }
}

/* All but the replica in `slot` go on as they are, so their offsets can wait for a later visit. */
static bool is_calm(const fl_visit *visit, int slot) {
    const fl_partition_state *state = visit->state;
    const fl_roles *roles = visit->roles;
    fl_slot_set others = state->assigned & ~fl_slot_bit(slot);
    return roles->watermark == FL_WATERMARK_STEADY && roles->flowing && roles->writer == state->leader &&
           state->isr == others && (roles->leading | roles->trailing) == others &&
           (visit->usable & visit->fetching) == state->assigned &&
           !(visit->unusual | state->adding | state->removing) && !visit->sim->page_caches;
}

FL_OUTLINED void fl_follow_rules(fl_visit *visit, fl_errand errand, int slot) {
    if (!errand.joins_isr || !is_calm(visit, slot)) {
        fl_visit_pass_time(visit);
    }
    if (errand.rules) {
        errand.rules(visit, slot, errand.variant);
    }
    if (!errand.ends_trial) {
        fl_visit_end(visit);
    }
}

/* Records what follows the answers given so far. The rules get no partition, so one that reads it fails at once. */
FL_RARE static void rehearse(const journey *trip, size_t asked) {
    step start = trip->sim->routines->steps.items[trip->start];
    fl_recorder recorder = {trip->sim->routines, trip->start, false, trip->answers, trip->answers + asked};
    fl_visit visit = trip->common;
    visit.partition = NULL;
    visit.replicas = NULL;
    visit.nodes = NULL;
    visit.state = &start.state;
    visit.roles = &start.roles;
    visit.recorder = &recorder;
    fl_follow_rules(&visit, trip->errand, trip->slot);
    record(&visit, NULL, NULL, 0);
}

static void change_states(const fl_member *members, size_t count, fl_partition_state from, fl_partition_state to) {
    for (size_t i = 0; i < count; i++) {
        fl_partition_state *state = &members[i].partition->state;
        memcpy(state, &to, FL_STATE_SIZE);
        state->leader_epoch += to.leader_epoch - from.leader_epoch;
        state->partition_epoch += to.partition_epoch - from.partition_epoch;
    }
    FL_EACH_SLOT(slot, from.isr & ~to.isr) {
        for (size_t i = 0; i < count; i++) {
            members[i].partition->state.isr_order = fl_list_remove(members[i].partition->state.isr_order, (int)slot);
        }
    }
    FL_EACH_SLOT(slot, to.isr & ~from.isr) {
        fl_slot_list last = (fl_slot_list)(slot + 1) << 4 * (fl_set_size(to.isr) - 1); /* A change adds only one. */
        for (size_t i = 0; i < count; i++) {
            members[i].partition->state.isr_order |= last;
        }
    }
}

/* Moves the members that said yes to the back, and returns how many said no. */
static size_t split(fl_member *members, size_t count, fl_answers answers) {
    fl_member yes[FL_BATCH_MAX];
    size_t noes = 0;
    for (size_t i = 0; i < count; i++) {
        *(answers >> i & 1 ? &yes[i - noes] : &members[noes]) = members[i];
        noes += !(answers >> i & 1);
    }
    memcpy(&members[noes], yes, (count - noes) * sizeof *yes);
    return noes;
}

/* Takes the members on from step `last`, at which they gave `answer`. */
static void travel(journey *trip, fl_member *members, size_t count, int32_t last, bool answer, size_t asked) {
    fl_routines *routines = trip->sim->routines;
    fl_batch batch = {&trip->common, members, count, trip->common.topic->shape & FL_SHAPE_SMALL};
    for (;;) {
        if (routines->steps.items[last].next[answer] == NO_STEP) {
            rehearse(trip, asked);
        }
        const step *before = &routines->steps.items[last];
        last = before->next[answer];
        step *current = &routines->steps.items[last];
        if (current->changes_state) {
            change_states(members, batch.count, before->state, current->state);
        }
        trip->common.state = &current->state;
        trip->common.roles = &current->roles;
        answer = false;
        if (current->effect) {
            current->effect(&batch, current->argument);
        } else if (current->question) {
            fl_answers answers = current->question(&batch, current->argument);
            answer = answers == UINT64_MAX >> (64 - batch.count);
            if (answers && !answer) {
                size_t noes = split(members, batch.count, answers);
                trip->answers[asked] = true;
                travel(trip, members + noes, batch.count - noes, last, true, asked + 1);
                batch.count = noes;
            }
            trip->answers[asked++] = answer;
        } else {
            for (size_t i = 0; i < batch.count; i++) {
                members[i].partition->roles = current->roles;
            }
            return;
        }
    }
}

void fl_routine_run(fl_sim *sim, const fl_routine *routine, fl_errand errand, int slot, fl_member *members,
                    size_t count) {
    journey trip;
    trip.sim = sim;
    trip.errand = errand;
    trip.slot = slot;
    trip.start = routine->start;
    fl_visit_survey(&trip.common, sim, (int32_t)(members->partition - sim->partitions));
    trip.common.errand_slot = errand.one_broker ? slot : FL_NO_SLOT;
    travel(&trip, members, count, trip.start, false, 0);
}

void fl_routines_trim(fl_routines *routines) {
    if (routines->routine_count > TABLE_SIZE / 2 || routines->steps.count > STEPS_MAX) {
        memset(routines->table, 0, sizeof routines->table);
        routines->routine_count = 0;
        routines->steps.count = 1;
    }
}

fl_routine *fl_routine_for(fl_routines *routines, const fl_situation *now, const fl_partition *partition) {
    const uint64_t mix = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t hash = (now->state[1] + now->occasion) * mix + now->state[2] + (uintptr_t)now->rules;
    hash = (hash ^ hash >> 32 ^ now->roles[0]) * mix + now->state[0];
    hash = (hash ^ hash >> 32 ^ now->traits) * mix;
    fl_routine *found = &routines->table[hash >> (64 - TABLE_BITS)];
    while (found->start != NO_STEP && memcmp(&found->situation, now, sizeof *now) != 0) {
        found = &routines->table[(found - routines->table + 1) % TABLE_SIZE];
    }
    if (found->start == NO_STEP) {
        step start = {.state = partition->state, .roles = partition->roles};
        start.state.leader_epoch = start.state.partition_epoch = 0;
        *found = (fl_routine){*now, add_step(routines, start), 0};
        routines->routine_count++;
    }
    return found;
}
