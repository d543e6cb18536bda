#include "sim/node/update.h"

#include "sim/broker/catch_up.h"
#include "sim/broker/high_watermark.h"
#include "sim/broker/isr.h"
#include "sim/broker/replication.h"
#include "sim/clients/applications.h"
#include "sim/clients/availability.h"
#include "sim/clients/producer.h"
#include "sim/clients/queues.h"
#include "sim/clients/traffic.h"
#include "sim/log/page_cache.h"
#include "sim/metadata/elections.h"
#include "sim/metadata/next_election.h"

static void pass_time(const fl_visit *visit) {
    fl_producer_append(visit);
    fl_catch_up_read(visit);
    fl_advance_high_watermark(visit);
    if (visit->topic->has_applications) {
        fl_applications_pass_time(visit);
    }
    if (fl_caches_matter(visit->sim)) {
        fl_note_log_growth(visit);
    }
}

/* Its log grew only until its connection was held. */
__attribute__((noinline)) static void stop_with(const fl_visit *visit, fl_connection *connection) {
    fl_clocks present = visit->topic->clocks;
    visit->topic->clocks = connection->stopped;
    if (connection->held_from == visit->sim->now) {
        pass_time(visit);
    } else {
        fl_producer_append(visit);
        fl_advance_high_watermark(visit);
    }
    fl_stop_in_queue(visit, connection);
    visit->topic->clocks = present;
}

static void arrive(fl_visit *visit, fl_sim *sim, int32_t partition) {
    fl_visit_survey(visit, sim, partition);
    fl_topic_now(sim, visit->partition->topic);
    fl_connection *held = fl_may_have_queued(visit) ? fl_hear_from_connection(visit) : NULL;
    if (held) {
        stop_with(visit, held);
    }
}

FL_INLINE_ALL void fl_visit_begin(fl_visit *visit, fl_sim *sim, int32_t partition) {
    arrive(visit, sim, partition);
    pass_time(visit);
}

FL_RARE static void cancel_alarm(const fl_visit *visit) {
    visit->partition->has_alarm = false;
    fl_timers_set(&visit->sim->alarms, visit->index, FL_NEVER);
    fl_schedule(visit->sim, FL_TIMER_ALARM, fl_timers_next(&visit->sim->alarms));
}

__attribute__((noinline)) FL_INLINE_ALL void fl_visit_end(fl_visit *visit) {
    fl_roles *roles = visit->roles;
    if (visit->partition->has_alarm) {
        cancel_alarm(visit);
    }
    roles->watched = false;
    do {
        fl_wanted_roles wanted = fl_give_up_roles(visit);
        if (roles->flowing && !fl_set_has(roles->leading, roles->writer)) {
            fl_producer_stop(visit); /* before the old leader cuts its log */
        }
        fl_take_up_roles(visit, wanted);
    } while (fl_isr_expand(visit));
    fl_producer_route(visit);
    fl_slow_followers_fall_behind(visit);
    fl_catch_up_aim(visit);
    fl_producer_await_answers(visit);
    if (visit->topic->has_applications) {
        fl_applications_update(visit);
    } else {
        fl_availability_update(visit);
    }
    fl_isr_watch(visit);
    fl_await_election(visit);
}

/* A broker's partitions lie all over a large cluster's arrays. Each is asked for some visits ahead, and then its topic.
 */
void fl_prefetch(const fl_sim *sim, const fl_held_replica *held, const fl_held_replica *end) {
    __asm__ volatile(""); /* or the compiler drops the call, for having no effect */
    enum { FITS_CACHE = 10000, AHEAD = 8, CACHE_LINE = 64 };
    if (sim->cluster->slot_count < FITS_CACHE || end - held <= AHEAD) {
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
    int32_t topic = sim->partitions[held[AHEAD / 2].partition].topic;
    for (size_t offset = 0; offset < sizeof(fl_topic_run); offset += CACHE_LINE) {
        __builtin_prefetch((const char *)&sim->topics[topic] + offset);
    }
    __builtin_prefetch(&sim->cluster->topics[topic]);
    __builtin_prefetch(&sim->cluster->topics[topic].sizes);
}

void fl_visit_broker(fl_sim *sim, int32_t node, fl_replica_rule *rule, const void *detail) {
    /* Each partition that needs to be woken will ask again. */
    fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_WAKE), FL_NEVER);
    FL_EACH_HELD(held, &sim->holdings, node) {
        fl_prefetch(sim, held, held_end);
        fl_visit visit;
        fl_visit_begin(&visit, sim, held->partition);
        if (rule) {
            rule(&visit, held->slot, detail);
        }
        fl_visit_end(&visit);
    }
}

void fl_refresh_broker(fl_sim *sim, int32_t node) {
    fl_visit_broker(sim, node, NULL, NULL);
}

void fl_refresh_partition(fl_sim *sim, int32_t partition) {
    fl_visit visit;
    fl_visit_begin(&visit, sim, partition);
    fl_visit_end(&visit);
}

