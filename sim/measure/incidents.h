/* incidents.h: groups trouble into spells. An incident lasts while any partition is unavailable. A loss belongs to
 * the incident in which a leader was elected without the records, even if their last copy goes much later. */
#pragma once

#include "sim/state/visit.h"

/* The incident under way; begins one if there is none. */
fl_incident *fl_open_incident(fl_sim *sim);
void fl_close_incident(fl_sim *sim);

void fl_worsen_incident(fl_sim *sim, fl_incident_kind kind);

/* Counts the partition in the incident under way, once. */
void fl_join_incident(const fl_visit *visit);

/* The same for all that a connection carries, with no visit to each. So it is told of each that comes (`change` is 1)
 * or goes (-1) in an incident. */
void fl_carried_join_incident(fl_sim *sim, fl_connection *connection);
void fl_incident_carry(const fl_visit *visit, fl_connection *connection, int change);

/* A leader has taken office without some acknowledged records. */
void fl_note_doomed_records(const fl_visit *visit);

/* The last copy of `records` acknowledged records has left the replica in `slot`, which had `held`. */
void fl_record_loss(const fl_visit *visit, int slot, int64_t first_offset, int64_t records, int64_t held,
                    fl_reason reason);
