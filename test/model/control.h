// Branches and loops, in the forms that LLVM's structurizer leaves.
#ifndef SPILLWAY_MODEL_CONTROL_H
#define SPILLWAY_MODEL_CONTROL_H

#include "builder.h"

// Adds statements and constructs until the builder's budget is spent.
void add_program(Builder *builder);

#endif
