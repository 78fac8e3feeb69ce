// Compiles a copy of a kernel from LLVM IR, to learn what a change to the source would do.
#ifndef SPILLWAY_CODEGEN_ASIDE_H
#define SPILLWAY_CODEGEN_ASIDE_H

#include "bridge/aside.h"
#include "codegen/session.h"

// The figures count the kernel's callees too.
typedef struct {
    Target target;
    Figures figures;  // with Spillway
    Figures stock;    // without, if that was asked for
    int unfused_sums; // of the kernel alone
    // If the log asks for it and it can be emitted, for the caller to free; otherwise NULL.
    FinishedCode *code;
} Outcome;

// `copy` is from bridge_copy_kernel, and its module is disposed of. `options` are usually the
// session's. The outcome's workloads come from the log's arena. Returns false if LLVM could not
// compile the copy, if its processor is unknown, or if `with_stock` would take too long a trial.
bool compile_aside(const Session *session, TrialLog *log, LLVMValueRef copy, const Options *options,
                   bool with_stock, Outcome *outcome);
// As the kernel itself would be compiled: the rewrites of LLVM IR are tried on it too.
bool compile_with_rewrites(const Session *session, Arena *arena, LLVMValueRef copy,
                           const Options *options, Outcome *outcome);

#endif
