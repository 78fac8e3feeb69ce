#include "codegen/session.h"

#include "bridge/diagnostics.h"
#include "codegen/facts.h"

#include <search.h>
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
    session->options = default_options();
    if (environment && (error = parse_options(arena, &session->options, environment)))
        return arena_format(arena, "SPILLWAY_OPTIONS: %s", error);
    for (unsigned i = 0; !error && option_info(i); i++) {
        if (command_line[i])
            error = set_option(arena, &session->options, option_info(i)->name, command_line[i]);
    }
    return error ? error : read_module_options(session, module);
}

static bool is_wanted(LLVMContextRef context, BridgeRemarkKind kind, const char *pass) {
    return bridge_shows_remarks(context, kind, pass) || bridge_records_remarks(context, pass);
}

static void find_wishes(Session *session) {
    static const char *const passes[] = {"spillway", "spillway-sink", "spillway-schedule",
                                         "spillway-clause", "spillway-long-branch"};
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        for (BridgeRemarkKind kind = BRIDGE_PASSED; kind <= BRIDGE_ANALYSIS; kind++)
            session->wants_remarks |= is_wanted(session->context, kind, passes[i]);
    }
    session->wants_explanations = is_wanted(session->context, BRIDGE_ANALYSIS, "spillway");
    session->wants_summaries =
        session->wants_explanations || is_wanted(session->context, BRIDGE_PASSED, "spillway");
    session->wants_profiles = bridge_records_remarks(session->context, "spillway");
}

Session *session_begin(LLVMModuleRef module, const char *const *command_line) {
    Arena arena = {0};
    Session *session = NEW(&arena, Session, 1);
    session->arena = arena;
    session->context = LLVMGetModuleContext(module);
    const char *error = read_options(session, module, command_line);
    session->broken = error;
    if (error)
        bridge_report_error(session->context, arena_format(&session->arena, "spillway: %s", error));
    else
        find_wishes(session);
    return session;
}

static void leave_to_arena(void *record) {
    (void)record;
}

void session_end(Session *session) {
    if (!session)
        return;
    if (session->listening)
        bridge_stop_listening(session->context);
    bridge_free_trial_runner(session->trials);
    tdestroy(session->records, leave_to_arena);
    Arena arena = session->arena;
    arena_free(&arena);
}

static int compare_records(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const Record *)left)->ir, b = (uintptr_t)((const Record *)right)->ir;
    return a < b ? -1 : a > b;
}

Record *find_record(const Session *session, LLVMValueRef ir) {
    Record **found = (Record **)tfind(&(Record){.ir = ir}, &session->records, compare_records);
    return found ? *found : NULL;
}

Record *record_for(Session *session, MachineFn *function) {
    LLVMValueRef ir = bridge_describe_function(function).ir;
    Record *record = find_record(session, ir);
    if (!record) {
        record = NEW(&session->arena, Record, 1);
        record->ir = ir;
        record->facts = read_facts(&session->arena, function);
        record->known = target_init(&record->target, &record->facts);
        if (!tsearch(record, &session->records, compare_records))
            abort();
    }
    if (session->cached_processor != record->target.processor)
        memset(&session->opcodes, 0, sizeof session->opcodes);
    session->cached_processor = record->target.processor;
    return record;
}

void emit_remarks(LLVMValueRef function, const Remarks *remarks) {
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
                            0,
                            0};
        foreach_item (argument, remark->arguments) {
            *texts++ = argument->key;
            *texts++ = argument->value;
            out.count++;
            out.shown += !argument->hidden;
        }
        bridge_emit_remark(function, &out);
    }
}
