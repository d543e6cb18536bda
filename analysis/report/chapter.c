#include "analysis/report/chapter.h"

static void clear_block(void *data) {
    fl_block *block = data;
    g_free(block->text);
    g_clear_pointer(&block->grid, fl_grid_free);
}

fl_chapter *fl_chapter_new(const char *id, const char *title) {
    fl_chapter *chapter = g_new(fl_chapter, 1);
    *chapter = (fl_chapter){id, title, g_array_new(FALSE, FALSE, sizeof(fl_block))};
    g_array_set_clear_func(chapter->blocks, clear_block);
    return chapter;
}

void fl_chapter_free(fl_chapter *chapter) {
    g_array_unref(chapter->blocks);
    g_free(chapter);
}

void fl_chapter_say(fl_chapter *chapter, fl_block_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const fl_block block = {.kind = kind, .text = g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(chapter->blocks, block);
}

fl_grid *fl_chapter_grid(fl_chapter *chapter, int name_columns, const char *const *headings) {
    const fl_block block = {.kind = FL_BLOCK_GRID, .grid = fl_grid_new((int)g_strv_length((char **)headings))};
    block.grid->name_columns = name_columns;
    for (; *headings; headings++) {
        g_auto(GStrv) lines = g_strsplit(*headings, "\n", 2);
        fl_grid_add(block.grid, lines[0] ? lines[0] : "", lines[0] && lines[1] ? lines[1] : "");
    }
    g_array_append_val(chapter->blocks, block);
    return block.grid;
}

static fl_grid *copy_of(const fl_grid *grid) {
    fl_grid *copy = fl_grid_new(grid->columns);
    copy->name_columns = grid->name_columns;
    for (guint cell = 0; cell < grid->texts->len; cell++) {
        fl_grid_add(copy, grid->texts->pdata[cell], grid->remarks->pdata[cell]);
    }
    return copy;
}

void fl_html_chapter(fl_html *html, const fl_chapter *chapter) {
    if (!chapter) {
        return;
    }
    fl_html_section(html, chapter->id, chapter->title);
    for (guint i = 0; i < chapter->blocks->len; i++) {
        const fl_block *block = &g_array_index(chapter->blocks, fl_block, i);
        if (block->kind == FL_BLOCK_GRID) {
            fl_html_grid(html, copy_of(block->grid));
        } else if (block->kind == FL_BLOCK_HEADLINE) {
            fl_html_add(html, "<p><strong>%s</strong></p>\n", block->text);
        } else if (block->kind == FL_BLOCK_HEADING) {
            fl_html_add(html, "<h3>%s</h3>\n", block->text);
        } else {
            fl_html_paragraph(html, block->kind == FL_BLOCK_NOTE ? "note" : "", g_strdup(block->text));
        }
    }
}
