#include "analysis/compare/shares.h"

#include <math.h>

#include "analysis/compare/figure.h"
#include "analysis/store/breakdowns.h"

static int largest_first(gconstpointer a, gconstpointer b) {
    const fl_share *first = a;
    const fl_share *second = b;
    double gap = fmax(second->of_unwritable, second->of_lost) - fmax(first->of_unwritable, first->of_lost);
    return gap != 0 ? (gap > 0) - (gap < 0) : first->item - second->item;
}

static GArray *rank_shares(const fl_shares *shares, const fl_portion *portions, int count, const double *partitions) {
    double trials = (double)shares->comparison->trials;
    double unwritable_s = 0;
    double lost = 0;
    for (int item = 0; item < count; item++) {
        unwritable_s += portions[item].unwritable_s;
        lost += portions[item].lost;
    }
    GArray *ranked = g_array_new(FALSE, FALSE, sizeof(fl_share));
    for (int item = 0; item < count; item++) {
        const fl_portion *sums = &portions[item];
        fl_share share = {.item = item,
                          .name = shares->names[item],
                          .sums = sums,
                          .incidents = sums->incidents / trials,
                          .lost = sums->lost / trials,
                          .unwritable = sums->unwritable_s / trials / shares->comparison->duration_s / partitions[item],
                          .of_unwritable = unwritable_s > 0 ? sums->unwritable_s / unwritable_s : 0,
                          .of_lost = lost > 0 ? sums->lost / lost : 0};
        if (sums->unwritable_s > 0 || sums->lost > 0) {
            g_array_append_val(ranked, share);
        }
    }
    g_array_sort(ranked, largest_first);
    return ranked;
}

fl_shares *fl_shares_load(fl_db *db, const fl_comparison *comparison, const fl_breakdown *breakdown,
                          fl_dimension dimension) {
    fl_shares *shares = g_new(fl_shares, 1);
    *shares = (fl_shares){comparison, dimension, fl_read_item_names(db, dimension),
                          g_new(GArray *, comparison->policy_count)};
    int count = (int)fl_min(breakdown->sizes[dimension], g_strv_length(shares->names));
    g_autofree double *partitions = g_new(double, count);
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        g_autoptr(sqlite3_stmt) topics = fl_db_prepare(
            db, "SELECT partitions FROM topics WHERE policy = %Q ORDER BY rowid", comparison->policies[policy].name);
        for (int item = 0; item < count; item++) {
            gboolean own = dimension == FL_BY_TOPIC && fl_db_step(db, topics);
            partitions[item] = own ? sqlite3_column_double(topics, 0) : (double)comparison->policies[policy].partitions;
        }
        shares->policies[policy] = rank_shares(shares, fl_portions_of(breakdown, policy, dimension), count, partitions);
    }
    return shares;
}

void fl_shares_free(fl_shares *shares) {
    for (int policy = 0; policy < shares->comparison->policy_count; policy++) {
        g_array_unref(shares->policies[policy]);
    }
    g_free(shares->policies);
    g_strfreev(shares->names);
    g_free(shares);
}

gboolean fl_shares_differ(const fl_shares *shares) {
    for (int policy = 0; policy < shares->comparison->policy_count; policy++) {
        if (shares->policies[policy]->len > 1) {
            return TRUE;
        }
    }
    return FALSE;
}

static fl_words say_part(double part) {
    return part > 0 && part < 0.01 ? fl_say("<1%%") : fl_say("%.0f%%", part < 1 ? fmin(100 * part, 99) : 100);
}

static void add_amount(fl_grid *grid, const fl_comparison *comparison, int measure, double mean, double part,
                       int64_t seen) {
    gboolean thin = comparison->random_faults && comparison->trials > 1 && seen < FL_THIN_BELOW;
    if (seen == 0) {
        fl_grid_add(grid, "-", "");
    } else {
        fl_grid_add(grid, fl_say("%s%s", fl_say_measure(comparison, measure, mean).text, thin ? "*" : "").text,
                    fl_say("(%s)", say_part(part).text).text);
        grid->marks |= thin ? FL_MARK_THIN : 0;
    }
}

static void add_rest(fl_grid *grid, const GArray *ranked, guint first) {
    double of_unwritable = 0;
    double of_lost = 0;
    for (guint i = first; i < ranked->len; i++) {
        of_unwritable += g_array_index(ranked, fl_share, i).of_unwritable;
        of_lost += g_array_index(ranked, fl_share, i).of_lost;
    }
    fl_grid_add(grid, fl_say("%s more", fl_say_whole(ranked->len - first).text).text, "");
    fl_grid_add(grid, of_unwritable > 0 ? "" : "-",
                of_unwritable > 0 ? fl_say("(%s)", say_part(of_unwritable).text).text : "");
    fl_grid_add(grid, of_lost > 0 ? "" : "-", of_lost > 0 ? fl_say("(%s)", say_part(of_lost).text).text : "");
}

fl_grid *fl_shares_grid(const fl_shares *shares, int rows_max) {
    const fl_comparison *comparison = shares->comparison;
    gboolean yearly = fl_is_yearly(comparison);
    fl_grid *grid = fl_grid_new(4);
    grid->name_columns = 2;
    fl_grid_add(grid, "", "");
    fl_grid_add(grid, shares->dimension == FL_BY_CAUSE ? "Set off by" : "Topic", "");
    fl_grid_add(grid, yearly ? "Unavailable, min/partition-year" : "Unavailable, a partition", "");
    fl_grid_add(grid, yearly ? "Records lost, a year" : "Records lost", "");
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        const GArray *ranked = shares->policies[policy];
        for (guint i = 0; i < ranked->len && i < (guint)rows_max; i++) {
            const fl_share *share = &g_array_index(ranked, fl_share, i);
            if (i == 0) {
                fl_grid_add_policy(grid, comparison, policy);
            } else {
                fl_grid_add(grid, "", "");
            }
            if (i + 1 == (guint)rows_max && i + 1 < ranked->len) {
                add_rest(grid, ranked, i);
                break;
            }
            fl_grid_add(grid, share->name, "");
            add_amount(grid, comparison, FL_METRIC_UNWRITABLE, share->unwritable, share->of_unwritable,
                       share->sums->unwritable_seen);
            add_amount(grid, comparison, FL_METRIC_LOST, share->lost, share->of_lost, share->sums->lost_seen);
        }
    }
    return grid;
}
