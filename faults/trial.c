#include "faults/trial.h"

#include <stdlib.h>

#include "faults/play.h"
#include "faults/schedule.h"

struct fl_trial {
    fl_agenda agenda;
};

fl_trial *fl_trial_new(const fl_cluster *cluster, const fl_fault *faults, int32_t fault_count) {
    fl_trial *trial = fl_allocate(1, sizeof *trial);
    trial->agenda = fl_agenda_new(cluster, faults, fault_count);
    return trial;
}

void fl_trial_free(fl_trial *trial) {
    if (trial) {
        fl_agenda_free(&trial->agenda);
        free(trial);
    }
}

fl_recording fl_recording_of(const fl_trial_request *request) {
    return (fl_recording){request->record, request->outages, request->sink, request->observer, request->sink_context};
}

const fl_outcome *fl_trial_run(fl_trial *trial, const fl_trial_request *request) {
    fl_agenda *agenda = &trial->agenda;
    const fl_recording recording = fl_recording_of(request);
    fl_sim_reset(agenda->sim, request->stream, &recording);
    fl_agenda_clear(agenda, request->stream);
    for (int32_t i = 0; i < agenda->fault_count; i++) {
        if (agenda->faults[i].enabled) {
            fl_schedule_fault(agenda, i, 0);
        }
    }
    while (fl_play_next(agenda) < request->duration) {
        if (fl_is_cancelled(request)) {
            return fl_sim_finish(agenda->sim, fl_sim_now(agenda->sim));
        }
        fl_play_step(agenda);
    }
    return fl_sim_finish(agenda->sim, request->duration);
}
