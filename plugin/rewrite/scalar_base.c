// Addresses global memory in a loop as a uniform base plus a 32-bit offset for each lane, where
// LLVM would hold and advance a 64-bit address in two VGPRs for each access.
//
// An address is taken apart into a sum, modulo 2^64, of a base and of scaled terms. A term is
// uniform, or is the lane's own and the same in every iteration. A phi that advances by a uniform
// step is its start plus the sum of the steps so far.
#include "rewrite/anchor.h"
#include "rewrite/rewrites.h"
#include "rewrite/tuning.h"

#include <llvm-c/Target.h>

typedef enum {
    TERM_UNIFORM,
    TERM_LANE,
    TERM_STEPS // the value summed over the iterations so far
} TermKind;

typedef struct {
    TermKind kind;
    LLVMValueRef value; // an i64, or an i32 that is extended with its sign
    uint64_t scale;
} Term;

typedef struct {
    LLVMValueRef access;
    unsigned operand;
    LLVMValueRef base;
    LIST(Term) terms;
    uint64_t constant;
    uint64_t largest_offset;
    LLVMValueRef lane_key; // the first term of the lane's own
    bool advances;
} Sum;

typedef struct {
    Kernel *kernel;
    Node *header;
    Sum *address;
    int budget;
    PointerMap sums; // by step
} Splitter;

static bool add_value(Splitter *splitter, LLVMValueRef value, uint64_t scale, bool stepping);

static bool is_narrow(LLVMValueRef value) {
    return LLVMTypeOf(value) == LLVMInt32TypeInContext(LLVMGetValueContext(value));
}

static bool is_invariant(const Splitter *splitter, LLVMValueRef value) {
    return !is_defined_in_loop(splitter->kernel, value, splitter->header);
}

// Lanes that leave another loop at different times each keep a value of their own.
static bool is_uniform_here(const Splitter *splitter, LLVMValueRef value) {
    Kernel *kernel = splitter->kernel;
    return bridge_is_uniform(kernel->analyses, value) &&
           (!opcode_of(value) || is_in_loop(splitter->header, node_of(kernel, value)->loop) ||
            node_of(kernel, value)->loop == splitter->header);
}

static bool add_indices(Splitter *splitter, LLVMValueRef gep, uint64_t scale, bool stepping) {
    LLVMTargetDataRef layout =
        LLVMGetModuleDataLayout(LLVMGetGlobalParent(splitter->kernel->function));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        if (i > 1 && LLVMGetTypeKind(type) != LLVMArrayTypeKind)
            return false;
        type = i > 1 ? LLVMGetElementType(type) : type;
        if (!add_value(splitter, LLVMGetOperand(gep, i), scale * LLVMABISizeOfType(layout, type),
                       stepping))
            return false;
    }
    return true;
}

// A scalar, or one element of a vector: LLVM makes a vector of a small array of pointers.
typedef struct {
    LLVMValueRef value;
    LLVMValueRef index; // NULL for a scalar
} Element;

static bool is_same_index(LLVMValueRef a, LLVMValueRef b) {
    return a && b ? LLVMConstIntGetZExtValue(a) == LLVMConstIntGetZExtValue(b) : a == b;
}

// Looks through extractelement and insertelement with constant indices.
static Element origin_of(Element element) {
    for (int steps = 0; steps < MAX_SLICE; steps++) {
        LLVMValueRef value = element.value;
        bool inserts = element.index && opcode_of(value) == LLVMInsertElement;
        if (!inserts && (element.index || opcode_of(value) != LLVMExtractElement))
            break;
        LLVMValueRef index = LLVMGetOperand(value, inserts ? 2 : 1);
        if (!LLVMIsAConstantInt(index))
            break;
        element = inserts && is_same_index(index, element.index)
                      ? (Element){LLVMGetOperand(value, 1), NULL}
                      : (Element){LLVMGetOperand(value, 0), inserts ? element.index : index};
    }
    return element;
}

static bool is_element(LLVMValueRef value, Element element) {
    Element origin = origin_of((Element){value, NULL});
    return origin.value == element.value && is_same_index(origin.index, element.index);
}

