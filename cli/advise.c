/* advise.c: the `advise` command. */
#include <errno.h>

#include "cli/output.h"
#include "cli/text.h"
#include "cli/whatif.h"
#include "experiments/advice/files.h"
#include "experiments/advice/script.h"
#include "experiments/advice/telling.h"

static gboolean read_costs(char **texts, const fl_study *study, GArray *costs, GError **error) {
    for (; texts && *texts; texts++) {
        const char *equals = strrchr(*texts, '=');
        g_autofree char *group = equals ? g_strndup(*texts, (gsize)(equals - *texts)) : NULL;
        fl_minute_cost cost;
        if (!fl_find_group(study, group, &cost.group, error)) {
            g_prefix_error(error, "--minute-cost: ");
            return FALSE;
        }
        if (!fl_parse_minute_cost(equals ? equals + 1 : *texts, &cost.records, error)) {
            return FALSE;
        }
        g_array_append_val(costs, cost);
    }
    return TRUE;
}

static gboolean check_folder(const char *folder, gboolean force, const char *const *inputs, GError **error) {
    if (!*folder || (g_file_test(folder, G_FILE_TEST_EXISTS) && !g_file_test(folder, G_FILE_TEST_IS_DIR))) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "-o needs the name of a folder, such as advice");
        return FALSE;
    }
    for (const fl_advice_file *file = fl_advice_files; file < fl_advice_files + FL_ADVICE_FILE_COUNT; file++) {
        g_autofree char *path = g_build_filename(folder, file->name, NULL);
        for (const char *const *input = inputs; *input; input++) {
            if (!fl_output_check(path, force, *input, error)) {
                return FALSE;
            }
        }
    }
    return TRUE;
}

static gboolean write_folder(const char *folder, const fl_advice *advice, GError **error) {
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        g_set_error(error, FL_ERROR, FL_ERROR_FAILED, "cannot make %s: %s", folder, g_strerror(errno));
        return FALSE;
    }
    g_autoptr(fl_outlook) outlook = fl_outlook_of(advice->subject, &advice->changes);
    for (const fl_advice_file *file = fl_advice_files; file < fl_advice_files + FL_ADVICE_FILE_COUNT; file++) {
        g_autofree char *path = g_build_filename(folder, file->name, NULL);
        g_autoptr(GString) text = file->write(outlook);
        if (!fl_output_write(path, text, error)) {
            return FALSE;
        }
    }
    const char *caution = fl_script_caution(outlook);
    if (caution) {
        fl_print_warning("%s", caution);
    }
    g_autofree char *script = g_build_filename(folder, "commands.sh", NULL), *word = fl_shell_word(script);
    fl_note("\nWrote %s; nothing was run. Read the script, and then:\n  sh %s apply HOST:PORT", folder, word);
    return TRUE;
}

static gboolean print_advice(const fl_whatif *whatif, const fl_advice *advice, GError **error) {
    if (whatif->format == FL_FORMAT_TABLE) {
        g_autoptr(fl_chapter) chapter = fl_advice_chapter(advice);
        fl_print_chapter(chapter, whatif->study);
        return fl_flush(stdout, error);
    }
    json_auto_t *all = fl_advice_json(advice);
    return fl_print_rows(whatif->format == FL_FORMAT_CSV ? json_object_get(all, "changes") : all, whatif->format,
                         error);
}

static gboolean advise_main(char **argv, GError **error) {
    g_auto(fl_whatif) whatif = {.starts_healthy = TRUE};
    g_autofree char *folder = NULL;
    g_auto(GStrv) cost_texts = NULL;
    gboolean force = FALSE;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder,
         "Write commands.sh, reassignment.json, rollback.json and after.yaml here", "FOLDER"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace those files if they exist", NULL},
        {"minute-cost", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &cost_texts,
         "A minute with every partition down is as bad as losing this many records", "[GROUP=]N"},
        {0}};
    g_autofree char *path = fl_whatif_begin(&whatif, &fl_advise_command, options, argv, error);
    g_autoptr(GArray) costs = g_array_new(FALSE, FALSE, sizeof(fl_minute_cost));
    if (!path || !read_costs(cost_texts, whatif.study, costs, error) ||
        (folder && !check_folder(folder, force, (const char *[]){path, whatif.cluster, NULL}, error))) {
        return FALSE;
    }
    if (costs->len && whatif.requires) {
        fl_print_warning("--minute-cost has no effect, since --require decides");
    }
    g_autoptr(fl_advice) advice = fl_advise(whatif.study, &whatif.session, (void *)costs->data, (int)costs->len, error);
    fl_progress_erase(&whatif.progress);
    if (!advice || !print_advice(&whatif, advice, error)) {
        return FALSE;
    }
    if (advice->answer != FL_MET) {
        g_set_error(error, FL_ERROR, FL_ERROR_UNMET, "no set of changes is shown to meet every requirement%s%s",
                    folder ? ", so nothing was written" : "",
                    advice->answer == FL_UNDECIDED ? "; a higher --effort might show one" : "");
        return FALSE;
    }
    if (!folder && advice->advised->len) {
        fl_note("\nFor the commands, add -o FOLDER.");
    }
    return !folder || write_folder(folder, advice, error);
}

const fl_command fl_advise_command = {
    .name = "advise",
    .operands = "SCENARIO",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Find the changes that remove most risk, and write the commands for them",
    .examples = "  faultline advise mine.yaml -o advice\n"
                "  faultline advise mine.yaml --require 'payments.p_loss<1%'\n",
    .main = advise_main,
};
