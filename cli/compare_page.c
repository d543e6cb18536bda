#include "cli/compare_page.h"

#include "analysis/compare/consumers.h"
#include "analysis/compare/decision.h"
#include "analysis/compare/disasters.h"
#include "analysis/compare/drivers.h"
#include "analysis/compare/notes.h"
#include "analysis/compare/service.h"
#include "analysis/compare/verdict.h"
#include "cli/command.h"
#include "cli/text.h"
#include "cli/text_grid.h"

enum { PAGE_WIDTH = 100, SHARES_SHOWN = 5, CONSUMER_ROWS = 16 };

typedef struct {
    FILE *out;
    const fl_comparison *comparison;
    fl_marks marks;
} printer;

static void print_text(printer *p, const char *lead, const char *text) {
    fputs(lead, p->out);
    fl_print_wrapped(p->out, fl_text_width(lead), text, PAGE_WIDTH);
}

/* Takes `text`, and prints it after a blank line unless it is NULL. */
static void print_paragraph(printer *p, char *text) {
    if (text) {
        fputc('\n', p->out);
        print_text(p, "", text);
    }
    g_free(text);
}

/* Likewise. */
static void print_paragraphs(printer *p, const char *lead, char **texts) {
    fputs(*texts ? "\n" : "", p->out);
    for (char **text = texts; *text; text++) {
        print_text(p, lead, *text);
    }
    g_strfreev(texts);
}

/* Takes `grid`. Returns whether it was printed, which one that is too wide is only if it `must` be. */
static gboolean print_grid(printer *p, fl_grid *grid, gboolean must) {
    gboolean printed = fl_print_grid(p->out, grid, FALSE, PAGE_WIDTH) ||
                       fl_print_grid(p->out, grid, TRUE, must ? G_MAXINT : PAGE_WIDTH);
    p->marks |= printed ? grid->marks : 0;
    fl_grid_free(grid);
    return printed;
}

static void print_ground(printer *p, const fl_ground *ground) {
    static const char *const colours[FL_FINDING_COUNT] = {[FL_FINDING_SAME] = "2",
                                                          [FL_FINDING_CLOSE] = "2",
                                                          [FL_FINDING_UNCLEAR] = "33",
                                                          [FL_FINDING_LOWER] = "1;34",
                                                          [FL_FINDING_HIGHER] = "1;31"};
    if (fl_wants_colour(p->out)) {
        fprintf(p->out, "  \033[%sm%-8s\033[0m", colours[ground->finding], ground->word);
    } else {
        fprintf(p->out, "  %-8s", ground->word);
    }
    fl_print_wrapped(p->out, 10, ground->text, PAGE_WIDTH);
}

/* The headline then says it all. */
static gboolean is_all_same(const fl_verdict *verdict) {
    guint same = 0;
    while (same < verdict->grounds->len &&
           g_array_index(verdict->grounds, fl_ground, same).finding == FL_FINDING_SAME) {
        same++;
    }
    return same == verdict->grounds->len;
}

static void print_verdict(printer *p, int policy, int group, gboolean first) {
    gboolean explained = p->comparison->policy_count <= FL_FEW_POLICIES ||
                         p->comparison->worlds[p->comparison->policies[policy].world].size <= 2;
    g_auto(fl_verdict) verdict = fl_verdict_of(p->comparison, policy, group);
    fputs(explained || first ? "\n" : "", p->out);
    print_text(p, "", verdict.headline);
    for (guint i = 0; !is_all_same(&verdict) && i < verdict.grounds->len; i++) {
        const fl_ground *ground = &g_array_index(verdict.grounds, fl_ground, i);
        if (explained || ground->needed) {
            print_ground(p, ground);
        }
    }
    if (verdict.exchange) {
        print_text(p, "  ", verdict.exchange);
    }
}

