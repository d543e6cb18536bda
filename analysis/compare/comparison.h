/* comparison.h: a stored run's estimates, and what they show of each policy against the others.
 * Reads no trial, so it takes no longer for a million of them. */
#pragma once

#include "analysis/statistics/summary.h"
#include "analysis/store/db.h"

/* Enough trials prove any difference, however small. Under this share of the baseline, it is called slight. */
#define FL_SLIGHT 0.02

/* With more policies than this, they are numbered, and each is told of more briefly. */
enum { FL_FEW_POLICIES = 4 };

/* What was seen in fewer trials than this says little of how large it can be. */
enum { FL_THIN_BELOW = 10 };

typedef enum {
    FL_FINDING_NONE,    /* the baseline itself, or the run has no such estimate */
    FL_FINDING_SAME,    /* no trial differed */
    FL_FINDING_CLOSE,   /* chance could explain the difference, and it is slight at most */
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

typedef enum {
    FL_FRONTIER_YES,     /* whatever is better in one way looks worse in another */
    FL_FRONTIER_UNCLEAR, /* the rival is better in one way, and looks as good in all, which may be luck */
    FL_FRONTIER_NO,      /* the rival is better in one way, and as good in all */
    FL_FRONTIER_COUNT
} fl_frontier;

typedef struct {
    char *name;
    char *label;     /* how a sentence names it: in quotes or, among many, by number */
    char *overrides; /* a JSON object */
    int64_t partitions;
    double storage_bytes; /* on all brokers together, once retention is reached */
    fl_frontier frontier;
    int rival; /* unless it is on the frontier */
    int twin;  /* the first policy with the very same figures, which may be this one */
} fl_candidate;

typedef struct {
    char *scenario_path, *seed;
    fl_candidate *policies; /* the first is the baseline */
    char **groups, **caveats;
    int policy_count, group_count;
    int64_t trials, trials_planned, brokers;
    double duration_s;
    gboolean complete;
    gboolean random_faults, recurring_faults; /* something about them is drawn; some fault has an mtbf */
    gboolean weighted; /* trials were steered towards loss, so counting them says nothing of chances */
    fl_result *results;
} fl_comparison;

extern const char *const fl_finding_names[FL_FINDING_COUNT]; /* NULL for FL_FINDING_NONE */
extern const char *const fl_frontier_names[FL_FRONTIER_COUNT];

/* Whatever is read from `db` after this is of the same moment, although the run may still be writing. */
fl_comparison *fl_comparison_load(fl_db *db, GError **error);
void fl_comparison_free(fl_comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_comparison, fl_comparison_free)

/* `group` is an index or FL_WHOLE_CLUSTER. */
static inline size_t fl_row_of(const fl_comparison *comparison, int policy, int group) {
    return (size_t)policy * (size_t)(comparison->group_count + 1) + (size_t)(group + 1);
}

static inline size_t fl_row_count(const fl_comparison *comparison) {
    return fl_row_of(comparison, comparison->policy_count, FL_WHOLE_CLUSTER);
}

static inline fl_result *fl_result_of(const fl_comparison *comparison, int policy, int group, int measure) {
    return &comparison->results[fl_row_of(comparison, policy, group) * FL_MEASURE_COUNT + (size_t)measure];
}

static inline gboolean fl_is_decided(fl_finding finding) {
    return finding == FL_FINDING_LOWER || finding == FL_FINDING_HIGHER;
}

/* One trial of random faults cannot rank anything. */
static inline gboolean fl_has_frontier(const fl_comparison *comparison) {
    return comparison->policy_count > 1 && comparison->trials > (comparison->random_faults ? 1 : 0);
}

/* Works out labels, findings and the frontier from the estimates; loading does this. */
void fl_comparison_judge(fl_comparison *comparison);

/* Roughly how many trials would put `limit` outside the estimate's interval, at two-sided `level`, if its mean is the
 * true one. NaN if none would. */
double fl_trials_to_clear(const fl_estimate *estimate, double limit, int64_t trials, double level);
