#include "experiments/shrink/shrink.h"

#include "analysis/store/schema.h"
#include "experiments/run/replay.h"
#include "experiments/shrink/idle.h"
#include "experiments/shrink/symptoms.h"

/* The more seeds are for an incident that turns on a race; a large cluster is too slow to play as often. */
enum { SEEDS = 32, SEEDS_FOR_A_RACE = 512, SEEDS_MIN = 4, PARTITIONS_PLAYED = 20000 };

/* Some seconds' worth, for each step. */
static const int64_t work_max = 50000000;

typedef struct {
    fl_judge judge;
    fl_script script;
    bool unfinished;
} shrinker;

/* A change may cost a few of the seeds that give the incident now. Returns whether any does. */
static bool set_standard(shrinker *state, int seeds, GHashTable *plots) {
    fl_judge *judge = &state->judge;
    judge->seeds = seeds;
    int hits = fl_judge_fully(judge, &state->script, plots).hits;
    judge->hits_needed = hits == seeds ? hits : hits - hits / 4;
    state->unfinished |= judge->work_left <= 0;
    judge->work_left = work_max;
    return hits > 0;
}

/* Delta debugging (Zeller and Hildebrandt): drops ever smaller runs of items, until no single one can go. */
static void minimise(shrinker *state, GArray **items, const void *needed) {
    guint size = g_array_get_element_size(*items);
    for (guint run = (*items)->len; run > 0 && state->judge.work_left > 0;) {
        guint before = (*items)->len;
        for (guint first = 0; first < (*items)->len && state->judge.work_left > 0;) {
            GArray *whole = *items, *rest = g_array_copy(whole);
            guint count = MIN(run, whole->len - first), spared = 0;
            g_array_remove_range(rest, first, count);
            for (guint i = first; needed && i < first + count; i++) {
                if (memcmp(whole->data + i * size, needed, size) == 0) {
                    g_array_insert_vals(rest, first, needed, spared = 1);
                }
            }
            *items = rest;
            bool dropped = count > spared && fl_judge_accepts(&state->judge, &state->script);
            *items = dropped ? rest : whole;
            g_array_unref(dropped ? whole : rest);
            first += dropped ? spared : count;
        }
        run = run > 1 ? (MIN(run, (*items)->len) + 1) / 2 : (*items)->len < before;
    }
}

static bool share_a_broker(const fl_cluster *cluster, int32_t a, int32_t b) {
    for (int i = 0; i < cluster->partitions[a].slot_count; i++) {
        for (int j = 0; j < cluster->partitions[b].slot_count; j++) {
            if (fl_slot_node(cluster, a, i) == fl_slot_node(cluster, b, j)) {
                return true;
            }
        }
    }
    return false;
}

/* The partitions of a transactional topic stall together. A group keeps its name only while its coordinator is alone.
 */
static bool is_staged(const shrinker *state, int32_t partition, bool with_neighbours) {
    const fl_cluster *cluster = &state->script.policy->cluster;
    const fl_symptom *symptom = state->judge.symptom;
    int32_t subject = state->judge.partition, topic = cluster->partitions[partition].topic;
    if (partition == subject || (symptom && fl_bears_on(cluster, topic, symptom))) {
        return true;
    }
    if (cluster->topics[topic].internal && state->script.group) {
        return false;
    }
    return with_neighbours && (share_a_broker(cluster, partition, subject) ||
                               (cluster->topics[topic].transactional && topic == cluster->partitions[subject].topic));
}

static void stage(shrinker *state, const fl_trace *trace, fl_extent extent, bool with_neighbours) {
    fl_script *script = &state->script;
    const fl_cluster *cluster = &script->policy->cluster;
    g_clear_pointer(&script->strikes, g_array_unref);
    script->strikes = fl_traced_strikes(trace, extent, state->judge.wanted.end + FL_LEEWAY);
    g_array_set_size(script->partitions, 0);
    for (int32_t partition = 0; partition < cluster->partition_count; partition++) {
        if (is_staged(state, partition, with_neighbours)) {
            g_array_append_val(script->partitions, partition);
        }
    }
}

/* An incident joins the troubles of many partitions. The outage to keep is the part that the one partition had. */
static void narrow_outage(shrinker *state, const fl_trace *trace) {
    fl_judge *judge = &state->judge;
    fl_time whole = judge->length = judge->wanted.end - judge->wanted.start;
    fl_signature own = {0};
    judge->seeds = 1;
    for (fl_extent extent = 0; extent < FL_EXTENT_COUNT; extent++) {
        stage(state, trace, extent, false);
        fl_signature found = fl_judge_fully(judge, &state->script, NULL).longest;
        own = fl_nearly_as_long(own.end - own.start, fl_min(found.end - found.start, whole)) ? own : found;
    }
    if (own.end > own.start) {
        judge->wanted.kind = own.kind;
        judge->length = fl_min(own.end - own.start, whole);
    }
}

