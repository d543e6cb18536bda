#include "sim/elections.h"

#include "sim/commit.h"
#include "sim/errand.h"

static const fl_time zookeeper_first_rebalance = 5 * FL_SECOND;

FL_QUESTION(operator_is_due, batch, unused) {
    (void)unused;
    fl_answers answers = 0;
    FL_EACH_VISIT(visit, batch) {
        answers |= visit->sim->now >= fl_notes(visit)->force_at ? FL_YES(visit, batch) : 0;
    }
    return answers;
}

static void elect(fl_visit *visit, fl_election election, fl_reason reason, int slot) {
    fl_proposal proposal = {.joining = FL_NO_SLOT, .election = election};
    fl_commit(visit, &proposal, reason, slot);
}

void fl_elect_for_leaderless(fl_visit *visit, fl_reason reason, int slot) {
    elect(visit, fl_ask(visit, operator_is_due, 0) ? FL_ELECT_FORCED : FL_ELECT_IF_NEEDED, reason, slot);
}

void fl_elect_if_overdue(fl_visit *visit) {
    if (visit->state->leader == FL_NO_SLOT && visit->sim->controller != FL_NO_NODE &&
        fl_ask(visit, operator_is_due, 0)) {
        elect(visit, FL_ELECT_FORCED, FL_REASON_OPERATOR, FL_NO_SLOT);
    }
}

/* The occasions on which every partition without a leader is looked at. */
enum { ON_UNFENCE, ON_UNCLEAN_TASK, ON_REBALANCE, ON_FAILOVER };

static void elect_on(fl_visit *visit, int slot, int occasion) {
    if (occasion == ON_UNFENCE) {
        fl_elect_for_leaderless(visit, FL_REASON_UNFENCED, slot);
    } else if (occasion == ON_REBALANCE) {
        elect(visit, FL_ELECT_PREFERRED, FL_REASON_PREFERRED, slot);
    } else if (occasion == ON_FAILOVER) {
        fl_elect_if_overdue(visit);
    } else if (visit->topic->policy.unclean || visit->topic->policy.recovery != FL_RECOVERY_NONE ||
               visit->sim->cluster->mode == FL_ZOOKEEPER) {
        fl_elect_for_leaderless(visit, FL_REASON_CONFIG, slot);
    }
}

static void visit_leaderless(fl_sim *sim, int occasion) {
    size_t count = 0;
    for (int32_t index = 0; count < (size_t)sim->leaderless; index++) {
        const fl_partition *partition = &sim->partitions[index];
        if (partition->state.leader == FL_NO_SLOT) {
            sim->due[count++] = (fl_held_replica){index, partition->first_slot, FL_NO_SLOT};
        }
    }
    fl_run_errand(sim, sim->due, count, (fl_errand){.rules = elect_on, .variant = occasion});
}

void fl_elect_all_leaderless(fl_sim *sim) {
    sim->election_pending = false;
    visit_leaderless(sim, ON_UNFENCE);
}

void fl_run_unclean_task(fl_sim *sim) {
    visit_leaderless(sim, ON_UNCLEAN_TASK);
}

void fl_elections_note_leaderless(const fl_visit *visit) {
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
        fl_schedule(sim, FL_TIMER_REBALANCE, fl_tick_after(sim->rebalance_origin, period, sim->now));
    }
}

