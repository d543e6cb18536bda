#include "analysis/store/writer.h"

#include <math.h>

#include "analysis/store/states.h"

enum {
    EVENTS,
    CHOSEN_EVENTS,
    GAUGES,
    STATES,
    INCIDENTS,
    LOSSES,
    IMPACTS,
    TRIALS,
    GROUP_TRIALS,
    CONSUMER_TRIALS,
    COUNTED,
    TABLE_COUNT
};
enum {
    EVENT_COLUMNS = 5,
    GAUGE_KEYS = 2,
    INCIDENT_COLUMNS = 9,
    LOSS_COLUMNS = 6,
    TRIAL_KEYS = 6,
    GROUP_TRIAL_KEYS = 4,
    COUNTED_KEYS = 7
};
enum { SEQ_BYTES = 9, LOOK_AHEAD = 12 };

/* Unsettled events past this many are written under a savepoint, since undoing them is quicker than deleting them. */
enum { DELETABLE_EVENTS = 10000 };

struct fl_writer {
    fl_db *db;
    fl_inserter *tables[TABLE_COUNT];
    fl_states *states; /* NULL until an event needs them */
    GArray *layouts;   /* an int for each policy */
    int64_t next_event;
    int64_t seqs_written, seqs_needed, seq_bytes;
    int64_t discarded_bytes;
    struct {
        int64_t first_event, first_state, bytes_before;
        gboolean under_savepoint;
    } unsettled;
};

fl_writer *fl_writer_new(fl_db *db) {
    fl_writer *writer = g_new0(fl_writer, 1);
    writer->db = db;
    writer->tables[EVENTS] = fl_inserter_new(db, "event_rows", EVENT_COLUMNS);
    writer->tables[CHOSEN_EVENTS] = fl_inserter_new(db, "event_rows (rowid, " FL_EVENT_ROW ")", 1 + EVENT_COLUMNS);
    writer->tables[GAUGES] = fl_inserter_new(db, "gauge_rows", GAUGE_KEYS + FL_GAUGE_COUNT);
    writer->tables[STATES] = fl_inserter_new(db, "states", FL_STATE_COLUMNS);
    writer->tables[INCIDENTS] = fl_inserter_new(db, "incident_rows", INCIDENT_COLUMNS);
    writer->tables[LOSSES] = fl_inserter_new(db, "loss_rows", LOSS_COLUMNS);
    writer->tables[IMPACTS] = fl_inserter_new(db, "consumer_incident_rows", 2 + FL_CONSUMER_METRIC_COUNT);
    writer->tables[CONSUMER_TRIALS] = fl_inserter_new(db, "consumer_trial_rows", 3 + FL_CONSUMER_METRIC_COUNT);
    writer->tables[TRIALS] = fl_inserter_new(db, "trial_rows", TRIAL_KEYS + FL_METRIC_COUNT);
    writer->tables[GROUP_TRIALS] = fl_inserter_new(db, "group_trial_rows", GROUP_TRIAL_KEYS + FL_METRIC_COUNT);
    writer->tables[COUNTED] = fl_inserter_new(db, "counted_rows", COUNTED_KEYS + FL_METRIC_COUNT);
    writer->next_event = writer->unsettled.first_event = fl_db_integer(db, 0, "SELECT max(rowid) FROM event_rows") + 1;
    writer->seqs_written = writer->seqs_needed = fl_db_integer(db, -1, "SELECT max(seq) FROM seqs") + 1;
    writer->layouts = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(sqlite3_stmt) policies = fl_db_prepare(db, "SELECT layout FROM policies ORDER BY id");
    while (fl_db_step(db, policies)) {
        int layout = sqlite3_column_int(policies, 0);
        g_array_append_val(writer->layouts, layout);
    }
    return writer;
}

void fl_writer_free(fl_writer *writer) {
    for (int table = 0; table < TABLE_COUNT; table++) {
        fl_inserter_free(writer->tables[table]);
    }
    g_clear_pointer(&writer->states, fl_states_free);
    g_array_unref(writer->layouts);
    g_free(writer);
}

