/* Which key figures a test can give, told from its declaration before it has run. */
#pragma once

#include "engine/model/options.h"

typedef struct {
    const MsUnit *unit; /* NULL if there is no such figure */
    MsPart part;
} MsFigureKind;

/* What a run with these options would give under `key`, in any letter case. */
MsFigureKind ms_options_foresee_figure(const MsOptions *options, const char *key);

/* The same for any test, with the options that the key spells. */
MsFigureKind ms_tests_foresee_figure(const char *key);
