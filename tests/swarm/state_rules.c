/* state_rules.c: the controller's state is sound, and each replica has the role that its broker's health gives it. */
#include "sim/broker/replication.h"
#include "sim/state/arrivals.h"
#include "sim/state/health.h"
#include "sim/state/links.h"
#include "tests/swarm/watch.h"

static void check_metadata(fl_watch *watch, const fl_visit *now) {
    const fl_partition_state *state = &now->partition->state;
    const fl_event *told = &watch->partitions[now->index].last_change;
    FL_REQUIRE(state->isr == fl_list_set(state->isr_order) && state->assigned == fl_list_set(state->replicas) &&
                   fl_set_size(state->isr) == fl_list_size(state->isr_order) && !(state->isr & state->elr) &&
                   !((state->isr | state->adding | state->removing) & ~state->assigned),
               watch, now->index, "a partition's sets agree", "assigned %#x, ISR %#x, ELR %#x", state->assigned,
               state->isr, state->elr);
    FL_REQUIRE(state->leader == FL_NO_SLOT || fl_set_has(state->isr, state->leader), watch, now->index,
               "the leader is in the ISR", "slot %d is not in %#x", state->leader, state->isr);
    FL_REQUIRE(told->leader == state->leader && told->leader_epoch == state->leader_epoch &&
                   told->isr == state->isr_order && told->elr == state->elr && told->replicas == state->replicas,
               watch, now->index, "every change has an event", "the last one gives another state");
    FL_EACH_SLOT(slot, state->leader == FL_NO_SLOT ? 0 : state->isr) {
        FL_REQUIRE(!now->sim->nodes[now->nodes[slot]].fenced, watch, now->index, "a fenced broker is out of the ISR",
                   "slot %u is in it", slot);
    }
}

static bool has_log_open(const fl_visit *now, int slot) {
    const fl_broker *broker = &now->sim->nodes[now->nodes[slot]];
    return fl_is_running(broker) && broker->logs == FL_LOGS_OPEN &&
           !(broker->offline_dirs >> now->sim->dirs[now->partition->first_slot + slot] & 1);
}

static bool serves(const fl_visit *now, int slot) {
    return has_log_open(now, slot) && now->sim->nodes[now->nodes[slot]].phase >= FL_SERVING;
}

static bool can_follow(const fl_visit *now, int slot) {
    const fl_partition_state *own = fl_view(now, slot);
    const fl_broker *broker = &now->sim->nodes[now->nodes[slot]];
    bool has_left = broker->phase == FL_STOPPING && (broker->fenced || broker->shutting_down);
    if (has_left || own->leader == slot || !fl_set_has(now->partition->roles.leading, own->leader) ||
        !has_log_open(now, slot)) {
        return false;
    }
    return fl_view(now, own->leader)->leader_epoch == own->leader_epoch &&
           fl_set_has(own->assigned & fl_view(now, own->leader)->assigned, slot) &&
           fl_fetch_gets_through(now, slot, own->leader) &&
           fl_speed_of(now->sim, now->nodes[slot], now->index, false) > 0;
}

/* After a new leader epoch, for a few times replica.fetch.backoff.ms. */
static bool backs_off(const fl_visit *now) {
    fl_time left = fl_notes(now)->fetch_at - now->sim->now;
    return now->roles->backing_off && left >= 0 && left <= 4 * FL_SECOND;
}

static void check_roles(fl_watch *watch, const fl_visit *now) {
    const fl_partition *partition = now->partition;
    for (int slot = 0; slot < partition->slot_count; slot++) {
        bool leads = fl_set_has(partition->roles.leading, slot);
        FL_REQUIRE(leads == (serves(now, slot) && fl_view(now, slot)->leader == slot), watch, now->index,
                   "a broker leads while it runs and believes that it leads", "slot %d does %s", slot,
                   leads ? "although it cannot" : "not");
        if (fl_set_has(fl_following(now), slot)) {
            FL_REQUIRE(can_follow(now, slot) && now->replicas[slot].source == fl_view(now, slot)->leader, watch,
                       now->index, "a follower fetches from its leader alone", "slot %d cannot", slot);
        } else {
            FL_REQUIRE(now->sim->nodes[now->nodes[slot]].phase != FL_SERVING || !can_follow(now, slot) ||
                           backs_off(now),
                       watch, now->index, "a follower that can fetch does", "slot %d does not", slot);
        }
    }
    watch->saw_zombie |= (partition->roles.leading & ~fl_slot_bit(partition->state.leader)) != 0;
}

