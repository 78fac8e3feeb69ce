#include "rewrite/kernel.h"

#include "codegen/facts.h"
#include "codegen/source.h"
#include "cost/timing.h"
#include "rewrite/tuning.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

typedef struct {
    Node *node;
    unsigned next; // successor
} Visit;

static Node *add_node(Kernel *kernel, LLVMBasicBlockRef block) {
    Node *node = NEW(kernel->arena, Node, 1);
    node->block = block;
    node->terminator = LLVMGetBasicBlockTerminator(block);
    remember(kernel->arena, &kernel->node_of, block, node);
    remember(kernel->arena, &kernel->node_of, node->terminator, node);
    return node;
}

// Returns false if a block is unreachable.
static bool order_nodes(Kernel *kernel) {
    uint32_t left = LLVMCountBasicBlocks(kernel->function);
    kernel->nodes = (NodeList){NEW(kernel->arena, Node *, left), left, left};
    LIST(Visit) stack = {0};
    PUSH(kernel->arena, stack,
         (Visit){add_node(kernel, LLVMGetEntryBasicBlock(kernel->function)), 0});
    while (stack.count) {
        Visit *top = &stack.items[stack.count - 1];
        Node *node = top->node;
        if (top->next == LLVMGetNumSuccessors(node->terminator)) {
            node->index = --left;
            kernel->nodes.items[left] = node;
            stack.count--;
            continue;
        }
        LLVMBasicBlockRef block = LLVMGetSuccessor(node->terminator, top->next++);
        Node *successor = lookup(&kernel->node_of, block);
        if (!successor) {
            successor = add_node(kernel, block);
            PUSH(kernel->arena, stack, (Visit){successor, 0});
        }
        PUSH(kernel->arena, node->successors, successor);
        PUSH(kernel->arena, successor->predecessors, node);
    }
    return left == 0;
}

static Node *find_node(const Kernel *kernel, LLVMBasicBlockRef block) {
    return block ? lookup(&kernel->node_of, block) : NULL;
}

static void describe_node(Kernel *kernel, Node *node) {
    Analyses *analyses = kernel->analyses;
    node->dominator = find_node(kernel, bridge_dominator(analyses, node->block));
    node->post_dominator = find_node(kernel, bridge_post_dominator(analyses, node->block));
    node->loop = find_node(kernel, bridge_loop_of(analyses, node->block));
    node->frequency = node->loop ? node->loop->frequency : 1;
    for (LLVMValueRef phi = LLVMGetFirstInstruction(node->block); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi))
        node->carried += words_of(kernel, LLVMTypeOf(phi));
    if (node->loop != node)
        return;
    node->outer_loop = find_node(kernel, bridge_outer_loop(analyses, node->block));
    node->depth = node->outer_loop ? node->outer_loop->depth + 1 : 1;
    unsigned trips = bridge_trip_count(analyses, node->block);
    node->frequency =
        (node->outer_loop ? node->outer_loop->frequency : 1) * (trips ? trips : ASSUMED_TRIPS);
}

static bool read_flow(Kernel *kernel) {
    kernel->node_of = (PointerMap){0};
    kernel->size = 0;
    kernel->knows_barriers = false;
    if (!order_nodes(kernel))
        return false;
    foreach_item (item, kernel->nodes) {
        Node *node = *item;
        LLVMOpcode end = opcode_of(node->terminator);
        if (!bridge_is_branch(node->terminator) && end != LLVMSwitch && end != LLVMRet &&
            end != LLVMUnreachable)
            return false;
        foreach_item (successor, node->successors) {
            if ((*successor)->index <= node->index && !node_dominates(kernel, *successor, node))
                return false;
        }
        describe_node(kernel, node);
        if (node->depth > MAX_LOOP_DEPTH)
            return false;
        foreach_ir_instr (instr, node->block) {
            AsmEffects text;
            LLVMTypeKind result = LLVMGetTypeKind(LLVMTypeOf(instr));
            if (result == LLVMTokenTypeKind ||
                (result != LLVMVoidTypeKind && is_assembly(instr, &text) && text.may_load))
                return false;
            kernel->size++;
        }
    }
    return true;
}

