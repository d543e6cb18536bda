#include "experiments/sampling/company.h"

/* An episode may outlast its claim, but hardly by this many times. */
enum { OVERRUN_MAX = 2 };

enum { KIN_MAX = 8, MOVERS_MAX = 2 };

static gboolean may_run_into_next(const fl_episode *episode) {
    return episode[1].start - episode->start < OVERRUN_MAX * (episode->claimed_until - episode->start);
}

/* A chance of loss counts only a trial's first. Where one schedule strikes in bursts, an earlier strike of it may have
 * come first. */
static gboolean is_kin(const fl_life *life, const fl_episode *earlier, const fl_episode *target) {
    const fl_strike_time *strikes = life->strikes.items;
    for (const fl_strike_time *own = &strikes[target->first]; own < &strikes[target->end]; own++) {
        const fl_task *task = &own->at.task;
        for (size_t i = earlier->first; own->link && life->sources[task->fault].remembers && i < earlier->end; i++) {
            if (strikes[i].at.task.fault == task->fault && strikes[i].at.task.key == task->key) {
                return TRUE;
            }
        }
    }
    return FALSE;
}

/* A fault that always strikes the same nodes, but not all, moves the controller off them; and a roll leaves it where it
 * ends. That matters only to another such fault, since those that pick their target meet it anywhere as often. */
static gboolean has_set_target(const fl_life *life, const fl_episode *episode, gboolean or_rolls) {
    const fl_cluster *cluster = life->agenda->cluster;
    for (size_t i = MAX(episode->first, 1); i < episode->end; i++) {
        const fl_fault *fault = life->sources[life->strikes.items[i].at.task.fault].fault;
        gboolean on_some =
            fault->target.scope != FL_SCOPE_NODE || fault->target.member_count < fl_original_brokers(cluster);
        if (fl_has_duration(fault) ? fault->target.pick == FL_PICK_ALL && on_some
                                   : or_rolls && fl_type_of(fault)->has_target) {
            return TRUE;
        }
    }
    return FALSE;
}

void fl_choose_company(const fl_life *life, size_t target, gboolean *played) {
    const fl_episode *episodes = life->episodes.items;
    for (size_t index = 0; index < life->episodes.count; index++) {
        played[index] = index == 0 || index == target || episodes[index].lasting ||
                        MIN(index, target) >= life->weakened ||
                        (index + 1 == target && may_run_into_next(&episodes[index]));
    }
    int movers = has_set_target(life, &episodes[target], FALSE) ? MOVERS_MAX : 0;
    for (size_t index = target; index > 0 && movers > 0; index--) {
        if (has_set_target(life, &episodes[index - 1], TRUE)) {
            played[index - 1] = TRUE;
            movers--;
        }
    }
    for (size_t index = target, kin = 0; index > 0 && kin < KIN_MAX; index--) {
        if (is_kin(life, &episodes[index - 1], &episodes[target])) {
            played[index - 1] = TRUE;
            kin++;
        }
    }
}

size_t fl_end_of_company(const fl_life *life, size_t first, size_t end) {
    const fl_episode *episodes = life->episodes.items;
    for (size_t index = first; index > 0 && index + 1 < end && !episodes[index].lasting; index++) {
        if (!may_run_into_next(&episodes[index])) {
            return index + 1;
        }
    }
    return end;
}
