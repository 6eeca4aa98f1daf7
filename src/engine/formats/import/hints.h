/* What the user says about another tool's table. */
#pragma once

typedef enum {
    MS_KIND_UNKNOWN,
    MS_KIND_LATENCY,
    MS_KIND_BANDWIDTH
} MsKind;

typedef enum {
    MS_HINT_AS = 1 << 0,
    MS_HINT_X_COLUMN = 1 << 1,
    MS_HINT_SIZE_UNIT = 1 << 2,
    MS_HINT_VALUE_COLUMN = 1 << 3,
    MS_HINT_VALUE_UNIT = 1 << 4,
} MsHint;

/* Each overrules the table's headings; zero leaves it to them. The texts are borrowed. */
typedef struct {
    MsKind as;
    const char *x_column, *value_column; /* a number from 1, or a heading */
    const char *size_unit, *value_unit;
    unsigned *wanted; /* unless NULL, gets each MsHint that an unclear table still needs */
} MsHints;
