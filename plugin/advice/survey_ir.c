// Finds the calls and the private variables that LLVM IR still has once the code is final.
#include "advice/advice.h"

#include "bridge/source.h"
#include "codegen/ir_walk.h"
#include "codegen/source.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

// Pointers are followed through this many casts and offsets.
enum { DEEPEST_USE = 6 };

static const SourceLoc *place_of(Arena *arena, LLVMValueRef instr) {
    return source_place(arena, LLVMInstructionGetDebugLoc(instr));
}

static int vgprs_of(const Record *record) {
    return record && record->known ? vector_footprint(&record->target, record->figures.used) : 0;
}

static bool is_address_taken(LLVMValueRef function) {
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        if (real_callee(LLVMGetUser(use)) != function)
            return true;
    }
    return false;
}

static Callee describe_call(const Session *session, Arena *arena, LLVMValueRef call) {
    LLVMValueRef function = LLVMIsAFunction(real_callee(call));
    const Record *known = function ? find_record(session, function) : NULL;
    Callee callee = {function ? short_name(arena, function) : NULL, place_of(arena, call), 1,
                     .vgprs = vgprs_of(known), .scratch = known ? known->figures.scratch : 0};
    if (known && known->dearest_call) {
        callee.reaches = short_name(arena, real_callee(known->dearest_call));
        callee.reach_loc = place_of(arena, known->dearest_call);
        callee.by_pointer = is_address_taken(real_callee(known->dearest_call));
    }
    return callee;
}

static void add_call(const Session *session, Diagnosis *diagnosis, PointerMap *seen,
                     LLVMValueRef call) {
    Arena *arena = &diagnosis->arena;
    uintptr_t key = (uintptr_t)real_callee(call);
    const uint32_t *index = map_get(seen, key);
    if (index) {
        diagnosis->callees.items[*index].calls++;
        return;
    }
    map_put(arena, seen, key, DUPLICATE(arena, uint32_t, &diagnosis->callees.count, 1));
    PUSH(arena, diagnosis->callees, describe_call(session, arena, call));
}

static bool has_variable_index(LLVMValueRef address) {
    for (int i = 1; i < LLVMGetNumOperands(address); i++) {
        if (!LLVMIsConstant(LLVMGetOperand(address, (unsigned)i)))
            return true;
    }
    return false;
}

static bool calls_intrinsic(LLVMValueRef instr, const char *prefix) {
    size_t length;
    return LLVMIsAIntrinsicInst(instr) &&
           !strncmp(LLVMGetValueName2(LLVMGetCalledValue(instr), &length), prefix, strlen(prefix));
}

static ArrayReason reason_of(LLVMValueRef user, LLVMValueRef pointer, bool indexed) {
    if (LLVMIsAPHINode(user) || LLVMIsASelectInst(user))
        return ARRAY_INDEXED;
    bool stays = LLVMIsALoadInst(user) || LLVMIsAIntrinsicInst(user) || LLVMIsAICmpInst(user) ||
                 (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer);
    return !stays ? ARRAY_ESCAPES : indexed ? ARRAY_INDEXED : ARRAY_OTHER;
}

static void follow_uses(Arena *arena, ScratchArray *array, LLVMValueRef pointer, bool indexed,
                        int depth) {
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool offsets = LLVMIsAGetElementPtrInst(user);
        if (offsets || LLVMIsAAddrSpaceCastInst(user) ||
            calls_intrinsic(user, "llvm.amdgcn.addrspacecast")) {
            if (depth < DEEPEST_USE)
                follow_uses(arena, array, user, indexed || (offsets && has_variable_index(user)),
                            depth + 1);
            continue;
        }
        if (calls_intrinsic(user, "llvm.lifetime.start") && !array->loc)
            array->loc = place_of(arena, user);
        if (calls_intrinsic(user, "llvm.lifetime"))
            continue;
        ArrayReason reason = reason_of(user, pointer, indexed);
        if (reason < array->reason || (reason == array->reason && array->reason_loc))
            continue;
        LLVMValueRef callee = real_callee(user);
        array->reason = reason;
        array->reason_loc = place_of(arena, user);
        array->receiver = callee && LLVMIsAFunction(callee) ? short_name(arena, callee) : NULL;
    }
}

