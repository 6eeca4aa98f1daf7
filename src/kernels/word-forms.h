/* For host and GPU alike: how an error test's word follows from its 64-bit index and a `value`. */
#ifndef MS_WORD_FORMS_H
#define MS_WORD_FORMS_H

#define MS_FORM_CONSTANT 0
#define MS_FORM_WALK_BYTES 1 /* the value is the shift */
#define MS_FORM_WALK_WORDS 2
#define MS_FORM_RANDOM 3 /* the value is the key; no two words within 16 GiB are alike */
#define MS_FORM_BEATS 4  /* ones and zeros in turn, each for `value` bits; for RAM only */

#endif
