/* replication.h: who leads, who fetches from whom, and the high watermark.
 * Each broker acts on its own view of the partition, so a leader that hears no news leads on, and a follower fetches
 * only from a leader that it can reach and that is in the same leader epoch. No fetch is simulated: a follower that
 * keeps up trails by one fetch cycle.
 * Invariant: every follower's source is leading, and a leader's high watermark never falls. */
#pragma once

#include "sim/visit.h"

/* Makes the replicas' roles agree with their brokers' views and health. */
void fl_replication_arrange(fl_visit *visit);

/* Ends a replica's leadership, and with it the fetches and the writes that it served. */
void fl_step_down(fl_visit *visit, int leader);

/* The follower has reached its leader's log end. */
void fl_start_trailing(fl_visit *visit, int slot);

/* The follower stops, or falls behind: fixes where its log ends. */
void fl_stop_following(fl_visit *visit, int slot);

/* The ISR that a leader's high watermark waits for: a pending change counts only where it adds. */
fl_slot_set fl_maximal_isr(const fl_visit *visit, int leader);

fl_watermark fl_watermark_of(const fl_visit *visit, int leader);

/* Brings the high watermark of the producer's target up to now. */
void fl_advance_high_watermark(fl_visit *visit);

/* The same for a steady one, as part of an effect. */
void fl_follow_log_end(const fl_visit *visit, int leader, bool growing);