static bool answers_clients(const fl_visit *now, int slot) {
    return fl_set_has(now->partition->roles.leading, slot) &&
           !(fl_cut_from(now->sim, now->nodes[slot]) & FL_FROM_CLIENTS) &&
           fl_speed_of(now->sim, now->nodes[slot], now->index, true) > 0;
}

/* Whether nothing stands between the producer and an answer from the controller's leader. */
bool fl_is_unhindered(const fl_visit *now) {
    int8_t leader = now->state->leader;
    if (!answers_clients(now, leader) || now->roles->target != leader || fl_set_has(now->no_producer, leader)) {
        return false;
    }
    const fl_partition_state *view = fl_view(now, leader);
    fl_slot_set awaited = (view->isr | now->roles->proposed_isr | now->lingering) & ~fl_slot_bit(leader);
    return now->topic->config.acks != FL_ACKS_ALL ||
           (!(awaited & ~fl_followers_of(now, leader, now->roles->caught_up)) &&
            fl_set_size(view->isr) >= now->topic->config.min_insync_replicas);
}

/* A producer that has had errors tries again within its longest backoff, or once another batch has expired. */
static bool is_between_attempts(const fl_visit *now) {
    fl_time timeout = fl_from_ms(now->topic->config.delivery_timeout_ms);
    fl_time backoff = fl_longest_backoff(now->sim->cluster->topics[now->partition->topic].client);
    fl_time longest = now->sim->now > now->partition->unwritable_since + timeout ? MAX(timeout, backoff) : backoff;
    return now->roles->retrying && now->roles->watched && now->partition->wake_at <= now->sim->now + longest;
}

/* The members of an idle partition's ISR that a first write would remove at once. */
static fl_slot_set overdue_in_idle(const fl_watch *watch, const fl_visit *now) {
    fl_time lag_time = fl_from_ms(now->sim->config.replica_lag_time_max_ms);
    fl_slot_set overdue = 0;
    FL_EACH_SLOT(slot, now->partition->rate == 0 ? now->state->isr & ~now->roles->leading & ~fl_following(now) : 0) {
        overdue |= (fl_slot_set)((watch->partitions[now->index].in_step_at[slot] + lag_time <= watch->now) << slot);
    }
    return overdue;
}

static void check_status(fl_watch *watch, const fl_visit *now) {
    const fl_partition *partition = now->partition;
    FL_REQUIRE(answers_clients(now, partition->state.leader) == !(partition->roles.status & FL_OFFLINE), watch,
               now->index, "offline means no working leader", "the status is %#x", partition->roles.status);
    if (partition->roles.status & FL_UNWRITABLE) {
        FL_REQUIRE(!fl_is_unhindered(now) || now->topic->transaction_stalls ||
                       fl_waits_behind_another(&watch->after, now) || is_between_attempts(now) ||
                       fl_refresh_may_wait(&watch->after, now) || fl_sim_next(watch->live) == watch->now,
                   watch, now->index, "unwritable has a reason", "slot %d could answer", now->state->leader);
        return;
    }
    bool writable = partition->roles.flowing && answers_clients(now, partition->roles.writer) &&
                    fl_speed_of(now->sim, now->nodes[partition->roles.writer], now->index, true) == 1;
    if (now->topic->config.acks == FL_ACKS_ALL) {
        const fl_partition_state *view = fl_view(now, partition->roles.writer);
        fl_slot_set copying = fl_followers_of(now, partition->roles.writer, partition->roles.caught_up);
        fl_slot_set awaited = view->isr & ~overdue_in_idle(watch, now);
        writable &= !(awaited & ~copying & ~fl_slot_bit(partition->roles.writer)) &&
                    fl_set_size(awaited) >= MIN(now->topic->config.min_insync_replicas, fl_set_size(view->assigned));
    }
    FL_REQUIRE(writable, watch, now->index, "writable means that acks can be met", "the writer is slot %d",
               partition->roles.writer);
}

