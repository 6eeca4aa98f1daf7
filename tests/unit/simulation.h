/*
 * Error tests over a memory whose every access the test sees, by a clock that it moves. The RAM's
 * is the real one, with the real loops. A GPU's kernels are stood in for, and take words in order.
 */
#pragma once

#include "engine/memtest/soak.h"

/* Accesses are of four words. */
#define VECTOR_WORDS 4

typedef struct {
    /* Both may change any word. A load's result has been taken, and a store's is still to be put.
     */
    void (*after_load)(guint32 *words, guint64 first, guint32 *loaded, gboolean streams);
    void (*store)(guint32 *words, guint64 first, const guint32 *stored, gboolean streams);
    /* May be NULL. Comes before a load. */
    void (*before_load)(guint32 *words, guint64 first);

    gint64 access_ns;   /* if not 0, time passes only by accesses, sleeps and looks at it */
    guint dropped_step; /* the one that a GPU leaves out, counting from 1; or 0 */
    gboolean stops_at_an_error;
    gint64 shortage_ns; /* if not 0, the first look at the free memory after so long finds too
                           little */
} Simulation;

/* How many steps the last GPU was given. */
extern guint n_gpu_steps;

#define GPU_STEP_WORDS 768

/* `request` is pairs of option and value. The caller owns the run. */
MsRun *simulate(MsMemoryKind memory, const Simulation *simulation, const char *request);

/* The time, without moving it. */
gint64 simulated_ns(void);
