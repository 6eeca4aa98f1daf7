/* One thread's work on one step of a pass over RAM. */
#pragma once

#include "engine/memtest/memory.h"
#include "kernels/verify/verify.h"

/* Copies move whole blocks, and a thread takes two blocks' worth of work at a time. */
#define MS_RAM_BLOCK_BYTES (64 * MS_KIB)
#define MS_RAM_STEP_BYTES (2 * MS_RAM_BLOCK_BYTES)
#define MS_RAM_STEP_WORDS (MS_RAM_STEP_BYTES / 4)

/*
 * The steps of a range that belong to one thread. Random places are drawn among them. Threads own
 * runs of steps in turn, the same in every range, so that each works on its own node's pages.
 */
typedef struct {
    guint thread, n_threads;
    guint run_bits;         /* a run has 2 to the power of this many steps */
    guint64 first, n_steps; /* counted among all that the thread owns */
} MsRamShare;

MsRamShare ms_ram_share_of(MsWordRange range, guint thread, guint n_threads, guint run_bits);

/* The first word of the share's `step`th step. */
static inline guint64 ms_ram_step_start(const MsRamShare *share, guint64 step)
{
    guint64 own = share->first + step, run = own >> share->run_bits;

    return (own + ((run * (share->n_threads - 1) + share->thread) << share->run_bits)) *
           MS_RAM_STEP_WORDS;
}

/* What all threads need for a pass. Only the job's thread changes it, between slices. */
typedef struct {
    const MsVerifier *verifier;
    guint32 *words;
    guint64 cell_words;
    gboolean fits_caches; /* so each step is flushed from them */
    MsPass pass;
    MsContent held, next;
    gint64 rhythm_origin_ns;
} MsRamWork;

/* What one thread has read wrong. */
typedef struct {
    guint cpu;
    MsWrongWords wrong;
} MsRamReader;

/*
 * Does step `step` of `share`, and returns the bytes read and written. A share's steps together
 * touch each of its words. A wrong word is logged and put right, so that it counts once.
 */
guint64 ms_ram_do_step(const MsRamWork *work, const MsRamShare *share, guint64 step,
                       MsRamReader *reader);

/* The second half of a hand-over: checks the step from word `start`, which another thread wrote. */
void ms_ram_take_over(const MsRamWork *work, guint64 start, MsRamReader *reader);
