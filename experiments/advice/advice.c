#include "experiments/advice/advice.h"

#include <math.h>

#include "experiments/advice/targets.h"

/* As from 5% less unavailability, or 5% less loss. */
static const double least_net_gain = 0.025;

static const double screening_share = 0.5, confirming_share = 1.5;

/* A gain that luck would give less often than this earns a closer look, of so many times the episodes. */
static const double doubting_level = 0.25, closer_least = 2, closer_most = 4;

enum { SCREENING_DRAW, CONFIRMING_DRAW, CONFIRMATIONS_MAX = 3 };

static void price_minutes(fl_advice *advice, const fl_minute_cost *costs, int cost_count) {
    const fl_class *classes = advice->subject->classes;
    for (const fl_minute_cost *cost = costs; cost < costs + cost_count; cost++) {
        fl_class_set priced = fl_classes_in(advice->subject, cost->group);
        double rate = 0;
        FL_EACH_CLASS(index, priced) {
            rate += classes[index].rate;
        }
        FL_EACH_CLASS(index, priced) {
            advice->unclean[index].minute_cost =
                rate > 0 && !classes[index].traits.stateful ? cost->records * classes[index].rate / rate : 0;
        }
    }
}

static double minutes_in_trial(const fl_advice *advice) {
    return (double)advice->subject->study->duration / FL_MINUTE;
}

/* In records. The least is from the ends of both intervals, where they are asked for. */
static double profit_of(const fl_advice *advice, const fl_effect *effect, gboolean least) {
    double cost = 0;
    FL_EACH_CLASS(index, effect->classes) {
        cost += advice->unclean[index].minute_cost;
    }
    const fl_estimate *time = &effect->risks[FL_RISK_TIME].change, *lost = &effect->risks[FL_RISK_LOST].change;
    return -cost * minutes_in_trial(advice) * (least ? time->high : time->mean) - (least ? lost->high : lost->mean);
}

