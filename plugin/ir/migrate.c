// Format 1 has immediates only as a part of the shape. That does for all but selects and the
// settings of their masks, which the checker holds against ones that it builds itself.
#include "ir/migrate.h"

#include <string.h>

static const struct {
    const char *name;
    uint16_t count;
    Immediate immediates[2];
} known[] = {
    {"S_MOV_B32", 1, {{0, 1}}},
    {"S_MOV_B32", 1, {{-1, 1}}},
    {"S_MOV_B64", 1, {{0, 1}}},
    {"S_MOV_B64", 1, {{-1, 1}}},
    {"V_CNDMASK_B32_e64", 2, {{0, 1}, {0, 3}}},
};

void migrate_from_format_1(Instr *instr) {
    for (size_t row = 0; instr->shape && row < COUNT_OF(known); row++) {
        Instr hashed = {0};
        for (int i = 0; i < known[row].count; i++)
            mix_shape(&hashed, known[row].immediates[i].slot,
                      (uint64_t)known[row].immediates[i].value);
        if (hashed.shape == instr->shape && !strcmp(known[row].name, instr->name)) {
            instr->shape = 0;
            instr->immediates = known[row].immediates;
            instr->immediate_count = known[row].count;
        }
    }
}
