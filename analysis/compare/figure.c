#include "analysis/compare/figure.h"

#include <math.h>

static const double year_s = (double)FL_YEAR / FL_SECOND;
static const double shortest_scaled_s = 30 * 86400;

gboolean fl_is_yearly(const fl_comparison *comparison) {
    return comparison->recurring_faults && fl_has_ranges(comparison) && comparison->duration_s >= shortest_scaled_s;
}

gboolean fl_lasts_a_year(const fl_comparison *comparison) {
    return comparison->duration_s == year_s;
}

gboolean fl_is_ever_seen(const fl_comparison *comparison, int measure) {
    gboolean seen = FALSE;
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        seen |= fl_value_of(comparison, policy, FL_WHOLE_CLUSTER, measure)->mean > 0;
    }
    return seen;
}

fl_view fl_main_view(const fl_comparison *comparison, int measure) {
    return fl_is_chance(measure) && fl_is_yearly(comparison) ? FL_VIEW_YEARLY_CHANCE : FL_VIEW_PLAIN;
}

double fl_scale_measure(const fl_comparison *comparison, int measure, double value) {
    gboolean yearly = fl_is_yearly(comparison);
    if (fl_is_chance(measure)) {
        return yearly ? -expm1(log1p(-value) * year_s / comparison->duration_s) : value;
    }
    if (fl_is_share(measure)) {
        return value * (yearly ? year_s / 60 : comparison->duration_s);
    }
    return yearly && fl_is_running_count(measure) ? value * year_s / comparison->duration_s : value;
}

fl_estimate fl_scale_chance(const fl_comparison *comparison, fl_estimate chance) {
    chance.mean = fl_scale_measure(comparison, FL_MEASURE_P_LOSS, chance.mean);
    chance.low = fl_scale_measure(comparison, FL_MEASURE_P_LOSS, chance.low);
    chance.high = fl_scale_measure(comparison, FL_MEASURE_P_LOSS, chance.high > 1 ? 1 : chance.high);
    return chance;
}

fl_words fl_say_effort(const fl_comparison *comparison, double trials) {
    if (trials > 1e12) { /* more than a scenario may ask for */
        return fl_say("no run is likely to tell");
    }
    if (comparison->episodes > 0) {
        return fl_say("about %s times the work might tell",
                      fl_say_roughly(fmax(trials / (double)comparison->trials, 2)).text);
    }
    return fl_say("about %s trials might tell", fl_say_roughly(trials).text);
}

fl_words fl_say_share(double share) {
    if (share == 0 || !(fabs(share) < 1e-5)) {
        return fl_say_percent(share);
    }
    return fl_say("%.*f%%", MIN(-(int)floor(log10(fabs(share))), 40), 100 * share);
}

static gboolean is_remote(double chance) {
    return chance > 0 && chance < 1e-4;
}

static fl_words spell_rounded(double number, int digits) {
    static const char *const names[] = {"million", "billion", "trillion"};
    double rounded = g_ascii_strtod(fl_say("%.*e", digits - 1, number).text, NULL);
    if (rounded < 100 || !(rounded < 1e15)) {
        return fl_say("%g", rounded);
    }
    if (rounded < 1e6) {
        return fl_say_whole(llround(rounded));
    }
    int thousands = (int)(log10(rounded) / 3 + 1e-9);
    return fl_say("%g %s", rounded / pow(1000, thousands), names[thousands - 2]);
}

fl_words fl_spell_number(double number) {
    return spell_rounded(number, 3);
}

fl_words fl_spell_time(double seconds) {
    static const struct {
        double below, seconds;
        const char *name;
    } units[] = {{120, 1, "second"}, {3 * 3600, 60, "minute"}, {72 * 3600, 3600, "hour"}, {INFINITY, 86400, "day"}};
    size_t unit = 0;
    while (unit + 1 < G_N_ELEMENTS(units) && seconds >= units[unit].below) {
        unit++;
    }
    fl_words count = fl_spell_number(seconds / units[unit].seconds);
    return fl_say("%s %s%s", count.text, units[unit].name, g_str_equal(count.text, "1") ? "" : "s");
}

fl_words fl_spell_measure(const fl_comparison *comparison, int measure, double value) {
    double scaled = fl_scale_measure(comparison, measure, value);
    if (fl_is_share(measure)) {
        return fl_spell_time(fl_is_yearly(comparison) ? 60 * scaled : scaled);
    }
    return fl_is_chance(measure) ? fl_say_chance(scaled) : fl_spell_number(scaled);
}

fl_words fl_say_uptime(double share_down) {
    return share_down > 0
               ? fl_say("%.*f%%", CLAMP(-(int)floor(log10(share_down)), 1, 12), 100 * (1 - fmin(share_down, 1)))
               : fl_say("100%%");
}

static fl_words say_odds(double chance) {
    return fl_say("1 in %s", spell_rounded(1 / chance, 2).text);
}

fl_words fl_say_chance(double chance) {
    return is_remote(chance) ? say_odds(chance) : fl_say_share(chance);
}

