#include "ir/arena.h"

#include <stdio.h>
#include <stdlib.h>

void assertion_failed(const char *condition, const char *file, int line) {
    (void)fprintf(stderr, "%s:%d: spillway: assertion failed: %s\n", file, line, condition);
    abort();
}
