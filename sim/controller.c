#include "sim/controller.h"

#include "sim/elections.h"
#include "sim/events.h"
#include "sim/log.h"
#include "sim/membership.h"
#include "sim/process.h"
#include "sim/replication.h"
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
    FL_EACH_SLOT(slot, before ^ partition->state.assigned) {
        sim->nodes[visit->nodes[slot]].traffic += fl_set_has(before, (int)slot) ? -traffic : traffic;
    }
    if (visit->index == topic->first_partition) {
        fl_topic_configure(sim, partition->topic);
    }
}

/* Counts a change record, and has the brokers that hear of it act. */
static void publish(const fl_visit *visit, const fl_partition_state *before, bool unclean) {
    fl_sim *sim = visit->sim;
    fl_partition *partition = visit->partition;
    const fl_partition_state *after = &partition->state;
    visit->topic->changes++;
    sim->with_elr |= after->elr != 0;
    if (after->leader != before->leader) {
        visit->topic->elections += after->leader != FL_NO_SLOT;
        visit->topic->unclean_elections += unclean;
        if (before->leader == FL_NO_SLOT || after->leader == FL_NO_SLOT) {
            fl_elections_note_leaderless(visit);
        }
    }
    if (is_off_preferred(after) != is_off_preferred(before)) {
        fl_elections_note_imbalance(sim, is_off_preferred(after));
    }
    if (after->assigned != before->assigned) {
        move_replicas(visit, before->assigned);
    }
    if (after->leader_epoch != before->leader_epoch) {
        partition->proposed_isr = 0;
        FL_EACH_SLOT(slot, partition->leading & ~visit->stale) {
            fl_step_down(visit, (int)slot);
        }
    } else if (!fl_set_has(visit->stale, after->leader)) {
        partition->proposed_isr = 0;
    }
}

static void complete_proposal(const fl_visit *visit, fl_proposal *proposal) {
    proposal->usable = visit->usable;
    if (visit->topic->policy.recovery != FL_RECOVERY_NONE) {
        proposal->by_log_length = fl_logs_by_length(visit);
    }
}

static void record_change(const fl_visit *visit, const fl_partition_state *before, fl_decision decision,
                          fl_reason reason, int slot, int64_t records) {
    if (decision.changed) {
        fl_event_kind kind = kind_of_change(before, &visit->partition->state, decision.unclean);
        fl_emit_partition(visit, kind, decision.basis ? decision.basis : reason, slot, records);
        publish(visit, before, decision.unclean);
    }
}

void fl_commit(const fl_visit *visit, fl_proposal *proposal, fl_reason reason, int slot, int64_t records) {
    fl_partition_state before = visit->partition->state;
    complete_proposal(visit, proposal);
    fl_decision decision = fl_decide(&visit->partition->state, proposal, &visit->topic->policy);
    record_change(visit, &before, decision, reason, slot, records);
}

void fl_commit_reassignment(const fl_visit *visit, fl_slot_list target) {
    fl_slot_list by_broker_id = 0;
    for (fl_slot_set left = fl_all_slots(visit); left;) {
        int lowest = __builtin_ctz(left);
        FL_EACH_SLOT(slot, left) {
            lowest = visit->nodes[slot] < visit->nodes[lowest] ? (int)slot : lowest;
        }
        by_broker_id = fl_list_append(by_broker_id, lowest);
        left &= ~fl_slot_bit(lowest);
    }
    fl_partition_state *state = &visit->partition->state;
    fl_partition_state before = *state;
    fl_proposal proposal = {.joining = FL_NO_SLOT};
    complete_proposal(visit, &proposal);
    fl_decision decision = fl_decide_reassignment(state, target, by_broker_id, &proposal, &visit->topic->policy);
    record_change(visit, &before, decision, FL_REASON_REASSIGNED, FL_NO_SLOT, 0);
}

void fl_commit_elr_reset(const fl_visit *visit) {
    fl_partition_state *state = &visit->partition->state;
    fl_partition_state before = *state;
    state->elr = state->last_known_elr = 0;
    state->partition_epoch += before.elr != 0;
    record_change(visit, &before, (fl_decision){.changed = before.elr != 0}, FL_REASON_CONFIG, FL_NO_SLOT, 0);
}

/* A ZooKeeper-mode controller leaves a stopping broker the leaderships that no other can take over cleanly. */
static bool keeps_leadership(const fl_visit *visit, int slot) {
    const fl_partition_state *state = &visit->partition->state;
    return state->leader == slot && !(state->isr & visit->usable);
}

/* A new ZooKeeper-mode controller first takes dead replicas offline, and only then holds elections. */
FL_RARE static void depose(fl_visit visit, fl_proposal *proposal, int slot) {
    visit.usable = 0;
    fl_commit(&visit, proposal, FL_REASON_FENCED, slot, 0);
}

/* Takes a broker that is no longer usable out of its ISRs. */
FL_INLINE_ALL static void leave_isrs(fl_sim *sim, int32_t node, fl_reason reason) {
    const fl_broker *broker = &sim->nodes[node];
    bool zookeeper = sim->cluster->mode == FL_ZOOKEEPER;
    bool gently = zookeeper && reason == FL_REASON_SHUTDOWN && !broker->fenced;
    for (int32_t i = 0; i < broker->replica_count; i++) {
        fl_held_replica held = fl_held_by(sim, broker, i);
        fl_visit visit;
        fl_visit_begin(&visit, sim, held.partition);
        fl_slot_set leaving = fl_slot_bit(held.slot) & visit.partition->state.isr & ~visit.usable;
        if (leaving && !(gently && keeps_leadership(&visit, held.slot))) {
            fl_proposal proposal = {.leaving = leaving,
                                    .joining = FL_NO_SLOT,
                                    .unclean_exit = reason == FL_REASON_UNCLEAN,
                                    .bump_epoch = zookeeper};
            if (broker->found_dead && visit.partition->state.leader == held.slot) {
                depose(visit, &proposal, held.slot);
            }
            fl_commit(&visit, &proposal, reason, held.slot, 0);
        }
        fl_visit_end(&visit);
    }
}

