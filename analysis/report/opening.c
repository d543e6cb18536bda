#include "analysis/report/opening.h"

#include "analysis/compare/decision.h"
#include "analysis/compare/drivers.h"
#include "analysis/compare/notes.h"
#include "analysis/compare/service.h"
#include "analysis/compare/verdict.h"
#include "analysis/compare/world.h"
#include "sim/base/words.h"

enum { WORLDS_SHOWN = 12, SETTINGS_SHOWN = 4 };

static void add_side(fl_html *html, const char *style, const char *title, char **sentences) {
    fl_html_add(html, "<div class='%s'><h4>%s</h4>\n", style, title);
    fl_html_list(html, "", g_strdupv(*sentences ? sentences : (char *[]){"Nothing that this run shows.", NULL}));
    fl_html_add(html, "</div>\n");
}

/* A policy's name may tell the reader nothing. */
static void add_settings(fl_html *html, const fl_candidate *policy, const fl_candidate *baseline) {
    json_auto_t *own = json_loads(policy->overrides, 0, NULL), *others = json_loads(baseline->overrides, 0, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    int count = 0;
    const char *path;
    json_t *value;
    json_object_foreach(own, path, value) {
        if (!json_equal(value, json_object_get(others, path)) && count++ < SETTINGS_SHOWN) {
            g_autofree char *plain = json_dumps(value, JSON_ENCODE_ANY);
            g_string_append_printf(text, "%s%s to %s", text->len ? ", " : "", path,
                                   json_is_string(value)                           ? json_string_value(value)
                                   : json_is_array(value) || json_is_object(value) ? "another value"
                                                                                   : plain);
        }
    }
    if (count) {
        fl_html_add(html, "<p class='note'>It sets %s%s.</p>\n", text->str, count > SETTINGS_SHOWN ? ", and more" : "");
    }
}

static void add_option(fl_html *html, const fl_comparison *comparison, const fl_option *option) {
    const fl_candidate *policy = &comparison->policies[option->policy];
    g_autofree char *baseline = fl_say_choice(comparison, policy->baseline);
    fl_html_add(html, "<div class='option'><h3>%s <small>in place of %s</small></h3>\n", option->title, baseline);
    add_settings(html, policy, &comparison->policies[policy->baseline]);
    fl_html_add(html, "<div class='pair'>\n");
    add_side(html, "gains", "Gains", option->gains);
    add_side(html, "costs", "Costs", option->costs);
    fl_html_add(html, "</div>\n");
    if (*option->doubts) {
        g_autofree char *doubts = g_strjoinv("; ", option->doubts);
        fl_html_add(html, "<p class='note'>The run cannot tell which way these go: %s.</p>\n", doubts);
    }
    fl_html_add(html, "</div>\n");
}

/* Once one is advised, the others are folded away. */
static void add_options(fl_html *html, const fl_comparison *comparison, const fl_decision *decision) {
    guint count = decision->options->len;
    guint shown = decision->firm ? MIN(count, 1) : count;
    for (guint i = 0; i < count; i++) {
        if (i == shown) {
            fl_html_add(html, "<details><summary>Other policies that gain something</summary>\n");
        }
        add_option(html, comparison, &g_array_index(decision->options, fl_option, i));
    }
    if (decision->options_left_out > 0) {
        fl_html_add(html,
                    "<p class='note'>There are %d such policies in all, in <a href='#figures'>the figures</a>.</p>\n",
                    (int)count + decision->options_left_out);
    }
    if (shown < count) {
        fl_html_add(html, "</details>\n");
    }
}

static void add_worlds(fl_html *html, const fl_comparison *comparison) {
    for (int world = 0, shown = 0; world < comparison->world_count; world++) {
        if (shown++ == WORLDS_SHOWN) {
            fl_html_add(html, "<p class='note'>%d more are in <a href='#figures'>the figures</a>.</p>\n",
                        comparison->world_count - world);
            return;
        }
        g_auto(fl_decision) decision = fl_decision_in(comparison, world);
        const char *name = comparison->worlds[world].name;
        if (decision.options->len == 0) {
            fl_html_add(html, "<p class='world'><b>With %s.</b> %s</p>\n", name, decision.headline);
            continue;
        }
        fl_html_add(html, "<details class='world'><summary><b>With %s.</b> %s</summary>\n", name, decision.headline);
        add_options(html, comparison, &decision);
        fl_html_add(html, "</details>\n");
    }
}

/* A headline's first sentence is the decision, and the rest its reason. A name may hold a stop, but is in quotes. */
static void add_headline(fl_html *html, const char *headline) {
    const char *rest = strstr(headline, "'. ");
    rest = rest ? rest + 1 : strstr(headline, ". ");
    g_autofree char *first = g_strndup(headline, rest ? (gsize)(rest + 1 - headline) : strlen(headline));
    fl_html_add(html, "<p class='decision'>%s <span>%s</span></p>\n", first, rest ? rest + 2 : "");
}

/* Advice weighs more changes than the run did, so its headline and its first list lead. */
static void add_advice(fl_html *html, const fl_chapter *advice) {
    const fl_block *blocks = (const void *)advice->blocks->data;
    add_headline(html, blocks[0].text);
    for (guint i = 1; i < advice->blocks->len && blocks[i].kind == FL_BLOCK_ITEM; i++) {
        fl_html_add(html, "<p>%s</p>\n", blocks[i].text);
    }
    fl_html_add(html, "<p>See <a href='#%s'>what each change does</a>.</p>\n", advice->id);
}

static void add_outlook(fl_html *html, const fl_comparison *comparison, int policy, const fl_shares *topics) {
    g_auto(GStrv) drivers = topics ? fl_say_drivers(topics, policy) : g_new0(char *, 1);
    g_autofree char *sources = g_strjoinv(" ", drivers);
    if (comparison->policy_count == 1) {
        fl_html_paragraph(html, "drivers", *sources ? g_steal_pointer(&sources) : NULL);
        return;
    }
    g_autofree char *name = fl_say_choice(comparison, policy);
    g_autofree char *unavailability = fl_say_unavailability(comparison, policy, FL_WHOLE_CLUSTER);
    g_autofree char *loss = fl_say_loss(comparison, policy, FL_WHOLE_CLUSTER);
    const char *world = comparison->worlds[comparison->policies[policy].world].name;
    fl_html_add(html, "<h3>What to expect under %s%s%s</h3>\n<p>%s %s <span class='drivers'>%s</span></p>\n", name,
                *world ? ", with " : "", world, unavailability, loss, sources);
}

static gboolean has_made_up_traffic(char **caveats) {
    g_autofree char *all = g_strjoinv(" ", caveats);
    return strstr(all, "takes a made-up") || strstr(all, "a topic with no rate");
}

static void add_confidence(fl_html *html, const fl_report_request *request) {
    g_autofree char *confidence = fl_say_confidence(request->comparison);
    g_auto(GStrv) caveats = fl_note_caveats(request->comparison);
    guint count = g_strv_length(caveats);
    fl_html_add(html, "<h3>How sure is this?</h3>\n");
    if (has_made_up_traffic(caveats)) {
        fl_html_add(html,
                    "<p class='caveats'>Some traffic is made up, and so are the counts of records and bytes.</p>\n");
    }
    fl_html_add(html, "<p>%s%s See <a href='#assumptions'>what it rests on%s</a>.</p>\n", confidence,
                request->advice || request->comparison->policy_count == 1
                    ? ""
                    : " Only these policies were tried, and another change may do more.",
                count ? fl_say(", with %s", fl_say_count(count, "caveat").text).text : "");
    if (request->hinges) {
        fl_html_add(html, "<p>%s See <a href='#%s'>what moves the figures</a>.</p>\n",
                    g_array_index(request->hinges->blocks, fl_block, 0).text, request->hinges->id);
    }
}

int fl_html_opening(fl_html *html, const fl_report_request *request, const fl_shares *topics) {
    const fl_comparison *comparison = request->comparison;
    fl_requirements requirements = request->requirements;
    int world = fl_first_deciding_world(comparison);
    gboolean targeted = requirements.count > 0;
    g_auto(fl_decision) decision =
        targeted ? fl_decision_under(comparison, requirements) : fl_decision_in(comparison, world);
    g_autofree char *headline = targeted ? g_strdup(decision.headline) : fl_say_decision(comparison);
    if (request->advice) {
        add_advice(html, request->advice);
        fl_html_add(html, "<h3>%s</h3>\n<p>%s</p>\n",
                    comparison->policy_count > 1 ? "Among the policies that were run" : "As it is", headline);
    } else {
        add_headline(html, headline);
    }
    fl_html_paragraph(html, "caveats", fl_note_partial(comparison));
    if (targeted || comparison->world_count == 1) {
        add_options(html, comparison, &decision);
    } else {
        add_worlds(html, comparison);
    }
    if (targeted) {
        fl_html_add(html, "<h3>The targets</h3>\n");
        fl_html_grid(html, fl_requirements_grid(comparison, requirements));
        for (const fl_requirement *one = requirements.items; one < requirements.items + requirements.count; one++) {
            fl_html_paragraph(html, one->period ? "caption" : "note", fl_say_requirement(comparison, one));
            if (fl_misses_of(comparison, one)) {
                fl_html_grid(html, fl_service_grid(comparison, one));
            }
        }
        fl_html_list(html, "notes", fl_requirements_advice(comparison, requirements));
    }
    int likeliest = decision.advised >= 0 ? decision.advised : comparison->worlds[world].first;
    add_outlook(html, comparison, likeliest, topics);
    add_confidence(html, request);
    return likeliest;
}
