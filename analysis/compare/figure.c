#include "analysis/compare/figure.h"

#include <math.h>

static const double year_s = (double)FL_YEAR / FL_SECOND;
static const double shortest_scaled_s = 30 * 86400;

gboolean fl_is_yearly(const fl_comparison *comparison) {
    return comparison->recurring_faults && comparison->trials > 1 && comparison->duration_s >= shortest_scaled_s;
}

gboolean fl_lasts_a_year(const fl_comparison *comparison) {
    return comparison->duration_s == year_s;
}

fl_view fl_main_view(const fl_comparison *comparison, int measure) {
    return measure == FL_MEASURE_P_LOSS && fl_is_yearly(comparison) ? FL_VIEW_YEARLY_CHANCE : FL_VIEW_PLAIN;
}

double fl_scale_measure(const fl_comparison *comparison, int measure, double value) {
    gboolean yearly = fl_is_yearly(comparison);
    if (measure == FL_MEASURE_P_LOSS) {
        return yearly ? -expm1(log1p(-value) * year_s / comparison->duration_s) : value;
    }
    if (fl_metric_infos[measure].unit == FL_UNIT_SHARE) {
        return value * (yearly ? year_s / 60 : comparison->duration_s);
    }
    return yearly && fl_metric_infos[measure].unit == FL_UNIT_COUNT ? value * year_s / comparison->duration_s : value;
}

fl_words fl_say_measure(const fl_comparison *comparison, int measure, double value) {
    if (measure == FL_MEASURE_P_LOSS) {
        return fl_say_percent(value);
    }
    double scaled = fl_scale_measure(comparison, measure, value);
    gboolean is_share = fl_metric_infos[measure].unit == FL_UNIT_SHARE;
    if (measure == FL_METRIC_LONGEST_OUTAGE_S || (is_share && !fl_is_yearly(comparison))) {
        return fl_say_time(scaled);
    }
    return comparison->trials == 1 && fabs(scaled) < 1e15 ? fl_say_whole(llround(scaled)) : fl_say_number(scaled);
}

static fl_words say_in_view(const fl_comparison *comparison, int measure, fl_view view, double value) {
    if (view == FL_VIEW_YEARLY_CHANCE) {
        return fl_say_percent(fl_scale_measure(comparison, measure, value));
    }
    if (view == FL_VIEW_UPTIME && fl_is_yearly(comparison)) {
        return value > 0 ? fl_say("%.2f", fabs(log10(value))) : fl_say("any");
    }
    return view == FL_VIEW_UPTIME ? fl_say_percent(value) : fl_say_measure(comparison, measure, value);
}

fl_figure fl_figure_of(const fl_comparison *comparison, int policy, int group, int measure, fl_view view) {
    const fl_estimate *estimate = &fl_result_of(comparison, policy, group, measure)->value;
    if (isnan(estimate->mean)) {
        return (fl_figure){.value = fl_say("-")};
    }
    fl_figure figure = {.value = say_in_view(comparison, measure, view, estimate->mean)};
    if (comparison->trials == 1) {
        return figure;
    }
    fl_words low = say_in_view(comparison, measure, view, estimate->low);
    fl_words high = say_in_view(comparison, measure, view, estimate->high);
    if (estimate->nonzero == 0) {
        /* Any other metric's stored bound supposes that all at stake is lost at once, and would only alarm. */
        figure.unseen = TRUE;
        figure.value = fl_say(view == FL_VIEW_UPTIME ? "-" : "none seen");
        if (measure == FL_MEASURE_P_LOSS && estimate->high > 0) {
            figure.range = fl_say("under %s", high.text);
        }
    } else if (!g_str_equal(low.text, high.text)) {
        gboolean reversed = view == FL_VIEW_UPTIME && fl_is_yearly(comparison);
        figure.range = fl_say("%s to %s", reversed ? high.text : low.text, reversed ? low.text : high.text);
        figure.thin = measure != FL_MEASURE_P_LOSS && estimate->nonzero < FL_THIN_BELOW;
    }
    return figure;
}
