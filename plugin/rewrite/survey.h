// Decides, without compiling anything, which rewrites are worth copies of a kernel.
#ifndef SPILLWAY_REWRITE_SURVEY_H
#define SPILLWAY_REWRITE_SURVEY_H

#include "rewrite/rewrites.h"

typedef struct {
    RewriteSet promising; // worth a copy
    RewriteSet saving;    // that save work, however little, and so come along
    bool waits_in_loops;  // its promising loads are those that a prefetch would move
} Survey;

Survey survey_kernel(Kernel *kernel);

#endif
