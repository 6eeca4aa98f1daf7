#include "engine/memtest/ram-steps.h"

#include "kernels/flush.h"

#define LINE_BYTES (4 * (gsize)MS_LINE_WORDS)
#define BLOCK_WORDS (MS_RAM_BLOCK_BYTES / 4)
#define STEP_LINES (MS_RAM_STEP_WORDS / MS_LINE_WORDS)

/* Random lines come from so many rows that each opens a new one, yet from few enough pages that
 * walking the page tables does not set the pace. */
#define WINDOW_STEPS (64 * MS_MIB / MS_RAM_STEP_BYTES)
#define LINES_AHEAD 16

#define BURST_WORDS ((gsize)256)
#define TURNS 3 /* odd, so that they leave the complement */

static MsSpan span_at(const MsRamWork *work, guint64 word)
{
    return (MsSpan){work->words + word, word};
}

static MsSpan skip(MsSpan span, gsize n_words)
{
    return (MsSpan){span.words + n_words, span.origin + n_words};
}

static void log_word(const MsRamWork *work, MsWrongWord word, MsWrongWords *wrong)
{
    for (guint bit = 0; bit < 32; bit++)
        wrong->by_bit[bit] += (word.expected ^ word.actual) >> bit & 1;
    wrong->by_cell[word.word / work->cell_words]++;
    if (wrong->examples->len < MS_KEPT_WRONG_WORDS)
        g_array_append_val(wrong->examples, word);
}

/* Reads the line from memory again, to tell a wrong cell from a read that went wrong. */
static void log_line(const MsRamWork *work, MsSpan line, const MsContent *held, const guint32 *seen,
                     MsRamReader *reader)
{
    const volatile guint32 *again = line.words;

    ms_flush_lines(line.words, LINE_BYTES);
    for (guint i = 0; i < MS_LINE_WORDS; i++) {
        guint32 expected = ms_content_word(held, line.origin + i), second = again[i];

        if (seen[i] != expected || second != expected)
            log_word(
                work,
                (MsWrongWord){.word = (guint64)(line.words - work->words) + i,
                              .expected = expected,
                              .actual = seen[i] != expected ? seen[i] : second,
                              .reread = second == seen[i] ? MS_REREAD_AGREES : MS_REREAD_DIFFERS,
                              .cpu = reader->cpu},
                &reader->wrong);
    }
}

static void write_line(const MsRamWork *work, MsSpan line, const MsContent *content)
{
    work->verifier->rewrite(line, MS_LINE_WORDS, NULL, content, NULL);
}

static void rewrite(const MsRamWork *work, MsSpan span, gsize n_words, const MsContent *held,
                    const MsContent *next, MsRamReader *reader)
{
    guint32 seen[MS_LINE_WORDS];

    for (gsize at = 0; at < n_words; at += MS_LINE_WORDS) {
        at += work->verifier->rewrite(skip(span, at), n_words - at, held, next, seen);
        if (at == n_words)
            return;
        log_line(work, skip(span, at), held, seen, reader);
        write_line(work, skip(span, at), next ? next : held);
    }
}

static void leave_caches(const MsRamWork *work, MsSpan span, gsize n_words)
{
    if (work->fits_caches)
        ms_flush_lines(span.words, 4 * n_words);
}

static guint64 go_straight(const MsRamWork *work, MsSpan span, MsRamReader *reader)
{
    const MsContent *held = work->is_filled ? &work->held : NULL;
    const MsContent *next = work->pass.kind == MS_PASS_CHECK ? NULL : &work->next;

    rewrite(work, span, MS_RAM_STEP_WORDS, held, next, reader);
    leave_caches(work, span, MS_RAM_STEP_WORDS);
    return held && next ? 2 * MS_RAM_STEP_BYTES : MS_RAM_STEP_BYTES;
}

static guint32 shuffle(const MsRamWork *work, guint64 place, guint64 count)
{
    return ms_node_at((guint32)place, (guint32)count, g_bit_storage(count - 1), work->pass.order);
}

