#include "generator/functions.h"

#include "generator/statements.h"

static const char pointers[] = "ptr addrspace(1) %s %%out, ptr addrspace(1) %s %%io, "
                               "ptr addrspace(1) %s readonly %%in, ptr addrspace(4) %%table";

static void open_body(Builder *b) {
    if (b->module->debug_info)
        printf(" !dbg !%u", b->scope = b->module->metadata++);
    puts(" {");
    start_block(b, new_block(b));
    if (b->private_words)
        emit_void(b, "%%array = alloca [%u x i32], align 4, addrspace(5)", b->private_words);
}

static void close_body(const Builder *b) {
    puts("}");
    if (b->module->debug_info)
        printf("!%u = distinct !DISubprogram(name: \"f%u\", file: !1, line: 1, type: "
               "!DISubroutineType(types: !{}), spFlags: DISPFlagDefinition | DISPFlagOptimized, "
               "unit: !0)\n",
               b->scope, b->scope);
}

static void add_variable(Builder *b, Value value, bool uniform) {
    b->uniform |= (uint64_t)uniform << b->variable_count;
    assign(b, b->variable_count++, value);
}

// Most variables of a function have one of two types, which spares conversions.
static void add_variables(Builder *b, unsigned words) {
    static const Type common[] = {I32, I32, I32,   F32,   F32,   F32,   I64,   F64,
                                  I16, F16, V2I16, V2F16, V2F32, V2F32, V4F32, V4F32};
    Type favourite = PICK(b, common), second = chance(&b->random, 50) ? I32 : PICK(b, common);
    Value first = address(b, "%io", GLOBAL, with_constant(b, "mul", named(I32, "%%id"), ROW_BYTES));
    emit_void(b, "%%row = getelementptr i8, ptr addrspace(1) %s, i32 0", first.text);
    first = address(b, "%in", GLOBAL, with_constant(b, "shl", named(I32, "%%id"), 8));
    for (unsigned used = 0; used < words && b->variable_count < MAX_VARIABLES;) {
        unsigned draw = below(&b->random, 10);
        Type type = draw < 6 ? favourite : draw < 9 ? second : PICK(b, common);
        unsigned size = (types[type].bits * types[type].elements + 31) / 32;
        Value pointer = address(b, first.text, GLOBAL,
                                named(I32, "%u", 4 * (type == I64 ? (used + 1) & ~1u : used)));
        add_variable(b, load(b, type, GLOBAL, pointer, ""), false);
        used += size;
    }
    for (unsigned i = 0; i < b->private_words; i++) {
        Value cell = address(b, "%array", PRIVATE, named(I32, "%u", 4 * i));
        emit_void(b, "store i32 %s, ptr addrspace(5) %s",
                  i % 4 ? "%id" : operand(b, I32, false).text, cell.text);
    }
}

static Builder new_builder(Module *module, unsigned seed, unsigned function) {
    return (Builder){.module = module,
                     .random = {mix(seed, function), 0},
                     .out = stdout,
                     .seed = seed,
                     .writable = ~0ull,
                     .counter = named(I32, "%%n")};
}

static void print_target(const Module *module) {
    if (!module->host)
        printf(" \"target-cpu\"=\"%s\" \"target-features\"=\"%s\"", module->target->processor,
               module->target->features);
}

static void print_callee(Module *module, unsigned seed, unsigned index) {
    Builder builder = new_builder(module, seed, 1 + index), *b = &builder;
    b->divergent = true, b->stores = 96 + 16 * index;
    b->callees = chance(&b->random, 30) ? index : 0;
    b->private_words = chance(&b->random, 25) ? 4 : 0;
    b->whole_wave = chance(&b->random, 10);
    printf("define internal i32 @f%u.%u(", seed, index);
    printf(pointers, "", "", "");
    printf(", i32 %%id, i32 %%item, i32 %%trips, i32 %%word, i64 %%pair) nounwind "
           "norecurse convergent");
    if (chance(&b->random, 35))
        printf(" noinline");
    print_target(module);
    open_body(b);
    emit_void(b, b->module->host ? "%%n = freeze i32 %%trips"
                                 : "%%n = call i32 @llvm.amdgcn.readfirstlane(i32 %%trips)");
    add_variable(b, with_constant(b, "mul", named(I32, "%%n"), 0x1234567), true);
    add_variable(b, named(I32, "%%word"), false);
    add_variable(b, named(I64, "%%pair"), false);
    add_variables(b, between(&b->random, 0, 12));
    statements(b, between(&b->random, 10, 70));
    Value result = b->state.values[1];
    for (unsigned i = 2; i < b->variable_count; i++)
        result = combine(b, result, b->state.values[i]);
    emit_void(b, "ret i32 %s", result.text);
    close_body(b);
}

