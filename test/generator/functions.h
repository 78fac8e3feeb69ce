#ifndef SPILLWAY_GENERATOR_FUNCTIONS_H
#define SPILLWAY_GENERATOR_FUNCTIONS_H

#include "generator/builder.h"

// Prints the kernel kSEED and its callees.
void print_kernel(Module *module, unsigned seed);

#endif
