#include "generate.h"

#include "control.h"

static Operand add_physical(Builder *builder, const char *name, RegFile file, unsigned words,
                            unsigned flags) {
    Reg reg = {.lanes = lanes_of_words(words),
               .name = name,
               .file = (uint8_t)file,
               .align = 1,
               .flags = (uint8_t)(flags | REG_PHYSICAL)};
    return (Operand){.reg = add_reg(builder->function, reg), .lanes = reg.lanes};
}

static void add_physical_registers(Builder *builder) {
    builder->exec = add_physical(builder, "exec", FILE_NONE, 2, REG_RESERVED | REG_EXEC);
    builder->mode = add_physical(builder, "mode", FILE_NONE, 1, REG_RESERVED);
    builder->scc = add_physical(builder, "scc", FILE_NONE, 1, 0);
    builder->vcc = add_physical(builder, "vcc", FILE_NONE, 2, 0);
    builder->m0 = add_physical(builder, "m0", FILE_NONE, 1, 0);
    builder->vgpr0 = add_physical(builder, "vgpr0", FILE_VGPR, 1, 0);
    builder->sgpr0 = add_physical(builder, "sgpr0_sgpr1", FILE_SGPR, 2, 0);
}

static void add_argument(Builder *builder, Sort sort, Operand physical) {
    Operand argument = fresh(builder, sort, (unsigned)count_words(physical.lanes));
    emit_copy(builder, def(argument), physical);
    publish(builder, sort, argument);
}

static Facts some_facts(Random *random, bool has_agprs) {
    Facts facts = {.wave_size = 64, .min_group_size = 1, .max_group_size = 256, .kernel = true};
    facts.processor = has_agprs ? "gfx90a" : "gfx906";
    facts.xnack = chance(random, 70);
    facts.max_clause = 15;
    facts.branch_reach = chance(random, 20) ? 256 : 1 << 17;
    return facts;
}

// Only memory parts keep instructions in order, so all ordered ones write a part of their own.
static void tie_ordered_together(Function *function) {
    foreach_block (block, function) {
        foreach_instr (instr, block)
            instr->writes |= instr->flags & INSTR_ORDERED ? (MemoryParts)1 << 31 : 0;
    }
}

Function *generate_function(Arena *arena, uint64_t seed) {
    Function *function = function_new(arena, arena_format(arena, "seed_%ju", (uintmax_t)seed));
    Builder builder = {.function = function, .random = {seed, 0}, .frequency = 1};
    builder.has_agprs = chance(&builder.random, 50);
    function->facts = some_facts(&builder.random, builder.has_agprs);
    add_physical_registers(&builder);
    builder.block = add_block(function, 1);
    builder.budget = (int)between(&builder.random, 5, 110);

    add_argument(&builder, VECTOR, builder.vgpr0);
    add_argument(&builder, SCALAR, builder.sgpr0);
    add_program(&builder);
    close_scope(&builder, 0);
    emit(&builder, BRANCH, "S_ENDPGM", NULL, 0);
    tie_ordered_together(function);
    function_reset_origins(function);
    return function;
}
