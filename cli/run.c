/* run.c: the `run` command. */
#include "experiments/run/run.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <stdatomic.h>

#include "cli/command.h"
#include "cli/compare.h"
#include "cli/progress.h"
#include "cli/run_goal.h"
#include "experiments/run/naming.h"
#include "scenario/units.h"

enum { JOBS_MAX = 4096, MAX_SIZE_MIN = 1000 };

typedef struct {
    char *output, *cluster, *profile, *trials, *seed, *jobs, *record, *max_size, *format, *precision, *time_limit;
    char **sets;
    gboolean plain, rare, outages, resume, force;
} arguments;

static void clear_arguments(arguments *given) {
    char *texts[] = {given->output, given->cluster,  given->profile, given->trials,    given->seed,      given->jobs,
                     given->record, given->max_size, given->format,  given->precision, given->time_limit};
    for (size_t index = 0; index < G_N_ELEMENTS(texts); index++) {
        g_free(texts[index]);
    }
    g_strfreev(given->sets);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(arguments, clear_arguments)

static char **parse_arguments(char **argv, arguments *given, GError **error) {
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given->output,
         "The results file (default: a new one, named after the scenario)", "DB"},
        {"cluster", 0, 0, G_OPTION_ARG_FILENAME, &given->cluster,
         "Take the cluster, settings, topics and groups from this scenario", "FILE"},
        {"profile", 0, 0, G_OPTION_ARG_FILENAME, &given->profile,
         "Take the random faults from this profile or file; see faultline list", "NAME"},
        {"trials", 0, 0, G_OPTION_ARG_FILENAME, &given->trials, "How many trials, in place of the scenario's", "N"},
        {"plain", 0, 0, G_OPTION_ARG_NONE, &given->plain,
         "Play whole trials alone, with no weighted episodes; records lost then have no upper end", NULL},
        {"rare", 0, 0, G_OPTION_ARG_NONE, &given->rare,
         "Play weighted episodes alone, each as a trial; without --trials, to --precision 10%", NULL},
        {"precision", 0, 0, G_OPTION_ARG_FILENAME, &given->precision,
         "Run until chances of loss are known this well, unavailability to half of it and records lost to 2.5 times",
         "10%"},
        {"time-limit", 0, 0, G_OPTION_ARG_FILENAME, &given->time_limit,
         "Give up on that precision after this long, pilots included (default: 2m)", "TIME"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &given->seed, "The seed, in place of the scenario's", "N"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given->sets, "Change a setting, topic key or path; may be repeated",
         "KEY=VALUE"},
        {"jobs", 0, 0, G_OPTION_ARG_FILENAME, &given->jobs, "Threads that play trials (default: one for each core)",
         "N"},
        {"record", 0, 0, G_OPTION_ARG_FILENAME, &given->record,
         "What to keep of each trial: events, incidents or totals", "LEVEL"},
        {"outages", 0, 0, G_OPTION_ARG_NONE, &given->outages,
         "Add an event for each time that a partition was unwritable", NULL},
        {"max-size", 0, 0, G_OPTION_ARG_FILENAME, &given->max_size,
         "Keep less of later trials to stay within this (default: 2GiB)", "SIZE"},
        {"resume", 0, 0, G_OPTION_ARG_NONE, &given->resume, "Finish the run in DB, or extend it to more --trials",
         NULL},
        {"force", 0, 0, G_OPTION_ARG_NONE, &given->force, "Replace DB if it exists", NULL},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &given->format, "Of the comparison: table (the default), csv or json",
         "FORMAT"},
        {0}};
    return fl_command_parse(&fl_run_command, options, argv, error);
}

static char *command_line(char **argv) {
    GString *line = g_string_new("faultline");
    for (; *argv; argv++) {
        g_autofree char *word = fl_shell_word(*argv);
        g_string_append_printf(line, " %s", word);
    }
    return g_string_free(line, FALSE);
}

static gboolean refuse(GError **error, const char *message) {
    g_set_error_literal(error, FL_ERROR, FL_ERROR_INPUT, message);
    return FALSE;
}

static gboolean same_file(const char *a, const char *b) {
    GStatBuf of_a, of_b;
    return a && b && g_stat(a, &of_a) == 0 && g_stat(b, &of_b) == 0 && of_a.st_dev == of_b.st_dev &&
           of_a.st_ino == of_b.st_ino;
}

