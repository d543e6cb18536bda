/* process.h: a node's process: starting, loading its logs, stopping, dying and freezing.
 * Faults hold a node down; a supervisor starts it whenever it is down and nothing holds it. */
#pragma once

#include "sim/state/model.h"

void fl_process_hold(fl_sim *sim, int32_t node);
void fl_process_release(fl_sim *sim, int32_t node);

/* An absent broker starts, on disks of its own that are new. One that retires is stopped, and is absent from then on.
 */
void fl_process_join(fl_sim *sim, int32_t node);
void fl_process_retire(fl_sim *sim, int32_t node);

/* Before a release: the node was seen serving at this time, so it takes no more to start or to recover its logs. */
void fl_process_skip_startup(fl_sim *sim, int32_t node);

/* A broker that was ready has been unfenced, which satisfies its supervisor. */
void fl_process_serve(fl_sim *sim, int32_t node);

/* Handles FL_TIMER_SUPERVISOR. Recovery starts from the beginning each time. */
void fl_process_miss_deadline(fl_sim *sim, int32_t node);

/* SIGTERM. */
void fl_process_stop(fl_sim *sim, int32_t node);

/* Ends the process at once, if there is one. */
void fl_process_exit(fl_sim *sim, int32_t node, bool graceful);

/* Freezes it if `change` is 1, and thaws it if -1. */
void fl_process_pause(fl_sim *sim, int32_t node, int change);

/* Has a starting broker open its logs, and recover them after an unclean exit. */
void fl_process_load(fl_sim *sim, int32_t node);

/* Handles FL_TIMER_PROCESS. */
void fl_process_advance(fl_sim *sim, int32_t node);

/* Works out all that follows from a change to a node or its links. */
void fl_node_changed(fl_sim *sim, int32_t node);

/* Whether the broker leads a partition of at least `replicas` replicas. */
bool fl_leads_any(const fl_sim *sim, int32_t node, int replicas);
