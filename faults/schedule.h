/* schedule.h: when each fault occurs, and whom it picks. */
#pragma once

#include "faults/agenda.h"

/* Plans the fault's first occurrence: one for each member if it picks `each`, and otherwise one. */
void fl_schedule_fault(fl_agenda *agenda, int32_t fault);

/* Handles FL_TASK_OCCUR: begins the fault, and plans its next occurrence. */
void fl_occur(fl_agenda *agenda, const fl_task *task);
