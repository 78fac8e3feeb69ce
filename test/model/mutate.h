// The mistakes that a pass could make.
#ifndef SPILLWAY_MODEL_MUTATE_H
#define SPILLWAY_MODEL_MUTATE_H

#include "ir/ir.h"
#include "random.h"

// Changes the function at random and says how, or returns NULL if it found nothing to change.
// Origins stay as a pass would leave them. The result may be harmless, or may not be valid.
const char *mutate(Function *function, Random *random);

#endif
