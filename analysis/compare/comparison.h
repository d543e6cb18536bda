/* comparison.h: a stored run's estimates, and what they show of each policy against the baseline.
 * Reads no trial, so it takes no longer for a million of them. */
#pragma once

#include "analysis/error.h"
#include "analysis/statistics/summary.h"

typedef enum {
    FL_FINDING_NONE,    /* the baseline itself, or no trial has finished */
    FL_FINDING_SAME,    /* no trial differed */
    FL_FINDING_UNCLEAR, /* chance could explain the difference */
    FL_FINDING_LOWER,
    FL_FINDING_HIGHER,
    FL_FINDING_COUNT
} fl_finding;

typedef struct {
    fl_estimate value, difference;
    fl_finding finding;
    int rivals;           /* the comparisons that the finding allows for, itself included */
    double trials_needed; /* when unclear: roughly how many would show a true gap of this size; NaN if it is 0 */
} fl_result;

typedef struct {
    char *scenario_path, *seed;
    char **policies, **groups, **caveats;
    int policy_count, group_count;
    int64_t trials, trials_planned, partitions, brokers;
    double duration_s;
    gboolean complete, random_faults;
    fl_result *results;
} fl_comparison;

extern const char *const fl_finding_names[FL_FINDING_COUNT]; /* NULL for FL_FINDING_NONE */

fl_comparison *fl_comparison_load(const char *path, GError **error);
void fl_comparison_free(fl_comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_comparison, fl_comparison_free)

/* `group` is an index or FL_WHOLE_CLUSTER. */
static inline fl_result *fl_result_of(const fl_comparison *comparison, int policy, int group, int measure) {
    size_t row = (size_t)policy * (size_t)(comparison->group_count + 1) + (size_t)(group + 1);
    return &comparison->results[row * FL_MEASURE_COUNT + (size_t)measure];
}

/* Turns differences into findings; loading does this. */
void fl_comparison_judge(fl_comparison *comparison);
