#include "sim/node/walks.h"

#include "sim/broker/catch_up.h"
#include "sim/broker/replication.h"
#include "sim/log/page_cache.h"

/* A broker's partitions lie all over a large cluster's arrays. Each is asked for some visits ahead, and then its topic.
 */
void fl_prefetch(const fl_sim *sim, const fl_held_replica *held, const fl_held_replica *end) {
    __asm__ volatile(""); /* or the compiler drops the call, for having no effect */
    enum { TOPICS_THAT_FIT_CACHE = 64, AHEAD = 6, CACHE_LINE = 64 };
    if (end - held <= AHEAD) {
        return;
    }
    const fl_held_replica *later = held + AHEAD;
    __builtin_prefetch(&sim->partitions[later->partition]);
    __builtin_prefetch(&sim->partitions[later->partition].roles);
    __builtin_prefetch(&sim->slot_nodes[later->first_slot]);
    __builtin_prefetch(&sim->connections.of_slot[later->first_slot]);
    for (size_t offset = 0; offset <= 3 * sizeof(fl_replica); offset += CACHE_LINE) {
        __builtin_prefetch((const char *)&sim->replicas[later->first_slot] + offset);
    }
    if (sim->applications.clienteles) {
        __builtin_prefetch(&sim->applications.clienteles[later->partition]);
    }
    if (fl_caches_matter(sim)) {
        __builtin_prefetch(&sim->notes[later->partition].has_caches);
        __builtin_prefetch(&sim->page_caches[later->first_slot + later->slot]);
    }
    if (sim->cluster->topic_count > TOPICS_THAT_FIT_CACHE) {
        const fl_held_replica *soon = held + AHEAD / 2;
        const fl_partition *partition = &sim->partitions[soon->partition];
        for (size_t offset = 0; offset < offsetof(fl_topic_run, config.unclean_leader_election_enable);
             offset += CACHE_LINE) {
            __builtin_prefetch((const char *)&sim->topics[partition->topic] + offset);
        }
        __builtin_prefetch(&sim->topics[partition->topic].config.acks);
        __builtin_prefetch(&sim->notes[soon->partition].diverted);
        __builtin_prefetch(&sim->cluster->topics[partition->topic].producers);
        __builtin_prefetch(
            &sim->connections.all[fl_max(sim->connections.of_slot[soon->first_slot + partition->roles.writer], 0)]);
    }
}

static bool plays_a_part(const fl_sim *sim, const fl_held_replica *held) {
    const fl_partition *partition = &sim->partitions[held->partition];
    const fl_roles *roles = &partition->roles;
    return roles->watched ||
           fl_set_has(partition->state.isr | roles->leading | roles->caught_up | roles->catching_up, held->slot);
}

__attribute__((noinline)) FL_INLINE_ALL static void walk(fl_sim *sim, const fl_held_replica *first, size_t count,
                                                         fl_replica_rule *rule, const void *detail, bool all) {
    for (const fl_held_replica *held = first; held != first + count; held++) {
        fl_prefetch(sim, held, first + count);
        if (all || plays_a_part(sim, held)) {
            fl_visit visit;
            fl_visit_begin(&visit, sim, held->partition);
            if (rule) {
                rule(&visit, held->slot, detail);
            }
            fl_visit_end(&visit);
        }
    }
}

void fl_visit_each(fl_sim *sim, const fl_held_replica *first, size_t count, fl_replica_rule *rule) {
    walk(sim, first, count, rule, NULL, true);
}

static void walk_broker(fl_sim *sim, int32_t node, fl_replica_rule *rule, const void *detail, bool all) {
    /* Each partition that needs to be woken will ask again. */
    fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_WAKE), FL_NEVER);
    sim->nodes[node].sleepers.count = 0;
    const fl_holdings *holdings = &sim->holdings;
    walk(sim, &holdings->replicas[holdings->first[node]], (size_t)fl_held_count(holdings, node), rule, detail, all);
}

void fl_visit_broker(fl_sim *sim, int32_t node, fl_replica_rule *rule, const void *detail) {
    walk_broker(sim, node, rule, detail, true);
}

void fl_visit_departing(fl_sim *sim, int32_t node, fl_replica_rule *rule, const void *detail) {
    walk_broker(sim, node, rule, detail, false);
}

void fl_refresh_broker(fl_sim *sim, int32_t node) {
    fl_visit_broker(sim, node, NULL, NULL);
}

void fl_note_laggards_growth(fl_sim *sim) {
    for (size_t i = 0; fl_caches_matter(sim) && i < sim->receivers.count; i++) {
        const fl_fetcher *fetcher = &sim->nodes[sim->receivers.items[i]].fetcher;
        for (size_t laggard = 0; fl_is_at_risk(sim, sim->receivers.items[i]) && laggard < fetcher->laggards.count;
             laggard++) {
            fl_visit_begin(&(fl_visit){0}, sim, fetcher->laggards.items[laggard].replica.partition);
        }
    }
}

static bool has_replica_at_risk(const fl_sim *sim, int32_t partition) {
    bool any = false;
    for (int slot = 0; slot < sim->cluster->partitions[partition].slot_count; slot++) {
        any |= fl_is_at_risk(sim, fl_slot_node(sim->cluster, partition, slot));
    }
    return any;
}

void fl_note_topic_growth(fl_sim *sim, int32_t topic, fl_clocks before) {
    const fl_topic *layout = &sim->cluster->topics[topic];
    fl_clocks planned = sim->topics[topic].clocks;
    if (planned.pace != before.pace || planned.reading[true] != before.reading[true]) {
        sim->topics[topic].clocks = before;
        for (int32_t i = 0; i < layout->partition_count; i++) {
            if (has_replica_at_risk(sim, layout->first_partition + i)) {
                fl_visit_begin(&(fl_visit){0}, sim, layout->first_partition + i);
            }
        }
        sim->topics[topic].clocks = planned;
    }
}

static void finish_catching_up(fl_visit *visit, int slot, const void *unused) {
    (void)unused;
    if (fl_set_has(visit->roles->catching_up, slot) && fl_catch_up_is_done(visit, slot)) {
        fl_become_caught_up(visit, slot);
    }
}

void fl_finish_catching_up(fl_sim *sim, int32_t node) {
    fl_fetcher *fetcher = &sim->nodes[node].fetcher;
    float elapsed = (float)(sim->now - fetcher->planned_at);
    fetcher->replan = sim->replan = true;
    sim->due.count = 0;
    for (size_t i = 0; i < fetcher->arrivals.count; i++) {
        if (fetcher->arrivals.items[i].time_left <= elapsed) {
            *FL_PUSH(sim->due) = fetcher->arrivals.items[i].replica;
        }
    }
    fl_visit_each(sim, sim->due.items, sim->due.count, finish_catching_up);
}
