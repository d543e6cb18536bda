#include "analysis/store/estimates.h"

#include "analysis/store/inserter.h"

/* `baseline` is NULL for an estimate, and `group` for the whole cluster; their tables lack those columns. */
static void insert_estimate(fl_inserter *table, const char *policy, const char *baseline, const char *group,
                            int measure, fl_estimate estimate) {
    fl_cell row[9] = {fl_text(policy)};
    int column = 1;
    if (baseline) {
        row[column++] = fl_text(baseline);
    }
    if (group) {
        row[column++] = fl_text(group);
    }
    row[column++] = fl_text(fl_measure_name(measure));
    row[column++] = fl_real(estimate.mean);
    row[column++] = fl_real(estimate.low);
    row[column++] = fl_real(estimate.high);
    row[column++] = fl_integer(estimate.nonzero);
    row[column] = fl_real(estimate.p_value);
    fl_insert(table, row);
}

void fl_write_estimates(fl_db *db, const fl_summary *summary) {
    g_auto(GStrv) policies = fl_db_texts(db, "SELECT policy FROM policies ORDER BY id");
    g_auto(GStrv) groups = fl_db_texts(db, "SELECT topic_group FROM topic_groups ORDER BY id");
    fl_db_exec(db, "DELETE FROM estimates; DELETE FROM group_estimates;"
                   "DELETE FROM differences; DELETE FROM group_differences");
    g_autoptr(fl_inserter) estimates = fl_inserter_new(db, "estimates", 6);
    g_autoptr(fl_inserter) group_estimates = fl_inserter_new(db, "group_estimates", 7);
    g_autoptr(fl_inserter) differences = fl_inserter_new(db, "differences", 8);
    g_autoptr(fl_inserter) group_differences = fl_inserter_new(db, "group_differences", 9);
    for (int policy = 0; policies[policy]; policy++) {
        for (int group = FL_WHOLE_CLUSTER; group == FL_WHOLE_CLUSTER || groups[group]; group++) {
            const char *group_name = group == FL_WHOLE_CLUSTER ? NULL : groups[group];
            for (int measure = 0; measure < FL_MEASURE_COUNT; measure++) {
                insert_estimate(group_name ? group_estimates : estimates, policies[policy], NULL, group_name, measure,
                                fl_summary_estimate(summary, policy, group, measure));
                if (policy > 0) {
                    insert_estimate(group_name ? group_differences : differences, policies[policy], policies[0],
                                    group_name, measure, fl_summary_difference(summary, policy, group, measure));
                }
            }
        }
    }
}
