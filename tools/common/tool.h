// What every Spillway tool needs: messages, its version, and whole files in and out.
#ifndef SPILLWAY_COMMON_TOOL_H
#define SPILLWAY_COMMON_TOOL_H

#include <stdbool.h>
#include <stddef.h>

// These print "TOOL: error: MESSAGE" and a newline on stderr. tool_fail then exits with 1.
void tool_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
void tool_fail(const char *format, ...) __attribute__((format(printf, 1, 2), noreturn));

void tool_print_version(void);

typedef struct {
    char *data; // from malloc, with a zero byte behind its end
    size_t size;
} FileContents;

// In both, the path "-" is the standard stream, and a failure has been reported on return.
// A leading UTF-8 byte-order mark is dropped.
bool read_input(const char *path, FileContents *contents);
// A regular file is replaced in one step, so a failure keeps the old one.
bool write_output(const char *path, const void *data, size_t size);

// How a message should name an input: "<stdin>" for "-".
const char *input_name(const char *path);

#endif
