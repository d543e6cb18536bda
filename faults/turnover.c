#include "faults/turnover.h"

#include "sim/controller/admin.h"
#include "sim/node/process.h"

bool fl_is_present(const fl_sim *sim, int32_t node) {
    return !sim->nodes[fl_incumbent(sim, node)].absent;
}

fl_slot_set fl_slots_with_twin(const fl_cluster *cluster, int32_t node, const fl_held_replica *held) {
    int32_t twin = fl_twin_of(cluster, node);
    return fl_slot_bit(held->slot) | (twin == node ? 0 : fl_slot_bit(fl_slot_on(cluster, held->partition, twin)));
}

fl_slot_list fl_incumbent_replicas(const fl_sim *sim, fl_move move) {
    fl_slot_list replicas = 0;
    for (fl_slot_list left = move.replicas; left; left = fl_list_rest(left)) {
        int32_t node = fl_slot_node(sim->cluster, move.partition, fl_list_first(left));
        if (!fl_is_present(sim, node)) {
            return 0;
        }
        replicas = fl_list_append(replicas, fl_slot_on(sim->cluster, move.partition, fl_incumbent(sim, node)));
    }
    return replicas;
}

/* It builds on any reassignment that is under way. Kafka takes one for a partition with no leader too, but it cannot
 * end before there is a leader to copy from. */
static void hand_over(fl_sim *sim, int32_t partition, int32_t from, int32_t to, double throttle) {
    const fl_cluster *cluster = sim->cluster;
    const fl_partition_state *state = &sim->partitions[partition].state;
    fl_slot_list target = fl_list_filter(state->replicas, state->assigned & ~state->removing);
    fl_move move = {.partition = partition};
    for (fl_slot_list left = target; left; left = fl_list_rest(left)) {
        int slot = fl_list_first(left);
        int32_t holder = fl_original_of(cluster, fl_slot_node(cluster, partition, slot));
        if (holder == from) {
            slot = fl_slot_on(cluster, partition, fl_incumbent(sim, to));
        } else if (holder == to) {
            return;
        }
        if (!fl_set_has(fl_list_set(move.replicas), slot)) { /* A cancelled move can leave both twins listed. */
            move.replicas = fl_list_append(move.replicas, slot);
        }
    }
    if (move.replicas != target && fl_is_present(sim, to)) {
        fl_admin_reassign(sim, move, throttle);
    }
}

static void hand_over_planned(fl_agenda *agenda, const fl_fault *fault) {
    for (int32_t i = 0; i < fault->resize.handover_count; i++) {
        const fl_handover *next = &fault->resize.handovers[i];
        hand_over(agenda->sim, next->partition, next->from, next->to, fault->reassign.throttle);
    }
}

static void wait_for(fl_agenda *agenda, fl_task_kind kind, const fl_fault *fault, int32_t node) {
    *FL_PUSH(agenda->waiting) = (fl_task){
        .kind = kind, .fault = (int32_t)(fault - agenda->faults), .member = node, .cause = agenda->sim->cause};
}

void fl_await_replacement(fl_agenda *agenda, const fl_task *ending) {
    int32_t node = ending->member;
    bool awaited = false;
    for (size_t i = 0; i < agenda->waiting.count; i++) {
        awaited |= agenda->waiting.items[i].kind == FL_TASK_REPLACE && agenda->waiting.items[i].member == node;
    }
    if (!awaited && fl_twin_of(agenda->cluster, node) != node) {
        fl_process_hold(agenda->sim, node);
        wait_for(agenda, FL_TASK_REPLACE, &agenda->faults[ending->fault], node);
    }
}

void fl_add_brokers(fl_agenda *agenda, const fl_fault *fault) {
    fl_cause cause = agenda->sim->cause;
    agenda->resizing = true;
    wait_for(agenda, FL_TASK_JOIN, fault, FL_NO_NODE);
    for (int32_t i = 0; i < fault->resize.broker_count; i++) {
        agenda->sim->cause = cause;
        fl_process_join(agenda->sim, fault->resize.brokers[i]);
    }
}

void fl_remove_brokers(fl_agenda *agenda, const fl_fault *fault) {
    hand_over_planned(agenda, fault);
    for (int32_t i = 0; i < fault->resize.broker_count; i++) {
        wait_for(agenda, FL_TASK_DRAIN, fault, fault->resize.brokers[i]);
    }
}

