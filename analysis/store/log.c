#include "analysis/store/log.h"

#include <pthread.h>
#include <stdatomic.h>

/* The log starts again from its beginning only after the writer has waited for all of it to be moved. */
enum { WORTH_MOVING_BYTES = 4 << 20, LONGEST_BYTES = 64 << 20 };
enum { READER_WAIT_MS = 2000, RETRY_MS = 10 };

struct fl_log {
    fl_db *db;
    const char *file;
    int64_t page_bytes;
    int pages_seen; /* the log's length when the mover last set out */
    pthread_t mover;
    gboolean started;
    atomic_bool moving;
};

/* What fails here stays in the log, and is reported if it still fails at the end. */
static void *move_log(void *context) {
    fl_log *log = context;
    sqlite3 *handle;
    if (sqlite3_open_v2(log->file, &handle, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK) {
        sqlite3_exec(handle, "PRAGMA wal_checkpoint", NULL, NULL, NULL);
    }
    sqlite3_close(handle);
    log->moving = FALSE;
    return NULL;
}

static void wait_for_mover(fl_log *log) {
    if (log->started) {
        pthread_join(log->mover, NULL);
    }
    log->started = FALSE;
}

static int after_commit(void *context, sqlite3 *handle, const char *schema, int pages) {
    fl_log *log = context;
    if (pages * log->page_bytes >= LONGEST_BYTES) {
        wait_for_mover(log);
        sqlite3_wal_checkpoint(handle, schema);
    } else if (!log->moving && ABS(pages - log->pages_seen) * log->page_bytes >= WORTH_MOVING_BYTES) {
        wait_for_mover(log);
        log->pages_seen = pages;
        log->moving = TRUE;
        log->started = pthread_create(&log->mover, NULL, move_log, log) == 0;
    }
    return SQLITE_OK;
}

fl_log *fl_log_begin(fl_db *db) {
    fl_log *log = g_new0(fl_log, 1);
    log->db = db;
    log->page_bytes = fl_db_integer(db, 0, "PRAGMA page_size");
    log->file = sqlite3_db_filename(db->handle, "main");
    fl_db_exec(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
    sqlite3_wal_hook(db->handle, after_commit, log);
    return log;
}

void fl_log_end(fl_log *log) {
    fl_db *db = log->db;
    wait_for_mover(log);
    sqlite3_wal_hook(db->handle, NULL, NULL);
    g_free(log);
    sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
    /* SQLite's own busy timeout does not cover this. */
    for (int waited_ms = 0; waited_ms < READER_WAIT_MS; waited_ms += RETRY_MS) {
        int status = sqlite3_exec(db->handle, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
        if (status != SQLITE_BUSY) {
            if (status != SQLITE_OK) {
                fl_db_fail(db);
            }
            return;
        }
        g_usleep(RETRY_MS * 1000);
    }
    /* Then at least the file itself has everything that the reader's transaction allows. */
    sqlite3_wal_checkpoint(db->handle, "main");
}
