#include "experiments/run/resume.h"

#include <string.h>

#include "experiments/run/fingerprint.h"
#include "experiments/run/replay.h"
#include "experiments/sampling/plan.h"

enum { QUOTED_BEFORE = 50, QUOTED_AFTER = 30, TRIALS_CHECKED = 3 };

/* What stands around `offset`, within its line. */
static char *quote_near(const char *text, size_t offset) {
    size_t begin = offset;
    while (begin > 0 && offset - begin < QUOTED_BEFORE && text[begin - 1] != '\n') {
        begin--;
    }
    return g_strstrip(g_strndup(text + begin, offset - begin + MIN(strcspn(text + offset, "\n"), QUOTED_AFTER)));
}

static gboolean check_same_scenario(const fl_db *db, const char *stored, const char *given, GError **error) {
    size_t offset = 0;
    while (stored[offset] && stored[offset] == given[offset]) {
        offset++;
    }
    if (stored[offset] == given[offset]) {
        return TRUE;
    }
    g_autofree char *was = quote_near(stored, offset);
    g_autofree char *is = quote_near(given, offset);
    g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                "cannot resume %s: the scenario has changed (it had `%s` and now has `%s`); give the scenario and the "
                "options that began the run, or another file with -o",
                db->path, was, is);
    return FALSE;
}

static gboolean refuse(const fl_db *db, const char *cause, GError **error) {
    g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "cannot resume %s: %s", db->path, cause);
    return FALSE;
}

/* A run that could steer nothing is plain whatever was asked, and goes on so. */
static gboolean check_options(fl_db *db, fl_resumption wanted, GError **error) {
    gboolean steered = fl_db_integer(db, 0, "SELECT method = 'episodes' FROM run") != 0;
    if (fl_db_integer(db, 0, "SELECT outages FROM run") != wanted.outages) {
        return refuse(db,
                      wanted.outages ? "it began without --outages; do the same now"
                                     : "it began with --outages; do the same now",
                      error);
    }
    if (fl_is_weighted(db) != (wanted.method == FL_METHOD_RARE)) {
        return refuse(db,
                      fl_is_weighted(db) ? "it began with --rare; do the same now"
                                         : "it began without --rare; do the same now",
                      error);
    }
    return !steered || wanted.method != FL_METHOD_PLAIN ||
           refuse(db, "it began without --plain; do the same now", error);
}

static gboolean check_counts(fl_db *db, const fl_study *study, fl_resumption wanted, GError **error) {
    fl_tally tally = fl_read_tally(db);
    if (!wanted.has_goal && tally.trials_done > study->trials) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "cannot resume %s: it already has %" G_GINT64_FORMAT " trials, more than the %" G_GINT64_FORMAT
                    " asked for; give --trials %" G_GINT64_FORMAT " or more",
                    db->path, tally.trials_done, study->trials, tally.trials_planned);
        return FALSE;
    }
    int64_t parts = (tally.trials_done + (fl_is_weighted(db) ? 0 : tally.episodes_done)) * study->policy_count;
    int64_t groups = study->policies[0].cluster.group_count;
    int64_t whole = fl_db_integer(db, 0,
                                  "SELECT count(*) = %lld AND total(policy_id NOT BETWEEN 0 AND %d) = 0"
                                  "  AND (SELECT count(*) FROM group_trial_rows) = %lld"
                                  "  AND (SELECT count(*) FROM counted_rows) = %lld FROM trial_rows",
                                  parts, study->policy_count - 1, tally.trials_done * study->policy_count * groups,
                                  study->sampling ? parts * (groups + 1) : 0);
    return fl_check_unedited(db, whole != 0, error);
}

static void ignore_events(void *context, const fl_event *events, size_t count) {
    (void)context, (void)events, (void)count;
}

static void ignore_outcome(void *context, const fl_outcome *outcome, const fl_counted *counted) {
    (void)context, (void)outcome, (void)counted;
}

/* Another build may go on with the run if it gives the most eventful of the stored trials again. */
static gboolean check_model(fl_db *db, const fl_study *study, GError **error) {
    g_autofree char *own = fl_model_fingerprint();
    g_autoptr(sqlite3_stmt) rows = fl_db_prepare(
        db,
        "SELECT policy, trial FROM policies, (SELECT trial FROM trial_rows WHERE (SELECT model FROM run) <> %Q"
        "  AND policy_id = 0 ORDER BY lost DESC, events DESC LIMIT %d)",
        own, TRIALS_CHECKED);
    while (fl_db_step(db, rows)) {
        fl_stored_trial trial;
        if (!fl_find_trial(db, fl_column_text(rows, 0), sqlite3_column_int64(rows, 1), &trial, error) ||
            !fl_play_again(db, study, &trial, &(fl_consumer){ignore_events, ignore_outcome, NULL}, error)) {
            return FALSE;
        }
    }
    return fl_db_ok(db, error);
}

gboolean fl_prepare_resumption(fl_db *db, fl_study *study, fl_resumption wanted, GError **error) {
    if (fl_db_integer(db, 0, "PRAGMA user_version") < FL_FORMAT_VERSION) {
        return refuse(db, "an earlier release wrote it, and its figures left out rare overlaps; run the study afresh",
                      error);
    }
    g_autofree char *trials = g_strdup_printf("trials=%" G_GINT64_FORMAT, study->trials);
    g_autoptr(fl_study) stored = fl_stored_study_with(db, (const char *[]){trials, NULL}, error);
    if (!stored || !check_same_scenario(db, stored->resolved, study->resolved, error) ||
        !check_options(db, wanted, error)) {
        return FALSE;
    }
    fl_share_sampling(study, stored->sampling);
    return check_counts(db, study, wanted, error) && check_model(db, study, error);
}
