// Sorts what LLVM reports into a result's error, log, remarks and kernels.
#include "api/job.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// LLVM gives a kernel's figures under this pass name, one remark each, the kernel's name first.
static const char figures_pass[] = "kernel-resource-usage";

static const struct {
    const char *name;
    size_t offset;
} figures[] = {
    {"Occupancy", offsetof(SpillwayKernel, waves)},
    {"NumVGPR", offsetof(SpillwayKernel, vgprs)},
    {"NumAGPR", offsetof(SpillwayKernel, agprs)},
    {"NumSGPR", offsetof(SpillwayKernel, sgprs)},
    {"VGPRSpill", offsetof(SpillwayKernel, vgpr_spills)},
    {"SGPRSpill", offsetof(SpillwayKernel, sgpr_spills)},
    {"ScratchSize", offsetof(SpillwayKernel, scratch_bytes)},
    {"BytesLDS", offsetof(SpillwayKernel, lds_bytes)},
};

const char *spillway_remark_value(const SpillwayRemark *remark, const char *key) {
    for (size_t i = 0; i < remark->argument_count; i++)
        if (!strcmp(remark->arguments[i].key, key))
            return remark->arguments[i].value;
    return NULL;
}

// In place of a number there may be an expression for the assembler.
static int parse_figure(const char *text) {
    char *end;
    long value = strtol(text, &end, 10);
    return end == text || *end || value > INT_MAX ? SPILLWAY_UNKNOWN : (int)value;
}

static void keep_figure(Job *job, const SpillwayRemark *remark) {
    if (!strcmp(remark->name, "FunctionName"))
        PUSH(&job->arena, job->kernels,
             (SpillwayKernel){.name = job_string(job, remark->function)});
    const char *value = spillway_remark_value(remark, remark->name);
    if (!value || !job->kernels.count)
        return;
    char *kernel = (char *)&job->kernels.items[job->kernels.count - 1];
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (!strcmp(remark->name, figures[i].name))
            *(int *)(kernel + figures[i].offset) = parse_figure(value);
}

void keep_remark(Job *job, const SpillwayRemark *remark) {
    SpillwayArgument *named = NEW(&job->arena, SpillwayArgument, remark->argument_count);
    size_t count = 0;
    for (size_t i = 0; i < remark->argument_count; i++) {
        SpillwayArgument argument = remark->arguments[i];
        if (strcmp(argument.key, "String") != 0) // the words between the values
            named[count++] =
                (SpillwayArgument){job_string(job, argument.key), job_string(job, argument.value)};
    }
    SpillwayRemark copy = *remark;
    copy.pass = job_string(job, remark->pass);
    copy.name = job_string(job, remark->name);
    copy.function = job_string(job, remark->function);
    copy.file = job_string(job, remark->file);
    copy.message = job_string(job, remark->message);
    copy.arguments = named;
    copy.argument_count = count;
    PUSH(&job->arena, job->remarks, copy);
}

static bool wants_remarks(void *context, const char *pass) {
    const SpillwayRequest *request = &((Job *)context)->request;
    if (!strcmp(pass, figures_pass))
        return request->want_kernels;
    return request->want_remarks && !strncmp(pass, "spillway", strlen("spillway"));
}

static void on_remark(void *job, const SpillwayRemark *remark) {
    if (!strcmp(remark->pass, figures_pass))
        keep_figure(job, remark);
    else
        keep_remark(job, remark);
}

static void on_diagnostic(void *job, LLVMDiagnosticSeverity severity, const char *text) {
    static const char *const names[] = {
        [LLVMDSWarning] = "warning", [LLVMDSRemark] = "remark", [LLVMDSNote] = "note"};
    if (severity == LLVMDSError)
        job_fail(job, "%s", text);
    else
        job_log(job, names[severity], text);
}

void collect_diagnostics(Job *job, LLVMContextRef context) {
    bool any_remarks = job->request.want_remarks || job->request.want_kernels;
    bridge_listen(context,
                  &(DiagnosticListener){job, any_remarks, wants_remarks, on_remark, on_diagnostic});
}
