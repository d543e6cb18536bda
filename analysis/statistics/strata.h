/* strata.h: estimates for a whole trial, from strata of weighted episodes. Each stratum's mean of weight x value is its
 * own part of the total, however many episodes it has. Stratum 0 is the trials, of which only common episodes count.
 * docs/episodes.md has the method. */
#pragma once

#include "analysis/statistics/interval.h"
#include "analysis/statistics/series.h"

/* Strata whose losses share so many `chances` in a trial, as those of one calendar do. Those with `id` 0 are
 * independent. */
typedef struct {
    int id;
    double chances;
} fl_family;

enum { FL_FIRST_LOSS = 1, FL_FIRST_WIPE = 2 };

/* A service level's month. */
#define FL_MONTH (30 * FL_DAY)

/* What the common episodes that began in one month of a trial add to a share of the time. */
typedef struct {
    int32_t month;
    int16_t group; /* or FL_WHOLE_CLUSTER */
    int16_t metric;
    double seconds;
} fl_month_part;

/* What one trial or episode counts for, under one policy. */
typedef struct {
    int32_t stratum;
    double weight;
    double work;                 /* what it took to play, in events' worth of time */
    const uint8_t *firsts;       /* for the cluster and then each group: what it had that its life had not had before */
    fl_outcome part;             /* its metrics, and its incidents */
    const fl_month_part *months; /* only of a whole trial */
    size_t month_count;
    const float *consumer_months; /* likewise; see consumers.h */
    size_t consumer_month_size;   /* in floats */
} fl_counted;

typedef struct fl_strata fl_strata;

fl_strata *fl_strata_new(int policy_count, int group_count, const fl_family *families, int stratum_count);
void fl_strata_free(fl_strata *strata);

/* Give every policy of one trial or episode, from 0. */
void fl_strata_add(fl_strata *strata, int policy, const fl_counted *counted);

typedef struct {
    int64_t count;
    double work;
    double rate; /* how many such episodes a trial has, under the policy that has most */
} fl_stratum_size;

int fl_strata_count(const fl_strata *strata);
fl_stratum_size fl_size_of_stratum(const fl_strata *strata, int stratum);
const fl_series *fl_series_of_stratum(const fl_strata *strata, int stratum);

/* The sum over the strata from `first` on. For a chance, that is the mean number of first losses. */
fl_estimate fl_strata_sum(const fl_strata *strata, fl_quantity quantity, int first);

/* The chance of at least one in a trial, or the difference of two such chances. */
fl_estimate fl_strata_chance(const fl_strata *strata, fl_quantity quantity);

/* The least that the chance can be, going by the episodes alone. */
double fl_strata_least_chance(const fl_strata *strata, fl_quantity quantity);

/* How often something could happen in a trial that no episode showed, if one stratum hid it. */
double fl_strata_rate_unseen(const fl_strata *strata);

/* The difference of two estimates as if they were independent, which is too wide if anything. */
fl_estimate fl_unpaired_difference(fl_estimate own, fl_estimate other);
