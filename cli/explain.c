/* explain.c: the `explain` command. */
#include "analysis/statistics/series.h"
#include "analysis/store/schema.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/table.h"
#include "cli/text.h"
#include "experiments/run/replay.h"
#include "experiments/shrink/shrink.h"
#include "sim/base/words.h"

enum { PAGE_WIDTH = 100, LISTED = 10, LISTED_MAX = 1000 };

typedef struct {
    fl_incident_search search;
    int64_t incident; /* or 0 for the worst */
    fl_format format;
    gboolean shrink;
    const char *output; /* or NULL for stdout */
} request;

static gboolean print_list(const GPtrArray *worst, fl_format format, gboolean weighted, GError **error) {
    static const char *const for_people[] = {"incident", "policy",     "trial", "start",  "kind",
                                             "fault",    "partitions", "lost",  "lasted", "weight"};
    static const char *const for_programs[] = {"incident",   "policy", "trial",    "start_s", "kind",        "fault",
                                               "partitions", "lost",   "length_s", "weight",  "unwritable_s"};
    gboolean plain = format == FL_FORMAT_TABLE;
    int columns = plain ? (int)G_N_ELEMENTS(for_people) - !weighted : (int)G_N_ELEMENTS(for_programs);
    fl_table *table = fl_table_new(stdout, format, plain ? for_people : for_programs, columns);
    for (guint i = 0; i < worst->len; i++) {
        const fl_stored_incident *incident = worst->pdata[i];
        double length_s = incident->end_s - incident->start_s;
        fl_table_integer(table, incident->id);
        fl_table_text(table, incident->policy);
        fl_table_integer(table, incident->trial);
        plain ? fl_table_text(table, incident->when) : fl_table_real(table, incident->start_s);
        fl_table_text(table, incident->kind);
        fl_table_text(table, incident->fault);
        fl_table_integer(table, incident->partitions);
        fl_table_integer(table, incident->lost);
        plain ? fl_table_text(table, fl_say_time(length_s).text) : fl_table_real(table, length_s);
        if (!plain) {
            fl_table_real(table, incident->weight);
            fl_table_real(table, incident->unwritable_s);
        } else if (weighted) {
            fl_table_text(table, fl_say_number(incident->weight).text);
        }
    }
    return fl_table_finish(table, error);
}

static void print_lines(const fl_story *story) {
    int width = 0;
    for (guint i = 0; i < story->lines->len; i++) {
        width = MAX(width, fl_text_width(g_array_index(story->lines, fl_story_line, i).when));
    }
    for (guint i = 0; i < story->lines->len; i++) {
        const fl_story_line *line = &g_array_index(story->lines, fl_story_line, i);
        printf("  %*s  ", width, line->when);
        fl_print_wrapped(stdout, width + 4, line->text->str, PAGE_WIDTH);
    }
    if (story->lines_left_out) {
        printf("  (%s left out: `faultline sql DB history` has every change.)\n",
               fl_say_count(story->lines_left_out, "lesser line").text);
    }
}

static gboolean print_fates(fl_results results, const fl_stored_incident *incident, const fl_story *story,
                            GError **error) {
    int64_t policies = fl_db_integer(results.db, 0, "SELECT count(*) FROM policies");
    if (policies < 2) {
        return TRUE;
    }
    g_autoptr(GArray) fates = fl_fates(results, incident, story->from_s, incident->end_s, error);
    if (!fates) {
        return FALSE;
    }
    puts("\nEach policy against the same faults, in the incidents that overlap this story:");
    static const char *const columns[] = {"policy", "lost", "lasted", "unwritable (sum over partitions)"};
    fl_table *table = fl_table_new(stdout, FL_FORMAT_TABLE, columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < fates->len; i++) {
        const fl_fate *fate = &g_array_index(fates, fl_fate, i);
        g_autofree char *name = g_strconcat(fate->policy, fate->changes_faults ? " (its faults differ)" : "", NULL);
        fl_table_text(table, name);
        fl_table_integer(table, fate->lost);
        fl_table_text(table, fl_say_time(fate->length_s).text);
        fl_table_text(table, fl_say_time(fate->unwritable_s).text);
    }
    gboolean printed = fl_table_finish(table, error);
    if (fates->len < policies) {
        fl_note("The other policies kept no incidents of this trial; `faultline replay DB --trial %" G_GINT64_FORMAT
                "` adds them.",
                incident->trial);
    }
    return printed;
}

