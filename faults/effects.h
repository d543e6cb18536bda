/* effects.h: begins and ends a fault on the nodes that it reaches, as its kind says. */
#pragma once

#include "faults/agenda.h"

/* Begins the task's fault now on its member, a node, rack or zone as `scope` says, and plans its end. */
void fl_strike(fl_agenda *agenda, const fl_task *task, fl_scope scope);

/* Whether `never_back` picks this member. */
bool fl_stays_down(const fl_agenda *agenda, const fl_task *task, uint64_t member_key);

/* How long after the task's duration this member is back: its stagger or, if it stays down, the time until it is
 * replaced, which may be FL_NEVER. */
fl_time fl_delay_of_return(const fl_agenda *agenda, const fl_task *task, uint64_t member_key);

/* Handles FL_TASK_RECOVER. */
void fl_recover(fl_agenda *agenda, const fl_task *task);

/* Carries out an operator's request, unless there is no controller to ask. */
bool fl_act(fl_agenda *agenda, const fl_task *task);
