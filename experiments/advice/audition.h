/* audition.h: plays a set of changes beside today's cluster, and beside itself with each remedy switched in turn.
 * So a remedy is judged with the others made: min ISR 2 is worth nothing to a producer that stays at acks=1. */
#pragma once

#include "experiments/advice/remedies.h"
#include "experiments/whatif/play.h"
#include "experiments/whatif/saying.h"

/* What a remedy does to one figure of the topics that get it. */
typedef struct {
    fl_estimate without, with, change;
    fl_finding finding; /* lower, higher, or unclear if the change is slight or may be luck */
} fl_risk_change;

/* What consumer groups go through, all together. */
enum { FL_CONSUMER_RISK_COUNT = 4 };
extern const int fl_consumer_risk_measures[FL_CONSUMER_RISK_COUNT];

typedef struct {
    fl_remedy remedy;
    fl_class_set classes;
    fl_risk_change risks[FL_RISK_COUNT];
    fl_risk_change consumer_risks[FL_CONSUMER_RISK_COUNT]; /* FL_FINDING_NONE for any that is not its doing */
    double latency_ms;                                     /* added to a commit */
    fl_estimate removed; /* its share of the risk that the cluster has without it, from the changes that are shown */
} fl_effect;

typedef struct {
    const fl_subject *subject;
    fl_changes chosen, tried;
    fl_comparison *comparison; /* its first policy makes the chosen changes */
    int today, switched[FL_REMEDY_COUNT];
    char *played;
    const char *thrift; /* or NULL */
    double spare_effort;
} fl_audition;

/* Without today, which spares playing it, `today` is the first policy. */
fl_audition *fl_audition_new(const fl_subject *subject, const fl_changes *chosen, const fl_changes *tried,
                             gboolean with_today, const fl_session *session, fl_play_request request, GError **error);
void fl_audition_free(fl_audition *audition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_audition, fl_audition_free)

/* `classes` is one of those that the remedy was tried on, or all of them that are chosen, or all that are not.
 * A gain is believed if luck would give it less often than `level`; a harm, at the usual level. */
fl_effect fl_effect_of(const fl_audition *audition, fl_remedy remedy, fl_class_set classes, double level);

/* The logarithm of how many times smaller the risks become, with unavailability weighing as much as loss, and consumers
 * as much as topics. */
double fl_net_gain(const fl_effect *effect);

/* Loads the cluster with these changes made, and nothing beside it. */
fl_study *fl_load_changed(const fl_subject *subject, const fl_changes *changes, GError **error);
