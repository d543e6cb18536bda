/* repeat_rules.c: a trial gives the same however it is run. */
#include <math.h>

#include "faults/agenda.h"
#include "tests/swarm/watch.h"

static bool is_same(const fl_watch *watch, const fl_outcome *a, const fl_outcome *b) {
    bool same = a->event_count == b->event_count && a->incident_count == b->incident_count;
    for (fl_metric metric = 0; metric < FL_METRIC_COUNT; metric++) {
        same &= a->total.values[metric] == b->total.values[metric];
    }
    for (int32_t group = 0; group < watch->policy->cluster.consumer_count; group++) {
        for (fl_consumer_metric metric = 0; metric < FL_CONSUMER_METRIC_COUNT; metric++) {
            same &= a->consumers[group].values[metric] == b->consumers[group].values[metric];
        }
    }
    return same;
}

typedef struct {
    fl_time duration;
    fl_metrics sum;
    fl_sim *sim;
} laps;

static void add_lap(laps *run, fl_time now) {
    const fl_metrics *lap = &fl_sim_lap(run->sim, now, run->duration)->total;
    for (fl_metric metric = 0; metric < FL_METRIC_COUNT; metric++) {
        double *sum = &run->sum.values[metric];
        *sum = metric == FL_METRIC_LONGEST_OUTAGE_S ? MAX(*sum, lap->values[metric]) : *sum + lap->values[metric];
    }
}

static void lap_after_step(void *context, fl_sim *sim) {
    laps *run = context;
    run->sim = sim;
    add_lap(run, fl_sim_now(sim));
}

static void check_laps(fl_watch *watch, fl_trial *trial, fl_trial_request request, const fl_outcome *first) {
    laps run = {.duration = request.duration};
    request.record = FL_RECORD_TOTALS;
    request.observer = lap_after_step;
    request.sink_context = &run;
    FL_REQUIRE(is_same(watch, first, fl_trial_run(trial, &request)), watch, FL_NO_PARTITION, "laps change nothing",
               "they do");
    add_lap(&run, request.duration);
    for (fl_metric metric = 0; metric < FL_METRIC_COUNT; metric++) {
        bool left_out = metric == FL_METRIC_ACKED || metric == FL_METRIC_COMMIT_LATENCY_MS;
        double total = left_out ? 0 : first->total.values[metric];
        FL_REQUIRE(fabs(run.sum.values[metric] - total) <= 1e-9 * total, watch, FL_NO_PARTITION, "laps add up",
                   "%s is %.12g, and in laps %.12g", fl_metric_infos[metric].name, total, run.sum.values[metric]);
    }
}

/* A partition's offsets mean nothing until it is first visited, so nothing may read what an earlier trial left. */
static void spoil_offsets(fl_sim *sim) {
    for (fl_replica *replica = sim->replicas; replica < sim->replicas + sim->cluster->slot_count; replica++) {
        replica->end = replica->high_watermark = replica->acked = replica->caught_up_at = INT32_MAX;
    }
}

void fl_check_repeats(fl_watch *watch, fl_trial *trial, fl_trial_request request, fl_outcome first) {
    g_autofree fl_consumer_metrics *consumers =
        g_memdup2(first.consumers, (size_t)watch->policy->cluster.consumer_count * sizeof *consumers);
    first.consumers = consumers;
    /* Another trial, cut short amid its faults, leaves behind all that it can. */
    fl_time midway = g_array_index(watch->events, fl_event, watch->events->len / 2).time;
    fl_trial_run(trial, &(fl_trial_request){.stream = {request.stream.seed, 1}, .duration = midway + 1});
    spoil_offsets(fl_trial_agenda(trial)->sim);
    request.observer = NULL;
    for (request.record = FL_RECORD_TOTALS; request.record < FL_RECORD_EVENTS; request.record++) {
        FL_REQUIRE(is_same(watch, &first, fl_trial_run(trial, &request)), watch, FL_NO_PARTITION,
                   "a trial repeats, whatever is recorded", "not with record: %s",
                   fl_record_level_names[request.record]);
    }
    check_laps(watch, trial, request, &first);
}
