/* check_plan.c: check --plan. */
#include <math.h>

#include "cli/check_view.h"
#include "cli/output.h"
#include "kafka/check/plan_review.h"
#include "kafka/check/removal.h"
#include "scenario/input/plan.h"
#include "scenario/input/text.h"

enum { BROKERS_SHOWN = 10 };

typedef struct {
    const fl_check_view *view;
    const fl_plan_review *review;
    const fl_reassignment *plan;
    double throttle;
} answer;

static const char *const trend_names[] = {
    [FL_TREND_WORSE] = "worse", [FL_TREND_WAIVED] = "waived", [FL_TREND_BETTER] = "better", [FL_TREND_SAME] = "same"};

static void finding_rows(const void *data, fl_sheet *sheet, int32_t limit G_GNUC_UNUSED) {
    const answer *found = data;
    for (guint i = 0; i < found->review->changes->len; i++) {
        const fl_weakness_change *change = &g_array_index(found->review->changes, fl_weakness_change, i);
        json_t *row = json_pack("{ss so so}", "change", trend_names[change->trend], "before",
                                fl_number_cell(change->before ? change->before->severity : 0), "after",
                                fl_number_cell(change->after ? change->after->severity : 0));
        json_object_update_new(row, fl_weakness_row(found->view, fl_latest(change)));
        fl_sheet_add(sheet, row);
    }
}

static void move_rows(const void *data, fl_sheet *sheet, int32_t limit) {
    const fl_reassignment *plan = ((const answer *)data)->plan;
    int32_t brokers = plan->cluster.broker_count;
    g_autofree int32_t *order = fl_largest_first(&plan->brokers[0].disk_peak, sizeof *plan->brokers, brokers);
    for (int32_t i = 0; i < brokers && sheet->rows < limit; i++) {
        const fl_broker_move *move = &plan->brokers[order[i]];
        if (limit == FL_ALL_ROWS || move->added || move->removed || move->bytes_out > 0) {
            fl_sheet_add(sheet, json_pack("{si si si so so so so so so}", "broker", plan->cluster.nodes[order[i]].id,
                                          "gains", move->added, "loses", move->removed, "fetches_bytes",
                                          fl_number_cell(round(move->bytes_in)), "sends_bytes",
                                          fl_number_cell(round(move->bytes_out)), "disk_before_bytes",
                                          fl_number_cell(round(move->disk_before)), "disk_peak_bytes",
                                          fl_number_cell(round(move->disk_peak)), "disk_after_bytes",
                                          fl_number_cell(round(move->disk_after)), "time_s",
                                          fl_number_cell(round(move->seconds))));
        }
    }
}

static void outage_rows(const void *data, fl_sheet *sheet, int32_t limit G_GNUC_UNUSED) {
    const answer *found = data;
    for (fl_survey_kind kind = 0; kind < FL_SURVEY_KIND_COUNT; kind++) {
        fl_survey before = found->review->surveys[FL_BEFORE][kind], after = found->review->surveys[FL_AFTER][kind];
        if (before.cases) {
            fl_sheet_add(sheet, json_pack("{ss si si si si si}", "kind", fl_survey_names[kind], "cases", before.cases,
                                          "harmful_before", before.harmful, "harmful_after", after.harmful,
                                          "most_unwritable_before", before.most_unwritable, "most_unwritable_after",
                                          after.most_unwritable));
        }
    }
}

enum { FINDINGS, MOVES, OUTAGES };
static const fl_check_table tables[] = {
    [FINDINGS] = {"findings", finding_rows, "No findings, before the plan or after it."},
    [MOVES] = {"moves", move_rows, NULL},
    [OUTAGES] = {"outages", outage_rows, NULL},
    {0}};

static json_t *ids_with(const answer *found, fl_trend trend) {
    json_t *ids = json_array();
    for (guint i = 0; i < found->review->changes->len; i++) {
        const fl_weakness_change *change = &g_array_index(found->review->changes, fl_weakness_change, i);
        if (change->trend == trend) {
            g_autofree char *id = fl_weakness_id(fl_latest(change));
            json_array_append_new(ids, json_string(id));
        }
    }
    return ids;
}

static json_t *overfilled(const fl_reassignment *plan, bool in_words) {
    json_t *brokers = json_array();
    for (int32_t broker = 0; broker < plan->cluster.broker_count; broker++) {
        int32_t id = plan->cluster.nodes[broker].id;
        if (fl_overfills(plan, broker)) {
            json_array_append_new(brokers, in_words ? json_sprintf("broker %d (%s)", id,
                                                                   fl_say_bytes(plan->brokers[broker].disk_needed).text)
                                                    : json_integer(id));
        }
    }
    return brokers;
}

