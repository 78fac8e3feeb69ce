// The part of an explanation that needs LLVM: the final code, and remedies compiled on trial.
#ifndef SPILLWAY_ADVICE_ADVICE_H
#define SPILLWAY_ADVICE_ADVICE_H

#include "codegen/session.h"

// Ahead of the code generator and of the rewrites: keeps a copy of each kernel to try remedies on.
void keep_originals(Session *session, LLVMModuleRef module);

// Sets the record's notable calls, and in its diagnosis the callees and the arrays in scratch.
void survey_ir(Session *session, Record *record);
// Finds the hottest loop, and the traffic to scratch.
void survey_code(Session *session, const Record *record, MachineFn *function);

// Compiles the kernel again with each remedy that promises something.
void try_remedies(const Session *session, const Record *record);

// Emits what the record's diagnosis holds, and frees it.
void give_advice(const Session *session, Record *record);
void end_advice(Session *session);

#endif
