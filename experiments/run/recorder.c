#include "experiments/run/recorder.h"

#include "analysis/compare/comparison.h"
#include "analysis/store/consumers.h"
#include "analysis/store/counted.h"
#include "analysis/store/estimates.h"
#include "analysis/store/log.h"
#include "analysis/store/longest.h"
#include "analysis/store/trial_notes.h"
#include "experiments/run/breakdowns.h"
#include "experiments/run/gauges.h"

/* The time between commits doubles up to a limit, and is always so many times what rewriting the estimates takes. */
enum { FIRST_INTERVAL_US = 10000, LONGEST_INTERVAL_US = 40000, ESTIMATES_SHARE = 40 };

/* Of the room that totals leave, events may fill this much, and incidents the rest but for SQLite's own slack. */
static const double events_share = 0.90, incidents_share = 0.97;

/* Of the file: what totals may fill on the way to a goal, and what episodes may otherwise. */
static const double goal_share = 0.5, episodes_share = 0.25;

struct fl_recorder {
    fl_db *db;
    const fl_study *study;
    fl_goal *goal;
    fl_log *log;
    fl_writer *writer;
    fl_course *course;
    fl_run_breakdowns *breakdowns;
    fl_gauges *gauges;
    fl_trial_notes *notes;
    fl_tally tally, committed;
    fl_record_level record;             /* of rows of `trials`; the episodes beside them keep their totals alone */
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

static gboolean has_only_episodes(const fl_recorder *recorder) {
    const fl_sampling *plan = fl_course_plan(recorder->course);
    return plan && !plan->with_trials;
}

static void update_tally(fl_recorder *recorder) {
    fl_tally *tally = &recorder->tally;
    fl_course_counts counts = fl_course_counted(recorder->course);
    int64_t foreseen = has_only_episodes(recorder) ? counts.episodes_foreseen : counts.trials_foreseen;
    tally->episodes_done = counts.episodes;
    tally->trials_done = has_only_episodes(recorder) ? counts.episodes : counts.trials;
    tally->trials_planned = tally->complete ? tally->trials_done : fl_max(foreseen, tally->trials_done);
}

/* These read the stored trials and episodes, so they wait until the run ends. */
static void write_last_estimates(fl_recorder *recorder, const fl_summary *summary) {
    fl_db *db = recorder->db;
    g_autoptr(fl_stored_lives) stored = fl_read_lives(db, (int[]){FL_METRIC_LOST, FL_METRIC_LONGEST_OUTAGE_S}, 2);
    fl_write_loss_chances(db, summary, stored);
    fl_refine_longest_outage(db, summary, stored);
    g_autoptr(fl_comparison) comparison =
        recorder->study->policies[0].cluster.consumer_count ? fl_comparison_load(db, NULL) : NULL;
    for (int policy = 0; comparison && policy < comparison->policy_count; policy++) {
        fl_write_consumer_estimates(db, summary, policy, comparison->policies[policy].baseline);
    }
}

static void commit(fl_recorder *recorder, gboolean last) {
    const fl_tally *tally = &recorder->tally;
    const fl_summary *summary = fl_course_summary(recorder->course);
    update_tally(recorder);
    fl_writer_flush(recorder->writer);
    int64_t began_us = g_get_monotonic_time();
    if (fl_course_strata(recorder->course)) {
        fl_write_strata(recorder->db, fl_course_strata(recorder->course), tally->trials_done);
    }
    fl_db_exec(recorder->db,
               "UPDATE run SET trials_planned = %lld, trials_done = %lld, complete = %d, trials_with_events = %lld,"
               "  trials_with_incidents = %lld, bytes_counted = %lld; DELETE FROM loss_chances",
               tally->trials_planned, tally->trials_done, tally->complete, tally->trials_with_events,
               tally->trials_with_incidents, recorder->earlier_bytes + fl_writer_bytes(recorder->writer));
    if (tally->trials_done > 0) {
        fl_write_estimates(recorder->db, summary);
        fl_run_breakdowns_write(recorder->breakdowns, tally->trials_done);
    }
    if (tally->trials_done > 0 && last) {
        write_last_estimates(recorder, summary);
    }
    recorder->interval_us = fl_max(fl_min(2 * recorder->interval_us, LONGEST_INTERVAL_US),
                                   (g_get_monotonic_time() - began_us) * ESTIMATES_SHARE);
    fl_db_exec(recorder->db, "COMMIT");
    recorder->committed = recorder->db->error ? recorder->committed : *tally;
    recorder->commit_due_us = g_get_monotonic_time() + recorder->interval_us;
}

/* Steps down until the arriving trial, with `more_bytes` still to write, fits. There is no stepping back up. */
static void fit(fl_recorder *recorder, int64_t more_bytes) {
    fl_record_level *record = &recorder->record;
    while (fl_recorder_level(recorder) > FL_RECORD_TOTALS &&
           fl_writer_bytes(recorder->writer) + more_bytes > recorder->room[*record]) {
        fl_writer_discard_events(recorder->writer);
        --*record;
    }
}

static void take_events(void *context, const fl_event *events, size_t count) {
    fl_recorder *recorder = context;
    if (fl_recorder_level(recorder) == FL_RECORD_EVENTS) {
        fl_write_events(recorder->writer, &recorder->arriving, events, count);
        fl_gauges_follow(recorder->gauges, &recorder->arriving, events, count);
        fit(recorder, 0);
    }
}

static void store_outcome(void *context, const fl_outcome *outcome, const fl_counted *counted) {
    fl_recorder *recorder = context;
    if (fl_recorder_level(recorder) >= FL_RECORD_INCIDENTS) {
        fl_write_incidents(recorder->writer, &recorder->stored, outcome);
    }
    fl_write_totals(recorder->writer, &recorder->stored, outcome, fl_recorder_level(recorder));
    if (counted) {
        fl_write_counted(recorder->writer, &recorder->stored, counted);
        fl_write_consumer_part(recorder->db, &recorder->stored, counted);
    }
    if (!counted || counted->stratum == 0) {
        fl_write_consumer_totals(recorder->writer, &recorder->stored, outcome);
        fl_note_trial(recorder->notes, recorder->stored.trial, recorder->stored.policy, outcome, counted);
    }
    fl_course_add(recorder->course, recorder->stored.policy, outcome, counted);
    fl_run_breakdowns_add(recorder->breakdowns, recorder->stored.policy, outcome, counted);
    advance(recorder->study, &recorder->stored, outcome);
}

static void store_trial(fl_recorder *recorder) {
    fit(recorder, recorder->incident_bytes);
    fl_writer_keep_events(recorder->writer);
    for (size_t offset = 0; offset < recorder->outcomes->len;) {
        fl_parcel_read(recorder->outcomes, &offset, &(fl_consumer){.outcome = store_outcome, .context = recorder});
    }
    g_string_truncate(recorder->outcomes, 0);
    recorder->incident_bytes = 0;
    recorder->tally.trials_with_events += fl_recorder_level(recorder) == FL_RECORD_EVENTS;
    recorder->tally.trials_with_incidents += fl_recorder_level(recorder) >= FL_RECORD_INCIDENTS;
    if (g_get_monotonic_time() >= recorder->commit_due_us) {
        commit(recorder, FALSE);
        fl_db_exec(recorder->db, "BEGIN");
    }
}

static void take_outcome(void *context, const fl_outcome *outcome, const fl_counted *counted) {
    fl_recorder *recorder = context;
    if (fl_recorder_level(recorder) == FL_RECORD_EVENTS && !recorder->db->error) {
        /* Ids are counted, not given, so a miscount here would put every later event in the wrong trial. */
        g_assert(fl_writer_next_event(recorder->writer) == recorder->arriving.first_event + outcome->event_count);
        fl_gauges_end(recorder->gauges, &recorder->arriving);
    }
    fl_parcel_add_outcome(recorder->outcomes, outcome, counted, recorder->arriving.cluster);
    recorder->incident_bytes += fl_incident_bytes(outcome);
    advance(recorder->study, &recorder->arriving, outcome);
    if (recorder->arriving.policy == 0) {
        store_trial(recorder);
    }
}

static void take_earlier(void *course, int policy, const fl_outcome *whole, const fl_counted *counted) {
    fl_course_add(course, policy, whole, counted);
}

/* Starts the course, and gives events and incidents the room that its totals leave. */
static void share_out_room(fl_recorder *recorder) {
    const fl_study *study = recorder->study;
    double max_size = (double)fl_db_integer(recorder->db, 0, "SELECT max_size FROM run");
    int scopes = 1 + study->policies[0].cluster.group_count;
    double bytes = (double)study->policy_count * (double)fl_totals_bytes(study->sampling ? 2 * scopes : scopes);
    double consumers = (double)study->policy_count * study->policies[0].cluster.consumer_count;
    double episode_bytes = bytes + (study->sampling ? consumers * FL_CONSUMER_PART_BYTES : 0);
    double trial_bytes =
        episode_bytes + (!study->sampling || study->sampling->with_trials ? consumers * FL_CONSUMER_TRIAL_BYTES : 0);
    const fl_course_limits limits = {recorder->goal, max_size * (recorder->goal ? goal_share : episodes_share),
                                     trial_bytes, episode_bytes};
    recorder->course = fl_course_new(study, limits);
    double totals = recorder->goal
                        ? limits.room
                        : (double)study->trials * trial_bytes + fl_course_room_for_episodes(recorder->course);
    double room = MAX(max_size - totals, 0);
    recorder->earlier_bytes = fl_db_integer(recorder->db, 0, "SELECT bytes_counted FROM run");
    recorder->room[FL_RECORD_EVENTS] = (int64_t)(room * events_share) - recorder->earlier_bytes;
    recorder->room[FL_RECORD_INCIDENTS] = (int64_t)(room * incidents_share) - recorder->earlier_bytes;
}

static fl_record_level level_so_far(const fl_tally *tally) {
    return tally->trials_with_events == tally->trials_done      ? FL_RECORD_EVENTS
           : tally->trials_with_incidents == tally->trials_done ? FL_RECORD_INCIDENTS
                                                                : FL_RECORD_TOTALS;
}

fl_recorder *fl_recorder_new(fl_db *db, const fl_study *study, fl_goal *goal) {
    fl_recorder *recorder = g_new0(fl_recorder, 1);
    recorder->db = db;
    recorder->log = fl_log_begin(db);
    fl_db_exec(db, "BEGIN");
    recorder->study = study;
    recorder->goal = goal;
    recorder->writer = fl_writer_new(db);
    recorder->gauges = fl_gauges_new(study, recorder->writer);
    recorder->notes = fl_trial_notes_new(db);
    share_out_room(recorder);
    fl_read_outcomes(db, take_earlier, recorder->course);
    recorder->breakdowns = fl_run_breakdowns_new(db, study, recorder->course);
    recorder->tally = recorder->committed = fl_read_tally(db);
    recorder->tally.complete = FALSE;
    recorder->record = MIN(level_so_far(&recorder->tally), study->record);
    recorder->interval_us = FIRST_INTERVAL_US;
    recorder->commit_due_us = g_get_monotonic_time() + FIRST_INTERVAL_US;
    recorder->outcomes = g_string_new(NULL);
    return recorder;
}

gboolean fl_recorder_next(fl_recorder *recorder, fl_round *round) {
    recorder->tally.complete = !fl_course_next(recorder->course, round);
    if (!recorder->tally.complete) {
        recorder->arriving = recorder->stored =
            (fl_part){.trial = round->first,
                      .cluster = &recorder->study->policies[0].cluster,
                      .first_event = fl_writer_next_event(recorder->writer),
                      .is_beside_trials = round->strata && !has_only_episodes(recorder)};
    }
    return !recorder->tally.complete;
}

fl_consumer fl_recorder_consumer(fl_recorder *recorder) {
    return (fl_consumer){.events = take_events, .outcome = take_outcome, .context = recorder};
}

fl_course_counts fl_recorder_counts(const fl_recorder *recorder) {
    return fl_course_counted(recorder->course);
}

fl_record_level fl_recorder_level(const fl_recorder *recorder) {
    return recorder->arriving.is_beside_trials ? FL_RECORD_TOTALS : recorder->record;
}

void fl_recorder_give_up(fl_recorder *recorder) {
    fl_goal_review(recorder->goal, recorder->study, fl_course_summary(recorder->course));
    recorder->goal->ending = FL_GOAL_OUT_OF_TIME;
    recorder->tally.complete = TRUE;
}

fl_tally fl_recorder_finish(fl_recorder *recorder) {
    fl_writer_discard_events(recorder->writer);
    commit(recorder, TRUE);
    fl_gauges_free(recorder->gauges);
    fl_writer_free(recorder->writer);
    fl_log_end(recorder->log);
    fl_tally tally = recorder->committed;
    fl_run_breakdowns_free(recorder->breakdowns);
    fl_trial_notes_free(recorder->notes);
    fl_course_free(recorder->course);
    g_string_free(recorder->outcomes, TRUE);
    g_free(recorder);
    return tally;
}
