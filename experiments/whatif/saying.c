#include "experiments/whatif/saying.h"

#include <math.h>

const int fl_risk_measures[FL_RISK_COUNT] = {FL_METRIC_UNWRITABLE, FL_MEASURE_P_LOSS, FL_METRIC_LOST};

/* So that a column does not go from 974 s to 17.0 min. */
static fl_words say_outage(double seconds) {
    return seconds >= 60 && seconds < 3600 ? fl_say("%s min", fl_say_number(seconds / 60).text) : fl_say_time(seconds);
}

fl_words fl_say_figure(const fl_comparison *comparison, int measure, double value) {
    double scaled = fl_scale_measure(comparison, measure, fl_is_chance(measure) ? fmin(value, 1) : value);
    return value == 0              ? fl_say("none seen")
           : fl_is_chance(measure) ? fl_say_chance(scaled)
           : fl_is_share(measure)  ? say_outage(fl_is_yearly(comparison) ? 60 * scaled : scaled)
                                   : fl_say_number(scaled);
}

fl_words fl_say_per(const fl_comparison *comparison) {
    return fl_is_yearly(comparison) ? fl_say("a year") : fl_say("in %s", fl_say_period(comparison->duration_s).text);
}

fl_grid *fl_add_risk_grid(fl_chapter *chapter, const fl_comparison *comparison, const char *first, const char *last) {
    fl_words per = fl_say_per(comparison);
    return fl_chapter_grid(chapter, 1,
                           (const char *[]){first, fl_say("Unavailable\n%s", per.text).text,
                                            fl_say("Chance of loss\n%s", per.text).text,
                                            fl_say("Records lost\n%s", per.text).text, last, NULL});
}

void fl_add_estimate(fl_grid *grid, const fl_comparison *comparison, int measure, const fl_estimate *estimate) {
    fl_words low = estimate->low > 0 ? fl_say_figure(comparison, measure, estimate->low) : fl_say("0");
    fl_words high = fl_say_figure(comparison, measure, estimate->high);
    gboolean has_range = estimate->nonzero > 0 && !g_str_equal(low.text, high.text);
    gboolean has_bound = fl_is_chance(measure) && estimate->mean == 0 && estimate->high > 0 && estimate->high < 1;
    fl_grid_add(grid, fl_say_figure(comparison, measure, estimate->mean).text,
                has_range   ? fl_say("(%s)", fl_say_span(low, high, isinf(estimate->high)).text).text
                : has_bound ? fl_say("(under %s)", high.text).text
                            : "");
}

json_t *fl_estimate_json(const fl_estimate *estimate) {
    return json_pack("{so so so}", "mean", fl_json_number(estimate->mean), "low", fl_json_number(estimate->low), "high",
                     fl_json_number(estimate->high));
}
