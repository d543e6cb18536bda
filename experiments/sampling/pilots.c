#include "experiments/sampling/pilots.h"

#include <gsl/gsl_errno.h>
#include <math.h>
#include <pthread.h>

#include "experiments/sampling/combinations.h"
#include "experiments/sampling/episodes.h"
#include "experiments/sampling/rounds.h"
#include "experiments/sampling/steering.h"
#include "faults/turnover.h"

/* Refilling a disk takes as long as the broker is large, so more of those are timed. */
enum { TARGETS_TIMED = 3, DISKS_TIMED = 32, OCCURRENCES_TRIED = 10000, POLL_US = 2000 };

static const double margin = 1.25, long_quantile = 0.995, little_work = 0.2, much_variation = 0.04;

/* So much of the wait after a long fault is for timers, such as the leader rebalance's, and comes after any. */
static const double timers_us = 10 * FL_MINUTE;

/* One source under one policy. */
typedef struct {
    fl_settling settling;
    double work;
} timing;

typedef struct {
    const fl_study *study;
    fl_sampling *plan;
    timing *timings; /* policy by policy */
    double *figures; /* likewise: of one occurrence, for each scope */
    int count;
    atomic_int next, done;
    atomic_bool cancel;
} pilots;

typedef struct {
    pilots *all;
    int policy;
    fl_trial *trial;
    fl_fault_source *sources;
    fl_life life;
} pilot;

static int figure_count(const fl_study *study) {
    return (1 + study->policies[0].cluster.group_count) * FL_SAMPLED_COUNT;
}

static double *figures_of(const pilots *all, const timing *timed) {
    return &all->figures[(timed - all->timings) * figure_count(all->study)];
}

gboolean fl_has_random_faults(const fl_study *study) {
    for (const fl_policy *policy = study->policies; policy < study->policies + study->policy_count; policy++) {
        for (int32_t fault = 0; fault < policy->fault_count; fault++) {
            if (fl_is_at_random(&policy->faults[fault])) {
                return TRUE;
            }
        }
    }
    return FALSE;
}

static fl_trial_request begin(pilot *self, int32_t source, int nth) {
    const fl_study *study = self->all->study;
    const fl_trial_request request = {.stream = {study->seed, ~((uint64_t)source * 2 * DISKS_TIMED + nth)},
                                      .duration = 2 * study->duration,
                                      .cancel = &self->all->cancel};
    fl_trial_begin(self->trial, &request);
    return request;
}

/* Returns when the cluster came to rest. */
static fl_time play_to_rest(pilot *self, const fl_trial_request *request) {
    fl_trial_play(self->trial, request, request->duration);
    const fl_sim *sim = fl_trial_agenda(self->trial)->sim;
    return fl_sim_next(sim) == FL_NEVER ? fl_sim_now(sim) : request->duration;
}

static void add_figures(const pilot *self, const fl_outcome *lap, double share, double *figures) {
    for (int group = FL_WHOLE_CLUSTER; group < self->life.agenda->cluster->group_count; group++) {
        const double *values = group == FL_WHOLE_CLUSTER ? lap->total.values : lap->groups[group].values;
        figures[FL_SAMPLED_P_LOSS] += values[FL_METRIC_LOST] > 0 ? share : 0;
        figures[FL_SAMPLED_UNWRITABLE] += share * values[FL_METRIC_UNWRITABLE];
        figures[FL_SAMPLED_LOST] += share * values[FL_METRIC_LOST];
        figures += FL_SAMPLED_COUNT;
    }
}

typedef struct {
    double down_us, settled_us;
} measured;

/* Chance would seldom show how long it takes to replace a node that stays down. */
static void leave_one_down(const fl_agenda *agenda, fl_task *task) {
    while (task->occurrence < OCCURRENCES_TRIED && !fl_leaves_any_down(agenda, task)) {
        task->occurrence++;
    }
}

