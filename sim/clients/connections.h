/* connections.h: a broker reads nothing more from a connection until it has answered the present request
 * (SocketServer). So one acks=all request that waits for a follower holds up all that the same producer sends to that
 * broker. Each topic has producers of its own, and one of them stands for all. queues.h does the holding up. */
#pragma once

#include "sim/state/visit.h"

void fl_connections_build(fl_sim *sim);
void fl_connections_free(fl_connections *connections);

/* Puts the connections to a partition's brokers as they are when a trial starts. */
void fl_connections_restore(fl_sim *sim, int32_t partition);

/* The partition becomes writable through the broker in `slot` if `change` is 1, and ceases to be if it is -1. */
void fl_connection_carry(const fl_visit *visit, int slot, int change);

/* Asks for a visit once this connection, which is held, is released. */
void fl_queue_behind(const fl_visit *visit, const fl_connection *connection);

/* Whether the partition's records wait behind another's request. If so, it is visited once they no longer do. */
bool fl_joins_queue(const fl_visit *visit);

/* The partition's requests begin to wait in its target's purgatory, or no longer do. */
void fl_park_requests(const fl_visit *visit);
void fl_unpark_requests(const fl_visit *visit, int slot);

/* The partition keeps the producer from sending anything to the broker in `slot`; or to none, with FL_NO_SLOT. */
void fl_jam_connection(const fl_visit *visit, int slot);

/* Whether another partition does so to this one's target. If so, this one is visited once that is over. */
bool fl_waits_in_jam(const fl_visit *visit);

/* Whether a request still waits, although its target now refuses new ones for being under min ISR. */
bool fl_request_outlives_isr(const fl_visit *visit);

/* Whether the producer, which has asked for metadata since `since`, did so on a connection to `node` that is held.
 * If so, the partition is visited once that is over. */
bool fl_refresh_is_held_up(const fl_visit *visit, int32_t node, fl_time since);
