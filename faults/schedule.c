#include "faults/schedule.h"

#include "faults/effects.h"
#include "faults/rolling_restart.h"
#include "sim/admin.h"

static void plan_random(fl_agenda *agenda, const fl_task *task, fl_time from) {
    fl_time gap = fl_task_time(agenda, task, &agenda->faults[task->fault].mtbf, FL_FOR_GAP, 0);
    fl_agenda_add(agenda, from + fl_max(gap, 1), task);
}

void fl_schedule_fault(fl_agenda *agenda, int32_t index) {
    const fl_fault *fault = &agenda->faults[index];
    bool each = fault->target.pick == FL_PICK_EACH && fault->kind < FL_FAULT_ROLLING_RESTART;
    for (int32_t i = 0; i < (each ? fault->target.member_count : 1); i++) {
        fl_task task = {.kind = FL_TASK_OCCUR, .fault = index, .cause = {FL_NO_CAUSE, index}};
        if (each) {
            task.member = fault->target.members[i];
            task.key = fl_member_key(agenda->cluster, fault->target.scope, task.member);
        }
        if (fault->random) {
            plan_random(agenda, &task, 0);
        } else {
            fl_agenda_add(agenda, fault->at, &task);
        }
    }
}

static void reach(fl_agenda *agenda, const fl_task *occurrence, fl_scope scope, int32_t member) {
    if (member == FL_NO_NODE) {
        return;
    }
    fl_task task = *occurrence;
    task.kind = FL_TASK_STRIKE;
    task.member = member;
    task.detail = (int32_t)scope;
    const fl_distribution *spread = &agenda->faults[task.fault].spread;
    fl_time delay = fl_task_time(agenda, &task, spread, FL_FOR_SPREAD, fl_member_key(agenda->cluster, scope, member));
    if (delay) {
        agenda->in_effect++;
        fl_agenda_add(agenda, fl_sim_now(agenda->sim) + delay, &task);
    } else {
        fl_strike(agenda, &task, scope);
    }
}

/* Selection sampling: each set of `count` members is as likely. */
static void reach_random(fl_agenda *agenda, const fl_task *task, const fl_target *target) {
    if (target->count == 1) {
        double draw = fl_task_uniform(agenda, task, FL_FOR_MEMBER, 0);
        reach(agenda, task, target->scope, target->members[(int32_t)(draw * target->member_count)]);
        return;
    }
    for (int32_t i = 0, wanted = target->count; wanted > 0; i++) {
        if (fl_task_uniform(agenda, task, FL_FOR_MEMBER, (uint64_t)i) * (target->member_count - i) < wanted) {
            reach(agenda, task, target->scope, target->members[i]);
            wanted--;
        }
    }
}

static void reach_target(fl_agenda *agenda, const fl_task *task) {
    const fl_target *target = &agenda->faults[task->fault].target;
    switch (target->pick) {
    case FL_PICK_ALL:
        for (int32_t i = 0; i < target->member_count; i++) {
            reach(agenda, task, target->scope, target->members[i]);
        }
        break;
    case FL_PICK_EACH:
        reach(agenda, task, target->scope, task->member);
        break;
    case FL_PICK_RANDOM:
        reach_random(agenda, task, target);
        break;
    case FL_PICK_ACTIVE:
        reach(agenda, task, FL_SCOPE_NODE, fl_active_controller(agenda->sim));
        break;
    case FL_PICK_LEADER_OF:
        reach(agenda, task, FL_SCOPE_NODE, fl_leader_of(agenda->sim, target->partition));
    }
}

void fl_occur(fl_agenda *agenda, const fl_task *task) {
    const fl_fault *fault = &agenda->faults[task->fault];
    fl_task current = *task;
    if (fault->kind < FL_FAULT_ROLLING_RESTART) {
        current.duration = fl_task_time(agenda, task, &fault->duration, FL_FOR_DURATION, 0);
        reach_target(agenda, &current);
    } else if (fault->kind == FL_FAULT_ROLLING_RESTART) {
        fl_roll_begin(agenda, task);
    } else {
        current.kind = FL_TASK_ACT;
        *FL_PUSH(agenda->waiting) = current;
    }
    fl_task next = *task;
    next.occurrence++;
    fl_time now = fl_sim_now(agenda->sim);
    if (fault->random) {
        plan_random(agenda, &next, now + current.duration);
    } else if (fault->every) {
        fl_agenda_add(agenda, now + fault->every, &next);
    }
}