fl_words fl_say_span(fl_words low, fl_words high, gboolean open) {
    return open ? fl_say("%s or more", low.text) : fl_say("%s to %s", low.text, high.text);
}

fl_words fl_say_chance_range(const fl_estimate *chance) {
    if (!is_remote(chance->mean > 0 ? chance->mean : chance->high)) {
        return fl_say_span(fl_say_share(chance->low), fl_say_share(chance->high), isinf(chance->high));
    }
    if (!(chance->low > 0)) {
        return fl_say("under %s", say_odds(chance->high).text);
    }
    return fl_say_span(say_odds(chance->low), spell_rounded(1 / chance->high, 2), chance->high >= 1);
}

fl_words fl_say_measure(const fl_comparison *comparison, int measure, double value) {
    if (fl_is_chance(measure)) {
        return fl_say_chance(value);
    }
    double scaled = fl_scale_measure(comparison, measure, value);
    if (measure == FL_METRIC_LONGEST_OUTAGE_S || (fl_is_share(measure) && !fl_is_yearly(comparison))) {
        return fl_say_time(scaled);
    }
    return !fl_has_ranges(comparison) && fabs(scaled) < 1e15 ? fl_say_whole(llround(scaled)) : fl_say_number(scaled);
}

static gboolean is_in_seconds(const fl_comparison *comparison, int measure, double like) {
    return fl_is_share(measure) && fl_is_yearly(comparison) && fabs(fl_scale_measure(comparison, measure, like)) < 1;
}

fl_words fl_say_amount(const fl_comparison *comparison, int measure, double value, double like) {
    return fl_say_measure(comparison, measure, is_in_seconds(comparison, measure, like) ? 60 * value : value);
}

fl_words fl_say_unit(const fl_comparison *comparison, int measure, double like) {
    gboolean yearly = fl_is_yearly(comparison);
    if (fl_is_chance(measure)) {
        return yearly && fl_lasts_a_year(comparison) ? fl_say(" a year")
                                                     : fl_say(" in %s", fl_say_period(comparison->duration_s).text);
    }
    if (fl_is_share(measure)) {
        const char *each = fl_is_of_consumers(measure) ? "group" : "partition";
        return yearly ? fl_say(" %s a %s-year", is_in_seconds(comparison, measure, like) ? "seconds" : "minutes", each)
                      : fl_say(" a %s", each);
    }
    return fl_say("%s", yearly ? " a year" : "");
}

fl_figure fl_chance_figure(const fl_estimate *chance) {
    if (chance->mean == 0) {
        return (fl_figure){.value = fl_say("none seen"),
                           .range = chance->high > 0 && chance->high < 1
                                        ? fl_say("under %s", fl_say_chance(chance->high).text)
                                        : (fl_words){""},
                           .unseen = TRUE};
    }
    gboolean ranged = !g_str_equal(fl_say_chance(chance->low).text, fl_say_chance(chance->high).text);
    return (fl_figure){.value = fl_say_chance(chance->mean),
                       .range = chance->low < chance->high && ranged ? fl_say_chance_range(chance) : (fl_words){""}};
}

static fl_words say_in_view(const fl_comparison *comparison, int measure, fl_view view, double value) {
    if (view == FL_VIEW_UPTIME && fl_is_yearly(comparison)) {
        return value > 0 ? fl_say("%.2f", fabs(log10(fmin(value, 1)))) : fl_say("any");
    }
    return view == FL_VIEW_UPTIME ? fl_say_share(fmin(value, 1)) : fl_say_measure(comparison, measure, value);
}

fl_figure fl_figure_of(const fl_comparison *comparison, int policy, int group, int measure, fl_view view) {
    fl_estimate estimate = *fl_value_of(comparison, policy, group, measure);
    if (isnan(estimate.mean)) {
        return (fl_figure){.value = fl_say("-")};
    }
    if (view == FL_VIEW_YEARLY_CHANCE) {
        estimate = fl_scale_chance(comparison, estimate);
    }
    fl_figure figure = {.value = say_in_view(comparison, measure, view, estimate.mean)};
    if (!fl_has_ranges(comparison)) {
        return figure;
    }
    if (fl_is_chance(measure)) {
        return fl_chance_figure(&estimate);
    }
    if (estimate.nonzero == 0) {
        /* The stored bound supposes that all at stake is lost at once, and would only alarm. */
        return (fl_figure){.value = fl_say(view == FL_VIEW_UPTIME ? "-" : "none seen"), .unseen = TRUE};
    }
    fl_words low = say_in_view(comparison, measure, view, estimate.low);
    fl_words high = say_in_view(comparison, measure, view, estimate.high);
    if (!g_str_equal(low.text, high.text)) {
        gboolean reversed = view == FL_VIEW_UPTIME && fl_is_yearly(comparison);
        figure.open = isinf(estimate.high);
        figure.range = reversed ? fl_say_span(high, low, FALSE) : fl_say_span(low, high, figure.open);
        figure.thin = estimate.nonzero < FL_THIN_BELOW;
    }
    return figure;
}
