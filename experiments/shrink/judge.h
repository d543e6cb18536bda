/* judge.h: whether a script still gives an incident. It plays the very text that would be written, under several
 * seeds: timers' phases differ from seed to seed, as they do between runs of a real cluster. */
#pragma once

#include "experiments/shrink/trace.h"

/* Under another seed an incident may come this much sooner or later: Kafka's slowest timers tick every five minutes. */
#define FL_LEEWAY (6 * FL_MINUTE)

/* An outage is the same one while it is nearly as long. */
static inline bool fl_nearly_as_long(fl_time length, fl_time other) {
    return length >= other - other / 4;
}

typedef struct {
    fl_signature wanted;
    bool any_incident;         /* the symptom alone is wanted, at about that time */
    const fl_symptom *symptom; /* of the whole cluster, which must come too; or NULL */
    fl_time length;            /* of a wanted outage, which may be less than the whole incident */
    int32_t partition;         /* of the whole cluster: the one that must come to harm */
    int seeds;                 /* played from 1 to this */
    int hits_needed;
    GHashTable *plots; /* if set, the times are free, and the partition's changes must instead be one of these */
    int64_t work_left; /* counts events and partitions, not time, so that the result is the same on any machine */
} fl_judge;

typedef struct {
    int hits;
    int64_t first_seed;
    fl_signature longest; /* of the first seed's incidents at about the wanted time; all zero if none */
} fl_ruling;

/* Plays every seed. Adds to `plots`, which may be NULL, those of the hits. */
fl_ruling fl_judge_fully(fl_judge *judge, const fl_script *script, GHashTable *plots);

/* Stops as soon as the answer is known. Once the work is used up, it is no. */
bool fl_judge_accepts(fl_judge *judge, const fl_script *script);
