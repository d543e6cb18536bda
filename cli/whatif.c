#include "cli/whatif.h"

#include <math.h>

#include "cli/require.h"
#include "cli/sheet.h"
#include "cli/text.h"
#include "cli/text_grid.h"
#include "scenario/units.h"

enum { JOBS_MAX = 4096, EFFORT_MAX = 1000 };

void fl_whatif_clear(fl_whatif *whatif) {
    char *texts[] = {whatif->cluster, whatif->profile, whatif->seed, whatif->jobs, whatif->effort, whatif->format_name};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_free(texts[i]);
    }
    g_strfreev(whatif->sets);
    g_strfreev(whatif->requires);
    g_clear_pointer(&whatif->requirements, g_array_unref);
    fl_study_free(whatif->study);
    fl_progress_erase(&whatif->progress);
}

static gboolean show_progress(void *progress, const char *noun, int64_t done, int64_t total) {
    fl_progress_show(progress, noun, done, total);
    return TRUE;
}

gboolean fl_whatif_prepare(fl_whatif *whatif, GError **error) {
    int64_t jobs = g_get_num_processors();
    double effort = 1;
    if (whatif->effort && !(fl_parse_number(whatif->effort, &effort, NULL) && effort >= 0.1 && effort <= EFFORT_MAX)) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "--effort must be a number from 0.1 to %d", EFFORT_MAX);
        return FALSE;
    }
    g_autoptr(fl_comparison) unplayed = fl_compare_summary(whatif->study, NULL, NULL, NULL);
    whatif->requirements = fl_parse_requirements(whatif->requires, unplayed, error);
    if (!whatif->requirements || !fl_option_number("--jobs", whatif->jobs, 1, JOBS_MAX, &jobs, error)) {
        return FALSE;
    }
    whatif->session = (fl_session){.jobs = (int)jobs,
                                   .effort = effort,
                                   .requirements = {(void *)whatif->requirements->data, (int)whatif->requirements->len},
                                   .watch = {.hook = show_progress, .context = &whatif->progress}};
    return TRUE;
}

static char **parse(fl_whatif *whatif, const fl_command *command, const GOptionEntry *own, char **argv,
                    GError **error) {
    const GOptionEntry shared[] = {
        {"cluster", 0, 0, G_OPTION_ARG_FILENAME, &whatif->cluster, "Take the cluster from this scenario", "FILE"},
        {"profile", 0, 0, G_OPTION_ARG_FILENAME, &whatif->profile, "Take the random faults from this profile", "NAME"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &whatif->sets, "Change a setting or path; may be repeated",
         "KEY=VALUE"},
        {"require", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &whatif->requires,
         "A target, as compare takes it; may be repeated", "'[GROUP.]METRIC<LIMIT'"},
        {"effort", 0, 0, G_OPTION_ARG_FILENAME, &whatif->effort, "Play this many times the usual episodes", "N"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &whatif->seed, "The seed, in place of the scenario's", "N"},
        {"jobs", 0, 0, G_OPTION_ARG_FILENAME, &whatif->jobs, "Threads that play (default: one for each core)", "N"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &whatif->format_name, "table (the default), csv or json", "FORMAT"}};
    g_autoptr(GArray) options = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (; own->long_name; own++) {
        g_array_append_vals(options, own, 1);
    }
    g_array_append_vals(options, shared, G_N_ELEMENTS(shared));
    return fl_command_parse(command, (GOptionEntry *)(void *)options->data, argv, error);
}

