#include "tests/swarm/checker.h"

#include <string.h>

#include "sim/measure/events.h"
#include "tests/swarm/watch.h"

enum { STEPS_MAX = 100000 };

void fl_breach_clear(fl_breach *breach) {
    g_free(breach->detail);
    *breach = (fl_breach){0};
}

void fl_watch_fail(fl_watch *watch, int32_t partition, const char *rule, const char *format, ...) {
    if (watch->broken) {
        return;
    }
    const fl_cluster *cluster = &watch->policy->cluster;
    GString *detail = g_string_new(NULL);
    g_string_printf(detail, "at %.6f s", (double)watch->now / FL_SECOND);
    if (partition != FL_NO_PARTITION) {
        g_string_append_printf(detail, ", %s/%d on", cluster->topics[cluster->partitions[partition].topic].name,
                               fl_partition_number(cluster, partition));
        for (int slot = 0; slot < cluster->partitions[partition].slot_count; slot++) {
            g_string_append_printf(detail, " %d", cluster->nodes[fl_slot_node(cluster, partition, slot)].id);
        }
    }
    g_string_append(detail, ": ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(detail, format, arguments);
    va_end(arguments);
    watch->breach = (fl_breach){rule, g_string_free(detail, FALSE)};
    watch->broken = true;
}

/* Lets time pass in the state that the last step left. */
static void pass_time(fl_watch *watch, fl_time now) {
    fl_time elapsed = now - watch->now;
    watch->now = now;
    FL_REQUIRE(elapsed >= 0, watch, FL_NO_PARTITION, "event times never fall", "a step went back");
    fl_picture_advance(&watch->before, now);
    fl_recall_queueing(watch, &watch->before);
    fl_check_bandwidth(watch, elapsed);
    fl_quorum_pass_time(watch);
    fl_transactions_pass_time(watch, now - elapsed);
    for (int32_t fault = 0; fault < watch->policy->fault_count; fault++) {
        if (watch->policy->faults[fault].kind == FL_FAULT_ROLLING_RESTART) {
            fl_roll_pass_time(watch, fault);
        }
    }
    for (int32_t node = 0; node < watch->policy->cluster.node_count; node++) {
        fl_process_pass_time(watch, node);
        if (node < watch->policy->cluster.broker_count) {
            fl_sessions_pass_time(watch, node);
            fl_storage_pass_time(watch, node);
            fl_retransmissions_pass_time(watch, node);
        }
    }
    fl_note_log_ends(watch, &watch->before);
    for (int32_t index = 0; index < watch->policy->cluster.partition_count; index++) {
        fl_isr_pass_time(watch, index);
        fl_elections_pass_time(watch, index);
        fl_producer_pass_time(watch, index);
        fl_connections_pass_time(watch, index);
        unsigned status = watch->before.partitions[index].partition->roles.status;
        for (int kind = 0; kind < FL_STATUS_KINDS; kind++) {
            watch->troubled_time[kind] += status >> kind & 1 ? (double)elapsed : 0;
        }
        fl_partition_watch *seen = &watch->partitions[index];
        seen->unwritable_since = status & FL_UNWRITABLE ? seen->unwritable_since : now;
        watch->longest_outage = MAX(watch->longest_outage, now - seen->unwritable_since);
        if (!seen->lost_track) {
            fl_logs_grow(watch, index);
        }
    }
}

static bool led_for_an_instant(const fl_watch *watch, int32_t partition) {
    const fl_step_news *news = &watch->partitions[partition].news;
    const fl_visit *after = &watch->after.partitions[partition];
    int32_t writer = after->nodes[after->roles->writer];
    bool stopped = news->outage_ended && watch->before.sim->nodes[writer].phase == FL_STOPPING &&
                   after->sim->nodes[writer].phase < FL_SERVING;
    /* A fault on several brokers: striking one lets in a follower that was due, and then the next is struck. */
    bool joined = (news->deleted || news->damaged || news->outage_ended) && news->joiners && !after->roles->flowing &&
                  !(after->roles->backing_off && watch->before.partitions[partition].roles->flowing);
    return joined || (!watch->before.partitions[partition].roles->flowing &&
                      (news->leaderships > 1 || news->replaced_after_join || stopped));
}

static void follow_deadlines(fl_watch *watch) {
    const fl_cluster *cluster = &watch->policy->cluster;
    for (int32_t node = 0; node < cluster->node_count; node++) {
        fl_process_follow_step(watch, node);
        if (node < cluster->broker_count) {
            fl_sessions_follow_step(watch, node);
            fl_storage_follow_step(watch, node);
        }
    }
    fl_quorum_follow_step(watch);
    for (int32_t fault = 0; fault < watch->policy->fault_count; fault++) {
        fl_roll_follow_step(watch, fault);
    }
    for (int32_t index = 0; index < cluster->partition_count; index++) {
        fl_isr_follow_step(watch, index);
        fl_elections_follow_step(watch, index);
        fl_producer_follow_step(watch, index);
    }
}

static void forget_node_news(fl_watch *watch) {
    for (int32_t node = 0; node < watch->policy->cluster.node_count; node++) {
        watch->nodes[node].news = (fl_node_news){0};
    }
    watch->controller.action = NULL;
    watch->controller.activated = watch->controller.node_events = false;
}

static void check_lists(fl_watch *watch, const fl_sim *sim) {
    bool are_short = sim->connections.queued.count <= 2 * (size_t)sim->cluster->slot_count;
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        are_short &= sim->nodes[node].sleepers.count <= 10 * (size_t)fl_held_count(&sim->holdings, node);
    }
    FL_REQUIRE(are_short, watch, FL_NO_PARTITION, "lists do not grow with time", "one of waiting partitions does");
}

