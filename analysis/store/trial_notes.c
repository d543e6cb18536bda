#include "analysis/store/trial_notes.h"

/* Months may take this many rows, and this share of the file. */
enum { MONTH_ROWS_MAX = 60000, FILE_BYTES_PER_ROW = 1000 };

/* Those of consumer groups, which are packed, may take this part of it; a row counts as no less than a page. */
enum { CONSUMER_MONTHS_PART = 50, CONSUMER_ROW_BYTES_MIN = 4096 };

struct fl_trial_notes {
    fl_db *db;
    int policy_count;
    int64_t *largest; /* for each policy */
    sqlite3_stmt *insert_month;
    int64_t rows_left;
    int64_t month_trials; /* those whose months are kept: the first so many */
    int64_t consumer_month_bytes;
};

fl_trial_notes *fl_trial_notes_new(fl_db *db) {
    int policy_count = (int)fl_db_integer(db, 0, "SELECT count(*) FROM policies");
    fl_trial_notes *notes = g_new(fl_trial_notes, 1);
    *notes = (fl_trial_notes){
        .db = db,
        .policy_count = policy_count,
        .largest = g_new(int64_t, policy_count),
        .insert_month = fl_db_prepare(db, "INSERT INTO month_rows VALUES (?, ?, ?, ?, ?, ?)"),
        .rows_left = fl_db_integer(db, 0, "SELECT min(max_size / %d, %d) - (SELECT count(*) FROM month_rows) FROM run",
                                   FILE_BYTES_PER_ROW, MONTH_ROWS_MAX),
        .month_trials = fl_db_integer(db, 0, "SELECT max(trial) + 1 FROM month_rows"),
        .consumer_month_bytes = fl_db_integer(db, 0, "SELECT max_size / %d FROM run", CONSUMER_MONTHS_PART)};
    for (int policy = 0; policy < policy_count; policy++) {
        notes->largest[policy] =
            fl_db_integer(db, 0, "SELECT lost FROM largest_loss_rows WHERE policy_id = %d", policy);
    }
    return notes;
}

void fl_trial_notes_free(fl_trial_notes *notes) {
    sqlite3_finalize(notes->insert_month);
    g_free(notes->largest);
    g_free(notes);
}

static void insert_month(fl_trial_notes *notes, int64_t trial, int policy, fl_month_part part) {
    const int64_t keys[] = {trial, policy, part.group, part.metric, part.month};
    for (int i = 0; i < (int)G_N_ELEMENTS(keys); i++) {
        sqlite3_bind_int64(notes->insert_month, i + 1, keys[i]);
    }
    sqlite3_bind_double(notes->insert_month, G_N_ELEMENTS(keys) + 1, part.seconds);
    fl_db_step(notes->db, notes->insert_month);
    sqlite3_reset(notes->insert_month);
    notes->rows_left--;
}

static void note_months(fl_trial_notes *notes, int64_t trial, int policy, const fl_counted *counted) {
    if (trial == notes->month_trials && notes->rows_left > 0 && policy == 0) {
        notes->month_trials++;
        /* A row of no month says that the trial was kept, even if nothing happened in it. */
        insert_month(notes, trial, policy, (fl_month_part){.month = -1});
    }
    for (size_t i = 0; trial < notes->month_trials && i < counted->month_count; i++) {
        if (counted->months[i].seconds > 0) {
            insert_month(notes, trial, policy, counted->months[i]);
        }
    }
}

static void note_consumer_months(fl_trial_notes *notes, int64_t trial, int policy, const fl_counted *counted) {
    int64_t bytes = (int64_t)(counted->consumer_month_size * sizeof(float));
    if (bytes == 0 || trial > notes->consumer_month_bytes / notes->policy_count / MAX(bytes, CONSUMER_ROW_BYTES_MIN)) {
        return;
    }
    g_autoptr(sqlite3_stmt) insert =
        fl_db_prepare(notes->db, "INSERT INTO consumer_month_rows VALUES (%lld, %d, ?)", trial, policy);
    if (insert) {
        sqlite3_bind_blob(insert, 1, counted->consumer_months, (int)bytes, SQLITE_STATIC);
        fl_db_step(notes->db, insert);
    }
}

void fl_note_trial(fl_trial_notes *notes, int64_t trial, int policy, const fl_outcome *whole,
                   const fl_counted *counted) {
    for (size_t i = 0; i < whole->incident_count; i++) {
        if (whole->incidents[i].lost > notes->largest[policy]) {
            notes->largest[policy] = whole->incidents[i].lost;
            fl_db_exec(notes->db, "REPLACE INTO largest_loss_rows VALUES (%d, %lld, %lld)", policy, trial,
                       notes->largest[policy]);
        }
    }
    if (counted && notes->insert_month) {
        note_months(notes, trial, policy, counted);
        note_consumer_months(notes, trial, policy, counted);
    }
}
