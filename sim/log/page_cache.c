#include "sim/log/page_cache.h"

#include <math.h>

static fl_page_cache *cache_of(const fl_visit *visit, int slot) {
    return &visit->sim->page_caches[visit->partition->first_slot + slot];
}

void fl_expect_power_cuts(fl_sim *sim, const fl_time *by_node) {
    sim->caches_from = FL_NEVER;
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        fl_time from = by_node[node] == FL_NEVER ? FL_NEVER : by_node[node] - sim->longest_writeback;
        sim->at_risk_from[node] = from > sim->now ? from : fl_min(sim->at_risk_from[node], from);
        sim->caches_from = fl_min(sim->caches_from, sim->at_risk_from[node]);
    }
}

static fl_stretch *stretch_at(const fl_sim *sim, int32_t number) {
    return number ? &sim->stretches.items[number - 1] : NULL;
}

/* Makes spare the stretches that were over by `time`. */
static void forget_until(fl_sim *sim, fl_page_cache *cache, fl_time time) {
    int32_t *link = &cache->newest.older;
    while (*link && stretch_at(sim, *link)->until > time) {
        link = &stretch_at(sim, *link)->older;
    }
    while (*link) {
        int32_t number = *link;
        *link = stretch_at(sim, number)->older;
        stretch_at(sim, number)->older = sim->spare_stretch;
        sim->spare_stretch = number;
    }
}

/* Returns the number under which it is kept. */
static int32_t keep_stretch(fl_sim *sim, fl_stretch stretch) {
    int32_t number = sim->spare_stretch;
    if (!number) {
        *FL_PUSH(sim->stretches) = stretch;
        return (int32_t)sim->stretches.count;
    }
    sim->spare_stretch = stretch_at(sim, number)->older;
    *stretch_at(sim, number) = stretch;
    return number;
}

static void add_stretch(fl_sim *sim, fl_page_cache *cache, fl_stretch stretch) {
    fl_time written_until = sim->now - sim->longest_writeback;
    fl_time period = fl_max(sim->longest_writeback, 1);
    if (cache->newest.until / period != sim->now / period) { /* only now and then, since it walks them all */
        forget_until(sim, cache, written_until);
    }
    stretch.older = cache->newest.end && cache->newest.until > written_until ? keep_stretch(sim, cache->newest) : 0;
    cache->newest = stretch;
}

fl_slot_set fl_page_caches_begin(const fl_visit *visit) {
    fl_slot_set at_risk = 0;
    for (int slot = 0; slot < visit->slot_count; slot++) {
        at_risk |= (fl_slot_set)(fl_is_at_risk(visit->sim, visit->nodes[slot]) << slot);
    }
    FL_EACH_SLOT(slot, at_risk && !fl_notes(visit)->has_caches ? fl_all_slots(visit) : 0) {
        *cache_of(visit, (int)slot) = (fl_page_cache){.noted_at = -FL_NEVER}; /* It was another trial's. */
    }
    fl_notes(visit)->has_caches |= at_risk != 0;
    FL_EACH_SLOT(slot, at_risk) {
        fl_page_cache *cache = cache_of(visit, (int)slot);
        if (cache->noted_at < visit->sim->at_risk_from[visit->nodes[slot]]) {
            forget_until(visit->sim, cache, FL_NEVER);
            *cache = (fl_page_cache){.end = visit->replicas[slot].end, .noted_at = -FL_NEVER};
        }
    }
    return at_risk;
}

void fl_page_cache_grow(const fl_visit *visit, int slot, int64_t end, double speed) {
    fl_sim *sim = visit->sim;
    fl_page_cache *cache = cache_of(visit, slot);
    fl_stretch grown = {
        .since = cache->noted_at, .until = sim->now, .from = cache->end, .end = end, .speed = (float)speed};
    if (grown.since == -FL_NEVER) {
        /* It has not been visited since it came to be at risk, so it has grown steadily all that time. */
        grown.since = sim->at_risk_from[visit->nodes[slot]];
        grown.from = fl_max(end - (int64_t)(speed * (double)(grown.until - grown.since)), 0);
    }
    cache->noted_at = sim->now;
    cache->end = end;
    fl_stretch *last = &cache->newest;
    if (last->end && last->until == grown.since && last->end == grown.from && last->speed == grown.speed &&
        fabs((double)(end - grown.from) - speed * (double)(grown.until - grown.since)) < 1) {
        last->until = grown.until;
        last->end = end;
    } else if (end > grown.from) {
        add_stretch(sim, cache, grown);
    }
}

