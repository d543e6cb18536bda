/* list.c: the `list` command. */
#include "cli/command.h"
#include "cli/table.h"
#include "scenario/bundled.h"

static gboolean add_rows(fl_table *table, const char *kind, char **names, GError **error) {
    for (; *names; names++) {
        g_autofree char *text = fl_bundled_text(*names, error);
        if (!text) {
            return FALSE;
        }
        g_autofree char *summary = fl_bundled_summary(text);
        fl_table_text(table, kind);
        fl_table_text(table, *names);
        fl_table_text(table, summary);
    }
    return TRUE;
}

static gboolean list_all(fl_format format, GError **error) {
    static const char *const columns[] = {"kind", "name", "about"};
    if (!fl_has_bundle(error)) {
        return FALSE;
    }
    g_auto(GStrv) studies = fl_bundled_studies(), profiles = fl_bundled_profiles();
    fl_table *table = fl_table_new(stdout, format, columns, G_N_ELEMENTS(columns));
    gboolean read = add_rows(table, "study", studies, error) && add_rows(table, "profile", profiles, error);
    if (!fl_table_finish(table, read ? error : NULL) || !read) {
        return FALSE;
    }
    if (format == FL_FORMAT_TABLE) {
        (void)fflush(stdout);
        fl_note("\nTo run one: faultline run STUDY [--profile PROFILE]. To print one: faultline list NAME.");
    }
    return TRUE;
}

static gboolean list_main(char **argv, GError **error) {
    g_autofree char *format_name = NULL;
    const GOptionEntry options[] = {{"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
                                     "Of the list: table (the default), csv or json", "FORMAT"},
                                    {0}};
    g_auto(GStrv) operands = fl_command_parse(&fl_list_command, options, argv, error);
    fl_format format;
    if (!operands || !fl_format_parse(format_name, &format, error)) {
        return FALSE;
    }
    if (!*operands) {
        return list_all(format, error);
    }
    if (format_name) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "a study or profile is printed as it is; leave out --format");
        return FALSE;
    }
    g_autofree char *text = fl_bundled_text(*operands, error);
    if (text) {
        (void)fputs(text, stdout);
    }
    return text != NULL;
}

const fl_command fl_list_command = {
    .name = "list",
    .operands = "[NAME]",
    .operands_max = 1,
    .summary = "List the bundled studies and failure profiles, or print one",
    .examples = "  faultline list\n"
                "  faultline list cloud > ours.yaml    # edit it, then: faultline run mine.yaml --profile ours.yaml\n",
    .main = list_main,
};
