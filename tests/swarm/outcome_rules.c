/* outcome_rules.c: what a trial reports adds up. */
#include <math.h>

#include "sim/clients/traffic.h"
#include "tests/swarm/watch.h"

static void check_metric(fl_watch *watch, const fl_outcome *outcome, fl_metric metric, double own, const char *source) {
    double value = outcome->total.values[metric];
    double slack = fl_metric_infos[metric].unit == FL_UNIT_COUNT ? 0 : 1e-9 * own + 1e-15;
    FL_REQUIRE(fabs(value - own) <= slack, watch, FL_NO_PARTITION, "the metrics add up", "%s is %.12g; %s %.12g",
               fl_metric_infos[metric].name, value, source, own);
}

static double partition_time(const fl_watch *watch) {
    return watch->policy->cluster.partition_count * (double)watch->duration;
}

static void check_against_watch(fl_watch *watch, const fl_outcome *outcome) {
    double own[FL_METRIC_COUNT] = {[FL_METRIC_LONGEST_OUTAGE_S] = (double)watch->longest_outage / FL_SECOND};
    for (int kind = 0; kind < FL_STATUS_KINDS; kind++) {
        own[FL_METRIC_OFFLINE + kind] = watch->troubled_time[kind] / partition_time(watch);
    }
    for (int32_t index = 0; index < watch->policy->cluster.partition_count; index++) {
        const fl_partition_watch *seen = &watch->partitions[index];
        own[FL_METRIC_ACKED] += (double)(seen->acked + seen->lost_in_transit - seen->stranded);
    }
    for (guint i = 0; i < watch->events->len; i++) {
        const fl_event *event = &g_array_index(watch->events, fl_event, i);
        own[FL_METRIC_LOST] += event->kind == FL_EVENT_LOSS ? (double)event->records : 0;
        own[FL_METRIC_ELECTIONS] += event->kind == FL_EVENT_ELECTION || event->kind == FL_EVENT_UNCLEAN_ELECTION;
        own[FL_METRIC_UNCLEAN_ELECTIONS] += event->kind == FL_EVENT_UNCLEAN_ELECTION;
        own[FL_METRIC_CHANGES] += event->kind <= FL_EVENT_LAST_CHANGE;
        own[FL_METRIC_HANGING_TRANSACTIONS] += event->kind == FL_EVENT_HANGING_TRANSACTION;
    }
    check_metric(watch, outcome, FL_METRIC_HANGING_TRANSACTIONS, own[FL_METRIC_HANGING_TRANSACTIONS], "events are");
    for (fl_metric metric = 0; metric <= FL_METRIC_CHANGES; metric++) {
        if (metric != FL_METRIC_FAILED && !(metric == FL_METRIC_ACKED && watch->untracked)) {
            check_metric(watch, outcome, metric, own[metric], "the checker has");
        }
    }
    FL_REQUIRE(outcome->event_count == watch->events->len, watch, FL_NO_PARTITION, "the metrics add up",
               "%u events came, not %" PRId64, watch->events->len, outcome->event_count);
}

void fl_note_troubled(fl_watch *watch, int32_t partition) {
    size_t incident = watch->live->incidents.count;
    fl_partition_watch *seen = &watch->partitions[partition];
    g_array_set_size(watch->troubled, (guint)incident + 1);
    if (watch->after.partitions[partition].roles->status && seen->troubled_in != incident) {
        seen->troubled_in = incident;
        g_array_index(watch->troubled, int32_t, incident - 1)++;
    }
}

/* More may count: those that only lost records, or were in trouble for part of one step. */
static void check_partitions_of(fl_watch *watch, const fl_incident *incident, size_t number) {
    int32_t least = number < watch->troubled->len ? g_array_index(watch->troubled, int32_t, number) : 0;
    FL_REQUIRE(incident->partitions >= least && incident->partitions <= watch->policy->cluster.partition_count, watch,
               FL_NO_PARTITION, "an incident counts each partition once", "number %zu has %d, and %d were seen", number,
               incident->partitions, least);
}

static void check_incidents(fl_watch *watch, const fl_outcome *outcome) {
    double lost = 0;
    double unwritable_s = 0;
    for (size_t i = 0; i < outcome->incident_count; i++) {
        const fl_incident *incident = &outcome->incidents[i];
        int64_t listed = 0;
        for (const fl_loss *loss = outcome->losses; loss != outcome->losses + outcome->loss_count; loss++) {
            listed += loss->incident == (int32_t)i ? loss->last_offset - loss->first_offset + 1 : 0;
        }
        double most_s = (double)(incident->end - incident->start) / FL_SECOND * incident->partitions;
        FL_REQUIRE(incident->start >= (i ? incident[-1].end : 0) && incident->end >= incident->start &&
                       incident->end <= watch->duration && incident->partitions > 0 && listed == incident->lost &&
                       (incident->kind == FL_INCIDENT_LOSS) == (incident->lost > 0) &&
                       incident->unwritable_s <= most_s * (1 + 1e-9) && incident->cause < outcome->event_count,
                   watch, FL_NO_PARTITION, "incidents are whole, and in order", "number %zu is not", i);
        check_partitions_of(watch, incident, i);
        lost += (double)incident->lost;
        unwritable_s += incident->unwritable_s;
    }
    check_metric(watch, outcome, FL_METRIC_LOST, lost, "incidents sum to");
    check_metric(watch, outcome, FL_METRIC_UNWRITABLE, unwritable_s * FL_SECOND / partition_time(watch),
                 "incidents sum to");
}

