#include "sim/clients/availability.h"

#include "sim/broker/high_watermark.h"
#include "sim/clients/connections.h"
#include "sim/measure/events.h"
#include "sim/measure/incidents.h"

static unsigned status_of(const fl_visit *visit) {
    int8_t leader = visit->state->leader;
    bool delayed = visit->topic->config.acks == FL_ACKS_ALL && visit->roles->watermark != FL_WATERMARK_STEADY;
    unsigned status = !visit->roles->flowing || delayed ? FL_UNWRITABLE : 0;
    if (!fl_set_has(visit->roles->leading & ~visit->no_clients, leader)) {
        return status | FL_OFFLINE | FL_UNREADABLE;
    }
    fl_watermark watermark = leader == visit->roles->target ? visit->roles->watermark : fl_watermark_of(visit, leader);
    return status | (watermark == FL_WATERMARK_HELD ? FL_UNREADABLE : 0);
}

void fl_count_outages(fl_sim *sim, fl_topic_run *topic, int32_t partitions, fl_time length) {
    topic->longest_in_lap = fl_max(topic->longest_in_lap, length);
    topic->longest_outage = fl_max(topic->longest_outage, length);
    fl_open_incident(sim)->unwritable_s += partitions * (double)length * (1.0 / FL_SECOND);
}

static void end_outage(const fl_visit *visit) {
    fl_time length = visit->sim->now - visit->partition->unwritable_since;
    fl_count_outages(visit->sim, visit->topic, 1, length);
    if (visit->sim->recording.outages && length) {
        fl_emit_partition(visit, FL_EVENT_OUTAGE, FL_REASON_NONE, FL_NO_SLOT, length);
    }
}

static void change_status(const fl_visit *visit, unsigned before, unsigned status) {
    fl_sim *sim = visit->sim;
    for (int kind = 0; kind < FL_STATUS_KINDS; kind++) {
        visit->topic->troubled[kind] += (int)(status >> kind & 1) - (int)(before >> kind & 1);
    }
    sim->troubled += (status != 0) - (before != 0);
    if (status & ~before) {
        fl_worsen_incident(sim, status & FL_OFFLINE      ? FL_INCIDENT_OFFLINE
                                : status & FL_UNWRITABLE ? FL_INCIDENT_UNWRITABLE
                                                         : FL_INCIDENT_UNREADABLE);
    }
    if (!before && sim->recording.level != FL_RECORD_TOTALS) {
        fl_join_incident(visit);
    }
    if (status & ~before & FL_UNWRITABLE) {
        visit->partition->unwritable_since = sim->now;
        fl_connection_carry(visit, visit->roles->writer, -1);
    } else if (before & ~status & FL_UNWRITABLE) {
        end_outage(visit);
        fl_connection_carry(visit, visit->roles->writer, 1);
    }
    visit->roles->status = (uint8_t)status;
}

void fl_availability_update(const fl_visit *visit) {
    unsigned status = status_of(visit);
    if (status != visit->roles->status) {
        change_status(visit, visit->roles->status, status);
    }
}

void fl_availability_finish(const fl_visit *visit) {
    if (visit->roles->status & FL_UNWRITABLE) {
        end_outage(visit);
    }
}
