#include "experiments/run/stored.h"

#include <string.h>

#include "analysis/store/trials.h"
#include "experiments/run/fingerprint.h"

enum { QUOTED_BEFORE = 50, QUOTED_AFTER = 30 };

static gboolean check_whole(fl_db *db, gboolean whole, GError **error) {
    if (!fl_db_ok(db, error)) {
        return FALSE;
    }
    if (!whole) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "%s was edited, and lacks rows that its run wrote; repeat the run",
                    db->path);
    }
    return whole;
}

static gboolean check_catalogue(fl_db *db, const fl_study *study, GError **error) {
    const fl_policy *baseline = &study->policies[0];
    int64_t whole = fl_db_integer(
        db, 0,
        "SELECT count(*) = %d AND max(id) = count(*) - 1 AND (SELECT count(*) FROM faults) = %d"
        "  AND (SELECT count(*) FROM topic_groups) = %d AND (SELECT count(*) FROM topics WHERE policy = %Q) = %d "
        "FROM policies",
        study->policy_count, baseline->fault_count, baseline->cluster.group_count, baseline->name,
        baseline->cluster.topic_count);
    return check_whole(db, whole != 0, error);
}

static gboolean check_trials(fl_db *db, const fl_study *study, int64_t done, GError **error) {
    int64_t whole =
        fl_db_integer(db, 0,
                      "SELECT count(*) = %lld AND total(policy_id NOT BETWEEN 0 AND %d) = 0"
                      "  AND (SELECT count(*) FROM group_trial_rows) = count(*) * %d FROM trial_rows",
                      done * study->policy_count, study->policy_count - 1, study->policies[0].cluster.group_count);
    return check_whole(db, whole != 0, error);
}

static fl_study *load(fl_db *db, const char *const *overrides, GError **error) {
    g_autofree char *own = fl_model_fingerprint();
    g_autofree char *model = fl_db_text(db, "SELECT model FROM run");
    g_autofree char *version = fl_db_text(db, "SELECT version FROM run");
    g_autofree char *scenario = fl_db_text(db, "SELECT coalesce(scenario, '') FROM run");
    if (!fl_db_ok(db, error)) {
        return NULL;
    }
    if (g_strcmp0(model, own) != 0) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "the model has changed since %s was written (faultline %s, model %s; this is %s, model %s), so its "
                    "trials would come out differently; use that build, or run the study afresh: "
                    "`faultline sql DB scenario` prints it",
                    db->path, version, model, FAULTLINE_VERSION, own);
        return NULL;
    }
    g_autofree char *name = g_strconcat("the scenario in ", db->path, NULL);
    g_autoptr(fl_study) study =
        fl_study_load(&(fl_study_request){.path = name, .text = scenario, .overrides = overrides}, error);
    if (study) {
        study->sampling = fl_db_text(db, "SELECT sampling FROM run");
    }
    return study && check_catalogue(db, study, error) ? g_steal_pointer(&study) : NULL;
}

fl_study *fl_stored_study(fl_db *db, GError **error) {
    return load(db, NULL, error);
}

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

gboolean fl_check_resumable(fl_db *db, const fl_study *study, int64_t trials_max, gboolean outages, GError **error) {
    g_autofree char *trials = g_strdup_printf("trials=%" G_GINT64_FORMAT, study->trials);
    g_autoptr(fl_study) stored = load(db, (const char *[]){trials, NULL}, error);
    if (!stored || !check_same_scenario(db, stored->resolved, study->resolved, error)) {
        return FALSE;
    }
    if (fl_db_integer(db, 0, "SELECT outages FROM run") != outages) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "cannot resume %s: it began %s --outages; do the same now",
                    db->path, outages ? "without" : "with");
        return FALSE;
    }
    if (g_strcmp0(stored->sampling, study->sampling) != 0) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "cannot resume %s: %s", db->path,
                    !stored->sampling ? "it began without --rare; do the same now"
                    : !study->sampling
                        ? "it began with --rare; do the same now"
                        : "this build of faultline steers its trials differently; use the one that began it");
        return FALSE;
    }
    fl_tally tally = fl_read_tally(db);
    if (tally.trials_done > trials_max) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "cannot resume %s: it already has %" G_GINT64_FORMAT " trials, more than the %" G_GINT64_FORMAT
                    " asked for; give --trials %" G_GINT64_FORMAT " or more",
                    db->path, tally.trials_done, trials_max, tally.trials_planned);
        return FALSE;
    }
    return check_trials(db, study, tally.trials_done, error);
}
