#include "sim/cluster/retention.h"

#include "sim/cluster/holdings.h"

static const double most_records = 1e15; /* so that offsets stay exact in a double */

/* LogConfig.localRetentionMs and localRetentionBytes, where a limit is in force. */
static int64_t local_limit(const fl_topic_config *config, int64_t whole, int64_t local) {
    if (!(config->cleanup_policy & FL_DELETE)) {
        return FL_UNLIMITED;
    }
    bool own = config->remote_storage_enable && config->cleanup_policy == FL_DELETE && local != FL_AS_RETENTION;
    return own && (whole < 0 || (local >= 0 && local < whole)) ? local : whole;
}

fl_retention fl_retention_of(const fl_topic_config *config, double record_size) {
    int64_t bytes = local_limit(config, config->retention_bytes, config->local_retention_bytes);
    return (fl_retention){.time =
                              (double)fl_from_ms(local_limit(config, config->retention_ms, config->local_retention_ms)),
                          .records = bytes < 0 ? INFINITY : (double)bytes / record_size,
                          .step = INFINITY,
                          .segment_time = (double)fl_from_ms(config->segment_ms),
                          .segment_records = (double)config->segment_bytes / record_size,
                          .compacted = config->cleanup_policy & FL_COMPACT,
                          .tiered = config->remote_storage_enable && config->cleanup_policy == FL_DELETE};
}

fl_retention fl_partition_retention(const fl_cluster *cluster, int32_t partition, fl_retention of_topic) {
    const fl_topic *topic = &cluster->topics[cluster->partitions[partition].topic];
    if (of_topic.compacted || topic->trimmed) {
        double rate = cluster->partitions[partition].rate / FL_SECOND;
        double size = topic->sizes ? topic->sizes[partition - topic->first_partition] / topic->record_size
                                   : fl_segment_records(&of_topic, rate);
        of_topic.records = fl_lesser(of_topic.records, fl_greater(size, rate * (double)FL_MINUTE));
        of_topic.step = 1;
    }
    return of_topic;
}

fl_retention fl_whole_retention(const fl_cluster *cluster, int32_t partition, fl_topic_config config) {
    config.remote_storage_enable = false;
    double record_size = cluster->topics[cluster->partitions[partition].topic].record_size;
    return fl_partition_retention(cluster, partition, fl_retention_of(&config, record_size));
}

static fl_retention first_retention(const fl_cluster *cluster, int32_t partition) {
    const fl_topic *topic = &cluster->topics[cluster->partitions[partition].topic];
    return fl_partition_retention(cluster, partition, fl_retention_of(&topic->config, topic->record_size));
}

double fl_retained_bytes(const fl_cluster *cluster, int32_t partition) {
    const fl_topic *topic = &cluster->topics[cluster->partitions[partition].topic];
    fl_retention retention = first_retention(cluster, partition);
    double rate = cluster->partitions[partition].rate / FL_SECOND;
    if (rate > 0 && (retention.time < (double)FL_NEVER || isfinite(retention.records))) {
        return fl_retained_records(&retention, rate) * topic->record_size;
    }
    return topic->sizes ? topic->sizes[partition - topic->first_partition] : rate > 0 ? INFINITY : 0;
}

static double first_records(const fl_cluster *cluster, int32_t partition, double part, bool whole) {
    const fl_topic *topic = &cluster->topics[cluster->partitions[partition].topic];
    if (topic->sizes || cluster->starts_empty) {
        return topic->sizes ? topic->sizes[partition - topic->first_partition] / topic->record_size : 0;
    }
    fl_retention retention =
        whole ? fl_whole_retention(cluster, partition, topic->config) : first_retention(cluster, partition);
    double rate = cluster->partitions[partition].rate / FL_SECOND;
    double aged = fl_retained_records(&retention, rate) + part * fl_deleted_together(&retention, rate);
    return fl_lesser(fl_lesser(aged, rate * (double)FL_YEAR), most_records);
}

double fl_first_records(const fl_cluster *cluster, int32_t partition, double part) {
    bool tiered = cluster->topics[cluster->partitions[partition].topic].config.remote_storage_enable;
    return first_records(cluster, partition, part, tiered);
}

fl_growth fl_growth_of(const fl_cluster *cluster, int32_t partition) {
    fl_retention retention = first_retention(cluster, partition);
    const fl_topic *topic = &cluster->topics[cluster->partitions[partition].topic];
    double size = topic->record_size;
    double rate = cluster->partitions[partition].rate, first = first_records(cluster, partition, 0.5, false);
    double most = fl_greater(first, rate > 0 ? fl_settled_records(topic, &retention, rate / FL_SECOND) : 0);
    return (fl_growth){first * size, most * size, rate * size};
}

bool fl_disks_may_fill(const fl_cluster *cluster) {
    if (isinf(cluster->config.disk)) {
        return false;
    }
    fl_holdings holdings = fl_holdings_new(cluster);
    bool may = false;
    for (int32_t node = 0; node < cluster->broker_count && !may; node++) {
        double bytes[FL_LOG_DIRS_MAX] = {0};
        int64_t placed = 0;
        FL_EACH_HELD(held, &holdings, node) {
            double *in_dir = &bytes[fl_dir_of(cluster, placed++)];
            *in_dir += fl_growth_of(cluster, held->partition).most;
            may |= *in_dir > cluster->config.disk / (double)cluster->config.log_dirs;
        }
    }
    fl_holdings_free(&holdings);
    return may;
}
