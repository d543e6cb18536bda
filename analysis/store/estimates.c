#include "analysis/store/estimates.h"

#include <math.h>

#include "analysis/store/inserter.h"

typedef enum {
    ESTIMATES,
    GROUP_ESTIMATES,
    CONSUMER_ESTIMATES,
    DIFFERENCES,
    GROUP_DIFFERENCES,
    CONSUMER_DIFFERENCES,
    PAIR_DIFFERENCES,
    TABLE_COUNT
} table_kind;

static const struct {
    const char *name;
    int columns;
} layouts[TABLE_COUNT] = {{"estimates", 6},       {"group_estimates", 7},   {"consumer_estimates", 7},
                          {"differences", 8},     {"group_differences", 9}, {"consumer_differences", 9},
                          {"pair_differences", 9}};

struct fl_estimate_tables {
    char **policies, **groups, **consumers;
    fl_inserter *tables[TABLE_COUNT];
};

fl_estimate_tables *fl_estimate_tables_new(fl_db *db) {
    fl_estimate_tables *all = g_new(fl_estimate_tables, 1);
    all->policies = fl_db_texts(db, "SELECT policy FROM policies ORDER BY id");
    all->groups = fl_db_texts(db, "SELECT topic_group FROM topic_groups ORDER BY id");
    all->consumers = fl_db_texts(db, "SELECT consumer_group FROM consumer_groups ORDER BY id");
    for (table_kind table = 0; table < TABLE_COUNT; table++) {
        all->tables[table] = fl_inserter_new(db, layouts[table].name, layouts[table].columns);
    }
    return all;
}

void fl_estimate_tables_free(fl_estimate_tables *tables) {
    for (table_kind table = 0; table < TABLE_COUNT; table++) {
        fl_inserter_free(tables->tables[table]);
    }
    g_strfreev(tables->policies);
    g_strfreev(tables->groups);
    g_strfreev(tables->consumers);
    g_free(tables);
}

static void insert_estimate(fl_inserter *table, fl_cell *row, int key_count, fl_estimate estimate) {
    row[key_count] = fl_real(estimate.mean);
    row[key_count + 1] = fl_real(estimate.low);
    row[key_count + 2] = fl_real(estimate.high);
    row[key_count + 3] = fl_integer(estimate.nonzero);
    row[key_count + 4] = fl_real(estimate.p_value);
    fl_insert(table, row);
}

static table_kind table_for(fl_quantity quantity) {
    gboolean whole = quantity.group == FL_WHOLE_CLUSTER, alone = quantity.against == FL_ALONE;
    if (!whole && fl_is_of_consumers(quantity.measure)) {
        return alone ? CONSUMER_ESTIMATES : CONSUMER_DIFFERENCES;
    }
    if (alone) {
        return whole ? ESTIMATES : GROUP_ESTIMATES;
    }
    return quantity.against > 0 ? PAIR_DIFFERENCES : whole ? DIFFERENCES : GROUP_DIFFERENCES;
}

/* A table lacks the columns that would be NULL in all its rows. */
void fl_insert_estimate(const fl_estimate_tables *into, fl_quantity quantity, fl_estimate estimate) {
    char **groups = fl_is_of_consumers(quantity.measure) ? into->consumers : into->groups;
    const char *group = quantity.group == FL_WHOLE_CLUSTER ? NULL : groups[quantity.group];
    fl_cell row[9] = {fl_text(into->policies[quantity.policy])};
    int column = 1;
    if (quantity.against != FL_ALONE) {
        row[column++] = fl_text(into->policies[quantity.against]);
    }
    if (group || quantity.against > 0) {
        row[column++] = fl_text(group);
    }
    row[column++] = fl_text(fl_measure_name(quantity.measure));
    insert_estimate(into->tables[table_for(quantity)], row, column, estimate);
}

void fl_write_estimates(fl_db *db, const fl_summary *summary) {
    for (table_kind table = 0; table < TABLE_COUNT; table++) {
        fl_db_exec(db, "DELETE FROM %s", layouts[table].name);
    }
    g_autoptr(fl_estimate_tables) into = fl_estimate_tables_new(db);
    int policy_count = (int)g_strv_length(into->policies);
    for (int policy = 0; policy < policy_count; policy++) {
        for (int group = FL_WHOLE_CLUSTER; group == FL_WHOLE_CLUSTER || into->groups[group]; group++) {
            for (int measure = 0; measure < FL_MEASURE_COUNT; measure++) {
                fl_quantity quantity = {policy, FL_ALONE, group, measure};
                do {
                    fl_insert_estimate(into, quantity, fl_summary_of(summary, quantity));
                    quantity.against++;
                } while (fl_is_paired(policy_count, quantity));
            }
        }
    }
}

void fl_write_loss_chances(fl_db *db, const fl_summary *summary, const fl_stored_lives *stored) {
    g_auto(GStrv) policies = fl_db_texts(db, "SELECT policy FROM policies ORDER BY id");
    g_auto(GStrv) groups = fl_db_texts(db, "SELECT topic_group FROM topic_groups ORDER BY id");
    fl_db_exec(db, "DELETE FROM loss_chances");
    g_autoptr(fl_inserter) table = fl_inserter_new(db, "loss_chances", 7);
    for (int policy = 0; !db->error && policies[policy]; policy++) {
        for (int group = FL_WHOLE_CLUSTER; group == FL_WHOLE_CLUSTER || groups[group]; group++) {
            const fl_lives *lives = fl_lives_of(stored, policy, group, FL_METRIC_LOST);
            double largest = fl_largest_value(lives);
            fl_estimate chance = fl_summary_estimate(summary, policy, group, FL_MEASURE_P_LOSS);
            for (double records = 0; records == 0 || records < largest;) {
                fl_cell row[8] = {fl_text(policies[policy]), fl_text(group == FL_WHOLE_CLUSTER ? NULL : groups[group]),
                                  fl_real(records)};
                insert_estimate(table, row, 3, chance);
                records = fmax(10 * records, 10);
                fl_estimate next = fl_chance_beyond(lives, records);
                chance = next.mean < chance.mean ? next : chance; /* the methods may differ, but not so */
            }
        }
    }
}
