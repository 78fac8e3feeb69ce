// Fits the names of template kernels into a column, so that they can still be told apart.
#ifndef SPILLWAY_REPORT_NAMES_H
#define SPILLWAY_REPORT_NAMES_H

#include "ir/arena.h"

typedef LIST(const char *) Names;

// Fits each name into as many columns as `widths` has for it. Different names stay different.
Names shorten_names(Arena *arena, Names names, const unsigned *widths);

#endif
