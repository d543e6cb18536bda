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
    return fl_intake_now(visit->sim, visit->nodes[slot]);
}

static fl_chase *chase_in(const fl_intake *intake, const fl_visit *visit, int slot) {
    return &intake->chases.items[visit->replicas[slot].chase];
}

static double fetched_bytes(const fl_intake *intake, const fl_chase *chase) {
    return intake->served[chase->share] + chase->own_speed * intake->clock;
}

static double position_of(const fl_visit *visit, const fl_intake *intake, const fl_chase *chase) {
    return chase->origin + fetched_bytes(intake, chase) * visit->topic->per_byte;
}

bool fl_within_one_fetch(const fl_visit *visit, int slot, int leader) {
    int64_t gap = visit->replicas[leader].end - visit->replicas[slot].end;
    return (double)gap * visit->topic->record_size <= (fl_set_has(visit->slow, slot) ? 0 : one_fetch_bytes);
}

FL_EFFECT enlist(const fl_batch *batch, int slot) {
    fl_sim *sim = batch->common->sim;
    FL_EACH_VISIT(visit, batch) {
        fl_replica *follower = &visit->replicas[slot];
        fl_intake *intake = &sim->nodes[visit->nodes[slot]].intake;
        if (!intake->receiving) {
            fl_intake_open(sim, visit->nodes[slot]);
        }
        uint16_t sender = visit->nodes[follower->source];
        follower->chase = (uint32_t)intake->chases.count;
        fl_chase *chase = FL_PUSH(intake->chases);
        *chase = (fl_chase){.origin = (double)follower->end,
                            .traffic = (float)(visit->partition->rate * visit->topic->record_size),
                            .per_byte = (float)visit->topic->per_byte,
                            .replica = {visit->index, visit->partition->first_slot, slot},
                            .sender = sender,
                            .share = FL_SHARE_NONE};
        intake->takers[FL_SHARE_NONE]++;
        intake->traffic += chase->traffic;
        sim->senders += sim->nodes[sender].sending++ == 0;
    }
}

void fl_start_chasing(fl_visit *visit, int slot) {
    fl_do(visit, enlist, slot);
    visit->roles->chasing |= fl_slot_bit(slot);
}

FL_EFFECT delist(const fl_batch *batch, int slot) {
    fl_sim *sim = batch->common->sim;
    FL_EACH_VISIT(visit, batch) {
        fl_intake *intake = &sim->nodes[visit->nodes[slot]].intake;
        fl_chase *chase = chase_in(intake, visit, slot);
        intake->replan = true;
        intake->takers[chase->share]--;
        intake->traffic -= chase->traffic;
        sim->senders -= --sim->nodes[chase->sender].sending == 0;
        const fl_chase *last = &intake->chases.items[--intake->chases.count];
        if (chase != last) {
            *chase = *last;
            sim->replicas[chase->replica.first_slot + chase->replica.slot].chase = visit->replicas[slot].chase;
        }
    }
    sim->replan = true;
}

void fl_stop_chasing(fl_visit *visit, int slot) {
    fl_do(visit, delist, slot);
    visit->roles->chasing &= ~fl_slot_bit(slot);
}

double fl_chase_speed(const fl_visit *visit, int slot) {
    const fl_intake *intake = intake_of(visit, slot);
    const fl_chase *chase = chase_in(intake, visit, slot);
    return (intake->speed[chase->share] + chase->own_speed * visit->sim->intensity) / visit->topic->record_size;
}

FL_EFFECT read_position(const fl_batch *batch, int slot) {
    FL_EACH_VISIT(visit, batch) {
        const fl_intake *intake = intake_of(visit, slot);
        fl_replica *follower = &visit->replicas[slot];
        double position = position_of(visit, intake, chase_in(intake, visit, slot)) + rounding_slack;
        follower->end = (int64_t)fl_lesser(position, (double)visit->replicas[follower->source].end);
    }
}

