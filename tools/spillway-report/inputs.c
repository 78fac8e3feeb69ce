// Finds the files that the user named, and those in the folders that the user named.
#include "inputs.h"

#include "text.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <search.h>
#include <spillway/spillway.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool starts_with(const char *data, const char *magic) {
    return !strncmp(data, magic, strlen(magic));
}

InputKind input_kind(const char *data, size_t size) {
    if (spillway_is_built(data, size))
        return INPUT_BUILT;
    data += starts_with(data, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    if (starts_with(data, "--- !") || starts_with(data, "RMRK"))
        return INPUT_RECORD;
    return *data == '{' ? INPUT_SAVED_REPORT : INPUT_OTHER;
}

// clang writes a.opt.yaml; the linker a.opt.ld.yaml, and with ThinLTO a.opt.ld.yaml.thin.1.yaml.
static bool is_record_name(const char *path) {
    return !fnmatch("*.opt.*@(yaml|bitstream)", basename(path), FNM_EXTMATCH);
}

InputKind file_kind(const char *path) {
    struct stat status;
    if (is_standard_stream(path) || stat(path, &status) || !S_ISREG(status.st_mode))
        return INPUT_OTHER;
    if (is_record_name(path))
        return INPUT_RECORD;
    char start[64] = {0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return INPUT_OTHER;
    size_t size = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    return input_kind(start, size);
}

typedef struct {
    Arena *arena;
    Inputs *inputs;
    void *seen; // a search tree of real paths, so that a file named twice counts once
} Search;

static int compare_strings(const void *a, const void *b) {
    return strcmp(a, b);
}

static void add_file(Search *search, const char *path, size_t folder_length) {
    char *real = realpath(path, NULL);
    if (real && *(char **)tsearch(real, &search->seen, compare_strings) != real) {
        free(real);
        return;
    }
    const char *copy = arena_format(search->arena, "%s", path), *name = input_name(copy);
    const char *relative = folder_length ? copy + folder_length : basename(copy);
    PUSH(search->arena, search->inputs->files,
         (Record){copy, printable(search->arena, name, strlen(name), ""),
                  relative + strspn(relative, "/"), folder_length});
}

static int compare_file_names(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool is_built(const char *path) {
    return file_kind(path) == INPUT_BUILT;
}

// Returns the number of files found, or -1.
static int walk_folder(Search *search, char *folder, bool (*is_wanted)(const char *path)) {
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                         compare_file_names);
    bool readable = walk || refuse_record(search->arena, folder, "%s", strerror(errno));
    int found = 0;
    for (const FTSENT *file; walk && (file = fts_read(walk));) {
        int type = file->fts_info;
        if (type == FTS_DNR || type == FTS_ERR || type == FTS_NS) {
            readable =
                refuse_record(search->arena, file->fts_path, "%s", strerror(file->fts_errno));
        } else if ((type == FTS_F || type == FTS_SL) && is_wanted(file->fts_path)) {
            add_file(search, file->fts_path, strlen(folder));
            found++;
        }
    }
    if (walk)
        fts_close(walk);
    return readable ? found : -1;
}

static bool search_folder(Search *search, char *folder) {
    int records = walk_folder(search, folder, is_record_name);
    return (records ? records : walk_folder(search, folder, is_built)) >= 0;
}

bool find_inputs(Arena *arena, char *const *paths, int count, Inputs *inputs) {
    *inputs = (Inputs){.first_path = paths[0], .has_more_paths = count > 1};
    Search search = {.arena = arena, .inputs = inputs};
    bool readable = true;
    for (int i = 0; i < count; i++) {
        struct stat status;
        if (!stat(paths[i], &status) && S_ISDIR(status.st_mode))
            readable &= search_folder(&search, paths[i]);
        else
            add_file(&search, paths[i], 0);
    }
    tdestroy(search.seen, free);
    return readable;
}
