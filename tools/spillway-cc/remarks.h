// Remarks go to standard error as the command's -Rpass options ask, and verdicts to SPILLWAY_LOG.
// They wait in a file until it is sure that what they say has come true.
#ifndef SPILLWAY_CC_REMARKS_H
#define SPILLWAY_CC_REMARKS_H

#include "words.h"

// Hands the -Rpass options down to the stand-in, through the environment.
void export_remark_options(Words command);
// Whether more is asked for than the guard's verdicts, which cost nothing.
bool wants_remarks_of_passes(void);

bool save_remarks(Arena *arena, const char *path, const SpillwayResult *result);
// Saves that a whole file keeps its compiler's code.
bool save_failure(Arena *arena, const char *path, const char *reason);
void print_remarks(Arena *arena, const char *path);
void print_failure(Arena *arena, const char *reason);

#endif
