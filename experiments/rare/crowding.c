#include "experiments/rare/crowding.h"

#include <math.h>

#include "experiments/rare/refusals.h"
#include "faults/spell_calendar.h"

/* The most that crowding may add to a chance of loss. The pilot's error in it then stays within FL_WEIGHTED_TOLERANCE.
 */
static const double correction_max = 0.05;

static const double nearly_all = 0.999;

static gboolean measure_group(const fl_pilot *pilot, int index, const fl_calendar *calendar, int group,
                              GError **error) {
    const fl_policy *policy = &pilot->study->policies[index];
    fl_spell_plan *plan = pilot->plan;
    g_autofree double *by_first = g_new0(double, policy->fault_count);
    double spells = 0;
    double busy_time = 0;
    for (guint nth = 0; nth < fl_pilot_count(pilot); nth++) {
        const fl_pilot_spell *played = fl_pilot_spell_of(pilot, index, nth);
        if (played->lost[group] > 0) {
            double share = played->weight / fl_pilot_count(pilot);
            by_first[played->spell.first_fault] += share;
            spells += share;
            busy_time += share * (double)fl_open_time(calendar, played->spell.start, played->spell.end);
        }
    }
    double excess = spells * busy_time / (double)plan->duration;
    double largest = excess;
    const char *culprit = NULL;
    for (int32_t fault = 0; fault < policy->fault_count; fault++) {
        double windows = (double)calendar->openings[fault].count;
        double chance = windows > 0 ? fmin(by_first[fault] / windows, nearly_all) : 0;
        double own = -windows * (log1p(-chance) + chance);
        culprit = own > largest ? policy->faults[fault].name : culprit;
        largest = fmax(largest, own);
        excess += own;
    }
    plan->crowding[index * (1 + plan->group_count) + group] = spells > 0 ? excess / spells : 0;
    if (-expm1(-spells - excess) <= -expm1(-spells) * (1 + correction_max)) {
        return TRUE;
    }
    return culprit ? fl_refuse_rare(pilot->study, policy, error,
                                    "is for rare losses, and '%s' is on the calendar and often loses data; leave that "
                                    "fault out",
                                    culprit)
                   : fl_refuse_rare(pilot->study, policy, error,
                                    "is for rare losses, and here loss is common and its repair takes much of the "
                                    "duration; lengthen `duration`");
}

gboolean fl_measure_crowding(const fl_pilot *pilot, GError **error) {
    gboolean ok = TRUE;
    for (int policy = 0; ok && policy < pilot->plan->policy_count; policy++) {
        fl_calendar calendar = fl_calendar_new(pilot->study->policies[policy].faults, pilot->plan);
        for (int group = 0; ok && group <= pilot->plan->group_count; group++) {
            ok = measure_group(pilot, policy, &calendar, group, error);
        }
        fl_calendar_free(&calendar);
    }
    return ok;
}
