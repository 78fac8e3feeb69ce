// The places behind the machine scheduler at which Spillway looks at a function or acts on it, both
// in the host's pipeline and in a trial.
#ifndef SPILLWAY_BRIDGE_STAGES_H
#define SPILLWAY_BRIDGE_STAGES_H

typedef enum {
    STAGE_ALLOCATED, // behind each of two allocators
    STAGE_BUNDLED,   // ahead of the scheduler that follows allocation
    STAGE_RESCHEDULED,
    STAGE_SIZED, // behind each of the last passes that add instructions
    STAGE_RELAXED,
    STAGE_COLLECTED, // the registers that the function overwrites are recorded for its callers
} LateStage;

// LLVM's own passes that have no exported identifier.
#define PASS_NAME_SLSR "slsr"
#define PASS_NAME_LAST_ON_IR "stack-protector"
#define PASS_NAME_CLAUSES "si-form-memory-clauses"
#define PASS_NAME_LONG_BRANCH "amdgpu-pre-ra-long-branch-reg"
#define PASS_NAME_BUNDLER "si-post-ra-bundler"
#define PASS_NAME_SGPR_HAZARDS "amdgpu-wait-sgpr-hazards"
#define PASS_NAME_DELAY_ALU "amdgpu-insert-delay-alu"
#define PASS_NAME_COLLECTOR "RegUsageInfoCollector"

#endif
