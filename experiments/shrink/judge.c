#include "experiments/shrink/judge.h"

#include "faults/trial.h"

/* Reading a partition or a fault from text takes about as long as this many events. */
enum { WORK_TO_READ = 50 };

static bool is_on_time(const fl_judge *judge, const fl_signature *found) {
    return found->end + FL_LEEWAY >= judge->wanted.start && found->start <= judge->wanted.end + FL_LEEWAY;
}

static bool matches(const fl_judge *judge, const fl_signature *found) {
    const fl_signature *wanted = &judge->wanted;
    if (!judge->plots && !is_on_time(judge, found)) {
        return false;
    }
    if (wanted->kind == FL_INCIDENT_LOSS) {
        return found->loss == wanted->loss && found->election == wanted->election;
    }
    return found->kind == wanted->kind && (judge->plots || fl_nearly_as_long(found->end - found->start, judge->length));
}

static fl_signature longest_outage(const fl_judge *judge, const fl_trace *trace) {
    fl_signature longest = {0};
    for (guint i = 0; i < trace->incidents->len; i++) {
        const fl_signature *found = &g_array_index(trace->incidents, fl_signature, i);
        if (is_on_time(judge, found) && found->kind <= judge->wanted.kind &&
            found->end - found->start > longest.end - longest.start) {
            longest = *found;
        }
    }
    return longest;
}

/* Records go with the traffic that is kept, and vary much with the time of the last commit. */
static double least_amount(const fl_symptom *wanted, const fl_script *script, const fl_cluster *shrunk) {
    if (!fl_is_of_consumers(wanted->measure)) {
        return 1;
    }
    return fl_is_share(wanted->measure) ? wanted->amount * 3 / 4
                                        : wanted->amount / 4 * shrunk->consumers->rate / script->group->rate;
}

static bool has_symptom(const fl_judge *judge, const fl_script *script, const fl_trace *trace) {
    double amount = 0;
    for (guint i = 0; i < trace->symptoms->len; i++) {
        const fl_symptom *found = &g_array_index(trace->symptoms, fl_symptom, i);
        if (found->measure == judge->symptom->measure &&
            (judge->plots || is_on_time(judge, &g_array_index(trace->incidents, fl_signature, found->incident)))) {
            amount += found->amount;
        }
    }
    return amount > 0 && (judge->plots || amount >= least_amount(judge->symptom, script, &trace->policy->cluster));
}

static guint64 plot_of(const fl_judge *judge, const fl_trace *trace) {
    return trace->plot + (judge->symptom ? trace->subplot : 0);
}

static bool is_hit(const fl_judge *judge, const fl_script *script, const fl_trace *trace) {
    bool found = judge->any_incident;
    for (guint i = 0; !found && i < trace->incidents->len; i++) {
        found = matches(judge, &g_array_index(trace->incidents, fl_signature, i));
    }
    return found && (!judge->symptom || has_symptom(judge, script, trace)) &&
           (!judge->plots || g_hash_table_contains(judge->plots, &(guint64){plot_of(judge, trace)}));
}

static int32_t place_in(const GArray *partitions, int32_t partition) {
    int32_t place = 0;
    while (g_array_index(partitions, int32_t, place) != partition) {
        place++;
    }
    return place;
}

static fl_ruling play(fl_judge *judge, const fl_script *script, GHashTable *plots, bool fully) {
    fl_ruling ruling = {0};
    g_autofree char *text = fl_script_write(script);
    g_autoptr(fl_study) study = fl_study_load(&(fl_study_request){.path = "a shrunk scenario", .text = text}, NULL);
    judge->work_left -= WORK_TO_READ * (int64_t)(script->partitions->len + script->strikes->len + 100);
    if (!study) {
        return ruling;
    }
    const fl_policy *policy = &study->policies[0];
    g_autoptr(GArray) partitions = fl_script_partitions(script);
    fl_trial *trial = fl_trial_new(&policy->cluster, policy->faults, policy->fault_count);
    for (int seed = 1; seed <= judge->seeds; seed++) {
        int lacking = judge->hits_needed - ruling.hits;
        if (!fully && (lacking <= 0 || lacking > judge->seeds - seed + 1)) {
            break;
        }
        g_auto(fl_trace) trace;
        fl_trace_init(&trace, policy, place_in(partitions, judge->partition));
        fl_consumer consumer = fl_trace_consumer(&trace);
        const fl_trial_request request = {.stream = {.seed = (uint64_t)seed},
                                          .duration = study->duration,
                                          .record = FL_RECORD_EVENTS,
                                          .sink = consumer.events,
                                          .sink_context = consumer.context};
        consumer.outcome(consumer.context, fl_trial_run(trial, &request), NULL);
        judge->work_left -= trace.event_count + script->partitions->len;
        ruling.longest = seed == 1 ? longest_outage(judge, &trace) : ruling.longest;
        if (is_hit(judge, script, &trace)) {
            ruling.first_seed = ruling.hits++ ? ruling.first_seed : seed;
            if (plots) {
                g_hash_table_add(plots, g_memdup2(&(guint64){plot_of(judge, &trace)}, sizeof(guint64)));
            }
        }
    }
    fl_trial_free(trial);
    return ruling;
}

fl_ruling fl_judge_fully(fl_judge *judge, const fl_script *script, GHashTable *plots) {
    return play(judge, script, plots, true);
}

bool fl_judge_accepts(fl_judge *judge, const fl_script *script) {
    return judge->work_left > 0 && play(judge, script, NULL, false).hits >= judge->hits_needed;
}
