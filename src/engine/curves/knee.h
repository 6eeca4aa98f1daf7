/* Where a curve of latency over bandwidth turns upwards. */
#pragma once

#include "engine/model/series.h"

typedef enum {
    MS_CURVE_TOO_SHORT,
    MS_CURVE_FLAT,   /* the heaviest load is hardly slower than none */
    MS_CURVE_NOISY,  /* it is slower, but the samples scatter as much */
    MS_CURVE_UNBENT, /* it rises, but without a clear bend */
    MS_CURVE_BENT,
} MsCurveShape;

/* The points are lent by the series. Only a bent curve has a knee, and a short one has nothing. */
typedef struct {
    MsCurveShape shape;
    const MsPoint *idle, *knee, *flat_out;
} MsKnee;

MsKnee ms_find_knee(const MsSeries *series);
