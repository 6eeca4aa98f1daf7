/* For host and GPU alike: how an error test's word follows from its 64-bit index and a `value`. */
#ifndef MS_WORD_FORMS_H
#define MS_WORD_FORMS_H

#define MS_FORM_CONSTANT 0
#define MS_FORM_WALK_BYTES 1 /* the value is the shift */
#define MS_FORM_WALK_WORDS 2
#define MS_FORM_RANDOM 3 /* the value is the key; no two words within 16 GiB are alike */
#define MS_FORM_BEATS 4  /* ones and zeros in turn, each for `value` bits; for RAM only */
/* Four words from one random one. The arithmetic for each by itself takes a fast GPU to its power
 * limit, where its clock swings. For GPUs only. */
#define MS_FORM_RANDOM_VECTORS 5
#define MS_VECTOR_FACTORS 1U, 0x9e3779b1U, 0x85ebca77U, 0xc2b2ae3dU

#endif
