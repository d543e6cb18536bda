/* effects.h: what each kind of fault does to the nodes that it reaches, and how it ends. */
#pragma once

#include "faults/agenda.h"

/* Begins the task's fault now on its member, a node, rack or zone as `scope` says, and plans its end. */
void fl_strike(fl_agenda *agenda, const fl_task *task, fl_scope scope);

/* Handles FL_TASK_RECOVER. */
void fl_recover(fl_agenda *agenda, const fl_task *task);

/* Carries out a reassign, elect or set, unless there is no controller to ask. */
bool fl_act(fl_agenda *agenda, const fl_task *task);
