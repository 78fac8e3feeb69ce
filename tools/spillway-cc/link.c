#include "link.h"

#include "early.h"
#include "remarks.h"
#include "unit.h"

#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Arena *arena;
    Command driver;
    Command original; // with the real linker
    Words words;      // of that, with response files expanded
    FileKind *kinds;  // of what each word names
    const char *output;
    LIST(Unit) units; // the objects of link-time code generation come first
    uint32_t generated;
} Link;

static const char *folder_of(Arena *arena, const char *path) {
    return arena_string(arena, path, MAX(basename(path) - path, 1) - 1);
}

static const char *search_folders(Arena *arena, const char *folders, const char *name) {
    while (folders && *folders) {
        int length = (int)strcspn(folders, ":");
        const char *path = arena_format(arena, "%.*s/%s", length, folders, name);
        if (length && !access(path, X_OK))
            return path;
        folders += length + (folders[length] != '\0');
    }
    return NULL;
}

static void leave_compiler_path(Arena *arena, const char *own_folder) {
    const char *folders = getenv("COMPILER_PATH");
    const char *list = arena_format(arena, ":%s:", folders ? folders : "");
    const char *entry = strstr(list, arena_format(arena, ":%s:", own_folder));
    if (!entry)
        return;
    const char *rest =
        arena_format(arena, "%.*s%s", (int)(entry - list), list, entry + strlen(own_folder) + 1);
    if (strlen(rest) > strlen("::"))
        setenv("COMPILER_PATH", arena_string(arena, rest + 1, strlen(rest) - 2), true);
    else
        unsetenv("COMPILER_PATH");
}

// Up to version 18, clang looks beside the link by which it was started before it looks beside
// itself. The folder of its headers tells its version.
static bool looks_beside_link(Arena *arena, const char *driver_folder) {
    glob_t found;
    bool old = !glob(arena_format(arena, "%s/../lib*/clang/1[5-8]*/include", driver_folder), 0,
                     NULL, &found);
    globfree(&found);
    return old;
}

// Where the driver would have found it. Asking the driver would take as long as a small link.
static const char *find_linker(Arena *arena, Command driver, const char *name) {
    const char *linker = search_folders(arena, getenv("COMPILER_PATH"), name);
    if (linker || !driver.words.count)
        return linker ? linker : name;
    const char *started = driver.words.items[0], *folder = folder_of(arena, driver.program);
    if (!strchr(started, '/'))
        started = search_folders(arena, getenv("PATH"), started);
    if (started && looks_beside_link(arena, folder))
        linker = search_folders(arena, folder_of(arena, started), name);
    linker = linker ? linker : search_folders(arena, folder, name);
    return linker ? linker : name;
}

// Returns whether it makes a GPU's code object and nothing else that depends on the code.
static bool read_link(Link *link) {
    static const char *const other_jobs[] = {"Map",
                                             "print-map",
                                             "dependency-file",
                                             "reproduce",
                                             "lto-emit-",
                                             "plugin-opt=emit-",
                                             "lto-obj-path",
                                             "plugin-opt=obj-path",
                                             "thinlto-index-only",
                                             NULL};
    link->words = expand_response_files(link->arena, link->original.words);
    link->kinds = NEW(link->arena, FileKind, link->words.count);
    link->output = option_value(link->words, "-o");
    if (!link->output || !has_word(link->words, "-shared") || !strcmp(link->output, "-") ||
        (!access(link->output, F_OK) && !is_regular_file(link->output)))
        return false;
    bool for_gpu = false;
    for (uint32_t i = 1; i < link->words.count; i++) {
        const char *word = link->words.items[i], *name = word + strspn(word, "-");
        if (name != word && has_any_prefix(name, other_jobs))
            return false;
        if (name == word && word != link->output)
            link->kinds[i] = file_kind(word);
        else if (after_prefix(word, "-l") && !after_prefix(word, "-lto-"))
            link->kinds[i] = FILE_ARCHIVE;
        for_gpu |= link->kinds[i] == FILE_GPU_OBJECT || after_prefix(name, "plugin-opt=mcpu=gfx");
    }
    return for_gpu;
}

