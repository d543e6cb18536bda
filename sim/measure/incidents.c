#include "sim/measure/incidents.h"

#include "sim/measure/events.h"

fl_incident *fl_open_incident(fl_sim *sim) {
    if (!sim->incident_open) {
        sim->incident_open = true;
        *FL_PUSH(sim->incidents) = (fl_incident){.start = sim->now, .cause = sim->cause.seq, .fault = sim->cause.fault};
    }
    return &sim->incidents.items[sim->incidents.count - 1];
}

void fl_close_incident(fl_sim *sim) {
    if (sim->incident_open) {
        fl_open_incident(sim)->end = sim->now;
        sim->incident_open = false;
    }
}

void fl_worsen_incident(fl_sim *sim, fl_incident_kind kind) {
    fl_incident *incident = fl_open_incident(sim);
    incident->kind = kind > incident->kind ? kind : incident->kind;
}

static fl_connection *in_present_incident(const fl_sim *sim, fl_connection *connection) {
    if (connection->incident != (int32_t)sim->incidents.count) {
        connection->incident = (int32_t)sim->incidents.count;
        connection->counted = connection->joined = 0;
    }
    return connection;
}

void fl_carried_join_incident(fl_sim *sim, fl_connection *connection) {
    fl_incident *incident = fl_open_incident(sim);
    incident->partitions += connection->carried.count - in_present_incident(sim, connection)->counted;
    connection->counted = connection->carried.count;
    connection->joined = ++sim->connections.joins;
}

__attribute__((noinline)) void fl_incident_carry(const fl_visit *visit, fl_connection *connection, int change) {
    fl_partition_notes *notes = fl_notes(visit);
    if (in_present_incident(visit->sim, connection)->joined > notes->carried_after && change < 0) {
        notes->incident = connection->incident;
    }
    connection->counted += notes->incident == connection->incident ? change : 0;
    notes->carried_after = visit->sim->connections.joins;
}

void fl_join_incident(const fl_visit *visit) {
    fl_sim *sim = visit->sim;
    fl_incident *incident = fl_open_incident(sim);
    fl_connection *carrier =
        visit->roles->status & FL_UNWRITABLE ? NULL : fl_connection_to(visit, visit->roles->writer);
    if (carrier) {
        fl_incident_carry(visit, carrier, -1);
    }
    incident->partitions += fl_notes(visit)->incident != (int32_t)sim->incidents.count;
    fl_notes(visit)->incident = (int32_t)sim->incidents.count;
    if (carrier) {
        fl_incident_carry(visit, carrier, 1);
    }
}

/* Returns the number, from 1, of the incident that this partition now belongs to. */
static int32_t join_any_incident(const fl_visit *visit) {
    fl_join_incident(visit);
    return (int32_t)visit->sim->incidents.count;
}

FL_RARE void fl_note_doomed_records(const fl_visit *visit) {
    fl_partition_notes *notes = fl_notes(visit);
    /* The same records may still be missing at a later election; they belong to the first. */
    if (!visit->partition->forked || !notes->doomed_in) {
        notes->doomed_in = join_any_incident(visit);
        notes->doomed_by = visit->sim->cause;
    }
}

/* A log that holds only minutes of traffic can lose most of it with a page cache, which is no wipe. */
static bool is_wipe(const fl_visit *visit, int64_t records, int64_t held) {
    return (double)held > visit->partition->rate * (double)(5 * FL_MINUTE) && (double)records >= 0.9 * (double)held;
}

FL_RARE void fl_record_loss(const fl_visit *visit, int slot, int64_t first_offset, int64_t records, int64_t held,
                            fl_reason reason) {
    fl_sim *sim = visit->sim;
    fl_partition_notes *notes = fl_notes(visit);
    fl_cause cause = sim->cause;
    bool doomed = notes->doomed_in && (reason == FL_REASON_DIVERGED || reason == FL_REASON_LEADER_LACKS);
    int32_t index = (doomed ? notes->doomed_in : join_any_incident(visit)) - 1;
    sim->cause = doomed ? notes->doomed_by : cause;

    fl_incident *incident = &sim->incidents.items[index];
    incident->fault = incident->lost ? incident->fault : sim->cause.fault;
    incident->kind = FL_INCIDENT_LOSS;
    incident->lost += records;
    visit->topic->lost += records;
    if (notes->wiped_in != index + 1 && is_wipe(visit, records, held)) {
        notes->wiped_in = index + 1;
        visit->topic->wipes++;
    }
    if (sim->recording.level != FL_RECORD_TOTALS) {
        *FL_PUSH(sim->losses) =
            (fl_loss){index, visit->index, first_offset, first_offset + records - 1, records, sim->now};
    }
    fl_emit_partition(visit, FL_EVENT_LOSS, reason, slot, records);
    sim->cause = cause;
}