// Small kernels get under pressure through a low limit, which costs less to compile than size.
static void print_limits(Builder *b) {
    // Where AGPRs share the file, LLVM doubles the limit, and a kernel without any gets it all.
    bool lean = !b->callees && chance(&b->random, 70), halved = lean && b->module->target->matrices;
    bool wide = b->group_size == 128 && chance(&b->random, 40);
    printf(" \"amdgpu-flat-work-group-size\"=\"%u,%u\"", wide ? 1 : b->group_size,
           wide ? 1024 : b->group_size);
    if (b->vgpr_limit)
        printf(" \"amdgpu-num-vgpr\"=\"%u\"", b->vgpr_limit >> halved);
    else if (b->min_waves)
        printf(" \"amdgpu-waves-per-eu\"=\"%u\"", b->min_waves);
    if (b->capped_in_vain)
        printf(" \"spillway-dynamic-lds\"=\"16384\"");
    if (b->sgpr_limit)
        printf(" \"amdgpu-num-sgpr\"=\"%u\"", b->sgpr_limit);
    if (lean)
        printf(
            " \"amdgpu-no-dispatch-ptr\" \"amdgpu-no-queue-ptr\" \"amdgpu-no-dispatch-id\" "
            "\"amdgpu-no-implicitarg-ptr\" \"amdgpu-no-workitem-id-y\" \"amdgpu-no-workitem-id-z\" "
            "\"amdgpu-no-workgroup-id-y\" \"amdgpu-no-workgroup-id-z\" "
            "\"amdgpu-agpr-alloc\"=\"0\"");
    if (!b->module->portable && chance(&b->random, 20))
        printf(" \"denormal-fp-math-f32\"=\"preserve-sign,preserve-sign\"");
}

static void open_kernel(Builder *b) {
    const char *alias = chance(&b->random, 70) ? "noalias" : "";
    printf("define amdgpu_kernel void @k%u(", b->seed);
    printf(pointers, alias, alias, alias);
    printf(", i32 %%count, i32 %%salt) nounwind convergent");
    print_limits(b);
    print_target(b->module);
    open_body(b);
    emit_void(b, "%%group = call i32 @llvm.amdgcn.workgroup.id.x()");
    emit_void(b, "%%item = call i32 @llvm.amdgcn.workitem.id.x()");
}

static void open_twin(Builder *b) {
    static const char *const arguments[] = {"%out = load ptr addrspace(1)",
                                            "%io = load ptr addrspace(1)",
                                            "%in = load ptr addrspace(1)",
                                            "%table = load ptr addrspace(4)",
                                            "%count = load i32",
                                            "%salt = load i32"};
    printf("define void @k%u(ptr %%arguments, i32 %%group, i32 %%item)", b->seed);
    open_body(b);
    for (unsigned i = 0; i < COUNT(arguments); i++) {
        Value place = address(b, "%arguments", 0, named(I32, "%u", i < 5 ? 8 * i : 36));
        emit_void(b, "%s, ptr %s", arguments[i], place.text);
    }
}

static void add_uniform_variables(Builder *b) {
    static const Type kinds[] = {I32, I32, I32, I64, F32};
    Value offset =
        with_constant(b, "shl", binary(b, "add", named(I32, "%%group"), named(I32, "%%salt")), 8);
    Value first = address(b, "%table", CONSTANT, offset);
    unsigned count = chance(&b->random, b->sgpr_limit ? 80 : 5) ? between(&b->random, 14, 30)
                                                                : between(&b->random, 2, 5);
    for (unsigned i = 0; i < count; i++) {
        Value pointer = address(b, first.text, CONSTANT, named(I32, "%u", 8 * i));
        add_variable(b, load(b, i ? PICK(b, kinds) : I32, 4, pointer, ""), true);
    }
}