int64_t fl_writer_next_event(const fl_writer *writer) {
    return writer->next_event;
}

void fl_writer_flush(fl_writer *writer) {
    for (int table = 0; table < TABLE_COUNT; table++) {
        fl_inserter_flush(writer->tables[table]);
    }
}

static void prepare_for_events(fl_writer *writer, const fl_part *part, size_t count) {
    if (!writer->states) {
        writer->states = fl_states_new(writer->db, writer->tables[STATES]);
    }
    fl_states_select(writer->states, part->cluster, g_array_index(writer->layouts, int, part->policy));
    int64_t unsettled = writer->next_event - writer->unsettled.first_event;
    if (unsettled == 0) {
        writer->unsettled.first_state = fl_states_next_id(writer->states);
        writer->unsettled.bytes_before = fl_writer_bytes(writer);
    }
    if (unsettled + (int64_t)count > DELETABLE_EVENTS && !writer->unsettled.under_savepoint) {
        fl_writer_flush(writer);
        fl_db_exec(writer->db, "SAVEPOINT unsettled");
        writer->unsettled.under_savepoint = TRUE;
    }
}

static fl_cell pair(int64_t high, int64_t low) {
    return fl_integer(high << FL_PAIR_SHIFT | low);
}

static inline void fill_event_row(fl_writer *writer, const fl_part *part, const fl_event *event, int64_t seq,
                                  fl_cell row[EVENT_COLUMNS]) {
    int64_t broker = event->node == FL_NO_NODE ? -1 : part->cluster->nodes[event->node].id;
    row[0] = fl_integer(event->time);
    row[1] = fl_integer(event->kind | event->reason << FL_REASON_SHIFT |
                        (int64_t)(event->partition + 1) << FL_PARTITION_SHIFT |
                        (int64_t)(event->fault + 1) << FL_FAULT_SHIFT);
    row[2] = pair(event->cause == FL_NO_CAUSE ? 0 : seq - event->cause, broker + 1);
    row[3] = event->partition == FL_NO_PARTITION ? fl_text(NULL)
                                                 : pair(event->leader_epoch, fl_state_id(writer->states, event));
    row[4] = fl_integer(event->records);
}

static void count_seqs(fl_writer *writer, int64_t seqs) {
    if (fl_max(seqs, fl_states_next_id(writer->states)) > INT32_MAX && !writer->db->error) {
        g_set_error(&writer->db->error, FL_ERROR, FL_ERROR_FAILED,
                    "a file holds 2 billion events of one trial, and as many partition states; use --record incidents");
    }
    writer->seq_bytes += fl_max(seqs - writer->seqs_needed, 0) * SEQ_BYTES;
    writer->seqs_needed = fl_max(writer->seqs_needed, seqs);
}

void fl_write_events(fl_writer *writer, const fl_part *part, const fl_event *events, size_t count) {
    if (writer->db->error) {
        return;
    }
    prepare_for_events(writer, part, count);
    int64_t seq = writer->next_event - part->first_event;
    for (const fl_event *event = events; event < events + count; event++, seq++) {
        __builtin_prefetch(event + MIN(4 * LOOK_AHEAD, events + count - event)); /* from another core's cache */
        if (events + count - event > LOOK_AHEAD && event[LOOK_AHEAD].partition != FL_NO_PARTITION) {
            fl_states_expect(writer->states, &event[LOOK_AHEAD]);
        }
        fl_cell row[EVENT_COLUMNS];
        fill_event_row(writer, part, event, seq, row);
        fl_insert(writer->tables[EVENTS], row);
    }
    writer->next_event += (int64_t)count;
    count_seqs(writer, seq);
}

void fl_write_chosen_event(fl_writer *writer, const fl_part *part, const fl_event *event, int64_t seq) {
    prepare_for_events(writer, part, 0);
    fl_cell row[1 + EVENT_COLUMNS] = {fl_integer(part->first_event + seq)};
    fill_event_row(writer, part, event, seq, row + 1);
    fl_insert(writer->tables[CHOSEN_EVENTS], row);
    count_seqs(writer, seq + 1);
}

