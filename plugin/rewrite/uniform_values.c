// Moves to SGPRs the values that are the same in every lane but come out of the vector unit, such
// as quotients, where a loop would otherwise hold them in VGPRs.
#include "rewrite/anchor.h"
#include "rewrite/effects.h"
#include "rewrite/rewrites.h"
#include "rewrite/tuning.h"

// Unsafe is what comes from a phi with an undefined input. LLVM calls that uniform, although the
// first lane may hold the undefined part.
typedef enum { HOME_UNKNOWN, HOME_SCALAR, HOME_VECTOR, HOME_UNSAFE } Home;

typedef struct {
    Kernel *kernel;
    PointerMap homes; // of the uniform instructions
    PointerMap chosen;
    bool has_unsafe;
} Chooser;

static bool is_float(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        type = LLVMGetElementType(type);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMHalfTypeKind || kind == LLVMBFloatTypeKind || kind == LLVMFloatTypeKind ||
           kind == LLVMDoubleTypeKind;
}

static Home home_of(const Chooser *chooser, LLVMValueRef value) {
    const Home *home = lookup(&chooser->homes, value);
    return home ? *home : HOME_UNKNOWN;
}

// Where LLVM computes a uniform instruction.
static Home find_home(const Chooser *chooser, LLVMValueRef instr) {
    LLVMOpcode opcode = opcode_of(instr);
    const Node *node = node_of(chooser->kernel, instr);
    bool is_header = node->loop == node;
    Home home = HOME_SCALAR;
    for (int i = 0; i < LLVMGetNumOperands(instr); i++) {
        LLVMValueRef operand = LLVMGetOperand(instr, i);
        if (opcode == LLVMPHI && (LLVMIsUndef(operand) || (is_header && chooser->has_unsafe)))
            return HOME_UNSAFE;
        home = MAX(home, home_of(chooser, operand));
    }
    if (home == HOME_UNSAFE)
        return home;
    if (opcode == LLVMLoad)
        return address_space(LLVMGetOperand(instr, 0)) == SPACE_LDS ? HOME_VECTOR : HOME_SCALAR;
    if (bridge_is_convergent(instr))
        return HOME_SCALAR;
    bool computes = work_of(chooser->kernel, instr) > 0 && opcode != LLVMSelect;
    return computes && is_float(LLVMTypeOf(instr)) ? HOME_VECTOR : home;
}

static void find_homes(Chooser *chooser) {
    Kernel *kernel = chooser->kernel;
    foreach_item (node, kernel->nodes) {
        foreach_ir_instr (instr, (*node)->block) {
            if (!bridge_is_uniform(kernel->analyses, instr))
                continue;
            Home home = find_home(chooser, instr);
            chooser->has_unsafe |= home == HOME_UNSAFE;
            remember(kernel->arena, &chooser->homes, instr,
                     DUPLICATE(kernel->arena, Home, &home, 1));
        }
    }
}

static bool takes_scalar_read(const Chooser *chooser, LLVMValueRef operand) {
    return lookup(&chooser->chosen, operand) || LLVMIsAArgument(operand) ||
           home_of(chooser, operand) == HOME_SCALAR;
}

// Whether the user can read one more SGPR, so that no copy to a VGPR is needed.
static bool can_read_scalar(const Chooser *chooser, LLVMValueRef user, LLVMValueRef value) {
    if (LLVMIsAPHINode(user) || bridge_reads_memory(user) || bridge_has_side_effects(user) ||
        bridge_is_convergent(user) || real_callee(user))
        return false;
    int reads = 1 + (opcode_of(user) == LLVMSelect);
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        reads += operand != value && takes_scalar_read(chooser, operand);
    }
    return reads <= (chooser->kernel->generation > 9 ? 2 : 1);
}

// It must be held through a loop that can use it from an SGPR at no cost.
static bool is_worth_moving(const Chooser *chooser, LLVMValueRef value) {
    Kernel *kernel = chooser->kernel;
    const Node *node = node_of(kernel, value);
    bool held = false;
    foreach_use_of (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        const Node *loop = node_of(kernel, user)->loop;
        if (!loop || is_in_loop(node, loop))
            continue;
        if (!can_read_scalar(chooser, user, value))
            return false;
        held = true;
    }
    return held;
}

