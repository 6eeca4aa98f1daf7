/* gpu-tlb: the latency of a chase with one node in each page, by the number of pages. */
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/gpu/chase.h"
#include "engine/gpu/choice.h"

#include <glib/gi18n.h>

#define DEFAULT_PAGES 16384

static const MsOption page_size_option = {
    MS_KEYWORD_OPTION(SIZE, "page-size", N_("Page size"), N_("Bytes between loads, such as 2 MiB"),
                      "auto"),
    .min = 256,
    .max = MS_GIB,
    .defining = TRUE,
    .resolved_as = "page_size",
};

static gboolean check(const MsOptions *options, GError **error)
{
    guint64 page = ms_options_number(options, "page-size", 4 * MS_KIB);

    if (page & (page - 1))
        return ms_fail(error, MS_ERROR_USAGE,
                       _("A page size is a power of two, such as 4K, 64K or 2M"));
    return ms_chase_check(options, error);
}

static void describe(const MsOptions *options, GString *label)
{
    guint64 page = ms_options_number(options, "page-size", 0);

    ms_chase_describe(options, "TLB", label);
    if (page)
        g_string_append_printf(label, _(", %s pages"), ms_format_size((double)page).text);
}

/* Cards map their memory in 2 MiB pages, but constant and local memory are smaller than one. */
static guint64 usual_page_bytes(const MsGpu *gpu)
{
    MsPath path = ms_options_choice(gpu->job->options, "path");

    return gpu->device->shares_ram || path == MS_PATH_CONSTANT || path == MS_PATH_LOCAL
               ? 4 * MS_KIB
               : 2 * MS_MIB;
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    MsChase *chase = state;
    guint64 page;

    if (!ms_gpu_open_chosen(&chase->gpu, job, error))
        return FALSE;
    page = ms_options_number(job->options, "page-size", usual_page_bytes(&chase->gpu));
    chase->spacing_bytes = chase->bytes_per_x = page;
    chase->skew_bytes = ms_chase_stride(chase);
    if (chase->skew_bytes > page)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("The stride moves each node on within its page; choose at most %s"),
                       ms_format_size((double)page).text);
    chase->wanted_bytes = DEFAULT_PAGES * page;
    ms_run_resolve_count(job->run, "page_size", page);
    return ms_chase_prepare(chase, error);
}

const MsTest ms_test_gpu_tlb = {
    .id = "gpu-tlb",
    .title = N_("GPU TLB"),
    .help = N_("Shows how a GPU’s latency grows as a chase touches one line in ever more pages. A "
               "step that the same number of lines would not cause is an address cache running "
               "out."),
    .shape = MS_SHAPE_CURVES,
    .x = {N_("Pages"), &ms_unit_pages},
    .value = {N_("Latency"), &ms_unit_nanoseconds},
    .part = MS_PART_GPU,
    .method = 2,
    .options =
        (const MsOption *const[]){&ms_option_device, &page_size_option, &ms_option_chase_path,
                                  &ms_option_chase_addressing, &ms_option_chase_stride,
                                  MS_SWEEP_OPTIONS, MS_DRIVER_OPTIONS, NULL},
    MS_GPU_TEST,
    .check = check,
    .describe = describe,
    .state_size = sizeof(MsChase),
    .prepare = prepare,
    .measure = ms_chase_measure,
};
