#include "sim/catch_up.h"

#include "sim/bandwidth.h"
#include "sim/errand.h"
#include "sim/isr.h"
#include "sim/log.h"
#include "sim/replication.h"
#include "sim/slow.h"
#include "sim/traffic.h"

static const double one_fetch_bytes = 16 * 1024;
static const fl_time notice = 500 * FL_MILLISECOND; /* a slow follower falls behind this long before a record comes */
static const double rounding_slack = 1e-3;          /* records */

static fl_intake *intake_of(const fl_visit *visit, int slot) {
    return &visit->sim->nodes[visit->nodes[slot]].intake;
}

static fl_chase *chase_of(const fl_visit *visit, int slot) {
    return &intake_of(visit, slot)->chases.items[visit->replicas[slot].chase];
}

static double fetched_records(const fl_visit *visit, const fl_intake *intake, const fl_chase *chase) {
    return (intake->served[chase->share] + chase->own_speed * intake->clock) * visit->topic->per_byte;
}

static double position_of(const fl_visit *visit, int slot) {
    const fl_chase *chase = chase_of(visit, slot);
    double position = chase->origin + fetched_records(visit, fl_intake_now(visit->sim, intake_of(visit, slot)), chase);
    return fl_lesser(position, (double)visit->replicas[visit->replicas[slot].source].end);
}

int64_t fl_one_fetch(const fl_visit *visit, int slot) {
    if (fl_set_has(visit->state->adding & ~visit->state->isr, slot)) {
        return -1; /* It has a log to create first. */
    }
    return fl_set_has(visit->slow, slot) ? 0 : (int64_t)(one_fetch_bytes * visit->topic->per_byte);
}

/* What is the same for each follower in a batch. */
typedef struct {
    int slot;
    int8_t leader;
    bool leader_grows, may_enter_early, slow;
    fl_share share;
} course;

static course course_of(const fl_batch *batch, int slot) {
    const fl_visit *common = batch->common;
    course shared = {
        .slot = slot, .leader = batch->members->replicas[slot].source, .slow = fl_set_has(common->slow, slot)};
    shared.leader_grows = common->roles->flowing && common->roles->writer == shared.leader;
    shared.share = shared.slow                               ? FL_SHARE_NONE
                   : fl_set_has(common->state->adding, slot) ? FL_SHARE_THROTTLED
                                                             : FL_SHARE_FREE;
    return shared;
}

/* Sets the lines of a follower that is at `position`, given its share's `served` and its intake's `clock`. */
static void aim(const fl_visit *visit, course way, double served, double clock, fl_chase *chase, double position) {
    int64_t entry = way.may_enter_early ? fl_isr_entry_offset(visit, way.slot) : -1;
    bool to_end = !way.may_enter_early || entry <= visit->replicas[way.slot].end;
    double goal = (double)(to_end ? visit->replicas[way.leader].end : entry);
    float drift = to_end && way.leader_grows ? chase->traffic : 0;
    double fetched = served;
    chase->own_speed = 0;
    if (way.slow) {
        chase->own_speed = chase->traffic * (float)fl_speed_of(visit->sim, visit->nodes[way.slot], visit->index);
        drift -= chase->own_speed;
        fetched += chase->own_speed * clock;
    }
    chase->origin = position - fetched * visit->topic->per_byte;
    chase->behind = (goal - position) * visit->topic->record_size + served - drift * clock;
    chase->drift = drift;
    chase->to_end = to_end;
    chase->share = (uint8_t)way.share;
}

/* The first members of the batch that are known to have `slot` on one broker: most often, all. */
static fl_batch on_one_broker(const fl_batch *batch, int slot, int32_t *node) {
    const fl_visit *common = batch->common;
    const uint16_t *nodes = &common->sim->slot_nodes[slot];
    *node = nodes[batch->members->partition->first_slot];
    size_t count = slot == common->errand_slot ? batch->count : 1;
    return (fl_batch){common, batch->members, count, false};
}

static void enlist_with(const fl_batch *batch, course way, int32_t node) {
    fl_sim *sim = batch->common->sim;
    fl_intake *intake = &sim->nodes[node].intake;
    if (!intake->receiving) {
        fl_intake_open(sim, node);
    }
    fl_intake_now(sim, intake);
    size_t place = intake->chases.count;
    intake->chases.count += batch->count;
    while (intake->chases.capacity < intake->chases.count) {
        intake->chases.items = fl_grow(intake->chases.items, &intake->chases.capacity, sizeof(fl_chase));
    }
    fl_chase *chase = &intake->chases.items[place];
    double served = intake->served[way.share];
    double clock = intake->clock;
    double traffic = 0;
    float per_byte = (float)batch->common->topic->per_byte;
    FL_EACH_VISIT(visit, batch) {
        fl_log_skip_aged(visit, way.slot, way.leader);
        visit->replicas[way.slot].chase = (uint32_t)place++;
        chase->traffic = (float)(visit->partition->rate * visit->topic->record_size);
        chase->per_byte = per_byte;
        chase->replica = (fl_held_replica){visit->index, visit->partition->first_slot, way.slot};
        chase->sender = visit->nodes[way.leader];
        traffic += chase->traffic;
        sim->sending[chase->sender]++;
        aim(visit, way, served, clock, chase++, (double)visit->replicas[way.slot].end);
    }
    intake->traffic += traffic;
    intake->takers[way.share] += (int32_t)batch->count;
    intake->replan = sim->replan = true;
}

/* It aims at the log end as that is now; fl_catch_up_aim corrects this if the visit goes on to change anything. */
FL_EFFECT(enlist, batch, slot) {
    course way = course_of(batch, slot);
    for (fl_batch rest = *batch, part; rest.count; rest.members += part.count, rest.count -= part.count) {
        int32_t node;
        part = on_one_broker(&rest, slot, &node);
        enlist_with(&part, way, node);
    }
}