void fl_catch_up_read(fl_visit *visit) {
    FL_EACH_SLOT(slot, visit->roles->chasing) {
        fl_do(visit, read_position, (int)slot);
    }
}

static bool has_growing_source(const fl_visit *visit, int slot) {
    const fl_partition *partition = visit->partition;
    return visit->roles->flowing && partition->rate > 0 && visit->replicas[slot].source == visit->roles->writer;
}

static void aim(const fl_visit *visit, int slot, bool may_enter_early) {
    const fl_replica *follower = &visit->replicas[slot];
    fl_log_skip_aged(visit, slot, follower->source);
    fl_intake *intake = intake_of(visit, slot);
    fl_chase *chase = chase_in(intake, visit, slot);
    double end = (double)visit->replicas[follower->source].end;
    double position = fl_lesser(fl_greater(position_of(visit, intake, chase), (double)follower->end), end);
    chase->to_end = !may_enter_early || fl_isr_entry_offset(visit, slot) <= follower->end;
    double goal = chase->to_end ? end : (double)fl_isr_entry_offset(visit, slot);

    intake->takers[chase->share]--;
    chase->share = fl_set_has(visit->state->adding, slot) ? FL_SHARE_THROTTLED : FL_SHARE_FREE;
    chase->own_speed = 0;
    if (fl_set_has(visit->slow, slot)) {
        chase->share = FL_SHARE_NONE;
        chase->own_speed = chase->traffic * (float)fl_speed_of(visit->sim, visit->nodes[slot], visit->index);
    }
    intake->takers[chase->share]++;
    chase->drift = (chase->to_end && has_growing_source(visit, slot) ? chase->traffic : 0) - chase->own_speed;
    chase->origin = position - fetched_bytes(intake, chase) * visit->topic->per_byte;
    chase->behind =
        (goal - position) * visit->topic->record_size + intake->served[chase->share] - chase->drift * intake->clock;
    intake->replan = visit->sim->replan = true;
}

FL_EFFECT aim_at_end(const fl_batch *batch, int slot) {
    FL_EACH_VISIT(visit, batch) {
        aim(visit, slot, false);
    }
}

FL_EFFECT aim_at_entry(const fl_batch *batch, int slot) {
    FL_EACH_VISIT(visit, batch) {
        aim(visit, slot, true);
    }
}

void fl_catch_up_aim(fl_visit *visit) {
    FL_EACH_SLOT(slot, visit->roles->trailing & visit->slow) {
        if (has_growing_source(visit, (int)slot)) {
            fl_stop_following(visit, (int)slot);
            fl_start_chasing(visit, (int)slot);
            visit->roles->watermark = fl_watermark_of(visit, visit->roles->writer);
        }
    }
    FL_EACH_SLOT(slot, visit->roles->chasing) {
        fl_do(visit, fl_isr_admits_early(visit, (int)slot) ? aim_at_entry : aim_at_end, (int)slot);
    }
}

FL_QUESTION is_at_end(const fl_batch *batch, int slot) {
    fl_answers answers = 0;
    FL_EACH_VISIT(visit, batch) {
        const fl_replica *follower = &visit->replicas[slot];
        bool at_end = follower->end == visit->replicas[follower->source].end;
        answers |= at_end || chase_in(intake_of(visit, slot), visit, slot)->to_end ? FL_YES(visit) : 0;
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
    fl_intake *intake = fl_intake_now(sim, node);
    float elapsed = (float)(sim->now - intake->planned_at);
    sim->due.count = 0;
    /* From the back, because a follower that leaves the list is replaced by the last. */
    for (size_t i = intake->chases.count; i-- > 0;) {
        const fl_chase *chase = &intake->chases.items[i];
        if (chase->time_left <= elapsed) {
            *FL_PUSH(sim->due) = chase->replica;
        }
    }
    intake->replan = sim->replan = true;
    fl_run_errand(sim, sim->due.items, sim->due.count, (fl_errand){arrive, 0});
}
