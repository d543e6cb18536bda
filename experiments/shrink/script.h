/* script.h: a part of one trial as a scripted scenario: some of its faults, at fixed times, on some of its partitions.
 */
#pragma once

#include "scenario/study.h"

/* One occurrence of a fault on one node; or, for a cut, around one rack or zone; or one action. */
typedef struct {
    int32_t fault;
    fl_scope scope;
    int32_t member;     /* or FL_NO_NODE */
    fl_time start, end; /* the end is FL_NEVER if it never came, and the start for an action */
    bool written_off;   /* at its end, the node was replaced by an empty one */
} fl_scripted_strike;

typedef struct {
    const fl_policy *policy;
    GArray *strikes;                /* by start */
    GArray *partitions;             /* of int32_t, rising */
    const fl_consumer_group *group; /* the one that is kept, or NULL */
    bool transactions;              /* transactional topics stay so */
    bool every_broker;              /* otherwise only those that have a part to play */
    fl_time writeback;              /* in place of the cluster's distribution, if not negative */
    fl_time duration;
    int64_t seed;
} fl_script;

bool fl_reads_topic(const fl_consumer_group *group, int32_t topic);

/* Of int32_t, rising: its partitions, and those that its group and transactions cannot do without. */
GArray *fl_script_partitions(const fl_script *script);

/* Partitions are numbered afresh from 0, and only settings that differ from the defaults are written. */
char *fl_script_write(const fl_script *script);
