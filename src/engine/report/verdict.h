/* An assessment's states and remarks in words. The caller owns each text. */
#pragma once

#include "engine/assess/assessment.h"
#include "engine/report/report.h"

/* One line on how the result came out; NULL if it only measured, and nothing is amiss. */
char *ms_assessment_sum_up(const MsAssessment *assessment);

/* What stands before a remark: "Warning: GPU 3 (…)". May be NULL, as may `assessment`. */
char *ms_remark_lead(const MsAssessment *assessment, const MsRemark *remark);

/* The lead, the text and perhaps the advice. */
char *ms_remark_describe(const MsAssessment *assessment, const MsRemark *remark, gboolean advises);

/* Whether a verdict's headline and details already say it. */
gboolean ms_remark_is_in_verdict(const MsRemark *remark);

/* Whose test it was: a GPU's name or, in a suite, the run's label; else NULL. Lent. */
const char *ms_verdict_subject(const MsAssessment *assessment, const MsTestVerdict *verdict);

/* These take a run whose `errors` is set. The second is NULL until a bad word has been found. */
char *ms_verdict_details(const MsRun *run);
char *ms_verdict_describe_first(const MsRun *run);

typedef enum {
    MS_FOR_DOCUMENT, /* read from its start */
    MS_FOR_TERMINAL, /* read from its end */
    MS_FOR_PICTURE,  /* without advice and small print */
} MsMedium;

/* Fills the verdict and the notes. A check-up's verdict is a line for each part. */
void ms_report_add_assessment(MsReport *report, const MsAssessment *assessment, MsMedium medium);
