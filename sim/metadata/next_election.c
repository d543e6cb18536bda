#include "sim/metadata/next_election.h"

static const fl_time zookeeper_first_rebalance = 5 * FL_SECOND;

void fl_note_leaderless(const fl_visit *visit) {
    fl_sim *sim = visit->sim;
    if (visit->state->leader != FL_NO_SLOT) {
        sim->election_pending &= --sim->leaderless > 0;
        return;
    }
    /* One operator answers for all the partitions of an outage, as promptly under any policy. */
    if (sim->leaderless++ == 0) {
        sim->operator_draw =
            fl_uniform(sim->stream, FL_DRAW_OPERATOR, (uint64_t)sim->cause.fault, (uint64_t)(sim->now / FL_HOUR));
    }
    fl_notes(visit)->leaderless_at = sim->now;
    fl_notes(visit)->force_at =
        sim->now + fl_max(fl_quantile(&visit->topic->config.operator_delay, sim->operator_draw), 1);
}

static bool rebalances(const fl_sim *sim) {
    return sim->config.auto_leader_rebalance_enable && fl_has_rule(sim->rules, FL_RULE_REBALANCE);
}

static void schedule_rebalance(fl_sim *sim) {
    if (sim->controller != FL_NO_NODE && fl_timers_due(&sim->timers, FL_TIMER_REBALANCE) == FL_NEVER) {
        int64_t seconds = fl_min(sim->config.leader_imbalance_check_interval_seconds, FL_DURATION_MAX / FL_SECOND);
        fl_time period = fl_max(seconds, 1) * FL_SECOND;
        fl_schedule(sim, FL_TIMER_REBALANCE,
                    fl_tick_after(sim->rebalance_origin, period, fl_max(sim->now, sim->rebalance_origin - 1)));
    }
}

void fl_note_candidate(fl_sim *sim) {
    fl_time period = fl_max(fl_from_ms(sim->config.unclean_leader_election_interval_ms), 1);
    bool at_once = sim->cluster->mode == FL_ZOOKEEPER;
    sim->election_pending = true;
    if (sim->controller == FL_NO_NODE) {
        return;
    }
    fl_schedule_by(sim, FL_TIMER_UNCLEAN, at_once ? sim->now : fl_tick_after(sim->activated_at, period, sim->now));
    if (rebalances(sim) && !at_once) {
        schedule_rebalance(sim);
    }
}

void fl_note_imbalance(fl_sim *sim, int32_t more) {
    /* A balance that lasts no time depends on the order of partitions, and does not count. */
    if (sim->off_preferred == 0 && sim->balanced_at != sim->now && !fl_has_rule(sim->rules, FL_RULE_PERIODIC_TASKS)) {
        sim->rebalance_origin = sim->now;
    }
    sim->off_preferred += more;
    sim->balanced_at = sim->off_preferred ? sim->balanced_at : sim->now;
}

bool fl_prefers_another(const fl_visit *visit) {
    const fl_partition_state *state = visit->state;
    int preferred = fl_list_first(state->replicas);
    return state->leader != preferred && fl_set_has(state->isr & visit->usable, preferred);
}

void fl_await_election(const fl_visit *visit) {
    fl_sim *sim = visit->sim;
    if (visit->state->leader == FL_NO_SLOT) {
        fl_time force_at = fl_notes(visit)->force_at;
        fl_visit_wake(visit, force_at > sim->now ? force_at : FL_NEVER, 0);
    } else if (fl_prefers_another(visit) && rebalances(sim)) {
        if (!visit->partition->imbalanced) {
            visit->partition->imbalanced = true;
            *FL_PUSH(sim->imbalanced) =
                (fl_held_replica){visit->index, visit->partition->first_slot, fl_list_first(visit->state->replicas)};
        }
        schedule_rebalance(sim);
    }
}

void fl_resume_election_timers(fl_sim *sim, bool fresh) {
    if (fresh) {
        sim->rebalance_origin = sim->now + (sim->cluster->mode == FL_ZOOKEEPER ? zookeeper_first_rebalance : 0);
    }
    if (sim->imbalanced.count) {
        schedule_rebalance(sim);
    }
    if (sim->election_pending) {
        fl_note_candidate(sim);
    }
}
