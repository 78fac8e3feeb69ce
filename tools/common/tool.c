#include "common/tool.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void print_error(const char *format, va_list arguments) {
    fprintf(stderr, "%s: error: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void tool_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
}

void tool_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void tool_print_version(void) {
    printf("%s %s\n", program_invocation_short_name, SPILLWAY_VERSION);
}

static int lost_output_status;

static void check_streams(void) {
    bool lost = fflush(stdout) || ferror(stdout);
    if (lost)
        tool_error("cannot write to standard output");
    if (lost || ferror(stderr))
        _exit(lost_output_status);
}

void tool_check_streams_at_exit(int status) {
    lost_output_status = status;
    atexit(check_streams);
}
