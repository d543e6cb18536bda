#include "experiments/sampling/episodes.h"

#include <stdlib.h>
#include <string.h>

#include "experiments/sampling/company.h"
#include "experiments/sampling/laps.h"
#include "experiments/sampling/rarity.h"

#define NO_EPISODE SIZE_MAX

enum { WORK_OF_A_STRIKE = 2, WORK_OF_A_ROW = 150, GROWTH = 4 };

struct fl_episodes {
    const fl_sampling *plan;
    fl_trial *trial;
    fl_fault_source *sources;
    fl_neighbours *neighbours;
    fl_rarities *rarities;
    fl_life life;
    int32_t standing;

    size_t target;  /* the episode that was steered, or NO_EPISODE in a trial */
    double choice;  /* its weight, times its rarity */
    GArray *played; /* a gboolean for each episode */
    fl_laps *laps;
    fl_metrics *faultless; /* of the cluster and each group, or NULL until an episode needs them */
    fl_counted counted;
    fl_outcome whole;
};

fl_episodes *fl_episodes_new(const fl_study *study, int policy, const fl_sampling *plan, fl_trial *trial) {
    const fl_policy *own = &study->policies[policy];
    fl_episodes *self = g_new0(fl_episodes, 1);
    self->plan = plan;
    self->trial = trial;
    self->sources = fl_sources_of(own, study->duration);
    self->neighbours = fl_neighbours_new(&own->cluster);
    self->life = fl_life_new(plan, fl_trial_agenda(trial), self->sources, study->duration);
    self->rarities = fl_rarities_new(&self->life, self->neighbours);
    self->standing = plan->standing[policy];
    self->played = g_array_new(FALSE, FALSE, sizeof(gboolean));
    self->laps = fl_laps_new(&own->cluster, study->duration, self->standing > 0);
    return self;
}

void fl_episodes_free(fl_episodes *episodes) {
    g_free(episodes->faultless);
    fl_laps_free(episodes->laps);
    g_array_unref(episodes->played);
    fl_rarities_free(episodes->rarities);
    fl_life_free(&episodes->life);
    fl_neighbours_free(episodes->neighbours);
    g_free(episodes->sources);
    g_free(episodes);
}

double fl_work_of_playing(const fl_cluster *cluster) {
    return 20 + cluster->partition_count / 50.0 + 2.0 * cluster->topic_count;
}

static gboolean *played_of(const fl_episodes *self) {
    return (gboolean *)(void *)self->played->data;
}

static void begin(fl_episodes *self, const fl_trial_request *request) {
    fl_trial_begin(self->trial, request);
    fl_laps_clear(self->laps, self->target == NO_EPISODE);
    if (self->target == NO_EPISODE) {
        fl_trial_schedule_all(self->trial);
        return;
    }
    const fl_life *life = &self->life;
    for (size_t index = 0; index < life->episodes.count; index++) {
        const fl_episode *episode = &life->episodes.items[index];
        for (size_t i = MAX(episode->first, 1); played_of(self)[index] && i < episode->end; i++) {
            fl_schedule_once(fl_trial_agenda(self->trial), &life->strikes.items[i].at);
        }
    }
}

/* Lost metadata troubles no partition at first, but every later fault comes amid it. */
static gboolean is_quiet(const fl_episodes *self, const fl_sim *sim) {
    return fl_sim_next(sim) == FL_NEVER && fl_sim_troubled(sim) <= self->standing && !fl_sim_has_lost_metadata(sim);
}

/* Whether the stretch of these episodes is counted. That of a steered one sets the weight. */
static gboolean is_counted(fl_episodes *self, size_t first, size_t end) {
    end = fl_end_of_company(&self->life, first, end);
    if (self->target != NO_EPISODE && (self->target < first || self->target >= end)) {
        return FALSE;
    }
    double rarity = 0;
    for (size_t index = first; index < end; index++) {
        rarity += fl_rarity(self->rarities, &self->life.episodes.items[index], 0, NULL);
    }
    self->counted.weight = self->target == NO_EPISODE ? 1 : self->choice / rarity;
    return self->target != NO_EPISODE || rarity == 0;
}

static gboolean is_any_lasting(const fl_life *life, size_t first, size_t end) {
    while (first < end && !life->episodes.items[first].lasting) {
        first++;
    }
    return first < end;
}

