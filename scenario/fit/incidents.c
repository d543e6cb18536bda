#include "scenario/fit/incidents.h"

static const fl_time gap_max = 30 * FL_MINUTE;

/* The nodes that an incident hit. A target such as `leader_of` hit some that it does not name. */
typedef struct {
    bool *named;
    int32_t unnamed;
    bool by_place; /* some row names a rack or zone */
} victims;

static void add_victims(const fl_cluster *cluster, const fl_target *target, victims *hit) {
    hit->by_place |= target->scope != FL_SCOPE_NODE;
    if (target->pick != FL_PICK_ALL && target->scope == FL_SCOPE_NODE) {
        hit->unnamed += target->count;
        return;
    }
    for (int32_t i = 0; i < (target->pick == FL_PICK_ALL ? target->member_count : target->count); i++) {
        for (int32_t node = 0; node < cluster->node_count; node++) {
            hit->named[fl_original_of(cluster, node)] |=
                fl_node_within(cluster, node, target->scope) == target->members[i];
        }
    }
}

/* Whether the brokers hit are all in one rack or zone, and are most of its brokers. */
static bool fills_one(const fl_cluster *cluster, const victims *hit, fl_scope scope) {
    int32_t first = 0, inside = 0, spared = 0;
    while (first < fl_original_brokers(cluster) && !hit->named[first]) {
        first++;
    }
    for (int32_t broker = 0; first < fl_original_brokers(cluster) && broker < fl_original_brokers(cluster); broker++) {
        bool same = fl_node_within(cluster, broker, scope) == fl_node_within(cluster, first, scope);
        if (hit->named[broker] && !same) {
            return false;
        }
        inside += same;
        spared += same && !hit->named[broker];
    }
    return inside > 2 * spared && inside < fl_original_brokers(cluster);
}

static int32_t count_named(const victims *hit, int32_t nodes) {
    int32_t count = 0;
    for (int32_t node = 0; node < nodes; node++) {
        count += hit->named[node];
    }
    return count;
}

static fl_reach reach_of(const fl_cluster *cluster, const victims *hit) {
    if (count_named(hit, cluster->node_count) + hit->unnamed == 1 && !hit->by_place) {
        return FL_REACH_NODE;
    }
    int32_t brokers = count_named(hit, fl_original_brokers(cluster)) + hit->unnamed;
    if (brokers == 0) {
        return FL_REACH_CONTROLLERS;
    }
    if (fills_one(cluster, hit, FL_SCOPE_RACK)) {
        return FL_REACH_RACK;
    }
    if (fills_one(cluster, hit, FL_SCOPE_ZONE)) {
        return FL_REACH_ZONE;
    }
    return 2 * brokers > fl_original_brokers(cluster) ? FL_REACH_ALL : FL_REACH_BURST;
}

fl_reach fl_reach_of(const fl_cluster *cluster, const fl_fault *fault) {
    g_autofree bool *named = g_new0(bool, cluster->node_count);
    victims hit = {.named = named};
    add_victims(cluster, &fault->target, &hit);
    return reach_of(cluster, &hit);
}

static gint compare_rows(gconstpointer left, gconstpointer right) {
    const fl_fault *a = *(const fl_fault *const *)left, *b = *(const fl_fault *const *)right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : (a->at > b->at) - (a->at < b->at);
}

/* Takes the rows from `*next` on that belong together. */
static fl_past_incident gather_one(const fl_cluster *cluster, const GPtrArray *rows, guint *next) {
    const fl_fault *first = rows->pdata[*next], *last = first;
    fl_past_incident incident = {.first = first};
    g_autofree bool *named = g_new0(bool, cluster->node_count);
    victims hit = {.named = named};
    for (fl_time end = first->at; *next < rows->len; ++*next) {
        const fl_fault *row = rows->pdata[*next];
        if (row->kind != first->kind || row->at > fl_min(last->at + gap_max, fl_max(end - 1, last->at))) {
            break;
        }
        add_victims(cluster, &row->target, &hit);
        double length = fl_mean_us(&row->duration);
        if (length > 0 && length < (double)FL_NEVER && (incident.length_us == 0 || length < incident.length_us)) {
            incident.length_us = length;
        }
        end = fl_max(end, row->at + fl_from_us(length));
        last = row;
    }
    incident.reach = reach_of(cluster, &hit);
    int32_t brokers = count_named(&hit, fl_original_brokers(cluster)) + hit.unnamed;
    incident.nodes = brokers ? brokers : count_named(&hit, cluster->node_count);
    incident.names_controller = incident.reach == FL_REACH_NODE && brokers == 0;
    incident.spread = last->at - first->at;
    return incident;
}

GArray *fl_gather_incidents(const fl_policy *history) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (fl_fault *row = history->faults; row < history->faults + history->fault_count; row++) {
        if (row->enabled && fl_type_of(row)->has_target) {
            g_ptr_array_add(rows, row);
        }
    }
    g_ptr_array_sort(rows, compare_rows);
    GArray *incidents = g_array_new(FALSE, FALSE, sizeof(fl_past_incident));
    for (guint next = 0; next < rows->len;) {
        const fl_past_incident incident = gather_one(&history->cluster, rows, &next);
        g_array_append_val(incidents, incident);
    }
    return incidents;
}

bool fl_hit_a_controller(const GArray *incidents) {
    bool hit = false;
    for (guint i = 0; i < incidents->len; i++) {
        hit |= g_array_index(incidents, fl_past_incident, i).names_controller;
    }
    return hit;
}
