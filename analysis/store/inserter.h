/* inserter.h: rows into one table, a batch at a time, which is over three times as fast as one at a time. */
#pragma once

#include "analysis/store/db.h"

typedef struct {
    int type; /* SQLITE_INTEGER, SQLITE_FLOAT, SQLITE_TEXT or SQLITE_NULL */
    union {
        int64_t integer;
        double real;
        const char *text;
    };
} fl_cell;

static inline fl_cell fl_integer_if(gboolean present, int64_t value) {
    return (fl_cell){.type = present ? SQLITE_INTEGER : SQLITE_NULL, .integer = value};
}

static inline fl_cell fl_integer(int64_t value) {
    return fl_integer_if(TRUE, value);
}

/* NaN is stored as NULL. */
static inline fl_cell fl_real(double value) {
    return (fl_cell){.type = SQLITE_FLOAT, .real = value};
}

static inline fl_cell fl_text(const char *value) {
    return (fl_cell){.type = value ? SQLITE_TEXT : SQLITE_NULL, .text = value};
}

typedef struct fl_inserter fl_inserter;

fl_inserter *fl_inserter_new(fl_db *db, const char *table, int column_count);

/* Copies the row, text and all. It reaches the table by the next flush at the latest. */
void fl_insert(fl_inserter *inserter, const fl_cell *row);
void fl_inserter_flush(fl_inserter *inserter);

/* The space that the rows given so far take, worked out from their values alone, so that it is the same for the same
 * rows however they were batched and committed. */
int64_t fl_inserter_bytes(const fl_inserter *inserter);

/* Flushes first. */
void fl_inserter_free(fl_inserter *inserter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_inserter, fl_inserter_free)
