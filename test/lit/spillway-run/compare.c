// Each call has a process of its own, so getpid stands in for a miscompilation.
// RUN: clang -O2 -emit-llvm -c %s -o %t.bc
// DEFINE: %{run} = sh -c 'spillway-run "$@" 2>&1; echo status $?' - --compare "%t.bc"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Both calls start from the same buffers and globals.
// RUN: %{run} same i32:5 | FileCheck --match-full-lines --check-prefix=SAME %s
// SAME:      call 1
// SAME-NEXT: 6
// SAME-NEXT: argument 1: 6
// SAME-NEXT: status 0
int calls;
int same(int *counter) {
    printf("call %d\n", ++calls);
    return ++*counter;
}

// RUN: %{run} result | FileCheck --check-prefix=RESULT %s
// RESULT:      error: 'result' returned [[#]] without Spillway, but returned [[#]] with it
// RESULT-NEXT: status 2
int result(void) {
    return getpid();
}

// RUN: %{run} buffer 0 _ | FileCheck --check-prefix=BUFFER %s
// BUFFER:      error: element 2 of argument 2 is [[#]] without Spillway, but [[#]] with it
// BUFFER-NEXT: status 2
void buffer(int unused, int *values) {
    values[1] = 7;
    values[2] = values[3] = getpid();
}

// RUN: %{run} output | FileCheck --check-prefix=OUTPUT %s
// OUTPUT:      error: line 2 of the output is 'I am [[#]]' without Spillway, but 'I am [[#]]' with it
// OUTPUT-NEXT: status 2
void output(void) {
    printf("hello\nI am %d\nbye\n", getpid());
}

// RUN: %{run} any_nan | FileCheck --match-full-lines --check-prefix=NAN %s
// NAN:      nan
// NAN-NEXT: status 0
double any_nan(void) {
    union {
        long bits;
        double real;
    } value = {0x7ff8000000000000 | getpid()};
    return value.real;
}

// RUN: %{run} crash null | FileCheck --check-prefix=CRASH %s
// CRASH:      about to crash
// CRASH-NEXT: error: 'crash' crashed (Segmentation fault) without Spillway, so nothing was compared
// CRASH-NEXT: status 3
int crash(int *pointer) {
    puts("about to crash");
    return *pointer;
}

// RUN: %{run} forever --timeout=0.1 | FileCheck --check-prefix=FOREVER %s
// FOREVER:      error: 'forever' timed out after 0.1 s without Spillway
// FOREVER-NEXT: status 3
void forever(void) {
    for (;;)
        pause();
}

// RUN: %{run} leave 4 | FileCheck --check-prefix=EXIT %s
// EXIT:      error: 'leave' exited with status 4 both with and without Spillway
// EXIT-NEXT: status 3
void leave(int status) {
    exit(status);
}
