/* What the headings and cells of another tool's table say about its figures. */
#pragma once

#include "engine/formats/import/hints.h"

#include <glib.h>

typedef enum {
    MS_UNIT_UNSTATED,
    MS_UNIT_KNOWN,
    MS_UNIT_CYCLES,
    MS_UNIT_UNCLEAR,  /* it is scaled, ambiguous or of something else */
    MS_UNIT_POSSIBLE, /* a strange word in brackets, which need not be a unit */
} MsUnitState;

typedef struct {
    MsUnitState state;
    MsKind kind;          /* unknown for a size */
    double scale;         /* to bytes, ns or GB/s */
    gboolean may_be_bits; /* a rate such as "gb/s", which is read as bytes */
} MsStatedUnit;

/* The unit that a heading mentions anywhere. */
MsStatedUnit ms_heading_value_unit(const char *heading);
MsStatedUnit ms_heading_size_unit(const char *heading);

/* The same for a text that is nothing but the unit. */
MsStatedUnit ms_parse_value_unit(const char *text);
MsStatedUnit ms_parse_size_unit(const char *text);

/* `words` is a regular expression, and a literal: it is compiled once. Case does not matter. */
gboolean ms_heading_has(const char *heading, const char *words);

/* MS_KIND_UNKNOWN if the text speaks of neither kind, or of both. */
MsKind ms_heading_kind(const char *text);

gboolean ms_heading_mentions_size(const char *heading);

/* Whether the column describes a measurement without being one: a count, a spread, a setting. */
gboolean ms_heading_is_aside(const char *heading);

/* The heading without its unit. The caller owns it. */
char *ms_heading_name(const char *heading);
