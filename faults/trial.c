#include "faults/trial.h"

#include <stdlib.h>
#include <string.h>

#include "faults/effects.h"
#include "faults/rolling_restart.h"
#include "faults/schedule.h"

struct fl_trial {
    fl_agenda agenda;
    int32_t fault_count;
};

fl_trial *fl_trial_new(const fl_cluster *cluster, const fl_fault *faults, int32_t fault_count) {
    fl_trial *trial = fl_allocate(1, sizeof *trial);
    fl_agenda *agenda = &trial->agenda;
    trial->fault_count = fault_count;
    agenda->cluster = cluster;
    agenda->faults = faults;
    agenda->purposes = fl_allocate((size_t)fault_count, sizeof *agenda->purposes);
    agenda->rolling = fl_allocate((size_t)fault_count, sizeof *agenda->rolling);
    bool power_may_fail = false;
    for (int32_t i = 0; i < fault_count; i++) {
        agenda->purposes[i] = fl_purpose(faults[i].name);
        power_may_fail |= faults[i].enabled && faults[i].kind == FL_FAULT_POWER_LOSS;
    }
    agenda->sim = fl_sim_new(cluster, power_may_fail);
    return trial;
}

void fl_trial_free(fl_trial *trial) {
    if (trial) {
        fl_sim_free(trial->agenda.sim);
        fl_agenda_free(&trial->agenda);
        free(trial->agenda.purposes);
        free(trial->agenda.rolling);
        free(trial);
    }
}

static void do_next_task(fl_agenda *agenda) {
    fl_time due = fl_timers_next(&agenda->timers);
    fl_task task = fl_agenda_pop(agenda);
    fl_sim_begin(agenda->sim, due, task.cause);
    if (task.kind == FL_TASK_OCCUR) {
        fl_occur(agenda, &task);
    } else if (task.kind == FL_TASK_STRIKE) {
        agenda->in_effect--;
        fl_strike(agenda, &task, (fl_scope)task.detail);
    } else if (task.kind == FL_TASK_RECOVER) {
        fl_recover(agenda, &task);
    } else {
        fl_roll_on(agenda, &task);
    }
    fl_sim_end(agenda->sim);
}

static void retry_waiting(fl_agenda *agenda) {
    size_t kept = 0;
    for (size_t i = 0; i < agenda->waiting.count; i++) {
        fl_task task = agenda->waiting.items[i];
        if (!(task.kind == FL_TASK_ACT ? fl_act(agenda, &task) : fl_roll_resume(agenda, &task))) {
            agenda->waiting.items[kept++] = task;
        }
    }
    agenda->waiting.count = kept;
}

const fl_outcome *fl_trial_run(fl_trial *trial, const fl_trial_request *request) {
    fl_agenda *agenda = &trial->agenda;
    fl_recording recording = {request->record, request->outages, request->sink, request->observer,
                              request->sink_context};
    fl_sim_reset(agenda->sim, request->stream, &recording);
    fl_agenda_clear(agenda);
    agenda->stream = request->stream;
    memset(agenda->rolling, 0, (size_t)trial->fault_count * sizeof *agenda->rolling);
    for (int32_t i = 0; i < trial->fault_count; i++) {
        if (agenda->faults[i].enabled) {
            fl_schedule_fault(agenda, i);
        }
    }
    /* When both are due at once, the cluster moves before the faults. */
    for (;;) {
        fl_time cluster_due = fl_sim_next(agenda->sim);
        fl_time faults_due = fl_timers_next(&agenda->timers);
        if (fl_min(cluster_due, faults_due) >= request->duration) {
            return fl_sim_finish(agenda->sim, request->duration);
        }
        if (request->cancel && atomic_load_explicit(request->cancel, memory_order_relaxed)) {
            return fl_sim_finish(agenda->sim, fl_sim_now(agenda->sim));
        }
        if (cluster_due <= faults_due) {
            fl_sim_step(agenda->sim);
        } else {
            do_next_task(agenda);
        }
        retry_waiting(agenda);
    }
}
