#include "sim/errand.h"

#include <string.h>

#include "sim/traffic.h"

enum { BATCHES_MAX = 32 };

typedef struct {
    fl_routine *routine;
    int slot;
    size_t count;
    fl_member members[FL_BATCH_MAX];
} gathering;

struct fl_gatherer {
    size_t batch_count;
    bool has_full_batch;
    int32_t large_topic; /* the only one, if any, that the batches hold */
    gathering batches[BATCHES_MAX];
};

fl_gatherer *fl_gatherer_new(void) {
    return fl_allocate(1, sizeof(fl_gatherer));
}

FL_OUTLINED static void run_batches(fl_sim *sim, fl_errand errand) {
    fl_gatherer *gatherer = sim->gatherer;
    for (gathering *batch = gatherer->batches; batch != gatherer->batches + gatherer->batch_count; batch++) {
        fl_routine_run(sim, batch->routine, errand, batch->slot, batch->members, batch->count);
        batch->routine->batch = 0;
    }
    gatherer->batch_count = 0;
    gatherer->has_full_batch = false;
    /* Only here, so that how partitions are batched never depends on what was known before. */
    fl_routines_trim(sim->routines);
}

/* Whether the rules may need more than the partition's state and roles. */
static bool is_special(const fl_topic_run *topic, const fl_partition *partition, fl_traits traits, int slot) {
    const fl_partition_state *state = &partition->state;
    fl_slot_set successors =
        state->isr & (fl_slot_set)(traits >> FL_LANE_USABLE) & ~fl_slot_bit(slot) & ~state->last_known_elr;
    return traits >> FL_LANE_UNUSUAL || partition->roles.leading & (partition->roles.leading - 1) ||
           state->adding | state->removing || (topic->policy.recovery != FL_RECOVERY_NONE && !successors);
}

/* The batch that a partition joins, or NULL once it has been visited alone. */
FL_OUTLINED static gathering *place(fl_sim *sim, fl_held_replica held, fl_traits traits, fl_errand errand) {
    fl_gatherer *gatherer = sim->gatherer;
    const fl_partition *partition = &sim->partitions[held.partition];
    const fl_topic_run *topic = fl_topic_now(sim, partition->topic);
    bool special = !sim->routines || is_special(topic, partition, traits, held.slot);
    bool another_large = !(topic->shape & FL_SHAPE_SMALL) && partition->topic != gatherer->large_topic;
    gatherer->large_topic = another_large ? partition->topic : gatherer->large_topic;
    bool may_change_shape = partition->state.adding | partition->state.removing; /* as a reassignment ends */
    if (gatherer->batch_count &&
        (gatherer->batch_count == BATCHES_MAX || gatherer->has_full_batch || another_large || may_change_shape)) {
        run_batches(sim, errand);
    }
    if (special) {
        fl_visit visit;
        fl_visit_survey(&visit, sim, held.partition);
        fl_follow_rules(&visit, errand, held.slot);
        return NULL;
    }
    fl_situation now = {.traits = traits,
                        .occasion = (uint64_t)errand.variant << 48 | (uint64_t)(sim->controller != FL_NO_NODE) << 47 |
                                    (uint64_t)(held.slot + 1) << 40 | (uint64_t)partition->slot_count << 32 |
                                    topic->shape,
                        .rules = errand.rules};
    memcpy(now.state, &partition->state, sizeof now.state);
    memcpy(now.roles, &partition->roles, sizeof now.roles);
    fl_routine *found = fl_routine_for(sim->routines, &now, partition);
    if (!found->batch) {
        gathering *added = &gatherer->batches[gatherer->batch_count++];
        added->routine = found;
        added->slot = held.slot;
        added->count = 0;
        found->batch = (int32_t)gatherer->batch_count;
    }
    return &gatherer->batches[found->batch - 1];
}

/* Sixteen bytes at a time, since this is asked of every partition in every errand. */
typedef uint64_t pair __attribute__((vector_size(16)));

typedef struct {
    pair state, rest, roles;
} likeness;

static likeness likeness_of(const fl_partition *partition) {
    likeness seen;
    memcpy(&seen.state, &partition->state, sizeof seen.state);
    memcpy(&seen.rest, (const char *)&partition->state + FL_STATE_SIZE - sizeof seen.rest, sizeof seen.rest);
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
static const fl_held_replica *gather(fl_sim *sim, gathering *batch, const fl_held_replica *held,
                                     const fl_held_replica *end, fl_traits traits, bool same_traits) {
    fl_partition *partitions = sim->partitions;
    fl_replica *replicas = sim->replicas;
    fl_partition *partition = &partitions[held->partition];
    likeness first = likeness_of(partition);
    int32_t topic = partition->topic;
    uint32_t shape = sim->topics[topic].shape;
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
    } while (held->slot == slot && partition->slot_count == slot_count &&
             (partition->topic == topic ||
              (shape & FL_SHAPE_SMALL && fl_topic_now(sim, partition->topic)->shape == shape)) &&
             is_like(partition, first) && (same_traits || fl_traits_of(sim, partition) == traits));
    batch->count = (size_t)(member - batch->members);
    sim->gatherer->has_full_batch = batch->count == FL_BATCH_MAX;
    return held;
}

FL_INLINE_ALL FL_OUTLINED static void run_errand(fl_sim *sim, const fl_held_replica *held, const fl_held_replica *end,
                                                 fl_errand errand, bool same_traits) {
    enum { FITS_CACHE = 20000, AHEAD = 2 * FL_BATCH_MAX, FEW_TOPICS = 100, TOPICS_AHEAD = 4 };
    sim->gatherer->large_topic = -1;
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
