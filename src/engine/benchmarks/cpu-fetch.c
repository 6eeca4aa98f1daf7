/* cpu-fetch: the rate at which a core takes in code that does nothing, by its size. */
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/cpu/stream.h"
#include "kernels/code.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/mman.h>

/*
 * Long code is a row of functions of this length, called in turn, so that a sample can end
 * between two of them. One is a huge page, so changing its protection does not split the page.
 */
#define SEGMENT_BYTES MS_HUGE_PAGE_BYTES

typedef struct {
    MsStream stream;
    MsCodePattern pattern;
    gsize *open_segments; /* for each buffer, the offset of the segment that was cut short, or -1 */
} Fetch;

#define NO_SEGMENT G_MAXSIZE

#if defined(__x86_64__)
#define USUAL_PATTERN "nop8"
#else
#define USUAL_PATTERN "nop4"
#endif

/* In the order of MsCodePattern. */
static const MsChoice patterns[] = {
    {"nop8", N_("8-byte NOPs")},
    {"nop4", N_("4-byte NOPs")},
    {"nop4-k8", N_("AMD K8 NOPs")},
    {"branch16", N_("Taken jumps")},
    {NULL, NULL},
};

G_STATIC_ASSERT(G_N_ELEMENTS(patterns) == MS_N_CODE_PATTERNS + 1);

static gboolean available(GError **error)
{
    return ms_code_bytes_per_instruction(MS_CODE_NOP4) > 0 ||
           ms_fail(error, MS_ERROR_UNAVAILABLE, _("This test needs an x86-64 or 64-bit Arm CPU"));
}

static gboolean check_pattern(G_GNUC_UNUSED const MsOptions *options, guint pattern, GError **error)
{
    return ms_code_bytes_per_instruction(pattern) > 0 ||
           ms_fail(error, MS_ERROR_UNAVAILABLE, _("%s is an x86 pattern; use nop4 or branch16"),
                   patterns[pattern].value);
}

static const MsOption pattern_option = {
    MS_OPTION(CHOICE, "pattern", N_("Code"), N_("The instructions to run; a NOP does nothing"),
              USUAL_PATTERN),
    .choices = patterns, .check_choice = check_pattern, .defining = TRUE};

static void describe(const MsOptions *options, GString *label)
{
    g_string_append(label, _("Fetch"));
    ms_join(label, ", ", ms_options_choice_title(options, "pattern"));
    ms_rig_describe(options, label);
}

/* A segment is writable or executable, never both. */
static gboolean write_segment(const Fetch *self, guint8 *segment, gsize length, GError **error)
{
    if (mprotect(segment, SEGMENT_BYTES, PROT_READ | PROT_WRITE) == 0) {
        ms_code_write(self->pattern, segment, length);
        if (mprotect(segment, SEGMENT_BYTES, PROT_READ | PROT_EXEC) == 0)
            return TRUE;
    }
    return ms_fail(error, MS_ERROR_UNAVAILABLE,
                   _("This system does not let Memscope make memory executable (%s); allow it in "
                     "the security policy, such as SELinux’s execmem"),
                   g_strerror(errno));
}

/* Only the segment that ended the previous size, new ones, and the last one need writing. */
static gboolean fit(MsStream *stream, guint index, GError **error)
{
    const Fetch *self = (Fetch *)stream;
    MsBuffer *buffer = &stream->rig.buffers[index];
    gsize last = ms_round_down(stream->span_bytes - 1, SEGMENT_BYTES);
    gsize open = self->open_segments[index];

    if (open != NO_SEGMENT && open != last &&
        !write_segment(self, buffer->data + open, SEGMENT_BYTES, error))
        return FALSE;
    for (; buffer->filled_bytes < last; buffer->filled_bytes += SEGMENT_BYTES) {
        if (ms_job_is_cancelled(stream->rig.job))
            return TRUE;
        if (!write_segment(self, buffer->data + buffer->filled_bytes, SEGMENT_BYTES, error))
            return FALSE;
    }
    self->open_segments[index] = last;
    return write_segment(self, buffer->data + last, stream->span_bytes - last, error);
}

static void run(G_GNUC_UNUSED const MsStream *stream, const MsStretch *stretch)
{
    gboolean loops_itself = stretch->bytes <= SEGMENT_BYTES;

    for (guint64 lap = 0; lap < (loops_itself ? 1 : stretch->laps); lap++)
        for (gsize at = 0; at < stretch->bytes; at += SEGMENT_BYTES)
            ms_code_call(stretch->base + stretch->offset + at, loops_itself ? stretch->laps : 1);
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    Fetch *self = state;
    MsRigNeeds needs = {
        .granule = MS_CODE_BLOCK_BYTES, .smallest = MS_CODE_BLOCK_BYTES, .instructions = TRUE};

    self->pattern = ms_options_choice(job->options, "pattern");
    self->stream = (MsStream){
        .spans_per_buffer = 1,
        .step_bytes = SEGMENT_BYTES,
        .traffic = 1,
        .bytes_per_instruction = ms_code_bytes_per_instruction(self->pattern),
        .n_variants = 1,
        .fit = fit,
        .run = run,
    };
    if (!ms_stream_prepare(&self->stream, job, &needs, error))
        return FALSE;
    self->open_segments = ms_job_new0(job, gsize, self->stream.rig.n_buffers);
    for (guint i = 0; i < self->stream.rig.n_buffers; i++)
        self->open_segments[i] = NO_SEGMENT;
    return TRUE;
}

const MsTest ms_test_cpu_fetch = {
    .id = "cpu-fetch",
    .title = N_("CPU instruction fetch"),
    .help = N_("Shows how fast the CPU takes in instructions as the code outgrows each cache. It "
               "tells how well a core copes with large programs, and higher is faster."),
    .shape = MS_SHAPE_CURVES,
    .x = {N_("Size"), &ms_unit_bytes},
    .value = {N_("Bandwidth"), &ms_unit_gb_per_second},
    .part = MS_PART_CPU,
    .method = 1,
    .options = (const MsOption *const[]){&pattern_option, &ms_option_threads, &ms_option_sharing,
                                         &ms_option_cpus, MS_SWEEP_OPTIONS, NULL},
    .available = available,
    .check = ms_rig_check,
    .hierarchy = ms_cpu_hierarchy,
    .describe = describe,
    .counts_cycles = TRUE,
    .has_marks = TRUE,
    .state_size = sizeof(Fetch),
    .prepare = prepare,
    .measure = ms_stream_measure,
};
