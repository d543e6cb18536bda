/* program.h: runs the built program as a user would, and reads its files with nothing but SQLite.
 * Whatever these return lasts until the test's folder is left. */
#pragma once

#include <glib.h>

#include "tests/support/test.h"

#define SCENARIOS FAULTLINE_SOURCE_DIR "/tests/scenarios/"
#define STORMY FAULTLINE_SOURCE_DIR "/tests/cli/stormy.yaml"

/* A run's thousands of episodes take a sanitizer seconds, and test_episodes resumes and replays them under it. */
#ifdef __SANITIZE_ADDRESS__
#define PLAIN_IF_SANITIZED " --plain"
#else
#define PLAIN_IF_SANITIZED ""
#endif

/* A test that runs in an empty folder of its own. */
#define folder_test(test) cmocka_unit_test_setup_teardown(test, fl_enter_folder, fl_leave_folder)
int fl_enter_folder(void **state);
int fl_leave_folder(void **state);

typedef struct {
    const char *out, *err;
} fl_output;

/* Runs a shell command line, in which `faultline` is the program, and fails the test on any other exit status. */
fl_output fl_shell(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Starts `faultline ARGUMENTS` with its stdout and stderr in log.txt. fl_wait gives its status, or 128 + the signal. */
GPid fl_start(const char *arguments);
int fl_wait(GPid process);

const char *fl_format_text(const char *format, ...) G_GNUC_PRINTF(1, 2);
void fl_write_file(const char *path, const char *text);

/* The rows, with | between columns and a newline between rows; and the first value, as a number. */
const char *fl_rows(const char *path, const char *format, ...) G_GNUC_PRINTF(2, 3);
double fl_number(const char *path, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fails unless both files give the same rows for this query; or for every table and view of results. */
void fl_assert_same_rows(const char *a, const char *b, const char *query);
void fl_assert_same_results(const char *a, const char *b);

#define assert_contains(text, part) fl_assert_contains((text), (part), __FILE__, __LINE__)
void fl_assert_contains(const char *text, const char *part, const char *file, int line);