static gboolean print_story(fl_results results, const fl_stored_incident *incident, const fl_story *story,
                            GError **error) {
    g_autofree char *title = g_strdup_printf(
        "Incident %" G_GINT64_FORMAT ": policy '%s', %s %" G_GINT64_FORMAT ", from %s", incident->id, incident->policy,
        incident->trial >= FL_FIRST_EPISODE ? "episode" : "trial", incident->trial, incident->when);
    fl_print_wrapped(stdout, 0, title, PAGE_WIDTH);
    fl_print_wrapped(stdout, 0, story->summary->str, PAGE_WIDTH);
    g_autofree char *steered = fl_say_how_steered(results.db, incident->trial);
    if (steered) {
        fl_print_wrapped(stdout, 0, steered, PAGE_WIDTH);
    }
    putchar('\n');
    fl_print_wrapped(stdout, 0, story->subject->str, PAGE_WIDTH);
    print_lines(story);
    return print_fates(results, incident, story, error);
}

/* Takes the scenario. */
static gboolean write_shrunk(fl_shrunk shrunk, const char *output, GError **error) {
    g_autoptr(GString) text = g_string_new(shrunk.scenario);
    g_free(shrunk.scenario);
    if (!output) {
        (void)fputs(text->str, stdout);
    } else if (!fl_output_write(output, text, error)) {
        return FALSE;
    }
    fl_note("Shrank incident %" G_GINT64_FORMAT " from %s and %s to %s and %s, in a scenario of %s.", shrunk.incident,
            fl_say_count(shrunk.faults_before, "fault").text, fl_say_count(shrunk.partitions_before, "partition").text,
            fl_say_count(shrunk.faults, "fault").text, fl_say_count(shrunk.partitions, "partition").text,
            fl_say_time(shrunk.duration_s).text);
    if (shrunk.has_group || shrunk.has_transactions) {
        fl_note("It keeps %s%s%s, with the partitions that coordinate them.",
                shrunk.has_group ? "one consumer group" : "",
                shrunk.has_group && shrunk.has_transactions ? " and " : "",
                shrunk.has_transactions ? "the transactions" : "");
    }
    if (shrunk.hits < shrunk.seeds) {
        fl_note("It turns on timing: %d of %d seeds give it, and the scenario has one of those.", shrunk.hits,
                shrunk.seeds);
    }
    if (shrunk.unfinished) {
        fl_note("The search reached its limit, so a smaller scenario may exist.");
    }
    if (output) {
        g_autofree char *word = fl_shell_word(output);
        fl_note("Wrote %s; play it with: faultline run %s", output, word);
    }
    return TRUE;
}

static gboolean explain_one(fl_results results, const request *asked, const fl_stored_incident *incident,
                            GError **error) {
    g_autoptr(fl_story) story = fl_story_tell(results, incident, error);
    fl_shrunk shrunk;
    return story && (asked->shrink ? fl_shrink(results.db, incident, story, &shrunk, error) &&
                                         write_shrunk(shrunk, asked->output, error)
                                   : print_story(results, incident, story, error));
}

static gboolean explain_worst(fl_results results, const request *asked, GError **error) {
    gboolean exact, weighted = fl_is_weighted(results.db);
    g_autoptr(GPtrArray) worst = fl_worst_incidents(results, asked->search, &exact, error);
    if (!worst) {
        return FALSE;
    }
    if (!exact) {
        fl_note("Not every trial kept its incidents. Only the worst of those were played again, so another may hold a "
                "worse incident than some of these.");
    }
    if (!worst->len && asked->shrink) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "there is no incident to shrink");
        return FALSE;
    }
    if (!worst->len && asked->format == FL_FORMAT_TABLE) {
        puts("No incident: no partition was ever unavailable, and no record was lost.");
        return TRUE;
    }
    if (!asked->shrink && (worst->len > 1 || asked->format != FL_FORMAT_TABLE)) {
        if (weighted) {
            fl_note("These are ranked by size times weight: those that add most to the estimates come first.");
        }
        if (!print_list(worst, asked->format, weighted, error)) {
            return FALSE;
        }
        if (asked->format != FL_FORMAT_TABLE) {
            return TRUE;
        }
        putchar('\n');
    }
    const fl_stored_incident *first = worst->pdata[0];
    if (!explain_one(results, asked, first, error)) {
        return FALSE;
    }
    g_autofree char *baseline = fl_db_text(results.db, "SELECT policy FROM policies WHERE id = 0");
    if (!asked->shrink && !asked->search.policy && baseline && !g_str_equal(baseline, first->policy)) {
        g_autofree char *word = fl_shell_word(baseline);
        fl_note("\nThat was under '%s'. For the worst under the first policy, add --policy %s.", first->policy, word);
    }
    return TRUE;
}

static gboolean refuse(const char *message, GError **error) {
    g_set_error_literal(error, FL_ERROR, FL_ERROR_INPUT, message);
    return FALSE;
}

