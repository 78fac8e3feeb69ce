// Runs the passes on one function.
#ifndef SPILLWAY_PASSES_PIPELINE_H
#define SPILLWAY_PASSES_PIPELINE_H

#include "passes/options.h"
#include "passes/trial.h"
#include "remarks/remarks.h"

typedef struct {
    const Options *options;
    Remarks *remarks;
    bool explains;     // also say where the registers go; needs `remarks`
    bool with_profile; // also record pressure along the code, which only a report can use
    // Receives the texts that -spillway-print-before and -spillway-print-after ask for.
    void (*print)(void *context, const char *text);
    // Has LLVM finish a copy of the function. NULL where there is no LLVM: estimates then decide.
    TrialCompiler compile;
    void *context;
} Pipeline;

typedef struct {
    Function *function; // in the input's arena, and not checked yet; NULL if nothing changed
    PassSet changed;    // the passes whose work is in it
    bool only_adds;     // and no trial has seen it written back
    bool own_clauses;   // LLVM's clause pass must stand down
    RegisterCap cap;
    const char *error; // a pass broke a rule of the IR; `function` is NULL then
} PipelineResult;

// The input is left as it is. A function for an unknown processor gets only a remark.
PipelineResult run_pipeline(const Pipeline *pipeline, const Function *input);

#endif