/* Plays the fault late in life, when logs are longest, on some of its targets. Adds to `means` if it is given. */
static measured time_fault(pilot *self, int32_t source, double quantile, gboolean replacing, timing *means) {
    const fl_fault *fault = self->sources[source].fault;
    fl_agenda *agenda = fl_trial_agenda(self->trial);
    fl_time duration = self->all->study->duration;
    int32_t targets = fl_picks_one(fault) ? fault->target.member_count : 1;
    int count = MIN(targets, (means || replacing) && fl_harm_of(fault) == FL_TAKES_DISK ? DISKS_TIMED : TARGETS_TIMED);
    measured longest = {0};
    for (int nth = 0; nth < count; nth++) {
        const fl_trial_request request = begin(self, source, nth + (means ? 0 : DISKS_TIMED));
        int32_t place = (int32_t)((int64_t)nth * targets / count);
        fl_strike_time strike = {.at = fl_first_occurrence(agenda, source, place)};
        strike.at.start = duration - duration / 16;
        strike.at.task.duration = fl_has_duration(fault) ? fl_quantile(&fault->duration, quantile) : 0;
        strike.at.task.duration =
            self->sources[source].lasting ? strike.at.task.duration : fl_min(strike.at.task.duration, duration / 2);
        strike.at.task.member = fl_picks_one(fault) ? fault->target.members[place] : 0;
        if (replacing) {
            leave_one_down(agenda, &strike.at.task);
        }
        fl_claim_time(&self->life, &strike);
        fl_schedule_once(agenda, &strike.at);
        if (!fl_trial_play(self->trial, &request, strike.at.start)) {
            break;
        }
        fl_sim_lap(agenda->sim, strike.at.start, duration);
        fl_time rested = play_to_rest(self, &request);
        if (fault->replacement.new_id && fl_names_retired_broker(agenda->sim)) {
            rested = request.duration; /* Its moves never end, so all that follows comes amid them. */
        }
        longest.down_us += (double)strike.down / count;
        longest.settled_us = fmax(longest.settled_us, (double)(rested - strike.at.start - strike.down));
        if (means) {
            const fl_outcome *lap = fl_sim_finish_lap(agenda->sim, fl_sim_now(agenda->sim), duration);
            add_figures(self, lap, 1.0 / count, figures_of(self->all, means));
            means->work += (double)lap->event_count / count;
        }
    }
    return longest;
}

static void time_source(pilot *self, int32_t source, timing *found) {
    const fl_fault *fault = self->sources[source].fault;
    measured usual = time_fault(self, source, 0.5, FALSE, found);
    measured lengthy = fault->duration.kind == FL_FIXED ? usual : time_fault(self, source, long_quantile, FALSE, NULL);
    double fixed_us = fmax(usual.settled_us, fmin(lengthy.settled_us, timers_us));
    if (fl_may_write_off(fault)) {
        fixed_us = fmax(fixed_us, time_fault(self, source, 0.5, TRUE, NULL).settled_us);
    }
    found->settling.fixed_us = margin * fixed_us;
    if (lengthy.down_us > usual.down_us && lengthy.settled_us > fixed_us) {
        found->settling.per_duration = margin * (lengthy.settled_us - fixed_us) / lengthy.down_us;
    }
}

/* How long an imported state takes to heal; and what stays in trouble once the script has made its lasting changes. */
static void time_start(pilot *self, int32_t source, timing *found) {
    fl_agenda *agenda = fl_trial_agenda(self->trial);
    fl_trial_request request = begin(self, source, 0);
    found->settling.fixed_us = fl_sim_is_healthy(agenda->sim) ? 0 : margin * (double)play_to_rest(self, &request);
    request = begin(self, source, 1);
    for (int32_t fault = 0; fault < source; fault++) {
        if (self->sources[fault].present && self->sources[fault].lasting && !self->sources[fault].fault->random) {
            fl_schedule_fault(agenda, fault);
        }
    }
    fl_trial_play(self->trial, &request, self->all->study->duration);
    self->all->plan->standing[self->policy] = fl_sim_troubled(agenda->sim);
}

static void clear_pilot(pilot *self) {
    if (self->trial) {
        fl_life_free(&self->life);
        g_free(self->sources);
        fl_trial_free(self->trial);
    }
}

static void *work(void *context) {
    pilots *all = context;
    pilot self = {.all = all};
    for (int task = all->next++; task < all->count; task = all->next++, all->done++) {
        int32_t source = task % all->plan->source_count;
        if (!self.trial || self.policy != task / all->plan->source_count) {
            clear_pilot(&self);
            self.policy = task / all->plan->source_count;
            const fl_policy *policy = &all->study->policies[self.policy];
            self.trial = fl_trial_new(&policy->cluster, policy->faults, policy->fault_count);
            self.sources = fl_sources_of(policy, all->study->duration);
            self.life = fl_life_new(all->plan, fl_trial_agenda(self.trial), self.sources, all->study->duration);
        }
        if (self.sources[source].present && !all->cancel) {
            (self.sources[source].fault ? time_source : time_start)(&self, source, &all->timings[task]);
        }
    }
    clear_pilot(&self);
    return NULL;
}

