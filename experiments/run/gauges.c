#include "experiments/run/gauges.h"

#include <string.h>

#include "analysis/store/states.h"

enum { LEADER_GAUGES = FL_GAUGE_AT_MIN_ISR + 1 };

typedef struct {
    int16_t leader; /* a node, or FL_NO_NODE */
    uint8_t isr_size : 4, replication_factor : 4;
    uint8_t counted_in; /* a bit for each gauge */
} partition_view;

typedef struct {
    int32_t led[LEADER_GAUGES];
    bool reporting, fenced, retired;
    int64_t lag;
} broker_view;

struct fl_gauges {
    const fl_study *study;
    fl_writer *writer;

    const fl_cluster *cluster; /* NULL between parts */
    bool caps_min_isr;
    partition_view *partitions;
    broker_view *brokers; /* from FL_NO_NODE */
    int64_t *min_isrs;    /* for each topic */

    fl_reading now, written;
    bool worsened; /* by an event that the last reading written does not reflect */
};

fl_gauges *fl_gauges_new(const fl_study *study, fl_writer *writer) {
    fl_gauges *gauges = g_new0(fl_gauges, 1);
    gauges->study = study;
    gauges->writer = writer;
    return gauges;
}

void fl_gauges_free(fl_gauges *gauges) {
    g_free(gauges->partitions);
    g_free(gauges->brokers);
    g_free(gauges->min_isrs);
    g_free(gauges);
}

static broker_view *broker_of(const fl_gauges *gauges, int node) {
    return &gauges->brokers[node - FL_NO_NODE];
}

static inline void count_partition(fl_gauges *gauges, const partition_view *partition, int sign) {
    broker_view *leader = broker_of(gauges, partition->leader);
    FL_EACH_SLOT(gauge, partition->counted_in) {
        if (gauge < LEADER_GAUGES) {
            leader->led[gauge] += sign;
        }
        gauges->now.values[gauge] += gauge >= LEADER_GAUGES || leader->reporting ? sign : 0;
    }
}

static inline void update_partition(fl_gauges *gauges, int32_t index, partition_view next, bool not_preferred) {
    int64_t min_isr = gauges->min_isrs[gauges->cluster->partitions[index].topic];
    min_isr = gauges->caps_min_isr ? fl_min(min_isr, next.replication_factor) : min_isr;
    next.counted_in = (next.isr_size < next.replication_factor) << FL_GAUGE_UNDER_REPLICATED |
                      (next.isr_size < min_isr) << FL_GAUGE_UNDER_MIN_ISR |
                      (next.isr_size == min_isr) << FL_GAUGE_AT_MIN_ISR |
                      (next.leader == FL_NO_NODE) << FL_GAUGE_OFFLINE | not_preferred << FL_GAUGE_NOT_PREFERRED;
    count_partition(gauges, &gauges->partitions[index], -1);
    count_partition(gauges, &next, 1);
    gauges->partitions[index] = next;
}

static void take_state(fl_gauges *gauges, const fl_event *event) {
    const partition_view next = {
        .leader = (int16_t)fl_slot_node(gauges->cluster, event->partition, event->leader),
        .isr_size = fl_list_size(event->isr),
        .replication_factor = fl_list_size(event->replicas) - fl_set_size(event->adding),
    };
    update_partition(gauges, event->partition, next, event->leader != fl_list_first(event->replicas));
}

static void set_lag(fl_gauges *gauges, broker_view *broker, int64_t lag) {
    gauges->now.values[FL_GAUGE_FOLLOWER_LAG] += lag - broker->lag;
    broker->lag = lag;
}

static void set_reporting(fl_gauges *gauges, broker_view *broker, bool reporting) {
    for (int gauge = 0; gauge < LEADER_GAUGES; gauge++) {
        gauges->now.values[gauge] += (reporting - broker->reporting) * broker->led[gauge];
    }
    broker->reporting = reporting;
}

static void set_fenced(fl_gauges *gauges, broker_view *broker, bool fenced) {
    gauges->now.values[FL_GAUGE_FENCED_BROKERS] += fenced - broker->fenced;
    broker->fenced = fenced;
}

static void change_settings(fl_gauges *gauges, const fl_fault *fault) {
    for (int nth = 0; nth < fault->set.patch_count; nth++) {
        const fl_patch *patch = &fault->set.patches[nth];
        if (patch->offset != offsetof(fl_topic_config, min_insync_replicas)) {
            continue;
        }
        gauges->min_isrs[patch->topic] = patch->value;
        const fl_topic *topic = &gauges->cluster->topics[patch->topic];
        for (int32_t index = topic->first_partition; index < topic->first_partition + topic->partition_count; index++) {
            const partition_view same = gauges->partitions[index];
            update_partition(gauges, index, same, same.counted_in >> FL_GAUGE_NOT_PREFERRED & 1);
        }
    }
}

