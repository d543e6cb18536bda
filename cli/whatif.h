/* whatif.h: what advise and sensitivity share: their options, their study and their progress. */
#pragma once

#include "analysis/report/chapter.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/table.h"
#include "experiments/whatif/play.h"

/* All zero bytes is one with no option given. */
typedef struct {
    char *cluster, *profile, *seed, *jobs, *effort, *format_name;
    char **sets, **requires;

    fl_format format;
    fl_study *study;
    GArray *requirements;
    fl_session session;
    fl_progress progress;
    gboolean starts_healthy; /* whatever the scenario says, so a hint to start otherwise would mislead */
} fl_whatif;

void fl_whatif_clear(fl_whatif *whatif);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fl_whatif, fl_whatif_clear)

/* Parses the command's `own` options and the shared ones, and loads the scenario. Returns its path, or NULL. */
char *fl_whatif_begin(fl_whatif *whatif, const fl_command *command, const GOptionEntry *own, char **argv,
                      GError **error);

/* Readies the session for the study, from the options that are set. */
gboolean fl_whatif_prepare(fl_whatif *whatif, GError **error);

/* A count of records, which may end in k or M as those that are printed do. */
gboolean fl_parse_minute_cost(const char *text, double *records, GError **error);

/* The index of the study's group, or FL_WHOLE_CLUSTER for a NULL name. */
gboolean fl_find_group(const fl_study *study, const char *name, int *group, GError **error);

/* Prints the chapter, and then the study's caveats. */
void fl_print_chapter(const fl_chapter *chapter, const fl_study *study);

/* Prints any JSON; or, as CSV, a list of objects, in which a nested figure is a column such as lost.with.mean. */
gboolean fl_print_rows(json_t *rows, fl_format format, GError **error);
