#include "sim/metadata/commit.h"

#include "sim/log/log.h"
#include "sim/measure/events.h"
#include "sim/metadata/next_election.h"

static fl_event_kind kind_of_change(const fl_partition_state *before, const fl_partition_state *after, bool unclean) {
    if (after->leader != before->leader) {
        return after->leader == FL_NO_SLOT ? FL_EVENT_OFFLINE : unclean ? FL_EVENT_UNCLEAN_ELECTION : FL_EVENT_ELECTION;
    }
    if (after->isr & ~before->isr) {
        return FL_EVENT_ISR_EXPAND;
    }
    if (after->replicas != before->replicas || after->removing != before->removing) {
        return FL_EVENT_REASSIGNMENT;
    }
    return after->isr != before->isr ? FL_EVENT_ISR_SHRINK : FL_EVENT_ELR_CHANGE;
}

FL_RARE static void move_replicas(const fl_visit *visit, fl_slot_set before) {
    fl_sim *sim = visit->sim;
    const fl_partition *partition = visit->partition;
    const fl_topic *topic = &sim->cluster->topics[partition->topic];
    double traffic = partition->rate * topic->record_size;
    FL_EACH_SLOT(slot, before ^ visit->state->assigned) {
        sim->nodes[visit->nodes[slot]].traffic += fl_set_has(before, (int)slot) ? -traffic : traffic;
    }
    if (visit->index == topic->first_partition) {
        visit->topic->policy =
            fl_election_policy_of(sim->cluster, &visit->topic->config, fl_set_size(visit->state->assigned));
    }
}

static void record_change(const fl_visit *visit, fl_event_kind kind, fl_reason reason, int slot) {
    int8_t leader = visit->state->leader;
    bool lagged = reason == FL_REASON_LAGGING && leader != FL_NO_SLOT;
    int64_t behind = lagged ? fl_max(visit->replicas[leader].end - visit->replicas[slot].end, 0) : 0;
    fl_emit_partition(visit, kind, reason, slot, behind);
    visit->topic->changes++;
    visit->topic->elections += kind == FL_EVENT_ELECTION || kind == FL_EVENT_UNCLEAN_ELECTION;
    if (kind == FL_EVENT_UNCLEAN_ELECTION) {
        visit->topic->unclean_elections++;
        visit->topic->last_known_elections += reason == FL_REASON_LAST_KNOWN_LEADER;
    }
}

/* KafkaController.onPartitionReassignment ends a move in several writes: the last replica has joined the ISR, the
 * leader moves if it must, and the old replicas leave one by one. Records all but the last, and returns the state
 * before it. */
FL_RARE static fl_partition_state record_steps_of_move(const fl_visit *visit, fl_partition_state step, fl_reason reason,
                                                       int slot) {
    const fl_partition_state last = *visit->state;
    for (;;) {
        fl_partition_state next = step;
        fl_slot_set leaving = step.isr & ~last.isr;
        if (last.isr & ~step.isr) {
            next.isr |= last.isr;
        } else if (step.leader != last.leader) {
            next.leader = last.leader;
            next.leader_epoch = last.leader_epoch;
        } else {
            uint64_t key = fl_partition_key(visit->sim, visit->index) ^ (uint64_t)visit->sim->now;
            next.isr &= fl_race(visit->sim, key, 2) ? ~(leaving & -leaving) : ~fl_slot_bit(31 - __builtin_clz(leaving));
        }
        if (next.isr == last.isr && next.leader == last.leader) {
            *visit->state = last;
            return step;
        }
        next.isr_order = fl_list_update(step.isr_order, step.isr, next.isr);
        *visit->state = next;
        record_change(visit, kind_of_change(&step, &next, false), next.isr & ~step.isr ? reason : FL_REASON_REASSIGNED,
                      slot);
        step = next;
    }
}

