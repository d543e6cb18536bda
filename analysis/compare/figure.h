/* figure.h: estimates in the units that operators use.
 * Figures are yearly only where the trials sample a cluster's life. A script, a short run and a single trial are given
 * as totals: 300 s of outage in a story of 1,000 s is not 110 days a year. */
#pragma once

#include "analysis/compare/comparison.h"
#include "sim/base/words.h"

typedef enum {
    FL_VIEW_PLAIN,        /* a share as time per partition, a count as a yearly rate or a total, a chance per trial */
    FL_VIEW_UPTIME,       /* of a share: nines, or for totals the percentage of the time */
    FL_VIEW_YEARLY_CHANCE /* of p_loss, as if the risk were the same all through the trial */
} fl_view;

typedef struct {
    fl_words value, range; /* the range is empty if there is none to give */
    gboolean unseen;       /* every trial was 0, which does not show that it always is */
    gboolean thin;         /* too few trials were not 0 for the range to be relied on */
    gboolean open;         /* the range has no upper end */
} fl_figure;

gboolean fl_is_yearly(const fl_comparison *comparison);

/* Whether one trial is one year, so that nothing is scaled. */
gboolean fl_lasts_a_year(const fl_comparison *comparison);

/* Whether any policy has more than none of it. */
gboolean fl_is_ever_seen(const fl_comparison *comparison, int measure);

/* The view in which a measure is tabled and charted. */
fl_view fl_main_view(const fl_comparison *comparison, int measure);

/* A value in that view, as a number: a share is minutes a year, or seconds in all. */
double fl_scale_measure(const fl_comparison *comparison, int measure, double value);

/* A chance within a trial, in its main view. */
fl_estimate fl_scale_chance(const fl_comparison *comparison, fl_estimate chance);

/* A value of `measure`, or a difference, in the plain view. Yearly shares are bare numbers of minutes. */
fl_words fl_say_measure(const fl_comparison *comparison, int measure, double value);

/* A share as a percentage, however small; a chance likewise or, under 1 in 10,000, as in "1 in 770 million". */
fl_words fl_say_share(double share);
fl_words fl_say_chance(double chance);

/* For a sentence that anyone may read: 495,000 and 205 million; 96.8 minutes. */
fl_words fl_spell_number(double number);
fl_words fl_spell_time(double seconds);
fl_words fl_spell_measure(const fl_comparison *comparison, int measure, double value); /* for a year, if it is yearly */

/* The time that is left, to the first two digits of what is not: 99.952%. */
fl_words fl_say_uptime(double share_down);

/* "LOW to HIGH", or "LOW or more" for an open end. Two chances take the one form that suits their mean. */
fl_words fl_say_span(fl_words low, fl_words high, gboolean open);
fl_words fl_say_chance_range(const fl_estimate *chance);

/* A value for a sentence, and the unit and period that follow it there. A yearly share is in seconds if `like` is under
 * a minute. */
fl_words fl_say_amount(const fl_comparison *comparison, int measure, double value, double like);
fl_words fl_say_unit(const fl_comparison *comparison, int measure, double like);

fl_figure fl_figure_of(const fl_comparison *comparison, int policy, int group, int measure, fl_view view);

/* What might settle a doubt that so many plain trials would, as in "about 4,000 trials might tell". */
fl_words fl_say_effort(const fl_comparison *comparison, double trials);

/* The figure of an estimated chance. */
fl_figure fl_chance_figure(const fl_estimate *chance);