static void store_results(Builder *b) {
    Value sum = named(I32, "%%id");
    for (unsigned i = 0; i < b->variable_count; i++) {
        if (chance(&b->random, 70))
            store_result(b, b->state.values[i]);
        else
            sum = combine(b, sum, b->state.values[i]);
    }
    for (unsigned i = 0; i < b->private_words; i++)
        sum = combine(
            b, sum,
            load(b, I32, PRIVATE, address(b, "%array", PRIVATE, named(I32, "%u", 4 * i)), ""));
    store_result(b, sum);
}

void print_kernel(Module *module, unsigned seed) {
    static const unsigned group_sizes[] = {64, 64, 128, 128, 128, 256},
                          arrays[] = {4, 8, 12, 20, 40};
    Builder builder = new_builder(module, seed, 0), *b = &builder;
    b->kernel = true;
    b->group_size = PICK(b, group_sizes);
    b->callees = chance(&b->random, 20) ? between(&b->random, 1, 2) : 0;
    b->private_words = chance(&b->random, 25) ? PICK(b, arrays) : 0;
    // Either restricts what Spillway may do in the whole function.
    b->whole_wave = chance(&b->random, 12), b->mode_writes = chance(&b->random, 15);
    bool large = chance(&b->random, 8);
    // It asks for waves that its dynamic LDS forbids, and spills for them.
    b->capped_in_vain = large && chance(&b->random, 60);
    unsigned words = b->capped_in_vain ? between(&b->random, 64, 76)
                     : large           ? between(&b->random, 40, 72)
                                       : between(&b->random, 8, 24);
    unsigned least = b->callees || b->private_words > 8 ? 48 : 24;
    unsigned limit = (words + between(&b->random, 5, 23)) / 4 * 4;
    b->vgpr_limit = b->capped_in_vain || chance(&b->random, 40) ? 0 : limit < least ? least : limit;
    b->min_waves = b->vgpr_limit || chance(&b->random, b->capped_in_vain ? 0 : 50) ? 0
                   : module->target->generation == 9                               ? 8
                                                                                   : 16;
    b->sgpr_limit = !b->callees && chance(&b->random, module->short_branches ? 40 : 15)
                        ? between(&b->random, 32, MAX_SGPR_LIMIT)
                        : 0;
    unsigned lds_words = chance(&b->random, 10) ? 12 << 10 : b->group_size * LDS_WORDS_EACH;
    if (!module->portable && module->dynamic_lds && lds_words <= DYNAMIC_LDS_WORDS)
        printf("@lds%u = external addrspace(3) global [0 x i32], align 16\n", seed);
    else if (!module->portable)
        printf("@lds%u = internal addrspace(3) global [%u x i32] poison, align 16\n", seed,
               lds_words);
    for (unsigned i = 0; i < b->callees; i++)
        print_callee(module, seed, i);

    // The twin's head differs, and what follows must not.
    Builder head = builder;
    if (module->host)
        open_twin(&head);
    else
        open_kernel(&head);
    b->names = head.names, b->block = head.block, b->scope = head.scope;
    b->random.seed++;
    emit_void(b, "%%id = add nuw nsw i32 %s, %%item",
              with_constant(b, "mul", named(I32, "%%group"), ITEMS / 2).text);
    emit_void(b, "%%n = add i32 %s, 2", with_constant(b, "and", named(I32, "%%count"), 3).text);
    add_uniform_variables(b);
    add_variables(b, words);
    if (lds_words > b->group_size * LDS_WORDS_EACH && !module->portable)
        exchange(b);
    waiting_values(b, between(&b->random, 30, 70));
    statements(b, between(&b->random, 20, large ? 250 : 110));
    if (b->sgpr_limit && !module->portable && chance(&b->random, module->short_branches ? 100 : 20))
        fill_scalar_registers(b, 40);
    store_results(b);
    emit_void(b, "ret void");
    close_body(b);
}
