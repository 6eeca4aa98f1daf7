#include "engine/cpu/kernel-stream.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "kernels/random.h"

#include <glib/gi18n.h>

/* A load is held up by an earlier store whose address has the same low twelve bits. */
#define ALIAS_PERIOD_BYTES 4096
/*
 * Spans that lie a power of two apart meet in the same cache sets and DRAM banks, which can cost a
 * quarter of the rate. Small ones stay adjacent, since only so do they fill a cache evenly.
 */
#define GAP_BYTES ((gsize)21 * ALIAS_PERIOD_BYTES)
#define SMALLEST_GAPPED_SPAN_BYTES (8 * MS_MIB)

/* In the order of MsOp. */
static const MsChoice ops[] = {
    {"read", N_("Read")},
    {"write", N_("Write")},
    {"copy", N_("Copy")},
    {"add", N_("Add")},
    {"flip", N_("Flip")},
    {"triad", N_("Triad")},
    {"nt-read", N_("NT read")},
    {"nt-write", N_("NT write")},
    {"nt-copy", N_("NT copy")},
    {"nt-triad", N_("NT triad")},
    {NULL, NULL},
};

/* "auto", then in the order of MsIsa. */
static const MsChoice isa_choices[] = {
    {"auto", N_("Widest")}, {"scalar", N_("Scalar")}, {"mmx", "MMX"},
    {"sse", "SSE"},         {"avx", "AVX"},           {"avx512", "AVX-512"},
    {"neon", "NEON"},       {"rep-byte", "REP byte"}, {"rep-dword", "REP dword"},
    {NULL, NULL},
};
static const MsChoice *const isas = isa_choices + 1;

G_STATIC_ASSERT(G_N_ELEMENTS(ops) == MS_N_OPS + 1 && G_N_ELEMENTS(isa_choices) == MS_N_ISAS + 2);

static const char *const order_names[MS_N_ORDERS] = {
    [MS_ORDER_LINEAR] = "linear",
    [MS_ORDER_NEAR_PREFETCH] = "near-prefetch",
    [MS_ORDER_L1_PREFETCH] = "l1-prefetch",
    [MS_ORDER_L2_PREFETCH] = "l2-prefetch",
    [MS_ORDER_QUARTERS] = "quarters",
    [MS_ORDER_EIGHTHS] = "eighths",
    [MS_ORDER_PAGES] = "pages",
    [MS_ORDER_PAGES_NEAR_PREFETCH] = "pages-near-prefetch",
    [MS_ORDER_PAGES_L2_PREFETCH] = "pages-l2-prefetch",
};

static gboolean runs_here(const MsKernel *kernel)
{
    return kernel && ms_feature_available(kernel->feature);
}

static gboolean check_op(G_GNUC_UNUSED const MsOptions *options, guint op, GError **error)
{
    g_autoptr(GString) usable = g_string_new(NULL);

    if (ms_kernel_widest(op))
        return TRUE;
    for (MsOp other = 0; other < MS_N_OPS; other++)
        if (ms_kernel_widest(other))
            ms_join(usable, ", ", ops[other].value);
    return ms_fail(error, MS_ERROR_UNAVAILABLE, _("This CPU has no instructions for %s; use %s"),
                   ops[op].value, usable->str);
}

static gboolean check_isa(const MsOptions *options, guint choice, GError **error)
{
    MsOp op = ms_options_choice(options, "op");
    g_autoptr(GString) usable = g_string_new("auto");
    const MsKernel *kernel;
    MsIsa isa;

    if (choice == 0)
        return TRUE;
    isa = choice - 1;
    kernel = ms_kernel_find(op, isa);
    if (runs_here(kernel))
        return TRUE;
    for (MsIsa other = 0; other < MS_N_ISAS; other++)
        if (runs_here(ms_kernel_find(op, other)))
            ms_join(usable, ", ", isas[other].value);
    /* Every instruction set of this architecture can write. */
    if (!kernel && ms_kernel_find(MS_OP_WRITE, isa))
        return ms_fail(error, MS_ERROR_USAGE, _("%s has no %s; use %s"), _(isas[isa].title),
                       ops[op].value, usable->str);
    return ms_fail(error, MS_ERROR_UNAVAILABLE, _("This CPU lacks %s; use %s"),
                   kernel ? ms_feature_name(kernel->feature) : _(isas[isa].title), usable->str);
}