static bool add_recurrence(Splitter *splitter, Element phi, uint64_t scale) {
    Kernel *kernel = splitter->kernel;
    if (opcode_of(phi.value) != LLVMPHI || node_of(kernel, phi.value) != splitter->header)
        return false;
    unsigned back = is_in_loop(incoming_node(kernel, phi.value, 1), splitter->header);
    Element start = origin_of((Element){LLVMGetIncomingValue(phi.value, !back), phi.index});
    Element last = origin_of((Element){LLVMGetIncomingValue(phi.value, back), phi.index});
    LLVMValueRef next = last.value;
    if (start.index || last.index || !add_value(splitter, start.value, scale, false))
        return false;
    splitter->address->advances = true;
    if (opcode_of(next) == LLVMGetElementPtr)
        return is_element(LLVMGetOperand(next, 0), phi) && add_indices(splitter, next, scale, true);
    if (opcode_of(next) != LLVMAdd)
        return false;
    unsigned step = is_element(LLVMGetOperand(next, 0), phi);
    return is_element(LLVMGetOperand(next, !step), phi) &&
           add_value(splitter, LLVMGetOperand(next, step), scale, true);
}

static bool add_term(Splitter *splitter, TermKind kind, LLVMValueRef value, uint64_t scale) {
    Sum *address = splitter->address;
    if (kind == TERM_LANE) {
        uint64_t least, most;
        bridge_range(splitter->kernel->analyses, value, &least, &most);
        if (most > (is_narrow(value) ? INT32_MAX : UINT32_MAX) || scale > UINT32_MAX ||
            (address->largest_offset += most * scale) > UINT32_MAX)
            return false;
        address->lane_key = address->lane_key ? address->lane_key : value;
    }
    address->advances |= !is_invariant(splitter, value);
    PUSH(splitter->kernel->arena, address->terms, (Term){kind, value, scale});
    return true;
}

// With `stepping`, the value is added once in each iteration.
static bool add_value(Splitter *splitter, LLVMValueRef value, uint64_t scale, bool stepping) {
    Sum *address = splitter->address;
    LLVMTypeRef type = LLVMTypeOf(value);
    bool is_pointer = LLVMGetTypeKind(type) == LLVMPointerTypeKind;
    if (--splitter->budget < 0 || (!is_pointer && !is_narrow(value) &&
                                   type != LLVMInt64TypeInContext(splitter->kernel->context)))
        return false;
    if (stepping)
        return is_invariant(splitter, value) && is_uniform_here(splitter, value) &&
               add_term(splitter, TERM_STEPS, value, scale);
    if (LLVMIsAConstantInt(value)) {
        address->constant += scale * (uint64_t)LLVMConstIntGetSExtValue(value);
        return true;
    }
    if (is_uniform_here(splitter, value)) {
        address->advances |= !is_invariant(splitter, value);
        address->base = is_pointer ? value : address->base;
        return is_pointer || add_term(splitter, TERM_UNIFORM, value, scale);
    }
    if (is_narrow(value)) // its arithmetic may wrap
        return is_invariant(splitter, value) && add_term(splitter, TERM_LANE, value, scale);
    LLVMOpcode opcode = opcode_of(value);
    LLVMValueRef left = opcode ? LLVMGetOperand(value, 0) : NULL;
    if (opcode == LLVMGetElementPtr)
        return add_value(splitter, left, scale, false) &&
               add_indices(splitter, value, scale, false);
    if (opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(value)))
        return add_value(splitter, left, scale, false) &&
               add_value(splitter, LLVMGetOperand(value, 1), scale, false);
    if ((opcode == LLVMMul || opcode == LLVMShl) && LLVMIsAConstantInt(LLVMGetOperand(value, 1))) {
        uint64_t by = LLVMConstIntGetZExtValue(LLVMGetOperand(value, 1));
        return add_value(splitter, left, opcode == LLVMMul ? scale * by : scale << by % 64, false);
    }
    if (!is_invariant(splitter, value))
        return add_recurrence(splitter, origin_of((Element){value, NULL}), scale);
    return !is_pointer && add_term(splitter, TERM_LANE, value, scale);
}

static LLVMValueRef sum_of_steps(Splitter *splitter, LLVMValueRef step) {
    Kernel *kernel = splitter->kernel;
    LLVMValueRef sum = lookup(&splitter->sums, step);
    if (sum)
        return sum;
    LLVMTypeRef wide = LLVMInt64TypeInContext(kernel->context);
    sum = build_phi(kernel, splitter->header->block, wide);
    foreach_item (from, splitter->header->predecessors) {
        LLVMBuilderRef builder = build_before(kernel, (*from)->terminator);
        add_incoming(
            sum,
            is_in_loop(*from, splitter->header)
                ? LLVMBuildAdd(builder, sum, LLVMBuildSExtOrBitCast(builder, step, wide, ""), "")
                : LLVMConstNull(wide),
            (*from)->block);
    }
    remember(kernel->arena, &splitter->sums, step, sum);
    return sum;
}

