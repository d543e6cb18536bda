#include "faults/spell_odds.h"

#include <math.h>

/* FL_DELAY_ANY_SCALE is even in the logarithm of the delay, from about a second to this many of the longest spans. */
static const double reach_in_spans = 15;

static double scales_of(const fl_onset *from) {
    return log1p(reach_in_spans * (double)from->longest / FL_SECOND);
}

/* Each other option is even over this. */
static double range_of(const fl_onset *from, fl_delay_option option) {
    return (double)(option == FL_DELAY_IN_SPAN      ? from->span
                    : option == FL_DELAY_IN_OVERLAP ? from->overlap
                                                    : from->longest);
}

fl_time fl_draw_delay(const fl_onset *from, fl_delay_option option, double uniform) {
    return fl_from_us(option == FL_DELAY_ANY_SCALE ? expm1(uniform * scales_of(from)) * FL_SECOND
                                                   : uniform * range_of(from, option));
}

/* For each option: the density of a link's coming at `time`, and the chance of its having come before. */
typedef struct {
    double density[FL_DELAY_OPTIONS], passed[FL_DELAY_OPTIONS];
} delay_law;

static delay_law law_at(const fl_onset *from, fl_time time) {
    double delay = (double)(time - from->time);
    double scales = scales_of(from);
    delay_law law;
    for (fl_delay_option option = 0; option < FL_DELAY_OPTIONS; option++) {
        bool even = option != FL_DELAY_ANY_SCALE;
        double passed = even ? delay / range_of(from, option) : log1p(delay / FL_SECOND) / scales;
        law.passed[option] = fmin(passed, 1);
        law.density[option] = passed >= 1 ? 0 : 1 / (even ? range_of(from, option) : (delay + FL_SECOND) * scales);
    }
    return law;
}

double fl_draw_tail(double uniform) {
    return uniform * uniform * uniform * uniform;
}

double fl_tail_density(double tail) {
    return 0.25 * pow(tail, -0.75);
}

static fl_dial dial_of(const fl_odds *odds, int link, fl_choice choice) {
    return fl_dial_of(odds->plan, odds->first_fault, link, choice);
}

static const double *chances_of(const fl_odds *odds, int table, int link, fl_choice choice) {
    return &odds->chances[table][dial_of(odds, link, choice).first];
}

/* The mean of one value for each option, by their chances. */
static double expected(const fl_odds *odds, int table, int link, fl_choice choice, const double *values) {
    fl_dial dial = dial_of(odds, link, choice);
    double sum = 0;
    for (int32_t option = 0; option < dial.options; option++) {
        sum += odds->chances[table][dial.first + (size_t)option] * values[option];
    }
    return sum;
}

static double tilt_of(const fl_odds *odds, int table, int link, const fl_tilts *tilts) {
    return (tilts->aims ? expected(odds, table, link, FL_CHOOSE_AIM, tilts->aims) : 1) *
           expected(odds, table, link, FL_CHOOSE_LENGTH, (const double[]){1, tilts->tail});
}

void fl_odds_begin(fl_odds *odds, const fl_onset *onset, const fl_tilts *tilts, const double of_start[FL_TABLES]) {
    odds->first_fault = onset->fault;
    odds->suspects.count = 0;
    odds->ended = 0;
    fl_suspect first = {.onset = *onset};
    for (int table = 0; table < FL_TABLES; table++) {
        first.as_link[table][0] = of_start[table] * tilt_of(odds, table, 0, tilts);
    }
    *FL_PUSH(odds->suspects) = first;
}

/* The odds of the chains in which no link after the suspect has come yet. */
static double as_last_link(const fl_odds *odds, const fl_suspect *suspect, const delay_law *law) {
    double sum = 0;
    for (int table = 0; table < FL_TABLES; table++) {
        const double *as_link = suspect->as_link[table];
        for (int link = 0; link < FL_LINKS_MAX; link++) {
            if (as_link[link] > 0) {
                double more = chances_of(odds, table, link, FL_CHOOSE_MORE)[true];
                sum += as_link[link] * (1 - more * expected(odds, table, link + 1, FL_CHOOSE_DELAY, law->passed));
            }
        }
        sum += as_link[FL_LINKS_MAX];
    }
    return sum;
}

static void add_chains_from(const fl_odds *odds, const fl_suspect *earlier, const delay_law *law, fl_suspect *later) {
    int32_t fault = later->onset.fault;
    for (int table = 0; table < FL_TABLES; table++) {
        for (int link = 1; link <= FL_LINKS_MAX; link++) {
            double so_far = earlier->as_link[table][link - 1];
            if (so_far > 0) {
                const double *faults = chances_of(odds, table, link, FL_CHOOSE_FAULT);
                double this_fault =
                    faults[fault] + (fault == earlier->onset.fault ? faults[odds->plan->fault_count] : 0);
                later->as_link[table][link] += so_far * chances_of(odds, table, link - 1, FL_CHOOSE_MORE)[true] *
                                               this_fault * expected(odds, table, link, FL_CHOOSE_DELAY, law->density);
            }
        }
    }
}

void fl_odds_add(fl_odds *odds, const fl_onset *onset, const fl_tilts *tilts, double rate) {
    fl_suspect later = {.onset = *onset};
    size_t kept = 0;
    for (size_t i = 0; i < odds->suspects.count; i++) {
        const fl_suspect *earlier = &odds->suspects.items[i];
        delay_law law = law_at(&earlier->onset, onset->time);
        if (law.density[FL_DELAY_ANY_SCALE] > 0) {
            add_chains_from(odds, earlier, &law, &later);
            odds->suspects.items[kept++] = *earlier;
        } else {
            odds->ended += as_last_link(odds, earlier, &law);
        }
    }
    odds->suspects.count = kept;
    for (int table = 0; table < FL_TABLES; table++) {
        for (int link = 1; link <= FL_LINKS_MAX; link++) {
            later.as_link[table][link] *= tilt_of(odds, table, link, tilts) / rate;
        }
    }
    *FL_PUSH(odds->suspects) = later;
}

double fl_odds_at(const fl_odds *odds, fl_time end) {
    double sum = odds->ended;
    for (size_t i = 0; i < odds->suspects.count; i++) {
        delay_law law = law_at(&odds->suspects.items[i].onset, end);
        sum += as_last_link(odds, &odds->suspects.items[i], &law);
    }
    return sum;
}
