#include "analysis/report/charts.h"

#include <math.h>

#include "analysis/compare/figure.h"
#include "analysis/report/html.h"

/* As many as there are colours to tell apart; and as many bars as fit a page. */
enum { SERIES_MAX = 6, BARS_MAX = 24 };

static json_t *policy_json(const fl_comparison *comparison, int policy) {
    const char *name = comparison->policies[policy].name;
    const char *label = comparison->policies[policy].label;
    gboolean few = comparison->policy_count <= FL_FEW_POLICIES;
    g_autofree char *numbered = g_strconcat(label, " ", name, NULL);
    return json_pack("{s:o, s:o}", "name", fl_json_text(few ? name : numbered), "tag",
                     fl_json_text(few ? name : label));
}

/* All the policies if there is room; otherwise the baseline and an even spread of those that are neither beaten nor
 * twins. */
static GArray *pick_policies(const fl_comparison *comparison, int most) {
    g_autoptr(GArray) worthy = g_array_new(FALSE, FALSE, sizeof(int));
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        const fl_candidate *own = &comparison->policies[policy];
        if (comparison->policy_count <= most || policy == 0 ||
            (own->twin == policy && own->frontier != FL_FRONTIER_NO)) {
            g_array_append_val(worthy, policy);
        }
    }
    GArray *policies = g_array_new(FALSE, FALSE, sizeof(int));
    guint count = MIN(worthy->len, (guint)most);
    for (guint i = 0; i < count; i++) {
        g_array_append_val(policies, g_array_index(worthy, int, i * worthy->len / count));
    }
    return policies;
}

static json_t *estimate_json(const fl_comparison *comparison, int policy, int measure) {
    const fl_estimate *estimate = &fl_result_of(comparison, policy, FL_WHOLE_CLUSTER, measure)->value;
    fl_figure figure = fl_figure_of(comparison, policy, FL_WHOLE_CLUSTER, measure, fl_main_view(comparison, measure));
    gboolean ranged = figure.range.text[0] != '\0';
    return json_pack("{s:o, s:o, s:o, s:s}", "mean",
                     fl_json_number(fl_scale_measure(comparison, measure, estimate->mean)), "low",
                     fl_json_number(ranged ? fl_scale_measure(comparison, measure, estimate->low) : NAN), "high",
                     fl_json_number(ranged ? fl_scale_measure(comparison, measure, estimate->high) : NAN), "words",
                     ranged ? fl_say("%s (%s)", figure.value.text, figure.range.text).text : figure.value.text);
}

json_t *fl_chart_frontier(const fl_comparison *comparison, int measure) {
    gboolean yearly = fl_is_yearly(comparison);
    json_t *points = json_array();
    for (int policy = 0; policy < comparison->policy_count; policy++) {
        if (comparison->policy_count > FL_FEW_POLICIES && comparison->policies[policy].twin < policy) {
            continue;
        }
        json_t *point = policy_json(comparison, policy);
        json_object_update_new(point, json_pack("{s:o, s:o, s:s, s:s}", "x",
                                                estimate_json(comparison, policy, FL_METRIC_UNWRITABLE), "y",
                                                estimate_json(comparison, policy, measure), "storage",
                                                fl_say_bytes(comparison->policies[policy].storage_bytes).text,
                                                "frontier", fl_frontier_names[comparison->policies[policy].frontier]));
        json_array_append_new(points, point);
    }
    const char *y = measure == FL_MEASURE_P_LOSS ? "Chance of loss" : "Records lost";
    return json_pack("{s:s, s:s, s:b, s:b, s:o}", "x",
                     yearly ? "Unavailable, minutes a partition-year" : "Unavailable, seconds a partition", "y",
                     fl_say("%s%s", y, yearly ? ", a year" : "").text, "percent", measure == FL_MEASURE_P_LOSS,
                     "byStorage", comparison->policy_count > FL_FEW_POLICIES, "points", points);
}

static fl_words say_bin_start(fl_dimension dimension, int bin) {
    double start = fl_bin_start(dimension, bin);
    if (dimension == FL_BY_LOSS_SIZE) {
        int thousands = MIN(bin / 6, 4);
        return fl_say("%g%s", start / pow(1000, thousands), (const char *[]){"", "k", "M", "B", "T"}[thousands]);
    }
    return start < 60      ? fl_say("%g s", start)
           : start < 3600  ? fl_say("%g min", start / 60)
           : start < 86400 ? fl_say("%g h", start / 3600)
                           : fl_say("%g d", start / 86400);
}

