/* Holds every loop of the RAM test to the definition of its words. Needs no GLib, and speaks TAP.
 */
#include "kernels/flush.h"
#include "kernels/verify/verify.h"

#include <stdio.h>
#include <string.h>

#define N_WORDS ((size_t)5 * MS_LINE_WORDS)
#define ALL_WORDS (N_WORDS + MS_LINE_WORDS) /* the last line must never be touched */
#define N_FORMS 5
#define GUARD 0x5a5a5a5aU

/* The second starts in the middle of a period, beyond 16 GiB. */
static const uint64_t origins[2] = {0, ((uint64_t)3 << 32) + 0x12340 + MS_LINE_WORDS};
static _Alignas(64) uint32_t memory[2][ALL_WORDS], wanted[2][ALL_WORDS];

static void fill(uint32_t *words, size_t n_words, const MsContent *content, uint64_t origin)
{
    for (size_t i = 0; i < n_words; i++)
        words[i] = ms_content_word(content, origin + i);
}

/* A `wrong_word` of N_WORDS or more leaves the side right. */
static void lay_out(int side, const MsContent *held, size_t wrong_word)
{
    for (size_t i = 0; i < ALL_WORDS; i++)
        memory[side][i] = GUARD;
    if (held)
        fill(memory[side], N_WORDS, held, origins[side]);
    if (wrong_word < N_WORDS)
        memory[side][wrong_word] ^= 1U << wrong_word % 32;
    memcpy(wanted[side], memory[side], sizeof wanted[side]);
    ms_flush_lines(memory[side], sizeof memory[side]);
}

static bool saw_line(const uint32_t *seen, int side, size_t stop)
{
    return stop == N_WORDS || memcmp(seen, wanted[side] + stop, MS_LINE_WORDS * sizeof *seen) == 0;
}

typedef size_t (*Rewrite)(MsSpan, size_t, const MsContent *, const MsContent *, uint32_t *);

static bool rewrites(Rewrite rewrite, int side, const MsContent *held, const MsContent *next,
                     size_t wrong_word)
{
    size_t stop = held ? wrong_word / MS_LINE_WORDS * MS_LINE_WORDS : N_WORDS;
    uint32_t seen[MS_LINE_WORDS] = {0};

    lay_out(side, held, wrong_word);
    if (next)
        fill(wanted[side], stop, next, origins[side]);
    return rewrite((MsSpan){memory[side], origins[side]}, N_WORDS, held, next, seen) == stop &&
           memcmp(memory[side], wanted[side], sizeof wanted[side]) == 0 &&
           saw_line(seen, side, stop);
}

/* Form N_FORMS stands for no content. */
static bool rewrites_all_forms(const MsVerifier *verifier, int side, size_t wrong_word)
{
    for (uint32_t from = 0; from <= N_FORMS; from++) {
        for (uint32_t to = 0; to <= N_FORMS; to++) {
            MsContent held = ms_content_new(from, from == MS_FORM_BEATS ? 16 : 0x1234567, 0);
            MsContent next = ms_content_new(to, to == MS_FORM_BEATS ? 32 : 0x89abcdea, UINT32_MAX);

            if (!rewrites(verifier->rewrite, side, from < N_FORMS ? &held : NULL,
                          to < N_FORMS ? &next : NULL, wrong_word))
                return false;
        }
    }
    return true;
}

static bool inverts(const MsVerifier *verifier, int side, size_t wrong_word)
{
    MsContent held = ms_content_new(MS_FORM_RANDOM, 0x1234567, 0);
    MsContent next = ms_content_new(MS_FORM_RANDOM, 0x1234567, UINT32_MAX);

    return rewrites(verifier->rewrite, side, &held, &next, wrong_word);
}

static bool streams(const MsVerifier *verifier, int side, size_t wrong_word)
{
    MsContent content = ms_content_new(MS_FORM_BEATS, 64, 0);

    return rewrites(verifier->stream, side, &content, NULL, wrong_word) &&
           rewrites(verifier->stream, side, NULL, &content, wrong_word);
}

/* From the last line to the first. */
static bool inverts_lines(const MsVerifier *verifier, int side, size_t wrong_word)
{
    MsContent held = ms_content_new(MS_FORM_RANDOM, 0x1234567, 0);
    size_t wrong_line = wrong_word / MS_LINE_WORDS * MS_LINE_WORDS;
    size_t inverted_from = wrong_word < N_WORDS ? wrong_line + MS_LINE_WORDS : 0;
    uint64_t starts[N_WORDS / MS_LINE_WORDS];
    uint32_t seen[MS_LINE_WORDS] = {0};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): where word 0 would lie */
    uint32_t *words = (uint32_t *)((uintptr_t)memory[side] - 4 * origins[side]);

    lay_out(side, &held, wrong_word);
    for (size_t i = 0; i < N_WORDS / MS_LINE_WORDS; i++)
        starts[i] = origins[side] + N_WORDS - (i + 1) * MS_LINE_WORDS;
    for (size_t i = inverted_from; i < N_WORDS; i++)
        wanted[side][i] = ~wanted[side][i];
    return verifier->invert_lines(words, starts, N_WORDS / MS_LINE_WORDS, &held, seen) ==
               N_WORDS - inverted_from &&
           memcmp(memory[side], wanted[side], sizeof wanted[side]) == 0 &&
           saw_line(seen, side, wrong_line);
}

static bool exchanges(const MsVerifier *verifier, int wrong_side, size_t wrong_word)
{
    MsContent held = ms_content_new(MS_FORM_RANDOM, 0x1234567, UINT32_MAX);
    MsSpan spans[2] = {{memory[0], origins[0]}, {memory[1], origins[1]}};
    size_t stop = wrong_word / MS_LINE_WORDS * MS_LINE_WORDS;
    uint32_t seen[2 * MS_LINE_WORDS] = {0};

    for (int side = 0; side < 2; side++) {
        lay_out(side, &held, side == wrong_side ? wrong_word : N_WORDS);
        fill(wanted[side], stop, &held, origins[!side]);
    }
    return verifier->exchange(spans, N_WORDS, &held, seen) == stop &&
           memcmp(memory, wanted, sizeof wanted) == 0 && saw_line(seen, 0, stop) &&
           saw_line(seen + MS_LINE_WORDS, 1, stop);
}

static bool report(const MsVerifier *verifier, const char *loop,
                   bool (*check)(const MsVerifier *, int side, size_t wrong_word), int number)
{
    bool available = ms_feature_available(verifier->feature), right = true;

    for (int side = 0; available && side < 2; side++)
        for (size_t wrong_word = 0; wrong_word <= N_WORDS; wrong_word++)
            right &= check(verifier, side, wrong_word);
    printf("%sok %d - %s %s%s\n", right ? "" : "not ", number, loop, verifier->name,
           available ? "" : " # SKIP this CPU lacks it");
    return right;
}

int main(void)
{
    bool right = true;
    int number = 0;

    for (const MsVerifier *const *verifier = ms_verifiers; *verifier; verifier++) {
        right &= report(*verifier, "rewrite", rewrites_all_forms, ++number);
        right &= report(*verifier, "invert", inverts, ++number);
        right &= report(*verifier, "stream", streams, ++number);
        right &= report(*verifier, "invert_lines", inverts_lines, ++number);
        right &= report(*verifier, "exchange", exchanges, ++number);
    }
    printf("1..%d\n", number);
    return !right;
}
