#include "cli/compare.h"

#include <math.h>

#include "analysis/compare/change.h"
#include "analysis/compare/notes.h"
#include "analysis/compare/service.h"
#include "analysis/compare/verdict.h"
#include "analysis/compare/world.h"
#include "analysis/store/breakdowns.h"
#include "cli/command.h"
#include "cli/compare_page.h"
#include "cli/require.h"
#include "cli/text.h"

typedef struct {
    fl_format format;
    gboolean brief;      /* the figures and the verdict alone */
    fl_dimension by;     /* one breakdown in place of the comparison; FL_DIMENSION_COUNT for none */
    char **requirements; /* or NULL */
} request;

static void add_estimate(fl_table *table, const fl_estimate *estimate) {
    fl_table_real(table, estimate->mean);
    fl_table_real(table, estimate->low);
    fl_table_real(table, estimate->high);
}

/* `level_figure` is NULL, or names a figure of a service level on the measure, which has no tails. */
static void add_row(fl_table *table, const fl_page *page, int policy, int group, int measure, const char *level_figure,
                    const fl_result *result, int cheapest) {
    const fl_comparison *comparison = page->comparison;
    const fl_candidate *own = &comparison->policies[policy];
    const char *name = fl_group_name_for(comparison, group, measure);
    gboolean of_consumers = fl_is_of_consumers(measure);
    fl_table_text(table, of_consumers ? NULL : name);
    fl_table_text(table, own->name);
    fl_table_text(table, level_figure ? level_figure : fl_measure_name(measure));
    add_estimate(table, &result->value);
    fl_table_integer(table, comparison->trials);
    fl_table_integer(table, result->value.nonzero);
    for (int which = 0; which < FL_TAIL_COUNT; which++) {
        fl_table_real(table, fl_tail_of(page->tails, policy, group, level_figure ? FL_NO_MEASURE : measure, which));
    }
    fl_table_text(table, own->baseline != policy ? comparison->policies[own->baseline].name : NULL);
    add_estimate(table, &result->gap.difference);
    fl_table_real(table, result->gap.difference.p_value);
    fl_table_text(table, fl_finding_names[result->gap.finding]);
    fl_table_real(table, ceil(result->gap.trials_needed));

    fl_table_real(table, of_consumers ? NAN : fl_exchange_rate(comparison, policy, group).mean);
    fl_table_real(table, own->storage_bytes);
    fl_table_text(table, fl_has_frontier(comparison) && comparison->worlds[own->world].size > 1
                             ? fl_frontier_names[own->frontier]
                             : NULL);
    fl_table_text(table, own->frontier == FL_FRONTIER_YES ? NULL : comparison->policies[own->rival].name);
    gboolean chosen = cheapest >= 0 && fl_world_decides(comparison, own->world) &&
                      fl_counterpart(comparison, cheapest, own->world) == policy;
    const char *answer = chosen ? "cheapest" : fl_answer_names[fl_answer_of(comparison, policy, page->requirements)];
    fl_table_text(table, page->requirements.count > 0 ? answer : NULL);
    fl_table_text(table,
                  !comparison->of_two_runs && comparison->world_count > 1 ? comparison->worlds[own->world].name : NULL);
    fl_table_text(table, of_consumers ? name : NULL);
}

static void add_service_rows(fl_table *table, const fl_page *page, const fl_requirement *level, int cheapest) {
    const fl_gap no_gap = {.difference = {.mean = NAN, .low = NAN, .high = NAN, .p_value = NAN}, .trials_needed = NAN};
    g_autofree char *miss = g_strconcat("p_miss ", level->text, NULL),
                    *used = g_strconcat("budget_used ", level->text, NULL);
    for (int policy = 0; policy < page->comparison->policy_count; policy++) {
        add_row(table, page, policy, level->group, level->measure, miss,
                &(fl_result){fl_misses_of(page->comparison, level)[policy], no_gap}, cheapest);
        add_row(table, page, policy, level->group, level->measure, used,
                &(fl_result){fl_budget_used(page->comparison, policy, level), no_gap}, cheapest);
    }
}

static void add_measure_rows(fl_table *table, const fl_page *page, int first, int end, int cheapest) {
    const fl_comparison *comparison = page->comparison;
    for (int group = FL_WHOLE_CLUSTER; comparison->trials > 0 && group < fl_group_count_for(comparison, first);
         group++) {
        for (int policy = 0; policy < comparison->policy_count; policy++) {
            for (int measure = first; measure < end; measure++) {
                add_row(table, page, policy, group, measure, NULL, fl_result_of(comparison, policy, group, measure),
                        cheapest);
            }
        }
    }
}

