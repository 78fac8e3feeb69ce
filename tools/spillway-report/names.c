// A name loses, in turn and only until it fits: its parameters, its namespaces, the template
// arguments that its siblings share, those that are not needed to tell it from them, the middle of
// its long words, and its own middle.
#include "names.h"

#include "report.h"
#include "text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// These bound the recursion. What lies beyond them is only cut.
enum { DEEPEST = 32, MOST_ARGUMENTS = 256 };

typedef struct {
    const char *start, *end;
} Span;

typedef LIST(char) Text;

// A part of one name, read as head<arguments>tail or head(arguments)tail.
typedef struct {
    Span whole, head, tail; // the head includes the opening bracket, and the tail the closing one
    LIST(Span) arguments;
    Span key; // what its group is sorted by at the moment
    Text *out;
} Part;

typedef struct {
    Part *items;
    uint32_t count;
} Group;

typedef struct {
    Arena *arena;
    bool fewest; // keep an argument only among the names that those ahead of it leave alike
} Elision;

static Span span_of(const char *text) {
    return (Span){text, text + strlen(text)};
}

static int compare_spans(Span a, Span b) {
    int order = COMPARE(a.end - a.start, b.end - b.start);
    return order ? order : memcmp(a.start, b.start, a.end - a.start);
}

static void append(Arena *arena, Text *out, Span span) {
    for (const char *c = span.start; c < span.end; c++)
        PUSH(arena, *out, *c);
}

static void split(Arena *arena, Part *part) {
    const char *argument = NULL;
    int depth = 0;
    for (const char *c = part->whole.start; c < part->whole.end; c++) {
        if ((*c == '<' || *c == '(') && !depth++) {
            argument = c + 1;
            part->head = (Span){part->whole.start, argument};
        } else if (depth && ((*c == '>' || *c == ')') ? !--depth : *c == ',' && depth == 1)) {
            PUSH(arena, part->arguments,
                 (Span){argument, c[-1] == ' ' && c > argument ? c - 1 : c});
            argument = c + 1 + (c[1] == ' ');
            part->tail = (Span){c, part->whole.end};
            if (!depth && part->arguments.count <= MOST_ARGUMENTS)
                return;
            if (!depth)
                break;
        }
    }
    part->head = part->whole;
    part->arguments.count = 0;
}

static int by_key(const void *left, const void *right) {
    const Part *a = left, *b = right;
    int order = COMPARE(a->arguments.count, b->arguments.count);
    return order ? order : compare_spans(a->key, b->key);
}

static Group take_alike(Group *rest) {
    Group taken = {rest->items, 0};
    for (; rest->count && !by_key(taken.items, rest->items); rest->items++, rest->count--)
        taken.count++;
    return taken;
}

static void elide(const Elision *elision, Group group, int depth);

static void elide_keys(const Elision *elision, Group group, int depth) {
    Group inner = {NEW(elision->arena, Part, group.count), 0};
    foreach_item (part, group)
        inner.items[inner.count++] = (Part){.whole = part->key, .out = part->out};
    elide(elision, inner, depth + 1);
}

// Writes the arguments from `index` on, and the tail. All parts have one head and length.
static void elide_arguments(const Elision *elision, Group group, uint32_t index, bool in_gap,
                            int depth) {
    if (index == group.items->arguments.count) {
        foreach_item (part, group)
            part->key = part->tail;
        elide_keys(elision, group, depth);
        return;
    }
    foreach_item (part, group)
        part->key = part->arguments.items[index];
    SORT(group, by_key);
    bool shared = !by_key(group.items, group.items + group.count - 1);
    foreach_item (part, group) {
        if (index && !(shared && in_gap))
            append(elision->arena, part->out, span_of(", "));
        if (shared && !in_gap && part->key.start < part->key.end)
            append(elision->arena, part->out, span_of(ELLIPSIS));
    }
    if (!shared)
        elide_keys(elision, group, depth);
    if (!elision->fewest)
        elide_arguments(elision, group, index + 1, shared, depth);
    while (elision->fewest && group.count)
        elide_arguments(elision, take_alike(&group), index + 1, shared, depth);
}

