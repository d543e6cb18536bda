/* isr_rules.c: the high watermark waits for the ISR, and a follower leaves that neither late nor early. */
#include "tests/swarm/watch.h"

int64_t fl_copies_needed(const fl_visit *now, const fl_partition_state *view) {
    int64_t needed = now->topic->config.min_insync_replicas;
    return fl_has_rule(now->sim->rules, FL_RULE_MIN_ISR_HOLDS_HW) ? MIN(needed, fl_set_size(view->assigned)) : needed;
}

static bool is_under_min_isr(const fl_visit *now, const fl_partition_state *view) {
    return fl_set_size(view->isr) < fl_copies_needed(now, view);
}

static void check_high_watermark_waits(fl_watch *watch, const fl_visit *now, int leader) {
    const fl_partition_state *view = fl_view(now, leader);
    fl_slot_set fetching = fl_followers_of(now, leader, fl_following(now));
    bool held = view->isr & ~fetching & ~fl_slot_bit(leader) ||
                (fl_has_rule(now->sim->rules, FL_RULE_MIN_ISR_HOLDS_HW) && is_under_min_isr(now, view));
    int64_t limit = watch->partitions[now->index].led[leader].high_watermark;
    int64_t copied = now->replicas[leader].end;
    FL_EACH_SLOT(slot, view->isr & now->roles->catching_up) {
        copied = MIN(copied, now->replicas[slot].end);
    }
    limit = held ? limit : MAX(limit, copied);
    FL_REQUIRE(now->replicas[leader].high_watermark <= limit, watch, now->index,
               "the high watermark waits for the ISR, and for min ISR", "%" PRId64 " is past %" PRId64,
               now->replicas[leader].high_watermark, limit);
}

/* Whether the leader gets records, and can have a follower removed. */
static bool leader_sees_lag(const fl_visit *now) {
    const fl_partition *partition = now->partition;
    int8_t leader = partition->state.leader;
    return fl_set_has(now->roles->leading & ~now->stale, leader) && now->sim->controller != FL_NO_NODE &&
           !now->roles->proposed_isr && now->roles->target == leader && !fl_set_has(now->no_producer, leader) &&
           partition->rate > 0 && now->topic->admitted == 1 &&
           !(now->topic->config.acks == FL_ACKS_ALL && is_under_min_isr(now, &partition->state));
}

static fl_deadline lag_deadline(const fl_visit *now, int slot) {
    return (fl_deadline){"a follower leaves the ISR after the lag time", now->index, now->nodes[slot]};
}

/* The lag time, the next record, and the leader's next look. */
static void check_laggards_leave(fl_watch *watch, const fl_visit *now) {
    const fl_partition *partition = now->partition;
    const fl_cluster_config *config = &now->sim->config;
    fl_wait *waits = watch->partitions[now->index].lagging;
    fl_slot_set lagging =
        leader_sees_lag(now) ? partition->state.isr & ~now->roles->caught_up & ~now->roles->leading : 0;
    FL_EACH_SLOT(slot, lagging & now->roles->catching_up) {
        /* Between sparse records even a slow follower reaches the log end, and is then in sync. */
        bool close = now->replicas[now->state->leader].end - now->replicas[slot].end <= 1;
        waits[slot].renewed = MAX(waits[slot].renewed, now->replicas[slot].caught_up_at);
        lagging &= close ? ~fl_slot_bit((int)slot) : lagging;
    }
    fl_time next_record = lagging ? fl_from_us(1 / (partition->rate * (1 - config->daily_swing))) + 1 : 0;
    FL_EACH_SLOT(slot, fl_all_slots(now)) {
        fl_wait_at_most(watch, lag_deadline(now, (int)slot), &waits[slot], fl_set_has(lagging, (int)slot),
                        fl_from_ms(config->replica_lag_time_max_ms) * 3 / 2 + next_record);
    }
}

