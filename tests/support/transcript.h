/* transcript.h: checks that a page of the manual shows what the program prints.
 * In each block fenced as `console`, a line that starts with "$ " is a command, and what follows is its output, stderr
 * included. "..." within a line stands for any text, and a line of "..." alone for any lines. Blocks of other kinds
 * are not run. With FAULTLINE_UPDATE=1 in the environment, the page is rewritten with the output that differs. */
#pragma once

#include <glib.h>

/* Runs the commands of the page at `path` in order, in a folder_test's folder, and fails the test if any output
 * differs. Returns how many it ran. */
int fl_check_transcript(const char *path);

/* Whether `output` is what `shown` allows. */
gboolean fl_transcript_matches(const char *shown, const char *output);
