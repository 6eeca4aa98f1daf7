#include "kernels/verify/verify.h"

/* Volatile, so that the word which is compared is the one which is reported and copied. */
static bool load_line(MsSpan span, size_t at, const MsContent *held, uint32_t *seen)
{
    bool right = true;

    for (size_t i = 0; i < MS_LINE_WORDS; i++) {
        seen[i] = ((volatile uint32_t *)span.words)[at + i];
        right &= seen[i] == ms_content_word(held, span.origin + at + i);
    }
    return right;
}

static size_t rewrite(MsSpan span, size_t n_words, const MsContent *held, const MsContent *next,
                      uint32_t seen[MS_LINE_WORDS])
{
    for (size_t at = 0; at < n_words; at += MS_LINE_WORDS) {
        if (held && !load_line(span, at, held, seen))
            return at;
        for (size_t i = at; next && i < at + MS_LINE_WORDS; i++)
            span.words[i] = ms_content_word(next, span.origin + i);
    }
    return n_words;
}

static size_t invert_lines(uint32_t *words, const uint64_t *starts, size_t n_lines,
                           const MsContent *held, uint32_t seen[MS_LINE_WORDS])
{
    for (size_t line = 0; line < n_lines; line++) {
        if (!load_line((MsSpan){words + starts[line], starts[line]}, 0, held, seen))
            return line * MS_LINE_WORDS;
        for (size_t i = 0; i < MS_LINE_WORDS; i++)
            words[starts[line] + i] = ~seen[i];
    }
    return n_lines * MS_LINE_WORDS;
}

static size_t exchange(const MsSpan spans[2], size_t n_words, const MsContent *held,
                       uint32_t seen[2 * MS_LINE_WORDS])
{
    for (size_t at = 0; at < n_words; at += MS_LINE_WORDS) {
        bool first_is_right = load_line(spans[0], at, held, seen);

        if (!load_line(spans[1], at, held, seen + MS_LINE_WORDS) || !first_is_right)
            return at;
        for (size_t i = 0; i < MS_LINE_WORDS; i++) {
            spans[0].words[at + i] = seen[MS_LINE_WORDS + i];
            spans[1].words[at + i] = seen[i];
        }
    }
    return n_words;
}

/* Plain C has no non-temporal access. */
static const MsVerifier reference = {"scalar", MS_FEATURE_BASELINE, rewrite,
                                     rewrite,  invert_lines,        exchange};
extern const MsVerifier ms_verifier_avx2, ms_verifier_avx512, ms_verifier_neon;

const MsVerifier *const ms_verifiers[] = {
    &reference,
#if defined(__x86_64__)
    &ms_verifier_avx2,
    &ms_verifier_avx512,
#elif defined(__aarch64__)
    &ms_verifier_neon,
#endif
    NULL,
};

const MsVerifier *ms_verifier_best(void)
{
    const MsVerifier *best = &reference;

    for (const MsVerifier *const *verifier = ms_verifiers; *verifier; verifier++)
        if (ms_feature_available((*verifier)->feature))
            best = *verifier;
    return best;
}
