/*
 * How far a repeat on the same machine may lie from a figure. A margin is a natural logarithm: 19
 * repeats in 20 fall between value / e^margin and value × e^margin. It is the scatter that a run
 * shows and the drift that it cannot, added as squares.
 */
#pragma once

#include "engine/model/run.h"

/* Draws afresh what follows from its points: their levels, its summary, and every margin. */
void ms_run_read_curves(MsRun *run);

/* The same for a run whose levels have been settled. */
void ms_run_sum_up(MsRun *run);

/* How far apart two figures may lie, as the logarithm of their ratio, with nothing changed. */
double ms_margins_add(double one, double other);

/* The same for one figure and the nearest of `count` others that agree with each other. */
double ms_margins_add_for_many(double one, double others, guint count);
