/* Cuts a tuning test into steps, by its memory clock and the user's marks, and keeps them in the
 * tally. */
#pragma once

#include "engine/memtest/tester.h"

typedef struct MsStepper MsStepper;

/* For a tester that is open. */
MsStepper *ms_stepper_new(MsTester *tester);
void ms_stepper_free(MsStepper *self);

/* The GB/s of the whole, proven cycles that ran from `start_seconds` until now. */
void ms_stepper_add_point(MsStepper *self, double start_seconds, double rate);

void ms_stepper_add_clock(MsStepper *self, double seconds, double megahertz);

/* Takes any mark, and brings the last step up to the tally. Call it before each report. */
void ms_stepper_attend(MsStepper *self);
