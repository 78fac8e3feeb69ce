// Makes another compiler's IR ready for our code generator.
#include "bridge/barriers.h"
#include "bridge/driver.h"
#include "codegen/facts.h"
#include "codegen/ir_walk.h"
#include "guard/guard.h"
#include "rewrite/effects.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>

// From this LLVM on, clang marks the atomics that need not become loops.
enum { MARKS_ATOMICS = 21 };
enum { SYSTEM_SCOPE = 1 };

typedef struct {
    LLVMValueRef ir;
    const char *name;
    IdList callees;
    bool tied, needed, writes_mode;
    uint32_t visitor; // the last kernel whose walk came by, counted from 1
} CallNode;

typedef struct {
    Arena *arena;
    LIST(CallNode) nodes; // the functions that have a body
    NameIndex names;
    Session *session;
} CallGraph;

static const char *name_of(Arena *arena, LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? arena_string(arena, name, length) : "";
}

static bool is_kernel(LLVMValueRef function) {
    return LLVMGetFunctionCallConv(function) == LLVMAMDGPUKERNELCallConv;
}

static bool has_attribute(LLVMValueRef function, const char *name) {
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

static void note_call(CallGraph *graph, CallNode *caller, LLVMValueRef callee) {
    if (LLVMIsAInlineAsm(callee) || (LLVMIsAFunction(callee) && LLVMGetIntrinsicID(callee)))
        return;
    size_t length = 0;
    const char *name = LLVMIsAFunction(callee) ? LLVMGetValueName2(callee, &length) : NULL;
    const NameEntry *entry = length ? find_name(graph->names, name) : NULL;
    if (entry)
        PUSH(graph->arena, caller->callees, entry->index);
    else
        caller->tied = true;
}

// An older LLVM made one instruction of each integer atomic, but for a minimum or maximum across
// the system. Where it did otherwise, compare_atomics will tell.
static void keep_atomic_native(LLVMValueRef atomic) {
    static const char *const marks[] = {"amdgpu.no.fine.grained.memory", "amdgpu.no.remote.memory"};
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(atomic));
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(atomic);
    bool extreme = operation >= LLVMAtomicRMWBinOpMax && operation <= LLVMAtomicRMWBinOpUMin;
    if (LLVMGetTypeKind(LLVMTypeOf(atomic)) != LLVMIntegerTypeKind ||
        (extreme && LLVMGetAtomicSyncScopeID(atomic) == SYSTEM_SCOPE))
        return;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        LLVMSetMetadata(atomic, LLVMGetMDKindIDInContext(context, marks[i], strlen(marks[i])),
                        LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
}

static bool takes_function_address(LLVMValueRef instr) {
    int count =
        LLVMIsACallInst(instr) ? (int)LLVMGetNumArgOperands(instr) : LLVMGetNumOperands(instr);
    for (int i = 0; i < count; i++) {
        if (LLVMIsAFunction(LLVMGetOperand(instr, i)))
            return true;
    }
    return false;
}

static void read_body(CallGraph *graph, CallNode *node, bool unmarked_atomics) {
    node->tied = !is_kernel(node->ir) && bridge_has_address_taken(node->ir);
    node->writes_mode = writes_mode(node->ir);
    foreach_in_function (instr, node->ir) {
        node->tied |= takes_function_address(instr);
        if (LLVMIsACallInst(instr))
            note_call(graph, node, LLVMGetCalledValue(instr));
        else if (unmarked_atomics && LLVMIsAAtomicRMWInst(instr))
            keep_atomic_native(instr);
    }
}

static void follow_calls(CallGraph *graph, uint32_t start, uint32_t visitor,
                         GuardedKernel *kernel) {
    IdList reached = {0};
    PUSH(graph->arena, reached, start);
    for (uint32_t i = 0; i < reached.count; i++) {
        CallNode *node = &graph->nodes.items[reached.items[i]];
        kernel->tied |= node->tied;
        if (node->writes_mode && kernel->ruling == RULING_OPEN)
            decide(kernel, RULING_EXCLUDED, "it writes the mode register");
        node->needed |= kernel->ruling == RULING_OPEN;
        if (i)
            PUSH(graph->arena, kernel->callees, node->name);
        if (!kernel->launch.dynamic_lds && !kernel->launch.dynamic_lds_bytes)
            read_dynamic_lds(graph->session, node->ir, &kernel->launch);
        foreach_item (callee, node->callees) {
            if (graph->nodes.items[*callee].visitor != visitor)
                PUSH(graph->arena, reached, *callee);
            graph->nodes.items[*callee].visitor = visitor;
        }
    }
}

static void read_kernel(Guard *guard, CallGraph *graph, GuardedKernel *kernel) {
    const NameEntry *entry = find_name(graph->names, kernel_name(kernel));
    if (!entry) {
        if (kernel->ruling == RULING_OPEN)
            decide(kernel, RULING_FAILED, "it is not in the IR");
        return;
    }
    LLVMValueRef ir = graph->nodes.items[entry->index].ir;
    // Sanitizers instrument code in the back end too, each version for its own run-time library.
    if (has_attribute(ir, "optnone") || has_attribute(ir, "sanitize_address"))
        decide(kernel, RULING_EXCLUDED, "it is optnone, or has a sanitizer");
    follow_calls(graph, entry->index, kernel - guard->kernels.items + 1, kernel);
    if (kernel->tied) { // a pointer may lead anywhere
        kernel->callees.count = 0;
        foreach_item (node, graph->nodes) {
            if (!is_kernel(node->ir))
                PUSH(guard->arena, kernel->callees, node->name);
        }
    }
}

// Before LLVM 16 or so, an option gave the version and the IR did not.
static void state_version(LLVMModuleRef module, int version) {
    static const char key[] = "amdhsa_code_object_version";
    if (LLVMGetModuleFlag(module, key, strlen(key)))
        return;
    LLVMTypeRef type = LLVMInt32TypeInContext(LLVMGetModuleContext(module));
    LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorError, key, strlen(key),
                      LLVMValueAsMetadata(LLVMConstInt(type, 100ULL * version, false)));
}

