// What Spillway does behind the machine scheduler, for the function itself and for a copy on trial.
#ifndef SPILLWAY_CODEGEN_FINISH_H
#define SPILLWAY_CODEGEN_FINISH_H

#include "codegen/session.h"

// Brings `record->figures` up to the stage. With an `arena`, they get a workload at the end.
// Returns whether it changed the function.
bool advance_to_stage(Session *session, Record *record, LateStage stage, MachineFn *function,
                      Arena *arena);

#endif
