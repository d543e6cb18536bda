#include "tests/swarm/picture.h"

#include <string.h>

#include "sim/node/update.h"

fl_picture fl_picture_new(const fl_cluster *cluster) {
    return (fl_picture){g_new(fl_sim, 1), g_new(fl_visit, cluster->partition_count),
                        g_ptr_array_new_with_free_func(g_free)};
}

void fl_picture_free(fl_picture *picture) {
    g_free(picture->sim);
    g_free(picture->partitions);
    g_ptr_array_unref(picture->copies);
}

static void *copy(fl_picture *picture, const void *items, size_t size) {
    void *own = g_memdup2(items, size);
    if (own) {
        g_ptr_array_add(picture->copies, own);
    }
    return own;
}

#define DETACH(array, count) ((array) = copy(picture, array, (size_t)(count) * sizeof *(array)))

int32_t fl_link_count(const fl_sim *sim) {
    const fl_clientele *all = sim->applications.clienteles;
    int32_t last = sim->cluster->partition_count - 1;
    return all ? all[last].first_link + all[last].link_count : 0;
}

void fl_picture_take(fl_picture *picture, const fl_sim *sim) {
    const fl_cluster *cluster = sim->cluster;
    fl_sim *twin = picture->sim;
    g_ptr_array_set_size(picture->copies, 0);
    memcpy(twin, sim, offsetof(fl_sim, batch));
    twin->caches_from = FL_NEVER;
    twin->visited.items = g_new(int32_t, cluster->partition_count);
    twin->visited.count = 0;
    twin->visited.capacity = (size_t)cluster->partition_count;
    g_ptr_array_add(picture->copies, twin->visited.items);
    twin->connections.queued.items = g_new(fl_queued, cluster->partition_count);
    twin->connections.queued.count = 0;
    twin->connections.queued.capacity = (size_t)cluster->partition_count;
    g_ptr_array_add(picture->copies, twin->connections.queued.items);
    DETACH(twin->connections.all, sim->connections.count);
    DETACH(twin->logs, cluster->slot_count);
    DETACH(twin->partitions, cluster->partition_count);
    DETACH(twin->notes, cluster->partition_count);
    DETACH(twin->topics, cluster->topic_count);
    DETACH(twin->nodes, cluster->node_count);
    DETACH(twin->health, cluster->node_count);
    DETACH(twin->replicas, cluster->slot_count);
    DETACH(twin->views, cluster->slot_count);
    DETACH(twin->applications.clienteles, cluster->partition_count);
    DETACH(twin->applications.links, fl_link_count(sim));
    DETACH(twin->applications.groups, cluster->consumer_count);
    DETACH(twin->slowdowns.items, sim->slowdowns.count);
    DETACH(twin->partings.items, sim->partings.count);
    DETACH(twin->cuts[FL_SCOPE_NODE], cluster->node_count);
    DETACH(twin->cuts[FL_SCOPE_RACK], cluster->rack_count);
    DETACH(twin->cuts[FL_SCOPE_ZONE], cluster->zone_count);
    for (int32_t node = 0; node < cluster->broker_count; node++) {
        DETACH(twin->nodes[node].fetcher.laggards.items, twin->nodes[node].fetcher.laggards.count);
    }
}

void fl_picture_advance(fl_picture *picture, fl_time now) {
    fl_sim *twin = picture->sim;
    fl_set_time(twin, now);
    for (int32_t index = 0; index < twin->cluster->partition_count; index++) {
        fl_visit_begin(&picture->partitions[index], twin, index);
    }
}
