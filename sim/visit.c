#include "sim/visit.h"

#include "sim/availability.h"
#include "sim/catch_up.h"
#include "sim/elections.h"
#include "sim/isr.h"
#include "sim/network.h"
#include "sim/page_cache.h"
#include "sim/producer.h"
#include "sim/replication.h"
#include "sim/traffic.h"

FL_RARE static void survey_unusual(fl_visit *visit) {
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
        visit->usable &= broker->reported_dirs >> dir & 1 ? ~bit : ~0;
        visit->stale |= broker->stale ? bit : 0;
        visit->slow |= broker->slow_faults && fl_speed_of(sim, node, visit->index) < 1 ? bit : 0;
        visit->no_clients |= fl_cut_from(sim, node) & FL_FROM_CLIENTS ? bit : 0;
    }
}

void fl_visit_begin(fl_visit *visit, fl_sim *sim, int32_t index) {
    fl_partition *partition = &sim->partitions[index];
    const uint16_t *nodes = &sim->slot_nodes[partition->first_slot];
    fl_traits traits = 0;
    for (int slot = 0; slot < partition->slot_count; slot++) {
        traits |= sim->traits[nodes[slot]] << slot;
    }
    *visit = (fl_visit){.sim = sim,
                        .partition = partition,
                        .replicas = &sim->replicas[partition->first_slot],
                        .nodes = nodes,
                        .topic = fl_topic_now(sim, partition->topic),
                        .index = index,
                        .serving = (fl_slot_set)(traits >> FL_LANE_SERVING),
                        .fetching = (fl_slot_set)(traits >> FL_LANE_FETCHING),
                        .usable = (fl_slot_set)(traits >> FL_LANE_USABLE),
                        .unusual = (fl_slot_set)(traits >> FL_LANE_UNUSUAL),
                        .wake_at = FL_NEVER,
                        .wake_slot = FL_NO_SLOT};
    if (visit->unusual) {
        survey_unusual(visit);
    }
    fl_producer_append(visit);
    fl_catch_up_read(visit);
    fl_advance_high_watermark(visit);
    if (sim->page_caches) {
        fl_page_cache_track(visit);
    }
}

static void set_wake(fl_visit *visit) {
    fl_sim *sim = visit->sim;
    fl_partition *partition = visit->partition;
    if (visit->wake_slot != FL_NO_SLOT) {
        int32_t node = visit->nodes[visit->wake_slot];
        sim->nodes[node].waking++;
        fl_schedule_by(sim, fl_timer_of_node(node, FL_TIMER_WAKE), visit->wake_at);
    }
    if (partition->wake_slot != FL_NO_SLOT) {
        int32_t node = visit->nodes[partition->wake_slot];
        if (--sim->nodes[node].waking == 0) {
            fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_WAKE), FL_NEVER);
        }
    }
    partition->wake_at = visit->wake_at;
    partition->wake_slot = (int8_t)visit->wake_slot;
}

void fl_visit_end(fl_visit *visit) {
    do {
        fl_replication_arrange(visit);
    } while (fl_isr_expand(visit));
    fl_producer_route(visit);
    fl_catch_up_aim(visit);
    fl_availability_update(visit);
    fl_isr_watch(visit);
    fl_elections_watch(visit);
    set_wake(visit);
}

FL_INLINE_ALL void fl_refresh_broker(fl_sim *sim, int32_t node) {
    const fl_broker *broker = &sim->nodes[node];
    for (int32_t i = 0; i < broker->replica_count; i++) {
        fl_visit visit;
        fl_visit_begin(&visit, sim, fl_held_by(sim, broker, i).partition);
        fl_visit_end(&visit);
    }
}

void fl_refresh_partition(fl_sim *sim, int32_t partition) {
    fl_visit visit;
    fl_visit_begin(&visit, sim, partition);
    fl_visit_end(&visit);
}

void fl_wake_partitions(fl_sim *sim, int32_t node) {
    const fl_broker *broker = &sim->nodes[node];
    for (int32_t i = 0; i < broker->replica_count; i++) {
        fl_held_replica held = fl_held_by(sim, broker, i);
        const fl_partition *partition = &sim->partitions[held.partition];
        if (partition->wake_slot != held.slot) {
            continue;
        }
        if (partition->wake_at > sim->now) {
            fl_schedule_by(sim, fl_timer_of_node(node, FL_TIMER_WAKE), partition->wake_at);
            continue;
        }
        fl_visit visit;
        fl_visit_begin(&visit, sim, held.partition);
        fl_isr_shrink(&visit);
        fl_elect_if_overdue(&visit);
        fl_visit_end(&visit);
    }
}
