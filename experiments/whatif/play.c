#include "experiments/whatif/play.h"

#include <math.h>

#include "analysis/compare/service.h"
#include "experiments/sampling/combinations.h"
#include "experiments/sampling/pilots.h"
#include "sim/base/words.h"

/* At an effort of 1, for each policy. Episodes are counted beyond the two of each stratum that come first. A large
 * cluster gets the least episodes as far as the most work allows, and never under the fewest. */
static const double usual_work = 8e6, most_work = 4e7;
enum { FEWEST_EPISODES = 200, LEAST_EPISODES = 400, MOST_EPISODES = 1500, LEAST_TRIALS = 30, MOST_TRIALS = 1000 };

static const double common_over_others = 3;

void fl_show_stage(const fl_session *session, const char *noun, int64_t done, int64_t total) {
    if (session->watch.hook) {
        g_autofree char *text = g_strconcat(noun, ": ", session->stage, NULL);
        session->watch.hook(session->watch.context, g_intern_string(text), done, total);
    }
}

typedef struct {
    const fl_session *session;
    const fl_play_request *request;
    fl_witness *witness;
    guint parts;
} relay;

static gboolean relay_progress(void *context, const char *noun, int64_t done, int64_t total) {
    fl_show_stage(((relay *)context)->session, noun, done, total);
    return TRUE;
}

static void relay_outcome(void *context, int policy, const fl_outcome *whole, const fl_counted *counted) {
    relay *self = context;
    fl_witness_see(self->witness, self->parts++, whole, counted);
    if (self->request->observe) {
        self->request->observe(self->request->context, policy, whole, counted);
    }
}

/* Episodes alone give no greatest value, and would put a calendar's faults into months at random. */
static fl_method method_for(fl_requirements requirements, gboolean observed) {
    gboolean greatest = FALSE, monthly = FALSE;
    for (const fl_requirement *one = requirements.items; one < requirements.items + requirements.count; one++) {
        greatest |= one->measure == FL_METRIC_LONGEST_OUTAGE_S || one->measure == FL_MEASURE_MAX_LAG;
        monthly |= one->period != NULL;
    }
    if (observed) {
        return greatest ? FL_METHOD_PLAIN : FL_METHOD_RARE;
    }
    return greatest || monthly ? FL_METHOD_EPISODES : FL_METHOD_RARE;
}

static double favour_of(const fl_stratum *stratum) {
    return stratum->count == 1 ? 1 : sqrt(fmin(stratum->rate, 1)) / 2;
}

/* A difference is shown only by many episodes that agree, even of a fault whose cost hardly varies; and no trials are
 * there to notice a common overlap whose first few episodes did no harm. So most of the work that goes on looking is
 * dealt to the faults alone and to those overlaps, by the episode. */
static void favour_common_strata(fl_study *study) {
    fl_sampling *plan = study->sampling;
    if (!plan) {
        return;
    }
    double common = 0, others = 0;
    for (const fl_stratum *own = plan->strata + 1; own < plan->strata + plan->stratum_count; own++) {
        common += favour_of(own) * own->work;
        others += own->count == 1 ? 0 : own->suspicion * sqrt(own->work);
    }
    for (fl_stratum *own = plan->strata + 1; others > 0 && own < plan->strata + plan->stratum_count; own++) {
        double favoured = common_over_others * others * favour_of(own) * sqrt(own->work) / common;
        own->suspicion = favoured + (own->count == 1 ? 0 : own->suspicion);
    }
}

/* How many episodes the usual work buys; NaN if trials are played. */
static double episodes_afforded(const fl_study *study) {
    const fl_sampling *plan = study->sampling;
    if (!plan || plan->with_trials) {
        return NAN;
    }
    double work = 1;
    for (int32_t stratum = 1; stratum < plan->stratum_count; stratum++) {
        work += plan->strata[stratum].work / study->policy_count / (plan->stratum_count - 1);
    }
    return usual_work / work;
}

static double usual_episodes(double afforded) {
    double least = CLAMP(afforded * most_work / usual_work, FEWEST_EPISODES, LEAST_EPISODES);
    return CLAMP(afforded, least, MOST_EPISODES);
}

static int64_t count_to_play(const fl_study *study, double effort) {
    double afforded = episodes_afforded(study);
    if (isnan(afforded)) {
        return (int64_t)fmax(effort * (double)CLAMP(study->trials, LEAST_TRIALS, MOST_TRIALS), LEAST_TRIALS);
    }
    return 2 * (study->sampling->stratum_count - 1) + (int64_t)(effort * usual_episodes(afforded));
}

double fl_spare_effort(const fl_study *study) {
    double afforded = episodes_afforded(study);
    return fmax(afforded * most_work / usual_work / usual_episodes(afforded), 1);
}

const char *fl_note_thrift(const fl_study *study, const fl_session *session) {
    if (!study->sampling && fl_has_random_faults(study)) {
        g_autoptr(GError) obstacle = NULL;
        fl_check_steerable(study, &obstacle);
        g_autofree char *note =
            g_strconcat("No episodes were steered", obstacle ? ", since in a case that was tried " : "",
                        obstacle ? obstacle->message : "",
                        ". Trials alone miss rare overlaps, so a risk that was not seen may still be there.", NULL);
        return g_intern_string(note);
    }
    return session->effort * episodes_afforded(study) < LEAST_EPISODES
               ? "Few episodes were played for a cluster of this size, so the figures are rough and a small effect may "
                 "be missed. Four times the --effort about halves the error."
               : NULL;
}

