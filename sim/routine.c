#include "sim/routine.h"

#include <stdlib.h>
#include <string.h>

enum { TABLE_BITS = 12, TABLE_SIZE = 1 << TABLE_BITS, STEPS_MAX = 1 << 15, BATCHES_MAX = 32, NO_STEP = 0 };

/* The part of a partition's state that rules read. */
enum { STATE_SIZE = offsetof(fl_partition_state, isr_order) };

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

/* All that the rules may read. */
typedef struct {
    uint64_t state[STATE_SIZE / sizeof(uint64_t)], roles[sizeof(fl_roles) / sizeof(uint64_t)];
    fl_traits traits;
    uint64_t occasion;
    void (*rules)(fl_visit *visit, int slot, int variant);
} situation;

typedef struct {
    situation situation;
    int32_t start; /* a step that does nothing, and holds the first state; NO_STEP if this entry is free */
    int32_t batch; /* from 1, while one is being gathered */
} routine;

typedef struct {
    routine *routine;
    int slot;
    size_t count;
    fl_member members[FL_BATCH_MAX];
} gathering;

struct fl_routines {
    FL_ARRAY(step) steps;
    size_t routine_count, batch_count;
    bool has_full_batch;
    routine table[TABLE_SIZE];
    gathering batches[BATCHES_MAX];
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
        effect(&(fl_batch){visit, &(fl_member){visit->partition, visit->replicas}, 1}, argument);
    }
}

