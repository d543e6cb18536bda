#include "faults/kinds/rolling_restart.h"

#include "faults/effects.h"
#include "faults/turnover.h"
#include "sim/measure/events.h"
#include "sim/metadata/min_isr.h"

/* What a wait is for: a replica, or a node that is not yet serving, or nothing. */
typedef struct {
    int32_t node, partition;
    int slot;
} obstacle;

/* Followers take a fetch to rejoin, and whoever rolls polls for that. */
static const uint32_t longest_notice = FL_SECOND;

static const obstacle none = {FL_NO_NODE, FL_NO_PARTITION, FL_NO_SLOT};

/* Of the task's batch, as places in the target's order. */
static int32_t first_place(const fl_fault *fault, const fl_task *task) {
    return task->member ? fault->rolling_restart.batch_ends[task->member - 1] : 0;
}

static int32_t batch_size(const fl_fault *fault, const fl_task *task) {
    return fault->rolling_restart.batch_ends[task->member] - first_place(fault, task);
}

static bool fails_gate(const fl_sim *sim, const fl_fault *fault, const fl_task *task, int32_t index) {
    const fl_partition *partition = &sim->partitions[index];
    fl_slot_set stopping = 0;
    FL_EACH_SLOT(slot, partition->state.isr) {
        int32_t node = fl_original_of(sim->cluster, fl_slot_node(sim->cluster, index, (int)slot));
        bool in_batch = fault->rolling_restart.batch_of[node] == task->member;
        stopping |= in_batch ? fl_slot_bit((int)slot) : 0;
    }
    return !fl_can_spare(&partition->state, &sim->topics[partition->topic].config, sim->rules, stopping);
}

static fl_slot_set in_the_way(const fl_sim *sim, const fl_fault *fault, const fl_task *task, int32_t index,
                              fl_slot_set among) {
    const fl_partition *partition = &sim->partitions[index];
    if (fault->rolling_restart.ignored && fault->rolling_restart.ignored[partition->topic]) {
        return 0;
    }
    if (task->kind == FL_TASK_REJOIN) {
        return among & partition->state.assigned & ~partition->state.isr;
    }
    return among & partition->state.isr && fails_gate(sim, fault, task, index) ? among & partition->state.isr : 0;
}

/* This is asked after every step of the model, so it goes on from the replica that was last in the way. */
static obstacle find_replica(const fl_sim *sim, const fl_fault *fault, fl_task *task) {
    const int32_t *nodes = fault->target.members + first_place(fault, task);
    int32_t size = batch_size(fault, task);
    for (int32_t visited = 0; visited <= size; visited++) {
        int32_t node = nodes[task->looked_at.node];
        for (; task->looked_at.replica < fl_held_count(&sim->holdings, node); task->looked_at.replica++) {
            const fl_held_replica *held = &sim->holdings.replicas[sim->holdings.first[node] + task->looked_at.replica];
            FL_EACH_SLOT(slot,
                         in_the_way(sim, fault, task, held->partition, fl_slots_with_twin(sim->cluster, node, held))) {
                return (obstacle){fl_slot_node(sim->cluster, held->partition, (int)slot), held->partition, (int)slot};
            }
        }
        task->looked_at.node = task->looked_at.node + 1 < size ? task->looked_at.node + 1 : 0;
        task->looked_at.replica = 0;
    }
    return none;
}

static obstacle find_obstacle(const fl_sim *sim, const fl_fault *fault, fl_task *task) {
    const int32_t *nodes = fault->target.members + first_place(fault, task);
    for (int32_t i = 0; task->kind == FL_TASK_REJOIN && i < batch_size(fault, task); i++) {
        int32_t node = fl_incumbent(sim, nodes[i]);
        if (sim->nodes[node].phase != FL_SERVING && !sim->nodes[node].absent) {
            return (obstacle){node, FL_NO_PARTITION, FL_NO_SLOT};
        }
    }
    return find_replica(sim, fault, task);
}

static void report(fl_sim *sim, fl_event_kind kind, obstacle found) {
    if (found.partition == FL_NO_PARTITION) {
        fl_emit(sim, kind, FL_REASON_NONE, found.node);
        return;
    }
    fl_visit visit;
    fl_visit_survey(&visit, sim, found.partition);
    fl_emit_partition(&visit, kind, FL_REASON_NONE, found.slot, 0);
}

static void finish(fl_agenda *agenda, const fl_task *task, fl_event_kind how, obstacle found) {
    report(agenda->sim, how, found);
    agenda->rolling[task->fault] = false;
}

