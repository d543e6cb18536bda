/* chapter.h: paragraphs and tables that a terminal and a report both show. Names in them are not yet safe to print. */
#pragma once

#include "analysis/report/html.h"

/* An item starts with its marker, as "1. " or "- ". */
typedef enum {
    FL_BLOCK_HEADLINE,
    FL_BLOCK_HEADING,
    FL_BLOCK_TEXT,
    FL_BLOCK_ITEM,
    FL_BLOCK_NOTE,
    FL_BLOCK_GRID
} fl_block_kind;

typedef struct {
    fl_block_kind kind;
    char *text;
    fl_grid *grid;
} fl_block;

typedef struct {
    const char *id, *title;
    GArray *blocks; /* of fl_block; the first is the headline */
} fl_chapter;

fl_chapter *fl_chapter_new(const char *id, const char *title);
void fl_chapter_free(fl_chapter *chapter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_chapter, fl_chapter_free)

void fl_chapter_say(fl_chapter *chapter, fl_block_kind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Adds a grid with these headings, ended by NULL, for the caller to fill. Its first `name_columns` hold words. */
fl_grid *fl_chapter_grid(fl_chapter *chapter, int name_columns, const char *const *headings);

/* A NULL chapter adds nothing. */
void fl_html_chapter(fl_html *html, const fl_chapter *chapter);