/* It may have gone to a silent controller first, for controller.socket.timeout.ms; and may go with a heartbeat. */
static void check_proposal_is_heard(fl_watch *watch, const fl_visit *now) {
    int8_t leader = now->state->leader;
    bool waits = now->roles->proposed_isr && now->sim->controller != FL_NO_NODE && !fl_set_has(now->stale, leader);
    fl_wait_at_most(watch, (fl_deadline){"a leader's proposal reaches the controller", now->index, FL_NO_NODE},
                    &watch->partitions[now->index].proposing, waits,
                    30 * FL_SECOND + fl_from_ms(now->sim->config.broker_heartbeat_interval_ms));
}

void fl_isr_pass_time(fl_watch *watch, int32_t partition) {
    const fl_visit *now = &watch->before.partitions[partition];
    FL_EACH_SLOT(leader, now->roles->leading) {
        check_high_watermark_waits(watch, now, (int)leader);
    }
    check_laggards_leave(watch, now);
    check_proposal_is_heard(watch, now);
    if (fl_set_has(now->roles->leading, now->state->leader)) {
        FL_EACH_SLOT(slot, fl_followers_of(now, now->state->leader, now->roles->caught_up)) {
            watch->partitions[partition].in_step_at[slot] = watch->now;
        }
    }
}

/* Those that the leader chose to remove in this step, whether or not a controller has heard yet. */
static fl_slot_set removed_for_lag(const fl_watch *watch, const fl_visit *before, const fl_visit *after) {
    if (before->roles->proposed_isr || !fl_set_has(before->roles->leading, before->state->leader)) {
        return 0;
    }
    fl_slot_set proposed = after->roles->proposed_isr;
    return watch->partitions[after->index].news.lagged |
           (proposed ? fl_view(after, after->state->leader)->isr & ~proposed : 0);
}

static void check_removals(fl_watch *watch, const fl_visit *before, fl_slot_set removed) {
    const fl_partition_watch *seen = &watch->partitions[before->index];
    fl_time lag_time = fl_from_ms(before->sim->config.replica_lag_time_max_ms);
    int8_t leader = before->state->leader;
    FL_EACH_SLOT(slot, removed) {
        fl_wait_at_least(watch, lag_deadline(before, (int)slot), fl_wait_from(seen->in_step_at[slot]), lag_time);
        FL_REQUIRE(before->partition->rate > 0 || fl_set_has(before->roles->unheard, (int)slot) ||
                       before->replicas[slot].end != before->replicas[leader].end,
                   watch, before->index, "a follower at the log end stays in the ISR", "slot %u was removed", slot);
    }
    fl_node_watch *node = &watch->nodes[before->nodes[leader]];
    if (node->shrank_at != watch->now) {
        fl_deadline next_look = {"a leader looks for laggards each half lag time", before->index,
                                 before->nodes[leader]};
        fl_wait_at_least(watch, next_look, fl_wait_from(MAX(node->shrank_at, node->started_at)),
                         MAX(node->shrank_at, node->started_at) ? lag_time / 2 : 0);
    }
    node->shrank_at = watch->now;
}

void fl_isr_follow_step(fl_watch *watch, int32_t partition) {
    const fl_visit *before = &watch->before.partitions[partition];
    const fl_visit *after = &watch->after.partitions[partition];
    fl_partition_watch *seen = &watch->partitions[partition];
    fl_slot_set removed = removed_for_lag(watch, before, after);
    if (removed) {
        check_removals(watch, before, removed);
    }
    /* A new leader gives the members of its ISR the whole lag time, and the others none. */
    int8_t leader = after->state->leader;
    if (fl_set_has(after->roles->leading, leader) &&
        (!fl_set_has(before->roles->leading, leader) ||
         fl_view(before, leader)->leader_epoch != fl_view(after, leader)->leader_epoch)) {
        fl_slot_set members = after->state->isr & ~fl_list_set(seen->news.joiners);
        FL_EACH_SLOT(slot, fl_all_slots(after)) {
            seen->in_step_at[slot] = fl_set_has(members, (int)slot) ? watch->now : -FL_NEVER;
        }
    }
}
