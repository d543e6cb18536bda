/* plan.h: what the pilots learnt of a study, and the strata that its episodes are drawn from. It travels as JSON
 * to other ranks and into the results, so that any episode can be played again without the pilots.
 * docs/episodes.md has the method.
 *
 * A source is a fault's index or, after the last fault, the state that the cluster starts in. */
#pragma once

#include "analysis/statistics/strata.h"
#include "scenario/study.h"

enum { FL_CHAIN_MAX = 6, FL_STEERED_FAULTS_MAX = 100 };

/* What is sampled to a precision, for each policy and for the cluster and each group. */
typedef enum { FL_SAMPLED_P_LOSS, FL_SAMPLED_UNWRITABLE, FL_SAMPLED_LOST, FL_SAMPLED_COUNT } fl_sampled_figure;

extern const int fl_figure_measures[FL_SAMPLED_COUNT];

/* The episodes in which the last of these sources strikes while the others are in effect or under repair. */
typedef struct {
    int count;
    int32_t sources[FL_CHAIN_MAX]; /* the earlier ones in rising order, and then the last */
    double suspicion;              /* its claim on the episodes that are spent on looking for what is unseen */
    double work;                   /* of one episode under every policy, as the pilots foresee it */
    double rate;                   /* roughly how many a trial has; known only to the run that made the plan */
    fl_family family;
} fl_stratum;

/* How long the cluster may take to come to rest once a source has ended. */
typedef struct {
    double fixed_us, per_duration;
} fl_settling;

struct fl_sampling {
    gboolean with_trials; /* whole trials count the common episodes, and none of those is drawn */
    gboolean steers_all;  /* otherwise some overlaps cannot be drawn, and losses have no upper end */
    int32_t source_count;
    fl_settling *settling; /* for each source */
    int32_t *weighty;      /* likewise: however often it strikes, trials would learn its cost too slowly */
    int32_t *standing;     /* for each policy, the partitions that are in trouble with no random fault */
    double *common;        /* roughly what the trials will add to each policy, scope and figure */
    double trial_work;
    int32_t stratum_count;
    fl_stratum *strata; /* the first, of no sources, stands for the trials */
};

/* With no strata, and all else 0. */
fl_sampling *fl_sampling_new(const fl_study *study, gboolean with_trials);
void fl_sampling_unref(fl_sampling *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_sampling, fl_sampling_unref)

char *fl_sampling_to_json(const fl_sampling *plan, const fl_study *study);

/* What the text lacks is 0, so that a damaged plan gives other episodes and no worse. */
fl_sampling *fl_sampling_from_json(const char *text, const fl_study *study);

/* Gives the study a plan, or NULL, which it shares with the caller. */
void fl_share_sampling(fl_study *study, fl_sampling *plan);

double *fl_common_part(const fl_sampling *plan, const fl_study *study, int policy, int group);

/* "site + disk", for the caller to free. */
char *fl_stratum_name(const fl_study *study, const fl_stratum *stratum);
