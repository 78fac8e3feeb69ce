// What every Spillway tool needs: messages, its version, and whole files in and out.
#ifndef SPILLWAY_COMMON_TOOL_H
#define SPILLWAY_COMMON_TOOL_H

#include <stdbool.h>
#include <stddef.h>

// These print "TOOL: error: MESSAGE" and a newline on stderr. tool_fail then exits with 1.
void tool_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
void tool_fail(const char *format, ...) __attribute__((format(printf, 1, 2), noreturn));

void tool_print_version(void);
// Makes the process end with `status` if anything that it printed was lost, as on a full disk.
void tool_check_streams_at_exit(int status);

typedef struct {
    char *data; // from malloc, with a zero byte behind its end
    size_t size;
} FileContents;

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

// In both, the path "-" is the standard stream, and a failure has been reported on return.
// A leading UTF-8 byte-order mark is dropped.
bool read_input(const char *path, FileContents *contents);
// A regular file is replaced in one step where its folder allows that, so a failure keeps the old
// one. A file that is open as a standard stream, or named as /dev/fd/N, is written where it stands.
bool write_output(const char *path, const void *data, size_t size);

// Whether writing `output` would destroy `input`.
bool overwrites_input(const char *output, const char *input);
// Whether two outputs would end up in one file or pipe. A NULL path is no output.
bool outputs_collide(const char *a, const char *b);

bool is_standard_stream(const char *path);
// How a message should name an input: "<stdin>" for "-".
const char *input_name(const char *path);

#endif
