/* elections.h: elections that no broker's coming or going brings about: the preferred leader rebalance, the periodic
 * unclean election task, and an operator who forces an election after a delay. */
#pragma once

#include "sim/visit.h"

/* Tries to find a leader, by force if the operator's delay has run out. */
void fl_elect_for_leaderless(const fl_visit *visit, fl_reason reason, int slot);
void fl_elect_if_overdue(const fl_visit *visit);

/* Also handles FL_TIMER_UNCLEAN. */
void fl_elect_all_leaderless(fl_sim *sim, fl_reason reason);

/* Unclean election has been enabled for a partition that has no leader. */
void fl_elections_note_enabled(fl_sim *sim);

/* The partition has just lost its leader, or found one again. */
void fl_elections_note_leaderless(const fl_visit *visit);

/* A partition has just left its preferred leader, or returned to it. */
void fl_elections_note_imbalance(fl_sim *sim, bool left);

/* Lists the partition for the rebalance, and waits for the operator, as needed. */
void fl_elections_watch(fl_visit *visit);

void fl_elect_preferred(const fl_visit *visit, fl_reason reason);

/* Handles FL_TIMER_REBALANCE. */
void fl_rebalance(fl_sim *sim);

/* A controller has become active. */
void fl_elections_resume(fl_sim *sim, bool fresh);
