#include "experiments/run/run.h"

#include <glib/gstdio.h>

#include "experiments/run/catalogue.h"
#include "experiments/run/recorder.h"
#include "experiments/run/stored.h"

static const int64_t default_max_size = INT64_C(2) << 30;

typedef struct {
    const fl_study *study;
    const fl_run_request *request;
} plan;

/* `db` holds the run so far, or is NULL. */
static int64_t max_size_of(fl_db *db, const fl_run_request *request) {
    if (request->max_size) {
        return request->max_size;
    }
    return db ? fl_db_integer(db, 0, "SELECT max_size FROM run") : default_max_size;
}

static void write_plan(fl_db *db, void *context) {
    const fl_run_request *request = ((const plan *)context)->request;
    fl_write_catalogue(db, ((const plan *)context)->study);
    fl_db_exec(db,
               "UPDATE run SET command = %Q, scenario_path = %Q, outages = %d, max_size = %lld, bytes_counted = %lld",
               request->command, request->scenario_path, request->outages, max_size_of(NULL, request),
               fl_db_integer(db, 0, "PRAGMA page_count") * fl_db_integer(db, 0, "PRAGMA page_size"));
}

static fl_db *create_results(const fl_study *study, const fl_run_request *request, GError **error) {
    gboolean replace = request->existing != FL_EXISTING_REFUSE;
    return fl_db_create(request->output_path, replace, max_size_of(NULL, request), write_plan, &(plan){study, request},
                        error)
               ? fl_db_open_for_writing(request->output_path, error)
               : NULL;
}

static gboolean holds_something(const char *path) {
    GStatBuf status;
    return g_stat(path, &status) == 0 && status.st_size > 0;
}

/* `db` holds the run so far, or is NULL. */
static int64_t trials_max(fl_db *db, const fl_study *study, const fl_run_request *request) {
    if (!request->goal) {
        return study->trials;
    }
    int64_t most = fl_goal_trials_max(study, max_size_of(db, request));
    return fl_max(most, db ? fl_read_tally(db).trials_done : 0);
}

static fl_db *reopen_results(const fl_study *study, const fl_run_request *request, GError **error) {
    g_autoptr(fl_db) db = fl_db_open_for_writing(request->output_path, error);
    if (!db || !fl_check_resumable(db, study, trials_max(db, study, request), request->outages, error)) {
        return NULL;
    }
    return g_steal_pointer(&db);
}

static void extend_plan(fl_db *db, const fl_study *study, const fl_run_request *request) {
    fl_db_exec(db,
               "UPDATE run SET command = %Q, scenario = %Q, trials_planned = %lld, complete = (trials_done = %lld),"
               "  max_size = coalesce(nullif(%lld, 0), max_size)",
               request->command, study->resolved, study->trials, study->trials, request->max_size);
}

static gboolean record_trials(fl_db *db, const fl_study *study, fl_ranks *ranks, const fl_run_request *request,
                              fl_tally *tally, GError **error) {
    fl_recorder *recorder = fl_recorder_new(db, study, trials_max(db, study, request), request->goal);
    int64_t began_us = g_get_monotonic_time();
    const fl_consumer consumer = fl_recorder_consumer(recorder);
    const fl_tally *so_far = fl_recorder_tally(recorder);
    while (so_far->trials_done < so_far->trials_planned && !db->error &&
           (!request->progress || request->progress(request->context, so_far))) {
        fl_ranks_deliver(ranks, fl_recorder_level(recorder), &consumer);
        if (request->goal && so_far->trials_done > 1 && so_far->trials_done < so_far->trials_planned &&
            g_get_monotonic_time() - began_us >= request->goal->time_limit) {
            fl_recorder_give_up(recorder);
        }
    }
    *tally = fl_recorder_finish(recorder);
    return fl_db_ok(db, error);
}

gboolean fl_run(const fl_study *study, fl_ranks *ranks, const fl_run_request *request, fl_tally *tally,
                GError **error) {
    *tally = (fl_tally){0};
    g_autoptr(fl_db) db = NULL;
    if (request->existing == FL_EXISTING_RESUME && holds_something(request->output_path) &&
        !(db = reopen_results(study, request, error))) {
        return FALSE;
    }
    const fl_tally earlier = db ? fl_read_tally(db) : *tally;
    const fl_share share = {.first_trial = earlier.trials_done,
                            .end_trial = trials_max(db, study, request),
                            .record = fl_next_record(study, &earlier),
                            .outages = request->outages};
    /* The threads come first: a run that cannot have them must not have changed anything. */
    gboolean ok = fl_ranks_start(ranks, study, share, error);
    if (ok && db) {
        extend_plan(db, study, request);
    } else if (ok) {
        db = create_results(study, request, error);
    }
    ok = ok && db && record_trials(db, study, ranks, request, tally, error);
    fl_ranks_stop(ranks);
    return ok;
}