void fl_write_reading(fl_writer *writer, const fl_part *part, const fl_reading *reading) {
    fl_cell row[GAUGE_KEYS + FL_GAUGE_COUNT] = {fl_integer(part->first_event + reading->seq),
                                                fl_integer(reading->time)};
    for (int gauge = 0; gauge < FL_GAUGE_COUNT; gauge++) {
        row[GAUGE_KEYS + gauge] = fl_integer_if(reading->values[gauge] >= 0, reading->values[gauge]);
    }
    fl_insert(writer->tables[GAUGES], row);
}

static void settle(fl_writer *writer) {
    if (writer->unsettled.under_savepoint) {
        fl_db_exec(writer->db, "RELEASE unsettled");
    }
    writer->unsettled.first_event = writer->next_event;
    writer->unsettled.under_savepoint = FALSE;
}

void fl_writer_keep_events(fl_writer *writer) {
    settle(writer);
    if (writer->seqs_needed > writer->seqs_written) {
        /* The events' own ids are the nearest list of whole numbers. */
        fl_writer_flush(writer);
        fl_db_exec(writer->db,
                   "INSERT OR FAIL INTO seqs SELECT rowid - 1 FROM event_rows WHERE rowid > %lld AND rowid <= %lld",
                   writer->seqs_written, writer->seqs_needed);
        writer->seqs_written = writer->seqs_needed;
    }
}

void fl_writer_discard_events(fl_writer *writer) {
    if (writer->next_event == writer->unsettled.first_event) {
        return;
    }
    fl_writer_flush(writer);
    if (writer->unsettled.under_savepoint) {
        fl_db_exec(writer->db, "ROLLBACK TO unsettled");
    }
    fl_db_exec(writer->db,
               "DELETE FROM event_rows WHERE rowid >= %lld; DELETE FROM gauge_rows WHERE id >= %lld;"
               "DELETE FROM states WHERE id >= %lld",
               writer->unsettled.first_event, writer->unsettled.first_event, writer->unsettled.first_state);
    writer->discarded_bytes += fl_writer_bytes(writer) - writer->unsettled.bytes_before;
    writer->seqs_needed = writer->seqs_written;
    settle(writer);
}

static void insert_consumer_metrics(fl_inserter *table, fl_cell *row, int key_count,
                                    const fl_consumer_metrics *metrics) {
    for (int metric = 0; metric < FL_CONSUMER_METRIC_COUNT; metric++) {
        row[key_count + metric] = fl_real(metrics->values[metric]);
    }
    fl_insert(table, row);
}

void fl_write_consumer_totals(fl_writer *writer, const fl_part *part, const fl_outcome *outcome) {
    for (int32_t group = 0; group < part->cluster->consumer_count; group++) {
        fl_cell row[3 + FL_CONSUMER_METRIC_COUNT] = {fl_integer(part->trial), fl_integer(part->policy),
                                                     fl_integer(group)};
        insert_consumer_metrics(writer->tables[CONSUMER_TRIALS], row, 3, &outcome->consumers[group]);
    }
}

