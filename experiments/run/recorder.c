#include "experiments/run/recorder.h"

#include "analysis/store/breakdowns.h"
#include "analysis/store/estimates.h"
#include "analysis/store/log.h"
#include "experiments/rare/sampling.h"
#include "experiments/run/gauges.h"

/* The time between commits doubles up to a limit, and is always so many times what rewriting the estimates takes. */
enum { FIRST_INTERVAL_US = 10000, LONGEST_INTERVAL_US = 40000, ESTIMATES_SHARE = 20 };

/* Of the room that totals leave, events may fill this much, and incidents the rest but for SQLite's own slack. */
static const double events_share = 0.90, incidents_share = 0.97;

struct fl_recorder {
    fl_db *db;
    const fl_study *study;
    int64_t trials_max;
    fl_goal *goal;
    fl_log *log;
    fl_writer *writer;
    fl_summary *summary;
    fl_breakdown *breakdown;
    fl_gauges *gauges;
    fl_tally tally, committed;
    fl_record_level record;
    int64_t earlier_bytes;              /* what the file held before this writer, but for totals */
    int64_t room[FL_RECORD_EVENTS + 1]; /* the writer's bytes may reach this at each level */
    int64_t interval_us, commit_due_us;

    /* The trial that is arriving. Its events are written at once; its outcomes wait for the last policy's. */
    fl_part arriving;
    GString *outcomes;
    int64_t incident_bytes;
    fl_part stored; /* the next outcome to be stored */
};

static void advance(const fl_study *study, fl_part *part, const fl_outcome *outcome) {
    part->first_event += outcome->event_count;
    part->policy = (part->policy + 1) % study->policy_count;
    part->trial += part->policy == 0;
    part->cluster = &study->policies[part->policy].cluster;
}

static gboolean is_done(const fl_recorder *recorder) {
    return recorder->tally.trials_done == recorder->tally.trials_planned;
}

/* With a goal, the trials planned are a forecast. */
static void review_goal(fl_recorder *recorder) {
    fl_tally *tally = &recorder->tally;
    double needed = fl_goal_review(recorder->goal, recorder->study, recorder->summary, tally->trials_done);
    tally->trials_planned = (int64_t)MIN(needed, (double)recorder->trials_max);
    recorder->goal->ending = needed == (double)tally->trials_done ? FL_GOAL_MET : FL_GOAL_OUT_OF_ROOM;
}

static void commit(fl_recorder *recorder) {
    const fl_tally *tally = &recorder->tally;
    fl_writer_flush(recorder->writer);
    int64_t began_us = g_get_monotonic_time();
    if (tally->trials_done > 0) {
        fl_write_estimates(recorder->db, recorder->summary);
        fl_write_breakdown(recorder->db, recorder->breakdown);
    }
    recorder->interval_us = fl_max(fl_min(2 * recorder->interval_us, LONGEST_INTERVAL_US),
                                   (g_get_monotonic_time() - began_us) * ESTIMATES_SHARE);
    fl_db_exec(recorder->db,
               "UPDATE run SET trials_planned = %lld, trials_done = %lld, complete = %d, trials_with_events = %lld,"
               "  trials_with_incidents = %lld, bytes_counted = %lld; COMMIT",
               tally->trials_planned, tally->trials_done, is_done(recorder), tally->trials_with_events,
               tally->trials_with_incidents, recorder->earlier_bytes + fl_writer_bytes(recorder->writer));
    recorder->committed = recorder->db->error ? recorder->committed : *tally;
    recorder->commit_due_us = g_get_monotonic_time() + recorder->interval_us;
}

/* Steps down until the arriving trial, with `more_bytes` still to write, fits. There is no stepping back up. */
static void fit(fl_recorder *recorder, int64_t more_bytes) {
    fl_record_level *record = &recorder->record;
    while (*record > FL_RECORD_TOTALS && fl_writer_bytes(recorder->writer) + more_bytes > recorder->room[*record]) {
        fl_writer_discard_events(recorder->writer);
        --*record;
    }
}

static void take_events(void *context, const fl_event *events, size_t count) {
    fl_recorder *recorder = context;
    if (recorder->record == FL_RECORD_EVENTS && !is_done(recorder)) {
        fl_write_events(recorder->writer, &recorder->arriving, events, count);
        fl_gauges_follow(recorder->gauges, &recorder->arriving, events, count);
        fit(recorder, 0);
    }
}

static void store_outcome(void *context, const fl_outcome *outcome) {
    fl_recorder *recorder = context;
    if (recorder->record >= FL_RECORD_INCIDENTS) {
        fl_write_incidents(recorder->writer, &recorder->stored, outcome);
    }
    fl_write_totals(recorder->writer, &recorder->stored, outcome, recorder->record);
    fl_summary_add(recorder->summary, recorder->stored.policy, outcome->weight, &outcome->total, outcome->groups);
    fl_breakdown_add(recorder->breakdown, recorder->stored.policy, recorder->stored.cluster, recorder->study->duration,
                     outcome, outcome->weight);
    advance(recorder->study, &recorder->stored, outcome);
}

