// The stand-in for the linker.
#ifndef SPILLWAY_CC_LINK_H
#define SPILLWAY_CC_LINK_H

#include "words.h"

// Does the link that the driver asked for, and puts better code into a GPU's code object.
void stand_in(Arena *arena, Words words) __attribute__((noreturn));

#endif
