#include "kernels/verify/content.h"

static uint32_t walk_bytes(uint32_t shift, uint32_t index)
{
    uint32_t word = 0;

    for (uint32_t byte = 0; byte < 4; byte++)
        word |= 1U << (8 * byte + (4 * index + byte + shift) % 8);
    return word;
}

static uint32_t alternate_beats(uint32_t beat_bits, uint32_t index)
{
    uint32_t word = 0;

    for (uint32_t bit = 0; bit < 32; bit++)
        word |= (32 * index + bit) / beat_bits % 2 << bit;
    return word;
}

uint32_t ms_content_word(const MsContent *content, uint64_t index)
{
    uint32_t value = content->value, low = (uint32_t)index;

    switch (content->form) {
    case MS_FORM_WALK_BYTES:
        return content->inversion ^ walk_bytes(value, low);
    case MS_FORM_WALK_WORDS:
        return content->inversion ^ 1U << (low + value) % 32;
    case MS_FORM_RANDOM:
        return content->inversion ^ ms_fill_word(value, index);
    case MS_FORM_BEATS:
        return content->inversion ^ alternate_beats(value, low);
    default:
        return content->inversion ^ value;
    }
}

MsContent ms_content_new(uint32_t form, uint32_t value, uint32_t inversion)
{
    MsContent content = {form, value, inversion, {0}};

    for (uint32_t i = 0; i < MS_PERIOD_WORDS; i++)
        content.period[i] = ms_content_word(&content, i);
    return content;
}