const MsOption ms_option_op = {
    MS_OPTION(CHOICE, "op", N_("Operation"), N_("NT is non-temporal"), "read"), .choices = ops,
    .check_choice = check_op, .defining = TRUE};

const MsOption ms_option_isa = {
    MS_OPTION(CHOICE, "isa", N_("Instructions"), N_("Wider ones move more at once"), "auto"),
    .choices = isa_choices, .check_choice = check_isa, .defining = TRUE, .resolved_as = "isa"};

static const MsKernel *choose_kernel(const MsOptions *options)
{
    MsOp op = ms_options_choice(options, "op");
    guint choice = ms_options_find(options, "isa") ? ms_options_choice(options, "isa") : 0;

    return choice == 0 ? ms_kernel_widest(op) : ms_kernel_find(op, choice - 1);
}

void ms_kernel_stream_describe(const MsOptions *options, GString *label)
{
    const MsKernel *kernel = choose_kernel(options);

    g_string_append(label, ms_options_choice_title(options, "op"));
    if (kernel)
        ms_join(label, ", ", _(isas[kernel->isa].title));
}

/* The destination follows the sources, each at a distance that avoids false aliases. */
static gsize data_offset(const MsKernelStream *self)
{
    gsize span = ms_round_up(self->stream.span_bytes, ALIAS_PERIOD_BYTES);

    return (self->stream.spans_per_buffer - 1) *
           (span + (span >= SMALLEST_GAPPED_SPAN_BYTES ? GAP_BYTES : 0));
}

static gboolean fit(MsStream *stream, guint buffer, G_GNUC_UNUSED GError **error)
{
    const MsKernelStream *self = (MsKernelStream *)stream;
    const MsJob *job = stream->rig.job;

    ms_buffer_fill(&stream->rig.buffers[buffer], data_offset(self) + stream->span_bytes,
                   ms_random_at(job->seed, buffer), ms_op_computes(self->kernel->op),
                   job->cancellable);
    return TRUE;
}

/* A write takes its pattern from the random data that it is about to cover. */
static void run(const MsStream *stream, const MsStretch *stretch)
{
    const MsKernelStream *self = (const MsKernelStream *)stream;
    guint8 *source = stretch->base + stretch->offset;

    self->kernel->run(source + data_offset(self), source, stretch->bytes, stretch->laps,
                      stretch->variant);
}

gboolean ms_kernel_stream_prepare(MsKernelStream *self, MsJob *job, MsRigNeeds needs,
                                  GError **error)
{
    const MsKernel *kernel = choose_kernel(job->options);
    guint spans = ms_op_count_spans(kernel->op);

    needs.granule = needs.smallest = (guint64)spans * MS_KERNEL_BLOCK_BYTES;
    needs.padding_bytes = (guint64)(spans - 1) * (ALIAS_PERIOD_BYTES + GAP_BYTES);
    needs.takes_any_data = !ms_op_computes(kernel->op);
    self->kernel = kernel;
    self->stream = (MsStream){
        .spans_per_buffer = spans,
        .step_bytes = ALIAS_PERIOD_BYTES,
        .traffic = kernel->traffic,
        .n_variants = ms_kernel_count_orders(kernel),
        .variant_names = order_names,
        .fit = fit,
        .run = run,
    };
    /* Copies without the gap were slower, while the other operations still compare. */
    job->run->method += ms_op_copies(kernel->op);
    ms_run_resolve_text(job->run, "isa", isas[kernel->isa].value);
    return ms_stream_prepare(&self->stream, job, &needs, error);
}
