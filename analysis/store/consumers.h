/* consumers.h: consumer groups' rows and estimates. There may be thousands of groups, so what each trial or episode
 * counts for is kept as one packed row, and the estimates are made from the file when a run ends. */
#pragma once

#include "analysis/statistics/consumers.h"
#include "analysis/store/writer.h"

/* The most that one group adds to a file, for a whole trial and for what a trial or episode counts for. */
enum { FL_CONSUMER_TRIAL_BYTES = 56, FL_CONSUMER_PART_BYTES = 1 + FL_CONSUMER_METRIC_COUNT * sizeof(float) };

void fl_write_consumer_part(fl_db *db, const fl_part *part, const fl_counted *counted);

int fl_stored_consumer_count(fl_db *db);

/* One policy's whole trials in order; or what each of its trials and episodes counts for. */
typedef struct fl_consumer_rows fl_consumer_rows;

fl_consumer_rows *fl_consumer_trials_of(fl_db *db, int policy);
fl_consumer_rows *fl_consumer_parts_of(fl_db *db, int policy);
void fl_consumer_rows_free(fl_consumer_rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_consumer_rows, fl_consumer_rows_free)

/* Has a scope for every group, and is valid until the next; NULL at the end. */
const fl_consumer_part *fl_next_consumer_row(fl_consumer_rows *rows);
int64_t fl_trial_of_consumer_row(const fl_consumer_rows *rows);

/* Adds one policy's estimates, and its differences from its baseline, which may be itself. Those of all groups together
 * join the cluster's, so fl_write_estimates comes first. */
void fl_write_consumer_estimates(fl_db *db, const fl_summary *summary, int policy, int baseline);
