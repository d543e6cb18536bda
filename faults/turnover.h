/* turnover.h: brokers that come and go, and the reassignments that go with that, as an operator or Cruise Control asks
 * for them. A broker that is replaced under a new id retires, and its twin joins (fl_twin_of). Once the moves have
 * ended, the cluster is as it was but for that id, which is free for the next replacement. */
#pragma once

#include "faults/agenda.h"
#include "sim/cluster/holdings.h"

/* Whether the node, or a twin in its place, is part of the cluster now. */
bool fl_is_present(const fl_sim *sim, int32_t node);

/* The slot of a replica that the node holds, and that of the node's twin. */
fl_slot_set fl_slots_with_twin(const fl_cluster *cluster, int32_t node, const fl_held_replica *held);

/* As the task's fault ends on a broker that has lost its disks: keeps it down, to be replaced if it has a twin. */
void fl_await_replacement(fl_agenda *agenda, const fl_task *ending);

/* What add_broker and remove_broker do. */
void fl_add_brokers(fl_agenda *agenda, const fl_fault *fault);
void fl_remove_brokers(fl_agenda *agenda, const fl_fault *fault);

/* Handles a waiting task from FL_TASK_REPLACE on. Returns whether it is done. */
bool fl_turnover_resume(fl_agenda *agenda, fl_task *task);

/* Whether some partition's metadata still names a broker that has retired. */
bool fl_names_retired_broker(const fl_sim *sim);

/* The replicas as they would be named now: each broker that has been replaced gives way to its twin. Returns the empty
 * list if one is absent, since Kafka refuses a broker that it does not know. */
fl_slot_list fl_incumbent_replicas(const fl_sim *sim, fl_move move);