/* Made-up rates fail no plan. */
static bool is_endless(const answer *found) {
    return found->plan->stuck ||
           (fl_never_finishes(found->plan) && !(found->review->after->assumed & FL_RATES_MADE_UP));
}

static gboolean print_json(fl_check_view *view, const answer *found, GError **error) {
    const fl_reassignment *plan = found->plan;
    json_t *worse = ids_with(found, FL_TREND_WORSE);
    json_t *overfull = overfilled(plan, false);
    fl_print_member(view, "ok",
                    json_boolean(json_array_size(worse) + json_array_size(overfull) == 0 && !is_endless(found)));
    fl_print_member(view, "worse", worse);
    fl_print_member(view, "overfull", overfull);
    fl_print_member(view, "plan",
                    json_pack("{si si si so so so so}", "partitions", plan->partitions, "stuck_partitions", plan->stuck,
                              "new_replicas", plan->added, "moved_bytes", fl_number_cell(round(plan->bytes)),
                              "peak_disk_bytes", fl_number_cell(round(plan->disk_peak)), "throttle_bytes_per_s",
                              fl_number_cell(found->throttle), "time_s", fl_number_cell(round(plan->seconds))));
    fl_print_member(view, "rests_on",
                    json_pack("{so so}", "moves", fl_rests_on_json(view, FL_LOADS_REST_ON), "outages",
                              fl_rests_on_json(view, FL_OUTAGES_REST_ON | FL_PLACES_REST_ON)));
    const fl_findings *findings = found->review->findings;
    fl_print_findings_legend(view, (const fl_findings *[]){&findings[FL_AFTER], &findings[FL_BEFORE], NULL});
    return fl_finish_members(view, tables, found, error);
}

static void say_cost(const answer *found) {
    const fl_reassignment *plan = found->plan;
    fl_say_line("", "The plan changes %s and adds %s.", fl_say_count(plan->partitions, "partition").text,
                fl_say_count(plan->added, "replica").text);
    fl_words limit = isinf(found->throttle) ? fl_say("with no throttle")
                                            : fl_say("under a throttle of %s/s", fl_say_bytes(found->throttle).text);
    const char *it =
        found->review->after->assumed & FL_RATES_MADE_UP ? "Sizes are unknown. At made-up rates, it" : "It";
    if (plan->stuck) {
        fl_say_line("", "It cannot finish now for %s, with no leader or with a new replica on a broker that is down.",
                    fl_say_count(plan->stuck, "partition").text);
    } else if (isinf(plan->bytes)) {
        fl_say_line("", "How much it copies is unknown, as a topic is kept forever; import kafka-log-dirs --describe.");
    } else if (fl_never_finishes(plan)) {
        fl_say_line("", "%s copies %s and never finishes %s: live traffic leaves no room.", it,
                    fl_say_bytes(plan->bytes).text, limit.text);
    } else if (plan->added) {
        fl_say_line("", "%s copies %s in about %s %s. The fullest disk peaks at %s.", it,
                    fl_say_bytes(plan->bytes).text, fl_say_time(plan->seconds).text, limit.text,
                    isinf(plan->disk_peak) ? "an unknown size" : fl_say_bytes(plan->disk_peak).text);
    }
}

static bool ends_overfull(const fl_reassignment *plan) {
    bool overfull = false;
    for (int32_t broker = 0; broker < plan->cluster.broker_count; broker++) {
        overfull |= fl_overfills(plan, broker) && plan->brokers[broker].disk_after > plan->cluster.config.disk;
    }
    return overfull;
}

static void say_fit(const fl_reassignment *plan) {
    const fl_cluster_config *config = &plan->cluster.config;
    g_autofree char *brokers = fl_first_few(overfilled(plan, true), BROKERS_SHOWN);
    if (*brokers) {
        fl_say_line("", "As logs grow meanwhile, the peak does not fit disks of %s on %s. %s",
                    fl_say_bytes(config->disk).text, brokers,
                    ends_overfull(plan) ? "Nor would the end: add disk or brokers, or shorten retention."
                                        : "Move in smaller steps, and first away from those.");
    } else if (plan->added && isinf(config->disk)) {
        fl_say_line("", "Give cluster.disk to judge whether the peak fits.");
    } else if (plan->added) {
        fl_say_line("", "The new replicas fit disks of %s%s.", fl_say_bytes(config->disk).text,
                    config->log_dirs > 1 ? " in all, though one log directory may fill sooner" : "");
    }
}