static void observe(void *context, fl_sim *sim) {
    fl_watch *watch = context;
    bool first = watch->steps++ == 0;
    watch->live = sim;
    if (first) {
        watch->readers = g_new0(fl_client_wait, fl_link_count(sim));
    } else {
        pass_time(watch, sim->now);
    }
    fl_events_flush(sim);
    fl_picture_take(&watch->after, sim);
    fl_picture_advance(&watch->after, sim->now);
    fl_recall_queueing(watch, &watch->after);
    check_lists(watch, sim);
    if (!first) {
        follow_deadlines(watch);
    }
    for (int32_t index = 0; index < sim->cluster->partition_count && !watch->broken; index++) {
        fl_partition_watch *seen = &watch->partitions[index];
        fl_check_state(watch, index);
        fl_note_troubled(watch, index);
        if (first) {
            fl_check_first_size(watch, &watch->after.partitions[index]);
            fl_logs_begin(watch, index);
        } else if (!seen->lost_track && led_for_an_instant(watch, index)) {
            seen->lost_track = true;
            watch->untracked++;
        } else if (!seen->lost_track) {
            fl_shadow_log written = seen->logs[watch->before.partitions[index].partition->roles.writer];
            fl_logs_follow_step(watch, index);
            fl_check_power_cuts(watch, index);
            fl_ledger_follow_step(watch, index, written);
        }
        if (!first) {
            fl_transactions_follow_step(watch, index);
        }
        seen->unwritable_since = seen->news.outage_ended ? sim->now : seen->unwritable_since;
        seen->news = (fl_step_news){0};
    }
    forget_node_news(watch);
    fl_note_log_ends(watch, &watch->after);
    fl_picture_take(&watch->before, sim);
    FL_REQUIRE(watch->steps < STEPS_MAX, watch, FL_NO_PARTITION, "steps are few", "there have been %d", STEPS_MAX);
}

static void begin_watch(fl_watch *watch, const fl_study *study) {
    const fl_cluster *cluster = &study->policies[0].cluster;
    *watch = (fl_watch){.policy = &study->policies[0],
                        .duration = study->duration,
                        .before = fl_picture_new(cluster),
                        .after = fl_picture_new(cluster),
                        .partitions = g_new0(fl_partition_watch, cluster->partition_count),
                        .topics = g_new0(fl_topic_watch, cluster->topic_count),
                        .unread_time = g_new0(double, cluster->consumer_count),
                        .rolls = g_new0(fl_roll_watch, study->policies[0].fault_count),
                        .nodes = g_new0(fl_node_watch, cluster->node_count),
                        .troubled = g_array_new(FALSE, TRUE, sizeof(int32_t)),
                        .events = g_array_new(FALSE, FALSE, sizeof(fl_event))};
    for (int32_t node = 0; node < cluster->node_count; node++) {
        watch->nodes[node].in_contact_since = watch->nodes[node].heard_at = -FL_NEVER;
    }
    for (int32_t index = 0; index < cluster->partition_count; index++) {
        fl_partition_state state = fl_initial_state(cluster, index);
        for (int slot = 0; slot < FL_SLOTS_MAX; slot++) {
            watch->partitions[index].in_step_at[slot] = fl_set_has(state.isr, slot) ? 0 : -FL_NEVER;
        }
        watch->partitions[index].loaded_by = state.leader;
        watch->partitions[index].history = fl_tree_new();
        watch->partitions[index].fewest_copies = cluster->start ? fl_set_size(state.isr | state.elr) : FL_SLOTS_MAX;
        watch->partitions[index].last_change =
            (fl_event){.replicas = state.replicas, .isr = state.isr_order, .elr = state.elr, .leader = state.leader};
    }
}

