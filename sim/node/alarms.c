#include "sim/node/alarms.h"

#include "sim/broker/isr.h"
#include "sim/metadata/elections.h"
#include "sim/node/walks.h"

FL_INLINE_ALL static void wake(fl_sim *sim, int32_t index) {
    const fl_partition *partition = &sim->partitions[index];
    if (partition->roles.watched && partition->wake_at <= sim->now) {
        fl_visit visit;
        fl_visit_begin(&visit, sim, index);
        visit.woken = true;
        fl_isr_shrink(&visit);
        fl_elect_if_overdue(&visit);
        fl_visit_end(&visit);
    }
    if (partition->roles.watched && partition->wake_at < FL_NEVER) {
        while (sim->alarms.slots.count <= (size_t)index) {
            fl_timers_add(&sim->alarms);
        }
        sim->partitions[index].has_alarm = true;
        sim->notes[index].woken_by = sim->cause;
        fl_timers_set(&sim->alarms, index, partition->wake_at);
    }
}

void fl_wake_partitions(fl_sim *sim, int32_t node) {
    sim->due.count = 0;
    fl_broker *broker = &sim->nodes[node];
    for (size_t i = 0; i < broker->sleepers.count; i++) {
        const fl_partition *partition = &sim->partitions[broker->sleepers.items[i]];
        if (partition->roles.watched && !partition->has_alarm &&
            sim->slot_nodes[partition->first_slot + partition->wake_slot] == node) {
            *FL_PUSH(sim->due) =
                (fl_held_replica){broker->sleepers.items[i], partition->first_slot, partition->wake_slot};
        }
    }
    broker->sleepers.count = 0;
    for (size_t i = 0; i < sim->due.count; i++) {
        fl_prefetch(sim, &sim->due.items[i], sim->due.items + sim->due.count);
        wake(sim, sim->due.items[i].partition);
    }
    fl_schedule(sim, FL_TIMER_ALARM, fl_timers_next(&sim->alarms));
}

void fl_ring_alarms(fl_sim *sim) {
    while (fl_timers_next(&sim->alarms) <= sim->now) {
        int32_t index = fl_timers_pop(&sim->alarms);
        sim->cause = sim->notes[index].woken_by;
        sim->partitions[index].has_alarm = false;
        wake(sim, index);
    }
    fl_schedule(sim, FL_TIMER_ALARM, fl_timers_next(&sim->alarms));
}
