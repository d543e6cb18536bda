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

FL_INLINE_ALL void fl_visit_begin(fl_visit *visit, fl_sim *sim, int32_t partition) {
    fl_visit_survey(visit, sim, partition);
    fl_topic_now(sim, visit->partition->topic);
    fl_connection *held = fl_may_have_queued(visit) ? fl_hear_from_connection(visit) : NULL;
    if (held) {
        stop_with(visit, held);
    }
    pass_time(visit);
}

FL_RARE static void cancel_alarm(const fl_visit *visit) {
    visit->partition->has_alarm = false;
    fl_timers_set(&visit->sim->alarms, visit->index, FL_NEVER);
    fl_schedule(visit->sim, FL_TIMER_ALARM, fl_timers_next(&visit->sim->alarms));
}

/* The producer writes on to the same leader, which answers at once. Whatever watches a trial has every rule applied
 * regardless, and the swarm holds the two ways against each other. */
static bool is_undisturbed(const fl_visit *visit) {
    const fl_partition_state *state = visit->state;
    const fl_roles *roles = visit->roles;
    return !(roles->status | visit->unusual | roles->proposed_isr) && roles->flowing &&
           roles->target == state->leader && roles->leading == fl_slot_bit(state->leader) &&
           !(state->isr & ~(roles->leading | roles->caught_up)) &&
           fl_set_size(state->isr) >= visit->topic->config.min_insync_replicas && !visit->topic->transactional &&
           roles->watermark == FL_WATERMARK_STEADY && !roles->rerouting && !visit->sim->recording.observer;
}

FL_INLINE_ALL void fl_visit_end(fl_visit *visit) {
    fl_roles *roles = visit->roles;
    if (visit->partition->has_alarm) {
        cancel_alarm(visit);
    }
    visit->waited = roles->watched;
    roles->watched = false;
    if (roles->proposed_isr) {
        fl_isr_resend(visit);
    }
    do {
        fl_wanted_roles wanted = fl_give_up_roles(visit);
        if (roles->flowing && !fl_set_has(roles->leading, roles->writer)) {
            fl_producer_stop(visit); /* before the old leader cuts its log */
        }
        fl_take_up_roles(visit, wanted);
    } while (fl_isr_expand(visit));
    if (is_undisturbed(visit)) {
        fl_catch_up_aim(visit);
        if (visit->topic->has_applications) {
            fl_applications_update(visit);
        }
        fl_await_election(visit);
        return;
    }
    fl_producer_route(visit);
    fl_slow_followers_fall_behind(visit);
    fl_catch_up_aim(visit);
    fl_producer_await_answers(visit);
    if (visit->topic->has_applications) {
        fl_applications_update(visit);
    } else {
        fl_availability_update(visit);
    }
    fl_isr_schedule_shrink(visit);
    fl_await_election(visit);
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
