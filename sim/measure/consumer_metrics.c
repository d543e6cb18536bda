#include "sim/measure/consumer_metrics.h"

static double blocked_time(const fl_sim *sim, const fl_group_run *group) {
    return group->blocked_time + group->blocked * (double)(sim->now - group->now);
}

void fl_count_blocked(fl_sim *sim, int32_t index, int change) {
    fl_group_run *group = &sim->applications.groups[index];
    group->blocked_time = blocked_time(sim, group);
    group->now = sim->now;
    group->blocked += change;
}

static void add(fl_consumer_metrics *metrics, fl_consumer_metric metric, double amount) {
    double *value = &metrics->values[metric];
    *value = metric == FL_CONSUMER_MAX_LAG ? fl_greater(*value, amount) : *value + amount;
}

/* Trouble belongs to the latest incident, unless that was over before it began, as when a coordinator moves cleanly. */
static void add_to_incident(fl_sim *sim, int32_t index, fl_consumer_metric metric, double amount, fl_time since) {
    fl_applications *all = &sim->applications;
    fl_group_run *group = &all->groups[index];
    int32_t incident = (int32_t)sim->incidents.count - 1;
    if (incident < 0 || (!sim->incident_open && sim->incidents.items[incident].end < since)) {
        return;
    }
    if (!group->impact || all->impacts.items[group->impact - 1].incident != incident) {
        *FL_PUSH(all->impacts) = (fl_consumer_impact){.incident = incident, .group = index};
        group->impact = all->impacts.count;
    }
    amount /= metric == FL_CONSUMER_CANNOT_READ ? sim->cluster->consumers[index].partition_count : 1;
    amount /= fl_consumer_metric_infos[metric].unit == FL_UNIT_SHARE ? FL_SECOND : 1;
    add(&all->impacts.items[group->impact - 1].metrics, metric, amount);
}

void fl_count_for_group(fl_sim *sim, int32_t group, fl_consumer_metric metric, double amount, fl_time since) {
    fl_group_run *run = &sim->applications.groups[group];
    add(&run->totals, metric, amount);
    run->max_lag_in_lap = metric == FL_CONSUMER_MAX_LAG ? fl_greater(run->max_lag_in_lap, amount) : run->max_lag_in_lap;
    if (sim->recording.level != FL_RECORD_TOTALS && amount != 0) {
        add_to_incident(sim, group, metric, amount, since);
    }
}

static fl_consumer_metrics measure(const fl_sim *sim, int32_t index, double per_duration) {
    const fl_group_run *group = &sim->applications.groups[index];
    fl_consumer_metrics metrics = group->totals;
    double *values = metrics.values;
    values[FL_CONSUMER_CANNOT_READ] = blocked_time(sim, group) / sim->cluster->consumers[index].partition_count;
    values[FL_CONSUMER_CANNOT_COMMIT] += sim->finished ? 0 : (double)fl_max(sim->now - group->coordinator->since, 0);
    values[FL_CONSUMER_CANNOT_READ] *= per_duration;
    values[FL_CONSUMER_CANNOT_COMMIT] *= per_duration;
    values[FL_CONSUMER_BEHIND] -= sim->finished ? (double)fl_max(group->caught_up_at - sim->now, 0) : 0;
    values[FL_CONSUMER_BEHIND] *= per_duration;
    return metrics;
}

const fl_consumer_metrics *fl_measure_consumers(fl_sim *sim, fl_time duration) {
    for (int32_t group = 0; group < sim->cluster->consumer_count; group++) {
        sim->applications.metrics[group] = measure(sim, group, 1 / (double)fl_max(duration, 1));
    }
    return sim->applications.metrics;
}

const fl_consumer_metrics *fl_lap_consumers(fl_sim *sim, fl_time duration) {
    fl_applications *all = &sim->applications;
    double per_duration = 1 / (double)fl_max(duration, 1);
    for (int32_t group = 0; group < sim->cluster->consumer_count; group++) {
        fl_consumer_metrics sums = measure(sim, group, per_duration);
        for (int metric = 0; metric < FL_CONSUMER_METRIC_COUNT; metric++) {
            all->lap_metrics[group].values[metric] = sums.values[metric] - all->lapped[group].values[metric];
        }
        all->lap_metrics[group].values[FL_CONSUMER_MAX_LAG] = all->groups[group].max_lag_in_lap;
        all->groups[group].max_lag_in_lap = 0;
        all->lapped[group] = sums;
    }
    return all->lap_metrics;
}