static gboolean fill_request(const arguments *given, fl_run_request *request, GError **error) {
    if (given->resume && given->force) {
        return refuse(error, "--resume keeps the results so far and --force replaces them; give only one");
    }
    if (given->plain && given->rare) {
        return refuse(error,
                      "--plain plays trials alone and --rare episodes alone; give only one, or neither for both");
    }
    if (given->resume && !given->output) {
        return refuse(error, "--resume needs the file to go on with; name it with -o");
    }
    if (given->output && (!*given->output || g_str_equal(given->output, "-"))) {
        return refuse(error, "-o needs the name of a file, such as results.db");
    }
    if (same_file(given->output, request->scenario_path) || same_file(given->output, given->cluster) ||
        same_file(given->output, given->profile)) {
        return refuse(error, "-o names a file that this run reads; give another, such as results.db");
    }
    double max_size = 0;
    if (given->max_size && !fl_parse_size(given->max_size, &max_size, error)) {
        g_prefix_error(error, "--max-size: ");
        return FALSE;
    }
    if (given->max_size && max_size < MAX_SIZE_MIN) {
        return refuse(error, "--max-size is too small for any results; give a size such as 500MB");
    }
    request->max_size = (int64_t)MIN(max_size, 0x1p62);
    request->existing = given->resume ? FL_EXISTING_RESUME : given->force ? FL_EXISTING_REPLACE : FL_EXISTING_REFUSE;
    request->outages = given->outages;
    request->method = given->rare ? FL_METHOD_RARE : given->plain ? FL_METHOD_PLAIN : FL_METHOD_EPISODES;
    return TRUE;
}

static fl_study *load_study(const arguments *given, const char *path, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **set = given->sets; set && *set; set++) {
        g_strv_builder_add(builder, *set);
    }
    const char *const keys[][2] = {{"trials", given->trials}, {"seed", given->seed}, {"record", given->record}};
    for (size_t index = 0; index < G_N_ELEMENTS(keys); index++) {
        if (keys[index][1]) {
            g_autofree char *override = g_strconcat(keys[index][0], "=", keys[index][1], NULL);
            g_strv_builder_add(builder, override);
        }
    }
    g_auto(GStrv) overrides = g_strv_builder_end(builder);
    const fl_study_request request = {.path = path,
                                      .cluster_path = given->cluster,
                                      .profile = given->profile,
                                      .overrides = (const char *const *)overrides};
    return fl_study_load(&request, error);
}

static void keep_less_of_episodes(const arguments *given, fl_study *study) {
    if (given->rare && !given->record && study->record == FL_RECORD_EVENTS) {
        study->record = FL_RECORD_INCIDENTS;
        fl_note("--rare keeps incidents and totals. `faultline replay` adds a trial's events, and --record events "
                "keeps them all.");
    }
}

/* Returns how many there are. */
static unsigned print_warnings(const fl_study *study, unsigned first) {
    for (unsigned index = first; index < study->warnings->len; index++) {
        fl_print_warning("%s", (const char *)study->warnings->pdata[index]);
    }
    return study->warnings->len;
}

static atomic_bool interrupted;

static void note_interrupt(int number) {
    (void)number;
    interrupted = true;
}

/* Each ends the run in good order, however often it comes. nohup keeps its effect. */
static void catch_interrupts(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t index = 0; index < G_N_ELEMENTS(numbers); index++) {
        struct sigaction action;
        sigaction(numbers[index], NULL, &action);
        if (action.sa_handler != SIG_IGN || numbers[index] != SIGHUP) {
            action = (struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
            sigaction(numbers[index], &action, NULL);
        }
    }
}

static gboolean show_progress(void *progress, const char *noun, int64_t done, int64_t total) {
    fl_progress_show(progress, noun, done, total);
    return !interrupted;
}

static void say_what_was_kept(fl_db *db, const fl_study *study, const fl_tally *tally, double seconds) {
    int64_t size = fl_db_integer(db, 0, "PRAGMA page_count") * fl_db_integer(db, 0, "PRAGMA page_size");
    int64_t max_size = fl_db_integer(db, 0, "SELECT max_size FROM run");
    g_autofree char *size_text = g_format_size_full(size, G_FORMAT_SIZE_IEC_UNITS);
    fl_note("\nWrote %s (%s) in %.2f s.", db->path, size_text, seconds);
    int64_t as_asked = study->record == FL_RECORD_EVENTS      ? tally->trials_with_events
                       : study->record == FL_RECORD_INCIDENTS ? tally->trials_with_incidents
                                                              : tally->trials_done;
    if (as_asked < tally->trials_done) {
        fl_note("To stay within --max-size, later trials kept less: of %" G_GINT64_FORMAT ", %" G_GINT64_FORMAT
                " have events and %" G_GINT64_FORMAT " have incidents.\n"
                "The totals and the comparison cover every trial, and `faultline replay` fills in any of them.",
                tally->trials_done, tally->trials_with_events, tally->trials_with_incidents);
    }
    if (size > max_size) {
        fl_print_warning(
            "the file is larger than --max-size, since the cluster and each trial's totals are always kept");
    }
}

static void suggest(const char *command, const char *path, const char *rest, const char *purpose) {
    g_autofree char *line = g_strdup_printf("faultline %s %s%s", command, path, rest);
    fl_note("  %-56s # %s", line, purpose);
}

