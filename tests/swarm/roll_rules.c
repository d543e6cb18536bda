/* roll_rules.c: a rolling restart keeps its order, and waits for its gate and for the ISR, but no longer than it must.
 */
#include "faults/turnover.h"
#include "tests/swarm/watch.h"

static const fl_time longest_notice = FL_SECOND;

static const fl_deadline gate = {"a roll waits at its gate", FL_NO_PARTITION, FL_NO_NODE};
static const fl_deadline rejoin = {"a roll waits for the last batch to rejoin", FL_NO_PARTITION, FL_NO_NODE};
static const fl_deadline patience = {"a roll gives up in its own time", FL_NO_PARTITION, FL_NO_NODE};

/* The slots of a batch's brokers; none if the roll ignores the topic. */
static fl_slot_set slots_of(const fl_fault *roll, int32_t batch, const fl_visit *now) {
    fl_slot_set slots = 0;
    FL_EACH_SLOT(slot, fl_all_slots(now)) {
        slots |= roll->rolling_restart.batch_of[fl_original_of(now->sim->cluster, now->nodes[slot])] == batch
                     ? fl_slot_bit((int)slot)
                     : 0;
    }
    return roll->rolling_restart.ignored && roll->rolling_restart.ignored[now->partition->topic] ? 0 : slots;
}

static bool can_spare(const fl_picture *picture, const fl_fault *roll, int32_t batch) {
    for (int32_t index = 0; index < picture->sim->cluster->partition_count; index++) {
        const fl_visit *now = &picture->partitions[index];
        fl_slot_set stopping = slots_of(roll, batch, now) & now->state->isr;
        if (stopping && now->state->leader != FL_NO_SLOT &&
            fl_set_size(now->state->isr & ~stopping) < fl_copies_needed(now, now->state)) {
            return false;
        }
    }
    return true;
}

static bool has_rejoined(const fl_picture *picture, const fl_fault *roll, int32_t batch) {
    for (int32_t node = 0; node < picture->sim->cluster->node_count; node++) {
        const fl_broker *broker = &picture->sim->nodes[fl_incumbent(picture->sim, node)];
        if (roll->rolling_restart.batch_of[node] == batch && broker->phase != FL_SERVING && !broker->absent) {
            return false;
        }
    }
    for (int32_t index = 0; index < picture->sim->cluster->partition_count; index++) {
        const fl_visit *now = &picture->partitions[index];
        if (slots_of(roll, batch, now) & now->state->assigned & ~now->state->isr) {
            return false;
        }
    }
    return true;
}

void fl_roll_pass_time(fl_watch *watch, int32_t fault) {
    const fl_fault *roll = &watch->policy->faults[fault];
    fl_roll_watch *seen = &watch->rolls[fault];
    fl_wait_at_most(watch, gate, &seen->let_through, seen->blocked && can_spare(&watch->before, roll, seen->batches),
                    0);
    bool rejoined = seen->rejoining && has_rejoined(&watch->before, roll, seen->batches - 1);
    fl_wait_at_most(watch, rejoin, &seen->rejoined, rejoined, roll->rolling_restart.delay + longest_notice);
    seen->first_rejoined_at = MIN(seen->first_rejoined_at, rejoined ? seen->rejoined.began : FL_NEVER);
    fl_time down = seen->blocked ? 0 : fl_quantile(&roll->duration, 1 - 1e-9);
    fl_wait_at_most(watch, patience, &seen->held, seen->blocked || seen->rejoining,
                    seen->first_rejoined_at == FL_NEVER ? down + roll->rolling_restart.give_up : FL_NEVER);
}

/* A roll passes by brokers that have yet to be added, or have been removed. */
static void pass_absent(const fl_watch *watch, const fl_fault *roll, fl_roll_watch *seen, int32_t next) {
    for (; seen->stopped < roll->target.member_count; seen->stopped++) {
        int32_t node = roll->target.members[seen->stopped];
        if (fl_incumbent(watch->live, node) == next ||
            (fl_is_present(watch->live, node) && !watch->policy->cluster.nodes[node].absent)) {
            return;
        }
    }
}

void fl_roll_note_event(fl_watch *watch, const fl_event *event) {
    const fl_fault *roll = &watch->policy->faults[event->fault];
    fl_roll_watch *seen = &watch->rolls[event->fault];
    if (event->kind == FL_EVENT_FAULT || event->kind == FL_EVENT_ROLL_DONE) {
        pass_absent(watch, roll, seen, event->node);
    }
    if (event->kind == FL_EVENT_FAULT || event->kind == FL_EVENT_ROLL_BLOCKED) {
        seen->batches = roll->rolling_restart.batch_of[fl_original_of(&watch->policy->cluster, event->node)];
    }
    if (event->kind == FL_EVENT_FAULT) {
        FL_REQUIRE(seen->stopped < roll->target.member_count &&
                       fl_incumbent(watch->live, roll->target.members[seen->stopped]) == event->node,
                   watch, FL_NO_PARTITION, "a roll keeps its order", "not in place %d", seen->stopped);
        seen->stopped++;
    }
    seen->news = event->kind;
    seen->has_news = true;
}

void fl_roll_follow_step(fl_watch *watch, int32_t fault) {
    const fl_fault *roll = &watch->policy->faults[fault];
    fl_roll_watch *seen = &watch->rolls[fault];
    fl_event_kind news = seen->news;
    if (!seen->has_news) {
        return;
    }
    if (news == FL_EVENT_ROLL_ABANDONED) {
        fl_wait_at_least(watch, patience, seen->held, roll->rolling_restart.give_up);
    } else if (seen->rejoining) {
        fl_wait_at_least(watch, rejoin, fl_wait_from(seen->first_rejoined_at), roll->rolling_restart.delay);
    }
    if (news == FL_EVENT_FAULT || news == FL_EVENT_ROLL_BLOCKED) {
        bool may_go = !roll->rolling_restart.gated || can_spare(&watch->before, roll, seen->batches);
        FL_REQUIRE(may_go == (news == FL_EVENT_FAULT), watch, FL_NO_PARTITION, gate.rule, "batch %d %s", seen->batches,
                   may_go ? "was held back" : "went");
    }
    FL_REQUIRE(news != FL_EVENT_ROLL_DONE || seen->stopped == roll->target.member_count, watch, FL_NO_PARTITION,
               "a roll keeps its order", "it ended after %d nodes", seen->stopped);
    bool over = news == FL_EVENT_ROLL_DONE || news == FL_EVENT_ROLL_ABANDONED;
    *seen = (fl_roll_watch){.stopped = over ? 0 : seen->stopped,
                            .batches = over ? 0 : seen->batches + (news == FL_EVENT_FAULT),
                            .blocked = news == FL_EVENT_ROLL_BLOCKED,
                            .rejoining = news == FL_EVENT_FAULT && roll->rolling_restart.wait_for_isr,
                            .first_rejoined_at = FL_NEVER,
                            .let_through = fl_wait_from(watch->now),
                            .rejoined = fl_wait_from(watch->now),
                            .held = fl_wait_from(watch->now)};
}