static int seeds_afforded(const shrinker *state, int most) {
    return CLAMP(PARTITIONS_PLAYED / (int)state->script.partitions->len, SEEDS_MIN, most);
}

/* The simplest script that gives the incident at all. */
static bool find_start(shrinker *state, const fl_trace *trace) {
    for (fl_extent extent = 0; extent < FL_EXTENT_COUNT; extent++) {
        stage(state, trace, extent, false);
        if (set_standard(state, seeds_afforded(state, SEEDS), NULL)) {
            return true;
        }
    }
    stage(state, trace, FL_UNTIL_IT_ENDED, true);
    if (set_standard(state, seeds_afforded(state, SEEDS), NULL)) {
        return true;
    }
    stage(state, trace, FL_UNTIL_UNFENCED, false);
    return set_standard(state, seeds_afforded(state, SEEDS_FOR_A_RACE), NULL);
}

static void reduce(shrinker *state) {
    fl_script *script = &state->script;
    minimise(state, &script->strikes, NULL);
    if (script->partitions->len > 1) {
        set_standard(state, state->judge.seeds, NULL);
        minimise(state, &script->partitions, &state->judge.partition);
        minimise(state, &script->strikes, NULL);
    }
    set_standard(state, state->judge.seeds, NULL);
    if (script->transactions) {
        script->transactions = false;
        script->transactions = !fl_judge_accepts(&state->judge, script);
    }
    script->every_broker = false;
    script->every_broker = !fl_judge_accepts(&state->judge, script);
}

/* A drill on real Kafka needs a fixed one. */
static void fix_writeback(shrinker *state) {
    fl_script *script = &state->script;
    const fl_distribution *writeback = &script->policy->cluster.config.writeback;
    bool power_fails = false;
    for (guint i = 0; i < script->strikes->len; i++) {
        int32_t fault = g_array_index(script->strikes, fl_scripted_strike, i).fault;
        power_fails |= fl_type_of(&script->policy->faults[fault])->loses_cache;
    }
    static const double quantiles[] = {0.5, 0.25, 0.9};
    for (size_t i = 0; power_fails && writeback->kind != FL_FIXED && i < G_N_ELEMENTS(quantiles); i++) {
        script->writeback = (fl_quantile(writeback, quantiles[i]) + FL_SECOND / 2) / FL_SECOND * FL_SECOND;
        if (fl_judge_accepts(&state->judge, script)) {
            return;
        }
        script->writeback = -1;
    }
}

static int32_t find_partition(const fl_cluster *cluster, const fl_story *story) {
    for (int32_t partition = 0; partition < cluster->partition_count; partition++) {
        if (fl_partition_number(cluster, partition) == story->partition &&
            g_str_equal(cluster->topics[cluster->partitions[partition].topic].name, story->topic)) {
            return partition;
        }
    }
    return 0;
}

static char *write_scenario(const shrinker *state, int64_t incident, int64_t trial) {
    const fl_script *script = &state->script;
    g_autofree char *text = fl_script_write(script);
    /* Names stay out of the comment, which nothing would quote. */
    return g_strdup_printf(
        "# Incident %" G_GINT64_FORMAT ", of trial %" G_GINT64_FORMAT
        ", shrunk by faultline explain. It hit partition %d; partitions are now numbered from 0.\n%s",
        incident, trial, fl_partition_number(&script->policy->cluster, state->judge.partition), text);
}

static void finish(shrinker *state, int64_t trial, fl_shrunk *shrunk) {
    fl_script *script = &state->script;
    fix_writeback(state);
    g_autoptr(GHashTable) plots = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    set_standard(state, state->judge.seeds, plots);
    state->judge.plots = plots;
    fl_cut_idle_time(&state->judge, script);
    fl_ruling ruling = fl_judge_fully(&state->judge, script, NULL);
    script->seed = ruling.first_seed;
    g_autoptr(GArray) partitions = fl_script_partitions(script);
    shrunk->scenario = write_scenario(state, shrunk->incident, trial);
    shrunk->faults = (int)script->strikes->len;
    shrunk->partitions = (int)partitions->len;
    shrunk->duration_s = (double)script->duration / FL_SECOND;
    shrunk->hits = ruling.hits;
    shrunk->seeds = state->judge.seeds;
    shrunk->unfinished = state->unfinished || state->judge.work_left <= 0;
    shrunk->has_group = script->group != NULL;
    shrunk->has_transactions = script->transactions;
}

static bool has_transactions(const fl_cluster *cluster) {
    bool any = false;
    for (int32_t topic = 0; topic < cluster->topic_count; topic++) {
        any |= cluster->topics[topic].transactional;
    }
    return any;
}