static void check_high_watermarks(fl_watch *watch, const fl_visit *now) {
    fl_partition_watch *seen = &watch->partitions[now->index];
    FL_EACH_SLOT(slot, fl_all_slots(now) & ~now->partition->roles.leading) {
        seen->led[slot].high_watermark = 0; /* With ZooKeeper it may restart, and lead on in the same epoch. */
    }
    FL_EACH_SLOT(slot, now->partition->roles.leading) {
        /* Where the model has fixed it; between visits it is an estimate, from the pace of the moment. */
        int64_t mark = watch->live->replicas[now->partition->first_slot + (int)slot].high_watermark;
        int32_t epoch = fl_view(now, (int)slot)->leader_epoch;
        FL_REQUIRE(epoch != seen->led[slot].epoch || mark >= seen->led[slot].high_watermark, watch, now->index,
                   "the high watermark never falls within a leader epoch", "%" PRId64 " follows %" PRId64, mark,
                   seen->led[slot].high_watermark);
        FL_REQUIRE(now->replicas[slot].high_watermark <= now->replicas[slot].end, watch, now->index,
                   "the high watermark is within the log", "%" PRId64 " is past %" PRId64,
                   now->replicas[slot].high_watermark, now->replicas[slot].end);
        seen->led[slot].epoch = epoch;
        seen->led[slot].high_watermark = mark;
    }
}

/* Kafka refuses where none of the old replicas is in sync, unless unclean election is on. */
static void check_cancellation(fl_watch *watch, const fl_fault *action, const fl_visit *now) {
    const fl_partition_state *was = watch->before.partitions[now->index].state;
    const fl_partition_state *is = now->state;
    bool named = !action->elect.partitions;
    for (int32_t i = 0; !named && i < action->elect.partition_count; i++) {
        named = action->elect.partitions[i] == now->index;
    }
    bool undone = is->assigned == (was->assigned & ~was->adding) && !is->adding && !is->removing;
    bool untouched = is->assigned == was->assigned && is->adding == was->adding;
    bool refusable = !(was->isr & ~was->adding);
    bool allowed = named && (!refusable || now->topic->policy.unclean);
    FL_REQUIRE(allowed ? undone || (refusable && untouched) : untouched, watch, now->index,
               "a cancelled move gives back the old replicas", "it has %#x", is->assigned);
}

void fl_check_state(fl_watch *watch, int32_t partition) {
    const fl_visit *now = &watch->after.partitions[partition];
    check_metadata(watch, now);
    if (watch->controller.action && watch->controller.action->kind == FL_FAULT_CANCEL_REASSIGNMENT) {
        check_cancellation(watch, watch->controller.action, now);
    }
    check_roles(watch, now);
    check_status(watch, now);
    check_high_watermarks(watch, now);
}

static bool is_misconfigured(const fl_visit *now) {
    return !fl_has_rule(now->sim->rules, FL_RULE_MIN_ISR_HOLDS_HW) && now->topic->config.acks == FL_ACKS_ALL &&
           now->topic->config.min_insync_replicas > fl_set_size(now->state->assigned);
}

/* By its own settings, or by another partition that its transactions need. */
static bool stays_unwritable(const fl_watch *watch, const fl_visit *now) {
    const fl_cluster *cluster = now->sim->cluster;
    const fl_topic *topic = &cluster->topics[now->partition->topic];
    bool stays = is_misconfigured(now);
    for (int32_t index = 0; topic->transactional && index < cluster->partition_count; index++) {
        const fl_visit *other = &watch->before.partitions[index];
        bool needed = index == topic->coordinator || (other->topic == now->topic && other->partition->rate > 0);
        stays |= needed && (is_misconfigured(other) || other->state->leader == FL_NO_SLOT ||
                            fl_set_size(other->state->isr) < fl_copies_needed(other, other->state));
    }
    return stays;
}

/* A broker that was replaced stays in the metadata of a partition that has no leader, or whose move was called off.
 * So it does if its replacement was elected uncleanly, until the ISR next changes. */
static bool waits_for_retired_broker(const fl_watch *watch, const fl_visit *now) {
    bool cancels = false, named = false;
    for (int32_t fault = 0; fault < watch->policy->fault_count; fault++) {
        cancels |= watch->policy->faults[fault].kind == FL_FAULT_CANCEL_REASSIGNMENT;
    }
    FL_EACH_SLOT(slot, now->state->assigned) {
        named |= now->sim->nodes[now->nodes[slot]].absent;
    }
    return named && (cancels || now->state->leader == FL_NO_SLOT || now->state->recovering);
}