static void add_array(Diagnosis *diagnosis, LLVMValueRef function, LLVMValueRef alloca) {
    Arena *arena = &diagnosis->arena;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    LLVMValueRef count = LLVMIsAConstantInt(LLVMGetOperand(alloca, 0));
    uint64_t bytes = LLVMABISizeOfType(layout, LLVMGetAllocatedType(alloca)) *
                     (count ? LLVMConstIntGetZExtValue(count) : 1);
    ScratchArray array = {.bytes = (int)MIN(bytes, INT32_MAX)};
    size_t length = 0;
    LLVMMetadataRef declared = NULL;
    const char *name = bridge_alloca_variable(alloca, &length, &declared);
    if (!name)
        name = LLVMGetValueName2(alloca, &length);
    array.name = length ? arena_string(arena, name, length) : NULL;
    array.loc = source_place(arena, declared);
    follow_uses(arena, &array, alloca, false, 0);
    PUSH(arena, diagnosis->arrays, array);
}

static int line_of(const SourceLoc *loc) {
    return loc ? (int)loc->line : 0;
}

static int compare_callees(const void *left, const void *right) {
    const Callee *a = left, *b = right;
    return a->vgprs != b->vgprs ? b->vgprs - a->vgprs : line_of(a->loc) - line_of(b->loc);
}

static int compare_arrays(const void *left, const void *right) {
    const ScratchArray *a = left, *b = right;
    return a->bytes != b->bytes ? b->bytes - a->bytes : line_of(a->loc) - line_of(b->loc);
}

static void note_call(const Session *session, Record *record, LLVMValueRef call) {
    const Record *known = find_record(session, real_callee(call));
    if (!record->unknown_call)
        record->unknown_call = !is_defined_function(real_callee(call)) ? call
                               : known                                 ? known->unknown_call
                                                                       : NULL;
    if (!record->dearest_call && known != record && vgprs_of(known) &&
        vgprs_of(known) >= vgprs_of(record))
        record->dearest_call = known->dearest_call ? known->dearest_call : call;
}

// Not by the module's opencl.ocl.version, which HIP's device libraries bring too.
static bool is_opencl_kernel(LLVMValueRef function) {
    static const char name[] = "kernel_arg_addr_space";
    unsigned kind = LLVMGetMDKindIDInContext(LLVMGetValueContext(function), name, strlen(name));
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
    bool found = false;
    for (unsigned i = 0; i < count; i++)
        found |= LLVMValueMetadataEntriesGetKind(entries, i) == kind;
    LLVMDisposeValueMetadataEntries(entries);
    return found;
}

void survey_ir(Session *session, Record *record) {
    Diagnosis *diagnosis = record->diagnosis;
    PointerMap seen = {0};
    foreach_in_function (instr, record->ir) {
        LLVMValueRef callee = real_callee(instr);
        if (callee)
            note_call(session, record, instr);
        if (diagnosis && callee)
            add_call(session, diagnosis, &seen, instr);
        else if (diagnosis && LLVMIsAAllocaInst(instr) && LLVMGetFirstUse(instr) &&
                 record->figures.scratch)
            add_array(diagnosis, record->ir, instr);
    }
    if (!diagnosis)
        return;
    diagnosis->opencl = is_opencl_kernel(record->ir);
    const uint32_t *asked = map_get(&session->asked_waves, (uintptr_t)record->ir);
    diagnosis->waves_by_rewrite =
        asked && *asked != record->facts.min_waves && record->facts.min_waves;
    diagnosis->calls_unknown = record->unknown_call;
    if (record->unknown_call)
        diagnosis->unknown_call = describe_call(session, &diagnosis->arena, record->unknown_call);
    if (diagnosis->callees.count)
        qsort(diagnosis->callees.items, diagnosis->callees.count, sizeof(Callee), compare_callees);
    if (diagnosis->arrays.count)
        qsort(diagnosis->arrays.items, diagnosis->arrays.count, sizeof(ScratchArray),
              compare_arrays);
}