/* The trial's length, weighted by the daily curve. */
static double traffic_time(const fl_watch *watch) {
    const fl_cluster_config *config = &watch->policy->cluster.config;
    double turn = 2 * G_PI / (double)FL_DAY;
    double peak = (double)config->daily_peak;
    double end = (double)watch->duration;
    return end + config->daily_swing * (sin((end - peak) * turn) + sin(peak * turn)) / turn;
}

static void check_topic(fl_watch *watch, int32_t index, const double *values) {
    const fl_topic *topic = &watch->policy->cluster.topics[index];
    const fl_topic_run *run = &watch->before.sim->topics[index];
    FL_REQUIRE(!topic->transactional || values[FL_METRIC_DUPLICATES] == 0, watch, topic->first_partition,
               "a transactional producer repeats no record", "its topic has %.0f", values[FL_METRIC_DUPLICATES]);
    double rate = 0;
    double pending = 0;
    double expired = 0;
    for (int32_t i = topic->first_partition; i < topic->first_partition + topic->partition_count; i++) {
        const fl_partition_watch *seen = &watch->partitions[i];
        if (seen->lost_track) {
            return;
        }
        rate += watch->policy->cluster.partitions[i].rate / FL_SECOND;
        pending += floor(fl_arrived(&watch->before.partitions[i])) -
                   (double)(seen->acked + seen->lost_in_transit + seen->expired);
        expired += (double)(seen->expired + seen->refused + seen->stranded);
    }
    double offered = rate * traffic_time(watch);
    pending += rate * run->waiting;
    FL_REQUIRE(fabs(values[FL_METRIC_ACKED] + values[FL_METRIC_FAILED] + pending - offered) <=
                       topic->partition_count + 0.5 + 1e-9 * offered &&
                   values[FL_METRIC_FAILED] == expired && values[FL_METRIC_ACKED] >= 0,
               watch, topic->first_partition, "every record is acknowledged, failed or pending",
               "its topic was offered %.1f: %.0f, %.0f and %.1f", offered, values[FL_METRIC_ACKED],
               values[FL_METRIC_FAILED], pending);
    FL_REQUIRE(values[FL_METRIC_LOST_READABLE] <= values[FL_METRIC_LOST] &&
                   values[FL_METRIC_OFFLINE] <= values[FL_METRIC_UNREADABLE] + 1e-12,
               watch, topic->first_partition, "a part is no more than its whole", "in its topic's metrics");
}

/* Only a zombie could serve a group while a partition is offline. */
static void check_group(fl_watch *watch, const fl_outcome *outcome, int32_t index) {
    const fl_cluster *cluster = &watch->policy->cluster;
    const fl_consumer_group *group = &cluster->consumers[index];
    double offline = 0;
    double partitions = 0;
    for (const int32_t *topic = group->topics; topic < group->topics + group->topic_count; topic++) {
        offline += outcome->topics[*topic].values[FL_METRIC_OFFLINE] * cluster->topics[*topic].partition_count;
        partitions += cluster->topics[*topic].partition_count;
    }
    double least = watch->saw_zombie ? 0 : offline / partitions;
    double share = outcome->consumers[index].values[FL_CONSUMER_CANNOT_READ];
    FL_REQUIRE(share >= least * (1 - 1e-9) && share <= 1 + 1e-9, watch, FL_NO_PARTITION,
               "a group cannot read what is offline", "cannot_read is %.12g, and offline %.12g", share, least);
    double own = watch->unread_time[index] / partitions / (double)watch->duration;
    FL_REQUIRE(fabs(share - own) <= 1e-9 * own, watch, FL_NO_PARTITION, "the metrics add up",
               "cannot_read is %.12g; the checker has %.12g", share, own);
}

void fl_check_outcome(fl_watch *watch, const fl_outcome *outcome) {
    check_against_watch(watch, outcome);
    check_incidents(watch, outcome);
    for (int32_t group = 0; group < watch->policy->cluster.consumer_count; group++) {
        check_group(watch, outcome, group);
    }
    for (int32_t topic = 0; topic < watch->policy->cluster.topic_count; topic++) {
        check_topic(watch, topic, outcome->topics[topic].values);
    }
}