static gboolean gains_anything(const fl_effect *effect) {
    for (fl_risk which = 0; which < FL_RISK_COUNT; which++) {
        if (effect->risks[which].finding == FL_FINDING_LOWER) {
            return TRUE;
        }
    }
    for (int which = 0; which < FL_CONSUMER_RISK_COUNT; which++) {
        if (effect->consumer_risks[which].finding == FL_FINDING_LOWER) {
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean is_worth_it(const fl_advice *advice, const fl_effect *effect, gboolean for_sure) {
    switch (effect->remedy) {
    case FL_REMEDY_ALLOW_UNCLEAN:
        return effect->risks[FL_RISK_TIME].finding == FL_FINDING_LOWER && profit_of(advice, effect, for_sure) > 0;
    case FL_REMEDY_FORBID_UNCLEAN:
        return gains_anything(effect) && profit_of(advice, effect, FALSE) > 0;
    default:
        return fl_net_gain(effect) >= least_net_gain;
    }
}

/* A remedy may ask for what the scenario refuses, such as more replication than the network carries. */
static fl_changes playable_candidates(fl_advice *advice) {
    fl_changes candidates = fl_candidates(advice->subject);
    FL_EACH_REMEDY(remedy) {
        fl_changes alone = {0};
        alone.of[remedy] = candidates.of[remedy];
        g_autoptr(GError) refusal = NULL;
        fl_study_free(alone.of[remedy] ? fl_load_changed(advice->subject, &alone, &refusal) : NULL);
        if (refusal) {
            candidates.of[remedy] = 0;
            g_ptr_array_add(advice->notes, g_strdup_printf("'%s' was not tried: %s.", fl_remedy_types[remedy].title,
                                                           refusal->message));
            continue;
        }
        g_autoptr(fl_outlook) outlook = fl_outlook_of(advice->subject, &alone);
        if (outlook->lacks_room) {
            g_ptr_array_add(advice->notes, g_strdup_printf("'%s' was tried only as far as cluster.disk has room.",
                                                           fl_remedy_types[remedy].title));
        }
    }
    return candidates;
}

static int count_remedies(const fl_changes *changes) {
    int count = 0;
    FL_EACH_REMEDY(remedy) {
        count += changes->of[remedy] != 0;
    }
    return count;
}

/* Sets the advice's changes to those that look worth it, class by class. */
static gboolean screen(fl_advice *advice, const fl_changes *candidates, fl_session session, GError **error) {
    fl_changes usual = {0};
    memcpy(usual.of, candidates->of, FL_FIRST_OPTIONAL * sizeof *usual.of);
    fl_changes tried = usual;
    FL_EACH_CLASS(index, candidates->of[FL_REMEDY_ALLOW_UNCLEAN]) {
        tried.of[FL_REMEDY_ALLOW_UNCLEAN] |= advice->unclean[index].minute_cost > 0 ? FL_CLASS(index) : 0;
    }
    if (count_remedies(&tried) == 0) {
        return TRUE;
    }
    session.stage = "screening";
    g_autoptr(fl_audition) audition =
        fl_audition_new(advice->subject, &usual, &tried, FALSE, &session,
                        (fl_play_request){.share = screening_share, .draw = SCREENING_DRAW}, error);
    FL_EACH_REMEDY(remedy) {
        FL_EACH_CLASS(index, audition ? tried.of[remedy] : 0) {
            fl_class_set classes = fl_remedy_types[remedy].suits ? FL_CLASS(index) : tried.of[remedy];
            const fl_effect effect = fl_effect_of(audition, remedy, classes, 1);
            advice->changes.of[remedy] |= is_worth_it(advice, &effect, FALSE) ? classes : 0;
        }
    }
    return audition != NULL;
}

static gboolean play_afresh(fl_advice *advice, const fl_changes *tried, fl_session session, int nth, GError **error) {
    session.stage = "confirming";
    g_clear_pointer(&advice->outcome, fl_audition_free);
    advice->outcome =
        fl_audition_new(advice->subject, &advice->changes, tried, TRUE, &session,
                        (fl_play_request){.share = confirming_share, .draw = (uint64_t)CONFIRMING_DRAW + nth}, error);
    return advice->outcome != NULL;
}

static fl_remedy unclean_switch(const fl_class *class) {
    return class->traits.unclean ? FL_REMEDY_FORBID_UNCLEAN : FL_REMEDY_ALLOW_UNCLEAN;
}

/* The records that unclean election loses for each minute that it spares the class; infinite if none is shown spared.
 */
static double break_even_in(const fl_advice *advice, const fl_audition *audition, int index) {
    fl_remedy remedy = unclean_switch(&advice->subject->classes[index]);
    if (!(audition->tried.of[remedy] & FL_CLASS(index))) {
        return NAN;
    }
    const fl_effect effect = fl_effect_of(audition, remedy, FL_CLASS(index), FL_SIGNIFICANCE);
    const fl_estimate *time = &effect.risks[FL_RISK_TIME].change;
    gboolean spares = remedy == FL_REMEDY_ALLOW_UNCLEAN ? time->high < 0 : time->low > 0;
    return spares ? fmax(-effect.risks[FL_RISK_LOST].change.mean / (time->mean * minutes_in_trial(advice)), 0)
                  : INFINITY;
}

static void weigh_unclean(fl_advice *advice) {
    FL_EACH_CLASS(index, fl_all_classes(advice->subject)) {
        const fl_class *class = &advice->subject->classes[index];
        advice->unclean[index].allowed =
            class->traits.unclean != (advice->changes.of[unclean_switch(class)] >> index & 1);
        advice->unclean[index].break_even = break_even_in(advice, advice->outcome, index);
    }
}

/* Producers that do not wait for all replicas have accepted loss: to them, a record lost is as one never sent. */
static gboolean weigh_unclean_at_weak_acks(fl_advice *advice, const fl_changes *candidates, fl_session session,
                                           GError **error) {
    const fl_class *classes = advice->subject->classes;
    fl_changes tried = {0};
    FL_EACH_CLASS(index, candidates->of[FL_REMEDY_ACKS]) {
        fl_remedy remedy = unclean_switch(&classes[index]);
        tried.of[remedy] |= classes[index].traits.stateful ? 0 : candidates->of[remedy] & FL_CLASS(index);
    }
    if (count_remedies(&tried) == 0) {
        return TRUE;
    }
    session.stage = "unclean election at today's acks";
    g_autoptr(fl_audition) audition = fl_audition_new(advice->subject, &(fl_changes){0}, &tried, TRUE, &session,
                                                      (fl_play_request){.share = 1, .draw = SCREENING_DRAW}, error);
    FL_EACH_CLASS(index, audition ? candidates->of[FL_REMEDY_ACKS] : 0) {
        advice->unclean[index].suits_weak_acks = break_even_in(advice, audition, index) < 60 * classes[index].rate;
    }
    return audition != NULL;
}

static gint most_removed_first(gconstpointer left, gconstpointer right) {
    double a = ((const fl_effect *)left)->removed.mean, b = ((const fl_effect *)right)->removed.mean;
    return (a < b) - (a > b);
}

static double confirming_level(const fl_audition *outcome) {
    int risks = FL_RISK_COUNT + (outcome->comparison->consumer_count ? FL_CONSUMER_RISK_COUNT : 0);
    return FL_SIGNIFICANCE / risks / MAX(count_remedies(&outcome->chosen), 1);
}

/* The classes that a remedy was tried on and is chosen for, or else those that it is not. */
static fl_class_set side_of(const fl_audition *outcome, fl_remedy remedy, gboolean chosen) {
    return chosen ? outcome->chosen.of[remedy] : outcome->tried.of[remedy] & ~outcome->chosen.of[remedy];
}

static gboolean is_worth_it_at(const fl_advice *advice, fl_remedy remedy, fl_class_set classes, double level) {
    const fl_effect effect = fl_effect_of(advice->outcome, remedy, classes, level);
    return is_worth_it(advice, &effect, FALSE);
}

/* Adds the usual remedies that the screening passed over and the outcome finds worth it at this level. */
static void add_passed_over(fl_advice *advice, double level) {
    for (fl_remedy remedy = 0; remedy < FL_FIRST_OPTIONAL; remedy++) {
        fl_class_set passed_over = side_of(advice->outcome, remedy, FALSE);
        advice->changes.of[remedy] |=
            passed_over && is_worth_it_at(advice, remedy, passed_over, level) ? passed_over : 0;
    }
}

/* Where brokers are down so much that two often are at once, three replicas are too few: min ISR 1 then loses records,
 * and min ISR 2 stops writes. */
static void add_needed_fourth(fl_advice *advice) {
    const fl_audition *outcome = advice->outcome;
    FL_EACH_CLASS(index, side_of(outcome, FL_REMEDY_FOURTH_REPLICA, FALSE)) {
        const fl_effect effect =
            fl_effect_of(outcome, FL_REMEDY_FOURTH_REPLICA, FL_CLASS(index), confirming_level(outcome));
        const fl_risk_change *time = &effect.risks[FL_RISK_TIME];
        gboolean halves = time->finding == FL_FINDING_LOWER && time->with.mean < time->without.mean / 2;
        advice->changes.of[FL_REMEDY_FOURTH_REPLICA] |= halves ? FL_CLASS(index) : 0;
    }
}

/* `vouched` is whether an earlier outcome showed it to be worth it. */
static gboolean is_in_doubt(const fl_advice *advice, fl_remedy remedy, fl_class_set classes, gboolean vouched) {
    return remedy < FL_FIRST_OPTIONAL && classes &&
           !is_worth_it_at(advice, remedy, classes, confirming_level(advice->outcome)) &&
           (vouched || is_worth_it_at(advice, remedy, classes, doubting_level));
}

static gboolean has_doubts(const fl_advice *advice, const fl_changes *screened) {
    gboolean any = FALSE;
    FL_EACH_REMEDY(remedy) {
        fl_class_set chosen = side_of(advice->outcome, remedy, TRUE);
        any |= is_in_doubt(advice, remedy, chosen, chosen != screened->of[remedy]) ||
               is_in_doubt(advice, remedy, side_of(advice->outcome, remedy, FALSE), FALSE);
    }
    return any;
}

static gboolean is_as_played(const fl_advice *advice) {
    return memcmp(&advice->changes, &advice->outcome->chosen, sizeof advice->changes) == 0;
}

/* Plays again while an outcome adds to the changes, and once with more episodes if those are cheap and might end a
 * doubt. */
static gboolean confirm(fl_advice *advice, const fl_changes *candidates, fl_session session, GError **error) {
    const fl_changes screened = advice->changes;
    gboolean closely = FALSE;
    for (int nth = 0; play_afresh(advice, candidates, session, nth, error); nth++) {
        if (nth == CONFIRMATIONS_MAX - 1) {
            return TRUE;
        }
        gboolean looks_closer =
            !closely && advice->outcome->spare_effort >= closer_least && has_doubts(advice, &screened);
        add_passed_over(advice, looks_closer ? doubting_level : confirming_level(advice->outcome));
        add_needed_fourth(advice);
        if (!looks_closer && is_as_played(advice)) {
            return TRUE;
        }
        session.effort *= looks_closer ? fmin(advice->outcome->spare_effort, closer_most) : 1;
        closely |= looks_closer;
    }
    return FALSE;
}

/* Sorts what the outcome tried into advised, offered and idle. Unless they are `needed`, chosen changes that were not
 * confirmed are dropped. */
static void sort_out(fl_advice *advice, gboolean needed) {
    const fl_audition *outcome = advice->outcome;
    double level = confirming_level(outcome);
    FL_EACH_REMEDY(remedy) {
        for (int chosen = TRUE; chosen >= FALSE; chosen--) {
            fl_class_set classes = side_of(outcome, remedy, chosen);
            if (!classes) {
                continue;
            }
            const fl_effect effect = fl_effect_of(outcome, remedy, classes, level);
            if (chosen && (needed || is_worth_it(advice, &effect, TRUE))) {
                g_array_append_val(advice->advised, effect);
                continue;
            }
            advice->changes.of[remedy] &= ~classes;
            if (gains_anything(&effect)) {
                g_array_append_val(advice->offered, effect);
            } else {
                (is_in_doubt(advice, remedy, classes, FALSE) ? &advice->doubtful : &advice->idle)->of[remedy] |=
                    classes;
            }
        }
    }
    g_array_sort(advice->advised, most_removed_first);
    g_array_sort(advice->offered, most_removed_first);
    weigh_unclean(advice);
}

static gboolean advise_freely(fl_advice *advice, const fl_changes *candidates, const fl_session *session,
                              GError **error) {
    if (!screen(advice, candidates, *session, error) ||
        !weigh_unclean_at_weak_acks(advice, candidates, *session, error) ||
        !confirm(advice, candidates, *session, error)) {
        return FALSE;
    }
    sort_out(advice, FALSE);
    return is_as_played(advice) || play_afresh(advice, &(fl_changes){0}, *session, CONFIRMATIONS_MAX, error);
}

/* A set that met the targets by luck gives way to the one before it, and at the last to the most generous. */
static gboolean advise_for_targets(fl_advice *advice, const fl_changes *candidates, const fl_session *session,
                                   GError **error) {
    g_autoptr(GArray) sets = fl_sets_for_targets(advice->subject, candidates, session, error);
    for (int nth = 0; sets && nth < MIN((int)sets->len, CONFIRMATIONS_MAX) && advice->answer != FL_MET; nth++) {
        advice->changes = g_array_index(sets, fl_changes, nth == CONFIRMATIONS_MAX - 1 ? 0 : sets->len - 1 - nth);
        if (!play_afresh(advice, &advice->changes, *session, nth, error)) {
            return FALSE;
        }
        advice->answer = fl_answer_of(advice->outcome->comparison, 0, advice->requirements);
    }
    if (sets) {
        sort_out(advice, TRUE);
    }
    return sets != NULL;
}

fl_advice *fl_advise(const fl_study *study, const fl_session *session, const fl_minute_cost *costs, int cost_count,
                     GError **error) {
    fl_subject *subject = fl_need_faults(study, error) ? fl_subject_new(study, error) : NULL;
    if (!subject) {
        return NULL;
    }
    g_autoptr(fl_advice) advice = g_new(fl_advice, 1);
    *advice = (fl_advice){.subject = subject,
                          .requirements = session->requirements,
                          .answer = session->requirements.count ? FL_UNDECIDED : FL_MET,
                          .advised = g_array_new(FALSE, FALSE, sizeof(fl_effect)),
                          .offered = g_array_new(FALSE, FALSE, sizeof(fl_effect)),
                          .notes = g_ptr_array_new_with_free_func(g_free)};
    price_minutes(advice, costs, cost_count);
    const fl_changes candidates = playable_candidates(advice);
    return (session->requirements.count ? advise_for_targets : advise_freely)(advice, &candidates, session, error)
               ? g_steal_pointer(&advice)
               : NULL;
}

void fl_advice_free(fl_advice *advice) {
    g_clear_pointer(&advice->outcome, fl_audition_free);
    g_array_unref(advice->advised);
    g_array_unref(advice->offered);
    g_ptr_array_unref(advice->notes);
    fl_subject_free(advice->subject);
    g_free(advice);
}

fl_price fl_price_in(const fl_advice *advice, const fl_effect *effect) {
    fl_changes with = {0};
    memcpy(with.of, advice->changes.of, (effect->remedy + 1) * sizeof *with.of);
    fl_changes without = with;
    with.of[effect->remedy] |= effect->classes;
    without.of[effect->remedy] &= ~effect->classes;
    fl_price more = fl_price_of(advice->subject, &with), less = fl_price_of(advice->subject, &without);
    return (fl_price){more.storage - less.storage, fmax(more.copied - less.copied, 0), more.machines - less.machines};
}
