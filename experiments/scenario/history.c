/* history.c: an operator's own incidents, from a CSV file whose columns are the keys of a fault. */
#include <string.h>

#include "experiments/scenario/bounds.h"
#include "experiments/scenario/loader.h"

enum { HEADER_ROWS_MAX = 100, COLUMNS_MAX = 1000 };

typedef struct {
    const char *at;
    char separator;
    uint32_t line; /* of `at` */
} csv_cursor;

/* False if its quote is never closed. */
static bool read_cell(csv_cursor *csv, GString *cell) {
    const char stops[] = {csv->separator, '\n', '\0'};
    const char *at = csv->at + strspn(csv->at, " ");
    if (*at == '"') {
        for (at++; *at != '"' || at[1] == '"'; at += 1 + (*at == '"')) {
            if (!*at) {
                return false;
            }
            csv->line += *at == '\n';
            g_string_append_c(cell, *at);
        }
        at++;
    }
    size_t length = strcspn(at, stops);
    g_string_append_len(cell, at, (gssize)length);
    csv->at = at + length;
    g_string_replace(cell, "\u00A0", " ", 0);
    return true;
}

/* The cells, without the blanks around them, and without empty ones at the end. NULL if a quote is never closed. */
static GPtrArray *read_row(csv_cursor *csv) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) cell = g_string_new(NULL);
    guint filled = 0;
    for (bool more = true; more; csv->at += *csv->at != '\0') {
        if (!read_cell(csv, g_string_truncate(cell, 0))) {
            return NULL;
        }
        if (cells->len < COLUMNS_MAX) {
            g_ptr_array_add(cells, g_strdup(g_strstrip(cell->str)));
            filled = *cell->str ? cells->len : filled;
        }
        more = *csv->at == csv->separator;
    }
    csv->line++;
    g_ptr_array_set_size(cells, (gint)filled);
    return g_steal_pointer(&cells);
}

/* The key of a fault that a column's heading stands for, or NULL. */
static const char *key_of_heading(const char *heading) {
    g_autofree char *word = g_strdelimit(g_ascii_strdown(heading, -1), " -", '_');
    return fl_fault_key_meant_by(word);
}

static bool has_column(const GPtrArray *header, guint before, const char *key) {
    for (guint i = 0; i < before; i++) {
        if (g_strcmp0(key_of_heading(header->pdata[i]), key) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_header(const GPtrArray *row) {
    return row && has_column(row, row->len, "kind") && has_column(row, row->len, "at");
}

/* The header is the first line that names the kind and the time, which also tells the separator. */
static GPtrArray *find_header(const char *text, csv_cursor *csv) {
    for (uint32_t line = 1; text && line <= HEADER_ROWS_MAX; line++) {
        const char *end = strchr(text, '\n');
        g_autofree char *alone = end ? g_strndup(text, (gsize)(end - text)) : g_strdup(text);
        for (const char *separator = ",;\t|"; *separator; separator++) {
            g_autoptr(GPtrArray) row = read_row(&(csv_cursor){alone, *separator, line});
            if (is_header(row)) {
                *csv = (csv_cursor){end ? end + 1 : "", *separator, line + 1};
                return g_steal_pointer(&row);
            }
        }
        text = end ? end + 1 : NULL;
    }
    return NULL;
}

static gboolean add_cell(fl_document *document, const char *key, const char *cell, GError **error) {
    static const char *const of_words[] = {"broker", "controller", "node", "from", NULL};
    static const char *const of_names[] = {"rack", "zone", "topics", "partitions", NULL};
    const char *separators = g_strv_contains(of_words, key) ? ",; " : g_strv_contains(of_names, key) ? ",;" : "";
    fl_document_add(document, key);
    if (strchr("[{", *cell) && !g_str_equal(key, "name")) {
        return fl_document_parse(document, cell, false, error);
    }
    if (!strpbrk(cell, separators)) {
        fl_document_add(document, cell);
        return TRUE;
    }
    g_auto(GStrv) items = g_strsplit_set(cell, separators, FL_NODES_MAX * 2);
    fl_document_open(document, FL_YAML_LIST);
    for (char **item = items; *item; item++) {
        if (*g_strstrip(*item)) {
            fl_document_add(document, *item);
        }
    }
    fl_document_close(document);
    return TRUE;
}

static gboolean check_header(fl_loader *loader, const GPtrArray *header, const fl_yaml *place, GError **error) {
    for (guint i = 0; i < header->len; i++) {
        const char *heading = header->pdata[i], *key = key_of_heading(heading);
        if (key && has_column(header, i, key)) {
            return fl_fail_at(place, error, "the column %s says what an earlier one does; remove or rename one",
                              fl_quote(heading).text);
        }
        if (!key && *heading) {
            fl_warn(loader, place, heading, "the column %s is no key of a fault, and is left out",
                    fl_quote(heading).text);
        }
    }
    return TRUE;
}

static gboolean add_row(fl_document *document, const GPtrArray *header, const GPtrArray *row, GError **error) {
    fl_document_open(document, FL_YAML_MAP);
    for (guint i = 0; i < row->len; i++) {
        const char *key = key_of_heading(header->pdata[i]), *cell = row->pdata[i];
        if (key && *cell && !add_cell(document, key, cell, error)) {
            return FALSE;
        }
    }
    fl_document_close(document);
    return TRUE;
}

const fl_yaml *fl_read_history(fl_loader *loader, const char *source, const char *text, GError **error) {
    fl_yaml place = {.text = "", .line = 1, .source = g_quark_from_string(source)};
    csv_cursor csv;
    g_autoptr(GPtrArray) header = find_header(text, &csv);
    if (!header) {
        fl_fail_at(&place, error,
                   "no row names the columns kind and start; add a header such as start,end,kind,broker");
        return NULL;
    }
    place.line = csv.line - 1;
    if (!check_header(loader, header, &place, error)) {
        return NULL;
    }
    fl_document *document = fl_loader_document(loader, source);
    fl_document_set_line(document, place.line);
    fl_document_open(document, FL_YAML_LIST);
    while (*csv.at && fl_document_root(document)->count <= FL_FAULTS_MAX) {
        place.line = csv.line;
        if (*csv.at == '#' && csv.at[1] == ' ') {
            csv.at += strcspn(csv.at, "\n");
        }
        g_autoptr(GPtrArray) row = read_row(&csv);
        if (!row || row->len > header->len) {
            fl_fail_at(&place, error,
                       row ? "this row has more cells than the header; put quotes round a cell that holds the separator"
                           : "a quote in this row is never closed; close it");
            return NULL;
        }
        fl_document_set_line(document, place.line);
        if (row->len && !is_header(row) && !add_row(document, header, row, error)) {
            return NULL;
        }
    }
    fl_document_close(document);
    if (fl_document_root(document)->count == 0) {
        fl_fail_at(&place, error,
                   "there is no incident under the header; add a row, or remove history from the scenario");
        return NULL;
    }
    return fl_document_root(document);
}
