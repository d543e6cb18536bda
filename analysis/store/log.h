/* log.h: SQLite's write-ahead log, which lets others read a file while it is written, and keeps each commit whole
 * whatever stops the writer. Moving the log into the file, with its waits for the disk, is left to another thread. */
#pragma once

#include "analysis/store/db.h"

typedef struct fl_log fl_log;

fl_log *fl_log_begin(fl_db *db);

/* Undoes an open transaction and leaves one file, unless a reader holds on. It is tried even after a failure. */
void fl_log_end(fl_log *log);
