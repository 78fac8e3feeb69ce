// Ends a run ahead of its time, from any depth.
#ifndef SPILLWAY_EMULATOR_STOP_H
#define SPILLWAY_EMULATOR_STOP_H

#include <setjmp.h>
#include <stddef.h>

typedef enum {
    FINISHED,
    FAULT,      // the code is wrong, or wrong for these inputs
    OVER_LIMIT, // too many instructions, or too much memory
    UNSUPPORTED // the emulator lacks something
} Status;

typedef struct {
    jmp_buf target;
    Status status;
    char message[200];
} Stop;

void stop_run(Stop *stop, Status status, const char *format, ...)
    __attribute__((format(printf, 3, 4), noreturn));

// Zeroed memory. Without any, the program ends.
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

#endif
