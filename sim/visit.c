#include "sim/visit.h"

#include "sim/availability.h"
#include "sim/catch_up.h"
#include "sim/elections.h"
#include "sim/errand.h"
#include "sim/isr.h"
#include "sim/network.h"
#include "sim/page_cache.h"
#include "sim/producer.h"
#include "sim/replication.h"
#include "sim/slow.h"
#include "sim/traffic.h"

FL_OUTLINED static void survey_unusual(fl_visit *visit) {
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
        visit->slow |= broker->slow_faults && fl_speed_of(sim, node, visit->index) < 1 ? bit : 0;
        visit->no_clients |= fl_cut_from(sim, node) & FL_FROM_CLIENTS ? bit : 0;
        visit->no_producer |= visit->no_clients | (broker->retransmitting ? bit : 0);
    }
}

/* Field by field: clearing the whole visit first costs a small topic a tenth of its time. */
void fl_visit_survey(fl_visit *visit, fl_sim *sim, int32_t index) {
    fl_partition *partition = &sim->partitions[index];
    fl_traits traits = fl_traits_of(sim, partition);
    visit->sim = sim;
    visit->topic = fl_topic_now(sim, partition->topic);
    visit->partition = partition;
    visit->replicas = &sim->replicas[partition->first_slot];
    visit->nodes = &sim->slot_nodes[partition->first_slot];
    visit->index = index;
    visit->slot_count = partition->slot_count;
    visit->errand_slot = FL_NO_SLOT;
    visit->state = &partition->state;
    visit->roles = &partition->roles;
    visit->recorder = NULL;
    visit->common = NULL;
    visit->serving = (fl_slot_set)(traits >> FL_LANE_SERVING);
    visit->fetching = (fl_slot_set)(traits >> FL_LANE_FETCHING);
    visit->usable = (fl_slot_set)(traits >> FL_LANE_USABLE);
    visit->unusual = (fl_slot_set)(traits >> FL_LANE_UNUSUAL);
    visit->stale = visit->slow = visit->no_clients = visit->no_producer = visit->aimed = visit->lingering = 0;
    if (visit->unusual) {
        survey_unusual(visit);
    }
}

/* The usual case, in one pass over the batch. */
FL_EFFECT(append_and_commit, batch, leader) {
    FL_EACH_VISIT(visit, batch) {
        fl_append_arrived(visit, leader);
        fl_follow_log_end(visit, leader, true);
    }
}

void fl_visit_pass_time(fl_visit *visit) {
    if (visit->roles->flowing && visit->roles->watermark == FL_WATERMARK_STEADY && !visit->roles->chasing) {
        fl_do(visit, append_and_commit, visit->roles->writer);
    } else {
        fl_producer_append(visit);
        fl_catch_up_read(visit);
        fl_advance_high_watermark(visit);
    }
    fl_page_cache_track(visit);
}

void fl_visit_begin(fl_visit *visit, fl_sim *sim, int32_t partition) {
    fl_visit_survey(visit, sim, partition);
    fl_visit_pass_time(visit);
}

void fl_visit_wake(const fl_visit *visit, fl_time time, int slot) {
    fl_partition *partition = visit->partition;
    if (!visit->roles->watched || time < partition->wake_at) {
        partition->wake_at = time;
        partition->wake_slot = (int8_t)slot;
        fl_schedule_by(visit->sim, fl_timer_of_node(visit->nodes[slot], FL_TIMER_WAKE), time);
    }
}

void fl_visit_end(fl_visit *visit) {
    visit->roles->watched = false;
    do {
        fl_replication_arrange(visit);
    } while (fl_isr_expand(visit));
    fl_producer_route(visit);
    fl_catch_up_aim(visit);
    fl_availability_update(visit);
    fl_isr_watch(visit);
    fl_elections_watch(visit);
}

void fl_refresh_broker(fl_sim *sim, int32_t node) {
    fl_run_broker_errand(sim, node, (fl_errand){0});
}

void fl_refresh_partition(fl_sim *sim, int32_t partition) {
    fl_visit visit;
    fl_visit_begin(&visit, sim, partition);
    fl_visit_end(&visit);
}

void fl_wake_partitions(fl_sim *sim, int32_t node) {
    const fl_broker *broker = &sim->nodes[node];
    for (int32_t i = 0; i < broker->replica_count; i++) {
        fl_held_replica held = broker->replicas[i];
        const fl_partition *partition = &sim->partitions[held.partition];
        if (!partition->roles.watched || partition->wake_slot != held.slot) {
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
