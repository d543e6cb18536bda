#include "sim/controller/controller.h"

#include "sim/broker/backoff.h"
#include "sim/controller/election_tasks.h"
#include "sim/measure/events.h"
#include "sim/metadata/elections.h"
#include "sim/metadata/next_election.h"
#include "sim/node/membership.h"
#include "sim/node/process.h"
#include "sim/node/walks.h"
#include "sim/state/health.h"

/* AssignmentsManager waits 100 ms before it names a new directory, while the broker goes on starting. That came before
 * the unfencing in 4 of our 12 drills. */
static const fl_time earliest_dir_assignment = -50 * FL_MILLISECOND;
static const uint32_t dir_assignment_spread = 150 * FL_MILLISECOND;

/* Why a broker leaves its ISRs and, in ZooKeeper mode, how. */
typedef struct {
    fl_reason reason;
    bool keeps_last_leaderships; /* a stopping broker keeps those that no other can take over cleanly */
} departure;

/* ZkReplicaStateMachine.removeReplicasFromIsr elects nobody, and leaves any other dead leader in its place. */
static void take_offline(fl_visit *visit, fl_proposal *proposal, fl_reason reason, int slot) {
    fl_slot_set usable = visit->usable;
    visit->usable = fl_slot_bit(visit->state->leader) & ~proposal->leaving;
    fl_change_partition(visit, proposal, reason, slot);
    visit->usable = usable;
}

/* KafkaController.onReplicasBecomeOffline, for one of the brokers that were found dead together. An election drops all
 * of them from the ISR at once. It comes first, unless the controller is new: then it comes after the last. */
static void fail_replica(fl_visit *visit, int slot, const void *reason) {
    const fl_sim *sim = visit->sim;
    const fl_partition_state *state = visit->state;
    fl_proposal proposal = {.leaving = fl_slot_bit(slot) & state->isr, .joining = FL_NO_SLOT, .bump_epoch = true};
    fl_reason why = *(const fl_reason *)reason;
    if (!proposal.leaving) {
        return;
    }
    fl_slot_set others = 0;
    FL_EACH_SLOT(other, state->isr & ~visit->usable) {
        others |= sim->nodes[visit->nodes[other]].session_lost ? fl_slot_bit((int)other) : 0;
    }
    bool led = state->leader != FL_NO_SLOT && !fl_set_has(others | proposal.leaving, state->leader);
    bool electable = state->isr & visit->usable || (visit->topic->policy.unclean && state->assigned & visit->usable);
    if (!led && (sim->nodes[visit->nodes[slot]].found_dead || (others && !electable))) {
        take_offline(visit, &proposal, why, slot);
        if (others) {
            return;
        }
    }
    proposal.leaving |= led ? 0 : others;
    fl_change_partition(visit, &proposal, why, slot);
}

/* ReplicationControlManager.generateLeaderAndIsrUpdates, for a replica that is no longer usable. If it led, the same
 * change elects its successor (election_policy.c). */
static void leave_isr(fl_visit *visit, int slot, const void *detail) {
    const departure *how = detail;
    const fl_partition_state *state = visit->state;
    fl_proposal proposal = {.leaving = fl_slot_bit(slot) & state->isr & ~visit->usable,
                            .joining = FL_NO_SLOT,
                            .unclean_exit = how->reason == FL_REASON_UNCLEAN,
                            .bump_epoch = visit->sim->cluster->mode == FL_ZOOKEEPER};
    bool leads = state->leader == slot;
    if (!proposal.leaving || (how->keeps_last_leaderships && leads && !(state->isr & visit->usable))) {
        return;
    }
    fl_change_partition(visit, &proposal, how->reason, slot);
    if (leads && how->reason == FL_REASON_SHUTDOWN) {
        fl_back_off_at_handover(visit, slot);
    }
}

static void leave_isrs(fl_sim *sim, int32_t node, fl_reason reason) {
    const fl_broker *broker = &sim->nodes[node];
    bool gently = sim->cluster->mode == FL_ZOOKEEPER && reason == FL_REASON_SHUTDOWN && !broker->fenced;
    if (sim->cluster->mode == FL_ZOOKEEPER && reason == FL_REASON_FENCED) {
        fl_visit_departing(sim, node, fail_replica, &reason);
    } else {
        fl_visit_departing(sim, node, leave_isr, &(departure){reason, gently});
    }
}

/* ReplicationControlManager.handleBrokerShutdown, unclean: one that may have lost data is no longer an eligible leader.
 */
static void leave_elrs(fl_sim *sim, int32_t node) {
    FL_EACH_HELD(held, &sim->holdings, node) {
        const fl_partition_state *state = &sim->partitions[held->partition].state;
        if (fl_set_has(state->elr | (state->leader == FL_NO_SLOT ? state->isr : 0), held->slot)) {
            fl_proposal proposal = {.leaving = fl_slot_bit(held->slot), .joining = FL_NO_SLOT, .unclean_exit = true};
            fl_visit visit;
            fl_visit_begin(&visit, sim, held->partition);
            fl_change_partition(&visit, &proposal, FL_REASON_UNCLEAN, held->slot);
            fl_visit_end(&visit);
        }
    }
}

