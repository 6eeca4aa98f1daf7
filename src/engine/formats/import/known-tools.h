/* The tools whose output Memscope knows. */
#pragma once

#include "engine/model/run.h"

typedef struct {
    const char *name;
    const char *sign; /* a regular expression that its output matches somewhere */
    /* Adds a series for each of the tool's tables in the text, which may have none. */
    void (*read)(const char *text, MsRun *run);
} MsKnownTool;

/* Ends with a NULL name. */
extern const MsKnownTool ms_known_tools[];
