#include "codegen/names.h"

#include "bridge/stages.h"
#include "target/build.h"
#include "target/logic.h"
#include "target/moves.h"

#include <string.h>

static const char *const classes[CLASS_COUNT] = {
    [CLASS_SGPR] = "SGPR_32",
    [CLASS_VGPR] = "VGPR_32",
    [CLASS_AGPR] = "AGPR_32",
    [CLASS_PAIR] = "SGPR_64",
    [CLASS_CLOBBERED_PAIR] = "CCR_SGPR_64",
    [CLASS_CLOBBERED_GFX_PAIR] = "Gfx_CCR_SGPR_64",
    [CLASS_MASK_32] = "SReg_32_XM0_XEXEC",
    [CLASS_MASK_64] = "SReg_64_XEXEC",
};

static const char *const regs[NAMED_REG_COUNT] = {
    [NAMED_EXEC] = "EXEC", [NAMED_MODE] = "MODE", [NAMED_SCC] = "SCC", [NAMED_NULL] = "SGPR_NULL"};

static const char *const opcodes[BUILT_COUNT] = {
    [BUILT_KEEP_ALIVE] = OPCODE_KEEP_ALIVE,
    [BUILT_BFI] = OPCODE_BFI,
    [BUILT_AND_OR] = OPCODE_AND_OR,
    [BUILT_OR3] = OPCODE_OR3,
    [BUILT_XOR3] = OPCODE_XOR3,
    [BUILT_COPY] = OPCODE_COPY,
    [BUILT_MOVE_PAIR] = OPCODE_MOVE_PAIR,
    [BUILT_SELECT] = OPCODE_SELECT,
    [BUILT_SET_MASK_32] = OPCODE_SET_MASK_32,
    [BUILT_SET_MASK_64] = OPCODE_SET_MASK_64,
    [BUILT_WAIT] = "S_WAITCNT",
    [BUILT_WAIT_FOR_SCALARS] = "S_WAIT_KMCNT",
    [BUILT_WAIT_FOR_STORES] = "S_WAITCNT_VSCNT",
    [BUILT_WAIT_FOR_ALU] = "S_WAITCNT_DEPCTR",
    [BUILT_NOP] = "S_NOP",
};

static const char *const passes[] = {
    PASS_NAME_LONG_BRANCH, PASS_NAME_BUNDLER,    PASS_NAME_SGPR_HAZARDS, PASS_NAME_DELAY_ALU,
    PASS_NAME_COLLECTOR,   PASS_NAME_LAST_ON_IR, PASS_NAME_CLAUSES};

static const char *const features[] = {FEATURE_WAVE_64, FEATURE_XNACK, FEATURE_CU_MODE};

static bool has_info_key(MachineFn *function, const char *key) {
    char *info = bridge_target_info(function, true);
    bool found = strstr(info, key);
    LLVMDisposeMessage(info);
    return found;
}

const char *resolve_names(Names *names, MachineFn *function) {
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (!(names->classes[i] = bridge_find_class(function, classes[i])))
            return classes[i];
    }
    for (size_t i = 0; i < COUNT_OF(regs); i++) {
        if (!(names->regs[i] = bridge_find_reg(function, regs[i])))
            return regs[i];
    }
    bridge_find_opcodes(function, opcodes, names->opcodes, BUILT_COUNT);
    for (size_t i = 0; i < COUNT_OF(opcodes); i++) {
        if (!names->opcodes[i])
            return opcodes[i];
    }
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        if (!bridge_has_pass(passes[i]))
            return passes[i];
    }
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        if (!bridge_knows_feature(function, features[i]))
            return features[i];
    }
    const unsigned *longest_clause = bridge_number_option(ATTRIBUTE_CLAUSE);
    if (!longest_clause)
        return ATTRIBUTE_CLAUSE;
    names->longest_clause = *longest_clause;
    return has_info_key(function, INFO_LDS_SIZE) ? NULL : INFO_LDS_SIZE;
}

unsigned built_opcode(const Names *names, const char *name) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(opcodes) && strcmp(opcodes[i], name) != 0)
        i++;
    ASSERT(!strcmp(opcodes[i], name));
    return names->opcodes[i];
}
