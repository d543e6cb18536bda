#include "analysis/compare/tails.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "analysis/compare/figure.h"

enum { ROWS_READ = 100000, TRIALS_READ_MIN = 60, BEYOND_MIN = 3, MEASURES = 3 };

static const int measures[MEASURES] = {FL_METRIC_UNWRITABLE, FL_METRIC_LONGEST_OUTAGE_S, FL_METRIC_LOST};
static const int one_in[FL_TAIL_WORST] = {[FL_TAIL_MEDIAN] = 2, [FL_TAIL_P95] = 20, [FL_TAIL_P99] = 100};

struct fl_tails {
    const fl_comparison *comparison;
    int64_t trials; /* those read */
    double (*levels)[FL_TAIL_COUNT];
};

static gboolean can_tell(const fl_tails *tails, int which) {
    return which == FL_TAIL_MEDIAN || which == FL_TAIL_WORST || tails->trials / one_in[which] >= BEYOND_MIN;
}

static double *read_trials(fl_db *db, const fl_comparison *comparison, int64_t trials) {
    double *values = g_new0(double, fl_row_count(comparison) * MEASURES * trials);
    for (int grouped = 0; grouped <= 1; grouped++) {
        g_autoptr(sqlite3_stmt) rows =
            fl_db_prepare(db,
                          "SELECT unwritable, longest_outage_s, lost, trial, policy_id, %s FROM %s"
                          " WHERE trial BETWEEN 0 AND %lld",
                          grouped ? "group_id" : "-1", grouped ? "group_trial_rows" : "trial_rows", trials - 1);
        while (fl_db_step(db, rows)) {
            size_t row = fl_row_of(comparison, sqlite3_column_int(rows, 4), sqlite3_column_int(rows, 5));
            int64_t trial = sqlite3_column_int64(rows, 3);
            for (int i = 0; row < fl_row_count(comparison) && i < MEASURES; i++) {
                values[(row * MEASURES + i) * trials + trial] = sqlite3_column_double(rows, i);
            }
        }
    }
    return values;
}

fl_tails *fl_tails_load(fl_db *db, const fl_comparison *comparison) {
    if (comparison->trials < 2 || comparison->weighted) {
        return NULL;
    }
    size_t series_count = fl_row_count(comparison) * MEASURES;
    int64_t trials = fl_min(comparison->trials, fl_max(TRIALS_READ_MIN, ROWS_READ / (int64_t)fl_row_count(comparison)));
    fl_tails *tails = g_new(fl_tails, 1);
    *tails = (fl_tails){comparison, trials, g_malloc_n(series_count, sizeof *tails->levels)};
    g_autofree double *values = read_trials(db, comparison, trials);
    for (size_t series = 0; series < series_count; series++) {
        for (int which = 0; which < FL_TAIL_COUNT; which++) {
            int64_t beyond = which == FL_TAIL_WORST ? 0 : trials / one_in[which];
            tails->levels[series][which] =
                can_tell(tails, which) ? gsl_stats_select(values + series * trials, 1, trials, trials - 1 - beyond)
                                       : NAN;
        }
    }
    return tails;
}

void fl_tails_free(fl_tails *tails) {
    g_free(tails->levels);
    g_free(tails);
}

double fl_tail_of(const fl_tails *tails, int policy, int group, int measure, int which) {
    for (int i = 0; tails && i < MEASURES; i++) {
        if (measures[i] == measure) {
            return tails->levels[fl_row_of(tails->comparison, policy, group) * MEASURES + i][which];
        }
    }
    return NAN;
}

static int furthest_told(const fl_tails *tails) {
    return can_tell(tails, FL_TAIL_P99) ? FL_TAIL_P99 : can_tell(tails, FL_TAIL_P95) ? FL_TAIL_P95 : FL_TAIL_MEDIAN;
}

char *fl_tails_title(const fl_tails *tails) {
    const char *trial = fl_lasts_a_year(tails->comparison) ? "year" : "trial";
    return g_strdup_printf("Bad %ss: one in %d is worse than this (and the worst of %s%s)", trial,
                           one_in[furthest_told(tails)], tails->trials < tails->comparison->trials ? "the first " : "",
                           fl_say_whole(tails->trials).text);
}

static fl_words say_level(const fl_tails *tails, int measure, double level) {
    if (measure == FL_METRIC_LOST) {
        return level < 1e4 ? fl_say_whole(llround(level)) : fl_say_number(level);
    }
    return fl_say_time(measure == FL_METRIC_UNWRITABLE ? level * tails->comparison->duration_s : level);
}

fl_grid *fl_tails_grid(const fl_tails *tails, int group) {
    static const char *const headings[] = {"", "Unavailable, a partition", "Longest outage", "Records lost"};
    fl_grid *grid = fl_grid_new(G_N_ELEMENTS(headings));
    for (int column = 0; column < grid->columns; column++) {
        fl_grid_add(grid, headings[column], "");
    }
    for (int policy = 0; policy < tails->comparison->policy_count; policy++) {
        fl_grid_add_policy(grid, tails->comparison, policy);
        for (int i = 0; i < MEASURES; i++) {
            double bad = fl_tail_of(tails, policy, group, measures[i], furthest_told(tails));
            double worst = fl_tail_of(tails, policy, group, measures[i], FL_TAIL_WORST);
            fl_grid_add(grid, say_level(tails, measures[i], bad).text,
                        fl_say("(%s)", say_level(tails, measures[i], worst).text).text);
        }
    }
    return grid;
}
