/* admin.h: what an operator asks of the controller. */
#pragma once

#include "sim/state/model.h"

/* The active controller, and a partition's leader; or FL_NO_NODE. */
int32_t fl_active_controller(const fl_sim *sim);
int32_t fl_leader_of(const fl_sim *sim, int32_t partition);

/* Whether a request gets from an operator, by way of some broker, to where it is carried out. */
bool fl_admin_gets_through(const fl_sim *sim, bool sets_topics);

/* `throttle` is in bytes a second, into and out of each broker that has a part in the move. */
void fl_admin_reassign(fl_sim *sim, fl_move move, double throttle);

void fl_admin_cancel_reassignment(fl_sim *sim, int32_t partition);

void fl_admin_elect(fl_sim *sim, int32_t partition, bool unclean);

void fl_admin_set(fl_sim *sim, const fl_patch *patches, int32_t count);
