/* network.h: which links are cut. A cut lies around one node, rack or zone, and leaves the links inside it alone. */
#pragma once

#include "sim/model.h"

/* Adds a cut if `change` is 1 and removes it if -1. `from` holds FL_FROM_ flags. */
void fl_network_cut(fl_sim *sim, fl_scope scope, int32_t member, unsigned from, int change);

/* A silent broker can answer again. A request that was sent into the silence is sent again only at doubling intervals,
 * until the producer gives it up. */
void fl_await_retransmission(fl_sim *sim, int32_t node);

/* Handles FL_TIMER_RETRANSMIT. */
void fl_network_retransmit(fl_sim *sim, int32_t node);

/* The FL_FROM_ flags of all the cuts around a node. */
unsigned fl_cut_from(const fl_sim *sim, int32_t node);

bool fl_brokers_linked(const fl_sim *sim, int32_t a, int32_t b);
bool fl_voters_linked(const fl_sim *sim, int32_t a, int32_t b);
bool fl_reaches_voter(const fl_sim *sim, int32_t broker, int32_t voter);