static gboolean parse_complaint(fl_db *db, const char *text, fl_complaint *complaint, GError **error) {
    const char *dot = strrchr(text, '.');
    complaint->measure = fl_measure_named(dot ? dot + 1 : text);
    if (!fl_is_of_consumers(complaint->measure) && (dot || complaint->measure != FL_METRIC_HANGING_TRANSACTIONS)) {
        return refuse(
            "--metric must be hanging_transactions or, after any consumer group's name and a dot, cannot_read, "
            "cannot_commit, behind, reprocessed, skipped or max_lag",
            error);
    }
    g_autofree char *name = dot ? g_strndup(text, (gsize)(dot - text)) : NULL;
    complaint->group =
        (int)fl_db_integer(db, FL_WHOLE_CLUSTER, "SELECT id FROM consumer_groups WHERE consumer_group = %Q", name);
    if (name && complaint->group == FL_WHOLE_CLUSTER) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "%s has no consumer group '%s'; the table consumer_groups lists them", db->path, name);
        return FALSE;
    }
    return TRUE;
}

static gboolean shrink_complaint(fl_results results, const request *asked, const char *metric, GError **error) {
    fl_complaint complaint = {.search = asked->search, .incident = asked->incident};
    if (!parse_complaint(results.db, metric, &complaint, error)) {
        return FALSE;
    }
    g_autoptr(fl_stored_incident) named = asked->incident ? fl_find_incident(results, asked->incident, error) : NULL;
    if (named) {
        complaint.search = (fl_incident_search){.policy = named->policy, .trial = named->trial};
    }
    fl_shrunk shrunk;
    return (named || !asked->incident) && fl_shrink_complaint(results.db, &complaint, &shrunk, error) &&
           write_shrunk(shrunk, asked->output, error);
}

static gboolean explain_main(char **argv, GError **error) {
    g_autofree char *incident = NULL, *policy = NULL, *trial = NULL, *top = NULL, *format = NULL, *output = NULL,
                    *metric = NULL;
    gboolean force = FALSE;
    request asked = {.search = {.trial = -1, .count = LISTED}};
    const GOptionEntry options[] = {
        {"incident", 0, 0, G_OPTION_ARG_FILENAME, &incident, "The incident to tell or shrink (default: the worst)",
         "ID"},
        {"policy", 0, 0, G_OPTION_ARG_FILENAME, &policy, "Look only at this policy", "NAME"},
        {"trial", 0, 0, G_OPTION_ARG_FILENAME, &trial, "Look only at this trial, counted from 0", "N"},
        {"top", 0, 0, G_OPTION_ARG_FILENAME, &top, "How many incidents to list (default: 10)", "N"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, "table, or only the list as csv or json", "FORMAT"},
        {"shrink", 0, 0, G_OPTION_ARG_NONE, &asked.shrink, "Reduce the incident to a short scripted scenario", NULL},
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &metric, "Shrink the worst of this harm to applications",
         "[GROUP.]METRIC"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The scenario to write (default: stdout)", "SCENARIO"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace the scenario if it exists", NULL},
        {0}};
    g_auto(GStrv) operands = fl_command_parse(&fl_explain_command, options, argv, error);
    if (!operands || !fl_option_number("--incident", incident, 1, INT64_MAX, &asked.incident, error) ||
        !fl_option_number("--trial", trial, 0, INT64_MAX, &asked.search.trial, error) ||
        !fl_option_number("--top", top, 1, LISTED_MAX, &asked.search.count, error) ||
        !fl_format_parse(format, &asked.format, error)) {
        return FALSE;
    }
    if ((output || force || metric) && !asked.shrink) {
        return refuse("-o, --force and --metric are for the scenario that --shrink writes; add --shrink", error);
    }
    if (incident && (policy || trial)) {
        return refuse("an incident's id already says its policy and trial; leave out --policy and --trial", error);
    }
    if ((incident || asked.shrink) && (top || asked.format != FL_FORMAT_TABLE)) {
        return refuse("--top and --format are for the list of incidents, which --incident and --shrink do not print",
                      error);
    }
    if (output && !fl_output_check(output, force, operands[0], error)) {
        return FALSE;
    }
    asked.output = output;
    asked.search.policy = policy;
    asked.search.count = asked.shrink ? 1 : asked.search.count;
    g_autoptr(fl_db) db = fl_open_results(operands[0], error);
    fl_stored_trial exists;
    if (!db || !fl_find_trial(db, policy, MAX(asked.search.trial, 0), &exists, error)) {
        return FALSE;
    }
    fl_results results = {db, fl_replay_to_scratch};
    if (metric) {
        return shrink_complaint(results, &asked, metric, error);
    }
    if (!incident) {
        return explain_worst(results, &asked, error);
    }
    g_autoptr(fl_stored_incident) named = fl_find_incident(results, asked.incident, error);
    return named && explain_one(results, &asked, named, error);
}

const fl_command fl_explain_command = {
    .name = "explain",
    .operands = "DB",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "List the worst incidents, tell the story of one, or shrink it to a short scenario",
    .examples = "  faultline explain results/demo.db\n"
                "  faultline explain results/demo.db --incident 10000003\n"
                "  faultline explain results/demo.db --shrink -o worst.yaml\n"
                "  faultline explain mine.db --shrink --metric billing.skipped\n",
    .main = explain_main,
};
