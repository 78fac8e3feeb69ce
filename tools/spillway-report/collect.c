// Finds the records that the user named, and joins them into one report.
#include "common/tool.h"
#include "report.h"
#include "text.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    Arena *arena;
    LIST(Record) records;
    void *seen; // a search tree of real paths, so that a record named twice counts once
} Search;

static int compare_strings(const void *a, const void *b) {
    return strcmp(a, b);
}

static void add_record(Search *search, const char *path, size_t folder_length) {
    char *real = realpath(path, NULL);
    if (real && *(char **)tsearch(real, &search->seen, compare_strings) != real) {
        free(real);
        return;
    }
    const char *copy = arena_format(search->arena, "%s", path), *name = input_name(copy);
    const char *relative = folder_length ? copy + folder_length : basename(copy);
    PUSH(search->arena, search->records,
         (Record){copy, printable(search->arena, name, strlen(name), ""),
                  relative + strspn(relative, "/")});
}

// clang writes a.opt.yaml; the linker a.opt.ld.yaml, and with ThinLTO a.opt.ld.yaml.thin.1.yaml.
static bool is_record_name(const char *name) {
    return !fnmatch("*.opt.*@(yaml|bitstream)", name, FNM_EXTMATCH);
}

static int compare_file_names(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool search_folder(Search *search, char *folder) {
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                         compare_file_names);
    if (!walk)
        return refuse_record(search->arena, folder, "%s", strerror(errno));
    bool readable = true;
    for (const FTSENT *file; (file = fts_read(walk));) {
        if (file->fts_info == FTS_DNR || file->fts_info == FTS_ERR || file->fts_info == FTS_NS)
            readable =
                refuse_record(search->arena, file->fts_path, "%s", strerror(file->fts_errno));
        else if ((file->fts_info == FTS_F || file->fts_info == FTS_SL) &&
                 is_record_name(file->fts_name))
            add_record(search, file->fts_path, strlen(folder));
    }
    fts_close(walk);
    return readable;
}

static bool find_records(Search *search, char *const *paths, int count) {
    bool readable = true;
    for (int i = 0; i < count; i++) {
        struct stat status;
        if (!stat(paths[i], &status) && S_ISDIR(status.st_mode))
            readable &= search_folder(search, paths[i]);
        else
            add_record(search, paths[i], 0);
    }
    tdestroy(search->seen, free);
    return readable;
}

int compare_identity(const Subject *a, const Subject *b) {
    int order = strcmp(a->stable_symbol, b->stable_symbol);
    return order ? order : strcmp(a->processor, b->processor);
}

static double share_of_waves(const Subject *subject) {
    const int *of = subject->figures.of;
    return subject->is_kernel && of[MAX_WAVES] > 0 ? (double)of[WAVES] / of[MAX_WAVES] : 1;
}

int compare_worst_first(const Subject *a, const Subject *b) {
    const int *x = a->figures.of, *y = b->figures.of;
    const int orders[] = {COMPARE(y[VGPR_SPILLS], x[VGPR_SPILLS]),
                          COMPARE(share_of_waves(a), share_of_waves(b)),
                          COMPARE(y[SGPR_SPILLS], x[SGPR_SPILLS]),
                          COMPARE(b->is_kernel, a->is_kernel),
                          COMPARE(x[WAVES], y[WAVES]),
                          COMPARE(y[VGPRS], x[VGPRS]),
                          compare_identity(a, b)};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        if (orders[i])
            return orders[i];
    }
    return strcmp(a->record.path, b->record.path);
}

static int by_identity(const void *a, const void *b) {
    return compare_identity(a, b);
}

static int worst_first(const void *a, const void *b) {
    return compare_worst_first(a, b);
}

static void mark_namesakes(Report *report) {
    SORT(*report, by_identity);
    for (uint32_t i = 1; i < report->count; i++) {
        if (!compare_identity(&report->items[i - 1], &report->items[i]))
            report->items[i - 1].has_namesake = report->items[i].has_namesake = true;
    }
}

static bool is_selected(const Subject *subject, Selection selection) {
    if (!selection.all && strstr(subject->symbol, "__clang_ocl_kern_imp_"))
        return false;
    return !selection.name_part || strstr(subject->name, selection.name_part) ||
           strstr(subject->symbol, selection.name_part);
}

static const char how_to_record[] =
    "To make a record, compile with the plugin and ask for one:\n"
    "  clang -fpass-plugin=libspillway.so -g -fsave-optimization-record ...\n"
    "  llc -load-pass-plugin=libspillway.so -pass-remarks-output=NAME.opt.yaml ...\n"
    "  ld.lld --load-pass-plugin=libspillway.so --opt-remarks-filename NAME.opt.yaml ...";

bool collect_report(Arena *arena, char *const *paths, int count, Selection selection,
                    Report *report) {
    Search search = {.arena = arena};
    Report all = {0};
    bool readable = find_records(&search, paths, count);
    foreach_item (record, search.records)
        readable &= read_record(arena, *record, &all);
    if (!readable)
        return false;
    if (!all.count)
        return refuse_record(arena, paths[0], "no %s%s. %s",
                             search.records.count ? "remarks of Spillway here"
                                                  : "*.opt.yaml or *.opt.bitstream in this folder",
                             count > 1 ? ", nor in the other paths" : "", how_to_record);
    foreach_item (subject, all) {
        if (is_selected(subject, selection))
            PUSH(arena, *report, *subject);
    }
    mark_namesakes(report);
    SORT(*report, worst_first);
    return true;
}
