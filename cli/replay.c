/* replay.c: the `replay` command. */
#include "experiments/run/replay.h"

#include "cli/command.h"

static gboolean replay_policy(fl_db *db, fl_study **study, const char *policy, int64_t number, GError **error) {
    fl_stored_trial trial;
    if (!fl_find_trial(db, policy, number, &trial, error)) {
        return FALSE;
    }
    gboolean lacking = trial.recorded < FL_RECORD_EVENTS;
    if (lacking && ((!*study && !(*study = fl_stored_study(db, error))) || !fl_replay(db, *study, &trial, error))) {
        return FALSE;
    }
    fl_note("Policy '%s', trial %" G_GINT64_FORMAT ": %s %" G_GINT64_FORMAT " events.", policy, number,
            lacking ? "added" : "already has its", trial.event_count);
    return TRUE;
}

static gboolean replay_main(char **argv, GError **error) {
    g_autofree char *policy = NULL, *trial_text = NULL;
    const GOptionEntry options[] = {
        {"policy", 0, 0, G_OPTION_ARG_FILENAME, &policy, "The policy (default: every policy)", "NAME"},
        {"trial", 0, 0, G_OPTION_ARG_FILENAME, &trial_text, "The trial, counted from 0 (default: 0)", "N"},
        {0}};
    g_auto(GStrv) operands = fl_command_parse(&fl_replay_command, options, argv, error);
    int64_t trial = 0;
    if (!operands || !fl_option_number("--trial", trial_text, 0, INT64_MAX, &trial, error)) {
        return FALSE;
    }
    g_autoptr(fl_db) db = fl_db_open_for_writing(operands[0], error);
    if (!db) {
        return FALSE;
    }
    fl_warn_if_partial(db);
    g_autoptr(fl_study) study = NULL;
    if (policy) {
        return replay_policy(db, &study, policy, trial, error);
    }
    g_auto(GStrv) policies = fl_db_texts(db, "SELECT policy FROM policies ORDER BY id");
    for (char **name = policies; *name; name++) {
        if (!replay_policy(db, &study, *name, trial, error)) {
            return FALSE;
        }
    }
    return fl_db_ok(db, error);
}

const fl_command fl_replay_command = {
    .name = "replay",
    .operands = "DB",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Play one trial again, and add its events to the results",
    .examples = "  faultline replay results/demo.db --policy unclean --trial 812\n",
    .main = replay_main,
};
