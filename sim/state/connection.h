/* connection.h: what joins one topic's producer to one broker, as a trial goes. */
#pragma once

#include "sim/engine/array.h"
#include "sim/state/topic.h"

/* socket.connection.setup.timeout.ms, and its maximum. librdkafka has only the latter. */
#define FL_FIRST_DIAL (10 * FL_SECOND)
#define FL_DIAL_MAX (30 * FL_SECOND)

enum { FL_NO_CONNECTION = -1 };

/* Some partitions of a topic, and the records a microsecond that come for them. */
typedef struct {
    int32_t count;
    double rate;
} fl_load;

typedef struct fl_connection {
    fl_load carried;   /* the partitions that were writable through it when they were last visited */
    int32_t parked;    /* partitions whose requests the broker does not answer until its followers have them */
    int32_t jams;      /* of those, the ones that only keep the producer from sending */
    int32_t behind;    /* and the ones whose requests are behind the one that the broker has read */
    fl_time read_at;   /* when it read that one, while any are behind */
    bool listed, held; /* nothing else gets through while it is held */
    int32_t topic;
    fl_time held_from;         /* when the first such request is sent, while any is parked */
    double diverted;           /* how much of the flowing clock has gone to other partitions, while it was held */
    fl_clocks stopped;         /* its topic's, at `held_from` */
    int32_t incident, counted; /* so many of those that it carries are counted in that incident */
    int32_t joined;            /* the last time that they joined it together, as fl_connections.joins counts; or 0 */
} fl_connection;

typedef struct {
    int32_t partition;
    const fl_connection *behind;
} fl_queued;

/* What stays the same in every trial. */
typedef struct {
    int32_t first, count; /* into fl_connections.partitions: those of the topic that the broker holds */
    fl_load preferred;
} fl_connection_layout;

/* A broker that holds only one partition of a topic has no connection here, since nothing could queue on it. */
typedef struct {
    fl_connection *all;
    fl_connection_layout *layouts;
    int32_t count, joins;
    int32_t *of_slot;
    int32_t *partitions;
    FL_ARRAY(fl_connection *) listed; /* those with a parked partition, or that are yet to be released */
    FL_ARRAY(fl_queued) queued;       /* partitions that were visited while their connection was held */
} fl_connections;
