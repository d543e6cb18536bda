/* power_rules.c: a power cut takes what a replica appended within the writeback delay, and nothing older.
 * The model works that out from speeds. The checker notes where each log ends at every step. */
#include <math.h>

#include "sim/log/page_cache.h"
#include "sim/state/health.h"
#include "tests/swarm/watch.h"

/* Followers that catch up finish in batches, late by the greater of these. */
static const double batch_share = 0.02, batch_time = 250 * FL_MILLISECOND;

typedef struct {
    fl_time time;
    double demand; /* the daily curve's integral */
    int64_t end;
    double rate; /* at which records come from now on, with keyless ones from blocked partitions */
    double late; /* if it caught up just before, by how long at most */
    double slow; /* the records a microsecond of mean traffic that a slow follower fetches from now on, or 0 */
} sample;

typedef struct {
    double least, most;
} bounds;

static int64_t end_of(const fl_visit *now, int slot) {
    return now->replicas[fl_set_has(now->roles->caught_up, slot) ? now->replicas[slot].source : slot].end;
}

static double lateness(const fl_visit *now, int slot) {
    if (!fl_set_has(now->roles->catching_up, slot) ||
        now->replicas[slot].end < now->replicas[now->replicas[slot].source].end) {
        return 0;
    }
    double catching_up = (double)(now->sim->now - now->sim->nodes[now->nodes[slot]].fetcher.opened_at);
    return batch_time + batch_share * catching_up;
}

void fl_note_log_ends(fl_watch *watch, const fl_picture *picture) {
    for (int32_t index = 0; watch->live->page_caches && index < watch->policy->cluster.partition_count; index++) {
        const fl_visit *now = &picture->partitions[index];
        FL_EACH_SLOT(slot, fl_all_slots(now)) {
            GArray **growth = &watch->partitions[index].growth[slot];
            sample latest = {watch->now, now->sim->demand, end_of(now, (int)slot),
                             .rate = now->partition->rate * now->topic->slope[true], .late = lateness(now, (int)slot)};
            if (fl_set_has(now->roles->catching_up & now->slow, (int)slot)) {
                latest.slow = now->partition->rate * fl_speed_of(now->sim, now->nodes[slot], index, false);
            }
            *growth = g_array_append_val(*growth ? *growth : g_array_new(FALSE, FALSE, sizeof latest), latest);
        }
    }
}

void fl_note_cut(fl_watch *watch, const fl_visit *now, int slot, int64_t end) {
    GArray *growth = watch->partitions[now->index].growth[slot];
    if (growth) {
        sample cut = {.time = watch->now, .demand = now->sim->demand, .end = end};
        g_array_append_val(growth, cut);
    }
}

static double demand_at(const fl_sim *sim, double time) {
    double turn = 2 * G_PI / (double)FL_DAY;
    double peak = (double)sim->config.daily_peak;
    return time + sim->config.daily_swing * (sin((time - peak) * turn) + sin(peak * turn)) / turn;
}

/* Between two steps a log grows with time, as it catches up, or with the daily curve. A slow follower keeps its own
 * speed until it meets a leader whose producers are held up. */
static bounds between(const fl_sim *sim, const sample *from, const sample *to, double time) {
    double by_time = (time - (double)from->time) / (double)(to->time - from->time);
    double by_demand = (demand_at(sim, time) - from->demand) / (to->demand - from->demand);
    double grown = (double)(to->end - from->end);
    if (from->slow > 0 && grown + 1 < from->slow * (to->demand - from->demand)) {
        double fetched = MIN(from->slow * (demand_at(sim, time) - from->demand), grown);
        return (bounds){(double)from->end + grown * by_demand, (double)from->end + fetched};
    }
    return (bounds){(double)from->end + grown * MIN(by_time, by_demand),
                    (double)from->end + grown * MAX(by_time, by_demand)};
}

