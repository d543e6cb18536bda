#include "sim/controller/admin.h"

#include <string.h>

#include "sim/clients/producer.h"
#include "sim/clients/traffic.h"
#include "sim/controller/election_tasks.h"
#include "sim/metadata/elections.h"
#include "sim/metadata/next_election.h"
#include "sim/node/disk_space.h"
#include "sim/node/update.h"
#include "sim/state/links.h"

int32_t fl_active_controller(const fl_sim *sim) {
    return sim->controller;
}

int32_t fl_leader_of(const fl_sim *sim, int32_t partition) {
    return fl_slot_node(sim->cluster, partition, sim->partitions[partition].state.leader);
}

static bool takes_requests(const fl_sim *sim, int32_t node) {
    const fl_broker *broker = &sim->nodes[node];
    return broker->phase >= FL_SERVING && broker->heartbeating && !broker->fenced &&
           !(fl_cut_from(sim, node) & FL_FROM_CLIENTS);
}

/* ForwardingManager: any broker passes a request on. With ZooKeeper, the client must reach the controller itself, but
 * any broker writes a topic's settings (ZkAdminManager). */
bool fl_admin_gets_through(const fl_sim *sim, bool sets_topics) {
    bool zookeeper = sim->cluster->mode == FL_ZOOKEEPER;
    if (zookeeper && !sets_topics) {
        return sim->controller != FL_NO_NODE && !(fl_cut_from(sim, sim->controller) & FL_FROM_CLIENTS);
    }
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        if (takes_requests(sim, node)) {
            return true;
        }
    }
    return false;
}

void fl_admin_reassign(fl_sim *sim, fl_move move, double throttle) {
    fl_visit visit;
    fl_visit_begin(&visit, sim, move.partition);
    fl_commit_reassignment(&visit, move.replicas);
    fl_elect_if_overdue(&visit);
    if (visit.state->leader == FL_NO_SLOT) {
        fl_note_candidate(sim); /* The request holds no unclean election, but a new replica may win the next. */
    }
    FL_EACH_SLOT(slot, visit.state->adding ? visit.state->assigned : 0) {
        sim->nodes[visit.nodes[slot]].throttle = throttle / FL_SECOND;
        fl_note_disk_use(sim, visit.nodes[slot]);
        sim->replan = true; /* It binds the broker's earlier moves too. */
    }
    fl_visit_end(&visit);
}

void fl_admin_cancel_reassignment(fl_sim *sim, int32_t partition) {
    fl_visit visit;
    fl_visit_begin(&visit, sim, partition);
    fl_commit_cancellation(&visit);
    fl_visit_end(&visit);
}

void fl_admin_elect(fl_sim *sim, int32_t partition, bool unclean) {
    fl_visit visit;
    fl_visit_begin(&visit, sim, partition);
    if (!unclean) {
        fl_hand_over_to_preferred(&visit);
    } else if (visit.state->leader == FL_NO_SLOT) {
        fl_elect(&visit, FL_ELECT_FORCED, FL_REASON_OPERATOR, FL_NO_SLOT);
    }
    fl_visit_end(&visit);
}

static void set_topic(fl_sim *sim, const fl_patch *patches, int32_t count) {
    const fl_topic *layout = &sim->cluster->topics[patches->topic];
    int32_t end = layout->first_partition + layout->partition_count;
    /* What was acknowledged under the old settings is counted under them. */
    for (int32_t index = layout->first_partition; index < end; index++) {
        fl_visit visit;
        fl_visit_begin(&visit, sim, index);
        if (visit.roles->flowing) {
            fl_producer_stop(&visit);
        }
    }
    fl_topic_run *topic = &sim->topics[patches->topic];
    int64_t min_isr = topic->config.min_insync_replicas;
    for (int32_t i = 0; i < count; i++) {
        memcpy((char *)&topic->config + patches[i].offset, &patches[i].value, sizeof patches[i].value);
    }
    fl_topic_configure(sim, patches->topic);
    for (int32_t index = layout->first_partition; index < end; index++) {
        fl_visit visit;
        fl_visit_begin(&visit, sim, index);
        if (topic->config.acks != 0) {
            fl_notes(&visit)->in_transit = 0;
        }
        if (topic->config.min_insync_replicas != min_isr) {
            fl_commit_elr_reset(&visit);
        }
        if (visit.state->leader == FL_NO_SLOT) {
            fl_note_candidate(sim);
        }
        fl_visit_end(&visit);
    }
}

void fl_admin_set(fl_sim *sim, const fl_patch *patches, int32_t count) {
    for (int32_t first = 0, next = 0; first < count; first = next) {
        while (next < count && patches[next].topic == patches[first].topic) {
            next++;
        }
        set_topic(sim, &patches[first], next - first);
    }
    fl_watch_disks(sim);
}
