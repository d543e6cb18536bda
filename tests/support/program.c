#include "tests/support/program.h"

#include <glib/gstdio.h>
#include <sqlite3.h>
#include <string.h>
#include <sys/wait.h>

static char *folder;
static GPtrArray *kept;

static const char *keep(char *text) {
    g_ptr_array_add(kept, text);
    return text;
}

#define FORMATTED(text, format)                                     \
    va_list arguments;                                              \
    va_start(arguments, format);                                    \
    const char *(text) = keep(g_strdup_vprintf(format, arguments)); \
    va_end(arguments)

const char *fl_format_text(const char *format, ...) {
    FORMATTED(text, format);
    return text;
}

int fl_enter_folder(void **state) {
    (void)state;
    kept = g_ptr_array_new_with_free_func(g_free);
    folder = g_dir_make_tmp("faultline-test-XXXXXX", NULL);
    const char *programs = keep(g_path_get_dirname(FAULTLINE_PROGRAM));
    if (!g_str_has_prefix(g_getenv("PATH"), programs)) {
        g_setenv("PATH", fl_format_text("%s:%s", programs, g_getenv("PATH")), TRUE);
    }
    return folder ? g_chdir(folder) : -1;
}

int fl_leave_folder(void **state) {
    (void)state;
    int status = g_chdir("/");
    const char *quoted = keep(g_shell_quote(folder));
    fl_shell(0, "chmod -R u+w %s && rm -r %s", quoted, quoted);
    g_free(folder);
    g_ptr_array_unref(kept);
    return status;
}

static int exit_status(int wait_status) {
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

fl_output fl_shell(int status, const char *format, ...) {
    FORMATTED(command, format);
    char *out = NULL, *err = NULL;
    int wait_status = 0;
    assert_true(g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", (char *)command, NULL}, NULL, 0, NULL, NULL, &out, &err,
                             &wait_status, NULL));
    fl_output output = {keep(out), keep(err)};
    if (exit_status(wait_status) != status) {
        fail_msg("%s\nexited %d, not %d:\n%s", command, exit_status(wait_status), status, output.err);
    }
    return output;
}

GPid fl_start(const char *arguments) {
    char *command = (char *)fl_format_text("exec faultline %s >log.txt 2>&1", arguments);
    GPid process = 0;
    assert_true(g_spawn_async(NULL, (char *[]){"/bin/sh", "-c", command, NULL}, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                              NULL, &process, NULL));
    return process;
}

int fl_wait(GPid process) {
    int wait_status = 0;
    assert_int_equal(waitpid(process, &wait_status, 0), process);
    return exit_status(wait_status);
}

void fl_write_file(const char *path, const char *text) {
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

static int add_row(void *rows, int count, char **values, char **names) {
    (void)names;
    for (int column = 0; column < count; column++) {
        g_string_append(rows, values[column] ? values[column] : "");
        g_string_append_c(rows, column + 1 < count ? '|' : '\n');
    }
    return 0;
}

const char *fl_rows(const char *path, const char *format, ...) {
    FORMATTED(sql, format);
    GString *rows = g_string_new(NULL);
    sqlite3 *db;
    int status = sqlite3_open_v2(path, &db, SQLITE_OPEN_READWRITE, NULL);
    sqlite3_busy_timeout(db, 60000);
    status = status ? status : sqlite3_exec(db, sql, add_row, rows, NULL);
    const char *cause = keep(g_strdup(sqlite3_errmsg(db)));
    sqlite3_close(db);
    const char *text = keep(g_string_free(g_string_truncate(rows, rows->len - (rows->len > 0)), FALSE));
    if (status != SQLITE_OK) {
        fail_msg("%s: %s: %s", path, sql, cause);
    }
    return text;
}

double fl_number(const char *path, const char *format, ...) {
    FORMATTED(sql, format);
    const char *rows = fl_rows(path, "%s", sql);
    char *end;
    double number = g_ascii_strtod(rows, &end);
    if (end == rows) {
        fail_msg("%s: %s gave '%s', not a number", path, sql, rows);
    }
    return number;
}

void fl_assert_same_rows(const char *a, const char *b, const char *query) {
    const char *of_a = fl_rows(a, "%s", query), *of_b = fl_rows(b, "%s", query);
    size_t line = 0, next = 0;
    for (; of_a[next] && of_a[next] == of_b[next]; next++) {
        line = of_a[next] == '\n' ? next + 1 : line;
    }
    if (of_a[next] != of_b[next]) {
        fail_msg("%s\n%s: %.300s\n%s: %.300s", query, a, of_a + line, b, of_b + line);
    }
}

void fl_assert_same_results(const char *a, const char *b) {
    const char *every_table = fl_rows(a, "SELECT 'SELECT * FROM ' || name || ';' FROM sqlite_schema"
                                         " WHERE type = 'table' AND name <> 'run'");
    fl_assert_same_rows(a, b,
                        fl_format_text("%s SELECT scenario, trials_planned, trials_done, complete, trials_with_events,"
                                       " trials_with_incidents FROM run",
                                       every_table));
}

void fl_assert_contains(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part)) {
        print_error("'%s' is not in:\n%s\n", part, text);
        _fail(file, line);
    }
}