// Writes each part, with an ellipsis for the arguments that all with its head have in common.
static void elide(const Elision *elision, Group group, int depth) {
    foreach_item (part, group) {
        part->head = part->whole;
        if (depth < DEEPEST)
            split(elision->arena, part);
        part->key = part->head;
        append(elision->arena, part->out, part->head);
    }
    SORT(group, by_key);
    while (group.count) {
        Group siblings = take_alike(&group);
        if (siblings.items->arguments.count)
            elide_arguments(elision, siblings, 0, false, depth);
    }
}

static Names without_shared_arguments(Arena *arena, Names names, bool fewest) {
    Arena scratch = {0};
    Text *texts = NEW(&scratch, Text, names.count);
    Group group = {NEW(&scratch, Part, names.count), names.count};
    for (uint32_t i = 0; i < names.count; i++)
        group.items[i] = (Part){.whole = span_of(names.items[i]), .out = &texts[i]};
    elide(&(Elision){&scratch, fewest}, group, 0);
    Names result = {0};
    for (uint32_t i = 0; i < names.count; i++)
        PUSH(arena, result,
             texts[i].count ? arena_string(arena, texts[i].items, texts[i].count) : "");
    arena_free(&scratch);
    return result;
}

static bool is_word(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static size_t prefix_length(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) ? 0 : strlen(prefix);
}

// The length of the cast in "(ggml_type)12", which is how an enumerator is demangled.
static size_t cast_length(const char *text) {
    size_t length = *text == '(' ? 1 + strcspn(text + 1, "()<") : 0;
    bool is_cast = length && text[length] == ')' &&
                   (isdigit((unsigned char)text[length + 1]) || text[length + 1] == '-');
    return is_cast ? length + 1 : 0;
}

static const char *without_noise(Arena *arena, const char *name) {
    char *result = NEW(arena, char, strlen(name) + 1), *out = result;
    for (name += prefix_length(name, "void "); *name;) {
        size_t skipped = prefix_length(name, "(anonymous namespace)::") + cast_length(name);
        if (skipped)
            name += skipped;
        else
            *out++ = *name++;
    }
    return result;
}

static const char *without_parameters(Arena *arena, const char *name) {
    int depth = 0;
    for (size_t length = strlen(name); length--;) {
        depth += (name[length] == ')') - (name[length] == '(');
        if (!depth)
            return name[length] == '(' ? arena_string(arena, name, length) : name;
    }
    return name;
}

static const char *without_namespaces(Arena *arena, const char *name) {
    char *result = NEW(arena, char, strlen(name) + 1), *out = result;
    while (*name) {
        if (prefix_length(name, "::") && out > result && is_word(out[-1])) {
            while (out > result && is_word(out[-1]))
                out--;
            name += strlen("::");
        } else {
            *out++ = *name++;
        }
    }
    *out = '\0';
    return result;
}

typedef struct {
    const char *form, *name;
    uint32_t index;
} Spelling;

static int by_spelling(const void *left, const void *right) {
    const Spelling *a = left, *b = right;
    int order = strcmp(a->form, b->form);
    return order ? order : strcmp(a->name, b->name);
}

// Numbers from 1 the different names that have one form. A name that has its form alone gets 0.
static const uint32_t *number_clashes(Arena *arena, Names forms, Names names) {
    LIST(Spelling) sorted = {0};
    for (uint32_t i = 0; i < names.count; i++)
        PUSH(arena, sorted, (Spelling){forms.items[i], names.items[i], i});
    SORT(sorted, by_spelling);
    uint32_t *numbers = NEW(arena, uint32_t, names.count);
    const Spelling *items = sorted.items;
    for (uint32_t first = 0, end = 0; first < sorted.count; first = end) {
        while (end < sorted.count && !strcmp(items[end].form, items[first].form))
            end++;
        uint32_t number = strcmp(items[first].name, items[end - 1].name) != 0;
        for (uint32_t i = first; i < end; i++) {
            number += i > first && strcmp(items[i - 1].name, items[i].name) != 0;
            numbers[items[i].index] = number;
        }
    }
    return numbers;
}

