#include "faults/play.h"

#include "faults/effects.h"
#include "faults/kinds/rolling_restart.h"
#include "faults/schedule.h"
#include "faults/turnover.h"

static void do_next_task(fl_agenda *agenda) {
    fl_time due = fl_timers_next(&agenda->timers);
    fl_task task = fl_agenda_pop(agenda);
    fl_sim_begin(agenda->sim, due, task.cause);
    if (task.kind == FL_TASK_OCCUR) {
        fl_occur(agenda, &task);
    } else if (task.kind == FL_TASK_BEGIN) {
        fl_begin_fault(agenda, &task);
    } else if (task.kind == FL_TASK_STRIKE) {
        fl_strike(agenda, &task, (fl_scope)task.detail);
    } else if (task.kind == FL_TASK_RECOVER) {
        fl_recover(agenda, &task);
    } else if (task.kind == FL_TASK_ROLL) {
        fl_roll_on(agenda, &task);
    } else if (task.kind == FL_TASK_MOVE) {
        *FL_PUSH(agenda->waiting) = task;
    }
    fl_agenda_foretell_cuts(agenda);
    fl_sim_end(agenda->sim);
}

static bool resume(fl_agenda *agenda, fl_task *task) {
    return task->kind == FL_TASK_ACT  ? fl_act(agenda, task)
           : task->kind > FL_TASK_ACT ? fl_turnover_resume(agenda, task)
                                      : fl_roll_resume(agenda, task);
}

/* Returns whether an action was carried out, which may be what a roll waits for. */
static bool retry_waiting(fl_agenda *agenda) {
    bool acted = false;
    size_t kept = 0;
    for (size_t i = 0; i < agenda->waiting.count; i++) {
        fl_task task = agenda->waiting.items[i];
        if (!resume(agenda, &task)) {
            agenda->waiting.items[kept++] = task;
        } else {
            acted |= task.kind >= FL_TASK_ACT;
        }
    }
    agenda->waiting.count = kept;
    return acted;
}

void fl_play_step(fl_agenda *agenda) {
    fl_agenda_foretell_cuts(agenda);
    if (fl_sim_next(agenda->sim) <= fl_timers_next(&agenda->timers)) {
        fl_sim_step(agenda->sim);
    } else {
        do_next_task(agenda);
    }
    while (retry_waiting(agenda)) {
    }
}
