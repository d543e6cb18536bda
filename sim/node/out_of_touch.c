#include "sim/node/out_of_touch.h"

#include "sim/broker/isr.h"
#include "sim/node/walks.h"
#include "sim/state/health.h"

void fl_metadata_freeze(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    if (broker->stale || (broker->phase < FL_SERVING && !broker->follows_early)) {
        return;
    }
    if (!sim->views) {
        sim->views = fl_allocate((size_t)sim->cluster->slot_count, sizeof *sim->views);
    }
    FL_EACH_HELD(held, &sim->holdings, node) {
        sim->partitions[held->partition].outdated &= ~fl_slot_bit(held->slot);
    }
    broker->stale = true;
    fl_update_health(sim, node);
}

static void exchange(fl_visit *visit, int slot, const void *unused) {
    (void)unused;
    fl_isr_resubmit(visit, slot);
    visit->deposed |= fl_view(visit, slot)->leader_epoch != visit->state->leader_epoch ? fl_slot_bit(slot) : 0;
    visit->stale &= ~fl_slot_bit(slot);
    visit->outdated &= visit->stale;
}

void fl_metadata_exchange(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    if (!broker->stale && !broker->has_proposals) {
        return;
    }
    sim->due.count = 0;
    FL_EACH_HELD(held, &sim->holdings, node) {
        const fl_partition *partition = &sim->partitions[held->partition];
        if (fl_set_has(partition->outdated, held->slot) || partition->roles.proposed_isr) {
            *FL_PUSH(sim->due) = *held;
        }
    }
    fl_visit_each(sim, sim->due.items, sim->due.count, exchange);
    broker->stale = broker->has_proposals = false;
    fl_update_health(sim, node);
}
