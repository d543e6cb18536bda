/* study.h: a scenario, read, checked and resolved into one cluster and one list of faults for each policy. */
#pragma once

#include <jansson.h>

#include "faults/fault.h"
#include "sim/base/error.h"
#include "sim/cluster/record.h"

typedef struct {
    char *name;
    char *overrides;       /* a JSON object: what this policy and its point of the sweep change */
    char *settings;        /* a JSON object: every cluster-wide setting in force, defaults included */
    char **topic_settings; /* for each topic, a JSON object of its topic and producer settings in force */
    fl_cluster cluster;
    fl_fault *faults; /* every policy has the same names in the same order */
    int32_t fault_count;
} fl_policy;

typedef struct fl_sampling fl_sampling;

typedef struct {
    fl_policy *policies; /* the first is the baseline; all have the same groups */
    int32_t policy_count;
    fl_time duration;
    int64_t trials;
    uint64_t seed;
    fl_record_level record;
    GDateTime *start;    /* the clock time of time 0, or NULL */
    char *resolved;      /* a scenario that names no other file and gives this same study; NULL if `as_it_stands` */
    GPtrArray *warnings; /* strings to show once, such as a setting that this Kafka version ignores */
    GPtrArray *caveats;  /* strings to show beside every verdict: the scenario's notes, assumed inputs, scaled rates */
    json_t *assumed;     /* those caveats that are guesses about the cluster: an object from key to sentence */
    GArray *ranges;      /* of fl_range (scenario/ranges.h): the uncertain inputs that some policy plays */

    fl_sampling *sampling; /* the plan of its weighted episodes, which fl_plan_episodes adds; or NULL */
    void (*release_sampling)(fl_sampling *);
} fl_study;

typedef struct {
    const char *path;             /* a file, or the name of a bundled study */
    const char *text;             /* if set, read in place of the file, which `path` then only names in messages */
    const char *cluster_path;     /* --cluster, or NULL */
    const char *const *overrides; /* KEY=VALUE, ended by NULL; or NULL. --trials N arrives as trials=N, and so on */
    const char *profile;          /* --profile, or NULL */
    const char *history_path;     /* if set, read in place of the scenario's history, and may have no rows */
    bool as_it_stands;            /* to inspect: the imported state, no policies or faults, and any traffic */
    bool keeps_cluster;           /* with that, `resolved` holds the cluster alone, for faults to be added to */
} fl_study_request;

/* Arrays that are equal in two policies are one array. */
fl_study *fl_study_load(const fl_study_request *request, GError **error);
void fl_study_free(fl_study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_study, fl_study_free)

/* The index of the topic's partition with this number, or FL_NO_PARTITION. */
int32_t fl_find_partition(const fl_topic *topic, int32_t number);

/* Orders int32_t values, for qsort and bsearch. */
int fl_compare_indexes(const void *left, const void *right);
