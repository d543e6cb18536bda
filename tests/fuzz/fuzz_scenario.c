/* Any text is refused with a message, or gives a sound study that its resolved scenario gives again.
 * What follows a line of %% is one --set argument to a line. */
#include <string.h>

#include "tests/fuzz/fuzz.h"
#include "tests/support/study.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_utf8_make_valid((const char *)data, (gssize)size);
    char *mark = strstr(text, "\n%%\n");
    g_auto(GStrv) overrides = g_strsplit(mark ? mark + 4 : "", "\n", -1);
    if (mark) {
        *mark = '\0';
    }
    g_autoptr(GError) error = NULL;
    fl_study_request request = {.text = text, .overrides = (const char *const *)overrides};
    g_autoptr(fl_study) study = fl_study_load(&request, &error);
    g_assert(study ? !error : error->code == FL_ERROR_INPUT && g_utf8_validate(error->message, -1, NULL));
    g_autofree char *flaw = study ? fl_study_flaw(study) : NULL;
    if (flaw) {
        g_error("%s", flaw);
    }
    return 0;
}
