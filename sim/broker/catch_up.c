#include "sim/broker/catch_up.h"

#include "sim/broker/bandwidth.h"
#include "sim/broker/high_watermark.h"
#include "sim/log/log.h"
#include "sim/state/health.h"

static const double one_fetch_bytes = 16 * 1024;
static const double rounding_slack = 1e-3; /* records */

static fl_fetcher *fetcher_of(const fl_visit *visit, int slot) {
    return &visit->sim->nodes[visit->nodes[slot]].fetcher;
}

static fl_laggard *laggard_of(const fl_visit *visit, int slot) {
    return &fetcher_of(visit, slot)->laggards.items[visit->replicas[slot].laggard];
}

static double fetched_records(const fl_visit *visit, const fl_fetcher *fetcher, const fl_laggard *laggard) {
    return (laggard->share * fetcher->served[laggard->quota] + laggard->own_speed * fetcher->clock) *
           visit->topic->per_byte;
}

double fl_catch_up_reach(const fl_visit *visit, int slot) {
    const fl_laggard *laggard = laggard_of(visit, slot);
    return laggard->origin + fetched_records(visit, fl_fetcher_now(visit->sim, fetcher_of(visit, slot)), laggard);
}

static double position_of(const fl_visit *visit, int slot) {
    return fl_lesser(fl_catch_up_reach(visit, slot), (double)visit->replicas[visit->replicas[slot].source].end);
}

int64_t fl_one_fetch(const fl_visit *visit, int slot) {
    if (fl_set_has(visit->state->adding & ~visit->state->isr, slot)) {
        return -1; /* It has a log to create first. */
    }
    return fl_set_has(visit->slow, slot) ? 0 : (int64_t)(one_fetch_bytes * visit->topic->per_byte);
}

static fl_quota quota_of(const fl_visit *visit, int slot) {
    return fl_set_has(visit->slow, slot)            ? FL_OWN_SPEED
           : fl_set_has(visit->state->adding, slot) ? FL_THROTTLED
                                                    : FL_UNTHROTTLED;
}

/* Sets the lines of a follower that is at `position`, and that may stop at the ISR's entry if `early`. */
static void aim(const fl_visit *visit, int slot, double position, bool early) {
    fl_fetcher *fetcher = fetcher_of(visit, slot);
    fl_laggard *laggard = laggard_of(visit, slot);
    int8_t leader = visit->replicas[slot].source;
    int64_t entry = early ? fl_isr_entry_offset(visit, slot) : -1;
    laggard->quota = (uint8_t)quota_of(visit, slot);
    laggard->to_end = entry <= visit->replicas[slot].end;
    laggard->share = 1;
    laggard->own_speed = 0;
    if (laggard->quota == FL_OWN_SPEED) {
        laggard->own_speed = laggard->traffic * (float)fl_speed_of(visit->sim, visit->nodes[slot], visit->index, false);
    }
    laggard->drift = (laggard->to_end && fl_is_growing(visit, leader) ? laggard->traffic : 0) - laggard->own_speed;
    double goal = (double)(laggard->to_end ? visit->replicas[leader].end : entry);
    laggard->origin = position - fetched_records(visit, fetcher, laggard);
    laggard->behind = (goal - position) * visit->topic->record_size + fetcher->served[laggard->quota] -
                      laggard->drift * fetcher->clock;
    laggard->escort = laggard->traffic * (float)fl_max(fl_set_size(visit->state->isr) - 1, 0) /
                      (float)fl_max(fl_set_size(visit->state->adding), 1);
    fl_count_laggard(visit->sim, visit->nodes[slot], laggard, 1);
}

/* It aims at the log end as that is now; fl_catch_up_aim corrects this if the visit goes on to change anything. */
void fl_catch_up_start(fl_visit *visit, int slot) {
    fl_sim *sim = visit->sim;
    fl_fetcher *fetcher = fetcher_of(visit, slot);
    fl_replica *follower = &visit->replicas[slot];
    if (!fetcher->receiving) {
        fl_fetcher_open(sim, visit->nodes[slot]);
    }
    fl_fetcher_now(sim, fetcher);
    fl_log_skip_aged(visit, slot, follower->source);
    follower->laggard = (uint32_t)fetcher->laggards.count;
    fl_laggard *laggard = FL_PUSH(fetcher->laggards);
    laggard->traffic = (float)(visit->partition->rate * visit->topic->record_size);
    laggard->per_byte = (float)visit->topic->per_byte;
    laggard->replica = (fl_held_replica){visit->index, visit->partition->first_slot, slot};
    laggard->sender = visit->nodes[follower->source];
    aim(visit, slot, (double)follower->end, false);
    visit->roles->catching_up |= fl_slot_bit(slot);
    visit->aimed |= visit->roles->flowing ? fl_slot_bit(slot) : 0;
}

void fl_catch_up_stop(const fl_visit *visit, int slot) {
    fl_sim *sim = visit->sim;
    fl_fetcher *fetcher = fetcher_of(visit, slot);
    fl_laggard *laggard = laggard_of(visit, slot);
    FL_ASSERT(sim, laggard->replica.partition == visit->index);
    fl_count_laggard(sim, visit->nodes[slot], laggard, -1);
    const fl_laggard *last = &fetcher->laggards.items[--fetcher->laggards.count];
    if (laggard != last) {
        *laggard = *last;
        sim->replicas[last->replica.first_slot + last->replica.slot].laggard = visit->replicas[slot].laggard;
    }
    visit->roles->catching_up &= ~fl_slot_bit(slot);
}

double fl_catch_up_speed(const fl_visit *visit, int slot) {
    const fl_laggard *laggard = laggard_of(visit, slot);
    return (laggard->share * fetcher_of(visit, slot)->speed[laggard->quota] +
            laggard->own_speed * visit->sim->intensity) *
           visit->topic->per_byte;
}

void fl_catch_up_read(const fl_visit *visit) {
    FL_EACH_SLOT(slot, visit->roles->catching_up) {
        visit->replicas[slot].end = (int64_t)(position_of(visit, (int)slot) + rounding_slack);
    }
}

void fl_catch_up_aim(const fl_visit *visit) {
    FL_EACH_SLOT(slot, visit->roles->catching_up) {
        bool steady =
            visit->roles->watermark == FL_WATERMARK_STEADY && visit->roles->target == visit->replicas[slot].source;
        bool early = !steady && fl_isr_admits_early(visit, (int)slot);
        /* A move may have ended, and its throttle with it, since this visit aimed the follower. */
        bool freed = laggard_of(visit, (int)slot)->quota == FL_THROTTLED && !visit->state->adding;
        if (early || freed || !fl_set_has(visit->aimed, (int)slot)) {
            fl_log_skip_aged(visit, (int)slot, visit->replicas[slot].source);
            double position = fl_greater(position_of(visit, (int)slot), (double)visit->replicas[slot].end);
            fl_count_laggard(visit->sim, visit->nodes[slot], laggard_of(visit, (int)slot), -1);
            aim(visit, (int)slot, position, early);
        }
    }
}

bool fl_catch_up_is_done(const fl_visit *visit, int slot) {
    const fl_replica *follower = &visit->replicas[slot];
    return laggard_of(visit, slot)->to_end || follower->end == visit->replicas[follower->source].end ||
           !fl_isr_admits_early(visit, slot);
}
