/* import.c: the import command. */
#include <unistd.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/sheet.h"
#include "kafka/import/imported.h"
#include "scenario/units.h"
#include "sim/base/words.h"

#define DEFAULT_WAIT (10 * FL_SECOND)

enum { LABEL_WIDTH = 19, TOPICS_SHOWN = 5 };

static json_t *count_or_null(int64_t count) {
    return count == FL_NOT_SAID ? json_null() : json_integer(count);
}

static json_t *counts_of(const fl_inventory *inventory) {
    fl_inventory_counts counts = fl_inventory_count(inventory);
    return json_pack("{so so so so so so so}", "brokers", count_or_null(counts.brokers), "topics",
                     count_or_null(counts.topics), "partitions", count_or_null(counts.partitions), "replicas",
                     count_or_null(counts.replicas), "in_sync_replicas", count_or_null(counts.in_sync_replicas),
                     "under_replicated", count_or_null(counts.under_replicated), "offline",
                     count_or_null(counts.offline));
}

static json_t *details_of(const fl_inventory *inventory) {
    json_t *down = json_array(), *voters = json_array(), *topic_settings = json_object();
    for (guint n = 0; n < inventory->nodes->len; n++) {
        const fl_found_node *node = inventory->nodes->pdata[n];
        if (node->down) {
            json_array_append_new(down, json_integer(node->id));
        }
        if (node->voter) {
            json_array_append_new(voters, json_integer(node->id));
        }
    }
    for (guint t = 0; t < inventory->topics->len; t++) {
        const fl_found_topic *topic = inventory->topics->pdata[t];
        if (json_object_size(topic->settings)) {
            json_object_set(topic_settings, topic->name, topic->settings);
        }
    }
    return json_pack("{so so so so ss? sO so sO? sO}", "racks", fl_inventory_racks(inventory, true), "down", down,
                     "voters", voters, "active_controller", count_or_null(inventory->active_controller), "version",
                     inventory->version ? fl_inventory_release(inventory).text : NULL, "settings", inventory->settings,
                     "topic_settings", topic_settings, "consumer_groups", inventory->groups, "files", inventory->files);
}

static void print_line(const char *label, const char *key, json_t *value) {
    g_autoptr(GString) text = g_string_new(key);
    fl_append_plainly(g_string_append(text, key ? ": " : ""), value, ", ");
    if (text->len) {
        fl_say_line(fl_say("%-*s", LABEL_WIDTH, label).text, "%s", text->str);
    }
}

static void print_summary(json_t *counts, json_t *details) {
    const char *name;
    json_t *value;
    json_object_foreach(counts, name, value) {
        g_autofree char *label = g_strdelimit(g_strdup(name), "_", ' ');
        printf("%-*s%s\n", LABEL_WIDTH, label,
               json_is_null(value) ? "not given" : fl_say_whole(json_integer_value(value)).text);
    }
    json_object_foreach(details, name, value) {
        g_autofree char *label = g_strdelimit(g_strdup(name), "_", ' ');
        if (!json_is_object(value)) {
            print_line(label, NULL, value);
        }
        size_t shown = 0, limit = g_str_equal(name, "topic_settings") || g_str_equal(name, "consumer_groups")
                                      ? TOPICS_SHOWN
                                      : SIZE_MAX;
        const char *key;
        json_t *item;
        json_object_foreach(value, key, item) {
            if (shown++ < limit) {
                print_line(shown == 1 ? label : "", key, item);
            }
        }
        if (shown > limit) {
            printf("%*sand those of %s more\n", LABEL_WIDTH, "", fl_say_whole((int64_t)(shown - limit)).text);
        }
    }
}

static gboolean print_inventory(const fl_inventory *inventory, const fl_imported *imported, fl_format format,
                                GError **error) {
    g_autoptr(json_t) counts = counts_of(inventory), details = details_of(inventory);
    if (format == FL_FORMAT_TABLE) {
        print_summary(counts, details);
        return TRUE;
    }
    if (format == FL_FORMAT_CSV) {
        fl_sheet sheet = {.format = format};
        fl_sheet_add(&sheet, json_incref(counts));
        return fl_sheet_finish(&sheet, error);
    }
    json_t *warnings = json_array();
    for (guint i = 0; i < inventory->warnings->len; i++) {
        g_autofree char *valid = g_utf8_make_valid(inventory->warnings->pdata[i], -1);
        json_array_append_new(warnings, json_string(valid));
    }
    json_object_update(counts, details);
    json_object_set_new(counts, "warnings", warnings);
    json_object_set(counts, "assumed", imported ? imported->assumed : json_null());
    json_dumpf(counts, stdout, JSON_ENSURE_ASCII);
    putchar('\n');
    return TRUE;
}

static void tell_next_steps(const fl_imported *imported, const char *output) {
    const char *key;
    json_t *sentence;
    json_object_foreach(imported->assumed, key, sentence) {
        fl_note("assumed %s: %s", key, json_string_value(sentence));
    }
    g_autofree char *path = fl_shell_word(output);
    fl_note("Wrote %s. Next:\n  faultline check %s\n  faultline run %s\n  faultline advise %s", output, path, path,
            path);
}

static gboolean check_output(const char *output, gboolean force, char **inputs, const char *overlay, GError **error) {
    gboolean good = fl_output_check(output, force, overlay, error);
    for (; good && *inputs; inputs++) {
        good = fl_output_check(output, force, *inputs, error);
    }
    return good;
}

