#include "experiments/shrink/trace.h"

void fl_trace_init(fl_trace *trace, const fl_policy *policy, int32_t partition) {
    *trace = (fl_trace){.policy = policy,
                        .partition = partition,
                        .last_drop = {.node = FL_NO_NODE},

                        .strikes = g_array_new(FALSE, FALSE, sizeof(fl_traced_strike)),
                        .returning = g_new0(guint, policy->cluster.node_count),
                        .incidents = g_array_new(FALSE, FALSE, sizeof(fl_signature)),
                        .symptoms = g_array_new(FALSE, FALSE, sizeof(fl_symptom)),
                        .hangings = g_array_new(FALSE, FALSE, sizeof(fl_event)),
                        .open_strikes = g_hash_table_new(NULL, NULL),
                        .elections = g_hash_table_new(NULL, NULL),
                        .losses = g_array_new(FALSE, FALSE, sizeof(fl_signature))};
}

void fl_trace_clear(fl_trace *trace) {
    g_array_unref(trace->strikes);
    g_free(trace->returning);
    g_array_unref(trace->incidents);
    g_hash_table_unref(trace->open_strikes);
    g_array_unref(trace->losses);
    g_array_unref(trace->symptoms);
    g_array_unref(trace->hangings);
    g_hash_table_unref(trace->elections);
}

static fl_traced_strike *strike_at(const fl_trace *trace, guint place) {
    return &g_array_index(trace->strikes, fl_traced_strike, place - 1);
}

/* The node has come this far since its last strike. A scripted one takes the cluster's startup time to do so. */
static void note_return(fl_trace *trace, int32_t node, fl_extent extent, fl_time time) {
    if (trace->returning[node]) {
        fl_time *ends = strike_at(trace, trace->returning[node])->ends;
        fl_time startup = fl_quantile(&trace->policy->cluster.config.startup, 0.5);
        ends[extent] = fl_min(ends[extent], fl_max(ends[FL_UNTIL_IT_ENDED], time - startup));
    }
}

static void follow_recovery(fl_trace *trace, const fl_event *event) {
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(trace->open_strikes, GSIZE_TO_POINTER(event->cause)));
    if (!place) {
        return;
    }
    const fl_cluster *cluster = &trace->policy->cluster;
    fl_traced_strike *traced = strike_at(trace, trace->last_ended = place);
    fl_fault_kind kind = trace->policy->faults[traced->strike.fault].kind;
    bool replica = false;
    for (int slot = 0; slot < cluster->partitions[trace->partition].replica_count; slot++) {
        replica |= fl_slot_node(cluster, trace->partition, slot) == fl_original_of(cluster, event->node);
    }
    bool renamed = trace->policy->faults[traced->strike.fault].replacement.new_id;
    bool restarts = replica && !renamed && (kind <= FL_FAULT_DISK_LOSS || kind == FL_FAULT_ROLLING_RESTART);
    for (fl_extent extent = 0; extent < (restarts ? 1 : FL_EXTENT_COUNT); extent++) {
        traced->ends[extent] = event->time;
    }
    for (fl_extent extent = FL_UNTIL_UNFENCED; restarts && extent < FL_EXTENT_COUNT; extent++) {
        note_return(trace, event->node, extent, event->time);
    }
    trace->returning[event->node] = restarts ? place : trace->returning[event->node];
}

/* A cut around a rack has an event for each of its nodes, one after the other, and is one strike. */
static void follow_fault(fl_trace *trace, const fl_event *event, int64_t seq) {
    const fl_cluster *cluster = &trace->policy->cluster;
    const fl_fault *fault = &trace->policy->faults[event->fault];
    fl_scripted_strike strike = {event->fault, FL_SCOPE_NODE, event->node, event->time, event->time, false};
    if (event->node != FL_NO_NODE) {
        strike.scope = fl_type_of(fault)->surrounds ? fault->target.scope : FL_SCOPE_NODE;
        strike.member = fl_node_within(cluster, fl_original_of(cluster, event->node), strike.scope);
        strike.end = FL_NEVER;
    }
    GArray *strikes = trace->strikes;
    const fl_scripted_strike *last = strikes->len ? &strike_at(trace, strikes->len)->strike : NULL;
    if (strike.scope == FL_SCOPE_NODE || !last || last->fault != strike.fault || last->member != strike.member ||
        last->start != strike.start) {
        const fl_traced_strike traced = {strike, {strike.end, strike.end, strike.end}};
        g_array_append_val(strikes, traced);
    }
    g_hash_table_insert(trace->open_strikes, GSIZE_TO_POINTER(seq), GUINT_TO_POINTER(strikes->len));
}

static bool is_in_plot(const fl_event *event) {
    return event->kind <= FL_EVENT_LAST_CHANGE && event->reason != FL_REASON_PREFERRED;
}

static guint64 hash_after(guint64 hash, const fl_event *event) {
    uint64_t change = (uint64_t)event->kind << 48 | (uint64_t)event->reason << 40 | (uint64_t)event->elr << 16 |
                      fl_list_set(event->isr);
    return (hash ^ change) * UINT64_C(0x9E3779B97F4A7C15) + 1;
}

static void follow_applications(fl_trace *trace, const fl_event *event) {
    bool hangs = event->kind == FL_EVENT_HANGING_TRANSACTION;
    g_array_append_vals(trace->hangings, event, hangs);
    if (hangs || event->kind == FL_EVENT_GROUP_REJOIN || (is_in_plot(event) && event->partition != trace->partition)) {
        guint64 hash = hash_after((guint64)event->partition << 32, event);
        trace->subplot += hash ^ hash >> 29;
    }
}

