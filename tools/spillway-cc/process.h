// Child processes and temporary files, neither of which outlives a signal.
#ifndef SPILLWAY_CC_PROCESS_H
#define SPILLWAY_CC_PROCESS_H

#include "words.h"

typedef struct {
    const char *program; // default: the first word, looked for in PATH
    Words words;
    const char *log; // a file for its output and errors; it then gets no input either
} Command;

// Becomes the command.
void exec_command(Arena *arena, const Command *command) __attribute__((noreturn));

// From now on, a signal goes on to the running child, and ends us only when we have cleaned up.
void defer_signals(void);
// These return a status as waitpid gives it, so 0 is success.
int run_command(Arena *arena, const Command *command);
// Calls `work` in a child without input or output, where a crash does no harm.
int run_isolated(bool (*work)(void *context), void *context);
// The same, but it does not wait. There can be one such child, and `finish` ends it.
void start_beside(bool (*work)(void *context), void *context);

// A path in a private folder, or NULL if there can be none.
const char *temporary_path(Arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Removes that folder, and ends as the child with this status did.
void finish(int status) __attribute__((noreturn));

#endif