static void print_world(printer *p, int world, int group, gboolean brief) {
    const fl_comparison *comparison = p->comparison;
    if (comparison->world_count > 1 && comparison->worlds[world].size > 1) {
        print_paragraph(p, g_strdup_printf("-- With %s", comparison->worlds[world].name));
    }
    for (int policy = 0, printed = 0; policy < comparison->policy_count; policy++) {
        if (comparison->policies[policy].world == world && fl_has_verdict(comparison, policy)) {
            print_verdict(p, policy, group, printed++ == 0);
        }
    }
    if (group == FL_WHOLE_CLUSTER) {
        /* Between two policies it adds little to the verdict. */
        gboolean telling = comparison->worlds[world].size > 2 || (!brief && comparison->world_count == 1);
        print_paragraph(p, telling ? fl_note_frontier(comparison, world) : NULL);
        print_paragraphs(p, "", fl_note_leaders(comparison, world));
    }
}

static void print_figures(printer *p, int group) {
    fputc('\n', p->out);
    if (p->comparison->policy_count > FL_FEW_POLICIES ||
        !print_grid(p, fl_grid_side_by_side(p->comparison, group), FALSE)) {
        print_grid(p, fl_grid_listed(p->comparison, group), TRUE);
    }
}

static char *say_drivers(const fl_page *page) {
    g_auto(GStrv) drivers = fl_say_drivers(page->topics, 0);
    g_autofree char *sentences = g_strjoinv(" ", drivers);
    if (!*drivers || page->comparison->policy_count == 1) {
        return *drivers ? g_steal_pointer(&sentences) : NULL;
    }
    return g_strdup_printf("Under %s: %s", page->comparison->policies[0].label, sentences);
}

static void print_group(printer *p, const fl_page *page, int group) {
    const fl_tails *tails = page->tails;
    const fl_comparison *comparison = p->comparison;
    if (group != FL_WHOLE_CLUSTER) {
        print_paragraph(p, g_strdup_printf("== Group '%s'", comparison->groups[group]));
    }
    print_figures(p, group);
    if ((group == FL_WHOLE_CLUSTER || !page->brief) && fl_decades_of_loss(comparison, group) > 0) {
        fputc('\n', p->out);
        if (!print_grid(p, fl_disasters_grid(comparison, group, FALSE), FALSE)) {
            print_grid(p, fl_disasters_grid(comparison, group, TRUE), TRUE);
        }
    }
    print_paragraph(p, group == FL_WHOLE_CLUSTER ? fl_note_worlds(comparison) : NULL);
    for (int world = 0; world < comparison->world_count; world++) {
        print_world(p, world, group, page->brief);
    }
    if (group == FL_WHOLE_CLUSTER) {
        if (comparison->policy_count > 2 && fl_has_frontier(comparison) && fl_has_ranges(comparison) &&
            page->requirements.count == 0) {
            print_paragraph(p, fl_say_decision(comparison));
        }
        print_paragraph(p, say_drivers(page));
        print_paragraphs(p, "Caveat: ", fl_note_caveats(comparison));
    }
    if (tails) {
        print_paragraph(p, fl_tails_title(tails));
        print_grid(p, fl_tails_grid(tails, group), TRUE);
    }
}

/* Returns whether there is anything more to print. */
static gboolean print_scope(printer *p) {
    g_autofree char *scope = fl_note_scope(p->comparison);
    g_autofree char *title = g_strconcat(p->comparison->scenario_path, ": ", scope, NULL);
    g_autofree char *partial = fl_note_partial(p->comparison);
    print_text(p, "", title);
    if (partial) {
        print_text(p, "", partial);
    }
    return p->comparison->trials > 0;
}

