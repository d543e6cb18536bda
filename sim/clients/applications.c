#include "sim/clients/applications.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/clients/availability.h"
#include "sim/clients/groups.h"
#include "sim/clients/link.h"
#include "sim/clients/readers.h"
#include "sim/clients/transactions.h"
#include "sim/log/log.h"
#include "sim/measure/consumer_metrics.h"

#define EACH_LINK(link, sim, clientele)                                          \
    for (fl_link * (link) = &(sim)->applications.links[(clientele)->first_link], \
                   *link##_end = (link) + (clientele)->link_count;               \
         (link) != link##_end; (link)++)

/* The first time round, when there are no links yet, this only counts them. */
static fl_link *add_link(fl_sim *sim, int32_t partition, fl_client_role role, int32_t owner) {
    fl_clientele *clientele = &sim->applications.clienteles[partition];
    int32_t index = clientele->first_link + clientele->link_count++;
    clientele->coordinates |= role != FL_READER;
    sim->topics[sim->cluster->partitions[partition].topic].has_applications = true;
    if (!sim->applications.links) {
        return NULL;
    }
    sim->applications.links[index] = (fl_link){.owner = owner, .role = (uint8_t)role};
    return &sim->applications.links[index];
}

static void add_links(fl_sim *sim) {
    const fl_cluster *cluster = sim->cluster;
    for (int32_t index = 0; index < cluster->consumer_count; index++) {
        const fl_consumer_group *group = &cluster->consumers[index];
        sim->applications.groups[index].coordinator = add_link(sim, group->coordinator, FL_MEMBER, index);
        for (int32_t i = 0; i < group->topic_count; i++) {
            const fl_topic *topic = &cluster->topics[group->topics[i]];
            for (int32_t number = 0; number < topic->partition_count; number++) {
                add_link(sim, topic->first_partition + number, FL_READER, index);
            }
        }
    }
    for (int32_t index = 0; index < cluster->topic_count; index++) {
        if (cluster->topics[index].transactional) {
            sim->topics[index].has_applications = true;
            add_link(sim, cluster->topics[index].coordinator, FL_TRANSACTOR, index);
        }
    }
}

static void restore(fl_sim *sim, int32_t partition) {
    fl_clientele *clientele = &sim->applications.clienteles[partition];
    int8_t leader = (int8_t)(sim->cluster->start ? sim->cluster->start[partition].leader : 0);
    *clientele = (fl_clientele){.first_link = clientele->first_link,
                                .link_count = clientele->link_count,
                                .leader = leader,
                                .source = FL_NO_SLOT,
                                .coordinates = clientele->coordinates};
    EACH_LINK(link, sim, clientele) {
        *link = (fl_link){.since = FL_NEVER, .owner = link->owner, .role = link->role, .source = leader};
    }
}

void fl_applications_build(fl_sim *sim) {
    const fl_cluster *cluster = sim->cluster;
    fl_applications *all = &sim->applications;
    bool any = cluster->consumer_count;
    for (int32_t topic = 0; topic < cluster->topic_count; topic++) {
        any |= cluster->topics[topic].transactional;
    }
    if (!any) {
        return;
    }
    size_t groups = (size_t)cluster->consumer_count + 1;
    all->clienteles = fl_allocate((size_t)cluster->partition_count, sizeof *all->clienteles);
    all->loading_until = fl_allocate(2 * (size_t)cluster->broker_count, sizeof *all->loading_until);
    all->groups = fl_allocate(groups, sizeof *all->groups);
    all->metrics = fl_allocate(3 * groups, sizeof *all->metrics);
    all->lapped = all->metrics + groups;
    all->lap_metrics = all->lapped + groups;
    add_links(sim);
    int32_t count = 0;
    for (fl_clientele *clientele = all->clienteles; clientele < all->clienteles + cluster->partition_count;
         clientele++) {
        clientele->first_link = count;
        count += clientele->link_count;
        clientele->link_count = 0;
    }
    all->links = fl_allocate((size_t)count, sizeof *all->links);
    add_links(sim);
    for (int32_t partition = 0; partition < cluster->partition_count; partition++) {
        restore(sim, partition);
    }
}

void fl_applications_free(fl_applications *all) {
    void *owned[] = {all->clienteles, all->links, all->groups, all->loading_until, all->metrics, all->impacts.items};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) {
        free(owned[i]);
    }
}

