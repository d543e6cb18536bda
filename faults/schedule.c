#include "faults/schedule.h"

#include "faults/effects.h"
#include "faults/kinds/rolling_restart.h"
#include "sim/controller/admin.h"

static fl_time after_gap(const fl_agenda *agenda, const fl_task *task, fl_time from) {
    return from + fl_max(fl_task_time(agenda, task, &agenda->faults[task->fault].mtbf, FL_FOR_GAP, 0), 1);
}

static bool picks_each(const fl_fault *fault) {
    return fault->target.pick == FL_PICK_EACH && fl_has_duration(fault);
}

int32_t fl_schedule_count(const fl_fault *fault) {
    return picks_each(fault) ? fault->target.member_count : 1;
}

bool fl_picks_one(const fl_fault *fault) {
    const fl_target *target = &fault->target;
    return picks_each(fault) || (fl_has_duration(fault) && target->pick == FL_PICK_RANDOM && target->count == 1);
}

fl_occurrence fl_first_occurrence(const fl_agenda *agenda, int32_t fault, int32_t schedule) {
    const fl_fault *own = &agenda->faults[fault];
    fl_task task = {.kind = FL_TASK_OCCUR, .fault = fault, .cause = {FL_NO_CAUSE, fault}};
    if (picks_each(own)) {
        task.member = own->target.members[schedule];
        task.key = fl_member_key(agenda->cluster, own->target.scope, task.member);
    }
    return (fl_occurrence){own->random ? after_gap(agenda, &task, 0) : own->at, task};
}

fl_occurrence fl_next_occurrence(const fl_agenda *agenda, const fl_occurrence *last) {
    const fl_fault *fault = &agenda->faults[last->task.fault];
    fl_task task = last->task;
    task.occurrence++;
    if (fault->random) {
        return (fl_occurrence){after_gap(agenda, &task, last->start + last->task.duration), task};
    }
    return (fl_occurrence){fault->every ? last->start + fault->every : FL_NEVER, task};
}

void fl_draw_fault(const fl_agenda *agenda, fl_task *task) {
    const fl_fault *fault = &agenda->faults[task->fault];
    if (fl_has_duration(fault)) {
        task->duration = fl_task_time(agenda, task, &fault->duration, FL_FOR_DURATION, 0);
    }
    if (fl_picks_one(fault) && !picks_each(fault)) {
        double draw = fl_task_uniform(agenda, task, FL_FOR_MEMBER, 0);
        task->member = fault->target.members[(int32_t)(draw * fault->target.member_count)];
    }
}

static bool is_targeted(const fl_fault *fault, const fl_task *task, int32_t member) {
    if (fl_picks_one(fault)) {
        return member == task->member;
    }
    bool listed = fault->target.pick == FL_PICK_ACTIVE || fault->target.pick == FL_PICK_LEADER_OF;
    for (int32_t i = 0; !listed && i < fault->target.member_count; i++) {
        listed = fault->target.members[i] == member;
    }
    return listed;
}

bool fl_may_reach(const fl_agenda *agenda, const fl_task *task, int32_t node) {
    const fl_fault *fault = &agenda->faults[task->fault];
    return is_targeted(fault, task, fl_node_within(agenda->cluster, node, fault->target.scope));
}

bool fl_leaves_any_down(const fl_agenda *agenda, const fl_task *task) {
    bool any = false;
    for (int32_t node = 0; node < agenda->cluster->node_count && !any; node++) {
        any = fl_may_reach(agenda, task, node) &&
              fl_stays_down(agenda, task, fl_member_key(agenda->cluster, FL_SCOPE_NODE, node));
    }
    return any;
}

fl_time fl_longest_delay(const fl_agenda *agenda, const fl_task *task, bool *for_good) {
    const fl_cluster *cluster = agenda->cluster;
    const fl_fault *fault = &agenda->faults[task->fault];
    if (fault->spread.kind == FL_FIXED && fault->stagger.kind == FL_FIXED && fault->never_back == 0) {
        return fl_quantile(&fault->spread, 0.5) + fl_quantile(&fault->stagger, 0.5);
    }
    fl_scope scope = fault->target.scope;
    fl_time longest = 0;
    for (int32_t node = 0; node < cluster->node_count; node++) {
        if (fl_may_reach(agenda, task, node)) {
            uint64_t member = fl_member_key(cluster, scope, fl_node_within(cluster, node, scope));
            uint64_t own = fl_type_of(fault)->surrounds ? member : fl_member_key(cluster, FL_SCOPE_NODE, node);
            fl_time back = fl_delay_of_return(agenda, task, own);
            *for_good |= back >= FL_NEVER;
            longest = fl_max(longest, fl_task_time(agenda, task, &fault->spread, FL_FOR_SPREAD, member) +
                                          (back < FL_NEVER ? back : 0));
        }
    }
    return longest;
}

void fl_schedule_fault(fl_agenda *agenda, int32_t fault) {
    for (int32_t schedule = 0; schedule < fl_schedule_count(&agenda->faults[fault]); schedule++) {
        const fl_occurrence first = fl_first_occurrence(agenda, fault, schedule);
        fl_agenda_add(agenda, first.start, &first.task);
    }
}

void fl_schedule_once(fl_agenda *agenda, const fl_occurrence *occurrence) {
    fl_task task = occurrence->task;
    task.kind = FL_TASK_BEGIN;
    fl_agenda_add(agenda, occurrence->start, &task);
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
        fl_agenda_add(agenda, fl_sim_now(agenda->sim) + delay, &task);
    } else {
        fl_strike(agenda, &task, scope);
    }
}

/* Selection sampling: each set of `count` members is as likely. */
static void reach_random(fl_agenda *agenda, const fl_task *task, const fl_target *target) {
    if (target->count == 1) {
        reach(agenda, task, target->scope, task->member);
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

void fl_begin_fault(fl_agenda *agenda, const fl_task *task) {
    const fl_fault *fault = &agenda->faults[task->fault];
    if (fl_has_duration(fault)) {
        reach_target(agenda, task);
    } else if (fault->kind == FL_FAULT_ROLLING_RESTART) {
        fl_roll_begin(agenda, task);
    } else {
        fl_task action = *task;
        action.kind = FL_TASK_ACT;
        *FL_PUSH(agenda->waiting) = action;
    }
}

void fl_occur(fl_agenda *agenda, const fl_task *task) {
    fl_occurrence current = {fl_sim_now(agenda->sim), *task};
    fl_draw_fault(agenda, &current.task);
    fl_begin_fault(agenda, &current.task);
    const fl_occurrence next = fl_next_occurrence(agenda, &current);
    fl_agenda_add(agenda, next.start, &next.task);
}
