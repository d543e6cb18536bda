#include "faults/agenda.h"

#include <stdlib.h>
#include <string.h>

#include "sim/log/page_cache.h"

fl_agenda fl_agenda_new(const fl_cluster *cluster, const fl_fault *faults, int32_t fault_count) {
    fl_agenda agenda = {.cluster = cluster, .faults = faults, .fault_count = fault_count};
    agenda.purposes = fl_allocate((size_t)fault_count, sizeof *agenda.purposes);
    agenda.next_cuts = fl_allocate((size_t)cluster->node_count, sizeof *agenda.next_cuts);
    agenda.rolling = fl_allocate((size_t)fault_count, sizeof *agenda.rolling);
    agenda.strikes = fl_allocate((size_t)cluster->node_count, sizeof *agenda.strikes);
    bool power_may_fail = false;
    for (int32_t i = 0; i < fault_count; i++) {
        agenda.purposes[i] = fl_purpose(faults[i].name);
        power_may_fail |= faults[i].enabled && fl_type_of(&faults[i])->loses_cache;
    }
    agenda.sim = fl_sim_new(cluster, power_may_fail);
    return agenda;
}

void fl_agenda_clear(fl_agenda *agenda, fl_stream stream) {
    agenda->stream = stream;
    agenda->resizing = false;
    memset(agenda->rolling, 0, (size_t)agenda->fault_count * sizeof *agenda->rolling);
    for (int32_t node = 0; node < agenda->cluster->node_count; node++) {
        agenda->strikes[node] = (fl_last_strike){.fault = FL_NO_FAULT};
    }
    fl_timers_cancel_all(&agenda->timers);
    fl_timers_cancel_all(&agenda->power_cuts);
    agenda->idle.count = agenda->waiting.count = 0;
    for (size_t timer = 0; timer < agenda->tasks.count; timer++) {
        *FL_PUSH(agenda->idle) = (int32_t)timer;
    }
}

void fl_agenda_free(fl_agenda *agenda) {
    fl_sim_free(agenda->sim);
    fl_timers_free(&agenda->timers);
    fl_timers_free(&agenda->power_cuts);
    free(agenda->purposes);
    free(agenda->rolling);
    free(agenda->next_cuts);
    free(agenda->strikes);
    free(agenda->tasks.items);
    free(agenda->idle.items);
    free(agenda->waiting.items);
}

void fl_agenda_add(fl_agenda *agenda, fl_time due, const fl_task *task) {
    if (due >= FL_NEVER) {
        return;
    }
    if (!agenda->idle.count) {
        *FL_PUSH(agenda->idle) = fl_timers_add(&agenda->timers);
        fl_timers_add(&agenda->power_cuts);
        (void)FL_PUSH(agenda->tasks);
    }
    int32_t timer = agenda->idle.items[--agenda->idle.count];
    agenda->tasks.items[timer] = *task;
    fl_timers_set(&agenda->timers, timer, due);
    if (task->kind <= FL_TASK_STRIKE && fl_type_of(&agenda->faults[task->fault])->loses_cache) {
        fl_timers_set(&agenda->power_cuts, timer, due);
        agenda->cuts_changed = true;
    }
}

fl_task fl_agenda_pop(fl_agenda *agenda) {
    int32_t timer = fl_timers_pop(&agenda->timers);
    agenda->cuts_changed |= fl_timers_due(&agenda->power_cuts, timer) != FL_NEVER;
    fl_timers_set(&agenda->power_cuts, timer, FL_NEVER);
    *FL_PUSH(agenda->idle) = timer;
    return agenda->tasks.items[timer];
}

void fl_agenda_foretell_cuts(fl_agenda *agenda) {
    if (!agenda->cuts_changed) {
        return;
    }
    const fl_cluster *cluster = agenda->cluster;
    fl_time anywhere = FL_NEVER;
    for (int32_t node = 0; node < cluster->node_count; node++) {
        agenda->next_cuts[node] = FL_NEVER;
    }
    for (size_t i = 0; i < agenda->power_cuts.heap.count; i++) {
        const fl_queued_timer *cut = &agenda->power_cuts.heap.items[i];
        const fl_task *task = &agenda->tasks.items[cut->timer];
        bool on_node = task->kind == FL_TASK_STRIKE && task->detail == FL_SCOPE_NODE;
        fl_time *next = on_node ? &agenda->next_cuts[fl_original_of(cluster, task->member)] : &anywhere;
        *next = fl_min(*next, cut->due);
    }
    for (int32_t node = 0; node < cluster->node_count; node++) {
        agenda->next_cuts[node] = fl_min(agenda->next_cuts[fl_original_of(cluster, node)], anywhere);
    }
    fl_expect_power_cuts(agenda->sim, agenda->next_cuts);
    agenda->cuts_changed = false;
}

double fl_task_uniform(const fl_agenda *agenda, const fl_task *task, fl_fault_draw draw, uint64_t about) {
    return fl_uniform(agenda->stream, agenda->purposes[task->fault] + draw, task->key << 32 ^ about, task->occurrence);
}

fl_time fl_task_time(const fl_agenda *agenda, const fl_task *task, const fl_distribution *distribution,
                     fl_fault_draw draw, uint64_t about) {
    bool fixed = distribution->kind == FL_FIXED;
    return fl_quantile(distribution, fixed ? 0.5 : fl_task_uniform(agenda, task, draw, about));
}

uint64_t fl_member_key(const fl_cluster *cluster, fl_scope scope, int32_t member) {
    if (scope != FL_SCOPE_NODE) {
        return (uint64_t)member;
    }
    return (uint32_t)cluster->nodes[fl_original_of(cluster, member)].id | (uint32_t)(member >= cluster->broker_count)
                                                                              << 31;
}
