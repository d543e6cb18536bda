#include "sim/state/links.h"

unsigned fl_cut_from(const fl_sim *sim, int32_t node) {
    unsigned from = 0;
    for (fl_scope scope = 0; sim->cut_count && scope < FL_SCOPE_COUNT; scope++) {
        from |= sim->cuts[scope][fl_node_within(sim->cluster, node, scope)].from;
    }
    return from;
}

static bool parts(const fl_sim *sim, const fl_parting *parting, int32_t inside, int32_t other) {
    return parting->named[other] && fl_node_within(sim->cluster, inside, parting->scope) == parting->member &&
           fl_node_within(sim->cluster, other, parting->scope) != parting->member;
}

static bool linked(const fl_sim *sim, int32_t a, unsigned a_role, int32_t b, unsigned b_role) {
    for (fl_scope scope = 0; sim->cut_count && scope < FL_SCOPE_COUNT; scope++) {
        int32_t around_a = fl_node_within(sim->cluster, a, scope);
        int32_t around_b = fl_node_within(sim->cluster, b, scope);
        const fl_cuts *cuts = sim->cuts[scope];
        if (around_a != around_b && (cuts[around_a].from & b_role || cuts[around_b].from & a_role)) {
            return false;
        }
    }
    for (size_t i = 0; i < sim->partings.count; i++) {
        if (parts(sim, &sim->partings.items[i], a, b) || parts(sim, &sim->partings.items[i], b, a)) {
            return false;
        }
    }
    return true;
}

bool fl_brokers_linked(const fl_sim *sim, int32_t a, int32_t b) {
    return linked(sim, a, FL_FROM_BROKERS, b, FL_FROM_BROKERS);
}

bool fl_voters_linked(const fl_sim *sim, int32_t a, int32_t b) {
    return linked(sim, a, FL_FROM_CONTROLLERS, b, FL_FROM_CONTROLLERS);
}

bool fl_reaches_voter(const fl_sim *sim, int32_t broker, int32_t voter) {
    return linked(sim, broker, FL_FROM_BROKERS, voter, FL_FROM_CONTROLLERS);
}

static bool is_stuck(const fl_sim *sim, int32_t inside, int32_t other, fl_time opened_after) {
    const fl_stuck_fetches *stuck = &sim->nodes[inside].stuck;
    return stuck->any && opened_after < stuck->since && (!stuck->named || stuck->named[other]) &&
           fl_node_within(sim->cluster, inside, stuck->scope) != fl_node_within(sim->cluster, other, stuck->scope);
}

bool fl_old_connection_works(const fl_sim *sim, int32_t follower, int32_t leader) {
    fl_time opened_after = fl_max(sim->nodes[follower].up_at, sim->nodes[leader].up_at);
    return !is_stuck(sim, follower, leader, opened_after) && !is_stuck(sim, leader, follower, opened_after);
}
