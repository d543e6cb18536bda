#include "experiments/sampling/laps.h"

#include <stdlib.h>
#include <string.h>

#include "sim/engine/array.h"

struct fl_laps {
    const fl_cluster *cluster;
    fl_time duration;
    gboolean never_untroubled;
    int scope_count;
    fl_metrics *sums; /* the cluster, its groups and its topics */
    fl_consumer_metrics *consumers;
    uint8_t *earlier, *firsts;
    size_t incidents_begun;
    FL_ARRAY(size_t) counted_incidents;
    FL_ARRAY(fl_incident) incidents;
    FL_ARRAY(fl_month_part) months;
    size_t month_begun; /* the first of those that are of the latest month */
    gboolean with_months;
    float *consumer_months;
    size_t consumer_month_size;
};

fl_laps *fl_laps_new(const fl_cluster *cluster, fl_time duration, gboolean never_untroubled) {
    int scope_count = 1 + cluster->group_count;
    size_t month_size = fl_consumer_month_at(cluster->consumer_count, fl_consumer_month_count(duration), 0);
    fl_laps *laps = g_new(fl_laps, 1);
    *laps = (fl_laps){.cluster = cluster,
                      .duration = duration,
                      .never_untroubled = never_untroubled,
                      .scope_count = scope_count,
                      .sums = g_new(fl_metrics, scope_count + cluster->topic_count),
                      .consumers = g_new(fl_consumer_metrics, cluster->consumer_count + 1),
                      .consumer_months = g_new(float, month_size + 1),
                      .consumer_month_size = month_size,
                      .earlier = g_new(uint8_t, scope_count),
                      .firsts = g_new(uint8_t, scope_count)};
    return laps;
}

void fl_laps_free(fl_laps *laps) {
    g_free(laps->sums);
    g_free(laps->consumers);
    g_free(laps->consumer_months);
    g_free(laps->earlier);
    g_free(laps->firsts);
    free(laps->counted_incidents.items);
    free(laps->incidents.items);
    free(laps->months.items);
    g_free(laps);
}

void fl_laps_clear(fl_laps *laps, gboolean with_months) {
    laps->with_months = with_months;
    memset(laps->consumer_months, 0, with_months ? laps->consumer_month_size * sizeof(float) : 0);
    memset(laps->sums, 0, (laps->scope_count + laps->cluster->topic_count) * sizeof *laps->sums);
    memset(laps->consumers, 0, laps->cluster->consumer_count * sizeof *laps->consumers);
    memset(laps->earlier, 0, laps->scope_count);
    laps->incidents_begun = laps->counted_incidents.count = laps->incidents.count = 0;
    laps->months.count = laps->month_begun = 0;
}

static const fl_metrics *scope_of(const fl_outcome *outcome, int scope) {
    return scope == 0 ? &outcome->total : &outcome->groups[scope - 1];
}

static uint8_t losses_in(const fl_metrics *metrics) {
    return (metrics->values[FL_METRIC_LOST] > 0 ? FL_FIRST_LOSS : 0) |
           (metrics->values[FL_METRIC_WIPES] > 0 ? FL_FIRST_WIPE : 0);
}

static void add_metrics(fl_metrics *sum, const fl_metrics *more) {
    double longest = MAX(sum->values[FL_METRIC_LONGEST_OUTAGE_S], more->values[FL_METRIC_LONGEST_OUTAGE_S]);
    for (int metric = 0; metric < FL_METRIC_COUNT; metric++) {
        sum->values[metric] += more->values[metric];
    }
    sum->values[FL_METRIC_LONGEST_OUTAGE_S] = longest;
}

/* Laps come in order, so a month's parts are together: every scope's two shares. */
static void add_to_month(fl_laps *laps, const fl_outcome *lap, int32_t month) {
    static const fl_metric shares[] = {FL_METRIC_UNWRITABLE, FL_METRIC_UNREADABLE};
    gboolean begins = laps->months.count == 0 || laps->months.items[laps->month_begun].month != month;
    size_t next = laps->month_begun = begins ? laps->months.count : laps->month_begun;
    for (int scope = 0; scope < laps->scope_count; scope++) {
        for (size_t i = 0; i < G_N_ELEMENTS(shares); i++) {
            if (begins) {
                *FL_PUSH(laps->months) = (fl_month_part){month, (int16_t)(scope - 1), (int16_t)shares[i], 0};
            }
            laps->months.items[next++].seconds +=
                scope_of(lap, scope)->values[shares[i]] * (double)laps->duration / FL_SECOND;
        }
    }
}

