/* Any CSV of incidents is refused with a message, or gives a sound study. */
#include <glib/gstdio.h>
#include <unistd.h>

#include "tests/fuzz/fuzz.h"
#include "tests/support/study.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* One name throughout, since the reader keeps the name of each file that it has read. */
    g_autofree char *path = g_strdup_printf("%s/faultline-fuzz-%d.csv", g_get_tmp_dir(), (int)getpid());
    gboolean written = g_file_set_contents(path, (const char *)data, (gssize)size, NULL);
    g_assert(written);
    g_autofree char *text = g_strdup_printf("cluster: {brokers: 6, racks: [a, b, c]}\n"
                                            "topics: [{name: orders, partitions: 3, replication.factor: 3}]\n"
                                            "history: %s\n",
                                            path);
    g_autoptr(GError) error = NULL;
    g_autoptr(fl_study) study = fl_study_load(&(fl_study_request){.text = text}, &error);
    g_unlink(path);
    g_assert(study ? !error : error->code == FL_ERROR_INPUT);
    g_autofree char *flaw = study ? fl_study_flaw(study) : NULL;
    if (flaw) {
        g_error("%s", flaw);
    }
    return 0;
}