static void end_watch(fl_watch *watch) {
    for (int32_t index = 0; index < watch->policy->cluster.partition_count; index++) {
        fl_tree_free(&watch->partitions[index].history);
        for (int slot = 0; slot < FL_SLOTS_MAX; slot++) {
            g_clear_pointer(&watch->partitions[index].growth[slot], g_array_unref);
        }
    }
    fl_picture_free(&watch->before);
    fl_picture_free(&watch->after);
    g_free(watch->partitions);
    g_free(watch->topics);
    g_free(watch->readers);
    g_free(watch->unread_time);
    g_free(watch->nodes);
    g_free(watch->rolls);
    g_array_unref(watch->events);
    g_array_unref(watch->troubled);
}

static void check_end(fl_watch *watch, const fl_outcome *outcome) {
    pass_time(watch, watch->duration);
    for (int32_t index = 0; index < watch->policy->cluster.partition_count; index++) {
        if (!watch->partitions[index].lost_track) {
            fl_ledger_finish(watch, index);
        }
    }
    if (watch->duration >= FL_DAY) {
        fl_check_healed(watch);
    }
    fl_check_outcome(watch, outcome);
}

static void add_probes(const fl_watch *watch, const fl_metrics *total, fl_probes *probes) {
    for (guint i = 0; i < watch->events->len; i++) {
        const fl_event *event = &g_array_index(watch->events, fl_event, i);
        probes->events[event->kind][event->reason]++;
    }
    probes->steps += watch->steps;
    probes->most_steps = MAX(probes->most_steps, watch->steps);
    probes->lost_track += watch->untracked > 0;
    probes->partitions += watch->policy->cluster.partition_count;
    probes->most_partitions = MAX(probes->most_partitions, watch->policy->cluster.partition_count);
    probes->untracked += watch->untracked;
    probes->healed += watch->healed;
    probes->with_loss += total->values[FL_METRIC_LOST] > 0;
    probes->with_exact_loss += total->values[FL_METRIC_LOST] > 0 && !watch->loss_is_inexact && !watch->untracked;
    probes->with_zombie += watch->saw_zombie;
    probes->with_duplicates += total->values[FL_METRIC_DUPLICATES] > 0;
}

fl_breach fl_check_scenario(const char *yaml, fl_probes *probes, GString *timeline) {
    g_autoptr(GError) error = NULL;
    g_autoptr(fl_study) study = fl_study_load(&(fl_study_request){.path = "scenario", .text = yaml}, &error);
    if (!study) {
        return (fl_breach){"the scenario is accepted", g_strdup(error->message)};
    }
    fl_watch watch;
    begin_watch(&watch, study);
    fl_trial *trial = fl_trial_new(&watch.policy->cluster, watch.policy->faults, watch.policy->fault_count);
    fl_trial_request request = {.stream = {study->seed, 0},
                                .duration = study->duration,
                                .record = FL_RECORD_EVENTS,
                                .outages = true,
                                .sink = fl_watch_events,
                                .sink_context = &watch,
                                .cancel = &watch.broken,
                                .observer = observe};
    fl_outcome outcome = *fl_trial_run(trial, &request);
    if (!watch.broken) {
        check_end(&watch, &outcome);
    }
    if (!watch.broken) {
        fl_check_repeats(&watch, trial, request, outcome);
    }
    add_probes(&watch, &outcome.total, probes);
    if (timeline) {
        fl_write_timeline(&watch, timeline);
    }
    fl_trial_free(trial);
    end_watch(&watch);
    return watch.breach;
}

char *fl_shrink_scenario(const char *yaml, const char *rule) {
    GString *kept = g_string_new(yaml);
    fl_probes probes = {0};
    for (size_t length = 0; length != kept->len;) {
        length = kept->len;
        for (size_t start = 0; start < kept->len;) {
            size_t line = strcspn(kept->str + start, "\n") + 1;
            g_autofree char *shorter =
                g_strdup_printf("%.*s%s", (int)start, kept->str, kept->str + MIN(start + line, kept->len));
            g_auto(fl_breach) breach =
                kept->str[start] == ' ' ? fl_check_scenario(shorter, &probes, NULL) : (fl_breach){0};
            if (g_strcmp0(breach.rule, rule) == 0) {
                g_string_assign(kept, shorter);
            } else {
                start += line;
            }
        }
    }
    return g_string_free(kept, FALSE);
}
