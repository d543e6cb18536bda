#include "cli/compare_page.h"

#include "analysis/compare/notes.h"
#include "analysis/compare/verdict.h"
#include "cli/command.h"
#include "cli/text.h"
#include "cli/text_grid.h"

enum { PAGE_WIDTH = 100, SHARES_SHOWN = 5 };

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
        fprintf(p->out, "  \033[%sm%-8s\033[0m", colours[ground->finding], fl_ground_words[ground->finding]);
    } else {
        fprintf(p->out, "  %-8s", fl_ground_words[ground->finding]);
    }
    fl_print_wrapped(p->out, 10, ground->text, PAGE_WIDTH);
}

static void print_verdicts(printer *p, int group) {
    gboolean explained = p->comparison->policy_count <= FL_FEW_POLICIES;
    int first = p->comparison->policy_count > 1;
    for (int policy = first; policy < p->comparison->policy_count; policy++) {
        g_auto(fl_verdict) verdict = fl_verdict_of(p->comparison, policy, group);
        fputs(explained || policy == first ? "\n" : "", p->out);
        print_text(p, "", verdict.headline);
        for (guint i = 0; explained && i < verdict.grounds->len; i++) {
            print_ground(p, &g_array_index(verdict.grounds, fl_ground, i));
        }
        if (verdict.exchange) {
            print_text(p, "  ", verdict.exchange);
        }
    }
}

static void print_group(printer *p, const fl_page *page, int group) {
    const fl_tails *tails = page->tails;
    const fl_comparison *comparison = p->comparison;
    if (group != FL_WHOLE_CLUSTER) {
        print_paragraph(p, g_strdup_printf("== Group '%s'", comparison->groups[group]));
    }
    fputc('\n', p->out);
    if (comparison->policy_count > FL_FEW_POLICIES || !print_grid(p, fl_grid_side_by_side(comparison, group), FALSE)) {
        print_grid(p, fl_grid_listed(comparison, group), TRUE);
    }
    print_verdicts(p, group);
    if (group == FL_WHOLE_CLUSTER) {
        /* Between two policies it adds little to the verdict. */
        print_paragraph(p, !page->brief || comparison->policy_count > 2 ? fl_note_frontier(comparison) : NULL);
        print_paragraphs(p, "", fl_note_leaders(comparison));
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
    if (!shares || !fl_shares_differ(shares)) {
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

void fl_print_page(FILE *out, const fl_page *page) {
    printer p = {.out = out, .comparison = page->comparison};
    if (!print_scope(&p)) {
        return;
    }
    print_group(&p, page, FL_WHOLE_CLUSTER);
    print_largest_shares(&p, page->causes);
    print_largest_shares(&p, page->topics);
    for (int group = 0; group < p.comparison->group_count; group++) {
        print_group(&p, page, group);
    }
    print_paragraphs(&p, "", fl_note_footnotes(p.comparison, p.marks));
    if (page->requirements.count > 0) {
        print_paragraph(&p, g_strdup("== Requirements"));
        print_grid(&p, fl_requirements_grid(p.comparison, page->requirements), TRUE);
        print_paragraphs(&p, "", fl_requirements_advice(p.comparison, page->requirements));
    }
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
