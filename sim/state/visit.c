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

/* Partition.maybeIncrementLeaderHW also waits for a replica outside the ISR, if that may join and was caught up lately.
 * A new process may not join until it has fetched. The leader looks again only after an append or a fetch, and an
 * acks=all request that waits lets no append in: so that wait goes on when a failed directory's broker stops. */
static bool is_expected_back(const fl_visit *visit, int slot, bool dir_failed) {
    const fl_replica *replica = &visit->replicas[slot];
    bool eligible = fl_set_has(visit->usable, slot) || (dir_failed && visit->topic->config.acks == FL_ACKS_ALL);
    return eligible && (dir_failed || !fl_set_has(visit->state->isr, slot)) &&
           visit->sim->now < fl_lag_deadline(visit, slot) &&
           visit->sim->nodes[visit->nodes[slot]].up_at <= replica->caught_up_at;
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
        bool dir_failed = broker->reported_dirs >> dir & 1;
        visit->lingering |= is_expected_back(visit, (int)slot, dir_failed) ? bit : 0;
        visit->usable &= dir_failed ? ~bit : visit->usable;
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

FL_RARE void fl_thin_sleepers(fl_sim *sim, int32_t node) {
    int32_t *sleepers = sim->nodes[node].sleepers.items;
    size_t kept = 0;
    for (size_t i = 0; i < sim->nodes[node].sleepers.count; i++) {
        if (!sim->notes[sleepers[i]].seen) {
            sim->notes[sleepers[i]].seen = true;
            sleepers[kept++] = sleepers[i];
        }
    }
    for (size_t i = 0; i < kept; i++) {
        sim->notes[sleepers[i]].seen = false;
    }
    sim->nodes[node].sleepers.count = kept;
}
