/* Threads that each pass over a span again and again, in steps: the core of the bandwidth tests. */
#pragma once

#include "engine/cpu/rig.h"
#include "kernels/kernels.h"

/* Part of a span, or several whole laps of it. */
typedef struct {
    guint8 *base;
    gsize offset, bytes;
    guint64 laps;
    guint variant;
} MsStretch;

/* The first member of a test's state, which is what its functions are given. */
typedef struct MsStream MsStream;
struct MsStream {
    MsRig rig;

    guint spans_per_buffer;      /* 2 for a copy, 3 for a triad */
    gsize step_bytes;            /* stretches start at multiples of this */
    guint traffic;               /* bytes counted for each byte of the span */
    guint bytes_per_instruction; /* for code; else 0 */
    guint n_variants; /* equivalent ways to do the work; the fastest at each size is measured */
    const char *const *variant_names; /* for the run's record of the choice; NULL without one */
    /* Readies a buffer for `span_bytes`, in the thread that owns it. A cancel is no failure. */
    gboolean (*fit)(MsStream *stream, guint buffer, GError **error);
    void (*run)(const MsStream *stream, const MsStretch *stretch);

    gsize granule, span_bytes;
    double memory_rate; /* bytes a nanosecond beyond the caches, or 0 */
    double *scores;     /* for each size, those of MsVariants */
    guint *chosen;      /* for each size, the variant of its latest visit */
    guint n_chosen;
    struct MsStreamMember *members;
};

/* Sets up `stream->rig`. The test sets the fields of the second group. */
gboolean ms_stream_prepare(MsStream *stream, MsJob *job, const MsRigNeeds *needs, GError **error);

/* Readies the buffers for a size and picks its fastest variant, for a test that takes its own
 * steps. */
gboolean ms_stream_tune(MsStream *stream, guint64 size_bytes, GError **error);

/* These fit MsWorkload.step and MsVisitFunc. */
guint64 ms_stream_step(gpointer state, guint member, guint64 bytes);
gboolean ms_stream_visit(MsSweep *sweep, guint64 size_bytes, gpointer state, GError **error);

/* Fits MsTest.measure. */
gboolean ms_stream_measure(MsJob *job, gpointer stream, GError **error);

/* A test without the second gets the widest kernel. */
extern const MsOption ms_option_op, ms_option_isa;

/* A stream that runs one of the bandwidth kernels. */
typedef struct {
    MsStream stream;
    const MsKernel *kernel;
} MsKernelStream;

/* The kernel's granule, smallest size and padding are added to `needs`. */
gboolean ms_kernel_stream_prepare(MsKernelStream *self, MsJob *job, MsRigNeeds needs,
                                  GError **error);

/* Starts a label with the operation and the instruction set. */
void ms_kernel_stream_describe(const MsOptions *options, GString *label);
