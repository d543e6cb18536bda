#include "experiments/rare/pilot.h"

#include <gsl/gsl_errno.h>
#include <pthread.h>

enum { SPELLS_A_THREAD_MIN = 32 };

/* Far beyond any trial of a run. */
static const uint64_t first_stream = UINT64_C(1) << 63;

static void clear_spell(void *spell) {
    g_free(((fl_pilot_spell *)spell)->lost);
}

fl_pilot fl_pilot_new(const fl_study *study, fl_spell_plan *plan, int jobs) {
    gsl_set_error_handler_off();
    fl_pilot pilot = {study, plan, jobs, first_stream, g_new(GArray *, study->policy_count)};
    for (int policy = 0; policy < study->policy_count; policy++) {
        pilot.spells[policy] = g_array_new(FALSE, TRUE, sizeof(fl_pilot_spell));
        g_array_set_clear_func(pilot.spells[policy], clear_spell);
    }
    return pilot;
}

void fl_pilot_clear(fl_pilot *pilot) {
    for (int policy = 0; policy < pilot->study->policy_count; policy++) {
        g_array_unref(pilot->spells[policy]);
    }
    g_free(pilot->spells);
}

void fl_pilot_forget(fl_pilot *pilot) {
    for (int policy = 0; policy < pilot->study->policy_count; policy++) {
        g_array_set_size(pilot->spells[policy], 0);
    }
}

fl_stream fl_pilot_streams(fl_pilot *pilot, guint count) {
    pilot->next_stream += count;
    return (fl_stream){pilot->study->seed, pilot->next_stream - count};
}

typedef struct {
    const fl_pilot *pilot;
    fl_stream stream;
    guint first, count;
    atomic_uint *claimed; /* for each policy */
} batch;

static void play_one(const batch *work, fl_spells *spells, int policy, guint nth) {
    int group_count = work->pilot->plan->group_count;
    const fl_trial_request request = {.stream = {work->stream.seed, work->stream.trial + nth}};
    fl_pilot_spell *played = fl_pilot_spell_of(work->pilot, policy, work->first + nth);
    const fl_outcome *outcome = fl_spells_play(spells, &request, &played->spell);
    played->weight = outcome->weight;
    played->events = outcome->event_count;
    played->lost = g_new(double, 1 + group_count);
    played->lost[0] = outcome->total.values[FL_METRIC_LOST];
    for (int group = 0; group < group_count; group++) {
        played->lost[1 + group] = outcome->groups[group].values[FL_METRIC_LOST];
    }
}

static void *play_batch(void *context) {
    const batch *work = context;
    for (int index = 0; index < work->pilot->study->policy_count; index++) {
        const fl_policy *policy = &work->pilot->study->policies[index];
        fl_spells *spells = NULL;
        for (guint nth = work->claimed[index]++; nth < work->count; nth = work->claimed[index]++) {
            spells = spells ? spells : fl_spells_new(&policy->cluster, policy->faults, work->pilot->plan, index);
            play_one(work, spells, index, nth);
        }
        fl_spells_free(spells);
    }
    return NULL;
}

void fl_pilot_play(fl_pilot *pilot, guint count) {
    g_autofree atomic_uint *claimed = g_new0(atomic_uint, pilot->study->policy_count);
    batch work = {pilot, fl_pilot_streams(pilot, count), fl_pilot_count(pilot), count, claimed};
    for (int policy = 0; policy < pilot->study->policy_count; policy++) {
        g_array_set_size(pilot->spells[policy], work.first + count);
    }
    int wanted = (int)fl_min(pilot->jobs - 1, count / SPELLS_A_THREAD_MIN);
    g_autofree pthread_t *helpers = g_new(pthread_t, wanted);
    int started = 0;
    while (started < wanted && pthread_create(&helpers[started], NULL, play_batch, &work) == 0) {
        started++;
    }
    play_batch(&work);
    while (started > 0) {
        pthread_join(helpers[--started], NULL);
    }
}
