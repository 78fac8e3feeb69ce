// Reads back a report that --json has printed, so that it can be the baseline of a diff.
#include "json_format.h"
#include "report.h"
#include "text.h"

#include <json.h>
#include <limits.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const char *bad_key; // the first one
} Reader;

static void reject(Reader *reader, const char *key) {
    reader->bad_key = reader->bad_key ? reader->bad_key : key;
}

// Returns NULL for a field that is absent, null or of another type.
static json_object *field(Reader *reader, json_object *object, const char *key, json_type type) {
    json_object *value = json_object_object_get(object, key);
    if (json_object_is_type(value, type))
        return value;
    if (value)
        reject(reader, key);
    return NULL;
}

static size_t length_of(json_object *array) {
    return array ? json_object_array_length(array) : 0;
}

static const char *read_text(Reader *reader, json_object *object, const char *key) {
    json_object *text = field(reader, object, key, json_type_string);
    return text ? printable(reader->arena, json_object_get_string(text),
                            json_object_get_string_len(text), "")
                : "";
}

static int as_number(Reader *reader, json_object *value, const char *key, int absent) {
    int64_t number = json_object_get_int64(value);
    if (json_object_is_type(value, json_type_int) && number >= 0 && number <= INT_MAX)
        return (int)number;
    if (value)
        reject(reader, key);
    return absent;
}

static int read_number(Reader *reader, json_object *object, const char *key, int absent) {
    return as_number(reader, json_object_object_get(object, key), key, absent);
}

static Place read_place(Reader *reader, json_object *object) {
    const char *file = read_text(reader, object, "file");
    return (Place){*file ? file : NULL, read_number(reader, object, "line", 0),
                   read_number(reader, object, "column", 0)};
}

static void read_figures(Reader *reader, json_object *object, Figures *figures) {
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        figures->of[figure] = read_number(reader, object, figure_names[figure].json_key, UNKNOWN);
}

// The list holds numbers, or if there are `keys`, objects with `size` numbers each.
static IdList read_list(Reader *reader, json_object *object, const char *key, size_t size,
                        const char *const *keys) {
    IdList list = {0};
    json_object *array = field(reader, object, key, json_type_array);
    for (size_t i = 0; i < length_of(array) * size; i++) {
        json_object *item = json_object_array_get_idx(array, i / size);
        item = keys ? json_object_object_get(item, keys[i % size]) : item;
        PUSH(reader->arena, list, as_number(reader, item, key, 0));
    }
    return list;
}

static const Profile *read_profile(Reader *reader, json_object *kernel, const char *stage) {
    json_object *object = field(reader, kernel, stage, json_type_object);
    if (!object)
        return NULL;
    Profile *profile = NEW(reader->arena, Profile, 1);
    profile->instructions = read_number(reader, object, "instructions", 0);
    profile->limit = read_number(reader, object, "limit", 0);
    profile->vgprs = read_list(reader, object, "vgprs", 1, NULL);
    profile->sgprs = read_list(reader, object, "sgprs", 1, NULL);
    profile->lines = read_list(reader, object, "lines", 1, NULL);
    profile->loops = read_list(reader, object, "loops", COUNT_OF(loop_keys), loop_keys);
    profile->steps = read_list(reader, object, "steps", COUNT_OF(step_keys), step_keys);
    uint32_t pieces = profile->vgprs.count;
    if (!pieces || profile->sgprs.count != pieces || profile->lines.count != pieces)
        reject(reader, stage);
    return profile;
}

static Explanation read_explanation(Reader *reader, json_object *object) {
    const char *kind_name = read_text(reader, object, "kind");
    RemarkKind kind = REMARK_PASSED;
    while (kind < REMARK_ANALYSIS && strcmp(kind_name, kind_names[kind]) != 0)
        kind++;
    return (Explanation){kind,
                         read_text(reader, object, "pass"),
                         read_text(reader, object, "name"),
                         read_text(reader, object, "message"),
                         read_place(reader, object),
                         read_number(reader, object, "count", 1)};
}

static Subject read_subject(Reader *reader, json_object *object) {
    const char *origin = read_text(reader, object, "record");
    Subject subject = new_subject(reader->arena, (Record){origin, origin, origin, false},
                                  read_text(reader, object, "symbol"));
    if (!*subject.symbol)
        reject(reader, "symbol");
    json_object *is_kernel = field(reader, object, "is_kernel", json_type_boolean);
    subject.has_summary = is_kernel;
    subject.is_kernel = json_object_get_boolean(is_kernel);
    json_object *dynamic = field(reader, object, "dynamic_stack", json_type_boolean);
    if (dynamic)
        subject.stack = json_object_get_boolean(dynamic) ? STACK_DYNAMIC : STACK_FIXED;
    subject.processor = read_text(reader, object, "processor");
    subject.place = read_place(reader, object);
    read_figures(reader, object, &subject.figures);
    read_figures(reader, field(reader, object, "stock", json_type_object), &subject.stock);
    subject.before = read_profile(reader, object, "before");
    subject.after = read_profile(reader, object, "after");
    json_object *explanations = field(reader, object, "explanations", json_type_array);
    for (size_t i = 0; i < length_of(explanations); i++)
        PUSH(reader->arena, subject.explanations,
             read_explanation(reader, json_object_array_get_idx(explanations, i)));
    return subject;
}

static bool read_document(Arena *arena, const char *path, json_object *document, Report *report) {
    Reader reader = {.arena = arena};
    int format = read_number(&reader, document, "format", 0);
    if (format > JSON_FORMAT)
        return refuse_newer_format(arena, path, "report", format, JSON_FORMAT);
    json_object *kernels = field(&reader, document, "kernels", json_type_array);
    if (!format || !kernels)
        return refuse_record(arena, path, "this JSON is no list of kernels from spillway-report");
    for (size_t i = 0; i < length_of(kernels); i++)
        PUSH(arena, *report, read_subject(&reader, json_object_array_get_idx(kernels, i)));
    return !reader.bad_key ||
           refuse_record(arena, path, "damaged report: a kernel has no valid '%s'", reader.bad_key);
}

bool read_saved_report(Arena *arena, Record record, const FileContents *contents, Report *report) {
    json_tokener *parser = json_tokener_new();
    json_tokener_set_flags(parser, JSON_TOKENER_STRICT);
    json_object *document = json_tokener_parse_ex(parser, contents->data, -1);
    bool done = document ? read_document(arena, record.path, document, report)
                         : refuse_record(arena, record.path, "damaged report: %s",
                                         json_tokener_error_desc(json_tokener_get_error(parser)));
    json_object_put(document);
    json_tokener_free(parser);
    return done;
}
