/* isolate.c: one cut lies around the whole member, so that a rack keeps its own links. */
#include "faults/agenda.h"
#include "sim/node/network.h"

static void begin(fl_agenda *agenda, fl_task *task) {
    const fl_fault *fault = &agenda->faults[task->fault];
    if (fault->isolate.named) {
        fl_network_part(agenda->sim, (fl_scope)task->detail, task->member, fault->isolate.named);
    } else {
        fl_network_cut(agenda->sim, (fl_scope)task->detail, task->member, fault->isolate.from, 1);
    }
}

static void end(fl_agenda *agenda, const fl_task *task) {
    const fl_fault *fault = &agenda->faults[task->fault];
    if (fault->isolate.named) {
        fl_network_rejoin(agenda->sim, (fl_scope)task->detail, task->member, fault->isolate.named);
    } else {
        fl_network_cut(agenda->sim, (fl_scope)task->detail, task->member, fault->isolate.from, -1);
    }
}

const fl_fault_type fl_isolate_type = {
    .name = "isolate", .has_target = true, .has_length = true, .surrounds = true, .begin = begin, .end = end};
