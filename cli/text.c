#include "cli/text.h"

#include <errno.h>

/* Besides control codes, the marks that reorder or break the rest of a line. */
static gboolean steers_terminal(gunichar c) {
    return g_unichar_iscntrl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

char *fl_printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *shown = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == '\n' || c == '\t') {
            g_string_append(shown, c == '\n' ? "\\n" : "\\t");
        } else if (steers_terminal(c)) {
            g_string_append_printf(shown, "\\u%04x", c);
        } else {
            g_string_append_unichar(shown, c);
        }
    }
    return g_string_free(shown, FALSE);
}

int fl_text_width(const char *text) {
    int width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c < 0x80) {
            width++;
        } else if (!g_unichar_iszerowidth(c)) {
            width += g_unichar_iswide(c) ? 2 : 1;
        }
    }
    return width;
}

void fl_print_wrapped(FILE *out, int margin, const char *text, int width) {
    g_autofree char *shown = fl_printable(text);
    g_auto(GStrv) words = g_strsplit(shown, " ", -1);
    int column = margin;
    for (char **word = words; *word; word++) {
        int length = fl_text_width(*word);
        if (column > margin && column + 1 + length > width) {
            fprintf(out, "\n%*s", margin, "");
            column = margin;
        }
        fprintf(out, "%s%s", column > margin ? " " : "", *word);
        column += length + (column > margin);
    }
    fputc('\n', out);
}

gboolean fl_flush(FILE *out, GError **error) {
    if (fflush(out) != 0 || ferror(out)) {
        g_set_error(error, FL_ERROR, FL_ERROR_FAILED, "cannot write the output: %s", g_strerror(errno));
        return FALSE;
    }
    return TRUE;
}
