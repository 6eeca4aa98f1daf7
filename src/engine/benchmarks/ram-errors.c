/* ram-errors: is this RAM stable? */
#include "engine/base/error.h"
#include "engine/cpu/setup.h"
#include "engine/gpu/choice.h"
#include "engine/memtest/ram-region.h"
#include "engine/memtest/soak.h"
#include "kernels/flush.h"

#include <glib/gi18n.h>

extern const MsTest ms_test_gpu_errors;

static const MsOption with_gpu_option = {
    MS_OPTION(FLAG, "with-gpu", N_("With GPU"),
              N_("Tests the graphics cards too, which heats the case"), "false")};

static void offer_gpus(GPtrArray *offers)
{
    ms_option_device.offer(offers);
}

/* Unlike the GPU tests' own, it says nothing about what this run measures. */
static const MsOption gpu_option = {
    MS_KEYWORD_OPTION(TEXT, "device", N_("GPU"),
                      N_("Which card to test with the RAM; by default, all"), "auto"),
    .offer = offer_gpus, .incidental = TRUE, .rare = TRUE};

static MsOptions *plan_gpu_errors(const MsOptions *options)
{
    static const char *const inherited[] = {"device", "stop-after", "label"};
    MsOptions *planned = ms_options_new(&ms_test_gpu_errors);

    for (gsize i = 0; i < G_N_ELEMENTS(inherited); i++) {
        g_autofree char *value = ms_options_format(options, inherited[i]);

        ms_options_set(planned, inherited[i], value, NULL);
    }
    if (ms_options_is_default(options, "device"))
        ms_options_set(planned, "device", "all", NULL);
    ms_options_set(planned, "duration", "forever", NULL);
    return planned;
}

static gboolean available(GError **error)
{
    return MS_CAN_FLUSH_LINES ||
           ms_fail(error, MS_ERROR_UNAVAILABLE,
                   _("This test needs an x86-64 or 64-bit Arm processor, to get past the caches"));
}

static gboolean check(const MsOptions *options, GError **error)
{
    g_autoptr(GArray) cpus = ms_place_threads(options, error);
    guint64 size_bytes;

    return cpus && ms_soak_check(options, error) &&
           ms_ram_choose_size(ms_options_number(options, "size", 0), cpus->len, &size_bytes, error);
}

static void describe(const MsOptions *options, GString *label)
{
    g_string_append(label, _("RAM"));
    ms_describe_cpus(options, NULL, label);
    ms_soak_describe(options, label);
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    return ms_soak_prepare(state, job, &ms_ram_memory, error);
}

const MsTest ms_test_ram_errors = {
    .id = "ram-errors",
    .title = N_("RAM errors"),
    .help = N_("Keeps every CPU writing, copying and checking all the RAM that is safe to take, to "
               "tell whether it is stable. After a change to its clock or timings, run it for an "
               "hour or more."),
    .part = MS_PART_RAM,
    .method = 2,
    .options = (const MsOption *const[]){MS_SOAK_OPTIONS(&ms_option_ram_patterns),
                                         &ms_option_all_threads, &ms_option_cpus, &with_gpu_option,
                                         &gpu_option, &ms_option_fill_within, NULL},
    MS_SOAK_TEST,
    .runs_in_worker = TRUE,
    .ignores_cpu_state = TRUE,
    .companion = &(const MsCompanion){"with-gpu", plan_gpu_errors},
    .mishap_advice =
        N_("A crash here can itself be a memory error. Look in the kernel’s log (journalctl -k)"),
    .available = available,
    .check = check,
    .describe = describe,
    .prepare = prepare,
};