void fl_elections_note_candidate(fl_sim *sim) {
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

void fl_elections_note_imbalance(fl_sim *sim, int32_t more) {
    /* A balance that lasts no time depends on the order of partitions, and does not count. */
    if (sim->off_preferred == 0 && sim->balanced_at != sim->now && !fl_has_rule(sim->rules, FL_RULE_PERIODIC_TASKS)) {
        sim->rebalance_origin = sim->now;
    }
    sim->off_preferred += more;
    sim->balanced_at = sim->off_preferred ? sim->balanced_at : sim->now;
}

static bool prefers_another(const fl_visit *visit) {
    const fl_partition_state *state = visit->state;
    int preferred = fl_list_first(state->replicas);
    return state->leader != preferred && fl_set_has(state->isr & visit->usable, preferred);
}

FL_EFFECT(list_for_rebalance, batch, preferred) {
    FL_EACH_VISIT(visit, batch) {
        if (!visit->partition->imbalanced) {
            visit->partition->imbalanced = true;
            *FL_PUSH(visit->sim->imbalanced) = (fl_held_replica){visit->index, visit->partition->first_slot, preferred};
        }
    }
    schedule_rebalance(batch->common->sim);
}

FL_EFFECT(await_operator, batch, slot) {
    FL_EACH_VISIT(visit, batch) {
        fl_time force_at = fl_notes(visit)->force_at;
        fl_visit_wake(visit, force_at > visit->sim->now ? force_at : FL_NEVER, slot);
    }
}

void fl_elections_watch(fl_visit *visit) {
    const fl_partition_state *state = visit->state;
    if (state->leader == FL_NO_SLOT) {
        fl_do(visit, await_operator, 0);
        visit->roles->watched = true;
    } else if (prefers_another(visit) && rebalances(visit->sim)) {
        fl_do(visit, list_for_rebalance, fl_list_first(state->replicas));
    }
}

void fl_elect_preferred(fl_visit *visit) {
    if (prefers_another(visit)) {
        elect(visit, FL_ELECT_PREFERRED, FL_REASON_PREFERRED, fl_list_first(visit->state->replicas));
    }
}

static void rebalance(fl_visit *visit, int slot, int variant) {
    (void)slot;
    (void)variant;
    fl_elect_preferred(visit);
}

/* leader.imbalance.per.broker.percentage, of the partitions that prefer this broker. */
static bool is_past_threshold(const fl_sim *sim, const fl_broker *broker) {
    int64_t preferred = 0;
    int64_t led_elsewhere = 0;
    for (int32_t i = 0; i < broker->replica_count; i++) {
        const fl_partition_state *state = &sim->partitions[broker->replicas[i].partition].state;
        if (fl_list_first(state->replicas) == broker->replicas[i].slot) {
            preferred++;
            led_elsewhere += state->leader != broker->replicas[i].slot;
        }
    }
    return 100 * led_elsewhere > sim->config.leader_imbalance_per_broker_percentage * preferred;
}

void fl_rebalance(fl_sim *sim) {
    bool by_threshold = sim->cluster->mode == FL_ZOOKEEPER;
    for (int32_t node = 0; by_threshold && node < sim->cluster->broker_count; node++) {
        sim->nodes[node].within_threshold = !is_past_threshold(sim, &sim->nodes[node]);
    }
    size_t kept = 0;
    size_t count = 0;
    for (size_t i = 0; i < sim->imbalanced.count; i++) {
        fl_held_replica listed = sim->imbalanced.items[i];
        if (by_threshold && sim->nodes[sim->slot_nodes[listed.first_slot + listed.slot]].within_threshold) {
            sim->imbalanced.items[kept++] = listed;
        } else {
            sim->partitions[listed.partition].imbalanced = false;
            sim->due[count++] = listed;
        }
    }
    sim->imbalanced.count = kept;
    fl_run_errand(sim, sim->due, count, (fl_errand){.rules = rebalance});
    if (sim->election_pending && !by_threshold) {
        visit_leaderless(sim, ON_REBALANCE);
    }
}

void fl_elections_resume(fl_sim *sim, bool fresh) {
    if (fresh) {
        sim->rebalance_origin = sim->now + (sim->cluster->mode == FL_ZOOKEEPER ? zookeeper_first_rebalance : 0);
    }
    if (sim->imbalanced.count) {
        schedule_rebalance(sim);
    }
    if (sim->election_pending) {
        fl_elections_note_candidate(sim);
    }
    visit_leaderless(sim, ON_FAILOVER);
}
