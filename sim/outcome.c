/* outcome.c: ends a trial, and sums its metrics by topic, by group and overall. */
#include "sim/clients/applications.h"
#include "sim/clients/availability.h"
#include "sim/clients/producer.h"
#include "sim/clients/queues.h"
#include "sim/clients/traffic.h"
#include "sim/log/log.h"
#include "sim/measure/consumer_metrics.h"
#include "sim/measure/events.h"
#include "sim/measure/incidents.h"
#include "sim/node/update.h"
#include "sim/sim.h"

static void finish_partition(fl_sim *sim, int32_t index) {
    fl_visit visit;
    fl_visit_begin(&visit, sim, index);
    fl_producer_finish(&visit);
    fl_availability_finish(&visit);
    if (visit.topic->has_applications) {
        fl_applications_finish(&visit);
    }
    fl_log_finish(&visit);
}

/* A partition that no fault has reached adds only to `acked`. */
static void finish_trial(fl_sim *sim, fl_time end, bool with_acked) {
    fl_sim_begin(sim, end, (fl_cause){FL_NO_CAUSE, FL_NO_FAULT});
    fl_connections_finish(sim);
    size_t count = with_acked ? (size_t)sim->cluster->partition_count : sim->visited.count;
    for (size_t i = 0; i < count; i++) {
        finish_partition(sim, with_acked ? (int32_t)i : sim->visited.items[i]);
    }
    fl_close_incident(sim);
    fl_events_flush(sim);
    sim->finished = true;
}

static fl_metrics measure_topic(const fl_topic_run *topic, double partitions, fl_time duration) {
    double partition_time = partitions * (double)fl_max(duration, 1);
    return (fl_metrics){{
        [FL_METRIC_OFFLINE] = topic->troubled_time[0] / partition_time,
        [FL_METRIC_UNWRITABLE] = topic->troubled_time[1] / partition_time,
        [FL_METRIC_UNREADABLE] = topic->troubled_time[2] / partition_time,
        [FL_METRIC_LONGEST_OUTAGE_S] = (double)topic->longest_outage / FL_SECOND,
        [FL_METRIC_ACKED] = (double)(topic->sent - topic->expired),
        [FL_METRIC_FAILED] = (double)(topic->expired + fl_refused_records(topic)),
        [FL_METRIC_LOST] = (double)topic->lost,
        [FL_METRIC_ELECTIONS] = (double)topic->elections,
        [FL_METRIC_UNCLEAN_ELECTIONS] = (double)topic->unclean_elections,
        [FL_METRIC_CHANGES] = (double)topic->changes,
        [FL_METRIC_LOST_READABLE] = (double)topic->lost_readable,
        [FL_METRIC_DUPLICATES] = (double)topic->duplicates,
        [FL_METRIC_COMMIT_LATENCY_MS] = topic->commit_lag_sum / partitions / FL_MILLISECOND,
        [FL_METRIC_LAST_KNOWN_ELECTIONS] = (double)topic->last_known_elections,
        [FL_METRIC_HANGING_TRANSACTIONS] = (double)topic->hanging_transactions,
        [FL_METRIC_WIPES] = (double)topic->wipes,
    }};
}

static bool is_mean_over_partitions(fl_metric metric) {
    return fl_metric_infos[metric].unit == FL_UNIT_SHARE || metric == FL_METRIC_COMMIT_LATENCY_MS;
}

/* Over `topics`, or over the first `count` if that is NULL. */
static fl_metrics combine(const fl_sim *sim, const fl_metrics *by_topic, const int32_t *topics, int32_t count) {
    fl_metrics all = {0};
    double partitions = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t topic = topics ? topics[i] : i;
        double weight = sim->cluster->topics[topic].partition_count;
        partitions += weight;
        for (fl_metric metric = 0; metric < FL_METRIC_COUNT; metric++) {
            double value = by_topic[topic].values[metric];
            double *sum = &all.values[metric];
            *sum = metric == FL_METRIC_LONGEST_OUTAGE_S ? fl_greater(*sum, value)
                                                        : *sum + value * (is_mean_over_partitions(metric) ? weight : 1);
        }
    }
    for (fl_metric metric = 0; partitions > 0 && metric < FL_METRIC_COUNT; metric++) {
        all.values[metric] /= is_mean_over_partitions(metric) ? partitions : 1;
    }
    return all;
}

