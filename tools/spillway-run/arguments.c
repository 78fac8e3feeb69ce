#include "arguments.h"

#include "common/tool.h"

#include <errno.h>
#include <stdalign.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_ELEMENTS = 1 << 24, SEEDED_ELEMENTS = SEEDED_LIMIT * SEEDED_LIMIT };

static size_t round_up(size_t bytes, size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

void *map_shared(size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), usable = round_up(bytes, page);
    char *pages = mmap(NULL, usable + 2 * page, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, usable, PROT_READ | PROT_WRITE))
        tool_fail("cannot map %zu bytes: %s", bytes, strerror(errno));
    // Against the page behind it, since most overruns go forward.
    return pages + page + usable - round_up(bytes, alignof(max_align_t));
}

Value buffer_element(const Buffer *buffer, const char *contents, size_t index) {
    size_t size = type_bytes(buffer->element);
    uint64_t bits = 0;
    memcpy(&bits, contents + index * size, size);
    return value_from_bits(buffer->element, bits);
}

static void set_element(Buffer *buffer, size_t index, Value value) {
    size_t size = type_bytes(buffer->element);
    memcpy(buffer->memory + index * size, &value, size);
}

static Buffer seeded_buffer(Type element, size_t count, uint64_t *state) {
    Buffer buffer = {.element = element, .count = count};
    buffer.memory = map_shared(buffer_bytes(&buffer));
    for (size_t i = 0; i < count; i++)
        set_element(&buffer, i, seeded_value(element, state));
    return buffer;
}

static bool parse_element_type(const char *word, Type *type) {
    static const char *const names[] = {"i8",  "i16", "i32", "i64", "u8",
                                        "u16", "u32", "u64", "f32", "f64"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Value bits;
        if (strcmp(word, names[i]) == 0 &&
            parse_value((Type){TYPE_INTEGER, 8, 1}, word + 1, &bits)) {
            *type = (Type){*word == 'f' ? TYPE_REAL : TYPE_INTEGER, (unsigned)bits, *word == 'u'};
            return true;
        }
    }
    return false;
}

static bool parse_listed_buffer(Type element, char *list, Buffer *buffer) {
    *buffer = (Buffer){.element = element, .count = 1};
    for (const char *at = list; *at; at++)
        buffer->count += *at == ',';
    buffer->memory = map_shared(buffer_bytes(buffer));
    for (size_t i = 0; list; i++) {
        Value value;
        if (!parse_value(element, strsep(&list, ","), &value))
            return false;
        set_element(buffer, i, value);
    }
    return true;
}

// "f32:1,2,3" or "f32x100".
static bool parse_buffer(Arena *arena, const char *word, uint64_t *state, Buffer *buffer) {
    char *rest = arena_string(arena, word, strlen(word));
    const char *type_name = strsep(&rest, ":x");
    Type element;
    if (!rest || !parse_element_type(type_name, &element))
        return false;
    if (word[strlen(type_name)] == ':')
        return parse_listed_buffer(element, rest, buffer);
    Value count;
    if (!parse_value((Type){TYPE_INTEGER, 64, true}, rest, &count) || !count ||
        count > MAX_ELEMENTS)
        return false;
    *buffer = seeded_buffer(element, count, state);
    return true;
}

static const char *describe_parameter(Arena *arena, Type type) {
    if (type.kind == TYPE_POINTER)
        return arena_format(arena,
                            "null, or a buffer such as i32:1,2,3 or f64x100 (%d elements "
                            "at most)",
                            MAX_ELEMENTS);
    if (type.kind == TYPE_REAL)
        return type.bits == 32 ? "a float" : "a double";
    return arena_format(arena, "an integer that fits i%u", type.bits);
}

static bool make_argument(Arena *arena, Type type, const char *word, uint64_t *state,
                          Argument *argument) {
    bool from_seed = strcmp(word, "_") == 0;
    if (type.kind != TYPE_POINTER) {
        argument->value = seeded_value(type, state);
        return from_seed || parse_value(type, word, &argument->value);
    }
    Buffer *buffer = &argument->buffer;
    if (from_seed)
        *buffer = seeded_buffer((Type){TYPE_INTEGER, 32, false}, 2 * SEEDED_ELEMENTS, state);
    else if (!parse_buffer(arena, word, state, buffer))
        return strcmp(word, "null") == 0;
    buffer->described = !from_seed;
    buffer->initial = arena_copy(arena, buffer->memory, buffer_bytes(buffer), 1);
    argument->value = (uintptr_t)buffer->memory;
    return true;
}

Argument *make_arguments(Arena *arena, const Signature *signature, const ArgumentSource *source) {
    bool too_few = source->count < signature->count && !source->seeded;
    if (too_few || source->count > signature->count)
        tool_fail("'%s' takes %u argument%s, not %u%s", signature->name, signature->count,
                  signature->count == 1 ? "" : "s", source->count,
                  too_few ? "; --seed=N supplies the rest" : "");
    Argument *arguments = NEW(arena, Argument, signature->count);
    uint64_t state = source->seed;
    for (unsigned i = 0; i < signature->count; i++) {
        const char *word = i < source->count ? source->words[i] : "_";
        if (!make_argument(arena, signature->parameters[i], word, &state, &arguments[i]))
            tool_fail("argument %u of '%s' must be %s, not '%s'", i + 1, signature->name,
                      describe_parameter(arena, signature->parameters[i]), word);
    }
    return arguments;
}