/* Two stretches over the same time, of which end_at takes the lower. */
void fl_page_cache_grow_to_meet(const fl_visit *visit, int slot, int64_t reach, double speed, int64_t end,
                                double pace) {
    fl_page_cache *cache = cache_of(visit, slot);
    fl_page_cache before = *cache;
    fl_page_cache_grow(visit, slot, reach, speed);
    cache->end = before.end;
    cache->noted_at = before.noted_at;
    fl_page_cache_grow(visit, slot, end, pace);
}

void fl_page_cache_clip(const fl_visit *visit, int slot) {
    cache_of(visit, slot)->end = fl_min(cache_of(visit, slot)->end, visit->replicas[slot].end);
}

/* How many of the records that the log holds now it had at `time`. `rounding`, from 0 to 1, keeps a slow partition's
 * few records from always rounding the same way. */
static int64_t end_at(const fl_visit *visit, int slot, fl_time time, double rounding) {
    const fl_page_cache *cache = cache_of(visit, slot);
    int64_t kept = cache->end;
    for (const fl_stretch *stretch = cache->newest.end ? &cache->newest : NULL; stretch && stretch->until > time;
         stretch = stretch_at(visit->sim, stretch->older)) {
        int64_t then = stretch->end - (int64_t)(stretch->speed * (double)(stretch->until - time) + rounding);
        kept = fl_min(kept, time < stretch->since ? stretch->from : fl_max(then, stretch->from));
    }
    return kept;
}

/* The last offset up to `end` at which a log flushed, if it does so every `period` records. Batches are uneven, so
 * after the first time that is at no round number. */
static int64_t last_flush(int64_t end, int64_t period, double phase) {
    return end < period ? 0 : fl_max(end - (end + (int64_t)(phase * (double)period)) % period, period);
}

int64_t fl_last_roll(const fl_visit *visit, int64_t end) {
    uint64_t key = fl_partition_key(visit->sim, visit->index) + FL_DRAW_WRITEBACK;
    double records = fl_segment_records(&visit->topic->retention, visit->partition->rate);
    /* A segment rolls once a record opens the next. */
    return last_flush(end - 1, (int64_t)records, fl_race(visit->sim, key, UINT32_MAX) * 0x1p-32);
}

int64_t fl_durable_end(const fl_visit *visit, int slot, fl_time flushed_at) {
    const fl_sim *sim = visit->sim;
    const fl_topic_config *config = &visit->topic->config;
    FL_ASSERT(sim, fl_is_at_risk(sim, visit->nodes[slot]));
    uint64_t words[4];
    uint64_t replica = fl_partition_key(sim, visit->index) + (uint32_t)sim->cluster->nodes[visit->nodes[slot]].id;
    fl_random_words(sim->stream, FL_DRAW_WRITEBACK, replica, (uint64_t)sim->now, words);
    fl_time at_risk = fl_quantile(&sim->config.writeback, fl_unit(words[0]));

    fl_time check = fl_max(fl_from_ms(sim->config.log_flush_scheduler_interval_ms), 1);
    fl_time flush_age = fl_from_ms(config->flush_ms);
    if (check < FL_NEVER && flush_age < FL_NEVER) {
        fl_time period = fl_tick_after(0, check, fl_max(flush_age, 1) - 1);
        at_risk = fl_min(at_risk, (fl_time)(fl_unit(words[1]) * (double)period));
    }
    int64_t end = visit->replicas[slot].end;
    int64_t written = end_at(visit, slot, fl_max(sim->now - at_risk, flushed_at), fl_unit(words[2]));
    /* Each replica counts its own messages. */
    written = fl_max(written, last_flush(end, config->flush_messages, fl_unit(words[3])));
    written = fl_max(written, fl_last_roll(visit, end));
    return fl_min(written, end);
}
