// Writes whole files, and loses nothing that was there before a failure.
#include "common/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool look_up(const char *path, int standard_stream, struct stat *status) {
    return !(is_standard_stream(path) ? fstat(standard_stream, status) : stat(path, status));
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static char *beside(const char *path, const char *name) {
    char *result;
    if (asprintf(&result, "%.*s%s", (int)(basename(path) - path), path, name) < 0)
        abort();
    return result;
}

// Where a file is or would be made: behind all links, also one that leads nowhere yet.
static char *follow_links(const char *path) {
    enum { MOST_LINKS = 40 };
    char *current = beside(path, basename(path)), target[PATH_MAX];
    ssize_t length;
    for (int i = 0; i < MOST_LINKS && (length = readlink(current, target, PATH_MAX - 1)) > 0; i++) {
        target[length] = '\0';
        char *next = beside(*target == '/' ? "" : current, target);
        free(current);
        current = next;
    }
    return current;
}

static bool is_same_new_file(const char *a, const char *b) {
    char *x = follow_links(a), *y = follow_links(b);
    char *x_folder = beside(x, "."), *y_folder = beside(y, ".");
    struct stat x_status, y_status;
    bool same = !strcmp(basename(x), basename(y)) && !stat(x_folder, &x_status) &&
                !stat(y_folder, &y_status) && is_same_file(&x_status, &y_status);
    free(x);
    free(y);
    free(x_folder);
    free(y_folder);
    return same;
}

bool overwrites_input(const char *output, const char *input) {
    struct stat out, in;
    return look_up(output, STDOUT_FILENO, &out) && S_ISREG(out.st_mode) &&
           look_up(input, STDIN_FILENO, &in) && is_same_file(&out, &in);
}

bool outputs_collide(const char *a, const char *b) {
    if (!a || !b)
        return false;
    struct stat x, y;
    if (!look_up(a, STDOUT_FILENO, &x) || !look_up(b, STDOUT_FILENO, &y))
        return is_same_new_file(a, b);
    return is_same_file(&x, &y) && !S_ISCHR(x.st_mode); // a terminal and /dev/null can be shared
}

// Returns the open descriptor that `path` stands for, or -1. Opening its file anew would lose the
// place that the caller has reached in it, and replacing the file would lose all that follows.
static int find_descriptor(const char *path) {
    if (is_standard_stream(path))
        return STDOUT_FILENO;
    bool numbered = !strncmp(path, "/dev/fd/", strlen("/dev/fd/")) ||
                    !strncmp(path, "/proc/self/fd/", strlen("/proc/self/fd/"));
    int candidates[] = {numbered ? (int)strtol(basename(path), NULL, 10) : -1, STDOUT_FILENO,
                        STDERR_FILENO};
    struct stat named, opened;
    if (stat(path, &named))
        return -1;
    for (size_t i = 0; i < sizeof candidates / sizeof *candidates; i++) {
        if (candidates[i] >= 0 && !fstat(candidates[i], &opened) && is_same_file(&named, &opened))
            return candidates[i];
    }
    return -1;
}

static bool write_all(int descriptor, const char *data, size_t size) {
    while (size) {
        ssize_t written = write(descriptor, data, size);
        if (written < 0)
            return false;
        data += written;
        size -= written;
    }
    return true;
}

// A network file system may report a failed write only on closing.
static bool close_after(bool done, int descriptor) {
    int cause = errno;
    if (close(descriptor) && done)
        return false;
    errno = cause;
    return done;
}

static bool write_device(const char *path, const void *data, size_t size) {
    int descriptor = open(path, O_WRONLY);
    return descriptor >= 0 && close_after(write_all(descriptor, data, size), descriptor);
}

// Reserves the space first, so that a full disk leaves the old contents.
static bool overwrite_file(const char *path, const struct stat *old, const void *data,
                           size_t size) {
    int descriptor = open(path, O_WRONLY);
    if (descriptor < 0)
        return false;
    off_t growth = (off_t)size - old->st_size;
    int refusal = growth > 0 ? posix_fallocate(descriptor, old->st_size, growth) : 0;
    if (refusal && !ftruncate(descriptor, old->st_size))
        errno = refusal;
    bool done =
        !refusal && write_all(descriptor, data, size) && !ftruncate(descriptor, (off_t)size);
    return close_after(done, descriptor);
}

static bool set_permissions(int descriptor, const struct stat *old) {
    if (old)
        return !fchown(descriptor, old->st_uid, old->st_gid) &&
               !fchmod(descriptor, old->st_mode & ACCESSPERMS);
    mode_t mask = umask(0);
    umask(mask);
    return !fchmod(descriptor, DEFFILEMODE & ~mask) || errno == EPERM; // FAT has no modes
}

// `old` is NULL for a new file.
static bool replace_file(const char *path, const struct stat *old, const void *data, size_t size) {
    char *target = follow_links(path), *temporary = beside(target, ".spillway-XXXXXX");
    int descriptor = mkstemp(temporary);
    bool done = descriptor >= 0 &&
                close_after(set_permissions(descriptor, old) && write_all(descriptor, data, size),
                            descriptor) &&
                !rename(temporary, target);
    int cause = errno;
    if (!done && descriptor >= 0)
        unlink(temporary);
    free(temporary);
    free(target);
    errno = cause;
    return done;
}

static bool write_path(const char *path, const void *data, size_t size) {
    struct stat old;
    if (stat(path, &old))
        return errno == ENOENT && replace_file(path, NULL, data, size);
    if (!S_ISREG(old.st_mode))
        return write_device(path, data, size);
    if (access(path, W_OK))
        return false;
    if (replace_file(path, &old, data, size))
        return true;
    // The folder is read-only, the file is someone else's, or it is mounted by itself.
    bool irreplaceable = errno == EACCES || errno == EROFS || errno == EPERM || errno == EBUSY;
    return irreplaceable && overwrite_file(path, &old, data, size);
}

bool write_output(const char *path, const void *data, size_t size) {
    signal(SIGXFSZ, SIG_IGN); // a limit on file sizes then gives an error, like a full disk
    int descriptor = find_descriptor(path);
    bool done = descriptor < 0 ? write_path(path, data, size)
                               : !fflush(NULL) && write_all(descriptor, data, size);
    if (!done)
        tool_error("cannot write '%s': %s", is_standard_stream(path) ? "<stdout>" : path,
                   strerror(errno));
    return done;
}
