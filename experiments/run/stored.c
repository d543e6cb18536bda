#include "experiments/run/stored.h"

#include "experiments/sampling/plan.h"

gboolean fl_check_unedited(fl_db *db, gboolean whole, GError **error) {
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
    return fl_check_unedited(db, whole != 0, error);
}

fl_study *fl_stored_study_with(fl_db *db, const char *const *overrides, GError **error) {
    g_autofree char *scenario = fl_db_text(db, "SELECT coalesce(scenario, '') FROM run");
    if (!fl_db_ok(db, error)) {
        return NULL;
    }
    g_autofree char *name = g_strconcat("the scenario in ", db->path, NULL);
    g_autoptr(fl_study) study =
        fl_study_load(&(fl_study_request){.path = name, .text = scenario, .overrides = overrides}, error);
    g_autofree char *sampling = fl_db_text(db, "SELECT sampling FROM run");
    if (study && sampling) {
        g_autoptr(fl_sampling) plan = fl_sampling_from_json(sampling, study);
        fl_share_sampling(study, plan);
    }
    return study && check_catalogue(db, study, error) ? g_steal_pointer(&study) : NULL;
}

fl_study *fl_stored_study(fl_db *db, GError **error) {
    return fl_stored_study_with(db, NULL, error);
}