static void print_largest_shares(printer *p, const fl_shares *shares) {
    if (!fl_shares_differ(shares)) {
        return;
    }
    const char *by = fl_dimension_names[shares->dimension];
    if (p->comparison->policy_count > FL_FEW_POLICIES) {
        print_paragraph(p, g_strdup_printf("--by %s breaks each policy down by %s.", by, by));
    } else {
        print_paragraph(p,
                        g_strdup_printf("By %s, with each one's share of the total; --by %s lists them all", by, by));
        print_grid(p, fl_shares_grid(shares, SHARES_SHOWN), TRUE);
    }
}

static void print_applications(printer *p, int rows) {
    const fl_comparison *comparison = p->comparison;
    if (!fl_has_applications(comparison)) {
        return;
    }
    print_paragraph(p, comparison->consumer_count == 1
                           ? g_strdup_printf("== Applications: the consumer group '%s'", comparison->consumers[0])
                           : g_strdup("== Applications"));
    fputc('\n', p->out);
    if (comparison->policy_count > FL_FEW_POLICIES || !print_grid(p, fl_applications_side_by_side(comparison), FALSE)) {
        print_grid(p, fl_applications_listed(comparison), TRUE);
    }
    print_paragraph(p, fl_note_applications(comparison));
    fl_grid *worst = fl_worst_consumers_grid(comparison, rows);
    if (worst) {
        print_paragraph(p, fl_worst_consumers_title(comparison, worst));
        print_grid(p, worst, TRUE);
    }
}

void fl_print_page(FILE *out, const fl_page *page) {
    printer p = {.out = out, .comparison = page->comparison};
    if (!print_scope(&p)) {
        return;
    }
    print_group(&p, page, FL_WHOLE_CLUSTER);
    if (!page->brief) {
        print_largest_shares(&p, page->causes);
        print_largest_shares(&p, page->topics);
    }
    for (int group = 0; group < p.comparison->group_count; group++) {
        print_group(&p, page, group);
    }
    print_applications(&p, page->brief ? CONSUMER_ROWS / 2 : CONSUMER_ROWS);
    print_paragraphs(&p, "", fl_note_footnotes(p.comparison, p.marks));
    if (page->requirements.count > 0) {
        print_paragraph(&p, g_strdup("== Requirements"));
        print_grid(&p, fl_requirements_grid(p.comparison, page->requirements), TRUE);
        for (int i = 0; i < page->requirements.count; i++) {
            const fl_requirement *level = &page->requirements.items[i];
            if (fl_misses_of(p.comparison, level)) {
                print_paragraph(&p, fl_say_requirement(p.comparison, level));
                print_grid(&p, fl_service_grid(p.comparison, level), TRUE);
            }
        }
        print_paragraphs(&p, "", fl_requirements_advice(p.comparison, page->requirements));
    }
}

void fl_print_change(FILE *out, const fl_comparison *change) {
    printer p = {.out = out, .comparison = change};
    print_text(&p, "", change->scenario_path);
    for (int group = FL_WHOLE_CLUSTER; group < change->group_count; group++) {
        if (group != FL_WHOLE_CLUSTER) {
            print_paragraph(&p, g_strdup_printf("== Group '%s'", change->groups[group]));
        }
        print_figures(&p, group);
        for (int policy = 0; policy < change->policy_count; policy++) {
            if (fl_has_verdict(change, policy)) {
                print_verdict(&p, policy, group, TRUE);
            }
        }
    }
    print_applications(&p, CONSUMER_ROWS);
    print_paragraphs(&p, "Caveat: ", g_strdupv(change->caveats));
    print_paragraphs(&p, "", fl_note_footnotes(change, p.marks));
}

void fl_print_shares(FILE *out, const fl_shares *shares) {
    printer p = {.out = out, .comparison = shares->comparison};
    if (print_scope(&p)) {
        fputc('\n', out);
        print_grid(&p, fl_shares_grid(shares, G_MAXINT), TRUE);
        print_paragraphs(&p, "Caveat: ", fl_note_caveats(p.comparison));
        print_paragraphs(&p, "", fl_note_footnotes(p.comparison, p.marks));
    }
}
