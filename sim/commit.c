#include "sim/commit.h"

#include "sim/elections.h"
#include "sim/events.h"
#include "sim/log.h"
#include "sim/replication.h"
#include "sim/routine.h"
#include "sim/traffic.h"

static bool is_off_preferred(const fl_partition_state *state) {
    return state->leader != fl_list_first(state->replicas);
}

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
        fl_topic_configure(sim, partition->topic);
    }
}

/* A change record, small enough to be an effect's argument. */
typedef union {
    struct {
        uint8_t kind, reason;
        int8_t slot;
        bool found_leader : 1, balance_changed : 1, elr_changed : 1;
    };
    int packed;
} change;

_Static_assert(sizeof(change) == sizeof(int), "a change fits an argument");

FL_EFFECT(count_change, batch, packed) {
    change record = {.packed = packed};
    fl_sim *sim = batch->common->sim;
    fl_topic_run *topic = batch->common->topic;
    const fl_partition_state *state = batch->common->state;
    int64_t count = (int64_t)batch->count;
    if (sim->recording.level == FL_RECORD_EVENTS) {
        FL_EACH_VISIT(visit, batch) {
            bool lagged = record.reason == FL_REASON_LAGGING && state->leader != FL_NO_SLOT;
            int64_t behind = lagged ? visit->replicas[state->leader].end - visit->replicas[record.slot].end : 0;
            fl_emit_partition(visit, record.kind, record.reason, record.slot, fl_max(behind, 0));
        }
    } else {
        sim->seq += count;
    }
    topic->changes += count;
    topic->elections += record.kind <= FL_EVENT_UNCLEAN_ELECTION ? count : 0;
    topic->unclean_elections += record.kind == FL_EVENT_UNCLEAN_ELECTION ? count : 0;
    sim->with_elr += record.elr_changed ? (int32_t)(state->elr ? count : -count) : 0;
    if (record.found_leader || record.kind == FL_EVENT_OFFLINE) {
        fl_for_each(batch, fl_elections_note_leaderless);
    }
    if (record.balance_changed) {
        fl_elections_note_imbalance(sim, is_off_preferred(state) ? (int32_t)count : (int32_t)-count);
    }
}

/* Counts a change record, if there is one, and has the brokers that hear of it act. */
static void publish(fl_visit *visit, const fl_partition_state *before, fl_decision decision, fl_reason reason,
                    int slot) {
    const fl_partition_state *after = visit->state;
    if (!decision.changed) {
        return;
    }
    change record = {.packed = 0};
    record.kind = (uint8_t)kind_of_change(before, after, decision.unclean);
    record.reason = (uint8_t)(decision.basis ? decision.basis : reason);
    record.slot = (int8_t)slot;
    record.found_leader = before->leader == FL_NO_SLOT && after->leader != FL_NO_SLOT;
    record.balance_changed = is_off_preferred(after) != is_off_preferred(before);
    record.elr_changed = !before->elr != !after->elr;
    fl_do(visit, count_change, record.packed);
    if (after->assigned != before->assigned) {
        move_replicas(visit, before->assigned);
    }
    if (after->leader_epoch != before->leader_epoch) {
        visit->roles->proposed_isr = 0;
        FL_EACH_SLOT(leader, visit->roles->leading & ~visit->stale) {
            fl_step_down(visit, (int)leader);
        }
    } else if (!fl_set_has(visit->stale, after->leader)) {
        visit->roles->proposed_isr = 0;
    }
}

static void complete_proposal(fl_visit *visit, fl_proposal *proposal) {
    const fl_partition_state *state = visit->state;
    proposal->usable = visit->usable;
    if (visit->topic->policy.recovery != FL_RECOVERY_NONE && visit->usable &&
        !(state->isr & visit->usable & ~proposal->leaving & ~state->removing & ~state->last_known_elr)) {
        proposal->by_log_length = fl_logs_by_length(visit);
    }
}

void fl_commit(fl_visit *visit, fl_proposal *proposal, fl_reason reason, int slot) {
    fl_partition_state before = *visit->state;
    complete_proposal(visit, proposal);
    publish(visit, &before, fl_decide(visit->state, proposal, &visit->topic->policy), reason, slot);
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
    fl_proposal proposal = {.joining = FL_NO_SLOT};
    complete_proposal(visit, &proposal);
    fl_decision decision = fl_decide_reassignment(state, target, by_broker_id, &proposal, &visit->topic->policy);
    publish(visit, &before, decision, FL_REASON_REASSIGNED, FL_NO_SLOT);
}

void fl_commit_elr_reset(fl_visit *visit) {
    fl_partition_state *state = visit->state;
    fl_partition_state before = *state;
    state->elr = state->last_known_elr = 0;
    state->partition_epoch += before.elr != 0;
    publish(visit, &before, (fl_decision){.changed = before.elr != 0}, FL_REASON_CONFIG, FL_NO_SLOT);
}