static bool has_input(const Link *link, FileKind kind) {
    for (uint32_t i = 0; i < link->words.count; i++) {
        if (link->kinds[i] == kind)
            return true;
    }
    return false;
}

static bool saves_temporaries(const char *word) {
    return *word == '-' && strstr(word, "save-temps");
}

// A link of our own, which writes only into our folder. The command may be too long to pass.
static int run_linker(Link *link, Words words, const char *output) {
    const char *path = arena_format(link->arena, "%s.words", output);
    FILE *file = fopen(path, "we");
    if (!file)
        return -1;
    // lld picks its flavour before it reads response files.
    uint32_t direct = words.count > 2 && !strcmp(words.items[1], "-flavor") ? 3 : 1;
    for (uint32_t i = direct; i < words.count; i++) {
        const char *word = words.items[i] == link->output ? output : words.items[i];
        fputc('"', file);
        for (; *word; word++)
            fprintf(file, "%s%c", strchr("\\\"", *word) ? "\\" : "", *word);
        fputs("\"\n", file);
    }
    Command command = {.words = words_from(link->arena, words.items, direct),
                       .log = arena_format(link->arena, "%s.log", output)};
    PUSH(link->arena, command.words, arena_format(link->arena, "@%s", path));
    return fclose(file) ? -1 : run_command(link->arena, &command);
}

// ThinLTO saves each module's files beside that module, so the linker gets links in our folder.
static const char *input_alias(Link *link, uint32_t index) {
    return temporary_path(link->arena, "input-%u.o", index);
}

static Words keep_temporaries(Link *link) {
    Words words = {0};
    for (uint32_t i = 0; i < link->words.count; i++) {
        char target[PATH_MAX];
        const char *word = link->words.items[i];
        if (link->kinds[i] >= FILE_BITCODE && *word != '-' && realpath(word, target) &&
            !symlink(target, input_alias(link, i)))
            word = input_alias(link, i);
        if (!saves_temporaries(word))
            PUSH(link->arena, words, word);
    }
    PUSH(link->arena, words, "--save-temps=precodegen");
    PUSH(link->arena, words,
         arena_format(link->arena, "--lto-obj-path=%s", temporary_path(link->arena, "generated")));
    return words;
}

// The messages of our link, as the driver's own would have put them.
static void replay_messages(Link *link, const char *output) {
    const char *text = read_file(link->arena, arena_format(link->arena, "%s.log", output)).data;
    const char *prefix = temporary_path(link->arena, "input-");
    for (const char *alias; text && (alias = strstr(text, prefix));) {
        char *end;
        unsigned long index = strtoul(alias + strlen(prefix), &end, 10);
        fprintf(stderr, "%.*s%s", (int)(alias - text), text,
                link->words.items[index < link->words.count ? index : 0]);
        text = after_prefix(end, ".o") ? end + strlen(".o") : end;
    }
    fputs(text ? text : "", stderr);
}

// The linker numbers its objects: first the partitions of full LTO, then ThinLTO's modules.
static void find_generated_units(Link *link, const char *output) {
    Arena *arena = link->arena;
    for (uint32_t task = 0;; task++) {
        const char *object = temporary_path(arena, "generated%.0u", task);
        const char *bitcode = arena_format(arena, "%s.%u.5.precodegen.bc", output, task);
        if (!is_regular_file(object))
            break;
        PUSH(arena, link->units,
             (Unit){object, link->words, .bitcode = is_regular_file(bitcode) ? bitcode : NULL});
    }
    link->generated = link->units.count;
    uint32_t task = link->generated;
    for (uint32_t i = link->words.count; i-- && task && !has_input(link, FILE_ARCHIVE);) {
        const char *bitcode = arena_format(arena, "%s.5.precodegen.bc", input_alias(link, i));
        if (link->kinds[i] == FILE_BITCODE && is_regular_file(bitcode))
            link->units.items[--task].bitcode = bitcode;
    }
}

