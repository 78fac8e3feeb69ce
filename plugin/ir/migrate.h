// Brings what an older text says up to date.
#ifndef SPILLWAY_IR_MIGRATE_H
#define SPILLWAY_IR_MIGRATE_H

#include "ir/ir.h"

void migrate_from_format_1(Instr *instr);

#endif
