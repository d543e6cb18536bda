/* story.h: an incident in a dozen lines, told through the partition that it hit hardest.
 * Every line is an event of the trial. Events of one moment with one root cause share a line. */
#pragma once

#include "analysis/explain/sentences.h"

typedef struct {
    char *when;
    GString *text;
    fl_importance importance;
} fl_story_line;

typedef struct {
    char *topic;
    int partition;
    GString *summary; /* the harm, and the faults that overlapped */
    GString *subject; /* introduces the partition */
    GArray *lines;
    int lines_left_out;
    double from_s; /* when its trouble began, which may be before the incident did */
} fl_story;

fl_story *fl_story_tell(fl_results results, const fl_stored_incident *incident, GError **error);
void fl_story_free(fl_story *story);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_story, fl_story_free)