char *fl_whatif_begin(fl_whatif *whatif, const fl_command *command, const GOptionEntry *own, char **argv,
                      GError **error) {
    g_auto(GStrv) operands = parse(whatif, command, own, argv, error);
    if (!operands || !fl_format_parse(whatif->format_name, &whatif->format, error)) {
        return NULL;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *seed = g_strconcat("seed=", whatif->seed, NULL);
    g_strv_builder_addv(builder, whatif->sets ? (const char **)whatif->sets : (const char *[]){NULL});
    g_strv_builder_addv(builder, (const char *[]){whatif->seed ? seed : NULL, NULL});
    g_auto(GStrv) overrides = g_strv_builder_end(builder);
    whatif->study = fl_study_load(&(fl_study_request){.path = operands[0],
                                                      .cluster_path = whatif->cluster,
                                                      .profile = whatif->profile,
                                                      .overrides = (const char *const *)overrides},
                                  error);
    for (guint i = 0; whatif->study && i < whatif->study->warnings->len; i++) {
        const char *warning = whatif->study->warnings->pdata[i];
        if (!whatif->starts_healthy || !strstr(warning, "start=imported")) {
            fl_print_warning("%s", warning);
        }
    }
    return whatif->study && fl_whatif_prepare(whatif, error) ? g_strdup(operands[0]) : NULL;
}

gboolean fl_parse_minute_cost(const char *text, double *records, GError **error) {
    gsize length = strlen(text);
    double factor = g_str_has_suffix(text, "k") ? 1e3 : g_str_has_suffix(text, "M") ? 1e6 : 1;
    g_autofree char *number = g_strndup(text, length - (factor > 1));
    if (strchr(text, '%') || !fl_parse_number(number, records, NULL) ||
        !(*records >= 0 && isfinite(*records * factor))) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "--minute-cost is '%s'; give a number of records, such as 50000 or 50k: what a minute's outage "
                    "costs you, over what one lost record does",
                    text);
        return FALSE;
    }
    *records *= factor;
    return TRUE;
}

gboolean fl_find_group(const fl_study *study, const char *name, int *group, GError **error) {
    const fl_cluster *cluster = &study->policies[0].cluster;
    *group = cluster->group_count - 1;
    while (*group > FL_WHOLE_CLUSTER && g_strcmp0(cluster->groups[*group].name, name) != 0) {
        --*group;
    }
    if (name && *group == FL_WHOLE_CLUSTER) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "no topic is in a group '%s'; name one under `groups`", name);
        return FALSE;
    }
    return TRUE;
}

void fl_print_chapter(const fl_chapter *chapter, const fl_study *study) {
    fl_block_kind last = FL_BLOCK_HEADLINE;
    for (guint i = 0; i < chapter->blocks->len; i++) {
        const fl_block *block = &g_array_index(chapter->blocks, fl_block, i);
        gboolean in_list = block->kind == last && (last == FL_BLOCK_ITEM || last == FL_BLOCK_NOTE);
        fputs(i && !in_list ? "\n" : "", stdout);
        if (block->kind == FL_BLOCK_GRID) {
            fl_print_grid(stdout, block->grid, TRUE, INT_MAX);
        } else {
            g_autofree char *text = fl_printable(block->text);
            size_t marker = block->kind == FL_BLOCK_ITEM ? strcspn(text, " ") + 1 : 0;
            g_autofree char *lead = block->kind == FL_BLOCK_HEADING ? g_strdup("== ") : g_strndup(text, marker);
            fl_say_line(lead, "%s", text + marker);
        }
        last = block->kind;
    }
    for (guint i = 0; i < study->caveats->len; i++) {
        g_autofree char *text = fl_printable(study->caveats->pdata[i]);
        fl_say_line(i ? "        " : "Caveat: ", "%s", text);
    }
}

static void flatten(json_t *row, const char *prefix, json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        g_autofree char *name = g_strconcat(prefix, *prefix ? "." : "", key, NULL);
        json_is_object(value) ? flatten(row, name, value) : (void)json_object_set(row, name, value);
    }
}

gboolean fl_print_rows(json_t *rows, fl_format format, GError **error) {
    if (format == FL_FORMAT_JSON) {
        json_dumpf(rows, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
        putchar('\n');
        return fl_flush(stdout, error);
    }
    fl_sheet sheet = {.format = format};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_object();
        flatten(row, "", json_array_get(rows, i));
        fl_sheet_add(&sheet, row);
    }
    return fl_sheet_finish(&sheet, error);
}