static bool is_named_in_metadata(const fl_sim *sim, int32_t node) {
    FL_EACH_HELD(held, &sim->holdings, node) {
        const fl_partition_state *state = &sim->partitions[held->partition].state;
        if (fl_set_has(state->assigned | state->elr | fl_slot_bit(state->last_known_leader), held->slot)) {
            return true;
        }
    }
    return false;
}

bool fl_names_retired_broker(const fl_sim *sim) {
    bool named = false;
    for (int32_t node = 0; !named && node < sim->cluster->broker_count; node++) {
        named = sim->nodes[node].absent && is_named_in_metadata(sim, node);
    }
    return named;
}

/* If the last replacement has yet to end, the twin's id is not free, and the broker starts again under its own. */
static void replace(fl_agenda *agenda, const fl_task *task) {
    fl_sim *sim = agenda->sim;
    int32_t node = task->member, twin = fl_twin_of(agenda->cluster, node);
    if (!sim->nodes[node].absent && !is_named_in_metadata(sim, twin)) {
        fl_process_retire(sim, node);
        fl_process_join(sim, twin);
    }
    fl_process_release(sim, node);
    wait_for(agenda, FL_TASK_JOIN, &agenda->faults[task->fault], fl_original_of(agenda->cluster, node));
}

/* A task with no member is of brokers that are added, and any other of a replacement. */
static bool have_joined(const fl_agenda *agenda, const fl_task *task) {
    const fl_fault *fault = &agenda->faults[task->fault];
    bool added = task->member == FL_NO_NODE, all = true;
    for (int32_t i = 0; i < (added ? fault->resize.broker_count : 1); i++) {
        const fl_sim *sim = agenda->sim;
        const fl_broker *broker = &sim->nodes[fl_incumbent(sim, added ? fault->resize.brokers[i] : task->member)];
        all &= broker->phase >= FL_SERVING || broker->absent;
    }
    return all;
}

static void move_replicas(fl_agenda *agenda, const fl_task *task) {
    const fl_fault *fault = &agenda->faults[task->fault];
    if (task->member == FL_NO_NODE) {
        hand_over_planned(agenda, fault);
        agenda->resizing = false;
        return;
    }
    FL_EACH_HELD(held, &agenda->sim->holdings, task->member) {
        hand_over(agenda->sim, held->partition, task->member, task->member, fault->reassign.throttle);
    }
}

/* This is asked after every step of the model, so it begins with the replica that was last in the way. */
static bool is_drained(const fl_sim *sim, fl_task *task) {
    const fl_holdings *holdings = &sim->holdings;
    int32_t count = fl_held_count(holdings, task->member);
    for (int32_t looked = 0; looked < count; looked++) {
        const fl_held_replica *held = &holdings->replicas[holdings->first[task->member] + task->looked_at.replica];
        if (sim->partitions[held->partition].state.assigned & fl_slots_with_twin(sim->cluster, task->member, held)) {
            return false;
        }
        task->looked_at.replica = (task->looked_at.replica + 1) % count;
    }
    return true;
}

static bool is_ready(const fl_agenda *agenda, fl_task *task) {
    switch (task->kind) {
    case FL_TASK_REPLACE:
        return agenda->sim->nodes[task->member].holds == 1 + agenda->sim->nodes[task->member].absent;
    case FL_TASK_JOIN:
        return have_joined(agenda, task);
    case FL_TASK_MOVE:
        return fl_active_controller(agenda->sim) != FL_NO_NODE;
    default:
        return is_drained(agenda->sim, task);
    }
}

bool fl_turnover_resume(fl_agenda *agenda, fl_task *task) {
    fl_sim *sim = agenda->sim;
    if (!is_ready(agenda, task)) {
        return false;
    }
    if (task->kind == FL_TASK_JOIN) {
        task->kind = FL_TASK_MOVE;
        fl_agenda_add(agenda, sim->now + agenda->faults[task->fault].replacement.delay, task);
        return true;
    }
    fl_sim_begin(sim, sim->now, task->cause);
    if (task->kind == FL_TASK_REPLACE) {
        replace(agenda, task);
    } else if (task->kind == FL_TASK_MOVE) {
        move_replicas(agenda, task);
    } else {
        fl_process_retire(sim, fl_incumbent(sim, task->member));
    }
    fl_sim_end(sim);
    return true;
}