void fl_applications_reset(fl_sim *sim) {
    fl_applications *all = &sim->applications;
    if (!all->clienteles) {
        return;
    }
    for (size_t i = 0; i < sim->visited.count; i++) {
        restore(sim, sim->visited.items[i]);
    }
    for (int32_t index = 0; index < sim->cluster->consumer_count; index++) {
        all->groups[index] = (fl_group_run){.coordinator = all->groups[index].coordinator, .rebalanced_at = -FL_NEVER};
        all->lapped[index] = (fl_consumer_metrics){0};
    }
    memset(all->loading_until, 0, 2 * (size_t)sim->cluster->broker_count * sizeof *all->loading_until);
    all->impacts.count = 0;
}

__attribute__((noinline)) void fl_applications_pass_time(const fl_visit *visit) {
    fl_clientele *clientele = fl_clientele_of(visit);
    if (clientele->unsettled || visit->unusual) {
        __builtin_prefetch(&visit->sim->applications.links[clientele->first_link]);
        __builtin_prefetch(&visit->sim->applications.links[clientele->first_link + clientele->link_count / 2]);
    }
    if (fl_set_has(visit->roles->leading, clientele->leader)) {
        clientele->served_to = fl_max(clientele->served_to, visit->replicas[clientele->leader].high_watermark);
    }
}

/* CoordinatorLoaderImpl: one thread replays a broker's new partitions in turn. */
static void load(const fl_visit *visit, fl_client_role role) {
    fl_sim *sim = visit->sim;
    int8_t leader = visit->state->leader;
    int64_t end = visit->replicas[leader].end;
    double bytes = (double)(end - fl_log_start(visit, end)) * visit->topic->record_size;
    fl_time *busy_until = &sim->applications.loading_until[2 * visit->nodes[leader] + (role == FL_TRANSACTOR)];
    *busy_until = fl_max(*busy_until, sim->now) + fl_from_us(bytes / sim->config.coordinator_load * FL_SECOND);
    fl_clientele_of(visit)->ready_at = *busy_until = fl_min(*busy_until, FL_DURATION_MAX);
}

static void meet_new_leader(const fl_visit *visit, fl_clientele *clientele) {
    int64_t end = visit->replicas[visit->state->leader].epoch_start;
    int64_t missing = fl_max(clientele->served_to - end, 0);
    double lost = missing && visit->partition->rate > 0 ? (double)missing / visit->partition->rate : 0;
    fl_client_role role = FL_READER;
    clientele->served_to -= missing;
    if (!missing && !clientele->coordinates) {
        return;
    }
    EACH_LINK(link, visit->sim, clientele) {
        role = link->role == FL_READER ? role : link->role;
        if (link->role == FL_MEMBER) {
            fl_group_meets_new_coordinator(visit, link, missing && !end ? INFINITY : lost);
        } else if (missing) {
            (link->role == FL_READER ? fl_reader_meets_truncation : fl_transactor_meets_lost_state)(visit, link);
        }
    }
    if (role != FL_READER) {
        load(visit, role);
    } else if (missing && end && visit->topic->transactional) {
        fl_transactions_meet_lost_markers(visit, lost);
    }
}

/* Most leaders hand over with no harm, and then readers need not be looked at one by one. Whatever watches a trial has
 * that done regardless, and the swarm holds the two ways against each other. */
static bool readers_follow_at_once(const fl_visit *visit, const fl_clientele *clientele) {
    int8_t leader = visit->state->leader, earlier = clientele->leader;
    return !clientele->unsettled && !clientele->coordinates && !visit->sim->recording.observer &&
           earlier != FL_NO_SLOT && clientele->served_to <= visit->replicas[leader].epoch_start &&
           !fl_set_has(visit->roles->leading, earlier) && fl_answers_every_client(visit, earlier) &&
           fl_answers_every_client(visit, leader);
}