void fl_write_incidents(fl_writer *writer, const fl_part *part, const fl_outcome *outcome) {
    if (outcome->incident_count >= FL_INCIDENT_IDS && !writer->db->error) {
        g_set_error(&writer->db->error, FL_ERROR, FL_ERROR_FAILED,
                    "a trial has %zu incidents and fewer than %d can be recorded; shorten `duration` and run more "
                    "trials, or use --record totals",
                    outcome->incident_count, FL_INCIDENT_IDS);
    }
    int64_t first_id = fl_incident_id(part->trial, part->policy, (int)writer->layouts->len, 0);
    for (size_t index = 0; index < outcome->incident_count; index++) {
        const fl_incident *incident = &outcome->incidents[index];
        const fl_cell row[INCIDENT_COLUMNS] = {
            fl_integer(first_id + (int64_t)index),
            fl_integer(incident->start),
            fl_integer(incident->end),
            fl_integer(incident->kind),
            fl_integer(incident->partitions),
            fl_integer(incident->lost),
            fl_integer_if(incident->cause != FL_NO_CAUSE, incident->cause),
            fl_integer_if(incident->fault != FL_NO_FAULT, incident->fault),
            fl_real(incident->unwritable_s),
        };
        fl_insert(writer->tables[INCIDENTS], row);
    }
    for (size_t index = 0; index < outcome->impact_count; index++) {
        const fl_consumer_impact *impact = &outcome->impacts[index];
        fl_cell row[2 + FL_CONSUMER_METRIC_COUNT] = {fl_integer(first_id + impact->incident),
                                                     fl_integer(impact->group)};
        insert_consumer_metrics(writer->tables[IMPACTS], row, 2, &impact->metrics);
    }
    for (size_t index = 0; index < outcome->loss_count; index++) {
        const fl_loss *loss = &outcome->losses[index];
        const fl_cell row[LOSS_COLUMNS] = {
            fl_integer(first_id + loss->incident), fl_integer((int64_t)index),    fl_integer(loss->partition),
            fl_integer(loss->first_offset),        fl_integer(loss->last_offset), fl_integer(loss->records),
        };
        fl_insert(writer->tables[LOSSES], row);
    }
}

static void insert_metrics(fl_inserter *table, fl_cell *row, int key_count, const fl_metrics *metrics) {
    for (int metric = 0; metric < FL_METRIC_COUNT; metric++) {
        row[key_count + metric] = fl_real(metrics->values[metric]);
    }
    fl_insert(table, row);
}

void fl_write_totals(fl_writer *writer, const fl_part *part, const fl_outcome *outcome, fl_record_level recorded) {
    const fl_cell weight = fl_real(outcome->weight);
    fl_cell row[TRIAL_KEYS + FL_METRIC_COUNT] = {
        fl_integer(part->trial),
        fl_integer(part->policy),
        weight,
        fl_integer(recorded),
        fl_integer_if(recorded == FL_RECORD_EVENTS, part->first_event),
        fl_integer(outcome->event_count),
    };
    insert_metrics(writer->tables[TRIALS], row, TRIAL_KEYS, &outcome->total);
    for (int32_t group = 0; !part->is_beside_trials && group < part->cluster->group_count; group++) {
        row[2] = fl_integer(group);
        row[3] = weight;
        insert_metrics(writer->tables[GROUP_TRIALS], row, GROUP_TRIAL_KEYS, &outcome->groups[group]);
    }
}

void fl_write_counted(fl_writer *writer, const fl_part *part, const fl_counted *counted) {
    for (int32_t group = FL_WHOLE_CLUSTER; group < part->cluster->group_count; group++) {
        gboolean whole = group == FL_WHOLE_CLUSTER;
        fl_cell row[COUNTED_KEYS + FL_METRIC_COUNT] = {
            fl_integer(part->trial),
            fl_integer(part->policy),
            fl_integer(group),
            fl_integer(counted->stratum),
            fl_real(counted->weight),
            fl_real(whole ? counted->work : NAN),
            fl_integer(counted->firsts[group + 1]),
        };
        insert_metrics(writer->tables[COUNTED], row, COUNTED_KEYS,
                       whole ? &counted->part.total : &counted->part.groups[group]);
    }
}

int64_t fl_writer_bytes(const fl_writer *writer) {
    int64_t bytes = writer->seq_bytes - writer->discarded_bytes;
    for (int table = 0; table < TRIALS; table++) {
        bytes += fl_inserter_bytes(writer->tables[table]);
    }
    return bytes;
}

int64_t fl_incident_bytes(const fl_outcome *outcome) {
    return (int64_t)(outcome->incident_count + outcome->loss_count + outcome->impact_count) * 72;
}

int64_t fl_totals_bytes(int rows) {
    return (int64_t)rows * (32 + 9 * FL_METRIC_COUNT);
}
