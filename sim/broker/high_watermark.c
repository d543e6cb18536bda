#include "sim/broker/high_watermark.h"

#include "sim/metadata/min_isr.h"
#include "sim/state/arrivals.h"

/* Followers stay in an idle partition's ISR long after they have stopped, but a write would remove them at the next
 * check. So they cost it no more than they would a busy one: the lag time, unless it cannot do without them. */
FL_RARE static bool would_go_on_without(const fl_visit *visit, int leader, fl_slot_set stopped) {
    bool overdue = leader == visit->state->leader && !fl_set_has(visit->stale, leader) && !visit->roles->proposed_isr &&
                   visit->sim->controller != FL_NO_NODE;
    FL_EACH_SLOT(slot, stopped) {
        overdue &= fl_lag_deadline(visit, (int)slot) <= visit->sim->now && fl_is_at_log_end(visit, (int)slot);
    }
    return overdue && fl_can_spare(visit->state, &visit->topic->config, visit->sim->rules, stopped);
}

fl_watermark fl_watermark_of(const fl_visit *visit, int leader) {
    fl_slot_set expected = visit->lingering & visit->state->assigned & ~visit->roles->catching_up;
    fl_slot_set awaited = (fl_maximal_isr(visit, leader) | expected) & ~fl_slot_bit(leader);
    fl_slot_set stopped = awaited & ~fl_followers_of(visit, leader, fl_following(visit));
    if ((stopped && (visit->partition->rate > 0 || !would_go_on_without(visit, leader, stopped))) ||
        fl_holds_high_watermark(fl_view(visit, leader), &visit->topic->config, visit->sim->rules)) {
        return FL_WATERMARK_HELD;
    }
    return awaited & visit->roles->catching_up ? FL_WATERMARK_BEHIND : FL_WATERMARK_STEADY;
}

int64_t fl_log_end_before(const fl_visit *visit, int leader, float span) {
    return visit->replicas[leader].end - (fl_is_growing(visit, leader) ? fl_arrived_within(visit, span) : 0);
}

void fl_advance_high_watermark(const fl_visit *visit) {
    const fl_roles *roles = visit->roles;
    if (roles->watermark == FL_WATERMARK_HELD) {
        return;
    }
    int64_t copied = fl_log_end_before(visit, roles->target, visit->partition->commit_lag);
    if (roles->watermark == FL_WATERMARK_BEHIND) {
        FL_EACH_SLOT(slot, roles->catching_up & fl_maximal_isr(visit, roles->target)) {
            copied = fl_min(copied, visit->replicas[slot].end);
        }
    }
    fl_replica *leader = &visit->replicas[roles->target];
    leader->high_watermark = fl_max(leader->high_watermark, copied);
    FL_ASSERT(visit->sim, leader->high_watermark <= leader->end);
}

bool fl_isr_admits_early(const fl_visit *visit, int slot) {
    int8_t leader = fl_view(visit, slot)->leader;
    return !fl_set_has(fl_maximal_isr(visit, leader), slot) && fl_watermark_of(visit, leader) == FL_WATERMARK_HELD;
}

int64_t fl_isr_entry_offset(const fl_visit *visit, int slot) {
    const fl_replica *leader = &visit->replicas[visit->replicas[slot].source];
    return fl_max(leader->high_watermark, leader->epoch_start);
}
