#include "analysis/store/longest.h"

#include "analysis/store/trials.h"

/* Lives are put together as if episodes struck independently. Trials need no such assumption, and overrule it. */
static gboolean refine(const fl_stored_lives *stored, int policy, int group, fl_estimate *estimate) {
    fl_estimate composed = fl_mean_of_longest(fl_lives_of(stored, policy, group, FL_METRIC_LONGEST_OUTAGE_S));
    gboolean surer = composed.mean > 0 && composed.mean >= estimate->low && composed.mean <= estimate->high &&
                     composed.high - composed.low < estimate->high - estimate->low;
    *estimate = surer ? composed : *estimate;
    return surer;
}

static void rewrite(fl_db *db, const char *table, int policy, int group, fl_estimate estimate) {
    g_autofree char *of_group =
        group == FL_WHOLE_CLUSTER
            ? g_strdup("")
            : g_strdup_printf(" AND topic_group = (SELECT topic_group FROM topic_groups WHERE id = %d)", group);
    g_autoptr(sqlite3_stmt) update =
        fl_db_prepare(db,
                      "UPDATE %s%s SET mean = ?1, low = ?2, high = ?3, nonzero = ?4%s"
                      " WHERE metric = 'longest_outage_s' AND policy = (SELECT policy FROM policies WHERE id = %d)%s",
                      group == FL_WHOLE_CLUSTER ? "" : "group_", table,
                      g_str_equal(table, "differences") ? ", p_value = ?5" : "", policy, of_group);
    const double values[] = {estimate.mean, estimate.low, estimate.high, (double)estimate.nonzero, estimate.p_value};
    for (int index = 0; index < sqlite3_bind_parameter_count(update); index++) {
        sqlite3_bind_double(update, index + 1, values[index]);
    }
    fl_db_step(db, update);
}

void fl_refine_longest_outage(fl_db *db, const fl_summary *summary, const fl_stored_lives *stored) {
    if (!fl_summary_strata(summary) || fl_is_weighted(db)) {
        return;
    }
    int group_count = (int)fl_db_integer(db, 0, "SELECT count(*) FROM topic_groups");
    for (int group = FL_WHOLE_CLUSTER; !db->error && group < group_count; group++) {
        fl_estimate baseline = {0};
        gboolean baseline_refined = FALSE;
        for (int policy = 0; policy < stored->policy_count; policy++) {
            fl_estimate own = fl_summary_estimate(summary, policy, group, FL_METRIC_LONGEST_OUTAGE_S);
            gboolean refined = refine(stored, policy, group, &own);
            rewrite(db, "estimates", policy, group, own);
            if (policy == 0) {
                baseline = own;
                baseline_refined = refined;
            } else if ((refined || baseline_refined) && own.mean != baseline.mean) {
                rewrite(db, "differences", policy, group, fl_unpaired_difference(own, baseline));
            }
        }
    }
}
