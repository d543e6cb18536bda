/* timeline.h: one incident as it unfolded: what happened to each node, and Kafka's gauges meanwhile. */
#pragma once

#include <jansson.h>

#include "analysis/store/db.h"

typedef struct {
    const char *policy;
    int64_t trial;
    double start_s, end_s;
} fl_moment;

/* `db` must hold the events of the moment's trial. The size of the result does not grow with the incident's. */
json_t *fl_chart_timeline(fl_db *db, const fl_moment *moment, double duration_s);
