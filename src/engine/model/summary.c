#include "engine/model/summary.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"

#include <glib/gi18n.h>

#define KEPT_DIGITS 5

static void clear_figure(gpointer data)
{
    MsSummaryFigure *figure = data;

    g_free(figure->key);
    g_free(figure->title);
    g_free(figure->unit);
    g_free(figure->detail);
    g_free(figure->subject);
}

MsSummary *ms_summary_new(void)
{
    MsSummary *summary = g_new0(MsSummary, 1);

    summary->figures = g_array_new(FALSE, FALSE, sizeof(MsSummaryFigure));
    g_array_set_clear_func(summary->figures, clear_figure);
    return summary;
}

MsSummary *ms_summary_copy(const MsSummary *summary)
{
    MsSummary *copy = ms_summary_new();

    g_array_append_vals(copy->figures, summary->figures->data, summary->figures->len);
    for (guint i = 0; i < copy->figures->len; i++) {
        MsSummaryFigure *figure = &g_array_index(copy->figures, MsSummaryFigure, i);

        figure->key = g_strdup(figure->key);
        figure->title = g_strdup(figure->title);
        figure->unit = g_strdup(figure->unit);
        figure->detail = g_strdup(figure->detail);
        figure->subject = g_strdup(figure->subject);
    }
    copy->remark = g_strdup(summary->remark);
    copy->series = summary->series;
    return copy;
}

void ms_summary_free(MsSummary *summary)
{
    g_array_unref(summary->figures);
    g_free(summary->remark);
    g_free(summary);
}

MsSummaryFigure *ms_summary_add(MsSummary *summary, const char *key, const char *title,
                                double value, const char *unit, const char *detail)
{
    MsSummaryFigure figure = {g_strdup(key),
                              g_strdup(title),
                              g_strdup(unit),
                              g_strdup(detail ? detail : ""),
                              ms_round_significant(value, KEPT_DIGITS),
                              .low = value,
                              .high = value,
                              .better = ms_unit_find(unit)->better,
                              .subject = g_strdup(key)};

    g_array_append_val(summary->figures, figure);
    return &g_array_index(summary->figures, MsSummaryFigure, summary->figures->len - 1);
}

MsSummaryFigure *ms_summary_add_point(MsSummary *summary, const char *key, const char *title,
                                      const MsPoint *point, const char *unit, const char *detail)
{
    MsSummaryFigure *figure =
        ms_summary_add(summary, key, title, point->figures[MS_FIGURE_VALUE], unit, detail);

    figure->low = point->low;
    figure->high = point->high;
    figure->margin = point->margin;
    return figure;
}

void ms_summary_remark(MsSummary *summary, const char *format, ...)
{
    g_autofree char *earlier = summary->remark, *sentence = NULL;
    va_list arguments;

    va_start(arguments, format);
    sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    summary->remark = earlier ? g_strjoin(" ", earlier, sentence, NULL) : g_strdup(sentence);
}

const MsSummaryFigure *ms_summary_find(const MsSummary *summary, const char *key)
{
    MS_EACH (MsSummaryFigure, figure, summary->figures)
        if (g_str_equal(figure->key, key))
            return figure;
    return NULL;
}

char *ms_summary_figure_to_text(const MsSummaryFigure *figure)
{
    return g_strjoin(" ", ms_format_with_margin(figure->value, figure->margin, "").text,
                     _(figure->unit), NULL);
}
