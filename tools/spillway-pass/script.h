// An evaluator that answers from the command line, so that a test can steer the search.
#ifndef SPILLWAY_PASS_SCRIPT_H
#define SPILLWAY_PASS_SCRIPT_H

#include "search/evaluator.h"

// The first are in the order of RegFile.
typedef enum {
    ANSWER_SGPRS,
    ANSWER_VGPRS,
    ANSWER_AGPRS,
    ANSWER_SGPR_SPILLS,
    ANSWER_VGPR_SPILLS,
    ANSWER_SCRATCH,
    ANSWER_LONG_JUMPS,
    ANSWER_TIME, // a factor on the estimated workload
    ANSWER_FIELDS
} AnswerField;

typedef struct {
    bool fails;
    double fields[ANSWER_FIELDS]; // negative: as estimated
} Answer;

// For LLVM's own code, then for each trial of a version.
typedef LIST(Answer) Answers;

// For one function.
typedef struct {
    Answers answers; // at least one
    const Function *input;
    uint32_t versions; // answered so far
} Script;

// Ends the program if the text is no answer.
Answer read_answer(Arena *arena, const char *text);
// For Evaluator, with a Script as its context.
bool answer_trial(void *context, const Trial *trial, Figures *figures);

#endif
