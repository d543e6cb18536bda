#include "sim/elections.h"

#include "sim/controller.h"

static const fl_time zookeeper_first_rebalance = 5 * FL_SECOND;

FL_RARE void fl_elect_for_leaderless(const fl_visit *visit, fl_reason reason, int slot) {
    bool forced = visit->sim->now >= fl_notes(visit)->force_at;
    fl_proposal proposal = {.joining = FL_NO_SLOT, .election = forced ? FL_ELECT_FORCED : FL_ELECT_IF_NEEDED};
    fl_commit(visit, &proposal, reason, slot, 0);
}

void fl_elect_if_overdue(const fl_visit *visit) {
    if (visit->partition->state.leader == FL_NO_SLOT && visit->sim->controller != FL_NO_NODE &&
        visit->sim->now >= fl_notes(visit)->force_at) {
        fl_elect_for_leaderless(visit, FL_REASON_OPERATOR, FL_NO_SLOT);
    }
}

void fl_elect_all_leaderless(fl_sim *sim, fl_reason reason) {
    sim->unclean_pending = false;
    for (int32_t index = 0; sim->leaderless && index < sim->cluster->partition_count; index++) {
        if (sim->partitions[index].state.leader == FL_NO_SLOT) {
            fl_visit visit;
            fl_visit_begin(&visit, sim, index);
            fl_elect_for_leaderless(&visit, reason, FL_NO_SLOT);
            fl_visit_end(&visit);
        }
    }
}

void fl_elections_note_enabled(fl_sim *sim) {
    fl_time period = fl_max(fl_from_ms(sim->config.unclean_leader_election_interval_ms), 1);
    bool at_once = sim->cluster->mode == FL_ZOOKEEPER;
    sim->unclean_pending = true;
    fl_schedule_by(sim, FL_TIMER_UNCLEAN, at_once ? sim->now : fl_tick_after(sim->activated_at, period, sim->now));
}

FL_RARE void fl_elections_note_leaderless(const fl_visit *visit) {
    fl_sim *sim = visit->sim;
    if (visit->partition->state.leader != FL_NO_SLOT) {
        sim->leaderless--;
        return;
    }
    /* One operator answers for all the partitions of an outage. */
    if (sim->leaderless++ == 0) {
        sim->operator_draw = fl_uniform(sim->stream, FL_DRAW_OPERATOR, 0, (uint64_t)sim->now);
    }
    fl_notes(visit)->force_at = sim->now + fl_quantile(&visit->topic->config.operator_delay, sim->operator_draw);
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

void fl_elections_note_imbalance(fl_sim *sim, bool left) {
    if (left && sim->off_preferred == 0 && !fl_has_rule(sim->rules, FL_RULE_PERIODIC_TASKS)) {
        sim->rebalance_origin = sim->now;
    }
    sim->off_preferred += left ? 1 : -1;
}

static bool prefers_another(const fl_visit *visit) {
    const fl_partition_state *state = &visit->partition->state;
    int preferred = fl_list_first(state->replicas);
    return state->leader != preferred && fl_set_has(state->isr & visit->usable, preferred);
}

void fl_elections_watch(fl_visit *visit) {
    fl_sim *sim = visit->sim;
    fl_partition *partition = visit->partition;
    if (prefers_another(visit) && rebalances(sim)) {
        if (!partition->imbalanced) {
            partition->imbalanced = true;
            *FL_PUSH(sim->imbalanced) = visit->index;
        }
        schedule_rebalance(sim);
    } else if (partition->state.leader == FL_NO_SLOT && fl_notes(visit)->force_at > sim->now) {
        fl_visit_wake(visit, fl_notes(visit)->force_at, 0);
    }
}

void fl_elect_preferred(const fl_visit *visit, fl_reason reason) {
    if (prefers_another(visit)) {
        fl_proposal proposal = {.joining = FL_NO_SLOT, .election = FL_ELECT_PREFERRED};
        fl_commit(visit, &proposal, reason, fl_list_first(visit->partition->state.replicas), 0);
    }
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

FL_INLINE_ALL void fl_rebalance(fl_sim *sim) {
    bool by_threshold = sim->cluster->mode == FL_ZOOKEEPER;
    for (int32_t node = 0; by_threshold && node < sim->cluster->broker_count; node++) {
        sim->nodes[node].within_threshold = !is_past_threshold(sim, &sim->nodes[node]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < sim->imbalanced.count; i++) {
        int32_t index = sim->imbalanced.items[i];
        fl_partition *partition = &sim->partitions[index];
        int32_t preferred = sim->slot_nodes[partition->first_slot + fl_list_first(partition->state.replicas)];
        if (sim->nodes[preferred].within_threshold) {
            sim->imbalanced.items[kept++] = index;
            continue;
        }
        fl_visit visit;
        fl_visit_begin(&visit, sim, index);
        fl_elect_preferred(&visit, FL_REASON_PREFERRED);
        fl_visit_end(&visit);
        partition->imbalanced = false;
    }
    sim->imbalanced.count = kept;
}

void fl_elections_resume(fl_sim *sim, bool fresh) {
    if (fresh) {
        sim->rebalance_origin = sim->now + (sim->cluster->mode == FL_ZOOKEEPER ? zookeeper_first_rebalance : 0);
    }
    if (sim->imbalanced.count) {
        schedule_rebalance(sim);
    }
    if (sim->unclean_pending) {
        fl_elections_note_enabled(sim);
    }
    for (int32_t index = 0; sim->leaderless && index < sim->cluster->partition_count; index++) {
        if (sim->partitions[index].state.leader == FL_NO_SLOT && sim->now >= sim->notes[index].force_at) {
            fl_visit visit;
            fl_visit_begin(&visit, sim, index);
            fl_elect_if_overdue(&visit);
            fl_visit_end(&visit);
        }
    }
}
