#include "cli/table.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#include "cli/text.h"

/* One long cell, such as a whole scenario, should not pad every other row to its width. */
enum { ROWS_MEASURED = 1000, WIDTH_MAX = 100 };

typedef struct {
    char *name; /* for JSON, all that comes before its value */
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
    fwrite(table->line->str, 1, table->line->len, table->out);
    g_string_truncate(table->line, 0);
}

static void append_repeated(GString *line, char c, int count) {
    for (int i = 0; i < count; i++) {
        g_string_append_c(line, c);
    }
}

/* Printable ASCII with nothing that any format must escape. Nearly every cell is, and then needs no copy. */
static gboolean is_plain(const char *text) {
    while (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\') {
        text++;
    }
    return !*text;
}

static void append_aligned(fl_table *table, int index, const char *text, char filler) {
    const table_column *column = &table->columns[index];
    int padding = column->width - fl_text_width(text);
    gboolean right = column->has_number && !column->has_text;
    append_repeated(table->line, filler, right ? padding : 0);
    g_string_append(table->line, text);
    append_repeated(table->line, filler, right ? 0 : padding);
    append_repeated(table->line, ' ', 2);
    if (index == table->column_count - 1) {
        g_string_truncate(table->line, strlen(g_strchomp(table->line->str)));
        g_string_append_c(table->line, '\n');
        print_line(table);
    }
}

static void print_held(fl_table *table) {
    for (int i = 0; i < table->column_count; i++) {
        append_aligned(table, i, table->columns[i].name, ' ');
    }
    for (int i = 0; i < table->column_count; i++) {
        append_aligned(table, i, "", '-');
    }
    for (guint i = 0; i < table->held->len; i++) {
        append_aligned(table, (int)i % table->column_count, table->held->pdata[i], ' ');
    }
    g_ptr_array_set_size(table->held, 0);
}

static void append_csv_escaped(GString *line, const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **part = lines; *part; part++) {
        g_autofree char *shown = fl_printable(*part);
        for (const char *c = shown; *c; c++) {
            append_repeated(line, *c, *c == '"' ? 2 : 1);
        }
        append_repeated(line, '\n', part[1] != NULL);
    }
}

/* A leading apostrophe keeps a spreadsheet from running the cell. Quoted line ends are part of CSV, and stay. */
static void append_csv_text(GString *line, const char *text) {
    gboolean quoted = !*text || strpbrk(text, ",;\"\n");
    char first = text[strspn(text, " \n")];
    append_repeated(line, '"', quoted);
    append_repeated(line, '\'', first && strchr("=+-@", first));
    if (is_plain(text)) {
        g_string_append(line, text);
    } else {
        append_csv_escaped(line, text);
    }
    append_repeated(line, '"', quoted);
}

static void append_json_text(GString *line, const char *text) {
    if (is_plain(text)) {
        g_string_append_c(line, '"');
        g_string_append(line, text);
        g_string_append_c(line, '"');
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_t *string = json_string(valid);
    g_autofree char *escaped = json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    g_string_append(line, escaped);
    json_decref(string);
}

/* A query may give two columns one name, and an object would keep only the last. */
static char *json_lead(GHashTable *taken, const char *name) {
    GString *lead = g_string_new(g_hash_table_size(taken) == 0 ? "\n  {" : ", ");
    char *key = g_strdup(name);
    for (int copy = 2; g_hash_table_contains(taken, key); copy++) {
        g_free(key);
        key = g_strdup_printf("%s:%d", name, copy);
    }
    g_hash_table_add(taken, key);
    append_json_text(lead, key);
    return g_string_free(g_string_append(lead, ": "), FALSE);
}

static void begin_cell(fl_table *table) {
    if (table->format == FL_FORMAT_JSON) {
        append_repeated(table->line, table->row_count == 0 ? '[' : ',', table->next_column == 0);
        g_string_append(table->line, table->columns[table->next_column].name);
    } else if (table->format == FL_FORMAT_CSV) {
        append_repeated(table->line, ',', table->next_column > 0);
    }
}

static void end_cell(fl_table *table) {
    if (++table->next_column < table->column_count) {
        return;
    }
    table->next_column = 0;
    table->row_count++;
    if (table->format != FL_FORMAT_TABLE) {
        g_string_append_c(table->line, table->format == FL_FORMAT_JSON ? '}' : '\n');
        print_line(table);
    } else if (table->row_count == ROWS_MEASURED) {
        print_held(table);
    }
}

/* Adds a cell that is already fit to print in the table's format. */
static void add_shown(fl_table *table, const char *shown) {
    begin_cell(table);
    if (table->format != FL_FORMAT_TABLE) {
        g_string_append(table->line, shown);
    } else {
        table_column *column = &table->columns[table->next_column];
        int width = fl_text_width(shown);
        column->width = width > column->width && width <= WIDTH_MAX ? width : column->width;
        if (table->row_count < ROWS_MEASURED) {
            g_ptr_array_add(table->held, g_strdup(shown));
        } else {
            append_aligned(table, table->next_column, shown, ' ');
        }
    }
    end_cell(table);
}

fl_table *fl_table_new(FILE *out, fl_format format, const char *const *columns, int column_count) {
    fl_table *table = g_new(fl_table, 1);
    *table = (fl_table){.out = out,
                        .format = format,
                        .columns = g_new0(table_column, column_count),
                        .column_count = column_count,
                        .held = g_ptr_array_new_with_free_func(g_free),
                        .line = g_string_new(NULL)};
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < column_count; i++) {
        table_column *column = &table->columns[i];
        column->name = format == FL_FORMAT_JSON ? json_lead(keys, columns[i]) : fl_printable(columns[i]);
        column->width = fl_text_width(column->name);
        if (format == FL_FORMAT_CSV) {
            fl_table_text(table, columns[i]);
        }
    }
    return table;
}