/* For programs: every measure in the database's own units. */
static gboolean print_measure_rows(FILE *out, const fl_page *page, fl_format format, GError **error) {
    static const char *const columns[] = {"topic_group",
                                          "policy",
                                          "metric",
                                          "mean",
                                          "low",
                                          "high",
                                          "trials",
                                          "nonzero",
                                          "median",
                                          "p95",
                                          "p99",
                                          "worst",
                                          "baseline",
                                          "difference",
                                          "difference_low",
                                          "difference_high",
                                          "p_value",
                                          "finding",
                                          "trials_needed",
                                          "exchange_rate",
                                          "storage_bytes",
                                          "frontier",
                                          "beaten_by",
                                          "requirements",
                                          "assumptions",
                                          "consumer_group"};
    const fl_comparison *comparison = page->comparison;
    int cheapest = page->requirements.count > 0 ? fl_cheapest_meeting(comparison, page->requirements) : -1;
    fl_table *table = fl_table_new(out, format, columns, G_N_ELEMENTS(columns));
    add_measure_rows(table, page, 0, FL_MEASURE_COUNT, cheapest);
    if (comparison->consumer_count > 0) {
        add_measure_rows(table, page, FL_MEASURE_COUNT, FL_ANY_MEASURE_COUNT, cheapest);
    }
    for (int i = 0; i < page->requirements.count; i++) {
        if (fl_misses_of(comparison, &page->requirements.items[i])) {
            add_service_rows(table, page, &page->requirements.items[i], cheapest);
        }
    }
    return fl_table_finish(table, error);
}

static gboolean print_share_rows(FILE *out, const fl_shares *shares, fl_format format, GError **error) {
    const char *const columns[] = {
        "policy",       fl_dimension_names[shares->dimension], "incidents", "unwritable", "share_of_unwritable", "lost",
        "share_of_lost"};
    fl_table *table = fl_table_new(out, format, columns, G_N_ELEMENTS(columns));
    for (int policy = 0; policy < shares->comparison->policy_count; policy++) {
        for (guint i = 0; i < shares->policies[policy]->len; i++) {
            const fl_share *share = &g_array_index(shares->policies[policy], fl_share, i);
            fl_table_text(table, shares->comparison->policies[policy].name);
            fl_table_text(table, share->name);
            fl_table_real(table, shares->dimension == FL_BY_CAUSE ? share->incidents : NAN);
            fl_table_real(table, share->unwritable);
            fl_table_real(table, share->of_unwritable);
            fl_table_real(table, share->lost);
            fl_table_real(table, share->of_lost);
        }
    }
    return fl_table_finish(table, error);
}

/* Rows have no place for sentences, so those that a reader must not miss go to stderr. */
static void note_beside_rows(const fl_page *page) {
    g_autofree char *partial = fl_note_partial(page->comparison);
    if (partial) {
        fl_note("%s", partial);
    }
    for (char **caveat = page->comparison->caveats; *caveat; caveat++) {
        fl_note("Caveat: %s", *caveat);
    }
    g_auto(GStrv) advice =
        page->requirements.count > 0 ? fl_requirements_advice(page->comparison, page->requirements) : NULL;
    for (char **line = advice; line && *line; line++) {
        fl_note("%s", *line);
    }
}

static gboolean print(FILE *out, const fl_page *page, const request *wanted, GError **error) {
    const fl_shares *only = wanted->by == FL_BY_CAUSE ? page->causes : wanted->by == FL_BY_TOPIC ? page->topics : NULL;
    if (wanted->format != FL_FORMAT_TABLE) {
        note_beside_rows(page);
        return only ? print_share_rows(out, only, wanted->format, error)
                    : print_measure_rows(out, page, wanted->format, error);
    }
    if (only) {
        fl_print_shares(out, only);
    } else {
        fl_print_page(out, page);
    }
    return fl_flush(out, error);
}