static void follow_partition(fl_trace *trace, const fl_event *event) {
    if (event->kind == FL_EVENT_ELECTION || event->kind == FL_EVENT_UNCLEAN_ELECTION) {
        g_hash_table_insert(trace->elections, GSIZE_TO_POINTER(event->cause), GINT_TO_POINTER(event->reason));
    }
    if (event->kind <= FL_EVENT_LAST_CHANGE && event->leader != FL_NO_SLOT) {
        FL_EACH_SLOT(slot, fl_list_set(event->isr)) {
            note_return(trace, fl_slot_node(&trace->policy->cluster, trace->partition, (int)slot), FL_UNTIL_IN_SYNC,
                        event->time);
        }
    }
    if (event->kind == FL_EVENT_LOSS) {
        bool diverged = event->reason == FL_REASON_DIVERGED || event->reason == FL_REASON_LEADER_LACKS;
        fl_reason election = GPOINTER_TO_INT(g_hash_table_lookup(trace->elections, GSIZE_TO_POINTER(event->cause)));
        const fl_signature loss = {.loss = diverged ? FL_REASON_DIVERGED : event->reason,
                                   .election = diverged ? election : FL_REASON_NONE};
        g_array_append_val(trace->losses, loss);
    }
    /* While the high watermark is held, a follower that is far behind is dropped and taken back in one moment. */
    if (event->kind == FL_EVENT_ISR_EXPAND && event->time == trace->last_drop.time &&
        event->node == trace->last_drop.node) {
        trace->plot = trace->last_drop.plot;
    } else if (is_in_plot(event)) {
        if (event->reason == FL_REASON_LAGGING) {
            trace->last_drop = (fl_drop){event->time, event->node, trace->plot};
        }
        trace->plot = hash_after(trace->plot, event);
    }
}

static void follow_events(void *context, const fl_event *events, size_t count) {
    fl_trace *trace = context;
    for (const fl_event *event = events; event < events + count; event++, trace->event_count++) {
        follow_applications(trace, event);
        if (event->kind == FL_EVENT_FAULT) {
            follow_fault(trace, event, trace->event_count);
        } else if (event->kind == FL_EVENT_RECOVERY) {
            follow_recovery(trace, event);
        } else if (event->kind == FL_EVENT_WRITTEN_OFF) {
            strike_at(trace, trace->last_ended)->strike.written_off = true;
        } else if (event->kind == FL_EVENT_UNFENCE) {
            note_return(trace, event->node, FL_UNTIL_UNFENCED, event->time);
        } else if (event->partition == trace->partition) {
            follow_partition(trace, event);
        }
    }
}

static void find_symptoms(fl_trace *trace, const fl_outcome *outcome) {
    for (const fl_consumer_impact *impact = outcome->impacts; impact < outcome->impacts + outcome->impact_count;
         impact++) {
        for (int metric = 0; metric < FL_CONSUMER_METRIC_COUNT; metric++) {
            const fl_symptom symptom = {impact->incident, FL_MEASURE_COUNT + metric, impact->group,
                                        trace->policy->cluster.consumers[impact->group].coordinator,
                                        impact->metrics.values[metric]};
            g_array_append_vals(trace->symptoms, &symptom, symptom.amount > 0);
        }
    }
    size_t begun = 0;
    for (guint i = 0; i < trace->hangings->len; i++) {
        const fl_event *event = &g_array_index(trace->hangings, fl_event, i);
        while (begun < outcome->incident_count && outcome->incidents[begun].start <= event->time) {
            begun++;
        }
        const fl_symptom symptom = {(int32_t)begun - 1, FL_METRIC_HANGING_TRANSACTIONS, FL_WHOLE_CLUSTER,
                                    event->partition, 1};
        g_array_append_vals(trace->symptoms, &symptom, begun > 0);
    }
}

/* The outcome's losses are in the order of their events. An incident takes its signature from the largest. */
static void follow_outcome(void *context, const fl_outcome *outcome, const fl_counted *counted) {
    (void)counted;
    fl_trace *trace = context;
    for (size_t i = 0; i < outcome->incident_count; i++) {
        const fl_incident *incident = &outcome->incidents[i];
        const fl_signature signature = {.kind = incident->kind, .start = incident->start, .end = incident->end};
        g_array_append_val(trace->incidents, signature);
    }
    find_symptoms(trace, outcome);
    g_autofree int64_t *largest = g_new0(int64_t, outcome->incident_count);
    for (size_t i = 0, own = 0; i < outcome->loss_count; i++) {
        const fl_loss *loss = &outcome->losses[i];
        if (loss->partition != trace->partition) {
            continue;
        }
        const fl_signature *how = &g_array_index(trace->losses, fl_signature, own++);
        if (loss->records > largest[loss->incident]) {
            largest[loss->incident] = loss->records;
            g_array_index(trace->incidents, fl_signature, loss->incident).loss = how->loss;
            g_array_index(trace->incidents, fl_signature, loss->incident).election = how->election;
        }
    }
}

fl_consumer fl_trace_consumer(fl_trace *trace) {
    return (fl_consumer){follow_events, follow_outcome, trace};
}

GArray *fl_traced_strikes(const fl_trace *trace, fl_extent extent, fl_time until) {
    GArray *strikes = g_array_new(FALSE, FALSE, sizeof(fl_scripted_strike));
    for (guint place = 1; place <= trace->strikes->len && strike_at(trace, place)->strike.start <= until; place++) {
        fl_scripted_strike strike = strike_at(trace, place)->strike;
        strike.end = strike_at(trace, place)->ends[extent];
        g_array_append_val(strikes, strike);
    }
    return strikes;
}
