#include "sim/clients/retries.h"

/* The first attempt at or after now, where waits double from `wait` to `longest`, all of them with the same jitter. */
static fl_time next_attempt(const fl_sim *sim, fl_time since, fl_time wait, fl_time longest) {
    fl_time percent = 80 + fl_race(sim, (uint64_t)since, 41);
    fl_time attempt = since;
    for (; wait < longest; wait *= 2) {
        attempt += wait * percent / 100;
        if (attempt >= sim->now) {
            return attempt;
        }
    }
    return fl_tick_after(attempt, longest * percent / 100, fl_max(sim->now - 1, attempt));
}

fl_time fl_next_retry(const fl_sim *sim, fl_client client, fl_time since, bool reconnects) {
    /* reconnect.backoff.max.ms and retry.backoff.max.ms */
    fl_time longest = client == FL_CLIENT_LIBRDKAFKA && reconnects ? 10 * FL_SECOND : FL_SECOND;
    return next_attempt(sim, since, FL_RETRY_BACKOFF, longest);
}

fl_time fl_next_dial_timeout(const fl_sim *sim, fl_client client, fl_time timed_out) {
    return timed_out >= sim->now
               ? timed_out
               : next_attempt(sim, timed_out, client == FL_CLIENT_JAVA ? FL_FIRST_DIAL : FL_DIAL_MAX, FL_DIAL_MAX);
}

fl_time fl_longest_dial(const fl_sim *sim, uint64_t key) {
    return fl_min(FL_DIAL_MAX / 100 * (80 + fl_race(sim, key, 41)), FL_DIAL_MAX);
}

/* NetworkClient.leastLoadedNode picks among all, and dials no other while any dial is under way. The sender is dialling
 * its silent leader too; if that times out first, it dials it again, for twice as long. */
fl_time fl_time_lost_dialling(const fl_sim *sim, uint64_t key, int32_t leader) {
    int32_t brokers = fl_original_brokers(sim->cluster);
    fl_time lost = 0;
    for (int32_t tried = 1; tried < brokers; tried++, key += 2) {
        int32_t picked =
            (fl_original_of(sim->cluster, leader) + 1 + (int32_t)fl_race(sim, key, (uint32_t)brokers - 1)) % brokers;
        if (sim->nodes[fl_incumbent(sim, picked)].silent_since == FL_NEVER) {
            break;
        }
        lost += fl_race(sim, key + 1, 2) ? FL_FIRST_DIAL : FL_DIAL_MAX;
    }
    return lost;
}
