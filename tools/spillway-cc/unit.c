#include "unit.h"

#include "common/tool.h"
#include "early.h"
#include "remarks.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define FIND(library, name) ((__typeof__(&(name)))dlsym(library, #name))

typedef struct {
    Arena *arena;
    const Unit *unit;
    const char *output;
    const char *obstacle;
    SpillwayRequest request;
    Words llvm_options;
} Work;

bool has_kernels(Arena *arena, const char *object) {
    static const char descriptor_suffix[] = ".kd";
    ArenaMark mark = arena_mark(arena);
    SpillwayBytes bytes = read_file(arena, object);
    bool found =
        bytes.data && memmem(bytes.data, bytes.size, descriptor_suffix, sizeof descriptor_suffix);
    arena_release(arena, mark);
    return found;
}

bool replace_file(Arena *arena, const char *path, const char *model) {
    SpillwayBytes bytes = read_file(arena, model);
    return bytes.data && write_output(path, bytes.data, bytes.size);
}

static void add_features(Work *w, const char *features) {
    const char *before = w->request.features;
    w->request.features = before ? arena_format(w->arena, "%s,%s", before, features) : features;
}

static void add_llvm_option(Work *w, const char *option) {
    // Drivers add these, and they mean nothing to the kernels' code.
    static const char *const ignored[] = {"treat-scalable-fixed-error-as-warning",
                                          "amdgpu-internalize-symbols",
                                          "amdhsa-code-object-version",
                                          "function-sections",
                                          "data-sections",
                                          "debugger-tune",
                                          "emulated-tls",
                                          "pass-remarks",
                                          "load=",
                                          NULL};
    const char *name = option + strspn(option, "-"), *features = after_prefix(name, "mattr=");
    if (features)
        add_features(w, features);
    else if (!has_any_prefix(name, ignored))
        PUSH(w->arena, w->llvm_options, option);
}

static SpillwayOptLevel opt_level(const char *level) {
    switch (*level) {
    case '0':
        return SPILLWAY_O0;
    case '\0':
    case '1':
    case 'g':
        return SPILLWAY_O1;
    case '2':
    case 's':
    case 'z':
        return SPILLWAY_O2;
    default:
        return SPILLWAY_O3;
    }
}

static void read_compiler_option(Work *w, const char *previous, const char *word) {
    const char *value;
    if (!strcmp(previous, "-mllvm"))
        add_llvm_option(w, word);
    else if (!strcmp(previous, "-target-feature"))
        add_features(w, word);
    else if ((value = after_prefix(word, "-O")))
        w->request.opt_level = opt_level(value);
    else if ((value = after_prefix(word, "-ffp-contract=")))
        w->request.fuse_fp = !strcmp(value, "fast");
}

static void read_linker_option(Work *w, const char *previous, const char *word) {
    const char *name = word + strspn(word, "-"), *value;
    if (!strcmp(previous, "-mllvm") || !strcmp(previous, "--mllvm"))
        add_llvm_option(w, word);
    else if (name == word)
        return;
    else if ((value = after_prefix(name, "mllvm=")))
        add_llvm_option(w, value);
    else if (after_prefix(name, "plugin-opt=-"))
        add_llvm_option(w, name + strlen("plugin-opt="));
    else if ((value = after_prefix(name, "plugin-opt=O")) ||
             (value = after_prefix(name, "lto-O")) || (value = after_prefix(name, "lto-CGO")))
        w->request.opt_level = opt_level(value);
}

static const char *make_ir(void *context, SpillwayBytes *ir) {
    Work *w = context;
    const char *path = w->unit->bitcode;
    if (w->obstacle)
        return w->obstacle;
    if (!path) {
        Words job = w->unit->command;
        if (!is_regular_file(job.items[job.count - 1]))
            return "its source is no file that can be read twice";
        if (!(path = bitcode_of(w->arena, job, arena_format(w->arena, "%s.bc", w->output))))
            return "the compiler reads a pipe, or failed to write its IR";
    }
    *ir = read_file(w->arena, path);
    return ir->data ? NULL : "the compiler wrote no IR";
}

// An option that we cannot follow may change what the code means.
static void set_llvm_options(Work *w, void *library) {
    if (w->llvm_options.count == 1)
        return;
    const char *error =
        FIND(library, spillway_set_llvm_options)((int)w->llvm_options.count, w->llvm_options.items)
            ->error;
    if (error)
        w->obstacle = arena_string(w->arena, error, strcspn(error, "\n"));
}

// The whole search would take a build far past twice its time. It runs if the user asks for it.
static void limit_effort(Work *w) {
    const char *given = getenv("SPILLWAY_OPTIONS");
    if (given && (strstr(given, "-spillway-passes") || strstr(given, "-spillway-quick")))
        return;
    w->request.options = "-spillway-quick";
    // LLVM would schedule a region that is short of registers up to twice more, for no mean gain.
    PUSH(w->arena, w->llvm_options, "-amdgpu-disable-unclustered-high-rp-reschedule");
    PUSH(w->arena, w->llvm_options, "-amdgpu-disable-clustered-low-occupancy-reschedule");
}

static bool run_guard(void *context) {
    Work *w = context;
    const Unit *unit = w->unit;
    void *library = dlopen("libspillway.so", RTLD_LAZY);
    if (!library)
        return save_failure(w->arena, unit->remarks, dlerror());

    PUSH(w->arena, w->llvm_options, "Spillway's LLVM");
    w->request = (SpillwayRequest){.file_type = SPILLWAY_OBJECT,
                                   .opt_level = unit->bitcode ? SPILLWAY_O2 : SPILLWAY_O0,
                                   .want_remarks = wants_remarks_of_passes()};
    limit_effort(w);
    for (uint32_t i = 1; i < unit->command.count; i++)
        (unit->bitcode ? read_linker_option : read_compiler_option)(w, unit->command.items[i - 1],
                                                                    unit->command.items[i]);
    set_llvm_options(w, library);

    SpillwayBaseline baseline = {read_file(w->arena, unit->object), .make_ir = make_ir,
                                 .context = w};
    const SpillwayResult *result = FIND(library, spillway_guard)(&baseline, &w->request);
    if (result->error)
        return save_failure(w->arena, unit->remarks, result->error);
    return save_remarks(w->arena, unit->remarks, result) &&
           (!result->code.data || write_output(w->output, result->code.data, result->code.size));
}

void guard_unit(Arena *arena, Unit *unit) {
    static unsigned count;
    Work work = {.arena = arena, .unit = unit, .output = temporary_path(arena, "%u.o", ++count)};
    if (!work.output)
        return;
    unit->remarks = arena_format(arena, "%s.remarks", work.output);
    if (run_isolated(run_guard, &work))
        save_failure(arena, unit->remarks, "Spillway broke down on it");
    else if (is_regular_file(work.output))
        unit->better = work.output;
}
