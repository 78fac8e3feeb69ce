// Tells a kernel's author where the registers go. Changes nothing.
#ifndef SPILLWAY_EXPLAIN_EXPLAIN_H
#define SPILLWAY_EXPLAIN_EXPLAIN_H

#include "explain/diagnosis.h"
#include "passes/pass.h"

// Fills in the facts, the targets, the peaks and what is live across calls.
void find_peaks(Diagnosis *diagnosis, const PassContext *context, const Function *function);

// The verdict, then what to do, then the evidence.
void explain(Remarks *remarks, const Diagnosis *diagnosis);

// Pressure along the code, for a report to plot.
void record_profile(const PassContext *context, const Function *function, const char *stage);

#endif