static void say_what_next(fl_db *db, const fl_tally *tally) {
    g_autofree char *path = fl_shell_word(db->path);
    fl_note("Next:");
    if (fl_db_integer(db, 0, "SELECT 1 FROM breakdown_rows WHERE dimension = 'cause' AND incidents > 0")) {
        suggest("explain", path, "", "what went wrong, and why");
    }
    if (tally->trials_done == 1) {
        suggest("sql", path, " timeline", "what happened, in order");
    }
    g_autofree char *worst_moment = fl_db_text(
        db,
        "SELECT printf(' --at %%.3fs', min(time_s + 0.001, duration_s)) FROM gauges, run"
        " WHERE trial = 0 AND policy = (SELECT policy FROM policies WHERE id = 0) AND offline + under_replicated > 0"
        " ORDER BY offline DESC, under_replicated DESC, seq LIMIT 1");
    if (worst_moment) {
        suggest("describe", path, worst_moment, "the partitions at trial 0's worst moment");
    }
    suggest("report", path, " -o report.html", "a page to send to your team");
    suggest("sql", path, "", "the other ready-made queries");
}

static void explain_how_to_resume(const arguments *given, const char *path, const fl_tally *tally, GError **error) {
    g_autofree char *word = fl_shell_word(path);
    g_autofree char *cause = (*error)->message;
    (*error)->message = g_strdup_printf("%s\nThe run is partial: %s holds %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT
                                        " trials%s. To go on, repeat the command with %s%s%s--resume%s.",
                                        cause, path, tally->trials_done, tally->trials_planned,
                                        tally->trials_done < tally->trials_planned ? "" : ", and lacks episodes",
                                        given->output ? "" : "-o ", given->output ? "" : word, given->output ? "" : " ",
                                        given->force ? " in place of --force" : "");
}

static gboolean lead_run(const arguments *given, const char *scenario_path, const char *command, fl_ranks *ranks,
                         GError **error) {
    int64_t began_us = g_get_monotonic_time();
    fl_progress progress = {0};
    g_autofree char *path = given->output ? g_strdup(given->output) : fl_new_results_path(scenario_path);
    fl_run_request request = {.command = command,
                              .scenario_path = scenario_path,
                              .output_path = path,
                              .progress = show_progress,
                              .context = &progress};
    fl_format format;
    fl_goal goal;
    const fl_goal_options wanted = {given->precision, given->time_limit, given->trials, given->rare};
    if (!fl_format_parse(given->format, &format, error) || !fill_request(given, &request, error) ||
        !fl_parse_goal(&wanted, &goal, error)) {
        return FALSE;
    }
    request.goal = goal.precision > 0 ? &goal : NULL;
    g_autoptr(fl_study) study = load_study(given, scenario_path, error);
    if (!study) {
        return FALSE;
    }
    unsigned warned = print_warnings(study, 0);
    keep_less_of_episodes(given, study);
    catch_interrupts();
    fl_tally tally;
    gboolean ran = fl_run(study, ranks, &request, &tally, error);
    fl_progress_erase(&progress);
    print_warnings(study, warned);
    if (!tally.complete && tally.trials_planned > 0) {
        if (ran) {
            g_set_error(error, FL_ERROR, FL_ERROR_FAILED, "interrupted");
        }
        explain_how_to_resume(given, path, &tally, error);
        return FALSE;
    }
    double seconds = (double)(g_get_monotonic_time() - began_us) / G_USEC_PER_SEC;
    g_autoptr(fl_db) db = ran && fl_print_comparison(stdout, path, format, error) ? fl_db_open(path, error) : NULL;
    if (db) {
        say_what_was_kept(db, study, &tally, seconds);
        if (request.goal) {
            fl_say_how_goal_ended(&goal, db, study, &tally);
        }
        say_what_next(db, &tally);
    }
    return db != NULL;
}

static gboolean run_main(char **argv, GError **error) {
    g_auto(arguments) given = {0};
    g_auto(GStrv) operands = parse_arguments(argv, &given, error);
    int64_t jobs = 0;
    if (!operands || !fl_option_number("--jobs", given.jobs, 1, JOBS_MAX, &jobs, error)) {
        return FALSE;
    }
    g_autofree char *command = command_line(argv);
    g_autoptr(fl_ranks) ranks = fl_ranks_join((int)jobs, command, error);
    if (ranks && !fl_ranks_leads(ranks)) {
        catch_interrupts(); /* so that rank 0, which gets them too, can end the run in good order */
        fl_ranks_serve(ranks);
        return TRUE;
    }
    return ranks && lead_run(&given, operands[0], command, ranks, error);
}

const fl_command fl_run_command = {
    .name = "run",
    .operands = "SCENARIO",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Simulate a scenario under each of its policies, store what happened, and compare them",
    .examples = "  faultline run unclean-election\n"
                "  faultline run unclean-election --cluster mine.yaml --set acks=1 -o mine.db\n"
                "  faultline run study.yaml -o study.db --trials 100000 --record totals --resume\n"
                "  faultline run study.yaml --precision 5%\n",
    .main = run_main,
};
