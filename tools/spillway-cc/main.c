// spillway-cc: runs the user's compiler, and lets Spillway generate the GPU's code where that is
// better. docs/spillway-cc.md says how.
#include "common/tool.h"
#include "early.h"
#include "link.h"
#include "passes/options.h"
#include "remarks.h"
#include "unit.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: spillway-cc COMPILER [ARGUMENT...]\n"
    "\n"
    "Runs a clang or hipcc command. Each AMD GPU kernel then gets Spillway's code, if that\n"
    "means the same and is better. For CMake: -DCMAKE_HIP_COMPILER_LAUNCHER=spillway-cc\n"
    "\n"
    "Among the compiler's arguments:\n"
    "  -Rpass=spillway-guard         Name the kernels that get Spillway's code\n"
    "  -Rpass-missed=spillway-guard  Name the others, and say why\n"
    "In the environment:\n"
    "  SPILLWAY_LOG=FILE             Append those verdicts to FILE\n"
    "  SPILLWAY_OPTIONS=OPTIONS      Spillway's options, such as -spillway-goal=occupancy\n";

static void check_options(Arena *arena) {
    const char *text = getenv("SPILLWAY_OPTIONS");
    Options options = default_options();
    const char *error = text ? parse_options(arena, &options, text) : NULL;
    if (error)
        tool_fail("SPILLWAY_OPTIONS: %s", error);
}

// Their answers would name our stand-in.
static bool is_query(Words words) {
    static const char *const queries[] = {"-###", "-print-", "--print-", NULL};
    for (uint32_t i = 1; i < words.count; i++) {
        if (has_any_prefix(words.items[i], queries) && strcmp(words.items[i - 1], "-mllvm") != 0)
            return true;
    }
    return false;
}

// As for OpenCL.
static bool targets_gpu(Words words) {
    const char *target = option_value(words, "-target");
    foreach_item (word, words)
        target = after_prefix(*word, "--target=") ? after_prefix(*word, "--target=") : target;
    return target && after_prefix(target, "amdg");
}

static void improve_objects(Arena *arena, Words words) {
    Jobs jobs = gpu_jobs_of(arena, (Command){.words = words});
    foreach_item (job, jobs) {
        Unit unit = {.object = option_value(*job, "-o")};
        const Words *origin = find_job(jobs, unit.object);
        if (!origin || file_kind(unit.object) != FILE_GPU_OBJECT ||
            !has_kernels(arena, unit.object))
            continue;
        unit.command = *origin;
        guard_unit(arena, &unit);
        if (unit.better && !replace_file(arena, unit.object, unit.better))
            print_failure(arena, "its object cannot be replaced");
        else
            print_remarks(arena, unit.remarks);
    }
}

// A driver looks for its linker in COMPILER_PATH first.
static void offer_stand_in(Arena *arena) {
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self))
        tool_fail("cannot find its own file: %s", strerror(errno));
    for (int level = 0; level < 2 && strrchr(self, '/'); level++)
        *strrchr(self, '/') = '\0';
    const char *folder = arena_format(arena, "%s/libexec/spillway", self);
    if (strchr(folder, ':') || access(arena_format(arena, "%s/lld", folder), X_OK))
        tool_fail("cannot use '%s/lld': it is missing, or its path has a colon", folder);
    const char *others = getenv("COMPILER_PATH");
    if (!others || !*others)
        setenv("COMPILER_PATH", folder, true);
    else if (!strstr(others, folder))
        setenv("COMPILER_PATH", arena_format(arena, "%s:%s", folder, others), true);
}

static void launch(Arena *arena, Words words) {
    Command compiler = {.words = words};
    Words expanded = expand_response_files(arena, words);
    if (!expanded.count || is_query(expanded))
        exec_command(arena, &compiler);
    check_options(arena);
    forget_early_jobs();
    export_remark_options(expanded);
    bool makes_objects = targets_gpu(expanded) && has_word(expanded, "-c"); // no linker runs then
    if (!makes_objects)
        offer_stand_in(arena);
    if (!targets_gpu(expanded))
        exec_command(arena, &compiler);
    defer_signals();
    start_early_jobs(arena, expanded);
    int status = run_command(arena, &compiler);
    if (!status && makes_objects)
        improve_objects(arena, expanded);
    finish(status);
}

int main(int argc, char **argv) {
    Arena arena = {0};
    const char *const *words = (const char *const *)argv;
    if (!strcmp(program_invocation_short_name, "lld") ||
        !strcmp(program_invocation_short_name, "ld.lld"))
        stand_in(&arena, words_from(&arena, words, argc));
    if (argc > 1 && argv[1][0] != '-')
        launch(&arena, words_from(&arena, words + 1, argc - 1));

    if (argc == 2 && !strcmp(argv[1], "--version"))
        tool_print_version();
    else if (argc == 2 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")))
        fputs(usage, stdout);
    else
        tool_fail("expected a compiler's command, as in 'spillway-cc hipcc -c app.hip'");
    return EXIT_SUCCESS;
}
