#include "experiments/advice/audition.h"

#include <math.h>

#include "experiments/whatif/variant.h"
#include "sim/base/words.h"

static const double risk_weights[FL_RISK_COUNT] = {0.5, 0.25, 0.25};

const int fl_consumer_risk_measures[FL_CONSUMER_RISK_COUNT] = {FL_MEASURE_CANNOT_READ, FL_MEASURE_CANNOT_COMMIT,
                                                               FL_MEASURE_REPROCESSED, FL_MEASURE_SKIPPED};
static const double consumer_risk_weight = 1.0 / FL_CONSUMER_RISK_COUNT;

/* A risk that goes to nothing counts as falling this many times. */
static const double ratio_max = 100;

/* Added to both sides of a ratio, so that weeks of outage are not kept to stop a remote chance from growing, nor a loss
 * to stop a few minutes a year from growing. */
static const double risk_floors[FL_RISK_COUNT] = {[FL_RISK_TIME] = 1e-5, [FL_RISK_CHANCE] = 1e-3};

static fl_words group_name(fl_class_set classes) {
    return fl_say("classes %" G_GINT64_MODIFIER "x", classes);
}

static void add_group(const fl_subject *subject, json_t *groups, fl_class_set classes) {
    if (classes && classes != fl_all_classes(subject)) {
        json_object_set_new(groups, group_name(classes).text, fl_topics_of(subject, classes));
    }
}

static int group_of(const fl_comparison *comparison, fl_class_set classes) {
    int group = comparison->group_count - 1;
    while (group > FL_WHOLE_CLUSTER && !g_str_equal(comparison->groups[group], group_name(classes).text)) {
        group--;
    }
    return group;
}

static int add_policy(const fl_subject *subject, json_t *policies, const char *name, const fl_changes *changes) {
    json_object_set_new(policies, name, fl_policy_for(subject, changes));
    return (int)json_object_size(policies) - 1;
}

fl_study *fl_load_changed(const fl_subject *subject, const fl_changes *changes, GError **error) {
    return fl_load_variant(subject->tree, json_pack("{s{so}}", "policies", "advised", fl_policy_for(subject, changes)),
                           error);
}

fl_audition *fl_audition_new(const fl_subject *subject, const fl_changes *chosen, const fl_changes *tried,
                             gboolean with_today, const fl_session *session, fl_play_request request, GError **error) {
    g_autoptr(fl_audition) self = g_new(fl_audition, 1);
    *self = (fl_audition){.subject = subject, .chosen = *chosen, .tried = *tried};
    const fl_changes none = {0};
    json_t *parts = json_pack("{so*}", "groups", json_copy(json_object_get(subject->tree, "groups")));
    json_t *policies = fl_map_in(parts, "policies"), *groups = fl_map_in(parts, "groups");
    add_policy(subject, policies, "advised", chosen);
    self->today =
        with_today && memcmp(chosen, &none, sizeof none) != 0 ? add_policy(subject, policies, "today", &none) : 0;
    FL_EACH_REMEDY(remedy) {
        fl_changes switched = *chosen;
        switched.of[remedy] ^= tried->of[remedy];
        if (tried->of[remedy]) {
            self->switched[remedy] = with_today && memcmp(&switched, &none, sizeof none) == 0
                                         ? self->today
                                         : add_policy(subject, policies, fl_remedy_types[remedy].name, &switched);
        }
        add_group(subject, groups, tried->of[remedy] & chosen->of[remedy]);
        add_group(subject, groups, tried->of[remedy] & ~chosen->of[remedy]);
        FL_EACH_CLASS(index, tried->of[remedy]) {
            add_group(subject, groups, FL_CLASS(index));
        }
    }
    g_autoptr(fl_study) study = fl_load_variant(subject->tree, parts, error);
    self->comparison = study ? fl_play(study, session, request, error) : NULL;
    if (!self->comparison) {
        return NULL;
    }
    self->played = fl_say_played(study);
    self->thrift = fl_note_thrift(study, session);
    self->spare_effort = fl_spare_effort(study);
    return g_steal_pointer(&self);
}

void fl_audition_free(fl_audition *audition) {
    fl_comparison_free(audition->comparison);
    g_free(audition->played);
    g_free(audition);
}

static fl_estimate times(fl_estimate estimate, double factor) {
    fl_estimate scaled = estimate;
    scaled.mean = factor * estimate.mean + 0.0;
    scaled.low = factor * (factor < 0 ? estimate.high : estimate.low) + 0.0;
    scaled.high = factor * (factor < 0 ? estimate.low : estimate.high) + 0.0;
    return scaled;
}