static LLVMValueRef add_bytes(Kernel *kernel, LLVMValueRef pointer, LLVMValueRef bytes) {
    return LLVMBuildGEP2(kernel->builder, LLVMInt8TypeInContext(kernel->context), pointer, &bytes,
                         1, "");
}

static void rebuild(Splitter *splitter, const Sum *address) {
    Kernel *kernel = splitter->kernel;
    LLVMTypeRef word = LLVMInt32TypeInContext(kernel->context);
    LLVMTypeRef wide = LLVMInt64TypeInContext(kernel->context);
    LLVMValueRef pointer = address->base, offset = LLVMConstNull(word);
    foreach_item (term, address->terms) {
        LLVMValueRef value =
            term->kind == TERM_STEPS ? sum_of_steps(splitter, term->value) : term->value;
        LLVMBuilderRef builder = build_before(kernel, address->access);
        value = LLVMBuildMul(builder, LLVMBuildSExtOrBitCast(builder, value, wide, ""),
                             LLVMConstInt(wide, term->scale, false), "");
        if (term->kind == TERM_LANE)
            offset = LLVMBuildAdd(builder, offset, LLVMBuildTrunc(builder, value, word, ""), "");
        else
            pointer = add_bytes(kernel, pointer, value);
    }
    // Selection must see the extension in the access's own block, so it must not seem invariant.
    offset = LLVMBuildFreeze(kernel->builder, build_anchor(kernel, offset), "");
    pointer = add_bytes(kernel, pointer, LLVMBuildZExt(kernel->builder, offset, wide, ""));
    pointer = add_bytes(kernel, pointer, LLVMConstInt(wide, address->constant, false));
    LLVMSetOperand(address->access, address->operand, pointer);
}

typedef struct {
    LIST(Sum) addresses;
    PointerMap offsets;
    uint32_t distinct;
} Accesses;

static void consider(Kernel *kernel, Node *header, LLVMValueRef access, Accesses *accesses) {
    Sum address = {.access = access, .operand = opcode_of(access) == LLVMStore};
    LLVMValueRef pointer = LLVMGetOperand(access, address.operand);
    Splitter splitter = {kernel, header, &address, MAX_SLICE, {0}};
    if ((address_space(pointer) != SPACE_GLOBAL && address_space(pointer) != SPACE_CONSTANT) ||
        !add_value(&splitter, pointer, 1, false) || !address.lane_key || !address.advances)
        return;
    accesses->distinct += !lookup(&accesses->offsets, address.lane_key);
    remember(kernel->arena, &accesses->offsets, address.lane_key, access);
    PUSH(kernel->arena, accesses->addresses, address);
}

double use_scalar_bases(Kernel *kernel) {
    Accesses *loops = NEW(kernel->arena, Accesses, kernel->nodes.count);
    foreach_item (node, kernel->nodes) {
        Node *header = (*node)->loop;
        if (!header || !entry_of(header))
            continue;
        foreach_ir_instr (instr, (*node)->block) {
            if (opcode_of(instr) == LLVMLoad || opcode_of(instr) == LLVMStore)
                consider(kernel, header, instr, &loops[header->index]);
        }
    }
    uint32_t most = 0;
    foreach_item (header, kernel->nodes) {
        const Accesses *accesses = &loops[(*header)->index];
        if (accesses->distinct < MIN_WORDS_SAVED)
            continue;
        most = MAX(most, accesses->distinct);
        remark(kernel->remarks, REMARK_PASSED, REWRITE_PASS, "ScalarBase",
               location_of(kernel, accesses->addresses.items[0].access),
               "{Addresses:d} addresses in a loop are 32-bit offsets from a uniform base",
               (int)accesses->distinct);
        Splitter splitter = {.kernel = kernel, .header = *header};
        foreach_item (address, accesses->addresses) {
            if (!kernel->dry_run)
                rebuild(&splitter, address);
        }
    }
    return most;
}