static void read_processor(Kernel *kernel, LLVMTargetMachineRef machine) {
    char *general = LLVMGetTargetMachineCPU(machine);
    const char *own = string_attribute(kernel, "target-cpu"), *name = *own ? own : general;
    kernel->generation = strncmp(name, "gfx1", 4) == 0 ? 10 + name[4] - '0' : 9;
    Target target;
    Facts facts = {.processor = name, .kernel = true};
    read_limits(kernel->arena, kernel->function, &facts);
    if (target_init(&target, &facts)) {
        kernel->multiply_slots = time_opcode(&target, "V_MUL_LO_U32").slots;
        kernel->vector_words =
            (uint32_t)(target.floor == FLOOR_NUM_VGPR ? target.allocatable.regs[FILE_VGPR]
                                                      : vgprs_for_waves(&target, target.min_waves));
    }
    LLVMDisposeMessage(general);
}

bool kernel_open(Kernel *kernel, Arena *arena, LLVMTargetMachineRef machine,
                 LLVMValueRef function) {
    LLVMContextRef context = LLVMGetValueContext(function);
    *kernel = (Kernel){.arena = arena,
                       .function = function,
                       .context = context,
                       .builder = LLVMCreateBuilderInContext(context),
                       .analyses = bridge_create_analyses(machine, function)};
    read_processor(kernel, machine);
    return read_flow(kernel);
}

void kernel_close(Kernel *kernel) {
    bridge_dispose_analyses(kernel->analyses);
    LLVMDisposeBuilder(kernel->builder);
}

bool kernel_refresh(Kernel *kernel) {
    bridge_invalidate_analyses(kernel->analyses);
    bridge_remove_dead_code(kernel->function);
    return read_flow(kernel);
}

Node *node_of(const Kernel *kernel, LLVMValueRef instr) {
    return find_node(kernel, LLVMGetInstructionParent(instr));
}

Node *incoming_node(const Kernel *kernel, LLVMValueRef phi, unsigned index) {
    return lookup(&kernel->node_of, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, index)));
}

bool node_dominates(const Kernel *kernel, const Node *above, const Node *below) {
    return bridge_dominates(kernel->analyses, above->block, below->block);
}

bool is_in_loop(const Node *node, const Node *header) {
    const Node *loop = node->loop;
    while (loop && loop != header)
        loop = loop->outer_loop;
    return loop == header;
}

bool is_defined_in_loop(const Kernel *kernel, LLVMValueRef value, const Node *header) {
    return opcode_of(value) && is_in_loop(node_of(kernel, value), header);
}

Node *entry_of(const Node *header) {
    if (header->loop != header || header->predecessors.count != 2)
        return NULL;
    Node *entry = header->predecessors.items[is_in_loop(header->predecessors.items[0], header)];
    return bridge_is_branch(entry->terminator) ? entry : NULL;
}

LLVMValueRef make_preheader(Kernel *kernel, Node *header) {
    Node *entry = entry_of(header);
    LLVMValueRef branch = entry->terminator;
    if (LLVMGetNumSuccessors(branch) == 1)
        return branch;
    LLVMBasicBlockRef from = LLVMGetInstructionParent(branch);
    LLVMBasicBlockRef block = LLVMInsertBasicBlockInContext(kernel->context, header->block, "");
    LLVMSetSuccessor(branch, LLVMGetSuccessor(branch, 0) != header->block, block);
    LLVMPositionBuilderAtEnd(build_before(kernel, branch), block);
    LLVMBuildBr(kernel->builder, header->block);
    foreach_ir_instr (phi, header->block) {
        if (!LLVMIsAPHINode(phi))
            break;
        bridge_set_incoming_block(phi, LLVMGetIncomingBlock(phi, 0) != from, block);
    }
    Node *preheader = add_node(kernel, block);
    preheader->loop = header->outer_loop;
    header->predecessors.items[header->predecessors.items[0] != entry] = preheader;
    return preheader->terminator;
}

const SourceLoc *location_of(const Kernel *kernel, LLVMValueRef instr) {
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instr);
    return kernel->remarks ? source_place(kernel->remarks->arena, location) : NULL;
}

LLVMBuilderRef build_before(Kernel *kernel, LLVMValueRef instr) {
    LLVMPositionBuilderBefore(kernel->builder, instr);
    LLVMSetCurrentDebugLocation2(kernel->builder, LLVMInstructionGetDebugLoc(instr));
    return kernel->builder;
}

LLVMValueRef build_phi(Kernel *kernel, LLVMBasicBlockRef block, LLVMTypeRef type) {
    LLVMPositionBuilderBeforeInstrAndDbgRecords(kernel->builder, first_non_phi(block));
    LLVMSetCurrentDebugLocation2(kernel->builder, NULL);
    return LLVMBuildPhi(kernel->builder, type, "");
}