static void meet_leader(const fl_visit *visit) {
    fl_clientele *clientele = fl_clientele_of(visit);
    int8_t leader = visit->state->leader;
    if (leader == FL_NO_SLOT || visit->sim->nodes[visit->nodes[leader]].phase < FL_SERVING) {
        clientele->leader = FL_NO_SLOT;
    } else if (leader != clientele->leader && fl_set_has(visit->roles->leading, leader) &&
               fl_view(visit, leader)->leader_epoch == visit->state->leader_epoch) {
        /* A zombie that is elected again takes up leading only once it hears so. */
        bool at_once = readers_follow_at_once(visit, clientele);
        clientele->leader = leader;
        if (at_once) {
            clientele->source = leader;
        } else {
            clientele->unsettled = true;
            meet_new_leader(visit, clientele);
        }
    }
}

/* A stall that leaves the readers with a leader that answers them needs no look at each reader. */
static bool only_writers_suffer(const fl_visit *visit, const fl_clientele *clientele) {
    return !(visit->roles->status & (FL_UNREADABLE | FL_OFFLINE)) && !clientele->coordinates &&
           !visit->topic->transactional && !visit->sim->recording.observer &&
           clientele->leader == visit->state->leader && fl_answers_every_client(visit, clientele->leader);
}

static fl_time unwritable_for(const fl_visit *visit) {
    return visit->roles->status & FL_UNWRITABLE ? visit->sim->now - visit->partition->unwritable_since : 0;
}

__attribute__((noinline)) void fl_applications_update(const fl_visit *visit) {
    fl_time was_unwritable = unwritable_for(visit);
    meet_leader(visit);
    fl_availability_update(visit);
    if (visit->topic->transactional && visit->roles->watermark == FL_WATERMARK_BEHIND) {
        fl_transactions_stall(visit, true); /* A slow follower may have fallen behind since the producer was routed. */
    }
    fl_clientele *clientele = fl_clientele_of(visit);
    if (!clientele->unsettled && (!visit->roles->status || only_writers_suffer(visit, clientele))) {
        return;
    }
    bool served = true;
    clientele->unsettled = false;
    EACH_LINK(link, visit->sim, clientele) {
        if (clientele->source != FL_NO_SLOT) {
            link->source = clientele->source;
        }
        served &= link->role == FL_READER   ? fl_reader_update(visit, link, was_unwritable)
                  : link->role == FL_MEMBER ? fl_group_update(visit, link)
                                            : fl_transactor_update(visit, link);
    }
    clientele->source = FL_NO_SLOT;
    clientele->unsettled |= !served;
    clientele->refreshed = false;
}

void fl_applications_finish(const fl_visit *visit) {
    fl_sim *sim = visit->sim;
    EACH_LINK(link, sim, fl_clientele_of(visit)) {
        if (link->since != FL_NEVER && link->role == FL_READER) {
            fl_reader_finish(visit, link, unwritable_for(visit));
        } else if (link->since != FL_NEVER && link->role == FL_MEMBER) {
            fl_count_for_group(sim, link->owner, FL_CONSUMER_CANNOT_COMMIT, (double)(sim->now - link->since),
                               link->since);
        }
    }
}

void fl_applications_disconnect(fl_sim *sim, int32_t partition) {
    fl_clientele *clientele = &sim->applications.clienteles[partition];
    /* Each of a consumer's connections has one fetch in flight, so it may as well ask the silent broker. */
    bool asks_another = fl_race(sim, (uint64_t)sim->now, (uint32_t)fl_max(sim->cluster->broker_count, 2)) != 0;
    if (clientele->unsettled && !clientele->refreshed && asks_another) {
        clientele->refreshed = true;
        fl_note_for_visit(sim, partition);
    }
}
