// The parts of an explanation, and the words that they share.
#ifndef SPILLWAY_EXPLAIN_PARTS_H
#define SPILLWAY_EXPLAIN_PARTS_H

#include "explain/problem.h"

// Of the modelled time: a gain that is worth a change.
#define CLEAR_GAIN 0.97

typedef struct {
    Remarks *remarks;
    const Diagnosis *diagnosis;
    Problem problem;
    const Peak *peak;              // of the file that is short
    LIST(const Attempt *) helpful; // the best first
} Explainer;

void rank_attempts(Explainer *explainer);
// Whether waves are what it lacks, and a trial has had more of them without a spill.
bool has_tried_more_waves(const Explainer *explainer);

void explain_verdict(const Explainer *explainer);
void explain_advice(const Explainer *explainer);
void explain_way_out(const Explainer *explainer);
void explain_causes(const Explainer *explainer);
void explain_time(const Explainer *explainer);
void explain_budget(const Explainer *explainer);
void explain_peak(const Explainer *explainer);

// These continue the last remark.
void say_floor(const Explainer *explainer);
void say_remedy(const Explainer *explainer, const Remedy *remedy);
void say_array(Remarks *remarks, const ScratchArray *array);
void say_callee(Remarks *remarks, const Callee *callee);
void say_callee_needs(Remarks *remarks, const Callee *callee);
void say_unknown_call(const Explainer *explainer);
// `lead`, then "file:line" under keys that start with `prefix`. Nothing if `loc` is NULL.
void say_place(Remarks *remarks, const char *lead, const char *prefix, const SourceLoc *loc);
// " for file:line", or " from OPCODE".
void say_origin(Remarks *remarks, const ValueGroup *group);

static inline void begin_analysis(const Explainer *explainer, const char *name,
                                  const SourceLoc *loc, const char *words) {
    remark(explainer->remarks, REMARK_ANALYSIS, "spillway", name, loc, words);
}

static inline int percent(double share) {
    return (int)(100 * share + 0.5);
}

#endif
