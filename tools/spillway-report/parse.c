#include "parse.h"

#include "text.h"

#include <ctype.h>
#include <llvm-c/Remarks.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    FileContents contents;
    bool is_yaml;
} Parser;

bool refuse_record(Arena *arena, const char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *name = printable(arena, input_name(path), strlen(input_name(path)), "");
    tool_error("%s: %s", name, arena_vformat(arena, format, arguments));
    va_end(arguments);
    return false;
}

bool refuse_newer_format(Arena *arena, const char *path, const char *what, int format, int newest) {
    return refuse_record(arena, path,
                         "this %s has format %d, and Spillway " SPILLWAY_VERSION
                         " reads up to format %d; use a newer spillway-report",
                         what, format, newest);
}

// For YAML, LLVM points into our buffer, behind a single quote or at a double one, and leaves
// escapes as they are.
static const char *take_string(const Parser *parser, LLVMRemarkStringRef string) {
    const char *text = LLVMRemarkStringGetData(string);
    size_t length = LLVMRemarkStringGetLen(string);
    if (!length)
        return "";
    if (!parser->is_yaml)
        return printable(parser->arena, text, length, "");
    size_t offset = (uintptr_t)text - (uintptr_t)parser->contents.data;
    if (offset >= parser->contents.size)
        return "(several lines)"; // a block scalar, which LLVM has freed by now
    if (offset && text[-1] == '\'')
        return unquote_yaml(parser->arena, '\'', text, length);
    if (length > 1 && *text == '"')
        return unquote_yaml(parser->arena, '"', text + 1, length - 2);
    while (length && text[length - 1] == ' ') // ahead of a comment
        length--;
    return printable(parser->arena, text, length, "");
}

static Place take_place(const Parser *parser, LLVMRemarkDebugLocRef loc) {
    if (!loc)
        return (Place){0};
    return (Place){take_string(parser, LLVMRemarkDebugLocGetSourceFilePath(loc)),
                   LLVMRemarkDebugLocGetSourceLine(loc), LLVMRemarkDebugLocGetSourceColumn(loc)};
}

static Entry take_entry(const Parser *parser, LLVMRemarkEntryRef source, const char *pass) {
    enum LLVMRemarkType type = LLVMRemarkEntryGetType(source);
    Entry entry = {.remark = {.kind = type == LLVMRemarkTypePassed   ? REMARK_PASSED
                                      : type == LLVMRemarkTypeMissed ? REMARK_MISSED
                                                                     : REMARK_ANALYSIS,
                              .pass = pass,
                              .name = take_string(parser, LLVMRemarkEntryGetRemarkName(source))},
                   .function = take_string(parser, LLVMRemarkEntryGetFunctionName(source)),
                   .place = take_place(parser, LLVMRemarkEntryGetDebugLoc(source))};
    bool hidden = false;
    for (LLVMRemarkArgRef argument = LLVMRemarkEntryGetFirstArg(source); argument;
         argument = LLVMRemarkEntryGetNextArg(argument, source)) {
        const char *key = take_string(parser, LLVMRemarkArgGetKey(argument));
        const char *value = take_string(parser, LLVMRemarkArgGetValue(argument));
        if (!strncmp(value, "_Z", strlen("_Z")))
            value = demangle(parser->arena, stable_symbol(parser->arena, value));
        if (!strcmp(key, "Details"))
            hidden = true;
        else
            PUSH(parser->arena, entry.remark.arguments, (RemarkArgument){key, value, hidden});
    }
    return entry;
}

// Returns NULL, or LLVM's complaint.
static const char *take_entries(const Parser *parser, Entries *entries) {
    LLVMRemarkParserRef llvm =
        (parser->is_yaml ? LLVMRemarkParserCreateYAML : LLVMRemarkParserCreateBitstream)(
            parser->contents.data, parser->contents.size);
    for (LLVMRemarkEntryRef source; (source = LLVMRemarkParserGetNext(llvm));) {
        ArenaMark mark = arena_mark(parser->arena);
        const char *pass = take_string(parser, LLVMRemarkEntryGetPassName(source));
        if (!strcmp(pass, "spillway") || !strncmp(pass, "spillway-", strlen("spillway-")))
            PUSH(parser->arena, *entries, take_entry(parser, source, pass));
        else
            arena_release(parser->arena, mark);
        LLVMRemarkEntryDispose(source);
    }
    const char *error = NULL;
    if (LLVMRemarkParserHasError(llvm)) {
        error = LLVMRemarkParserGetErrorMessage(llvm);
        error = printable(parser->arena, error, strcspn(error, "\n"), "");
    }
    LLVMRemarkParserDispose(llvm);
    return error;
}

static size_t size_without_trailing_space(const FileContents *contents) {
    size_t size = contents->size;
    while (size && isspace((unsigned char)contents->data[size - 1]))
        size--;
    return size;
}

// LLVM ends each YAML document with a line of three dots. Without them a cut can look whole.
static bool is_cut_short(const FileContents *contents, const Entries *entries) {
    static const char end[] = "\n...";
    size_t size = size_without_trailing_space(contents);
    if (!entries->count && !strstr(contents->data, end))
        return false;
    return strncmp(contents->data + size - strlen(end), end, strlen(end)) != 0;
}

// LLVM misreads the final dots when no line end follows them.
static void end_with_newline(FileContents *contents) {
    char *data = realloc(contents->data, contents->size + sizeof "\n");
    if (!data)
        abort();
    memcpy(data + contents->size, "\n", sizeof "\n");
    *contents = (FileContents){data, contents->size + 1};
}

bool parse_record(Arena *arena, const char *path, FileContents *contents, Entries *entries) {
    bool is_yaml = strncmp(contents->data, "RMRK", strlen("RMRK")) != 0;
    if (is_yaml)
        end_with_newline(contents);
    const char *error = NULL;
    // A compilation without remarks leaves an empty record.
    if (size_without_trailing_space(contents))
        error = take_entries(&(Parser){arena, *contents, is_yaml}, entries);
    if (!error && is_yaml && is_cut_short(contents, entries))
        error = "it is cut short";
    return !error || refuse_record(arena, path, "damaged record: %s", error);
}
