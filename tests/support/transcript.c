#include "tests/support/transcript.h"

#include <string.h>

#include "tests/support/program.h"

static const char prompt[] = "$ ", fence[] = "```", ellipsis[] = "...";

gboolean fl_transcript_matches(const char *shown, const char *output) {
    g_autoptr(GString) pattern = g_string_new("\\A");
    g_auto(GStrv) lines = g_strsplit(shown, "\n", -1);
    for (char **line = lines; *line && line[1]; line++) {
        g_autofree char *escaped = g_regex_escape_string(*line, -1);
        g_autoptr(GString) part = g_string_new(escaped);
        g_string_replace(part, "\\.\\.\\.", ".*", 0);
        g_string_append_printf(pattern, g_str_equal(*line, ellipsis) ? "(?:%s\n)*?" : "%s[ \t]*\n", part->str);
    }
    g_string_append(pattern, "\\z");
    return g_regex_match_simple(pattern->str, output, 0, 0);
}

static gboolean ends_output(const char *line) {
    return !line || g_str_has_prefix(line, prompt) || g_str_has_prefix(line, fence);
}

/* Copies the command at *line and its output to `page`, and moves past them. Returns whether the output was right. */
static gboolean play_command(char ***line, GString *page) {
    g_autoptr(GString) command = g_string_new(NULL), shown = g_string_new(NULL);
    do {
        g_string_append_printf(command, "%s\n", **line);
    } while (g_str_has_suffix(*(*line)++, "\\") && **line);
    for (; !ends_output(**line); (*line)++) {
        g_string_append_printf(shown, "%s\n", **line);
    }
    const char *output = fl_shell(0, "{ %s} 2>&1; true", command->str + strlen(prompt)).out;
    gboolean right = fl_transcript_matches(shown->str, output);
    if (!right) {
        g_printerr("%s--- the page shows:\n%s--- the program printed:\n%s\n", command->str, shown->str, output);
    }
    g_string_append_printf(page, "%s%s", command->str, right ? shown->str : output);
    return right;
}

int fl_check_transcript(const char *path) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GString) page = g_string_new(NULL);
    int commands = 0, wrong = 0;
    gboolean in_console = FALSE;
    for (char **line = lines; *line;) {
        if (in_console && g_str_has_prefix(*line, prompt)) {
            wrong += !play_command(&line, page);
            commands++;
        } else {
            in_console = g_str_has_prefix(*line, fence) ? g_str_equal(*line, "```console") : in_console;
            g_string_append_printf(page, line[1] ? "%s\n" : "%s", *line);
            line++;
        }
    }
    if (wrong && g_getenv("FAULTLINE_UPDATE")) {
        fl_write_file(path, page->str);
    } else if (wrong) {
        fail_msg("%s shows the wrong output for %d commands; FAULTLINE_UPDATE=1 rewrites it", path, wrong);
    }
    return commands;
}
