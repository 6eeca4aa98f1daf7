#include "engine/report/report-text.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/table-screen.h"

/* Whole paragraphs in colour are hard to read, so a lead and a state take it for the rest. */
static void add_remark(MsScreen *screen, const MsBlock *block)
{
    gsize marked_length = block->is_headline || !block->lead ? strlen(block->text) : 0;
    g_autoptr(GString) marked = g_string_new(block->lead);
    g_autofree char *rest = NULL;

    marked_length = block->state_length > 0 ? block->state_length : marked_length;
    ms_join(marked, ": ", "");
    g_string_append_len(marked, block->text, (gssize)marked_length);
    rest = g_strjoin(" ", block->text + marked_length, block->advice, NULL);
    ms_screen_add(screen,
                  (MsParagraph){.marked = marked->str, rest, block->tone, block->is_headline});
}

/* `is_apart` says whether the block before wants a gap after it. */
static void add_block(MsScreen *screen, const MsBlock *block, gboolean *is_apart)
{
    if (*is_apart || block->table || block->kind == MS_BLOCK_HEADING)
        ms_screen_add_gap(screen);
    *is_apart = block->table != NULL;
    if (block->table)
        ms_screen_add_table(screen, block->table, 0);
    else if (block->kind == MS_BLOCK_REMARK)
        add_remark(screen, block);
    else if (block->kind == MS_BLOCK_HEADING)
        ms_screen_add_heading(screen, block->text);
    else
        ms_screen_add_text(screen, block->text);
}

static void add_section(MsScreen *screen, const GArray *blocks)
{
    gboolean is_apart = TRUE;

    MS_EACH (MsBlock, block, blocks)
        if (block->kind != MS_BLOCK_DETAILS && !block->is_headline)
            add_block(screen, block, &is_apart);
}

/* The gravest last. */
static void add_headlines(MsScreen *screen, const GArray *blocks)
{
    gboolean is_apart = TRUE;

    for (MsTone tone = 0; tone < MS_N_TONES; tone++)
        MS_EACH (MsBlock, block, blocks)
            if (block->is_headline && block->tone == tone)
                add_block(screen, block, &is_apart);
}

void ms_screen_add_report(MsScreen *screen, const MsReport *report)
{
    add_section(screen, report->sections[MS_SECTION_FIGURES]);
    add_section(screen, report->sections[MS_SECTION_NOTES]);
    add_section(screen, report->sections[MS_SECTION_VERDICT]);
    add_headlines(screen, report->sections[MS_SECTION_VERDICT]);
}
