/* page_cache.h: how much of a log is safely on disk.
 * Each replica remembers its stretches of steady growth for the longest writeback delay, and so can say where its log
 * ended at any time within that. */
#pragma once

#include "sim/state/visit.h"

struct fl_stretch {
    fl_time since, until;
    int64_t from, end; /* of the log, at those times */
    float speed;       /* records a microsecond; anything more was appended at its start */
    int32_t older;     /* the replica's stretch before this one, or the next that is spare */
};

/* Older stretches are numbered from 1, by their place in fl_sim.stretches; 0 is none. */
struct fl_page_cache {
    int64_t end; /* of the log, as last noted */
    fl_time noted_at;
    fl_stretch newest; /* all zero if there is none; the older are in fl_sim.stretches */
};

/* The earliest that each broker may next lose power, or FL_NEVER. Its caches are tracked only for the longest writeback
 * before that. */
void fl_expect_power_cuts(fl_sim *sim, const fl_time *by_node);

static inline bool fl_is_at_risk(const fl_sim *sim, int32_t node) {
    return sim->now >= sim->at_risk_from[node];
}

/* Whether any broker is. */
static inline bool fl_caches_matter(const fl_sim *sim) {
    return sim->now >= sim->caches_from;
}

/* Before a visit notes any growth: returns the replicas at risk, and forgets what they held when they last were. */
fl_slot_set fl_page_caches_begin(const fl_visit *visit);

/* The log has grown to `end` since the last visit, lately at `speed` records a microsecond. */
void fl_page_cache_grow(const fl_visit *visit, int slot, int64_t end, double speed);

/* Likewise, for a follower that would have got to `reach`, had it not met its leader's `end`, which grows at `pace`. */
void fl_page_cache_grow_to_meet(const fl_visit *visit, int slot, int64_t reach, double speed, int64_t end, double pace);

/* The log has been cut. */
void fl_page_cache_clip(const fl_visit *visit, int slot);

/* The offset at which the log last rolled, and so flushed, a segment. All replicas do so at the same offsets. */
int64_t fl_last_roll(const fl_visit *visit, int64_t end);

/* Where the log ends if the power fails now. Nothing appended before `flushed_at` is at risk. */
int64_t fl_durable_end(const fl_visit *visit, int slot, fl_time flushed_at);
