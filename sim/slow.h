/* slow.h: replicas that copy only a share of their partition's traffic, while their broker goes on heartbeating. */
#pragma once

#include "sim/model.h"

void fl_slow_begin(fl_sim *sim, fl_slowdown slowdown);
void fl_slow_end(fl_sim *sim, fl_slowdown slowdown);

/* 1 unless the replica is slow. */
double fl_speed_of(const fl_sim *sim, int32_t node, int32_t partition);
