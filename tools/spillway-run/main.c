// spillway-run: calls a function of a module on this machine, with and without Spillway.
#include "module.h"
#include "results.h"

#include "common/tool.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STATUS_DIFFERS = 2, STATUS_CALL_FAILED = 3 };

// A call that just kept its limit without Spillway must not seem to differ with it.
enum { GRACE_SECONDS = 10, DEFAULT_SECONDS = 10, MAX_SECONDS = 1000000 };

static const char stock_options[] = "-spillway-passes=none -spillway-host=false";

static const char help[] =
    "usage: spillway-run [OPTION...] FILE [FUNCTION [ARGUMENT...]]\n"
    "\n"
    "Compiles LLVM IR for this machine, with Spillway, and calls FUNCTION (default: main).\n"
    "\n"
    "Arguments:\n"
    "  -3  0x1f  0.5  true   An integer or a real\n"
    "  i32:1,2,3             A buffer of i8 to i64, u8 to u64, f32 or f64, with these values\n"
    "  f64x100               A buffer of 100 values from the seed\n"
    "  null                  A null pointer\n"
    "  _                     A value or a buffer from the seed\n"
    "\n"
    "Options:\n"
    "  --compare             Call it with and without Spillway, and report the first difference\n"
    "  --stock               Call it without Spillway\n"
    "  --seed=N              Choose the seed (default 0), and take missing arguments from it\n"
    "  --timeout=SECONDS     Stop the call after this time (default 10); 0 never stops it\n"
    "  --changes             Print how many functions each pass changed\n"
    "  --help, --version\n";

typedef struct {
    LIST(const char *) words; // the file, the function, its arguments
    JitSettings jit;
    bool compare, stock, seeded;
    uint64_t seed;
    double seconds;
} Command;

// A negative number is no option.
static bool is_option(const char *word) {
    Value value;
    return word[0] == '-' && word[1] && !isdigit((unsigned char)word[1]) &&
           !parse_value((Type){TYPE_REAL, 64, false}, word, &value);
}

static const char *value_of(const char *word, const char *prefix) {
    return strncmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

static double parse_seconds(const char *text) {
    char *end;
    double seconds = strtod(text, &end);
    if (end == text || *end || !(seconds >= 0 && seconds <= MAX_SECONDS))
        tool_fail("--timeout: expected seconds from 0 to %d, not '%s'", MAX_SECONDS, text);
    return seconds;
}

static void take_option(Arena *arena, Command *command, const char *word) {
    const char *value;
    if (strcmp(word, "--help") == 0) {
        puts(help);
        for (unsigned i = 0; option_info(i); i++)
            printf("  -%s=<%s>\n      %s\n", option_info(i)->name, option_info(i)->value,
                   option_info(i)->help);
        exit(EXIT_SUCCESS);
    } else if (strcmp(word, "--version") == 0) {
        tool_print_version();
        exit(EXIT_SUCCESS);
    } else if (strcmp(word, "--compare") == 0) {
        command->compare = true;
    } else if (strcmp(word, "--stock") == 0) {
        command->stock = true;
    } else if (strcmp(word, "--changes") == 0) {
        command->jit.count_changes = true;
    } else if ((value = value_of(word, "--timeout="))) {
        command->seconds = parse_seconds(value);
    } else if ((value = value_of(word, "--seed="))) {
        command->seeded = true;
        if (!parse_value((Type){TYPE_INTEGER, 64, true}, value, &command->seed))
            tool_fail("--seed: expected an integer, not '%s'", value);
    } else if (strstr(word, "spillway-")) {
        command->jit.options = arena_format(arena, "%s %s", command->jit.options, word);
    } else {
        tool_fail("unknown option '%s'; see --help", word);
    }
}

// The plugin would only warn of a bad option, and the call would then prove nothing.
static void check_plugin_options(Arena *arena, const char *source, const char *text) {
    Options options = default_options();
    const char *error = text ? parse_options(arena, &options, text) : NULL;
    if (error)
        tool_fail("%s%s", source, error);
}

static Command read_command(Arena *arena, int argc, char **argv) {
    Command command = {.jit.options = "-spillway-host", .seconds = DEFAULT_SECONDS};
    for (int i = 1; i < argc; i++) {
        if (is_option(argv[i]))
            take_option(arena, &command, argv[i]);
        else
            PUSH(arena, command.words, argv[i]);
    }
    check_plugin_options(arena, "SPILLWAY_OPTIONS: ", getenv("SPILLWAY_OPTIONS"));
    check_plugin_options(arena, "", command.jit.options);
    if (!command.words.count)
        tool_fail("no input file; see --help");
    if (command.compare && command.stock)
        tool_fail("--compare and --stock exclude each other");
    if (command.words.count == 1)
        PUSH(arena, command.words, "main");
    if (command.stock)
        command.jit.options = stock_options;
    return command;
}

static bool finished(const Outcome *outcome) {
    return outcome->ending == CALL_RETURNED || (outcome->ending == CALL_EXITED && !outcome->code);
}

// Prints the outcome, and returns the tool's exit status.
static int conclude(Arena *arena, const Command *command, const Call *call, const Outcome *outcome,
                    const char *circumstance) {
    print_outcome(arena, call, outcome);
    if (command->jit.count_changes && finished(outcome))
        printf("changed: sink=%u schedule=%u\n", outcome->compilation.changed[PASS_SINK],
               outcome->compilation.changed[PASS_SCHEDULE]);
    if (fflush(stdout) || ferror(stdout))
        tool_fail("cannot write to the standard output");
    if (outcome->compilation.warnings) {
        tool_error("Spillway gave a warning, so its own code may not have run");
        return STATUS_DIFFERS;
    }
    if (finished(outcome))
        return EXIT_SUCCESS;
    tool_error("'%s' %s%s", call->signature.name, describe_ending(arena, call, outcome),
               circumstance);
    return STATUS_CALL_FAILED;
}

static int compare(Arena *arena, const Command *command, const Call *call) {
    Outcome stock = make_call(arena, call, &(JitSettings){stock_options, false}, command->seconds);
    if (stock.ending == CALL_CRASHED || stock.ending == CALL_TIMED_OUT)
        return conclude(arena, command, call, &stock, " without Spillway, so nothing was compared");
    double seconds = command->seconds > 0 ? command->seconds + GRACE_SECONDS : 0;
    Outcome changed = make_call(arena, call, &command->jit, seconds);
    const char *difference = first_difference(arena, call, &stock, &changed);
    if (!difference)
        return conclude(arena, command, call, &changed, " both with and without Spillway");
    tool_error("%s", difference);
    return STATUS_DIFFERS;
}

static int call_alone(Arena *arena, const Command *command, const Call *call) {
    Outcome outcome = make_call(arena, call, &command->jit, command->seconds);
    return conclude(arena, command, call, &outcome, "");
}

int main(int argc, char **argv) {
    tool_check_streams_at_exit(EXIT_FAILURE);
    Arena arena = {0};
    Command command = read_command(&arena, argc, argv);
    const char **words = command.words.items;
    Call call = {.module = load_module(&arena, words[0])};
    call.signature = read_signature(&arena, call.module, words[1]);
    ArgumentSource source = {words + 2, command.words.count - 2, command.seeded, command.seed};
    call.arguments = make_arguments(&arena, &call.signature, &source);
    int status = (command.compare ? compare : call_alone)(&arena, &command, &call);
    arena_free(&arena);
    return status;
}