/* A broker that may have lost data is no longer an eligible leader. */
static void leave_elrs(fl_sim *sim, int32_t node) {
    const fl_broker *broker = &sim->nodes[node];
    for (int32_t i = 0; i < broker->replica_count; i++) {
        fl_held_replica held = broker->replicas[i];
        if (fl_set_has(sim->partitions[held.partition].state.elr, held.slot)) {
            fl_visit visit;
            fl_visit_begin(&visit, sim, held.partition);
            fl_proposal proposal = {.leaving = fl_slot_bit(held.slot), .joining = FL_NO_SLOT, .unclean_exit = true};
            fl_commit(&visit, &proposal, FL_REASON_UNCLEAN, held.slot, 0);
            fl_visit_end(&visit);
        }
    }
}

FL_INLINE_ALL static void offer_leadership(fl_sim *sim, int32_t node) {
    const fl_broker *broker = &sim->nodes[node];
    for (int32_t i = 0; i < broker->replica_count; i++) {
        fl_held_replica held = fl_held_by(sim, broker, i);
        fl_visit visit;
        fl_visit_begin(&visit, sim, held.partition);
        if (visit.partition->state.leader == FL_NO_SLOT) {
            fl_elect_for_leaderless(&visit, FL_REASON_UNFENCED, held.slot);
        }
        fl_visit_end(&visit);
    }
}

void fl_controller_decide(fl_sim *sim, int32_t node, fl_broker_record record) {
    fl_broker *broker = &sim->nodes[node];
    bool moves_partitions = (record == FL_FENCE || record == FL_SHUT_DOWN) && !broker->fenced && !broker->shutting_down;
    sim->busy_until = fl_max(sim->busy_until, sim->now + sim->config.commit_delay);
    sim->busy_until += moves_partitions ? broker->replica_count * sim->config.change_per_partition : 0;
    broker->record = record;
    fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_COMMIT), sim->busy_until);
}

static void fence(fl_sim *sim, int32_t node, fl_reason reason) {
    fl_broker *broker = &sim->nodes[node];
    fl_emit(sim, FL_EVENT_FENCE, reason, node);
    broker->fenced = true;
    broker->shutting_down = broker->session_lost = false;
    fl_update_traits(sim, node);
    leave_isrs(sim, node, reason);
    broker->found_dead = false;
}

static void register_broker(fl_sim *sim, int32_t node) {
    const fl_broker *broker = &sim->nodes[node];
    fl_reason reason = broker->clean_exit ? FL_REASON_CLEAN : FL_REASON_UNCLEAN;
    fl_emit(sim, FL_EVENT_REGISTER, reason, node);
    if (!broker->fenced) {
        fence(sim, node, reason); /* Its last session has ended, but the controller had not noticed. */
    }
    if (!broker->clean_exit && sim->with_elr) {
        leave_elrs(sim, node);
    }
}

static void unfence(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    fl_emit(sim, FL_EVENT_UNFENCE, FL_REASON_NONE, node);
    broker->fenced = false;
    broker->phase = broker->phase == FL_READY ? FL_SERVING : broker->phase;
    fl_update_traits(sim, node);
    offer_leadership(sim, node);
    if (sim->unclean_pending) {
        fl_elect_all_leaderless(sim, FL_REASON_UNFENCED);
    }
}

void fl_controller_apply(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    fl_broker_record record = broker->record;
    broker->record = FL_NO_RECORD;
    switch (record) {
    case FL_REGISTER:
        register_broker(sim, node);
        break;
    case FL_UNFENCE:
        unfence(sim, node);
        break;
    case FL_SHUT_DOWN:
        fl_emit(sim, FL_EVENT_CONTROLLED_SHUTDOWN, FL_REASON_NONE, node);
        broker->shutting_down = true;
        fl_update_traits(sim, node);
        leave_isrs(sim, node, FL_REASON_SHUTDOWN);
        break;
    case FL_FENCE:
        fence(sim, node, broker->phase == FL_STOPPING && broker->heartbeating ? FL_REASON_SHUTDOWN : FL_REASON_FENCED);
        break;
    default:
        fl_emit(sim, FL_EVENT_DIR_OFFLINE, FL_REASON_NONE, node);
        broker->reported_dirs = broker->offline_dirs;
        fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_DIR_REPORT), FL_NEVER);
        fl_update_traits(sim, node);
        leave_isrs(sim, node, FL_REASON_DIR_FAILURE);
    }
    sim->membership->committed(sim, node, record);
    sim->membership->review(sim, node);
}

void fl_controller_activate(fl_sim *sim, int32_t node, bool fresh) {
    fl_emit(sim, FL_EVENT_CONTROLLER_ACTIVE, FL_REASON_NONE, node);
    sim->controller = node;
    if (fresh) {
        sim->activated_at = sim->now;
    }
    fl_elections_resume(sim, fresh);
}

void fl_controller_lose(fl_sim *sim) {
    fl_emit(sim, FL_EVENT_CONTROLLER_LOST, FL_REASON_NONE, sim->controller);
    sim->controller = FL_NO_NODE;
    sim->busy_until = sim->now;
    fl_schedule(sim, FL_TIMER_REBALANCE, FL_NEVER);
    fl_schedule(sim, FL_TIMER_UNCLEAN, FL_NEVER);
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        sim->nodes[node].record = FL_NO_RECORD;
        fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_COMMIT), FL_NEVER);
    }
}
