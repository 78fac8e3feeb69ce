#include "meaning.h"

#include "ir/arena.h"
#include "random.h"

#include <string.h>

static const struct {
    const char *name;
    Meaning meaning;
} meanings[] = {
    {"COPY", MEANS_COPY},
    {"S_MOV_B64", MEANS_COPY},
    {"S_MOV_B64_term", MEANS_COPY},
    {"IMPLICIT_DEF", MEANS_UNDEFINED},
    {"S_MOV_IMM", MEANS_IMMEDIATE},
    {"S_AND_B64", MEANS_AND},
    {"S_ANDN2_B64", MEANS_AND_NOT},
    {"S_ANDN2_B64_term", MEANS_AND_NOT},
    {"S_OR_B64", MEANS_OR},
    {"S_XOR_B64", MEANS_XOR},
    {"S_XOR_B64_term", MEANS_XOR},
    {"S_AND_SAVEEXEC_B64", MEANS_AND_SAVE_EXEC},
    {"S_OR_SAVEEXEC_B64", MEANS_OR_SAVE_EXEC},
    {"S_TRIPS", MEANS_TRIP_COUNT},
    {"V_TRIPS", MEANS_TRIP_COUNT},
    {"S_DEC", MEANS_DECREMENT},
    {"V_DEC", MEANS_DECREMENT},
    {"V_CMP_ZERO", MEANS_IS_ZERO},
    {"V_CMP_EQ", MEANS_EQUAL},
    {"V_CNDMASK", MEANS_SELECT},
    {"V_CNDMASK_B32_e64", MEANS_SELECT},
    {"V_PK_LOW", MEANS_LOW_WORD},
    {"V_READFIRSTLANE", MEANS_FIRST_THREAD},
    {"V_MOV_DPP", MEANS_ACTIVE_OTHERS},
    {"S_BRANCH", MEANS_JUMP},
    {"S_CBRANCH_EXECZ", MEANS_JUMP_IF_ZERO},
    {"S_CBRANCH_EXECNZ", MEANS_JUMP_IF_NOT_ZERO},
    {"S_CBRANCH_VCCNZ", MEANS_JUMP_IF_NOT_ZERO},
    {"S_CBRANCH_SCC1", MEANS_JUMP_IF_ODD},
    {"S_CBRANCH_SCC0", MEANS_JUMP_IF_EVEN},
};

Opcode decode(const char *name) {
    Opcode opcode = {.name = name};
    for (const char *letter = name; *letter; letter++)
        opcode.hash = opcode.hash * 131 + (uint8_t)*letter;
    opcode.hash = mix(0, opcode.hash);
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        if (!strcmp(name, meanings[i].name))
            opcode.meaning = meanings[i].meaning;
    }
    return opcode;
}
