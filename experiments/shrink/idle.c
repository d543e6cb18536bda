#include "experiments/shrink/idle.h"

/* The shortest outlasts a session timeout, so that a real cluster, whose timing varies more, takes the same course. */
static const fl_time round_gaps[] = {
    15 * FL_SECOND, 20 * FL_SECOND, 30 * FL_SECOND, 45 * FL_SECOND, FL_MINUTE,      90 * FL_SECOND, 2 * FL_MINUTE,
    3 * FL_MINUTE,  5 * FL_MINUTE,  10 * FL_MINUTE, 20 * FL_MINUTE, 40 * FL_MINUTE, FL_HOUR,        2 * FL_HOUR,
    6 * FL_HOUR,    12 * FL_HOUR,   FL_DAY,         2 * FL_DAY,     7 * FL_DAY,     30 * FL_DAY,
};

static const fl_time long_wait = 10 * FL_MINUTE;

/* The first start or end after `time`; or else the end of the script. */
static fl_time next_moment(const fl_script *script, fl_time time) {
    fl_time next = script->duration;
    for (guint i = 0; i < script->strikes->len; i++) {
        const fl_scripted_strike *strike = &g_array_index(script->strikes, fl_scripted_strike, i);
        next = fl_min(next, strike->start > time ? strike->start : strike->end > time ? strike->end : next);
    }
    return next;
}

static void shift_after(fl_script *script, fl_time time, fl_time by) {
    for (guint i = 0; i < script->strikes->len; i++) {
        fl_scripted_strike *strike = &g_array_index(script->strikes, fl_scripted_strike, i);
        strike->start += strike->start > time ? by : 0;
        strike->end += strike->end > time && strike->end < FL_NEVER ? by : 0;
    }
    script->duration += by;
}

static bool try_gap(fl_judge *judge, fl_script *script, fl_time from, fl_time gap) {
    fl_time change = from + gap - next_moment(script, from);
    shift_after(script, from, change);
    if (change == 0 || fl_judge_accepts(judge, script)) {
        return true;
    }
    shift_after(script, from, -change);
    return false;
}

/* Moments that nearly coincide are drawn apart if they can be, since then no race decides the outcome. */
static bool try_round_gaps(fl_judge *judge, fl_script *script, fl_time from, fl_time gap) {
    for (size_t i = 0; i < G_N_ELEMENTS(round_gaps) && (i == 0 || round_gaps[i] < gap); i++) {
        if (try_gap(judge, script, from, round_gaps[i])) {
            return true;
        }
    }
    return false;
}

static void settle_gap(fl_judge *judge, fl_script *script, fl_time from) {
    fl_time gap = next_moment(script, from) - from;
    if (try_round_gaps(judge, script, from, gap)) {
        return;
    }
    /* The seeds may owe their agreement to these very times. To be rid of a long wait is worth half of them. */
    int needed = judge->hits_needed;
    judge->hits_needed = (needed + 1) / 2;
    if (gap > long_wait && try_round_gaps(judge, script, from, gap)) {
        int hits = fl_judge_fully(judge, script, NULL).hits;
        judge->hits_needed = hits - hits / 4;
        return;
    }
    judge->hits_needed = needed;
    for (fl_time unit = FL_SECOND; unit > 1; unit /= 1000) {
        if (try_gap(judge, script, from, (gap + unit - 1) / unit * unit)) {
            return;
        }
    }
}

void fl_cut_idle_time(fl_judge *judge, fl_script *script) {
    for (fl_time from = 0; from < script->duration; from = next_moment(script, from)) {
        settle_gap(judge, script, from);
    }
}
