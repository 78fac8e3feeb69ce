#include "command.h"

#include "common/tool.h"
#include "passes/options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    FLAG_INPUT = 1, // getopt's code for a word that is no option
    FLAG_OUTPUT = 256,
    FLAG_LEVEL,
    FLAG_TRIPLE,
    FLAG_PROCESSOR,
    FLAG_FEATURES,
    FLAG_FILE_TYPE,
    FLAG_FP_CONTRACT,
    FLAG_RECORD,
    FLAG_RECORD_FORMAT,
    FLAG_RECORD_FILTER,
    FLAG_COMPARE,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_FOR_LLVM,
    FLAG_FOR_SPILLWAY,
} Flag;

static const struct option own_flags[] = {
    {"o", required_argument, NULL, FLAG_OUTPUT},
    {"O", required_argument, NULL, FLAG_LEVEL},
    {"O0", no_argument, NULL, FLAG_LEVEL},
    {"O1", no_argument, NULL, FLAG_LEVEL},
    {"O2", no_argument, NULL, FLAG_LEVEL},
    {"O3", no_argument, NULL, FLAG_LEVEL},
    {"mtriple", required_argument, NULL, FLAG_TRIPLE},
    {"mcpu", required_argument, NULL, FLAG_PROCESSOR},
    {"mattr", required_argument, NULL, FLAG_FEATURES},
    {"filetype", required_argument, NULL, FLAG_FILE_TYPE},
    {"fp-contract", required_argument, NULL, FLAG_FP_CONTRACT},
    {"pass-remarks", required_argument, NULL, FLAG_FOR_LLVM},
    {"pass-remarks-missed", required_argument, NULL, FLAG_FOR_LLVM},
    {"pass-remarks-analysis", required_argument, NULL, FLAG_FOR_LLVM},
    {"pass-remarks-output", required_argument, NULL, FLAG_RECORD},
    {"pass-remarks-format", required_argument, NULL, FLAG_RECORD_FORMAT},
    {"pass-remarks-filter", required_argument, NULL, FLAG_RECORD_FILTER},
    {"compare", no_argument, NULL, FLAG_COMPARE},
    {"help", no_argument, NULL, FLAG_HELP},
    {"version", no_argument, NULL, FLAG_VERSION},
};

static const char usage[] =
    "usage: spillway-llc [OPTION]... [FILE]\n"
    "Compiles LLVM bitcode or text with Spillway. Without FILE, or for -, reads standard input.\n"
    "\n"
    "  -o FILE                       Output (default: FILE with .s or .o; - is standard output)\n"
    "  -O0 -O1 -O2 -O3               Optimization level (default: -O2)\n"
    "  -mtriple=TRIPLE               Target (default: the module's)\n"
    "  -mcpu=NAME                    Processor (default: the module's)\n"
    "  -mattr=+A,-B                  Target features\n"
    "  -filetype=asm|obj|null        Kind of output (default: asm)\n"
    "  -fp-contract=on|fast          Fuse multiply and add where the IR allows, or anywhere\n"
    "  --compare                     Show stock LLVM beside Spillway; write code only with -o\n"
    "  -pass-remarks=REGEX           Print what the matching passes did; try spillway\n"
    "  -pass-remarks-missed=REGEX    Print what they refused\n"
    "  -pass-remarks-analysis=REGEX  Print their explanations and final figures\n"
    "  -pass-remarks-output=FILE     Record remarks, for spillway-report\n"
    "  -pass-remarks-format=FORMAT   yaml (default) or bitstream\n"
    "  -pass-remarks-filter=REGEX    Record only the matching passes\n"
    "  --help, --version\n"
    "\n"
    "Any other -NAME or -NAME=VALUE goes to LLVM. Spillway's own options, which can also stand in\n"
    "SPILLWAY_OPTIONS, are:\n";

typedef struct {
    Arena *arena;
    Command command;
    bool drop_code;
} Parser;

static void print_help(void) {
    puts(usage);
    const OptionInfo *info;
    for (unsigned i = 0; (info = option_info(i)); i++)
        printf("  -%s=<%s>\n      %s\n", info->name, info->value, info->help);
}

static const struct option *all_flags(Arena *arena) {
    LIST(struct option) flags = {0};
    for (size_t i = 0; i < COUNT_OF(own_flags); i++)
        PUSH(arena, flags, own_flags[i]);
    const OptionInfo *info;
    for (unsigned i = 0; (info = option_info(i)); i++) {
        int value = strcmp(info->value, "bool") ? required_argument : optional_argument;
        PUSH(arena, flags, (struct option){info->name, value, NULL, FLAG_FOR_SPILLWAY});
    }
    PUSH(arena, flags, (struct option){0});
    return flags.items;
}

