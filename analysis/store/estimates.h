/* estimates.h: the tables of estimates and differences. */
#pragma once

#include "analysis/store/counted.h"

/* Replaces their rows with what `summary`, which has at least one trial, now says. That leaves none for consumers. */
void fl_write_estimates(fl_db *db, const fl_summary *summary);

/* Likewise for the chances of losing more than 0, 10, 100, ... records, from the lives of that metric. */
void fl_write_loss_chances(fl_db *db, const fl_summary *summary, const fl_stored_lives *stored);

/* Adds rows one by one, each to the table that it belongs in. */
typedef struct fl_estimate_tables fl_estimate_tables;

fl_estimate_tables *fl_estimate_tables_new(fl_db *db);
void fl_estimate_tables_free(fl_estimate_tables *tables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_estimate_tables, fl_estimate_tables_free)

void fl_insert_estimate(const fl_estimate_tables *into, fl_quantity quantity, fl_estimate estimate);
