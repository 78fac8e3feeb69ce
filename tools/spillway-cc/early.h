// An OpenCL file has no host code, so writing its IR behind the compiler would more than double the
// time. A helper writes it meanwhile.
#ifndef SPILLWAY_CC_EARLY_H
#define SPILLWAY_CC_EARLY_H

#include "jobs.h"

// Those of a launcher around this one.
void forget_early_jobs(void);
// Also tells our stand-in for the linker where the helper's files are.
void start_early_jobs(Arena *arena, Words driver);

// These wait for the helper. Without one, or where it has failed, they do its work.
Jobs gpu_jobs_of(Arena *arena, Command driver);
// Returns the file with the job's optimised bitcode, which is `spare` or the helper's; or NULL.
const char *bitcode_of(Arena *arena, Words job, const char *spare);

#endif
