/*
 * A verifier's loops for any width of vector. The file that includes this defines VECTOR_BYTES,
 * TARGET (the attribute for its instructions), IS_ZERO(vector), and the non-temporal
 * STREAM_LOAD(address) and STREAM_STORE(address, vector). A simulated memory also defines LOAD and
 * STORE.
 */
#pragma once

#include "kernels/verify/verify.h"

typedef uint32_t Vector __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));

#define LANES (VECTOR_BYTES / sizeof(uint32_t))
#define LINE_VECTORS (MS_LINE_WORDS / LANES)
#define INLINE TARGET static inline __attribute__((always_inline))
#define FOR_EACH_VECTOR(v) _Pragma("GCC unroll 4") for (size_t(v) = 0; (v) < LINE_VECTORS; (v)++)

#ifndef LOAD
#define LOAD(address) (*(const volatile Vector *)(address))
#define STORE(address, vector) (*(Vector *)(address) = (vector))
#endif

/* The CPU's own prefetchers stop at each small page, and keep too few lines in flight. */
#define NEAR_WORDS ((size_t)256)
#define FAR_WORDS ((size_t)1024)
#define LINES_AHEAD 48

/* A constant in each loop, so that the loop has no branch for it. */
typedef enum {
    ABSENT,
    PERIODIC,
    RANDOM,
    INVERSE /* of the line that was just checked, which saves working it out again */
} Kind;

/* A content in local variables, which stores to the tested memory cannot be taken to change. */
typedef struct {
    const uint32_t *period;
    uint32_t value, inversion, low, upper;
} Source;

INLINE Source open_source(Kind kind, const MsContent *content, uint64_t origin)
{
    if (kind == ABSENT)
        return (Source){0};
    return (Source){content->period, content->value, content->inversion, (uint32_t)origin,
                    ms_fold_upper_half(origin)};
}

INLINE Vector generate(Kind kind, Source source, size_t at)
{
    static const uint32_t lanes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    uint32_t first = source.low + (uint32_t)at;
    Vector bits = *(const Vector *)lanes + first;

    if (kind == PERIODIC)
        return *(const Vector *)(source.period + first % MS_PERIOD_WORDS);
    bits = (bits ^ source.value) + source.upper;
    bits = (bits ^ (bits >> 16)) * 0x85ebca6bU;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
    return bits ^ (bits >> 16) ^ source.inversion;
}

INLINE void prefetch_ahead(const uint32_t *words)
{
    __builtin_prefetch(words + FAR_WORDS, 0, 2);
    __builtin_prefetch(words + NEAR_WORDS, 0, 3);
}

/* Returns the bits that are wrong anywhere in the line. Each word is loaded exactly once. */
INLINE Vector load_line(uint32_t *words, size_t at, Kind kind, Source source, bool streams,
                        Vector *line)
{
    Vector wrong = {0};

    FOR_EACH_VECTOR(v)
    {
        uint32_t *address = words + at + v * LANES;

        line[v] = streams ? (Vector)STREAM_LOAD(address) : (Vector)LOAD(address);
        wrong |= line[v] ^ generate(kind, source, at + v * LANES);
    }
    return wrong;
}

INLINE void store_line(uint32_t *words, const Vector *line, uint32_t inversion)
{
    FOR_EACH_VECTOR(v)
    {
        STORE(words + v * LANES, line[v] ^ inversion);
    }
}

INLINE void keep_line(uint32_t *seen, const Vector *line)
{
    FOR_EACH_VECTOR(v)
    {
        ((Vector *)seen)[v] = line[v];
    }
}

INLINE size_t rewrite_kinds(MsSpan span, size_t n_words, Kind held_kind, const MsContent *held,
                            Kind next_kind, const MsContent *next, uint32_t *seen)
{
    Source old = open_source(held_kind, held, span.origin);
    Source new = open_source(next_kind, next, span.origin);

    for (size_t at = 0; at < n_words; at += MS_LINE_WORDS) {
        Vector line[LINE_VECTORS];

        if (held_kind != ABSENT) {
            prefetch_ahead(span.words + at);
            if (!IS_ZERO(load_line(span.words, at, held_kind, old, false, line))) {
                keep_line(seen, line);
                return at;
            }
        }
        if (next_kind == ABSENT)
            continue;
        FOR_EACH_VECTOR(v)
        {
            line[v] = next_kind == INVERSE ? ~line[v] : generate(next_kind, new, at + v * LANES);
        }
        store_line(span.words + at, line, 0);
    }
    return n_words;
}

