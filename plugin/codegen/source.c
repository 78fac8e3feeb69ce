#include "codegen/source.h"

#include "bridge/source.h"
#include "codegen/graph.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { LONGEST_NAME = 60 };

static LLVMMetadataRef file_of(LLVMMetadataRef location) {
    return LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
}

static const char *path_of(Arena *arena, LLVMMetadataRef location) {
    LLVMMetadataRef file = file_of(location);
    unsigned length = 0;
    const char *name = file ? LLVMDIFileGetFilename(file, &length) : NULL;
    return length ? arena_string(arena, name, length) : "";
}

// Debug info does not say which headers are the system's. Clang cuts off what a path shares with
// the working directory, so the leading folders may be missing.
static bool is_system_header(const char *path) {
    static const char *const folders[] = {"include/hip/", "include/c++/", "lib/clang/",
                                          "usr/include/", "opt/rocm"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *found = strstr(path, folders[i]);
        if (found && (found == path || found[-1] == '/'))
            return true;
    }
    return !*path;
}

static SourceLoc *place_of(Arena *arena, LLVMMetadataRef location, const char *path) {
    SourceLoc loc = {path, LLVMDILocationGetLine(location), LLVMDILocationGetColumn(location),
                     location, NULL};
    return *path && loc.line ? DUPLICATE(arena, SourceLoc, &loc, 1) : NULL;
}

const SourceLoc *source_place(Arena *arena, LLVMMetadataRef location) {
    if (!location)
        return NULL;
    LLVMMetadataRef outermost = location;
    while (LLVMDILocationGetInlinedAt(outermost))
        outermost = LLVMDILocationGetInlinedAt(outermost);
    const char *own_path = path_of(arena, outermost);
    SourceLoc *place = NULL;
    for (;; location = LLVMDILocationGetInlinedAt(location)) {
        const char *path =
            file_of(location) == file_of(outermost) ? own_path : path_of(arena, location);
        if (!strcmp(path, own_path))
            break;
        if (!place && !is_system_header(path))
            place = place_of(arena, location, path);
    }
    if (!place)
        return place_of(arena, location, own_path);
    place->caller = place_of(arena, location, own_path);
    return place;
}

void place_loops(Function *graph, const Cfg *cfg, MachineFn *source, const TripCounts *counts) {
    uint32_t id = 0;
    foreach_machine_block (block, source) {
        const Loop *loop = loop_of(cfg, id++);
        Block *header = &graph->blocks.items[loop->header];
        if (counts && loop->depth && !header->loop_loc)
            header->loop_loc = source_place(graph->arena, bridge_trips_of(counts, block).start);
    }
}

static const char *demangled(Arena *arena, LLVMValueRef function, bool bare) {
    char *name = bridge_demangled_name(function, bare);
    const char *kept = arena_string(arena, name, strlen(name));
    LLVMDisposeMessage(name);
    return kept;
}

const char *readable_name(Arena *arena, LLVMValueRef function) {
    return demangled(arena, function, false);
}

const char *short_name(Arena *arena, LLVMValueRef function) {
    const char *name = readable_name(arena, function);
    return strlen(name) > LONGEST_NAME ? demangled(arena, function, true) : name;
}
