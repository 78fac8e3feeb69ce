// spillway-report: tables, explanations, a page and comparisons from optimization records.
#include "common/tool.h"
#include "output.h"

#include <getopt.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char help[] =
    "usage: spillway-report [OPTION...] RECORD...\n"
    "       spillway-report diff [OPTION...] OLD NEW\n"
    "\n"
    "Shows what Spillway's remarks say about each kernel, worst first. RECORD, OLD and NEW are\n"
    "optimization records (YAML or bitstream), or build folders that are searched for them.\n"
    "`diff` lists the kernels helped, hurt, added and gone.\n"
    "\n"
    "  --json               Print JSON instead of text\n"
    "  --html OUT           Write one self-contained page instead of text\n"
    "  --source-dir FOLDER  Look here first for the page's source files; may be repeated\n"
    "  --kernel TEXT        Take only the kernels whose name contains TEXT\n"
    "  --brief              Print the table without the explanations\n"
    "  --all                Fold no remarks, and show clang's copy of each OpenCL kernel\n"
    "  --tolerate-spills N  In a diff, let each kernel gain up to N spills (default 0)\n"
    "  --help               Print this help\n"
    "  --version            Print the version\n"
    "\n"
    "The exit status is 1 if `diff` finds lost waves or more spills, and 2 on an error.\n";

typedef struct {
    bool diff, json, brief;
    const char *html, *tolerance;
    Folders source_folders;
    Selection selection;
    char **paths;
    int path_count;
} Command;

__attribute__((noreturn)) static void fail_usage(const char *message) {
    if (message)
        tool_error("%s", message);
    fputs("Try 'spillway-report --help'.\n", stderr);
    exit(EXIT_TROUBLE);
}

static const char *checked_folder(Arena *arena, const char *path) {
    struct stat status;
    if (stat(path, &status) || !S_ISDIR(status.st_mode))
        fail_usage(arena_format(arena, "--source-dir: '%s' is not a folder", path));
    return path;
}

static void read_options(Arena *arena, int argc, char **argv, Command *command) {
    static const struct option options[] = {
        {"json", no_argument, NULL, 'j'},
        {"html", required_argument, NULL, 'H'},
        {"source-dir", required_argument, NULL, 's'},
        {"kernel", required_argument, NULL, 'k'},
        {"brief", no_argument, NULL, 'b'},
        {"all", no_argument, NULL, 'a'},
        {"tolerate-spills", required_argument, NULL, 't'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {0},
    };
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'j':
            command->json = true;
            break;
        case 'H':
            command->html = optarg;
            break;
        case 's':
            PUSH(arena, command->source_folders, checked_folder(arena, optarg));
            break;
        case 'k':
            command->selection.name_part = optarg;
            break;
        case 'b':
            command->brief = true;
            break;
        case 'a':
            command->selection.all = true;
            break;
        case 't':
            command->tolerance = optarg;
            break;
        case 'h':
            fputs(help, stdout);
            exit(EXIT_SUCCESS);
        case 'v':
            tool_print_version();
            exit(EXIT_SUCCESS);
        default:
            fail_usage(NULL);
        }
    }
}

static Command read_command(Arena *arena, int argc, char **argv) {
    Command command = {0};
    read_options(arena, argc, argv, &command);
    command.diff = optind < argc && !strcmp(argv[optind], "diff");
    command.paths = argv + optind + command.diff;
    command.path_count = argc - optind - command.diff;
    if (command.diff && command.path_count != 2)
        fail_usage("diff takes two records or folders, OLD and NEW");
    if (!command.path_count)
        fail_usage("no record given");
    if (command.diff && command.html)
        fail_usage("diff writes no page; leave out --html");
    if (!command.diff && command.tolerance)
        fail_usage("--tolerate-spills belongs to diff");
    return command;
}

static int parse_tolerance(Arena *arena, const char *text) {
    char *end;
    long long number = strtoll(text, &end, 10);
    if (end == text || *end || number < 0)
        fail_usage(arena_format(
            arena, "--tolerate-spills: expected a whole number, 0 or more, not '%s'", text));
    return (int)MIN(number, INT_MAX);
}

static void print_json(json_object *document) {
    puts(json_object_to_json_string_ext(document, JSON_C_TO_STRING_PRETTY |
                                                      JSON_C_TO_STRING_SPACED |
                                                      JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(document);
}

static int fail_for_no_kernel(const Command *command) {
    if (command->selection.name_part)
        tool_error("no kernel's name contains '%s'", command->selection.name_part);
    else
        tool_error("the records hold only clang's copies of kernels; --all shows them");
    return EXIT_TROUBLE;
}

// Without figures every kernel would seem added or gone, and a gate would let anything pass.
static bool collect_figures(Arena *arena, const Command *command, int side, Report *report) {
    if (!collect_report(arena, command->paths + side, 1, command->selection, report))
        return false;
    foreach_item (subject, *report) {
        if (subject->has_summary)
            return true;
    }
    return !report->count ||
           refuse_record(arena, command->paths[side],
                         "no figures to compare; record the remarks of the pass 'spillway' too");
}

static int run_diff(Arena *arena, const Command *command) {
    int tolerance = command->tolerance ? parse_tolerance(arena, command->tolerance) : 0;
    Report old = {0}, new = {0};
    if (!collect_figures(arena, command, 0, &old) || !collect_figures(arena, command, 1, &new))
        return EXIT_TROUBLE;
    if (!old.count && !new.count)
        return fail_for_no_kernel(command);
    Comparison comparison = compare_reports(arena, &old, &new, tolerance);
    if (command->json)
        print_json(comparison_to_json(&comparison));
    else
        print_comparison(arena, &comparison);
    return comparison.pairs[HURT].count ? EXIT_HURT : EXIT_SUCCESS;
}

static int run_report(Arena *arena, const Command *command) {
    Report report = {0};
    if (!collect_report(arena, command->paths, command->path_count, command->selection, &report))
        return EXIT_TROUBLE;
    if (!report.count)
        return fail_for_no_kernel(command);
    if (command->html && !write_page(arena, &report, command->source_folders, command->html))
        return EXIT_TROUBLE;
    if (command->json) {
        print_json(report_to_json(&report));
    } else if (!command->html) {
        print_table(arena, &report);
        if (!command->brief)
            print_explanations(&report, command->selection.all);
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "C.UTF-8"); // records are UTF-8, whatever the user's locale
    Arena arena = {0};
    Command command = read_command(&arena, argc, argv);
    int status = command.diff ? run_diff(&arena, &command) : run_report(&arena, &command);
    if (fflush(stdout) || ferror(stdout)) {
        tool_error("cannot write to standard output");
        status = EXIT_TROUBLE;
    }
    arena_free(&arena);
    return status;
}