static LLVMValueRef read_first_lane(Kernel *kernel, LLVMValueRef word) {
    LLVMTypeRef type = LLVMTypeOf(word);
    word = build_divergent_anchor(kernel, word); // or LLVM drops the read as needless
    return build_intrinsic(kernel, "llvm.amdgcn.readfirstlane", &type, 1, &word, 1);
}

// Right ahead of the one loop that uses the value, so that LLVM can still skip its computation
// with the loop; or else right behind the value.
static LLVMValueRef place_of_read(Kernel *kernel, LLVMValueRef value, const ValueList *users) {
    const Node *node = node_of(kernel, value);
    Node *loop = users->count ? node_of(kernel, users->items[0])->loop : NULL;
    while (loop && loop->outer_loop != node->loop)
        loop = loop->outer_loop;
    bool only = loop && entry_of(loop);
    foreach_item (user, *users)
        only = only && is_in_loop(node_of(kernel, *user), loop);
    if (only)
        return make_preheader(kernel, loop);
    return LLVMIsAPHINode(value) ? first_non_phi(node->block) : LLVMGetNextInstruction(value);
}

static void move_to_sgprs(Kernel *kernel, LLVMValueRef value) {
    ValueList users = {0};
    foreach_use_of (use, value) {
        if (LLVMGetInstructionParent(LLVMGetUser(use)) != LLVMGetInstructionParent(value))
            PUSH(kernel->arena, users, LLVMGetUser(use));
    }
    LLVMBuilderRef builder = build_before(kernel, place_of_read(kernel, value, &users));
    LLVMTypeRef word = LLVMInt32TypeInContext(kernel->context);
    uint32_t words = words_of(kernel, LLVMTypeOf(value));
    LLVMValueRef bits = LLVMBuildBitCast(builder, value, LLVMVectorType(word, words), "");
    LLVMValueRef scalar = LLVMGetPoison(LLVMTypeOf(bits));
    for (uint32_t i = 0; i < words; i++) {
        LLVMValueRef index = LLVMConstInt(word, i, false);
        LLVMValueRef part =
            read_first_lane(kernel, LLVMBuildExtractElement(builder, bits, index, ""));
        scalar = LLVMBuildInsertElement(builder, scalar, part, index, "");
    }
    scalar = LLVMBuildBitCast(builder, scalar, LLVMTypeOf(value), "");
    foreach_item (user, users) {
        for (int i = 0; i < LLVMGetNumOperands(*user); i++) {
            if (LLVMGetOperand(*user, i) == value)
                LLVMSetOperand(*user, i, scalar);
        }
    }
}

static bool fills_words(const Kernel *kernel, LLVMTypeRef type) {
    LLVMTypeRef element =
        LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
    bool is_integer =
        LLVMGetTypeKind(element) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(element) % 8 == 0;
    return (is_float(type) || is_integer) && bytes_of(kernel, type) % 4 == 0;
}

double hold_uniform_values(Kernel *kernel) {
    Chooser chooser = {.kernel = kernel};
    ValueList values = {0};
    int words = 0, room = kernel->generation > 9 ? RDNA_SCALAR_WORDS : GFX9_SCALAR_WORDS;
    find_homes(&chooser);
    if (chooser.has_unsafe) // it may come round a loop
        find_homes(&chooser);
    foreach_item (node, kernel->nodes) {
        foreach_ir_instr (instr, (*node)->block) {
            if (home_of(&chooser, instr) != HOME_VECTOR || !fills_words(kernel, LLVMTypeOf(instr)))
                continue;
            int size = (int)words_of(kernel, LLVMTypeOf(instr));
            if (words + size > room || !is_worth_moving(&chooser, instr))
                continue;
            remember(kernel->arena, &chooser.chosen, instr, instr);
            PUSH(kernel->arena, values, instr);
            words += size;
        }
    }
    if (words < MIN_WORDS_SAVED)
        return 0;
    remark(kernel->remarks, REMARK_PASSED, REWRITE_PASS, "UniformValues",
           location_of(kernel, values.items[0]),
           "{Registers:d} SGPRs hold values that are the same in every lane, in place of VGPRs",
           words);
    foreach_item (value, values) {
        if (!kernel->dry_run)
            move_to_sgprs(kernel, *value);
    }
    return words;
}
