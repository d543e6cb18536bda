#include "experiments/sampling/combinations.h"

#include <math.h>
#include <string.h>

#include "experiments/sampling/episodes.h"
#include "experiments/sampling/steering.h"
#include "sim/cluster/retention.h"

enum { STRIKES_MAX = 50000, CHAINS_MIN = 12, CHAINS_MAX = 300, BEAM = 60 };

/* Weighing an episode tries every chain in it, which takes too long if this many strikes are within reach at once. */
static const double crowd_for_chains = 6, crowd_max = 100;

/* A few thousand episodes may well miss a node that stays down more seldom than this. */
static const double for_good_min = 0.002;

/* What one episode of each longer chain may cost in all, for each policy. */
static const double chains_work = 4e5;

/* A source, as the policies have it at its worst. */
typedef struct {
    fl_fault_source source;
    fl_harm harm;
    int reached;      /* replicas of one partition */
    double in_effect; /* how many of its strikes leave a replica missing, at an average moment */
    double claiming;  /* and how many have a claim on it */
    double work;
} threat;

typedef struct {
    fl_stratum stratum;
    int wipes;
    double rate, score;
} candidate;

typedef struct {
    const fl_study *study;
    fl_sampling *plan;
    threat *threats;
    double with_replicas[FL_SLOTS_MAX + 1]; /* the share of partitions that have no more than so many */
    int replicas_max;
    double work_of_any; /* what an episode costs beside its own chain */
} chooser;

gboolean fl_check_steerable(const fl_study *study, GError **error) {
    if (study->policies[0].fault_count > FL_STEERED_FAULTS_MAX) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "the scenario has over %d faults", FL_STEERED_FAULTS_MAX);
        return FALSE;
    }
    for (const fl_policy *policy = study->policies; policy < study->policies + study->policy_count; policy++) {
        if (fl_disks_may_fill(&policy->cluster)) {
            g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "disks can fill with no fault at all");
            return FALSE;
        }
        g_autofree fl_fault_source *sources = fl_sources_of(policy, study->duration);
        double strikes = 0;
        int32_t commonest = 0;
        for (int32_t fault = 0; fault < policy->fault_count; fault++) {
            strikes += sources[fault].count;
            commonest = sources[fault].count > sources[commonest].count ? fault : commonest;
        }
        if (strikes > STRIKES_MAX) {
            g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "a trial has over %d faults, most of them '%s'", STRIKES_MAX,
                        policy->faults[commonest].name);
            return FALSE;
        }
    }
    return TRUE;
}

static double chance_for_good(const fl_fault *fault) {
    return fmin(fault->never_back * (fl_picks_one(fault) ? 1 : MAX(fault->target.member_count, 1)), 1);
}

static threat threat_of(const chooser *self, const fl_policy *policy, const fl_fault_source *source, int32_t index) {
    const fl_fault *fault = source->fault;
    const fl_settling *settling = &self->plan->settling[index];
    double duration = (double)self->study->duration;
    double down = fault ? fl_mean_us(&fault->duration) + fl_mean_us(&fault->spread) + fl_mean_us(&fault->stagger) : 0;
    double claim = source->lasting ? duration / 2 : down + settling->fixed_us + settling->per_duration * down;
    double for_good = fault ? chance_for_good(fault) * fmin(fl_mean_us(&fault->replacement.after), duration / 2) : 0;
    fl_harm harm = fault ? fl_harm_of(fault) : FL_TAKES_NOTHING;
    double missing = harm == FL_TAKES_DISK || !fault || !fl_has_duration(fault) ? claim : fmin(down + FL_SECOND, claim);
    return (threat){.source = *source,
                    .harm = harm,
                    .reached = fault ? fl_replicas_reached(&policy->cluster, fault) : self->replicas_max - 1,
                    .in_effect = source->count * fmin((missing + for_good) / duration, 1),
                    .claiming = source->count * fmin((claim + for_good / 3) / duration, 1)};
}

static void survey(chooser *self, const double *work) {
    const fl_study *study = self->study;
    for (const fl_policy *policy = study->policies; policy < study->policies + study->policy_count; policy++) {
        const fl_cluster *cluster = &policy->cluster;
        for (int32_t partition = 0; partition < cluster->partition_count; partition++) {
            int replicas = cluster->partitions[partition].replica_count;
            self->with_replicas[replicas] += 1.0 / cluster->partition_count / study->policy_count;
            self->replicas_max = MAX(self->replicas_max, replicas);
        }
        self->work_of_any += fl_work_of_playing(cluster);
    }
    for (int replicas = 1; replicas <= FL_SLOTS_MAX; replicas++) {
        self->with_replicas[replicas] += self->with_replicas[replicas - 1];
    }
    for (const fl_policy *policy = study->policies; policy < study->policies + study->policy_count; policy++) {
        g_autofree fl_fault_source *sources = fl_sources_of(policy, study->duration);
        for (int32_t index = 0; index < self->plan->source_count; index++) {
            threat *known = &self->threats[index];
            threat own = sources[index].present ? threat_of(self, policy, &sources[index], index) : *known;
            own.reached = MAX(own.reached, known->reached);
            own.work = work[index];
            *known = !known->source.present || own.in_effect > known->in_effect ? own : *known;
            known->reached = own.reached;
        }
    }
}

