#include "kafka/check/present.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

#include "sim/metadata/min_isr.h"

fl_assumptions fl_assumptions_of(const json_t *assumed) {
    fl_assumptions found = 0;
    for (int i = 0; i < FL_ASSUMPTION_COUNT; i++) {
        found |= json_object_get(assumed, fl_assumption_keys[i]) ? 1U << i : 0;
    }
    return found;
}

fl_quorum fl_quorum_after(const fl_present *present, int voters_gone, bool by_place) {
    if (present->assumed & (FL_ASSUMING(CONTROLLERS) | (by_place ? FL_ASSUMING(CONTROLLER_RACKS) : 0))) {
        return FL_QUORUM_UNKNOWN;
    }
    return 2 * (present->voters_up - voters_gone) > present->voters ? FL_QUORUM_HOLDS : FL_QUORUM_LOST;
}

/* Eligible leader replicas stop at the high watermark, past which only acks=all acknowledges nothing. */
static fl_slot_set whole_copies(const fl_partition_state *state, const fl_topic_config *config) {
    fl_slot_set copies = state->isr | (config->acks == FL_ACKS_ALL || !state->isr ? state->elr : 0);
    return copies ? copies : fl_slot_bit(state->last_known_leader);
}

static unsigned fence(fl_partition_state *state, fl_slot_set down, const fl_election_policy *policy) {
    if (state->leader == FL_NO_SLOT || !(state->isr & down)) {
        return 0;
    }
    fl_slot_set up = state->assigned & ~down;
    fl_proposal proposal = {
        .usable = up, .leaving = down, .joining = FL_NO_SLOT, .by_log_length = fl_list_filter(state->replicas, up)};
    return fl_build_partition_change(state, &proposal, policy).unclean ? FL_EFFECT(UNCLEAN) : 0;
}

fl_standing fl_standing_after(const fl_present *present, int32_t partition, const fl_standing *from, fl_slot_set gone,
                              fl_quorum quorum) {
    int32_t topic = present->cluster->partitions[partition].topic;
    const fl_topic_config *config = &present->cluster->topics[topic].config;
    fl_partition_state state = from->state;
    fl_slot_set down = from->down | gone, copies = whole_copies(&state, config);
    unsigned effects = copies && !(copies & ~gone) ? FL_EFFECT(DATA_LOST) : 0;

    /* Brokers are fenced one by one. The worst order leaves those outside the ISR for last, to be elected meanwhile. */
    if (quorum != FL_QUORUM_LOST) {
        effects |= fence(&state, from->down | (gone & state.isr), &present->policies[topic]);
        effects |= fence(&state, down, &present->policies[topic]);
    }
    bool offline = state.leader == FL_NO_SLOT || fl_set_has(down, state.leader);
    bool stalled = state.isr & down; /* with no quorum the ISR cannot shrink, so the high watermark waits */
    effects |= offline ? FL_EFFECT(OFFLINE) : 0;
    if (offline || (stalled && config->acks == FL_ACKS_ALL) || fl_refuses_writes(&state, config, present->rules)) {
        effects |= FL_EFFECT(UNWRITABLE);
    }
    if (offline || stalled || fl_holds_high_watermark(&state, config, present->rules)) {
        effects |= FL_EFFECT(UNREADABLE);
    }
    return (fl_standing){state, down, present->ignored[topic] ? 0 : (fl_effects)effects};
}

fl_effects fl_new_effects(const fl_present *present, int32_t partition, fl_slot_set gone, fl_quorum quorum) {
    const fl_standing *now = &present->partitions[partition];
    return fl_standing_after(present, partition, now, gone, quorum).effects & ~now->effects;
}

fl_slot_set fl_slots_in(const fl_cluster *cluster, int32_t partition, const int32_t *group_of, int32_t group) {
    fl_slot_set slots = 0;
    for (int slot = 0; slot < cluster->partitions[partition].replica_count; slot++) {
        slots |= group_of[fl_slot_node(cluster, partition, slot)] == group ? fl_slot_bit(slot) : 0;
    }
    return slots;
}

void fl_count_effects(fl_effect_counts *counts, fl_effects effects, int sign) {
    FL_EACH_SLOT(effect, effects) {
        counts->of[effect] += sign;
    }
}