static gboolean parse_wait(const char *option, const char *text, fl_time least, fl_time most, fl_time *wait,
                           GError **error) {
    if (text && (!fl_parse_time(text, wait, NULL) || *wait < least || *wait > most)) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "%s takes a time such as 30s, from %s to %s", option,
                    fl_say_time((double)least / FL_SECOND).text, fl_say_time((double)most / FL_SECOND).text);
        return FALSE;
    }
    return TRUE;
}

static void tell_of_wait(fl_time period) {
    fl_note("Measuring rates for %s...", fl_say_period((double)period / FL_SECOND).text);
}

static gboolean check_sources(fl_live_request *live, const char *timeout, const char *measure, char **files,
                              GError **error) {
    if (!live->servers && (live->command_config || timeout || measure)) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "--command-config, --timeout and --measure need --bootstrap-server HOST:PORT; import connects to "
                    "no other address");
        return FALSE;
    }
    if (!live->servers && !*files && isatty(STDIN_FILENO)) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "give --bootstrap-server HOST:PORT, name a file, or pipe in the output of kafka-topics --describe; "
                    "see faultline import --help");
        return FALSE;
    }
    return parse_wait("--timeout", timeout, FL_SECOND, 5 * FL_MINUTE, &live->timeout, error) &&
           parse_wait("--measure", measure, 0, FL_HOUR, &live->measure, error);
}

static gboolean import_main(char **argv, GError **error) {
    g_autofree char *output = NULL, *overlay = NULL, *profile = NULL, *format_name = NULL;
    g_autofree char *servers = NULL, *command_config = NULL, *timeout = NULL, *measure = NULL;
    g_auto(GStrv) racks = NULL, settings = NULL;
    gboolean force = FALSE;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write a scenario of the cluster", "SCENARIO"},
        {"bootstrap-server", 0, 0, G_OPTION_ARG_FILENAME, &servers, "Read a running cluster, beside any files",
         "HOST:PORT"},
        {"command-config", 0, 0, G_OPTION_ARG_FILENAME, &command_config, "A client's properties, for TLS and SASL",
         "FILE"},
        {"measure", 0, 0, G_OPTION_ARG_FILENAME, &measure, "How long to measure rates for; 10s by default", "TIME"},
        {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &timeout, "How long to wait for each answer; 10s by default", "TIME"},
        {"rack", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &racks, "A rack's brokers and controllers; once for each rack",
         "NAME=ID,ID-ID"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings, "Supply what the files do not say, such as acks=all",
         "KEY=VALUE"},
        {"overlay", 0, 0, G_OPTION_ARG_FILENAME, &overlay, "The same from part of a scenario, with topics by glob",
         "FILE"},
        {"profile", 0, 0, G_OPTION_ARG_FILENAME, &profile, "The failures to simulate; see faultline list", "NAME"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace SCENARIO if it exists", NULL},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name, "table (the default), csv or json", "FORMAT"},
        {0}};
    g_auto(GStrv) files = fl_command_parse(&fl_import_command, options, argv, error);
    fl_format format;
    if (!files || !fl_format_parse(format_name, &format, error) ||
        (output && !check_output(output, force, files, overlay, error))) {
        return FALSE;
    }
    fl_live_request live = {servers, command_config, DEFAULT_WAIT, output ? DEFAULT_WAIT : 0, tell_of_wait};
    if (!check_sources(&live, timeout, measure, files, error) ||
        (output && !fl_output_check(output, force, command_config, error))) {
        return FALSE;
    }
    g_autoptr(fl_inventory) inventory = fl_inventory_read(
        *files || servers ? (const char *const *)files : (const char *[]){"-", NULL}, servers ? &live : NULL, error);
    fl_supplement_request request = {overlay, (const char *const *)settings, (const char *const *)racks, profile};
    g_autoptr(fl_supplement) supplement = inventory ? fl_supplement_read(&request, inventory, error) : NULL;
    g_autoptr(fl_imported) imported = supplement && output ? fl_imported_new(inventory, supplement, error) : NULL;
    if (!supplement || (output && (!imported || !fl_output_write(output, imported->text, error))) ||
        !print_inventory(inventory, imported, format, error)) {
        return FALSE;
    }
    for (guint i = 0; i < inventory->warnings->len; i++) {
        fl_print_warning("%s", (const char *)inventory->warnings->pdata[i]);
    }
    if (imported) {
        tell_next_steps(imported, output);
    } else if (overlay || settings || profile) {
        fl_print_warning("without -o SCENARIO, --set, --overlay and --profile change only the racks and voters shown");
    }
    return TRUE;
}

const fl_command fl_import_command = {
    .name = "import",
    .operands = "[FILE...]",
    .operands_max = INT_MAX,
    .summary = "Write a scenario of your cluster: from the cluster itself, its tools' output or its manifests",
    .examples =
        "  faultline import --bootstrap-server HOST:9092 --command-config client.properties -o mine.yaml\n"
        "  kubectl get kafka,kafkanodepool,kafkatopic -o yaml | faultline import -o mine.yaml\n"
        "  kafka-topics.sh --bootstrap-server HOST:9092 --describe | faultline import -o mine.yaml\n"
        "  faultline import describe.txt brokers.txt log-dirs.txt server.properties --set acks=all -o mine.yaml\n",
    .main = import_main,
};
