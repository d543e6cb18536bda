/* traffic.h: how fast a topic's records reach its partitions.
 * Applications offer records at the topic's rate, on the daily curve, whatever the cluster does. Records for blocked
 * partitions pile up in one shared buffer (buffer.memory). Once it is full, send() waits up to max.block.ms and then
 * fails, for healthy partitions too. Keyless records go to the partitions that take them.
 * All of it is a fluid, and the model reads it as two clocks: one for blocked partitions and one for flowing ones. */
#pragma once

#include "sim/state/arrivals.h"

/* Derives what depends on the topic's settings. */
void fl_topic_configure(fl_sim *sim, int32_t topic);

/* The topic, brought up to now. */
fl_topic_run *fl_topic_now(fl_sim *sim, int32_t topic);

/* Brings a topic, or a copy of one, up to now. */
void fl_topic_advance(const fl_sim *sim, fl_topic_run *topic);

/* Some partitions stop flowing; or start again, and take `backlog` records from the buffer. */
void fl_traffic_block(fl_sim *sim, fl_topic_run *topic, fl_load load);
void fl_traffic_unblock(fl_sim *sim, fl_topic_run *topic, fl_load load, double backlog);

/* The partition stops or starts flowing, and so reads the other clock from now on. Its count does not jump. */
void fl_change_clocks(const fl_visit *visit);

/* The records that send() has refused for want of room. Each is told once, in an event of a blocked partition. */
int64_t fl_refused_records(const fl_topic_run *topic);
void fl_tell_refusals(const fl_visit *visit);

/* Sets the clocks' slopes until the next change; also handles the topic's timer. */
void fl_traffic_plan(fl_sim *sim, int32_t topic);
