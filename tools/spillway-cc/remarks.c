#include "remarks.h"

#include "common/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *option, *variable;
} kinds[] = {[SPILLWAY_PASSED] = {"-Rpass=", "SPILLWAY_CC_PASSED"},
             [SPILLWAY_MISSED] = {"-Rpass-missed=", "SPILLWAY_CC_MISSED"},
             [SPILLWAY_ANALYSIS] = {"-Rpass-analysis=", "SPILLWAY_CC_ANALYSIS"}};

static const char guard_pass[] = "spillway-guard";

// What goes to standard error, and what to the log.
typedef struct {
    LIST(char) shown, logged;
} Output;

void export_remark_options(Words command) {
    foreach_item (word, command) {
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            const char *pattern = after_prefix(*word, kinds[i].option);
            if (pattern)
                setenv(kinds[i].variable, pattern, true);
        }
    }
}

static bool is_shown(SpillwayRemarkKind kind, const char *pass) {
    const char *pattern = getenv(kinds[kind].variable);
    regex_t regex;
    if (!pattern || regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB))
        return false;
    bool matches = !regexec(&regex, pass, 0, NULL, 0);
    regfree(&regex);
    return matches;
}

bool wants_remarks_of_passes(void) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *pattern = getenv(kinds[i].variable);
        if (is_shown(i, "spillway") ||
            (pattern && strstr(pattern, "spillway") && strcmp(pattern, guard_pass) != 0))
            return true;
    }
    return false;
}

static void add_remark(Arena *arena, Output *output, const SpillwayRemark *remark) {
    const char *place =
        remark->file ? arena_format(arena, "%s:%u:%u: ", remark->file, remark->line, remark->column)
                     : "";
    const char *line = !is_shown(remark->kind, remark->pass)
                           ? ""
                           : arena_format(arena, "%sremark: %s [%s%s]\n", place, remark->message,
                                          kinds[remark->kind].option, remark->pass);
    while (*line)
        PUSH(arena, output->shown, *line++);
    if (!strcmp(remark->pass, guard_pass))
        line = arena_format(arena, "%s: %s\n", remark->name, remark->message);
    while (*line)
        PUSH(arena, output->logged, *line++);
}

// The two texts, with a zero byte between them.
static SpillwayBytes format_remarks(Arena *arena, const SpillwayRemark *remarks, size_t count) {
    Output output = {0};
    for (size_t i = 0; i < count; i++)
        add_remark(arena, &output, &remarks[i]);
    PUSH(arena, output.shown, '\0');
    foreach_item (byte, output.logged)
        PUSH(arena, output.shown, *byte);
    return (SpillwayBytes){output.shown.items, output.shown.count};
}

static SpillwayBytes format_failure(Arena *arena, const char *reason) {
    SpillwayRemark failure = {
        .kind = SPILLWAY_MISSED,
        .pass = guard_pass,
        .name = "Failed",
        .message = arena_format(arena, "a whole file keeps its compiler's code: %s", reason)};
    return format_remarks(arena, &failure, 1);
}

// One write to the log's end keeps the lines of parallel jobs apart.
static void print(SpillwayBytes texts) {
    if (!texts.size)
        return;
    fputs(texts.data, stderr);
    const char *path = getenv("SPILLWAY_LOG"), *lines = texts.data + strlen(texts.data) + 1;
    if (!path || !*path)
        return;
    int log = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    if (log < 0 || write(log, lines, texts.data + texts.size - lines) < 0)
        fprintf(stderr, "spillway-cc: warning: cannot write '%s': %s\n", path, strerror(errno));
    if (log >= 0)
        close(log);
}

bool save_remarks(Arena *arena, const char *path, const SpillwayResult *result) {
    SpillwayBytes texts = format_remarks(arena, result->remarks, result->remark_count);
    return write_output(path, texts.data, texts.size);
}

bool save_failure(Arena *arena, const char *path, const char *reason) {
    SpillwayBytes texts = format_failure(arena, reason);
    return write_output(path, texts.data, texts.size);
}

void print_remarks(Arena *arena, const char *path) {
    if (path)
        print(read_file(arena, path));
}

void print_failure(Arena *arena, const char *reason) {
    print(format_failure(arena, reason));
}