static void find_compiled_units(Link *link) {
    Jobs jobs = {0};
    Words inputs = {0};
    for (uint32_t i = 0; i < link->words.count; i++) {
        const char *object = link->words.items[i];
        if (link->kinds[i] != FILE_GPU_OBJECT || !has_kernels(link->arena, object))
            continue;
        if (!inputs.count) {
            inputs = expand_response_files(link->arena, link->driver.words);
            jobs = gpu_jobs_of(link->arena, (Command){link->driver.program, .words = inputs});
        }
        if (has_word(inputs, object)) { // an earlier command compiled it
            if (strstr(basename(object), "amdgcn-amd-amdhsa"))
                print_failure(link->arena,
                              "up to clang 19, clang-linker-wrapper keeps its IR to itself");
            continue;
        }
        const Words *job = find_job(jobs, object);
        if (job)
            PUSH(link->arena, link->units, (Unit){object, .command = *job});
        else
            print_failure(link->arena, "it is not clear which job of the command compiled it");
    }
}

static const char *chosen_object(const Unit *unit, bool better) {
    return better && unit->better ? unit->better : unit->object;
}

// The objects of link-time code generation take the place of all bitcode and archives.
static bool relink(Link *link, bool better, const char *output) {
    Words words = {0};
    for (uint32_t i = 0; i < link->words.count; i++) {
        const char *word = link->words.items[i];
        foreach_item (unit, link->units) {
            if (unit->object == word)
                word = chosen_object(unit, better);
        }
        if (link->generated && link->kinds[i] >= FILE_BITCODE)
            i += !strcmp(word, "-l");
        else if (!saves_temporaries(word))
            PUSH(link->arena, words, word);
    }
    for (uint32_t i = 0; i < link->generated; i++) {
        if (file_kind(link->units.items[i].object) == FILE_GPU_OBJECT) // or else it is empty
            PUSH(link->arena, words, chosen_object(&link->units.items[i], better));
    }
    return !run_linker(link, words, output);
}

// An archive may also have brought machine code, which would be missing.
static bool can_relink(Link *link) {
    if (!link->generated || !has_input(link, FILE_ARCHIVE))
        return true;
    const char *again = temporary_path(link->arena, "again");
    return relink(link, false, again) &&
           read_file(link->arena, again).size == read_file(link->arena, link->output).size;
}

static void improve(Link *link) {
    find_compiled_units(link);
    bool any_better = false;
    foreach_item (unit, link->units) {
        if (!has_kernels(link->arena, unit->object))
            continue;
        if (unit->bitcode || unit >= link->units.items + link->generated)
            guard_unit(link->arena, unit);
        else
            print_failure(link->arena, "the linker did not save its IR");
        any_better |= unit->better != NULL;
    }
    const char *output = any_better ? temporary_path(link->arena, "ours") : NULL;
    if (output && !(can_relink(link) && relink(link, true, output) &&
                    replace_file(link->arena, link->output, output))) {
        print_failure(link->arena, "it cannot be linked again");
        return;
    }
    foreach_item (unit, link->units)
        print_remarks(link->arena, unit->remarks);
}

// Makes the compiler's own code object, and returns the status of that.
static int link_theirs(Link *link) {
    bool wants_temporaries = false;
    foreach_item (word, link->words)
        wants_temporaries |= saves_temporaries(*word);
    bool may_generate = has_input(link, FILE_BITCODE) || has_input(link, FILE_ARCHIVE);
    const char *output = may_generate ? temporary_path(link->arena, "theirs") : NULL;
    if (!output || run_linker(link, keep_temporaries(link), output))
        return run_command(link->arena, &link->original);
    find_generated_units(link, output);
    struct stat status;
    if (wants_temporaries || stat(output, &status) ||
        !replace_file(link->arena, link->output, output) || chmod(link->output, status.st_mode))
        return run_command(link->arena, &link->original);
    replay_messages(link, output);
    return 0;
}

void stand_in(Arena *arena, Words words) {
    defer_signals();
    prctl(PR_SET_PDEATHSIG, SIGTERM); // a driver does not pass signals on
    leave_compiler_path(arena, folder_of(arena, words.items[0]));
    Link link = {.arena = arena, .driver = find_parent_driver(arena), .original.words = words};
    words.items[0] = find_linker(arena, link.driver, basename(words.items[0]));
    if (!read_link(&link))
        finish(run_command(arena, &link.original));
    int status = link_theirs(&link);
    if (!status)
        improve(&link);
    finish(status);
}