static int compare_id(const void *id, const void *node) {
    int64_t wanted = *(const int64_t *)id, found = ((const fl_node *)node)->id;
    return (wanted > found) - (wanted < found);
}

int32_t fl_find_node(const fl_cluster *cluster, int64_t id) {
    const fl_node *broker = bsearch(&id, cluster->nodes, (size_t)cluster->broker_count, sizeof *broker, compare_id);
    for (int32_t node = cluster->broker_count; !broker && node < cluster->node_count; node++) {
        if (cluster->nodes[node].id == id) {
            return node;
        }
    }
    return broker ? (int32_t)(broker - cluster->nodes) : FL_NO_NODE;
}

/* A guess is one rate for every partition or for every topic. Any size or difference came from the cluster's owner. */
static bool rates_are_alike(const fl_cluster *cluster) {
    bool by_partition = true, by_topic = true;
    for (const fl_topic *topic = cluster->topics; topic < cluster->topics + cluster->topic_count; topic++) {
        double ratio = cluster->partitions[topic->first_partition].rate / cluster->partitions[0].rate;
        by_partition &= !topic->sizes && fabs(ratio - 1) < 1e-6;
        by_topic &=
            !topic->sizes && fabs(ratio * topic->partition_count / cluster->topics[0].partition_count - 1) < 1e-6;
    }
    return by_partition || by_topic;
}

bool fl_glob_fits_a_topic(const fl_cluster *cluster, const char *glob) {
    int32_t t = 0;
    while (t < cluster->topic_count && fnmatch(glob, cluster->topics[t].name, 0) != 0) {
        t++;
    }
    return t < cluster->topic_count;
}

static bool *topics_that_fit(const fl_cluster *cluster, const char *const *globs) {
    bool *fit = g_new0(bool, cluster->topic_count);
    for (; globs && *globs; globs++) {
        for (int32_t t = 0; t < cluster->topic_count; t++) {
            fit[t] |= fnmatch(*globs, cluster->topics[t].name, 0) == 0;
        }
    }
    return fit;
}

fl_present *fl_present_new(const fl_cluster *cluster, fl_assumptions assumed, const char *const *ignoring) {
    fl_present *present = g_new(fl_present, 1);
    *present = (fl_present){.cluster = cluster,
                            .holdings = fl_holdings_new(cluster),
                            .assumed = assumed,
                            .ignoring = ignoring,
                            .ignored = topics_that_fit(cluster, ignoring),
                            .rules = fl_rules_of(cluster->version, cluster->mode),
                            .policies = g_new(fl_election_policy, cluster->topic_count),
                            .partitions = g_new(fl_standing, cluster->partition_count)};
    for (int32_t n = 0; n < cluster->node_count; n++) {
        present->voters += cluster->nodes[n].voter;
        present->voters_up += fl_is_live_voter(&cluster->nodes[n]);
    }
    present->assumed |= (assumed & FL_ASSUMING(RATE)) && rates_are_alike(cluster) ? FL_RATES_MADE_UP : 0;
    for (int32_t t = 0; t < cluster->topic_count; t++) {
        const fl_topic *topic = &cluster->topics[t];
        present->policies[t] =
            fl_election_policy_of(cluster, &topic->config, cluster->partitions[topic->first_partition].replica_count);
    }
    fl_quorum quorum = fl_quorum_after(present, 0, false);
    for (int32_t p = 0; p < cluster->partition_count; p++) {
        fl_standing *now = &present->partitions[p];
        *now = (fl_standing){.state = fl_initial_state(cluster, p)};
        FL_EACH_SLOT(slot, now->state.assigned) {
            now->down |= cluster->nodes[fl_slot_node(cluster, p, (int)slot)].down ? fl_slot_bit((int)slot) : 0;
        }
        *now = fl_standing_after(present, p, now, 0, quorum);
        now->effects &= ~FL_EFFECT(UNCLEAN);
        fl_count_effects(&present->counts, now->effects, 1);
    }
    return present;
}

void fl_present_free(fl_present *present) {
    g_free(present->ignored);
    g_free(present->policies);
    g_free(present->partitions);
    fl_holdings_free(&present->holdings);
    g_free(present);
}
