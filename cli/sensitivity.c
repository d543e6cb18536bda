/* sensitivity.c: the `sensitivity` command. */
#include <math.h>

#include "cli/text.h"
#include "cli/whatif.h"
#include "experiments/sensitivity/telling.h"

static gboolean print_sensitivity(const fl_whatif *whatif, const fl_sensitivity *found, GError **error) {
    if (whatif->format == FL_FORMAT_TABLE) {
        g_autoptr(fl_chapter) chapter = fl_sensitivity_chapter(found);
        fl_print_chapter(chapter, whatif->study);
        return fl_flush(stdout, error);
    }
    for (guint i = 0; i < found->notes->len; i++) {
        fl_print_warning("%s", (const char *)found->notes->pdata[i]);
    }
    g_autofree char *firmness = fl_say_firmness(found);
    fl_note("%s", firmness);
    json_auto_t *rows = fl_sensitivity_json(found);
    return fl_print_rows(rows, whatif->format, error);
}

static gboolean sensitivity_main(char **argv, GError **error) {
    g_auto(fl_whatif) whatif = {0};
    g_autofree char *group = NULL, *cost = NULL;
    g_auto(GStrv) policies = NULL;
    const GOptionEntry options[] = {
        {"policy", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &policies, "Judge this one against the first; may be repeated",
         "NAME"},
        {"group", 0, 0, G_OPTION_ARG_FILENAME, &group, "Judge these topics, and not the whole cluster", "NAME"},
        {"minute-cost", 0, 0, G_OPTION_ARG_FILENAME, &cost,
         "A minute with every partition down is as bad as losing this many records", "N"},
        {0}};
    g_autofree char *path = fl_whatif_begin(&whatif, &fl_sensitivity_command, options, argv, error);
    fl_question question = {.requirements = whatif.session.requirements, .minute_cost = NAN};
    if (!path || !fl_find_group(whatif.study, group, &question.group, error)) {
        return FALSE;
    }
    if (cost && !fl_parse_minute_cost(cost, &question.minute_cost, error)) {
        return FALSE;
    }
    if (cost && whatif.requires) {
        fl_print_warning("--minute-cost has no effect, since --require decides");
    }
    g_autoptr(fl_sensitivity) found = fl_sensitivity_of(whatif.study, policies, &question, &whatif.session, error);
    fl_progress_erase(&whatif.progress);
    return found && print_sensitivity(&whatif, found, error);
}

const fl_command fl_sensitivity_command = {
    .name = "sensitivity",
    .operands = "SCENARIO",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Vary each uncertain input over its range, and say which the verdict hinges on",
    .examples = "  faultline sensitivity mine.yaml\n"
                "  faultline sensitivity unclean-election --cluster mine.yaml --minute-cost 50000\n",
    .main = sensitivity_main,
};
