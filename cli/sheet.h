/* sheet.h: rows that are JSON objects, printed as they come. Unlike a plain table's, a cell may be a list.
 * In an aligned table, a column whose name ends in _bytes, _bytes_per_s or _s is given in units that people use. */
#pragma once

#include <jansson.h>

#include "cli/table.h"

/* Set `format`, and leave the rest zero. */
typedef struct {
    fl_format format;
    fl_table *table;
    int64_t rows;
} fl_sheet;

/* Takes `row`. Every row has the same keys. */
void fl_sheet_add(fl_sheet *sheet, json_t *row);

/* In JSON, leaves the line open after the array. Fails if any of the output could not be written. */
gboolean fl_sheet_finish(fl_sheet *sheet, GError **error);

/* Null where JSON has no such number. */
json_t *fl_number_cell(double value);

/* Text and whole numbers as they are, and the items of a list, or KEY=VALUE of an object, with `comma` between. */
void fl_append_plainly(GString *text, json_t *value, const char *comma);

/* A paragraph between sheets, wrapped under the end of `lead`. */
void fl_say_line(const char *lead, const char *format, ...) G_GNUC_PRINTF(2, 3);
