/* spell_aim.h: where the next fault would hurt most: on a broker not yet hit that holds the partition with the most
 * replicas already hit. Each group of topics has an aim of its own, since a small group is otherwise rarely touched.
 * So have the largest partitions, which are exposed for longest. */
#pragma once

#include "faults/agenda.h"
#include "faults/spell_plan.h"

typedef struct fl_aim fl_aim;

/* Borrows both. */
fl_aim *fl_aim_new(const fl_agenda *agenda, const fl_spell_plan *plan);
void fl_aim_free(fl_aim *aim);

/* When the node has healed from the strikes so far, given each fault's aftermath. It counts as hit for the longest. */
fl_time fl_heals_at(const fl_aim *aim, int32_t node, const double *aftermaths_us);

/* Ranks the target's members as of `now`, for the two calls that follow. */
void fl_aim_at(fl_aim *aim, const fl_target *target, fl_time now);

/* A member's place in the target, drawn evenly from those that this option of FL_CHOOSE_AIM ranks first. */
int32_t fl_aim_draw(const fl_aim *aim, int32_t option, double uniform);

/* For each option, how many times more likely that makes this place than no aim does. Valid until the next call. */
const double *fl_aim_ratios(fl_aim *aim, int32_t place);
