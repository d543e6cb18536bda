/* comparison.h: a stored run's estimates, and what they show of each policy against the others.
 * Reads no trial, so it takes no longer for a million of them. */
#pragma once

#include "analysis/statistics/summary.h"
#include "analysis/store/db.h"

/* Enough trials prove any difference, however small. Under this share of the baseline, it is called slight. */
#define FL_SLIGHT 0.02

/* And under this share it is not called better or worse at all. */
#define FL_NEGLIGIBLE 0.005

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

/* One policy's figure minus another's. */
typedef struct {
    fl_estimate difference;
    fl_finding finding;
    int rivals;           /* the comparisons that the finding allows for, itself included */
    double trials_needed; /* when unclear: roughly how many would show a true gap of this size; NaN if it is 0 */
} fl_gap;

typedef struct {
    fl_estimate value;
    fl_gap gap; /* from the policy's baseline */
} fl_result;

/* What a verdict rests on. For each, lower is better. */
typedef struct {
    int measure;
    gboolean of_loss; /* or else of availability */
    const char *subject;
    const char *everyday; /* the subject of a sentence for someone who knows none of our words */
} fl_criterion;

enum { FL_CRITERION_COUNT = 6 };
extern const fl_criterion fl_criteria[FL_CRITERION_COUNT];

#define FL_EACH_CRITERION(c) for (const fl_criterion *(c) = fl_criteria; (c) < fl_criteria + FL_CRITERION_COUNT; (c)++)

/* What applications see. These count among a policy's gains and costs, and have no part in the frontier. */
enum { FL_HARM_COUNT = 5 };
extern const fl_criterion fl_harms[FL_HARM_COUNT];

#define FL_EACH_HARM(c) for (const fl_criterion *(c) = fl_harms; (c) < fl_harms + FL_HARM_COUNT; (c)++)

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
    char *settings;  /* likewise: all that are in force for the whole cluster */
    int world;
    int choice;   /* the first policy that differs from it in nothing but assumptions, which may be this one */
    int baseline; /* the first of its world or, if it is alone there, of the study; which may be this one */
    int64_t partitions, machines;
    double storage_bytes; /* on all brokers together, once retention is reached */
    fl_frontier frontier;
    int rival; /* unless it is on the frontier */
    int twin;  /* the first policy with the very same figures, which may be this one */
} fl_candidate;

/* The policies that share their assumptions; see world.h. */
typedef struct {
    char *name; /* "faults.site.spread=0s"; empty if it is the only world */
    int first, size;
} fl_world;

typedef struct {
    char *scenario_path, *seed;
    fl_candidate *policies;
    fl_world *worlds;
    char *varied; /* the assumptions in which worlds differ, as a phrase */
    char **groups, **consumers, **caveats;
    char **unfinished_rolls;
    char *drawn; /* what is left to chance, as a phrase; NULL if nothing is, or the file does not say */
    int policy_count, world_count, group_count, consumer_count;
    int64_t trials, trials_planned, brokers;
    int64_t episodes; /* those beside the trials, on which the estimates draw too */
    double duration_s;
    gboolean complete;
    gboolean of_two_runs;                     /* see change.h */
    gboolean random_faults, recurring_faults; /* something about them is drawn; some fault has an mtbf */
    gboolean weighted; /* trials were steered towards loss, so counting them says nothing of chances */
    fl_result *results, *consumer_results;
    GHashTable *misses;    /* by the text of each service level that has been measured; see service.h */
    GArray **loss_chances; /* for each row, of fl_estimate: that of losing more than 0, 10, 100... records; or NULL */
    fl_gap *pairs;         /* for every two policies, each criterion's gap for the whole cluster */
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

/* In a list that ends with NULL, or is NULL; or -1. */
int fl_index_of_name(char **names, const char *name);

/* The groups that have this measure: of consumers, or of topics. */
static inline int fl_group_count_for(const fl_comparison *comparison, int measure) {
    return fl_is_of_consumers(measure) ? comparison->consumer_count : comparison->group_count;
}

static inline const char *fl_group_name_for(const fl_comparison *comparison, int group, int measure) {
    return group == FL_WHOLE_CLUSTER
               ? NULL
               : (fl_is_of_consumers(measure) ? comparison->consumers : comparison->groups)[group];
}

static inline fl_result *fl_result_of(const fl_comparison *comparison, int policy, int group, int measure) {
    if (fl_is_of_consumers(measure)) {
        size_t row = (size_t)policy * (size_t)(comparison->consumer_count + 1) + (size_t)(group + 1);
        return &comparison->consumer_results[row * FL_CONSUMER_METRIC_COUNT + fl_consumer_metric_of(measure)];
    }
    return &comparison->results[fl_row_of(comparison, policy, group) * FL_MEASURE_COUNT + (size_t)measure];
}

static inline gboolean fl_is_decided(fl_finding finding) {
    return finding == FL_FINDING_LOWER || finding == FL_FINDING_HIGHER;
}

static inline const fl_estimate *fl_value_of(const fl_comparison *comparison, int policy, int group, int measure) {
    return &fl_result_of(comparison, policy, group, measure)->value;
}

/* Whether it differs from its baseline in assumptions, so that the gap shows what they do and is no verdict. */
static inline gboolean fl_is_what_if(const fl_comparison *comparison, int policy) {
    return comparison->policies[comparison->policies[policy].baseline].world != comparison->policies[policy].world;
}

/* One trial alone gives none. */
static inline gboolean fl_has_ranges(const fl_comparison *comparison) {
    return comparison->trials > 1;
}

/* Without ranges, only a script that leaves nothing to chance can rank policies. */
static inline gboolean fl_can_rank(const fl_comparison *comparison) {
    return fl_has_ranges(comparison) || (comparison->trials > 0 && !comparison->random_faults);
}

static inline gboolean fl_has_frontier(const fl_comparison *comparison) {
    return !comparison->of_two_runs && comparison->policy_count > comparison->world_count && fl_can_rank(comparison);
}

/* Loading does these three, in order. The first needs each policy's world, and makes every estimate unknown. The second
 * takes `policy` minus `other`, either way round. The last works out labels, findings and the frontier; a difference
 * that it was not given it takes from the two intervals, as if the policies had met different faults. */
void fl_comparison_lay_out(fl_comparison *comparison);
void fl_comparison_pair(fl_comparison *comparison, int policy, int other, int group, int measure,
                        fl_estimate difference);
void fl_comparison_judge(fl_comparison *comparison);

/* `policy` minus `other`, of one world, on a criterion's measure for the whole cluster. */
fl_gap fl_gap_between(const fl_comparison *comparison, int policy, int other, int measure);

/* The gap's finding, but FL_FINDING_CLOSE if it is shown and too small to matter. It is a gap from the value `from`. */
fl_finding fl_weigh(const fl_comparison *comparison, int measure, const fl_gap *gap, double from);

/* Likewise, for a policy against its baseline. */
fl_finding fl_finding_of(const fl_comparison *comparison, int policy, int group, int measure);

/* Roughly how many trials would put `limit` outside the estimate's interval, at two-sided `level`, if its mean is the
 * true one. NaN if none would. */
double fl_trials_to_clear(const fl_estimate *estimate, double limit, int64_t trials, double level);
