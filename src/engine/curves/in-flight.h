/* How many misses a core keeps in flight, from its time for each load with more and more chains. */
#pragma once

#include "engine/model/series.h"

/* The series has a point for each number of chains from 1 up. 0 if they cannot all be true. */
double ms_misses_in_flight(const MsSeries *series);
