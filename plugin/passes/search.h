// Picks the version of a function to keep: the best one that does no harm.
#ifndef SPILLWAY_PASSES_SEARCH_H
#define SPILLWAY_PASSES_SEARCH_H

#include "passes/pipeline.h"
#include "passes/version.h"

typedef struct {
    Version *version; // NULL: the function stays as LLVM had it
    Trial trial;      // how LLVM is to finish it
    Figures figures;
    bool decided; // by a trial or by its hints, which hold only for a function that is written back
                  // whole
    bool measured; // `figures` come from a trial
} Choice;

Choice choose_version(const Pipeline *pipeline, const PassContext *context, const Function *input);

// Makes `choice->figures` LLVM's own, if the host can compile on trial and they are not yet.
void measure_choice(const Pipeline *pipeline, const PassContext *context, const Function *input,
                    Choice *choice);

#endif
