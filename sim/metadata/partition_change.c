#include "sim/metadata/partition_change.h"

/* PartitionReassignmentReplicas.maybeCompleteReassignment */
static bool reassignment_is_done(const fl_partition_state *state, fl_slot_set isr, fl_rules rules) {
    fl_slot_set target = state->assigned & ~state->removing;
    bool fewer = fl_set_size(state->adding) < fl_set_size(state->removing);
    bool waits_for_all = fl_has_rule(rules, FL_RULE_REASSIGN_WAITS_FOR_ALL) ||
                         (fewer && fl_has_rule(rules, FL_RULE_REASSIGN_GUARDS_DECREASE));
    fl_slot_set needed = waits_for_all ? target : state->adding;
    return (needed & ~isr) == 0 && (isr & target) != 0;
}

/* PartitionChangeBuilder.maybePopulateTargetElr */
static void update_elr(fl_partition_state *state, fl_slot_set isr, const fl_proposal *proposal, int min_isr) {
    if (fl_set_size(isr) >= min_isr) {
        state->elr = state->last_known_elr = 0;
        return;
    }
    fl_slot_set candidates = (state->elr | state->isr) & ~isr;
    state->elr = candidates & ~(proposal->unclean_exit ? proposal->leaving : 0);
    state->last_known_elr = (state->last_known_elr | candidates) & ~(isr | state->elr);
}

/* Completes the reassignment if `isr` allows it. Returns the replicas that left. */
static fl_slot_set finish_reassignment(fl_partition_state *state, fl_slot_set isr, fl_rules rules, bool *finished) {
    *finished = (state->adding | state->removing) && reassignment_is_done(state, isr, rules);
    if (!*finished) {
        return 0;
    }
    fl_slot_set removed = state->removing;
    state->assigned &= ~removed;
    state->replicas = fl_list_filter(state->replicas, state->assigned);
    state->adding = state->removing = 0;
    return removed;
}

fl_decision fl_build_partition_change(fl_partition_state *state, const fl_proposal *proposal,
                                      const fl_election_policy *policy) {
    fl_slot_set old_elr = state->elr;
    fl_slot_set isr = (state->isr & ~proposal->leaving) | fl_slot_bit(proposal->joining);
    bool finished = false;
    fl_slot_set removed = finish_reassignment(state, isr, policy->rules, &finished);
    isr &= ~removed;
    if (policy->elr) {
        update_elr(state, isr, proposal, policy->min_isr);
    } else if (!isr && proposal->unclean_exit && policy->recovery != FL_RECOVERY_NONE) {
        state->last_known_elr = state->isr; /* Without an ELR, the last member stands for it. */
    }

    fl_choice chosen = fl_choose_leader(state, isr, proposal, policy);
    if (chosen.basis != FL_REASON_NONE) {
        isr = fl_slot_bit(chosen.leader);
        state->elr = chosen.unclean ? 0 : state->elr & ~isr;
        state->last_known_elr = chosen.unclean ? 0 : state->last_known_elr;
    } else if (!isr && !policy->elr) {
        isr = state->isr; /* The last member stays listed, so that it may lead again. */
    }

    bool shrank = (state->isr & ~isr) != 0;
    bool moved = chosen.leader != state->leader;
    bool recovering = chosen.unclean || (state->recovering && !proposal->from_leader);
    bool changed = moved || finished || isr != state->isr || state->elr != old_elr;
    state->isr_order = fl_list_update(state->isr_order, state->isr, isr);
    if (moved && policy->elr) {
        state->last_known_leader = (int8_t)(chosen.leader == FL_NO_SLOT ? state->leader : FL_NO_SLOT);
    }
    bool shrink_counts = proposal->bump_epoch || fl_has_rule(policy->rules, FL_RULE_SHRINK_BUMPS_EPOCH);
    state->leader_epoch += moved || removed || (finished && policy->zookeeper) || (shrank && shrink_counts);
    state->partition_epoch += changed;
    state->isr = isr;
    state->leader = (int8_t)chosen.leader;
    state->recovering = recovering;
    return (fl_decision){changed, chosen.unclean, chosen.basis};
}

fl_decision fl_decide_reassignment(fl_partition_state *state, fl_slot_list target, fl_slot_list by_broker_id,
                                   const fl_proposal *proposal, const fl_election_policy *policy) {
    fl_partition_state before = *state;
    fl_slot_set wanted = fl_list_set(target);
    if (wanted != state->assigned || state->removing) {
        state->adding = (wanted & ~state->assigned) | (wanted & state->adding);
        state->removing = state->assigned & ~wanted;
    }
    state->assigned |= wanted;
    fl_slot_list leaving_order = policy->zookeeper ? before.replicas : by_broker_id;
    state->replicas = target | fl_list_filter(leaving_order, state->removing) << (4 * fl_list_size(target));

    fl_decision decision = fl_build_partition_change(state, proposal, policy);
    /* LeaderAcceptor looks for an eligible replica's directory in the old assignment, and the request fails. */
    if (decision.basis == FL_REASON_ELR && !fl_set_has(before.assigned, state->leader)) {
        *state = before;
        return (fl_decision){.changed = false};
    }
    if (!decision.changed && (state->replicas != before.replicas || state->removing != before.removing)) {
        decision.changed = true;
        state->partition_epoch++;
    }
    /* KafkaController.updateLeaderEpochAndSendRequest */
    state->leader_epoch += policy->zookeeper && decision.changed && state->leader_epoch == before.leader_epoch;
    return decision;
}

fl_decision fl_decide_cancellation(fl_partition_state *state, fl_proposal proposal, const fl_election_policy *policy) {
    fl_slot_set dropped = state->adding;
    fl_slot_set kept = state->assigned & ~dropped;
    bool unclean = !(state->isr & kept); /* PartitionReassignmentRevert: even if the ISR was empty already */
    if (!(dropped | state->removing) || (unclean && !(policy->unclean && proposal.usable & kept))) {
        return (fl_decision){.changed = false};
    }
    fl_partition_state before = *state;
    state->assigned = kept;
    state->replicas = fl_list_filter(state->replicas, kept);
    state->adding = state->removing = 0;
    proposal.leaving = dropped;
    proposal.unclean_exit = true; /* Their logs are deleted, so they are no eligible leaders. */
    fl_decision decision = fl_build_partition_change(state, &proposal, policy);
    state->leader_epoch = (int32_t)fl_max(state->leader_epoch, before.leader_epoch + (dropped != 0));
    state->partition_epoch = before.partition_epoch + 1;
    decision.changed = true;
    return decision;
}

fl_alter_error fl_check_alter(const fl_partition_state *state, const fl_partition_state *sent_from, fl_slot_set isr,
                              fl_slot_set usable) {
    if (sent_from->leader_epoch < state->leader_epoch) {
        return FL_ALTER_FENCED_LEADER_EPOCH;
    }
    if (sent_from->partition_epoch < state->partition_epoch) {
        return FL_ALTER_INVALID_UPDATE_VERSION;
    }
    return isr & ~usable ? FL_ALTER_INELIGIBLE_REPLICA : FL_ALTER_OK;
}
