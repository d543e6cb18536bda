#include "analysis/store/inserter.h"

#include <string.h>

enum { BATCH_ROWS = 64, ROW_OVERHEAD_BYTES = 9 /* a pointer, two lengths and the key */ };

struct fl_inserter {
    fl_db *db;
    sqlite3_stmt *batch, *single;
    GStringChunk *texts;
    int64_t bytes;
    int column_count, row_count;
    fl_cell cells[];
};

/* OR FAIL spares SQLite a journal for each statement; a failure undoes the whole transaction anyway. */
static sqlite3_stmt *prepare_insert(fl_db *db, const char *target, int column_count, int row_count) {
    g_autoptr(GString) values = g_string_new(NULL);
    for (int cell = 0; cell < row_count * column_count; cell++) {
        g_string_append(values, cell == 0 ? "(?" : cell % column_count ? ",?" : "),(?");
    }
    return fl_db_prepare(db, "INSERT OR FAIL INTO %s VALUES %s)", target, values->str);
}

fl_inserter *fl_inserter_new(fl_db *db, const char *target, int column_count) {
    fl_inserter *inserter = g_malloc0(sizeof *inserter + sizeof(fl_cell) * BATCH_ROWS * column_count);
    inserter->db = db;
    inserter->batch = prepare_insert(db, target, column_count, BATCH_ROWS);
    inserter->single = prepare_insert(db, target, column_count, 1);
    inserter->texts = g_string_chunk_new(4096);
    inserter->column_count = column_count;
    return inserter;
}

static int integer_bytes(int64_t value) {
    static const uint8_t stored[] = {1, 2, 3, 4, 6, 6, 8, 8};
    return value == 0 || value == 1 ? 0 : stored[(63 - __builtin_clrsbll(value)) / 8];
}

static void bind_cell(sqlite3_stmt *statement, int parameter, const fl_cell *cell) {
    if (cell->type == SQLITE_INTEGER) {
        sqlite3_bind_int64(statement, parameter, cell->integer);
    } else if (cell->type == SQLITE_FLOAT) {
        sqlite3_bind_double(statement, parameter, cell->real);
    } else if (cell->type == SQLITE_TEXT) {
        sqlite3_bind_text(statement, parameter, cell->text, -1, SQLITE_STATIC);
    } else {
        sqlite3_bind_null(statement, parameter);
    }
}

void fl_inserter_flush(fl_inserter *inserter) {
    int step_rows = inserter->row_count == BATCH_ROWS ? BATCH_ROWS : 1;
    int step_cells = step_rows * inserter->column_count;
    sqlite3_stmt *statement = step_rows == 1 ? inserter->single : inserter->batch;
    for (int row = 0; row < inserter->row_count && !inserter->db->error; row += step_rows) {
        const fl_cell *cells = &inserter->cells[row * inserter->column_count];
        for (int cell = 0; cell < step_cells; cell++) {
            bind_cell(statement, cell + 1, &cells[cell]);
        }
        fl_db_step(inserter->db, statement);
        sqlite3_reset(statement);
    }
    inserter->row_count = 0;
    g_string_chunk_clear(inserter->texts);
}

void fl_insert(fl_inserter *inserter, const fl_cell *row) {
    fl_cell *cells = &inserter->cells[inserter->row_count * inserter->column_count];
    int64_t bytes = ROW_OVERHEAD_BYTES + inserter->column_count;
    for (int column = 0; column < inserter->column_count; column++) {
        cells[column].type = row[column].type;
        cells[column].integer = row[column].integer;
        if (row[column].type == SQLITE_INTEGER) {
            bytes += integer_bytes(row[column].integer);
        } else if (row[column].type == SQLITE_FLOAT) {
            bytes += sizeof(double);
        } else if (row[column].type == SQLITE_TEXT) {
            bytes += (int64_t)strlen(row[column].text);
            cells[column].text = g_string_chunk_insert(inserter->texts, row[column].text);
        }
    }
    inserter->bytes += bytes;
    if (++inserter->row_count == BATCH_ROWS) {
        fl_inserter_flush(inserter);
    }
}

int64_t fl_inserter_bytes(const fl_inserter *inserter) {
    return inserter->bytes;
}

void fl_inserter_free(fl_inserter *inserter) {
    fl_inserter_flush(inserter);
    sqlite3_finalize(inserter->batch);
    sqlite3_finalize(inserter->single);
    g_string_chunk_free(inserter->texts);
    g_free(inserter);
}
