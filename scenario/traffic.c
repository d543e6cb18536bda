/* traffic.c: each partition's share of its topic's traffic, and whether the cluster can carry it all. */
#include <math.h>

#include "scenario/bounds.h"
#include "scenario/draft.h"

static gboolean weigh(fl_partition_layout *partitions, int32_t busy, double skew, const fl_setting *weights,
                      double *sum, GError **error) {
    const fl_yaml *item = weights ? fl_yaml_first(weights->node) : NULL;
    for (int32_t i = 0; i < busy; i++) {
        double weight = 1;
        if (item && !fl_read_number(item++, "weights", &weight, error)) {
            return FALSE;
        }
        *sum += partitions[i].rate = skew > 0 ? weight * pow(i + 1, -skew) : weight;
    }
    return TRUE;
}

gboolean fl_share_traffic(fl_draft *draft, const fl_entry *entry, const fl_topic *topic, const fl_values *values,
                          const fl_setting *weights, GError **error) {
    const fl_setting *given = fl_get(values, "rate");
    if (entry->implied && !fl_is_given(given)) {
        return TRUE; /* Its coordinators' clients make its traffic. */
    }
    const fl_yaml *place = fl_place_of(given, entry->node);
    double rate = given->value.number / (given->value.in_bytes ? topic->record_size : 1), sum = 0;
    if (!fl_is_given(given) && !json_object_get(draft->loader->study->assumed, "rate")) {
        g_autofree char *sentence = g_strdup_printf("a topic with no rate, such as %s, takes %s",
                                                    fl_quote(topic->name).text, given->node->text);
        json_object_set_new(draft->loader->study->assumed, "rate", json_string(sentence));
    }
    fl_partition_layout *partitions = fl_draft_partition(draft, topic->first_partition);
    double idle = fl_get(values, "idle")->value.number;
    int32_t busy = topic->partition_count - (int32_t)lround(idle * topic->partition_count);
    busy = idle < 1 ? MAX(busy, 1) : 0;
    if (!weigh(partitions, busy, fl_get(values, "skew")->value.number, weights, &sum, error)) {
        return FALSE;
    }
    if (weights && busy && rate > 0 && (sum == 0 || isinf(sum))) {
        return fl_fail_at(weights->node, error,
                          "these weights cannot share out the rate; write ordinary numbers, not all 0");
    }
    double seconds = (double)draft->loader->study->duration / FL_SECOND;
    for (int32_t i = 0; i < busy; i++) {
        partitions[i].rate = rate > 0 ? rate * (partitions[i].rate / sum) : 0;
        draft->records += partitions[i].rate * seconds;
        if (partitions[i].rate * seconds > FL_PARTITION_RECORDS_MAX || draft->records > FL_RECORDS_MAX) {
            return fl_fail_at(place, error,
                              "with topic %s, a trial passes the limit of %g records in a partition or %g in "
                              "all; lower rate or duration",
                              fl_quote(topic->name).text, FL_PARTITION_RECORDS_MAX, FL_RECORDS_MAX);
        }
    }
    return TRUE;
}

/* One producer for all of a busy topic would fill its buffer within seconds of any outage. It would then write nothing
 * to healthy partitions either, and so have less to lose. With 1 MB/s each, Java's default buffer outlasts
 * delivery.timeout.ms while a quarter of the partitions are blocked. */
int64_t fl_count_producers(fl_draft *draft, const fl_topic *topic, const fl_values *values) {
    const fl_setting *given = fl_get(values, "producers"), *rate = fl_get(values, "rate");
    if (given) {
        return given->value.integer;
    }
    double bytes = rate->value.number * (rate->value.in_bytes ? 1 : topic->record_size);
    double count = CLAMP(ceil(bytes / 1e6), 1, FL_PRODUCERS_MAX);
    bool may_fill =
        bytes * (double)topic->config.delivery_timeout_ms / 1000 > count * (double)topic->config.buffer_memory;
    json_t *assumed = draft->loader->study->assumed;
    if (may_fill && !json_object_get(assumed, "producers")) {
        json_object_set_new(
            assumed, "producers",
            json_sprintf("topics have a producer, with its own buffer, for each 1 MB/s, so %s has %.0f; give "
                         "--set producers=N",
                         fl_quote(topic->name).text, count));
    }
    return (int64_t)count;
}

/* Bytes a second of replication, with every partition on its preferred leader. */
typedef struct {
    double *into_broker, *out_of_broker, *into_rack, *into_zone;
} flows;

static void add_flows(const fl_draft *draft, flows totals) {
    const fl_cluster *cluster = draft->cluster;
    for (int32_t partition = 0; partition < (int32_t)draft->partitions->len; partition++) {
        const fl_partition_layout *layout = fl_draft_partition(draft, partition);
        const uint16_t *nodes = fl_draft_slots(draft, partition);
        double bytes = layout->rate * cluster->topics[layout->topic].record_size;
        int32_t from = cluster->nodes[nodes[0]].rack;
        for (int slot = 1; slot < layout->replica_count; slot++) {
            int32_t to = cluster->nodes[nodes[slot]].rack, zone = cluster->racks[to].zone;
            totals.out_of_broker[nodes[0]] += bytes;
            totals.into_broker[nodes[slot]] += bytes;
            totals.into_rack[to] += to != from ? bytes : 0;
            totals.into_zone[zone] += zone != cluster->racks[from].zone ? bytes : 0;
        }
    }
}

static int32_t busiest(const double *loads, int32_t count) {
    int32_t found = 0;
    for (int32_t i = 1; i < count; i++) {
        found = loads[i] > loads[found] ? i : found;
    }
    return found;
}

static gboolean check_link(fl_draft *draft, const char *name, const char *link, double load, GError **error) {
    const fl_setting *limit = fl_get(&draft->values, name);
    const fl_yaml *place = fl_place_of(limit, fl_loader_part(draft->loader, "topics"));
    if (load >= limit->value.number) {
        return fl_fail_at(place, error,
                          "replication %s is %.4g MB/s, and %s is %s, so followers could never stay in "
                          "sync; raise %s, add brokers, or lower rate or record.size",
                          link, load / 1e6, name, limit->node->text, name);
    }
    if (load * (1 + draft->cluster->config.daily_swing) >= limit->value.number) {
        fl_warn(draft->loader, place, name,
                "at the daily peak, replication %s passes %s; the model leaves out the lag "
                "that this would cause",
                link, name);
    }
    return TRUE;
}

gboolean fl_check_traffic(fl_draft *draft, GError **error) {
    const fl_cluster *cluster = draft->cluster;
    g_autofree double *in = g_new0(double, cluster->broker_count), *out = g_new0(double, cluster->broker_count);
    g_autofree double *racks = g_new0(double, cluster->rack_count), *zones = g_new0(double, cluster->zone_count);
    add_flows(draft, (flows){in, out, racks, zones});
    int32_t receiver = busiest(in, cluster->broker_count), sender = busiest(out, cluster->broker_count);
    g_autofree char *inward = g_strdup_printf("into broker %d", cluster->nodes[receiver].id);
    g_autofree char *outward = g_strdup_printf("out of broker %d", cluster->nodes[sender].id);
    return (in[receiver] >= out[sender] ? check_link(draft, "cluster.bandwidth", inward, in[receiver], error)
                                        : check_link(draft, "cluster.bandwidth", outward, out[sender], error)) &&
           check_link(draft, "cluster.rack_bandwidth", "into a rack", racks[busiest(racks, cluster->rack_count)],
                      error) &&
           check_link(draft, "cluster.zone_bandwidth", "into a zone", zones[busiest(zones, cluster->zone_count)],
                      error);
}
