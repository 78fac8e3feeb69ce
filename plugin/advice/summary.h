// What is said of a function once LLVM has finished it.
#ifndef SPILLWAY_ADVICE_SUMMARY_H
#define SPILLWAY_ADVICE_SUMMARY_H

#include "codegen/session.h"

void report_final_code(Session *session, Record *record);
// At the end of the module: the kernels whose figures depend on all of it.
void report_postponed(Session *session);

#endif
