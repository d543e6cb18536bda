/* network.h: cutting links, and what TCP does when they return. A cut lies around one node, rack or zone, and leaves
 * the links inside it alone. */
#pragma once

#include "sim/state/model.h"

/* Adds a cut if `change` is 1 and removes it if -1. `from` holds FL_FROM_ flags. */
void fl_network_cut(fl_sim *sim, fl_scope scope, int32_t member, unsigned from, int change);

/* Begin and end a cut from only those nodes that are `named`, which is borrowed. */
void fl_network_part(fl_sim *sim, fl_scope scope, int32_t member, const bool *named);
void fl_network_rejoin(fl_sim *sim, fl_scope scope, int32_t member, const bool *named);

/* A silent broker can answer again. A request that was sent into the silence is sent again only at doubling intervals,
 * until the producer gives it up. */
void fl_await_retransmission(fl_sim *sim, int32_t node);

/* Handle FL_TIMER_RETRANSMIT and FL_TIMER_FETCH_RETRANSMIT. */
void fl_network_retransmit(fl_sim *sim, int32_t node);
void fl_network_retransmit_fetches(fl_sim *sim, int32_t node);

/* When the kernel next sends what a process wrote at `sent_at` to a connection that it has closed since; or FL_NEVER.
 */
fl_time fl_time_of_orphan(const fl_sim *sim, int32_t node, fl_time sent_at);

/* A cut has just healed. When a node gets through with a request that it sent at `sent_at`, or sends again on a new
 * connection after `timeout`. */
fl_time fl_time_of_getting_through(const fl_sim *sim, int32_t node, fl_time sent_at, fl_time timeout);