void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from) {
    LLVMAddIncoming(phi, &value, &from, 1);
}

LLVMValueRef build_intrinsic(Kernel *kernel, const char *name, LLVMTypeRef *types,
                             unsigned type_count, LLVMValueRef *arguments, unsigned count) {
    LLVMValueRef callee =
        LLVMGetIntrinsicDeclaration(LLVMGetGlobalParent(kernel->function),
                                    LLVMLookupIntrinsicID(name, strlen(name)), types, type_count);
    return LLVMBuildCall2(kernel->builder, LLVMGlobalGetValueType(callee), callee, arguments, count,
                          "");
}

void replace_instr(LLVMValueRef instr, LLVMValueRef value) {
    LLVMReplaceAllUsesWith(instr, value);
    LLVMInstructionEraseFromParent(instr);
}

LLVMValueRef first_non_phi(LLVMBasicBlockRef block) {
    LLVMValueRef instr = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instr))
        instr = LLVMGetNextInstruction(instr);
    return instr;
}

LLVMOpcode opcode_of(LLVMValueRef value) {
    return value ? LLVMGetInstructionOpcode(value) : 0;
}

const char *intrinsic_name(LLVMValueRef value) {
    size_t length;
    return LLVMIsAIntrinsicInst(value) ? LLVMGetValueName2(LLVMGetCalledValue(value), &length) : "";
}

bool calls_intrinsic(LLVMValueRef value, const char *prefix) {
    return strncmp(intrinsic_name(value), prefix, strlen(prefix)) == 0;
}

bool has_metadata(LLVMValueRef instr, const char *kind) {
    return LLVMGetMetadata(
        instr, LLVMGetMDKindIDInContext(LLVMGetValueContext(instr), kind, strlen(kind)));
}

unsigned address_space(LLVMValueRef pointer) {
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

uint32_t bytes_of(const Kernel *kernel, LLVMTypeRef type) {
    if (!LLVMTypeIsSized(type))
        return 0;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel->function));
    return (uint32_t)MIN(LLVMStoreSizeOfType(layout, type), UINT32_MAX / 2);
}

uint32_t words_of(const Kernel *kernel, LLVMTypeRef type) {
    return (bytes_of(kernel, type) + 3) / 4;
}

bool is_word(LLVMValueRef value) {
    return LLVMTypeOf(value) == LLVMInt32TypeInContext(LLVMGetValueContext(value));
}

bool holds_numbers(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        type = LLVMGetElementType(type);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMHalfTypeKind || kind == LLVMBFloatTypeKind || kind == LLVMFloatTypeKind ||
           kind == LLVMDoubleTypeKind ||
           (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) % 8 == 0);
}

LLVMValueRef only_user(LLVMValueRef value) {
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

bool exceeds_registers(const Kernel *kernel, uint32_t words) {
    return kernel->vector_words && words + WORDS_BESIDE_ACCUMULATORS > kernel->vector_words;
}

bool only_rearranges(LLVMValueRef instr) {
    LLVMOpcode opcode = opcode_of(instr);
    return opcode == LLVMShuffleVector || opcode == LLVMInsertElement ||
           opcode == LLVMExtractElement || opcode == LLVMBitCast;
}

bool is_lds_load(LLVMValueRef instr) {
    return opcode_of(instr) == LLVMLoad && address_space(LLVMGetOperand(instr, 0)) == SPACE_LDS;
}

unsigned argument_alignment(LLVMValueRef call, unsigned argument) {
    LLVMAttributeRef attribute = LLVMGetCallSiteEnumAttribute(
        call, argument + 1, LLVMGetEnumAttributeKindForName("align", sizeof "align" - 1));
    return attribute ? (unsigned)LLVMGetEnumAttributeValue(attribute) : 1;
}

bool is_assembly(LLVMValueRef instr, AsmEffects *text) {
    if (opcode_of(instr) != LLVMCall || !LLVMIsAInlineAsm(LLVMGetCalledValue(instr)))
        return false;
    size_t length;
    *text = read_inline_asm(LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instr), &length));
    return true;
}

const char *string_attribute(const Kernel *kernel, const char *key) {
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(
        kernel->function, LLVMAttributeFunctionIndex, key, strlen(key));
    unsigned length = 0;
    const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return length ? arena_string(kernel->arena, value, length) : "";
}
