#include "analysis/report/report.h"

#include <math.h>

#include "analysis/compare/consumers.h"
#include "analysis/compare/disasters.h"
#include "analysis/compare/notes.h"
#include "analysis/compare/tails.h"
#include "analysis/compare/verdict.h"
#include "analysis/compare/world.h"
#include "analysis/report/assets.h"
#include "analysis/report/assumptions.h"
#include "analysis/report/charts.h"
#include "analysis/report/glossary.h"
#include "analysis/report/opening.h"
#include "analysis/report/worst.h"
#include "analysis/store/breakdowns.h"

/* Groups are left out once the page is this large, so that it can always be sent. */
enum { GROUPS_END_BYTES = 1000000, SHARES_SHOWN = 6, CONSUMER_ROWS = 24, POLICIES_BROKEN_DOWN_MAX = 24 };

typedef struct {
    fl_html html;
    fl_db *db;
    const fl_comparison *comparison;
    const fl_tails *tails;
    const fl_breakdown *breakdown;
    const fl_shares *causes, *topics;
} report;

static void add_head(report *r) {
    g_autofree char *name = g_path_get_basename(r->comparison->scenario_path);
    g_autofree char *scope = fl_note_scope(r->comparison);
    fl_html_add(&r->html,
                "<!doctype html>\n<html lang='en'><head><meta charset='utf-8'>\n"
                "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
                "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; script-src 'unsafe-inline'; "
                "style-src 'unsafe-inline'\">\n<title>%s: faultline report</title>\n",
                name);
    g_string_append_printf(r->html.text, "<style>\n%s</style></head>\n", fl_asset_report_css);
    fl_html_add(&r->html,
                "<body><header><p class='brand'>faultline report</p><h1>%s</h1><p class='scope'>%s</p></header>\n"
                "<main><section id='decision'>\n",
                name, scope);
}

static void add_verdict(report *r, int policy, int group) {
    g_auto(fl_verdict) verdict = fl_verdict_of(r->comparison, policy, group);
    fl_html_add(&r->html, "<p class='headline'>%s</p>\n<ul class='grounds'>\n", verdict.headline);
    for (guint i = 0; i < verdict.grounds->len; i++) {
        const fl_ground *ground = &g_array_index(verdict.grounds, fl_ground, i);
        const char *word = ground->word;
        fl_html_add(&r->html, "<li><b class='%s'>%s</b> <span>%s</span></li>\n", word, word, ground->text);
    }
    fl_html_add(&r->html, "</ul>\n");
    fl_html_paragraph(&r->html, "exchange", g_steal_pointer(&verdict.exchange));
}

static void add_verdicts(report *r, int group) {
    const fl_comparison *comparison = r->comparison;
    gboolean many = comparison->policy_count > FL_FEW_POLICIES;
    if (many) {
        fl_html_add(&r->html, "<details><summary>Each policy against its baseline</summary>\n");
    }
    for (int policy = 0; policy < comparison->policy_count && r->html.text->len < GROUPS_END_BYTES; policy++) {
        /* What the faults cost the only policy has opened the page. */
        if (fl_has_verdict(comparison, policy) && (policy > 0 || group != FL_WHOLE_CLUSTER)) {
            add_verdict(r, policy, group);
        }
    }
    if (many) {
        fl_html_add(&r->html, "</details>\n");
    }
}

static void add_figures(report *r, int group) {
    gboolean few = r->comparison->policy_count <= FL_FEW_POLICIES;
    fl_html_grid(&r->html, few ? fl_grid_side_by_side(r->comparison, group) : fl_grid_listed(r->comparison, group));
}

static void add_tails(report *r, int group) {
    if (r->tails) {
        fl_html_paragraph(&r->html, "caption", fl_tails_title(r->tails));
        fl_html_grid(&r->html, fl_tails_grid(r->tails, group));
    }
}

