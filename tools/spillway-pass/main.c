// spillway-pass: runs the passes, the checker or the analyses on the text form of the machine IR.
#include "check/check.h"
#include "common/tool.h"
#include "explain/describe.h"
#include "ir/text.h"
#include "ir/validate.h"
#include "search/pipeline.h"
#include "spillway-pass/script.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char help[] =
    "usage: spillway-pass [OPTION...] FILE\n"
    "\n"
    "Runs Spillway's passes on machine IR in text form, checks the result and prints it.\n"
    "The FILE '-' is the standard input. Options in SPILLWAY_OPTIONS count too.\n"
    "\n"
    "  -o OUT          Write to this file instead of the standard output\n"
    "  --remarks       Also print the passes' remarks, on the standard error\n"
    "  --analyses      Run no pass, and print what the analyses find\n"
    "  --check AFTER   Run no pass, and check that AFTER computes what FILE does\n"
    "  --trial ANSWER  Answer a trial compilation with these figures: first that of LLVM's own\n"
    "                  code, then each version's in turn. The last answer repeats. It is 'fail',\n"
    "                  or any of sgprs=, vgprs=, agprs=, sgpr-spills=, vgpr-spills=, scratch=,\n"
    "                  long-jumps= and time=FACTOR, with commas between. 'same' is the estimate\n"
    "  --help, --version\n";

typedef struct {
    const char *input, *output, *after;
    bool remarks, analyses;
    Options options;
    Answers answers;
} Command;

enum {
    FLAG_REMARKS = 256,
    FLAG_ANALYSES,
    FLAG_CHECK,
    FLAG_TRIAL,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_OF_TABLE
};

static const struct option *list_flags(Arena *arena) {
    static const struct option own[] = {
        {"remarks", no_argument, NULL, FLAG_REMARKS},
        {"analyses", no_argument, NULL, FLAG_ANALYSES},
        {"check", required_argument, NULL, FLAG_CHECK},
        {"trial", required_argument, NULL, FLAG_TRIAL},
        {"help", no_argument, NULL, FLAG_HELP},
        {"version", no_argument, NULL, FLAG_VERSION},
    };
    unsigned rows = 0;
    while (option_info(rows))
        rows++;
    struct option *flags = NEW(arena, struct option, rows + COUNT_OF(own) + 1);
    for (unsigned i = 0; i < rows; i++)
        flags[i] = (struct option){option_info(i)->name, optional_argument, NULL, FLAG_OF_TABLE};
    memcpy(flags + rows, own, sizeof own);
    return flags;
}

static void print_help(void) {
    puts(help);
    const OptionInfo *row;
    for (unsigned i = 0; (row = option_info(i)); i++)
        printf("  -%s=<%s>\n      %s\n", row->name, row->value, row->help);
}

static Command read_command(Arena *arena, int argc, char **argv) {
    Command command = {.output = "-", .options = default_options()};
    const char *inherited = getenv("SPILLWAY_OPTIONS");
    const char *error = inherited ? parse_options(arena, &command.options, inherited) : NULL;
    if (error)
        tool_fail("SPILLWAY_OPTIONS: %s", error);
    const struct option *flags = list_flags(arena);
    for (int flag, index; (flag = getopt_long_only(argc, argv, ":o:", flags, &index)) != -1;) {
        switch (flag) {
        case 'o':
            command.output = optarg;
            break;
        case FLAG_REMARKS:
            command.remarks = true;
            break;
        case FLAG_ANALYSES:
            command.analyses = true;
            break;
        case FLAG_CHECK:
            command.after = optarg;
            break;
        case FLAG_TRIAL:
            PUSH(arena, command.answers, read_answer(arena, optarg));
            break;
        case FLAG_OF_TABLE:
            if ((error = set_option(arena, &command.options, flags[index].name, optarg)))
                tool_fail("%s", error);
            break;
        case FLAG_HELP:
            print_help();
            exit(EXIT_SUCCESS);
        case FLAG_VERSION:
            tool_print_version();
            exit(EXIT_SUCCESS);
        case ':':
            tool_fail("%s needs %s", argv[optind - 1],
                      optopt == FLAG_TRIAL ? "an answer" : "a file's name");
        default:
            tool_fail("unknown option '%s'; see --help", argv[optind - 1]);
        }
    }
    if (optind != argc - 1)
        tool_fail("expected one input file, not %d; see --help", argc - optind);
    if (command.after && command.analyses)
        tool_fail("--check and --analyses exclude each other");
    command.input = argv[optind];
    return command;
}