json_t *fl_chart_sizes(const fl_comparison *comparison, const fl_breakdown *breakdown, fl_dimension dimension) {
    g_autoptr(GArray) policies = pick_policies(comparison, FL_FEW_POLICIES);
    int bin_count = breakdown->sizes[dimension];
    int first = bin_count;
    int last = -1;
    for (guint i = 0; i < policies->len; i++) {
        for (int bin = 0; bin < bin_count; bin++) {
            if (fl_portions_of(breakdown, g_array_index(policies, int, i), dimension)[bin].incidents > 0) {
                first = MIN(first, bin);
                last = MAX(last, bin);
            }
        }
    }
    if (last < 0) {
        return NULL;
    }
    first = MAX(first - 1, 0);
    last = MIN(last + 1, bin_count - 1);
    json_t *edges = json_array();
    for (int bin = first; bin <= last + 1; bin++) {
        json_array_append_new(edges, json_string(bin < bin_count ? say_bin_start(dimension, bin).text : "more"));
    }
    json_t *series = json_array();
    for (guint i = 0; i < policies->len; i++) {
        int policy = g_array_index(policies, int, i);
        json_t *rates = json_array();
        for (int bin = first; bin <= last; bin++) {
            double mean = fl_portions_of(breakdown, policy, dimension)[bin].incidents / (double)comparison->trials;
            json_array_append_new(rates, fl_json_number(fl_scale_measure(comparison, FL_METRIC_ELECTIONS, mean)));
        }
        json_t *one = policy_json(comparison, policy);
        json_object_set_new(one, "values", rates);
        json_array_append_new(series, one);
    }
    return json_pack("{s:s, s:s, s:o, s:o}", "x", dimension == FL_BY_LOSS_SIZE ? "Records lost" : "Length", "y",
                     fl_is_yearly(comparison) ? "Incidents a year" : "Incidents a trial", "edges", edges, "series",
                     series);
}

/* Gives the causes that matter most, to either measure, a series each, so that both charts colour them alike. The
 * others get the last. Returns the series' names. */
static json_t *assign_series(const fl_shares *causes, int *series_of) {
    guint count = g_strv_length(causes->names);
    g_autofree double *largest = g_new0(double, count);
    for (int policy = 0; policy < causes->comparison->policy_count; policy++) {
        for (guint i = 0; i < causes->policies[policy]->len; i++) {
            const fl_share *share = &g_array_index(causes->policies[policy], fl_share, i);
            largest[share->item] = fmax(largest[share->item], fmax(share->of_unwritable, share->of_lost));
            series_of[share->item] = SERIES_MAX;
        }
    }
    json_t *names = json_array();
    for (int series = 0; series <= SERIES_MAX; series++) {
        guint best = 0;
        for (guint item = 1; item < count; item++) {
            best = largest[item] > largest[best] ? item : best;
        }
        if (largest[best] > 0) {
            json_array_append_new(names, fl_json_text(series < SERIES_MAX ? causes->names[best] : "all others"));
            series_of[best] = series;
            largest[best] = 0;
        }
    }
    return names;
}

json_t *fl_chart_causes(const fl_shares *causes, int measure) {
    const fl_comparison *comparison = causes->comparison;
    g_autofree int *series_of = g_new0(int, g_strv_length(causes->names));
    g_autoptr(GArray) policies = pick_policies(comparison, BARS_MAX);
    json_t *bars = json_array();
    json_t *chart = json_pack("{s:o, s:o}", "causes", assign_series(causes, series_of), "bars", bars);
    double total = 0;
    for (guint i = 0; i < policies->len; i++) {
        const GArray *shares = causes->policies[g_array_index(policies, int, i)];
        double parts[SERIES_MAX + 1] = {0};
        for (guint j = 0; j < shares->len; j++) {
            const fl_share *share = &g_array_index(shares, fl_share, j);
            parts[series_of[share->item]] += measure == FL_METRIC_LOST ? share->of_lost : share->of_unwritable;
        }
        json_t *values = json_array();
        for (int series = 0; series <= SERIES_MAX; series++) {
            json_array_append_new(values, fl_json_number(parts[series]));
            total += parts[series];
        }
        json_t *bar = policy_json(comparison, g_array_index(policies, int, i));
        json_object_set_new(bar, "values", values);
        json_array_append_new(bars, bar);
    }
    if (total == 0) {
        json_decref(chart);
        return NULL;
    }
    return chart;
}