static void add_frontier(report *r) {
    const fl_comparison *comparison = r->comparison;
    if (comparison->policy_count == 1 ||
        isnan(fl_value_of(comparison, 0, FL_WHOLE_CLUSTER, FL_METRIC_UNWRITABLE)->mean)) {
        return;
    }
    fl_html_section(&r->html, "frontier", "Availability against durability");
    fl_html_add(&r->html,
                "<p>Down and to the left is better. A solid point is on the frontier: no other policy beats it. A "
                "hollow one is beaten, or may be. %s</p>\n<div class='pair'>\n",
                fl_has_ranges(comparison)
                    ? "Whiskers are 95% ranges; they can overlap where the verdict is clear, since "
                      "that compares policies against the very same faults."
                    : "");
    fl_html_chart(&r->html, "frontier", "How much is lost", fl_chart_frontier(comparison, FL_METRIC_LOST));
    fl_html_chart(&r->html, "frontier", "How likely any loss is",
                  fl_has_ranges(comparison) ? fl_chart_frontier(comparison, FL_MEASURE_P_LOSS) : NULL);
    fl_html_add(&r->html, "</div>\n");
    for (int world = 0; world < comparison->world_count; world++) {
        g_autofree char *frontier = fl_note_frontier(comparison, world);
        const char *name = comparison->worlds[world].name;
        if (frontier) {
            fl_html_add(&r->html, "<p class='note'>%s%s%s%s</p>\n", *name ? "With " : "", name, *name ? ". " : "",
                        frontier);
        }
        fl_html_list(&r->html, "notes", fl_note_leaders(comparison, world));
    }
}

static void add_applications(report *r, int policy) {
    const fl_comparison *comparison = r->comparison;
    if (!fl_has_applications(comparison)) {
        return;
    }
    fl_html_section(&r->html, "applications", "What applications see");
    if (comparison->policy_count > 1) {
        g_autofree char *name = fl_say_choice(comparison, policy);
        const char *world = comparison->worlds[comparison->policies[policy].world].name;
        fl_html_add(&r->html, "<p>Under %s%s%s:</p>\n", name, *world ? ", with " : "", world);
    }
    fl_html_list(&r->html, "", fl_say_applications(comparison, policy));
    gboolean few = comparison->policy_count <= FL_FEW_POLICIES;
    fl_html_grid(&r->html, few ? fl_applications_side_by_side(comparison) : fl_applications_listed(comparison));
    fl_html_paragraph(&r->html, "note", fl_note_applications(comparison));
    fl_grid *worst = fl_worst_consumers_grid(comparison, CONSUMER_ROWS);
    if (worst) {
        g_autofree char *title = fl_worst_consumers_title(comparison, worst);
        fl_html_add(&r->html, "<details %s><summary>%s</summary>\n",
                    fl_grid_rows(worst) <= CONSUMER_ROWS / 2 ? "open" : "", title);
        fl_html_grid(&r->html, worst);
        fl_html_add(&r->html, "</details>\n");
    }
}

static void add_loss_chances(report *r) {
    fl_grid *grid = fl_disasters_grid(r->comparison, FL_WHOLE_CLUSTER, FALSE);
    if (grid) {
        fl_html_section(&r->html, "losses", "The usual loss, and the disaster");
        fl_html_add(&r->html,
                    "<p>An average can be made mostly of rare disasters, so here each size has its own chance.</p>\n");
        fl_html_grid(&r->html, grid);
        fl_html_chart(&r->html, "curves", "The chance of a loss of each size", fl_chart_loss_chances(r->comparison));
    }
}

static void add_sizes(report *r) {
    json_t *lengths = fl_chart_sizes(r->comparison, r->breakdown, FL_BY_OUTAGE_LENGTH);
    json_t *losses = fl_chart_sizes(r->comparison, r->breakdown, FL_BY_LOSS_SIZE);
    if (lengths || losses) {
        fl_html_section(&r->html, "sizes", "How long, and how large");
        fl_html_add(&r->html, "<div class='pair'>\n");
        fl_html_chart(&r->html, "curves", "Outages by length", lengths);
        fl_html_chart(&r->html, "curves", "Losses by size", losses);
        fl_html_add(&r->html, "</div>\n");
        add_tails(r, FL_WHOLE_CLUSTER);
    }
}

