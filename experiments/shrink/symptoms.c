#include "experiments/shrink/symptoms.h"

#include "analysis/store/consumers.h"

typedef struct {
    int policy;
    int64_t trial;
    double amount;
} worst_trial;

static void offer(worst_trial *worst, const fl_complaint *complaint, worst_trial own) {
    if (own.amount > worst->amount && (complaint->search.trial < 0 || complaint->search.trial == own.trial)) {
        *worst = own;
    }
}

static void offer_consumers(fl_db *db, const fl_complaint *complaint, int policy, bool of_episodes,
                            worst_trial *worst) {
    g_autoptr(fl_consumer_rows) rows = (of_episodes ? fl_consumer_parts_of : fl_consumer_trials_of)(db, policy);
    int first = MAX(complaint->group, 0), end = complaint->group < 0 ? fl_stored_consumer_count(db) : first + 1;
    for (const fl_consumer_part *part; (part = fl_next_consumer_row(rows));) {
        for (int group = first; group < end; group++) {
            double value = part->scopes[group + 1].values[fl_consumer_metric_of(complaint->measure)];
            offer(worst, complaint, (worst_trial){policy, fl_trial_of_consumer_row(rows), part->weight * value});
        }
    }
}

static void offer_transactions(fl_db *db, const fl_complaint *complaint, int policy, bool of_episodes,
                               worst_trial *worst) {
    g_autoptr(sqlite3_stmt) rows =
        fl_db_prepare(db,
                      "SELECT trial, weight * hanging_transactions FROM trial_rows"
                      " WHERE policy_id = %d AND hanging_transactions AND (trial >= %d) = %d",
                      policy, FL_FIRST_EPISODE, of_episodes);
    while (fl_db_step(db, rows)) {
        offer(worst, complaint, (worst_trial){policy, sqlite3_column_int64(rows, 0), sqlite3_column_double(rows, 1)});
    }
}

gboolean fl_find_worst_trial(fl_db *db, const fl_complaint *complaint, fl_stored_trial *found, GError **error) {
    g_auto(GStrv) policies = fl_db_texts(db, "SELECT policy FROM policies ORDER BY id");
    worst_trial worst = {0};
    for (int of_episodes = 0; of_episodes <= 1 && worst.amount == 0; of_episodes++) {
        for (int policy = 0; policies[policy]; policy++) {
            if (!complaint->search.policy || g_str_equal(complaint->search.policy, policies[policy])) {
                (fl_is_of_consumers(complaint->measure) ? offer_consumers : offer_transactions)(db, complaint, policy,
                                                                                                of_episodes, &worst);
            }
        }
    }
    if (fl_db_ok(db, error) && worst.amount == 0) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "there is nothing to shrink: that %s was 0 wherever it was looked for",
                    fl_measure_name(complaint->measure));
    }
    return !db->error && worst.amount > 0 && fl_find_trial(db, policies[worst.policy], worst.trial, found, error);
}

const fl_symptom *fl_worst_symptom(const fl_trace *trace, const fl_complaint *complaint) {
    const fl_symptom *worst = NULL;
    for (guint i = 0; i < trace->symptoms->len; i++) {
        const fl_symptom *own = &g_array_index(trace->symptoms, fl_symptom, i);
        if (own->measure == complaint->measure && (complaint->group < 0 || own->group == complaint->group) &&
            (!complaint->incident || own->incident == complaint->incident % FL_INCIDENT_IDS - 1) &&
            (!worst || own->amount > worst->amount)) {
            worst = own;
        }
    }
    return worst;
}

bool fl_bears_on(const fl_cluster *cluster, int32_t topic, const fl_symptom *symptom) {
    if (symptom->group >= 0) {
        return fl_reads_topic(&cluster->consumers[symptom->group], topic);
    }
    return cluster->topics[topic].transactional && (cluster->topics[topic].coordinator == symptom->partition ||
                                                    cluster->partitions[symptom->partition].topic == topic);
}

const fl_symptom *fl_gravest_symptom(const fl_trace *trace, int32_t incident) {
    static const int by_gravity[] = {FL_METRIC_HANGING_TRANSACTIONS, FL_MEASURE_SKIPPED, FL_MEASURE_REPROCESSED,
                                     FL_MEASURE_CANNOT_COMMIT};
    const fl_cluster *cluster = &trace->policy->cluster;
    const fl_symptom *gravest = NULL;
    for (size_t rank = 0; rank < G_N_ELEMENTS(by_gravity) && !gravest; rank++) {
        for (guint i = 0; i < trace->symptoms->len; i++) {
            const fl_symptom *own = &g_array_index(trace->symptoms, fl_symptom, i);
            /* Retention alone can make a reader skip. */
            bool has_part = own->partition == trace->partition ||
                            (own->measure == FL_MEASURE_SKIPPED &&
                             fl_bears_on(cluster, cluster->partitions[trace->partition].topic, own));
            if (own->incident == incident && own->measure == by_gravity[rank] && has_part &&
                (!gravest || own->amount > gravest->amount)) {
                gravest = own;
            }
        }
    }
    return gravest;
}
