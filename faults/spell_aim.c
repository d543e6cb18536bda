#include "faults/spell_aim.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef FL_ARRAY(int32_t) indexes;

struct fl_aim {
    const fl_agenda *agenda;
    const fl_spell_plan *plan;
    size_t options, nodes;
    indexes *partitions; /* of each broker */
    indexes *concerned;  /* for each topic, the options that aim at it */
    bool *large;         /* for each partition: it is among the largest */
    bool *hit;

    /* A row for each option. A broker scores 1 for holding a partition, and 1 more for each replica of it that is hit.
     */
    uint8_t *scores_unhit, *scores;
    uint8_t *member_scores; /* by place in the target */
    int32_t member_count;
    uint8_t *within; /* by node, rack or zone */
    double *ratios;
};

static void raise_score(uint8_t *score, int least) {
    *score = *score > least ? *score : (uint8_t)least;
}

static void score_partition(const fl_aim *aim, uint8_t *scores, int32_t partition) {
    const fl_cluster *cluster = aim->agenda->cluster;
    const fl_partition_layout *layout = &cluster->partitions[partition];
    const uint16_t *nodes = &cluster->slot_nodes[layout->first_slot];
    const indexes *options = &aim->concerned[layout->topic];
    int score = 1;
    for (int slot = 0; slot < layout->replica_count; slot++) {
        score += aim->hit[nodes[slot]];
    }
    for (size_t i = 0; i < options->count + aim->large[partition]; i++) {
        uint8_t *row = &scores[(size_t)(i < options->count ? options->items[i] : FL_AIM_AT_LARGEST) * aim->nodes];
        for (int slot = 0; slot < layout->replica_count; slot++) {
            raise_score(&row[nodes[slot]], score);
        }
    }
}

/* Roughly the most that a partition holds in a trial. */
static double bytes_held(const fl_cluster *cluster, int32_t partition, fl_time duration) {
    const fl_topic *topic = &cluster->topics[cluster->partitions[partition].topic];
    double seconds = (double)fl_min(fl_from_ms(topic->config.retention_ms), duration) / FL_SECOND;
    double bytes = fmax(cluster->partitions[partition].rate * topic->record_size * seconds,
                        topic->sizes ? topic->sizes[partition - topic->first_partition] : 0);
    return topic->config.retention_bytes < 0 ? bytes : fmin(bytes, (double)topic->config.retention_bytes);
}

/* Those that come to hold at least half as much as the largest. */
static bool *find_largest(const fl_cluster *cluster, fl_time duration) {
    double most = 0;
    for (int32_t partition = 0; partition < cluster->partition_count; partition++) {
        most = fmax(most, bytes_held(cluster, partition, duration));
    }
    bool *large = fl_allocate((size_t)cluster->partition_count, sizeof *large);
    for (int32_t partition = 0; partition < cluster->partition_count; partition++) {
        large[partition] = 2 * bytes_held(cluster, partition, duration) >= most;
    }
    return large;
}

fl_aim *fl_aim_new(const fl_agenda *agenda, const fl_spell_plan *plan) {
    const fl_cluster *cluster = agenda->cluster;
    size_t options = FL_AIM_AT_GROUP + (size_t)cluster->group_count;
    size_t nodes = (size_t)cluster->node_count;
    size_t members = (size_t)fl_max(cluster->node_count, fl_max(cluster->rack_count, cluster->zone_count));
    fl_aim *aim = fl_allocate(1, sizeof *aim);
    *aim = (fl_aim){.agenda = agenda,
                    .plan = plan,
                    .options = options,
                    .nodes = nodes,
                    .partitions = fl_allocate(nodes, sizeof(indexes)),
                    .concerned = fl_allocate((size_t)cluster->topic_count, sizeof(indexes)),
                    .large = find_largest(cluster, plan->duration),
                    .hit = fl_allocate(nodes, sizeof(bool)),
                    .scores_unhit = fl_allocate(options, nodes),
                    .scores = fl_allocate(options, nodes),
                    .member_scores = fl_allocate(options, members),
                    .within = fl_allocate(members, 1),
                    .ratios = fl_allocate(options, sizeof(double))};
    for (int32_t topic = 0; topic < cluster->topic_count; topic++) {
        *FL_PUSH(aim->concerned[topic]) = FL_AIM_AT_CLUSTER;
    }
    for (int32_t group = 0; group < cluster->group_count; group++) {
        for (int32_t i = 0; i < cluster->groups[group].topic_count; i++) {
            *FL_PUSH(aim->concerned[cluster->groups[group].topics[i]]) = FL_AIM_AT_GROUP + group;
        }
    }
    for (int32_t partition = 0; partition < cluster->partition_count; partition++) {
        score_partition(aim, aim->scores_unhit, partition);
        for (int slot = 0; slot < cluster->partitions[partition].replica_count; slot++) {
            indexes *held = &aim->partitions[fl_slot_node(cluster, partition, slot)];
            *FL_PUSH(*held) = partition;
        }
    }
    return aim;
}

