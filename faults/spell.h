/* spell.h: plays one spell of a cluster's life, from healthy back to healthy, steered towards loss and weighted back.
 * Needs random faults with exponential gaps, and faults that leave nothing behind; docs/rare-losses.md has the method.
 * Invariant: for anything that adds up over spells, the mean of weight x value is its true total over the duration. */
#pragma once

#include "faults/spell_plan.h"
#include "faults/trial.h"

/* One thread's working state for one policy. It borrows what it is given, and is reused across spells. */
typedef struct fl_spells fl_spells;

enum { FL_CHOICES_MAX = 1 + (FL_LINKS_MAX + 1) * FL_CHOICE_COUNT };

typedef struct {
    fl_time start, end;
    int32_t first_fault;
    int32_t choice_count;
    uint32_t choices[FL_CHOICES_MAX]; /* the options that took effect, as places in a table of chances */
} fl_spell;

fl_spells *fl_spells_new(const fl_cluster *cluster, const fl_fault *faults, const fl_spell_plan *plan, int32_t policy);
void fl_spells_free(fl_spells *spells);

/* The outcome is that of a trial in which nothing but this spell happens, and is valid until the next call. Its weight
 * is 0, and nothing happens at all, if the start that was drawn is one that no spell can have. */
const fl_outcome *fl_spells_play(fl_spells *spells, const fl_trial_request *request, fl_spell *spell);

/* Plays one occurrence of a fault and no other; a random one strikes the `nth` of its members, counting round. Returns
 * how long the cluster took to heal, beyond any `for` drawn. */
fl_time fl_spells_measure(fl_spells *spells, fl_stream stream, int32_t fault, int nth);
