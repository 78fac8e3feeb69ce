#include "codegen/session.h"

#include "bridge/diagnostics.h"
#include "codegen/facts.h"

#include <stdlib.h>
#include <string.h>

bool describe_option(unsigned index, const char **name, const char **value, const char **help) {
    const OptionInfo *info = option_info(index);
    if (info) {
        *name = info->name;
        *value = info->value;
        *help = info->help;
    }
    return info;
}

// How the C API gives options to one compilation: !spillway.options = !{!{!"-spillway-goal=speed"}}
static const char *read_module_options(Session *session, LLVMModuleRef module) {
    Arena *arena = &session->arena;
    unsigned count = LLVMGetNamedMetadataNumOperands(module, "spillway.options");
    LLVMValueRef *nodes = NEW(arena, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(module, "spillway.options", nodes);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef string = NULL;
        unsigned length = 0;
        if (LLVMGetMDNodeNumOperands(nodes[i]) == 1)
            LLVMGetMDNodeOperands(nodes[i], &string);
        const char *text = string ? LLVMGetMDString(string, &length) : NULL;
        const char *error =
            text ? parse_options(arena, &session->options, arena_string(arena, text, length))
                 : "expected nodes of one string each";
        if (error)
            return arena_format(arena, "!spillway.options: %s", error);
    }
    return NULL;
}

// Later sources win: the environment, the command line, the module.
static const char *read_options(Session *session, LLVMModuleRef module,
                                const char *const *command_line) {
    Arena *arena = &session->arena;
    const char *environment = getenv("SPILLWAY_OPTIONS"), *error = NULL;
    if (environment && (error = parse_options(arena, &session->options, environment)))
        return arena_format(arena, "SPILLWAY_OPTIONS: %s", error);
    for (unsigned i = 0; !error && option_info(i); i++) {
        if (command_line[i])
            error = set_option(arena, &session->options, option_info(i)->name, command_line[i]);
    }
    return error ? error : read_module_options(session, module);
}

static bool is_asked_of_llvm(const Session *session, BridgeRemarkKind kind, const char *pass) {
    return bridge_shows_remarks(session->context, kind, pass) ||
           bridge_records_remarks(session->context, pass);
}

static bool is_wanted(const Session *session, BridgeRemarkKind kind, const char *pass) {
    return session->remark_file || is_asked_of_llvm(session, kind, pass);
}

// Our own records are written by every build that has a gate, so they get no trials unasked.
static bool is_worth_trials(const Session *session, BridgeRemarkKind kind) {
    Choice advice = session->options.advice;
    return advice != CHOICE_NO &&
           (advice == CHOICE_YES ? is_wanted : is_asked_of_llvm)(session, kind, "spillway");
}

static void find_wishes(Session *session) {
    for (Pass pass = 0; pass <= PASS_COUNT; pass++) {
        const char *name = pass < PASS_COUNT ? pass_table[pass].remark_name : "spillway";
        for (BridgeRemarkKind kind = BRIDGE_PASSED; kind <= BRIDGE_ANALYSIS; kind++)
            session->wants_remarks |= is_wanted(session, kind, name);
    }
    session->wants_explanations = is_wanted(session, BRIDGE_ANALYSIS, "spillway");
    session->wants_advice = is_worth_trials(session, BRIDGE_ANALYSIS);
    session->wants_offers = is_worth_trials(session, BRIDGE_MISSED);
    session->wants_summaries =
        session->wants_explanations || is_wanted(session, BRIDGE_PASSED, "spillway");
    session->wants_profiles =
        session->remark_file || bridge_records_remarks(session->context, "spillway");
}

static bool is_for_gpu(LLVMModuleRef module) {
    return !strncmp(LLVMGetTarget(module), "amdg", strlen("amdg"));
}

static void warn_of_unknown_names(Session *session, LLVMModuleRef module) {
    const char *only = session->options.only;
    if (!only || !(is_for_gpu(module) || session->options.host))
        return;
    char *rest = arena_string(&session->arena, only, strlen(only));
    for (const char *name; (name = strsep(&rest, ","));) {
        LLVMValueRef function = LLVMGetNamedFunction(module, name);
        if (!function || LLVMIsDeclaration(function))
            bridge_warn(session->context,
                        arena_format(&session->arena,
                                     "spillway: -spillway-only names '%s', but this module defines "
                                     "no function with that symbol",
                                     name));
    }
}

void warn_of_late_codegen(LLVMModuleRef module) {
    if (is_for_gpu(module))
        bridge_warn(LLVMGetModuleContext(module),
                    "spillway: this step only writes bitcode, as under -flto or -fgpu-rdc, so the "
                    "plugin does nothing here. Load it into the linker instead: "
                    "-Xoffload-linker --load-pass-plugin=libspillway.so for HIP, or "
                    "-Wl,--load-pass-plugin=libspillway.so");
}

