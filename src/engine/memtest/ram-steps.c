#include "engine/memtest/ram-steps.h"

#include "engine/memtest/rhythm.h"
#include "kernels/flush.h"
#include "kernels/random.h"

#define LINE_BYTES (4 * (gsize)MS_LINE_WORDS)
#define BLOCK_WORDS (MS_RAM_BLOCK_BYTES / 4)
#define STEP_LINES (MS_RAM_STEP_WORDS / MS_LINE_WORDS)

/* Single lines come from so many rows that each opens a new one, yet from few enough pages that
 * walking the page tables does not set the pace. */
#define WINDOW_STEPS (64 * MS_MIB / MS_RAM_STEP_BYTES)

/* Odd, and so each line of a step comes up once; large, so that it is far from the one before. */
#define LINES_PER_LAP 1297
/* Spreads the lines of one lap over the caches' sets and the channels. */
#define LINES_PER_STRIDE 37
#define STRIDE_CHOICES 16

/* A burst has up to this many lines, and as often under 4 as over 128. */
#define LONGEST_BURST_BITS 9

/* A thread looks at the rhythm so often, and does not leave a step half done for longer. */
#define RHYTHM_WORDS ((gsize)2048)
#define LONGEST_PAUSE_IN_STEP_NS MS_MILLISECOND

#define TURN_WORDS ((gsize)256)
#define TURNS 3 /* odd, so that they leave the complement */

static guint64 count_owned_before(const MsRamShare *share, guint64 word)
{
    guint64 run_steps = 1U << share->run_bits, round_steps = run_steps * share->n_threads;
    guint64 step = word / MS_RAM_STEP_WORDS, own_start = share->thread * run_steps;

    return step / round_steps * run_steps +
           MIN(MAX(step % round_steps, own_start) - own_start, run_steps);
}

