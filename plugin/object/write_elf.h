// Writes a relocatable code object.
#ifndef SPILLWAY_OBJECT_WRITE_ELF_H
#define SPILLWAY_OBJECT_WRITE_ELF_H

#include "bridge/object.h"

// Sections keep their numbers. The tables of symbols, names and relocations are made afresh, so
// symbols may come in any order. Returns no data if there are too many sections.
SpillwayBytes write_elf(Arena *arena, const ElfFile *file);

// The bytes of a note section that holds this MessagePack.
SpillwayBytes write_metadata_note(Arena *arena, SpillwayBytes metadata);

#endif
