// spillway-llc: llc with Spillway built in, on the public C API.
#include "command.h"
#include "common/crash.h"
#include "common/tool.h"
#include "compare.h"

#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

static void set_llvm_options(const Command *command) {
    SpillwayResult *result =
        spillway_set_llvm_options(command->llvm_arguments.count, command->llvm_arguments.items);
    static const char own_name[] = "spillway-llc: "; // LLVM starts some messages with it
    if (result->error) {
        bool named = !strncmp(result->error, own_name, strlen(own_name));
        tool_fail("%s", result->error + (named ? strlen(own_name) : 0));
    }
    spillway_free_result(result);
}

static SpillwayResult *compile(const Command *command, const FileContents *source,
                               const SpillwayRequest *request, bool with_log) {
    SpillwayResult *result =
        spillway_compile_buffer(source->data, source->size, input_name(command->input), request);
    if (result->error)
        tool_error("%s", result->error);
    if (with_log)
        fputs(result->log, stderr);
    if (result->error)
        exit(EXIT_FAILURE);
    return result;
}

static void check_outputs(const Command *command) {
    const char *outputs[] = {command->output, command->record};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        if (outputs[i] && overwrites_input(outputs[i], command->input))
            tool_fail("the output '%s' is also the input", outputs[i]);
    }
    if (outputs_collide(command->output, command->record))
        tool_fail("the code and the record would both go to '%s'", command->output);
}

static void compare(const Command *command, const FileContents *source,
                    const SpillwayResult *ours) {
    SpillwayRequest request = command->request;
    request.options =
        "-spillway-passes=none -spillway-print-before=none -spillway-print-after=none";
    request.record_format = NULL;
    SpillwayResult *stock = compile(command, source, &request, false);
    bool stdout_taken =
        outputs_collide(command->output, "-") || outputs_collide(command->record, "-");
    print_comparison(stdout_taken ? stderr : stdout, stock, ours);
    spillway_free_result(stock);
}

static bool save(const char *path, SpillwayBytes bytes) {
    return !path || write_output(path, bytes.data, bytes.size);
}

int main(int argc, char **argv) {
    tool_check_streams_at_exit(EXIT_FAILURE);
    Arena arena = {0};
    Command command = parse_command(&arena, argc, argv);
    check_outputs(&command);
    set_llvm_options(&command);
    FileContents source;
    if (!read_input(command.input, &source))
        return EXIT_FAILURE;

    report_crashes_as(
        arena_format(&arena,
                     "spillway-llc: error: the compiler broke down on '%s'. The file "
                     "may be damaged; if llc compiles it, this is a bug in Spillway\n",
                     input_name(command.input)));
    SpillwayResult *result = compile(&command, &source, &command.request, true);
    // The files come first, since a pipe that is closed early ends the process.
    bool saved = save(command.record, result->record) && save(command.output, result->code);
    if (saved && command.compare)
        compare(&command, &source, result);

    spillway_free_result(result);
    free(source.data);
    LLVMShutdown(); // prints what -time-passes has measured
    arena_free(&arena);
    return saved ? EXIT_SUCCESS : EXIT_FAILURE;
}
