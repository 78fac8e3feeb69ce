// LLVM trusts its input: damaged bitcode can send the reader through a wild pointer, and deep
// nesting overflows the stack.
#ifndef SPILLWAY_COMMON_CRASH_H
#define SPILLWAY_COMMON_CRASH_H

// From now on, a crash prints `message`, which must stay alive, and exits with 1.
void report_crashes_as(const char *message);

#endif