void fl_start_chasing(fl_visit *visit, int slot) {
    fl_do(visit, enlist, slot);
    visit->roles->chasing |= fl_slot_bit(slot);
    visit->aimed |= visit->roles->flowing ? fl_slot_bit(slot) : 0;
}

static void delist_from(const fl_batch *batch, int slot, fl_intake *intake) {
    fl_sim *sim = batch->common->sim;
    fl_chase *chases = intake->chases.items;
    const fl_chase *last = chases + intake->chases.count;
    double traffic = 0;
    intake->takers[chases[batch->members->replicas[slot].chase].share] -= (int32_t)batch->count;
    FL_EACH_VISIT(visit, batch) {
        fl_chase *chase = &chases[visit->replicas[slot].chase];
        traffic += chase->traffic;
        sim->sending[chase->sender]--;
        if (chase != --last) {
            *chase = *last;
            sim->replicas[chase->replica.first_slot + chase->replica.slot].chase = visit->replicas[slot].chase;
        }
    }
    intake->chases.count -= batch->count;
    intake->traffic -= traffic;
    intake->replan = sim->replan = true;
}

FL_EFFECT(delist, batch, slot) {
    for (fl_batch rest = *batch, part; rest.count; rest.members += part.count, rest.count -= part.count) {
        int32_t node;
        part = on_one_broker(&rest, slot, &node);
        delist_from(&part, slot, &batch->common->sim->nodes[node].intake);
    }
}

void fl_stop_chasing(fl_visit *visit, int slot) {
    fl_do(visit, delist, slot);
    visit->roles->chasing &= ~fl_slot_bit(slot);
}

double fl_chase_speed(const fl_visit *visit, int slot) {
    const fl_chase *chase = chase_of(visit, slot);
    return (intake_of(visit, slot)->speed[chase->share] + chase->own_speed * visit->sim->intensity) *
           visit->topic->per_byte;
}

FL_EFFECT(read_position, batch, slot) {
    FL_EACH_VISIT(visit, batch) {
        visit->replicas[slot].end = (int64_t)(position_of(visit, slot) + rounding_slack);
    }
}

void fl_catch_up_read(fl_visit *visit) {
    FL_EACH_SLOT(slot, visit->roles->chasing) {
        fl_do(visit, read_position, (int)slot);
    }
}

FL_EFFECT(aim_again, batch, slot) {
    course way = course_of(batch, slot);
    way.may_enter_early = fl_isr_admits_early(batch->common, slot);
    FL_EACH_VISIT(visit, batch) {
        fl_log_skip_aged(visit, slot, way.leader);
        double position = fl_greater(position_of(visit, slot), (double)visit->replicas[slot].end);
        fl_intake *intake = intake_of(visit, slot);
        intake->takers[chase_of(visit, slot)->share]--;
        intake->takers[way.share]++;
        intake->replan = true;
        aim(visit, way, intake->served[way.share], intake->clock, chase_of(visit, slot), position);
    }
    batch->common->sim->replan = true;
}

void fl_catch_up_aim(fl_visit *visit) {
    /* Only a partition that is visited alone has a slow replica. */
    FL_EACH_SLOT(slot, visit->roles->trailing & visit->slow) {
        if (!visit->roles->flowing || visit->partition->rate == 0 ||
            visit->replicas[slot].source != visit->roles->writer) {
            continue;
        }
        /* It lacks nothing until a record comes. */
        fl_time quiet_for = fl_until_next_record(visit);
        if (quiet_for > 2 * notice) {
            fl_visit_wake(visit, visit->sim->now + quiet_for - notice, (int)slot);
            visit->roles->watched = true;
        } else {
            fl_stop_following(visit, (int)slot);
            fl_start_chasing(visit, (int)slot);
            visit->roles->watermark = fl_watermark_of(visit, visit->roles->writer);
        }
    }
    FL_EACH_SLOT(slot, visit->roles->chasing) {
        if (!fl_set_has(visit->aimed, (int)slot) || fl_isr_admits_early(visit, (int)slot)) {
            fl_do(visit, aim_again, (int)slot);
        }
    }
}

FL_QUESTION(is_at_end, batch, slot) {
    fl_answers answers = 0;
    FL_EACH_VISIT(visit, batch) {
        const fl_replica *follower = &visit->replicas[slot];
        bool at_end = follower->end == visit->replicas[follower->source].end;
        answers |= at_end || chase_of(visit, slot)->to_end ? FL_YES(visit, batch) : 0;
    }
    return answers;
}

static void arrive(fl_visit *visit, int slot, int variant) {
    (void)variant;
    if (!fl_isr_admits_early(visit, slot) || fl_ask(visit, is_at_end, slot)) {
        fl_start_trailing(visit, slot);
    }
}

void fl_catch_up_arrive(fl_sim *sim, int32_t node) {
    fl_intake *intake = &sim->nodes[node].intake;
    float elapsed = (float)(sim->now - intake->planned_at);
    fl_held_replica *due = sim->due;
    /* From the back, because a follower that leaves the list is replaced by the last. */
    const fl_chase *chases = intake->chases.items;
    for (size_t i = intake->chases.count; i-- > 0;) {
        if (chases[i].time_left <= elapsed) {
            *due++ = chases[i].replica;
        }
    }
    intake->replan = sim->replan = true;
    fl_run_errand(sim, sim->due, (size_t)(due - sim->due),
                  (fl_errand){.rules = arrive, .one_broker = true, .joins_isr = true});
}
