// The state of one call of the public API.
#ifndef SPILLWAY_API_JOB_H
#define SPILLWAY_API_JOB_H

#include "bridge/driver.h"
#include "ir/arena.h"
#include "passes/options.h"

typedef struct Job {
    SpillwayResult result; // first, so that the caller's pointer leads back to the job
    Arena arena;
    SpillwayRequest request;
    const char *name; // of the input
    // If set, it may change the valid module ahead of code generation. It fails as job_fail does.
    bool (*prepare)(void *context, struct Job *job, LLVMModuleRef module,
                    LLVMTargetMachineRef machine);
    void *prepare_context;
    LIST(char) log;
    LIST(SpillwayRemark) remarks;
    LIST(SpillwayKernel) kernels;
    LIST(SpillwayBuiltKernel) built_kernels;
} Job;

// job.c

Job *job_new(const SpillwayRequest *request);
// Runs `work`, which a fatal error in LLVM cuts short, and completes the result.
SpillwayResult *job_run(Job *job, void (*work)(Job *job, const void *input), const void *input);
// These add an error and return false. The second frees LLVM's message, and accepts NULL as "no
// error", for which it returns true.
bool job_fail(Job *job, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool job_check(Job *job, const char *prefix, char *llvm_message);
void job_log(Job *job, const char *severity, const char *text);
const char *job_string(Job *job, const char *text);

// compile.c

// Gives the options that the environment and the request make together.
bool check_request(Job *job, Options *options);
// Work for job_run, on SpillwayBytes of IR.
void compile_bytes(Job *job, const void *input);

// diagnostics.c

void keep_remark(Job *job, const SpillwayRemark *remark);
// From now on, what LLVM reports in this context goes to the job's result.
void collect_diagnostics(Job *job, LLVMContextRef context);

// machine.c

// Returns NULL after an error.
LLVMTargetMachineRef create_machine(Job *job, LLVMModuleRef module);
// Hands the machine's triple, processor and features down to the module and its functions.
void retarget_module(Job *job, LLVMModuleRef module, LLVMTargetMachineRef machine);

#endif
