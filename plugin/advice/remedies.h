// The changes that an author can make and that can be made to a copy of the kernel too.
#ifndef SPILLWAY_ADVICE_REMEDIES_H
#define SPILLWAY_ADVICE_REMEDIES_H

#include "codegen/session.h"

// Edits the copy or the options. Returns false if the remedy does not apply to the copy.
bool apply_remedy(const Session *session, Diagnosis *diagnosis, Remedy *remedy, LLVMValueRef copy,
                  Options *options);

#endif
