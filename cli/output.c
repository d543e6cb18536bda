#include "cli/output.h"

#include <errno.h>
#include <sys/stat.h>

#include "cli/text.h"

gboolean fl_output_check(const char *path, gboolean force, const char *input, GError **error) {
    struct stat output;
    struct stat source;
    if (stat(path, &output) != 0) {
        return TRUE;
    }
    if (S_ISDIR(output.st_mode)) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "%s is a folder; name a file", path);
    } else if (input && stat(input, &source) == 0 && source.st_dev == output.st_dev && source.st_ino == output.st_ino) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "%s is the input too; name another file", path);
    } else if (S_ISREG(output.st_mode) && output.st_size > 0 && !force) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "%s exists; name another file, or replace it with --force", path);
    } else {
        return TRUE;
    }
    return FALSE;
}

gboolean fl_output_write(const char *path, const GString *text, GError **error) {
    struct stat status;
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode)) {
        return g_file_set_contents(path, text->str, (gssize)text->len, error);
    }
    FILE *out = fopen(path, "w");
    if (!out) {
        g_set_error(error, FL_ERROR, FL_ERROR_FAILED, "cannot write %s: %s", path, g_strerror(errno));
        return FALSE;
    }
    fwrite(text->str, 1, text->len, out);
    gboolean written = fl_flush(out, error);
    fclose(out);
    return written;
}
