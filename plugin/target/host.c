#include "target/isa.h"

#include <string.h>

static Opcode classify_opcode(const char *name, uint64_t target_flags, bool accesses_memory) {
    (void)target_flags;
    return (Opcode){.unit = accesses_memory ? UNIT_VMEM : UNIT_VALU,
                    .pure = true,
                    .known = true,
                    .mask_operand = -1,
                    .role = strcmp(name, "KILL") ? ROLE_NONE : ROLE_KEEP_ALIVE};
}

// Its lane masks follow no pattern, so every register counts as one word.
static Reg classify_reg_class(const char *name, Lanes lanes) {
    (void)lanes;
    return (Reg){.lanes = lanes_of_words(1),
                 .file = strncmp(name, "GR", 2) ? FILE_VGPR : FILE_SGPR,
                 .align = 1};
}

static PhysicalPart classify_physical_part(const char *name) {
    Lanes word = lanes_of_words(1);
    return (PhysicalPart){
        {.lanes = word, .file = FILE_NONE, .align = 1, .flags = REG_PHYSICAL}, strlen(name), word};
}

// There are so few registers that a fixed one, held a little longer, can leave none to allocate.
static bool may_move_around(const char *name, bool reserved) {
    return reserved || !strcmp(name, "EFLAGS");
}

const Isa host_isa = {false, classify_opcode, classify_reg_class, classify_physical_part,
                      may_move_around};
