// The trials of a kernel's copy, so that the kernel itself need not run them again.
#ifndef SPILLWAY_CODEGEN_TRIAL_LOG_H
#define SPILLWAY_CODEGEN_TRIAL_LOG_H

#include "ir/pointer_map.h"
#include "search/evaluator.h"

typedef struct {
    Arena *arena;
    PointerMap figures;      // by key
    const Figures *baseline; // of a rewritten kernel: LLVM's code for it as it was
    bool wants_code;
} TrialLog;

// Equal for two trials that give LLVM the same instructions and orders, also in different modules.
uint64_t trial_key(const Function *lowered, const Trial *trial);

// NULL if the log has no such trial.
const Figures *recall_trial(const TrialLog *log, uint64_t key);
void log_trial(TrialLog *log, uint64_t key, Figures figures);

#endif