/* Losses that one calendar or one schedule allows only so often in a trial are not independent of each other. */
static fl_family family_of(const chooser *self, const fl_stratum *stratum) {
    fl_family family = {0};
    for (int link = 0; link < stratum->count; link++) {
        const fl_fault_source *source = &self->threats[stratum->sources[link]].source;
        double chances = source->fault && source->fault->random && source->lasting ? 1
                         : source->remembers                                       ? fl_schedule_count(source->fault)
                         : !source->movable && !source->lasting                    ? source->count
                                                                                   : 0;
        if (chances > 0 && (family.id == 0 || chances < family.chances)) {
            family = (fl_family){stratum->sources[link] + 1, chances};
        }
    }
    return family;
}

/* A guess at how much a combination may hide, from what its faults take and how many replicas they reach. */
static candidate candidate_of(const chooser *self, fl_stratum stratum) {
    const threat *last = &self->threats[stratum.sources[stratum.count - 1]];
    candidate made = {.rate = last->source.count};
    int reached = 0, widest = 0, power_cuts = 0;
    stratum.work = self->work_of_any;
    for (int link = 0; link < stratum.count; link++) {
        const threat *own = &self->threats[stratum.sources[link]];
        made.rate *= link < stratum.count - 1 ? fmin(own->in_effect, 1) : 1;
        made.wipes += own->harm == FL_TAKES_DISK;
        power_cuts += own->harm == FL_TAKES_CACHE;
        reached += own->reached;
        widest = MAX(widest, own->reached);
        stratum.work += own->work + (own->source.lasting && own->source.fault->random ? self->plan->trial_work / 2 : 0);
    }
    double exposed = self->with_replicas[MIN(reached, FL_SLOTS_MAX)];
    double wiping = made.wipes == 0 ? 0 : last->harm == FL_TAKES_DISK || last->source.lasting ? 1 : 0.25;
    gboolean adds_little = stratum.count > 2 && (widest >= self->replicas_max || stratum.count > self->replicas_max);
    stratum.suspicion = (1 + 3 * exposed + wiping * (2 + 60 * exposed)) * pow(fmin(made.rate, 1), 0.15) *
                        (adds_little          ? 0.1
                         : stratum.count == 1 ? 3
                                              : 1);
    stratum.family = family_of(self, &stratum);
    made.score = made.rate * (0.01 + exposed) * (1 + 30 * wiping) * pow(10, made.wipes) * pow(3, power_cuts) *
                 (adds_little ? 0.01 : 1);
    stratum.rate = made.rate;
    made.stratum = stratum;
    return made;
}

/* Adds each source as an earlier link. At most one link of a chain can keep its own time. */
static void add_extensions(const chooser *self, const fl_stratum *chain, GArray *longer, GHashTable *seen) {
    gboolean anchored = FALSE;
    for (int link = 0; link < chain->count; link++) {
        anchored |= !self->threats[chain->sources[link]].source.movable;
    }
    for (int32_t source = 0; source < self->plan->source_count; source++) {
        const threat *own = &self->threats[source];
        if (!own->source.present || own->claiming == 0 || (anchored && !own->source.movable)) {
            continue;
        }
        fl_stratum extended = {.count = chain->count + 1};
        int place = 0;
        while (place < chain->count - 1 && chain->sources[place] < source) {
            place++;
        }
        memcpy(extended.sources, chain->sources, place * sizeof(int32_t));
        extended.sources[place] = source;
        memcpy(&extended.sources[place + 1], &chain->sources[place], (chain->count - place) * sizeof(int32_t));
        if (g_hash_table_add(seen, g_bytes_new(extended.sources, extended.count * sizeof(int32_t)))) {
            const candidate made = candidate_of(self, extended);
            g_array_append_val(longer, made);
        }
    }
}

static gint most_threatening_first(gconstpointer left, gconstpointer right) {
    const candidate *a = left, *b = right;
    return (a->score < b->score) - (a->score > b->score);
}

