/* election_tasks.h: the occasions on which the controller looks at every partition that lacks a leader, or its
 * preferred one. metadata/next_election.h sets their timers. */
#pragma once

#include "sim/state/visit.h"

static inline bool fl_is_in_fresh_dir(const fl_visit *visit, int slot) {
    return fl_fresh_dirs(visit->sim, visit->nodes[slot]) >> visit->sim->dirs[visit->partition->first_slot + slot] & 1;
}

/* For a leaderless partition, as the broker in `slot` or any other is unfenced. The metadata still places a replica in
 * the directory that was replaced, so this election passes it over. */
void fl_elect_on_unfence(fl_visit *visit, int slot);

/* As when any broker is unfenced. */
void fl_elect_all_leaderless(fl_sim *sim);

/* Where the operator's delay ran out while there was no controller. */
void fl_elect_all_overdue(fl_sim *sim);

/* ReplicationControlManager.maybeElectUncleanLeaders; handles FL_TIMER_UNCLEAN. */
void fl_run_unclean_task(fl_sim *sim);

/* ReplicationControlManager.maybeBalancePartitionLeaders, or KafkaController.checkAndTriggerAutoLeaderRebalance;
 * handles FL_TIMER_REBALANCE. */
void fl_rebalance(fl_sim *sim);

/* A preferred election, by the rebalance or by an operator. */
void fl_hand_over_to_preferred(fl_visit *visit);
