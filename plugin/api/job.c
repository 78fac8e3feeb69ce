// The life of a result, and the way back from LLVM's fatal errors.
#include "api/job.h"

#include <ctype.h>
#include <llvm-c/Core.h>
#include <llvm-c/ErrorHandling.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Job *job;
    jmp_buf exit;
} Escape;

// LLVM's handler gets no context, so it finds the thread's job here.
static _Thread_local Escape *escape;

static void on_fatal_error(const char *reason) {
    if (!escape) { // the host's own use of LLVM, which then ends as it would have without us
        fprintf(stderr, "LLVM ERROR: %s\n", reason);
        return;
    }
    job_fail(escape->job, "%s", reason);
    longjmp(escape->exit, 1);
}

static void prepare_llvm(void) {
#ifdef SPILLWAY_STATIC_LLVM
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
    LLVMInitializeAMDGPUDisassembler();
#else
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmPrinters();
    LLVMInitializeAllAsmParsers();
    LLVMInitializeAllDisassemblers();
#endif
    LLVMInstallFatalErrorHandler(on_fatal_error);
}

// After a fatal error LLVM's objects are in no state to be destroyed, so they are abandoned.
static void run_guarded(Job *job, void (*work)(Job *job, const void *input), const void *input) {
    Escape here = {.job = job}, *outer = escape;
    const void *notes = bridge_save_crash_notes();
    escape = &here;
    if (setjmp(here.exit))
        bridge_restore_crash_notes(notes);
    else
        work(job, input);
    escape = outer;
}

static size_t trimmed_length(const char *text) {
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return length;
}

const char *job_string(Job *job, const char *text) {
    return text ? arena_string(&job->arena, text, strlen(text)) : NULL;
}

bool job_fail(Job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *error = arena_vformat(&job->arena, format, arguments);
    va_end(arguments);
    error[trimmed_length(error)] = '\0';
    if (!job->result.error)
        job->result.error = error;
    else
        job_log(job, "error", error);
    return false;
}

bool job_check(Job *job, const char *prefix, char *llvm_message) {
    if (!llvm_message)
        return true;
    job_fail(job, "%s%s", prefix, llvm_message);
    LLVMDisposeMessage(llvm_message);
    return false;
}

void job_log(Job *job, const char *severity, const char *text) {
    for (const char *line = arena_format(&job->arena, "%s: %s\n", severity, text); *line; line++)
        PUSH(&job->arena, job->log, *line);
}

Job *job_new(const SpillwayRequest *request) {
    Arena arena = {0};
    Job *job = NEW(&arena, Job, 1);
    job->arena = arena;
    if (request)
        job->request = *request;
    return job;
}

SpillwayResult *job_run(Job *job, void (*work)(Job *job, const void *input), const void *input) {
    static pthread_once_t prepared = PTHREAD_ONCE_INIT;
    pthread_once(&prepared, prepare_llvm);
    run_guarded(job, work, input);

    SpillwayResult *result = &job->result;
    if (result->error)
        result->code = result->record = (SpillwayBytes){0};
    PUSH(&job->arena, job->log, '\0');
    result->log = job->log.items;
    result->remarks = job->remarks.items;
    result->remark_count = job->remarks.count;
    result->kernels = job->kernels.items;
    result->kernel_count = job->kernels.count;
    result->built_kernels = job->built_kernels.items;
    result->built_kernel_count = job->built_kernels.count;
    return result;
}

void spillway_free_result(SpillwayResult *result) {
    if (!result)
        return;
    Arena arena = ((Job *)result)->arena; // a copy, since the job lives in it
    arena_free(&arena);
}
