#include "sim/controller.h"

#include "sim/commit.h"
#include "sim/elections.h"
#include "sim/errand.h"
#include "sim/events.h"
#include "sim/membership.h"
#include "sim/process.h"

/* Besides its reason, how a broker leaves its ISRs in ZooKeeper mode. */
enum {
    KEEPS_LAST_LEADERSHIPS = 1 << 8, /* a stopping broker keeps those that no other can take over cleanly */
    DEPOSED_FIRST = 1 << 9,          /* a new controller takes dead replicas offline before it holds elections */
};

static void leave_isr(fl_visit *visit, int slot, int how) {
    const fl_partition_state *state = visit->state;
    fl_reason reason = (fl_reason)(how & UINT8_MAX);
    fl_proposal proposal = {.leaving = fl_slot_bit(slot) & state->isr & ~visit->usable,
                            .joining = FL_NO_SLOT,
                            .unclean_exit = reason == FL_REASON_UNCLEAN,
                            .bump_epoch = visit->sim->cluster->mode == FL_ZOOKEEPER};
    bool leads = state->leader == slot;
    if (!proposal.leaving || (how & KEEPS_LAST_LEADERSHIPS && leads && !(state->isr & visit->usable))) {
        return;
    }
    if (how & DEPOSED_FIRST && leads) {
        fl_slot_set usable = visit->usable;
        visit->usable = 0;
        fl_commit(visit, &proposal, reason, slot);
        visit->usable = usable;
    }
    fl_commit(visit, &proposal, reason, slot);
}

/* Takes a broker's replicas that are no longer usable out of their ISRs. */
static void leave_isrs(fl_sim *sim, int32_t node, fl_reason reason) {
    const fl_broker *broker = &sim->nodes[node];
    bool gently = sim->cluster->mode == FL_ZOOKEEPER && reason == FL_REASON_SHUTDOWN && !broker->fenced;
    int how = (int)reason | (gently ? KEEPS_LAST_LEADERSHIPS : 0) | (broker->found_dead ? DEPOSED_FIRST : 0);
    fl_run_broker_errand(sim, node, (fl_errand){.rules = leave_isr, .variant = how});
}

static void leave_elr(fl_visit *visit, int slot, int reason) {
    fl_proposal proposal = {.leaving = fl_slot_bit(slot), .joining = FL_NO_SLOT, .unclean_exit = true};
    fl_commit(visit, &proposal, (fl_reason)reason, slot);
}

/* A broker that may have lost data is no longer an eligible leader. */
static void leave_elrs(fl_sim *sim, int32_t node) {
    const fl_broker *broker = &sim->nodes[node];
    size_t count = 0;
    for (int32_t i = 0; i < broker->replica_count; i++) {
        const fl_partition_state *state = &sim->partitions[broker->replicas[i].partition].state;
        if (fl_set_has(state->elr | (state->leader == FL_NO_SLOT ? state->isr : 0), broker->replicas[i].slot)) {
            sim->due[count++] = broker->replicas[i];
        }
    }
    fl_run_errand(sim, sim->due, count, (fl_errand){.rules = leave_elr, .variant = FL_REASON_UNCLEAN});
}

FL_QUESTION(is_in_fresh_dir, batch, slot) {
    fl_answers answers = 0;
    FL_EACH_VISIT(visit, batch) {
        const fl_sim *sim = visit->sim;
        bool fresh = sim->nodes[visit->nodes[slot]].fresh_dirs >> sim->dirs[visit->partition->first_slot + slot] & 1;
        answers |= fresh ? FL_YES(visit, batch) : 0;
    }
    return answers;
}

static void leave_isr_if_in_fresh_dir(fl_visit *visit, int slot, int how) {
    if (fl_ask(visit, is_in_fresh_dir, slot)) {
        fl_slot_set usable = visit->usable;
        visit->usable &= ~fl_slot_bit(slot);
        leave_isr(visit, slot, how);
        visit->usable = usable;
    }
}

void fl_controller_assign_dirs(fl_sim *sim, int32_t node) {
    fl_run_broker_errand(sim, node, (fl_errand){.rules = leave_isr_if_in_fresh_dir, .variant = FL_REASON_DIR_FAILURE});
    sim->nodes[node].fresh_dirs = 0;
}

/* The metadata still places the replica in the directory that was replaced, so this election passes it over. */
FL_QUESTION(misses_election, batch, slot) {
    fl_sim *sim = batch->common->sim;
    fl_answers answers = is_in_fresh_dir(batch, slot);
    FL_EACH_VISIT(visit, batch) {
        answers &= sim->now < fl_notes(visit)->force_at ? UINT64_MAX : ~FL_YES(visit, batch);
    }
    if (answers) {
        fl_elections_note_candidate(sim);
    }
    return answers;
}

static void offer_leadership(fl_visit *visit, int slot, int reason) {
    if (visit->state->leader == FL_NO_SLOT && !fl_ask(visit, misses_election, slot)) {
        fl_elect_for_leaderless(visit, (fl_reason)reason, slot);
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
    if (!broker->clean_exit && (sim->with_elr || sim->leaderless)) {
        leave_elrs(sim, node);
    }
}

static void unfence(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    fl_emit(sim, FL_EVENT_UNFENCE, FL_REASON_NONE, node);
    /* An unfencing holds an election for every partition without a leader, not only for the broker's own. */
    if (sim->election_pending && broker->fresh_dirs) {
        fl_elect_all_leaderless(sim);
    }
    broker->fenced = false;
    broker->phase = broker->phase == FL_READY ? FL_SERVING : broker->phase;
    fl_update_traits(sim, node);
    fl_run_broker_errand(sim, node, (fl_errand){.rules = offer_leadership, .variant = FL_REASON_UNFENCED});
    if (sim->election_pending && !broker->fresh_dirs) {
        fl_elect_all_leaderless(sim);
    }
    broker->fresh_dirs = 0;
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
