#include "analysis/compare/tails.h"

#include <math.h>

#include "analysis/compare/figure.h"
#include "analysis/store/counted.h"
#include "analysis/store/trials.h"

enum { BEYOND_MIN = 3, MEASURES = 3, TAIL_P999 = FL_TAIL_COUNT, LEVEL_COUNT };

static const int measures[MEASURES] = {FL_METRIC_UNWRITABLE, FL_METRIC_LONGEST_OUTAGE_S, FL_METRIC_LOST};
static const int one_in[LEVEL_COUNT] = {
    [FL_TAIL_MEDIAN] = 2, [FL_TAIL_P95] = 20, [FL_TAIL_P99] = 100, [TAIL_P999] = 1000};

struct fl_tails {
    const fl_comparison *comparison;
    gboolean from_episodes;
    int64_t trials; /* those read */
    double (*levels)[LEVEL_COUNT];
};

static gboolean can_tell(const fl_tails *tails, int which) {
    if (which == FL_TAIL_WORST) {
        return tails->trials > 0;
    }
    return which == FL_TAIL_MEDIAN || tails->from_episodes || tails->trials / one_in[which] >= BEYOND_MIN;
}

static void find_levels(const fl_tails *tails, const fl_lives *lives, double levels[LEVEL_COUNT]) {
    for (int which = 0; which < LEVEL_COUNT; which++) {
        levels[which] = !can_tell(tails, which)  ? NAN
                        : which == FL_TAIL_WORST ? fl_worst_trial(lives)
                                                 : fl_level_of_one_in(lives, one_in[which]);
    }
}

fl_tails *fl_tails_load(fl_db *db, const fl_comparison *comparison) {
    gboolean from_episodes = fl_draws_on_episodes(db);
    if (comparison->trials < 2 || (comparison->weighted && !from_episodes)) {
        return NULL;
    }
    fl_tails *tails = g_new(fl_tails, 1);
    *tails = (fl_tails){comparison, from_episodes, 0,
                        g_malloc0_n(fl_row_count(comparison) * MEASURES, sizeof *tails->levels)};
    g_autoptr(fl_stored_lives) stored = fl_read_lives(db, measures, MEASURES);
    tails->trials = stored->trials;
    for (int i = 0; i < MEASURES; i++) {
        for (int policy = 0; !db->error && policy < comparison->policy_count; policy++) {
            for (int group = FL_WHOLE_CLUSTER; group < comparison->group_count; group++) {
                find_levels(tails, fl_lives_of(stored, policy, group, measures[i]),
                            tails->levels[fl_row_of(comparison, policy, group) * MEASURES + i]);
            }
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
    if (tails->from_episodes) {
        return g_strdup_printf("Bad %ss: one in 100 is worse than this (and one in 1,000)", trial);
    }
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
            double worst =
                fl_tail_of(tails, policy, group, measures[i], tails->from_episodes ? TAIL_P999 : FL_TAIL_WORST);
            fl_grid_add(grid, say_level(tails, measures[i], bad).text,
                        fl_say("(%s)", say_level(tails, measures[i], worst).text).text);
        }
    }
    return grid;
}
