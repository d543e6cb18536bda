#include "experiments/rare/tuning.h"

#include <math.h>
#include <stdlib.h>

/* Each round is half as long as all before it. They end once every aim rests on enough spells, or at either limit. */
enum { FIRST_ROUND = 200, EFFECTIVE_SPELLS_ENOUGH = 100, SPELLS_MAX = 30000, EVENTS_MAX = 100000000 };
enum { UNTUNED_SPELLS_MAX = 8000 };

static const double untuned_share = 0.25;

/* A dial moves at most this far from its untuned chances, and half as far on the word of so many spells. */
static const double trust_max = 0.85, spells_for_half_trust = 2;

typedef struct {
    double sum, squares;
} weights;

static void add_weight(weights *all, double weight) {
    all->sum += weight;
    all->squares += weight * weight;
}

static double effective_count(weights all) {
    return all.squares > 0 ? all.sum * all.sum / all.squares : 0;
}

/* Each group, from the whole cluster on, has two aims: whether it lost, and how much. */
static double worth_to(const fl_pilot_spell *played, int aim) {
    double lost = played->lost[aim / 2];
    return played->weight * (aim % 2 ? lost : lost > 0);
}

/* Returns the effective count of spells behind the aim that has fewest. */
static double count_choices(const fl_pilot *pilot, int policy, weights *votes) {
    int aim_count = 2 * (1 + pilot->plan->group_count);
    g_autofree weights *totals = g_new0(weights, aim_count);
    for (guint nth = 0; nth < fl_pilot_count(pilot); nth++) {
        for (int aim = 0; aim < aim_count; aim++) {
            add_weight(&totals[aim], worth_to(fl_pilot_spell_of(pilot, policy, nth), aim));
        }
    }
    for (guint nth = 0; nth < fl_pilot_count(pilot); nth++) {
        const fl_pilot_spell *played = fl_pilot_spell_of(pilot, policy, nth);
        double vote = 0;
        for (int aim = 0; aim < aim_count; aim++) {
            double worth = worth_to(played, aim);
            vote += worth > 0 ? worth / totals[aim].sum / sqrt(effective_count(totals[aim])) : 0;
        }
        for (int32_t i = 0; i < played->spell.choice_count; i++) {
            add_weight(&votes[played->spell.choices[i]], vote);
        }
    }
    double fewest = INFINITY;
    for (int aim = 0; aim < aim_count; aim++) {
        fewest = fmin(fewest, effective_count(totals[aim]));
    }
    return fewest;
}

/* Likewise. */
static double turn_dials(const fl_pilot *pilot) {
    fl_spell_plan *plan = pilot->plan;
    g_autofree weights *votes = g_new0(weights, fl_chance_count(plan));
    double fewest = INFINITY;
    for (int policy = 0; policy < plan->policy_count; policy++) {
        fewest = fmin(fewest, count_choices(pilot, policy, votes));
    }
    free(plan->chances);
    plan->chances = fl_untuned_chances(plan);
    for (size_t nth = 0; nth < fl_dial_count(plan); nth++) {
        fl_dial dial = fl_nth_dial(plan, nth);
        weights all = {0};
        for (size_t place = dial.first; place < dial.first + (size_t)dial.options; place++) {
            all = (weights){all.sum + votes[place].sum, all.squares + votes[place].squares};
        }
        double trust = trust_max * effective_count(all) / (effective_count(all) + spells_for_half_trust);
        for (size_t place = dial.first; trust > 0 && place < dial.first + (size_t)dial.options; place++) {
            plan->chances[place] += trust * (votes[place].sum / all.sum - plan->chances[place]);
        }
    }
    return fewest;
}

static int64_t events_a_policy(const fl_pilot *pilot) {
    int64_t events = 0;
    for (int policy = 0; policy < pilot->plan->policy_count; policy++) {
        for (guint nth = 0; nth < fl_pilot_count(pilot); nth++) {
            events += fl_pilot_spell_of(pilot, policy, nth)->events;
        }
    }
    return events / pilot->plan->policy_count;
}

static void play_round(fl_pilot *pilot) {
    fl_pilot_play(pilot, MAX(fl_pilot_count(pilot) / 2, FIRST_ROUND));
}

void fl_tune(fl_pilot *pilot) {
    fl_spell_plan *plan = pilot->plan;
    fl_pilot_forget(pilot);
    plan->untuned_share = untuned_share;
    turn_dials(pilot);
    /* An obvious way of losing data would end the search at once, and the ways to combine faults are many. */
    int64_t untuned_spells = fl_min(FIRST_ROUND * plan->fault_count * plan->fault_count, UNTUNED_SPELLS_MAX);
    while (fl_pilot_count(pilot) < untuned_spells && events_a_policy(pilot) < EVENTS_MAX / 2) {
        play_round(pilot);
    }
    while (turn_dials(pilot) < EFFECTIVE_SPELLS_ENOUGH && fl_pilot_count(pilot) < SPELLS_MAX &&
           events_a_policy(pilot) < EVENTS_MAX) {
        play_round(pilot);
    }
}
