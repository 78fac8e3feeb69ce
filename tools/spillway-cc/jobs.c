#include "jobs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RANDOM_DIGITS = 6 }; // in the name of a temporary file, ahead of its suffix

Command find_parent_driver(Arena *arena) {
    char *program = realpath(arena_format(arena, "/proc/%d/exe", getppid()), NULL);
    Command driver = {.program = arena_format(arena, "%s", program ? program : "")};
    free(program);
    if (!strstr(basename(driver.program), "clang"))
        return (Command){0};
    FILE *file = fopen(arena_format(arena, "/proc/%d/cmdline", getppid()), "re");
    if (!file)
        return (Command){0};
    char *word = NULL;
    for (size_t room = 0; !feof(file) && !ferror(file) && getdelim(&word, &room, '\0', file) > 0;)
        PUSH(arena, driver.words, arena_format(arena, "%s", word));
    free(word);
    fclose(file);
    return driver;
}

// Even under -###, the driver would remove the file of serialized diagnostics.
static Words ask_for_jobs(Arena *arena, Words words) {
    Words asking = {0};
    for (uint32_t i = 0; i < words.count; i++) {
        if (strstr(words.items[i], "-serialize-diagnostics") && words.items[i][0] == '-')
            i++;
        else if (strcmp(words.items[i], "--") != 0)
            PUSH(arena, asking, words.items[i]);
    }
    PUSH(arena, asking, "-###");
    return asking;
}

Jobs read_gpu_jobs(Arena *arena, const char *path) {
    Jobs jobs = {0};
    const char *text = read_file(arena, path).data;
    while (text && *text) {
        if (!after_prefix(text, " \"")) { // a message, whose quotes need not pair
            text = strchrnul(text, '\n');
            text += *text != '\0';
            continue;
        }
        Words job = split_words(arena, &text, true);
        const char *triple = option_value(job, "-triple");
        if (triple && after_prefix(triple, "amdg") && option_value(job, "-o"))
            PUSH(arena, jobs, job);
    }
    return jobs;
}

Jobs list_gpu_jobs(Arena *arena, Command driver) {
    driver.log = driver.words.count ? temporary_path(arena, "jobs") : NULL;
    if (!driver.log)
        return (Jobs){0};
    driver.words = ask_for_jobs(arena, driver.words);
    setenv("TMPDIR", temporary_path(arena, "."), true); // some versions leave folders behind
    return run_command(arena, &driver) ? (Jobs){0} : read_gpu_jobs(arena, driver.log);
}

// Returns where the random digits start, or the name's length if it has none.
static size_t random_part(const char *name) {
    const char *dash = strrchr(name, '-');
    bool random = dash && strspn(dash + 1, "0123456789abcdef") == RANDOM_DIGITS &&
                  dash[1 + RANDOM_DIGITS] == '.';
    return random ? (size_t)(dash + 1 - name) : strlen(name);
}

static bool names_match(const char *left, const char *right) {
    left = basename(left), right = basename(right);
    size_t fixed = random_part(left);
    return fixed == random_part(right) && !strncmp(left, right, fixed) &&
           !strcmp(strchrnul(left + fixed, '.'), strchrnul(right + fixed, '.'));
}

const Words *find_job(Jobs jobs, const char *object) {
    const Words *match = NULL;
    foreach_item (job, jobs) {
        if (!names_match(option_value(*job, "-o"), object))
            continue;
        if (match)
            return NULL;
        match = job;
    }
    // With -save-temps, the object comes from an assembly file.
    if (match && has_word(*match, "-cc1as"))
        return find_job(jobs, match->items[match->count - 1]);
    return match;
}

Words emit_bitcode(Arena *arena, Words job, const char *output) {
    static const char *const side_files[] = {
        "-dependency-file",    "-dependency-dot",      "-opt-record-file",
        "-split-dwarf-output", "-header-include-file", "-serialize-diagnostic-file",
        "-stack-usage-file",   "-diagnostic-log-file", NULL};
    static const char *const dropped[] = {"-ftime-trace", "-stats-file=", NULL};
    Words words = {0};
    const char *previous = "";
    foreach_item (word, job) {
        if (!strcmp(previous, "-o"))
            PUSH(arena, words, output);
        else if (has_any_prefix(previous, side_files))
            PUSH(arena, words, temporary_path(arena, "side-file"));
        else if (!strcmp(*word, "-emit-obj") || !strcmp(*word, "-S"))
            PUSH(arena, words, "-emit-llvm-bc");
        else if (!has_any_prefix(*word, dropped))
            PUSH(arena, words, *word);
        previous = *word;
    }
    PUSH(arena, words, "-emit-llvm-uselists");
    return words;
}
