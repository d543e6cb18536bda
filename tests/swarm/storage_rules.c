/* storage_rules.c: how much a log holds, and when a disk is full. */
#include <math.h>

#include "sim/log/log.h"
#include "tests/swarm/watch.h"

/* The model looks at a disk no more often than this, and at one whose partitions take no writes less often still. */
static const double least_wait = 100 * FL_MILLISECOND;

static const double one_fetch = 16 * 1024; /* bytes, which a returning follower gets at once */

static const char full_rule[] = "a directory fails when it is full";
static const char growth_rule[] = "a full disk is grown after the delay";

static double limit_of(int64_t setting) {
    return setting < 0 ? INFINITY : (double)setting;
}

fl_kept fl_kept_of(const fl_visit *now, bool on_broker) {
    const fl_topic_config *config = &now->topic->config;
    const fl_topic *topic = &now->sim->cluster->topics[now->partition->topic];
    double rate = now->partition->rate;
    fl_kept kept = {.tiered = on_broker && config->remote_storage_enable && config->cleanup_policy == FL_DELETE};
    double ms = config->cleanup_policy & FL_DELETE ? limit_of(config->retention_ms) : INFINITY;
    double bytes = config->cleanup_policy & FL_DELETE ? limit_of(config->retention_bytes) : INFINITY;
    ms = MIN(ms, kept.tiered ? limit_of(config->local_retention_ms) : INFINITY);
    bytes = MIN(bytes, kept.tiered ? limit_of(config->local_retention_bytes) : INFINITY);
    kept.least = MIN(rate > 0 ? rate * (ms * FL_MILLISECOND) : INFINITY, bytes / topic->record_size);
    double full_segment = (double)config->segment_bytes / topic->record_size;
    kept.segment = MAX(MIN(full_segment, rate * (double)fl_from_ms(config->segment_ms)), 1);
    double given = topic->sizes ? topic->sizes[now->index - topic->first_partition] / topic->record_size : 0;
    bool steady = config->cleanup_policy & FL_COMPACT || topic->trimmed;
    if (steady) {
        kept.least = MIN(kept.least, MAX(topic->sizes ? given : kept.segment, rate * FL_MINUTE));
    }
    kept.most = kept.least + (steady ? 1 : kept.segment) + ((double)now->sim->now < ms * FL_MILLISECOND ? given : 0);
    if (rate == 0) { /* Retention deletes whole segments, and only an append rolls one by its age. */
        kept.most = MAX(kept.most, MIN(kept.least + full_segment, given));
    }
    return kept;
}

void fl_check_first_size(fl_watch *watch, const fl_visit *now) {
    const fl_cluster *cluster = now->sim->cluster;
    const fl_topic *topic = &cluster->topics[now->partition->topic];
    fl_kept kept = fl_kept_of(now, false);
    if (topic->sizes) {
        kept.least = kept.most = topic->sizes[now->index - topic->first_partition] / topic->record_size;
    } else if (cluster->starts_empty || now->partition->rate == 0) {
        kept.least = kept.most = 0;
    }
    double end = now->state->leader == FL_NO_SLOT ? kept.least : (double)now->replicas[now->state->leader].end;
    FL_REQUIRE(isinf(kept.least) || (end >= kept.least - 1 && end <= kept.most + 1), watch, now->index,
               "a log starts as large as it is said to be", "it has %.0f records, not %.0f to %.0f", end, kept.least,
               kept.most);
    fl_kept local = fl_kept_of(now, true);
    if (local.tiered && now->state->leader != FL_NO_SLOT) {
        double held = fl_log_size_of(now, now->state->leader).bytes / topic->record_size;
        FL_REQUIRE(held <= local.most + 1, watch, now->index, "a broker keeps only the local part of a tiered log",
                   "it has %.0f records, not at most %.0f", held, local.most);
    }
}

/* Bytes in one directory, and how many more the model may overlook. */
typedef struct {
    double least, most, unseen;
    double backlog; /* that producers may send at once after an outage, which the model sees only at its next look */
} usage;

