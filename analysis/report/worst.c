#include "analysis/report/worst.h"

#include "analysis/explain/story.h"
#include "analysis/report/timeline.h"
#include "analysis/store/schema.h"
#include "sim/base/words.h"

/* A trial with more events than this is not played again to draw it, so that a report stays quick. */
enum { EVENTS_REPLAYED_MAX = 2000000 };

typedef struct {
    fl_html *html;
    fl_results results;
    const fl_comparison *comparison;
} teller;

static gboolean add_timeline(const teller *t, fl_moment moment, GError **error) {
    fl_stored_trial stored;
    if (!fl_find_trial(t->results.db, moment.policy, moment.trial, &stored, error)) {
        return FALSE;
    }
    if (stored.recorded < FL_RECORD_EVENTS && stored.event_count > EVENTS_REPLAYED_MAX) {
        fl_html_add(t->html, "<p class='note'>There is no timeline, since this trial is large and its events were not "
                             "kept. Add them with faultline replay, and make the report again.</p>\n");
        return TRUE;
    }
    g_autoptr(fl_db) scratch = NULL;
    fl_db *source = fl_trial_source(t->results, moment.policy, moment.trial, FL_WHOLE_TRIAL, &scratch, error);
    if (!source) {
        return FALSE;
    }
    fl_html_chart(t->html, "timeline", "What happened to each machine, and to the partitions meanwhile",
                  fl_chart_timeline(source, moment, t->comparison->duration_s));
    return fl_db_ok(source, error);
}

static void add_story(fl_html *html, const fl_story *story) {
    fl_html_add(html, "<p>%s</p>\n<ol class='story'>\n", story->subject->str);
    for (guint i = 0; i < story->lines->len; i++) {
        const fl_story_line *line = &g_array_index(story->lines, fl_story_line, i);
        fl_html_add(html, "<li%s><time>%s</time> <span>%s</span></li>\n",
                    line->importance == FL_CRUX ? " class=crux" : "", line->when, line->text->str);
    }
    fl_html_add(html, "</ol>\n");
}

static gboolean add_fates(const teller *t, const fl_stored_incident *incident, const fl_story *story, GError **error) {
    g_autoptr(GArray) fates = fl_fates(t->results, incident, story->from_s, incident->end_s, error);
    if (!fates) {
        return FALSE;
    }
    static const char *const headings[] = {"", "Records lost", "Outage lasted", "Unavailable, a partition"};
    fl_grid *grid = fl_grid_new(G_N_ELEMENTS(headings));
    for (int column = 0; column < grid->columns; column++) {
        fl_grid_add(grid, headings[column], "");
    }
    for (int policy = 0, next = 0; policy < t->comparison->policy_count && next < (int)fates->len; policy++) {
        const fl_fate *fate = &g_array_index(fates, fl_fate, next);
        const fl_candidate *own = &t->comparison->policies[policy];
        if (g_str_equal(fate->policy, own->name)) {
            fl_grid_add_policy(grid, t->comparison, policy);
            fl_grid_add(grid, fl_say_whole(fate->lost).text, fate->changes_faults ? "(its faults differ)" : "");
            fl_grid_add(grid, fl_say_time(fate->length_s).text, "");
            fl_grid_add(grid, fl_say_time(fate->unwritable_s / (double)own->partitions).text, "");
            next++;
        }
    }
    fl_html_add(t->html, "<p class='caption'>What the same faults cost under %s</p>\n",
                (int)fates->len < t->comparison->policy_count ? "some of the policies" : "each policy");
    fl_html_grid(t->html, grid);
    return TRUE;
}

static gboolean add_incident(const teller *t, const char *title, const fl_stored_incident *incident, GError **error) {
    g_autoptr(fl_story) story = fl_story_tell(t->results, incident, error);
    if (!story) {
        return FALSE;
    }
    gboolean several = t->comparison->policy_count > 1;
    fl_html_add(t->html, "<h3>%s%s%s%s</h3>\n<p class='summary'>%s</p>\n", title, several ? ", under '" : "",
                several ? incident->policy : "", several ? "'" : "", story->summary->str);
    fl_html_paragraph(t->html, "caveats", fl_say_how_steered(t->results.db, incident->trial));
    if (several && !add_fates(t, incident, story, error)) {
        return FALSE;
    }
    add_story(t->html, story);
    fl_html_add(t->html, "<p class='note'>This is incident %s of the results file.</p>\n",
                fl_say("%" G_GINT64_FORMAT, incident->id).text);
    return add_timeline(t, (fl_moment){incident->policy, incident->trial, incident->start_s, incident->end_s, FALSE},
                        error);
}

/* A script is worth seeing even if it did no harm. */
static gboolean add_quiet_run(const teller *t, GError **error) {
    fl_html_add(t->html, "<p>No partition was ever unavailable, and no record was lost.</p>\n");
    return t->comparison->recurring_faults || fl_db_integer(t->results.db, 0, "SELECT count(*) FROM faults") == 0 ||
           add_timeline(t, (fl_moment){.policy = t->comparison->policies[0].name, .whole_trial = TRUE}, error);
}

static const char *title_of(const teller *t, const fl_stored_incident *incident, gboolean exact) {
    if (t->comparison->weighted || incident->trial >= FL_FIRST_EPISODE) {
        return incident->lost ? "The disaster that counts for most" : "The outage that counts for most";
    }
    if (t->comparison->episodes) {
        return incident->lost ? "The largest loss in the whole trials" : "The worst outage in the whole trials";
    }
    if (!exact) {
        return incident->lost ? "The largest loss in the worst trials" : "The worst outage in the worst trials";
    }
    return incident->lost ? "The largest loss" : "The worst outage";
}

static gboolean add_all(const teller *t, int likeliest, GError **error) {
    gboolean exact;
    fl_incident_search search = {.trial = -1, .count = 1};
    g_autoptr(GPtrArray) worst = fl_worst_incidents(t->results, search, &exact, error);
    if (!worst || worst->len == 0) {
        return worst && add_quiet_run(t, error);
    }
    const fl_stored_incident *first = worst->pdata[0];
    if (!add_incident(t, title_of(t, first, exact), first, error)) {
        return FALSE;
    }
    /* The reader's own policy comes next; or, after its disaster, the worst that its trials met unsteered. Of two, the
     * second is the worst outage. */
    search.policy = t->comparison->policies[likeliest].name;
    gboolean is_own = g_str_equal(first->policy, search.policy);
    search.whole_trials = is_own && first->trial >= FL_FIRST_EPISODE;
    search.count = is_own && !search.whole_trials ? 2 : 1;
    g_autoptr(GPtrArray) own = fl_worst_incidents(t->results, search, &exact, error);
    if (!own || own->len < search.count) {
        return own != NULL;
    }
    const fl_stored_incident *next = own->pdata[own->len - 1];
    return search.count == 1
               ? add_incident(t, title_of(t, next, exact), next, error)
               : next->unwritable_s <= first->unwritable_s || add_incident(t, "A worse outage", next, error);
}

void fl_html_worst_incidents(fl_html *html, fl_results results, const fl_comparison *comparison, int likeliest) {
    g_autoptr(GError) error = NULL;
    if (!add_all(&(teller){html, results, comparison}, likeliest, &error)) {
        fl_html_add(html, "<p class='note'>No more can be told: %s</p>\n", error->message);
    }
}