/* Returns NULL if a stretch ran on into an episode that was left out, and has then put that in. */
static const fl_outcome *walk(fl_episodes *self, const fl_trial_request *request) {
    const fl_life *life = &self->life;
    fl_sim *sim = fl_trial_agenda(self->trial)->sim;
    gboolean *played = played_of(self);
    size_t count = life->episodes.count;
    /* What is found lost only when the trial ends was lost to the last change that lasted. */
    gboolean changed = FALSE, counts_the_end = FALSE;
    begin(self, request);
    for (size_t first = 0, end = 1; end <= count; end++) {
        fl_time until = end < count ? life->episodes.items[end].start : life->duration;
        if (!played[end - 1] && end < count && !played[end]) {
            first = end;
            continue;
        }
        if (!fl_trial_play(self->trial, request, until)) {
            break;
        }
        if (end < count && first <= self->target && (end > life->weakened || !is_quiet(self, sim))) {
            if (played[end]) {
                continue;
            }
            for (size_t index = end; index < MIN(count, end + GROWTH * (end - first)); index++) {
                played[index] = TRUE;
            }
            return NULL;
        }
        const fl_outcome *lap = fl_sim_lap(sim, until, life->duration);
        gboolean counted = is_counted(self, first, end), lasting = is_any_lasting(life, first, end);
        const fl_episode *opening = &life->episodes.items[first];
        const fl_incident span = {.start = opening->start,
                                  .end = MIN(until, life->episodes.items[end - 1].claimed_until),
                                  .fault = first ? life->strikes.items[opening->first].at.task.fault : FL_NO_FAULT};
        fl_laps_add(self->laps, lap, &span,
                    counted                                             ? FL_LAP_COUNTED
                    : self->target != NO_EPISODE && end <= self->target ? FL_LAP_EARLIER
                                                                        : FL_LAP_IGNORED);
        counts_the_end = changed && !lasting ? counts_the_end : counted;
        changed |= lasting;
        first = end;
    }
    const fl_outcome *outcome, *last_lap;
    if (self->target != NO_EPISODE) {
        gboolean whole = fl_trial_play(self->trial, request, life->duration);
        outcome = last_lap = fl_sim_finish_lap(sim, whole ? life->duration : fl_sim_now(sim), life->duration);
    } else {
        outcome = fl_trial_finish(self->trial, request);
        last_lap = fl_sim_lap(sim, fl_sim_now(sim), life->duration);
    }
    const fl_incident span = {.start = life->duration, .end = life->duration, .fault = FL_NO_FAULT};
    fl_laps_add(self->laps, last_lap, &span, counts_the_end ? FL_LAP_COUNTED : FL_LAP_IGNORED);
    return outcome;
}

static const fl_outcome *play_trial(fl_episodes *self, const fl_trial_request *request) {
    fl_life_clear(&self->life);
    for (int32_t source = 0; source < self->plan->source_count; source++) {
        fl_life_add(&self->life, source, NULL, 0);
    }
    fl_life_close(&self->life);
    self->target = NO_EPISODE;
    g_array_set_size(self->played, self->life.episodes.count);
    for (guint index = 0; index < self->played->len; index++) {
        played_of(self)[index] = TRUE;
    }
    return walk(self, request);
}

/* Draws a life around the stratum's chain. FALSE if that gave nothing for the stratum to count. */
static gboolean find_target(fl_episodes *self, const fl_stratum *stratum) {
    const fl_life *life = &self->life;
    self->choice = fl_draw_steered_life(&self->life, self->neighbours, stratum);
    if (self->choice == 0) {
        return FALSE;
    }
    size_t last_link = 0;
    while (life->strikes.items[last_link].link != stratum->count) {
        last_link++;
    }
    for (self->target = 0; life->episodes.items[self->target].end <= last_link;) {
        self->target++;
    }
    double drawn;
    double rarity = fl_rarity(self->rarities, &life->episodes.items[self->target], stratum->count, &drawn);
    self->choice *= drawn;
    return rarity > 0 && drawn > 0;
}

/* An episode visits only the partitions that it reaches, so what the others are offered comes from one life with no
 * fault. */
static void play_faultless(fl_episodes *self, uint64_t seed) {
    const fl_trial_request request = {.stream = {seed, UINT64_MAX}, .duration = self->life.duration};
    fl_trial_begin(self->trial, &request);
    const fl_outcome *outcome = fl_trial_finish(self->trial, &request);
    int32_t group_count = self->life.agenda->cluster->group_count;
    self->faultless = g_new(fl_metrics, 1 + group_count);
    for (int32_t group = FL_WHOLE_CLUSTER; group < group_count; group++) {
        self->faultless[group + 1] = group == FL_WHOLE_CLUSTER ? outcome->total : outcome->groups[group];
    }
}

static const fl_outcome *play_episode(fl_episodes *self, const fl_trial_request *request) {
    g_array_set_size(self->played, self->life.episodes.count);
    fl_choose_company(&self->life, self->target, played_of(self));
    /* Events cannot be taken back, so they wait until it is known which episodes to play. */
    fl_trial_request trying = *request;
    trying.record = MIN(request->record, FL_RECORD_INCIDENTS);
    const fl_outcome *outcome = NULL;
    while (!outcome) {
        outcome = walk(self, &trying);
        self->counted.work += outcome ? 0 : fl_work_of_playing(self->life.agenda->cluster);
    }
    return request->record == trying.record ? outcome : walk(self, request);
}

const fl_outcome *fl_episodes_play(fl_episodes *self, const fl_trial_request *request, int32_t stratum,
                                   const fl_counted **counted) {
    *counted = &self->counted;
    self->counted = (fl_counted){.stratum = stratum};
    if (stratum > 0 && !self->faultless) {
        play_faultless(self, request->stream.seed);
    }
    fl_trial_agenda(self->trial)->stream = request->stream;
    const fl_outcome *outcome = NULL;
    if (stratum == 0) {
        outcome = play_trial(self, request);
    } else if (stratum < self->plan->stratum_count && find_target(self, &self->plan->strata[stratum])) {
        outcome = play_episode(self, request);
    } else {
        fl_laps_clear(self->laps, FALSE);
    }
    fl_laps_close(self->laps, outcome, stratum > 0 ? self->faultless : NULL, &self->counted);
    self->counted.work += WORK_OF_A_ROW + WORK_OF_A_STRIKE * (double)self->life.strikes.count +
                          (outcome ? fl_work_of_playing(self->life.agenda->cluster) + (double)outcome->event_count : 0);
    if (stratum == 0) {
        return outcome;
    }
    self->whole = outcome ? *outcome : self->counted.part;
    self->whole.total = self->counted.part.total;
    self->whole.groups = self->counted.part.groups;
    self->whole.consumers = self->counted.part.consumers;
    self->whole.topics = self->counted.part.topics;
    self->whole.weight = self->counted.weight;
    return &self->whole;
}