static void take_event(fl_gauges *gauges, const fl_part *part, const fl_event *event) {
    int64_t *values = gauges->now.values;
    if ((int)event->kind <= FL_EVENT_LAST_CHANGE) {
        take_state(gauges, event);
        values[FL_GAUGE_ISR_SHRINKS] += event->reason == FL_REASON_LAGGING;
        values[FL_GAUGE_ISR_EXPANDS] += event->reason == FL_REASON_CAUGHT_UP;
        return;
    }
    broker_view *broker = broker_of(gauges, event->node);
    switch (event->kind) {
    case FL_EVENT_FAULT:
        change_settings(gauges, &gauges->study->policies[part->policy].faults[event->fault]);
        break;
    case FL_EVENT_EXIT:
        set_reporting(gauges, broker, false);
        set_lag(gauges, broker, 0);
        break;
    case FL_EVENT_FENCE:
        set_fenced(gauges, broker, !broker->retired);
        break;
    case FL_EVENT_RETIRED: /* It is unregistered. */
    case FL_EVENT_JOINED:
        broker->retired = event->kind == FL_EVENT_RETIRED;
        set_fenced(gauges, broker, false);
        break;
    case FL_EVENT_UNFENCE:
        set_fenced(gauges, broker, false);
        set_reporting(gauges, broker, true);
        break;
    case FL_EVENT_CONTROLLER_ACTIVE:
        values[FL_GAUGE_ACTIVE_CONTROLLER] = gauges->cluster->nodes[event->node].id;
        break;
    case FL_EVENT_CONTROLLER_LOST:
        values[FL_GAUGE_ACTIVE_CONTROLLER] = -1;
        break;
    case FL_EVENT_LAG:
        set_lag(gauges, broker, event->records);
        break;
    default:
        break;
    }
}

static void begin(fl_gauges *gauges, const fl_cluster *cluster) {
    gauges->cluster = cluster;
    gauges->caps_min_isr = fl_has_rule(fl_rules_of(cluster->version, cluster->mode), FL_RULE_MIN_ISR_HOLDS_HW);
    gauges->now = (fl_reading){.seq = -1, .values[FL_GAUGE_ACTIVE_CONTROLLER] = -1};
    gauges->written = (fl_reading){.values = {-1}};
    gauges->worsened = true;
    gauges->min_isrs = g_renew(int64_t, gauges->min_isrs, cluster->topic_count);
    for (int topic = 0; topic < cluster->topic_count; topic++) {
        gauges->min_isrs[topic] = cluster->topics[topic].config.min_insync_replicas;
    }
    g_free(gauges->brokers);
    gauges->brokers = g_new0(broker_view, cluster->node_count + 1);
    for (int node = 0; node < cluster->broker_count; node++) {
        set_fenced(gauges, broker_of(gauges, node), cluster->nodes[node].down);
        set_reporting(gauges, broker_of(gauges, node), !cluster->nodes[node].down);
    }
    g_free(gauges->partitions);
    gauges->partitions = g_new0(partition_view, cluster->partition_count);
    for (int32_t partition = 0; partition < cluster->partition_count; partition++) {
        const fl_event first = fl_first_state(cluster, partition);
        take_state(gauges, &first);
    }
}

static void write_reading(fl_gauges *gauges, const fl_part *part) {
    if (memcmp(gauges->now.values, gauges->written.values, sizeof gauges->now.values) != 0) {
        fl_write_reading(gauges->writer, part, &gauges->now);
        gauges->written = gauges->now;
    }
    gauges->worsened = false;
}

void fl_gauges_follow(fl_gauges *gauges, const fl_part *part, const fl_event *events, size_t count) {
    if (!gauges->cluster) {
        begin(gauges, part->cluster);
    }
    for (const fl_event *event = events; event < events + count; event++) {
        bool recovers = event->reason == FL_REASON_CAUGHT_UP || event->kind == FL_EVENT_TRUNCATION;
        bool merges = recovers && !gauges->worsened && event->time / FL_SECOND == gauges->now.time / FL_SECOND;
        if (event->time != gauges->now.time && !merges && gauges->now.seq >= 0) {
            write_reading(gauges, part);
        }
        take_event(gauges, part, event);
        gauges->worsened |= !recovers;
        gauges->now.seq++;
        gauges->now.time = event->time;
    }
}

void fl_gauges_end(fl_gauges *gauges, const fl_part *part) {
    if (gauges->cluster) {
        write_reading(gauges, part);
    }
    gauges->cluster = NULL;
}
