/* check.c: the check command. */
#include <math.h>
#include <string.h>

#include "cli/check_view.h"
#include "cli/command.h"
#include "cli/output.h"
#include "scenario/study.h"
#include "scenario/units.h"

typedef struct {
    char *plan, *throttle, *waivers, *cluster, *show, *format, *downtime, *batch_size, *output;
    char **down, **remove, **ignore, **fail_on, **settings;
    gboolean upgrade, force;
} arguments;

static void clear_arguments(arguments *given) {
    char *words[] = {given->plan,   given->throttle, given->waivers,    given->cluster, given->show,
                     given->format, given->downtime, given->batch_size, given->output};
    char **lists[] = {given->down, given->remove, given->ignore, given->fail_on, given->settings};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        g_free(words[i]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_strfreev(lists[i]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(arguments, clear_arguments)

/* An option that may be repeated, and may hold commas, as one list. */
static void split_commas(char ***list) {
    if (*list) {
        g_autofree char *joined = g_strjoinv(",", *list);
        g_strfreev(*list);
        *list = g_strsplit(*joined ? joined : ",", ",", -1);
    }
    for (char **word = *list; word && *word; word++) {
        g_strstrip(*word);
    }
}

static gboolean refuse_mixtures(const arguments *given, GError **error) {
    const char *problem = NULL;
    if (!!given->down + !!given->plan + !!given->remove + given->upgrade + !!given->fail_on > 1) {
        problem = "--down, --plan, --remove, --upgrade and --fail-on ask different questions; give one of them";
    } else if (given->throttle && !given->plan && !given->remove) {
        problem = "--throttle needs --plan FILE, or --remove";
    } else if ((given->downtime || given->batch_size || (given->output && !given->remove)) && !given->upgrade) {
        problem = "--downtime, --batch-size and -o need --upgrade";
    } else if (given->waivers && (given->down || given->upgrade)) {
        problem = "--waivers is for findings; to leave topics out of this answer, use --ignore-topics";
    }
    if (problem) {
        g_set_error_literal(error, FL_ERROR, FL_ERROR_INPUT, problem);
    }
    return !problem;
}

/* A bare number is bytes a second, as kafka-reassign-partitions takes it. */
static gboolean read_throttle(const char *text, double *throttle, GError **error) {
    if (text && !(text[strspn(text, G_CSET_DIGITS)] ? fl_parse_bandwidth : fl_parse_size)(text, throttle, error)) {
        g_prefix_error(error, "--throttle: ");
        return FALSE;
    }
    return TRUE;
}

static gboolean read_upgrade(const char *path, const arguments *given, fl_upgrade_request *request, GError **error) {
    int64_t size = FL_NODES_MAX;
    request->downtime = FL_MINUTE;
    if (given->downtime && !fl_parse_time(given->downtime, &request->downtime, error)) {
        g_prefix_error(error, "--downtime: ");
        return FALSE;
    }
    if (request->downtime > FL_DAY) {
        g_set_error_literal(error, FL_ERROR, FL_ERROR_INPUT, "--downtime is for each node, and at most 1d");
        return FALSE;
    }
    if (!fl_option_number("--batch-size", given->batch_size, 1, FL_NODES_MAX, &size, error)) {
        return FALSE;
    }
    request->step_size = (int32_t)size;
    return !given->output || fl_output_check(given->output, given->force, path, error);
}

static gboolean read_fail_on(char **patterns, GError **error) {
    for (; patterns && *patterns; patterns++) {
        if (!fl_check_finding_pattern(*patterns, error)) {
            g_prefix_error(error, "--fail-on: ");
            return FALSE;
        }
    }
    return TRUE;
}

static void print_warnings(const fl_study *study, char **ignore) {
    for (guint i = 0; i < study->warnings->len; i++) {
        fl_print_warning("%s", (const char *)study->warnings->pdata[i]);
    }
    for (; ignore && *ignore; ignore++) {
        if (!fl_glob_fits_a_topic(&study->policies[0].cluster, *ignore)) {
            fl_print_warning("--ignore-topics: '%s' fits no topic", *ignore);
        }
    }
}

static gboolean check_scenario(const char *path, const arguments *given, GError **error) {
    fl_check_view view = {.show = given->show};
    double throttle = INFINITY;
    fl_upgrade_request upgrade;
    if (!refuse_mixtures(given, error) || !fl_format_parse(given->format, &view.format, error) ||
        !read_throttle(given->throttle, &throttle, error) || !read_fail_on(given->fail_on, error) ||
        !read_upgrade(path, given, &upgrade, error)) {
        return FALSE;
    }
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autoptr(fl_waivers) waivers = given->waivers ? fl_waivers_read(given->waivers, now, error) : NULL;
    fl_study_request request = {.path = path,
                                .cluster_path = given->cluster,
                                .overrides = (const char *const *)given->settings,
                                .as_it_stands = true,
                                .keeps_cluster = given->upgrade || given->remove};
    g_autoptr(fl_study) study = given->waivers && !waivers ? NULL : fl_study_load(&request, error);
    if (!study) {
        return FALSE;
    }
    print_warnings(study, given->ignore);
    g_autoptr(fl_present) present = fl_present_new(&study->policies[0].cluster, fl_assumptions_of(study->assumed),
                                                   (const char *const *)given->ignore);
    view.present = present;
    view.assumed = study->assumed;
    view.waivers = waivers;
    g_autofree char *targets = given->down ? g_strjoinv(",", given->down) : NULL;
    return given->plan ? fl_print_plan(&view, given->plan, throttle, error)
           : given->remove
               ? fl_print_removal(&view, study, (const char *const *)given->remove, throttle, given->output, error)
           : given->upgrade ? fl_print_upgrade(&view, study, upgrade, given->output, error)
           : targets        ? fl_print_outage(&view, targets, error)
                            : fl_print_survey(&view, (const char *const *)given->fail_on, error);
}

static gboolean check_main(char **argv, GError **error) {
    g_auto(arguments) given = {0};
    const GOptionEntry options[] = {
        {"down", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.down,
         "Answer for exactly these brokers, controllers, racks or zones", "ID,ID..."},
        {"plan", 0, 0, G_OPTION_ARG_FILENAME, &given.plan, "Judge a reassignment; exit 3 if it does harm or never ends",
         "FILE"},
        {"remove", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.remove, "Plan to drain these brokers, and judge that plan",
         "ID,ID..."},
        {"throttle", 0, 0, G_OPTION_ARG_FILENAME, &given.throttle,
         "The plan's throttle for each broker, such as 50MB/s", "RATE"},
        {"upgrade", 0, 0, G_OPTION_ARG_NONE, &given.upgrade, "Plan a restart of every node; exit 3 if some cannot go",
         NULL},
        {"downtime", 0, 0, G_OPTION_ARG_FILENAME, &given.downtime, "How long the upgrade keeps each node stopped (1m)",
         "TIME"},
        {"batch-size", 0, 0, G_OPTION_ARG_FILENAME, &given.batch_size, "The most brokers that it stops at once", "N"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output,
         "Write the upgrade as a scenario, or the removal as JSON", "FILE"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &given.force, "Replace that file if it exists", NULL},
        {"fail-on", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.fail_on,
         "Exit 3 on these findings: all, kinds or ids, with globs", "FINDING,..."},
        {"waivers", 0, 0, G_OPTION_ARG_FILENAME, &given.waivers, "Findings that fail nothing, each with its reason",
         "FILE"},
        {"ignore-topics", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.ignore,
         "Count no harm to these topics, such as 'scratch-*'", "GLOB,..."},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.settings,
         "Change a setting first, such as min.insync.replicas=2", "KEY=VALUE"},
        {"cluster", 0, 0, G_OPTION_ARG_FILENAME, &given.cluster, "Take the cluster and its topics from this scenario",
         "FILE"},
        {"show", 0, 0, G_OPTION_ARG_FILENAME, &given.show,
         "Print one table in full, such as outages, findings or capacity", "TABLE"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &given.format, "table (the default), csv or json", "FORMAT"},
        {0}};
    g_auto(GStrv) operands = fl_command_parse(&fl_check_command, options, argv, error);
    split_commas(&given.remove);
    split_commas(&given.ignore);
    split_commas(&given.fail_on);
    return operands && check_scenario(operands[0], &given, error);
}

const fl_command fl_check_command = {
    .name = "check",
    .operands = "SCENARIO",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Say at once what breaks if a broker, rack or zone goes down; judge a reassignment; plan an upgrade",
    .examples = "  faultline check mine.yaml\n"
                "  faultline check mine.yaml --down 3,7 && systemctl stop kafka\n"
                "  faultline check mine.yaml --plan reassignment.json --throttle 50MB/s\n"
                "  faultline check mine.yaml --remove 7 --throttle 50MB/s -o reassignment.json\n"
                "  faultline check mine.yaml --upgrade --batch-size 2 --ignore-topics 'tmp-*' -o upgrade.yaml\n"
                "  faultline check mine.yaml --fail-on all --waivers waivers.yaml\n",
    .main = check_main,
};
