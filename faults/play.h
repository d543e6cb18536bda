/* play.h: moves a cluster and its faults on together. When both are due at once, the cluster moves first. */
#pragma once

#include "faults/agenda.h"

static inline fl_time fl_play_next(const fl_agenda *agenda) {
    return fl_min(fl_sim_next(agenda->sim), fl_timers_next(&agenda->timers));
}

/* Does what is due at fl_play_next, which must not be FL_NEVER. */
void fl_play_step(fl_agenda *agenda);