/* How many of the records that the log still holds it had at `time`. */
static bounds end_at(const GArray *growth, const fl_visit *now, double time) {
    const sample *first = (const sample *)growth->data;
    const sample *later = first + growth->len - 1;
    double kept = (double)later->end;
    for (; later > first && (double)later[-1].time > time; later--) {
        kept = MIN(kept, (double)later[-1].end);
    }
    bounds then = {kept, kept};
    if (time < 0) { /* An aged log grew before the trial too, as it does at its start, or stood still. */
        then.least = MAX((double)first->end + MAX(first->rate, now->partition->rate) * demand_at(now->sim, time), 0);
        then.most = now->sim->cluster->start || now->sim->starts_unwritable ? kept : then.least;
    } else if (later > first && (double)later->time > time) {
        then = between(now->sim, later - 1, later, time);
    }
    return (bounds){MIN(kept, then.least), MIN(kept, then.most)};
}

/* The model takes a follower that was late in finishing to have fetched until then. */
static double lateness_since(const GArray *growth, double time) {
    double late = 0;
    for (guint i = growth->len; i-- > 0 && (double)g_array_index(growth, sample, i).time > time;) {
        late = MAX(late, g_array_index(growth, sample, i).late);
    }
    return late;
}

/* How long ago the log was last written back. */
static bounds at_risk(const fl_visit *now, int slot) {
    const fl_cluster_config *config = &now->sim->config;
    bounds age = {(double)fl_quantile(&config->writeback, 1e-9), (double)fl_quantile(&config->writeback, 1 - 1e-9)};
    fl_time check = fl_from_ms(config->log_flush_scheduler_interval_ms);
    fl_time flush_age = fl_from_ms(now->topic->config.flush_ms);
    if (check < FL_NEVER && flush_age < FL_NEVER) {
        age = (bounds){0, MIN(age.most, (double)(flush_age + check))};
    }
    double since_flush = (double)(now->sim->now - now->sim->nodes[now->nodes[slot]].flushed_at);
    return (bounds){MIN(age.least, since_flush), MIN(age.most, since_flush)};
}

/* A fetch, with any keyless records that have turned to it; some rounding, and the bend of the daily curve, which the
 * model takes for straight. */
static double tolerance(const fl_visit *now, int slot, double age) {
    double swing = now->sim->config.daily_swing;
    double fetch = MAX(now->topic->slope[true], 1) * now->replicas[slot].fetch_cycle;
    return 3 + now->partition->rate * ((1 + swing) * 2 * fetch + swing * G_PI * age * age / (double)FL_DAY);
}

static void check_power_cut(fl_watch *watch, const fl_visit *before, int slot, int64_t end) {
    const GArray *growth = watch->partitions[before->index].growth[slot];
    bounds age = at_risk(before, slot);
    double earliest = (double)watch->now - age.most - 1;
    double latest = (double)watch->now - age.least + 1;
    double late = lateness_since(growth, earliest);
    double slack = tolerance(before, slot, age.most);
    double held = (double)end_of(before, slot);
    double least = end_at(growth, before, earliest - late).least;
    double most = end_at(growth, before, latest + late).most;
    const fl_partition_start *start = before->sim->cluster->start;
    if (start && earliest < 0 && !fl_set_has(fl_list_set(start[before->index].isr), slot)) {
        least = 0; /* An imported laggard has fetched before the first step is seen. */
    }
    int64_t flush_messages = before->topic->config.flush_messages;
    if (flush_messages < INT64_MAX) {
        least = MAX(least, held - (double)flush_messages);
        most = held;
    }
    least = MAX(least, (double)fl_last_roll(before, (int64_t)(held - slack)));
    most = MAX(most, (double)fl_last_roll(before, (int64_t)held));
    FL_REQUIRE((double)end >= least - slack && (double)end <= most + slack, watch, before->index,
               "a power cut takes the unwritten tail", "slot %d kept %" PRId64 " of %.0f, not %.0f to %.0f", slot, end,
               held, least, most);
}

void fl_check_power_cuts(fl_watch *watch, int32_t partition) {
    const fl_step_news *news = &watch->partitions[partition].news;
    FL_EACH_SLOT(slot, news->unpowered & ~(news->skipped | news->deleted)) {
        check_power_cut(watch, &watch->before.partitions[partition], (int)slot,
                        watch->after.partitions[partition].replicas[slot].end);
    }
}