static GArray *extend(const chooser *self, const GArray *chains) {
    GArray *longer = g_array_new(FALSE, FALSE, sizeof(candidate));
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    int taken[FL_CHAIN_MAX + 1] = {0};
    for (guint i = 0; i < chains->len; i++) {
        const candidate *chain = &g_array_index(chains, candidate, i);
        if (chain->stratum.count == 1 || taken[chain->wipes]++ < BEAM) {
            add_extensions(self, &chain->stratum, longer, seen);
        }
    }
    g_array_sort(longer, most_threatening_first);
    return longer;
}

/* For each length that may be enough and each count of lost disks, the most threatening is sure of a place. */
static void add_chains(const chooser *self, const GArray *pairs, GArray *chosen) {
    g_autoptr(GArray) rest = g_array_new(FALSE, FALSE, sizeof(candidate));
    g_autoptr(GArray) chains = g_array_copy((GArray *)pairs);
    for (int count = 3; count <= CLAMP(self->replicas_max + 1, 3, FL_CHAIN_MAX); count++) {
        GArray *longer = extend(self, chains);
        g_array_unref(chains);
        chains = longer;
        int taken[FL_CHAIN_MAX + 1] = {0};
        for (guint i = 0; i < chains->len; i++) {
            const candidate *chain = &g_array_index(chains, candidate, i);
            g_array_append_vals(count <= self->replicas_max && taken[chain->wipes]++ == 0 ? chosen : rest, chain, 1);
        }
    }
    g_array_sort(rest, most_threatening_first);
    double work = 0;
    for (guint i = 0; i < MIN(rest->len, CHAINS_MAX) && (i < CHAINS_MIN || work < chains_work); i++) {
        const candidate *chain = &g_array_index(rest, candidate, i);
        work += chain->stratum.work / self->study->policy_count;
        g_array_append_vals(chosen, chain, 1);
    }
}

/* Random faults that cannot be moved overlap each other only by chance, and it is chance that keeps a node down. */
static gboolean steers_all(const chooser *self) {
    int fixed = 0, fixed_at_random = 0;
    for (const threat *own = self->threats; own < self->threats + self->plan->source_count - 1; own++) {
        if (own->source.present && own->source.fault->never_back > 0 &&
            chance_for_good(own->source.fault) < for_good_min) {
            return FALSE;
        }
        if (own->source.present && !own->source.movable) {
            fixed += fl_schedule_count(own->source.fault);
            fixed_at_random += own->source.fault->random;
        }
    }
    return fixed_at_random == 0 || fixed < 2;
}

gboolean fl_choose_strata(fl_sampling *plan, const fl_study *study, const double *work, GError **error) {
    g_autofree threat *threats = g_new0(threat, plan->source_count);
    chooser self = {.study = study, .plan = plan, .threats = threats};
    survey(&self, work);
    double crowd = 0, strikes = 0;
    const threat *busiest = threats;
    for (const threat *own = threats; own < threats + plan->source_count - 1; own++) {
        crowd += own->claiming * (own->source.lasting ? 2 : 3);
        strikes += own->source.count;
        busiest = own->claiming > busiest->claiming ? own : busiest;
    }
    if (crowd > crowd_max) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "dozens of faults are in effect at once, most of them '%s'",
                    busiest->source.fault->name);
        return FALSE;
    }
    self.work_of_any += plan->trial_work * fmin(expm1(crowd / 3) / fmax(strikes, 1), 1);

    g_autoptr(GArray) chosen = g_array_new(FALSE, TRUE, sizeof(candidate));
    g_autoptr(GArray) alone = g_array_new(FALSE, FALSE, sizeof(candidate));
    g_array_set_size(chosen, 1);
    for (int32_t source = 0; source < plan->source_count; source++) {
        const fl_fault_source *own = &threats[source].source;
        if (own->present) {
            const candidate made = candidate_of(&self, (fl_stratum){.count = 1, .sources = {source}});
            gboolean left_to_trials = !own->fault || (!plan->weighty[source] && !own->movable && !own->varies &&
                                                      own->count >= FL_COMMON_COUNT);
            g_array_append_vals(alone, &made, own->fault != NULL);
            g_array_append_vals(chosen, &made, !plan->with_trials || !left_to_trials);
        }
    }
    g_autoptr(GArray) pairs = extend(&self, alone);
    g_array_append_vals(chosen, pairs->data, pairs->len);
    if (crowd < crowd_for_chains) {
        add_chains(&self, pairs, chosen);
    }
    plan->steers_all = steers_all(&self) && (crowd < crowd_for_chains || self.replicas_max < 3);
    plan->stratum_count = (int32_t)chosen->len;
    plan->strata = g_new(fl_stratum, chosen->len);
    for (guint i = 0; i < chosen->len; i++) {
        plan->strata[i] = g_array_index(chosen, candidate, i).stratum;
    }
    plan->strata[0].family = (fl_family){plan->source_count + 1, 1};
    return TRUE;
}
