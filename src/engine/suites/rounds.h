/*
 * An overview's key figures, measured again and again between its runs and after them. A round is a
 * run of its own at the few sizes that give those figures, so it has new threads, pages and races.
 */
#pragma once

#include "engine/run/job.h"
#include "engine/suites/suite.h"

typedef struct MsRounds MsRounds;

/* Borrows the suite, for its effort and its limits. */
MsRounds *ms_rounds_new(const MsSuite *suite);
void ms_rounds_free(MsRounds *rounds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsRounds, ms_rounds_free)

/* Borrows `run`, which has just ended, and whose points the rounds will revise. One that is no part
 * of an overview gets them only while it is too close to a limit. */
void ms_rounds_add(MsRounds *rounds, MsRun *run, gboolean is_of_overview);

/*
 * Takes one round if any is due, and returns the run that it has revised; else NULL. Until
 * `has_all_runs`, it leaves most of the time for later. `error` is set if the run has now failed.
 */
const MsRun *ms_rounds_take(MsRounds *rounds, gboolean has_all_runs, GCancellable *cancellable,
                            GError **error);

/* The same as a static text, or NULL if it is the usual effort or none that is known. */
const char *ms_rounds_spell_effort(const char *effort);

/* The seconds that rounds are expected to add to the step's own. */
double ms_step_expect_rounds(const MsStep *step, const char *effort);