static void check_healed_partition(fl_watch *watch, const fl_visit *now) {
    if (waits_for_retired_broker(watch, now)) {
        return;
    }
    const fl_partition *partition = now->partition;
    const fl_partition_state *state = &partition->state;
    const fl_sim *sim = now->sim;
    bool rebalances = sim->cluster->mode == FL_KRAFT && sim->config.auto_leader_rebalance_enable &&
                      fl_has_rule(sim->rules, FL_RULE_REBALANCE);
    /* Kafka too needs an operator in two cases: it waits for a replica that a reassignment removed; or a replaced disk
     * missed the election at its own return, and no rebalance holds another. */
    if (state->leader == FL_NO_SLOT &&
        (state->elr & ~state->assigned || (sim->election_pending && !rebalances && sim->cluster->mode == FL_KRAFT))) {
        return;
    }
    FL_REQUIRE(state->leader != FL_NO_SLOT && state->isr == state->assigned && !state->adding && !state->removing &&
                   (partition->roles.caught_up | partition->roles.leading) == state->assigned &&
                   !partition->roles.proposed_isr,
               watch, now->index, "a cluster heals", "leader %d, assigned %#x, ISR %#x, trailing %#x", state->leader,
               state->assigned, state->isr, partition->roles.caught_up);
    FL_REQUIRE(partition->roles.target == state->leader &&
                   partition->roles.status == (stays_unwritable(watch, now) ? FL_UNWRITABLE : 0),
               watch, now->index, "a healed cluster serves", "the status is %#x", partition->roles.status);
    if (rebalances) {
        FL_REQUIRE(state->leader == fl_list_first(state->replicas), watch, now->index, "preferred leaders return",
                   "slot %d leads", state->leader);
    }
}

/* A broker that was imported as down stays so until some fault on it ends. */
static bool was_left_down(const fl_watch *watch, int32_t node) {
    bool started = false;
    for (guint i = 0; i < watch->events->len; i++) {
        const fl_event *event = &g_array_index(watch->events, fl_event, i);
        started |= event->kind == FL_EVENT_START && event->node == node;
    }
    return watch->policy->cluster.nodes[node].down && !started;
}

/* A follower that is gone for good stays in the ISR until a record comes, which may be after the trial. */
static bool alarms_await_records(const fl_watch *watch) {
    bool all = true;
    for (int32_t index = 0; index < watch->policy->cluster.partition_count; index++) {
        const fl_visit *now = &watch->before.partitions[index];
        all &= !now->partition->has_alarm || (now->state->isr & ~now->roles->leading & ~fl_following(now) &&
                                              (int64_t)fl_arrived(now) == now->partition->sent);
    }
    return all;
}

/* A broker's timer for its partitions is not cancelled when they cease to need it, and then does nothing. A disk
 * is looked at again for as long as it might fill. */
static void check_at_rest(fl_watch *watch, const fl_sim *sim) {
    size_t idle = sim->alarms.heap.count && alarms_await_records(watch);
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        bool needed = false;
        FL_EACH_HELD(held, &sim->holdings, node) {
            const fl_partition *partition = &sim->partitions[held->partition];
            needed |= partition->roles.watched && partition->wake_slot == held->slot && partition->wake_at < FL_NEVER;
        }
        idle += !needed && fl_timers_due(&sim->timers, fl_timer_of_node(node, FL_TIMER_WAKE)) != FL_NEVER;
        idle += fl_timers_due(&sim->timers, fl_timer_of_node(node, FL_TIMER_DISK_SPACE)) != FL_NEVER;
    }
    FL_REQUIRE(sim->timers.heap.count == idle, watch, FL_NO_PARTITION, "a cluster comes to rest",
               "%zu timers are still set", sim->timers.heap.count - idle);
}

void fl_check_healed(fl_watch *watch) {
    const fl_sim *sim = watch->before.sim;
    check_at_rest(watch, watch->live);
    for (int32_t node = 0; node < sim->cluster->node_count; node++) {
        if (was_left_down(watch, node) || sim->metadata_lost) {
            return;
        }
    }
    FL_REQUIRE(sim->controller != FL_NO_NODE, watch, FL_NO_PARTITION, "a cluster heals", "it has no controller");
    for (int32_t node = 0; node < sim->cluster->node_count; node++) {
        const fl_broker *broker = &sim->nodes[node];
        bool member = !broker->fenced && !broker->shutting_down && broker->heartbeating && !broker->stale &&
                      !broker->offline_dirs && !broker->reported_dirs;
        FL_REQUIRE(broker->absent ? broker->phase == FL_DOWN
                                  : broker->phase == FL_SERVING && (member || !fl_is_broker(sim, node)),
                   watch, FL_NO_PARTITION, "every node returns", "%d is in phase %d", sim->cluster->nodes[node].id,
                   broker->phase);
    }
    for (int32_t partition = 0; partition < sim->cluster->partition_count; partition++) {
        check_healed_partition(watch, &watch->before.partitions[partition]);
    }
    watch->healed = true;
}
