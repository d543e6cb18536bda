#include "sim/metadata.h"

#include "sim/isr.h"
#include "sim/process.h"
#include "sim/replication.h"

void fl_metadata_freeze(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    if (broker->stale || (broker->phase < FL_SERVING && !broker->follows_early)) {
        return;
    }
    if (!sim->views) {
        sim->views = fl_allocate((size_t)sim->cluster->slot_count, sizeof *sim->views);
    }
    for (int32_t i = 0; i < broker->replica_count; i++) {
        const fl_partition *partition = &sim->partitions[broker->replicas[i].partition];
        sim->views[partition->first_slot + broker->replicas[i].slot] = partition->state;
    }
    broker->stale = true;
    fl_update_traits(sim, node);
}

void fl_metadata_exchange(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    if (!broker->stale && !broker->has_proposals) {
        return;
    }
    for (int32_t i = 0; i < broker->replica_count; i++) {
        fl_held_replica held = broker->replicas[i];
        fl_visit visit;
        fl_visit_begin(&visit, sim, held.partition);
        fl_isr_resubmit(&visit, held.slot);
        bool outdated = fl_view(&visit, held.slot)->leader_epoch != visit.state->leader_epoch;
        if (outdated && fl_set_has(visit.roles->leading, held.slot)) {
            fl_step_down(&visit, held.slot);
        }
        visit.stale &= ~fl_slot_bit(held.slot);
        fl_visit_end(&visit);
    }
    broker->stale = broker->has_proposals = false;
    fl_update_traits(sim, node);
}
