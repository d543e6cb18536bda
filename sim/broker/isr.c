#include "sim/broker/isr.h"

#include "sim/broker/alter_channel.h"
#include "sim/broker/backoff.h"
#include "sim/broker/high_watermark.h"
#include "sim/metadata/commit.h"
#include "sim/metadata/min_isr.h"
#include "sim/state/arrivals.h"

/* A zombie's proposals would all be refused, and change nothing that it does. */
static bool may_propose(const fl_visit *visit) {
    int8_t leader = visit->state->leader;
    return fl_set_has(visit->roles->leading, leader) && !visit->roles->proposed_isr &&
           fl_view(visit, leader)->leader_epoch == visit->state->leader_epoch;
}

static void commit(fl_visit *visit, fl_slot_set leaving, int joining) {
    fl_proposal proposal = {.leaving = leaving, .joining = (int8_t)joining, .from_leader = true};
    fl_change_partition(visit, &proposal, leaving ? FL_REASON_LAGGING : FL_REASON_CAUGHT_UP,
                        leaving ? __builtin_ctz(leaving) : joining);
}

static bool is_in_touch(const fl_visit *visit) {
    return visit->sim->controller != FL_NO_NODE && !fl_set_has(visit->stale, visit->state->leader);
}

/* Partition.submitAlterPartition */
static void propose(fl_visit *visit, fl_slot_set leaving, int joining) {
    int8_t leader = visit->state->leader;
    fl_alter_channel_send(visit->sim, visit->nodes[leader]);
    if (is_in_touch(visit) && !fl_alter_channel_is_held(visit->sim, visit->nodes[leader])) {
        commit(visit, leaving, joining);
    } else {
        visit->roles->proposed_isr = (fl_view(visit, leader)->isr & ~leaving) | fl_slot_bit(joining);
        visit->sim->nodes[visit->nodes[leader]].has_proposals = true;
        fl_notes(visit)->proposed_at = visit->sim->now;
    }
}

void fl_isr_resubmit(fl_visit *visit, int leader) {
    const fl_partition_state *state = visit->state;
    fl_slot_set isr = visit->roles->proposed_isr;
    if (!isr || leader != state->leader ||
        (!fl_set_has(visit->outdated, leader) && fl_alter_channel_is_held(visit->sim, visit->nodes[leader]))) {
        return;
    }
    visit->roles->proposed_isr = 0;
    fl_slot_set eligible = visit->usable;
    FL_EACH_SLOT(slot, fl_has_rule(visit->sim->rules, FL_RULE_BROKER_EPOCHS) ? isr & ~state->isr : 0) {
        if (visit->sim->nodes[visit->nodes[slot]].up_at > fl_notes(visit)->proposed_at) {
            eligible &= ~fl_slot_bit((int)slot);
        }
    }
    if (fl_check_alter(state, fl_view(visit, leader), isr, eligible) == FL_ALTER_OK) {
        fl_slot_set joining = isr & ~state->isr;
        commit(visit, state->isr & ~isr, joining ? __builtin_ctz(joining) : FL_NO_SLOT);
    }
}

FL_RARE void fl_isr_resend(fl_visit *visit) {
    int32_t node = visit->nodes[visit->state->leader];
    if (visit->sim->nodes[node].alter_fails_at <= fl_notes(visit)->proposed_at) {
        return;
    }
    if (is_in_touch(visit)) {
        fl_isr_resubmit(visit, visit->state->leader);
    } else {
        visit->sim->nodes[node].has_proposals = true;
    }
}

/* Which of several followers fetches first is a race. */
static int first_to_fetch(const fl_visit *visit, fl_slot_set ready) {
    for (uint32_t rivals = (uint32_t)fl_set_size(ready) - 1; rivals; rivals--, ready &= ready - 1) {
        uint64_t key =
            fl_partition_key(visit->sim, visit->index) + ((uint32_t)(visit->state->partition_epoch + 1) << 4 | rivals);
        if (fl_race(visit->sim, key, rivals + 1) == 0) {
            break;
        }
    }
    return __builtin_ctz(ready);
}

