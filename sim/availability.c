#include "sim/availability.h"

#include "sim/events.h"
#include "sim/incidents.h"
#include "sim/replication.h"

static unsigned status_of(const fl_visit *visit) {
    const fl_partition *partition = visit->partition;
    int8_t leader = partition->state.leader;
    bool delayed = visit->topic->config.acks == FL_ACKS_ALL && partition->watermark != FL_WATERMARK_STEADY;
    unsigned status = !partition->flowing || delayed ? FL_UNWRITABLE : 0;
    if (!fl_set_has(partition->leading & ~visit->no_clients, leader)) {
        return status | FL_OFFLINE | FL_UNREADABLE;
    }
    fl_watermark watermark = leader == partition->target ? partition->watermark : fl_watermark_of(visit, leader);
    return status | (watermark == FL_WATERMARK_HELD ? FL_UNREADABLE : 0);
}

static void end_outage(const fl_visit *visit) {
    fl_time length = visit->sim->now - visit->partition->unwritable_since;
    visit->topic->longest_outage = fl_max(visit->topic->longest_outage, length);
    fl_open_incident(visit->sim)->unwritable_s += (double)length * (1.0 / FL_SECOND);
    if (visit->sim->recording.outages && length) {
        fl_emit_partition(visit, FL_EVENT_OUTAGE, FL_REASON_NONE, FL_NO_SLOT, length);
    }
}

void fl_availability_update(const fl_visit *visit) {
    fl_partition *partition = visit->partition;
    unsigned before = partition->status;
    unsigned status = status_of(visit);
    if (status == before) {
        return;
    }
    for (int kind = 0; kind < FL_STATUS_KINDS; kind++) {
        visit->topic->troubled[kind] += (int)(status >> kind & 1) - (int)(before >> kind & 1);
    }
    visit->sim->troubled += (status != 0) - (before != 0);
    if (status & ~before) {
        fl_join_incident(visit, status & FL_OFFLINE      ? FL_INCIDENT_OFFLINE
                                : status & FL_UNWRITABLE ? FL_INCIDENT_UNWRITABLE
                                                         : FL_INCIDENT_UNREADABLE);
    }
    if (status & ~before & FL_UNWRITABLE) {
        partition->unwritable_since = visit->sim->now;
    } else if (before & ~status & FL_UNWRITABLE) {
        end_outage(visit);
    }
    partition->status = (uint8_t)status;
}

void fl_availability_finish(const fl_visit *visit) {
    if (visit->partition->status & FL_UNWRITABLE) {
        end_outage(visit);
    }
}
