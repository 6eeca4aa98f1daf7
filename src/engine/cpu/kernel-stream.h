/* A stream that runs one of the bandwidth kernels, and the options that pick it. */
#pragma once

#include "engine/cpu/stream.h"
#include "kernels/kernels.h"

/* A test without the second gets the widest kernel. */
extern const MsOption ms_option_op, ms_option_isa;

typedef struct {
    MsStream stream;
    const MsKernel *kernel;
} MsKernelStream;

/* The kernel's granule, smallest size and padding are added to `needs`. */
gboolean ms_kernel_stream_prepare(MsKernelStream *self, MsJob *job, MsRigNeeds needs,
                                  GError **error);

/* Starts a label with the operation and the instruction set. */
void ms_kernel_stream_describe(const MsOptions *options, GString *label);
