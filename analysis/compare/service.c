#include "analysis/compare/service.h"

#include <math.h>

#include "analysis/store/periods.h"

enum { MONTHS_A_YEAR = 12 };

double fl_period_s(const fl_requirement *level) {
    return (double)(level->months == MONTHS_A_YEAR ? FL_YEAR : level->months * FL_MONTH) / FL_SECOND;
}

/* A script that fits in a period is all that the period holds. */
static gboolean is_one_trial(const fl_comparison *comparison, const fl_requirement *level) {
    return comparison->recurring_faults ? comparison->duration_s == fl_period_s(level)
                                        : comparison->duration_s <= fl_period_s(level);
}

static gboolean can_cut(const fl_comparison *comparison, const fl_requirement *level, const fl_lives *lives) {
    return lives->counts && comparison->duration_s >= fl_period_s(level) && (lives->months->len || !lives->whole->len);
}

static fl_estimate chance_in_period(const fl_comparison *comparison, const fl_requirement *level,
                                    const fl_lives *lives) {
    double budget_s = level->limit * fl_period_s(level);
    g_auto(fl_lives) periods = fl_periods_of(lives, level->months, comparison->duration_s);
    fl_estimate misses = fl_chance_beyond(&periods, budget_s);
    if (misses.mean == 0) { /* no period misses unless its whole trial spends as much */
        misses.low = 0;
        misses.high = fl_chance_beyond(lives, budget_s / comparison->duration_s).high;
    }
    return misses;
}

gboolean fl_measure_service_level(fl_comparison *comparison, int policy, const fl_requirement *level,
                                  const fl_lives *lives, GError **error) {
    gboolean whole = is_one_trial(comparison, level) && (lives->whole->len || lives->counts);
    if (!whole && !can_cut(comparison, level, lives)) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "--require '%s': these trials of %s cannot be cut into %ss; run with --set duration=%.0fd%s",
                    level->text, fl_say_period(comparison->duration_s).text, level->period, fl_period_s(level) / 86400,
                    comparison->recurring_faults && comparison->duration_s > fl_period_s(level)
                        ? ", or again without --plain"
                        : "");
        return FALSE;
    }
    fl_estimate *misses = g_hash_table_lookup(comparison->misses, level->text);
    if (!misses) {
        misses = g_new0(fl_estimate, comparison->policy_count);
        g_hash_table_insert(comparison->misses, g_strdup(level->text), misses);
    }
    misses[policy] = whole ? fl_chance_beyond(lives, level->limit * fl_period_s(level) / comparison->duration_s)
                           : chance_in_period(comparison, level, lives);
    return TRUE;
}

gboolean fl_read_service_level(fl_db *db, fl_comparison *comparison, const fl_requirement *level, GError **error) {
    g_autoptr(fl_stored_lives) stored = fl_read_monthly_lives(db, level->group, level->measure);
    int scope = fl_is_of_consumers(level->measure) ? FL_WHOLE_CLUSTER : level->group;
    gboolean measured = fl_db_ok(db, error);
    for (int policy = 0; measured && policy < comparison->policy_count; policy++) {
        measured = fl_measure_service_level(comparison, policy, level,
                                            fl_lives_of(stored, policy, scope, level->measure), error);
    }
    return measured;
}

const fl_estimate *fl_misses_of(const fl_comparison *comparison, const fl_requirement *level) {
    return g_hash_table_lookup(comparison->misses, level->text);
}

fl_estimate fl_budget_used(const fl_comparison *comparison, int policy, const fl_requirement *level) {
    fl_estimate used = *fl_value_of(comparison, policy, level->group, level->measure);
    double scale = (is_one_trial(comparison, level) ? comparison->duration_s / fl_period_s(level) : 1) / level->limit;
    used.mean *= scale;
    used.low *= scale;
    used.high *= scale;
    return used;
}

fl_grid *fl_service_grid(const fl_comparison *comparison, const fl_requirement *level) {
    fl_grid *grid = fl_grid_new(3);
    fl_grid_add(grid, "", "");
    fl_grid_add(grid, fl_say("Chance of missing it, a %s", level->period).text, "");
    fl_grid_add(grid, "Budget used, on average", "");
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        fl_grid_add_policy(grid, comparison, policy);
        fl_estimate used = fl_budget_used(comparison, policy, level);
        fl_figure budget = {.value = isnan(used.mean) ? fl_say("-") : fl_say_share(used.mean),
                            .open = isinf(used.high)};
        if (used.mean > 0 && used.low < used.high) {
            budget.range = fl_say_span(fl_say_share(used.low), fl_say_share(used.high), budget.open);
        }
        fl_grid_add_figure(grid, fl_chance_figure(&fl_misses_of(comparison, level)[policy]));
        fl_grid_add_figure(grid, budget);
    }
    return grid;
}
