#include "sim/state/start.h"

void fl_partition_restore(fl_sim *sim, int32_t index) {
    const fl_partition_layout *layout = &sim->cluster->partitions[index];
    fl_partition *partition = &sim->partitions[index];
    fl_partition_state state = fl_initial_state(sim->cluster, index);
    *partition = (fl_partition){
        .state = state,
        .rate = layout->rate / FL_SECOND,
        .topic = layout->topic,
        .first_slot = layout->first_slot,
        .commit_lag = partition->commit_lag,
        .roles = {.leading = 1, .caught_up = state.assigned & ~1, .watermark = FL_WATERMARK_STEADY, .flowing = true},
        .slot_count = layout->slot_count};
}

__attribute__((noinline)) void fl_partition_enter(fl_sim *sim, int32_t index) {
    fl_partition *partition = &sim->partitions[index];
    const fl_partition_state *state = &partition->state;
    *FL_PUSH(sim->visited) = index;
    partition->visited = true;
    partition->phase = (fl_race(sim, fl_partition_key(sim, index) + FL_DRAW_RECORD_PHASES, UINT32_MAX) + 0.5) * 0x1p-32;
    partition->tail_start = (int64_t)fl_first_records(sim->cluster, index, partition->phase);
    sim->notes[index] = (fl_partition_notes){.first_pair = sim->notes[index].first_pair};
    fl_slot_set holding = state->isr | state->elr | fl_slot_bit(state->last_known_leader);
    for (int slot = 0; slot < partition->slot_count; slot++) {
        fl_replica *replica = &sim->replicas[partition->first_slot + slot];
        int64_t end = fl_set_has(holding, slot) ? partition->tail_start : 0;
        *replica = (fl_replica){.end = end,
                                .high_watermark = end,
                                .acked = end,
                                .caught_up_at = -FL_NEVER,
                                .fetch_cycle = replica->fetch_cycle};
        sim->logs[partition->first_slot + slot] = (fl_log_notes){0};
    }
}
