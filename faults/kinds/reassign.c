/* reassign.c: kafka-reassign-partitions. */
#include "faults/turnover.h"
#include "sim/controller/admin.h"

static void act(fl_agenda *agenda, const fl_fault *fault) {
    for (int32_t i = 0; i < fault->reassign.move_count; i++) {
        fl_move move = fault->reassign.moves[i];
        move.replicas = fl_incumbent_replicas(agenda->sim, move);
        if (move.replicas) {
            fl_admin_reassign(agenda->sim, move, fault->reassign.throttle);
        }
    }
}

const fl_fault_type fl_reassign_type = {.name = "reassign", .lasting = true, .act = act};