bool fl_isr_expand(fl_visit *visit) {
    const fl_partition_state *state = visit->state;
    fl_slot_set outside = fl_following(visit) & visit->usable & ~state->isr;
    if (!outside || !may_propose(visit)) {
        return false;
    }
    outside = fl_followers_of(visit, state->leader, outside & ~fl_view(visit, state->leader)->isr);
    fl_slot_set ready = outside & visit->roles->caught_up;
    FL_EACH_SLOT(slot, outside & visit->roles->catching_up) {
        if (visit->replicas[slot].end >= fl_isr_entry_offset(visit, (int)slot) &&
            fl_isr_admits_early(visit, (int)slot)) {
            ready |= fl_slot_bit((int)slot);
        }
    }
    /* A fraction of a second matters only in an outage or a race: with another follower, or with the end of an old
     * session. A new leader takes longer. */
    fl_slot_set missing = state->assigned & ~state->isr;
    if (ready && (missing & (missing - 1) || ready & ~visit->serving || visit->elected || visit->waited ||
                  visit->roles->status)) {
        ready = fl_fetched_since_admission(visit, ready);
    }
    if (!ready) {
        return false;
    }
    int32_t epoch = state->leader_epoch;
    fl_slot_set adding = state->adding;
    propose(visit, 0, first_to_fetch(visit, ready));
    if (state->leader_epoch != epoch) {
        fl_back_off_if_throttled(visit, adding & ~state->adding);
    }
    return state->leader_epoch != epoch || outside & (outside - 1);
}

static fl_slot_set not_keeping_up(const fl_visit *visit) {
    int8_t leader = visit->state->leader;
    if (!fl_set_has(visit->roles->leading, leader)) {
        return 0;
    }
    fl_slot_set late = fl_view(visit, leader)->isr & ~fl_slot_bit(leader);
    late &= ~fl_followers_of(visit, leader, visit->roles->caught_up);
    return late && may_propose(visit) ? late : 0;
}

/* Whether the leader appends what the producer sends, even if it cannot acknowledge it. */
static bool takes_appends(const fl_visit *visit) {
    int8_t leader = visit->state->leader;
    return visit->roles->target == leader && !fl_set_has(visit->no_producer, leader) &&
           !fl_refuses_writes(fl_view(visit, leader), &visit->topic->config, visit->sim->rules);
}

/* Keyless records go elsewhere only once some have queued for this partition. */
static bool is_passed_over(const fl_visit *visit) {
    return !visit->roles->flowing && visit->partition->rate > 0 &&
           (visit->topic->slope[false] == 0 || visit->topic->diverted_until > visit->partition->unwritable_since);
}

static bool is_behind(const fl_visit *visit, int slot) {
    const fl_partition *partition = visit->partition;
    return !fl_is_at_log_end(visit, slot) ||
           (takes_appends(visit) && ((int64_t)fl_arrived(visit) > partition->sent || is_passed_over(visit)));
}

/* ReplicaManager's isr-expiration task runs every half of replica.lag.time.max.ms. */
static fl_time next_check(const fl_visit *visit, fl_time after) {
    const fl_sim *sim = visit->sim;
    fl_time period = fl_max(fl_from_ms(sim->config.replica_lag_time_max_ms) / 2, 1);
    return fl_tick_after(sim->nodes[visit->nodes[visit->state->leader]].up_at, period, after);
}

/* Partition.isFollowerOutOfSync */
static bool is_out_of_sync(const fl_visit *visit, int slot) {
    return fl_lag_deadline(visit, slot) < visit->sim->now && is_behind(visit, slot);
}

void fl_isr_shrink(fl_visit *visit) {
    fl_time now = visit->sim->now;
    fl_slot_set leaving = 0;
    FL_EACH_SLOT(slot, not_keeping_up(visit)) {
        leaving |= (fl_slot_set)(is_out_of_sync(visit, (int)slot) << slot);
    }
    if (leaving && next_check(visit, now - 1) == now) {
        propose(visit, leaving, FL_NO_SLOT);
    }
}

FL_RARE static fl_time next_removal(const fl_visit *visit, int slot) {
    const fl_sim *sim = visit->sim;
    if (is_behind(visit, slot)) {
        return next_check(visit, sim->now);
    }
    if (!takes_appends(visit) || visit->partition->rate == 0) {
        return FL_NEVER;
    }
    fl_time wait = fl_until_next_record(visit);
    return wait == FL_NEVER ? FL_NEVER : next_check(visit, sim->now + wait);
}

void fl_isr_schedule_shrink(const fl_visit *visit) {
    int8_t leader = visit->state->leader;
    if (visit->roles->proposed_isr && fl_alter_channel_is_held(visit->sim, visit->nodes[leader])) {
        fl_visit_wake(visit, fl_alter_channel_next_try(visit->sim, visit->nodes[leader]), leader);
    }
    FL_EACH_SLOT(slot, not_keeping_up(visit) | visit->lingering) {
        fl_time deadline = fl_lag_deadline(visit, (int)slot);
        /* One that has stopped is usually fenced first, so the check after its deadline is not worth finding yet. */
        bool crawls = fl_set_has(visit->roles->catching_up & ~visit->lingering, (int)slot);
        fl_visit_wake(visit,
                      deadline <= visit->sim->now ? next_removal(visit, (int)slot)
                      : crawls                    ? next_check(visit, deadline)
                                                  : deadline,
                      (int)slot);
    }
}
