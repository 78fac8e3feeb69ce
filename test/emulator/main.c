// spillway-emulate: runs the kernels of a linked AMD code object. See docs/emulator.md.
#include "bridge/versions.h"
#include "common/tool.h"
#include "emulator/launch.h"

#include <dlfcn.h>
#include <getopt.h>
#include <inttypes.h>
#include <json.h>
#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: spillway-emulate [OPTION...] CODE_OBJECT [KERNEL...]\n"
    "\n"
    "Runs the kernels on synthetic inputs, and prints a line of JSON for each run.\n"
    "\n"
    "  --inputs=N,...        Seeds of the arguments and buffers; one run for each (0)\n"
    "  --garbage=N           Seed of what registers, LDS and scratch hold at first (0)\n"
    "  --ir=FILE             The module, which gives the arguments their types\n"
    "  --groups=X[,Y,Z]      Work-groups (1 or 2, by the seed)\n"
    "  --group-size=X[,Y,Z]  Work-items of each (what the kernel asks for)\n"
    "  --lds=BYTES           Dynamic LDS; an access beyond it is a fault (all that is left)\n"
    "  --buffer-bytes=N      The size of each buffer (without end)\n"
    "  --limit=N             The most instructions of a run (1000000)\n"
    "  --host=LIBRARY        Run the kernels' twins from this library instead\n"
    "  --dump                List the words that changed, on standard error\n"
    "  --trace               List the instructions as they run, on standard error\n";

enum { MAX_INPUTS = 64 };

typedef struct {
    Settings settings;
    uint32_t inputs[MAX_INPUTS];
    unsigned input_count;
} Command;

static unsigned parse_numbers(const char *option, uint32_t *numbers, unsigned most) {
    char *text = optarg;
    for (unsigned count = 0; count < most && *text >= '0' && *text <= '9'; text++) {
        unsigned long long number = strtoull(text, &text, 10);
        if (number > UINT32_MAX || (*text && *text != ','))
            break;
        numbers[count++] = number;
        if (!*text)
            return count;
    }
    tool_fail("--%s cannot be '%s'", option, optarg);
}

static uint32_t parse_number(const char *option) {
    uint32_t number;
    parse_numbers(option, &number, 1);
    return number;
}

static LLVMModuleRef read_module(const char *path) {
    LLVMMemoryBufferRef file;
    LLVMModuleRef module;
    char *error;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &file, &error) ||
        parse_ir(LLVMContextCreate(), file, &module, &error))
        tool_fail("%s: %s", path, error);
    // Without one, LDS pointers would have the default size.
    if (!*LLVMGetDataLayoutStr(module))
        LLVMSetDataLayout(module, "e-p3:32:32-p5:32:32-i64:64");
    return module;
}

