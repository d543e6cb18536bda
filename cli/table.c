#include "cli/table.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "cli/text.h"

/* One long cell, such as a whole scenario, should not pad every other row to its width. */
enum { ROWS_MEASURED = 1000, WIDTH_MAX = 100 };

typedef struct {
    char *name;
    int width;
    gboolean has_number, has_text;
} table_column;

struct fl_table {
    FILE *out;
    fl_format format;
    table_column *columns;
    int column_count, next_column;
    int64_t row_count;
    GPtrArray *held; /* an aligned table's cells, not yet printed */
    json_t *object;  /* the JSON row being filled */
    GString *line;
};

gboolean fl_format_parse(const char *name, fl_format *format, GError **error) {
    static const char *const names[] = {
        [FL_FORMAT_TABLE] = "table", [FL_FORMAT_CSV] = "csv", [FL_FORMAT_JSON] = "json"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (!name || g_ascii_strcasecmp(name, names[i]) == 0) {
            *format = (fl_format)i;
            return TRUE;
        }
    }
    g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "--format '%s' is unknown; use table, csv or json", name);
    return FALSE;
}

static void print_line(fl_table *table) {
    g_string_append_c(table->line, '\n');
    fputs(table->line->str, table->out);
    g_string_truncate(table->line, 0);
}

static void append_repeated(GString *line, char c, int count) {
    for (int i = 0; i < count; i++) {
        g_string_append_c(line, c);
    }
}

static void append_aligned(fl_table *table, int index, const char *text, char filler) {
    const table_column *column = &table->columns[index];
    int padding = column->width - fl_text_width(text);
    gboolean right = column->has_number && !column->has_text;
    append_repeated(table->line, filler, right ? padding : 0);
    g_string_append(table->line, text);
    append_repeated(table->line, filler, right ? 0 : padding);
    g_string_append(table->line, "  ");
    if (index == table->column_count - 1) {
        g_string_truncate(table->line, strlen(g_strchomp(table->line->str)));
        print_line(table);
    }
}

static void print_held(fl_table *table, gboolean with_header) {
    for (int i = 0; with_header && i < table->column_count; i++) {
        append_aligned(table, i, table->columns[i].name, ' ');
    }
    for (int i = 0; with_header && i < table->column_count; i++) {
        append_aligned(table, i, "", '-');
    }
    for (guint i = 0; i < table->held->len; i++) {
        append_aligned(table, (int)i % table->column_count, table->held->pdata[i], ' ');
    }
    g_ptr_array_set_size(table->held, 0);
}

/* A leading apostrophe keeps a spreadsheet from running the cell. Quoted line ends are part of CSV, and stay. */
static void append_csv_text(GString *line, const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    gboolean quoted = !*text || strpbrk(text, ",;\"\n");
    char first = text[strspn(text, " \n")];
    g_string_append(line, quoted ? "\"" : "");
    g_string_append(line, first && strchr("=+-@", first) ? "'" : "");
    for (char **part = lines; *part; part++) {
        g_autofree char *shown = fl_printable(*part);
        for (const char *c = shown; *c; c++) {
            append_repeated(line, *c, *c == '"' ? 2 : 1);
        }
        g_string_append(line, part[1] ? "\n" : "");
    }
    g_string_append(line, quoted ? "\"" : "");
}

static void end_csv_cell(fl_table *table, int index) {
    if (index < table->column_count - 1) {
        g_string_append_c(table->line, ',');
    } else {
        print_line(table);
    }
}

/* A query may give two columns one name, and an object would keep only the last. */
static char *claim_key(json_t *object, const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    char *key = g_strdup(valid);
    for (int copy = 2; json_object_get(object, key); copy++) {
        g_free(key);
        key = g_strdup_printf("%s:%d", valid, copy);
    }
    json_object_set_new(object, key, json_null());
    return key;
}

