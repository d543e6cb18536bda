#include "analysis/store/breakdowns.h"

#include "analysis/store/inserter.h"

enum { COLUMNS = 9 };

char **fl_read_item_names(fl_db *db, fl_dimension dimension) {
    return fl_db_texts(db, dimension == FL_BY_CAUSE
                               ? "SELECT '(no fault)', -1 UNION ALL SELECT fault, id FROM faults ORDER BY 2"
                               : "SELECT topic FROM topics JOIN policies p USING (policy) WHERE p.id = 0"
                                 " ORDER BY topics.rowid");
}

fl_breakdown *fl_read_breakdown(fl_db *db) {
    fl_breakdown *breakdown = fl_breakdown_new(
        (int)fl_db_integer(db, 0, "SELECT count(*) FROM policies"),
        (int)fl_db_integer(db, 0, "SELECT count(*) FROM faults"),
        (int)fl_db_integer(db, 0, "SELECT count(*) FROM topics JOIN policies p USING (policy) WHERE p.id = 0"));
    for (int dimension = 0; dimension < FL_DIMENSION_COUNT; dimension++) {
        g_autoptr(sqlite3_stmt) rows =
            fl_db_prepare(db,
                          "SELECT policy_id, item, incidents, unwritable_s, lost, unwritable_seen, lost_seen"
                          " FROM breakdown_rows WHERE dimension = %Q AND policy_id BETWEEN 0 AND %d"
                          " AND item BETWEEN 0 AND %d",
                          fl_dimension_names[dimension], breakdown->policy_count - 1, breakdown->sizes[dimension] - 1);
        while (fl_db_step(db, rows)) {
            fl_portions_of(breakdown, sqlite3_column_int(rows, 0), dimension)[sqlite3_column_int(rows, 1)] =
                (fl_portion){.incidents = sqlite3_column_double(rows, 2),
                             .unwritable_s = sqlite3_column_double(rows, 3),
                             .lost = sqlite3_column_double(rows, 4),
                             .unwritable_seen = sqlite3_column_int64(rows, 5),
                             .lost_seen = sqlite3_column_int64(rows, 6)};
        }
    }
    return breakdown;
}

void fl_write_breakdown(fl_db *db, const fl_breakdown *breakdown) {
    fl_db_exec(db, "DELETE FROM breakdown_rows");
    for (int dimension = 0; dimension < FL_DIMENSION_COUNT; dimension++) {
        g_auto(GStrv) names = dimension <= FL_BY_TOPIC ? fl_read_item_names(db, dimension) : NULL;
        g_autoptr(fl_inserter) table = fl_inserter_new(db, "breakdown_rows", COLUMNS);
        for (int policy = 0; !db->error && policy < breakdown->policy_count; policy++) {
            const fl_portion *portion = fl_portions_of(breakdown, policy, dimension);
            for (int item = 0; item < breakdown->sizes[dimension]; item++, portion++) {
                if (portion->incidents > 0 || portion->unwritable_seen > 0 || portion->lost_seen > 0) {
                    fl_insert(table,
                              (fl_cell[COLUMNS]){
                                  fl_text(fl_dimension_names[dimension]), fl_integer(policy), fl_integer(item),
                                  names ? fl_text(names[item]) : fl_real(fl_bin_start(dimension, item)),
                                  fl_real(portion->incidents), fl_real(portion->unwritable_s), fl_real(portion->lost),
                                  fl_integer(portion->unwritable_seen), fl_integer(portion->lost_seen)});
                }
            }
        }
    }
}
