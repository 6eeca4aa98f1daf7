/* What the user says about another tool's table. */
#pragma once

typedef enum {
    MS_KIND_UNKNOWN,
    MS_KIND_LATENCY,
    MS_KIND_BANDWIDTH
} MsKind;

/* Each overrules the table's headings; zero leaves it to them. The texts are borrowed. */
typedef struct {
    MsKind as;
    const char *x_column, *value_column; /* a number from 1, or a heading */
    const char *size_unit, *value_unit;
} MsHints;