MsRamShare ms_ram_share_of(MsWordRange range, guint thread, guint n_threads, guint run_bits)
{
    MsRamShare share = {.thread = thread, .n_threads = n_threads, .run_bits = run_bits};

    share.first = count_owned_before(&share, range.first);
    share.n_steps = count_owned_before(&share, range.end) - share.first;
    return share;
}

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
    const MsContent *held = work->pass.fills ? NULL : &work->held;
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
static guint64 exchange_blocks(const MsRamWork *work, const MsRamShare *share, guint64 step,
                               MsRamReader *reader)
{
    guint64 starts[2];
    guint32 seen[2 * MS_LINE_WORDS];

    for (guint side = 0; side < 2; side++) {
        guint64 block = shuffle(work, 2 * step + side, 2 * share->n_steps);

        starts[side] = ms_ram_step_start(share, block / 2) + block % 2 * BLOCK_WORDS;
    }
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

/* The steps of a share among which single lines are picked. */
typedef struct {
    const MsRamShare *share;
    guint64 first, n_steps;
} Window;

static guint64 line_start(const Window *window, guint64 step, guint64 line)
{
    return ms_ram_step_start(window->share, window->first + step) + line * MS_LINE_WORDS;
}

static void list_random_lines(const MsRamWork *work, const Window *window, guint64 first_visit,
                              guint64 *starts)
{
    for (guint i = 0; i < STEP_LINES; i++) {
        guint32 line = shuffle(work, first_visit + i, window->n_steps * STEP_LINES);

        starts[i] = line_start(window, line / STEP_LINES, line % STEP_LINES);
    }
}

static gboolean share_a_factor(guint64 a, guint64 b)
{
    for (guint64 factor = 2; factor <= a; factor++)
        if (a % factor == 0 && b % factor == 0)
            return TRUE;
    return FALSE;
}

/* A lap takes one line from each step of the window, so no row comes up twice in it. */
static void list_strided_lines(const MsRamWork *work, const Window *window, guint64 first_visit,
                               guint64 *starts)
{
    guint64 n_steps = window->n_steps, stride = 2 + work->pass.order % STRIDE_CHOICES;
    guint64 lap = first_visit / n_steps, place = first_visit % n_steps, step;

    while (share_a_factor(stride, n_steps))
        stride++;
    stride %= n_steps;
    step = place * stride % n_steps;
    for (guint i = 0; i < STEP_LINES; i++) {
        starts[i] =
            line_start(window, step, (lap * LINES_PER_LAP + place * LINES_PER_STRIDE) % STEP_LINES);
        step += stride;
        step -= step >= n_steps ? n_steps : 0;
        if (++place == n_steps) {
            place = 0;
            lap++;
        }
    }
}

static guint64 invert_lines(const MsRamWork *work, const MsRamShare *share, guint64 step,
                            MsRamReader *reader)
{
    guint64 first = ms_round_down(step, WINDOW_STEPS), starts[STEP_LINES];
    Window window = {share, first, MIN(share->n_steps - first, WINDOW_STEPS)};
    guint32 seen[MS_LINE_WORDS];

    if (work->pass.kind == MS_PASS_SCATTER) {
        list_random_lines(work, &window, (step - first) * STEP_LINES, starts);
    } else if (work->pass.kind == MS_PASS_STRIDE) {
        list_strided_lines(work, &window, (step - first) * STEP_LINES, starts);
    } else {
        for (guint i = 0; i < STEP_LINES; i++)
            starts[i] = ms_ram_step_start(share, share->n_steps - 1 - step) +
                        (STEP_LINES - 1 - i) * MS_LINE_WORDS;
    }
    for (gsize at = 0; at < STEP_LINES; at++) {
        at += work->verifier->invert_lines(work->words, starts + at, STEP_LINES - at, &work->held,
                                           seen) /
              MS_LINE_WORDS;
        if (at == STEP_LINES)
            break;
        log_line(work, span_at(work, starts[at]), &work->held, seen, reader);
        write_line(work, span_at(work, starts[at]), &work->next);
    }
    for (guint i = 0; work->fits_caches && i < STEP_LINES; i++)
        ms_start_flushing(work->words + starts[i], LINE_BYTES);
    ms_await_flushes();
    return 2 * MS_RAM_STEP_BYTES;
}

/* Each piece is written back while the next is read, which keeps the bus turning on the same rows.
 */
static guint64 turn_around(const MsRamWork *work, MsSpan span, MsRamReader *reader)
{
    const MsContent *contents[2] = {&work->held, &work->next};

    for (guint turn = 0; turn < TURNS; turn++) {
        for (gsize at = 0; at < MS_RAM_STEP_WORDS; at += TURN_WORDS) {
            rewrite(work, skip(span, at), TURN_WORDS, contents[turn % 2], contents[!(turn % 2)],
                    reader);
            ms_start_flushing(span.words + at, 4 * TURN_WORDS);
        }
        ms_await_flushes();
    }
    return 2 * MS_RAM_STEP_BYTES * TURNS;
}

static guint64 go_in_bursts(const MsRamWork *work, MsSpan span, MsRamReader *reader)
{
    guint32 seen[MS_LINE_WORDS];

    for (gsize start = 0, end; start < MS_RAM_STEP_WORDS; start = end) {
        guint64 random = ms_random_at(work->pass.order, span.origin + start);
        gsize n_lines = 1 + (random >> 32) % (2U << random % LONGEST_BURST_BITS);

        end = MIN(start + n_lines * MS_LINE_WORDS, MS_RAM_STEP_WORDS);
        for (gsize at = start; at < end; at += MS_LINE_WORDS) {
            at += work->verifier->stream(skip(span, at), end - at, &work->held, NULL, seen);
            if (at < end)
                log_line(work, skip(span, at), &work->held, seen, reader);
        }
        work->verifier->stream(skip(span, start), end - start, NULL, &work->next, NULL);
    }
    /* Other threads see non-temporal stores only after this fence. */
    ms_await_flushes();
    leave_caches(work, span, MS_RAM_STEP_WORDS);
    return 2 * MS_RAM_STEP_BYTES;
}

static guint64 go_in_rhythm(const MsRamWork *work, MsSpan span, MsRamReader *reader)
{
    for (gsize at = 0; at < MS_RAM_STEP_WORDS; at += RHYTHM_WORDS) {
        ms_rhythm_await_load(work->rhythm_origin_ns, LONGEST_PAUSE_IN_STEP_NS);
        rewrite(work, skip(span, at), RHYTHM_WORDS, &work->held, &work->next, reader);
        leave_caches(work, skip(span, at), RHYTHM_WORDS);
    }
    return 2 * MS_RAM_STEP_BYTES;
}

guint64 ms_ram_do_step(const MsRamWork *work, const MsRamShare *share, guint64 step,
                       MsRamReader *reader)
{
    MsSpan span = span_at(work, ms_ram_step_start(share, step));

    switch (work->pass.kind) {
    case MS_PASS_EXCHANGE:
        return exchange_blocks(work, share, step, reader);
    case MS_PASS_SCATTER:
    case MS_PASS_STRIDE:
        return invert_lines(work, share, step, reader);
    case MS_PASS_TURN:
        return turn_around(work, span, reader);
    case MS_PASS_BURST:
        return go_in_bursts(work, span, reader);
    case MS_PASS_STEP_LOAD:
        return go_in_rhythm(work, span, reader);
    case MS_PASS_HAND_OVER:
        /* The lines stay in this core's cache, for the other to fetch them from there. */
        rewrite(work, span, MS_RAM_STEP_WORDS, &work->held, &work->next, reader);
        return 2 * MS_RAM_STEP_BYTES;
    default:
        return work->pass.descends ? invert_lines(work, share, step, reader)
                                   : go_straight(work, span, reader);
    }
}

void ms_ram_take_over(const MsRamWork *work, guint64 start, MsRamReader *reader)
{
    rewrite(work, span_at(work, start), MS_RAM_STEP_WORDS, &work->next, NULL, reader);
    leave_caches(work, span_at(work, start), MS_RAM_STEP_WORDS);
}
