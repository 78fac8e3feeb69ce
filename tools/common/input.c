#include "common/tool.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool is_standard_stream(const char *path) {
    return !strcmp(path, "-");
}

const char *input_name(const char *path) {
    return is_standard_stream(path) ? "<stdin>" : path;
}

static bool read_stream(FILE *stream, FileContents *contents) {
    FILE *memory = open_memstream(&contents->data, &contents->size);
    if (!memory)
        return false;
    char chunk[BUFSIZ];
    bool copied = true;
    while (copied && !feof(stream)) {
        size_t size = fread(chunk, 1, sizeof chunk, stream);
        copied = !ferror(stream) && fwrite(chunk, 1, size, memory) == size;
    }
    return !fclose(memory) && copied;
}

static void drop_byte_order_mark(FileContents *contents) {
    size_t length = strlen(BYTE_ORDER_MARK);
    if (strncmp(contents->data, BYTE_ORDER_MARK, length) != 0)
        return;
    contents->size -= length;
    memmove(contents->data, contents->data + length, contents->size + 1);
}

bool read_input(const char *path, FileContents *contents) {
    *contents = (FileContents){0};
    FILE *file = is_standard_stream(path) ? NULL : fopen(path, "rb");
    FILE *stream = is_standard_stream(path) ? stdin : file;
    bool done = stream && read_stream(stream, contents);
    if (done) {
        drop_byte_order_mark(contents);
    } else {
        tool_error("cannot read '%s': %s", input_name(path), strerror(errno));
        free(contents->data);
        *contents = (FileContents){0};
    }
    if (file)
        fclose(file);
    return done;
}
