#include "emulator/stop.h"

#include "common/tool.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void stop_run(Stop *stop, Status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(stop->message, sizeof stop->message, format, arguments);
    va_end(arguments);
    stop->status = status;
    longjmp(stop->target, 1);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        tool_fail("out of memory");
    return memory;
}
