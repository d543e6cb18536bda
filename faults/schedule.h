/* schedule.h: when each fault occurs, and whom it picks. Nothing here depends on what the cluster does, so a whole
 * life's faults can be drawn without playing them. */
#pragma once

#include "faults/agenda.h"

/* One time that a fault comes round. */
typedef struct {
    fl_time start; /* FL_NEVER or later if it does not */
    fl_task task;
} fl_occurrence;

/* How many schedules a fault runs on: one for each member if it picks `each`, and otherwise one. */
int32_t fl_schedule_count(const fl_fault *fault);

/* Whether the fault lasts for its `for`; a rolling restart and an action take as long as they take. */
static inline bool fl_has_duration(const fl_fault *fault) {
    return fl_type_of(fault)->has_length;
}

static inline bool fl_is_at_random(const fl_fault *fault) {
    return fault->enabled && fault->random;
}

/* Whether each occurrence reaches one member, and any as likely. */
bool fl_picks_one(const fl_fault *fault);

/* These say only when. An `mtbf` runs from the end of the last occurrence, so fl_draw_fault comes between them. */
fl_occurrence fl_first_occurrence(const fl_agenda *agenda, int32_t fault, int32_t schedule);
fl_occurrence fl_next_occurrence(const fl_agenda *agenda, const fl_occurrence *last);

/* Draws the task's duration and, if the fault picks one at random, its member. */
void fl_draw_fault(const fl_agenda *agenda, fl_task *task);

/* The most that `spread` and `stagger` add to the drawn task's duration, on any node that it may reach and that
 * comes back. Sets `for_good` if one does not. */
fl_time fl_longest_delay(const fl_agenda *agenda, const fl_task *task, bool *for_good);

/* Whether `never_back` picks any node that the drawn task may reach. */
bool fl_leaves_any_down(const fl_agenda *agenda, const fl_task *task);

/* Whether the drawn task may reach this node. */
bool fl_may_reach(const fl_agenda *agenda, const fl_task *task, int32_t node);

/* Plans the first occurrence on each of the fault's schedules. */
void fl_schedule_fault(fl_agenda *agenda, int32_t fault);

/* Plans a drawn occurrence alone, with none to follow it. */
void fl_schedule_once(fl_agenda *agenda, const fl_occurrence *occurrence);

/* Handles FL_TASK_BEGIN. The task holds the duration and, if the fault picks one, the member. */
void fl_begin_fault(fl_agenda *agenda, const fl_task *task);

/* Handles FL_TASK_OCCUR: begins the fault, and plans its next occurrence. */
void fl_occur(fl_agenda *agenda, const fl_task *task);
