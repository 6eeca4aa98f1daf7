/* An answer's headline in large type, and its rows, which unfold into the evidence and the remedy.
 */
#pragma once

#include "engine/report/answer.h"

#include <adwaita.h>

#define MS_TYPE_ANSWER_HEADLINE (ms_answer_headline_get_type())
G_DECLARE_FINAL_TYPE(MsAnswerHeadline, ms_answer_headline, MS, ANSWER_HEADLINE, GtkBox)

/* It hides while `text` is empty. `detail` may be NULL. */
void ms_answer_headline_show(MsAnswerHeadline *headline, MsTone tone, const char *text,
                             const char *detail);

#define MS_TYPE_ANSWER_ROWS (ms_answer_rows_get_type())
G_DECLARE_FINAL_TYPE(MsAnswerRows, ms_answer_rows, MS, ANSWER_ROWS, AdwBin)

/* It hides while there are none, or `answer` is NULL. A row that stays also stays unfolded. */
void ms_answer_rows_show(MsAnswerRows *rows, const MsAnswer *answer);