fl_table *fl_table_new(FILE *out, fl_format format, const char *const *columns, int column_count) {
    fl_table *table = g_new(fl_table, 1);
    *table = (fl_table){.out = out,
                        .format = format,
                        .columns = g_new0(table_column, column_count),
                        .column_count = column_count,
                        .held = g_ptr_array_new_with_free_func(g_free),
                        .object = json_object(),
                        .line = g_string_new(NULL)};
    for (int i = 0; i < column_count; i++) {
        table_column *column = &table->columns[i];
        column->name = format == FL_FORMAT_JSON ? claim_key(table->object, columns[i]) : fl_printable(columns[i]);
        column->width = fl_text_width(column->name);
        if (format == FL_FORMAT_CSV) {
            append_csv_text(table->line, columns[i]);
            end_csv_cell(table, i);
        }
    }
    return table;
}

/* Returns whether the cell just added ended its row. */
static gboolean advance(fl_table *table) {
    table->next_column = (table->next_column + 1) % table->column_count;
    table->row_count += table->next_column == 0;
    return table->next_column == 0;
}

static int append_dump(const char *text, size_t size, void *line) {
    g_string_append_len(line, text, (gssize)size);
    return 0;
}

/* Takes `value`; NULL, which Jansson gives for a number that JSON lacks, is a null. */
static void add_json(fl_table *table, json_t *value) {
    json_object_set_new(table->object, table->columns[table->next_column].name, value ? value : json_null());
    if (advance(table)) {
        g_string_assign(table->line, table->row_count == 1 ? "[\n  " : ",\n  ");
        json_dump_callback(table->object, append_dump, table->line, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
        fputs(table->line->str, table->out);
    }
}

/* Adds a cell that is already fit to print in an aligned table or in CSV. */
static void add_shown(fl_table *table, const char *shown) {
    if (table->format == FL_FORMAT_CSV) {
        g_string_append(table->line, shown);
        end_csv_cell(table, table->next_column);
        advance(table);
        return;
    }
    table_column *column = &table->columns[table->next_column];
    int width = fl_text_width(shown);
    if (width > column->width && width <= WIDTH_MAX) {
        column->width = width;
    }
    g_ptr_array_add(table->held, g_strdup(shown));
    if (advance(table) && table->row_count >= ROWS_MEASURED) {
        print_held(table, table->row_count == ROWS_MEASURED);
    }
}

static void add_number(fl_table *table, const char *digits) {
    table->columns[table->next_column].has_number = TRUE;
    add_shown(table, digits);
}

void fl_table_null(fl_table *table) {
    if (table->format == FL_FORMAT_JSON) {
        add_json(table, NULL);
    } else {
        add_shown(table, "");
    }
}

void fl_table_text(fl_table *table, const char *text) {
    if (!text) {
        fl_table_null(table);
    } else if (table->format == FL_FORMAT_JSON) {
        g_autofree char *valid = g_utf8_make_valid(text, -1);
        add_json(table, json_string(valid));
    } else if (table->format == FL_FORMAT_CSV) {
        append_csv_text(table->line, text);
        add_shown(table, "");
    } else {
        g_autofree char *shown = fl_printable(text);
        table->columns[table->next_column].has_text = TRUE;
        add_shown(table, shown);
    }
}

void fl_table_integer(fl_table *table, int64_t value) {
    if (table->format == FL_FORMAT_JSON) {
        add_json(table, json_integer(value));
    } else {
        char digits[sizeof "-9223372036854775808"];
        snprintf(digits, sizeof digits, "%" PRId64, value);
        add_number(table, digits);
    }
}

void fl_table_real(fl_table *table, double value) {
    if (isnan(value)) {
        fl_table_null(table);
    } else if (table->format == FL_FORMAT_JSON) {
        add_json(table, json_real(value));
    } else {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        add_number(table, g_ascii_formatd(digits, sizeof digits, "%.15g", value));
    }
}

gboolean fl_table_finish(fl_table *table, GError **error) {
    FILE *out = table->out;
    if (table->format == FL_FORMAT_JSON) {
        fputs(table->row_count > 0 ? "\n]\n" : "[]\n", out);
    } else if (table->format == FL_FORMAT_TABLE) {
        print_held(table, table->row_count < ROWS_MEASURED);
    }
    for (int i = 0; i < table->column_count; i++) {
        g_free(table->columns[i].name);
    }
    g_free(table->columns);
    g_ptr_array_unref(table->held);
    json_decref(table->object);
    g_string_free(table->line, TRUE);
    g_free(table);
    return fl_flush(out, error);
}