Session *session_new(LLVMContextRef context, const Options *options) {
    Arena arena = {0};
    Session *session = NEW(&arena, Session, 1);
    session->arena = arena;
    session->context = context;
    session->options = *options;
    return session;
}

Session *session_begin(LLVMModuleRef module, LLVMTargetMachineRef machine,
                       const char *const *command_line) {
    Options options = default_options();
    Session *session = session_new(LLVMGetModuleContext(module), &options);
    const char *error = read_options(session, module, command_line);
    session->broken = error;
    if (error) {
        bridge_report_error(session->context, arena_format(&session->arena, "spillway: %s", error));
        return session;
    }
    if (session->options.records && is_for_gpu(module))
        session->remark_file = bridge_open_remark_file(session->options.records, module, machine);
    find_wishes(session);
    const Options *own = &session->options;
    bool prints = own->trace || own->print_before || own->print_after;
    session->reuses_trials = own->reuse_trials && !prints && !session->wants_remarks &&
                             !bridge_is_observed(session->context);
    warn_of_unknown_names(session, module);
    return session;
}

void session_free(Session *session) {
    if (session->listening)
        bridge_stop_listening(session->context);
    bridge_close_remark_file(session->remark_file);
    foreach_item (record, session->steered)
        stop_steering(&(*record)->steering);
    foreach_item (code, session->kept_code)
        bridge_free_code(*code);
    bridge_free_trial_runner(session->trials);
    bridge_free_trip_counts(session->trips);
    Arena arena = session->arena;
    arena_free(&arena);
}

Record *find_record(const Session *session, LLVMValueRef ir) {
    return map_get(&session->records, (uintptr_t)ir);
}

static void need_names(Session *session, MachineFn *function) {
    const char *missing = session->has_names ? NULL : resolve_names(&session->names, function);
    session->has_names = true;
    session->broken |= missing != NULL;
    if (missing)
        bridge_warn(session->context,
                    arena_format(&session->arena,
                                 "spillway: this LLVM has nothing named '%s', so all code is left "
                                 "as LLVM makes it",
                                 missing));
}

Record *record_for(Session *session, MachineFn *function) {
    MachineFnInfo info = bridge_describe_function(function);
    if (info.amdgpu && !session->broken)
        need_names(session, function);
    if (session->broken)
        return NULL;
    Record *record = find_record(session, info.ir);
    if (!record) {
        record = NEW(&session->arena, Record, 1);
        record->ir = info.ir;
        record->facts = read_facts(session, function);
        record->known = target_init(&record->target, &record->facts);
        map_put(&session->arena, &session->records, (uintptr_t)info.ir, record);
    }
    OpcodeCache *opcodes = &session->opcodes;
    if (!opcodes->isa || opcodes->target.processor != record->target.processor ||
        opcodes->target.wave_size != record->target.wave_size) {
        memset(opcodes->entries, 0, sizeof opcodes->entries);
        opcodes->isa = info.amdgpu ? &amdgpu_isa : &host_isa;
        opcodes->target = record->target;
    }
    return record;
}

void emit_code_for(Session *session, LLVMValueRef kernel, FinishedCode *code) {
    bridge_skip_until_emitted(code, kernel);
    map_put(&session->arena, &session->finished, (uintptr_t)kernel, code);
    PUSH(&session->arena, session->kept_code, code);
}

FinishedCode *finished_code_of(Session *session, LLVMValueRef function) {
    return map_get(&session->finished, (uintptr_t)function);
}

bool is_unused_twin(LLVMValueRef function) {
    static const char prefix[] = "__clang_ocl_kern_imp_";
    size_t length;
    return !strncmp(LLVMGetValueName2(function, &length), prefix, strlen(prefix)) &&
           !LLVMGetFirstUse(function);
}

void emit_remarks(const Session *session, LLVMValueRef function, const Remarks *remarks) {
    static const BridgeRemarkKind kinds[] = {[REMARK_PASSED] = BRIDGE_PASSED,
                                             [REMARK_MISSED] = BRIDGE_MISSED,
                                             [REMARK_ANALYSIS] = BRIDGE_ANALYSIS};
    foreach_item (remark, remarks->list) {
        const char **texts = NEW(remarks->arena, const char *, 2 * (size_t)remark->arguments.count);
        BridgeRemark out = {kinds[remark->kind],
                            remark->pass,
                            remark->name,
                            remark->loc ? (LLVMMetadataRef)remark->loc->host : NULL,
                            texts,
                            .quiet = is_unused_twin(function),
                            .file = session->remark_file};
        foreach_item (argument, remark->arguments) {
            *texts++ = argument->key;
            *texts++ = argument->value;
            out.count++;
            out.shown += !argument->hidden;
        }
        bridge_emit_remark(function, &out);
    }
}
