/* sql.c: the `sql` command. */
#include <math.h>
#include <string.h>

#include "analysis/store/queries.h"
#include "analysis/store/reading.h"
#include "cli/command.h"
#include "cli/table.h"
#include "cli/text.h"
#include "experiments/run/replay.h"

enum { POLICY, TRIAL, TOPIC, PARTITION, PARAMETER_COUNT };

static const char *const parameter_names[PARAMETER_COUNT] = {":policy", ":trial", ":topic", ":partition"};

typedef struct {
    char *values[PARAMETER_COUNT]; /* each NULL if not given */
} parameters;

static void clear_parameters(parameters *given) {
    for (int parameter = 0; parameter < PARAMETER_COUNT; parameter++) {
        g_free(given->values[parameter]);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(parameters, clear_parameters)

static gboolean list_queries(fl_format format, GError **error) {
    fl_table *table = fl_table_new(stdout, format, (const char *[]){"query", "shows"}, 2);
    for (const fl_named_query *query = fl_named_queries; query->name; query++) {
        fl_table_text(table, query->name);
        fl_table_text(table, query->summary);
    }
    return fl_table_finish(table, error);
}

/* A name that is not in the file would give no rows, which reads as "nothing happened". */
static gboolean check_parameters(fl_db *db, char *const *values, GError **error) {
    int64_t trial = 0, partition = 0;
    fl_stored_trial found;
    if (!fl_option_number("--trial", values[TRIAL], 0, INT64_MAX, &trial, error) ||
        !fl_option_number("--partition", values[PARTITION], 0, INT32_MAX, &partition, error) ||
        ((values[POLICY] || values[TRIAL]) && !fl_find_trial(db, values[POLICY], trial, &found, error))) {
        return FALSE;
    }
    if ((values[TOPIC] || values[PARTITION]) &&
        !fl_db_integer(db, 0,
                       "SELECT 1 FROM partition_rows WHERE topic = coalesce(%Q, topic) AND (%d OR partition = %lld)",
                       values[TOPIC], !values[PARTITION], partition)) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "%s has no such %s; `faultline describe` lists them", db->path,
                    values[PARTITION] ? "topic and partition" : "topic");
        return FALSE;
    }
    return TRUE;
}

static gboolean bind_parameters(sqlite3_stmt *query, char *const *values, GError **error) {
    int known = 0;
    for (int parameter = 0; parameter < PARAMETER_COUNT; parameter++) {
        const char *name = parameter_names[parameter], *value = values[parameter];
        int index = sqlite3_bind_parameter_index(query, name);
        known += index > 0;
        if (value && index == 0) {
            g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "--%s would have no effect: this query does not use %s",
                        name + 1, name);
            return FALSE;
        }
        if (value && (parameter == TRIAL || parameter == PARTITION)) {
            sqlite3_bind_int64(query, index, g_ascii_strtoll(value, NULL, 10));
        } else if (value) {
            sqlite3_bind_text(query, index, value, -1, SQLITE_STATIC);
        }
    }
    if (known < sqlite3_bind_parameter_count(query)) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "a query's parameters can be :policy, :trial, :topic and :partition");
        return FALSE;
    }
    return TRUE;
}

static void warn_if_some_lack(fl_db *db, fl_record_level needs) {
    fl_tally tally = fl_read_tally(db);
    int64_t first = needs == FL_RECORD_EVENTS ? tally.trials_with_events : tally.trials_with_incidents;
    if (needs == FL_RECORD_TOTALS ||
        !fl_db_integer(db, 0, "SELECT 1 FROM trial_rows WHERE trial >= %lld AND trial < %lld AND recorded < %d", first,
                       tally.trials_done, needs)) {
        return;
    }
    fl_print_warning("%s cover only some trials: the first %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT
                     ", and any that were replayed; trials.recorded says which, and `faultline replay` fills one in",
                     needs == FL_RECORD_EVENTS ? "events and gauges" : "incidents and losses", first,
                     tally.trials_done);
}

static void warn_if_unweighted(fl_db *db, const char *sql) {
    if (fl_is_weighted(db) && !g_regex_match_simple("\\bweight\\b", sql, G_REGEX_CASELESS, 0) &&
        g_regex_match_simple("\\b((group_)?trials|incidents|losses|events|gauges)\\b", sql, G_REGEX_CASELESS, 0)) {
        fl_print_warning("these trials were steered towards loss, so counts and means of them mislead unless each is "
                         "multiplied by its trial's weight, as in avg(weight * lost)");
    }
}

/* Four figures, or all before the point. */
static double rounded(double value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return fabs(value) < 1000 ? g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.4g", value), NULL)
                              : round(value);
}

static void add_cell(fl_table *table, sqlite3_stmt *row, int column, gboolean rounding) {
    switch (sqlite3_column_type(row, column)) {
    case SQLITE_INTEGER:
        fl_table_integer(table, sqlite3_column_int64(row, column));
        break;
    case SQLITE_FLOAT:
        fl_table_real(table,
                      rounding ? rounded(sqlite3_column_double(row, column)) : sqlite3_column_double(row, column));
        break;
    default:
        fl_table_text(table, fl_column_text(row, column));
    }
}

