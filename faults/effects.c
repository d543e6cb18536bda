#include "faults/effects.h"

#include "faults/turnover.h"
#include "sim/controller/admin.h"
#include "sim/measure/events.h"
#include "sim/node/disks.h"
#include "sim/node/process.h"

bool fl_stays_down(const fl_agenda *agenda, const fl_task *task, uint64_t member_key) {
    double chance = agenda->faults[task->fault].never_back;
    return chance > 0 && fl_task_uniform(agenda, task, FL_FOR_RETURN, member_key) < chance;
}

fl_time fl_delay_of_return(const fl_agenda *agenda, const fl_task *task, uint64_t member_key) {
    const fl_fault *fault = &agenda->faults[task->fault];
    if (fl_stays_down(agenda, task, member_key)) {
        return fl_task_time(agenda, task, &fault->replacement.after, FL_FOR_REPLACEMENT, member_key);
    }
    return fl_task_time(agenda, task, &fault->stagger, FL_FOR_STAGGER, member_key);
}

static void plan_end(fl_agenda *agenda, fl_task *end, fl_scope scope) {
    fl_time delay = fl_delay_of_return(agenda, end, fl_member_key(agenda->cluster, scope, end->member));
    end->kind = FL_TASK_RECOVER;
    fl_agenda_add(agenda, fl_sim_now(agenda->sim) + end->duration + delay, end);
}

/* The nodes in a member of a target, one by one; FL_NO_NODE starts and ends the walk. */
static int32_t next_node(const fl_cluster *cluster, fl_scope scope, int32_t member, int32_t after) {
    if (scope == FL_SCOPE_NODE) {
        return after == FL_NO_NODE ? member : FL_NO_NODE;
    }
    for (int32_t node = after + 1; node < cluster->node_count; node++) {
        if (fl_node_within(cluster, node, scope) == member) {
            return node;
        }
    }
    return FL_NO_NODE;
}

#define EACH_NODE(node, cluster, scope, member)                                              \
    for (int32_t node = next_node(cluster, scope, member, FL_NO_NODE); (node) != FL_NO_NODE; \
         (node) = next_node(cluster, scope, member, node))

void fl_strike(fl_agenda *agenda, const fl_task *task, fl_scope scope) {
    fl_sim *sim = agenda->sim;
    const fl_fault_type *type = fl_type_of(&agenda->faults[task->fault]);
    fl_task end = *task;
    int32_t member = end.member = scope == FL_SCOPE_NODE ? fl_incumbent(sim, task->member) : task->member;
    bool struck = false;
    EACH_NODE(node, agenda->cluster, scope, member) {
        if (sim->nodes[node].absent || (type->brokers_only && !fl_is_broker(sim, node))) {
            continue;
        }
        struck = true;
        sim->cause = task->cause;
        fl_emit(sim, FL_EVENT_FAULT, FL_REASON_NONE, node);
        end.cause = sim->cause;
        if (sim->now + task->duration >= agenda->strikes[node].until) {
            agenda->strikes[node] = (fl_last_strike){sim->now + task->duration, task->fault};
        }
        if (!type->surrounds) {
            end.member = node;
            type->begin(agenda, &end);
            plan_end(agenda, &end, FL_SCOPE_NODE);
        }
    }
    if (type->surrounds && struck) {
        end.detail = (int32_t)scope;
        type->begin(agenda, &end);
        plan_end(agenda, &end, scope);
    }
}

void fl_recover(fl_agenda *agenda, const fl_task *task) {
    fl_sim *sim = agenda->sim;
    const fl_fault *fault = &agenda->faults[task->fault];
    const fl_fault_type *type = fl_type_of(fault);
    fl_scope scope = type->surrounds ? (fl_scope)task->detail : FL_SCOPE_NODE;
    EACH_NODE(node, agenda->cluster, scope, task->member) {
        if (scope == FL_SCOPE_NODE || !sim->nodes[node].absent) {
            sim->cause = task->cause;
            fl_emit(sim, FL_EVENT_RECOVERY, FL_REASON_NONE, node);
        }
    }
    bool written_off = fl_stays_down(agenda, task, fl_member_key(agenda->cluster, scope, task->member));
    if (written_off) {
        fl_emit(sim, FL_EVENT_WRITTEN_OFF, FL_REASON_NONE, task->member);
        fl_lose_disks(sim, task->member);
    } else if (fault->seen_back) {
        fl_process_skip_startup(sim, task->member);
    }
    if (fault->replacement.new_id && (written_off || type->loses_disk)) {
        fl_await_replacement(agenda, task);
    }
    type->end(agenda, task);
}

bool fl_act(fl_agenda *agenda, const fl_task *task) {
    fl_sim *sim = agenda->sim;
    const fl_fault *fault = &agenda->faults[task->fault];
    const fl_fault_type *type = fl_type_of(fault);
    bool asks_cluster = !type->needs_controller || type->needs_controller(fault);
    bool gets_through = type->resizes ? fl_active_controller(sim) != FL_NO_NODE && !agenda->resizing
                                      : fl_admin_gets_through(sim, fault->kind == FL_FAULT_SET);
    if (asks_cluster && !gets_through) {
        return false;
    }
    fl_sim_begin(sim, fl_sim_now(sim), task->cause);
    fl_emit(sim, FL_EVENT_FAULT, FL_REASON_NONE, FL_NO_NODE);
    type->act(agenda, fault);
    fl_sim_end(sim);
    return true;
}