static void parse_command(int count, char **words, Command *command) {
    static const struct option options[] = {{"inputs", required_argument, NULL, 'i'},
                                            {"garbage", required_argument, NULL, 'g'},
                                            {"ir", required_argument, NULL, 'r'},
                                            {"groups", required_argument, NULL, 'G'},
                                            {"group-size", required_argument, NULL, 's'},
                                            {"lds", required_argument, NULL, 'l'},
                                            {"buffer-bytes", required_argument, NULL, 'b'},
                                            {"limit", required_argument, NULL, 'L'},
                                            {"host", required_argument, NULL, 'H'},
                                            {"dump", no_argument, NULL, 'd'},
                                            {"trace", no_argument, NULL, 't'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    *command = (Command){
        {.groups = {0, 1, 1}, .group_size = {0, 1, 1}, .dynamic_lds = -1, .limit = 1000000},
        .input_count = 1};
    Settings *settings = &command->settings;
    for (int letter, index = 0; (letter = getopt_long(count, words, "", options, &index)) != -1;) {
        const char *name = options[index].name;
        switch (letter) {
        case 'i':
            command->input_count = parse_numbers(name, command->inputs, MAX_INPUTS);
            break;
        case 'g':
            settings->garbage = parse_number(name);
            break;
        case 'r':
            settings->module = read_module(optarg);
            break;
        case 'G':
            parse_numbers(name, settings->groups, 3);
            break;
        case 's':
            parse_numbers(name, settings->group_size, 3);
            break;
        case 'l':
            settings->dynamic_lds = parse_number(name);
            break;
        case 'b':
            settings->buffer_bytes = parse_number(name);
            break;
        case 'L':
            settings->limit = parse_number(name);
            break;
        case 'H':
            if (!(settings->host_library = dlopen(optarg, RTLD_NOW)))
                tool_fail("%s", dlerror());
            break;
        case 'd':
            settings->dump = true;
            break;
        case 't':
            settings->trace = true;
            break;
        default:
            fputs(usage, letter == 'h' ? stdout : stderr);
            exit(letter != 'h');
        }
    }
    if (optind == count)
        tool_fail("no code object; see --help");
    if (settings->host_library && !settings->buffer_bytes)
        tool_fail("--host needs --buffer-bytes");
}

static void report(const Launch *launch) {
    static const char *const statuses[] = {"ok", "fault", "limit", "unsupported"};
    const Run *run = &launch->run;
    json_object *line = json_object_new_object();
    json_object_object_add(line, "kernel", json_object_new_string(launch->kernel->name));
    json_object_object_add(line, "inputs", json_object_new_uint64(launch->settings->inputs));
    json_object_object_add(line, "status", json_object_new_string(statuses[run->stop.status]));
    char text[512];
    uint64_t changed = 0;
    if (run->stop.status == FINISHED)
        snprintf(text, sizeof text, "%016" PRIx64,
                 digest_changes(&run->memory, &changed, launch->settings->dump ? stderr : NULL));
    else if (run->current && run->stop.status == FAULT)
        snprintf(text, sizeof text, "%s, at 0x%" PRIx64 ": %s", run->stop.message,
                 run->current_address, run->current->text);
    else
        snprintf(text, sizeof text, "%s", run->stop.message);
    json_object_object_add(line, run->stop.status ? "message" : "digest",
                           json_object_new_string(text));
    json_object_object_add(line, "changed_words", json_object_new_uint64(changed));
    json_object_object_add(line, "instructions", json_object_new_uint64(run->counts.instructions));
    json_object_object_add(line, "scratch_accesses",
                           json_object_new_uint64(run->counts.scratch_accesses));
    json_object_object_add(line, "reached", json_object_new_uint64(run->counts.reached));
    puts(json_object_to_json_string_ext(line, JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(line);
}

static void run_until_stopped(Launch *launch, const CodeObject *object) {
    if (setjmp(launch->run.stop.target))
        return;
    add_given_buffer(&launch->run.memory, object->image, object->size, object->writable_start);
    make_inputs(launch);
    (launch->settings->host_library ? dispatch_on_host : dispatch)(launch);
}

static bool run_kernel(const CodeObject *object, const Kernel *kernel, const Settings *settings) {
    static Decoder *decoders[2];
    static unsigned runs;
    Decoder **decoder = &decoders[wave_size_of(kernel) == 64];
    if (!*decoder)
        *decoder = create_decoder(object, wave_size_of(kernel));
    Launch *launch = allocate(1, sizeof *launch);
    launch->kernel = kernel, launch->settings = settings;
    launch->run = (Run){.memory.stop = &launch->run.stop,
                        .processor = &object->processor,
                        .decoder = *decoder,
                        .number = ++runs,
                        .limit = settings->limit,
                        .strict_lds = settings->dynamic_lds >= 0,
                        .trace = settings->trace ? stderr : NULL};
    run_until_stopped(launch, object);
    report(launch);
    bool finished = launch->run.stop.status == FINISHED;
    free_memory(&launch->run.memory);
    for (unsigned i = 0; i < launch->wave_count; i++)
        free(launch->waves[i].scratch);
    free(launch->waves);
    free(launch->run.lds);
    free(launch->kernarg);
    free(launch);
    return finished;
}

static const Kernel *find_kernel(const CodeObject *object, const char *name) {
    for (unsigned i = 0; i < object->kernel_count; i++) {
        if (!strcmp(object->kernels[i].name, name))
            return &object->kernels[i];
    }
    tool_fail("there is no kernel %s", name);
}

int main(int count, char **words) {
    static Command command;
    static CodeObject object;
    parse_command(count, words, &command);
    load_code_object(words[optind++], &object);
    unsigned named = count - optind;
    bool finished = true;
    for (unsigned i = 0; i < (named ? named : object.kernel_count); i++) {
        const Kernel *kernel = named ? find_kernel(&object, words[optind + i]) : &object.kernels[i];
        for (unsigned run = 0; run < command.input_count; run++) {
            command.settings.inputs = command.inputs[run];
            finished &= run_kernel(&object, kernel, &command.settings);
        }
    }
    if (fflush(stdout))
        tool_fail("cannot write the results");
    return finished ? 0 : 2;
}