// This marker's name is a hash of the command line, and the IR may come from a second command.
static void adopt_unit_marker(const Guard *guard, LLVMModuleRef module) {
    static const char prefix[] = "__hip_cuid_";
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global)) {
        const char *name = name_of(guard->arena, global);
        if (strncmp(name, prefix, strlen(prefix)) != 0 || find_symbol(&guard->theirs, name))
            continue;
        foreach_item (symbol, guard->theirs.elf.symbols) {
            if (!strncmp(symbol->name, prefix, strlen(prefix)))
                LLVMSetValueName2(global, symbol->name, strlen(symbol->name));
        }
    }
}

// What a function does not need, such as hidden arguments or AGPRs, each LLVM says in attributes
// of its own. Without them ours would assume the worst.
static const char *infer_attributes(Arena *arena, LLVMModuleRef module,
                                    LLVMTargetMachineRef machine) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module, "amdgpu-attributor", machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (!error)
        return NULL;
    char *message = LLVMGetErrorMessage(error);
    const char *copy = arena_format(arena, "%s", message);
    LLVMDisposeErrorMessage(message);
    return copy;
}

const char *adapt_module(Guard *guard, LLVMModuleRef module, LLVMTargetMachineRef machine,
                         unsigned producer) {
    size_t assembly_length;
    LLVMGetModuleInlineAsm(module, &assembly_length);
    if (assembly_length)
        return "the file has assembly outside any function";

    CallGraph graph = {guard->arena,
                       .session = session_new(LLVMGetModuleContext(module), &guard->options)};
    for (LLVMValueRef ir = LLVMGetFirstFunction(module); ir; ir = LLVMGetNextFunction(ir)) {
        if (LLVMIsDeclaration(ir))
            continue;
        const char *name = name_of(graph.arena, ir);
        PUSH(graph.arena, graph.names, (NameEntry){name, graph.nodes.count});
        PUSH(graph.arena, graph.nodes, (CallNode){.ir = ir, .name = name});
    }
    sort_names(graph.names);
    foreach_item (node, graph.nodes)
        read_body(&graph, node, producer && producer < MARKS_ATOMICS);

    bool keep_all = guard->whole_file;
    foreach_item (kernel, guard->kernels) {
        read_kernel(guard, &graph, kernel);
        keep_all |= kernel->tied && kernel->ruling == RULING_OPEN;
    }
    session_free(graph.session);
    foreach_item (node, graph.nodes) {
        if (!node->needed && !keep_all)
            bridge_delete_body(node->ir);
        else
            bridge_hold_loads_at_barriers(node->ir);
    }
    state_version(module, guard->theirs.version);
    adopt_unit_marker(guard, module);
    bool older = producer && producer < LLVM_VERSION_MAJOR;
    return older ? infer_attributes(guard->arena, module, machine) : NULL;
}
