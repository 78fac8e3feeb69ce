// From Spillway's IR back into LLVM's machine function.
#ifndef SPILLWAY_CODEGEN_WRITE_BACK_H
#define SPILLWAY_CODEGEN_WRITE_BACK_H

#include "codegen/lower.h"

typedef struct Rewrite Rewrite;

// `target` is the function that was lowered, or a copy of it. Nothing is lost until one of the two
// calls below, and one of them must follow.
Rewrite *write_back(Arena *arena, const Names *names, MachineFn *target, const Lowered *lowered,
                    const Function *changed);
// `written` is the function lowered again. Gives its instructions the origins that they have in
// `changed`, and spill code its own form. Returns an objection, or NULL.
const char *match_written(Function *written, const Function *changed);
void keep_rewrite(Rewrite *rewrite);
void undo_rewrite(Rewrite *rewrite);

#endif
