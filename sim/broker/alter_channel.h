/* alter_channel.h: a leader sends its ISR changes to the controller that it last knew, until a request there fails.
 * So after a failover from one that fell silent, its first change waits for a timeout, and the others behind it. */
#pragma once

#include "sim/state/model.h"

/* The broker sends an AlterPartition now. */
void fl_alter_channel_send(fl_sim *sim, int32_t node);

/* Whether the broker still waits for the former controller. */
bool fl_alter_channel_is_held(const fl_sim *sim, int32_t node);

/* When a channel that is held may next come free. */
fl_time fl_alter_channel_next_try(const fl_sim *sim, int32_t node);