static gboolean print_rows(fl_db *db, sqlite3_stmt *query, fl_format format, gboolean rounding, GError **error) {
    int status = sqlite3_step(query);
    if (status != SQLITE_ROW && status != SQLITE_DONE) {
        return fl_reading_failed(db, error);
    }
    int column_count = sqlite3_column_count(query);
    g_autofree const char **columns = g_new(const char *, column_count);
    for (int column = 0; column < column_count; column++) {
        columns[column] = sqlite3_column_name(query, column);
    }
    fl_table *table = fl_table_new(stdout, format, columns, column_count);
    for (; status == SQLITE_ROW && !ferror(stdout); status = sqlite3_step(query)) {
        for (int column = 0; column < column_count; column++) {
            add_cell(table, query, column, rounding);
        }
    }
    return fl_table_finish(table, error) && (status == SQLITE_DONE || fl_reading_failed(db, error));
}

/* Line by line, so that it can be saved and run. */
static gboolean print_scenario(fl_db *db, GError **error) {
    g_autofree char *scenario = fl_db_text(db, "SELECT scenario FROM run");
    g_auto(GStrv) lines = g_strsplit(scenario ? g_strchomp(scenario) : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *shown = fl_printable(*line);
        puts(shown);
    }
    return fl_db_ok(db, error);
}

/* Fills in the policy and the trial. If their events were not kept, *scratch holds them. */
static gboolean settle_on_trial(fl_db *db, char **values, fl_db **scratch, GError **error) {
    fl_stored_trial trial;
    if (!fl_choose_trial(db, values[POLICY], values[TRIAL], &trial, error)) {
        return FALSE;
    }
    if (!values[POLICY]) {
        values[POLICY] = fl_db_text(db, "SELECT policy FROM policies WHERE id = 0");
    }
    if (!values[TRIAL]) {
        values[TRIAL] = g_strdup("0");
    }
    return trial.recorded == FL_RECORD_EVENTS || (*scratch = fl_replay_to_scratch(db, &trial, FL_WHOLE_TRIAL, error));
}

static gboolean run_query(const char *path, const char *text, char **values, fl_format format, GError **error) {
    const fl_named_query *named = fl_find_named_query(text);
    gboolean of_one_trial = named && named->of_one_trial;
    g_autoptr(fl_db) db = fl_open_results(path, error), scratch = NULL;
    if (!db || !check_parameters(db, values, error) ||
        (of_one_trial && !settle_on_trial(db, values, &scratch, error))) {
        return FALSE;
    }
    fl_db *source = scratch ? scratch : db;
    fl_record_level needs;
    g_autoptr(sqlite3_stmt) query = fl_prepare_reading(source, named ? named->sql : text, &needs, error);
    if (!query || !bind_parameters(query, values, error)) {
        return FALSE;
    }
    if (g_str_equal(text, "scenario") && format == FL_FORMAT_TABLE) {
        return print_scenario(db, error);
    }
    gboolean rounding = named && !of_one_trial && format == FL_FORMAT_TABLE; /* means, for a person to read */
    if (!print_rows(source, query, format, rounding, error)) {
        return FALSE;
    }
    warn_if_some_lack(db, of_one_trial ? FL_RECORD_TOTALS : needs);
    if (!named) {
        warn_if_unweighted(db, text);
    }
    return TRUE;
}

static gboolean sql_main(char **argv, GError **error) {
    g_auto(parameters) given = {0};
    g_autofree char *format_name = NULL;
    gboolean show = FALSE;
    const GOptionEntry options[] = {
        {"policy", 0, 0, G_OPTION_ARG_FILENAME, &given.values[POLICY], "The query's :policy", "NAME"},
        {"trial", 0, 0, G_OPTION_ARG_FILENAME, &given.values[TRIAL], "The query's :trial", "N"},
        {"topic", 0, 0, G_OPTION_ARG_FILENAME, &given.values[TOPIC], "The query's :topic", "NAME"},
        {"partition", 0, 0, G_OPTION_ARG_FILENAME, &given.values[PARTITION], "The query's :partition", "N"},
        {"show", 0, 0, G_OPTION_ARG_NONE, &show, "Print a named query's SQL, and do not run it", NULL},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name, "table (the default), csv or json", "FORMAT"},
        {0}};
    g_auto(GStrv) operands = fl_command_parse(&fl_sql_command, options, argv, error);
    fl_format format;
    if (!operands || !fl_format_parse(format_name, &format, error)) {
        return FALSE;
    }
    if (!operands[0] || !operands[1]) {
        g_autoptr(fl_db) db = operands[0] ? fl_open_results(operands[0], error) : NULL;
        return (db || !operands[0]) && list_queries(format, error);
    }
    const char *text = operands[1];
    const fl_named_query *named = fl_find_named_query(text);
    gboolean one_word = *text && !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z "-_")];
    if (!named && (show || one_word)) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "there is no query named '%s'; `faultline sql` lists them, and a SELECT goes in quotes", text);
        return FALSE;
    }
    if (show) {
        puts(named->sql);
        return TRUE;
    }
    return run_query(operands[0], text, given.values, format, error);
}

const fl_command fl_sql_command = {
    .name = "sql",
    .operands = "DB [QUERY]",
    .operands_min = 0,
    .operands_max = 2,
    .summary = "Query a run's results, in SQL or by name; with no query, list the names",
    .examples = "  faultline sql results/demo.db worst-incidents\n"
                "  faultline sql results/demo.db history --policy unclean --trial 7 --topic orders --partition 0\n"
                "  faultline sql results/demo.db 'SELECT policy, metric, mean, low, high FROM estimates'\n",
    .main = sql_main,
};