static void store_trial(fl_recorder *recorder) {
    fl_tally *tally = &recorder->tally;
    fit(recorder, recorder->incident_bytes);
    fl_writer_keep_events(recorder->writer);
    for (size_t offset = 0; offset < recorder->outcomes->len;) {
        fl_parcel_read(recorder->outcomes, &offset, &(fl_consumer){.outcome = store_outcome, .context = recorder});
    }
    g_string_truncate(recorder->outcomes, 0);
    recorder->incident_bytes = 0;
    tally->trials_done++;
    tally->trials_with_events += recorder->record == FL_RECORD_EVENTS;
    tally->trials_with_incidents += recorder->record >= FL_RECORD_INCIDENTS;
    if (recorder->goal && (is_done(recorder) || fl_is_checkpoint(recorder->study, tally->trials_done))) {
        review_goal(recorder);
    }
    if (!is_done(recorder) && g_get_monotonic_time() >= recorder->commit_due_us) {
        commit(recorder);
        fl_db_exec(recorder->db, "BEGIN");
    }
}

static void take_outcome(void *context, const fl_outcome *outcome) {
    fl_recorder *recorder = context;
    if (is_done(recorder)) {
        return;
    }
    if (recorder->record == FL_RECORD_EVENTS && !recorder->db->error) {
        /* Ids are counted, not given, so a miscount here would put every later event in the wrong trial. */
        g_assert(fl_writer_next_event(recorder->writer) == recorder->arriving.first_event + outcome->event_count);
        fl_gauges_end(recorder->gauges, &recorder->arriving);
    }
    fl_parcel_add_outcome(recorder->outcomes, outcome, recorder->arriving.cluster);
    recorder->incident_bytes += fl_incident_bytes(outcome);
    advance(recorder->study, &recorder->arriving, outcome);
    if (recorder->arriving.policy == 0) {
        store_trial(recorder);
    }
}

static void share_out_room(fl_recorder *recorder) {
    const fl_study *study = recorder->study;
    int group_count = study->policies[0].cluster.group_count;
    double totals = (double)recorder->trials_max * study->policy_count * (double)fl_totals_bytes(group_count);
    double room = MAX((double)fl_db_integer(recorder->db, 0, "SELECT max_size FROM run") - totals, 0);
    recorder->earlier_bytes = fl_db_integer(recorder->db, 0, "SELECT bytes_counted FROM run");
    recorder->room[FL_RECORD_EVENTS] = (int64_t)(room * events_share) - recorder->earlier_bytes;
    recorder->room[FL_RECORD_INCIDENTS] = (int64_t)(room * incidents_share) - recorder->earlier_bytes;
}

fl_record_level fl_next_record(const fl_study *study, const fl_tally *tally) {
    fl_record_level so_far = tally->trials_with_events == tally->trials_done      ? FL_RECORD_EVENTS
                             : tally->trials_with_incidents == tally->trials_done ? FL_RECORD_INCIDENTS
                                                                                  : FL_RECORD_TOTALS;
    return MIN(so_far, study->record);
}

fl_recorder *fl_recorder_new(fl_db *db, const fl_study *study, int64_t trials_max, fl_goal *goal) {
    fl_recorder *recorder = g_new0(fl_recorder, 1);
    recorder->db = db;
    recorder->log = fl_log_begin(db);
    fl_db_exec(db, "BEGIN");
    recorder->study = study;
    recorder->trials_max = trials_max;
    recorder->goal = goal;
    recorder->writer = fl_writer_new(db);
    recorder->gauges = fl_gauges_new(study, recorder->writer);
    recorder->summary = fl_summary_for(study);
    fl_summarise_trials(db, recorder->summary);
    recorder->breakdown = fl_read_breakdown(db);
    recorder->tally = recorder->committed = fl_read_tally(db);
    if (goal) {
        review_goal(recorder);
    }
    recorder->record = fl_next_record(study, &recorder->tally);
    recorder->interval_us = FIRST_INTERVAL_US;
    recorder->commit_due_us = g_get_monotonic_time() + FIRST_INTERVAL_US;
    recorder->arriving = recorder->stored = (fl_part){.trial = recorder->tally.trials_done,
                                                      .cluster = &study->policies[0].cluster,
                                                      .first_event = fl_writer_next_event(recorder->writer)};
    recorder->outcomes = g_string_new(NULL);
    share_out_room(recorder);
    return recorder;
}

fl_consumer fl_recorder_consumer(fl_recorder *recorder) {
    return (fl_consumer){.events = take_events, .outcome = take_outcome, .context = recorder};
}

const fl_tally *fl_recorder_tally(const fl_recorder *recorder) {
    return &recorder->tally;
}

fl_record_level fl_recorder_level(const fl_recorder *recorder) {
    return recorder->record;
}

void fl_recorder_give_up(fl_recorder *recorder) {
    review_goal(recorder);
    recorder->goal->ending = FL_GOAL_OUT_OF_TIME;
    recorder->tally.trials_planned = recorder->tally.trials_done;
}

fl_tally fl_recorder_finish(fl_recorder *recorder) {
    fl_writer_discard_events(recorder->writer);
    commit(recorder);
    fl_gauges_free(recorder->gauges);
    fl_writer_free(recorder->writer);
    fl_log_end(recorder->log);
    fl_tally tally = recorder->committed;
    fl_summary_free(recorder->summary);
    fl_breakdown_free(recorder->breakdown);
    g_string_free(recorder->outcomes, TRUE);
    g_free(recorder);
    return tally;
}
