/* play.h: plays a variant of a study for a bounded number of episodes, and compares its policies with no database.
 * Invariant: how much is played follows from the study and the effort, and never from the clock or the threads. */
#pragma once

#include "experiments/run/evaluate.h"
#include "experiments/whatif/witness.h"

/* What the many plays of one command share. */
typedef struct {
    int jobs;
    double effort; /* 1 is the usual; episodes are in proportion */
    fl_requirements requirements;
    fl_watch watch;    /* its hook's answer is not heeded */
    const char *stage; /* what is being done, for the hook; it must outlive the command */
} fl_session;

void fl_show_stage(const fl_session *session, const char *noun, int64_t done, int64_t total);

typedef struct {
    double share;  /* of the session's effort */
    uint64_t draw; /* plays with different draws have no episode in common, but the same placement */
    void (*observe)(void *context, int policy, const fl_outcome *whole, const fl_counted *counted); /* or NULL */
    void *context;
} fl_play_request;

/* Plays weighted episodes or, where nothing can be steered, trials. For a requirement that needs whole lives it plays
 * both; an observer gets one or the other. Leaves the study with the seed, the plan and the count that it played. */
fl_comparison *fl_play(fl_study *study, const fl_session *session, fl_play_request request, GError **error);

/* Of a study that was played: how many times the effort it could have had within the most work, or 1. */
double fl_spare_effort(const fl_study *study);

/* Likewise: a sentence if it had no episodes, or so costly ones that few were played; or NULL. */
const char *fl_note_thrift(const fl_study *study, const fl_session *session);

/* The summary's first policies are the study's, in one world. Without a summary and its witness every estimate is
 * unknown. */
fl_comparison *fl_compare_summary(const fl_study *study, const fl_summary *summary, const fl_witness *witness,
                                  GError **error);

/* Fails if nothing ever happens to the baseline. */
gboolean fl_need_faults(const fl_study *study, GError **error);

/* "1,500 episodes" or "30 trials", as fl_play left the study. */
char *fl_say_played(const fl_study *study);

/* The logarithm of how many times beyond its limit a policy's figure is; negative if it is within. */
double fl_overshoot(const fl_comparison *comparison, int policy, const fl_requirement *requirement);
