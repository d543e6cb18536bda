#include "sim/state/visit.h"

#include "sim/state/health.h"
#include "sim/state/links.h"
#include "sim/state/start.h"

/* A leader that cannot keep up answers no write in time, and one that stands still serves no reader either. */
static void survey_slow(fl_visit *visit, int slot) {
    double following = fl_speed_of(visit->sim, visit->nodes[slot], visit->index, false);
    double leading = fl_speed_of(visit->sim, visit->nodes[slot], visit->index, true);
    fl_slot_set bit = fl_slot_bit(slot);
    visit->slow |= following < 1 ? bit : 0;
    visit->fetching &= following > 0 ? visit->fetching : ~bit;
    visit->no_producer |= leading < 1 ? bit : 0;
    visit->no_clients |= leading > 0 ? 0 : bit;
}

__attribute__((noinline)) static void survey_unusual(fl_visit *visit) {
    const fl_sim *sim = visit->sim;
    FL_EACH_SLOT(slot, visit->unusual) {
        int32_t node = visit->nodes[slot];
        const fl_broker *broker = &sim->nodes[node];
        fl_slot_set bit = fl_slot_bit((int)slot);
        unsigned dir = sim->dirs[visit->partition->first_slot + (int)slot];
        if (broker->offline_dirs >> dir & 1) {
            visit->serving &= ~bit;
            visit->fetching &= ~bit;
        }
        if (broker->reported_dirs >> dir & 1) {
            visit->lingering |= sim->now < fl_lag_deadline(visit, (int)slot) ? visit->usable & bit : 0;
            visit->usable &= ~bit;
        }
        visit->stale |= broker->stale ? bit : 0;
        if (broker->slow_faults) {
            survey_slow(visit, (int)slot);
        }
        visit->no_clients |= fl_cut_from(sim, node) & FL_FROM_CLIENTS ? bit : 0;
        visit->no_producer |= visit->no_clients | (broker->retransmitting ? bit : 0);
    }
    visit->outdated = visit->stale & visit->partition->outdated;
}

void fl_visit_survey(fl_visit *visit, fl_sim *sim, int32_t index) {
    fl_partition *partition = &sim->partitions[index];
    if (!partition->visited) {
        fl_partition_enter(sim, index);
    }
    const uint16_t *nodes = &sim->slot_nodes[partition->first_slot];
    fl_health health = 0;
    for (size_t slot = partition->slot_count; slot-- > 0;) {
        health = 2 * health + sim->health[nodes[slot]];
    }
    *visit = (fl_visit){.sim = sim,
                        .topic = &sim->topics[partition->topic],
                        .partition = partition,
                        .state = &partition->state,
                        .roles = &partition->roles,
                        .replicas = &sim->replicas[partition->first_slot],
                        .nodes = nodes,
                        .index = index,
                        .slot_count = partition->slot_count,
                        .serving = (fl_slot_set)(health >> FL_LANE_SERVING),
                        .fetching = (fl_slot_set)(health >> FL_LANE_FETCHING),
                        .usable = (fl_slot_set)(health >> FL_LANE_USABLE),
                        .unusual = (fl_slot_set)(health >> FL_LANE_UNUSUAL)};
    if (visit->unusual) {
        survey_unusual(visit);
    }
}