void fl_table_null(fl_table *table) {
    add_shown(table, table->format == FL_FORMAT_JSON ? "null" : "");
}

void fl_table_text(fl_table *table, const char *text) {
    if (!text) {
        fl_table_null(table);
    } else if (table->format == FL_FORMAT_TABLE) {
        g_autofree char *mended = is_plain(text) ? NULL : fl_printable(text);
        table->columns[table->next_column].has_text = TRUE;
        add_shown(table, mended ? mended : text);
    } else {
        begin_cell(table);
        (table->format == FL_FORMAT_JSON ? append_json_text : append_csv_text)(table->line, text);
        end_cell(table);
    }
}

static void add_number(fl_table *table, const char *digits) {
    table->columns[table->next_column].has_number = TRUE;
    add_shown(table, digits);
}

/* Adds value / 10^places. With printf, digits take most of the time of a long query. */
static void add_decimal(fl_table *table, int64_t value, int places) {
    char digits[sizeof "-9223372036854775808."];
    char *first = digits + sizeof digits - 1;
    *first = '\0';
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    for (int place = places; rest > 0 || place >= 0; place--, rest /= 10) {
        if (place == 0 && places > 0) {
            *--first = '.';
        }
        *--first = (char)('0' + rest % 10);
    }
    if (value < 0) {
        *--first = '-';
    }
    add_number(table, first);
}

void fl_table_integer(fl_table *table, int64_t value) {
    add_decimal(table, value, 0);
}

void fl_table_real(fl_table *table, double value) {
    gboolean json = table->format == FL_FORMAT_JSON;
    if (isnan(value) || (json && isinf(value))) {
        fl_table_null(table);
        return;
    }
    /* Times, the commonest reals, are whole microseconds. */
    int64_t millionths = fabs(value) < 1e9 ? llround(value * 1e6) : 0;
    if ((double)millionths / 1e6 == value) {
        int places = 6;
        for (; places > json && millionths % 10 == 0; places--) {
            millionths /= 10;
        }
        add_decimal(table, millionths, places);
        return;
    }
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.15g", value);
    if (json && !strpbrk(digits, ".e")) {
        g_strlcat(digits, ".0", sizeof digits);
    }
    add_number(table, digits);
}

gboolean fl_table_finish(fl_table *table, GError **error) {
    FILE *out = table->out;
    if (table->format == FL_FORMAT_JSON) {
        fputs(table->row_count > 0 ? "\n]\n" : "[]\n", out);
    } else if (table->format == FL_FORMAT_TABLE && table->row_count < ROWS_MEASURED) {
        print_held(table);
    }
    for (int i = 0; i < table->column_count; i++) {
        g_free(table->columns[i].name);
    }
    g_free(table->columns);
    g_ptr_array_unref(table->held);
    g_string_free(table->line, TRUE);
    g_free(table);
    return fl_flush(out, error);
}