static gboolean print_text(const fl_check_view *view, const answer *found, GError **error) {
    fl_say_cluster(view);
    putchar('\n');
    say_cost(found);
    say_fit(found->plan);
    if (!fl_print_check_table(view, &tables[MOVES], found, BROKERS_SHOWN, error)) {
        return FALSE;
    }
    fl_say_rests_on(view, "", found->plan->added ? FL_LOADS_REST_ON : 0);
    puts("\nWhat would do harm by going down:");
    if (!fl_print_check_table(view, &tables[OUTAGES], found, FL_ALL_ROWS, error)) {
        return FALSE;
    }
    fl_say_rests_on(view, "", FL_OUTAGES_REST_ON | FL_PLACES_REST_ON);

    g_autoptr(GPtrArray) worse = g_ptr_array_new();
    for (guint i = 0; i < found->review->changes->len; i++) {
        const fl_weakness_change *change = &g_array_index(found->review->changes, fl_weakness_change, i);
        if (change->trend == FL_TREND_WORSE) {
            g_ptr_array_add(worse, (gpointer)change->after);
        }
    }
    puts(worse->len ? "\nThe plan makes these findings worse" : "\nThe plan makes no finding worse.");
    fl_say_weaknesses(view, worse);
    static const char *const leads[] = {
        [FL_TREND_WAIVED] = "Worse, but waived", [FL_TREND_BETTER] = "Better", [FL_TREND_SAME] = "As before"};
    for (fl_trend trend = FL_TREND_WAIVED; trend <= FL_TREND_SAME; trend++) {
        g_autofree char *ids = fl_first_few(ids_with(found, trend), FL_SHORT_ROWS);
        if (*ids) {
            fl_say_line("  ", "%s: %s.", leads[trend], ids);
        }
    }
    fl_say_unjudged(view, &found->review->findings[FL_AFTER]);
    fl_say_assumed(view, 0);
    return TRUE;
}

static gboolean judge(fl_check_view *view, const char *name, GArray *entries, double throttle, GError **error) {
    g_autoptr(fl_plan_review) review = fl_plan_review_new(view->present, entries, throttle, view->waivers, error);
    if (!review) {
        g_prefix_error(error, "%s does not fit the cluster: ", name);
        return FALSE;
    }
    answer found = {view, review, review->plan, throttle};
    gboolean printed = fl_shows_one_table(view)         ? fl_show_check_table(view, tables, &found, error)
                       : view->format == FL_FORMAT_JSON ? print_json(view, &found, error)
                                                        : print_text(view, &found, error);
    if (printed && fl_showed_table(view, tables, FINDINGS)) {
        fl_say_unjudged(view, &review->findings[FL_AFTER]);
    }
    g_autofree char *worse = fl_first_few(ids_with(&found, FL_TREND_WORSE), FL_SHORT_ROWS);
    g_autofree char *overfull = fl_first_few(overfilled(review->plan, true), FL_SHORT_ROWS);
    g_autoptr(GString) flaws = g_string_new(is_endless(&found) ? "never finishes" : "");
    if (*overfull) {
        g_string_append_printf(flaws, "%soverfills %s", flaws->len ? ", and " : "", overfull);
    }
    if (*worse) {
        g_string_append_printf(flaws, "%smakes worse: %s", flaws->len ? ", and " : "", worse);
    }
    if (printed && flaws->len) {
        g_set_error(error, FL_ERROR, FL_ERROR_UNMET, "the plan %s", flaws->str);
    }
    return printed && !flaws->len;
}

gboolean fl_print_plan(fl_check_view *view, const char *path, double throttle, GError **error) {
    g_autoptr(GArray) entries = fl_plan_read(path, error);
    return entries && judge(view, fl_shown_path(path), entries, throttle, error);
}

/* A plan that does harm is written too, since there may be no better. */
gboolean fl_print_removal(fl_check_view *view, const fl_study *study, const char *const *ids, double throttle,
                          const char *output, GError **error) {
    g_autoptr(GArray) entries = fl_plan_removal(study, ids, error);
    g_autoptr(GString) text = entries && output ? fl_plan_text(entries) : NULL;
    return entries && (!output || fl_output_write(output, text, error)) &&
           judge(view, "the removal", entries, throttle, error);
}
