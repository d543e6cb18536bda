#include "sim/broker/backoff.h"

#include <math.h>

static const fl_time fetch_backoff = FL_SECOND;         /* replica.fetch.backoff.ms */
static const fl_time fetch_wait = 500 * FL_MILLISECOND; /* replica.fetch.wait.max.ms */
static const fl_time quota_window = FL_SECOND;          /* replication.quota.window.size.seconds */

/* As measured: see docs/validation.md. */
enum { HANDOVERS_PER_BACKOFF = 4, MOST_THROTTLED_BACKOFFS = 4 };

static void back_off(const fl_visit *visit, uint32_t times) {
    if (times) {
        visit->roles->backing_off = true;
        fl_notes(visit)->fetch_at = visit->sim->now + times * fetch_backoff;
    }
}

/* AbstractFetcherThread.delayPartitions: a follower that hears the news before its new leader is told
 * UNKNOWN_LEADER_EPOCH. A broker that is late is so for all that it takes over together. */
void fl_back_off_at_handover(const fl_visit *visit, int former) {
    int8_t leader = visit->state->leader;
    if (leader != former && leader != FL_NO_SLOT) {
        back_off(visit, fl_jitter(visit->sim, visit->nodes[leader], visit->sim->now, HANDOVERS_PER_BACKOFF) == 0);
    }
}

/* RemoteLeaderEndPoint.shouldFollowerThrottle: the new epoch makes a follower forget that it is in sync, so it does not
 * fetch until its broker is under the quota. */
void fl_back_off_if_throttled(const fl_visit *visit, fl_slot_set added) {
    FL_EACH_SLOT(slot, added & ~fl_slot_bit(visit->state->leader)) {
        const fl_broker *broker = &visit->sim->nodes[visit->nodes[slot]];
        if (isfinite(broker->throttle) && visit->sim->now - broker->fetcher.opened_at >= quota_window) {
            uint64_t key = fl_partition_key(visit->sim, visit->index) ^ (uint64_t)visit->sim->now;
            back_off(visit, fl_race(visit->sim, key, MOST_THROTTLED_BACKOFFS + 1));
        }
    }
}

FL_RARE bool fl_followers_back_off(const fl_visit *visit) {
    fl_time fetch_at = fl_notes(visit)->fetch_at;
    visit->roles->backing_off = visit->sim->now < fetch_at;
    if (visit->roles->backing_off) {
        fl_visit_wake(visit, fetch_at, 0);
    }
    return visit->roles->backing_off;
}

/* Partition.maybeExpandIsr runs at a fetch. One that was under way may wait for records, and one that came too early
 * for a new leader has backed off. A follower's partitions on one leader share a fetch, unless some miss it. */
static fl_time time_to_fetch(const fl_visit *visit, int slot, fl_time since, bool new_leader) {
    const fl_sim *sim = visit->sim;
    int32_t node = visit->nodes[slot];
    bool zookeeper = sim->cluster->mode == FL_ZOOKEEPER; /* There a broker begins to fetch only once it is admitted. */
    uint32_t most = (uint32_t)(new_leader ? fetch_backoff + fetch_wait : zookeeper ? fetch_backoff : fetch_wait);
    uint64_t key = (fl_partition_key(sim, visit->index) + (uint64_t)slot) ^ (uint64_t)since << 4;
    fl_time kind = fl_jitter(sim, node, since + 1, 3);
    if (kind == 2 && fl_race(sim, ~key, 3) == 0) {
        return fl_race(sim, key, most);
    }
    fl_time fetcher = kind ? since + 2 + sim->cluster->nodes[visit->nodes[visit->state->leader]].id : since;
    return fl_skewed_jitter(sim, node, fetcher, most);
}

FL_RARE fl_slot_set fl_fetched_since_admission(const fl_visit *visit, fl_slot_set ready) {
    const fl_sim *sim = visit->sim;
    fl_partition_notes *notes = fl_notes(visit);
    notes->elected_at = visit->elected ? sim->now : notes->elected_at;
    fl_time leader_at = fl_max(sim->nodes[visit->nodes[visit->state->leader]].admitted_at, notes->elected_at);
    FL_EACH_SLOT(slot, ready) {
        fl_time own_at = sim->nodes[visit->nodes[slot]].admitted_at;
        fl_time since = fl_max(own_at, leader_at);
        fl_time fetch_at = since + time_to_fetch(visit, (int)slot, since, leader_at >= own_at);
        if (since && fetch_at > sim->now) {
            fl_visit_wake(visit, fetch_at, (int)slot);
            ready &= ~fl_slot_bit((int)slot);
        }
    }
    return ready;
}
