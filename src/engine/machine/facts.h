/* What a result records about the machine. Never a host name, user name or serial number. */
#pragma once

#include <glib.h>

GVariant *ms_machine_facts(void);

/* One line that names the hardware in `machine`; empty if it says nothing. */
char *ms_machine_summary(GVariant *machine);

/* NULL if it has none. */
char *ms_machine_describe_caches(GVariant *machine);

/* A fact as people read it. */
typedef struct {
    const char *title;
    char *text;
} MsFact;

typedef struct {
    const char *key;
    const char *title; /* untranslated */
    enum {
        MS_FACT_TEXT,
        MS_FACT_COUNT,
        MS_FACT_SIZE
    } kind;
} MsFactRule;

/* MsFacts for those of `rules`, which end with a NULL key, that `dict` has a value for. */
GArray *ms_facts_from(GVariant *dict, const MsFactRule *rules);

/* Takes `text`. A NULL one is left out. */
void ms_facts_add(GArray *facts, const char *title, char *text);

/* MsFacts about the CPU, the memory and the system. */
GArray *ms_machine_describe(GVariant *machine);
