#include <math.h>

#include "analysis/report/report.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/require.h"
#include "cli/whatif.h"
#include "experiments/advice/telling.h"
#include "experiments/run/replay.h"
#include "experiments/run/stored.h"
#include "experiments/sensitivity/telling.h"
#include "scenario/units.h"

static double magnitude(const char *text) {
    double size;
    fl_time time;
    bool in_bytes;
    if (fl_parse_number(text, &size, NULL)) {
        return size;
    }
    if (fl_parse_time(text, &time, NULL)) {
        return (double)time;
    }
    return fl_parse_size(text, &size, NULL) || fl_parse_rate(text, &size, &in_bytes, NULL) ? size : NAN;
}

/* Plays the stored scenario for both. */
static gboolean weigh_up(fl_db *db, fl_whatif *whatif, fl_chapter **advice, fl_chapter **hinges, GError **error) {
    whatif->study = fl_stored_study(db, error);
    if (!whatif->study || !fl_whatif_prepare(whatif, error)) {
        return FALSE;
    }
    const fl_question question = {FL_WHOLE_CLUSTER, whatif->session.requirements, NAN};
    g_autoptr(fl_advice) advised = fl_advise(whatif->study, &whatif->session, NULL, 0, error);
    g_autoptr(fl_sensitivity) found =
        advised ? fl_sensitivity_of(whatif->study, NULL, &question, &whatif->session, error) : NULL;
    fl_progress_erase(&whatif->progress);
    *advice = found ? fl_advice_chapter(advised) : NULL;
    *hinges = found ? fl_sensitivity_chapter(found) : NULL;
    return found != NULL;
}

static gboolean write_report(const char *path, const char *output, fl_whatif *whatif, gboolean advise, GError **error) {
    g_autoptr(fl_db) db = fl_open_results(path, error);
    g_autoptr(fl_comparison) comparison = db ? fl_comparison_load(db, error) : NULL;
    g_autoptr(GArray) parsed = comparison ? fl_read_requirements(whatif->requires, db, comparison, error) : NULL;
    if (!parsed) {
        return FALSE;
    }
    if (comparison->trials == 0) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "%s has no finished trial to report on", path);
        return FALSE;
    }
    g_autoptr(fl_chapter) advice = NULL, hinges = NULL;
    if (advise && !weigh_up(db, whatif, &advice, &hinges, error)) {
        return FALSE;
    }
    fl_requirements targets = {(void *)parsed->data, (int)parsed->len};
    g_autoptr(GString) html = fl_report_html(
        &(fl_report_request){{db, fl_replay_to_scratch}, comparison, targets, magnitude, advice, hinges});
    if (!fl_db_ok(db, error) || !fl_output_write(output, html, error)) {
        return FALSE;
    }
    fl_note("Wrote %s; open it in a browser.%s", output,
            advise || !comparison->recurring_faults ? "" : " With --advise it would also say what else to change.");
    return fl_requirements_met(comparison, targets, error);
}

static gboolean report_main(char **argv, GError **error) {
    g_autofree char *output = NULL;
    g_auto(fl_whatif) whatif = {0};
    gboolean force = FALSE, advise = FALSE;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The page to write; by default, beside DB", "FILE.html"},
        {"require", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &whatif.requires,
         "Lead with the cheapest policy that meets every such target, as compare does", "'[GROUP.]METRIC<LIMIT'"},
        {"advise", 0, 0, G_OPTION_ARG_NONE, &advise, "Add what advise and sensitivity find, which may take minutes",
         NULL},
        {"effort", 0, 0, G_OPTION_ARG_FILENAME, &whatif.effort, "For that, play this many times the usual episodes",
         "N"},
        {"jobs", 0, 0, G_OPTION_ARG_FILENAME, &whatif.jobs, "And on this many threads (default: one for each core)",
         "N"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace the page if it exists", NULL},
        {0}};
    g_auto(GStrv) operands = fl_command_parse(&fl_report_command, options, argv, error);
    if (!operands) {
        return FALSE;
    }
    if ((whatif.effort || whatif.jobs) && !advise) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "--effort and --jobs are for what --advise plays; add it");
        return FALSE;
    }
    const char *path = operands[0];
    if (!output) {
        output = g_strdup_printf("%.*s.html", (int)strlen(path) - (g_str_has_suffix(path, ".db") ? 3 : 0), path);
    }
    return fl_output_check(output, force, path, error) && write_report(path, output, &whatif, advise, error);
}

const fl_command fl_report_command = {
    .name = "report",
    .operands = "DB",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Write a run's decision, risks and assumptions as one page that works offline",
    .examples = "  faultline report results/demo.db -o demo.html\n"
                "  faultline report mine.db --advise\n",
    .main = report_main,
};
