/* What tested RAM holds between two passes. Each word follows from this and the word's index. */
#pragma once

#include "kernels/gpu-shared.h"
#include "kernels/word-forms.h"

#include <stdbool.h>

#define MS_LINE_WORDS 16U
#define MS_PERIOD_WORDS 32U

typedef struct {
    uint32_t form, value, inversion;
    /* All but random words are `period[index % MS_PERIOD_WORDS]`. */
    uint32_t period[MS_PERIOD_WORDS];
} MsContent;

MsContent ms_content_new(uint32_t form, uint32_t value, uint32_t inversion);

/* The definition, which the vector kernels are checked against. */
uint32_t ms_content_word(const MsContent *content, uint64_t index);