static gboolean compare(FILE *out, const char *path, const request *wanted, GError **error) {
    g_autoptr(fl_db) db = fl_db_open(path, error);
    g_autoptr(fl_comparison) comparison = db ? fl_comparison_load(db, error) : NULL;
    g_autoptr(GArray) targets = comparison ? fl_read_requirements(wanted->requirements, db, comparison, error) : NULL;
    if (!targets) {
        return FALSE;
    }
    g_autoptr(fl_tails) tails = wanted->brief ? NULL : fl_tails_load(db, comparison);
    g_autoptr(fl_breakdown) breakdown = fl_read_breakdown(db);
    if (!fl_db_ok(db, error)) {
        return FALSE;
    }
    g_autoptr(fl_shares) causes = fl_shares_load(db, comparison, breakdown, FL_BY_CAUSE);
    g_autoptr(fl_shares) topics = fl_shares_load(db, comparison, breakdown, FL_BY_TOPIC);
    fl_page page = {comparison, wanted->brief, tails, causes, topics, {(void *)targets->data, (int)targets->len}};
    return fl_db_ok(db, error) && print(out, &page, wanted, error) &&
           fl_requirements_met(comparison, page.requirements, error);
}

static gboolean compare_runs(const char *earlier, const char *later, fl_format format, GError **error) {
    g_autoptr(fl_db) before = fl_open_results(earlier, error);
    g_autoptr(fl_db) after = before ? fl_open_results(later, error) : NULL;
    g_autoptr(fl_comparison) change = after ? fl_change_load(before, after, error) : NULL;
    if (!change) {
        return FALSE;
    }
    const fl_page page = {.comparison = change};
    if (format == FL_FORMAT_TABLE) {
        fl_print_change(stdout, change);
    } else {
        note_beside_rows(&page);
    }
    return (format == FL_FORMAT_TABLE ? fl_flush(stdout, error) : print_measure_rows(stdout, &page, format, error)) &&
           fl_is_no_worse(change, error);
}

gboolean fl_print_comparison(FILE *out, const char *path, fl_format format, GError **error) {
    request wanted = {.format = format, .brief = format == FL_FORMAT_TABLE, .by = FL_DIMENSION_COUNT};
    return compare(out, path, &wanted, error);
}

static gboolean parse_by(const char *name, request *wanted, GError **error) {
    wanted->by = FL_DIMENSION_COUNT;
    for (fl_dimension by = FL_BY_CAUSE; name && by <= FL_BY_TOPIC; by++) {
        wanted->by = g_ascii_strcasecmp(name, fl_dimension_names[by]) ? wanted->by : by;
    }
    if (name && wanted->by == FL_DIMENSION_COUNT) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "--by '%s' is unknown; use cause or topic", name);
        return FALSE;
    }
    if (name && wanted->requirements) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "--by and --require ask different questions; give one of them");
        return FALSE;
    }
    return TRUE;
}

static gboolean compare_main(char **argv, GError **error) {
    g_autofree char *format = NULL;
    g_autofree char *by = NULL;
    g_auto(GStrv) requirements = NULL;
    const GOptionEntry options[] = {
        {"require", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &requirements,
         "Name the cheapest policy that meets every such target, or exit 3", "'[GROUP.]METRIC<LIMIT'"},
        {"by", 0, 0, G_OPTION_ARG_FILENAME, &by, "Give one breakdown in full", "cause|topic"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, "csv and json give every metric, in the database's units",
         "table|csv|json"},
        {0}};
    g_auto(GStrv) operands = fl_command_parse(&fl_compare_command, options, argv, error);
    request wanted = {.requirements = requirements};
    if (!operands || !fl_format_parse(format, &wanted.format, error) || !parse_by(by, &wanted, error)) {
        return FALSE;
    }
    if (operands[1] && (by || requirements)) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "--by and --require are for one run; give them one file at a time");
        return FALSE;
    }
    return operands[1] ? compare_runs(operands[0], operands[1], wanted.format, error)
                       : compare(stdout, operands[0], &wanted, error);
}

const fl_command fl_compare_command = {
    .name = "compare",
    .operands = "DB [LATER_DB]",
    .operands_min = 1,
    .operands_max = 2,
    .summary = "Show a run's policies side by side, and give a verdict; or say what changed between two runs",
    .examples = "  faultline compare results/demo.db\n"
                "  faultline compare results/demo.db --require 'p_loss<1%' --require 'available>99.95%/month'\n"
                "  faultline compare mine.db --require 'billing.can_read>99.95%/month' --require 'skipped<1000'\n"
                "  faultline compare results/demo.db --by topic --format csv > topics.csv\n"
                "  faultline compare main.db branch.db\n",
    .main = compare_main,
};
