/* catch_up.h: followers that are behind, and the bandwidth that they share.
 * A broker's followers take equal shares of what its live traffic leaves. On the sending side only the total is
 * limited: all receivers together get no more than all senders have. One timer for each broker finishes followers in
 * batches, late by at most 2% or 50 ms. */
#pragma once

#include "sim/visit.h"

static inline fl_chase *fl_chase_of(const fl_visit *visit, int slot) {
    return &visit->sim->nodes[visit->nodes[slot]].chases.items[visit->replicas[slot].chase];
}

/* Whether the follower is so close to its leader's log end that the next fetch takes it there. */
bool fl_within_one_fetch(const fl_visit *visit, int slot);

void fl_chase_begin(const fl_visit *visit, int slot);
void fl_chase_end(const fl_visit *visit, int slot);

/* Brings the log ends of the partition's chasing followers up to now. */
void fl_catch_up_read(const fl_visit *visit);

/* Sets what each aims at, after the partition has changed. */
void fl_catch_up_aim(const fl_visit *visit);

/* Shares out bandwidth anew wherever something changed, at the end of a step. */
void fl_catch_up_plan(fl_sim *sim);

/* Handles FL_TIMER_CATCH_UP. */
void fl_catch_up_arrive(fl_sim *sim, int32_t node);

/* A `slow` fault: the replica copies only `speed` of its partition's traffic. */
void fl_slow_begin(fl_sim *sim, fl_slowdown slowdown);
void fl_slow_end(fl_sim *sim, fl_slowdown slowdown);

/* 1 unless the replica is slow. */
double fl_speed_of(const fl_sim *sim, int32_t node, int32_t partition);