/* Only the producer has news for these, so where every replica is at rest the brokers' part is left out. */
FL_INLINE_ALL void fl_refresh_noted(fl_sim *sim) {
    for (size_t i = 0; i < sim->noted.count; i++) {
        fl_visit visit;
        fl_visit_begin(&visit, sim, sim->noted.items[i]);
        if (visit.roles->watched || visit.roles->catching_up || visit.unusual || visit.topic->has_applications) {
            fl_visit_end(&visit);
            continue;
        }
        fl_producer_route(&visit);
        fl_producer_await_answers(&visit);
        fl_availability_update(&visit);
    }
    sim->noted.count = 0;
}

void fl_note_laggards_growth(fl_sim *sim) {
    for (size_t i = 0; fl_caches_matter(sim) && i < sim->receivers.count; i++) {
        const fl_fetcher *fetcher = &sim->nodes[sim->receivers.items[i]].fetcher;
        for (size_t laggard = 0; laggard < fetcher->laggards.count; laggard++) {
            fl_visit_begin(&(fl_visit){0}, sim, fetcher->laggards.items[laggard].replica.partition);
        }
    }
}

void fl_note_topic_growth(fl_sim *sim, int32_t topic) {
    const fl_topic *layout = &sim->cluster->topics[topic];
    for (int32_t i = 0; fl_caches_matter(sim) && i < layout->partition_count; i++) {
        fl_visit_begin(&(fl_visit){0}, sim, layout->first_partition + i);
    }
}

static void wake(fl_sim *sim, int32_t index) {
    const fl_partition *partition = &sim->partitions[index];
    if (partition->roles.watched && partition->wake_at <= sim->now) {
        fl_visit visit;
        fl_visit_begin(&visit, sim, index);
        visit.woken = true;
        fl_isr_shrink(&visit);
        fl_elect_if_overdue(&visit);
        fl_visit_end(&visit);
    }
    if (partition->roles.watched && partition->wake_at < FL_NEVER) {
        while (sim->alarms.slots.count <= (size_t)index) {
            fl_timers_add(&sim->alarms);
        }
        sim->partitions[index].has_alarm = true;
        sim->notes[index].woken_by = sim->cause;
        fl_timers_set(&sim->alarms, index, partition->wake_at);
    }
}

void fl_wake_partitions(fl_sim *sim, int32_t node) {
    FL_EACH_HELD(held, &sim->holdings, node) {
        if (sim->partitions[held->partition].wake_slot == held->slot) {
            wake(sim, held->partition);
        }
    }
    fl_schedule(sim, FL_TIMER_ALARM, fl_timers_next(&sim->alarms));
}

void fl_ring_alarms(fl_sim *sim) {
    while (fl_timers_next(&sim->alarms) <= sim->now) {
        int32_t index = fl_timers_pop(&sim->alarms);
        sim->cause = sim->notes[index].woken_by;
        sim->partitions[index].has_alarm = false;
        wake(sim, index);
    }
    fl_schedule(sim, FL_TIMER_ALARM, fl_timers_next(&sim->alarms));
}

/* All but the replica in `slot` go on as they are, so their offsets can wait for a later visit. */
static bool is_calm(const fl_visit *visit, int slot) {
    const fl_partition_state *state = visit->state;
    const fl_roles *roles = visit->roles;
    fl_slot_set others = state->assigned & ~fl_slot_bit(slot);
    return roles->watermark == FL_WATERMARK_STEADY && fl_is_growing(visit, state->leader) && state->isr == others &&
           (roles->leading | roles->caught_up) == others && (visit->usable & visit->fetching) == state->assigned &&
           !(visit->unusual | state->adding | state->removing) && !fl_caches_matter(visit->sim);
}

void fl_finish_catching_up(fl_sim *sim, int32_t node) {
    fl_fetcher *fetcher = &sim->nodes[node].fetcher;
    float elapsed = (float)(sim->now - fetcher->planned_at);
    fetcher->replan = sim->replan = true;
    sim->due.count = 0;
    /* From the back, because a follower that leaves the list is replaced by the last. */
    for (size_t i = fetcher->laggards.count; i-- > 0;) {
        if (fetcher->laggards.items[i].time_left <= elapsed) {
            *FL_PUSH(sim->due) = fetcher->laggards.items[i].replica;
        }
    }
    for (size_t i = 0; i < sim->due.count; i++) {
        fl_prefetch(sim, &sim->due.items[i], sim->due.items + sim->due.count);
        fl_held_replica due = sim->due.items[i];
        fl_visit visit;
        arrive(&visit, sim, due.partition);
        if (!is_calm(&visit, due.slot)) {
            pass_time(&visit);
        }
        if (fl_catch_up_is_done(&visit, due.slot)) {
            fl_become_caught_up(&visit, due.slot);
        }
        fl_visit_end(&visit);
    }
}
