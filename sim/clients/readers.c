#include "sim/clients/readers.h"

#include <math.h>

#include "sim/clients/link.h"
#include "sim/log/log.h"
#include "sim/measure/consumer_metrics.h"

static const fl_consumer_group *layout_of(const fl_visit *visit, const fl_link *link) {
    return &visit->sim->cluster->consumers[link->owner];
}

static void count(const fl_visit *visit, const fl_link *link, fl_consumer_metric metric, double amount) {
    fl_count_for_group(visit->sim, link->owner, metric, amount, link->since);
}

/* SubscriptionState.maybeCompleteValidation goes back to the cut, whether the policy is earliest or latest. */
void fl_reader_meets_truncation(const fl_visit *visit, fl_link *link) {
    if (layout_of(visit, link)->config.auto_offset_reset == FL_RESET_NONE) {
        link->held_until = visit->sim->now + visit->sim->config.client_repair;
    }
}

/* The records that came while it was stopped, less those that their producers gave up on or sent elsewhere. */
static double backlog_of(const fl_visit *visit, const fl_link *link, fl_time unwritable_for) {
    double stopped = (double)(visit->sim->now - link->since);
    double gone = fl_greater(fl_lesser((double)unwritable_for, stopped) - visit->topic->kept, 0);
    return visit->partition->rate * visit->sim->intensity * (stopped - gone);
}

/* Moves the reader to where it takes up again, and returns how far behind it is there. */
static double take_up_position(const fl_visit *visit, const fl_link *link, double backlog) {
    const fl_group_run *group = &visit->sim->applications.groups[link->owner];
    int64_t end = visit->replicas[visit->state->leader].end;
    bool rejoined = link->generation != group->generation;
    fl_offset_reset policy = (fl_offset_reset)layout_of(visit, link)->config.auto_offset_reset;
    const fl_retention *retention = &visit->topic->retention;
    double kept = fl_retained_records(retention, visit->partition->rate);
    if (!rejoined && backlog <= kept) {
        return backlog;
    }
    kept += fl_deleted_together(retention, visit->partition->rate);
    double aged_out = retention->compacted || retention->tiered ? 0 : backlog - kept;
    if (policy == FL_RESET_LATEST && (aged_out > 0 || (rejoined && group->offsets_lost))) {
        count(visit, link, FL_CONSUMER_SKIPPED, round(backlog));
        return 0;
    }
    if (aged_out > 0) {
        count(visit, link, FL_CONSUMER_SKIPPED, round(aged_out));
        return backlog - aged_out;
    }
    if (!rejoined) {
        return backlog;
    }
    double unsent = visit->roles->flowing
                        ? 0
                        : visit->partition->rate * (double)(visit->sim->now - visit->partition->unwritable_since);
    double read = (double)(end - fl_log_start(visit, end)) - fl_greater(backlog - unsent, 0);
    double uncommitted = policy == FL_RESET_EARLIEST && group->offsets_lost
                             ? read
                             : visit->partition->rate * (double)(link->since - group->committed_at);
    double again = round(fl_greater(fl_lesser(uncommitted, read), 0));
    count(visit, link, FL_CONSUMER_REPROCESSED, again);
    return backlog + again;
}

/* Each member that has a lagging partition gives it all of its headroom. */
static void work_off(const fl_visit *visit, const fl_link *link, double records) {
    fl_sim *sim = visit->sim;
    fl_group_run *group = &sim->applications.groups[link->owner];
    const fl_consumer_group *layout = layout_of(visit, link);
    fl_time left = fl_max(group->caught_up_at - sim->now, 0);
    group->lag = records + (left ? group->lag * (double)left / (double)(group->caught_up_at - group->lag_at) : 0);
    group->lagging = left ? group->lagging + 1 : 1;
    int64_t members = fl_min(layout->members, layout->partition_count);
    double speed =
        layout->headroom * layout->rate / FL_SECOND * (double)fl_min(group->lagging, members) / (double)members;
    fl_time needed = fl_min(fl_from_us(group->lag / speed), FL_DURATION_MAX);
    group->lag_at = sim->now;
    group->caught_up_at = sim->now + needed;
    count(visit, link, FL_CONSUMER_BEHIND, (double)(needed - left));
    count(visit, link, FL_CONSUMER_MAX_LAG, round(group->lag));
}

/* UnifiedLog.lastStableOffset stands still while a transaction is open. */
static bool awaits_transaction(const fl_visit *visit, const fl_link *link) {
    return layout_of(visit, link)->config.isolation_level == FL_READ_COMMITTED &&
           (!fl_has_come(visit, fl_clientele_of(visit)->ready_at) || visit->topic->transaction_stalls);
}

bool fl_reader_update(const fl_visit *visit, fl_link *link, fl_time unwritable_for) {
    fl_sim *sim = visit->sim;
    const fl_group_run *group = &sim->applications.groups[link->owner];
    const fl_consumer_group *layout = layout_of(visit, link);
    if (link->generation != group->generation && group->offsets_lost &&
        layout->config.auto_offset_reset == FL_RESET_NONE) {
        link->held_until = fl_max(link->held_until, group->rebalanced_at + sim->config.client_repair);
    }
    bool was_reading = link->since == FL_NEVER;
    link->since = fl_min(link->since, sim->now);
    const fl_patience patience = {layout->client, fl_from_ms(layout->config.request_timeout_ms),
                                  fl_min(fl_from_ms(layout->config.metadata_max_age_ms), FL_DURATION_MAX)};
    bool reads = fl_link_reaches_leader(visit, link, patience) && !(visit->roles->status & FL_UNREADABLE) &&
                 !group->paused && !awaits_transaction(visit, link) && fl_has_come(visit, link->held_until);
    if (reads != was_reading) {
        fl_count_blocked(sim, link->owner, reads ? -1 : 1);
    }
    if (reads && !was_reading) {
        count(visit, link, FL_CONSUMER_CANNOT_READ, (double)(sim->now - link->since));
        double lag = take_up_position(visit, link, backlog_of(visit, link, unwritable_for));
        link->generation = group->generation;
        if (lag > 0 && layout->rate > 0) {
            work_off(visit, link, lag);
        }
    }
    link->since = reads ? FL_NEVER : link->since;
    return reads;
}

void fl_reader_finish(const fl_visit *visit, const fl_link *link, fl_time unwritable_for) {
    fl_group_run *group = &visit->sim->applications.groups[link->owner];
    if (group->lag_at != FL_NEVER) {
        group->lag = 0;
        group->lag_at = FL_NEVER;
    }
    group->lag += backlog_of(visit, link, unwritable_for);
    count(visit, link, FL_CONSUMER_CANNOT_READ, (double)(visit->sim->now - link->since));
    count(visit, link, FL_CONSUMER_MAX_LAG, round(group->lag));
}
