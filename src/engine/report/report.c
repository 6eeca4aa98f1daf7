#include "engine/report/report.h"

#include "engine/base/text.h"

#include <glib/gi18n.h>

static void clear_block(gpointer data)
{
    MsBlock *block = data;

    g_free(block->text);
    g_free(block->lead);
    g_free(block->advice);
    g_clear_pointer(&block->table, ms_table_free);
    g_clear_pointer(&block->runs, g_ptr_array_unref);
    g_clear_pointer(&block->earlier, g_ptr_array_unref);
    g_clear_pointer(&block->spreads, g_ptr_array_unref);
}

MsReport *ms_report_new(const char *title, const char *subtitle)
{
    MsReport *report = g_new0(MsReport, 1);

    report->title = g_strdup(title);
    report->subtitle = g_strdup(subtitle);
    for (MsSection section = 0; section < MS_N_SECTIONS; section++) {
        report->sections[section] = g_array_new(FALSE, FALSE, sizeof(MsBlock));
        g_array_set_clear_func(report->sections[section], clear_block);
    }
    return report;
}

void ms_report_free(MsReport *report)
{
    for (MsSection section = 0; section < MS_N_SECTIONS; section++)
        g_array_unref(report->sections[section]);
    g_free(report->title);
    g_free(report->subtitle);
    g_clear_pointer(&report->rankings, g_ptr_array_unref);
    g_free(report);
}

const char *ms_section_title(MsSection section)
{
    static const char *const titles[MS_N_SECTIONS] = {
        [MS_SECTION_SIDE_BY_SIDE] = N_("Side by side"),
        [MS_SECTION_MACHINE] = N_("Machine"),
        [MS_SECTION_FIGURES] = N_("Figures"),
        [MS_SECTION_PLOTS] = N_("Plots"),
        [MS_SECTION_NOTES] = N_("Notes"),
        [MS_SECTION_METHOD] = N_("Method"),
    };

    return titles[section] ? _(titles[section]) : NULL;
}

static void add_block(MsReport *report, MsSection section, MsBlock block)
{
    g_array_append_val(report->sections[section], block);
}

static char *copy_unless_empty(const char *text)
{
    return text && *text ? g_strdup(text) : NULL;
}

void ms_report_add_heading(MsReport *report, MsSection section, const char *text)
{
    if (text && *text)
        add_block(report, section, (MsBlock){MS_BLOCK_HEADING, .text = ms_one_line(text)});
}

void ms_report_add_text(MsReport *report, MsSection section, const char *text)
{
    if (text && *text)
        add_block(report, section, (MsBlock){MS_BLOCK_TEXT, .text = g_strdup(text)});
}

void ms_report_add_remark(MsReport *report, MsSection section, MsTone tone, const char *lead,
                          const char *text, const char *advice)
{
    if (text && *text)
        add_block(report, section,
                  (MsBlock){MS_BLOCK_REMARK, .text = g_strdup(text), .tone = tone,
                            .lead = copy_unless_empty(lead), .advice = copy_unless_empty(advice)});
}

void ms_report_add_headline(MsReport *report, MsTone tone, const char *lead, const char *text,
                            const char *advice)
{
    ms_report_add_remark(report, MS_SECTION_VERDICT, tone, lead, text, advice);
    if (text && *text)
        ms_report_last_block(report, MS_SECTION_VERDICT)->is_headline = TRUE;
}

gboolean ms_report_leads_with_headline(const MsReport *report)
{
    const GArray *verdict = report->sections[MS_SECTION_VERDICT];

    return verdict->len > 0 && g_array_index(verdict, MsBlock, 0).is_headline;
}

MsBlock *ms_report_last_block(MsReport *report, MsSection section)
{
    return &g_array_index(report->sections[section], MsBlock, report->sections[section]->len - 1);
}

void ms_report_take_table(MsReport *report, MsSection section, MsTable *table)
{
    add_block(report, section, (MsBlock){MS_BLOCK_TABLE, .table = table});
}

void ms_report_take_facts(MsReport *report, MsSection section, MsTable *table)
{
    add_block(report, section, (MsBlock){MS_BLOCK_FACTS, .table = table});
}

void ms_report_take_details(MsReport *report, MsSection section, const char *summary,
                            MsTable *table)
{
    add_block(report, section,
              (MsBlock){MS_BLOCK_DETAILS, .text = g_strdup(summary), .table = table});
}

void ms_report_add_plots(MsReport *report, const GPtrArray *runs)
{
    GPtrArray *borrowed = g_ptr_array_new();

    g_ptr_array_extend(borrowed, (GPtrArray *)runs, NULL, NULL);
    add_block(report, MS_SECTION_PLOTS, (MsBlock){MS_BLOCK_PLOTS, .runs = borrowed});
}

void ms_report_add_change_plots(MsReport *report, const GPtrArray *runs, const GPtrArray *baselines)
{
    MsBlock block = {MS_BLOCK_PLOTS, .runs = g_ptr_array_new(), .earlier = g_ptr_array_new()};

    for (guint i = 0; i < runs->len; i++) {
        g_ptr_array_add(block.runs, runs->pdata[i]);
        if (g_ptr_array_find((GPtrArray *)baselines, runs->pdata[i], NULL))
            g_ptr_array_add(block.earlier, runs->pdata[i]);
    }
    add_block(report, MS_SECTION_PLOTS, block);
}

void ms_report_take_spreads(MsReport *report, GPtrArray *spreads)
{
    add_block(report, MS_SECTION_PLOTS, (MsBlock){MS_BLOCK_SPREADS, .spreads = spreads});
}

void ms_report_move_section(MsReport *report, MsSection from, MsSection to)
{
    gsize count;
    g_autofree MsBlock *blocks = g_array_steal(report->sections[from], &count);

    g_array_prepend_vals(report->sections[to], blocks, (guint)count);
}

void ms_report_take_part(MsReport *report, const char *heading, MsReport *part)
{
    for (MsSection section = 0; section < MS_N_SECTIONS; section++) {
        gsize count;
        g_autofree MsBlock *blocks = g_array_steal(part->sections[section], &count);

        if (count > 0)
            ms_report_add_heading(report, section, heading);
        for (gsize i = 0; i < count; i++) {
            blocks[i].depth++;
            add_block(report, section, blocks[i]);
        }
    }
    ms_report_free(part);
}