/* `judge` says what is wanted. Returns whether any script gave it. */
static bool shrink_to(fl_judge judge, const fl_study *study, const fl_trace *trace, int64_t trial, fl_shrunk *shrunk) {
    const fl_cluster *cluster = &trace->policy->cluster;
    judge.partition = trace->partition;
    judge.work_left = work_max;
    shrinker state = {
        .judge = judge,
        .script = {.policy = trace->policy,
                   .partitions = g_array_new(FALSE, FALSE, sizeof(int32_t)),
                   .group =
                       judge.symptom && judge.symptom->group >= 0 ? &cluster->consumers[judge.symptom->group] : NULL,
                   .transactions = has_transactions(cluster),
                   .every_broker = true,
                   .writeback = -1,
                   .duration = study->duration},
    };
    shrunk->faults_before = (int)trace->strikes->len;
    shrunk->partitions_before = cluster->partition_count;
    if (!judge.any_incident && judge.wanted.kind != FL_INCIDENT_LOSS) {
        narrow_outage(&state, trace);
    }
    bool found = find_start(&state, trace);
    if (found) {
        reduce(&state);
        finish(&state, trial, shrunk);
    }
    g_array_unref(state.script.strikes);
    g_array_unref(state.script.partitions);
    return found;
}

static gboolean give_up(const fl_shrunk *shrunk, GError **error) {
    g_set_error(error, FL_ERROR, FL_ERROR_FAILED,
                "incident %" G_GINT64_FORMAT " did not come again when its faults were scripted, under any seed "
                "tried: it turns on a chance draw or the phase of a timer; pick another with --incident",
                shrunk->incident);
    return FALSE;
}

/* The trace is to be cleared even if this fails. */
static gboolean trace_trial(fl_db *db, const fl_study *study, const fl_stored_trial *stored, int32_t partition,
                            fl_trace *trace, GError **error) {
    fl_trace_init(trace, &study->policies[stored->policy], partition);
    fl_consumer consumer = fl_trace_consumer(trace);
    return fl_play_again(db, study, stored, &consumer, error);
}

gboolean fl_shrink(fl_db *db, const fl_stored_incident *incident, const fl_story *story, fl_shrunk *shrunk,
                   GError **error) {
    fl_stored_trial stored;
    g_autoptr(fl_study) study = fl_stored_study(db, error);
    if (!study || !fl_find_trial(db, incident->policy, incident->trial, &stored, error)) {
        return FALSE;
    }
    g_auto(fl_trace) trace;
    if (!trace_trial(db, study, &stored, find_partition(&study->policies[stored.policy].cluster, story), &trace,
                     error)) {
        return FALSE;
    }
    guint index = (guint)(incident->id % FL_INCIDENT_IDS) - 1;
    if (index >= trace.incidents->len) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "%s is damaged: its incidents are not those of its trials",
                    db->path);
        return FALSE;
    }
    *shrunk = (fl_shrunk){.incident = incident->id};
    const fl_judge bare = {.wanted = g_array_index(trace.incidents, fl_signature, index)};
    const fl_judge full = {.wanted = bare.wanted, .symptom = fl_gravest_symptom(&trace, (int32_t)index)};
    return (full.symptom && shrink_to(full, study, &trace, stored.trial, shrunk)) ||
           shrink_to(bare, study, &trace, stored.trial, shrunk) || give_up(shrunk, error);
}

gboolean fl_shrink_complaint(fl_db *db, const fl_complaint *complaint, fl_shrunk *shrunk, GError **error) {
    fl_stored_trial stored;
    g_autoptr(fl_study) study = fl_stored_study(db, error);
    if (!study || !fl_find_worst_trial(db, complaint, &stored, error)) {
        return FALSE;
    }
    g_auto(fl_trace) survey;
    if (!trace_trial(db, study, &stored, 0, &survey, error)) {
        return FALSE;
    }
    const fl_symptom *symptom = fl_worst_symptom(&survey, complaint);
    if (!symptom) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "there is nothing to shrink: trial %" G_GINT64_FORMAT " had %s, but not in %s", stored.trial,
                    fl_measure_name(complaint->measure), complaint->incident ? "that incident" : "any incident");
        return FALSE;
    }
    g_auto(fl_trace) trace;
    if (!trace_trial(db, study, &stored, symptom->partition, &trace, error)) {
        return FALSE;
    }
    *shrunk =
        (fl_shrunk){.incident = fl_incident_id(stored.trial, stored.policy, study->policy_count, symptom->incident)};
    const fl_judge judge = {.wanted = g_array_index(trace.incidents, fl_signature, symptom->incident),
                            .any_incident = true,
                            .symptom = symptom};
    return shrink_to(judge, study, &trace, stored.trial, shrunk) || give_up(shrunk, error);
}
