#include "engine/report/card-parts.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/gauges.h"
#include "engine/report/headline.h"

#include <glib/gi18n.h>

#define MOST_OF_SUITE_RUN 4
#define MOST_GROUPS 4
#define MOST_OF_LONE_RUN 8
#define MOST_WITH_GAUGES 2

typedef struct {
    const MsAssessment *assessment;
    GPtrArray *groups; /* MsTable */
    GPtrArray *told;   /* the runs that have had their say */
} Builder;

/* Takes both. */
static void add_group(Builder *builder, char *title, MsTable *group)
{
    g_free(group->title);
    group->title = title;
    if (group->rows->len > 0 && builder->groups->len < MOST_GROUPS)
        g_ptr_array_add(builder->groups, group);
    else
        ms_table_free(group);
}

/* Only the number is in large type. */
static void mark_small_print(MsCell *cell)
{
    cell->margin_start = strchr(cell->text, ' ') ? strcspn(cell->text, " ") + 1 : 0;
}

/* Failing that, the first variant of it, such as that of one core or of one kind of core. */
static const MsKeyFigure *find_figure(const MsAssessment *assessment, const char *key, int device)
{
    const MsKeyFigure *exact = ms_assessment_find_figure(assessment, key, device);

    MS_EACH (MsKeyFigure, figure, assessment->figures)
        if (!exact && figure->device == device && g_str_has_prefix(figure->key, key))
            return figure;
    return exact;
}

/* `figure` may be NULL. */
static void add_figure(Builder *builder, MsTable *group, const MsMainFigure *key,
                       const MsKeyFigure *figure)
{
    g_autofree char *text = NULL, *detail = NULL;
    gboolean is_exact = figure && g_str_equal(figure->key, key->key);
    gboolean is_of_all_cores =
        is_exact && key->part == MS_PART_RAM && figure->better == MS_BETTER_HIGHER;
    MsCell *cell;

    if (!figure)
        return;
    text = ms_key_figure_describe(figure);
    detail = ms_key_figure_describe_aside(figure);
    ms_table_add_row(group);
    ms_table_add(group, is_exact ? _(key->name) : figure->title);
    cell = ms_table_add_detailed(group, text, !*detail && is_of_all_cores ? _("all cores") : detail,
                                 NULL);
    cell->tone = figure->odd_percent != 0 ? MS_TONE_WARNING : MS_TONE_PLAIN;
    mark_small_print(cell);
    g_ptr_array_add(builder->told, (gpointer)figure->run);
}

static void add_ram(Builder *builder)
{
    MsTable *group = ms_table_new(1);

    for (const MsMainFigure *key = ms_main_figures; key->part == MS_PART_RAM; key++)
        add_figure(builder, group, key, find_figure(builder->assessment, key->key, -1));
    add_group(builder, g_strdup(_("RAM")), group);
}

static gboolean is_worse(const MsKeyFigure *figure, const MsKeyFigure *other)
{
    return figure->better == MS_BETTER_LOWER ? figure->value > other->value
                                             : figure->value < other->value;
}

/* `gpus` are the MsPartStates of one model. Each figure is that of the slowest. */
static void add_like_gpus(Builder *builder, const GPtrArray *gpus)
{
    const char *name = ((const MsPartState *)gpus->pdata[0])->device->name;
    MsTable *group = ms_table_new(1);

    for (const MsMainFigure *key = ms_main_figures; key->key; key++) {
        const MsKeyFigure *worst = NULL;

        if (key->part == MS_PART_RAM)
            continue;
        MS_EACH_IN (const MsPartState, gpu, gpus) {
            const MsKeyFigure *figure = find_figure(builder->assessment, key->key, gpu->index);

            if (figure && (!worst || is_worse(figure, worst)))
                worst = figure;
        }
        add_figure(builder, group, key, worst);
    }
    name = name ? name : _("GPU");
    add_group(builder,
              gpus->len > 1 ? g_strdup_printf(_("The slowest of %u × %s"), gpus->len, name)
                            : g_strdup(name),
              group);
}

static void add_gpus(Builder *builder)
{
    g_autoptr(GPtrArray) gpus = ms_assessment_list_gpus(builder->assessment);

    MS_EACH_IN (const MsPartState, gpu, gpus) {
        g_autoptr(GPtrArray) alike = g_ptr_array_new();

        MS_EACH_IN (MsPartState, other, gpus)
            if (g_strcmp0(other->device->name, gpu->device->name) == 0)
                g_ptr_array_add(alike, other);
        if (alike->pdata[0] == gpu)
            add_like_gpus(builder, alike);
    }
}

char *ms_postcard_name_run(const MsRun *run)
{
    return ms_run_is_imported(run) ? g_strdup(_("Another tool’s result")) : ms_run_title(run);
}

/* By its test alone, unless the result has that twice. */
static char *name_among(const MsResult *result, const MsRun *run)
{
    guint count = 0;

    MS_EACH_IN (const MsRun, other, result->runs)
        count += g_str_equal(other->test, run->test);
    return count == 1 && ms_run_find_test(run) ? g_strdup(_(ms_run_find_test(run)->title))
                                               : ms_postcard_name_run(run);
}

/* A lone run is named by the card's title. */
static void add_run(Builder *builder, const MsRun *run)
{
    gboolean is_alone = !builder->assessment->result.name;
    g_autoptr(MsAssessment) own = ms_assess_run(run);
    MsTable *group = ms_tabulate_headline(own);

    for (guint i = MIN(run->summary->figures->len, group->rows->len); !is_alone && i-- > 0;)
        if (g_array_index(run->summary->figures, MsSummaryFigure, i).is_aside)
            g_ptr_array_remove_index(group->rows, i);
    g_ptr_array_set_size(
        group->rows, (int)MIN(group->rows->len, is_alone ? MOST_OF_LONE_RUN : MOST_OF_SUITE_RUN));
    MS_EACH_IN (GArray, row, group->rows)
        mark_small_print(&g_array_index(row, MsCell, 1));
    add_group(builder,
              is_alone ? g_strdup(_("Figures")) : name_among(&builder->assessment->result, run),
              group);
}

gboolean ms_postcard_shows_gauges(const MsAssessment *assessment)
{
    return assessment->figures->len == 0 && assessment->verdicts->len <= MOST_WITH_GAUGES;
}

static void add_gauges(Builder *builder, const MsTestVerdict *verdict)
{
    MsTable *group = ms_tabulate_gauges(verdict->run);

    g_ptr_array_set_size(group->rows, (int)MIN(group->rows->len, MOST_OF_LONE_RUN));
    add_group(builder, g_strdup(verdict->part->name), group);
}

GPtrArray *ms_postcard_tabulate_figures(const MsAssessment *assessment)
{
    const MsResult *result = &assessment->result;
    g_autoptr(GPtrArray) told = g_ptr_array_new();
    Builder builder = {assessment, ms_tables_new(), told};

    g_ptr_array_extend(told, result->overview, NULL, NULL);
    if (result->name) {
        add_ram(&builder);
        add_gpus(&builder);
    }
    MS_EACH_IN (const MsRun, run, result->runs)
        if (builder.groups->len < MOST_GROUPS && !g_ptr_array_find(told, run, NULL))
            add_run(&builder, run);
    if (ms_postcard_shows_gauges(assessment))
        MS_EACH (MsTestVerdict, verdict, assessment->verdicts)
            add_gauges(&builder, verdict);
    return builder.groups;
}
