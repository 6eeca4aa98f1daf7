/*
 * A series' points in JSON. They are most of any result, and as one tree would take ten times the
 * memory of the series. So they go through Jansson one at a time, and in the tree a number stands
 * in for each list of them.
 */
#pragma once

#include "engine/formats/json.h"
#include "engine/model/series.h"

#define MS_POINT_FIGURE_KEYS                                                                       \
    "value", "low", "high", "samples", "rounds", "margin", "cycles", "bytes_per_cycle",            \
        "instructions_per_cycle"

/* The first is for a level too, which has no position. */
gboolean ms_figures_from_json(const json_t *object, double x, MsPoint *point, GError **error);
gboolean ms_point_from_json(const json_t *object, MsPoint *point, GError **error);

/* Sizes and counts are written as integers, which is how scripts will read them. */
void ms_json_set_position(json_t *object, const char *key, double position);

void ms_figures_to_json(json_t *object, const MsPoint *point);
void ms_point_to_json(json_t *object, const MsSeries *series, const MsPoint *point);

/*
 * A copy of `text` without the lists that hold only valid points with known keys, and at `least` so
 * many. Each goes to `lifted` as a GArray of MsPoints, and leaves its index there as its only item,
 * on the same lines.
 */
GString *ms_json_lift_points(const char *text, gsize length, guint least, GPtrArray *lifted);

/* A series whose points are still to be written. */
typedef struct {
    const MsSeries *series;
    gboolean with_margins;
} MsLatePoints;

/* The caller owns the object. */
json_t *ms_late_point_to_json(MsLatePoints late, const MsPoint *point);

/* Adds them to `all`, and returns what stands in for them. The caller owns that. */
json_t *ms_json_defer_points(GArray *all, MsLatePoints late);

/* ms_json_to_text(), with `all` the MsLatePoints in their places. */
char *ms_json_to_text_with_points(const json_t *json, const GArray *all, gboolean pretty);