void fl_aim_free(fl_aim *aim) {
    for (size_t node = 0; node < aim->nodes; node++) {
        free(aim->partitions[node].items);
    }
    for (int32_t topic = 0; topic < aim->agenda->cluster->topic_count; topic++) {
        free(aim->concerned[topic].items);
    }
    void *owned[] = {aim->partitions, aim->concerned,     aim->large,  aim->hit,    aim->scores_unhit,
                     aim->scores,     aim->member_scores, aim->within, aim->ratios, aim};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) {
        free(owned[i]);
    }
}

fl_time fl_heals_at(const fl_aim *aim, int32_t node, const double *aftermaths_us) {
    fl_last_strike strike = aim->agenda->strikes[node];
    if (strike.fault == FL_NO_FAULT) {
        return 0;
    }
    /* A rolling restart's aftermath is that of all its brokers. */
    const fl_fault *fault = &aim->agenda->faults[strike.fault];
    double turns = fault->kind == FL_FAULT_ROLLING_RESTART ? fault->target.member_count : 1;
    return strike.until + fl_from_us(aftermaths_us[strike.fault] / turns);
}

static void score_brokers(fl_aim *aim, fl_time now) {
    for (size_t node = 0; node < aim->nodes; node++) {
        aim->hit[node] = now < fl_heals_at(aim, (int32_t)node, aim->plan->longest_us);
    }
    memcpy(aim->scores, aim->scores_unhit, aim->options * aim->nodes);
    for (size_t node = 0; node < aim->nodes; node++) {
        for (size_t i = 0; aim->hit[node] && i < aim->partitions[node].count; i++) {
            score_partition(aim, aim->scores, aim->partitions[node].items[i]);
        }
    }
}

void fl_aim_at(fl_aim *aim, const fl_target *target, fl_time now) {
    const fl_cluster *cluster = aim->agenda->cluster;
    score_brokers(aim, now);
    aim->member_count = target->member_count;
    for (size_t option = FL_AIM_AT_CLUSTER; option < aim->options; option++) {
        for (int32_t place = 0; place < target->member_count; place++) {
            aim->within[target->members[place]] = 0;
        }
        for (int32_t node = 0; node < cluster->broker_count; node++) {
            raise_score(&aim->within[fl_node_within(cluster, node, target->scope)],
                        aim->hit[node] ? 0 : aim->scores[option * aim->nodes + (size_t)node]);
        }
        for (int32_t place = 0; place < target->member_count; place++) {
            aim->member_scores[option * (size_t)target->member_count + (size_t)place] =
                aim->within[target->members[place]];
        }
    }
    memset(aim->member_scores, 0, (size_t)target->member_count); /* FL_AIM_NOWHERE ranks all alike */
}

typedef struct {
    const uint8_t *scores;
    uint8_t best;
    int32_t best_count;
} ranking;

static ranking ranking_of(const fl_aim *aim, size_t option) {
    ranking ranks = {.scores = &aim->member_scores[option * (size_t)aim->member_count]};
    for (int32_t place = 0; place < aim->member_count; place++) {
        ranks.best_count =
            ranks.scores[place] > ranks.best ? 1 : ranks.best_count + (ranks.scores[place] == ranks.best);
        raise_score(&ranks.best, ranks.scores[place]);
    }
    return ranks;
}

int32_t fl_aim_draw(const fl_aim *aim, int32_t option, double uniform) {
    ranking ranks = ranking_of(aim, (size_t)option);
    int32_t place = 0;
    for (int32_t skipped = (int32_t)(uniform * ranks.best_count); ranks.scores[place] != ranks.best || skipped-- > 0;) {
        place++;
    }
    return place;
}

const double *fl_aim_ratios(fl_aim *aim, int32_t place) {
    for (size_t option = 0; option < aim->options; option++) {
        ranking ranks = ranking_of(aim, option);
        aim->ratios[option] = ranks.scores[place] == ranks.best ? (double)aim->member_count / ranks.best_count : 0;
    }
    return aim->ratios;
}