static ParsedText load_functions(Arena *arena, const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > MAX_TEXT_BYTES)
        tool_fail("%s: more than %d bytes", path, MAX_TEXT_BYTES);
    FileContents contents;
    if (!read_input(path, &contents))
        exit(EXIT_FAILURE);
    ParsedText text = parse_text(arena, input_name(path), contents.data, contents.size);
    free(contents.data);
    if (text.error)
        tool_fail("%s", text.error);
    bool valid = true;
    foreach_item (function, text.functions) {
        const char *broken = validate_function(arena, *function);
        if (broken)
            tool_error("%s: function '%s': %s", input_name(path), (*function)->name, broken);
        valid &= !broken;
    }
    if (!valid)
        exit(EXIT_FAILURE);
    return text;
}

static bool check_texts(Arena *arena, const ParsedText *before, const ParsedText *after,
                        FILE *out) {
    if (before->functions.count != after->functions.count)
        tool_fail("the texts hold %u and %u functions", before->functions.count,
                  after->functions.count);
    bool proved = true;
    for (uint32_t i = 0; i < before->functions.count; i++) {
        const Function *old = before->functions.items[i], *new = after->functions.items[i];
        if (strcmp(old->name, new->name) != 0)
            tool_fail("function %u is '%s' before and '%s' after", i + 1, old->name, new->name);
        const char *objection = same_physical_regs(old, new)
                                    ? check_function(arena, old, new)
                                    : "the texts declare different physical registers";
        if (objection)
            tool_error("function '%s': %s", old->name, objection);
        else
            (void)fprintf(out, "function '%s': proved\n", old->name);
        proved &= !objection;
    }
    return proved;
}

static void print_remarks(const Remarks *remarks, const Function *function) {
    static const char *const kinds[] = {"passed", "missed", "analysis"};
    foreach_item (entry, remarks->list) {
        const SourceLoc *loc = entry->loc ? entry->loc : function->loc;
        if (loc && loc->file)
            (void)fprintf(stderr, "%s:%u:%u: ", loc->file, loc->line, loc->column);
        (void)fprintf(stderr, "%s: %s %s %s: %s\n", function->name, kinds[entry->kind], entry->pass,
                      entry->name, remark_message(remarks->arena, entry));
    }
}

static void print_stage(const char *text) {
    (void)fputs(text, stderr);
}

// As in the plugin, a result that cannot be proved gives way to the input.
static const Function *transform(const Command *command, const Function *function) {
    Arena *arena = function->arena;
    Remarks remarks = {.arena = arena};
    Script script = {.answers = command->answers, .input = function};
    Host host = {.options = &command->options,
                 .remarks = command->remarks ? &remarks : NULL,
                 .explains = command->remarks,
                 .print = print_stage,
                 .evaluator = {command->answers.count ? answer_trial : NULL, &script}};
    PipelineResult result = run_pipeline(&host, function);
    const char *objection =
        result.function ? check_function(arena, function, result.function) : result.error;
    if (objection) {
        (void)fprintf(stderr, "warning: spillway: '%s' is left as it was: %s\n", function->name,
                      objection);
        return function;
    }
    print_remarks(&remarks, function);
    return result.function ? result.function : function;
}

static void process_text(const Command *command, const ParsedText *text, FILE *out) {
    Arena arena = {0};
    foreach_item (input, text->functions) {
        ArenaMark mark = arena_mark(&arena);
        Function *function = function_copy(&arena, *input);
        bool selected = selects_function(&command->options, function->name);
        if (command->analyses && selected)
            (void)fputs(describe_analyses(&arena, function), out);
        else if (!command->analyses)
            (void)fputs(print_function(&arena, selected ? transform(command, function) : function),
                        out);
        arena_release(&arena, mark);
    }
    arena_free(&arena);
}

int main(int argc, char **argv) {
    tool_check_streams_at_exit(EXIT_FAILURE);
    Arena arena = {0};
    Command command = read_command(&arena, argc, argv);
    ParsedText text = load_functions(&arena, command.input);
    foreach_item (function, text.functions)
        function_reset_origins(*function);

    FileContents output = {0};
    FILE *out = open_memstream(&output.data, &output.size);
    if (!out)
        tool_fail("out of memory");
    bool done = true;
    if (command.after) {
        ParsedText after = load_functions(&arena, command.after);
        done = check_texts(&arena, &text, &after, out);
    } else {
        process_text(&command, &text, out);
    }
    if (fclose(out))
        tool_fail("out of memory");
    done = done && write_output(command.output, output.data, output.size);
    free(output.data);
    arena_free(&arena);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