static fl_outcome sum_up(const fl_sim *sim, const fl_metrics *topics, fl_metrics *groups) {
    const fl_cluster *cluster = sim->cluster;
    for (int32_t group = 0; group < cluster->group_count; group++) {
        groups[group] = combine(sim, topics, cluster->groups[group].topics, cluster->groups[group].topic_count);
    }
    return (fl_outcome){.total = combine(sim, topics, NULL, cluster->topic_count),
                        .groups = groups,
                        .topics = topics,
                        .impacts = sim->applications.impacts.items,
                        .impact_count = sim->applications.impacts.count,
                        .incidents = sim->incidents.items,
                        .incident_count = sim->incidents.count,
                        .losses = sim->losses.items,
                        .loss_count = sim->losses.count,
                        .event_count = sim->seq,
                        .weight = 1};
}

const fl_outcome *fl_sim_finish(fl_sim *sim, fl_time end) {
    const fl_cluster *cluster = sim->cluster;
    finish_trial(sim, end, true);
    for (int32_t topic = 0; topic < cluster->topic_count; topic++) {
        sim->topic_metrics[topic] =
            measure_topic(fl_topic_now(sim, topic), cluster->topics[topic].partition_count, end);
    }
    sim->outcome = sum_up(sim, sim->topic_metrics, sim->group_metrics);
    sim->outcome.consumers = fl_measure_consumers(sim, end);
    return &sim->outcome;
}

/* Adds to a copy of a topic what its partitions in trouble have cost until now. */
static void add_open_outages(fl_sim *sim, const fl_topic *layout, fl_topic_run *copy) {
    fl_topic_advance(sim, copy);
    for (int32_t i = 0; i < layout->partition_count; i++) {
        fl_partition *partition = &sim->partitions[layout->first_partition + i];
        if (partition->roles.status & FL_UNWRITABLE) {
            const fl_visit visit = {.sim = sim, .topic = copy, .partition = partition, .roles = &partition->roles};
            copy->longest_in_lap = fl_max(copy->longest_in_lap, sim->now - partition->unwritable_since);
            copy->expired += partition->roles.flowing ? 0 : fl_failing_records(&visit);
        }
    }
}

static fl_metrics lap_topic(fl_sim *sim, int32_t index, fl_time duration) {
    const fl_topic *layout = &sim->cluster->topics[index];
    const fl_topic_run *topic = &sim->topics[index];
    fl_topic_run copy;
    if (fl_has_trouble(topic) && !sim->finished) {
        copy = *topic;
        add_open_outages(sim, layout, &copy);
        topic = &copy;
    }
    fl_metrics sums = measure_topic(topic, layout->partition_count, duration);
    fl_metrics lap;
    for (fl_metric metric = 0; metric < FL_METRIC_COUNT; metric++) {
        lap.values[metric] = sums.values[metric] - sim->lapped[index].values[metric];
    }
    lap.values[FL_METRIC_ACKED] = lap.values[FL_METRIC_COMMIT_LATENCY_MS] = 0;
    lap.values[FL_METRIC_LONGEST_OUTAGE_S] = (double)topic->longest_in_lap / FL_SECOND;
    sim->lapped[index] = sums;
    sim->topics[index].longest_in_lap = 0;
    return lap;
}

const fl_outcome *fl_sim_lap(fl_sim *sim, fl_time now, fl_time duration) {
    fl_time last_step = sim->now;
    fl_set_time(sim, now);
    for (int32_t topic = 0; topic < sim->cluster->topic_count; topic++) {
        sim->lap_metrics[topic] = lap_topic(sim, topic, duration);
    }
    const fl_consumer_metrics *consumers = fl_lap_consumers(sim, duration);
    fl_set_time(sim, last_step);
    sim->lap = sum_up(sim, sim->lap_metrics, &sim->lap_metrics[sim->cluster->topic_count]);
    sim->lap.consumers = consumers;
    return &sim->lap;
}

const fl_outcome *fl_sim_finish_lap(fl_sim *sim, fl_time end, fl_time duration) {
    finish_trial(sim, end, false);
    return fl_sim_lap(sim, end, duration);
}