bool fl_ask(fl_visit *visit, fl_question *question, int argument) {
    if (visit->recorder) {
        record(visit, NULL, question, argument);
        return visit->recorder->answer;
    }
    return question(&(fl_batch){visit, &(fl_member){visit->partition, visit->replicas}, 1}, argument);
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

FL_OUTLINED static void follow_rules(fl_visit *visit, fl_errand errand, int slot) {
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
    follow_rules(&visit, trip->errand, trip->slot);
    record(&visit, NULL, NULL, 0);
}

static void change_states(const fl_member *members, size_t count, fl_partition_state from, fl_partition_state to) {
    for (size_t i = 0; i < count; i++) {
        fl_partition_state *state = &members[i].partition->state;
        memcpy(state, &to, STATE_SIZE);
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
    fl_batch batch = {&trip->common, members, count};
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

FL_OUTLINED static void run_batches(fl_sim *sim, fl_errand errand) {
    fl_routines *routines = sim->routines;
    for (gathering *batch = routines->batches; batch != routines->batches + routines->batch_count; batch++) {
        journey trip;
        trip.sim = sim;
        trip.errand = errand;
        trip.slot = batch->slot;
        trip.start = batch->routine->start;
        fl_visit_survey(&trip.common, sim, (int32_t)(batch->members->partition - sim->partitions));
        trip.common.errand_slot = errand.one_broker ? batch->slot : FL_NO_SLOT;
        travel(&trip, batch->members, batch->count, trip.start, false, 0);
        batch->routine->batch = 0;
    }
    routines->batch_count = 0;
    routines->has_full_batch = false;
    /* Only here, so that how partitions are batched never depends on what was known before. */
    if (routines->routine_count > TABLE_SIZE / 2 || routines->steps.count > STEPS_MAX) {
        memset(routines->table, 0, sizeof routines->table);
        routines->routine_count = 0;
        routines->steps.count = 1;
    }
}

static routine *find_routine(fl_routines *routines, const situation *now, const fl_partition *partition) {
    const uint64_t mix = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t hash = (now->state[1] + now->occasion) * mix + now->state[2] + (uintptr_t)now->rules;
    hash = (hash ^ hash >> 32 ^ now->roles[0]) * mix + now->state[0];
    hash = (hash ^ hash >> 32 ^ now->traits) * mix;
    routine *found = &routines->table[hash >> (64 - TABLE_BITS)];
    while (found->start != NO_STEP && memcmp(&found->situation, now, sizeof *now) != 0) {
        found = &routines->table[(found - routines->table + 1) % TABLE_SIZE];
    }
    if (found->start == NO_STEP) {
        step start = {.state = partition->state, .roles = partition->roles};
        start.state.leader_epoch = start.state.partition_epoch = 0;
        *found = (routine){*now, add_step(routines, start), 0};
        routines->routine_count++;
    }
    return found;
}

/* Whether the rules may need more than the partition's state and roles. */
static bool is_special(const fl_topic_run *topic, const fl_partition *partition, fl_traits traits, int slot) {
    const fl_partition_state *state = &partition->state;
    fl_slot_set successors = state->isr & (fl_slot_set)(traits >> FL_LANE_USABLE) & ~fl_slot_bit(slot);
    return traits >> FL_LANE_UNUSUAL || partition->roles.leading & (partition->roles.leading - 1) ||
           state->adding | state->removing || (topic->policy.recovery != FL_RECOVERY_NONE && !successors);
}

/* The batch that a partition of the topic now being gathered joins, or NULL once it has been visited alone. */
FL_OUTLINED static gathering *place(fl_sim *sim, fl_held_replica held, fl_traits traits, fl_errand errand) {
    fl_routines *routines = sim->routines;
    const fl_partition *partition = &sim->partitions[held.partition];
    const fl_topic_run *topic = &sim->topics[partition->topic];
    bool special = !routines || is_special(topic, partition, traits, held.slot);
    /* A reassignment that ends may change the topic's settings. */
    if (routines && routines->batch_count &&
        (routines->batch_count == BATCHES_MAX || routines->has_full_batch ||
         routines->batches->members->partition->topic != partition->topic ||
         partition->state.adding | partition->state.removing)) {
        run_batches(sim, errand);
    }
    if (special) {
        fl_visit visit;
        fl_visit_survey(&visit, sim, held.partition);
        follow_rules(&visit, errand, held.slot);
        return NULL;
    }
    situation now = {.traits = traits,
                     .occasion = (uint64_t)errand.variant << 48 | (uint64_t)(sim->controller != FL_NO_NODE) << 47 |
                                 (uint64_t)(held.slot + 1) << 40 | (uint64_t)partition->slot_count << 32 | topic->shape,
                     .rules = errand.rules};
    memcpy(now.state, &partition->state, sizeof now.state);
    memcpy(now.roles, &partition->roles, sizeof now.roles);
    routine *found = find_routine(routines, &now, partition);
    if (!found->batch) {
        gathering *added = &routines->batches[routines->batch_count++];
        added->routine = found;
        added->slot = held.slot;
        added->count = 0;
        found->batch = (int32_t)routines->batch_count;
    }
    return &routines->batches[found->batch - 1];
}

/* Sixteen bytes at a time, since this is asked of every partition in every errand. */
typedef uint64_t pair __attribute__((vector_size(16)));

typedef struct {
    pair state, rest, roles;
} likeness;

static likeness likeness_of(const fl_partition *partition) {
    likeness seen;
    memcpy(&seen.state, &partition->state, sizeof seen.state);
    memcpy(&seen.rest, (const char *)&partition->state + STATE_SIZE - sizeof seen.rest, sizeof seen.rest);
    memcpy(&seen.roles, &partition->roles, sizeof seen.roles);
    return seen;
}

static bool is_like(const fl_partition *partition, likeness other) {
    likeness own = likeness_of(partition);
    pair differences = (own.state ^ other.state) | (own.rest ^ other.rest) | (own.roles ^ other.roles);
    return !(differences[0] | differences[1]);
}

static void prefetch(const fl_sim *sim, const fl_held_replica *held) {
    const char *replicas = (const char *)&sim->replicas[held->first_slot];
    __builtin_prefetch(&sim->partitions[held->partition]);
    __builtin_prefetch(&sim->partitions[held->partition].roles);
    __builtin_prefetch(replicas);
    __builtin_prefetch(replicas + 64);
    __builtin_prefetch(replicas + 128);
    __builtin_prefetch(&sim->slot_nodes[held->first_slot]);
}

static void prefetch_topic(const fl_sim *sim, const fl_held_replica *held) {
    const char *topic = (const char *)&sim->topics[sim->partitions[held->partition].topic];
    for (size_t offset = 0; offset < sizeof(fl_topic_run); offset += 64) {
        __builtin_prefetch(topic + offset);
    }
}

/* Adds `held` to its batch, and with it the neighbours in the same situation, which need no search. Returns the first
 * that is left. With `same_traits`, replicas in the same slot are known to have brokers that stand alike. */
static const fl_held_replica *gather(const fl_sim *sim, gathering *batch, const fl_held_replica *held,
                                     const fl_held_replica *end, fl_traits traits, bool same_traits) {
    fl_partition *partitions = sim->partitions;
    fl_replica *replicas = sim->replicas;
    fl_partition *partition = &partitions[held->partition];
    likeness first = likeness_of(partition);
    int32_t topic = partition->topic;
    int slot = held->slot;
    uint8_t slot_count = partition->slot_count;
    fl_member *member = &batch->members[batch->count];
    end = held + fl_min(end - held, (int64_t)(FL_BATCH_MAX - batch->count));
    do {
        *member++ = (fl_member){partition, &replicas[held->first_slot]};
        if (++held == end) {
            break;
        }
        partition = &partitions[held->partition];
    } while (held->slot == slot && partition->topic == topic && partition->slot_count == slot_count &&
             is_like(partition, first) && (same_traits || fl_traits_of(sim, partition) == traits));
    batch->count = (size_t)(member - batch->members);
    sim->routines->has_full_batch = batch->count == FL_BATCH_MAX;
    return held;
}

FL_INLINE_ALL FL_OUTLINED static void run_errand(fl_sim *sim, const fl_held_replica *held, const fl_held_replica *end,
                                                 fl_errand errand, bool same_traits) {
    enum { FITS_CACHE = 20000, AHEAD = 2 * FL_BATCH_MAX, FEW_TOPICS = 100, TOPICS_AHEAD = 4 };
    const fl_held_replica *fetched = sim->cluster->slot_count > FITS_CACHE ? held : end;
    while (held != end) {
        for (; fetched != end && fetched - held < AHEAD; fetched++) {
            prefetch(sim, fetched);
        }
        if (end - held > TOPICS_AHEAD && sim->cluster->topic_count > FEW_TOPICS) {
            prefetch_topic(sim, held + TOPICS_AHEAD);
        }
        fl_traits traits = fl_traits_of(sim, &sim->partitions[held->partition]);
        gathering *batch = place(sim, *held, traits, errand);
        held = !batch        ? held + 1
               : same_traits ? gather(sim, batch, held, end, traits, true)
                             : gather(sim, batch, held, end, traits, false);
    }
    if (sim->routines) {
        run_batches(sim, errand);
    }
}

void fl_run_errand(fl_sim *sim, const fl_held_replica *replicas, size_t count, fl_errand errand) {
    run_errand(sim, replicas, replicas + count, errand, sim->abnormal == 0);
}

void fl_run_broker_errand(fl_sim *sim, int32_t node, fl_errand errand) {
    const fl_broker *broker = &sim->nodes[node];
    errand.one_broker = true;
    fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_WAKE),
                FL_NEVER); /* Each partition that needs it will ask again. */
    run_errand(sim, broker->replicas, broker->replicas + broker->replica_count, errand,
               sim->abnormal == (sim->traits[node] != FL_NORMAL_TRAITS));
}
