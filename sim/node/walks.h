/* walks.h: visits to many partitions in turn. */
#pragma once

#include "sim/node/update.h"

/* What a visit comes to change. `slot` is that of the replica by which the partition was found. */
typedef void fl_replica_rule(fl_visit *visit, int slot, const void *detail);

void fl_visit_each(fl_sim *sim, const fl_held_replica *first, size_t count, fl_replica_rule *rule);

/* Visits all of a broker's partitions. */
void fl_visit_broker(fl_sim *sim, int32_t node, fl_replica_rule *rule, const void *detail);
void fl_refresh_broker(fl_sim *sim, int32_t node);

/* The same for a broker that can only give up what it had: replicas that play no part are passed over. */
void fl_visit_departing(fl_sim *sim, int32_t node, fl_replica_rule *rule, const void *detail);

/* Speeds a walk over a list of replicas that has come to `held`. */
void fl_prefetch(const fl_sim *sim, const fl_held_replica *held, const fl_held_replica *end);

/* Where a plan changes how fast these logs grow, their page caches must know how they have grown so far. */
void fl_note_laggards_growth(fl_sim *sim);
void fl_note_topic_growth(fl_sim *sim, int32_t topic, fl_clocks before);

/* Handles FL_TIMER_CATCH_UP. */
void fl_finish_catching_up(fl_sim *sim, int32_t node);