static const char *join(Arena *arena, const char *list, char separator, const char *item) {
    return list ? arena_format(arena, "%s%c%s", list, separator, item) : item;
}

static SpillwayOptLevel parse_level(const char *digit) {
    if (strlen(digit) != 1 || !strchr("0123", *digit))
        tool_fail("-O: expected 0, 1, 2 or 3, not '%s'", digit);
    return SPILLWAY_O0 + (*digit - '0');
}

static void set_file_type(Parser *parser, const char *type) {
    bool object = !strcmp(type, "obj");
    parser->drop_code = !strcmp(type, "null");
    if (!object && !parser->drop_code && strcmp(type, "asm") != 0)
        tool_fail("-filetype: expected asm, obj or null, not '%s'", type);
    parser->command.request.file_type = object ? SPILLWAY_OBJECT : SPILLWAY_ASSEMBLY;
}

static void take_flag(Parser *parser, Flag flag, const char *name, const char *value) {
    Arena *arena = parser->arena;
    Command *command = &parser->command;
    SpillwayRequest *request = &command->request;
    switch (flag) {
    case FLAG_INPUT:
        if (command->input)
            tool_fail("more than one input: '%s' and '%s'", command->input, value);
        command->input = value;
        break;
    case FLAG_OUTPUT:
        command->output = value;
        break;
    case FLAG_LEVEL:
        request->opt_level = parse_level(name[1] ? name + 1 : value);
        break;
    case FLAG_TRIPLE:
        request->triple = value;
        break;
    case FLAG_PROCESSOR:
        request->processor = value;
        break;
    case FLAG_FEATURES:
        request->features = join(arena, request->features, ',', value);
        break;
    case FLAG_FILE_TYPE:
        set_file_type(parser, value);
        break;
    case FLAG_FP_CONTRACT:
        request->fuse_fp = !strcmp(value, "fast");
        if (!request->fuse_fp && strcmp(value, "on") != 0)
            tool_fail("-fp-contract: expected on or fast, not '%s'", value);
        break;
    case FLAG_RECORD:
        command->record = value;
        break;
    case FLAG_RECORD_FORMAT:
        request->record_format = value;
        break;
    case FLAG_RECORD_FILTER:
        request->record_filter = value;
        break;
    case FLAG_COMPARE:
        command->compare = request->want_kernels = true;
        break;
    case FLAG_HELP:
        print_help();
        exit(EXIT_SUCCESS);
    case FLAG_VERSION:
        tool_print_version();
        exit(EXIT_SUCCESS);
    case FLAG_FOR_LLVM:
        PUSH(arena, command->llvm_arguments, arena_format(arena, "-%s=%s", name, value));
        break;
    case FLAG_FOR_SPILLWAY:
        request->options =
            join(arena, request->options, ' ', arena_format(arena, "-%s=%s", name, value));
        break;
    }
}

static const char *default_output(Arena *arena, const Command *command) {
    const char *input = command->input, *dot = strrchr(input, '.');
    if (!strcmp(input, "-"))
        return "-";
    bool has_suffix = dot && (!strcmp(dot, ".bc") || !strcmp(dot, ".ll"));
    return arena_format(arena, "%.*s.%s", (int)(has_suffix ? (size_t)(dot - input) : strlen(input)),
                        input, command->request.file_type == SPILLWAY_OBJECT ? "o" : "s");
}

static void fill_defaults(Parser *parser) {
    Command *command = &parser->command;
    if (!command->input)
        command->input = "-";
    if (parser->drop_code)
        command->output = NULL;
    else if (!command->output && !command->compare)
        command->output = default_output(parser->arena, command);
    if (!command->record)
        command->request.record_format = NULL;
}

Command parse_command(Arena *arena, int argc, char **argv) {
    Parser parser = {.arena = arena, .command.request.record_format = "yaml"};
    PUSH(arena, parser.command.llvm_arguments, argv[0]);
    const struct option *flags = all_flags(arena);
    for (int flag, index = 0; (flag = getopt_long_only(argc, argv, "-:", flags, &index)) != -1;) {
        if (flag == ':')
            tool_fail("%s needs a value", argv[optind - 1]);
        if (flag == '?')
            PUSH(arena, parser.command.llvm_arguments, argv[optind - 1]);
        else
            take_flag(&parser, flag, flags[index].name, optarg ? optarg : "");
    }
    for (; optind < argc; optind++) // behind "--"
        take_flag(&parser, FLAG_INPUT, "", argv[optind]);
    fill_defaults(&parser);
    return parser.command;
}