static void add_causes(report *r) {
    json_t *outages = fl_chart_causes(r->causes, FL_METRIC_UNWRITABLE);
    json_t *losses = fl_chart_causes(r->causes, FL_METRIC_LOST);
    if (!outages && !losses) {
        return;
    }
    fl_html_section(&r->html, "causes", "Where it comes from");
    fl_html_add(&r->html, "<div class='pair'>\n");
    fl_html_chart(&r->html, "causes", "Unavailability by cause", outages);
    fl_html_chart(&r->html, "causes", "Records lost by cause", losses);
    fl_html_add(&r->html, "</div>\n");
    const fl_shares *both[] = {r->causes, r->topics};
    for (int i = 0; i < 2 && r->comparison->policy_count <= POLICIES_BROKEN_DOWN_MAX; i++) {
        if (fl_shares_differ(both[i])) {
            fl_html_add(&r->html, "<details %s><summary>Figures by %s</summary>\n",
                        r->comparison->policy_count <= 2 ? "open" : "", fl_dimension_names[both[i]->dimension]);
            fl_html_grid(&r->html, fl_shares_grid(both[i], SHARES_SHOWN));
            fl_html_add(&r->html, "</details>\n");
        }
    }
}

static void add_groups(report *r) {
    const fl_comparison *comparison = r->comparison;
    if (comparison->group_count > 0) {
        fl_html_section(&r->html, "groups", "Groups of topics");
    }
    for (int group = 0; group < comparison->group_count; group++) {
        if (r->html.text->len > GROUPS_END_BYTES) {
            fl_html_add(&r->html, "<p class='note'>%d more are left out; faultline compare gives them all.</p>\n",
                        comparison->group_count - group);
            return;
        }
        fl_html_add(&r->html, "<h3>%s</h3>\n", comparison->groups[group]);
        add_verdicts(r, group);
        add_figures(r, group);
        fl_grid *disasters = fl_disasters_grid(comparison, group, FALSE);
        if (disasters) {
            fl_html_grid(&r->html, disasters);
        }
        add_tails(r, group);
    }
}

/* They are known only once every grid is, but belong beneath the first. */
static void insert_footnotes(report *r, gsize position) {
    g_autoptr(GString) text = g_string_new(NULL);
    fl_html_list(&(fl_html){.text = text}, "notes", fl_note_footnotes(r->comparison, r->html.marks));
    g_string_insert(r->html.text, (gssize)position, text->str);
}

GString *fl_report_html(const fl_report_request *request) {
    fl_db *db = request->results.db;
    const fl_comparison *comparison = request->comparison;
    g_autoptr(fl_tails) tails = fl_tails_load(db, comparison);
    g_autoptr(fl_breakdown) breakdown = fl_read_breakdown(db);
    if (db->error) {
        return g_string_new(NULL);
    }
    g_autoptr(fl_shares) causes = fl_shares_load(db, comparison, breakdown, FL_BY_CAUSE);
    g_autoptr(fl_shares) topics = fl_shares_load(db, comparison, breakdown, FL_BY_TOPIC);
    report r = {{.text = g_string_new(NULL)}, db, comparison, tails, breakdown, causes, topics};
    add_head(&r);
    int likeliest = fl_html_opening(&r.html, request, topics);
    fl_html_chapter(&r.html, request->advice);
    fl_html_chapter(&r.html, request->hinges);
    fl_html_sweeps(&r.html, comparison, request->magnitude);
    add_applications(&r, likeliest);
    add_loss_chances(&r);
    fl_html_section(&r.html, "incidents", "The worst incidents");
    fl_html_worst_incidents(&r.html, request->results, comparison, likeliest);

    fl_html_section(&r.html, "figures", "The figures");
    add_figures(&r, FL_WHOLE_CLUSTER);
    gsize beneath_figures = r.html.text->len;
    fl_html_paragraph(&r.html, "note", fl_note_worlds(comparison));
    add_verdicts(&r, FL_WHOLE_CLUSTER);
    add_frontier(&r);
    add_sizes(&r);
    add_causes(&r);
    add_groups(&r);
    insert_footnotes(&r, beneath_figures);

    fl_html_section(&r.html, "assumptions", "What this rests on");
    fl_html_assumptions(&r.html, db, comparison);
    fl_html_section(&r.html, "words", "Words used here");
    fl_html_glossary(&r.html);
    fl_html_section(&r.html, "reproduce", "Run it again");
    fl_html_reproduction(&r.html, db, comparison, request->requirements);
    g_string_append_printf(r.html.text, "</section></main>\n<script>%s</script>\n<script>\n%s</script></body></html>\n",
                           fl_asset_chart_min_js, fl_asset_report_js);
    return r.html.text;
}
