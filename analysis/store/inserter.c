/* The rows that wait are shown to SQLite as a virtual table, which it reads faster than it takes bound values. */
#include "analysis/store/inserter.h"

#include <string.h>

enum { BATCH_ROWS = 256, ROW_OVERHEAD_BYTES = 9 /* a pointer, two lengths and the key */ };

struct fl_inserter {
    fl_db *db;
    char name[32]; /* of the virtual table */
    sqlite3_stmt *statement;
    GStringChunk *texts;
    int64_t bytes;
    int column_count;
    fl_cell *end;
    fl_cell cells[];
};

typedef struct {
    sqlite3_vtab base;
    const fl_inserter *inserter;
} waiting_table;

typedef struct {
    sqlite3_vtab_cursor base;
    const fl_inserter *inserter;
    const fl_cell *row;
} waiting_cursor;

static int connect_table(sqlite3 *handle, void *inserter, int count, const char *const *arguments, sqlite3_vtab **table,
                         char **message) {
    (void)count, (void)arguments, (void)message;
    waiting_table *waiting = g_new0(waiting_table, 1);
    waiting->inserter = inserter;
    *table = &waiting->base;
    g_autoptr(GString) declaration = g_string_new("CREATE TABLE waiting (c0");
    for (int column = 1; column < waiting->inserter->column_count; column++) {
        g_string_append_printf(declaration, ", c%d", column);
    }
    return sqlite3_declare_vtab(handle, g_string_append_c(declaration, ')')->str);
}

static int disconnect_table(sqlite3_vtab *table) {
    g_free(table);
    return SQLITE_OK;
}

static int plan_scan(sqlite3_vtab *table, sqlite3_index_info *plan) {
    (void)table, (void)plan;
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor) {
    waiting_cursor *waiting = g_new0(waiting_cursor, 1);
    waiting->inserter = ((waiting_table *)table)->inserter;
    *cursor = &waiting->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *cursor) {
    g_free(cursor);
    return SQLITE_OK;
}

static int first_row(sqlite3_vtab_cursor *cursor, int plan, const char *plan_text, int count, sqlite3_value **values) {
    (void)plan, (void)plan_text, (void)count, (void)values;
    waiting_cursor *waiting = (waiting_cursor *)cursor;
    waiting->row = waiting->inserter->cells;
    return SQLITE_OK;
}

static int next_row(sqlite3_vtab_cursor *cursor) {
    waiting_cursor *waiting = (waiting_cursor *)cursor;
    waiting->row += waiting->inserter->column_count;
    return SQLITE_OK;
}

static int past_last_row(sqlite3_vtab_cursor *cursor) {
    const waiting_cursor *waiting = (waiting_cursor *)cursor;
    return waiting->row == waiting->inserter->end;
}

static int read_cell(sqlite3_vtab_cursor *cursor, sqlite3_context *result, int column) {
    const fl_cell *cell = &((waiting_cursor *)cursor)->row[column];
    if (cell->type == SQLITE_INTEGER) {
        sqlite3_result_int64(result, cell->integer);
    } else if (cell->type == SQLITE_FLOAT) {
        sqlite3_result_double(result, cell->real);
    } else if (cell->type == SQLITE_TEXT) {
        sqlite3_result_text(result, cell->text, -1, SQLITE_STATIC);
    }
    return SQLITE_OK;
}

static const sqlite3_module waiting_module = {
    .xConnect = connect_table,
    .xBestIndex = plan_scan,
    .xDisconnect = disconnect_table,
    .xOpen = open_cursor,
    .xClose = close_cursor,
    .xFilter = first_row,
    .xNext = next_row,
    .xEof = past_last_row,
    .xColumn = read_cell,
};

fl_inserter *fl_inserter_new(fl_db *db, const char *table, int column_count) {
    fl_inserter *inserter = g_malloc(sizeof *inserter + sizeof(fl_cell) * BATCH_ROWS * column_count);
    *inserter = (fl_inserter){
        .db = db, .texts = g_string_chunk_new(4096), .column_count = column_count, .end = inserter->cells};
    g_snprintf(inserter->name, sizeof inserter->name, "waiting_%p", (void *)inserter);
    sqlite3_create_module(db->handle, inserter->name, &waiting_module, inserter);
    /* OR FAIL spares SQLite a journal for each statement; a failure undoes the whole transaction anyway. */
    inserter->statement = fl_db_prepare(db, "INSERT OR FAIL INTO %s SELECT * FROM %s", table, inserter->name);
    return inserter;
}

void fl_inserter_flush(fl_inserter *inserter) {
    if (inserter->end > inserter->cells) {
        fl_db_step(inserter->db, inserter->statement);
        sqlite3_reset(inserter->statement);
        inserter->end = inserter->cells;
        g_string_chunk_clear(inserter->texts);
    }
}

static int integer_bytes(int64_t value) {
    static const uint8_t stored[] = {1, 2, 3, 4, 6, 6, 8, 8};
    return value == 0 || value == 1 ? 0 : stored[(63 - __builtin_clrsbll(value)) / 8];
}

void fl_insert(fl_inserter *inserter, const fl_cell *row) {
    fl_cell *cells = inserter->end;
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
    inserter->end += inserter->column_count;
    if (inserter->end == inserter->cells + BATCH_ROWS * inserter->column_count) {
        fl_inserter_flush(inserter);
    }
}

int64_t fl_inserter_bytes(const fl_inserter *inserter) {
    return inserter->bytes;
}

void fl_inserter_free(fl_inserter *inserter) {
    fl_inserter_flush(inserter);
    sqlite3_finalize(inserter->statement);
    sqlite3_create_module(inserter->db->handle, inserter->name, NULL, NULL);
    g_string_chunk_free(inserter->texts);
    g_free(inserter);
}
