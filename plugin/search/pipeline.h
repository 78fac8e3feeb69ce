// Runs the passes on one function.
#ifndef SPILLWAY_SEARCH_PIPELINE_H
#define SPILLWAY_SEARCH_PIPELINE_H

#include "search/host.h"

typedef struct {
    Function *function; // in the input's arena, and not checked yet; NULL if nothing changed
    PassSet changed;    // the passes whose work is in it
    bool only_adds;     // and no trial has seen it written back
    Orders orders;
    Figures figures;           // of a trial, if the host wants them and one can be had; or all zero
    struct FinishedCode *code; // of a trial of just this result; or NULL
    const char *error;         // a pass broke a rule of the IR; `function` is NULL then
} PipelineResult;

// The input is left as it is. A function for an unknown processor gets only a remark.
PipelineResult run_pipeline(const Host *host, const Function *input);

#endif
