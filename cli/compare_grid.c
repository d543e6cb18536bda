#include "cli/compare_grid.h"

#include "analysis/compare/figure.h"
#include "cli/text.h"

enum { GAP = 2 };

typedef struct {
    int measure;
    fl_view view;
    const char *yearly_label, *total_label;
    const char *heading; /* over its column, when policies are rows; NULL for a lesser figure */
    const char *yearly_unit;
} figure_row;

static const figure_row figure_rows[] = {
    {FL_METRIC_UNWRITABLE, FL_VIEW_PLAIN, "Unavailable, minutes a partition-year", "Unavailable, a partition",
     "Unavailable", "min/partition-year"},
    {FL_METRIC_UNWRITABLE, FL_VIEW_UPTIME, "  as nines of availability", "  as a share of the time", NULL, NULL},
    {FL_METRIC_OFFLINE, FL_VIEW_PLAIN, "  with no working leader", "  with no working leader", NULL, NULL},
    {FL_METRIC_UNREADABLE, FL_VIEW_PLAIN, "Unreadable, minutes a partition-year", "Unreadable, a partition", NULL,
     NULL},
    {FL_METRIC_LONGEST_OUTAGE_S, FL_VIEW_PLAIN, "Longest outage of a trial", "Longest outage", NULL, NULL},
    {FL_METRIC_FAILED, FL_VIEW_PLAIN, "Records not written, a year", "Records not written", "Not written",
     "records a year"},
    {FL_MEASURE_P_LOSS, FL_VIEW_YEARLY_CHANCE, "Chance of loss, a year", "Chance of loss", "Chance of loss", "a year"},
    {FL_METRIC_LOST, FL_VIEW_PLAIN, "Records lost, a year", "Records lost", "Lost", "records a year"},
    {FL_METRIC_UNCLEAN_ELECTIONS, FL_VIEW_PLAIN, "Unclean elections, a year", "Unclean elections", NULL, NULL},
};

/* Each cell is a text and a remark, such as a mean and its range. The first row and column are headings. */
typedef struct {
    int rows, columns;
    GPtrArray *texts, *remarks;
    fl_footnotes footnotes;
} grid;

static grid grid_new(int columns) {
    return (grid){.columns = columns,
                  .texts = g_ptr_array_new_with_free_func(g_free),
                  .remarks = g_ptr_array_new_with_free_func(g_free)};
}

