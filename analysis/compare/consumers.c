#include "analysis/compare/consumers.h"

#include <math.h>

typedef struct {
    int measure;
    const char *label;
    const char *does, *worst; /* for sentences; NULL for a lesser figure */
} figure_row;

static const figure_row figure_rows[] = {
    {FL_MEASURE_CANNOT_READ, "Cannot read", "cannot read", "stalls most"},
    {FL_MEASURE_CANNOT_COMMIT, "Cannot commit", "cannot commit (save its place)", "waits longest to commit"},
    {FL_MEASURE_BEHIND, "Catching up", NULL, NULL},
    {FL_MEASURE_REPROCESSED, "Records read again", "read again", "reads most again"},
    {FL_MEASURE_SKIPPED, "Records skipped", "skipped", "skips most"},
    {FL_MEASURE_MAX_LAG, "Greatest lag, in records", NULL, NULL},
    {FL_METRIC_HANGING_TRANSACTIONS, "Hanging transactions", NULL, NULL},
};

#define EACH_ROW(row) \
    for (const figure_row *(row) = figure_rows; (row) < figure_rows + G_N_ELEMENTS(figure_rows); (row)++)

static double mean_of(const fl_comparison *comparison, int policy, int group, int measure) {
    return fl_value_of(comparison, policy, group, measure)->mean;
}

gboolean fl_has_consumers(const fl_comparison *comparison) {
    return !isnan(mean_of(comparison, 0, FL_WHOLE_CLUSTER, FL_MEASURE_CANNOT_READ));
}

gboolean fl_has_applications(const fl_comparison *comparison) {
    return fl_has_consumers(comparison) || fl_is_ever_seen(comparison, FL_METRIC_HANGING_TRANSACTIONS);
}

static gboolean is_shown(const fl_comparison *comparison, const figure_row *row) {
    return fl_is_of_consumers(row->measure) ? !isnan(mean_of(comparison, 0, FL_WHOLE_CLUSTER, row->measure))
                                            : fl_is_ever_seen(comparison, row->measure);
}

static const char *unit_of(const fl_comparison *comparison, int measure) {
    return !fl_is_yearly(comparison) || measure == FL_MEASURE_MAX_LAG ? ""
           : fl_is_share(measure)                                     ? "minutes a year"
                                                                      : "a year";
}

fl_grid *fl_applications_side_by_side(const fl_comparison *comparison) {
    fl_grid *grid = fl_grid_new(comparison->policy_count + 1);
    fl_grid_add(grid, "", "");
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        fl_grid_add_policy(grid, comparison, policy);
    }
    EACH_ROW(row) {
        if (!is_shown(comparison, row)) {
            continue;
        }
        const char *unit = unit_of(comparison, row->measure);
        fl_grid_add(grid, fl_say("%s%s%s", row->label, *unit ? ", " : "", unit).text, "");
        for (int policy = 0; policy < comparison->policy_count; policy++) {
            fl_grid_add_figure(grid, fl_figure_of(comparison, policy, FL_WHOLE_CLUSTER, row->measure, FL_VIEW_PLAIN));
        }
    }
    return grid;
}

static gboolean is_column(const fl_comparison *comparison, const figure_row *row, gboolean of_each_group) {
    return is_shown(comparison, row) && (row->does || (!of_each_group && !fl_is_of_consumers(row->measure)));
}

static fl_grid *new_listing(const fl_comparison *comparison, gboolean of_each_group) {
    fl_grid *grid = fl_grid_new(1);
    fl_grid_add(grid, "", "");
    EACH_ROW(row) {
        if (is_column(comparison, row, of_each_group)) {
            fl_grid_add(grid, row->label, unit_of(comparison, row->measure));
        }
    }
    grid->columns = (int)grid->texts->len;
    return grid;
}

static void add_figures(fl_grid *grid, const fl_comparison *comparison, int policy, int group) {
    EACH_ROW(row) {
        if (!is_column(comparison, row, group != FL_WHOLE_CLUSTER)) {
            continue;
        }
        fl_figure figure = fl_figure_of(comparison, policy, group, row->measure, FL_VIEW_PLAIN);
        fl_finding finding = fl_finding_of(comparison, policy, group, row->measure);
        if (fl_is_decided(finding) && !fl_is_what_if(comparison, policy)) {
            figure.value = fl_say("%s, %s", figure.value.text, finding == FL_FINDING_LOWER ? "better" : "worse");
        }
        fl_grid_add_figure(grid, figure);
    }
}

fl_grid *fl_applications_listed(const fl_comparison *comparison) {
    fl_grid *grid = new_listing(comparison, FALSE);
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        fl_grid_add_policy(grid, comparison, policy);
        add_figures(grid, comparison, policy, FL_WHOLE_CLUSTER);
    }
    return grid;
}

/* The group that has most under any of the policies from `first` to `end`, but for those `taken`; or -1 if none has
 * any. */
static int worst_group(const fl_comparison *comparison, int first, int end, int measure, const gboolean *taken) {
    int worst = -1;
    double most = 0;
    for (int policy = first; policy < end; policy++) {
        for (int group = 0; group < comparison->consumer_count; group++) {
            if (mean_of(comparison, policy, group, measure) > most && !(taken && taken[group])) {
                most = mean_of(comparison, policy, group, measure);
                worst = group;
            }
        }
    }
    return worst;
}

