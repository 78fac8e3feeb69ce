// The table that --compare prints.
#ifndef SPILLWAY_LLC_COMPARE_H
#define SPILLWAY_LLC_COMPARE_H

#include "spillway/spillway.h"

#include <stdio.h>

// Both results are of one module, and so list the same kernels in the same order.
void print_comparison(FILE *out, const SpillwayResult *stock, const SpillwayResult *ours);

#endif
