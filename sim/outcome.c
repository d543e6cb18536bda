/* outcome.c: ends a trial, and sums its metrics by topic, by group and overall. */
#include <math.h>

#include "sim/availability.h"
#include "sim/errand.h"
#include "sim/events.h"
#include "sim/incidents.h"
#include "sim/log.h"
#include "sim/producer.h"

/* Lists each partition once: under the first of its brokers that was touched. */
static void list_touched(fl_sim *sim) {
    sim->touched.count = 0;
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        const fl_broker *broker = &sim->nodes[node];
        for (int32_t i = 0; broker->touched && i < broker->replica_count; i++) {
            const uint16_t *first = &sim->slot_nodes[sim->partitions[broker->replicas[i].partition].first_slot];
            while (!sim->nodes[*first].touched) {
                first++;
            }
            if (*first == node) {
                *FL_PUSH(sim->touched) = broker->replicas[i].partition;
            }
        }
    }
}

static void finish_partition(fl_visit *visit, int slot, int variant) {
    (void)slot;
    (void)variant;
    fl_producer_finish(visit);
    fl_availability_finish(visit);
    fl_log_finish(visit);
}

static void finish_partitions(fl_sim *sim) {
    if (sim->rewound) {
        list_touched(sim);
    }
    size_t count = sim->rewound ? sim->touched.count : (size_t)sim->cluster->partition_count;
    for (size_t i = 0; i < count; i++) {
        int32_t index = sim->rewound ? sim->touched.items[i] : (int32_t)i;
        sim->due[i] = (fl_held_replica){index, sim->cluster->partitions[index].first_slot, FL_NO_SLOT};
    }
    fl_run_errand(sim, sim->due, count, (fl_errand){.rules = finish_partition, .ends_trial = true});
}

static fl_metrics measure_topic(const fl_sim *sim, int32_t index) {
    const fl_topic_run *topic = &sim->topics[index];
    double partitions = sim->cluster->topics[index].partition_count;
    double partition_time = partitions * (double)fl_max(sim->now, 1);
    /* A full buffer refuses the records of untouched partitions too. */
    double refused_elsewhere = sim->rewound ? round((topic->total_rate - topic->counted_rate) * topic->refused) : 0;
    return (fl_metrics){{
        [FL_METRIC_OFFLINE] = topic->troubled_time[0] / partition_time,
        [FL_METRIC_UNWRITABLE] = topic->troubled_time[1] / partition_time,
        [FL_METRIC_UNREADABLE] = topic->troubled_time[2] / partition_time,
        [FL_METRIC_LONGEST_OUTAGE_S] = (double)topic->longest_outage / FL_SECOND,
        [FL_METRIC_ACKED] = (double)(topic->sent - topic->expired),
        [FL_METRIC_FAILED] = (double)(topic->expired + topic->refused_records) + refused_elsewhere,
        [FL_METRIC_LOST] = (double)topic->lost,
        [FL_METRIC_ELECTIONS] = (double)topic->elections,
        [FL_METRIC_UNCLEAN_ELECTIONS] = (double)topic->unclean_elections,
        [FL_METRIC_CHANGES] = (double)topic->changes,
        [FL_METRIC_LOST_READABLE] = (double)topic->lost_readable,
        [FL_METRIC_DUPLICATES] = (double)topic->duplicates,
        [FL_METRIC_COMMIT_LATENCY_MS] = topic->commit_lag_sum / partitions / FL_MILLISECOND,
    }};
}

static bool is_mean_over_partitions(fl_metric metric) {
    return fl_metric_infos[metric].unit == FL_UNIT_SHARE || metric == FL_METRIC_COMMIT_LATENCY_MS;
}

/* Over `topics`, or over the first `count` if that is NULL. */
static fl_metrics combine(const fl_sim *sim, const int32_t *topics, int32_t count) {
    fl_metrics all = {0};
    double partitions = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t topic = topics ? topics[i] : i;
        double weight = sim->cluster->topics[topic].partition_count;
        partitions += weight;
        for (fl_metric metric = 0; metric < FL_METRIC_COUNT; metric++) {
            double value = sim->topic_metrics[topic].values[metric];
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

const fl_outcome *fl_sim_finish(fl_sim *sim, fl_time end) {
    const fl_cluster *cluster = sim->cluster;
    fl_sim_begin(sim, end, (fl_cause){FL_NO_CAUSE, FL_NO_FAULT});
    finish_partitions(sim);
    fl_close_incident(sim);
    fl_events_flush(sim);
    for (int32_t topic = 0; topic < cluster->topic_count; topic++) {
        sim->topic_metrics[topic] = measure_topic(sim, topic);
    }
    for (int32_t group = 0; group < cluster->group_count; group++) {
        sim->group_metrics[group] = combine(sim, cluster->groups[group].topics, cluster->groups[group].topic_count);
    }
    sim->outcome = (fl_outcome){.total = combine(sim, NULL, cluster->topic_count),
                                .groups = sim->group_metrics,
                                .topics = sim->topic_metrics,
                                .incidents = sim->incidents.items,
                                .incident_count = sim->incidents.count,
                                .losses = sim->losses.items,
                                .loss_count = sim->losses.count,
                                .event_count = sim->seq,
                                .weight = 1};
    return &sim->outcome;
}
