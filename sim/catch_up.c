#include "sim/catch_up.h"

#include "sim/bandwidth.h"
#include "sim/isr.h"
#include "sim/log.h"
#include "sim/replication.h"
#include "sim/routine.h"
#include "sim/slow.h"

static const double one_fetch_bytes = 16 * 1024;
static const double rounding_slack = 1e-3; /* records */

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

bool fl_within_one_fetch(const fl_visit *visit, int slot, int leader) {
    if (fl_set_has(visit->state->adding & ~visit->state->isr, slot)) {
        return false; /* It has a log to create first. */
    }
    int64_t gap = visit->replicas[leader].end - visit->replicas[slot].end;
    return (double)gap * visit->topic->record_size <= (fl_set_has(visit->slow, slot) ? 0 : one_fetch_bytes);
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

/* Sets the lines of a follower that is at `position` and takes no share yet. */
static void aim(const fl_visit *visit, course way, fl_intake *intake, fl_chase *chase, double position) {
    int64_t entry = way.may_enter_early ? fl_isr_entry_offset(visit, way.slot) : -1;
    bool to_end = entry <= visit->replicas[way.slot].end;
    double goal = (double)(to_end ? visit->replicas[way.leader].end : entry);
    float own_speed =
        way.slow ? chase->traffic * (float)fl_speed_of(visit->sim, visit->nodes[way.slot], visit->index) : 0;
    float drift = (to_end && way.leader_grows ? chase->traffic : 0) - own_speed;
    double served = intake->served[way.share];
    chase->origin = position - (served + own_speed * intake->clock) * visit->topic->per_byte;
    chase->behind = (goal - position) * visit->topic->record_size + served - drift * intake->clock;
    chase->own_speed = own_speed;
    chase->drift = drift;
    chase->to_end = to_end;
    chase->share = (uint8_t)way.share;
    intake->takers[way.share]++;
    intake->replan = true;
}

/* It aims at the log end as that is now; fl_catch_up_aim corrects this if the visit goes on to change anything. */
FL_EFFECT enlist(const fl_batch *batch, int slot) {
    fl_sim *sim = batch->common->sim;
    course way = course_of(batch, slot);
    FL_EACH_VISIT(visit, batch) {
        fl_log_skip_aged(visit, slot, way.leader);
        fl_intake *intake = intake_of(visit, slot);
        if (!intake->receiving) {
            fl_intake_open(sim, visit->nodes[slot]);
        }
        visit->replicas[slot].chase = (uint32_t)intake->chases.count;
        fl_chase *chase = FL_PUSH(intake->chases);
        chase->traffic = (float)(visit->partition->rate * visit->topic->record_size);
        chase->per_byte = (float)visit->topic->per_byte;
        chase->replica = (fl_held_replica){visit->index, visit->partition->first_slot, slot};
        chase->sender = visit->nodes[way.leader];
        intake->traffic += chase->traffic;
        sim->nodes[chase->sender].sending++;
        aim(visit, way, fl_intake_now(sim, intake), chase, (double)visit->replicas[slot].end);
    }
    sim->replan = true;
}

void fl_start_chasing(fl_visit *visit, int slot) {
    fl_do(visit, enlist, slot);
    visit->roles->chasing |= fl_slot_bit(slot);
    visit->aimed |= visit->roles->flowing ? fl_slot_bit(slot) : 0;
}

FL_EFFECT delist(const fl_batch *batch, int slot) {
    fl_sim *sim = batch->common->sim;
    FL_EACH_VISIT(visit, batch) {
        fl_intake *intake = intake_of(visit, slot);
        fl_chase *chase = chase_of(visit, slot);
        intake->takers[chase->share]--;
        intake->traffic -= chase->traffic;
        sim->nodes[chase->sender].sending--;
        const fl_chase *last = &intake->chases.items[--intake->chases.count];
        if (chase != last) {
            *chase = *last;
            sim->replicas[chase->replica.first_slot + chase->replica.slot].chase = visit->replicas[slot].chase;
        }
        intake->replan = true;
    }
    sim->replan = true;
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

FL_EFFECT read_position(const fl_batch *batch, int slot) {
    FL_EACH_VISIT(visit, batch) {
        visit->replicas[slot].end = (int64_t)(position_of(visit, slot) + rounding_slack);
    }
}

void fl_catch_up_read(fl_visit *visit) {
    FL_EACH_SLOT(slot, visit->roles->chasing) {
        fl_do(visit, read_position, (int)slot);
    }
}

FL_EFFECT aim_again(const fl_batch *batch, int slot) {
    course way = course_of(batch, slot);
    way.may_enter_early = fl_isr_admits_early(batch->common, slot);
    FL_EACH_VISIT(visit, batch) {
        fl_log_skip_aged(visit, slot, way.leader);
        double position = fl_greater(position_of(visit, slot), (double)visit->replicas[slot].end);
        intake_of(visit, slot)->takers[chase_of(visit, slot)->share]--;
        aim(visit, way, intake_of(visit, slot), chase_of(visit, slot), position);
    }
    batch->common->sim->replan = true;
}

void fl_catch_up_aim(fl_visit *visit) {
    /* Only a partition that is visited alone has a slow replica. */
    FL_EACH_SLOT(slot, visit->roles->trailing & visit->slow) {
        if (visit->roles->flowing && visit->partition->rate > 0 &&
            visit->replicas[slot].source == visit->roles->writer) {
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

FL_QUESTION is_at_end(const fl_batch *batch, int slot) {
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
    fl_run_errand(sim, sim->due, (size_t)(due - sim->due), (fl_errand){.rules = arrive, .joins_isr = true});
}
