// Runs the rest of LLVM's code generator on a copy of a machine function.
#ifndef SPILLWAY_BRIDGE_TRIAL_H
#define SPILLWAY_BRIDGE_TRIAL_H

#include "bridge/finished.h"
#include "bridge/machine.h"
#include "bridge/stages.h"

LLVM_C_EXTERN_C_BEGIN

typedef struct TrialRunner TrialRunner;

typedef struct {
    void *context;
    // NULL to leave the code as it is. If it returns false, the trial ends there.
    bool (*edit)(void *context, MachineFn *copy);
    void (*at_stage)(void *context, LateStage stage, MachineFn *copy);
    // Receives LLVM's mask of the registers that the copy leaves alone; empty if nothing calls it.
    void (*see_preserved)(void *context, const uint32_t *mask, unsigned words);
    bool reserve_for_long_branches, form_clauses; // run LLVM's own passes for that
} TrialSteps;

// False if the host starts or stops code generation midway.
bool bridge_can_finish(void);
// For all functions of one module.
TrialRunner *bridge_new_trial_runner(MachineFn *function);
void bridge_free_trial_runner(TrialRunner *runner);

// The copy has no debug instructions, and nothing that LLVM says about it reaches the user.
// Returns false if LLVM reported an error. `code`, unless NULL, gets the result if that can stand
// for the host's own.
bool bridge_run_trial(TrialRunner *runner, MachineFn *function, MachineIndexes *indexes,
                      const TrialSteps *steps, FinishedCode **code);

LLVM_C_EXTERN_C_END

#endif