/* ReplicationControlManager.replay(PartitionChangeRecord), if there is one. */
static void publish(fl_visit *visit, const fl_partition_state *before, fl_decision decision, fl_reason reason,
                    int slot) {
    fl_sim *sim = visit->sim;
    const fl_partition_state *after = visit->state;
    if (!decision.changed) {
        return;
    }
    FL_ASSERT(sim, !(fl_slot_bit(after->leader) & ~after->isr) && !(after->isr & after->elr));
    FL_EACH_SLOT(unaware, visit->stale & ~visit->outdated) {
        sim->views[visit->partition->first_slot + (int)unaware] = *before;
        visit->partition->outdated |= fl_slot_bit((int)unaware);
    }
    visit->outdated = visit->stale;
    if (before->isr & ~after->assigned && visit->topic->policy.zookeeper && !decision.basis &&
        after->leader != FL_NO_SLOT && before->leader != FL_NO_SLOT) {
        fl_partition_state last_step = record_steps_of_move(visit, *before, reason, slot);
        record_change(visit, kind_of_change(&last_step, after, false), FL_REASON_REASSIGNED, FL_NO_SLOT);
    } else {
        record_change(visit, kind_of_change(before, after, decision.unclean), decision.basis ? decision.basis : reason,
                      slot);
    }
    sim->with_elr += (after->elr != 0) - (before->elr != 0);
    if ((after->leader == FL_NO_SLOT) != (before->leader == FL_NO_SLOT)) {
        fl_note_leaderless(visit);
    }
    if (fl_is_off_preferred(after) != fl_is_off_preferred(before)) {
        fl_note_imbalance(sim, fl_is_off_preferred(after) ? 1 : -1);
    }
    if (after->assigned != before->assigned) {
        move_replicas(visit, before->assigned);
    }
    FL_EACH_SLOT(left, sim->cluster->elector ? before->isr & ~after->isr : 0) {
        sim->logs[visit->partition->first_slot + (int)left].left_isr_s = (uint32_t)(sim->now / FL_SECOND);
    }
    bool new_epoch = after->leader_epoch != before->leader_epoch;
    visit->deposed |= new_epoch ? visit->roles->leading & ~visit->stale : 0;
    if (new_epoch || !fl_set_has(visit->stale, after->leader)) {
        visit->roles->proposed_isr = 0;
    }
}

FL_RARE static void describe_candidates(const fl_visit *visit, fl_contender candidates[FL_SLOTS_MAX]) {
    FL_EACH_SLOT(slot, visit->usable) {
        int64_t behind = fl_log_records_behind(visit, (int)slot);
        uint32_t left_isr_s = visit->sim->logs[visit->partition->first_slot + (int)slot].left_isr_s;
        candidates[slot] = (fl_contender){
            .partition = visit->index,
            .node = visit->nodes[slot],
            .log_end = visit->replicas[slot].end,
            .records_behind = behind,
            .time_behind = behind ? fl_from_us((double)behind / visit->partition->rate) : 0,
            .out_of_sync_for = (uint32_t)((uint32_t)(visit->sim->now / FL_SECOND) - left_isr_s) * FL_SECOND};
    }
}

static void complete_proposal(fl_visit *visit, fl_proposal *proposal, fl_contender candidates[FL_SLOTS_MAX]) {
    const fl_partition_state *state = visit->state;
    proposal->usable = visit->usable;
    if (visit->topic->policy.weighs && visit->usable &&
        !(state->isr & visit->usable & ~proposal->leaving & ~state->removing & ~state->last_known_elr)) {
        proposal->by_log_length = fl_logs_by_length(visit);
        describe_candidates(visit, candidates);
        proposal->candidates = candidates;
    }
}

FL_INLINE_ALL void fl_change_partition(fl_visit *visit, fl_proposal *proposal, fl_reason reason, int slot) {
    fl_partition_state before = *visit->state;
    fl_contender candidates[FL_SLOTS_MAX];
    complete_proposal(visit, proposal, candidates);
    publish(visit, &before, fl_build_partition_change(visit->state, proposal, &visit->topic->policy), reason, slot);
    proposal->candidates = NULL;
}

void fl_commit_reassignment(fl_visit *visit, fl_slot_list target) {
    fl_slot_list by_broker_id = 0;
    for (fl_slot_set left = fl_all_slots(visit); left;) {
        int lowest = __builtin_ctz(left);
        FL_EACH_SLOT(slot, left) {
            lowest = visit->nodes[slot] < visit->nodes[lowest] ? (int)slot : lowest;
        }
        by_broker_id = fl_list_append(by_broker_id, lowest);
        left &= ~fl_slot_bit(lowest);
    }
    fl_partition_state *state = visit->state;
    fl_partition_state before = *state;
    fl_proposal proposal = {.joining = FL_NO_SLOT, .election = FL_ELECT_CLEAN};
    fl_contender candidates[FL_SLOTS_MAX];
    complete_proposal(visit, &proposal, candidates);
    fl_decision decision = fl_decide_reassignment(state, target, by_broker_id, &proposal, &visit->topic->policy);
    publish(visit, &before, decision, FL_REASON_REASSIGNED, FL_NO_SLOT);
}

void fl_commit_cancellation(fl_visit *visit) {
    fl_partition_state before = *visit->state;
    fl_proposal proposal = {.leaving = before.adding, .joining = FL_NO_SLOT};
    fl_contender candidates[FL_SLOTS_MAX];
    complete_proposal(visit, &proposal, candidates);
    fl_decision decision = fl_decide_cancellation(visit->state, proposal, &visit->topic->policy);
    publish(visit, &before, decision, FL_REASON_REASSIGNED, FL_NO_SLOT);
}

void fl_commit_elr_reset(fl_visit *visit) {
    fl_partition_state *state = visit->state;
    fl_partition_state before = *state;
    state->elr = state->last_known_elr = 0;
    state->partition_epoch += before.elr != 0;
    publish(visit, &before, (fl_decision){.changed = before.elr != 0}, FL_REASON_CONFIG, FL_NO_SLOT);
}