static void grid_clear(grid *g) {
    g_ptr_array_unref(g->texts);
    g_ptr_array_unref(g->remarks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(grid, grid_clear)

static void add_cell(grid *g, const char *text, const char *remark) {
    g_ptr_array_add(g->texts, fl_printable(text));
    g_ptr_array_add(g->remarks, fl_printable(remark));
    g->rows = (int)g->texts->len / g->columns;
}

/* A sweep's names are long, so they take both lines, broken at the comma nearest the middle. */
static void add_name(grid *g, const char *name) {
    const char *middle = name + strlen(name) / 2;
    const char *best = NULL;
    for (const char *comma = strstr(name, ", "); comma; comma = strstr(comma + 1, ", ")) {
        best = !best || labs(comma - middle) < labs(best - middle) ? comma : best;
    }
    g_autofree char *first = best ? g_strndup(name, (gsize)(best + 1 - name)) : g_strdup(name);
    add_cell(g, first, best ? best + 1 : "");
}

static void add_figure(grid *g, const fl_comparison *comparison, int policy, int group, const figure_row *row) {
    fl_view view = row->view == FL_VIEW_YEARLY_CHANCE && !fl_is_yearly(comparison) ? FL_VIEW_PLAIN : row->view;
    fl_figure figure = fl_figure_of(comparison, policy, group, row->measure, view);
    add_cell(g, figure.value.text,
             *figure.range.text ? fl_say("(%s)%s", figure.range.text, figure.thin ? "*" : "").text : "");
    g->footnotes.unseen |= figure.unseen;
    g->footnotes.thin |= figure.thin;
}

static int column_width(const grid *g, const GPtrArray *cells, int column, int first_row) {
    int width = 0;
    for (int row = first_row; row < g->rows; row++) {
        int cell = fl_text_width(cells->pdata[row * g->columns + column]);
        width = MAX(width, cell);
    }
    return width;
}

static void append_padded(GString *line, const char *text, int width) {
    g_string_append_printf(line, "%s%*s", text, width - fl_text_width(text), "");
}

static void end_line(GString *page, GString *line) {
    if (*g_strchomp(line->str)) {
        g_string_append_printf(page, "%s\n", line->str);
    }
    g_string_truncate(line, 0);
}

/* Remarks stand beside their texts or, if `stacked`, beneath them. Returns the lines, each ended by a newline. */
static GString *lay_out(const grid *g, gboolean stacked, int *page_width) {
    g_autofree int *text_widths = g_new(int, g->columns);
    g_autofree int *widths = g_new(int, g->columns);
    *page_width = -GAP;
    for (int column = 0; column < g->columns; column++) {
        int remark_width = column_width(g, g->remarks, column, 0);
        int widest_text = column_width(g, g->texts, column, 0);
        text_widths[column] = column_width(g, g->texts, column, 1);
        int body = stacked || remark_width == 0 ? remark_width : text_widths[column] + 1 + remark_width;
        widths[column] = MAX(widest_text, body);
        *page_width += widths[column] + GAP;
    }
    GString *page = g_string_new(NULL);
    g_autoptr(GString) upper = g_string_new(NULL);
    g_autoptr(GString) lower = g_string_new(NULL);
    for (int cell = 0; cell < g->rows * g->columns; cell++) {
        int column = cell % g->columns;
        const char *text = g->texts->pdata[cell];
        const char *remark = g->remarks->pdata[cell];
        gboolean beside = !stacked && *remark;
        g_autofree char *both =
            beside ? g_strdup_printf("%s%*s %s", text, text_widths[column] - fl_text_width(text), "", remark) : NULL;
        append_padded(upper, beside ? both : text, widths[column] + GAP);
        append_padded(lower, stacked ? remark : "", widths[column] + GAP);
        if (column == g->columns - 1) {
            end_line(page, upper);
            end_line(page, lower);
        }
    }
    return page;
}

static gboolean print_within(FILE *out, const grid *g, gboolean stacked, int width_max, fl_footnotes *footnotes) {
    int width = 0;
    g_autoptr(GString) page = lay_out(g, stacked, &width);
    if (width > width_max) {
        return FALSE;
    }
    fputs(page->str, out);
    footnotes->unseen |= g->footnotes.unseen;
    footnotes->thin |= g->footnotes.thin;
    return TRUE;
}

static gboolean is_shown(const fl_comparison *comparison, const figure_row *row) {
    return row->measure != FL_MEASURE_P_LOSS || comparison->trials > 1;
}

static grid policies_as_columns(const fl_comparison *comparison, int group) {
    grid g = grid_new(comparison->policy_count + 1);
    add_cell(&g, "", "");
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        add_cell(&g, comparison->policies[policy], "");
    }
    for (const figure_row *row = figure_rows; row < figure_rows + G_N_ELEMENTS(figure_rows); row++) {
        gboolean wanted = group == FL_WHOLE_CLUSTER || row->heading || row->view == FL_VIEW_UPTIME;
        if (wanted && is_shown(comparison, row)) {
            add_cell(&g, fl_is_yearly(comparison) ? row->yearly_label : row->total_label, "");
            for (int policy = 0; policy < comparison->policy_count; policy++) {
                add_figure(&g, comparison, policy, group, row);
            }
        }
    }
    return g;
}

static grid policies_as_rows(const fl_comparison *comparison, int group) {
    const figure_row *shown[G_N_ELEMENTS(figure_rows)];
    int count = 0;
    for (const figure_row *row = figure_rows; row < figure_rows + G_N_ELEMENTS(figure_rows); row++) {
        if (row->heading && is_shown(comparison, row)) {
            shown[count++] = row;
        }
    }
    grid g = grid_new(count + 1);
    add_cell(&g, "", "");
    for (int i = 0; i < count; i++) {
        add_cell(&g, shown[i]->heading, fl_is_yearly(comparison) ? shown[i]->yearly_unit : "");
    }
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        add_name(&g, comparison->policies[policy]);
        for (int i = 0; i < count; i++) {
            add_figure(&g, comparison, policy, group, shown[i]);
        }
    }
    return g;
}

void fl_print_figures(FILE *out, const fl_comparison *comparison, int group, fl_footnotes *footnotes) {
    g_auto(grid) side_by_side = policies_as_columns(comparison, group);
    if (!print_within(out, &side_by_side, FALSE, FL_PAGE_WIDTH, footnotes) &&
        !print_within(out, &side_by_side, TRUE, FL_PAGE_WIDTH, footnotes)) {
        g_auto(grid) listed = policies_as_rows(comparison, group);
        print_within(out, &listed, TRUE, G_MAXINT, footnotes);
    }
}
