// The jobs of a clang driver, as `-###` prints them.
#ifndef SPILLWAY_CC_JOBS_H
#define SPILLWAY_CC_JOBS_H

#include "process.h"

typedef LIST(Words) Jobs;

// The command of our parent process. Has no words if that is no clang.
Command find_parent_driver(Arena *arena);

// Those that compile or assemble for the GPU.
Jobs list_gpu_jobs(Arena *arena, Command driver);
// From the file "jobs" that this has left in its temporary folder.
Jobs read_gpu_jobs(Arena *arena, const char *path);

// The job that generated the code in this object. Temporary names differ from run to run, so it
// may be ambiguous. Returns NULL then, and if there is none.
const Words *find_job(Jobs jobs, const char *object);

// The same job, but writing optimised bitcode, and nothing outside our temporary folder.
Words emit_bitcode(Arena *arena, Words job, const char *output);

#endif
