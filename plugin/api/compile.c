// Reads, verifies and compiles a module. The passes hook themselves into the code generator.
#include "api/job.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Job *job;
    LLVMMemoryBufferRef source;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetMachineRef machine;
    RemarkRecord *record;
} Compilation;

typedef struct {
    int count;
    const char *const *arguments;
} CommandLine;

static SpillwayBytes take_bytes(Job *job, LLVMMemoryBufferRef buffer) {
    size_t size = LLVMGetBufferSize(buffer);
    SpillwayBytes bytes = {arena_string(&job->arena, LLVMGetBufferStart(buffer), size), size};
    LLVMDisposeMemoryBuffer(buffer);
    return bytes;
}

bool check_request(Job *job, Options *options) {
    const SpillwayRequest *request = &job->request;
    if ((unsigned)request->opt_level > SPILLWAY_O3)
        return job_fail(job, "opt_level is no SpillwayOptLevel");
    if ((unsigned)request->file_type > SPILLWAY_OBJECT)
        return job_fail(job, "file_type is no SpillwayFileType");
    *options = default_options();
    const char *environment = getenv("SPILLWAY_OPTIONS"), *error;
    if (environment && (error = parse_options(&job->arena, options, environment)))
        return job_fail(job, "SPILLWAY_OPTIONS: %s", error);
    error = request->options ? parse_options(&job->arena, options, request->options) : NULL;
    return !error || job_fail(job, "%s", error);
}

static bool verify(Job *job, LLVMModuleRef module) {
    char *message;
    bool valid = !LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
    if (!valid)
        job_fail(job, "%s is not valid IR: %s", job->name, message);
    LLVMDisposeMessage(message);
    return valid;
}

static bool start_record(Compilation *c) {
    const SpillwayRequest *request = &c->job->request;
    if (!request->record_format)
        return true;
    const char *filter = request->record_filter ? request->record_filter : "";
    return job_check(c->job, "cannot record remarks: ",
                     bridge_start_record(c->context, request->record_format, filter, &c->record));
}

static bool check_parse(Compilation *c, char *message) {
    static const char label[] = "error: "; // the caller's to add
    char *found = message ? strstr(message, label) : NULL;
    if (found)
        memmove(found, found + strlen(label), strlen(found + strlen(label)) + 1);
    return job_check(c->job, "cannot read IR: ", message);
}

static bool parse(Compilation *c) {
    if (!LLVMGetBufferSize(c->source)) // valid IR, but far more likely a step that failed
        return job_fail(c->job, "%s is empty", c->job->name);
    return check_parse(c, bridge_parse_with_layout(c->context, c->source, NULL, &c->module));
}

// The layout is known only once the module has named its target, so one that lacks it is read
// twice.
static bool adopt_data_layout(Compilation *c) {
    LLVMTargetDataRef data = LLVMCreateTargetDataLayout(c->machine);
    char *layout = LLVMCopyStringRepOfTargetData(data);
    char *message = NULL;
    if (strcmp(layout, LLVMGetDataLayoutStr(c->module)) != 0) {
        LLVMDisposeModule(c->module);
        message = bridge_parse_with_layout(c->context, c->source, layout, &c->module);
    }
    LLVMDisposeMessage(layout);
    LLVMDisposeTargetData(data);
    return check_parse(c, message);
}

// Options travel in the module, so that each thread can have its own.
static void attach_options(Compilation *c) {
    const char *options = c->job->request.options;
    if (!options)
        return;
    LLVMMetadataRef text = LLVMMDStringInContext2(c->context, options, strlen(options));
    LLVMMetadataRef node = LLVMMDNodeInContext2(c->context, &text, 1);
    LLVMAddNamedMetadataOperand(c->module, "spillway.options",
                                LLVMMetadataAsValue(c->context, node));
}

static void emit(Compilation *c, const Options *options) {
    enum { LARGE_FUNCTION = 5000 }; // in instructions of LLVM IR
    bool lean = options->quick && bridge_largest_function(c->module) > LARGE_FUNCTION;
    LLVMMemoryBufferRef code;
    char *message = bridge_emit(c->machine, c->module, c->job->request.file_type == SPILLWAY_OBJECT,
                                lean, &code);
    c->job->result.code = take_bytes(c->job, code);
    job_check(c->job, "", message);
}

static void run_steps(Compilation *c) {
    Options options = {0};
    if (!check_request(c->job, &options) || !start_record(c) || !parse(c))
        return;
    c->machine = create_machine(c->job, c->module);
    if (!c->machine || !adopt_data_layout(c))
        return;
    retarget_module(c->job, c->module, c->machine);
    if (!verify(c->job, c->module))
        return;
    if (c->job->prepare && !c->job->prepare(c->job->prepare_context, c->job, c->module, c->machine))
        return;
    attach_options(c);
    emit(c, &options);
}

void compile_bytes(Job *job, const void *input) {
    const SpillwayBytes *bytes = input;
    Compilation c = {
        .job = job,
        .source = LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes->data, bytes->size, job->name),
        .context = LLVMContextCreate()};
    collect_diagnostics(job, c.context);
    run_steps(&c);
    if (c.record)
        job->result.record = take_bytes(job, bridge_finish_record(c.context, c.record));
    LLVMDisposeTargetMachine(c.machine);
    LLVMContextDispose(c.context); // and with it the module
    LLVMDisposeMemoryBuffer(c.source);
}

static void compile_copy(Job *job, const void *input) {
    LLVMModuleRef module = (LLVMModuleRef)input;
    if (!module) {
        job_fail(job, "the module is NULL");
        return;
    }
    size_t length;
    job->name = LLVMGetModuleIdentifier(module, &length);
    if (!verify(job, module)) // the writer relies on it
        return;
    SpillwayBytes bitcode = take_bytes(job, bridge_write_exact_bitcode(module));
    compile_bytes(job, &bitcode);
}

static void set_llvm_options(Job *job, const void *input) {
    const CommandLine *line = input;
    char *message = bridge_parse_command_line(line->count, line->arguments);
    // LLVM reports a bad value on stderr by itself, and leaves the message empty.
    job_check(job, message && !*message ? "an option of LLVM's has a bad value" : "", message);
}

SpillwayResult *spillway_compile_buffer(const void *data, size_t size, const char *name,
                                        const SpillwayRequest *request) {
    Job *job = job_new(request);
    job->name = name ? name : "<buffer>";
    return job_run(job, compile_bytes, &(SpillwayBytes){data, size});
}

SpillwayResult *spillway_compile_module(LLVMModuleRef module, const SpillwayRequest *request) {
    return job_run(job_new(request), compile_copy, module);
}

SpillwayResult *spillway_set_llvm_options(int count, const char *const *arguments) {
    return job_run(job_new(NULL), set_llvm_options, &(CommandLine){count, arguments});
}

const char *spillway_version(void) {
    return SPILLWAY_VERSION;
}
