// Decides, without compiling anything, which rewrites are worth copies of a kernel.
#ifndef SPILLWAY_REWRITE_SURVEY_H
#define SPILLWAY_REWRITE_SURVEY_H

#include "rewrite/rewrites.h"

RewriteSet survey_kernel(Kernel *kernel);

#endif
