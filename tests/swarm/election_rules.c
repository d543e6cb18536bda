/* election_rules.c: elections that wait for an operator, or for one of the controller's periodic tasks. */
#include "tests/swarm/watch.h"

static const fl_time zookeeper_first_rebalance = 5 * FL_SECOND;

static const char operator_rule[] = "an operator forces an election after the delay";
static const char rebalance_rule[] = "the rebalance runs at its interval";
static const char unclean_rule[] = "the unclean election task runs at its interval";

static fl_deadline about(const char *rule, const fl_visit *now) {
    return (fl_deadline){rule, now->index, FL_NO_NODE};
}

static fl_time rebalance_interval(const fl_sim *sim) {
    return sim->config.leader_imbalance_check_interval_seconds * FL_SECOND;
}

static bool always_rebalances(const fl_sim *sim) {
    return sim->config.auto_leader_rebalance_enable && fl_has_rule(sim->rules, FL_RULE_REBALANCE) &&
           (sim->cluster->mode == FL_KRAFT || sim->config.leader_imbalance_per_broker_percentage == 0);
}

static bool is_bounded(const fl_topic_config *config) {
    return config->unclean_election_max_lost_records != FL_UNLIMITED ||
           config->unclean_election_max_lost_ms != FL_UNLIMITED;
}

void fl_elections_pass_time(fl_watch *watch, int32_t partition) {
    const fl_visit *now = &watch->before.partitions[partition];
    const fl_sim *sim = now->sim;
    fl_partition_watch *seen = &watch->partitions[partition];
    bool leaderless = now->state->leader == FL_NO_SLOT;
    fl_slot_set electable = sim->controller == FL_NO_NODE ? 0 : now->state->assigned & now->usable & now->serving;
    int preferred = fl_list_first(now->state->replicas);
    fl_wait_at_most(watch, about(operator_rule, now), &seen->leaderless, leaderless,
                    leaderless && electable ? fl_quantile(&now->topic->config.operator_delay, 1 - 1e-9) + 1 : FL_NEVER);
    fl_wait_at_most(watch, about(rebalance_rule, now), &seen->off_preferred,
                    always_rebalances(sim) && !leaderless && now->state->leader != preferred &&
                        fl_set_has(electable & now->state->isr, preferred),
                    MAX(rebalance_interval(sim), sim->cluster->mode == FL_KRAFT ? 0 : zookeeper_first_rebalance));
    fl_wait_at_most(watch, about(unclean_rule, now), &seen->with_unclean_candidate,
                    leaderless && electable && now->topic->policy.unclean && !is_bounded(&now->topic->config),
                    fl_from_ms(sim->config.unclean_leader_election_interval_ms));
}

/* An election that no event of a node and no operator has led to. */
static void check_task(fl_watch *watch, const fl_visit *after, const fl_step_news *news) {
    fl_reason reason = news->elected;
    const fl_sim *sim = after->sim;
    fl_controller_watch *controller = &watch->controller;
    bool kraft = sim->cluster->mode == FL_KRAFT;
    if (reason == FL_REASON_PREFERRED && controller->rebalanced_at != watch->now) {
        fl_time since = MAX(controller->rebalanced_at, controller->activated_at);
        bool counts = since > 0 && (kraft || controller->rebalanced_at > controller->activated_at);
        fl_wait_at_least(watch, about(rebalance_rule, after), fl_wait_from(since),
                         counts ? rebalance_interval(sim) : 0);
        controller->rebalanced_at = watch->now;
    } else if (reason == FL_REASON_UNCLEAN_ENABLED && !news->left_isr && kraft && controller->activated_at > 0) {
        fl_wait_at_least(watch, about(unclean_rule, after), fl_wait_from(controller->activated_at),
                         fl_from_ms(sim->config.unclean_leader_election_interval_ms));
    }
}

/* Of the acknowledged records that some replica held as the step began, how many the new leader may lack. */
static void check_bound(fl_watch *watch, const fl_visit *after) {
    const fl_partition_watch *seen = &watch->partitions[after->index];
    const fl_topic_config *config = &after->topic->config;
    int64_t held = 0;
    FL_EACH_SLOT(slot, fl_all_slots(after) & ~(seen->news.damaged | seen->news.deleted)) {
        held = MAX(held, fl_shadow_common(seen->logs[slot], seen->committed));
    }
    /* The end of a follower that keeps up is fixed only as it stops following, which this step made it do. */
    const fl_visit *before = &watch->before.partitions[after->index];
    int8_t leader = after->state->leader;
    fl_shadow_log log = fl_set_has(before->roles->caught_up, leader)
                            ? fl_shadow_prefix(seen->logs[before->replicas[leader].source], after->replicas[leader].end)
                            : seen->logs[leader];
    int64_t lacking = held - fl_shadow_common(log, seen->committed);
    int64_t records = config->unclean_election_max_lost_records;
    double in_time = after->partition->rate * (double)fl_from_ms(config->unclean_election_max_lost_ms);
    FL_REQUIRE((records == FL_UNLIMITED || lacking <= records) &&
                   (config->unclean_election_max_lost_ms == FL_UNLIMITED || (double)lacking <= in_time + 1),
               watch, after->index, "a bounded election loses no more than its bound", "its leader lacks %" PRId64,
               lacking);
}

void fl_elections_follow_step(fl_watch *watch, int32_t partition) {
    const fl_visit *after = &watch->after.partitions[partition];
    fl_partition_watch *seen = &watch->partitions[partition];
    if (seen->news.elected == FL_REASON_OPERATOR && !watch->controller.action) {
        fl_wait_at_least(watch, about(operator_rule, after), seen->leaderless,
                         fl_quantile(&after->topic->config.operator_delay, 1e-9));
    } else if (!watch->controller.node_events) {
        check_task(watch, after, &seen->news);
    }
    if (seen->news.elected == FL_REASON_POLICY && after->state->leader != FL_NO_SLOT && !seen->lost_track) {
        check_bound(watch, after);
    }
    if (seen->news.leaderships) {
        seen->leaderless = seen->off_preferred = seen->with_unclean_candidate = fl_wait_from(watch->now);
    }
}