// Applies `change` to each name that it leaves distinct.
static Names where_distinct(Arena *arena, Names names,
                            const char *(*change)(Arena *, const char *)) {
    Names changed = {NEW(arena, const char *, names.count), names.count, names.count};
    for (uint32_t i = 0; i < names.count; i++)
        changed.items[i] = change(arena, names.items[i]);
    const uint32_t *clashes = number_clashes(arena, changed, names);
    for (uint32_t i = 0; i < names.count; i++)
        changed.items[i] = clashes[i] ? names.items[i] : changed.items[i];
    return changed;
}

// A word longer than `longest` keeps its two ends.
static void cut_words(const char *name, size_t longest, char *out) {
    while (*name) {
        size_t length = 0;
        while (is_word(name[length]))
            length++;
        if (length > longest) {
            size_t tail = (longest - 1) / 2;
            out = stpcpy(mempcpy(out, name, longest - 1 - tail), ELLIPSIS);
            out = mempcpy(out, name + length - tail, tail);
        } else {
            length = MAX(length, 1);
            out = mempcpy(out, name, length);
        }
        name += length;
    }
    *out = '\0';
}

// Leaves the first `spared` bytes as they are.
static const char *with_short_words(Arena *arena, const char *name, size_t spared, unsigned width) {
    enum { LONG_WORD = 32, SHORT_WORD = 8 };
    char *cut = NEW(arena, char, 2 * strlen(name) + 1);
    memcpy(cut, name, strlen(name) + 1);
    for (size_t longest = LONG_WORD; longest >= SHORT_WORD && text_width(cut) > width; longest -= 4)
        cut_words(name + spared, longest, cut + spared);
    return cut;
}

// What tells siblings apart is mostly short, so long words give way first, the kernel's own last.
static const char *cut_name(Arena *arena, const char *name, unsigned width) {
    if (text_width(name) <= width)
        return name;
    name = with_short_words(arena, name, strcspn(name, "<("), width);
    return cut_middle(arena, with_short_words(arena, name, 0, width), width);
}

static void number_lookalikes(Arena *arena, Names forms, Names names, const unsigned *widths) {
    const unsigned number_width = strlen(" #12345");
    const uint32_t *clashes = number_clashes(arena, forms, names);
    for (uint32_t i = 0; i < names.count; i++) {
        if (clashes[i])
            forms.items[i] =
                cut_name(arena, forms.items[i], widths[i] - MIN(widths[i], number_width));
    }
    clashes = number_clashes(arena, forms, names); // the cuts may have made more
    for (uint32_t i = 0; i < names.count; i++) {
        if (clashes[i])
            forms.items[i] = arena_format(arena, "%s #%u", forms.items[i], clashes[i]);
    }
}

Names shorten_names(Arena *arena, Names names, const unsigned *widths) {
    bool all_fit = true;
    for (uint32_t i = 0; i < names.count && all_fit; i++)
        all_fit = text_width(names.items[i]) <= widths[i];
    if (all_fit)
        return names;
    Names plain = where_distinct(arena, names, without_noise);
    plain = where_distinct(arena, plain, without_parameters);
    Names bare = where_distinct(arena, plain, without_namespaces);
    const Names forms[] = {names, plain, bare, without_shared_arguments(arena, bare, false),
                           without_shared_arguments(arena, bare, true)};
    Names result = {0};
    for (uint32_t i = 0; i < names.count; i++) {
        size_t form = 0;
        while (form + 1 < COUNT_OF(forms) && text_width(forms[form].items[i]) > widths[i])
            form++;
        PUSH(arena, result, cut_name(arena, forms[form].items[i], widths[i]));
    }
    number_lookalikes(arena, result, names, widths);
    return result;
}