static void leave_isr_if_in_fresh_dir(fl_visit *visit, int slot, const void *how) {
    if (fl_is_in_fresh_dir(visit, slot)) {
        fl_slot_set usable = visit->usable;
        visit->usable &= ~fl_slot_bit(slot);
        leave_isr(visit, slot, how);
        visit->usable = usable;
    }
}

void fl_controller_assign_dirs(fl_sim *sim, int32_t node) {
    fl_visit_broker(sim, node, leave_isr_if_in_fresh_dir, &(departure){.reason = FL_REASON_DIR_FAILURE});
    sim->nodes[node].fresh_dirs = 0;
}

static void offer_leadership(fl_visit *visit, int slot, const void *unused) {
    (void)unused;
    if (visit->state->leader == FL_NO_SLOT) {
        fl_elect_on_unfence(visit, slot);
    }
}

void fl_controller_decide(fl_sim *sim, int32_t node, fl_broker_record record) {
    fl_broker *broker = &sim->nodes[node];
    bool moves_partitions = (record == FL_FENCE || record == FL_SHUT_DOWN) && !broker->fenced && !broker->shutting_down;
    sim->busy_until = fl_max(sim->busy_until, sim->now + sim->config.commit_delay);
    sim->busy_until += moves_partitions ? fl_held_count(&sim->holdings, node) * sim->config.change_per_partition : 0;
    broker->record = record;
    fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_COMMIT), sim->busy_until);
}

/* ReplicationControlManager.handleBrokerFenced */
static void fence(fl_sim *sim, int32_t node, fl_reason reason) {
    fl_broker *broker = &sim->nodes[node];
    fl_emit(sim, FL_EVENT_FENCE, reason, node);
    broker->fenced = true;
    broker->shutting_down = broker->session_lost = broker->haunts = false;
    fl_update_health(sim, node);
    leave_isrs(sim, node, reason);
    broker->found_dead = false;
}

/* ClusterControlManager.registerBroker */
static void register_broker(fl_sim *sim, int32_t node) {
    const fl_broker *broker = &sim->nodes[node];
    fl_reason reason = broker->clean_exit ? FL_REASON_CLEAN : FL_REASON_UNCLEAN;
    fl_emit(sim, FL_EVENT_REGISTER, reason, node);
    if (!broker->fenced) {
        fence(sim, node, reason); /* Its last session has ended, but the controller had not noticed. */
    }
    if (!broker->clean_exit && (sim->with_elr || sim->leaderless)) {
        leave_elrs(sim, node);
    }
}

void fl_controller_admit(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    fl_emit(sim, FL_EVENT_UNFENCE, FL_REASON_NONE, node);
    broker->fenced = false;
    broker->admitted_at = sim->now;
    if (broker->phase == FL_READY) {
        fl_process_serve(sim, node);
    }
    fl_update_health(sim, node);
}

void fl_controller_offer_leaderships(fl_sim *sim, int32_t node) {
    fl_visit_broker(sim, node, offer_leadership, NULL);
}

/* ReplicationControlManager.handleBrokerUnfenced: holds an election for every partition without a leader. */
static void unfence(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    if (broker->fresh_until == FL_NEVER && !broker->haunts) {
        broker->fresh_until =
            sim->now + earliest_dir_assignment + fl_jitter(sim, node, sim->now, dir_assignment_spread);
    }
    fl_controller_admit(sim, node);
    fl_controller_offer_leaderships(sim, node);
    if (sim->election_pending) {
        fl_elect_all_leaderless(sim);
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
        fl_update_health(sim, node);
        leave_isrs(sim, node, FL_REASON_SHUTDOWN);
        break;
    case FL_FENCE:
        fence(sim, node, broker->phase == FL_STOPPING && broker->heartbeating ? FL_REASON_SHUTDOWN : FL_REASON_FENCED);
        break;
    default:
        fl_emit(sim, FL_EVENT_DIR_OFFLINE, FL_REASON_NONE, node);
        broker->reported_dirs = broker->offline_dirs;
        fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_DIR_REPORT), FL_NEVER);
        fl_update_health(sim, node);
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
    fl_resume_election_timers(sim, fresh);
}

void fl_controller_lose(fl_sim *sim) {
    fl_emit(sim, FL_EVENT_CONTROLLER_LOST, FL_REASON_NONE, sim->controller);
    sim->former_controller = sim->controller;
    sim->controller_lost_at = sim->now;
    sim->controller = FL_NO_NODE;
    sim->busy_until = sim->now;
    fl_schedule(sim, FL_TIMER_REBALANCE, FL_NEVER);
    fl_schedule(sim, FL_TIMER_UNCLEAN, FL_NEVER);
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        sim->nodes[node].record = FL_NO_RECORD;
        fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_COMMIT), FL_NEVER);
    }
}
