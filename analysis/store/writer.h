/* writer.h: turns what trials leave behind into rows. The caller owns the transaction, and flushes before it commits.
 */
#pragma once

#include "analysis/statistics/strata.h"
#include "analysis/store/schema.h"
#include "sim/cluster/cluster.h"

typedef struct fl_writer fl_writer;

/* One policy's share of one trial. */
typedef struct {
    int64_t trial;
    int policy;
    const fl_cluster *cluster;
    int64_t first_event;       /* the id of its event 0, if its events are recorded */
    gboolean is_beside_trials; /* an episode that is no row of `trials` */
} fl_part;

/* The gauges as they stood after event `seq`. */
typedef struct {
    int64_t seq;
    fl_time time;
    int64_t values[FL_GAUGE_COUNT];
} fl_reading;

fl_writer *fl_writer_new(fl_db *db);
void fl_writer_free(fl_writer *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_writer, fl_writer_free)

/* Events are appended: the next one written takes this id. */
int64_t fl_writer_next_event(const fl_writer *writer);

void fl_write_events(fl_writer *writer, const fl_part *part, const fl_event *events, size_t count);

/* In place of that, for an extract in a file of its own: any of the events, in any order. */
void fl_write_chosen_event(fl_writer *writer, const fl_part *part, const fl_event *event, int64_t seq);

void fl_write_reading(fl_writer *writer, const fl_part *part, const fl_reading *reading);
void fl_write_incidents(fl_writer *writer, const fl_part *part, const fl_outcome *outcome);
void fl_write_totals(fl_writer *writer, const fl_part *part, const fl_outcome *outcome, fl_record_level recorded);
void fl_write_consumer_totals(fl_writer *writer, const fl_part *part, const fl_outcome *outcome);
void fl_write_counted(fl_writer *writer, const fl_part *part, const fl_counted *counted);
void fl_writer_flush(fl_writer *writer);

/* Events are written before it is known whether their trial will be kept. One of these settles all that were written
 * since the last, and their readings; after a discard, no more may be written. */
void fl_writer_keep_events(fl_writer *writer);
void fl_writer_discard_events(fl_writer *writer);

/* The space taken by the events and incidents that this writer has written and not discarded. */
int64_t fl_writer_bytes(const fl_writer *writer);

/* The most space that these would take. */
int64_t fl_incident_bytes(const fl_outcome *outcome);
int64_t fl_totals_bytes(int rows);
