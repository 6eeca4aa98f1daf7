#include "ui/models/document.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/compare/comparison.h"
#include "export/file-stem.h"
#include "export/sparing.h"
#include "plot/picture.h"
#include "plot/plot.h"
#include "plot/values.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(MsDocument, ms_document, G_TYPE_OBJECT)

static char *plotted_runs_to_json(gconstpointer self)
{
    return ms_runs_exportable.to_json(((const MsDocument *)self)->runs);
}

static char *plotted_runs_to_csv(gconstpointer self)
{
    return ms_runs_exportable.to_csv(((const MsDocument *)self)->runs);
}

static MsReport *plotted_runs_to_report(gconstpointer self)
{
    return ms_runs_exportable.to_report(((const MsDocument *)self)->runs);
}

static MsPostcard *plotted_runs_to_card(gconstpointer self)
{
    return ms_postcard_of_runs(((const MsDocument *)self)->runs);
}

static void plot_to_screen(gconstpointer self, MsScreen *screen)
{
    g_autofree char *text = ms_plot_to_text(((const MsDocument *)self)->plot);

    ms_screen_add_verbatim(screen, text);
}

static GBytes *plot_to_picture(gconstpointer self, const MsOptions *options, MsPictureFormat format,
                               GError **error)
{
    return ms_picture_render_plot(((const MsDocument *)self)->plot, options, format, error);
}

static const MsExportable plot_exportable = {
    .to_screen = plot_to_screen,
    .to_json = plotted_runs_to_json,
    .to_csv = plotted_runs_to_csv,
    .to_report = plotted_runs_to_report,
    .to_picture = plot_to_picture,
    .to_card = plotted_runs_to_card,
    .is_read_back = TRUE,
};

/* Takes `file_stem`. */
static MsDocument *new_document(const MsExportable *exportable, char *file_stem)
{
    MsDocument *self = g_object_new(MS_TYPE_DOCUMENT, NULL);

    self->exportable = exportable;
    self->file_stem = file_stem;
    return self;
}

MsDocument *ms_document_new_for_runs(const GPtrArray *runs)
{
    MsDocument *self = new_document(&ms_runs_exportable, ms_suggest_file_stem(NULL, runs));

    g_ptr_array_extend_and_steal(self->runs, ms_runs_copy(runs));
    self->subject = self->runs;
    return self;
}

MsDocument *ms_document_new_for_card(const GPtrArray *runs)
{
    MsDocument *self = ms_document_new_for_runs(runs);

    self->exportable = &ms_postcard_exportable;
    self->subject = ms_postcard_of_runs(self->runs);
    self->free_subject = (GDestroyNotify)ms_postcard_free;
    return self;
}

static void take_snapshot(MsDocument *self, const MsPlot *plot)
{
    self->plot = ms_plot_copy(plot);
    self->plot->baseline = self->plot->featured = NULL;
    /* The window shows them beside the plot, but a picture stands alone. */
    self->plot->view.hide_remarks = FALSE;
    for (guint i = 0; i < plot->curves->len; i++) {
        MsCurve *curve = &g_array_index(self->plot->curves, MsCurve, i);
        const MsRun *original = curve->run;
        guint index = 0;

        if (i == 0 || original != ms_plot_curve(plot, i - 1)->run)
            g_ptr_array_add(self->runs, ms_run_copy_alone(original));
        g_ptr_array_find(original->series, curve->series, &index);
        curve->run = self->runs->pdata[self->runs->len - 1];
        curve->series = curve->run->series->pdata[index];
        if (original == plot->featured)
            self->plot->featured = curve->run;
    }
}

MsDocument *ms_document_new_for_plot(const MsPlot *plot)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    MsDocument *self;

    for (guint i = 0; i < plot->curves->len; i++)
        g_ptr_array_add(runs, (gpointer)ms_plot_curve(plot, i)->run);
    self = new_document(&plot_exportable, ms_suggest_file_stem(NULL, runs));
    take_snapshot(self, plot);
    self->subject = self;
    return self;
}

MsDocument *ms_document_new_side_by_side(MsSideBySide *side_by_side)
{
    g_autoptr(GPtrArray) no_runs = g_ptr_array_new();
    MsDocument *self = new_document(
        &ms_side_by_side_exportable,
        ms_suggest_file_stem(side_by_side->has_trials ? "tuning log" : "side by side", no_runs));

    self->subject = ms_side_by_side_ref(side_by_side);
    self->free_subject = (GDestroyNotify)ms_side_by_side_unref;
    return self;
}

static char *name_comparison(GPtrArray *baselines, GPtrArray *runs)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();

    g_ptr_array_extend(all, baselines, NULL, NULL);
    g_ptr_array_extend(all, runs, NULL, NULL);
    return ms_suggest_file_stem("comparison", all);
}

MsDocument *ms_document_new_comparing(GPtrArray *baselines, GPtrArray *runs, GError **error)
{
    g_autoptr(MsDocument) self =
        new_document(&ms_comparison_exportable, name_comparison(baselines, runs));
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);
    MsComparison *comparison = ms_comparison_new(
        baselines, (MsRules){MS_BY_AUTO, .tolerance_percent = MS_USUAL_TOLERANCE_PERCENT});

    self->subject = comparison;
    self->free_subject = (GDestroyNotify)ms_comparison_free;
    self->baselines = baselines;
    self->later_name =
        results->len == 1 ? ms_result_title(results->pdata[0]) : g_strdup(_("The newest results"));
    g_ptr_array_unref(self->runs);
    self->runs = runs;
    ms_comparison_add(comparison, runs, self->later_name);
    if (comparison->pairs->len == 0) {
        g_set_error(error, MS_ERROR, MS_ERROR_USAGE,
                    _("These results have no run in common. Choose a baseline with the same tests "
                      "and options, such as an earlier result of this suite."));
        return NULL;
    }
    ms_document_get_report(self);
    return g_steal_pointer(&self);
}

