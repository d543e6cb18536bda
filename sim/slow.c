#include "sim/slow.h"

#include "sim/process.h"

void fl_slow_begin(fl_sim *sim, fl_slowdown slowdown) {
    *FL_PUSH(sim->slowdowns) = slowdown;
    sim->nodes[slowdown.node].slow_faults++;
    fl_node_changed(sim, slowdown.node);
}

void fl_slow_end(fl_sim *sim, fl_slowdown slowdown) {
    fl_slowdown *found = sim->slowdowns.items;
    while (found->node != slowdown.node || found->partition != slowdown.partition || found->speed != slowdown.speed) {
        found++;
    }
    *found = sim->slowdowns.items[--sim->slowdowns.count];
    sim->nodes[slowdown.node].slow_faults--;
    fl_node_changed(sim, slowdown.node);
}

double fl_speed_of(const fl_sim *sim, int32_t node, int32_t partition) {
    double speed = 1;
    for (size_t i = 0; i < sim->slowdowns.count; i++) {
        const fl_slowdown *slowdown = &sim->slowdowns.items[i];
        if (slowdown->node == node && (slowdown->partition == FL_NO_PARTITION || slowdown->partition == partition)) {
            speed = fl_lesser(speed, slowdown->speed);
        }
    }
    return speed;
}