fl_comparison *fl_play(fl_study *study, const fl_session *session, fl_play_request request, GError **error) {
    g_autoptr(fl_witness) witness = fl_witness_new(study, session->requirements);
    relay both = {session, &request, witness, 0};
    const fl_evaluation evaluation = {.method = FL_METHOD_PLAIN, /* unless the study has a plan by then */
                                      .jobs = session->jobs,
                                      .watch = {.hook = relay_progress, .context = &both},
                                      .observe = relay_outcome};
    study->seed += request.draw * UINT64_C(0x9E3779B97F4A7C15);
    fl_prepare_method(study, method_for(session->requirements, request.observe != NULL), session->jobs,
                      &evaluation.watch, NULL);
    favour_common_strata(study);
    study->trials = count_to_play(study, session->effort * request.share);
    g_autoptr(fl_course) course = fl_evaluate(study, &evaluation, error);
    return course ? fl_compare_summary(study, fl_course_summary(course), witness, error) : NULL;
}

static void take_estimates(fl_comparison *comparison, const fl_summary *summary, int policy, int group) {
    for (int measure = 0; measure < FL_MEASURE_COUNT; measure++) {
        fl_result_of(comparison, policy, group, measure)->value = fl_summary_estimate(summary, policy, group, measure);
        if (policy > 0) {
            fl_comparison_pair(comparison, policy, 0, group, measure,
                               fl_summary_of(summary, (fl_quantity){policy, 0, group, measure}));
        }
    }
}

fl_comparison *fl_compare_summary(const fl_study *study, const fl_summary *summary, const fl_witness *witness,
                                  GError **error) {
    const fl_cluster *cluster = &study->policies[0].cluster;
    g_autoptr(fl_comparison) comparison = g_new(fl_comparison, 1);
    *comparison = (fl_comparison){.policies = g_new0(fl_candidate, study->policy_count),
                                  .worlds = g_new(fl_world, 1),
                                  .groups = g_new0(char *, cluster->group_count + 1),
                                  .consumers = g_new0(char *, cluster->consumer_count + 1),
                                  .consumer_count = cluster->consumer_count,
                                  .policy_count = study->policy_count,
                                  .world_count = 1,
                                  .group_count = cluster->group_count,
                                  .trials = summary ? study->trials : 0,
                                  .duration_s = (double)study->duration / FL_SECOND,
                                  .complete = TRUE,
                                  .random_faults = TRUE,
                                  .recurring_faults = fl_has_random_faults(study),
                                  .weighted = study->sampling != NULL};
    comparison->worlds[0] = (fl_world){.name = g_strdup(""), .size = study->policy_count};
    for (int group = 0; group < cluster->group_count; group++) {
        comparison->groups[group] = g_strdup(cluster->groups[group].name);
    }
    for (int group = 0; group < cluster->consumer_count; group++) {
        comparison->consumers[group] = g_strdup(cluster->consumers[group].name);
    }
    for (int policy = 0; policy < study->policy_count; policy++) {
        comparison->policies[policy] = (fl_candidate){.name = g_strdup(study->policies[policy].name), .choice = policy};
    }
    fl_comparison_lay_out(comparison);
    for (int policy = 0; summary && policy < study->policy_count; policy++) {
        for (int group = FL_WHOLE_CLUSTER; group < cluster->group_count; group++) {
            take_estimates(comparison, summary, policy, group);
        }
    }
    if (summary && !fl_witness_testify(witness, summary, comparison, error)) {
        return NULL;
    }
    fl_comparison_judge(comparison);
    return g_steal_pointer(&comparison);
}

gboolean fl_need_faults(const fl_study *study, GError **error) {
    for (int32_t fault = 0; fault < study->policies[0].fault_count; fault++) {
        if (study->policies[0].faults[fault].enabled) {
            return TRUE;
        }
    }
    g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                "the scenario has no faults, so there is no risk to weigh; add --profile cloud, or another that "
                "faultline list shows");
    return FALSE;
}

char *fl_say_played(const fl_study *study) {
    const fl_sampling *plan = study->sampling;
    return g_strconcat(fl_say_count(study->trials, plan && !plan->with_trials ? "episode" : "trial").text,
                       plan && plan->with_trials ? " and their episodes" : "", NULL);
}

double fl_overshoot(const fl_comparison *comparison, int policy, const fl_requirement *requirement) {
    const double tiny = 1e-30;
    if (requirement->period) { /* where every period misses, the budget still tells the bad from the worse */
        double misses = fl_misses_of(comparison, requirement)[policy].mean;
        return log((misses + tiny) / requirement->tolerance) +
               (misses > requirement->tolerance ? log(fmax(fl_budget_used(comparison, policy, requirement).mean, 1))
                                                : 0);
    }
    double mean = fl_value_of(comparison, policy, requirement->group, requirement->measure)->mean;
    return (requirement->above ? -1 : 1) * log((mean + tiny) / (requirement->limit + tiny));
}