/* The user typed no path here, so none is to stand even in the data that is exported. */
static void forget_folders(MsNode *node)
{
    g_autofree char *refusal = node->refusal;

    g_free(node->file);
    node->file = g_filename_display_basename(node->path);
    node->refusal = refusal ? ms_without_folders(refusal) : NULL;
}

MsDocument *ms_document_new_for_fleet(const char *folder, const MsOptions *options,
                                      GCancellable *cancellable, GError **error)
{
    g_autofree char *base = g_filename_display_basename(folder);
    g_autofree char *subject =
        g_strconcat(g_str_has_prefix(base, "fleet") ? "" : "fleet ", base, NULL);
    g_autoptr(GPtrArray) no_runs = g_ptr_array_new();
    g_autoptr(MsDocument) self =
        new_document(&ms_fleet_exportable, ms_suggest_file_stem(subject, no_runs));
    MsFleet *fleet;

    self->folder = g_strdup(folder);
    fleet = ms_fleet_load((char *[]){self->folder, NULL}, options, cancellable, error);
    if (!fleet)
        return NULL;
    self->subject = fleet;
    self->free_subject = (GDestroyNotify)ms_fleet_unref;
    if (fleet->nodes->len == 0) {
        g_set_error(
            error, MS_ERROR, MS_ERROR_BAD_FILE,
            _("“%s” holds no results. Choose a folder with a result file from each machine."),
            base);
        return NULL;
    }
    MS_EACH_IN (MsNode, node, fleet->nodes)
        forget_folders(node);
    ms_document_get_report(self);
    return g_steal_pointer(&self);
}

const MsReport *ms_document_get_report(MsDocument *document)
{
    if (!document->report)
        document->report = document->exportable->to_report(document->subject);
    return document->report;
}

static const MsRun *find_run(const GPtrArray *runs, const char *id)
{
    for (guint i = 0; runs && i < runs->len; i++)
        if (g_str_equal(((const MsRun *)runs->pdata[i])->id, id))
            return runs->pdata[i];
    return NULL;
}

const MsRun *ms_document_find_run(MsDocument *document, const char *id)
{
    const MsRun *run = find_run(document->runs, id);

    return run ? run : find_run(document->baselines, id);
}

char *ms_document_to_text(MsDocument *document, const char *format)
{
    return ms_export_to_text(&(MsExport){document->exportable, .subject = document->subject},
                             format, NULL);
}

GBytes *ms_document_to_png(MsDocument *document, const MsOptions *picture_options, GError **error)
{
    return ms_export_to_bytes(
        &(MsExport){document->exportable, document->subject, .picture_options = picture_options},
        "png", error);
}

/* A plot that shows bars keeps them, unless the options say otherwise. */
MsPictureContent ms_document_picture_content(MsDocument *document, const MsOptions *picture_options)
{
    if (document->plot && ms_plot_shows_bars(document->plot) &&
        ms_options_is_default(picture_options, "chart"))
        return MS_SHOWS_BARS;
    if (document->plot && document->plot->curves->len > 0 &&
        ms_plot_curve(document->plot, 0)->series->y_unit &&
        ms_options_is_default(picture_options, "chart"))
        return MS_SHOWS_MAP;
    return ms_export_picture_content(
        &(MsExport){document->exportable, document->subject, .picture_options = picture_options});
}

static gboolean spare_sources(const MsDocument *self, const char *path, GError **error)
{
    if (self->folder && !ms_export_spare_input(path, self->folder, FALSE, error))
        return FALSE;
    return ms_export_spare_sources(path, self->runs, error) &&
           (!self->baselines || ms_export_spare_sources(path, self->baselines, error));
}

gboolean ms_document_save(MsDocument *document, const char *path, const MsOptions *picture_options,
                          GError **error)
{
    return ms_export_check(path, document->exportable, error) &&
           spare_sources(document, path, error) &&
           (!document->exportable->is_read_back ||
            ms_export_check_worth(path, document->runs, error)) &&
           ms_export_to_file(&(MsExport){document->exportable, document->subject,
                                         .picture_options = picture_options},
                             path, error);
}

static void finalize(GObject *object)
{
    MsDocument *self = MS_DOCUMENT(object);

    g_clear_pointer(&self->report, ms_report_free);
    if (self->free_subject)
        self->free_subject(self->subject);
    g_clear_pointer(&self->plot, ms_plot_free);
    g_clear_pointer(&self->baselines, g_ptr_array_unref);
    g_ptr_array_unref(self->runs);
    g_free(self->later_name);
    g_free(self->folder);
    g_free(self->file_stem);
    G_OBJECT_CLASS(ms_document_parent_class)->finalize(object);
}

static void ms_document_class_init(MsDocumentClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void ms_document_init(MsDocument *self)
{
    self->runs = ms_runs_new();
}
