// A version of a function, with how LLVM is to finish it and what came of that on trial.
#ifndef SPILLWAY_PASSES_SEARCH_CHOICE_H
#define SPILLWAY_PASSES_SEARCH_CHOICE_H

#include "passes/pipeline.h"
#include "passes/search/version.h"

typedef struct {
    Version *version; // NULL: the function stays as LLVM had it
    Trial trial;
    Figures figures;
    bool measured; // `figures` come from a trial
    bool decided;  // by a trial or by its hints, which hold only if it is written back whole
} Choice;

// What decides between versions.
typedef enum {
    BY_TRIAL,
    BY_PROOF,    // trials would take too long, so only what is clear without one is taken
    BY_ESTIMATE, // there is no LLVM to ask, or the user has said not to
} Evidence;

Evidence evidence_for(const Pipeline *pipeline, const PassContext *context, const Function *input);

// A cap that is too tight makes spills, so only a version that goes on trial should get one.
Choice choice_of(const PassContext *context, Version *version, bool capped);

// Makes `choice->figures` LLVM's own, if they are not yet and the function can have trials.
void measure_choice(const Pipeline *pipeline, const PassContext *context, Evidence evidence,
                    Choice *choice);

#endif