/* A waiting task's `duration` is the time at which it gives up. */
static void begin_wait(fl_agenda *agenda, fl_task task, fl_time from) {
    task.duration = fl_min(fl_min(from, FL_NEVER) + agenda->faults[task.fault].rolling_restart.give_up, FL_NEVER);
    *FL_PUSH(agenda->waiting) = task;
    task.kind = FL_TASK_WAKE;
    fl_agenda_add(agenda, task.duration, &task);
}

static void plan_batch(fl_agenda *agenda, fl_task task, int32_t batch, fl_time due) {
    task.kind = FL_TASK_ROLL;
    task.member = batch;
    task.looked_at.node = task.looked_at.replica = 0;
    fl_agenda_add(agenda, due, &task);
}

static void stop_batch(fl_agenda *agenda, fl_task task) {
    const fl_fault *fault = &agenda->faults[task.fault];
    const int32_t *nodes = fault->target.members + first_place(fault, &task);
    task.duration = fl_task_time(agenda, &task, &fault->duration, FL_FOR_DURATION, (uint64_t)nodes[0] + 1);
    for (int32_t i = 0; i < batch_size(fault, &task); i++) {
        fl_task stop = task;
        stop.member = nodes[i];
        fl_strike(agenda, &stop, FL_SCOPE_NODE);
    }
    fl_time end = fl_sim_now(agenda->sim) + task.duration;
    if (fault->rolling_restart.wait_for_isr) {
        task.kind = FL_TASK_REJOIN;
        begin_wait(agenda, task, end);
    } else {
        plan_batch(agenda, task, task.member + 1, end + fault->rolling_restart.delay);
    }
}

void fl_roll_begin(fl_agenda *agenda, const fl_task *occurrence) {
    if (!agenda->rolling[occurrence->fault]) {
        agenda->rolling[occurrence->fault] = true;
        fl_task task = *occurrence;
        task.member = 0;
        fl_roll_on(agenda, &task);
    }
}

static bool is_absent(const fl_sim *sim, const fl_fault *fault, const fl_task *task) {
    bool absent = true;
    for (int32_t i = 0; absent && i < batch_size(fault, task); i++) {
        absent = !fl_is_present(sim, fault->target.members[first_place(fault, task) + i]);
    }
    return absent;
}

void fl_roll_on(fl_agenda *agenda, const fl_task *task) {
    const fl_fault *fault = &agenda->faults[task->fault];
    fl_task batch = *task;
    while (batch.member < fault->rolling_restart.batch_count && is_absent(agenda->sim, fault, &batch)) {
        batch.member++;
    }
    if (batch.member == fault->rolling_restart.batch_count) {
        finish(agenda, task, FL_EVENT_ROLL_DONE, none);
        return;
    }
    batch.kind = FL_TASK_GATE;
    obstacle found = fault->rolling_restart.gated ? find_obstacle(agenda->sim, fault, &batch) : none;
    if (found.node == FL_NO_NODE) {
        stop_batch(agenda, batch);
    } else {
        report(agenda->sim, FL_EVENT_ROLL_BLOCKED, found);
        begin_wait(agenda, batch, fl_sim_now(agenda->sim));
    }
}

bool fl_roll_resume(fl_agenda *agenda, fl_task *task) {
    const fl_fault *fault = &agenda->faults[task->fault];
    fl_time now = fl_sim_now(agenda->sim);
    obstacle found = find_obstacle(agenda->sim, fault, task);
    if (found.node == FL_NO_NODE) {
        bool rejoined = task->kind == FL_TASK_REJOIN;
        int32_t node = fault->target.members[first_place(fault, task)];
        fl_time wait = rejoined ? fault->rolling_restart.delay + fl_jitter(agenda->sim, node, now, longest_notice) : 0;
        plan_batch(agenda, *task, task->member + rejoined, now + wait);
        return true;
    }
    if (now < task->duration) {
        return false;
    }
    fl_sim_begin(agenda->sim, now, task->cause);
    finish(agenda, task, FL_EVENT_ROLL_ABANDONED, found);
    fl_sim_end(agenda->sim);
    return true;
}

static void stop(fl_agenda *agenda, fl_task *task) {
    fl_fault_types[FL_FAULT_STOP]->begin(agenda, task);
}

static void start(fl_agenda *agenda, const fl_task *task) {
    fl_fault_types[FL_FAULT_STOP]->end(agenda, task);
}

const fl_fault_type fl_rolling_restart_type = {
    .name = "rolling_restart", .has_target = true, .restarts = true, .begin = stop, .end = start};
