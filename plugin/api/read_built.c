// Lists the kernels of a file that any compiler has built.
#include "api/job.h"
#include "object/code_object.h"

static const char *keep_kernels(void *context, SpillwayBytes bytes, const char *member) {
    Job *job = context;
    Arena scratch = {0};
    CodeObject object;
    const char *error = job_string(job, read_code_object(&scratch, bytes, &object));
    const char *processor = job_string(job, object.processor),
               *target = job_string(job, object.target);
    member = job_string(job, member);
    foreach_item (kernel, object.kernels) {
        SpillwayBuiltKernel copy = kernel->summary;
        copy.figures.name = job_string(job, copy.figures.name);
        copy.processor = processor;
        copy.target = target;
        copy.member = member;
        copy.code_object = job->result.code_object_count;
        PUSH(&job->arena, job->built_kernels, copy);
    }
    job->result.code_object_count++;
    arena_free(&scratch);
    return error;
}

static void count_bitcode(void *job) {
    ((Job *)job)->result.bitcode_count++;
}

static void read_built(Job *job, const void *input) {
    const char *error = bridge_visit_gpu_code(&job->arena, *(const SpillwayBytes *)input, job->name,
                                              &(GpuCodeVisitor){job, keep_kernels, count_bitcode});
    if (error) {
        job_fail(job, "cannot read %s: %s", job->name, error);
        job->built_kernels.count = 0;
    }
}

bool spillway_is_built(const void *data, size_t size) {
    return bridge_is_binary((SpillwayBytes){data, size});
}

SpillwayResult *spillway_read_built(const void *data, size_t size, const char *name) {
    Job *job = job_new(NULL);
    job->name = name ? name : "<buffer>";
    return job_run(job, read_built, &(SpillwayBytes){data, size});
}