/* The same pairs change places again in the next pass, which brings every block home. */
static guint64 exchange_blocks(const MsRamWork *work, MsRamShare share, guint64 step,
                               MsRamReader *reader)
{
    guint64 starts[2];
    guint32 seen[2 * MS_LINE_WORDS];

    for (guint side = 0; side < 2; side++)
        starts[side] = share.first_step * MS_RAM_STEP_WORDS +
                       shuffle(work, 2 * step + side, 2 * share.n_steps) * BLOCK_WORDS;
    for (gsize at = 0; at < BLOCK_WORDS; at += MS_LINE_WORDS) {
        MsSpan spans[2];
        gsize done;

        for (guint side = 0; side < 2; side++)
            spans[side] = (MsSpan){work->words + starts[side] + at,
                                   starts[work->pass.returns ? !side : side] + at};
        done = work->verifier->exchange(spans, BLOCK_WORDS - at, &work->held, seen);
        at += done;
        for (gsize side = 0; side < 2 && at < BLOCK_WORDS; side++) {
            MsSpan line = skip(spans[side], done);

            log_line(work, line, &work->held, seen + side * MS_LINE_WORDS, reader);
            write_line(work, (MsSpan){line.words, spans[!side].origin + done}, &work->held);
        }
    }
    for (guint side = 0; side < 2; side++)
        leave_caches(work, span_at(work, starts[side]), BLOCK_WORDS);
    return 2 * MS_RAM_STEP_BYTES;
}

static guint64 rewrite_random_lines(const MsRamWork *work, MsRamShare share, guint64 step,
                                    MsRamReader *reader)
{
    guint64 window = ms_round_down(step, WINDOW_STEPS);
    guint64 n_lines = MIN(share.n_steps - window, WINDOW_STEPS) * STEP_LINES;
    MsSpan start = span_at(work, (share.first_step + window) * MS_RAM_STEP_WORDS);
    guint32 lines[STEP_LINES];

    for (guint i = 0; i < STEP_LINES; i++)
        lines[i] = shuffle(work, (step - window) * STEP_LINES + i, n_lines) * MS_LINE_WORDS;
    for (guint i = 0; i < STEP_LINES; i++) {
        if (i + LINES_AHEAD < STEP_LINES)
            __builtin_prefetch(start.words + lines[i + LINES_AHEAD]);
        rewrite(work, skip(start, lines[i]), MS_LINE_WORDS, &work->held, &work->next, reader);
        leave_caches(work, skip(start, lines[i]), MS_LINE_WORDS);
    }
    return 2 * MS_RAM_STEP_BYTES;
}

/* Each burst is written back while the next is read, which keeps the bus turning on the same rows.
 */
static guint64 turn_around(const MsRamWork *work, MsSpan span, MsRamReader *reader)
{
    const MsContent *contents[2] = {&work->held, &work->next};

    for (guint turn = 0; turn < TURNS; turn++) {
        for (gsize at = 0; at < MS_RAM_STEP_WORDS; at += BURST_WORDS) {
            rewrite(work, skip(span, at), BURST_WORDS, contents[turn % 2], contents[!(turn % 2)],
                    reader);
            ms_start_flushing(span.words + at, 4 * BURST_WORDS);
        }
        ms_await_flushes();
    }
    return 2 * MS_RAM_STEP_BYTES * TURNS;
}

guint64 ms_ram_do_step(const MsRamWork *work, MsRamShare share, guint64 step, MsRamReader *reader)
{
    MsSpan span = span_at(work, (share.first_step + step) * MS_RAM_STEP_WORDS);

    switch (work->pass.kind) {
    case MS_PASS_EXCHANGE:
        return exchange_blocks(work, share, step, reader);
    case MS_PASS_SCATTER:
        return rewrite_random_lines(work, share, step, reader);
    case MS_PASS_TURN:
        return turn_around(work, span, reader);
    default:
        return go_straight(work, span, reader);
    }
}
