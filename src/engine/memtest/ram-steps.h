/* One thread's work on one step of a pass over RAM. */
#pragma once

#include "engine/memtest/memory.h"
#include "kernels/verify/verify.h"

/* Copies move whole blocks, and a thread takes two blocks' worth of work at a time. */
#define MS_RAM_BLOCK_BYTES (64 * MS_KIB)
#define MS_RAM_STEP_BYTES (2 * MS_RAM_BLOCK_BYTES)
#define MS_RAM_STEP_WORDS (MS_RAM_STEP_BYTES / 4)

/* The steps that belong to one thread. Random places are drawn among them. */
typedef struct {
    guint64 first_step, n_steps;
} MsRamShare;

/* What all threads need for a pass. Only the job's thread changes it, between passes. */
typedef struct {
    const MsVerifier *verifier;
    guint32 *words;
    guint64 cell_words;
    gboolean fits_caches; /* so each step is flushed from them */
    gboolean is_filled;   /* FALSE until the first pass has ended, and `held` means nothing */
    MsPass pass;
    MsContent held, next;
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
guint64 ms_ram_do_step(const MsRamWork *work, MsRamShare share, guint64 step, MsRamReader *reader);