static void add_to_consumers_month(fl_laps *laps, const fl_outcome *lap, int32_t month) {
    int32_t count = laps->cluster->consumer_count;
    float *seconds = &laps->consumer_months[fl_consumer_month_at(count, month, 0)];
    for (int32_t group = 0; group < count; group++) {
        for (int metric = 0; metric < FL_MONTHLY_METRICS; metric++) {
            *seconds++ += (float)(lap->consumers[group].values[metric] * (double)laps->duration / FL_SECOND);
        }
    }
}

static void add_consumer_metrics(fl_consumer_metrics *sum, const fl_consumer_metrics *more) {
    double most_lag = MAX(sum->values[FL_CONSUMER_MAX_LAG], more->values[FL_CONSUMER_MAX_LAG]);
    for (int metric = 0; metric < FL_CONSUMER_METRIC_COUNT; metric++) {
        sum->values[metric] += more->values[metric];
    }
    sum->values[FL_CONSUMER_MAX_LAG] = most_lag;
}

static void count_lap(fl_laps *laps, const fl_outcome *lap, const fl_incident *span) {
    int32_t month = (int32_t)(span->start / FL_MONTH);
    if (laps->with_months && month < laps->duration / FL_MONTH) {
        add_to_month(laps, lap, month);
    }
    if (laps->with_months && month < fl_consumer_month_count(laps->duration)) {
        add_to_consumers_month(laps, lap, month);
    }
    for (int scope = 0; scope < laps->scope_count; scope++) {
        add_metrics(&laps->sums[scope], scope_of(lap, scope));
    }
    for (int32_t group = 0; group < laps->cluster->consumer_count; group++) {
        add_consumer_metrics(&laps->consumers[group], &lap->consumers[group]);
    }
    /* Breakdowns want no more of a topic than these two. */
    for (int32_t topic = 0; topic < laps->cluster->topic_count; topic++) {
        double *sum = laps->sums[laps->scope_count + topic].values;
        sum[FL_METRIC_UNWRITABLE] += lap->topics[topic].values[FL_METRIC_UNWRITABLE];
        sum[FL_METRIC_LOST] += lap->topics[topic].values[FL_METRIC_LOST];
    }
    if (laps->never_untroubled) {
        fl_incident *incident = FL_PUSH(laps->incidents);
        *incident = *span;
        incident->lost = (int64_t)lap->total.values[FL_METRIC_LOST];
        incident->unwritable_s = lap->total.values[FL_METRIC_UNWRITABLE] * laps->cluster->partition_count *
                                 (double)laps->duration / FL_SECOND;
    }
    for (size_t index = laps->incidents_begun; !laps->never_untroubled && index < lap->incident_count; index++) {
        *FL_PUSH(laps->counted_incidents) = index;
    }
}

void fl_laps_add(fl_laps *laps, const fl_outcome *lap, const fl_incident *span, fl_lap_role role) {
    if (role == FL_LAP_COUNTED) {
        count_lap(laps, lap, span);
    }
    for (int scope = 0; role == FL_LAP_EARLIER && scope < laps->scope_count; scope++) {
        laps->earlier[scope] |= losses_in(scope_of(lap, scope));
    }
    laps->incidents_begun = lap->incident_count;
}

void fl_laps_close(fl_laps *laps, const fl_outcome *outcome, const fl_metrics *faultless, fl_counted *counted) {
    for (size_t i = 0; i < laps->counted_incidents.count; i++) {
        *FL_PUSH(laps->incidents) = outcome->incidents[laps->counted_incidents.items[i]];
    }
    for (int scope = 0; scope < laps->scope_count; scope++) {
        double *sum = laps->sums[scope].values;
        laps->firsts[scope] = losses_in(&laps->sums[scope]) & ~laps->earlier[scope];
        sum[FL_METRIC_FAILED] = MAX(sum[FL_METRIC_FAILED], 0);
        if (faultless || outcome) { /* as of a life with nothing else in it */
            const double *whole = faultless ? faultless[scope].values : scope_of(outcome, scope)->values;
            sum[FL_METRIC_ACKED] = whole[FL_METRIC_ACKED] + whole[FL_METRIC_FAILED] - sum[FL_METRIC_FAILED];
            sum[FL_METRIC_COMMIT_LATENCY_MS] = whole[FL_METRIC_COMMIT_LATENCY_MS];
        }
    }
    counted->firsts = laps->firsts;
    counted->months = laps->months.items;
    counted->month_count = laps->months.count;
    counted->consumer_months = laps->consumer_months;
    counted->consumer_month_size = laps->with_months ? laps->consumer_month_size : 0;
    counted->part = (fl_outcome){.total = laps->sums[0],
                                 .groups = laps->sums + 1,
                                 .consumers = laps->consumers,
                                 .topics = laps->sums + laps->scope_count,
                                 .incidents = laps->incidents.items,
                                 .incident_count = laps->incidents.count};
}
