#include "sim/clients/link.h"

#include <math.h>

#include "sim/clients/retries.h"

/* A client that is more patient than the producers may still wait for TCP after they have connected anew. */
static fl_time silence_began(const fl_visit *visit, int slot, fl_patience patience) {
    const fl_broker *broker = &visit->sim->nodes[visit->nodes[slot]];
    const fl_silence *last = &broker->last_silence;
    bool waits = broker->silent_since == FL_NEVER &&
                 !fl_has_come(visit, fl_min(last->resent_at, last->since + patience.request_timeout));
    return waits ? last->since : broker->silent_since;
}

/* When the client will learn that its source no longer leads. An error tells it at once; a silent broker gives none,
 * and nor does a zombie to a fetch. */
static fl_time time_of_leaving(const fl_visit *visit, const fl_link *link, fl_patience patience) {
    const fl_sim *sim = visit->sim;
    fl_time silent_since = silence_began(visit, link->source, patience);
    fl_time timed_out = silent_since == FL_NEVER
                            ? FL_NEVER
                            : fl_next_dial_timeout(sim, patience.client, silent_since + patience.request_timeout);
    if (patience.metadata_max_age == FL_NEVER) {
        return timed_out == FL_NEVER ? sim->now : timed_out;
    }
    if (fl_clientele_of(visit)->refreshed ||
        (timed_out == FL_NEVER && !fl_set_has(visit->roles->leading, link->source))) {
        return sim->now;
    }
    /* A few phases serve for all groups, so that a partition with many is not woken for each. */
    fl_time phase = patience.metadata_max_age / 4 * fl_race(sim, (uint64_t)link->owner, 4);
    return fl_min(timed_out,
                  fl_tick_after(visit->topic->refresh_origin + phase, patience.metadata_max_age, sim->now - 1));
}

bool fl_link_reaches_leader(const fl_visit *visit, fl_link *link, fl_patience patience) {
    int8_t leader = visit->state->leader;
    if (link->source != leader && link->source != FL_NO_SLOT &&
        !fl_has_come(visit, time_of_leaving(visit, link, patience))) {
        return false;
    }
    link->source = leader;
    const fl_broker *broker = leader == FL_NO_SLOT ? NULL : &visit->sim->nodes[visit->nodes[leader]];
    bool silent = broker && silence_began(visit, leader, patience) != FL_NEVER;
    if (!broker || silent || visit->roles->status & FL_OFFLINE) {
        link->retrying = !silent;
        return false;
    }
    link->retrying = link->retrying && !fl_has_come(visit, fl_next_retry(visit->sim, patience.client, link->since,
                                                                         broker->up_at > link->since));
    return !link->retrying;
}

void fl_unsettle_topic(fl_sim *sim, int32_t index) {
    const fl_topic *topic = &sim->cluster->topics[index];
    for (int32_t partition = topic->first_partition; partition < topic->first_partition + topic->partition_count;
         partition++) {
        sim->applications.clienteles[partition].unsettled = true;
        fl_note_for_visit(sim, partition);
    }
}

bool fl_was_redeployed(const fl_visit *visit, uint64_t key, double span) {
    double draw = fl_race(visit->sim, key ^ (uint64_t)visit->sim->now, UINT32_MAX) * 0x1p-32;
    return draw < -expm1(-span / (double)visit->sim->config.client_redeploy);
}
