// Tells a kernel's author where the registers go. Changes nothing.
#ifndef SPILLWAY_EXPLAIN_EXPLAIN_H
#define SPILLWAY_EXPLAIN_EXPLAIN_H

#include "cost/figures.h"
#include "passes/pass.h"

// The budget and its cause, the peak and the values live there, and the way out.
void explain_pressure(const PassContext *context, const Function *function, const Figures *figures,
                      bool changed);

// Pressure along the code, for a report to plot.
void record_profile(const PassContext *context, const Function *function, const char *stage);

#endif
