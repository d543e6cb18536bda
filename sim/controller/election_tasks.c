#include "sim/controller/election_tasks.h"

#include "sim/broker/backoff.h"
#include "sim/metadata/elections.h"
#include "sim/metadata/next_election.h"
#include "sim/node/walks.h"

static void visit_leaderless(fl_sim *sim, void (*elect)(fl_visit *visit)) {
    for (int32_t index = 0, left = sim->leaderless; left; index++) {
        if (sim->partitions[index].state.leader == FL_NO_SLOT) {
            fl_visit visit;
            fl_visit_begin(&visit, sim, index);
            elect(&visit);
            fl_visit_end(&visit);
            left--;
        }
    }
}

void fl_elect_on_unfence(fl_visit *visit, int slot) {
    fl_slot_set usable = visit->usable;
    FL_EACH_SLOT(candidate, visit->sim->now < fl_notes(visit)->force_at ? usable : 0) {
        visit->usable &= fl_is_in_fresh_dir(visit, (int)candidate) ? ~fl_slot_bit((int)candidate) : usable;
    }
    bool passed_over = visit->usable != usable;
    fl_elect_for_leaderless(visit, FL_REASON_UNFENCED, slot);
    visit->usable = usable;
    if (passed_over && visit->state->leader == FL_NO_SLOT) {
        fl_note_candidate(visit->sim);
    }
}

static void elect_on_unfence(fl_visit *visit) {
    fl_elect_on_unfence(visit, FL_NO_SLOT);
}

void fl_elect_all_leaderless(fl_sim *sim) {
    sim->election_pending = false;
    visit_leaderless(sim, elect_on_unfence);
}

void fl_elect_all_overdue(fl_sim *sim) {
    visit_leaderless(sim, fl_elect_if_overdue);
}

static void elect_if_unclean_is_allowed(fl_visit *visit) {
    const fl_election_policy *policy = &visit->topic->policy;
    if (policy->unclean || policy->weighs || visit->sim->cluster->mode == FL_ZOOKEEPER) {
        fl_elect_for_leaderless(visit, FL_REASON_CONFIG, FL_NO_SLOT);
    }
}

void fl_run_unclean_task(fl_sim *sim) {
    visit_leaderless(sim, elect_if_unclean_is_allowed);
}

static void elect_on_rebalance(fl_visit *visit) {
    fl_elect(visit, FL_ELECT_PREFERRED, FL_REASON_PREFERRED, FL_NO_SLOT);
}

/* leader.imbalance.per.broker.percentage, of the partitions that prefer this broker. */
static bool is_past_threshold(const fl_sim *sim, int32_t node) {
    int64_t preferred = 0;
    int64_t led_elsewhere = 0;
    FL_EACH_HELD(held, &sim->holdings, node) {
        const fl_partition_state *state = &sim->partitions[held->partition].state;
        if (fl_list_first(state->replicas) == held->slot) {
            preferred++;
            led_elsewhere += state->leader != held->slot;
        }
    }
    return 100 * led_elsewhere > sim->config.leader_imbalance_per_broker_percentage * preferred;
}

static int32_t preferred_node(const fl_sim *sim, int32_t partition) {
    return fl_slot_node(sim->cluster, partition, fl_list_first(sim->partitions[partition].state.replicas));
}

void fl_hand_over_to_preferred(fl_visit *visit) {
    int8_t former = visit->state->leader;
    fl_elect_preferred(visit);
    fl_back_off_at_handover(visit, former);
}

static void restore_preferred(fl_visit *visit, int slot, const void *unused) {
    (void)slot, (void)unused;
    visit->partition->imbalanced = false;
    fl_hand_over_to_preferred(visit);
}

void fl_rebalance(fl_sim *sim) {
    bool by_threshold = sim->cluster->mode == FL_ZOOKEEPER;
    for (int32_t node = 0; by_threshold && node < sim->cluster->broker_count; node++) {
        sim->nodes[node].within_threshold = !is_past_threshold(sim, node);
    }
    if (!fl_has_rule(sim->rules, FL_RULE_PERIODIC_TASKS)) {
        sim->rebalance_origin = sim->now; /* QuorumController.maybeScheduleNextBalancePartitionLeaders */
    }
    size_t kept = 0;
    sim->due.count = 0;
    for (size_t i = 0; i < sim->imbalanced.count; i++) {
        fl_held_replica listed = sim->imbalanced.items[i];
        if (by_threshold && sim->nodes[preferred_node(sim, listed.partition)].within_threshold) {
            sim->imbalanced.items[kept++] = listed;
        } else if (fl_is_off_preferred(&sim->partitions[listed.partition].state)) {
            *FL_PUSH(sim->due) = listed;
        } else {
            sim->partitions[listed.partition].imbalanced = false;
        }
    }
    sim->imbalanced.count = kept;
    fl_visit_each(sim, sim->due.items, sim->due.count, restore_preferred);
    if (sim->election_pending && !by_threshold) {
        visit_leaderless(sim, elect_on_rebalance);
    }
}
