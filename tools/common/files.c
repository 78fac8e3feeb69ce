#include "common/tool.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard_stream(const char *path) {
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
    static const char mark[] = "\xEF\xBB\xBF";
    size_t length = strlen(mark);
    if (strncmp(contents->data, mark, length) != 0)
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

static bool write_and_close(FILE *stream, const void *data, size_t size) {
    if (!stream)
        return false;
    bool written = fwrite(data, 1, size, stream) == size;
    return !fclose(stream) && written;
}

static mode_t new_file_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

static bool replace_file(const char *path, mode_t mode, const void *data, size_t size) {
    const char *slash = strrchr(path, '/');
    char *temporary;
    if (asprintf(&temporary, "%.*s.spillway-XXXXXX", slash ? (int)(slash + 1 - path) : 0, path) < 0)
        return false;
    int descriptor = mkstemp(temporary);
    bool done = descriptor >= 0 && write_and_close(fdopen(descriptor, "wb"), data, size) &&
                !chmod(temporary, mode) && !rename(temporary, path);
    if (!done && descriptor >= 0) {
        int cause = errno;
        unlink(temporary);
        errno = cause;
    }
    free(temporary);
    return done;
}

static bool write_path(const char *path, const void *data, size_t size) {
    struct stat status;
    if (lstat(path, &status))
        return errno == ENOENT && replace_file(path, new_file_mode(), data, size);
    // A device, a pipe or a link that leads nowhere yet has no contents to keep.
    if (stat(path, &status) || !S_ISREG(status.st_mode))
        return write_and_close(fopen(path, "wb"), data, size);
    char *target = realpath(path, NULL);
    bool done = target && !access(target, W_OK) &&
                replace_file(target, status.st_mode & ACCESSPERMS, data, size);
    free(target);
    return done;
}

bool write_output(const char *path, const void *data, size_t size) {
    bool to_stdout = is_standard_stream(path) || !strcmp(path, "/dev/stdout");
    bool done = to_stdout ? fwrite(data, 1, size, stdout) == size && !fflush(stdout)
                          : write_path(path, data, size);
    if (!done)
        tool_error("cannot write '%s': %s", to_stdout ? "<stdout>" : path, strerror(errno));
    return done;
}
