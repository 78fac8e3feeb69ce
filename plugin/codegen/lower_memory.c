// What an instruction does to memory. LLVM gives an access that it has merged from several the
// flags of the first, so a flag counts only as far as the IR bears it out.
#include "codegen/lowering.h"
#include "target/opcodes.h"

#include <llvm-c/Target.h>
#include <string.h>

static bool has_attribute(LLVMValueRef function, unsigned index, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    return LLVMGetEnumAttributeAtIndex(function, index + 1, kind);
}

static uint32_t unaliased_object(LLVMValueRef object) {
    if (!object || !LLVMIsAArgument(object))
        return NO_ID;
    LLVMValueRef function = LLVMGetParamParent(object);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != object)
        index++;
    return has_attribute(function, index, "noalias") ? index : NO_ID;
}

// No wave of this launch writes through the argument, and none may reach its memory in another way.
static bool is_read_only(const Lowering *lowering, LLVMValueRef object, uint32_t index) {
    return index != NO_ID && lowering->request->facts->kernel &&
           has_attribute(LLVMGetParamParent(object), index, "readonly");
}

// Whether the access is no more than what a load of the IR reads through its pointer, and all such
// loads are marked as invariant, if that is asked for.
static bool is_one_load(const MachineMemoryInfo *memory, bool invariant) {
    enum { MOST_USERS = 32 };
    if (!memory->pointer || !memory->bytes || memory->pointer_offset < 0)
        return false;
    LLVMContextRef context = LLVMGetValueContext(memory->pointer);
    unsigned kind = LLVMGetMDKindIDInContext(context, "invariant.load", strlen("invariant.load"));
    bool covered = false;
    int users = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(memory->pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef load = LLVMIsALoadInst(LLVMGetUser(use));
        if (++users > MOST_USERS || (load && invariant && !LLVMGetMetadata(load, kind)))
            return false;
        if (!load)
            continue;
        LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(load));
        LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
        covered |= (uint64_t)memory->pointer_offset + memory->bytes <=
                   LLVMStoreSizeOfType(layout, LLVMTypeOf(load));
    }
    return covered;
}

static bool is_constant_object(LLVMValueRef object) {
    return is_constant_space(LLVMGetPointerAddressSpace(LLVMTypeOf(object))) ||
           (LLVMIsAGlobalVariable(object) && LLVMIsGlobalConstant(object));
}

static bool never_changes(const Lowering *lowering, const MachineMemoryInfo *memory, unsigned space,
                          uint32_t object) {
    if (!may_be_constant(space))
        return false;
    if (!memory->pointer) // the kernel's arguments, or a table of the compiler's own
        return is_constant_space(space) || (!lowering->isa->gpu && memory->invariant);
    if (lowering->isa->gpu && memory->object && has_plain_addresses(space) &&
        (is_constant_object(memory->object) || is_read_only(lowering, memory->object, object)))
        return true;
    if (is_constant_space(space))
        return !memory->object || is_one_load(memory, false);
    // An invariant load promises its value only for as long as the memory is not freed.
    return memory->invariant && (memory->dereferenceable || object != NO_ID) &&
           is_one_load(memory, true);
}

static Address address_of(Lowering *lowering, const MachineMemoryInfo *memory) {
    enum { FARTHEST = 1 << 29 };
    // A constant that is no global may be poison, which stands for a different address each time.
    if (!memory->base || LLVMIsUndef(memory->base) || !memory->bytes || memory->bytes > FARTHEST ||
        memory->offset < -FARTHEST || memory->offset > FARTHEST ||
        !has_plain_addresses(memory->address_space) || lowering->request->earlier)
        return (Address){0};
    PointerMap *bases = &lowering->bases;
    uint32_t *number = map_get(bases, (uintptr_t)memory->base);
    if (!number) {
        number = NEW(&lowering->scratch, uint32_t, 1);
        *number = bases->count + 1;
        map_put(&lowering->scratch, bases, (uintptr_t)memory->base, number);
    }
    return (Address){*number, (int32_t)memory->offset, (uint32_t)memory->bytes};
}

static Address span_of(Address a, Address b) {
    if (a.base != b.base)
        return (Address){0};
    int32_t first = MIN(a.offset, b.offset);
    int32_t end = MAX(a.offset + (int32_t)a.bytes, b.offset + (int32_t)b.bytes);
    return (Address){a.base, first, (uint32_t)(end - first)};
}

void lower_memory_effect(Lowering *lowering, MachineInst *source, const MachineInstInfo *info,
                         Instr *instr) {
    instr->flags |= (info->may_load ? INSTR_LOAD : 0) | (info->may_store ? INSTR_STORE : 0);
    if (info->ordered || info->call || (info->may_load && info->may_store)) {
        instr->flags |= INSTR_ORDERED;
        instr->reads = instr->writes = ALL_MEMORY;
        return;
    }
    // A floating-point exception must not pass what tests for it.
    instr->reads = info->may_trap ? ALL_MEMORY : 0;
    for (unsigned i = 0; i < info->memory_count && (info->may_load || info->may_store); i++) {
        MachineMemoryInfo memory = bridge_describe_memory(source, i);
        unsigned space = lowering->isa->gpu ? memory.address_space : 0;
        uint32_t object = unaliased_object(memory.object);
        if (!info->may_store && !(instr->flags & INSTR_FRAME_INDEX) &&
            never_changes(lowering, &memory, space, object))
            continue;
        *(info->may_store ? &instr->writes : &instr->reads) |= memory_parts(space, object);
        Address address = address_of(lowering, &memory);
        instr->address = i ? span_of(instr->address, address) : address;
    }
}

void pin_vector_loads(Function *function) {
    foreach_block (block, function) {
        foreach_instr (instr, block) {
            if (!(instr->flags & INSTR_LOAD) || instr->reads || !(instr->flags & INSTR_PER_THREAD))
                continue;
            instr->reads = ALL_MEMORY & ~ASM_ORDER;
            instr->flags &= ~INSTR_REPEATABLE;
        }
    }
}