static void play_pilots(pilots *all, const fl_pilot_request *request) {
    gsl_set_error_handler_off();
    int started = 0, wanted = MIN(request->jobs, all->count);
    g_autofree pthread_t *threads = g_new(pthread_t, wanted);
    while (started < wanted && pthread_create(&threads[started], NULL, work, all) == 0) {
        started++;
    }
    if (started == 0) {
        work(all);
    }
    do {
        all->cancel = all->cancel || (request->progress && !request->progress(request->context, all->done, all->count));
        g_usleep(POLL_US);
    } while (all->done < all->count);
    while (started > 0) {
        pthread_join(threads[--started], NULL);
    }
}

/* A trial is a dear way to play a fault that is little of its work. That matters if the fault makes a figure vary by
 * much from one trial to the next. */
static void find_weighty(const pilots *all, int policy, const fl_fault_source *sources) {
    int32_t source_count = all->plan->source_count;
    const timing *timings = &all->timings[(size_t)policy * source_count];
    double work = 0;
    for (int32_t source = 0; source < source_count; source++) {
        work += sources[source].count * timings[source].work;
    }
    for (int i = 0; i < figure_count(all->study); i++) {
        double level = 0;
        for (int32_t source = 0; source < source_count; source++) {
            level += sources[source].count * figures_of(all, &timings[source])[i];
        }
        for (int32_t source = 0; i % FL_SAMPLED_COUNT != FL_SAMPLED_P_LOSS && source < source_count; source++) {
            double deviation = figures_of(all, &timings[source])[i] *
                               sqrt(sources[source].count * (sources[source].varies ? 4 : 0.25));
            all->plan->weighty[source] |= sources[source].movable &&
                                          sources[source].count * timings[source].work < little_work * work &&
                                          deviation > much_variation * fl_figure_slack[i % FL_SAMPLED_COUNT] * level;
        }
    }
}

/* Claims are the longest of any policy's, so that policies have the same episodes and can be paired. Returns the work
 * of each source under all policies. */
static double *gather(const pilots *all) {
    const fl_study *study = all->study;
    fl_sampling *plan = all->plan;
    double *work = g_new0(double, plan->source_count);
    for (int policy = 0; policy < study->policy_count; policy++) {
        g_autofree fl_fault_source *sources = fl_sources_of(&study->policies[policy], study->duration);
        find_weighty(all, policy, sources);
    }
    const timing *found = all->timings;
    for (int policy = 0; policy < study->policy_count; policy++) {
        g_autofree fl_fault_source *sources = fl_sources_of(&study->policies[policy], study->duration);
        double *common = fl_common_part(plan, study, policy, FL_WHOLE_CLUSTER);
        plan->trial_work += fl_work_of_playing(&study->policies[policy].cluster);
        for (int32_t source = 0; source < plan->source_count; source++, found++) {
            fl_settling *settling = &plan->settling[source];
            settling->fixed_us = fmax(settling->fixed_us, found->settling.fixed_us);
            settling->per_duration = fmax(settling->per_duration, found->settling.per_duration);
            work[source] += found->work;
            plan->trial_work += sources[source].count * found->work;
            int count = plan->with_trials && !plan->weighty[source] && sources[source].count >= FL_COMMON_COUNT
                            ? figure_count(study)
                            : 0;
            for (int i = 0; i < count; i++) {
                common[i] += sources[source].count * figures_of(all, found)[i];
            }
        }
    }
    return work;
}

gboolean fl_plan_episodes(fl_study *study, const fl_pilot_request *request, GError **error) {
    if (!fl_check_steerable(study, error)) {
        return FALSE;
    }
    g_autoptr(fl_sampling) plan = fl_sampling_new(study, request->with_trials);
    pilots all = {.study = study, .plan = plan, .count = study->policy_count * plan->source_count};
    g_autofree timing *timings = g_new0(timing, all.count);
    g_autofree double *figures = g_new0(double, (size_t)all.count *figure_count(study));
    all.timings = timings;
    all.figures = figures;
    play_pilots(&all, request);
    if (all.cancel) {
        g_set_error(error, FL_ERROR, FL_ERROR_FAILED, FL_PILOTS_CUT_SHORT);
        return FALSE;
    }
    g_autofree double *work = gather(&all);
    if (!fl_choose_strata(plan, study, work, error)) {
        return FALSE;
    }
    fl_share_sampling(study, plan);
    return TRUE;
}