/* Each figure in turn names its worst group that is not yet listed. */
fl_grid *fl_worst_consumers_grid(const fl_comparison *comparison, int rows) {
    if (comparison->consumer_count < 2) {
        return NULL;
    }
    g_autoptr(fl_grid) grid = new_listing(comparison, TRUE);
    g_autofree gboolean *taken = g_new0(gboolean, comparison->consumer_count);
    for (int listed = 0; listed < fl_grid_rows(grid);) {
        listed = fl_grid_rows(grid);
        EACH_ROW(row) {
            int group = row->does && fl_grid_rows(grid) <= rows
                            ? worst_group(comparison, 0, comparison->policy_count, row->measure, taken)
                            : -1;
            for (int policy = 0; group >= 0 && policy < comparison->policy_count; policy++) {
                taken[group] = TRUE;
                fl_grid_add(grid, comparison->consumers[group],
                            comparison->policy_count > 1 ? comparison->policies[policy].label : "");
                add_figures(grid, comparison, policy, group);
            }
        }
    }
    return fl_grid_rows(grid) > 1 ? g_steal_pointer(&grid) : NULL;
}

char *fl_worst_consumers_title(const fl_comparison *comparison, const fl_grid *grid) {
    int shown = (fl_grid_rows(grid) - 1) / comparison->policy_count;
    if (shown == comparison->consumer_count) {
        return g_strdup("Each consumer group");
    }
    return g_strdup_printf("Faring worst: %d of %s; faultline compare --format csv has them all", shown,
                           fl_say_count(comparison->consumer_count, "consumer group").text);
}

char *fl_note_applications(const fl_comparison *comparison) {
    GString *text = g_string_new(NULL);
    if (fl_has_consumers(comparison)) {
        g_string_append(text, "A group that cannot commit may read on, but would start again from its last commit. ");
    }
    if (fl_has_consumers(comparison) && comparison->consumer_count > 1) {
        g_string_append_printf(text, "Times are the average of %s, and records their total. ",
                               fl_say_count(comparison->consumer_count, "group").text);
    }
    if (fl_is_ever_seen(comparison, FL_METRIC_HANGING_TRANSACTIONS)) {
        g_string_append(text, "A hanging transaction stops read_committed consumers until an operator ends it.");
    }
    return g_strchomp(g_string_free(text, FALSE));
}

static char *say_figure(const fl_comparison *comparison, int policy, const figure_row *row) {
    int measure = row->measure;
    double mean = mean_of(comparison, policy, FL_WHOLE_CLUSTER, measure);
    const char *each = fl_is_yearly(comparison) ? " a year" : "";
    fl_words amount = fl_spell_measure(comparison, measure, mean);
    GString *text = g_string_new(NULL);
    if (!fl_is_share(measure)) {
        g_string_printf(text, "%s records%s are %s.", amount.text, each, row->does);
    } else if (comparison->consumer_count > 1) {
        g_string_printf(text, "The average group %s for %s%s.", row->does, amount.text, each);
    } else {
        g_string_printf(text, "'%s' %s for %s%s, and can for %s of the time.", comparison->consumers[0], row->does,
                        amount.text, each, fl_say_uptime(mean).text);
    }
    int worst = worst_group(comparison, policy, policy + 1, measure, NULL);
    if (comparison->consumer_count > 1 && worst >= 0) {
        double most = mean_of(comparison, policy, worst, measure);
        g_string_append_printf(text, " '%s' %s: %s", comparison->consumers[worst], row->worst,
                               fl_spell_measure(comparison, measure, most).text);
        g_string_append(text, fl_is_share(measure)
                                  ? fl_say(", so it can for %s of the time.", fl_say_uptime(most).text).text
                                  : ".");
    }
    return g_string_free(text, FALSE);
}

static char *say_hanging(const fl_comparison *comparison, double mean) {
    double count = fl_scale_measure(comparison, FL_METRIC_HANGING_TRANSACTIONS, mean);
    gboolean yearly = fl_is_yearly(comparison);
    if (yearly && count < 0.5) {
        return g_strdup_printf("Once in %s years, a transaction hangs until an operator ends it.",
                               fl_spell_number(1 / count).text);
    }
    return g_strdup_printf("Transactions that hang until an operator ends them: %s%s.", fl_spell_number(count).text,
                           yearly ? " a year" : "");
}

char **fl_say_applications(const fl_comparison *comparison, int policy) {
    GPtrArray *sentences = g_ptr_array_new();
    g_autoptr(GString) unseen = g_string_new(NULL);
    EACH_ROW(row) {
        double mean = mean_of(comparison, policy, FL_WHOLE_CLUSTER, row->measure);
        if (row->does && mean > 0) {
            g_ptr_array_add(sentences, say_figure(comparison, policy, row));
        }
    }
    double hanging = mean_of(comparison, policy, FL_WHOLE_CLUSTER, FL_METRIC_HANGING_TRANSACTIONS);
    if (hanging > 0) {
        g_ptr_array_add(sentences, say_hanging(comparison, hanging));
    }
    FL_EACH_HARM(harm) {
        if (mean_of(comparison, policy, FL_WHOLE_CLUSTER, harm->measure) == 0 &&
            (fl_is_of_consumers(harm->measure) || fl_is_ever_seen(comparison, harm->measure))) {
            g_string_append_printf(unseen, "%s%s", unseen->len ? "; " : "", harm->subject);
        }
    }
    if (unseen->len) {
        g_ptr_array_add(sentences, g_strdup_printf("Not seen in this run: %s.", unseen->str));
    }
    g_ptr_array_add(sentences, NULL);
    return (char **)g_ptr_array_free(sentences, FALSE);
}
