/* reassignment.h: the cluster once a plan has been carried out, and what getting there costs. */
#pragma once

#include <math.h>

#include "kafka/check/capacity.h"
#include "sim/base/error.h"

typedef struct {
    int32_t added, removed;         /* replicas */
    double disk_before, disk_after; /* bytes */
    double disk_peak;               /* old replicas go only once the new are in sync, so at worst it holds both */
    double disk_needed;             /* the peak, with the logs as they have grown by the end */
    double bytes_in, bytes_out;     /* copied; the leader sends */
    double traffic_in, traffic_out; /* bytes a second of the moving partitions, which use up the throttle */
    double seconds;                 /* INFINITY if it never finishes */
} fl_broker_move;

typedef struct {
    fl_cluster cluster; /* afterwards; it borrows all but its partitions from the cluster before */
    bool *moved;        /* for each partition */
    int32_t partitions; /* that change */
    int32_t stuck;      /* of them, those that cannot finish: they have no leader, or gain a broker that is down */
    int32_t added;      /* replicas */
    double bytes, seconds, disk_peak;
    fl_broker_move *brokers;
} fl_reassignment;

/* The plan gives the broker a replica that its disk has no room for. */
static inline bool fl_overfills(const fl_reassignment *plan, int32_t broker) {
    return plan->brokers[broker].added && plan->brokers[broker].disk_needed > plan->cluster.config.disk;
}

/* Where sizes are unknown, so is the time. */
static inline bool fl_never_finishes(const fl_reassignment *plan) {
    return plan->stuck || (isfinite(plan->bytes) && isinf(plan->seconds));
}

/* Uses up the list of fl_plan_entry; one that does not fit the cluster is an error. `throttle` is bytes a second or
 * INFINITY. */
fl_reassignment *fl_reassignment_new(const fl_present *before, const fl_broker_load *loads, GArray *entries,
                                     double throttle, GError **error);
void fl_reassignment_free(fl_reassignment *reassignment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_reassignment, fl_reassignment_free)
