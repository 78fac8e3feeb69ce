#include "remarks/remarks.h"

#include <string.h>

static const char *take_value(Arena *arena, char type, va_list *values) {
    if (type == 'd')
        return arena_format(arena, "%d", va_arg(*values, int));
    if (type == 'f') {
        // Not %f, whose decimal mark depends on the host's locale.
        double value = va_arg(*values, double);
        double size = MIN(value < 0 ? -value : value, 1e15);
        long long hundredths = (long long)(size * 100 + 0.5);
        return arena_format(arena, "%s%lld.%02lld", value < 0 && hundredths ? "-" : "",
                            hundredths / 100, hundredths % 100);
    }
    return arena_format(arena, "%s", va_arg(*values, const char *));
}

static const char *inflect(Arena *arena, const char *words, size_t length, bool singular) {
    char *text = NEW(arena, char, length + 1), *end = text;
    for (size_t at = 0; at < length; at++) {
        size_t ending = !strncmp(words + at, "(s)", 3)    ? 1
                        : !strncmp(words + at, "(es)", 4) ? 2
                                                          : 0;
        if (!ending)
            *end++ = words[at];
        else if (!singular)
            end = stpncpy(end, words + at + 1, ending);
        at += ending ? ending + 1 : 0;
    }
    return text;
}

static void add_arguments(Remarks *remarks, const char *format, va_list *values) {
    Arena *arena = remarks->arena;
    Remark *last = &remarks->list.items[remarks->list.count - 1];
    bool hidden = false;
    while (*format) {
        size_t words = strcspn(format, "{|");
        const char *text = inflect(arena, format, words, last->singular);
        if (*text && !hidden)
            PUSH(arena, last->arguments, (RemarkArgument){"String", text, false});
        format += words;
        if (*format == '|') {
            hidden = true;
            PUSH(arena, last->arguments, (RemarkArgument){"Details", "", true});
            format++;
        } else if (*format == '{') {
            size_t colon = strcspn(format, ":");
            const char *key = arena_string(arena, format + 1, colon - 1);
            const char *value = take_value(arena, format[colon + 1], values);
            PUSH(arena, last->arguments, (RemarkArgument){key, value, hidden});
            if (format[colon + 1] == 'd')
                last->singular = !strcmp(value, "1");
            format += colon + strlen(":d}");
        }
    }
}

void remark(Remarks *remarks, RemarkKind kind, const char *pass, const char *name,
            const SourceLoc *loc, const char *format, ...) {
    if (!remarks)
        return;
    PUSH(remarks->arena, remarks->list,
         (Remark){.kind = kind, .pass = pass, .name = name, .loc = loc});
    va_list values;
    va_start(values, format);
    add_arguments(remarks, format, &values);
    va_end(values);
}

void remark_more(Remarks *remarks, const char *format, ...) {
    if (!remarks)
        return;
    va_list values;
    va_start(values, format);
    add_arguments(remarks, format, &values);
    va_end(values);
}

void remarks_append(Remarks *remarks, const Remarks *others) {
    if (!remarks || !others)
        return;
    foreach_item (other, others->list)
        PUSH(remarks->arena, remarks->list, *other);
}

void remarks_copy(Remarks *remarks, const Remarks *others) {
    Arena *arena = remarks->arena;
    foreach_item (other, others->list) {
        Remark copy = {other->kind, other->pass, other->name, .loc = copy_loc(arena, other->loc)};
        foreach_item (argument, other->arguments)
            PUSH(arena, copy.arguments,
                 (RemarkArgument){arena_format(arena, "%s", argument->key),
                                  arena_format(arena, "%s", argument->value), argument->hidden});
        PUSH(arena, remarks->list, copy);
    }
}

char *remark_message(Arena *arena, const Remark *remark) {
    size_t length = 0;
    foreach_item (argument, remark->arguments)
        length += strlen(argument->value);
    char *message = NEW(arena, char, length + 1), *end = message;
    foreach_item (argument, remark->arguments) {
        if (!argument->hidden)
            end = stpcpy(end, argument->value);
    }
    return message;
}
