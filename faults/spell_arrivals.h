/* spell_arrivals.h: the faults of a spell: its first, those that arrive at their true rates, and the links.
 * A random fault arrives as one Poisson stream for all its schedules. An arrival on a schedule whose last fault has not
 * ended does nothing, which leaves the true process, since the gaps are exponential. */
#pragma once

#include "faults/agenda.h"
#include "faults/spell.h"
#include "faults/spell_calendar.h"

typedef struct fl_arrivals fl_arrivals;

/* Borrows all three. */
fl_arrivals *fl_arrivals_new(fl_agenda *agenda, const fl_spell_plan *plan, const fl_calendar *calendar);
void fl_arrivals_free(fl_arrivals *arrivals);

/* Draws the start from the agenda's stream and plans the first fault. Notes that, and each later choice, in `spell`.
 * Returns false, with nothing planned, if no spell can start then. */
bool fl_arrivals_begin(fl_arrivals *arrivals, fl_spell *spell);

fl_time fl_arrivals_next(const fl_arrivals *arrivals);

/* Lets the next fault arrive. Nothing else may be due before it, or at the same time. */
void fl_arrivals_step(fl_arrivals *arrivals);

/* Returns how many such spells there would be in a trial whose cluster was always healthy, for each one drawn. */
double fl_arrivals_end(fl_arrivals *arrivals, fl_time end);