static fl_risk_change change_of(const fl_audition *self, const fl_effect *effect, int measure, double level) {
    int group = fl_is_of_consumers(measure) ? FL_WHOLE_CLUSTER : group_of(self->comparison, effect->classes);
    const fl_result *other = fl_result_of(self->comparison, self->switched[effect->remedy], group, measure);
    const fl_estimate *chosen = fl_value_of(self->comparison, 0, group, measure);
    fl_risk_change risk = self->chosen.of[effect->remedy] & effect->classes
                              ? (fl_risk_change){other->value, *chosen, times(other->gap.difference, -1), 0}
                              : (fl_risk_change){*chosen, other->value, other->gap.difference, 0};
    gboolean falls = risk.change.mean < 0;
    gboolean shown = risk.change.p_value <= (falls ? level : FL_SIGNIFICANCE) &&
                     fabs(risk.change.mean) > FL_SLIGHT * risk.without.mean;
    risk.finding = !shown ? FL_FINDING_UNCLEAR : falls ? FL_FINDING_LOWER : FL_FINDING_HIGHER;
    return risk;
}

/* Time and records add up over topics. A chance does not, so it counts by the share of partitions that run it. The
 * other changes are made, lest a flaw that they mend dwarf a gain in one figure and not a harm in another. */
static fl_estimate share_removed(const fl_audition *self, const fl_effect *effect, fl_risk which) {
    const fl_risk_change *risk = &effect->risks[which];
    double partitions = 0;
    FL_EACH_CLASS(index, effect->classes) {
        partitions += (double)self->subject->classes[index].partitions / self->subject->cluster->partition_count;
    }
    int without = self->chosen.of[effect->remedy] & effect->classes ? self->switched[effect->remedy] : 0;
    double cluster = fl_value_of(self->comparison, without, FL_WHOLE_CLUSTER, fl_risk_measures[which])->mean;
    double own = fmax(risk->without.mean, risk->with.mean);
    double whole = which == FL_RISK_TIME   ? fmax(cluster / partitions, own)
                   : which == FL_RISK_LOST ? fmax(cluster, own)
                                           : own / partitions;
    return times(risk->change, -1 / whole);
}

static void add_removed(fl_effect *effect, fl_estimate share, double weight) {
    effect->removed.mean += weight * CLAMP(share.mean, -1, 1);
    effect->removed.low += weight * CLAMP(share.low, -1, 1);
    effect->removed.high += weight * CLAMP(share.high, -1, 1);
}

/* A remedy is switched for all its classes at once. Commits, and the place that a group goes back to, turn on the
 * offsets topic; reading turns on every class, so it is the doing of these only if no other was switched. */
static gboolean is_its_doing(const fl_audition *self, const fl_effect *effect, int measure) {
    return effect->classes == self->tried.of[effect->remedy] ||
           (measure != FL_MEASURE_CANNOT_READ && (effect->classes & fl_classes_of_consumer(self->subject, NULL)));
}

/* Each harm that consumers come to today is a further part of the cluster's risk. */
static void add_consumer_risks(const fl_audition *self, fl_effect *effect, double level) {
    double weights = 1;
    for (int which = 0; self->comparison->consumer_count > 0 && which < FL_CONSUMER_RISK_COUNT; which++) {
        int measure = fl_consumer_risk_measures[which];
        double today = fl_value_of(self->comparison, self->today, FL_WHOLE_CLUSTER, measure)->mean;
        fl_risk_change *risk = &effect->consumer_risks[which];
        *risk = change_of(self, effect, measure, level);
        risk->finding = is_its_doing(self, effect, measure) ? risk->finding : FL_FINDING_NONE;
        weights += today > 0 ? consumer_risk_weight : 0;
        if (fl_is_decided(risk->finding)) {
            double whole = fmax(risk->without.mean, risk->with.mean);
            add_removed(effect, times(risk->change, -1 / whole), consumer_risk_weight);
        }
    }
    effect->removed = times(effect->removed, 1 / weights);
}

fl_effect fl_effect_of(const fl_audition *audition, fl_remedy remedy, fl_class_set classes, double level) {
    fl_effect effect = {.remedy = remedy, .classes = classes};
    for (fl_risk which = 0; which < FL_RISK_COUNT; which++) {
        effect.risks[which] = change_of(audition, &effect, fl_risk_measures[which], level);
        if (fl_is_decided(effect.risks[which].finding)) {
            add_removed(&effect, share_removed(audition, &effect, which), risk_weights[which]);
        }
    }
    add_consumer_risks(audition, &effect, level);
    const fl_risk_change latency = change_of(audition, &effect, FL_METRIC_COMMIT_LATENCY_MS, 1);
    effect.latency_ms = fl_is_decided(latency.finding) ? latency.change.mean : 0;
    return effect;
}

static double gain_in(const fl_risk_change *risk, double least) {
    double ratio = (risk->without.mean + least) / (risk->with.mean + least);
    return fl_is_decided(risk->finding) ? log(CLAMP(ratio, 1 / ratio_max, ratio_max)) : 0;
}

double fl_net_gain(const fl_effect *effect) {
    double net = 0;
    for (fl_risk which = 0; which < FL_RISK_COUNT; which++) {
        net += risk_weights[which] * gain_in(&effect->risks[which], risk_floors[which]);
    }
    for (int which = 0; which < FL_CONSUMER_RISK_COUNT; which++) {
        double least = fl_is_share(fl_consumer_risk_measures[which]) ? risk_floors[FL_RISK_TIME] : 0;
        net += consumer_risk_weight * gain_in(&effect->consumer_risks[which], least);
    }
    return net;
}
