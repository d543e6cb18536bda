/* elections.h: elections that no broker's coming or going brings about: the preferred leader rebalance, the periodic
 * unclean election task, and an operator who forces an election after a delay. */
#pragma once

#include "sim/visit.h"

/* Tries to find a leader, by force if the operator's delay has run out. */
void fl_elect_for_leaderless(fl_visit *visit, fl_reason reason, int slot);
void fl_elect_if_overdue(fl_visit *visit);

/* As when any broker is unfenced. */
void fl_elect_all_leaderless(fl_sim *sim);

/* Handles FL_TIMER_UNCLEAN. */
void fl_run_unclean_task(fl_sim *sim);

/* A partition without a leader may have gained a candidate, which waits for the next election to come round. */
void fl_elections_note_candidate(fl_sim *sim);

/* The partition has just lost its leader, or found one again. */
void fl_elections_note_leaderless(const fl_visit *visit);

/* This many more partitions are away from their preferred leader. */
void fl_elections_note_imbalance(fl_sim *sim, int32_t more);

/* Lists the partition for the rebalance, and waits for the operator, as needed. */
void fl_elections_watch(fl_visit *visit);

void fl_elect_preferred(fl_visit *visit);

/* Handles FL_TIMER_REBALANCE. */
void fl_rebalance(fl_sim *sim);

/* A controller has become active. */
void fl_elections_resume(fl_sim *sim, bool fresh);
