// Joins the functions of all inputs into one report.
#include "inputs.h"

#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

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
                          COMPARE(y[VGPRS], x[VGPRS])};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        if (orders[i])
            return orders[i];
    }
    int order = strverscmp(a->name, b->name);
    order = order ? order : compare_identity(a, b);
    return order ? order : strcmp(a->record.name, b->record.name);
}

static int by_identity(const void *a, const void *b) {
    return compare_identity(a, b);
}

static int worst_first(const void *a, const void *b) {
    return compare_worst_first(a, b);
}

// Of the records' names, the leading parts that all share are left out.
static void tell_apart(Subject *namesakes, uint32_t count) {
    const char *first = namesakes->record.name;
    size_t shared = strlen(first) + 1;
    for (uint32_t i = 1; i < count; i++) {
        size_t length = 0;
        while (length < shared && first[length] == namesakes[i].record.name[length])
            length++;
        shared = length;
    }
    if (shared > strlen(first))
        return;
    while (shared && !strchr("/:", first[shared - 1]))
        shared--;
    for (uint32_t i = 0; i < count; i++)
        namesakes[i].origin = namesakes[i].record.name + shared;
}

static void mark_namesakes(Report *report) {
    SORT(*report, by_identity);
    for (uint32_t first = 0, end = 0; first < report->count; first = end) {
        while (end < report->count && !compare_identity(&report->items[first], &report->items[end]))
            end++;
        tell_apart(&report->items[first], end - first);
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
    "  SPILLWAY_OPTIONS=-spillway-records=FOLDER, in any host\n"
    "  clang -fpass-plugin=libspillway.so -g -fsave-optimization-record ...\n"
    "  llc -load-pass-plugin=libspillway.so -pass-remarks-output=NAME.opt.yaml ...\n"
    "  ld.lld --load-pass-plugin=libspillway.so --opt-remarks-filename NAME.opt.yaml ...";

// A library can have gigabytes, of which the figures are a small part, so it is mapped.
static bool read_mapped(Arena *arena, Record file, Report *report) {
    LLVMMemoryBufferRef buffer;
    char *error = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(file.path, &buffer, &error)) {
        refuse_record(arena, file.path, "%s", error);
        LLVMDisposeMessage(error);
        return false;
    }
    bool done =
        read_built(arena, file, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer), report);
    LLVMDisposeMemoryBuffer(buffer);
    return done;
}

static bool read_file(Arena *arena, Record file, Report *report) {
    if (file_kind(file.path) == INPUT_BUILT)
        return read_mapped(arena, file, report);
    FileContents contents;
    if (!read_input(file.path, &contents))
        return false;
    InputKind kind = input_kind(contents.data, contents.size);
    bool done = kind == INPUT_BUILT ? read_built(arena, file, contents.data, contents.size, report)
                : kind == INPUT_SAVED_REPORT ? read_saved_report(arena, file, &contents, report)
                                             : read_record(arena, file, &contents, report);
    free(contents.data);
    return done;
}

bool collect_report(Arena *arena, const Inputs *inputs, Selection selection, Report *report) {
    Report all = {0};
    bool readable = true;
    foreach_item (file, inputs->files)
        readable &= read_file(arena, *file, &all);
    if (!readable)
        return false;
    if (!all.count)
        return refuse_record(
            arena, inputs->first_path, "no remarks of Spillway and no AMD GPU kernels here%s. %s",
            inputs->has_more_paths ? ", nor in the other paths" : "", how_to_record);
    foreach_item (subject, all) {
        if (is_selected(subject, selection))
            PUSH(arena, *report, *subject);
    }
    mark_namesakes(report);
    SORT(*report, worst_first);
    return true;
}
