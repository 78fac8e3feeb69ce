// AMDGPU's tables are neither installed nor exported, so Spillway knows opcodes by their names.
#ifndef SPILLWAY_TARGET_PATTERNS_H
#define SPILLWAY_TARGET_PATTERNS_H

#include <stdbool.h>

// `patterns` are shell patterns, separated by '|'.
bool matches(const char *name, const char *patterns);

#endif