INLINE size_t rewrite_held_kind(MsSpan span, size_t n_words, Kind held_kind, const MsContent *held,
                                const MsContent *next, uint32_t *seen)
{
    if (!next)
        return rewrite_kinds(span, n_words, held_kind, held, ABSENT, next, seen);
    if (next->form == MS_FORM_RANDOM)
        return rewrite_kinds(span, n_words, held_kind, held, RANDOM, next, seen);
    return rewrite_kinds(span, n_words, held_kind, held, PERIODIC, next, seen);
}

TARGET static size_t rewrite(MsSpan span, size_t n_words, const MsContent *held,
                             const MsContent *next, uint32_t seen[MS_LINE_WORDS])
{
    if (!held)
        return rewrite_held_kind(span, n_words, ABSENT, held, next, seen);
    if (held->form != MS_FORM_RANDOM)
        return rewrite_held_kind(span, n_words, PERIODIC, held, next, seen);
    if (next && next->form == held->form && next->value == held->value &&
        next->inversion == ~held->inversion)
        return rewrite_kinds(span, n_words, RANDOM, held, INVERSE, next, seen);
    return rewrite_held_kind(span, n_words, RANDOM, held, next, seen);
}

TARGET static size_t stream(MsSpan span, size_t n_words, const MsContent *held,
                            const MsContent *next, uint32_t seen[MS_LINE_WORDS])
{
    Source source = open_source(PERIODIC, held ? held : next, span.origin);

    for (size_t at = 0; held && at < n_words; at += MS_LINE_WORDS) {
        Vector line[LINE_VECTORS];

        __builtin_prefetch(span.words + at + FAR_WORDS, 0, 0);
        if (!IS_ZERO(load_line(span.words, at, PERIODIC, source, true, line))) {
            keep_line(seen, line);
            return at;
        }
    }
    for (size_t at = 0; !held && at < n_words; at += LANES)
        STREAM_STORE(span.words + at, generate(PERIODIC, source, at));
    return n_words;
}

TARGET static size_t invert_lines(uint32_t *words, const uint64_t *starts, size_t n_lines,
                                  const MsContent *held, uint32_t seen[MS_LINE_WORDS])
{
    const MsContent content = *held;

    for (size_t i = 0; i < n_lines; i++) {
        Source source = open_source(RANDOM, &content, starts[i]);
        Vector line[LINE_VECTORS];

        if (i + LINES_AHEAD < n_lines)
            __builtin_prefetch(words + starts[i + LINES_AHEAD], 0, 2);
        if (!IS_ZERO(load_line(words + starts[i], 0, RANDOM, source, false, line))) {
            keep_line(seen, line);
            return i * MS_LINE_WORDS;
        }
        store_line(words + starts[i], line, UINT32_MAX);
    }
    return n_lines * MS_LINE_WORDS;
}

TARGET static size_t exchange(const MsSpan spans[2], size_t n_words, const MsContent *held,
                              uint32_t seen[2 * MS_LINE_WORDS])
{
    uint32_t *left = spans[0].words, *right = spans[1].words;
    Source left_source = open_source(RANDOM, held, spans[0].origin);
    Source right_source = open_source(RANDOM, held, spans[1].origin);

    for (size_t at = 0; at < n_words; at += MS_LINE_WORDS) {
        Vector left_line[LINE_VECTORS], right_line[LINE_VECTORS], wrong;

        prefetch_ahead(left + at);
        prefetch_ahead(right + at);
        wrong = load_line(left, at, RANDOM, left_source, false, left_line);
        wrong |= load_line(right, at, RANDOM, right_source, false, right_line);
        if (!IS_ZERO(wrong)) {
            keep_line(seen, left_line);
            keep_line(seen + MS_LINE_WORDS, right_line);
            return at;
        }
        store_line(left + at, right_line, 0);
        store_line(right + at, left_line, 0);
    }
    return n_words;
}
