#include "cli/text_grid.h"

#include "cli/text.h"

enum { GAP = 2 };

static char *shown_at(const fl_grid *grid, const GPtrArray *cells, int row, int column) {
    return fl_printable(cells->pdata[row * grid->columns + column]);
}

static void pad_to(GString *line, int width) {
    g_string_append_printf(line, "%*s", MAX(0, width - fl_text_width(line->str)), "");
}

/* Where remarks begin in a column, so that those beside figures line up. A heading's follow it at once. */
static int remark_offset(const fl_grid *grid, int column) {
    int widest = 0;
    for (int row = 1; column > 0 && row < fl_grid_rows(grid); row++) {
        g_autofree char *text = shown_at(grid, grid->texts, row, column);
        int width = fl_text_width(text);
        widest = MAX(widest, width);
    }
    return widest;
}

/* Adds a column to `lines`, two for each row, from `left` onwards. Returns where it ends. */
static int append_column(GPtrArray *lines, const fl_grid *grid, int column, gboolean stacked, int left) {
    int offset = remark_offset(grid, column);
    int right = left;
    for (int row = 0; row < fl_grid_rows(grid); row++) {
        g_autofree char *text = shown_at(grid, grid->texts, row, column);
        g_autofree char *remark = shown_at(grid, grid->remarks, row, column);
        GString *upper = lines->pdata[2 * row];
        GString *lower = lines->pdata[2 * row + stacked];
        pad_to(upper, left);
        g_string_append(upper, text);
        if (*remark) {
            pad_to(lower, left + (stacked || row == 0 ? 0 : offset));
            g_string_append_printf(lower, "%s%s", stacked ? "" : " ", stacked ? remark : g_strchug(remark));
        }
        right = (int)fl_max(right, fl_max(fl_text_width(upper->str), fl_text_width(lower->str)));
    }
    return right;
}

static void free_line(gpointer line) {
    g_string_free(line, TRUE);
}

gboolean fl_print_grid(FILE *out, const fl_grid *grid, gboolean stacked, int width_max) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(free_line);
    for (int i = 0; i < 2 * fl_grid_rows(grid); i++) {
        g_ptr_array_add(lines, g_string_new(NULL));
    }
    for (int column = 0, right = -GAP; column < grid->columns; column++) {
        right = append_column(lines, grid, column, stacked, right + GAP);
        if (right > width_max) {
            return FALSE;
        }
    }
    for (guint i = 0; i < lines->len; i++) {
        const char *line = g_strchomp(((GString *)lines->pdata[i])->str);
        if (*line) {
            fprintf(out, "%s\n", line);
        }
    }
    return TRUE;
}