static void measure(const fl_picture *picture, int32_t node, usage dirs[FL_LOG_DIRS_MAX]) {
    const fl_sim *sim = picture->sim;
    FL_EACH_HELD(held, &sim->holdings, node) {
        const fl_visit *now = &picture->partitions[held->partition];
        int32_t replica = held->first_slot + held->slot;
        const fl_replica *own = &now->replicas[held->slot];
        int64_t end = fl_set_has(now->roles->caught_up, held->slot) ? now->replicas[own->source].end : own->end;
        double records = (double)(end - sim->logs[replica].start);
        double size = now->topic->record_size;
        fl_kept kept = fl_kept_of(now, true);
        usage *dir = &dirs[sim->dirs[replica]];
        dir->least += MIN(records, kept.least) * size;
        dir->most += (records >= kept.least - 1 ? kept.most : records) * size;
        dir->backlog += one_fetch + now->partition->rate * size * (1 + sim->config.daily_swing) *
                                        (double)fl_from_ms(now->topic->config.delivery_timeout_ms +
                                                           now->topic->config.max_block_ms);
        dir->unseen +=
            size +
            now->topic->total_rate * size * (1 + sim->config.daily_swing) *
                MAX(least_wait, (double)sim->nodes[node].disk_idle_for) +
            (fl_set_has(now->roles->catching_up, held->slot) ? sim->config.bandwidth / FL_SECOND * least_wait : 0);
    }
}

static double capacity_of(const fl_watch *watch, int32_t node) {
    const fl_cluster_config *config = &watch->policy->cluster.config;
    return ldexp(config->disk, watch->nodes[node].disk_doublings) / (double)config->log_dirs;
}

void fl_storage_pass_time(fl_watch *watch, int32_t node) {
    const fl_sim *sim = watch->before.sim;
    const fl_broker *broker = &sim->nodes[node];
    if (isinf(sim->config.disk)) {
        return;
    }
    fl_wait_at_most(watch, (fl_deadline){growth_rule, FL_NO_PARTITION, node}, &watch->nodes[node].full,
                    broker->full_dirs, fl_quantile(&sim->config.disk_full_delay, 1 - 1e-9));
    usage dirs[FL_LOG_DIRS_MAX] = {0};
    measure(&watch->before, node, dirs);
    bool checked = broker->logs == FL_LOGS_OPEN && !broker->pauses && sim->now > watch->after.sim->now;
    for (int dir = 0; checked && dir < sim->config.log_dirs; dir++) {
        FL_REQUIRE(broker->offline_dirs >> dir & 1 ||
                       dirs[dir].least <= capacity_of(watch, node) + dirs[dir].unseen + dirs[dir].backlog,
                   watch, FL_NO_PARTITION, full_rule, "node %d has at least %.0f of %.0f bytes in one",
                   sim->cluster->nodes[node].id, dirs[dir].least, capacity_of(watch, node));
    }
}

void fl_storage_follow_step(fl_watch *watch, int32_t node) {
    const fl_sim *sim = watch->before.sim;
    fl_node_watch *seen = &watch->nodes[node];
    uint64_t filled = watch->after.sim->nodes[node].full_dirs & ~sim->nodes[node].full_dirs;
    if (filled) {
        usage dirs[FL_LOG_DIRS_MAX] = {0};
        measure(&watch->before, node, dirs);
        const usage *dir = &dirs[__builtin_ctzll(filled)];
        FL_REQUIRE(dir->most + dir->unseen >= capacity_of(watch, node), watch, FL_NO_PARTITION, full_rule,
                   "node %d has at most %.0f of %.0f bytes in it", sim->cluster->nodes[node].id, dir->most,
                   capacity_of(watch, node));
    }
    if (seen->news.disk_grown) {
        fl_wait_at_least(watch, (fl_deadline){growth_rule, FL_NO_PARTITION, node}, seen->full,
                         fl_quantile(&sim->config.disk_full_delay, 1e-9));
        seen->disk_doublings++;
    }
}
