#include "cli/compare.h"

#include <math.h>

#include "analysis/compare/figure.h"
#include "analysis/compare/verdict.h"
#include "cli/command.h"
#include "cli/compare_grid.h"
#include "cli/text.h"

/* With more policies than this, each gets its headline alone. */
enum { EXPLAINED_MAX = 4 };

G_GNUC_PRINTF(3, 4) static void print_paragraph(FILE *out, const char *lead, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fl_print_wrapped(out, lead, text, FL_PAGE_WIDTH);
}

static fl_words say_count(int64_t count, const char *noun) {
    return fl_say("%s %s%s", fl_say_whole(count).text, noun, count == 1 ? "" : "s");
}

static void print_verdicts(FILE *out, const fl_comparison *comparison, int group) {
    static const char *const leads[FL_FINDING_COUNT] = {[FL_FINDING_NONE] = "",
                                                        [FL_FINDING_SAME] = "  same    ",
                                                        [FL_FINDING_UNCLEAR] = "  unclear ",
                                                        [FL_FINDING_LOWER] = "  better  ",
                                                        [FL_FINDING_HIGHER] = "  worse   "};
    gboolean explained = comparison->policy_count <= EXPLAINED_MAX;
    int first = comparison->policy_count > 1;
    for (int policy = first; policy < comparison->policy_count; policy++) {
        g_auto(fl_verdict) verdict = fl_verdict_of(comparison, policy, group);
        fputs(explained || policy == first ? "\n" : "", out);
        print_paragraph(out, explained ? "" : "- ", "%s", verdict.headline);
        for (guint i = 0; explained && i < verdict.grounds->len; i++) {
            const fl_ground *ground = &g_array_index(verdict.grounds, fl_ground, i);
            print_paragraph(out, leads[ground->finding], "%s", ground->text);
        }
    }
}

static void print_footnotes(FILE *out, const fl_comparison *comparison, fl_footnotes footnotes) {
    fputc('\n', out);
    print_paragraph(out, "", "Unavailable: a write would not be acknowledged. Lost: acknowledged, then gone.%s",
                    comparison->trials == 1     ? ""
                    : comparison->random_faults ? " Ranges are 95%."
                                                : " Ranges are 95%, and cover only the luck of timing: the faults are "
                                                  "scripted.");
    if (footnotes.unseen) {
        print_paragraph(
            out, "", "'None seen' is not 'never': %s trials can miss what happens in %s of them, whatever its size.",
            fl_say_whole(comparison->trials).text, fl_say_percent(fl_chance_unseen(comparison->trials)).text);
    }
    if (footnotes.thin) {
        print_paragraph(out, "* ", "Seen in fewer than %d trials, so the true mean may lie well above the range.",
                        FL_THIN_BELOW);
    }
    if (comparison->policy_count > EXPLAINED_MAX && comparison->trials > 1) {
        print_paragraph(out, "", "Verdicts allow for luck among %d comparisons; --format csv gives every difference.",
                        comparison->policy_count - 1);
    }
}

static void print_page(FILE *out, const fl_comparison *comparison, const char *partial, char **caveats) {
    print_paragraph(out, "", "%s: %s of %s, %s on %s, seed %s", comparison->scenario_path,
                    say_count(comparison->trials, "trial").text, fl_say_period(comparison->duration_s).text,
                    say_count(comparison->partitions, "partition").text, say_count(comparison->brokers, "broker").text,
                    comparison->seed);
    if (partial) {
        print_paragraph(out, "", "%s", partial);
    }
    if (comparison->trials == 0) {
        return;
    }
    fl_footnotes footnotes = {0};
    for (int group = FL_WHOLE_CLUSTER; group < comparison->group_count; group++) {
        fputc('\n', out);
        if (group != FL_WHOLE_CLUSTER) {
            print_paragraph(out, "", "Group '%s'", comparison->groups[group]);
        }
        fl_print_figures(out, comparison, group, &footnotes);
        print_verdicts(out, comparison, group);
        for (char **caveat = caveats; group == FL_WHOLE_CLUSTER && *caveat; caveat++) {
            fputs(caveat == caveats ? "\n" : "", out);
            print_paragraph(out, "Caveat: ", "%s", *caveat);
        }
    }
    print_footnotes(out, comparison, footnotes);
}

static void add_estimate(fl_table *table, const fl_estimate *estimate) {
    fl_table_real(table, estimate->mean);
    fl_table_real(table, estimate->low);
    fl_table_real(table, estimate->high);
}

/* For programs: every measure in the database's own units. */
static gboolean print_rows(FILE *out, const fl_comparison *comparison, fl_format format, GError **error) {
    static const char *const columns[] = {"topic_group",    "policy",          "metric",  "mean",     "low",
                                          "high",           "trials",          "nonzero", "baseline", "difference",
                                          "difference_low", "difference_high", "p_value", "finding",  "trials_needed"};
    fl_table *table = fl_table_new(out, format, columns, G_N_ELEMENTS(columns));
    for (int group = FL_WHOLE_CLUSTER; comparison->trials > 0 && group < comparison->group_count; group++) {
        for (int policy = 0; policy < comparison->policy_count; policy++) {
            for (int measure = 0; measure < FL_MEASURE_COUNT; measure++) {
                const fl_result *result = fl_result_of(comparison, policy, group, measure);
                fl_table_text(table, group == FL_WHOLE_CLUSTER ? NULL : comparison->groups[group]);
                fl_table_text(table, comparison->policies[policy]);
                fl_table_text(table, fl_measure_name(measure));
                add_estimate(table, &result->value);
                fl_table_integer(table, comparison->trials);
                fl_table_integer(table, result->value.nonzero);
                fl_table_text(table, policy > 0 ? comparison->policies[0] : NULL);
                add_estimate(table, &result->difference);
                fl_table_real(table, result->difference.p_value);
                fl_table_text(table, fl_finding_names[result->finding]);
                fl_table_real(table, ceil(result->trials_needed));
            }
        }
    }
    return fl_table_finish(table, error);
}

gboolean fl_print_comparison(FILE *out, const char *path, fl_format format, GError **error) {
    g_autoptr(fl_comparison) comparison = fl_comparison_load(path, error);
    if (!comparison) {
        return FALSE;
    }
    g_autofree char *partial = fl_verdict_partial(comparison);
    if (format == FL_FORMAT_TABLE) {
        g_auto(GStrv) caveats = fl_verdict_caveats(comparison);
        print_page(out, comparison, partial, caveats);
        return fl_flush(out, error);
    }
    if (partial) {
        fl_note("%s", partial);
    }
    for (char **caveat = comparison->caveats; *caveat; caveat++) {
        fl_note("Caveat: %s", *caveat);
    }
    return print_rows(out, comparison, format, error);
}

static gboolean compare_main(char **argv, GError **error) {
    g_autofree char *format_name = NULL;
    const GOptionEntry options[] = {{"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
                                     "table (the default); or csv or json, with every metric in the database's units",
                                     "FORMAT"},
                                    {0}};
    g_auto(GStrv) operands = fl_command_parse(&fl_compare_command, options, argv, error);
    fl_format format = FL_FORMAT_TABLE;
    return operands && fl_format_parse(format_name, &format, error) &&
           fl_print_comparison(stdout, operands[0], format, error);
}

const fl_command fl_compare_command = {
    .name = "compare",
    .operands = "DB",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Show a run's policies side by side, and give a verdict",
    .examples = "  faultline compare results/demo.db\n"
                "  faultline compare results/demo.db --format csv > comparison.csv\n",
    .main = compare_main,
};
