// spillway-report: tables, explanations, a page and comparisons from records and built code.
#include "inputs.h"
#include "output.h"

#include <getopt.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char help[] =
    "usage: spillway-report [OPTION...] INPUT...\n"
    "       spillway-report diff [OPTION...] OLD NEW\n"
    "\n"
    "Shows each kernel's waves and spills, worst first, and what Spillway's remarks say about it.\n"
    "`diff` lists the kernels helped, hurt, added and gone. INPUT, OLD and NEW may each be:\n"
    "  an optimization record, YAML or bitstream\n"
    "  a code object, bundle, object file, archive, library or program, from any compiler\n"
    "  what --json has printed\n"
    "  a folder: its records, or if it has none, what was built in it\n"
    "\n"
    "  --json                Print JSON instead of text\n"
    "  --html OUT            Write one self-contained page instead of text\n"
    "  --source-dir FOLDER   Look here first for the page's source files; may be repeated\n"
    "  --kernel TEXT         Take only the kernels whose name contains TEXT\n"
    "  --brief               Print the table without the explanations\n"
    "  --wide                Print whole names, however long\n"
    "  --all                 Fold no remarks, and show clang's copy of each OpenCL kernel\n"
    "  --tolerate-spills N   In a diff, let each kernel gain N spills and their scratch\n"
    "  --tolerate-scratch N  In a diff, let each kernel gain N bytes of other scratch\n"
    "  --allow-gone          In a diff, let kernels be missing from NEW\n"
    "  --help                Print this help\n"
    "  --version             Print the version\n"
    "\n"
    "The exit status is 1 if `diff` finds a kernel gone or hurt (fewer waves, more spills or more\n"
    "scratch), and 2 on an error.\n";

typedef struct {
    bool diff, json, brief, wide, allow_gone;
    const char *html;
    const char *diff_option; // the last one given
    Tolerance tolerance;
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

static int parse_tolerance(Arena *arena, const char *option, const char *text) {
    char *end;
    long long number = strtoll(text, &end, 10);
    if (end == text || *end || number < 0)
        fail_usage(
            arena_format(arena, "%s: expected a whole number, 0 or more, not '%s'", option, text));
    return (int)MIN(number, INT_MAX);
}

static void read_options(Arena *arena, int argc, char **argv, Command *command) {
    static const struct option options[] = {
        {"json", no_argument, NULL, 'j'},
        {"html", required_argument, NULL, 'H'},
        {"source-dir", required_argument, NULL, 's'},
        {"kernel", required_argument, NULL, 'k'},
        {"brief", no_argument, NULL, 'b'},
        {"wide", no_argument, NULL, 'w'},
        {"all", no_argument, NULL, 'a'},
        {"tolerate-spills", required_argument, NULL, 't'},
        {"tolerate-scratch", required_argument, NULL, 'T'},
        {"allow-gone", no_argument, NULL, 'g'},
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
            command->diff_option = "--tolerate-spills";
            command->tolerance.spills = parse_tolerance(arena, command->diff_option, optarg);
            break;
        case 'T':
            command->diff_option = "--tolerate-scratch";
            command->tolerance.scratch_bytes = parse_tolerance(arena, command->diff_option, optarg);
            break;
        case 'g':
            command->diff_option = "--allow-gone";
            command->allow_gone = true;
            break;
        case 'w':
            command->wide = true;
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
        fail_usage("diff takes two files or folders, OLD and NEW");
    if (!command.path_count)
        fail_usage("no record given, nor any built code");
    if (command.diff && command.html)
        fail_usage("diff writes no page; leave out --html");
    if (!command.diff && command.diff_option)
        fail_usage(arena_format(arena, "%s belongs to diff", command.diff_option));
    if (command.json && outputs_collide(command.html, "-"))
        fail_usage("the page and the JSON would both go to standard output");
    // `--html *.opt.yaml` names the first record as the page.
    if (command.html && file_kind(command.html) != INPUT_OTHER)
        fail_usage(arena_format(arena,
                                "--html takes the name of the page, and will not overwrite '%s', "
                                "which looks like an input",
                                command.html));
    return command;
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

static bool read_paths(Arena *arena, const Command *command, int first, int count, Report *report) {
    Inputs inputs;
    if (!find_inputs(arena, command->paths + first, count, &inputs))
        return false;
    foreach_item (file, inputs.files) {
        if (overwrites_input("-", file->path) ||
            (command->html && overwrites_input(command->html, file->path)))
            return refuse_record(arena, file->path, "this input is also the output");
    }
    return collect_report(arena, &inputs, command->selection, report);
}

// Without figures every kernel would seem added or gone, and a gate would let anything pass.
static bool collect_figures(Arena *arena, const Command *command, int side, Report *report) {
    if (!read_paths(arena, command, side, 1, report))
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
    Report old = {0}, new = {0};
    if (!collect_figures(arena, command, 0, &old) || !collect_figures(arena, command, 1, &new))
        return EXIT_TROUBLE;
    if (!old.count && !new.count)
        return fail_for_no_kernel(command);
    Comparison comparison = compare_reports(arena, &old, &new, command->tolerance);
    if (command->json)
        print_json(comparison_to_json(&comparison));
    else
        print_comparison(arena, &comparison, command->wide);
    unsigned gone = command->allow_gone ? 0 : comparison.kernels_gone;
    if (gone && !fflush(stdout))
        tool_error("%u kernel%s gone from %s; if that is intended, pass --allow-gone", gone,
                   gone == 1 ? " is" : "s are", input_name(command->paths[1]));
    return comparison.pairs[HURT].count || gone ? EXIT_HURT : EXIT_SUCCESS;
}

static int run_report(Arena *arena, const Command *command) {
    Report report = {0};
    if (!read_paths(arena, command, 0, command->path_count, &report))
        return EXIT_TROUBLE;
    if (!report.count)
        return fail_for_no_kernel(command);
    if (command->html && !write_page(arena, &report, command->source_folders, command->html))
        return EXIT_TROUBLE;
    if (command->json) {
        print_json(report_to_json(&report));
    } else if (!command->html) {
        print_table(arena, &report, command->wide);
        if (!command->brief)
            print_explanations(arena, &report, command->selection.all, command->wide);
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    tool_check_streams_at_exit(EXIT_TROUBLE);
    setlocale(LC_CTYPE, "C.UTF-8"); // records are UTF-8, whatever the user's locale
    Arena arena = {0};
    Command command = read_command(&arena, argc, argv);
    int status = command.diff ? run_diff(&arena, &command) : run_report(&arena, &command);
    arena_free(&arena);
    return status;
}
